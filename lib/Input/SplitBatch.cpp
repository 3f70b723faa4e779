// Runs a TOSA model whose only dynamic size is its batch one sample at a time,
// so that every temporary has a static size.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Tosa/Utils/ConversionUtils.h"

namespace armature {
#define GEN_PASS_DEF_SPLITBATCHPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static bool isBatched(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  return tensor && tensor.getNumDynamicDims() == 1 && tensor.isDynamicDim(0);
}

static bool isBatched(Value value) { return isBatched(value.getType()); }

static RankedTensorType getSampleType(Type type) {
  auto tensor = cast<RankedTensorType>(type);
  SmallVector<int64_t> shape(tensor.getShape());
  shape[0] = 1;
  return tensor.clone(shape);
}

static bool slidesWindow(Operation *op) {
  return isa<tosa::Conv2DOp, tosa::Conv3DOp, tosa::DepthwiseConv2DOp,
             tosa::TransposeConv2DOp, tosa::AvgPool2dOp, tosa::MaxPool2dOp,
             tosa::ResizeOp>(op);
}

static bool isElementwise(Operation *op) {
  return op->hasTrait<OpTrait::tosa::TosaElementwiseOperator>() ||
         isa<tosa::CastOp, tosa::MulOp, tosa::SelectOp>(op);
}

static bool startsWith(Value shape, ArrayRef<int64_t> prefix) {
  SmallVector<int64_t> values;
  return tosa::getConstShapeValues(shape.getDefiningOp(), values) &&
         ArrayRef(values).take_front(prefix.size()) == prefix;
}

/// Whether each sample of the result comes from the same sample of the batched
/// operands, and from nothing else of theirs.
static bool keepsSamplesApart(Operation *op) {
  if (!isa<tosa::TosaDialect>(op->getDialect()) || op->getNumResults() != 1 ||
      !isBatched(op->getResult(0)))
    return false;
  if (isElementwise(op))
    return llvm::all_of(op->getOperands(), [](Value operand) {
      auto type = dyn_cast<RankedTensorType>(operand.getType());
      return isBatched(operand) ||
             (type && (type.getRank() == 0 || type.getDimSize(0) == 1));
    });
  if (auto concat = dyn_cast<tosa::ConcatOp>(op))
    return concat.getAxis() != 0 &&
           llvm::all_of(op->getOperands(),
                        [](Value operand) { return isBatched(operand); });
  if (isa<tosa::MatMulOp>(op))
    return isBatched(op->getOperand(0)) && isBatched(op->getOperand(1));
  if (llvm::any_of(op->getOperands().drop_front(),
                   [](Value operand) { return isBatched(operand); }))
    return false;
  RankedTensorType sample = getSampleType(op->getOperand(0).getType());
  return TypeSwitch<Operation *, bool>(op)
      .Case<tosa::ArgMaxOp, tosa::ReduceAllOp, tosa::ReduceAnyOp,
            tosa::ReduceMaxOp, tosa::ReduceMinOp, tosa::ReduceProductOp,
            tosa::ReduceSumOp, tosa::ReverseOp>(
          [](auto along) { return along.getAxis() != 0; })
      .Case([](tosa::TransposeOp transpose) {
        return transpose.getPerms()[0] == 0;
      })
      .Case(
          [](tosa::PadOp pad) { return startsWith(pad.getPadding(), {0, 0}); })
      .Case([](tosa::SliceOp slice) {
        return startsWith(slice.getStart(), {0}) &&
               startsWith(slice.getSize(), {-1});
      })
      .Case([](tosa::TileOp tile) {
        return startsWith(tile.getMultiples(), {1});
      })
      .Case([&](tosa::ReshapeOp reshape) {
        return startsWith(reshape.getShape(), {-1}) &&
               sample.getNumElements() ==
                   getSampleType(reshape.getType()).getNumElements();
      })
      .Case([&](tosa::RescaleOp rescale) {
        return sample.getRank() > 1 || !rescale.getPerChannel();
      })
      .Case<tosa::TableOp, tosa::IdentityOp>([](auto) { return true; })
      .Default(slidesWindow);
}

