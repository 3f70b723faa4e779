// A linalg op on memrefs, reduced to loops and strided accesses.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LoopNest.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Dialect/Overlap.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/ValueBoundsOpInterface.h"

using namespace armature;

/// The size taken for a loop of unknown size: long, with the worst remainders.
constexpr int64_t kAssumedSize = 511;

Pointer Access::locate(KernelBuilder &b, ArrayRef<Index> position) const {
  Pointer pointer = base;
  for (auto [index, stride] : llvm::zip(position, strides))
    pointer = b.advance(pointer, b.mul(index, stride));
  return pointer;
}

Value Access::widen(KernelBuilder &b, Value stored) const {
  return wideSum ? resizeFloat(b, stored, wideSum) : stored;
}

Value Access::round(KernelBuilder &b, Value sum) const {
  return wideSum ? resizeFloat(b, sum, base.element) : sum;
}

SmallVector<unsigned> LoopNest::getLoops(bool reduction,
                                         ArrayRef<unsigned> except) const {
  SmallVector<unsigned> found;
  for (auto [number, loop] : llvm::enumerate(loops))
    if (loop.isReduction == reduction && !llvm::is_contained(except, number))
      found.push_back(number);
  return found;
}

std::optional<unsigned>
LoopNest::findContiguous(ArrayRef<Access> accesses) const {
  std::optional<unsigned> found;
  for (unsigned loop : llvm::seq(loops.size()))
    if (llvm::all_of(accesses,
                     [&](auto &a) { return a.strides[loop].is(1); }) &&
        (!found || loops[loop].expectedSize > loops[*found].expectedSize))
      found = loop;
  return found;
}

void LoopNest::eraseLoop(unsigned loop) {
  loops.erase(&loops[loop]);
  for (Access &access : operands)
    access.strides.erase(&access.strides[loop]);
}

void LoopNest::narrowLoop(KernelBuilder &b, unsigned loop, Index first,
                          Index size) {
  loops[loop].size = size;
  for (Access &access : operands)
    access.base = b.advance(access.base, b.mul(first, access.strides[loop]));
}

SmallVector<Index> LoopNest::getIndices(ArrayRef<Index> position) const {
  SmallVector<Index> indices(rank);
  for (auto [loop, index] : llvm::zip(loops, position))
    if (loop.indexDimension)
      indices[*loop.indexDimension] = index;
  return indices;
}

Values LoopNest::emitLoops(KernelBuilder &b, ArrayRef<unsigned> which,
                           const NestPosition &position, ValueRange carried,
                           Body body) const {
  if (which.empty())
    return body(position, carried);
  return b.loop(0, loops[which[0]].size, 1, carried,
                [&](Index index, ValueRange values) {
                  NestPosition inner = position;
                  inner[which[0]] = index;
                  return emitLoops(b, which.drop_front(), inner, values, body);
                });
}

void LoopNest::forEach(KernelBuilder &b, ArrayRef<unsigned> which,
                       const NestPosition &position,
                       function_ref<void(const NestPosition &)> body) const {
  emitLoops(b, which, position, {}, [&](const NestPosition &at, ValueRange) {
    body(at);
    return Values();
  });
}

Values LoopNest::loadAccumulators(KernelBuilder &b,
                                  const NestPosition &position) const {
  Values values;
  for (const Access &output : getOutputs())
    if (output.isAccumulator)
      values.push_back(output.widen(b, b.load(output.locate(b, position))));
  return values;
}

void LoopNest::storeAccumulators(KernelBuilder &b, const NestPosition &position,
                                 ValueRange accumulators) const {
  auto next = accumulators.begin();
  for (const Access &output : getOutputs())
    if (output.isAccumulator)
      b.store(output.round(b, *next++), output.locate(b, position));
}

Values LoopNest::runScalarBody(KernelBuilder &b, Block &body,
                               const NestPosition &position,
                               ValueRange accumulators) const {
  IRMapping mapping;
  auto old = accumulators.begin();
  for (auto [argument, access] : llvm::zip(body.getArguments(), operands))
    if (access.isAccumulator)
      mapping.map(argument, *old++);
    else if (access.isRead)
      mapping.map(argument, access.scalar ? access.scalar
                                          : b.load(access.locate(b, position)));
  for (Operation &op : body.without_terminator())
    b.clone(op, mapping);
  SmallVector<Index> indices = getIndices(position);
  body.walk([&](linalg::IndexOp index) {
    Operation *clone = mapping.lookup(index.getOperation());
    KernelBuilder before(clone);
    mapping.map(index.getResult(), before.get(indices[index.getDim()]));
    IRRewriter(clone).replaceOp(clone, mapping.lookup(index.getResult()));
  });

  Values next;
  for (auto [output, result] :
       llvm::zip(getOutputs(), body.back().getOperands()))
    if (output.isAccumulator)
      next.push_back(mapping.lookupOrDefault(result));
    else
      b.store(mapping.lookupOrDefault(result), output.locate(b, position));
  return next;
}

