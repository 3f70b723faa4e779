// Gives convolutions and poolings their channels last, and keeps that layout
// through the ops between them:
//
//     before:  conv_nchw(slice(relu(conv_nchw(x))))
//     after:   transpose(conv_nhwc(slice(relu(conv_nhwc(transpose(x))))))
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature {
#define GEN_PASS_DEF_MOVECHANNELSLASTPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

/// The dimensions of a tensor as they lie in memory, the outermost first.
using Order = SmallVector<int64_t>;

namespace {
/// A tensor's elements in another layout.
struct Twin {
  Value value;
  Order order;
};

/// A reshape's groups of dimensions, in a new order.
struct Regrouping {
  /// The orders of the tensor with fewer dimensions, and of the one with more.
  Order collapsed, expanded;
  SmallVector<ReassociationIndices> groups;

  Regrouping(ArrayRef<ReassociationIndices> old, ArrayRef<int64_t> order)
      : collapsed(order) {
    for (int64_t group : order) {
      auto next = static_cast<int64_t>(expanded.size());
      llvm::append_range(expanded, old[group]);
      llvm::append_range(groups.emplace_back(),
                         llvm::seq<int64_t>(next, expanded.size()));
    }
  }

  /// Each group goes where its first dimension lies in `expandedOrder`.
  static Regrouping follow(ArrayRef<ReassociationIndices> old,
                           ArrayRef<int64_t> expandedOrder) {
    Order order;
    for (int64_t dimension : expandedOrder)
      for (auto [number, group] : llvm::enumerate(old))
        if (group.front() == dimension)
          order.push_back(static_cast<int64_t>(number));
    return {old, order};
  }
};
} // namespace

static RankedTensorType permuteType(Value value, ArrayRef<int64_t> order) {
  auto type = cast<RankedTensorType>(value.getType());
  return type.clone(applyPermutation(type.getShape(), order));
}

static bool keepsRank(Value source, Value result) {
  return cast<ShapedType>(source.getType()).getRank() ==
         cast<ShapedType>(result.getType()).getRank();
}

namespace {
/// Visits ops in order. One that it moves leaves a transpose back to the old
/// layout, which the next looks through and so leaves dead.
class Mover {
public:
  explicit Mover(MLIRContext *context) : rewriter(context) {}

  void visit(Operation *op) {
    if (op->getNumResults() != 1 ||
        !isa<RankedTensorType>(op->getResult(0).getType()))
      return;
    rewriter.setInsertionPoint(op);
    Twin moved = moveWindow(op);
    if (!moved.value) {
      moved.order = followOperands(op);
      if (!moved.order.empty())
        moved.value = moveOther(op, moved.order);
    }
    if (!moved.value)
      return;
    Location loc = op->getLoc();
    moved.value = rewriter.createOrFold<tensor::CastOp>(
        loc, permuteType(op->getResult(0), moved.order), moved.value);
    Value back = moved.value;
    if (!isIdentityPermutation(moved.order)) {
      back = transpose(back, invertPermutationVector(moved.order), loc);
      twins[back] = moved;
    }
    rewriter.replaceOp(op, back);
  }

private:
  Value createEmpty(Value like, ArrayRef<int64_t> order, Location loc) {
    return tensor::EmptyOp::create(
        rewriter, loc, permuteType(like, order),
        llvm::map_to_vector(
            llvm::make_filter_range(
                order,
                [&](int64_t d) {
                  return cast<ShapedType>(like.getType()).isDynamicDim(d);
                }),
            [&](int64_t d) {
              return rewriter.createOrFold<tensor::DimOp>(loc, like, d);
            }));
  }

  Value transpose(Value value, ArrayRef<int64_t> order, Location loc) {
    return linalg::TransposeOp::create(rewriter, loc, value,
                                       createEmpty(value, order, loc), order)
        .getResult()[0];
  }

  /// Whether making `value` again costs less than transposing it.
  static bool isCheap(Value value) {
    Operation *op = value.getDefiningOp();
    if (auto expand = dyn_cast_if_present<tensor::ExpandShapeOp>(op))
      return isCheap(expand.getSrc());
    if (auto insert = dyn_cast_if_present<tensor::InsertSliceOp>(op))
      return insert.getDest().getDefiningOp<linalg::FillOp>();
    auto structured = dyn_cast_if_present<linalg::LinalgOp>(op);
    if (!structured || op->getNumResults() != 1)
      return isa_and_present<tensor::PadOp>(op);
    return isMemoryEffectFree(op) &&
           llvm::all_of(structured.getDpsInputOperands(), [&](OpOperand *in) {
             return structured.getRank(in) <
                    cast<ShapedType>(value.getType()).getRank();
           });
  }

  /// `value` in the given order.
  Value get(Value value, ArrayRef<int64_t> order, Location loc) {
    if (auto twin = twins.find(value); twin != twins.end()) {
      Order rest =
          applyPermutation(invertPermutationVector(twin->second.order), order);
      return isIdentityPermutation(rest)
                 ? twin->second.value
                 : transpose(twin->second.value, rest, loc);
    }
    if (Value moved =
            isCheap(value) ? moveOther(value.getDefiningOp(), order) : nullptr)
      return rewriter.createOrFold<tensor::CastOp>(
          loc, permuteType(value, order), moved);
    return value.getDefiningOp<tensor::EmptyOp>()
               ? createEmpty(value, order, loc)
               : transpose(value, order, loc);
  }

  template <typename From, typename To>
  Twin moveWindowAs(Operation *op, ArrayRef<int64_t> order,
                    ArrayRef<int64_t> filterOrder = {}) {
    auto window = dyn_cast<From>(op);
    if (!window || !window.hasPureTensorSemantics())
      return {};
    // A sum over channels would go from outermost to innermost.
    if (filterOrder.size() == order.size() && getOptions(op).strictFp &&
        isa<FloatType>(getElementTypeOrSelf(op->getResult(0))))
      return {};
    Location loc = op->getLoc();
    SmallVector<Value> inputs = window.getDpsInputs();
    inputs[0] = get(inputs[0], order, loc);
    if (!filterOrder.empty())
      inputs[1] = transpose(inputs[1], filterOrder, loc);
    Value init = get(window.getDpsInits()[0], order, loc);
    return {To::create(rewriter, loc, init.getType(), inputs, init,
                       window.getStrides(), window.getDilations())
                .getResult(0),
            Order(order)};
  }

  Twin moveWindow(Operation *op) {
    using namespace linalg;
    if (!isa<ConvolutionOpInterface>(op))
      return {};
    constexpr int64_t nwc[] = {0, 2, 1}, nhwc[] = {0, 2, 3, 1},
                      ndhwc[] = {0, 2, 3, 4, 1}, nhwgc[] = {0, 3, 4, 1, 2},
                      gfhwc[] = {0, 1, 3, 4, 2};
    for (const Twin &moved :
         {moveWindowAs<Conv1DNcwFcwOp, Conv1DNwcWcfOp>(op, nwc, {2, 1, 0}),
          moveWindowAs<Conv2DNchwFchwOp, Conv2DNhwcFhwcOp>(op, nhwc, nhwc),
          moveWindowAs<Conv2DNchwFchwQOp, Conv2DNhwcFhwcQOp>(op, nhwc, nhwc),
          moveWindowAs<Conv2DNgchwGfchwOp, Conv2DNhwgcGfhwcOp>(op, nhwgc,
                                                               gfhwc),
          moveWindowAs<Conv2DNgchwGfchwQOp, Conv2DNhwgcGfhwcQOp>(op, nhwgc,
                                                                 gfhwc),
          moveWindowAs<Conv3DNcdhwFcdhwOp, Conv3DNdhwcDhwcfOp>(op, ndhwc,
                                                               {2, 3, 4, 1, 0}),
          moveWindowAs<DepthwiseConv1DNcwCwOp, DepthwiseConv1DNwcWcOp>(op, nwc,
                                                                       {1, 0}),
          moveWindowAs<DepthwiseConv2DNchwChwOp, DepthwiseConv2DNhwcHwcOp>(
              op, nhwc, {1, 2, 0}),
          moveWindowAs<PoolingNcwMaxOp, PoolingNwcMaxOp>(op, nwc),
          moveWindowAs<PoolingNcwSumOp, PoolingNwcSumOp>(op, nwc),
          moveWindowAs<PoolingNchwMaxOp, PoolingNhwcMaxOp>(op, nhwc),
          moveWindowAs<PoolingNchwSumOp, PoolingNhwcSumOp>(op, nhwc)})
      if (moved.value)
        return moved;
    return {};
  }

  /// The order of the result of `op` that suits the operands which have moved.
  /// It is empty if none has.
  Order followOperands(Operation *op) {
    Value result = op->getResult(0);
    for (Value operand : op->getOperands()) {
      Order order = twins.lookup(operand).order;
      if (order.empty())
        continue;
      if (auto expand = dyn_cast<tensor::ExpandShapeOp>(op))
        return Regrouping(expand.getReassociationIndices(), order).expanded;
      if (auto collapse = dyn_cast<tensor::CollapseShapeOp>(op))
        return Regrouping::follow(collapse.getReassociationIndices(), order)
            .collapsed;
      // A transpose states the layout that is wanted, unless it only shuffles
      // dimensions that are then merged.
      if (auto shuffle = dyn_cast<linalg::TransposeOp>(op))
        return operand == shuffle.getInput() && result.hasOneUse() &&
                       isa<tensor::CollapseShapeOp>(*result.user_begin())
                   ? applyPermutation(
                         invertPermutationVector(shuffle.getPermutation()),
                         order)
                   : Order();
      if (keepsRank(operand, result))
        return order;
    }
    // Resampling reads whole pixels, which are contiguous in the twin.
    if (auto generic = dyn_cast<linalg::GenericOp>(op))
      for (auto read : generic.getBody()->getOps<tensor::ExtractOp>()) {
        Order order = twins.lookup(read.getTensor()).order;
        if (order.empty() || !keepsRank(read.getTensor(), result))
          continue;
        auto channel =
            read.getIndices()[order.back()].getDefiningOp<linalg::IndexOp>();
        if (channel && static_cast<int64_t>(channel.getDim()) == order.back())
          return order;
      }
    return {};
  }

  /// The result of `op` in the given order, or null.
  Value moveOther(Operation *op, ArrayRef<int64_t> order) {
    Location loc = op->getLoc();
    RankedTensorType type = permuteType(op->getResult(0), order);
    auto permute = [&](const SmallVector<OpFoldResult> &items) {
      return applyPermutation(items, order);
    };
    return TypeSwitch<Operation *, Value>(op)
        .Case([&](tensor::PadOp pad) -> Value {
          Value padding = pad.getConstantPaddingValue();
          if (!padding)
            return {};
          if (Operation *constant = padding.getDefiningOp();
              constant && pad->isAncestor(constant))
            padding = rewriter.clone(*constant)->getResult(0);
          return tensor::PadOp::create(rewriter, loc, type,
                                       get(pad.getSource(), order, loc),
                                       permute(pad.getMixedLowPad()),
                                       permute(pad.getMixedHighPad()), padding);
        })
        .Case([&](tensor::ConcatOp concat) {
          return tensor::ConcatOp::create(
              rewriter, loc, invertPermutationVector(order)[concat.getDim()],
              llvm::map_to_vector(concat.getInputs(), [&](Value input) {
                return get(input, order, loc);
              }));
        })
        .Case([&](tensor::ExtractSliceOp slice) -> Value {
          return tensor::ExtractSliceOp::create(
              rewriter, loc, type, get(slice.getSource(), order, loc),
              permute(slice.getMixedOffsets()), permute(slice.getMixedSizes()),
              permute(slice.getMixedStrides()));
        })
        .Case([&](tensor::InsertSliceOp slice) -> Value {
          if (!keepsRank(slice.getSource(), slice))
            return {};
          Value source = get(slice.getSource(), order, loc);
          return tensor::InsertSliceOp::create(
              rewriter, loc, source, get(slice.getDest(), order, loc),
              permute(slice.getMixedOffsets()), permute(slice.getMixedSizes()),
              permute(slice.getMixedStrides()));
        })
        .Case([&](tensor::ExpandShapeOp expand) -> Value {
          auto moved =
              Regrouping::follow(expand.getReassociationIndices(), order);
          if (moved.expanded != order)
            return {};
          return tensor::ExpandShapeOp::create(
              rewriter, loc, type, get(expand.getSrc(), moved.collapsed, loc),
              moved.groups, permute(expand.getMixedOutputShape()));
        })
        .Case([&](tensor::CollapseShapeOp collapse) {
          Regrouping moved(collapse.getReassociationIndices(), order);
          return tensor::CollapseShapeOp::create(
              rewriter, loc, type, get(collapse.getSrc(), moved.expanded, loc),
              moved.groups);
        })
        .Case([&](linalg::TransposeOp shuffle) {
          return get(shuffle.getInput(),
                     applyPermutation(shuffle.getPermutation(), order), loc);
        })
        .Case([&](linalg::FillOp fill) {
          return linalg::FillOp::create(rewriter, loc, fill.value(),
                                        createEmpty(fill.output(), order, loc))
              .getResult(0);
        })
        .Case([&](linalg::LinalgOp structured) {
          return moveElementwise(structured, order);
        })
        .Default(nullptr);
  }

  Value moveElementwise(linalg::LinalgOp op, ArrayRef<int64_t> order) {
    if (!op.hasPureTensorSemantics() || isa<linalg::MapOp>(*op) ||
        !op.getIndexingMapsArray().back().isIdentity())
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
    for (auto [operand, map] : llvm::zip(generic->getOpOperands(), maps)) {
      Twin twin = twins.lookup(operand.get());
      if (generic.isDpsInit(&operand))
        twin = {generic.payloadUsesValueFromOperand(&operand)
                    ? get(operand.get(), order, op.getLoc())
                    : createEmpty(operand.get(), order, op.getLoc()),
                Order(order)};
      if (!twin.value)
        continue;
      operand.set(twin.value);
      map = map.getSubMap(llvm::to_vector_of<unsigned>(twin.order));
    }
    for (auto read : generic.getBody()->getOps<tensor::ExtractOp>())
      if (Twin twin = twins.lookup(read.getTensor()); twin.value) {
        read.getTensorMutable().assign(twin.value);
        read.getIndicesMutable().assign(applyPermutation(
            SmallVector<Value>(read.getIndices()), twin.order));
      }
    generic.setIndexingMapsAttr(rewriter.getAffineMapArrayAttr(maps));
    generic.getResult(0).setType(generic.getDpsInits()[0].getType());
    return linalg::interchangeGenericOp(rewriter, generic,
                                        llvm::to_vector_of<unsigned>(order))
        ->getResult(0);
  }

  IRRewriter rewriter;
  DenseMap<Value, Twin> twins;
};

struct MoveChannelsLast
    : armature::impl::MoveChannelsLastPassBase<MoveChannelsLast> {
  void runOnOperation() override {
    Mover mover(&getContext());
    getOperation().walk([&](Operation *op) { mover.visit(op); });
  }
};
} // namespace
