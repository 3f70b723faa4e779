// Brings the many spellings of quantised weights to the one that contractions
// decode: an elementwise op that computes each weight from a code.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Quantization.h"

#include "armature/Dialect/LinalgUtils.h"
#include "armature/Input/Constants.h"
#include "armature/Input/Interpreter.h"
#include "armature/Input/TableReads.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"

#include <numeric>

using namespace armature;
using linalg::GenericOp;

Value armature::skipReshapes(Value tensor) {
  while (isReshape(tensor.getDefiningOp()))
    tensor = tensor.getDefiningOp()->getOperand(0);
  return tensor;
}

/// `tensor`, which is static, in another shape.
static Value reshape(ImplicitLocOpBuilder &b, Value tensor,
                     ArrayRef<int64_t> shape) {
  auto type = cast<RankedTensorType>(tensor.getType());
  auto all = [](size_t rank) {
    return SmallVector<ReassociationIndices>{
        llvm::to_vector<2>(llvm::seq<int64_t>(rank))};
  };
  tensor = b.createOrFold<tensor::CollapseShapeOp>(tensor, all(type.getRank()));
  return b.createOrFold<tensor::ExpandShapeOp>(type.clone(shape), tensor,
                                               all(shape.size()));
}

/// The op that computes `tensor` from bytes alone, each in its place.
static GenericOp findByteFunction(Value tensor) {
  auto op = skipReshapes(tensor).getDefiningOp<GenericOp>();
  if (!op || !isElementwise(op) || op.getNumDpsInputs() != 1 ||
      op.hasDynamicShape() || op.getNumLoops() == 0)
    return nullptr;
  OpOperand *input = op.getDpsInputOperand(0),
            *output = op.getDpsInitOperand(0);
  auto getOrder = [&](OpOperand *of) {
    return compressDims(op.getMatchingIndexingMap(of), ~getRepeatingLoops(op))
        .dropZeroResults();
  };
  return getElementTypeOrSelf(input->get()).isInteger(8) &&
                 isVisitedOnce(*input) && getOrder(input) == getOrder(output)
             ? op
             : nullptr;
}

/// `function` of each of `bytes`.
static Value apply(ImplicitLocOpBuilder &b, GenericOp function, Value bytes) {
  ArrayRef<int64_t> shape = cast<ShapedType>(bytes.getType()).getShape();
  BodySlice slice(function, function.getBody()->back().getOperand(0));
  Value room = tensor::EmptyOp::create(b, shape, slice.value.getType());
  return GenericOp::create(
             b, room.getType(), bytes, room,
             SmallVector(2, b.getMultiDimIdentityMap(shape.size())),
             SmallVector(shape.size(), utils::IteratorType::parallel),
             [&](OpBuilder &, Location, ValueRange x) {
               linalg::YieldOp::create(b, slice.clone(b, x, {}));
             })
      .getResult(0);
}

/// Whether `low` makes of the low half of a byte what `high` does of the high
/// half, and each ignores the other.
static bool takeHalves(ImplicitLocOpBuilder &b, GenericOp low, GenericOp high) {
  std::array<uint8_t, 256> all;
  std::iota(all.begin(), all.end(), 0);
  Value bytes = arith::ConstantOp::create(
      b, DenseElementsAttr::get(RankedTensorType::get(256, b.getI8Type()),
                                ArrayRef(all)));
  DenseElementsAttr lows = interpret(apply(b, low, bytes)),
                    highs = interpret(apply(b, high, bytes));
  return lows && highs && llvm::all_of(all, [&](uint8_t byte) {
           auto table = lows.getValues<Attribute>();
           return table[byte] == table[byte % 16] &&
                  highs.getValues<Attribute>()[byte] == table[byte / 16];
         });
}

