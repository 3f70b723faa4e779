// Rewrites the tensor and linalg ops that neither the planner nor bufferization
// knows in terms of those that they do.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Gathers.h"
#include "Generate.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Passes.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_DECOMPOSEOPSPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static LogicalResult decomposeSoftmax(linalg::SoftmaxOp op,
                                      PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  if (op.hasPureTensorSemantics()) {
    FailureOr<SmallVector<Value>> results = op.decomposeOperation(rewriter);
    if (failed(results))
      return failure();
    rewriter.replaceOp(op,
                       rewriter.createOrFold<tensor::CastOp>(
                           loc, op.getResult()[0].getType(), results->front()));
    return success();
  }
  // The decomposition works on tensors, in the output's own memory. That may be
  // the input: each element is last read where it is first written.
  auto type = cast<ShapedType>(op.getInput().getType());
  auto tensorType =
      RankedTensorType::get(type.getShape(), type.getElementType());
  Value input = op.getInput();
  if (isa<MemRefType>(type))
    input = bufferization::ToTensorOp::create(rewriter, loc, tensorType, input,
                                              /*restrict=*/true);
  Value init = op.getOutput();
  bool toBuffer = isa<MemRefType>(init.getType());
  if (toBuffer)
    init = bufferization::ToTensorOp::create(
        rewriter, loc, memref::getTensorTypeFromMemRefType(init.getType()),
        init, /*restrict=*/true, /*writable=*/true);
  Value result = linalg::SoftmaxOp::create(rewriter, loc, init.getType(), input,
                                           init, op.getDimension())
                     .getResult()[0];
  if (!toBuffer) {
    rewriter.replaceOp(op, result);
    return success();
  }
  rewriter.replaceOpWithNewOp<bufferization::MaterializeInDestinationOp>(
      op, TypeRange(), result, op.getOutput(), /*restrict=*/false,
      /*writable=*/true);
  return success();
}

/// A transpose is faster than a gather, but it may need a padded temporary,
/// which on M-profile would cost a function its fixed size of memory.
template <typename Op>
static bool becomesTranspose(Op op) {
  std::optional<Target> target = findTarget(op);
  return op.getInnerTiles().empty() && ((target && !target->isMProfile()) ||
                                        (op.getSourceType().hasStaticShape() &&
                                         op.getDestType().hasStaticShape()));
}

static LogicalResult decomposePack(linalg::PackOp op,
                                   PatternRewriter &rewriter) {
  bool pads = op.getPaddingValue() != nullptr;
  FailureOr<linalg::LowerPackResult> lowered = failure();
  if (becomesTranspose(op))
    lowered = linalg::lowerPack(rewriter, op);
  if (succeeded(lowered)) {
    // Upstream pads by amounts that it cannot see to be zero.
    if (tensor::PadOp pad = lowered->padOp; !pads) {
      rewriter.setInsertionPoint(pad);
      rewriter.replaceOpWithNewOp<tensor::CastOp>(pad, pad.getType(),
                                                  pad.getSource());
    }
    return success();
  }
  Location loc = op.getLoc();
  auto element = [&](OpBuilder &b, ValueRange indices) -> Value {
    SmallVector<Value> position = indices.take_front(op.getSourceRank());
    for (auto [outer, dim] : llvm::enumerate(op.getOuterDimsPerm()))
      position[dim] = indices[outer];
    Value inside = arith::ConstantIntOp::create(b, loc, 1, 1);
    for (auto [dim, tile, inner] :
         llvm::zip(op.getInnerDimsPos(), op.getMixedTiles(),
                   indices.drop_front(op.getSourceRank()))) {
      Value start = arith::MulIOp::create(
          b, loc, position[dim], getValueOrCreateConstantIndexOp(b, loc, tile));
      position[dim] = arith::AddIOp::create(b, loc, start, inner);
      Value size = tensor::DimOp::create(b, loc, op.getSource(), dim);
      inside = arith::AndIOp::create(
          b, loc, inside,
          arith::CmpIOp::create(b, loc, arith::CmpIPredicate::slt,
                                position[dim], size));
    }
    if (!op.getPaddingValue())
      return tensor::ExtractOp::create(b, loc, op.getSource(), position);
    return scf::IfOp::create(
               b, loc, inside,
               [&](OpBuilder &b, Location) {
                 scf::YieldOp::create(
                     b, loc,
                     tensor::ExtractOp::create(b, loc, op.getSource(), position)
                         .getResult());
               },
               [&](OpBuilder &b, Location) {
                 scf::YieldOp::create(b, loc, op.getPaddingValue());
               })
        .getResult(0);
  };
  rewriter.replaceOp(op, generate(rewriter, loc, op.getDest(), element));
  return success();
}

