// Splits per-row and per-channel work, such as a normalisation's reciprocal
// square root, out of the generic that would repeat it for every element.
//
//     before:  y[i, j] = x[i, j] * rsqrt(v[i])
//     after:   t[i] = rsqrt(v[i]);  y[i, j] = x[i, j] * t[i]
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Generics.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace armature;

namespace {
/// What a value in a generic's body is computed from.
struct Dependence {
  llvm::SmallBitVector loops;
  bool expensive = false;
};

class Hoister {
public:
  Hoister(RewriterBase &rewriter, linalg::GenericOp op)
      : rewriter(rewriter), op(op), all(getRepeatingLoops(op)) {}

  void run();

private:
  void analyze(Operation &inner);
  void splitDivision(arith::DivFOp divide);
  Dependence lookup(Value value) const {
    return dependences.lookup_or(value,
                                 Dependence{llvm::SmallBitVector(all.size())});
  }
  bool isPartial(Value value) const {
    llvm::SmallBitVector loops = lookup(value).loops;
    return loops.any() && loops != all;
  }

  RewriterBase &rewriter;
  linalg::GenericOp op;
  llvm::SmallBitVector all;
  DenseMap<Value, Dependence> dependences;
};
} // namespace

void Hoister::analyze(Operation &inner) {
  Dependence result{llvm::SmallBitVector(all.size()), isExpensive(&inner)};
  for (Value operand : inner.getOperands()) {
    result.loops |= lookup(operand).loops;
    result.expensive |= lookup(operand).expensive;
  }
  if (!isPure(&inner) || inner.getNumRegions() ||
      isa<linalg::IndexOp, tensor::ExtractOp>(inner))
    result.loops = all;
  for (Value value : inner.getResults())
    dependences[value] = result;
}

void Hoister::splitDivision(arith::DivFOp divide) {
  rewriter.setInsertionPoint(divide);
  Location loc = divide.getLoc();
  auto one = arith::ConstantOp::create(rewriter, loc,
                                       rewriter.getOneAttr(divide.getType()));
  auto reciprocal = arith::DivFOp::create(rewriter, loc, one, divide.getRhs());
  auto product = rewriter.replaceOpWithNewOp<arith::MulFOp>(
      divide, divide.getLhs(), reciprocal, divide.getFastmath());
  analyze(*reciprocal);
  analyze(*product);
}

void Hoister::run() {
  for (OpOperand &operand : op->getOpOperands()) {
    bool plain = op.isDpsInput(&operand) && op.getMatchingIndexingMap(&operand)
                                                .dropZeroResults()
                                                .isProjectedPermutation();
    dependences[op.getMatchingBlockArgument(&operand)] = {
        plain ? getLoopsOf(operand) : all};
  }
  for (Operation &inner : llvm::make_early_inc_range(*op.getBody())) {
    auto divide = dyn_cast<arith::DivFOp>(inner);
    if (divide && isPartial(divide.getRhs()) && !isPartial(divide.getLhs()) &&
        lookup(divide.getLhs()).loops.any() &&
        bitEnumContainsAll(divide.getFastmath(), arith::FastMathFlags::arcp))
      splitDivision(divide);
    else
      analyze(inner);
  }

  // The last partial values: those that an op over all the loops uses.
  SetVector<Value> frontier;
  for (Operation &inner : *op.getBody())
    if (inner.getNumResults() == 0 || !isPartial(inner.getResult(0)))
      for (Value operand : inner.getOperands())
        if (isPartial(operand) && lookup(operand).expensive &&
            operand.getType().isIntOrFloat())
          frontier.insert(operand);

  SmallVector<Value> tensors = llvm::map_to_vector(frontier, [&](Value v) {
    return BodySlice(op, v).outline(rewriter, lookup(v).loops);
  });
  for (auto [value, tensor] : llvm::zip(frontier, tensors)) {
    AffineMap map = rewriter.getMultiDimIdentityMap(all.size())
                        .dropResults(~lookup(value).loops);
    rewriter.replaceAllUsesWith(value, appendInput(rewriter, op, tensor, map));
  }
}

void armature::hoistBroadcastWork(RewriterBase &rewriter,
                                  linalg::GenericOp op) {
  Hoister(rewriter, op).run();
}
