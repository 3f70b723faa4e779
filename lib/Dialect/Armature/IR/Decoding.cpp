// Takes apart the region with which a contraction decodes its weights.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/Decoding.h"

#include "armature/Dialect/Evaluator.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/OwningOpRef.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace armature;

static std::optional<Division> matchDivision(AffineExpr index) {
  if (index.getKind() != AffineExprKind::FloorDiv)
    return std::nullopt;
  auto quotient = cast<AffineBinaryOpExpr>(index);
  auto dimension = dyn_cast<AffineDimExpr>(quotient.getLHS());
  auto divisor = dyn_cast<AffineConstantExpr>(quotient.getRHS());
  if (!dimension || !divisor || divisor.getValue() < 2)
    return std::nullopt;
  return Division{dimension.getPosition(), divisor.getValue()};
}

std::optional<Division> armature::findDivision(AffineMap map) {
  for (AffineExpr index : map.getResults())
    if (std::optional<Division> division = matchDivision(index))
      return division;
  return std::nullopt;
}

AffineMap armature::dropDivision(AffineMap map) {
  SmallVector<AffineExpr> indices(map.getResults());
  AffineExpr *divided = llvm::find_if(indices, matchDivision);
  if (divided != indices.end())
    *divided = cast<AffineBinaryOpExpr>(*divided).getLHS();
  return AffineMap::get(map.getNumDims(), map.getNumSymbols(), indices,
                        map.getContext());
}

DecodingSteps::DecodingSteps(Block &body)
    : body(body), entry(body.getArgument(0)) {
  llvm::SetVector<Value> known;
  known.insert(entry);
  for (Operation &op : body.without_terminator()) {
    auto isKnown = [&](Value value) { return known.contains(value); };
    if (op.getNumResults() == 1 && llvm::any_of(op.getOperands(), isKnown) &&
        llvm::all_of(op.getOperands(), [&](Value value) {
          return isKnown(value) || matchPattern(value, m_Constant());
        })) {
      firstStep.insert(&op);
      known.insert(op.getResult(0));
    }
  }

  SmallVector<Value> passedOn = llvm::filter_to_vector(known, [&](Value value) {
    return llvm::any_of(value.getUsers(), [&](Operation *user) {
      return !firstStep.contains(user);
    });
  });
  if (passedOn.size() == 1 && passedOn.front().getType().isIntOrFloat())
    entry = passedOn.front();
  else
    firstStep.clear();
}

std::optional<SmallVector<APInt>>
DecodingSteps::tabulate(unsigned count) const {
  Evaluator evaluator;
  SmallVector<APInt> table;
  Value code = body.getArgument(0);
  for (unsigned number : llvm::seq(count)) {
    evaluator.set(code, IntegerAttr::get(code.getType(), APInt(8, number)));
    for (Operation *op : firstStep) {
      OwningOpRef<Operation *> copy = op->clone();
      // One that folds in place, as an extension of an extension does, then
      // has other operands, and is tried again.
      auto run = [&] { return succeeded(evaluator.run(**copy)); };
      if (bool isDone = run(); !isDone && !run())
        return std::nullopt;
      evaluator.set(op->getResult(0), evaluator.get(copy.get()->getResult(0)));
    }
    Attribute result = evaluator.get(entry);
    auto real = dyn_cast<FloatAttr>(result);
    table.push_back(real ? real.getValue().bitcastToAPInt()
                         : cast<IntegerAttr>(result).getValue());
  }
  return table;
}

bool DecodingSteps::scalesEntries() const {
  // Each scale multiplies the product of those before it.
  Value product = body.back().getOperand(0);
  for (BlockArgument scale : llvm::reverse(body.getArguments().drop_front())) {
    auto multiply = product.getDefiningOp<arith::MulFOp>();
    if (!multiply || !bitEnumContainsAll(multiply.getFastmath(),
                                         arith::FastMathFlags::reassoc))
      return false;
    auto isScale = [&](Value operand) {
      auto wide = operand.getDefiningOp<arith::ExtFOp>();
      return (wide ? wide.getIn() : operand) == scale;
    };
    if (llvm::none_of(multiply.getOperands(), isScale))
      return false;
    product = multiply.getOperand(isScale(multiply.getLhs()));
  }
  return body.getNumArguments() > 1 && product == entry &&
         entry.getType().isF32();
}

std::optional<unsigned> DecodingSteps::findFlip(unsigned count) const {
  std::optional<SmallVector<APInt>> table =
      scalesEntries() ? tabulate(count) : std::nullopt;
  if (!table)
    return std::nullopt;
  // Codes are signed, or have half their range added.
  unsigned half = count / 2, flip = table->front().bitsToFloat() ? half : 0;
  for (auto [code, bits] : llvm::enumerate(*table))
    if (bits.bitsToFloat() != float(code ^ flip ^ half) - float(half))
      return std::nullopt;
  return flip;
}

std::unique_ptr<Block> DecodingSteps::cloneSecondStep() const {
  auto second = std::make_unique<Block>();
  IRMapping mapping;
  SmallVector<Value> inputs(body.getArguments());
  inputs.front() = entry;
  for (Value input : inputs)
    mapping.map(input, second->addArgument(input.getType(), input.getLoc()));
  for (Operation &op : body)
    if (!firstStep.contains(&op))
      second->push_back(op.clone(mapping));
  return second;
}
