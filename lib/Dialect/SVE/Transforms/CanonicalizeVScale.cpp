// Gives every spelling of vscale one form, and folds what its range decides.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SVE/IR/PredicateOps.h"
#include "armature/Dialect/SVE/Transforms/Passes.h"
#include "armature/Walk.h"
#include "mlir/Analysis/DataFlow/IntegerRangeAnalysis.h"
#include "mlir/Analysis/DataFlow/Utils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Target/LLVMIR/TypeToLLVM.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "llvm/IR/DataLayout.h"
#include "llvm/IR/LLVMContext.h"
#include "llvm/IR/Type.h"

namespace armature::sve {
#define GEN_PASS_DEF_CANONICALIZEVSCALEPASS
#include "armature/Dialect/SVE/Transforms/Passes.h.inc"
} // namespace armature::sve

using namespace armature;
using namespace armature::sve;

/// The vscale that the user has fixed for the mode of `op`, or 0.
static int64_t getFixedVScale(Operation *op) {
  std::optional<Target> target = findTarget(op);
  if (!target)
    return 0;
  unsigned plain = target->sveVectorBits / granuleBits;
  unsigned streaming = target->streamingVectorBits / granuleBits;
  sme::Mode mode = sme::getMode(op);
  if (mode == sme::Mode::Compatible)
    return plain == streaming ? plain : 0;
  return mode == sme::Mode::Streaming ? streaming : plain;
}

/// The factor of vscale in `ptrtoint (getelementptr T, null, n)`, if `T` is
/// scalable.
static std::optional<int64_t> matchSizeOf(LLVM::PtrToIntOp op) {
  auto step = op.getArg().getDefiningOp<LLVM::GEPOp>();
  if (!step || !step.getBase().getDefiningOp<LLVM::ZeroOp>() ||
      step.getIndices().size() != 1 || !isa<IntegerType>(op.getType()) ||
      !LLVM::isCompatibleType(step.getElemType()))
    return std::nullopt;
  std::optional<int64_t> count = getConstantIntValue(
      isa<Value>(step.getIndices()[0])
          ? OpFoldResult(cast<Value>(step.getIndices()[0]))
          : OpFoldResult(cast<IntegerAttr>(step.getIndices()[0])));

  // LLVM packs the bits of a predicate, while MLIR's data layout gives each a
  // byte. The address is LLVM's, so its layout is the one that counts.
  llvm::LLVMContext context;
  llvm::Type *type =
      LLVM::TypeToLLVMIRTranslator(context).translateType(step.getElemType());
  if (!count || !llvm::isInt<32>(*count) || !type->isScalableTy() ||
      !type->isSized())
    return std::nullopt;
  llvm::DataLayout layout(llvm::Triple("aarch64").computeDataLayout());
  return *count * layout.getTypeAllocSize(type).getKnownMinValue();
}

static std::optional<int64_t> matchVScale(Operation *op) {
  if (isa<vector::VectorScaleOp, LLVM::vscale>(op))
    return 1;
  if (auto multiple = dyn_cast<VScaleOp>(op))
    return multiple.getSignedFactor();
  if (auto address = dyn_cast<LLVM::PtrToIntOp>(op))
    return matchSizeOf(address);
  return std::nullopt;
}

/// Returns whether `root` mentions vscale at all.
static bool unifySpellings(Operation *root) {
  bool found = false;
  root->walk([&](Operation *op) {
    std::optional<int64_t> factor = matchVScale(op);
    if (!factor)
      return;
    found = true;
    IRRewriter rewriter(op);
    Location loc = op->getLoc();
    Value count;
    if (uint64_t fixed = getFixedVScale(op))
      count = arith::ConstantIndexOp::create(rewriter, loc, *factor * fixed);
    else
      count = VScaleOp::create(rewriter, loc, *factor);
    if (Type type = op->getResult(0).getType(); !type.isIndex())
      count = arith::IndexCastOp::create(rewriter, loc, type, count);
    rewriter.replaceOp(op, count);
  });
  return found;
}

static std::optional<ConstantIntRanges> getRange(DataFlowSolver &solver,
                                                 Value value) {
  auto *state = solver.lookupState<dataflow::IntegerValueRangeLattice>(value);
  if (!state || state->getValue().isUninitialized())
    return std::nullopt;
  return state->getValue().getValue();
}

/// The value of a scalable mask or scalar comparison, if ranges decide it.
static std::optional<bool> decide(DataFlowSolver &solver, Operation *op) {
  if (auto compare = dyn_cast<arith::CmpIOp>(op)) {
    std::optional<ConstantIntRanges> range = getRange(solver, compare);
    if (range && range->getConstantValue() && compare.getType().isInteger())
      return range->umin().isOne();
    return std::nullopt;
  }
  auto mask = dyn_cast<vector::CreateMaskOp>(op);
  if (!mask || !mask.getType().isScalable())
    return std::nullopt;
  int64_t fixed = getFixedVScale(op), longest = fixed ? fixed : maxVScale;
  bool isFull = true;
  for (auto [bound, size, isScalable] :
       llvm::zip(mask.getOperands(), mask.getType().getShape(),
                 mask.getType().getScalableDims())) {
    std::optional<ConstantIntRanges> range = getRange(solver, bound);
    if (range && range->smax().isNonPositive())
      return false;
    isFull &= range && range->smin().sge(isScalable ? size * longest : size);
  }
  return isFull ? std::optional(true) : std::nullopt;
}

static LogicalResult foldByRange(Operation *function) {
  DataFlowSolver solver(DataFlowConfig().setInterprocedural(false));
  dataflow::loadBaselineAnalyses(solver);
  solver.load<dataflow::IntegerRangeAnalysis>();
  if (failed(solver.initializeAndRun(function)))
    return failure();

  SmallVector<std::pair<Operation *, bool>> decided;
  function->walk([&](Operation *op) {
    if (std::optional<bool> value = decide(solver, op))
      decided.emplace_back(op, *value);
  });
  for (auto [op, value] : decided) {
    IRRewriter rewriter(op);
    TypedAttr constant = rewriter.getBoolAttr(value);
    if (auto type = dyn_cast<VectorType>(op->getResult(0).getType()))
      constant = DenseElementsAttr::get(type, value);
    rewriter.replaceOpWithNewOp<arith::ConstantOp>(op, constant);
  }
  return success();
}

static bool hasScalableMask(Operation *function) {
  return containsOp(function, [](vector::CreateMaskOp mask) {
    return mask.getType().isScalable();
  });
}

namespace {
struct CanonicalizeVScale
    : sve::impl::CanonicalizeVScalePassBase<CanonicalizeVScale> {
  void runOnOperation() override {
    RewritePatternSet list(&getContext());
    getContext().getLoadedDialect<SVEDialect>()->getCanonicalizationPatterns(
        list);
    FrozenRewritePatternSet patterns(std::move(list));
    getOperation()->walk([&](FunctionOpInterface function) {
      if (!unifySpellings(function) && !hasScalableMask(function))
        return;
      (void)applyPatternsGreedily(function, patterns);
      if (failed(foldByRange(function)))
        signalPassFailure();
    });
  }
};
} // namespace