/// The halves of `bytes` in `shape`, one after the other along its last
/// dimension.
static Value splitBytes(ImplicitLocOpBuilder &b, Value bytes,
                        ArrayRef<int64_t> shape, bool highFirst) {
  SmallVector<int64_t> halved(shape);
  halved.back() /= 2;
  unsigned last = shape.size() - 1;
  AffineMap same = b.getMultiDimIdentityMap(shape.size());
  AffineExpr index = b.getAffineDimExpr(last);
  Value pairs = reshape(b, bytes, halved);
  Value room = tensor::EmptyOp::create(b, shape, b.getI8Type());
  return GenericOp::create(
             b, room.getType(), pairs, room,
             ArrayRef{same.replace(index, index.floorDiv(2), last + 1, 0),
                      same},
             SmallVector(shape.size(), utils::IteratorType::parallel),
             [&](OpBuilder &inside, Location loc, ValueRange x) {
               KernelBuilder body(loc, inside);
               Index parity =
                   body.rem(linalg::IndexOp::create(body, last).getResult(), 2);
               linalg::YieldOp::create(
                   body, extractNibble(body, x[0],
                                       highFirst ? body.sub(1, parity) : parity,
                                       /*isSigned=*/false));
             })
      .getResult(0);
}

LogicalResult armature::unstackCodes(RewriterBase &rewriter,
                                     tensor::ConcatOp op) {
  if (op->getNumOperands() != 2 || !llvm::all_equal(op->getOperandTypes()) ||
      !op.getType().hasStaticShape() || op.getType().getNumElements() == 0)
    return failure();
  GenericOp low = findByteFunction(op->getOperand(0)),
            high = findByteFunction(op->getOperand(1));
  Value bytes = low ? skipReshapes(low.getInputs()[0]) : nullptr;
  if (!low || !high || bytes != skipReshapes(high.getInputs()[0]) ||
      !cast<ShapedType>(bytes.getType()).hasStaticShape())
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), op);
  bool highFirst = !takeHalves(b, low, high);
  if (highFirst && !takeHalves(b, high, low))
    return failure();

  // With no reshape behind them, the codes fuse into the op that scales them.
  Value whole = op;
  while (whole.hasOneUse() && isReshape(*whole.user_begin()) &&
         cast<ShapedType>(whole.user_begin()->getResult(0).getType())
             .hasStaticShape())
    whole = whole.user_begin()->getResult(0);
  ArrayRef<int64_t> shape = cast<ShapedType>(whole.getType()).getShape();
  auto half = cast<RankedTensorType>(op->getOperand(0).getType());
  int64_t apart = computeProduct(half.getShape().drop_front(op.getDim()));
  Value codes;
  if (DenseElementsAttr stored = getDenseConstant(bytes)) {
    stored = stored.reshape(
        stored.getType().clone({stored.getNumElements() / apart, apart}));
    stored = unpairNibbles(stored, /*dimension=*/0, highFirst);
    codes = arith::ConstantOp::create(
        b, stored.reshape(stored.getType().clone(shape)));
  } else if (apart == 1 && shape.back() % 2 == 0) {
    codes = splitBytes(b, bytes, shape, highFirst);
  } else {
    return failure();
  }
  rewriter.replaceAllUsesWith(whole, apply(b, highFirst ? high : low, codes));
  return success();
}

LogicalResult armature::unpackConstant(RewriterBase &rewriter, GenericOp op) {
  if (!op.hasPureTensorSemantics() || op.getNumResults() != 1 ||
      op.hasDynamicShape() || op.getNumReductionLoops())
    return failure();
  auto type = cast<ShapedType>(op.getResult(0).getType());
  if (!type.getElementType().isInteger(8) ||
      llvm::none_of(op.getInputs(), [&](Value input) {
        std::optional<ArrayRef<char>> bytes = getConstantData(input);
        return bytes && getElementTypeOrSelf(input).isInteger(8) &&
               int64_t(bytes->size()) * 2 == type.getNumElements();
      }))
    return failure();
  DenseElementsAttr codes = interpret(op.getResult(0));
  if (!codes || !findNibbleSign(codes.getRawData()).has_value())
    return failure();
  rewriter.setInsertionPoint(op);
  rewriter.replaceOpWithNewOp<arith::ConstantOp>(op, codes);
  return success();
}

