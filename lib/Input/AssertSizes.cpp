// Checks at run time what the verifier cannot: that the dynamic sizes of each
// op agree, and that each window and slice lies within its tensor.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HoistAssertions.h"
#include "armature/Input/Guards.h"
#include "armature/Input/Passes.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/Affine/Utils.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace armature {
#define GEN_PASS_DEF_ASSERTSIZESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;
using Predicate = arith::CmpIPredicate;

static bool isRanked(Value value) {
  return isa<RankedTensorType, MemRefType>(value.getType());
}

static int64_t getRank(Value value) {
  return cast<ShapedType>(value.getType()).getRank();
}

static bool isElementwise(Operation *op) {
  // A choice between whole tensors, as a branch folds to, may have two shapes.
  if (auto select = dyn_cast<arith::SelectOp>(op))
    return isa<TensorType>(select.getCondition().getType());
  return OpTrait::hasElementwiseMappableTraits(op) &&
         isa<TensorType>(op->getResult(0).getType());
}

/// Whether a size or position of `op` is beyond the verifier's sight.
static bool hasDynamicSizes(Operation *op) {
  auto isDynamic = [](Type type) {
    auto shaped = dyn_cast<ShapedType>(type);
    return shaped ? !shaped.hasStaticShape() : type.isIndex();
  };
  return llvm::any_of(op->getOperandTypes(), isDynamic) ||
         llvm::any_of(op->getResultTypes(), isDynamic);
}

static Value getShapeSource(Value tensor);

/// The first value of what `loop` carries in `argument`, if every trip leaves
/// its shape as it was.
static Value getUnchangedInit(scf::ForOp loop, BlockArgument argument) {
  Value next = loop.getTiedLoopYieldedValue(argument)->get();
  while (isa_and_present<OpResult>(next))
    next = getShapeSource(next);
  return next == argument ? loop.getTiedLoopInit(argument)->get() : nullptr;
}

/// An earlier tensor that has the shape of `tensor`, or null.
static Value getShapeSource(Value tensor) {
  if (auto argument = dyn_cast<BlockArgument>(tensor)) {
    Operation *owner = argument.getOwner()->getParentOp();
    if (auto loop = dyn_cast<scf::ForallOp>(owner))
      return loop.getTiedOpOperand(argument)->get();
    auto loop = dyn_cast<scf::ForOp>(owner);
    return loop ? getUnchangedInit(loop, argument) : nullptr;
  }
  auto result = cast<OpResult>(tensor);
  Operation *op = result.getOwner();
  if (auto loop = dyn_cast<scf::ForOp>(op))
    return getUnchangedInit(
        loop, loop.getTiedLoopRegionIterArg(loop.getTiedLoopInit(result)));
  if (auto writer = dyn_cast<DestinationStyleOpInterface>(op))
    return writer.getTiedOpOperand(result)->get();
  if (isa<tensor::CastOp, bufferization::ToTensorOp>(op) || isElementwise(op))
    for (Value operand : op->getOperands())
      if (isRanked(operand))
        return operand;
  return nullptr;
}

namespace {
/// Visits the ops of a function in order. It traces each size to its origin,
/// because a fold may give the tensors on the way the sizes that they should
/// have, and a check of those would always pass.
class SizeChecker {
public:
  explicit SizeChecker(Operation *function)
      : b(function->getLoc(), function->getContext()) {}

