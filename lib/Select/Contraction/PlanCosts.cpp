// Prices a contraction's plans, and describes them, for the selection pass.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Select/Planner.h"
#include "llvm/Support/FormatVariadic.h"

using namespace armature;

/// M, N, the outer K, K, and the number of batches.
static SmallVector<Index> getSizes(KernelBuilder &b, const Batches &batches) {
  const Product &product = batches.product;
  Index count = 1;
  for (const Dimension &loop : batches.loops)
    count = b.mul(count, loop.size);
  return {product.m, product.n, product.outerK, product.k, count};
}

static std::string describeDetails(const Plan &plan) {
  const Product &stored = plan.arrangement.batches.product;
  const CacheBlocks &blocks = plan.blocks;
  std::string text;
  if (blocks.packings.lhs.form == Packing::Packed ||
      blocks.packings.rhs.form == Packing::Packed)
    text += blocks.packings.rhs.layout.nibbleSpan
                ? ", with packed 4-bit weights"
                : ", with packed weights";
  if (stored.encoding)
    text += stored.encoding->pairs == Encoding::None
                ? ", with quantised weights"
                : ", with 4-bit weights";
  if (stored.acc.epilogue.body)
    text += plan.separatesEpilogue ? ", with a separate epilogue"
                                   : ", with a fused epilogue";
  if (Tile tile = plan.kernel->getTile(); tile.m)
    text += llvm::formatv(", in tiles of {0} x {1}", tile.m, tile.n);
  auto spell = [](int64_t size) { return size ? std::to_string(size) : "all"; };
  if (auto [m, n, k] = blocks.sizes; m || n || k)
    text += llvm::formatv(", in blocks of {0} x {1} x {2}", spell(m), spell(n),
                          spell(k));
  return text;
}

/// The cycles for each sum of a pass that applies the epilogue on the core.
static double estimateEpiloguePass(const Product &stored,
                                   const Target &target) {
  std::unique_ptr<VectorUnit> unit = VectorUnit::create(target);
  int64_t bytes = unit->getTraits().expectedBits / 8;
  int64_t lanes = unit->getExpectedLanes(stored.accumulator);
  Work vector = stored.acc.epilogue.getWork(*unit, lanes) +
                Work{{Task::VectorLoad, 1}, {Task::ByteFromL2, bytes}};
  return CostModel(target).getCycles(vector) / double(lanes);
}

Candidate Planner::getCandidate(const Plan &plan) {
  const MicroKernel &kernel = *plan.kernel;
  const Arrangement &arrangement = plan.arrangement;
  CostModel model = kernel.getCostModel();
  double once =
      double(plan.countStackPages(op)) * model.getLatency(Task::Scalar);
  if (kernel.usesMatrixUnit() && sme::getMode(op) == sme::Mode::NonStreaming)
    once += model.getEntryCycles();
  if (arrangement.band)
    once += model.getCycles(arrangement.band->getWork(kernel.getUnit()));
  double perSum =
      plan.separatesEpilogue
          ? estimateEpiloguePass(arrangement.batches.product, target)
          : 0;

  // Only static shapes have a second arrangement, so each dynamic size means
  // the same to all plans.
  Index batches = getSizes(b, arrangement.batches).back();
  const Product &whole = plan.whole;
  auto estimateCycles = [=, &plan, &whole](ArrayRef<int64_t> sizes) {
    Extents extents{
        whole.m.getConstantOr(sizes[0]), whole.n.getConstantOr(sizes[1]),
        whole.outerK.getConstantOr(sizes[2]), whole.k.getConstantOr(sizes[3])};
    auto times = double(batches.getConstantOr(sizes[4]));
    // The core starts on the epilogue while the last instructions travel to the
    // unit and wait in its queue.
    double pass = times * perSum * double(extents.m * extents.n);
    double lead = plan.kernel->usesMatrixUnit()
                      ? model.getCpu().unitQueue + model.getCpu().unitDistance
                      : 0;
    return once + plan.blocks.estimateCycles(extents, times) +
           std::max(pass - lead, pass / 8);
  };

  Candidate candidate{plan.getAttr(),
                      plan.kernelName.str(),
                      describeDetails(plan),
                      estimateCycles,
                      kernel.usesMatrixUnit(),
                      kernel.usesMatrixUnit() && !plan.separatesEpilogue,
                      kernel.getCodeBytes(whole)};
  if (!whole.n.isConstant() && kernel.getLeastN())
    candidate.leastSizes = {0, kernel.getLeastN()};
  for (const Packing &packing :
       {plan.blocks.packings.lhs, plan.blocks.packings.rhs})
    if (packing.form == Packing::Packed)
      candidate.weightLayout.append(
          {packing.layout.panelWidth, packing.layout.kGroup,
           packing.layout.padsWithNegativeZero, packing.layout.nibbleSpan,
           plan.blocks.getMergedOuterK()});
    else
      candidate.weightLayout.push_back(0);
  return candidate;
}

