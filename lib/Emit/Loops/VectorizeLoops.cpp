// The loop driver: turns elementwise ops, reductions, transposes and copies on
// memrefs into vector loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Search.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Emit/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

#include <deque>

namespace armature {
#define GEN_PASS_DEF_VECTORIZELOOPSPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

using Units = SmallVector<std::unique_ptr<VectorUnit>, 2>;

/// A fixed unit gives up the scalable one's faster math and longer vectors, so
/// it must win clearly.
constexpr double kFixedUnitHandicap = 1.1;

namespace {
/// The best way to run a nest, and the bodies that it refers to.
class NestPlan {
public:
  NestPlan(KernelBuilder &b, linalg::LinalgOp op, const Units &units,
           bool unitInnerStrides) {
    for (const std::unique_ptr<VectorUnit> &unit : units) {
      ScalarBody body(op, *unit);
      if (unit == units.front())
        nest = buildLoopNest(b, op, body.getBlock(), unitInnerStrides);
      consider(*unit, std::move(body),
               unit == units.front() ? 1 : kFixedUnitHandicap);
    }
  }

  explicit operator bool() const { return best.has_value(); }
  void emit(KernelBuilder &b) const {
    (best->searchBody ? emitSearch : emitNest)(b, nest, *best);
  }

  std::string describe() const {
    if (best)
      return best->describe(nest);
    if (!obstacle)
      return "not vectorised: its reduction cannot be reordered";
    if (obstacle->hasTrait<OpTrait::IsTerminator>())
      return "not vectorised: the CPU has no vectors of its type";
    return ("not vectorised: the CPU has no vector form of its " +
            obstacle->getName().getStringRef())
        .str();
  }

private:
  FoldedBody &keep(FoldedBody body) {
    return bodies.emplace_back(std::move(body));
  }

  void consider(const VectorUnit &unit, ScalarBody body, double handicap) {
    auto tryLoop = [&](unsigned loop, FoldedBody &with,
                       Block *search = nullptr) {
      std::optional<Schedule> schedule = scheduleAlong(
          nest, loop, unit, with.body.getBlock(), with.folds, obstacle);
      if (!schedule)
        return;
      if (search)
        scheduleSearch(*schedule, nest, *search);
      schedule->cost *= handicap;
      if (!best || schedule->cost < best->cost)
        best = schedule;
    };

    FoldedBody &plain = keep({body.clone(), {}});
    plain.body.narrow(unit);
    SmallVector<unsigned> reductions = nest.getLoops(/*reduction=*/true);
    if (std::optional<FoldedBody> found = findFolds(body, nest, unit)) {
      FoldedBody &folded = keep(std::move(*found));
      if (llvm::any_of(folded.folds, [](const Fold &f) { return f.isOrdered; }))
        reductions = {reductions.back()};
      for (unsigned loop : llvm::reverse(reductions))
        tryLoop(loop, folded);
    } else if (std::optional<FoldedBody> key = findSearchKey(body, nest)) {
      Block &whole = keep({std::move(body), {}}).body.getBlock();
      tryLoop(reductions.front(), keep(std::move(*key)), &whole);
    }
    for (unsigned loop : llvm::reverse(nest.getLoops(/*reduction=*/false)))
      tryLoop(loop, plain);
  }

  LoopNest nest;
  std::deque<FoldedBody> bodies;
  std::optional<Schedule> best;
  Operation *obstacle = nullptr;
};
} // namespace

/// Returns whether `op` has been emitted, and can be erased.
static bool vectorize(linalg::LinalgOp op, const Units &units) {
  KernelBuilder b(op);
  IRRewriter rewriter(b);
  if (llvm::all_of(op.getStaticLoopRanges(), [](int64_t n) { return n == 1; }))
    return succeeded(linalg::linalgOpToLoops(rewriter, op));
  if (StringRef obstacle = findNestObstacle(op); !obstacle.empty()) {
    armature::remark(op, "not vectorised: " + obstacle);
    return false;
  }

  Operation *previous = op->getPrevNode();
  NestPlan plan(b, op, units, /*unitInnerStrides=*/true);
  armature::remark(op, plan.describe());
  if (!plan) {
    while (op->getPrevNode() != previous)
      op->getPrevNode()->erase();
    return false;
  }
  b.ifThen(
      hasUnitInnerStrides(b, op), [&] { plan.emit(b); },
      [&] {
        if (NestPlan strided{b, op, units, /*unitInnerStrides=*/false})
          strided.emit(b);
        else
          b.clone(*op);
      });
  return true;
}

namespace {
struct VectorizeLoopsPass
    : armature::impl::VectorizeLoopsPassBase<VectorizeLoopsPass> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    bool strictFp = getOptions(getOperation()).strictFp;
    Units units;
    units.push_back(VectorUnit::create(*target, strictFp));
    if (!units.front())
      return;
    if (units.front()->getTraits().scalable)
      units.push_back(VectorUnit::createFixed(*target, strictFp));

    SmallVector<linalg::LinalgOp> ops;
    getOperation()->walk<WalkOrder::PreOrder>([&](linalg::LinalgOp op) {
      if (op.hasPureBufferSemantics() && op.getNumDpsInits() > 0)
        ops.push_back(op);
      return WalkResult::skip();
    });
    for (linalg::LinalgOp op : ops)
      if (vectorize(op, units))
        op->erase();
  }
};
} // namespace
