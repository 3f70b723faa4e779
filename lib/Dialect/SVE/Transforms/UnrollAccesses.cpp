// Unrolls loads, stores, transfers, gathers and scatters into one access per
// row, with no scratch memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Unroll.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::sve;

namespace {
/// Any read or write of a vector.
struct Access {
  VectorType type;
  Value base;
  SmallVector<Value> indices;
  /// The memref dimension along which each vector dimension runs, if any. The
  /// dimensions of the memref's elements, if they are vectors, are left out.
  SmallVector<std::optional<unsigned>> dims = {};
  SmallVector<bool> inBounds = {};
  /// The vector dimension that each dimension of the masks follows.
  SmallVector<unsigned> maskDims = {};
  SmallVector<Value, 2> masks = {};
  /// The offsets along the last dimension, for a gather or scatter.
  Value offsets = nullptr;

  MemRefType getBaseType() const { return cast<MemRefType>(base.getType()); }
};

/// Where one row or element is, and which of its lanes are accessed.
struct Place {
  Value base;
  SmallVector<Value> indices;
  /// Null if all are.
  Value active;
  /// Null if the lanes are adjacent.
  Value offsets;
  bool isRow;
};
} // namespace

static Access describeScattered(VectorType type, Value base, ValueRange indices,
                                Value offsets, Value mask) {
  Access access{type, base, indices};
  access.dims.resize(type.getRank());
  access.inBounds.assign(type.getRank(), true);
  access.maskDims = llvm::to_vector(llvm::seq<unsigned>(type.getRank()));
  if (mask)
    access.masks.push_back(mask);
  access.offsets = offsets;
  return access;
}

static Access describeBlock(VectorType type, Value base, ValueRange indices,
                            Value mask = nullptr) {
  Access access = describeScattered(type, base, indices, nullptr, mask);
  // A memref of vectors is accessed one whole element at a time.
  if (getElementTypeOrSelf(base) == type)
    access.dims.clear();
  unsigned dim = indices.size();
  for (auto &mapped : llvm::reverse(access.dims))
    if (dim > 0)
      mapped = --dim;
  return access;
}

static Access describeTransfer(VectorTransferOpInterface op, Value outerMask) {
  Access access{op.getVectorType(), op.getBase(), op.getIndices()};
  access.inBounds = op.getInBoundsValues();
  for (auto [dim, expr] :
       llvm::enumerate(op.getPermutationMap().getResults())) {
    access.dims.emplace_back();
    if (auto mapped = dyn_cast<AffineDimExpr>(expr)) {
      access.dims.back() = mapped.getPosition();
      access.maskDims.push_back(dim);
    }
  }
  // A transfer's mask is in the order of memory, and has no broadcasts.
  llvm::sort(access.maskDims, [&](unsigned lhs, unsigned rhs) {
    return access.dims[lhs] < access.dims[rhs];
  });
  for (Value mask : {op.getMask(), outerMask})
    if (mask)
      access.masks.push_back(mask);
  return access;
}

/// Goes by lane where SVE has no instruction for a row.
static void chooseGrain(RowBuilder &b, const Access &access) {
  MemRefType base = access.getBaseType();
  b.byLane |= !isPlainElement(base.getElementType()) || !base.isStrided() ||
              (access.offsets && !base.isLastDimUnitStride());
}

/// Turns a row that runs along `dim` into offsets in a flat view.
static void flatten(RowBuilder &b, Place &place, VectorType type,
                    unsigned dim) {
  auto layout = memref::ExtractStridedMetadataOp::create(b, place.base);
  Value start = layout.getOffset();
  for (auto [index, stride] : llvm::zip(place.indices, layout.getStrides()))
    start =
        b.binary<arith::AddIOp>(start, b.binary<arith::MulIOp>(index, stride));
  Value stride = layout.getStrides()[dim];
  Value extent = b.binary<arith::MulIOp>(layout.getSizes()[dim], stride);
  place.base = memref::ReinterpretCastOp::create(
      b, layout.getBaseBuffer(), OpFoldResult(start), {OpFoldResult(extent)},
      {OpFoldResult(b.getIndexAttr(1))});
  place.indices = {b.index(0)};
  Value lanes =
      vector::StepOp::create(b, getRowType(type.clone(b.getIndexType())));
  place.offsets = b.binary<arith::MulIOp>(lanes, stride);
}

