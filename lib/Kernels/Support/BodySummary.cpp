// Decides whether a scalar block has a vector form, and what that would cost.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FractionProduct.h"
#include "LaneSteps.h"

#include "armature/Dialect/MathFacts.h"
#include "armature/Kernels/BodyVectorizer.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace armature;

namespace {
/// The instructions that a math function of an f32 vector is expanded to,
/// counted in NEON's code. SVE and MVE differ by two or three.
struct Expansion {
  StringLiteral op;
  double multiplies, floats, integers, divisions = 0;
};
} // namespace

constexpr Expansion expansions[] = {
    {"math.cos", 12, 5, 8},       {"math.erf", 15, 2, 1},
    {"math.exp", 9, 4, 3},        {"math.exp2", 7, 6, 3},
    {"math.expm1", 10, 7, 3},     {"math.log", 11, 8, 9},
    {"math.log1p", 11, 11, 12},   {"math.log2", 11, 8, 9},
    {"math.powf", 37, 46, 30, 1}, {"math.rsqrt", 6, 4, 1},
    {"math.sin", 12, 5, 8},       {"math.sqrt", 0, 0, 0, 1},
    {"math.tanh", 10, 5, 1, 1}};

static Work getFunctionWork(Operation *op, const VectorUnit &unit) {
  const Expansion *found = llvm::find_if(expansions, [&](const Expansion &row) {
    return row.op == op->getName().getStringRef();
  });
  // Any other function is a call for each of four lanes.
  if (found == std::end(expansions))
    return Work{{Task::VectorFloat, 20}, {Task::Scalar, 20}} * 4;
  // A multiply-add overwrites its addend, so about every second one copies a
  // coefficient first. Only a core that runs in order spends time on that.
  bool copies = !unit.getCostModel().getCpu().isOutOfOrder;
  // MVE has no vector division, and refines a guess of the reciprocal instead.
  double refined = unit.getTarget().isMProfile() && found->multiplies > 0
                       ? found->divisions
                       : 0;
  return {{Task::VectorMultiply, found->multiplies + 6 * refined},
          {Task::VectorFloat, found->floats},
          {Task::VectorInteger,
           found->integers + (copies ? found->multiplies / 2 : 0)},
          {Task::VectorDivide, found->divisions - refined}};
}

/// What NEON and SVE2 save on the zero point, clamp and truncation between a
/// rescale and a byte of output. They take three instructions for two vectors.
static double getNarrowingSavings(Operation *step, const VectorUnit &unit) {
  if (unit.getTraits().streaming || unit.getTarget().isMProfile() ||
      (unit.getTraits().scalable && !unit.getTarget().has("sve2")))
    return 0;
  int steps = 0;
  while (step->hasOneUse() &&
         isa<arith::AddIOp, arith::MinSIOp, arith::MaxSIOp, arith::TruncIOp>(
             *step->user_begin())) {
    step = *step->user_begin();
    ++steps;
  }
  bool isOutput =
      step->getResult(0).getType().isInteger(8) &&
      llvm::is_contained(step->getUsers(), &step->getBlock()->back());
  return isOutput && steps >= 3 ? steps - 1.5 : 0;
}

/// A shift that is known to exceed 31 makes a rescale a doubling multiply and a
/// rounding shift. Otherwise it computes that and a short form, and selects.
static Work getRescaleWork(tosa::ApplyScaleOp op, const VectorUnit &unit) {
  // SVE without SVE2 builds both from plain multiplies and shifts.
  Work longhand = Work{{Task::IntegerMultiply, 1}, {Task::VectorInteger, 8}} *
                  (unit.getTraits().scalable && !unit.getTraits().streaming &&
                   !unit.getTarget().has("sve2"));
  auto shifts = op->getAttrOfType<DenseI32ArrayAttr>(vmath::shiftsAttrName);
  if (getConstantIntValue(op.getShift()).value_or(shifts ? shifts[0] : 0) <= 31)
    return longhand * 2 +
           Work{{Task::IntegerMultiply, 3}, {Task::VectorInteger, 13}};
  bool roundsTwice = op.getRoundingMode() == tosa::RoundingMode::DOUBLE_ROUND &&
                     !op->hasAttr(vmath::rectifiedAttrName);
  return longhand + Work{{Task::IntegerMultiply, 1},
                         {Task::VectorInteger,
                          1 + roundsTwice - getNarrowingSavings(op, unit)}};
}

