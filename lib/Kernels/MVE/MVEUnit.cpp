// The vector unit of MVE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/MVE/IR/MVE.h"
#include "armature/Dialect/MVE/Transforms/Loops.h"
#include "armature/Kernels/VectorUnit.h"

using namespace armature;

namespace {
class MVEUnit : public VectorUnit {
public:
  MVEUnit(const Target &target, bool strictFp)
      : VectorUnit(target, strictFp, describe()) {}

  /// MVE's float arithmetic flushes denormals, which strict code must not.
  /// bf16 is moved as integers, and computed in f32.
  bool supports(Type element) const override {
    if (isa<BFloat16Type, Float16Type, Float32Type>(element))
      return getTarget().has("mve.fp") && !isStrictFp();
    return VectorUnit::supports(element) && element.isInteger() &&
           element.getIntOrFloatBitWidth() <= 32;
  }

  Values stripMine(KernelBuilder &b, VectorType type, Index count,
                   const StripOptions &options, ValueRange carried,
                   StripBody body) const override {
    int64_t lanes = type.getNumElements();
    bool needsNoTailLoop =
        count.isConstant() &&
        (count.getConstant() < lanes || count.getConstant() % lanes == 0);
    if (!options.laneWise || options.unroll > 1 || needsNoTailLoop)
      return VectorUnit::stripMine(b, type, count, options, carried, body);

    return mve::buildPredicatedLoop(
        b, b.getLoc(), b.get(count), lanes, carried,
        [&](OpBuilder &inner, Location, Value offset, Value mask,
            ValueRange values) {
          OpBuilder::InsertionGuard guard(b);
          b.restoreInsertionPoint(inner.saveInsertionPoint());
          return body({offset, 1, {mask, b.sub(count, offset)}}, values);
        });
  }

  Value gather(KernelBuilder &b, Pointer table, int64_t, Value offsets,
               const ActiveLanes &active) const override {
    auto type = cast<VectorType>(offsets.getType());
    VectorType whole = getWholeType(type);
    offsets = resizeInteger(b, offsets, whole.getElementType(),
                            /*isUnsigned=*/true);
    Pointer integers = asIntegers(table);
    Value elements = b.view(integers);
    Value lanes = mve::GatherOp::create(b, whole, elements, b.get(0), offsets,
                                        active.mask, /*is_unsigned=*/true);
    return b.createOrFold<arith::BitcastOp>(
        type.clone(table.element), resizeInteger(b, lanes, integers.element));
  }

  /// The offsets are unsigned, and as wide as the lanes.
  unsigned getStridedLaneBits(Index stride) const override {
    int64_t distance = stride.getConstantOr(-1);
    for (unsigned bits : {8, 16})
      if (distance >= 0 &&
          distance <= int64_t(llvm::maxUIntN(bits) / (128 / bits - 1)))
        return bits;
    return 32;
  }

  Type getDotAccumulator(const DotProduct &dot) const override {
    unsigned bits = llvm::bit_ceil(std::max(32U, dot.getSumBits()));
    if (!dot.operand.isInteger() || dot.lhsUnsigned != dot.rhsUnsigned ||
        bits > 64 || dot.getOperandBits() > 32 ||
        (bits == 64 && dot.operand.isInteger(8)))
      return nullptr;
    return IntegerType::get(dot.sum.getContext(), bits);
  }

  Value accumulateDot(KernelBuilder &b, const DotProduct &dot,
                      Value accumulator, Value lhs, Value rhs,
                      const ActiveLanes &active) const override {
    Type type = accumulator.getType();
    if (type.isInteger(64))
      return mve::LongDotOp::create(b, type, accumulator, lhs, rhs, active.mask,
                                    dot.lhsUnsigned);
    return mve::DotOp::create(b, type, accumulator, lhs, rhs, active.mask,
                              dot.lhsUnsigned);
  }

  bool multipliesFractions(IntegerType element) const override {
    return supports(element);
  }

  Value multiplyFractions(KernelBuilder &b, Value lhs, Value rhs,
                          bool round) const override {
    if (round)
      return mve::RoundingDoublingMulHighOp::create(b, lhs, rhs);
    return mve::DoublingMulHighOp::create(b, lhs, rhs);
  }

private:
  static Traits describe() {
    Traits traits{"MVE", 8};
    traits.predicated = traits.hardwareLoops = true;
    traits.propagatesNaN = false;
    return traits;
  }

  /// The integers that fill a register with `type`'s lane count.
  static VectorType getWholeType(VectorType type) {
    return type.clone(
        IntegerType::get(type.getContext(), 128 / type.getNumElements()));
  }

  static Pointer asIntegers(Pointer pointer) {
    return {pointer.address,
            IntegerType::get(pointer.element.getContext(),
                             pointer.element.getIntOrFloatBitWidth())};
  }

  Value createMask(KernelBuilder &b, VectorType type,
                   Index count) const override {
    return mve::VctpOp::create(b, type.clone(b.getI1Type()), b.get(count));
  }

  bool reaches(VectorType type, Index stride) const {
    return getWholeType(type).getElementTypeBitWidth() >=
           getStridedLaneBits(stride);
  }

  Value loadApart(KernelBuilder &b, VectorType type, Pointer from, Index stride,
                  const ActiveLanes &active) const override {
    if (reaches(type, stride))
      return gather(b, from, 0, getStrideOffsets(b, type, stride), active);

    // Only word lanes have offsets that reach. Each gather of words fetches the
    // elements that lie at one position within a word.
    VectorType words = getVectorType(b.getI32Type()),
               whole = getWholeType(type);
    int64_t parts = type.getNumElements() / words.getNumElements();
    Value offsets = getStrideOffsets(b, words, b.mul(stride, parts));
    Value joined = b.zero(words);
    for (int64_t part : llvm::seq(parts)) {
      ActiveLanes some;
      if (!active.isAll())
        some = getFirstLanes(
            b, words, b.div(b.add(active.count, parts - 1 - part), parts));
      Value elements =
          gather(b, asIntegers(b.advance(from, b.mul(stride, part))), 0,
                 offsets, some);
      elements = resizeInteger(b, elements, words.getElementType(),
                               /*isUnsigned=*/true);
      Value shift = b.integer(words, part * whole.getElementTypeBitWidth());
      joined = b.createOrFold<arith::OrIOp>(
          b.createOrFold<arith::ShLIOp>(elements, shift), joined);
    }
    Value lanes = vector::BitCastOp::create(b, whole, joined);
    return b.createOrFold<arith::BitcastOp>(
        type, resizeInteger(b, lanes, asIntegers(from).element));
  }

  void storeApart(KernelBuilder &b, Value vector, Pointer to, Index stride,
                  const ActiveLanes &active) const override {
    auto type = cast<VectorType>(vector.getType());
    if (!reaches(type, stride))
      return VectorUnit::storeApart(b, vector, to, stride, active);
    Pointer integers = asIntegers(to);
    Type lane = getWholeType(type).getElementType();
    Value bits =
        b.createOrFold<arith::BitcastOp>(type.clone(integers.element), vector);
    bits = resizeInteger(b, bits, lane, /*isUnsigned=*/true);
    Value offsets = resizeInteger(b, getStrideOffsets(b, type, stride), lane);
    Value elements = b.view(integers);
    mve::ScatterOp::create(b, bits, elements, b.get(0), offsets, active.mask);
  }
};
} // namespace

std::unique_ptr<VectorUnit> VectorUnit::createMVE(const Target &target,
                                                  bool strictFp) {
  return std::make_unique<MVEUnit>(target, strictFp);
}
