// Recognises the sums that SME2 has instructions for, and weighs them against
// the core's vectors by the published rates of Apple's M4.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Folds.h"
#include "Plans.h"
#include "Sum.h"

#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using namespace armature::sme;

/// What the core loads in a cycle, and what arithmetic on single streaming
/// vectors consumes.
constexpr int64_t kCoreBytesPerCycle = 48, kStreamingBytesPerCycle = 16;
/// An instruction on a group of four vectors, and the wait for its result.
constexpr int64_t kGroupCycles = 2, kGroupLatency = 4;
/// Combining a group's lanes, which takes arithmetic on single vectors.
constexpr int64_t kAcrossLanesCycles = 40;

/// Whether one instruction adds terms of `factor` elements to `sum`s.
static bool hasInstruction(const Sum &sum, const Target &target) {
  Type factor = sum.getFactorType(), total = sum.getSumType();
  if (total.getIntOrFloatBitWidth() == 64 &&
      !target.has(total.isF64() ? "sme-f64f64" : "sme-i16i64"))
    return false;
  if (factor == total)
    return total.isF32() || total.isF64() ||
           (sum.term == Sum::Term::Element &&
            (total.isInteger(32) || total.isInteger(64)));
  if (sum.term == Sum::Term::SquaredDifference)
    return false;
  if (total.isF32())
    return factor.isF16() || factor.isBF16();
  if (factor.isInteger(8))
    return total.isInteger(32);
  return factor.isInteger(16) && sum.firstUnsigned == sum.secondUnsigned &&
         (total.isInteger(32) || total.isInteger(64));
}

/// The operands of a term that is a product, or nothing.
static Values getFactors(Value term) {
  if (auto product = term.getDefiningOp<arith::MulFOp>())
    return {product.getLhs(), product.getRhs()};
  // The accumulator has become the identity.
  auto fused = term.getDefiningOp<math::FmaOp>();
  if (fused && matchPattern(fused.getC(), m_NegZeroFloat()))
    return {fused.getA(), fused.getB()};
  return {};
}

/// Sets the term of `sum`, and returns its operands.
static Values findTerm(const FoldedBody &folded, Sum &sum) {
  const Fold &fold = folded.folds.front();
  Operation *yield = folded.body.getYield();
  Value term = yield->getOperand(0);
  Values operands = getFactors(term);
  if (fold.dot) {
    operands = {term, yield->getOperand(fold.secondFactor)};
    sum.firstUnsigned = fold.dot->lhsUnsigned || fold.dot->rhsUnsigned;
    sum.secondUnsigned = fold.dot->lhsUnsigned && fold.dot->rhsUnsigned;
    if (matchPattern(operands.back(), m_One()))
      operands.pop_back();
    else if (!fold.dot->lhsUnsigned && fold.dot->rhsUnsigned)
      std::swap(operands.front(), operands.back());
  } else if (operands.empty()) {
    auto extend = term.getDefiningOp<arith::ExtFOp>();
    operands = {extend ? extend.getIn() : term};
  }
  if (operands.size() == 1)
    return operands;
  sum.term = Sum::Term::Product;
  if (operands.front() != operands.back())
    return operands;
  sum.term = Sum::Term::Square;
  auto difference = operands.front().getDefiningOp<arith::SubFOp>();
  if (!difference)
    return {operands.front()};
  sum.term = Sum::Term::SquaredDifference;
  return difference.getOperands();
}

static std::optional<Sum> findSum(const NestQuery &query) {
  const LoopNest &nest = query.nest;
  std::unique_ptr<VectorUnit> unit =
      VectorUnit::createStreaming(query.target, query.strictFp);
  std::optional<FoldedBody> folded =
      findFolds(ScalarBody(query.op, *unit), nest, *unit);
  if (!folded || folded->folds.size() != 1 || folded->folds.front().isOrdered ||
      folded->folds.front().kind != vector::CombiningKind::ADD)
    return std::nullopt;
  Sum sum = {nest};
  sum.nest.operands.clear();
  for (Value operand : findTerm(*folded, sum)) {
    auto argument = dyn_cast<BlockArgument>(operand);
    if (!argument || argument.getOwner() != &folded->body.getBlock() ||
        argument.getArgNumber() >= nest.numInputs ||
        !nest.operands[argument.getArgNumber()].base.address)
      return std::nullopt;
    sum.nest.operands.push_back(nest.operands[argument.getArgNumber()]);
  }
  sum.nest.numInputs = sum.nest.operands.size();
  sum.nest.operands.push_back(nest.operands.back());
  return hasInstruction(sum, query.target) ? std::optional(sum) : std::nullopt;
}

