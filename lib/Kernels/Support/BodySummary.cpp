// Decides whether a scalar block has a vector form, and what that would cost.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FractionProduct.h"
#include "LaneSteps.h"

#include "armature/Kernels/BodyVectorizer.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace armature;

/// Typical instruction counts, for ops that take more than one.
constexpr unsigned kFunctionCost = 16, kDivisionCost = 8, kRescaleCost = 4,
                   kGatherCost = 8;

static unsigned estimateCost(Operation *op) {
  if (isa<math::AbsFOp, math::AbsIOp, math::FmaOp, math::CopySignOp,
          math::FloorOp, math::CeilOp, math::RoundEvenOp>(op))
    return 1;
  if (isa<math::MathDialect>(op->getDialect()) || isa<arith::RemFOp>(op))
    return kFunctionCost;
  if (isa<arith::DivFOp, arith::DivSIOp, arith::DivUIOp, arith::RemSIOp,
          arith::RemUIOp>(op))
    return kDivisionCost;
  return isa<tosa::ApplyScaleOp>(op) ? kRescaleCost : 1;
}

static Work estimateWork(Operation *op) {
  if (isa<arith::DivFOp, arith::DivSIOp, arith::DivUIOp, arith::RemSIOp,
          arith::RemUIOp>(op))
    return {{Task::VectorDivide, 1}};
  if (isa<tosa::ApplyScaleOp>(op))
    return {{Task::VectorMultiply, 1}, {Task::VectorInteger, 3}};
  if (isa<arith::MulFOp, arith::MulIOp>(op))
    return {{Task::VectorMultiply, 1}};
  if (isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
          arith::MinNumFOp>(op))
    return {{Task::VectorExtreme, 1}};
  bool isFloat = llvm::any_of(op->getOperandTypes(), llvm::IsaPred<FloatType>);
  return {
      {isFloat ? Task::VectorFloat : Task::VectorInteger, estimateCost(op)}};
}

/// Whether the same op, given vectors, works on each lane.
static bool appliesToLanes(Operation *op) {
  return isa<arith::ArithDialect, math::MathDialect>(op->getDialect())
             ? op->hasTrait<OpTrait::Vectorizable>()
             : isa<tosa::ApplyScaleOp, LLVM::SAddSat, LLVM::UAddSat,
                   LLVM::SSubSat, LLVM::USubSat>(op) ||
                   isFractionProduct(op);
}

/// Whether running `op` once for a vector is as good as once for each lane.
static bool isRepeatable(Operation *op) {
  return isa<cf::AssertOp, memref::LoadOp>(op) || isMemoryEffectFree(op);
}

namespace {
class Summarizer {
public:
  Summarizer(const VectorUnit &unit, const LaneSteps &steps)
      : unit(unit), steps(steps) {}

  /// Each returns whether the unit can do it.
  bool addVector(Type type) {
    type = getLaneType(unit, type);
    if (!unit.supports(type))
      return false;
    if (!type.isInteger(1))
      addWidth(type.getIntOrFloatBitWidth());
    // M-profile computes on bf16 in f32.
    if (type.isBF16() && unit.getTarget().isMProfile())
      addWidth(32);
    return true;
  }

  bool addVectors(TypeRange types) {
    return llvm::all_of(types, [&](Type type) { return addVector(type); });
  }

  bool addLoad(memref::LoadOp load) {
    MemRefType type = load.getMemRefType();
    if (!type.isStrided() || !addVector(getStorageType(unit, load.getType())))
      return false;
    unsigned bits =
        getGatherOffsetBits(load, steps, unit.getTarget().getIndexBitwidth());
    if (bits) {
      summary.cost += kGatherCost;
      addWidth(unit.getGatherLaneBits(bits));
    } else {
      Index stride = getDistance(load);
      if (stride.is(1)) {
        ++summary.cost;
        return true;
      }
      summary.cost += unit.getStridedCost(stride, 4, /*isLoad=*/true);
      addWidth(unit.getStridedLaneBits(stride));
    }
    summary.gathers = true;
    return unit.getTraits().gathers;
  }

  bool addOp(Operation *op) {
    if (steps.staysScalar(op)) {
      summary.laneWise &= !op->getNumRegions() && !isa<cf::AssertOp>(op);
      return isRepeatable(op) &&
             llvm::none_of(op->getResultTypes(), llvm::IsaPred<VectorType>);
    }
    if (auto load = dyn_cast<memref::LoadOp>(op))
      return addLoad(load);
    if (isa<cf::AssertOp>(op)) {
      summary.laneWise = false;
      return true;
    }
    if (onlyIndexesLoads(op))
      return addVectors(op->getOperandTypes());
    // To round only once, this goes through f64, which MVE lacks.
    if (isa<arith::SIToFPOp, arith::UIToFPOp>(op) &&
        unit.getTarget().isMProfile() && op->getResult(0).getType().isBF16() &&
        op->getOperand(0).getType().getIntOrFloatBitWidth() > 24)
      return false;
    summary.cost += estimateCost(op);
    summary.work += estimateWork(op);
    return appliesToLanes(op) && addVectors(op->getOperandTypes()) &&
           addVectors(op->getResultTypes());
  }

  BodySummary summary;

private:
  /// The distance between the elements of an evenly spaced load. An unknown one
  /// counts as large.
  Index getDistance(memref::LoadOp load) const {
    int64_t distance = 0;
    for (auto [index, stride] :
         llvm::zip(load.getIndices(),
                   load.getMemRefType().getStridesAndOffset().first)) {
      if (steps.isUniform(index))
        continue;
      if (!llvm::isInt<31>(stride))
        return INT32_MAX;
      distance += *steps.get(index) * stride;
    }
    return distance;
  }

  void addWidth(unsigned bits) {
    summary.widestBits = std::max(summary.widestBits, bits);
    summary.narrowestBits =
        summary.narrowestBits ? std::min(summary.narrowestBits, bits) : bits;
  }

  const VectorUnit &unit;
  const LaneSteps &steps;
};
} // namespace

BodySummary armature::summarizeBody(const VectorUnit &unit, Block &body,
                                    const llvm::SmallBitVector &varying,
                                    std::optional<unsigned> vectorLoop) {
  LaneSteps steps(body, varying, vectorLoop);
  Summarizer summarizer(unit, steps);
  for (Operation &op : body)
    if (!(&op == &body.back() ? summarizer.addVectors(op.getOperandTypes())
                              : summarizer.addOp(&op))) {
      summarizer.summary.obstacle = &op;
      break;
    }
  return summarizer.summary;
}

bool armature::canVectorizeBody(const VectorUnit &unit, Block &body) {
  llvm::SmallBitVector all(body.getNumArguments(), true);
  return body.getOps<linalg::IndexOp>().empty() &&
         !summarizeBody(unit, body, all).obstacle;
}