static Place locate(RowBuilder &b, const Access &access,
                    const Position &position) {
  Place place{access.base, access.indices, nullptr, nullptr, false};
  for (Value mask : access.masks) {
    Position inMask;
    for (unsigned dim : access.maskDims)
      inMask.push_back(position[dim]);
    // With only broadcast dimensions, the mask has a single element.
    inMask.resize(cast<VectorType>(mask.getType()).getRank(), b.index(0));
    place.active = b.both(place.active, b.at(mask, inMask));
  }

  for (auto [step, dim, inBounds] :
       llvm::zip(position, access.dims, access.inBounds)) {
    if (!dim)
      continue;
    Value &index = place.indices[*dim];
    if (step)
      index = b.binary<arith::AddIOp>(index, step);
    if (inBounds)
      continue;
    Value size = b.createOrFold<memref::DimOp>(access.base, *dim);
    place.active =
        b.both(place.active,
               step ? b.compare(arith::CmpIPredicate::slt, index, size)
                    : b.getLeadingLanes(access.type,
                                        b.binary<arith::SubIOp>(size, index)));
  }

  std::optional<unsigned> rowDim;
  if (unsigned dim = getScalableDim(access.type); dim < access.dims.size())
    rowDim = access.dims[dim];
  place.isRow = !b.byLane && (rowDim || access.offsets);
  place.offsets = b.at(access.offsets, position);
  if (!place.isRow) {
    if (place.offsets)
      place.indices.back() = b.binary<arith::AddIOp>(
          place.indices.back(),
          place.offsets.getType().isIndex()
              ? place.offsets
              : arith::IndexCastOp::create(b, b.getIndexType(), place.offsets));
    return place;
  }

  if (rowDim && (*rowDim + 1 != place.indices.size() ||
                 !access.getBaseType().isLastDimUnitStride()))
    flatten(b, place, access.type, *rowDim);
  place.active = b.dropPadding(access.type, place.active);
  if (!place.active && place.offsets)
    place.active = arith::ConstantOp::create(b, b.getBoolAttr(true));
  if (place.active)
    place.active = b.spread(place.active, getRowType(access.type));
  return place;
}

static Value loadElement(RowBuilder &b, const Place &place, Value otherwise) {
  if (!place.active)
    return memref::LoadOp::create(b, place.base, place.indices);
  return scf::IfOp::create(
             b, place.active,
             [&](OpBuilder &, Location) {
               Value element =
                   memref::LoadOp::create(b, place.base, place.indices);
               scf::YieldOp::create(b, element);
             },
             [&](OpBuilder &, Location) { scf::YieldOp::create(b, otherwise); })
      .getResult(0);
}

static void storeElement(RowBuilder &b, const Place &place, Value element) {
  OpBuilder::InsertionGuard guard(b);
  if (place.active)
    b.setInsertionPointToStart(
        scf::IfOp::create(b, place.active, false).thenBlock());
  memref::StoreOp::create(b, element, place.base, place.indices);
}

/// For a memref of vectors: the dimensions that run over its elements, or null
/// if its elements are not the last dimensions of the vector accessed.
static VectorType getOuterType(const Access &access, VectorType element) {
  VectorType type = access.type;
  size_t rank = access.dims.size();
  if (element != VectorType::get(type.getShape().drop_front(rank),
                                 type.getElementType(),
                                 type.getScalableDims().drop_front(rank)))
    return nullptr;
  return VectorType::get(type.getShape().take_front(rank),
                         type.getElementType(),
                         type.getScalableDims().take_front(rank));
}

static Replacement readVectors(RowBuilder &b, const Access &access,
                               VectorType element, Value otherwise) {
  VectorType outer = getOuterType(access, element);
  if (!outer)
    return std::nullopt;
  b.byLane |= outer.isScalable();
  return replaceWith(b.generate(access.type, [&](const Position &position) {
    return b.at(loadElement(b, locate(b, access, position), otherwise),
                ArrayRef(position).drop_front(outer.getRank()));
  }));
}