/// Returns whether the operands' strides allow any shape.
static bool chooseShape(Sum &sum, int64_t groupElements) {
  const LoopNest &nest = sum.nest;
  auto loops = llvm::reverse(llvm::seq<unsigned>(nest.loops.size()));
  auto along = llvm::find_if(loops, [&](unsigned loop) {
    return llvm::all_of(sum.getInputs(), [&](const Access &input) {
      return input.strides[loop].is(1);
    });
  });
  if (along == loops.end())
    return false;
  sum.vectorLoop = *along;
  // A difference is formed in two of the groups.
  bool subtracts = sum.term == Sum::Term::SquaredDifference;
  auto isOutputDense = [&](unsigned loop) {
    return sum.getOutput().strides[loop].is(1);
  };
  if (!nest.loops[*along].isReduction) {
    sum.shape = Sum::Shape::Columns;
    sum.width = std::min<int64_t>(
        llvm::divideCeilSigned(nest.loops[*along].expectedSize, groupElements),
        subtracts ? Sum::groups / 2 : Sum::groups);
    return isOutputDense(*along) && sum.getFactorType() == sum.getSumType();
  }
  auto rows = llvm::find_if(loops, isOutputDense);
  if (rows != loops.end() && nest.loops[*rows].expectedSize >= Sum::groups &&
      !subtracts && getByteSize(sum.getSumType()) == 4) {
    sum.shape = Sum::Shape::ManyRows;
    sum.rowLoop = *rows;
  }
  return true;
}

/// The cycles that `sum` takes within its streaming region.
static Index estimateCycles(KernelBuilder &b, const Sum &sum,
                            int64_t groupElements) {
  const LoopNest &nest = sum.nest;
  // A move in, a subtraction and a move out precede the square.
  int64_t step =
      kGroupCycles * (sum.term == Sum::Term::SquaredDifference ? 4 : 1);
  Index length = nest.loops[sum.vectorLoop].size;
  Index depth = countTrips(b, nest, nest.getLoops(true, sum.vectorLoop));
  if (sum.shape == Sum::Shape::Columns) {
    Index strips =
        b.mul(countTrips(b, nest, nest.getLoops(false, sum.vectorLoop)),
              b.ceilDiv(length, groupElements * sum.width));
    // Loading and storing the sums take about two more steps.
    return b.mul(b.mul(strips, b.add(depth, 2)),
                 std::max(step * sum.width, kGroupLatency));
  }
  Index row = b.mul(depth, b.mul(b.ceilDiv(length, groupElements), step));
  if (sum.shape == Sum::Shape::LongRows)
    return b.mul(countTrips(b, nest, nest.getLoops(false)),
                 b.add(row, kAcrossLanesCycles));
  // Each row is started, moved out and added once more.
  int64_t moves = sum.keepsNegativeZero() ? 4 : 3;
  Index rows = b.roundUp(nest.loops[sum.rowLoop].size, Sum::groups);
  return b.mul(
      countTrips(b, nest, nest.getLoops(false, sum.rowLoop)),
      b.add(b.mul(rows, b.add(row, moves * kGroupCycles)), kAcrossLanesCycles));
}

/// Whether the core goes over one of the inputs of `op` again, as the later
/// passes of a layer norm do. This pass then brings them into its cache.
static bool sharesInput(linalg::LinalgOp op) {
  return llvm::any_of(op.getDpsInputs(), [&](Value input) {
    return llvm::any_of(input.getUsers(), [&](Operation *user) {
      return user != op && user->getBlock() == op->getBlock() &&
             isa<linalg::LinalgOp>(user);
    });
  });
}

std::optional<StreamingPlan> sme::planSum(KernelBuilder &b,
                                          const NestQuery &query) {
  std::optional<Sum> sum;
  if (query.target.has("sme2") && (query.isStreaming || !sharesInput(query.op)))
    sum = findSum(query);
  if (!sum)
    return std::nullopt;
  int64_t bytes = getByteSize(sum->getFactorType());
  int64_t groupElements =
      Sum::groupSize * query.target.getTuning().streamingBits / 8 / bytes;
  if (!chooseShape(*sum, groupElements))
    return std::nullopt;

  const LoopNest &nest = sum->nest;
  Index terms = countTrips(
      b, nest, llvm::to_vector(llvm::seq<unsigned>(nest.loops.size())));
  Index cycles =
      b.add(estimateCycles(b, *sum, groupElements), query.entryCycles);
  // The core's loads limit it, and in streaming mode its arithmetic does.
  Value pays =
      query.isStreaming
          ? b.less(b.mul(cycles, kStreamingBytesPerCycle), b.mul(terms, bytes))
          : b.less(b.mul(cycles, kCoreBytesPerCycle),
                   b.mul(terms, bytes * nest.numInputs));
  auto emit = [sum = *sum, target = query.target](KernelBuilder &b) {
    MatrixUnit unit(target, /*strictFp=*/false, sum.getFactorType(),
                    sum.getSumType());
    unit.enter(b,
               [&] { unit.forEachLength(b, [&] { emitSum(b, unit, sum); }); });
  };
  constexpr std::array<StringLiteral, 3> shapes = {"long rows", "many rows",
                                                   "columns"};
  return StreamingPlan{
      pays, emit,
      ("sums of " + shapes[llvm::to_underlying(sum->shape)] + " in ZA").str()};
}
