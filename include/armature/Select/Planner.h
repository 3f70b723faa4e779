// Lists the plans of a contraction, and reads one back from the IR.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_SELECT_PLANNER_H
#define ARMATURE_SELECT_PLANNER_H

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/PlannedOps.h"
#include "armature/Select/CacheBlocks.h"
#include "armature/Select/Candidates.h"
#include "armature/Select/ConstantPacker.h"
#include "armature/Select/PaddedBand.h"

#include <deque>

namespace armature {

/// A contraction as batches of a product, which may read its input from a band.
struct Arrangement {
  std::optional<PaddedBand> band;
  /// How many of the batch loops go around the filling of the band.
  size_t bandLoops = 0;
  Batches batches;
  /// What is left for the kernel and its blocks: in all, and without raising
  /// the entry's peak of memory.
  int64_t scratchBytes = 0, roomBytes = 0;
};

/// What an `#armature.plan` stands for.
struct Plan {
  const Arrangement &arrangement;
  StringRef kernelName;
  /// The product in the types that the kernel takes.
  const Product &whole;
  std::shared_ptr<MicroKernel> kernel;
  CacheBlocks blocks;
  bool sumsInStretches, separatesEpilogue;

  PlanAttr getAttr() const;
  /// The pages of stack that a call probes for its scratch, if it is `op`'s.
  int64_t countStackPages(Operation *op) const;
};

/// Probes of so many pages are small beside the rest of a call.
constexpr int64_t fewStackPages = 8;

/// The plan, or part of one, that is on `op`; or null.
PlanAttr getRequestedPlan(ContractionOp op);

/// Works out the plans of one contraction. Their sizes and addresses are values
/// in front of it; the destructor erases those that nothing has used.
class Planner : OpBuilder::Listener {
public:
  Planner(ContractionOp op, ConstantPacker &constants);
  ~Planner() override;

  /// Each reports an error at the op if no plan agrees with its request.
  FailureOr<Choice> offerPlans();
  /// The op's own plan, which must be complete. Null after an error.
  Plan *readPlan();
  /// For an op that has changed since selection: its plan if that still fits,
  /// or else the fastest that is right for all sizes.
  PlanAttr refitPlan();

private:
  void notifyOperationInserted(Operation *inserted,
                               OpBuilder::InsertPoint) override {
    created.push_back(inserted);
  }
  LogicalResult checkOp();
  const Arrangement *arrange(StringRef bandName);
  /// Adds the plans that agree with `request`, which may be null.
  void addPlans(PlanAttr request);
  void addPlans(PlanAttr request, const Arrangement &arrangement,
                const Product &whole, bool separatesEpilogue);
  void addBlocked(PlanAttr request, Plan plan, int64_t scratchBytes);
  std::optional<int64_t>
  getSeparateEpilogueBytes(const Arrangement &arrangement);
  Candidate getCandidate(const Plan &plan);
  /// The plan's cycles, with dynamic sizes at their assumed values.
  double estimateCycles(const Plan &plan);
  LogicalResult reportNoPlan(PlanAttr request);

  ContractionOp op;
  ConstantPacker &constants;
  Target target;
  KernelBuilder b;
  SmallVector<Operation *> created;
  // These keep their addresses as they grow.
  std::deque<Arrangement> arrangements;
  std::deque<Product> products;
  std::deque<Plan> plans;
  /// The limit, if requested blocks were turned down for going over it.
  std::optional<int64_t> exceededScratch;
};

} // namespace armature

#endif // ARMATURE_SELECT_PLANNER_H
