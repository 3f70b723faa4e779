// The window kernels of SME2, whose instructions take a *group* of two or four
// vectors. A strip is one group of inputs, and predicates cut the last short.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_WINDOW_GROUPKERNEL_H
#define ARMATURE_LIB_KERNELS_WINDOW_GROUPKERNEL_H

#include "../SME/MatrixUnit.h"
#include "WindowKernel.h"

namespace armature::sme {

/// K is unrolled, and the outputs of a block share the inputs along it. The
/// outer K may be a loop, so the window may have any size.
class GroupKernel : public WindowKernel {
public:
  const VectorUnit &getUnit() const final { return unit.getVectors(); }
  SmallVector<Tile> getOtherTiles() const final;
  void enter(KernelBuilder &b, const BlockSizes &,
             function_ref<void()> body) final {
    unit.enter(b, body);
  }

protected:
  GroupKernel(const KernelQuery &query, const Product &computed,
              unsigned mostVectors);

  /// One load of inputs within a run, and each tap of each output that uses it.
  struct Input {
    Index offset;
    SmallVector<TapUse> uses;
  };
  static SmallVector<Input> listInputs(KernelBuilder &b, const Product &block);
  /// Computes the M outputs of `block`, in as many columns as a strip holds.
  virtual void emit(KernelBuilder &b, const Product &block) const = 0;

  /// Takes the first input and weight of a run, and the carried values.
  using RunBody = function_ref<Values(Pointer, Pointer, ValueRange)>;
  /// Visits the runs from `first` on.
  Values forEachRun(KernelBuilder &b, const Product &block, int64_t first,
                    ValueRange carried, RunBody body) const;
  /// Loads `input` of the run that begins at `run`.
  Values loadInput(KernelBuilder &b, const Product &block, Pointer run,
                   const Input &input) const;
  /// Loads `count` elements, `stride` apart, into `size` vectors of `type`'s
  /// lanes; and what that takes for an operand's strip.
  Values loadGroup(KernelBuilder &b, VectorType type, unsigned size,
                   Pointer from, Index stride, Index count) const;
  Work getGroupLoadWork(const Operand &operand, int64_t columns) const;
  /// The init of `row` from `column` on, in `size` vectors, or in one for all.
  Values loadInitGroup(KernelBuilder &b, const Product &block, int64_t row,
                       Index column, unsigned size) const;
  /// The wait for an init that shares a cache line with the previous results:
  /// the load must follow their store through L2. That happens where pixels of
  /// a single strip accumulate into the output, and are not whole cache lines.
  double estimateInitStall(const Product &block) const;
  /// Whether every result comes from arithmetic in ZA; see `GroupEpilogue`.
  bool hasDefaultNaNs() const {
    return whole.kind == vector::CombiningKind::ADD &&
           whole.outerK.getConstantOr(0) * whole.k.getConstantOr(0) > 0;
  }
  /// Applies the epilogue to the sums of `row` from `column` on, and stores
  /// them.
  void storeGroup(KernelBuilder &b, const Product &block, int64_t row,
                  Index column, const Values &sums) const;

  MatrixUnit unit;
  /// The vectors of a group.
  unsigned vectors;

private:
  VectorType getStripType() const final {
    return unit.operandType.cloneWith(unit.operandType.getDimSize(0) * vectors,
                                      unit.operandType.getElementType());
  }
  Product adapt(KernelBuilder &b, Product product) const final;
  void emitBlock(KernelBuilder &b, const Product &strip, Pointer inputs,
                 Index row, int64_t outputs) final;
};

/// The kernel for sums or for extrema, or null if SME2 has no instruction.
/// `computed` is the query's product with the types that the unit works in.
std::unique_ptr<GroupKernel> createGroupArithmetic(const KernelQuery &query,
                                                   const Product &computed);

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_WINDOW_GROUPKERNEL_H
