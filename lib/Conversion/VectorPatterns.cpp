// The lowerings of vector ops that upstream lacks.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "VectorPatterns.h"

#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "armature/Dialect/VectorUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace armature;

/// Splits a memory op on an n-D vector into one for each row. A gather or
/// scatter keeps its base; the others move it to the row.
template <typename Op>
static LogicalResult unrollRows(Op op, PatternRewriter &rewriter) {
  VectorType type = op.getVectorType();
  if (type.getRank() < 2 || type.getScalableDims().front() ||
      !isa<MemRefType>(op.getBase().getType()) ||
      isa<VectorType>(op.getBase().getType().getElementType()))
    return failure();
  Location loc = op.getLoc();
  Value result =
      op->getNumResults() ? ub::PoisonOp::create(rewriter, loc, type) : Value();
  for (int64_t row = 0; row < type.getDimSize(0); ++row) {
    SmallVector<Value> operands = op->getOperands();
    for (Value &operand : operands)
      if (isa<VectorType>(operand.getType()))
        operand = vector::ExtractOp::create(rewriter, loc, operand, row);
    if constexpr (!llvm::is_one_of<Op, vector::ScatterOp,
                                   vector::GatherOp>::value) {
      OperandRange indices = op.getIndices();
      if (indices.size() >= size_t(type.getRank())) {
        Value &index = operands[indices.getBeginOperandIndex() +
                                indices.size() - type.getRank()];
        index = rewriter.createOrFold<arith::AddIOp>(
            loc, index, arith::ConstantIndexOp::create(rewriter, loc, row));
      }
    }
    SmallVector<Type, 1> types(
        op->getNumResults(), VectorType(VectorType::Builder(type).dropDim(0)));
    Operation *part = clone(rewriter, op, types, operands);
    // Only the first row has the whole's alignment.
    part->removeAttr("alignment");
    if (result)
      result = vector::InsertOp::create(rewriter, loc, part->getResult(0),
                                        result, row);
  }
  rewriter.replaceOp(op, result ? ValueRange(result) : ValueRange());
  return success();
}

/// A memref gives a whole byte to each integer of under 8 bits, where LLVM
/// would pack a vector of them.
template <typename Op>
static LogicalResult accessAsBytes(Op op, PatternRewriter &rewriter) {
  VectorType type = op.getVectorType();
  auto buffer = dyn_cast<MemRefType>(op.getBase().getType());
  if (type.getRank() != 1 || type.isScalable() || !buffer ||
      !buffer.getElementType().isSignlessInteger() ||
      buffer.getElementTypeBitWidth() >= 8)
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  VectorType bytes = type.clone(b.getI8Type());
  SmallVector<Value> operands = op->getOperands();
  OperandRange indices = op.getIndices();
  Value address = AddressOp::create(b, op.getBase(), indices);
  operands[op.getBaseMutable().getOperandNumber()] = ViewOp::create(
      b, MemRefType::get({ShapedType::kDynamic}, b.getI8Type()), address);
  Value *first = operands.begin() + op.getBaseMutable().getOperandNumber() + 1;
  operands.insert(operands.erase(first, first + indices.size()),
                  arith::ConstantIndexOp::create(b, 0));
  if constexpr (!std::is_same_v<Op, vector::LoadOp>) {
    Value &data = std::is_same_v<Op, vector::StoreOp> ? operands.front()
                                                      : operands.back();
    data = arith::ExtUIOp::create(b, bytes, data);
  }
  Operation *wide =
      clone(b, op, SmallVector<Type>(op->getNumResults(), bytes), operands);
  if (op->getNumResults())
    rewriter.replaceOpWithNewOp<arith::TruncIOp>(op, type, wide->getResult(0));
  else
    rewriter.eraseOp(op);
  return success();
}

/// LLVM cannot select a masked access of a single lane for MVE.
template <typename Op>
static LogicalResult branchOnLane(Op op, PatternRewriter &rewriter) {
  VectorType type = op.getVectorType();
  if (type.getRank() != 1 || type.isScalable() || type.getNumElements() != 1)
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  constexpr bool loads = std::is_same_v<Op, vector::MaskedLoadOp>;
  auto branch = scf::IfOp::create(b, op->getResultTypes(),
                                  vector::ExtractOp::create(b, op.getMask(), 0),
                                  /*withElseRegion=*/loads);
  b.setInsertionPointToStart(branch.thenBlock());
  if constexpr (loads) {
    Value lane = vector::LoadOp::create(b, type, op.getBase(), op.getIndices());
    scf::YieldOp::create(b, lane);
    b.setInsertionPointToStart(branch.elseBlock());
    scf::YieldOp::create(b, op.getPassThru());
  } else {
    vector::StoreOp::create(b, op.getValueToStore(), op.getBase(),
                            op.getIndices());
  }
  rewriter.replaceOp(op, branch);
  return success();
}

