// Merges elementwise ops on tensors into the generics that read them.
//
//     before:  t[i] = a[i] + b[i];  y[i] = exp(t[i])
//     after:   y[i] = exp(a[i] + b[i])
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Generics.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MathFacts.h"
#include "armature/Fuse/Passes.h"
#include "armature/Input/Constants.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tensor/Utils/Utils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_FUSEELEMENTWISEPASS
#include "armature/Fuse/Passes.h.inc"
} // namespace armature

using namespace armature;
using linalg::GenericOp;

/// Larger generics spill registers, and make fusion quadratic in a chain.
constexpr size_t kMaxBodyOps = 160;
constexpr unsigned kMaxOperands = 12;
/// How far to look back for the contraction that a chain follows.
constexpr unsigned kMaxEpilogueOps = 8;
/// As many ops as storing and reloading their result would cost.
constexpr size_t kMaxRecomputedOps = 2;

static size_t countOps(GenericOp op) {
  return op.getBody()->getOperations().size() - 1;
}

static bool isBroadcast(GenericOp op) {
  return countOps(op) == 0 &&
         llvm::none_of(op.getDpsInputOperands(),
                       [](OpOperand *input) { return isVisitedOnce(*input); });
}

/// A product is never recomputed: it could fuse with an addition in one place
/// and not in another, and then differ from its own maximum.
static bool isCheapToRecompute(GenericOp op) {
  return countOps(op) > 0 && countOps(op) <= kMaxRecomputedOps &&
         llvm::none_of(*op.getBody(),
                       [](Operation &inner) {
                         return isExpensive(&inner) ||
                                isa<arith::MulFOp>(inner);
                       }) &&
         llvm::count_if(op.getDpsInputOperands(), [](OpOperand *input) {
           return isVisitedOnce(*input);
         }) <= 1;
}

/// Whether `input` widens the 16-bit scales of quantised weights, which can
/// stay as they are stored if their decoding does that.
static bool widensScales(OpOperand &input) {
  auto consumer = cast<GenericOp>(input.getOwner());
  auto producer = input.get().getDefiningOp<GenericOp>();
  return countOps(producer) == 1 &&
         isa<arith::ExtFOp>(producer.getBody()->front()) &&
         producer.getNumDpsInputs() == 1 && !consumer.getNumReductionLoops() &&
         llvm::any_of(consumer.getDpsInputOperands(),
                      [](OpOperand *codes) {
                        Type element = getElementTypeOrSelf(codes->get());
                        return (element.isInteger(4) || element.isInteger(8)) &&
                               isVisitedOnce(*codes);
                      }) &&
         getConstantData(producer.getInputs().front());
}

/// The last contraction whose epilogue `op` could become, alone or with a chain
/// of up to `depth` ops before it; or null.
static Operation *findPrecedingReduction(GenericOp op, unsigned depth) {
  Operation *last = nullptr;
  for (OpOperand *input : op.getDpsInputOperands()) {
    auto source = input->get().getDefiningOp<linalg::LinalgOp>();
    if (!source || source->getBlock() != op->getBlock() ||
        !isVisitedOnce(*input))
      continue;
    Operation *found = nullptr;
    if (source.getNumReductionLoops())
      found = source;
    else if (depth && isa<GenericOp>(*source) &&
             llvm::all_equal(source->getUsers()))
      found = findPrecedingReduction(cast<GenericOp>(*source), depth - 1);
    if (found && (!last || last->isBeforeInBlock(found)))
      last = found;
  }
  return last;
}

static bool isReadInOutputOrder(OpOperand &operand) {
  auto op = cast<GenericOp>(operand.getOwner());
  auto order = [&](OpOperand *of) {
    return compressDims(op.getMatchingIndexingMap(of), ~getRepeatingLoops(op))
        .dropZeroResults();
  };
  return order(&operand) == order(op.getDpsInitOperand(0));
}