/// The loops of more than one trip along which `output` stays in place.
static llvm::SmallBitVector getStandingLoops(linalg::LinalgOp op,
                                             OpOperand &output) {
  llvm::SmallBitVector loops =
      getUnusedDimsBitVector(op.getMatchingIndexingMap(&output));
  for (auto [loop, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (size == 1)
      loops.reset(loop);
  return loops;
}

static llvm::SmallBitVector getReductionLoops(linalg::LinalgOp op) {
  llvm::SmallBitVector loops(op.getNumLoops());
  for (OpOperand &output : op.getDpsInitsMutable())
    loops |= getStandingLoops(op, output);
  return loops;
}

StringRef armature::findNestObstacle(linalg::LinalgOp op) {
  for (OpOperand &operand : op->getOpOperands()) {
    Type type = operand.get().getType();
    auto memref = dyn_cast<MemRefType>(type);
    if (!(memref ? memref.getElementType() : type)
             .isSignlessIntOrIndexOrFloat())
      return "its elements are not plain numbers";
    if (memref && !memref.isStrided())
      return "an operand's layout is not strided";
  }
  for (OpOperand &output : op.getDpsInitsMutable()) {
    llvm::SmallBitVector standing = getStandingLoops(op, output);
    if (!op.getMatchingIndexingMap(&output)
             .dropZeroResults()
             .isProjectedPermutation() ||
        (standing.any() && standing != getReductionLoops(op)))
      return "it returns to its outputs' elements irregularly";
    auto type = cast<MemRefType>(output.get().getType());
    for (auto [size, stride] :
         llvm::zip(type.getShape(), type.getStridesAndOffset().first))
      if (stride == 0 && size != 1)
        return "an output overlaps itself";
  }
  return mayOverlapOutput(op) ? "an output may overlap another operand" : "";
}

bool armature::hasOpenInnerStride(Value operand) {
  auto type = dyn_cast<MemRefType>(operand.getType());
  return type && type.getRank() > 0 &&
         ShapedType::isDynamic(type.getStridesAndOffset().first.back());
}

Value armature::hasUnitInnerStrides(KernelBuilder &b, Operation *op) {
  Value all = b.equal(1, 1);
  for (Value operand :
       llvm::make_filter_range(op->getOperands(), hasOpenInnerStride))
    all = b.both(all, b.equal(b.getStrides(operand).back(), 1));
  return all;
}

namespace {
class NestBuilder {
public:
  NestBuilder(KernelBuilder &b, linalg::LinalgOp op) : b(b), op(op) {}

  void addLoops(Block &body);
  void addOperand(OpOperand &operand, BlockArgument argument,
                  bool unitInnerStrides);
  LoopNest finish();

private:
  int64_t estimate(Index size) {
    if (size.isConstant())
      return std::max<int64_t>(size.getConstant(), 1);
    FailureOr<int64_t> bound = ValueBoundsConstraintSet::computeConstantBound(
        presburger::BoundType::UB, b.get(size), nullptr, /*closedUB=*/true);
    return std::clamp<int64_t>(bound.value_or(kAssumedSize), 1, kAssumedSize);
  }
  bool canMerge(unsigned outer, unsigned inner) const;

  KernelBuilder &b;
  linalg::LinalgOp op;
  LoopNest nest;
  /// For each operand, maps a loop to the loop whose whole span is one of its
  /// steps. This is known of a dense memref even where its sizes are not.
  SmallVector<DenseMap<unsigned, unsigned>> spans;
};
} // namespace

void NestBuilder::addLoops(Block &body) {
  llvm::SmallBitVector reductions = getReductionLoops(op);
  SmallVector<int64_t> known = op.getStaticLoopRanges();
  nest.rank = op.getNumLoops();
  nest.numInputs = op.getNumDpsInputs();
  for (auto [loop, range] :
       llvm::enumerate(op.createLoopRanges(b, b.getLoc()))) {
    Index size =
        ShapedType::isStatic(known[loop]) ? Index(known[loop]) : range.size;
    nest.loops.push_back({size,
                          reductions[loop],
                          {unsigned(loop)},
                          std::nullopt,
                          estimate(size)});
  }
  body.walk([&](linalg::IndexOp index) {
    nest.loops[index.getDim()].indexDimension = index.getDim();
  });
}

void NestBuilder::addOperand(OpOperand &operand, BlockArgument argument,
                             bool unitInnerStrides) {
  Access &access = nest.operands.emplace_back();
  DenseMap<unsigned, unsigned> &span = spans.emplace_back();
  access.strides.resize(nest.rank);
  access.isRead = !argument.use_empty();
  access.isOutput = op.isDpsInit(&operand);
  access.isAccumulator = access.isOutput && getStandingLoops(op, operand).any();
  auto type = dyn_cast<MemRefType>(operand.get().getType());
  if (!type) {
    access.scalar = operand.get();
    return;
  }
  if (!access.isRead && !access.isOutput)
    return;

  access.base = {b.getPointer(operand.get()).address, argument.getType()};
  if (argument.getType().isF32() && !type.getElementType().isF32())
    access.wideSum = std::exchange(access.base.element, type.getElementType());
  SmallVector<Index> strides = b.getStrides(operand.get());
  if (unitInnerStrides && hasOpenInnerStride(operand.get()))
    strides.back() = 1;
  AffineMap map = op.getMatchingIndexingMap(&operand);
  for (auto [index, stride] : llvm::zip(*getLinearIndices(map), strides)) {
    access.base = b.advance(access.base, b.mul(stride, index.constant));
    for (auto [total, term] : llvm::zip(access.strides, index.coefficients))
      total = b.add(total, b.mul(stride, term));
  }

  if (!type.getLayout().isIdentity() ||
      !map.dropZeroResults().isProjectedPermutation())
    return;
  std::optional<unsigned> outer;
  for (auto [expr, size] : llvm::zip(map.getResults(), type.getShape())) {
    if (size == 1)
      continue;
    auto dim = dyn_cast<AffineDimExpr>(expr);
    if (dim && outer)
      span[*outer] = dim.getPosition();
    outer = dim ? std::optional(dim.getPosition()) : std::nullopt;
  }
}

bool NestBuilder::canMerge(unsigned outer, unsigned inner) const {
  const NestLoop &first = nest.loops[outer], &second = nest.loops[inner];
  if (outer == inner || first.size.is(1) || second.size.is(1) ||
      first.indexDimension || second.indexDimension ||
      first.isReduction != second.isReduction)
    return false;
  // Reduction loops keep their order.
  auto isBetween = [&](const NestLoop &loop) {
    return loop.isReduction && !loop.size.is(1);
  };
  if (first.isReduction &&
      (outer > inner || std::any_of(&first + 1, &second, isBetween)))
    return false;
  return llvm::all_of(llvm::zip(nest.operands, spans), [&](auto pair) {
    auto &[access, span] = pair;
    Index step = access.strides[inner];
    if (step.is(0) || (step.isConstant() && second.size.isConstant()))
      return access.strides[outer].is(step.getConstant() *
                                      second.size.getConstantOr(0));
    return span.lookup_or(outer, outer) == inner;
  });
}

LoopNest NestBuilder::finish() {
  for (unsigned inner : llvm::reverse(llvm::seq(nest.rank)))
    for (bool merged = true; merged;) {
      auto loops = llvm::seq(nest.rank);
      auto outer = llvm::find_if(
          loops, [&](unsigned loop) { return canMerge(loop, inner); });
      merged = outer != loops.end();
      if (!merged)
        continue;
      int64_t &expected = nest.loops[inner].expectedSize;
      if (llvm::MulOverflow(expected, nest.loops[*outer].expectedSize,
                            expected))
        expected = INT64_MAX;
      nest.loops[inner].dimensions.append(nest.loops[*outer].dimensions);
      Index &size = nest.loops[inner].size;
      size = b.mul(size, std::exchange(nest.loops[*outer].size, 1));
      for (DenseMap<unsigned, unsigned> &span : spans)
        for (auto &[loop, spanned] : span)
          if (spanned == *outer)
            spanned = inner;
    }

  for (unsigned loop : llvm::reverse(llvm::seq(nest.rank)))
    if (nest.loops[loop].size.is(1))
      nest.eraseLoop(loop);
  return std::move(nest);
}

LoopNest armature::buildLoopNest(KernelBuilder &b, linalg::LinalgOp op,
                                 Block &body, bool unitInnerStrides) {
  NestBuilder builder(b, op);
  builder.addLoops(body);
  for (auto [operand, argument] :
       llvm::zip(op->getOpOperands(), body.getArguments()))
    builder.addOperand(operand, argument, unitInnerStrides);
  return builder.finish();
}