/// LLVM can index only the lanes of a row at run time, so a row is chosen by
/// trying each.
template <typename Op>
static LogicalResult selectRow(Op op, PatternRewriter &rewriter) {
  VectorType type;
  if constexpr (std::is_same_v<Op, vector::ExtractOp>)
    type = op.getSourceVectorType();
  else
    type = op.getDestVectorType();
  SmallVector<OpFoldResult> position = op.getMixedPosition();
  int64_t dim =
      llvm::find_if(position, llvm::IsaPred<Value>) - position.begin();
  if (dim == int64_t(position.size()) || dim + 1 == type.getRank() ||
      type.getScalableDims()[dim])
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  auto wanted = cast<Value>(position[dim]);
  Value result;
  for (int64_t row = 0; row < type.getDimSize(dim); ++row) {
    position[dim] = b.getIndexAttr(row);
    Value candidate;
    if constexpr (std::is_same_v<Op, vector::ExtractOp>)
      candidate = Op::create(b, op.getSource(), position);
    else
      candidate = Op::create(b, op.getValueToStore(), op.getDest(), position);
    Value isWanted =
        arith::CmpIOp::create(b, arith::CmpIPredicate::eq, wanted,
                              arith::ConstantIndexOp::create(b, row));
    result = result ? arith::SelectOp::create(b, isWanted, candidate, result)
                    : candidate;
  }
  rewriter.replaceOp(op, result);
  return success();
}

/// Compares lane numbers in 32 bits, which holds any bound once it is clamped.
static LogicalResult materializeMask(vector::CreateMaskOp op,
                                     PatternRewriter &rewriter) {
  VectorType type = op.getType();
  if (type.getRank() != 1 || type.isScalable())
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  int32_t lanes = type.getNumElements();
  Value bound = arith::MaxSIOp::create(b, op.getOperand(0),
                                       arith::ConstantIndexOp::create(b, 0));
  bound = arith::MinSIOp::create(b, bound,
                                 arith::ConstantIndexOp::create(b, lanes));
  Value numbers = arith::ConstantOp::create(
      b, b.getI32VectorAttr(llvm::to_vector(llvm::seq(lanes))));
  bound = vector::BroadcastOp::create(
      b, numbers.getType(),
      arith::IndexCastOp::create(b, b.getI32Type(), bound));
  rewriter.replaceOpWithNewOp<arith::CmpIOp>(op, arith::CmpIPredicate::slt,
                                             numbers, bound);
  return success();
}

/// Not every one of upstream's patterns widens a contraction's factors.
static LogicalResult widenFactors(vector::ContractionOp op,
                                  PatternRewriter &rewriter) {
  Type wide = getElementTypeOrSelf(op.getAcc());
  if (op.isMasked())
    rewriter.setInsertionPoint(op.getMaskingOp());
  for (OpOperand &factor : op->getOpOperands().take_front(2)) {
    auto type = cast<VectorType>(factor.get().getType());
    if (type.getElementType() == wide || !wide.isIntOrFloat() ||
        !type.getElementType().isIntOrFloat())
      continue;

    if (isa<FloatType>(wide) != isa<FloatType>(type.getElementType()) ||
        wide.getIntOrFloatBitWidth() <= type.getElementTypeBitWidth())
      continue;
    ImplicitLocOpBuilder b(op.getLoc(), rewriter);
    Value widened = extendFactor(b, factor.get(), wide);
    rewriter.modifyOpInPlace(op, [&] { factor.set(widened); });
    return success();
  }
  return failure();
}