/// Whether `op` rescales integers to fewer bits, on a CPU whose RAM is too
/// scarce to store the wide ones.
static bool narrowsForMemory(GenericOp op) {
  std::optional<Target> target = findTarget(op);
  auto narrow = dyn_cast<IntegerType>(getElementTypeOrSelf(op.getResult(0)));
  return target && target->isMProfile() && narrow &&
         llvm::any_of(op.getDpsInputOperands(), [&](OpOperand *input) {
           auto wide =
               dyn_cast<IntegerType>(getElementTypeOrSelf(input->get()));
           return wide && wide.getWidth() > narrow.getWidth() &&
                  isVisitedOnce(*input);
         });
}

/// Whether fusing through `input` would cost a contraction its epilogue: by
/// permuting it, by giving it to a later contraction, or by joining it to a
/// table look-up. Or whether the contraction would then store wider elements.
static bool spoilsEpilogue(OpOperand &input) {
  auto producer = input.get().getDefiningOp<GenericOp>();
  auto consumer = cast<GenericOp>(input.getOwner());
  bool isVital = narrowsForMemory(producer);
  bool widens = widensForReduction(consumer);
  Operation *own =
      findPrecedingReduction(producer, isVital || widens ? kMaxEpilogueOps : 0);
  // Integers that other ops read too, as after a pooling, get no epilogue. A
  // residual's rescale of them would be stored in wide elements.
  if (own && isa<IntegerType>(getElementTypeOrSelf(input.get())) &&
      !llvm::all_equal(own->getUsers()))
    return false;
  return own && (widens || !isReadInOutputOrder(input) ||
                 own != findPrecedingReduction(consumer, kMaxEpilogueOps) ||
                 (isVital &&
                  !consumer.getBody()->getOps<tensor::ExtractOp>().empty()));
}

namespace {
/// Which producers a round of fusion takes.
struct Scope {
  bool reductions;
  bool sharedProducers;
  /// Whether ops that only reduce one tensor count even without `reductions`.
  bool plainReductions = false;

  bool includes(GenericOp op) const {
    return isMovable(op) && op.getNumResults() &&
           (reductions || !op.getNumReductionLoops() ||
            (plainReductions && op.getNumDpsInputs() == 1 &&
             isCovered(*op.getDpsInputOperand(0))));
  }
};

struct ScopedPattern : OpRewritePattern<GenericOp> {
  ScopedPattern(MLIRContext *context, Scope scope)
      : OpRewritePattern(context), scope(scope) {}

  LogicalResult matchAndRewrite(GenericOp op,
                                PatternRewriter &rewriter) const final {
    return scope.includes(op) ? rewriteInputs(op, rewriter) : failure();
  }
  virtual LogicalResult rewriteInputs(GenericOp op,
                                      PatternRewriter &rewriter) const = 0;

  Scope scope;
};

/// Replaces an input that is one value throughout by that value.
struct InlineSplatInput : ScopedPattern {
  using ScopedPattern::ScopedPattern;

  LogicalResult rewriteInputs(GenericOp op,
                              PatternRewriter &rewriter) const override {
    for (OpOperand *input : op.getDpsInputOperands()) {
      Value argument = op.getMatchingBlockArgument(input);
      if (argument.use_empty())
        continue;
      Value scalar;
      SplatElementsAttr splat;
      if (auto fill = input->get().getDefiningOp<linalg::FillOp>())
        scalar = fill.value();
      else if (matchPattern(input->get(), m_Constant(&splat)))
        scalar = arith::ConstantOp::materialize(
            rewriter, splat.getSplatValue<Attribute>(), argument.getType(),
            op.getLoc());
      if (scalar && scalar.getType() == argument.getType()) {
        rewriter.replaceAllUsesWith(argument, scalar);
        return success();
      }
    }
    return failure();
  }
};

/// Reads through reshapes that only add or remove dimensions of size 1.
struct ReadThroughUnitReshape : ScopedPattern {
  using ScopedPattern::ScopedPattern;