static LogicalResult decomposeUnpack(linalg::UnPackOp op,
                                     PatternRewriter &rewriter) {
  // Upstream's shortcut for an unpack that only slices assumes that every
  // dimension is tiled.
  bool tilesAll = op.getInnerDimsPos().size() == op.getDestRank();
  if (becomesTranspose(op) &&
      succeeded(linalg::lowerUnPack(rewriter, op, tilesAll)))
    return success();
  Location loc = op.getLoc();
  auto element = [&](OpBuilder &b, ValueRange indices) -> Value {
    SmallVector<Value> position = indices, inner;
    for (auto [dim, tile] :
         llvm::zip(op.getInnerDimsPos(), op.getMixedTiles())) {
      Value size = getValueOrCreateConstantIndexOp(b, loc, tile);
      position[dim] = arith::DivUIOp::create(b, loc, indices[dim], size);
      inner.push_back(arith::RemUIOp::create(b, loc, indices[dim], size));
    }
    if (!op.getOuterDimsPerm().empty())
      applyPermutationToVector(position, op.getOuterDimsPerm());
    position.append(inner);
    return tensor::ExtractOp::create(b, loc, op.getSource(), position);
  };
  rewriter.replaceOp(op, generate(rewriter, loc, op.getDest(), element));
  return success();
}

/// Where in a whole tensor of `rank` dimensions an element of the gathered or
/// scattered slices lies. `slices` indexes that element.
static SmallVector<Value>
locateSliceElement(OpBuilder &b, Location loc,
                   TypedValue<RankedTensorType> coordinates,
                   ArrayRef<int64_t> dims, size_t rank, ValueRange slices) {
  size_t batchRank = coordinates.getType().getRank() - 1;
  ValueRange within = slices.drop_front(batchRank);
  bool keepsUnitDims = within.size() == rank;
  SmallVector<Value> position;
  for (size_t dim = 0, next = 0; dim < rank; ++dim) {
    const int64_t *found = llvm::find(dims, dim);
    if (found == dims.end()) {
      position.push_back(within[next++]);
      continue;
    }
    next += keepsUnitDims;
    SmallVector<Value> at = slices.take_front(batchRank);
    at.push_back(arith::ConstantIndexOp::create(b, loc, found - dims.begin()));
    position.push_back(getValueOrCreateCastToIndexLike(
        b, loc, b.getIndexType(),
        tensor::ExtractOp::create(b, loc, coordinates, at)));
  }
  return position;
}

static LogicalResult decomposeGather(tensor::GatherOp op,
                                     PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  SmallVector<OpFoldResult> sizes =
      tensor::getMixedSizes(rewriter, loc, op.getIndices());
  sizes.pop_back();
  size_t rank = op.getSourceType().getRank();
  bool keepsUnitDims =
      sizes.size() + rank == size_t(op.getResultType().getRank());
  for (auto [dim, size] :
       llvm::enumerate(tensor::getMixedSizes(rewriter, loc, op.getSource())))
    if (!llvm::is_contained(op.getGatherDims(), dim))
      sizes.push_back(size);
    else if (keepsUnitDims)
      sizes.push_back(rewriter.getIndexAttr(1));
  Value init = tensor::EmptyOp::create(rewriter, loc, sizes,
                                       op.getResultType().getElementType());
  rewriter.replaceOp(
      op, generate(rewriter, loc, init,
                   [&](OpBuilder &b, ValueRange indices) -> Value {
                     return tensor::ExtractOp::create(
                         b, loc, op.getSource(),
                         locateSliceElement(b, loc, op.getIndices(),
                                            op.getGatherDims(), rank, indices));
                   }));
  return success();
}

