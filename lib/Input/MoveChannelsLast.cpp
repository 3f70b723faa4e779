// Moves NCHW convolutions and poolings, and the ops between them, to NHWC.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

namespace armature {
#define GEN_PASS_DEF_MOVECHANNELSLASTPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

constexpr int64_t toLast[] = {0, 2, 3, 1};
constexpr int64_t toFirst[] = {0, 3, 1, 2};

template <typename T>
static SmallVector<T> permute(const SmallVectorImpl<T> &items) {
  return applyPermutation(ArrayRef<T>(items), toLast);
}

namespace {
/// Visits ops in order. One that it moves leaves a transpose back to NCHW,
/// which the next looks through and so leaves dead.
class Mover {
public:
  explicit Mover(MLIRContext *context) : rewriter(context) {}

  void visit(Operation *op) {
    rewriter.setInsertionPoint(op);
    Value moved = moveWindow(op);
    if (!moved && op->getNumResults() == 1 &&
        llvm::any_of(op->getOperands(),
                     [&](Value operand) { return twins.contains(operand); }))
      moved = moveOther(op);
    if (!moved)
      return;
    Value back = transpose(moved, toFirst, op->getLoc());
    back = rewriter.createOrFold<tensor::CastOp>(
        op->getLoc(), op->getResult(0).getType(), back);
    twins[back] = moved;
    rewriter.replaceOp(op, back);
  }

private:
  Value createEmpty(Value like, ArrayRef<int64_t> permutation, Location loc) {
    return tensor::EmptyOp::create(
        rewriter, loc,
        applyPermutation(tensor::getMixedSizes(rewriter, loc, like),
                         permutation),
        getElementTypeOrSelf(like));
  }

  Value transpose(Value value, ArrayRef<int64_t> permutation, Location loc) {
    return linalg::TransposeOp::create(rewriter, loc, value,
                                       createEmpty(value, permutation, loc),
                                       permutation)
        .getResult()[0];
  }

  /// `value` in NHWC. A pad or an initial value is made again in that layout.
  Value get(Value value, Location loc) {
    if (Value twin = twins.lookup(value))
      return twin;
    Operation *op = value.getDefiningOp();
    auto structured = dyn_cast_or_null<linalg::LinalgOp>(op);
    bool isCheap =
        isa_and_present<tensor::PadOp>(op) ||
        (structured &&
         llvm::all_of(structured.getDpsInputOperands(), [&](OpOperand *input) {
           return structured.getRank(input) < 4;
         }));
    if (Value moved = isCheap ? moveOther(op) : nullptr)
      return moved;
    return isa_and_present<tensor::EmptyOp>(op)
               ? createEmpty(value, toLast, loc)
               : transpose(value, toLast, loc);
  }

  template <typename From, typename To>
  Value moveWindowAs(Operation *op, ArrayRef<int64_t> filterPermutation = {}) {
    auto window = dyn_cast<From>(op);
    if (!window || !window.hasPureTensorSemantics())
      return {};
    // A sum over channels would go from outermost to innermost.
    if (isa<linalg::Conv2DNchwFchwOp>(op) && getOptions(op).strictFp &&
        isa<FloatType>(getElementTypeOrSelf(op->getResult(0))))
      return {};
    Location loc = op->getLoc();
    SmallVector<Value> inputs = window.getDpsInputs();
    inputs[0] = get(inputs[0], loc);
    if (!filterPermutation.empty())
      inputs[1] = transpose(inputs[1], filterPermutation, loc);
    Value init = get(window.getDpsInits()[0], loc);
    return To::create(rewriter, loc, init.getType(), inputs, init,
                      window.getStrides(), window.getDilations())
        .getResult(0);
  }

