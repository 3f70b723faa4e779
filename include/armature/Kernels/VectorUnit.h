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
};

/// One trip of a strip-mined loop.
struct Strip {
  /// The number of its first element.
  Index offset;
  /// How many consecutive vectors it covers: 1 unless all lanes are active.
  unsigned vectors = 1;
  /// At least one lane is active.
  ActiveLanes active;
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
  CostModel getCostModel() const { return CostModel(target, traits.streaming); }
  unsigned getRegisterCount() const { return traits.registers; }

  /// Whether the unit computes on vectors of `element`.
  virtual bool supports(Type element) const;
  /// The vector of `element` that fills a register.
  VectorType getVectorType(Type element) const;
  virtual Index getLaneCount(KernelBuilder &b, VectorType type) const;
  /// The first `count` lanes. It may be negative, or more than there are.
  ActiveLanes getFirstLanes(KernelBuilder &b, VectorType type,
                            Index count) const;

  Value load(KernelBuilder &b, VectorType type, Pointer from,
             const ActiveLanes &active = {}) const;
  void store(KernelBuilder &b, Value vector, Pointer to,
             const ActiveLanes &active = {}) const;
  /// The element at `from`, in every lane.
  Value loadBroadcast(KernelBuilder &b, VectorType type, Pointer from) const;
  /// Accesses elements that are `stride` elements apart.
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
  virtual unsigned getGatherLaneBits(unsigned offsetBits) const;

  using StripBody = function_ref<Values(const Strip &, ValueRange)>;

  /// Covers `count` elements with vectors of `type`'s lane count. The body is
  /// emitted up to three times; it takes the carried values and returns the
  /// next ones, and must itself keep inactive lanes out of them.
  virtual Values stripMine(KernelBuilder &b, VectorType type, Index count,
                           const StripOptions &options, ValueRange carried,
                           StripBody body) const;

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
  /// `vector`, with zero in its inactive lanes. A product with -0.0 keeps the
  /// sign of any sum.
  static Value clearInactive(KernelBuilder &b, Value vector,
                             const ActiveLanes &active, bool negative = false);

private:
  Target target;
  bool strictFp;
  Traits traits;
};

/// `value` in every lane of `type`'s shape, unless it is a vector already.
Value splat(KernelBuilder &b, VectorType type, Value value);

/// 0, 1, 2 and so on, as a vector of integers.
Value getLaneNumbers(KernelBuilder &b, VectorType type);

/// Extends or truncates an integer or index, or a vector of integers.
Value resizeInteger(KernelBuilder &b, Value value, Type element,
                    bool isUnsigned = false);

} // namespace armature

#endif // ARMATURE_KERNELS_VECTORUNIT_H