  LogicalResult rewriteInputs(GenericOp op,
                              PatternRewriter &rewriter) const override {
    for (OpOperand *input : op.getDpsInputOperands()) {
      auto repeats = [](int64_t size) { return size != 1; };
      // JAX moves such a dimension by way of a flat tensor, of static size.
      Value source = input->get();
      ArrayRef<int64_t> shape;
      bool isAlike = false;
      while (!isAlike && !ShapedType::isDynamicShape(shape) &&
             isa_and_present<tensor::ExpandShapeOp, tensor::CollapseShapeOp>(
                 source.getDefiningOp())) {
        source = source.getDefiningOp()->getOperand(0);
        shape = cast<ShapedType>(source.getType()).getShape();
        isAlike =
            llvm::equal(llvm::make_filter_range(shape, repeats),
                        llvm::make_filter_range(op.getShape(input), repeats));
      }
      if (!isAlike)
        continue;

      SmallVector<AffineMap> maps = op.getIndexingMapsArray();
      AffineMap &map = maps[input->getOperandNumber()];
      SmallVector<AffineExpr> kept, results;
      for (auto [expr, size] : llvm::zip(map.getResults(), op.getShape(input)))
        if (repeats(size))
          kept.push_back(expr);
      const AffineExpr *next = kept.begin();
      for (int64_t size : shape)
        results.push_back(repeats(size) ? *next++
                                        : rewriter.getAffineConstantExpr(0));
      map = AffineMap::get(map.getNumDims(), 0, results, getContext());
      if (!inversePermutation(concatAffineMaps(maps, getContext())))
        continue;
      rewriter.modifyOpInPlace(op, [&] {
        input->set(source);
        op.setIndexingMapsAttr(rewriter.getAffineMapArrayAttr(maps));
      });
      return success();
    }
    return failure();
  }
};

/// Elementwise ops on tensors name an input as their destination, which would
/// keep its producer alive after fusion.
struct DetachUnreadOutput : ScopedPattern {
  using ScopedPattern::ScopedPattern;

  LogicalResult rewriteInputs(GenericOp op,
                              PatternRewriter &rewriter) const override {
    for (OpOperand &output : op.getDpsInitsMutable()) {
      Value old = output.get();
      auto producer = old.getDefiningOp<GenericOp>();
      if (!producer || producer.getNumReductionLoops() ||
          !llvm::is_contained(op.getInputs(), old) ||
          op.payloadUsesValueFromOperand(&output) ||
          !op.getMatchingIndexingMap(&output).isPermutation())
        continue;
      auto type = cast<RankedTensorType>(old.getType());
      Value empty = tensor::EmptyOp::create(
          rewriter, op.getLoc(), type,
          tensor::createDynamicDimValues(rewriter, op.getLoc(), old));
      rewriter.modifyOpInPlace(op, [&] { output.set(empty); });
      return success();
    }
    return failure();
  }
};

struct FuseProducer : ScopedPattern {
  using ScopedPattern::ScopedPattern;

  enum class Fusion : uint8_t {
    None,
    /// The consumer computes the elements itself.
    Inline,
    /// It also stores them, for the producer's other users.
    InlineAndStore
  };

