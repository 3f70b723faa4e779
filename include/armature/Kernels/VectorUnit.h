// What the emitters need of a vector instruction set: SVE, NEON or MVE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_VECTORUNIT_H
#define ARMATURE_KERNELS_VECTORUNIT_H

#include "armature/Kernels/Builder.h"
#include "armature/Target/CostModel.h"

#include <memory>

namespace armature {

/// The lanes of a vector that take part: all of them, or the first `count`.
struct ActiveLanes {
  /// A vector of `i1`, or null for all lanes.
  Value mask;
  /// Not negative, and may exceed the number of lanes.
  Index count;

  bool isAll() const { return !mask; }
  /// `vector` in these lanes, and `other` in the rest.
  Value select(KernelBuilder &b, Value vector, Value other) const {
    return isAll() ? vector : arith::SelectOp::create(b, mask, vector, other);
  }
  /// `vector`, with zero in the other lanes.
  Value clear(KernelBuilder &b, Value vector) const {
    return isAll() ? vector : select(b, vector, b.zero(vector.getType()));
  }
  /// A vector of floats, with -0.0 in the other lanes. Its products with the
  /// +0.0 that a load leaves there keep the sign of any sum. Integers pass.
  Value pad(KernelBuilder &b, Value vector) const;
};

/// The elements of a row that one vector covers.
struct Columns {
  VectorType type;
  Index first;
  ActiveLanes active;
};

/// One trip of a strip-mined loop.
struct Strip {
  /// The number of its first element.
  Index offset;
  /// How many consecutive vectors it covers: 1 unless all lanes are active.
  unsigned vectors = 1;
  /// At least one lane is active.
  ActiveLanes active;

  /// Its elements, unless they fill its vectors.
  std::optional<Index> getCount() const {
    return active.isAll() ? std::nullopt : std::optional(active.count);
  }
};

struct StripOptions {
  /// The vectors that a trip of the main loop covers: a power of two.
  unsigned unroll = 1;
  /// The body has no loop, branch or call, moves nothing between lanes, holds
  /// no vector wider than a register, and carries no mask. It can then be a
  /// hardware loop.
  bool laneWise = false;
};

/// A sum of products of numbers that are narrower than the sum.
struct DotProduct {
  Type operand, sum;
  bool lhsUnsigned = false, rhsUnsigned = false;

  unsigned getOperandBits() const { return operand.getIntOrFloatBitWidth(); }
  unsigned getSumBits() const { return sum.getIntOrFloatBitWidth(); }
};

/// Emits vector code for one instruction set.
///
/// A `type` is a 1-D vector that fills a register or, to pair narrow elements
/// with wide ones, has the lane count of one that does. No access touches the
/// memory of an inactive lane, and a load gives zero there.
class VectorUnit {
public:
  /// The unit outside streaming mode, or null if the CPU has none.
  static std::unique_ptr<VectorUnit> create(const Target &target,
                                            bool strictFp = false);
  /// As `create`, but with NEON in place of SVE.
  static std::unique_ptr<VectorUnit> createFixed(const Target &target,
                                                 bool strictFp = false);
  /// The unit inside `sme.streaming`.
  static std::unique_ptr<VectorUnit> createStreaming(const Target &target,
                                                     bool strictFp = false);
  virtual ~VectorUnit() = default;

  /// What planning and scheduling need to know of a unit.
  struct Traits {
    /// For remarks only.
    StringRef name;
    unsigned registers;
    /// The usual length of a register; for tuning only.
    unsigned expectedBits = 128;
    bool scalable = false;
    /// Loads and stores are predicated, and extend or truncate at no cost.
    bool predicated = false;
    /// Permuting lanes is about as cheap as arithmetic.
    bool fastShuffles = false;
    /// One loop that predicates every trip has no overhead.
    bool hardwareLoops = false;
    bool gathers = true;
    /// A float maximum can propagate NaN in one instruction.
    bool propagatesNaN = true;
    /// It runs in streaming mode, at the SME unit's rates.
    bool streaming = false;
  };

  const Target &getTarget() const { return target; }
  const Traits &getTraits() const { return traits; }
  bool isStrictFp() const { return strictFp; }
  CostModel getCostModel() const {
    return CostModel(target, traits.streaming, /*onNeon=*/!traits.scalable);
  }
  unsigned getRegisterCount() const { return traits.registers; }

  /// Whether the unit computes on vectors of `element`.
  virtual bool supports(Type element) const;
  /// The vector of `element` that fills a register.
  VectorType getVectorType(Type element) const;
  virtual Index getLaneCount(KernelBuilder &b, VectorType type) const;
  /// The lanes of a vector, or of a register of elements, at the CPU's own
  /// vector length.
  int64_t getExpectedLanes(Type type) const {
    auto vector = dyn_cast<VectorType>(type);
    return (vector ? vector : getVectorType(type)).getNumElements() *
           traits.expectedBits / 128;
  }
  /// The first `count` lanes. It may be negative, or more than there are.
  ActiveLanes getFirstLanes(KernelBuilder &b, VectorType type,
                            Index count) const;

  /// So many consecutive `vectors` from element `first` on. They hold `count`
  /// elements in all, or are full.
  SmallVector<Columns> split(KernelBuilder &b, VectorType type, Index first,
                             int64_t vectors, std::optional<Index> count) const;
  SmallVector<Columns> split(KernelBuilder &b, VectorType type,
                             const Strip &strip) const;