/// Serves the contractions that upstream's patterns do not: it forms every
/// product, and reduces them.
static LogicalResult reduceProducts(vector::ContractionOp op,
                                    PatternRewriter &rewriter) {
  Type element = getElementTypeOrSelf(op.getAcc());
  if (op.getLhsType().isScalable() || op.getRhsType().isScalable() ||
      op.getLhsType().getElementType() != element ||
      op.getRhsType().getElementType() != element)
    return failure();
  Operation *root = op.isMasked() ? op.getMaskingOp() : op.getOperation();
  rewriter.setInsertionPoint(root);
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  SmallVector<int64_t> bounds;
  op.getIterationBounds(bounds);
  // The loops that `map` leaves out, and then its own.
  auto listLoops = [&](AffineMap map) {
    auto loops = llvm::filter_to_vector(
        llvm::seq<int64_t>(bounds.size()),
        [&](int64_t loop) { return !map.isFunctionOfDim(loop); });
    for (unsigned i = 0; i < map.getNumResults(); ++i)
      loops.push_back(map.getDimPosition(i));
    return loops;
  };
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  SmallVector<int64_t> order = listLoops(maps[2]);
  auto spread = [&](Value factor, AffineMap map) -> Value {
    SmallVector<int64_t> loops = listLoops(map);
    factor = vector::BroadcastOp::create(
        b, VectorType::get(applyPermutation(bounds, loops), element), factor);
    return vector::TransposeOp::create(
        b, factor, applyPermutation(invertPermutationVector(loops), order));
  };
  Value lhs = spread(op.getLhs(), maps[0]), rhs = spread(op.getRhs(), maps[1]);
  Value products = isa<FloatType>(element)
                       ? Value(arith::MulFOp::create(b, lhs, rhs))
                       : arith::MulIOp::create(b, lhs, rhs);
  Value mask =
      op.isMasked()
          ? vector::TransposeOp::create(b, op.getMaskingOp().getMask(), order)
          : Value();
  SmallVector<bool> isReduced(bounds.size() - maps[2].getNumResults(), true);
  isReduced.resize(bounds.size());
  rewriter.replaceOp(
      root, vector::maskOperation(
                b,
                vector::MultiDimReductionOp::create(b, products, op.getAcc(),
                                                    isReduced, op.getKind()),
                mask));
  return success();
}

/// Multiplies the offsets of a gather or scatter by its memref's stride.
template <typename Op>
static LogicalResult scaleOffsets(Op op, PatternRewriter &rewriter) {
  auto buffer = dyn_cast<MemRefType>(op.getBase().getType());
  if (!buffer || !buffer.isStrided() || buffer.isLastDimUnitStride() ||
      buffer.getMemorySpace())
    return failure();
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  VectorType type = op.getIndexVectorType().clone(b.getIndexType());
  Value stride = memref::ExtractStridedMetadataOp::create(b, op.getBase())
                     .getStrides()
                     .back();
  Value offsets = op.getIndices().getType() == type
                      ? Value(op.getIndices())
                      : arith::IndexCastOp::create(b, type, op.getIndices());
  offsets = arith::MulIOp::create(b, offsets,
                                  vector::BroadcastOp::create(b, type, stride));
  Value flat = ViewOp::create(
      b, MemRefType::get({ShapedType::kDynamic}, buffer.getElementType()),
      AddressOp::create(b, op.getBase(), op.getOffsets()));
  Value zero = arith::ConstantIndexOp::create(b, 0);
  rewriter.modifyOpInPlace(op, [&] {
    op.getBaseMutable().assign(flat);
    op.getIndicesMutable().assign(offsets);
    op.getOffsetsMutable().assign(zero);
  });
  return success();
}

/// Makes a masked read in the order of memory, which is that of its mask, and
/// transposes it. Upstream does so only if it skips no dimension, and otherwise
/// takes the mask to be in the vector's order.
static LogicalResult readInOrder(vector::TransferReadOp op,
                                 PatternRewriter &rewriter) {
  AffineMap map = op.getPermutationMap();
  VectorType type = op.getVectorType();
  SmallVector<unsigned> ignored;
  if (!op.getMask() || op.isMasked() || type.isScalable() ||
      map.isPermutationOfMinorIdentityWithBroadcasting(ignored))
    return failure();
  // Broadcasts come first.
  auto getRank = [&](int64_t lane) {
    auto dim = dyn_cast<AffineDimExpr>(map.getResult(lane));
    return std::pair(dim ? dim.getPosition() + 1 : 0, lane);
  };
  auto order = llvm::to_vector(llvm::seq<int64_t>(map.getNumResults()));
  llvm::sort(order,
             [&](int64_t a, int64_t b) { return getRank(a) < getRank(b); });
  if (isIdentityPermutation(order))
    return failure();
  map = AffineMap::get(map.getNumDims(), 0,
                       applyPermutation(map.getResults(), order),
                       op.getContext());
  Value sorted = vector::TransferReadOp::create(
      rewriter, op.getLoc(),
      VectorType::get(applyPermutation(type.getShape(), order),
                      type.getElementType()),
      op.getBase(), op.getIndices(), AffineMapAttr::get(map), op.getPadding(),
      op.getMask(),
      rewriter.getBoolArrayAttr(
          applyPermutation(op.getInBoundsValues(), order)));
  rewriter.replaceOpWithNewOp<vector::TransposeOp>(
      op, sorted, invertPermutationVector(order));
  return success();
}