static bool isSplittable(func::FuncOp function) {
  if (!function.getBody().hasOneBlock() ||
      llvm::count_if(function.getArguments(),
                     [](Value v) { return isBatched(v); }) != 1 ||
      function.getNumResults() == 0 ||
      !llvm::all_of(function.getResultTypes(),
                    [](Type t) { return isBatched(t); }))
    return false;
  auto isStatic = [](Type type) {
    return !isa<ShapedType>(type) || cast<ShapedType>(type).hasStaticShape();
  };
  return llvm::all_of(function.front().without_terminator(),
                      [&](Operation &op) {
                        if (op.getNumRegions() || !isMemoryEffectFree(&op) ||
                            !llvm::all_of(op.getOperandTypes(), [&](Type type) {
                              return isStatic(type) || isBatched(type);
                            }))
                          return false;
                        return llvm::all_of(op.getOperandTypes(), isStatic)
                                   ? llvm::all_of(op.getResultTypes(), isStatic)
                                   : keepsSamplesApart(&op);
                      });
}

/// Whether the batch passes through one chain of elementwise ops, in samples
/// that fill no vector. The ops fuse into a loop that needs no temporary.
static bool isChainOfShortSamples(func::FuncOp function) {
  constexpr int64_t vectorLanes = 16;
  return llvm::all_of(function.front().without_terminator(), [](Operation &op) {
    return llvm::all_of(op.getResults(), [&](Value result) {
      return !isBatched(result) ||
             ((isElementwise(&op) || isa<tosa::RescaleOp, tosa::TableOp>(op)) &&
              llvm::all_equal(result.getUsers()) &&
              getSampleType(result.getType()).getNumElements() < vectorLanes);
    });
  });
}

static void split(func::FuncOp function) {
  Value input = *llvm::find_if(function.getArguments(),
                               [](Value v) { return isBatched(v); });
  Operation *exit = function.front().getTerminator();
  SmallVector<Operation *> batched;
  for (Operation &op : function.front().without_terminator())
    if (llvm::any_of(op.getResults(), [](Value v) { return isBatched(v); }))
      batched.push_back(&op);

  ImplicitLocOpBuilder b(function.getLoc(), exit);
  Value count = tensor::DimOp::create(b, input, 0);
  auto outputs =
      llvm::map_to_vector(function.getResultTypes(), [&](Type type) -> Value {
        return tensor::EmptyOp::create(b, type, count);
      });
  Value zero = arith::ConstantIndexOp::create(b, 0),
        one = arith::ConstantIndexOp::create(b, 1);
  auto loop = scf::ForOp::create(b, zero, count, one, outputs);
  b.setInsertionPointToStart(loop.getBody());
  // The offsets, sizes and strides of this trip's sample.
  auto getSlice = [&](Value whole) {
    RankedTensorType sample = getSampleType(whole.getType());
    SmallVector<OpFoldResult> offsets(sample.getRank(), b.getIndexAttr(0)),
        strides(sample.getRank(), b.getIndexAttr(1));
    offsets[0] = loop.getInductionVar();
    return std::tuple(offsets,
                      getAsIndexOpFoldResult(b.getContext(), sample.getShape()),
                      strides);
  };

  IRMapping mapping;
  auto [offsets, sizes, strides] = getSlice(input);
  mapping.map(
      input, tensor::ExtractSliceOp::create(b, input, offsets, sizes, strides));
  for (Operation *op : batched) {
    Value result = b.clone(*op, mapping)->getResult(0);
    result.setType(getSampleType(result.getType()));
  }
  SmallVector<Value> next;
  for (auto [result, output] :
       llvm::zip(exit->getOperands(), loop.getRegionIterArgs())) {
    auto [offsets, sizes, strides] = getSlice(output);
    next.push_back(tensor::InsertSliceOp::create(
        b, mapping.lookup(result), output, offsets, sizes, strides));
  }
  scf::YieldOp::create(b, next);
  exit->setOperands(loop.getResults());
  for (Operation *op : llvm::reverse(batched))
    op->erase();
}

namespace {
struct SplitBatch : armature::impl::SplitBatchPassBase<SplitBatch> {
  void runOnOperation() override {
    std::optional<Target> target = findTarget(getOperation());
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      // Where memory is ample, a batch is worth keeping as the rows of a
      // product, unless images already supply enough.
      if (isSplittable(function) && !isChainOfShortSamples(function) &&
          ((target && target->isMProfile()) ||
           llvm::any_of(function.front(),
                        [](Operation &op) { return slidesWindow(&op); }))) {
        armature::remark(function, "the batch runs one sample at a time");
        split(function);
      }
    }
  }
};
} // namespace
