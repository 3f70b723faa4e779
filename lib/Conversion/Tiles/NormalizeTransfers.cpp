// Brings every way of moving a 2-D scalable vector through memory to one form.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileValues.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature::tiles {

MemRefType getMemRefLike(VectorType type) {
  SmallVector<int64_t> shape(type.getShape());
  for (int dim : getScalableDims(type))
    shape[dim] = ShapedType::kDynamic;
  return MemRefType::get(shape, type.getElementType());
}

Values getDynamicSizes(KernelBuilder &b, VectorType type) {
  return llvm::map_to_vector(getScalableDims(type), [&](int dim) {
    return b.get(scaled(b, type.getDimSize(dim)));
  });
}

Value Scratch::take(VectorType type) {
  Values &available = memrefs[type];
  if (taken[type] == available.size()) {
    KernelBuilder b(&function.front().front());
    available.push_back(memref::AllocaOp::create(b, getMemRefLike(type),
                                                 getDynamicSizes(b, type)));
  }
  return available[taken[type]++];
}

namespace {
/// A place in a memref whose last dimensions are a vector's, all in bounds.
struct Place {
  Value base;
  Values indices;
  Value mask = nullptr;
  bool transposed = false;

  AffineMapAttr getMap(VectorType type) const {
    AffineMap map = AffineMap::getMinorIdentityMap(
        indices.size(), type.getRank(), type.getContext());
    return AffineMapAttr::get(transposed ? map.getSubMap({1, 0}) : map);
  }
  static ArrayAttr getInBounds(Builder &b, VectorType type) {
    return b.getBoolArrayAttr(SmallVector<bool>(type.getRank(), true));
  }
  Value read(OpBuilder &b, Location loc, VectorType type,
             Value padding = nullptr) const {
    if (!padding)
      padding = ub::PoisonOp::create(b, loc, type.getElementType());
    return vector::TransferReadOp::create(b, loc, type, base, indices,
                                          getMap(type), padding, mask,
                                          getInBounds(b, type));
  }
  void write(OpBuilder &b, Location loc, Value vector) const {
    auto type = cast<VectorType>(vector.getType());
    vector::TransferWriteOp::create(b, loc, vector, base, indices, getMap(type),
                                    mask, getInBounds(b, type));
  }
};
} // namespace

static Place getOrigin(OpBuilder &b, Location loc, Value memref,
                       Values indices) {
  indices.resize(cast<MemRefType>(memref.getType()).getRank(),
                 arith::ConstantIndexOp::create(b, loc, 0));
  return {memref, indices};
}

Value readWhole(OpBuilder &b, Location loc, VectorType type, Value memref,
                ValueRange leading) {
  return getOrigin(b, loc, memref, leading).read(b, loc, type);
}

void writeWhole(OpBuilder &b, Location loc, Value vector, Value memref,
                ValueRange leading) {
  getOrigin(b, loc, memref, leading).write(b, loc, vector);
}

/// Moves elements between rows by way of memory.
static Value reshape(KernelBuilder &b, Scratch &scratch,
                     vector::ShapeCastOp op) {
  scratch.release();
  Value memory = scratch.take(op.getSourceVectorType());
  writeWhole(b, op.getLoc(), op.getSource(), memory);
  VectorType type = op.getResultVectorType();
  SmallVector<OpFoldResult> sizes(type.getRank()), strides(type.getRank());
  Index stride = 1;
  for (int dim : llvm::reverse(llvm::seq<int>(type.getRank()))) {
    int64_t count = type.getDimSize(dim);
    Index size = type.getScalableDims()[dim] ? scaled(b, count) : count;
    sizes[dim] = getAsOpFoldResult(b.get(size));
    strides[dim] = getAsOpFoldResult(b.get(stride));
    stride = b.mul(stride, size);
  }
  Value reshaped = memref::ReinterpretCastOp::create(
      b, getMemRefLike(type), memory, b.getIndexAttr(0), sizes, strides);
  return readWhole(b, op.getLoc(), type, reshaped);
}