/// Whether `op` adds a product that nothing else uses, and so fuses with it.
static bool fusesWithProduct(Operation *op, const VectorUnit &unit) {
  return isa<arith::AddFOp, arith::SubFOp>(op) && !unit.isStrictFp() &&
         llvm::any_of(op->getOperands(), [](Value term) {
           return term.getDefiningOp<arith::MulFOp>() && term.hasOneUse();
         });
}

/// What `op` takes for one register.
static Work getWork(Operation *op, const VectorUnit &unit,
                    const LaneSteps &steps) {
  if (isa<arith::BitcastOp>(op) || fusesWithProduct(op, unit))
    return {};
  // SVE and MVE extend as they load. NEON takes a step for each doubling.
  if (isa<arith::ExtSIOp, arith::ExtUIOp>(op)) {
    if (unit.getTraits().predicated && isa<BlockArgument>(op->getOperand(0)))
      return {};
    unsigned from = op->getOperand(0).getType().getIntOrFloatBitWidth();
    unsigned to = op->getResult(0).getType().getIntOrFloatBitWidth();
    return {
        {Task::VectorInteger,
         from > 1 && to >= 4 * from && !unit.getTraits().predicated ? 1.5 : 1}};
  }
  // Without a vector division, MVE multiplies by a shared divisor's reciprocal.
  if (auto divide = dyn_cast<arith::DivFOp>(op);
      divide && steps.isUniform(divide.getRhs()) &&
      (unit.getTarget().isMProfile() ||
       bitEnumContainsAll(divide.getFastmath(), arith::FastMathFlags::arcp)))
    return {{Task::VectorMultiply, 1}};
  if (isa<arith::DivFOp, arith::DivSIOp, arith::DivUIOp, arith::RemSIOp,
          arith::RemUIOp>(op))
    return {{Task::VectorDivide, 1}};
  if (auto rescale = dyn_cast<tosa::ApplyScaleOp>(op))
    return getRescaleWork(rescale, unit);
  if (isa<arith::MulIOp>(op) || isFractionProduct(op))
    return {{Task::IntegerMultiply, 1}};
  if (isa<arith::MulFOp, math::FmaOp>(op))
    return {{Task::VectorMultiply, 1}};
  if (isa<arith::MaxNumFOp, arith::MinNumFOp>(op))
    return {{Task::VectorExtreme, 1}};
  if (isa<arith::MaximumFOp, arith::MinimumFOp>(op))
    return {{Task::VectorExtreme, unit.getTraits().propagatesNaN ? 1 : 3}};
  bool isFloat = llvm::any_of(op->getOperandTypes(), llvm::IsaPred<FloatType>);
  if (isFloat && isa<math::MathDialect>(op->getDialect()) &&
      !isa<math::AbsFOp, math::CopySignOp, math::FloorOp, math::CeilOp,
           math::RoundOp, math::RoundEvenOp, math::TruncOp>(op))
    return getFunctionWork(op, unit);
  isFloat |= isa<arith::SIToFPOp, arith::UIToFPOp>(op);
  return {{isFloat && !isa<arith::SelectOp>(op) ? Task::VectorFloat
                                                : Task::VectorInteger,
           1}};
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
    unsigned lanes = unit.getTraits().expectedBits / 32;
    if (bits) {
      summary.work += unit.getStridedWork(INT32_MAX, lanes, /*isLoad=*/true);
      addWidth(unit.getGatherLaneBits(bits));
    } else {
      Index stride = getDistance(load);
      if (stride.is(1)) {
        ++summary.work[Task::VectorLoad];
        return true;
      }
      summary.work += unit.getStridedWork(stride, lanes, /*isLoad=*/true);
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
    summary.work += getWork(op, unit, steps);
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
  return body.getOps<linalg::IndexOp>().empty() &&
         !summarizeBody(unit, body).obstacle;
}
