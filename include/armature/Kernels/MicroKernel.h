// A kernel that has been configured for one product: how it wants the product
// cut up and packed, what a block costs, and how to emit one. Product.h defines
// M, N, K, the outer K and a run; the sizes of code and the small constants in
// the costs are fitted to traces by `./dev bench plans`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_MICROKERNEL_H
#define ARMATURE_KERNELS_MICROKERNEL_H

#include "armature/Kernels/Decoder.h"

namespace armature {

/// What the driver does to an operand before a kernel reads it.
struct Packing {
  enum Form {
    /// Nothing.
    InPlace,
    /// It copies each block so that neighbours along K are adjacent.
    KContiguous,
    /// It copies each block so that neighbours along M (for the left operand)
    /// or N (for the right) are adjacent.
    LanesContiguous,
    /// It rearranges a constant operand into `layout` at compile time. Codes
    /// become signed, by `Encoding::findFlips`. Where two share a
    /// byte, the high one lies `2 * kGroup` further along K.
    Packed,
    /// It leaves quantised weights as codes, which the kernel decodes.
    Encoded,
  };
  Form form = InPlace;
  PackedLayout layout = {};

  /// As plans and `armature.pack` spell it.
  StringRef getName() const {
    constexpr StringLiteral names[] = {
        "in-place", "k-contiguous", "lanes-contiguous", "constant", "encoded"};
    return names[form];
  }
  bool isCopy() const { return form == KContiguous || form == LanesContiguous; }
};

/// A copy is evenly spaced along M and the outer K. If the left operand is
/// copied and the right one is copied or packed, a block's outer K is 1.
struct Packings {
  Packing lhs, rhs;

  const Packing &get(Side side) const { return side == Side::Left ? lhs : rhs; }
};

/// The block of sums that a kernel keeps in registers: rows by vectors, or by
/// whatever else its documentation says. All zero if there is no such choice.
struct Tile {
  int64_t m = 0, n = 0;

  bool operator==(Tile other) const { return m == other.m && n == other.n; }
};

/// The sizes of a block. K counts the outer K too, with each inner K rounded up
/// to the kernel's unit.
struct BlockSizes {
  int64_t m = 0, n = 0, k = 0;
};

/// The blocks that a kernel can take.
struct Blocking {
  /// All blocks but the last along an axis are a multiple of its unit.
  BlockSizes unit = {1, 1, 1};
  /// The longest K of a block; 0 is no limit.
  int64_t mostK = 0;
  /// Whether the product may be cut along M and N, and along K.
  bool cutsOutput = true, cutsK = true;
  /// Whether `multiply` packs its block of the left operand, so that M takes
  /// scratch memory.
  bool packsLhs = false;
  /// Whether it uses the partial sums even in a block that is first and last.
  bool alwaysUsesPartialSums = false;
};

/// A block to be priced. Its sizes are numbers even where those of `whole` are
/// known only at run time.
struct Workload {
  const Product &whole;
  int64_t m, n, outerK, k;
  /// For each vector of sums: what gives it its first value, and all that
  /// follows its last product, the store included.
  const Work &init, &epilogue;
};

/// Multiplies blocks, for one contraction. The driver owns batch dimensions,
/// padding, cache blocks, copies of operands, and constants. A kernel owns the
/// register tiles within a cache block, and is right for any sizes.
///
/// `whole` is always the product of the kernel's query. The driver emits:
///
///     enter:
///       for each batch, and each block of M, of N and of K:
///         packRhs
///         for each few rows:
///           multiply
class MicroKernel {
public:
  virtual ~MicroKernel() = default;

  /// The unit with which the driver copies operands inside `enter`.
  virtual const VectorUnit &getUnit() const = 0;
  virtual Tile getTile() const { return {}; }
  /// The other tiles that are worth pricing. Each may come back in a query.
  virtual SmallVector<Tile> getOtherTiles() const { return {}; }
  /// The least N for which it is right, where N is known only at run time.
  virtual int64_t getLeastN() const { return 0; }
  /// Whether each output has a vector of sums, whose lanes share out K.
  virtual bool hasLanesAlongK() const { return false; }
  virtual Packings getPackings(const Product &whole) const = 0;
  virtual Blocking getBlocking(const Product &whole) const { return {}; }
  /// What the kernel allocates for blocks up to `largest`. Where K turns out
  /// shorter, the driver lengthens M and N to match, so this may depend on M
  /// and N only through `m * k` and `n * k`.
  virtual int64_t getScratchBytes(const BlockSizes &largest) const { return 0; }