  Value load(KernelBuilder &b, VectorType type, Pointer from,
             const ActiveLanes &active = {}) const;
  void store(KernelBuilder &b, Value vector, Pointer to,
             const ActiveLanes &active = {}) const;
  /// Accesses elements that are `stride` elements apart. A load with a stride
  /// of 0 gives the element in every lane, active or not.
  Value loadStrided(KernelBuilder &b, VectorType type, Pointer from,
                    Index stride, const ActiveLanes &active = {}) const;
  void storeStrided(KernelBuilder &b, Value vector, Pointer to, Index stride,
                    const ActiveLanes &active = {}) const;

  /// Copies `count` elements to memory that they do not overlap, if the unit
  /// moves several vectors at once. Otherwise it emits nothing.
  virtual bool copyInGroups(KernelBuilder &b, Pointer from, Pointer to,
                            Index count) const {
    return false;
  }

  /// What a strided access to `lanes` lanes takes.
  virtual Work getStridedWork(Index stride, unsigned lanes, bool isLoad) const;
  /// How wide the lanes must be for a strided access to be fast.
  virtual unsigned getStridedLaneBits(Index stride) const;

  /// Loads `table[offsets]`. Offsets of under 32 bits are unsigned. `size` is
  /// the table's element count, or 0 if that is unknown.
  virtual Value gather(KernelBuilder &b, Pointer table, int64_t size,
                       Value offsets, const ActiveLanes &active) const;
  /// How wide the lanes must be for a gather with offsets of `offsetBits`.
  unsigned getGatherLaneBits(unsigned offsetBits) const {
    return traits.scalable ? std::max(32U, offsetBits) : offsetBits;
  }

  using StripBody = function_ref<Values(const Strip &, ValueRange)>;

  /// Covers `count` elements with vectors of `type`'s lane count. The body is
  /// emitted up to three times; it takes the carried values and returns the
  /// next ones, and must itself keep inactive lanes out of them.
  virtual Values stripMine(KernelBuilder &b, VectorType type, Index count,
                           const StripOptions &options, ValueRange carried,
                           StripBody body) const;
  /// The same, for a body that carries nothing.
  void forEachStrip(KernelBuilder &b, VectorType type, Index count,
                    const StripOptions &options,
                    function_ref<void(const Strip &)> body) const {
    stripMine(b, type, count, options, {}, [&](const Strip &strip, ValueRange) {
      body(strip);
      return Values();
    });
  }

  /// Calls `body` with each vector of each of those strips.
  void forEachVector(KernelBuilder &b, VectorType type, Index count,
                     const StripOptions &options,
                     function_ref<void(const Columns &)> body) const {
    forEachStrip(b, type, count, options, [&](const Strip &strip) {
      llvm::for_each(split(b, type, strip), body);
    });
  }

  /// The scalar or vector type in which the unit accumulates `dot`, or null if
  /// it has no instruction for it. It may be wider than the sum.
  virtual Type getDotAccumulator(const DotProduct &dot) const = 0;
  /// Adds the products of the active lanes of two whole registers.
  virtual Value accumulateDot(KernelBuilder &b, const DotProduct &dot,
                              Value accumulator, Value lhs, Value rhs,
                              const ActiveLanes &active) const = 0;

  /// Whether `multiplyFractions` takes whole registers of `element`.
  virtual bool multipliesFractions(IntegerType element) const = 0;
  /// The saturated `lhs * rhs >> (bits - 1)` of signed lanes, rounded down or
  /// with `round` to nearest, halves up.
  virtual Value multiplyFractions(KernelBuilder &b, Value lhs, Value rhs,
                                  bool round) const = 0;

protected:
  VectorUnit(const Target &target, bool strictFp, const Traits &traits)
      : target(target), strictFp(strictFp), traits(traits) {}

  /// The mask of the first `count` lanes, for a count that is not negative.
  virtual Value createMask(KernelBuilder &b, VectorType type,
                           Index count) const;
  virtual Value loadFirst(KernelBuilder &b, VectorType type, Pointer from,
                          const ActiveLanes &active) const;
  virtual void storeFirst(KernelBuilder &b, Value vector, Pointer to,
                          const ActiveLanes &active) const;
  virtual Value loadApart(KernelBuilder &b, VectorType type, Pointer from,
                          Index stride, const ActiveLanes &active) const;
  virtual void storeApart(KernelBuilder &b, Value vector, Pointer to,
                          Index stride, const ActiveLanes &active) const;

  /// Each lane's number times `stride`, in integers wide enough to hold it.
  Value getStrideOffsets(KernelBuilder &b, VectorType type, Index stride) const;

private:
  static std::unique_ptr<VectorUnit> createSVE(const Target &target,
                                               bool strictFp, bool streaming);
  static std::unique_ptr<VectorUnit> createNeon(const Target &target,
                                                bool strictFp);
  static std::unique_ptr<VectorUnit> createMVE(const Target &target,
                                               bool strictFp);

  Target target;
  bool strictFp;
  Traits traits;
};

/// `value` in every lane of `type`'s shape, unless it is a vector already.
Value splat(KernelBuilder &b, VectorType type, Value value);

/// The number, or vector of them, that changes no sum: zero, or -0.0.
Value getEmptySum(KernelBuilder &b, Type type);

inline Value addSums(KernelBuilder &b, Value x, Value y) {
  return b.combine(vector::CombiningKind::ADD, x, y);
}

/// 0, 1, 2 and so on, as a vector of integers.
Value getLaneNumbers(KernelBuilder &b, VectorType type);

/// Extends or truncates an integer or index, or a vector of integers.
Value resizeInteger(KernelBuilder &b, Value value, Type element,
                    bool isUnsigned = false);

} // namespace armature

#endif // ARMATURE_KERNELS_VECTORUNIT_H