static LogicalResult decomposeScatter(tensor::ScatterOp op,
                                      PatternRewriter &rewriter) {
  Location loc = op.getLoc();
  SmallVector<Value> sizes = getValueOrCreateConstantIndexOp(
      rewriter, loc, tensor::getMixedSizes(rewriter, loc, op.getSource()));
  SmallVector<Value> zeros(sizes.size(),
                           arith::ConstantIndexOp::create(rewriter, loc, 0));
  SmallVector<Value> ones(sizes.size(),
                          arith::ConstantIndexOp::create(rewriter, loc, 1));
  auto insert = [&](OpBuilder &b, Location, ValueRange indices,
                    ValueRange dest) -> scf::ValueVector {
    Value element = tensor::ExtractOp::create(b, loc, op.getSource(), indices);
    return {tensor::InsertOp::create(
        b, loc, element, dest[0],
        locateSliceElement(b, loc, op.getIndices(), op.getScatterDims(),
                           op.getDestType().getRank(), indices))};
  };
  rewriter.replaceOp(op, scf::buildLoopNest(rewriter, loc, zeros, sizes, ones,
                                            op.getDest(), insert)
                             .results);
  return success();
}

static LogicalResult decomposeBitcast(tensor::BitcastOp op,
                                      PatternRewriter &rewriter) {
  if (!op.getSource().getType().hasRank())
    return failure();
  Location loc = op.getLoc();
  Type element = op.getType().getElementType();
  Value init = tensor::EmptyOp::create(
      rewriter, loc, tensor::getMixedSizes(rewriter, loc, op.getSource()),
      element);
  Value result = generate(
      rewriter, loc, init,
      [&](OpBuilder &b, ValueRange known) {
        Value in = known.back();
        // `arith.bitcast` knows only signless integers.
        auto signless = [&](Type type) {
          return type.isInteger()
                     ? b.getIntegerType(type.getIntOrFloatBitWidth())
                     : type;
        };
        auto retype = [&](Value value, Type type) {
          return value.getType() == type
                     ? value
                     : UnrealizedConversionCastOp::create(b, loc, type, value)
                           .getResult(0);
        };
        return retype(
            arith::BitcastOp::create(b, loc, signless(element),
                                     retype(in, signless(in.getType()))),
            element);
      },
      op.getSource());
  rewriter.replaceOpWithNewOp<tensor::CastOp>(op, op.getType(), result);
  return success();
}

/// A branch between two tensors folds to a select. Their shapes may differ, so
/// it must not become an elementwise op.
static LogicalResult restoreBranch(arith::SelectOp op,
                                   PatternRewriter &rewriter) {
  auto type = dyn_cast<TensorType>(op.getType());
  if (!type || type.hasStaticShape() ||
      !op.getCondition().getType().isInteger(1))
    return failure();
  auto yield = [](Value value) {
    return [value](OpBuilder &b, Location loc) {
      scf::YieldOp::create(b, loc, value);
    };
  };
  rewriter.replaceOpWithNewOp<scf::IfOp>(op, op.getCondition(),
                                         yield(op.getTrueValue()),
                                         yield(op.getFalseValue()));
  return success();
}

namespace {
struct DecomposeOps : armature::impl::DecomposeOpsPassBase<DecomposeOps> {
  void runOnOperation() override {
    RewritePatternSet patterns(&getContext());
    patterns.add(decomposeSoftmax);
    patterns.add(decomposePack);
    patterns.add(decomposeUnpack);
    patterns.add(decomposeGather);
    patterns.add(decomposeScatter);
    patterns.add(decomposeBitcast);
    patterns.add(inlineCounter);
    patterns.add(restoreBranch, /*benefit=*/2);
    linalg::populateElementwiseToLinalgConversionPatterns(patterns);
    linalg::populateSimplifyDepthwiseConvPatterns(patterns);
    linalg::populateDecomposeWinogradOpsPatterns(patterns);
    (void)applyPatternsGreedily(getOperation(), std::move(patterns));
  }
};
} // namespace