LogicalResult armature::widenDecoding(RewriterBase &rewriter, GenericOp op) {
  auto widen = dyn_cast<arith::ExtFOp>(op.getBody()->front());
  if (!widen || !isElementwise(op) || op.getNumDpsInputs() != 1 ||
      op.getBody()->back().getOperand(0) != widen || !getInputOf(widen.getIn()))
    return failure();
  auto collapse = op.getInputs()[0].getDefiningOp<tensor::CollapseShapeOp>();
  GenericOp decoding = collapse ? findDecoding(collapse) : nullptr;
  if (!decoding || decoding.getNumResults() != 1 ||
      !isVisitedOnce(*decoding.getDpsInitOperand(0)) ||
      decoding.payloadUsesValueFromOperand(decoding.getDpsInitOperand(0)))
    return failure();
  Operation &yield = decoding.getBody()->back();
  ImplicitLocOpBuilder b(op.getLoc(), &yield);
  Value wide = yieldInstead(
      rewriter, decoding,
      arith::ExtFOp::create(b, widen.getType(), yield.getOperand(0)));
  b.setInsertionPoint(op);
  op->setOperand(0, tensor::CollapseShapeOp::create(
                        b, wide, collapse.getReassociationIndices()));
  widen.getIn().setType(widen.getType());
  rewriter.replaceOp(widen, widen.getIn());
  return success();
}

void armature::decodeGathered(RewriterBase &rewriter, tensor::ExtractOp op) {
  auto type = cast<RankedTensorType>(op.getTensor().getType());
  auto decoding = skipReshapes(op.getTensor()).getDefiningOp<GenericOp>();
  if (!type.hasStaticShape() || !decoding || !isElementwise(decoding) ||
      !isDecodedConstant(decoding.getResult(0)) ||
      !decoding.getIndexingMapsArray().back().isIdentity() ||
      !llvm::all_of(decoding.getIndexingMapsArray(), [](AffineMap map) {
        return map.isProjectedPermutation(/*allowZeroInResults=*/true);
      }))
    return;
  // A table that is read more often than it has elements is better decoded.
  auto gather = dyn_cast<GenericOp>(op->getParentOp());
  if (gather && !gather.hasDynamicShape() &&
      computeProduct(gather.getStaticLoopRanges()) > type.getNumElements())
    return;
  KernelBuilder b(op);
  SmallVector<Index> loops = delinearize(
      b,
      linearize(b, llvm::to_vector_of<Index>(op.getIndices()), type.getShape()),
      decoding.getStaticLoopRanges());
  BodySlice slice(decoding, decoding.getBody()->back().getOperand(0));
  Values elements;
  for (OpOperand *input : slice.operands) {
    auto indices = llvm::map_to_vector(
        decoding.getMatchingIndexingMap(input).getResults(),
        [&](AffineExpr index) {
          auto loop = dyn_cast<AffineDimExpr>(index);
          return b.get(loop ? loops[loop.getPosition()] : 0);
        });
    elements.push_back(
        decoding.isScalar(input)
            ? input->get()
            : tensor::ExtractOp::create(b, input->get(), indices));
  }
  rewriter.replaceOp(op, slice.clone(b, elements, {}));
}

void armature::gatherSlice(RewriterBase &rewriter, tensor::ExtractSliceOp op) {
  // A larger slice is worth the speed of a plain view.
  constexpr int64_t smallShare = 16;
  auto table = op.getSource();
  RankedTensorType type = op.getType();
  if (!getConstantData(table) || !type.hasStaticShape() ||
      op.getOffsets().empty() || !op.hasUnitStride() ||
      type.getNumElements() * smallShare > table.getType().getNumElements() ||
      llvm::none_of(table.getUsers(), [](Operation *user) {
        auto product = dyn_cast<linalg::LinalgOp>(user);
        return product && product.getNumReductionLoops();
      }))
    return;
  ImplicitLocOpBuilder outside(op.getLoc(), op);
  Value room =
      tensor::EmptyOp::create(outside, type.getShape(), type.getElementType());
  rewriter.replaceOp(
      op,
      GenericOp::create(
          outside, type, ValueRange(), room,
          outside.getMultiDimIdentityMap(type.getRank()),
          SmallVector(type.getRank(), utils::IteratorType::parallel),
          [&](OpBuilder &inside, Location loc, ValueRange) {
            KernelBuilder b(loc, inside);
            Values indices;
            int64_t loop = 0;
            for (auto [d, offset] : llvm::enumerate(op.getMixedOffsets()))
              indices.push_back(b.get(
                  b.add(offset,
                        op.getDroppedDims()[d]
                            ? Index(0)
                            : linalg::IndexOp::create(b, loop++).getResult())));
            linalg::YieldOp::create(
                b, tensor::ExtractOp::create(b, table, indices).getResult());
          }));
}
