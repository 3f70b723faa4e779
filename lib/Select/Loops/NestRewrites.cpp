// Other forms of a nest, which do the same in fewer or fuller vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LoopNest.h"

#include <numeric>

using namespace armature;

std::optional<LoopNest> armature::findCopy(linalg::LinalgOp op,
                                           const LoopNest &nest) {
  auto source = dyn_cast<BlockArgument>(op.getBlock()->back().getOperand(0));
  const Access &target = nest.operands.back();
  if (op.getNumDpsInits() != 1 || target.isAccumulator || !source ||
      source.getOwner() != op.getBlock() ||
      source.getArgNumber() >= nest.numInputs ||
      !nest.operands[source.getArgNumber()].base.address ||
      !llvm::all_of(op.getBlock()->without_terminator(),
                    [](Operation &inner) { return isPure(&inner); }))
    return std::nullopt;
  LoopNest copy = nest;
  copy.operands = {nest.operands[source.getArgNumber()], target};
  copy.numInputs = 1;
  for (Access &access : copy.operands)
    access.base.element =
        IntegerType::get(op.getContext(), 8 * target.getBytes());
  return copy;
}

std::optional<LoopNest>
armature::joinElements(KernelBuilder &b, linalg::LinalgOp op, LoopNest copy) {
  constexpr int64_t widestBytes = 8;
  std::optional<unsigned> loop = copy.findContiguous(copy.operands);
  int64_t run = loop ? copy.loops[*loop].size.getConstantOr(0) : 0;
  if (copy.loops.size() < 2 || !llvm::isPowerOf2_64(run) ||
      run > widestBytes / copy.operands.back().getBytes())
    return std::nullopt;
  // Every other stride must be whole runs, as those of a dense memref are.
  bool isDense = llvm::all_of(op->getOpOperands(), [&](OpOperand &operand) {
    auto type = dyn_cast<MemRefType>(operand.get().getType());
    return type && type.getLayout().isIdentity() &&
           op.getMatchingIndexingMap(&operand).isPermutation();
  });
  copy.joinedElements = run;
  copy.eraseLoop(*loop);
  for (Access &access : copy.operands) {
    access.base.element = b.getIntegerType(8 * access.getBytes() * run);
    for (Index &stride : access.strides) {
      if (stride.getConstantOr(isDense ? 0 : 1) % run != 0)
        return std::nullopt;
      stride =
          stride.isConstant() ? stride.getConstant() / run : b.div(stride, run);
    }
  }
  return copy;
}

std::optional<LoopNest> armature::joinRows(KernelBuilder &b, LoopNest nest) {
  // These bound the copies of the per-column operands, which are on the stack.
  constexpr int64_t mostColumns = 32, joinedVectors = 8;
  if (nest.loops.size() != 2 || nest.hasReduction() ||
      nest.loops[0].indexDimension || nest.loops[1].indexDimension)
    return std::nullopt;
  NestLoop &rows = nest.loops[0], &columns = nest.loops[1];
  int64_t width = columns.size.getConstantOr(0), lanes = 1;
  if (width < 2 || width > mostColumns)
    return std::nullopt;
  for (const Access &access : nest.operands) {
    if (!access.movesAlong(0))
      continue;
    if (!access.strides[0].is(width) || !access.strides[1].is(1))
      return std::nullopt;
    lanes = std::max(lanes, 16 / access.getBytes());
  }

  // The fewest rows that fill whole vectors; and more, while copying an element
  // for each of their lanes is little beside the work.
  int64_t joined = lanes / std::gcd(lanes, width);
  while (joined * width < joinedVectors * lanes &&
         2 * joined * joinedVectors * lanes <= rows.expectedSize)
    joined *= 2;
  if (joined == 1 || joined > rows.expectedSize)
    return std::nullopt;
  nest.joinedRows = joined;
  rows.size = b.div(rows.size, joined);
  rows.expectedSize /= joined;
  columns.size = columns.expectedSize = width * joined;
  for (Access &access : nest.operands) {
    access.strides[0] = b.mul(access.strides[0], joined);
    access.strides[1] = access.movesAlong(1) ? 1 : 0;
  }
  return nest;
}
