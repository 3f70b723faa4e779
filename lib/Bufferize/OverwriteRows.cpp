// Saves one of two matrices between products:
//
//     before:  y = empty;  for i:  y[i] = softmax(x[i])
//     after:   y = x;      for i:  y[i] = softmax(y[i])
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OverwriteRows.h"

#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Dialect/LinalgUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace armature;

static bool readsElements(OpOperand &use) {
  return !isa<tensor::DimOp>(use.getOwner());
}

static SmallVector<Operation *> getReaders(Value tensor) {
  return llvm::map_to_vector(
      llvm::make_filter_range(tensor.getUses(), readsElements),
      [](OpOperand &use) { return use.getOwner(); });
}

static bool comesFromProduct(Value tensor) {
  Operation *op = tensor.getDefiningOp();
  if (!isReshape(op))
    return isa_and_present<ContractionOp>(op);
  Value source = op->getOperand(0);
  return getReaders(source).size() == 1 && comesFromProduct(source);
}

static bool goesToProduct(Value tensor) {
  SmallVector<Operation *> readers = getReaders(tensor);
  Operation *user = readers.size() == 1 ? readers.front() : nullptr;
  return isReshape(user) ? goesToProduct(user->getResult(0))
                         : isa_and_present<ContractionOp>(user);
}

/// Whether each trip of `loop` inserts at rows of its own.
static bool insertsApart(scf::ForOp loop, tensor::InsertSliceOp insertion) {
  std::optional<int64_t> step = getConstantIntValue(loop.getStep());
  for (auto [offset, size] :
       llvm::zip_equal(insertion.getMixedOffsets(), insertion.getMixedSizes()))
    if (step && offset == OpFoldResult(loop.getInductionVar()))
      return ValueBoundsConstraintSet::computeConstantBound(
                 presburger::BoundType::UB, size, nullptr, /*closedUB=*/true)
                 .value_or(INT64_MAX) <= *step;
  return false;
}

/// The init of the outermost loop that carries the destination of `insertion`,
/// if the loops do nothing else to it.
static OpOperand *findInit(tensor::InsertSliceOp insertion) {
  OpOperand *init = &insertion.getDestMutable();
  Value result = insertion;
  while (auto carried = dyn_cast<BlockArgument>(init->get())) {
    auto loop = dyn_cast<scf::ForOp>(init->getOwner()->getParentOp());
    if (!loop || carried.getOwner() != loop.getBody() ||
        loop.getTiedLoopYieldedValue(carried)->get() != result ||
        !insertsApart(loop, insertion))
      return nullptr;
    init = loop.getTiedLoopInit(carried);
    result = loop.getTiedLoopResult(carried);
  }
  return result != insertion && goesToProduct(result) ? init : nullptr;
}

static bool hasShapeOf(Value tensor, tensor::EmptyOp empty) {
  if (tensor.getType() != empty.getType())
    return false;
  if (auto expand = tensor.getDefiningOp<tensor::ExpandShapeOp>())
    return llvm::equal(expand.getOutputShape(), empty.getDynamicSizes());
  return llvm::all_of(llvm::seq(empty.getType().getRank()), [&](int64_t d) {
    return ValueBoundsConstraintSet::areEqual({tensor, d},
                                              {empty.getResult(), d})
        .value_or(false);
  });
}

void armature::overwriteRows(tensor::InsertSliceOp insertion) {
  if (insertion.getType().hasStaticShape() || !insertion.hasUnitStride())
    return;
  OpOperand *init = findInit(insertion);
  auto empty = init ? init->get().getDefiningOp<tensor::EmptyOp>() : nullptr;
  if (!empty)
    return;
  auto readsSameRows = [&](Operation *user) {
    auto slice = dyn_cast<tensor::ExtractSliceOp>(user);
    return slice && slice->getBlock() == insertion->getBlock() &&
           slice.isSameAs(insertion, isEqualConstantIntOrValue);
  };
  for (auto slice : insertion->getBlock()->getOps<tensor::ExtractSliceOp>()) {
    Value input = slice.getSource();
    if (!comesFromProduct(input) ||
        input.getParentBlock() != init->getOwner()->getBlock() ||
        !llvm::all_of(getReaders(input), readsSameRows) ||
        !hasShapeOf(input, empty))
      continue;
    input.replaceUsesWithIf(insertion.getDest(), readsElements);
    init->set(input);
    return;
  }
}
