// What a target supplies to the contraction driver.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_MICROKERNEL_H
#define ARMATURE_KERNELS_MICROKERNEL_H

#include "armature/Kernels/Decoder.h"

namespace armature {

/// How the driver presents one operand to a kernel.
struct Packing {
  enum Form {
    /// As it lies in memory.
    InPlace,
    /// Copied, block by block, so that its depth stride is 1.
    KContiguous,
    /// Copied so that its rows (left) or columns (right) have stride 1.
    LanesContiguous,
    /// Rearranged at compile time into `layout`. Only for a constant operand.
    Packed,
    /// As codes, for a kernel that decodes them itself.
    Encoded,
  };
  Form form = InPlace;
  PackedLayout layout = {};
};

/// A copied operand has linear rows and runs. If the left one is copied and the
/// right one is copied or packed, a block has a single run.
struct Packings {
  Packing lhs, rhs;
};

/// The largest block that a kernel takes, where 0 is no limit. The driver may
/// use smaller ones; all but the last along an axis are a multiple of its unit.
struct Blocking {
  Index rows = 0, columns = 0;
  /// Of the runs together, each rounded up to `depthUnit`.
  int64_t depth = 0;
  int64_t mUnit = 1, nUnit = 1, kUnit = 1;
  /// Whether it uses the partial sums even in a block that is first and last.
  bool alwaysUsesPartialSums = false;
};

/// Multiplies blocks, for one contraction. The driver owns batch dimensions,
/// padding, cache blocks, copies of operands, and constants. A kernel owns the
/// register blocks within a cache block, and is right for any sizes.
///
/// The first three queries see the whole product as it lies in memory. Then
/// the driver emits:
///
///     enter:
///       for each batch, block of columns and block of depth:
///         prepareRhs
///         for each block of rows:
///           multiply
class MicroKernel {
public:
  virtual ~MicroKernel() = default;

  /// For remarks and for the `armature.kernel` attribute.
  virtual StringRef getName() const = 0;
  /// The unit with which the driver copies operands inside `enter`.
  virtual const VectorUnit &getUnit() const = 0;

  /// An `i1` that says whether the kernel is right for dynamic sizes, or null
  /// if it always is. `isPreferred` must imply it.
  virtual Value fitsSizes(KernelBuilder &b, const Product &whole) const {
    return {};
  }
  /// An `i1` that says whether this is faster than the kernels listed after
  /// it, or null if it always is. Where only run time can tell, both are
  /// emitted.
  virtual Value isPreferred(KernelBuilder &b, const Product &whole) const {
    return {};
  }
  /// Whether other sizes than the preferred ones do better with operands that
  /// are first converted to the accumulator's type.
  virtual bool yieldsToWidened() const { return false; }
  /// Whether each output has a vector of sums, whose lanes share out the depth.
  virtual bool hasLanesAlongK() const { return false; }
  virtual Packings getPackings(const Product &whole) const = 0;
  /// The kernel's own `memref.alloca`s may take `scratchBytes` in all. The last
  /// call is the one that holds.
  virtual Blocking getBlocking(KernelBuilder &b, const Product &whole,
                               int64_t scratchBytes) {
    return {};
  }

  /// Emits `body` in the mode, and with the state, that the kernel needs.
  virtual void enter(KernelBuilder &b, function_ref<void()> body) { body(); }
  /// What decodes blocks of `whole` into copies of `element` in `form`. It is
  /// called inside `enter`.
  virtual std::unique_ptr<Decoder> createDecoder(KernelBuilder &b,
                                                 const Product &whole,
                                                 Packing::Form form,
                                                 Type element) const {
    return std::make_unique<Decoder>(getUnit(), whole, element);
  }

  /// Work on the right operand that the following blocks of rows share. Only
  /// `columns`, `runs`, `depth` and `rhs` are those of the blocks.
  virtual void prepareRhs(KernelBuilder &b, const Product &block) {}
  virtual void multiply(KernelBuilder &b, const Product &block) = 0;
};

using MicroKernels = SmallVector<std::unique_ptr<MicroKernel>>;

/// What decides which kernels can compute a product.
struct KernelQuery {
  Target target;
  bool strictFp;
  const Product &product;
  /// Whether the function may be in streaming mode already.
  bool mayBeStreaming;
};

/// Each appends, best first, the kernels that it has for the query's CPU and
/// element types. If none has any, the driver asks again with both operands in
/// the accumulator's type, and converts them as it copies or packs them.
void addSMEKernels(const KernelQuery &query, MicroKernels &kernels);
/// Those of SVE, or where it has none, of NEON.
void addAArch64Kernels(const KernelQuery &query, MicroKernels &kernels);
/// Those of depthwise convolutions and pooling, which unroll the whole window.
constexpr int64_t maxWindowTaps = 81;
void addWindowKernels(const KernelQuery &query, MicroKernels &kernels);
void addMVEKernels(const KernelQuery &query, MicroKernels &kernels);

/// Whether SME multiplies these types. Its outer products store an output that
/// is contiguous along the rows as fast as one that is along the columns.
bool hasOuterProduct(const Target &target, bool strictFp, Type operand,
                     Type sum, bool mixesSigns);

constexpr StringLiteral portableKernelName = "portable";

/// The kernel that decodes weights as it multiplies one row, or null.
std::unique_ptr<MicroKernel> createDecodingKernel(const KernelQuery &query);

/// The kernel that computes any product, on any CPU.
std::unique_ptr<MicroKernel> createPortableKernel(const KernelQuery &query);

/// Whether `unit` loads, stores and computes on each of `elements`.
bool canHoldInVectors(const VectorUnit &unit, TypeRange elements);
/// Whether the portable kernel takes these element types.
bool canContract(const VectorUnit &unit, TypeRange operands, Type accumulator);
/// Whether `unit` can run the decode region of a contraction.
bool canDecode(const VectorUnit &unit, Block &body);

/// Converts a vector of operands to an element type that `canContract` allows.
Value convertElements(KernelBuilder &b, Value vector, Type element,
                      bool isUnsigned);

/// The float, or vector of them, that changes no sum, not even a zero's sign.
inline Value getNegativeZero(KernelBuilder &b, Type type) {
  return b.createOrFold<arith::NegFOp>(b.zero(type));
}

} // namespace armature

#endif // ARMATURE_KERNELS_MICROKERNEL_H
