// Under --fast-fp, replaces each convolution that gains by Winograd's
// algorithm. It works on memrefs, where the many results of a transform can be
// views of one buffer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Winograd.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Fuse/Passes.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/Support/FormatVariadic.h"

namespace armature {
#define GEN_PASS_DEF_APPLYWINOGRADPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;
using namespace armature::winograd;

/// The sides of a tile. A larger one would lose too many of f32's bits.
constexpr std::array<int64_t, 2> kSides = {2, 4};

/// The algorithm costs accuracy, and up to four times the bytes of weights in
/// the object. So it must bring the cycles down to this share.
constexpr double kShareToPay = 2.0 / 3;

static std::string getKernelName(int64_t side) {
  return llvm::formatv("winograd-{0}x{0}", side);
}

/// Why the place of `op` rules out `tiling`, if it does.
static StringRef findObstacle(ContractionOp op, const Tiling &tiling,
                              const Target &target) {
  if (sme::getMode(op) != sme::Mode::NonStreaming)
    return "it may run in streaming mode";
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (target.isMProfile() &&
      (!function || !function->hasAttr(workspaceAttrName) ||
       uint64_t(tiling.temporaryBytes) > getOptions(op).stackLimit))
    return "on this target its temporaries must be in an entry's workspace, "
           "and within --stack-limit";
  return {};
}

static std::string describe(const Convolution &convolution) {
  return llvm::formatv(
      "convolution of {0} x {1} pixels from {2} channels to {3}",
      convolution.y.outputs, convolution.x.outputs, convolution.channels,
      convolution.filters);
}

namespace {
class Rewriter {
public:
  Rewriter(ModuleOp module, const VectorUnit &unit)
      : symbols(module), unit(unit) {}

  LogicalResult visit(ContractionOp op) {
    StringRef kernel = op.getKernel().value_or("");
    for (int64_t side : kSides)
      if (kernel == getKernelName(side))
        return force(op, side);
    // Its temporaries are larger than those of the direct sum.
    if (getOptions(op).fastFp && !getOptions(op).optimizeMemory &&
        kernel.empty() && !op->hasAttr(planAttrName))
      choose(op);
    return success();
  }

private:
  LogicalResult force(ContractionOp op, int64_t side) {
    auto refuse = [&](StringRef why) -> LogicalResult {
      return emitError(op.getLoc())
             << getKernelName(side) << " cannot compute this op: " << why;
    };
    if (!getOptions(op).fastFp)
      return refuse("it needs --fast-fp");
    Convolution convolution;
    if (StringRef why = matchConvolution(op, symbols, convolution);
        !why.empty())
      return refuse(why);
    Tiling tiling(convolution, side, unit.getTarget().getTuning());
    if (StringRef why = findObstacle(op, tiling, unit.getTarget());
        !why.empty())
      return refuse(why);
    rewrite(convolution, tiling);
    return success();
  }

  void choose(ContractionOp op) {
    Convolution convolution;
    if (!matchConvolution(op, symbols, convolution).empty())
      return;
    std::optional<Tiling> best;
    double least = HUGE_VAL;
    std::string why;
    for (int64_t side : kSides) {
      Tiling tiling(convolution, side, unit.getTarget().getTuning());
      double cycles = estimateCycles(convolution, tiling, unit);
      why = findObstacle(op, tiling, unit.getTarget());
      if (why.empty() && cycles < least) {
        best = tiling;
        least = cycles;
      }
    }
    double direct = estimateDirectCycles(convolution, unit);
    if (least < kShareToPay * direct)
      return rewrite(convolution, *best);
    if (best)
      why = llvm::formatv("about {0} cycles, against {1} for {2}",
                          std::llround(direct), std::llround(least),
                          getKernelName(best->side));
    armature::remark(op, describe(convolution) + " stays direct: " + why);
  }

  void rewrite(Convolution &convolution, const Tiling &tiling) {
    ContractionOp op = convolution.op;
    armature::remark(
        op, llvm::formatv(
                "{0} uses {1}, in bands of {2} tiles, with {3} bytes of "
                "weights; about {4} cycles, against {5} for the direct sum",
                describe(convolution), getKernelName(tiling.side),
                tiling.getBandTiles(), tiling.weightBytes,
                std::llround(estimateCycles(convolution, tiling, unit)),
                std::llround(estimateDirectCycles(convolution, unit))));
    ImplicitLocOpBuilder b(op.getLoc(), op);
    Value weights = getGlobal(b, transformWeights(convolution, tiling.patch));
    buildBands(b, convolution, tiling, weights);
    op.erase();
  }

  Value getGlobal(ImplicitLocOpBuilder &b, DenseElementsAttr elements) {
    auto type = MemRefType::get(elements.getType().getShape(),
                                elements.getElementType());
    memref::GlobalOp &global = globals[elements];
    if (!global) {
      OpBuilder detached(b.getContext());
      global = memref::GlobalOp::create(
          detached, b.getLoc(),
          "winograd_weights_" + std::to_string(globals.size()),
          b.getStringAttr("private"), type, elements, /*constant=*/true,
          b.getI64IntegerAttr(64));
      symbols.insert(global);
    }
    return memref::GetGlobalOp::create(b, type, global.getName());
  }

  SymbolTable symbols;
  const VectorUnit &unit;
  DenseMap<Attribute, memref::GlobalOp> globals;
};

struct ApplyWinograd : armature::impl::ApplyWinogradPassBase<ApplyWinograd> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    std::unique_ptr<VectorUnit> unit = VectorUnit::create(*target);
    if (!unit)
      return;
    SmallVector<ContractionOp> contractions;
    getOperation().walk([&](ContractionOp op) { contractions.push_back(op); });
    Rewriter rewriter(getOperation(), *unit);
    for (ContractionOp op : contractions)
      if (failed(rewriter.visit(op)))
        return signalPassFailure();
  }
};
} // namespace
