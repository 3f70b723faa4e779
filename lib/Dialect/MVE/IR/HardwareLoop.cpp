// The rules for the body of a tail-predicated hardware loop. Inside one, every
// vector instruction is predicated, so an inactive lane holds stale data. The
// rules make sure that no such lane is ever observed.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/MVE/IR/HardwareLoop.h"

#include "armature/Dialect/MVE/IR/MVE.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::mve;

bool mve::isWithinMask(Value predicate, Value mask) {
  llvm::SmallSetVector<Value, 4> factors;
  if (predicate)
    factors.insert(predicate);
  for (size_t i = 0; i < factors.size(); ++i) {
    if (factors[i] == mask || matchPattern(factors[i], m_Zero()))
      return true;
    if (auto both = factors[i].getDefiningOp<arith::AndIOp>())
      factors.insert(both->operand_begin(), both->operand_end());
  }
  return false;
}

/// Whether each lane of `op`'s result comes from that lane alone, or from
/// scalars and memory.
static bool isLaneWise(Operation *op) {
  if (op->hasTrait<OpTrait::Elementwise>() || op->hasTrait<LaneWise>() ||
      op->hasTrait<OpTrait::ConstantLike>())
    return true;
  // The LLVM dialect's arithmetic lacks the Elementwise trait.
  if (isa_and_present<LLVM::LLVMDialect>(op->getDialect()))
    return op->hasTrait<OpTrait::SameOperandsAndResultType>() ||
           isa<LLVM::AbsOp, LLVM::GetActiveLaneMaskOp>(op);
  return isa<vector::BroadcastOp, vector::BitCastOp, vector::StepOp,
             vector::CreateMaskOp, vector::ConstantMaskOp, vector::LoadOp,
             vector::MaskedLoadOp, vector::GatherOp, VctpOp, LoadOp, GatherOp,
             YieldOp>(op);
}

static bool pairsLanes(Operation *op) {
  return TypeSwitch<Operation *, bool>(op)
      .Case<DotOp, LongDotOp>([](auto dot) { return dot.getExchange(); })
      .Default(false);
}

/// The mask of an op that consumes lanes, which is null if it has none.
static std::optional<Value> getSinkMask(Operation *op) {
  return TypeSwitch<Operation *, std::optional<Value>>(op)
      .Case<vector::MaskedStoreOp, vector::ScatterOp>(
          [](auto store) -> Value { return store.getMask(); })
      .Case([](PredicatedOpInterface sink) { return sink.getPredicate(); })
      .Case<vector::StoreOp, Store2Op, Store4Op>([](auto) { return Value(); })
      .Default(std::nullopt);
}

static StringRef findReason(Operation *op, Value mask) {
  if (isa<CallOpInterface, LLVM::InlineAsmOp>(op))
    return "calls other code";
  if (isa<LoopLikeOpInterface, LoopOp>(op))
    return "runs an inner loop";
  if (isa<vector::MaskOp>(op))
    return "masks an op that has no predicated instruction";
  if (op->getNumRegions() > 0)
    return "branches";

  bool hasVectors = false;
  for (Type type : llvm::concat<Type>(llvm::to_vector(op->getOperandTypes()),
                                      llvm::to_vector(op->getResultTypes()))) {
    auto vector = dyn_cast<VectorType>(type);
    if (!vector)
      continue;
    hasVectors = true;
    if (getPredicateType(vector) != mask.getType())
      return "uses a vector with other lanes than the mask's";
    if (vector.getNumElements() * getElementBits(vector) > registerBits)
      return "uses a vector wider than a register";
  }

  if (op->hasTrait<OpTrait::IsTerminator>())
    return llvm::is_contained(op->getOperandTypes(), mask.getType())
               ? "carries a predicate"
               : "";
  if (!hasVectors || isLaneWise(op))
    return "";
  std::optional<Value> sinkMask = getSinkMask(op);
  if (!sinkMask || pairsLanes(op))
    return "lets inactive lanes reach other values";
  if (!isWithinMask(*sinkMask, mask))
    return "consumes lanes that the loop's mask switches off";
  return "";
}

std::optional<Obstacle> mve::findObstacle(Block &body, Value mask) {
  for (Operation &op : body)
    if (StringRef reason = findReason(&op, mask); !reason.empty())
      return Obstacle{&op, reason};
  return std::nullopt;
}