  void visit(Operation *op) {
    // An `scf.forall`'s terminator may hold nothing else.
    b.setInsertionPoint(
        isa<tensor::ParallelInsertSliceOp>(op) ? op->getParentOp() : op);
    b.setLoc(op->getLoc());
    current = op;
    TypeSwitch<Operation *>(op)
        .Case([&](tensor::DimOp dim) { resolve(dim); })
        .Case<linalg::LinalgOp, linalg::PackOp, linalg::UnPackOp,
              tensor::CastOp, tensor::EmptyOp, tensor::ExpandShapeOp,
              tensor::PadOp, tensor::ReshapeOp, tensor::ScatterOp>(
            [&](auto op) { check(op); })
        .Case([&](tensor::ExtractSliceOp slice) {
          checkSlice(slice, slice.getSource());
        })
        .Case<tensor::InsertSliceOp, tensor::ParallelInsertSliceOp>(
            [&](auto slice) { checkInsertion(slice); })
        .Case([&](tensor::ConcatOp concat) { checkConcat(concat.getDim()); })
        .Case([&](tosa::ConcatOp concat) { checkConcat(concat.getAxis()); })
        .Case([&](tosa::GatherOp gather) {
          if (llvm::all_of(op->getOperands(), isRanked))
            requireEqual(getSize(gather.getValues(), 0),
                         getSize(gather.getIndices(), 0));
        })
        .Default([&](Operation *) {
          if (isa<linalg::SoftmaxOp, bufferization::MaterializeInDestinationOp>(
                  op) ||
              isElementwise(op))
            requireSameShapes(op->getOperands());
        });
  }

private:
  Value constant(int64_t number) {
    return arith::ConstantIndexOp::create(b, number);
  }

  Value asValue(OpFoldResult size) {
    return getValueOrCreateConstantIndexOp(b, b.getLoc(), size);
  }

  template <typename Op>
  Value apply(Value lhs, Value rhs) {
    return b.createOrFold<Op>(lhs, rhs);
  }

  Value test(Predicate predicate, Value lhs, Value rhs) {
    return b.createOrFold<arith::CmpIOp>(predicate, lhs, rhs);
  }

  void resolve(tensor::DimOp op) {
    std::optional<int64_t> dim = op.getConstantIndex();
    if (!dim || !isRanked(op.getSource()) || *dim < 0 ||
        *dim >= getRank(op.getSource()))
      return;
    op.replaceAllUsesWith(getSize(op.getSource(), *dim));
  }

  Value readSize(tensor::ReshapeOp op, int64_t dim) {
    return getValueOrCreateCastToIndexLike(
        b, b.getLoc(), b.getIndexType(),
        b.createOrFold<tensor::ExtractOp>(op.getShape(), constant(dim)));
  }

  /// Computes a size of `tensor`, whose shape no earlier tensor has.
  Value computeSize(Value tensor, int64_t dim) {
    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointAfterValue(tensor);
    Operation *op = tensor.getDefiningOp();
    if (auto reshape = dyn_cast_if_present<tensor::ReshapeOp>(op))
      return readSize(reshape, dim);
    if (op && isa<tensor::TensorDialect>(op->getDialect())) {
      Operation *next = op->getNextNode();
      ReifiedRankedShapedTypeDims shapes;
      if (succeeded(reifyResultShapes(b, op, shapes))) {
        // This use follows the size as the operands' sizes are resolved.
        auto size =
            arith::AddIOp::create(b, asValue(shapes[0][dim]), constant(0));
        for (Operation *made = op->getNextNode(); made != next;
             made = made->getNextNode())
          if (auto operandSize = dyn_cast<tensor::DimOp>(made);
              operandSize && operandSize.getSource() != tensor) {
            b.setInsertionPoint(made);
            resolve(operandSize);
          }
        return size.getLhs();
      }
    }
    return linalg::createOrFoldDimOp(b, b.getLoc(), tensor, dim);
  }

  Value getSize(Value tensor, int64_t dim) {
    Value origin = tensor, size;
    while (!(size = sizes.lookup({origin, dim}))) {
      if (auto type = cast<ShapedType>(origin.getType());
          !type.isDynamicDim(dim))
        return constant(type.getDimSize(dim));
      Value source = getShapeSource(origin);
      if (!source) {
        size = computeSize(origin, dim);
        break;
      }
      origin = source;
    }
    sizes[{origin, dim}] = size;
    return sizes[{tensor, dim}] = size;
  }

