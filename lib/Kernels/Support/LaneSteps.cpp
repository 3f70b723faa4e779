// How the values of a scalar block change from one lane to the next.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LaneSteps.h"

#include "armature/Walk.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;

LaneSteps::LaneSteps(Block &body, const llvm::SmallBitVector &varying,
                     std::optional<unsigned> vectorLoop) {
  for (unsigned argument : varying.set_bits())
    steps[body.getArgument(argument)] = std::nullopt;
  for (Operation &op : body.without_terminator()) {
    if (auto index = dyn_cast<linalg::IndexOp>(op)) {
      steps[index] = vectorLoop == index.getDim();
      continue;
    }
    auto isSame = [&](Value value) { return isUniform(value); };
    if (!containsOp(&op, [&](Operation *inner) {
          return isa<linalg::IndexOp>(inner) ||
                 !llvm::all_of(inner->getOperands(), isSame);
        }))
      continue;
    std::optional<int64_t> step = deriveStep(&op);
    // Small steps cannot overflow in the next op.
    if (!step || !llvm::isInt<31>(*step)) {
      step = std::nullopt;
      vectorOps.insert(&op);
    }
    for (Value result : op.getResults())
      steps[result] = step;
  }
}

std::optional<int64_t> LaneSteps::deriveStep(Operation *op) const {
  using Step = std::optional<int64_t>;
  if (!llvm::all_of(op->getOperands(),
                    [&](Value value) { return get(value).has_value(); }))
    return std::nullopt;
  auto step = [&](unsigned operand) { return *get(op->getOperand(operand)); };
  return TypeSwitch<Operation *, Step>(op)
      .Case([&](arith::AddIOp) { return step(0) + step(1); })
      .Case([&](arith::SubIOp) { return step(0) - step(1); })
      .Case([&](arith::MulIOp product) -> Step {
        std::optional<int64_t> factor = getConstantIntValue(product.getRhs());
        if (!factor || !llvm::isInt<32>(*factor))
          return std::nullopt;
        return step(0) * *factor;
      })
      // A narrower value wraps in step with the wider one, but not the reverse.
      .Case<arith::IndexCastOp, arith::IndexCastUIOp, arith::TruncIOp>(
          [&](auto cast) -> Step {
            if (cast.getType().isIndex() || cast.getType().isInteger(1))
              return std::nullopt;
            if (cast.getIn().getType().isIndex() &&
                cast.getType().getIntOrFloatBitWidth() > 32)
              return std::nullopt;
            return step(0);
          })
      .Default([](Operation *) { return std::nullopt; });
}

GatherIndex::GatherIndex(Value index) : value(index) {
  Operation *cast = index.getDefiningOp();
  if (isa_and_present<arith::IndexCastOp, arith::IndexCastUIOp>(cast)) {
    value = cast->getOperand(0);
    isUnsigned = isa<arith::IndexCastUIOp>(cast);
  }
}

bool armature::onlyIndexesLoads(Operation *op) {
  return isa<arith::IndexCastOp, arith::IndexCastUIOp>(op) &&
         llvm::all_of(op->getUsers(), llvm::IsaPred<memref::LoadOp>);
}

unsigned armature::getGatherOffsetBits(memref::LoadOp load,
                                       const LaneSteps &steps,
                                       unsigned indexBits) {
  if (llvm::all_of(load.getIndices(),
                   [&](Value index) { return steps.get(index).has_value(); }))
    return 0;
  MemRefType type = load.getMemRefType();
  SmallVector<int64_t> strides = type.getStridesAndOffset().first;
  // The offset of the last element, along the dimensions that vary.
  uint64_t reach = 0;
  for (auto [index, size, stride] :
       llvm::zip(load.getIndices(), type.getShape(), strides)) {
    if (steps.isUniform(index))
      continue;
    if (size < 1 || stride < 0)
      return indexBits;
    reach = llvm::SaturatingMultiplyAdd<uint64_t>(size - 1, stride, reach);
  }
  if (llvm::isUInt<16>(reach))
    return llvm::isUInt<8>(reach) ? 8 : 16;
  return llvm::isUInt<31>(reach) ? 32 : indexBits;
}

Type armature::getLaneType(const VectorUnit &unit, Type type) {
  if (!type.isIndex())
    return type;
  return IntegerType::get(type.getContext(),
                          unit.getTarget().getIndexBitwidth());
}

Type armature::getStorageType(const VectorUnit &unit, Type type) {
  return type.isInteger(1) ? IntegerType::get(type.getContext(), 8)
                           : getLaneType(unit, type);
}