/// Gives a masked write a unit dimension for each one of memory that it skips.
/// Upstream would put those last in the mask, wherever they lie.
static LogicalResult fillSkippedDims(vector::TransferWriteOp op,
                                     PatternRewriter &rewriter) {
  AffineMap map = op.getPermutationMap();
  VectorType type = op.getVectorType();
  if (!op.getMask() || op.isMasked() || type.isScalable())
    return failure();
  SmallVector<AffineExpr> dims;
  bool isInside = false;
  for (unsigned dim : llvm::seq(map.getNumDims())) {
    if (map.isFunctionOfDim(dim))
      isInside = true;
    else if (isInside)
      dims.push_back(rewriter.getAffineDimExpr(dim));
  }
  if (dims.empty())
    return failure();
  SmallVector<int64_t> shape(dims.size(), 1);
  SmallVector<bool> inBounds(dims.size(), true);
  llvm::append_range(dims, map.getResults());
  llvm::append_range(shape, type.getShape());
  llvm::append_range(inBounds, op.getInBoundsValues());
  map = AffineMap::get(map.getNumDims(), 0, dims, op.getContext());
  type = VectorType::get(shape, type.getElementType());
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  Value data = vector::BroadcastOp::create(b, type, op.getValueToStore());
  Value mask = vector::ShapeCastOp::create(
      b, vector::inferTransferOpMaskType(type, map), op.getMask());
  rewriter.replaceOpWithNewOp<vector::TransferWriteOp>(
      op, data, op.getBase(), op.getIndices(), AffineMapAttr::get(map), mask,
      b.getBoolArrayAttr(inBounds));
  return success();
}

/// An elementwise op under a mask has no effect but its result.
static LogicalResult unmaskElementwise(vector::MaskOp op,
                                       PatternRewriter &rewriter) {
  Operation *masked = op.getMaskableOp();
  if (!masked || !masked->hasTrait<OpTrait::Elementwise>() ||
      op.getNumResults() != 1)
    return failure();
  Operation *plain = rewriter.clone(*masked);
  Value result = plain->getResult(0);
  if (op.getPassthru())
    result = arith::SelectOp::create(rewriter, op.getLoc(), op.getMask(),
                                     result, op.getPassthru());
  rewriter.replaceOp(op, result);
  return success();
}

void armature::populateStructuredVectorPatterns(RewritePatternSet &patterns) {
  patterns.add(unmaskElementwise);
  patterns.add(reduceProducts, /*benefit=*/0);
  patterns.add(scaleOffsets<vector::GatherOp>);
  patterns.add(scaleOffsets<vector::ScatterOp>);
  patterns.add(widenFactors, /*benefit=*/10);
  patterns.add(readInOrder, /*benefit=*/10);
  patterns.add(fillSkippedDims, /*benefit=*/10);
}

void armature::populateVectorRowPatterns(RewritePatternSet &patterns) {
  patterns.add(materializeMask, /*benefit=*/2);
  patterns.add(accessAsBytes<vector::LoadOp>);
  patterns.add(accessAsBytes<vector::StoreOp>);
  patterns.add(accessAsBytes<vector::MaskedLoadOp>);
  patterns.add(accessAsBytes<vector::MaskedStoreOp>);
  patterns.add(branchOnLane<vector::MaskedLoadOp>);
  patterns.add(branchOnLane<vector::MaskedStoreOp>);
  patterns.add(selectRow<vector::ExtractOp>);
  patterns.add(selectRow<vector::InsertOp>);
  patterns.add(unrollRows<vector::LoadOp>);
  patterns.add(unrollRows<vector::StoreOp>);
  patterns.add(unrollRows<vector::MaskedLoadOp>);
  patterns.add(unrollRows<vector::MaskedStoreOp>);
  patterns.add(unrollRows<vector::GatherOp>);
  patterns.add(unrollRows<vector::ScatterOp>);
}