  Value moveWindow(Operation *op) {
    using namespace linalg;
    for (Value moved :
         {moveWindowAs<Conv2DNchwFchwOp, Conv2DNhwcFhwcOp>(op, toLast),
          moveWindowAs<Conv2DNchwFchwQOp, Conv2DNhwcFhwcQOp>(op, toLast),
          moveWindowAs<DepthwiseConv2DNchwChwOp, DepthwiseConv2DNhwcHwcOp>(
              op, {1, 2, 0}),
          moveWindowAs<PoolingNchwMaxOp, PoolingNhwcMaxOp>(op),
          moveWindowAs<PoolingNchwSumOp, PoolingNhwcSumOp>(op)})
      if (moved)
        return moved;
    return {};
  }

  Value moveOther(Operation *op) {
    auto type = dyn_cast<RankedTensorType>(op->getResult(0).getType());
    if (op->getNumResults() != 1 || !type || type.getRank() != 4)
      return {};
    Location loc = op->getLoc();
    if (auto pad = dyn_cast<tensor::PadOp>(op);
        pad && pad.getConstantPaddingValue()) {
      Value padding = pad.getConstantPaddingValue();
      if (Operation *constant = padding.getDefiningOp();
          constant && pad->isAncestor(constant))
        padding = rewriter.clone(*constant)->getResult(0);
      return tensor::PadOp::create(
          rewriter, loc, type.clone(applyPermutation(type.getShape(), toLast)),
          get(pad.getSource(), loc), permute(pad.getMixedLowPad()),
          permute(pad.getMixedHighPad()), padding);
    }
    if (auto concat = dyn_cast<tensor::ConcatOp>(op))
      return tensor::ConcatOp::create(
          rewriter, loc, toFirst[concat.getDim()],
          llvm::map_to_vector(concat.getInputs(),
                              [&](Value input) { return get(input, loc); }));
    if (auto fill = dyn_cast<linalg::FillOp>(op))
      return linalg::FillOp::create(rewriter, loc, fill.value(),
                                    createEmpty(fill.output(), toLast, loc))
          .getResult(0);
    auto structured = dyn_cast<linalg::LinalgOp>(op);
    return structured && structured.hasPureTensorSemantics()
               ? moveElementwise(structured)
               : nullptr;
  }

  Value moveElementwise(linalg::LinalgOp op) {
    if (!op.getIndexingMapsArray().back().isIdentity() ||
        isa<linalg::MapOp, linalg::TransposeOp>(*op))
      return {};
    OpBuilder::InsertionGuard guard(rewriter);
    Operation *copy = rewriter.clone(*op);
    rewriter.setInsertionPoint(copy);
    auto generic = dyn_cast<linalg::GenericOp>(copy);
    if (!generic)
      generic =
          *linalg::generalizeNamedOp(rewriter, cast<linalg::LinalgOp>(copy));
    rewriter.setInsertionPoint(generic);
    SmallVector<AffineMap> maps = generic.getIndexingMapsArray();
    auto order = llvm::to_vector_of<unsigned>(toLast);
    for (auto [operand, map] : llvm::zip(generic->getOpOperands(), maps)) {
      if (generic.isDpsInit(&operand) &&
          !generic.payloadUsesValueFromOperand(&operand))
        operand.set(createEmpty(operand.get(), toLast, op.getLoc()));
      else if (generic.isDpsInit(&operand) || twins.contains(operand.get()))
        operand.set(get(operand.get(), op.getLoc()));
      else
        continue;
      map = map.getSubMap(order);
    }
    generic.setIndexingMapsAttr(rewriter.getAffineMapArrayAttr(maps));
    generic.getResult(0).setType(generic.getDpsInits()[0].getType());
    return linalg::interchangeGenericOp(rewriter, generic, order)->getResult(0);
  }

  IRRewriter rewriter;
  DenseMap<Value, Value> twins;
};
} // namespace

namespace {
struct MoveChannelsLast
    : armature::impl::MoveChannelsLastPassBase<MoveChannelsLast> {
  void runOnOperation() override {
    Mover mover(&getContext());
    getOperation().walk([&](Operation *op) { mover.visit(op); });
  }
};
} // namespace