static Replacement writeVectors(RowBuilder &b, const Access &access,
                                VectorType element, Value source) {
  VectorType outer = getOuterType(access, element);
  if (!outer)
    return std::nullopt;
  b.byLane |= outer.isScalable();
  b.forEach(outer, [&](const Position &position) {
    Value part = b.generate(element, [&](Position inner) {
      inner.insert(inner.begin(), position.begin(), position.end());
      return b.at(source, inner);
    });
    storeElement(b, locate(b, access, position), part);
  });
  return SmallVector<Value>();
}

static Replacement read(RowBuilder &b, const Access &access, Value otherwise) {
  if (auto element = dyn_cast<VectorType>(getElementTypeOrSelf(access.base)))
    return readVectors(b, access, element, otherwise);
  chooseGrain(b, access);
  VectorType row = getRowType(access.type);
  auto readAt = [&](const Position &position) -> Value {
    Place place = locate(b, access, position);
    Value rest =
        otherwise ? b.at(otherwise, position) : b.zero(row.getElementType());
    if (!place.isRow)
      return loadElement(b, place, rest);
    if (!place.active)
      return vector::LoadOp::create(b, row, place.base, place.indices);
    rest = b.spread(rest, row);
    if (place.offsets)
      return vector::GatherOp::create(b, row, place.base, place.indices,
                                      place.offsets, place.active, rest);
    return vector::MaskedLoadOp::create(b, row, place.base, place.indices,
                                        place.active, rest);
  };
  return replaceWith(b.generate(access.type, readAt));
}

static Replacement write(RowBuilder &b, const Access &access, Value source) {
  if (auto element = dyn_cast<VectorType>(getElementTypeOrSelf(access.base)))
    return writeVectors(b, access, element, source);
  chooseGrain(b, access);
  b.forEach(access.type, [&](const Position &position) {
    Place place = locate(b, access, position);
    Value part = b.at(source, position);
    if (!place.isRow) {
      storeElement(b, place, part);
    } else if (!place.active) {
      vector::StoreOp::create(b, part, place.base, place.indices);
    } else if (place.offsets) {
      vector::ScatterOp::create(b, nullptr, place.base, place.indices,
                                place.offsets, place.active, part);
    } else {
      vector::MaskedStoreOp::create(b, place.base, place.indices, place.active,
                                    part);
    }
  });
  return SmallVector<Value>();
}

Replacement sve::unrollAccess(RowBuilder &b, Operation *op, Value mask) {
  if (llvm::none_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>))
    return std::nullopt;
  using namespace vector;
  return TypeSwitch<Operation *, Replacement>(op)
      .Case([&](TransferReadOp op) {
        return read(b, describeTransfer(op, mask), op.getPadding());
      })
      .Case([&](TransferWriteOp op) {
        return write(b, describeTransfer(op, mask), op.getValueToStore());
      })
      .Case([&](LoadOp op) {
        return read(b,
                    describeBlock(op.getType(), op.getBase(), op.getIndices()),
                    nullptr);
      })
      .Case([&](StoreOp op) {
        return write(
            b, describeBlock(op.getVectorType(), op.getBase(), op.getIndices()),
            op.getValueToStore());
      })
      .Case([&](MaskedLoadOp op) {
        return read(b,
                    describeBlock(op.getType(), op.getBase(), op.getIndices(),
                                  op.getMask()),
                    op.getPassThru());
      })
      .Case([&](MaskedStoreOp op) {
        return write(b,
                     describeBlock(op.getVectorType(), op.getBase(),
                                   op.getIndices(), op.getMask()),
                     op.getValueToStore());
      })
      .Case([&](GatherOp op) {
        Access access =
            describeScattered(op.getType(), op.getBase(), op.getOffsets(),
                              op.getIndices(), op.getMask());
        if (mask)
          access.masks.push_back(mask);
        return read(b, access, op.getPassThru());
      })
      .Case([&](ScatterOp op) {
        return write(b,
                     describeScattered(op.getVectorType(), op.getBase(),
                                       op.getOffsets(), op.getIndices(),
                                       op.getMask()),
                     op.getValueToStore());
      })
      .Default(Replacement());
}
