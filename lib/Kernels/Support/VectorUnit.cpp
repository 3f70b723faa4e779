// The choice of a vector unit, and what the units have in common.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/VectorUnit.h"

#include "mlir/IR/TypeUtilities.h"

using namespace armature;

/// The length of a fixed register, and of a scalable one's granule.
constexpr unsigned kGranuleBits = 128;
/// A trip of this many vectors may leave too many to finish one at a time.
constexpr unsigned kLongTrip = 16;

std::unique_ptr<VectorUnit> VectorUnit::create(const Target &target,
                                               bool strictFp) {
  VectorISA set = target.getVectorISA();
  if (set == VectorISA::SVE)
    return createSVE(target, strictFp, /*streaming=*/false);
  if (set == VectorISA::Neon)
    return createNeon(target, strictFp);
  return set == VectorISA::MVE ? createMVE(target, strictFp) : nullptr;
}

std::unique_ptr<VectorUnit> VectorUnit::createFixed(const Target &target,
                                                    bool strictFp) {
  return target.getVectorISA() == VectorISA::SVE && target.has("neon")
             ? createNeon(target, strictFp)
             : create(target, strictFp);
}

std::unique_ptr<VectorUnit> VectorUnit::createStreaming(const Target &target,
                                                        bool strictFp) {
  return createSVE(target, strictFp, /*streaming=*/true);
}

Value armature::splat(KernelBuilder &b, VectorType type, Value value) {
  if (isa<VectorType>(value.getType()))
    return value;
  return b.createOrFold<vector::BroadcastOp>(type.clone(value.getType()),
                                             value);
}

Value armature::getLaneNumbers(KernelBuilder &b, VectorType type) {
  if (type.isScalable())
    return arith::IndexCastOp::create(
        b, type, vector::StepOp::create(b, type.clone(b.getIndexType())));
  SmallVector<APInt> numbers;
  for (int64_t lane = 0; lane < type.getNumElements(); ++lane)
    numbers.emplace_back(type.getElementTypeBitWidth(), lane);
  return arith::ConstantOp::create(b, DenseElementsAttr::get(type, numbers));
}

Value armature::resizeInteger(KernelBuilder &b, Value value, Type element,
                              bool isUnsigned) {
  Type source = getElementTypeOrSelf(value);
  if (source == element)
    return value;
  auto vector = dyn_cast<VectorType>(value.getType());
  Type type = vector ? vector.clone(element) : element;
  if (source.isIndex() || element.isIndex())
    return isUnsigned ? b.createOrFold<arith::IndexCastUIOp>(type, value)
                      : b.createOrFold<arith::IndexCastOp>(type, value);
  if (source.getIntOrFloatBitWidth() > element.getIntOrFloatBitWidth())
    return b.createOrFold<arith::TruncIOp>(type, value);
  return isUnsigned ? b.createOrFold<arith::ExtUIOp>(type, value)
                    : b.createOrFold<arith::ExtSIOp>(type, value);
}

bool VectorUnit::supports(Type element) const {
  if (element.isSignlessInteger())
    return llvm::is_contained({1U, 8U, 16U, 32U, 64U},
                              element.getIntOrFloatBitWidth());
  return isa<BFloat16Type, Float16Type, Float32Type, Float64Type>(element);
}

VectorType VectorUnit::getVectorType(Type element) const {
  return VectorType::get(kGranuleBits / element.getIntOrFloatBitWidth(),
                         element, traits.scalable);
}

Index VectorUnit::getLaneCount(KernelBuilder &, VectorType type) const {
  return type.getNumElements();
}

Value VectorUnit::createMask(KernelBuilder &b, VectorType type,
                             Index count) const {
  Value first = b.get(b.min(count, type.getNumElements()));
  // Integers of the lanes' width give a mask that needs no repacking.
  VectorType numbers = type.clone(b.getIntegerType(
      std::max<unsigned>(8, kGranuleBits / type.getNumElements())));
  Value lanes = getLaneNumbers(b, numbers);
  return b.createOrFold<arith::CmpIOp>(
      arith::CmpIPredicate::slt, lanes,
      splat(b, type, resizeInteger(b, first, numbers.getElementType())));
}

ActiveLanes VectorUnit::getFirstLanes(KernelBuilder &b, VectorType type,
                                      Index count) const {
  if (!type.isScalable() && count.getConstantOr(0) >= type.getNumElements())
    return {};
  Index clamped = b.max(count, 0);
  return {createMask(b, type, traits.scalable ? count : clamped), clamped};
}

SmallVector<Columns> VectorUnit::split(KernelBuilder &b, VectorType type,
                                       Index first, int64_t vectors,
                                       std::optional<Index> count) const {
  Index lanes = getLaneCount(b, type);
  return llvm::map_to_vector(llvm::seq(vectors), [&](int64_t i) {
    Index before = b.mul(lanes, i);
    return Columns{type, b.add(first, before),
                   count ? getFirstLanes(b, type, b.sub(*count, before))
                         : ActiveLanes()};
  });
}

SmallVector<Columns> VectorUnit::split(KernelBuilder &b, VectorType type,
                                       const Strip &strip) const {
  if (strip.vectors == 1)
    return {{type, strip.offset, strip.active}};
  return split(b, type, strip.offset, strip.vectors, strip.getCount());
}

Value armature::getEmptySum(KernelBuilder &b, Type type) {
  bool isFloat = isa<FloatType>(getElementTypeOrSelf(type));
  return isFloat ? b.createOrFold<arith::NegFOp>(b.zero(type)) : b.zero(type);
}

Value ActiveLanes::pad(KernelBuilder &b, Value vector) const {
  if (isAll() || !isa<FloatType>(getElementTypeOrSelf(vector)))
    return vector;
  return select(b, vector, getEmptySum(b, vector.getType()));
}