  void require(Value condition, StringRef problem) {
    if (matchPattern(condition, m_One()))
      return;
    cf::AssertOp::create(
        b, condition,
        (current->getName().getStringRef() + ": " + problem).str())
        ->setAttr(sizesAgreeAttrName, b.getUnitAttr());
  }

  void requireEqual(Value lhs, Value rhs) {
    require(test(Predicate::eq, lhs, rhs), "sizes disagree");
  }

  void requireNonNegative(Value size) {
    if (!size.getDefiningOp<ShapedDimOpInterface>())
      require(test(Predicate::sge, size, constant(0)), "a size is negative");
  }

  void requireInside(Value index, Value size, Value isEmpty) {
    require(apply<arith::OrIOp>(test(Predicate::ult, index, size), isEmpty),
            "out of bounds");
  }

  void requireSameShapes(ValueRange values, int64_t exceptDim = -1) {
    SmallVector<Value> tensors = llvm::filter_to_vector(values, isRanked);
    for (size_t i = 1; i < tensors.size(); ++i)
      for (int64_t dim :
           llvm::seq(std::min(getRank(tensors[0]), getRank(tensors[i]))))
        if (dim != exceptDim)
          requireEqual(getSize(tensors[0], dim), getSize(tensors[i], dim));
  }

  /// Checks every element that `index` reaches as the loops run.
  void checkEachStep(AffineExpr index, Value size, ArrayRef<Value> loops,
                     Value isEmpty) {
    OpBuilder::InsertionGuard guard(b);
    SmallVector<Value> steps(loops.size(), constant(0));
    for (auto [loop, trips] : llvm::enumerate(loops)) {
      if (!index.isFunctionOfDim(loop))
        continue;
      auto each = scf::ForOp::create(b, steps[loop], trips, constant(1));
      steps[loop] = each.getInductionVar();
      b.setInsertionPointToStart(each.getBody());
    }
    requireInside(affine::expandAffineExpr(b, b.getLoc(), index, steps, {}),
                  size, isEmpty);
  }

  /// Checks the first and last elements, where those are the extremes.
  void checkWindow(AffineExpr index, Value size, ArrayRef<Value> loops,
                   Value isEmpty) {
    bool isGroup = index.getKind() == AffineExprKind::FloorDiv &&
                   isa<AffineDimExpr>(cast<AffineBinaryOpExpr>(index).getLHS());
    if (!isLinear(index) && !isGroup)
      return checkEachStep(index, size, loops, isEmpty);
    auto at = [&](std::optional<size_t> advanced) {
      SmallVector<int64_t> position(loops.size());
      if (advanced)
        position[*advanced] = 1;
      return AffineMap::get(loops.size(), 0, index).compose(position)[0];
    };
    SmallVector<Value> low(loops.size(), constant(0)), high = low;
    for (auto [loop, trips] : llvm::enumerate(loops)) {
      if (!index.isFunctionOfDim(loop))
        continue;
      Value last = apply<arith::SubIOp>(trips, constant(1));
      (at(loop) < at({}) ? low : high)[loop] = last;
      // A huge count could wrap the index round into the bounds.
      if (isLinear(index))
        requireInside(last, size, isEmpty);
    }
    for (ArrayRef<Value> corner : {ArrayRef(low), ArrayRef(high)})
      requireInside(affine::expandAffineExpr(b, b.getLoc(), index, corner, {}),
                    size, isEmpty);
  }

