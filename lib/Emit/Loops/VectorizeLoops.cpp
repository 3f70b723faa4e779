// The loop driver: turns elementwise ops, reductions, transposes and copies on
// memrefs into vector loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CopyNest.h"
#include "JoinedRows.h"
#include "NestPlan.h"
#include "SME/Plans.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SME/IR/SMEDialect.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Emit/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature {
#define GEN_PASS_DEF_VECTORIZELOOPSPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Joining rows takes copies and more code, so it must save a good share.
constexpr double kJoinedRowsHandicap = 1.3;

/// Emits a copy of short runs, such as packed tiles, as one of wider elements.
/// Returns the text of a remark, or nothing if `op` is no such copy.
static std::optional<std::string> emitWiderCopy(KernelBuilder &b,
                                                linalg::LinalgOp op,
                                                const LoopNest &nest,
                                                const Units &units) {
  constexpr int64_t widestBytes = 8;
  std::optional<LoopNest> copy = findCopy(op, nest);
  // MVE's accesses must be aligned to their elements.
  if (!copy || op->getNumOperands() != 2 || copy->loops.size() < 2 ||
      !op.getBlock()->without_terminator().empty() ||
      units.front()->getTarget().isMProfile())
    return std::nullopt;
  std::optional<unsigned> run = findShortRun(*copy, widestBytes);
  auto isDense = [&](OpOperand &operand) {
    return op.getMatchingIndexingMap(&operand).isPermutation() &&
           cast<MemRefType>(operand.get().getType()).getLayout().isIdentity();
  };
  if (!run || (!matchPattern(joinRuns(b, *copy, *run), m_One()) &&
               !llvm::all_of(op->getOpOperands(), isDense)))
    return std::nullopt;
  OwningOpRef<Operation *> wider(op->clone());
  for (BlockArgument argument : wider.get()->getRegion(0).getArguments())
    argument.setType(copy->operands.back().base.element);
  NestPlan plan(cast<linalg::LinalgOp>(wider.get()), *copy, units);
  if (!plan)
    return std::nullopt;
  plan.emit(b, *copy);
  return plan.describe(*copy) + ", with short runs as single elements";
}

/// Emits `nest` as planned, or with wider elements or joined rows if that is
/// cheaper. Returns the text of a remark.
static std::string emitCheapest(KernelBuilder &b, linalg::LinalgOp op,
                                const LoopNest &nest, const NestPlan &plan,
                                const Units &units) {
  if (std::optional<std::string> remark = emitWiderCopy(b, op, nest, units))
    return *remark;
  if (std::optional<JoinedRows> rows = JoinedRows::find(b, nest)) {
    NestPlan joined(op, rows->getOutline(), units);
    if (joined && kJoinedRowsHandicap * joined.getCost() < plan.getCost()) {
      joined.emit(b, rows->emitCopies(b));
      LoopNest rest = rows->getRest(b);
      NestPlan(op, rest, units).emit(b, rest);
      return joined.describe(rows->getOutline()) + ", with short rows joined";
    }
  }
  plan.emit(b, nest);
  return plan.describe(nest);
}

/// The units that the mode of `op` has. Code that must run in either mode can
/// count on none.
static Units getUnits(Operation *op, const Target &target) {
  bool strictFp = getOptions(op).strictFp;
  sme::Mode mode = sme::getMode(op);
  Units units;
  if (mode == sme::Mode::Streaming && target.has("sme")) {
    units.push_back(VectorUnit::createStreaming(target, strictFp));
  } else if (mode == sme::Mode::NonStreaming &&
             target.getVectorISA() != VectorISA::None) {
    units.push_back(VectorUnit::create(target, strictFp));
    if (units.front()->getTraits().scalable)
      units.push_back(VectorUnit::createFixed(target, strictFp));
  }
  return units;
}

/// Returns whether `op` has been emitted, and can be erased.
static bool vectorize(linalg::LinalgOp op, const Target &target) {
  Units units = getUnits(op, target);
  if (units.empty())
    return false;
  KernelBuilder b(op);
  IRRewriter rewriter(b);
  if (llvm::is_contained(op.getStaticLoopRanges(), 0))
    return true;
  if (llvm::all_of(op.getStaticLoopRanges(), [](int64_t n) { return n == 1; }))
    return succeeded(linalg::linalgOpToLoops(rewriter, op));
  if (StringRef obstacle = findNestObstacle(op); !obstacle.empty()) {
    armature::remark(op, "not vectorised: " + obstacle);
    return false;
  }

  Operation *previous = op->getPrevNode();
  ScalarBody body(op, *units.front());
  LoopNest nest =
      buildLoopNest(b, op, body.getBlock(), /*unitInnerStrides=*/true);
  NestPlan plan(op, nest, units);
  if (!plan) {
    armature::remark(op, plan.describe(nest));
    while (op->getPrevNode() != previous)
      op->getPrevNode()->erase();
    return false;
  }
  auto emitContiguous = [&] {
    std::optional<sme::StreamingPlan> streaming =
        sme::planStreaming(b, op, nest, target);
    SmallVector<std::string, 2> remarks;
    b.ifThen(
        streaming ? streaming->pays : b.equal(0, 1),
        [&] {
          streaming->emit(b);
          remarks.push_back("vectorised with SME: " + streaming->description);
        },
        [&] { remarks.push_back(emitCheapest(b, op, nest, plan, units)); });
    armature::remark(op, llvm::join(remarks, "; at small sizes, "));
  };
  b.ifThen(hasUnitInnerStrides(b, op), emitContiguous, [&] {
    nest = buildLoopNest(b, op, body.getBlock(), /*unitInnerStrides=*/false);
    if (NestPlan strided{op, nest, units})
      strided.emit(b, nest);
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

    SmallVector<linalg::LinalgOp> ops;
    getOperation()->walk<WalkOrder::PreOrder>([&](linalg::LinalgOp op) {
      if (op.hasPureBufferSemantics() && op.getNumDpsInits() > 0)
        ops.push_back(op);
      return WalkResult::skip();
    });
    for (linalg::LinalgOp op : ops)
      if (vectorize(op, *target))
        op->erase();
  }
};
} // namespace