/// Reads each element once, and then repeats it.
static Value readThenBroadcast(KernelBuilder &b, vector::TransferReadOp op) {
  VectorType type = op.getVectorType();
  AffineMap map = op.getPermutationMap();
  SmallVector<int64_t> order;
  SmallVector<unsigned> readDims;
  for (unsigned dim : llvm::seq(type.getRank()))
    if (op.isBroadcastDim(dim))
      order.push_back(dim);
    else
      readDims.push_back(dim);
  llvm::append_range(order, readDims);
  size_t rank = readDims.size();
  auto shape = applyPermutation(type.getShape(), order);
  auto scalable = applyPermutation(type.getScalableDims(), order);
  auto inBounds = applyPermutation(op.getInBoundsValues(), order);

  Value mask = op.getMask();
  Value read;
  if (rank == 0 && mask) {
    // The mask has one element, as a vector without dimensions cannot be
    // masked.
    Value active = vector::ExtractOp::create(b, mask, 0);
    read = b.ifElse(
        active,
        [&]() -> Values {
          return {memref::LoadOp::create(b, op.getBase(), op.getIndices())};
        },
        [&]() -> Values { return {op.getPadding()}; })[0];
  } else {
    read = vector::TransferReadOp::create(
        b,
        VectorType::get(ArrayRef(shape).take_back(rank), type.getElementType(),
                        ArrayRef(scalable).take_back(rank)),
        op.getBase(), op.getIndices(),
        AffineMapAttr::get(map.getSubMap(readDims)), op.getPadding(), mask,
        b.getBoolArrayAttr(ArrayRef(inBounds).take_back(rank)));
  }
  Value repeated = vector::BroadcastOp::create(
      b, VectorType::get(shape, type.getElementType(), scalable), read);
  return vector::TransposeOp::create(b, repeated,
                                     invertPermutationVector(order));
}

/// Gives a transfer or a gather the mask of the `vector.mask` around it.
static void absorbMask(IRRewriter &rewriter, vector::MaskOp op) {
  Operation *inner = op.getMaskableOp();
  if (!isa_and_nonnull<VectorTransferOpInterface, vector::GatherOp>(inner))
    return;
  KernelBuilder b(op);
  llvm::TypeSwitch<Operation *>(inner)
      .Case<vector::TransferReadOp, vector::TransferWriteOp, vector::GatherOp>(
          [&](auto access) {
            access.getMaskMutable().assign(
                conjoin(b, op.getMask(), access.getMask()));
          });
  inner->moveBefore(op);
  Values results = inner->getResults();
  if (op.getPassthru())
    results[0] =
        arith::SelectOp::create(b, op.getMask(), results[0], op.getPassthru());
  rewriter.replaceOp(op, results);
}

void normalizeTransfers(FunctionOpInterface function) {
  IRRewriter rewriter(function.getContext());
  function.walk([&](vector::MaskOp op) {
    if (op.getMaskableOp() && touchesTiles(op.getMaskableOp()))
      absorbMask(rewriter, op);
  });
  Scratch scratch(function);
  function.walk([&](Operation *any) {
    if (!touchesTiles(any) ||
        llvm::any_of(any->getOperandTypes(), [](Type type) {
          return isa<ShapedType>(getElementTypeOrSelf(type));
        }))
      return;
    KernelBuilder b(any);
    Location loc = any->getLoc();
    auto replace = [&](Value value) { rewriter.replaceOp(any, value); };
    auto write = [&](const Place &place, Value vector) {
      place.write(b, loc, vector);
      any->erase();
    };
    auto isVertical = [](auto op) {
      return op.getLayout() == arm_sme::TileSliceLayout::Vertical;
    };
    llvm::TypeSwitch<Operation *>(any)
        .Case([&](arm_sme::TileLoadOp op) {
          replace(
              Place{op.getBase(), op.getIndices(), op.getMask(), isVertical(op)}
                  .read(b, loc, op.getVectorType(), op.getPadding()));
        })
        .Case([&](arm_sme::TileStoreOp op) {
          write({op.getBase(), op.getIndices(), op.getMask(), isVertical(op)},
                op.getValueToStore());
        })
        .Case([&](vector::LoadOp op) {
          replace(
              Place{op.getBase(), op.getIndices()}.read(b, loc, op.getType()));
        })
        .Case([&](vector::StoreOp op) {
          write({op.getBase(), op.getIndices()}, op.getValueToStore());
        })
        .Case([&](vector::MaskedLoadOp op) {
          Value read = Place{op.getBase(), op.getIndices(), op.getMask()}.read(
              b, loc, op.getType());
          replace(
              arith::SelectOp::create(b, op.getMask(), read, op.getPassThru()));
        })
        .Case([&](vector::MaskedStoreOp op) {
          write({op.getBase(), op.getIndices(), op.getMask()},
                op.getValueToStore());
        })
        .Case([&](vector::TransferReadOp op) {
          if (op.hasBroadcastDim() && op.hasPureBufferSemantics())
            replace(readThenBroadcast(b, op));
        })
        .Case([&](vector::ShapeCastOp op) {
          if (!getView(op))
            replace(reshape(b, scratch, op));
        });
  });
}

} // namespace armature::tiles