Value VectorUnit::load(KernelBuilder &b, VectorType type, Pointer from,
                       const ActiveLanes &active) const {
  if (!active.isAll())
    return loadFirst(b, type, from, active);
  Value elements = b.view(from);
  return vector::LoadOp::create(b, type, elements, b.get(0));
}

void VectorUnit::store(KernelBuilder &b, Value vector, Pointer to,
                       const ActiveLanes &active) const {
  if (!active.isAll())
    return storeFirst(b, vector, to, active);
  Value elements = b.view(to);
  vector::StoreOp::create(b, vector, elements, b.get(0));
}

Value VectorUnit::loadFirst(KernelBuilder &b, VectorType type, Pointer from,
                            const ActiveLanes &active) const {
  Value elements = b.view(from), origin = b.get(0);
  return vector::MaskedLoadOp::create(b, type, elements, origin, active.mask,
                                      b.zero(type));
}

void VectorUnit::storeFirst(KernelBuilder &b, Value vector, Pointer to,
                            const ActiveLanes &active) const {
  Value elements = b.view(to);
  vector::MaskedStoreOp::create(b, elements, b.get(0), active.mask, vector);
}

Value VectorUnit::loadStrided(KernelBuilder &b, VectorType type, Pointer from,
                              Index stride, const ActiveLanes &active) const {
  if (stride.is(0))
    return splat(b, type, b.load(from));
  return stride.is(1) ? load(b, type, from, active)
                      : loadApart(b, type, from, stride, active);
}

void VectorUnit::storeStrided(KernelBuilder &b, Value vector, Pointer to,
                              Index stride, const ActiveLanes &active) const {
  if (stride.is(1))
    store(b, vector, to, active);
  else
    storeApart(b, vector, to, stride, active);
}

Work VectorUnit::getStridedWork(Index, unsigned lanes, bool isLoad) const {
  if (target.isMProfile())
    return {{Task::VectorLoad, 1}, {Task::GatherLane, lanes / 2}};
  // A scatter passes each lane through the vector pipes and a store.
  if (isLoad)
    return {{Task::GatherLane, lanes}};
  return {{Task::VectorShuffle, lanes}, {Task::ScalarStore, lanes}};
}

unsigned VectorUnit::getStridedLaneBits(Index) const { return 32; }

Value VectorUnit::getStrideOffsets(KernelBuilder &b, VectorType type,
                                   Index stride) const {
  // No vector has more than 2^8 lanes.
  bool small = stride.isConstant() && llvm::isInt<32 - 8>(stride.getConstant());
  Type offset = b.getIntegerType(small ? 32 : target.getIndexBitwidth());
  Value lanes = getLaneNumbers(b, type.clone(offset));
  return b.createOrFold<arith::MulIOp>(
      lanes, splat(b, type, resizeInteger(b, b.get(stride), offset)));
}

static Value getMask(KernelBuilder &b, VectorType type,
                     const ActiveLanes &active) {
  return active.isAll() ? b.integer(type.clone(b.getI1Type()), 1) : active.mask;
}

Value VectorUnit::loadApart(KernelBuilder &b, VectorType type, Pointer from,
                            Index stride, const ActiveLanes &active) const {
  return gather(b, from, 0, getStrideOffsets(b, type, stride), active);
}

void VectorUnit::storeApart(KernelBuilder &b, Value vector, Pointer to,
                            Index stride, const ActiveLanes &active) const {
  auto type = cast<VectorType>(vector.getType());
  Value elements = b.view(to), origin = b.get(0);
  Value offsets = getStrideOffsets(b, type, stride);
  vector::ScatterOp::create(b, Type(), elements, origin, offsets,
                            getMask(b, type, active), vector);
}

Value VectorUnit::gather(KernelBuilder &b, Pointer table, int64_t,
                         Value offsets, const ActiveLanes &active) const {
  auto type = cast<VectorType>(offsets.getType());
  if (type.getElementTypeBitWidth() < 32)
    offsets = resizeInteger(b, offsets, b.getI32Type(), /*isUnsigned=*/true);
  type = type.clone(table.element);
  Value elements = b.view(table), origin = b.get(0);
  Value mask = getMask(b, type, active);
  return vector::GatherOp::create(b, type, elements, origin, offsets, mask,
                                  b.zero(type));
}

Values VectorUnit::stripMine(KernelBuilder &b, VectorType type, Index count,
                             const StripOptions &options, ValueRange carried,
                             StripBody body) const {
  int64_t lanes = type.getNumElements();
  Values values(carried);
  Index done = 0;
  auto coverWhole = [&](unsigned vectors) {
    Index end = b.roundDown(count, vectors * lanes);
    // Counting trips lets LLVM count down, where the body needs no offset.
    Index trips = b.div(b.sub(end, done), vectors * lanes);
    values = b.loop(0, trips, 1, values, [&](Index trip, ValueRange current) {
      Index offset = b.add(done, b.mul(trip, vectors * lanes));
      return body({offset, vectors, {}}, current);
    });
    done = end;
  };
  coverWhole(options.unroll);
  if (count.isConstant()) {
    if (unsigned vectors = (count.getConstant() - done.getConstant()) / lanes) {
      values = body({done, vectors, {}}, values);
      done = b.add(done, vectors * lanes);
    }
  } else {
    if (options.unroll >= kLongTrip)
      coverWhole(options.unroll / 4);
    if (options.unroll > 1)
      coverWhole(1);
  }

  Index rest = b.rem(count, lanes);
  return b.updateIf(b.less(0, rest), values, [&] {
    return body({done, 1, {createMask(b, type, rest), rest}}, values);
  });
}