double Planner::estimateCycles(const Plan &plan) {
  return getCandidate(plan).estimateCycles(
      llvm::map_to_vector(getSizes(b, plan.arrangement.batches), estimate));
}

LogicalResult Planner::reportNoPlan(PlanAttr request) {
  if (exceededScratch)
    return emitError(op.getLoc(), "these blocks need more than the ")
           << *exceededScratch
           << " bytes of scratch that there are; make them smaller, or leave "
              "them out of the plan";
  addPlans(nullptr);
  llvm::SetVector<StringRef> names;
  for (const Plan &plan : plans)
    names.insert(plan.kernelName);
  StringRef name = request.getKernel();
  InFlightDiagnostic error = emitError(op.getLoc());
  if (names.contains(name))
    error << "the kernel '" << name << "' has no such plan for this on "
          << target.cpu;
  else
    error << "no kernel '" << name << "' computes this on " << target.cpu
          << "; these do: " << llvm::join(names, ", ");
  for (const Plan &plan : plans)
    if (plan.kernelName == name || !names.contains(name))
      error.attachNote(UnknownLoc::get(op.getContext()))
          << llvm::formatv("about {0:F0} cycles: ", estimateCycles(plan))
          << plan.getAttr();
  return error;
}

PlanAttr Planner::refitPlan() {
  addPlans(getRequestedPlan(op));
  if (plans.size() == 1)
    return plans.front().getAttr();
  addPlans(nullptr);
  auto rank = [&](const Plan &plan) {
    return std::pair(!getCandidate(plan).leastSizes.empty(),
                     estimateCycles(plan));
  };
  auto isBetter = [&](auto &x, auto &y) { return rank(x) < rank(y); };
  return llvm::min_element(plans, isBetter)->getAttr();
}

FailureOr<Choice> Planner::offerPlans() {
  if (failed(checkOp()))
    return failure();
  PlanAttr request = getRequestedPlan(op);
  addPlans(request);
  if (plans.empty())
    return reportNoPlan(request);
  size_t requested = plans.size();
  // The others give the runner-up, and take sizes that the requested cannot.
  if (request &&
      (getOptions(op).remarks || llvm::any_of(plans, [](const Plan &plan) {
         return plan.kernel->getLeastN();
       })))
    addPlans(nullptr);

  const Batches &batches = plans.front().arrangement.batches;
  SmallVector<Index> sizes = getSizes(b, batches);
  auto spell = [](Index size) {
    return size.isConstant() ? std::to_string(size.getConstant()) : "?";
  };
  std::string subject =
      llvm::formatv("contraction of {0} x {1} x {2}{3} uses", spell(sizes[0]),
                    spell(sizes[1]), spell(sizes[3]),
                    sizes[2].is(1) ? "" : " x " + spell(sizes[2]));
  Choice choice{op,    planAttrName, subject,
                sizes, {},           static_cast<bool>(request)};
  for (Side side : {Side::Left, Side::Right})
    if (batches.product.rhs && constants.canPack(batches, side))
      choice.weights =
          constants.getBytes(batches.operands[side == Side::Right]).data();
  for (auto [i, plan] : llvm::enumerate(plans))
    choice.candidates.emplace_back(getCandidate(plan)).isRequested =
        i < requested;
  return choice;
}