  /// The cycles of `multiply` and of `packRhs`. They leave out `enter` and the
  /// traffic from memory. That from L2 is the kernel's to count for depthwise
  /// convolutions and pooling, and otherwise the driver's.
  virtual double estimateCycles(const Workload &block) const = 0;
  virtual double estimateRhsPacking(const Workload &block) const { return 0; }
  /// What `createDecoder`'s decoder does for each vector that it stores.
  virtual Work getDecodingWork(const Product &whole) const;
  /// Roughly. With dynamic sizes, selection weighs this against the cycles that
  /// one more copy of the op would save.
  virtual int64_t getCodeBytes(const Product &whole) const { return 2048; }

  /// Emits `body` in the mode, and with the state, that the kernel needs.
  virtual void enter(KernelBuilder &b, const BlockSizes &largest,
                     function_ref<void()> body) {
    body();
  }
  /// What decodes blocks of `whole` into copies of `element` in `form`. It is
  /// called inside `enter`.
  virtual std::unique_ptr<Decoder> createDecoder(KernelBuilder &b,
                                                 const Product &whole,
                                                 Packing::Form form,
                                                 Type element) const {
    return std::make_unique<Decoder>(getUnit(), whole, element);
  }
  /// Work on the right operand that the following calls of `multiply` share.
  virtual void packRhs(KernelBuilder &b, const Product &block) {}
  virtual void multiply(KernelBuilder &b, const Product &block) = 0;

  bool usesMatrixUnit() const { return getUnit().getTraits().streaming; }
  CostModel getCostModel() const { return getUnit().getCostModel(); }
};

/// All that a kernel may know as it is configured.
struct KernelQuery {
  Target target;
  bool strictFp;
  const Product &product;
  /// Whether the function may be in streaming mode already.
  bool mayBeStreaming;
  /// For the kernel and the driver together.
  int64_t scratchBytes = 0;
  /// One of `getOtherTiles`, or zero for the kernel's own choice.
  Tile tile = {};
};

/// An entry of the registry. It knows nothing of the others.
struct Kernel {
  /// For plans and remarks.
  StringLiteral name;
  /// Null if it cannot compute the product on this CPU. It does not judge
  /// whether it should: that is for its cost to show.
  std::unique_ptr<MicroKernel> (*configure)(const KernelQuery &query);
  /// Whether it is asked about a product with a `Border`.
  bool knowsBorders = false;
  /// Whether it is asked about one whose `Encoding` has row scales.
  bool knowsRowScales = false;
};

/// Every kernel. Each family lists its own.
SmallVector<Kernel> getKernels();
ArrayRef<Kernel> getSMEKernels();
ArrayRef<Kernel> getAArch64Kernels();
ArrayRef<Kernel> getMVEKernels();
ArrayRef<Kernel> getWindowKernels();
ArrayRef<Kernel> getPortableKernels();

/// The kernel that computes any product, on any CPU.
constexpr StringLiteral portableKernelName = "portable";

/// `kernel`, made to sum short blocks of K in f16 and to total them in f32; or
/// null unless the product is long, with f16 operands and an f32 accumulator.
std::unique_ptr<MicroKernel> configureInStretches(const Kernel &kernel,
                                                  const KernelQuery &query);

/// The kernels of depthwise convolutions and pooling unroll the whole window.
constexpr int64_t maxWindowTaps = 81;

/// Whether SME multiplies these types. Its outer products store an output that
/// is contiguous along M as fast as one that is along N.
bool hasOuterProduct(const Target &target, bool strictFp, Type operand,
                     Type sum, bool mixesSigns);

/// Whether `unit` loads, stores and computes on each of `elements`.
bool canHoldInVectors(const VectorUnit &unit, TypeRange elements);
/// Whether the portable kernel takes these element types.
bool canContract(const VectorUnit &unit, TypeRange operands, Type accumulator);
/// Whether `unit` can run the decode region of a contraction.
bool canDecode(const VectorUnit &unit, Block &body);

/// Converts a vector of operands to an element type that `canContract` allows.
Value convertElements(KernelBuilder &b, Value vector, Type element,
                      bool isUnsigned);

/// How many steps of `step` cover `length`, as a factor of a cost.
inline double countSteps(int64_t length, int64_t step) {
  return static_cast<double>(llvm::divideCeilSigned(length, step));
}

} // namespace armature

#endif // ARMATURE_KERNELS_MICROKERNEL_H
