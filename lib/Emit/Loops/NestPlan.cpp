// Tries each unit, loop and way of reducing on a nest, and keeps the cheapest.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "NestPlan.h"

#include "Search.h"

using namespace armature;

/// A fixed unit gives up the scalable one's faster math and longer vectors, so
/// it must win clearly.
constexpr double kFixedUnitHandicap = 1.1;

NestPlan::NestPlan(linalg::LinalgOp op, const LoopNest &nest,
                   const Units &units) {
  for (const std::unique_ptr<VectorUnit> &unit : units)
    consider(nest, *unit, ScalarBody(op, *unit),
             unit == units.front() ? 1 : kFixedUnitHandicap);
}

void NestPlan::consider(const LoopNest &nest, const VectorUnit &unit,
                        ScalarBody body, double handicap) {
  auto tryLoop = [&](unsigned loop, FoldedBody &with, Block *search = nullptr) {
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
  } else if (std::optional<FoldedBody> key = findSearchKey(body, nest, unit)) {
    Block &whole = keep({std::move(body), {}}).body.getBlock();
    tryLoop(reductions.front(), keep(std::move(*key)), &whole);
  }
  SmallVector<unsigned> parallel = nest.getLoops(/*reduction=*/false);
  for (unsigned loop : llvm::reverse(parallel))
    tryLoop(loop, plain);
}

void NestPlan::emit(KernelBuilder &b, const LoopNest &nest) const {
  (best->searchBody ? emitSearch : emitNest)(b, nest, *best);
}

std::string NestPlan::describe(const LoopNest &nest) const {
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
