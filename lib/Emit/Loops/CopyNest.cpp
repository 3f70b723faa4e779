// Nests that only move elements, which may then be of any type and size.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CopyNest.h"

using namespace armature;

OpOperand *armature::findCopiedInput(linalg::LinalgOp op) {
  if (op.getNumDpsInits() != 1)
    return nullptr;
  auto argument =
      dyn_cast<BlockArgument>(op.getBlock()->getTerminator()->getOperand(0));
  if (!argument || argument.getOwner() != op.getBlock() ||
      !llvm::all_of(op.getBlock()->without_terminator(),
                    [](Operation &inner) { return isPure(&inner); }))
    return nullptr;
  OpOperand *source = op.getMatchingOpOperand(argument);
  return op.isDpsInput(source) && isa<MemRefType>(source->get().getType()) &&
                 isLinear(op.getMatchingIndexingMap(source))
             ? source
             : nullptr;
}

std::optional<LoopNest> armature::findCopy(linalg::LinalgOp op,
                                           const LoopNest &nest) {
  OpOperand *source = findCopiedInput(op);
  const Access &target = nest.operands.back();
  unsigned bits = target.base.element.getIntOrFloatBitWidth();
  if (!source || target.isAccumulator ||
      !llvm::is_contained({8U, 16U, 32U, 64U}, bits))
    return std::nullopt;
  LoopNest copy = nest;
  copy.operands = {nest.operands[source->getOperandNumber()], target};
  copy.numInputs = 1;
  for (Access &access : copy.operands)
    access.base.element = IntegerType::get(op.getContext(), bits);
  return copy;
}

std::optional<unsigned> armature::findContiguous(const LoopNest &nest,
                                                 const Access &access) {
  std::optional<unsigned> found;
  for (auto [number, loop] : llvm::enumerate(nest.loops))
    if (access.strides[number].is(1) &&
        (!found || loop.expectedSize > nest.loops[*found].expectedSize))
      found = number;
  return found;
}

std::optional<unsigned> armature::findShortRun(const LoopNest &copy,
                                               int64_t maxBytes) {
  const Access &target = copy.operands.back();
  std::optional<unsigned> run = findContiguous(copy, target);
  if (!run || !copy.operands.front().strides[*run].is(1))
    return std::nullopt;
  int64_t length = copy.loops[*run].size.getConstantOr(0);
  return llvm::isPowerOf2_64(length) &&
                 length <= maxBytes / getByteSize(target.base.element)
             ? run
             : std::nullopt;
}

Value armature::joinRuns(KernelBuilder &b, LoopNest &nest, unsigned loop) {
  int64_t run = nest.loops[loop].size.getConstant();
  Value whole = b.equal(0, 0);
  nest.loops.erase(&nest.loops[loop]);
  for (Access &access : nest.operands) {
    access.strides.erase(&access.strides[loop]);
    Type &element = access.base.element;
    element = b.getIntegerType(element.getIntOrFloatBitWidth() * run);
    for (Index &stride : access.strides) {
      whole = b.both(whole, b.equal(b.rem(stride, run), 0));
      // A stride may be negative.
      Value elements = b.get(stride), shift = b.get(llvm::Log2_64(run));
      stride = b.createOrFold<arith::ShRSIOp>(elements, shift);
    }
  }
  return whole;
}