  void check(linalg::LinalgOp op) {
    if (!op.hasDynamicShape())
      return;
    SmallVector<Value> loops(op.getNumLoops());
    SmallVector<std::pair<AffineExpr, Value>> windows;
    for (OpOperand &operand : op->getOpOperands()) {
      if (!isRanked(operand.get()))
        continue;
      AffineMap map = op.getMatchingIndexingMap(&operand);
      for (auto [dim, index] : llvm::enumerate(map.getResults())) {
        Value size = getSize(operand.get(), dim);
        auto loop = dyn_cast<AffineDimExpr>(index);
        if (!loop)
          windows.emplace_back(index, size);
        else if (Value &trips = loops[loop.getPosition()])
          requireEqual(trips, size);
        else
          trips = size;
      }
    }
    if (windows.empty())
      return;
    Value isEmpty = arith::ConstantIntOp::create(b, 0, 1);
    for (Value trips : loops)
      isEmpty =
          apply<arith::OrIOp>(isEmpty, test(Predicate::eq, trips, constant(0)));
    for (auto [index, size] : windows)
      checkWindow(index, size, loops, isEmpty);
  }

  /// `isExact` says that the tiles hold no padding.
  template <typename Op>
  void checkTiles(Op op, Value plain, Value packed, bool isExact) {
    int64_t rank = getRank(plain);
    SmallVector<Value> room(rank);
    for (int64_t outer : llvm::seq(rank))
      room[op.getOuterDimsPerm().empty() ? outer
                                         : op.getOuterDimsPerm()[outer]] =
          getSize(packed, outer);
    for (auto [inner, dim, tile] :
         llvm::enumerate(op.getInnerDimsPos(), op.getMixedTiles())) {
      requireEqual(asValue(tile), getSize(packed, rank + inner));
      room[dim] = apply<arith::MulIOp>(room[dim], asValue(tile));
    }
    for (int64_t dim : llvm::seq(rank)) {
      bool isPadded = !isExact && llvm::is_contained(op.getInnerDimsPos(), dim);
      require(test(isPadded ? Predicate::ule : Predicate::eq,
                   getSize(plain, dim), room[dim]),
              "sizes disagree");
    }
  }

  void check(linalg::PackOp op) {
    checkTiles(op, op.getSource(), op.getDest(), !op.getPaddingValue());
  }

  void check(linalg::UnPackOp op) {
    checkTiles(op, op.getDest(), op.getSource(), /*isExact=*/false);
  }

  void check(tensor::CastOp op) {
    auto type = dyn_cast<RankedTensorType>(op.getType());
    if (!type)
      return;
    Value source = op.getSource();
    if (auto earlier = source.getDefiningOp<tensor::CastOp>();
        earlier && !isRanked(source))
      source = earlier.getSource();
    requireEqual(b.createOrFold<tensor::RankOp>(source),
                 constant(type.getRank()));
    if (isRanked(source) && getRank(source) != type.getRank())
      return;
    for (auto [dim, size] : llvm::enumerate(type.getShape()))
      if (ShapedType::isStatic(size))
        requireEqual(isRanked(source) ? getSize(source, dim)
                                      : tensor::DimOp::create(b, source, dim),
                     constant(size));
  }

  void check(tensor::EmptyOp op) {
    for (Value size : op.getDynamicSizes())
      requireNonNegative(size);
  }

  void check(tensor::ExpandShapeOp op) {
    SmallVector<OpFoldResult> shape = op.getMixedOutputShape();
    for (auto [dim, group] : llvm::enumerate(op.getReassociationIndices())) {
      Value count = constant(1);
      for (int64_t member : group) {
        requireNonNegative(asValue(shape[member]));
        count = apply<arith::MulIOp>(count, asValue(shape[member]));
      }
      requireEqual(getSize(op.getSrc(), dim), count);
    }
  }

  void check(tensor::ReshapeOp op) {
    if (!isRanked(op.getSource()) || !isRanked(op))
      return;
    Value before = constant(1), after = before;
    for (int64_t dim : llvm::seq(getRank(op.getSource())))
      before = apply<arith::MulIOp>(before, getSize(op.getSource(), dim));
    for (auto [dim, stated] : llvm::enumerate(op.getType().getShape())) {
      Value size =
          ShapedType::isStatic(stated) ? constant(stated) : readSize(op, dim);
      requireNonNegative(size);
      after = apply<arith::MulIOp>(after, size);
    }
    requireEqual(before, after);
  }