  Fusion choose(OpOperand &input) const {
    auto consumer = cast<GenericOp>(input.getOwner());
    auto producer = input.get().getDefiningOp<GenericOp>();
    if (!isMovable(producer) || producer.getNumResults() != 1 ||
        producer.payloadUsesValueFromOperand(producer.getDpsInitOperand(0)) ||
        !linalg::areElementwiseOpsFusable(&input))
      return Fusion::None;
    if (isBroadcast(producer) || widensScales(input))
      return Fusion::Inline;
    // The parts of a wide sum, however many, must reach their rescale.
    bool addsParts = llvm::any_of(*producer.getBody(), [](Operation &inner) {
      return inner.hasAttr(vmath::boundAttrName);
    });
    if (producer->getBlock() != consumer->getBlock() || !isVisitedOnce(input) ||
        countOps(producer) + countOps(consumer) > kMaxBodyOps ||
        (!addsParts && producer->getNumOperands() + consumer->getNumOperands() >
                           kMaxOperands))
      return Fusion::None;
    if (!scope.reductions && spoilsEpilogue(input))
      return Fusion::None;
    if (llvm::all_equal(producer->getUsers()))
      return Fusion::Inline;
    if (!scope.sharedProducers)
      return Fusion::None;

    if (isCheapToRecompute(producer) &&
        llvm::all_of(producer->getUses(), [&](OpOperand &use) {
          auto user = dyn_cast<GenericOp>(use.getOwner());
          return isMovable(user) && user->getBlock() == producer->getBlock() &&
                 user.isDpsInput(&use) && isVisitedOnce(use);
        }))
      return Fusion::Inline;
    bool comesFirst = llvm::all_of(producer->getUses(), [&](OpOperand &use) {
      Operation *user =
          consumer->getBlock()->findAncestorOpInBlock(*use.getOwner());
      return &use == &input || (user && consumer->isBeforeInBlock(user));
    });
    return comesFirst && consumer.getNumReductionLoops()
               ? Fusion::InlineAndStore
               : Fusion::None;
  }

  LogicalResult rewriteInputs(GenericOp op,
                              PatternRewriter &rewriter) const override {
    for (OpOperand *input : op.getDpsInputOperands()) {
      Fusion fusion = choose(*input);
      if (fusion == Fusion::None)
        continue;
      Value produced = input->get();
      FailureOr<linalg::ElementwiseOpFusionResult> fused =
          linalg::fuseElementwiseOps(rewriter, input);
      if (failed(fused))
        continue;
      Value stored = fused->replacements.lookup(produced);
      rewriter.replaceOp(
          op, fused->fusedOp->getResults().take_back(op.getNumResults()));
      if (fusion == Fusion::InlineAndStore)
        rewriter.replaceAllUsesWith(produced, stored);
      // While it lingers, its own producers seem to be shared.
      if (produced.use_empty())
        rewriter.eraseOp(produced.getDefiningOp());
      return success();
    }
    return failure();
  }
};

struct FuseElementwisePass
    : armature::impl::FuseElementwisePassBase<FuseElementwisePass> {
  using Base::Base;

  void generalize(IRRewriter &rewriter) {
    getOperation()->walk([&](linalg::LinalgOp op) {
      if (!op.hasPureTensorSemantics() || isa<linalg::FillOp, GenericOp>(*op) ||
          (op.getNumReductionLoops() && !isa<linalg::ReduceOp>(*op) &&
           !(reductions && isa<linalg::DotOp>(*op))))
        return;
      rewriter.setInsertionPoint(op);
      (void)linalg::generalizeNamedOp(rewriter, op);
    });
  }

  void fuse(bool sharedProducers) {
    RewritePatternSet patterns(&getContext());
    // Operands are pruned first, so that fusion sees only real uses.
    linalg::populateEraseUnusedOperandsAndResultsPatterns(patterns);
    memref::populateResolveRankedShapedTypeResultDimsPatterns(patterns);
    patterns.add<InlineSplatInput, DetachUnreadOutput, FuseProducer>(
        &getContext(), Scope{reductions, sharedProducers});
    patterns.add<ReadThroughUnitReshape>(
        &getContext(), Scope{reductions, sharedProducers, true});
    // Each state on the way is valid, so stopping early is harmless.
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }

  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    generalize(rewriter);
    fuse(/*sharedProducers=*/false);
    getOperation()->walk([&](GenericOp op) {
      if (!Scope{reductions, false, true}.includes(op))
        return;
      if (!getOptions(op).strictFp) {
        simplifySoftmax(op);
        narrowVariance(op);
      }
      if (Scope{reductions, false}.includes(op))
        hoistBroadcastWork(rewriter, op);
    });
    fuse(/*sharedProducers=*/false);
    if (reductions)
      fuse(/*sharedProducers=*/true);
  }
};
} // namespace