  void check(tensor::PadOp op) {
    for (auto [dim, low, high] :
         llvm::enumerate(op.getMixedLowPad(), op.getMixedHighPad())) {
      requireNonNegative(asValue(low));
      requireNonNegative(asValue(high));
      Value padding = apply<arith::AddIOp>(asValue(low), asValue(high));
      if (!op.getType().isDynamicDim(dim))
        requireEqual(
            apply<arith::AddIOp>(getSize(op.getSource(), dim), padding),
            getSize(op, dim));
    }
  }

  /// The source has a slice of the destination for each row of coordinates.
  void check(tensor::ScatterOp op) {
    Value source = op.getSource(), dest = op.getDest();
    int64_t next = 0;
    for (; next + 1 < getRank(op.getIndices()); ++next)
      requireEqual(getSize(source, next), getSize(op.getIndices(), next));
    bool keepsUnitDims = next + getRank(dest) == getRank(source);
    for (int64_t dim : llvm::seq(getRank(dest))) {
      if (llvm::is_contained(op.getScatterDims(), dim))
        next += keepsUnitDims;
      else
        requireEqual(getSize(source, next++), getSize(dest, dim));
    }
  }

  void checkConcat(int64_t axis) {
    Value result = current->getResult(0);
    if (!isRanked(result) || !llvm::all_of(current->getOperands(), isRanked))
      return;
    requireSameShapes(current->getOperands(), axis);
    for (auto [dim, size] :
         llvm::enumerate(cast<ShapedType>(result.getType()).getShape())) {
      if (ShapedType::isDynamic(size))
        continue;
      Value total = getSize(current->getOperand(0), dim);
      if (int64_t(dim) == axis)
        for (Value part : current->getOperands().drop_front())
          total = apply<arith::AddIOp>(total, getSize(part, dim));
      requireEqual(total, constant(size));
    }
  }

  void checkSlice(OffsetSizeAndStrideOpInterface op, Value whole) {
    for (auto [dim, offset, size, stride] : llvm::enumerate(
             op.getMixedOffsets(), op.getMixedSizes(), op.getMixedStrides())) {
      Value first = asValue(offset), count = asValue(size),
            bound = getSize(whole, dim);
      if (count == bound && isZeroInteger(offset) && isOneInteger(stride))
        continue;
      requireNonNegative(count);
      Value isEmpty = test(Predicate::eq, count, constant(0));
      Value span = apply<arith::MulIOp>(
          apply<arith::SubIOp>(count, constant(1)), asValue(stride));
      requireInside(first, bound, isEmpty);
      if (!isZeroInteger(span))
        requireInside(apply<arith::AddIOp>(first, span), bound, isEmpty);
    }
  }

  template <typename Insert>
  void checkInsertion(Insert op) {
    checkSlice(op, op.getDest());
    // The verifier has paired each dynamic size with a dynamic dimension.
    auto stated = op.getSizes().begin();
    for (auto [dim, size] : llvm::enumerate(op.getSourceType().getShape()))
      if (ShapedType::isDynamic(size))
        requireEqual(getSize(op.getSource(), dim), *stated++);
  }

  ImplicitLocOpBuilder b;
  Operation *current = nullptr;
  DenseMap<std::pair<Value, int64_t>, Value> sizes;
};

struct AssertSizes : armature::impl::AssertSizesPassBase<AssertSizes> {
  void runOnOperation() override {
    auto function = dyn_cast<func::FuncOp>(getOperation());
    if (!function || !hasTensors(function.getFunctionType()))
      return;
    SmallVector<Operation *> ops;
    function.walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (hasDynamicSizes(op))
        ops.push_back(op);
    });
    SizeChecker checker(function);
    for (Operation *op : ops)
      checker.visit(op);
    hoistSizeAssertions(function);
  }
};
} // namespace
