// Multiply-adds, dot products and pooling over the taps of a window.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TapArithmetic.h"

#include "../AArch64/Multiplier.h"
#include "../Support/Estimates.h"

using namespace armature;
using vector::CombiningKind;

static VectorType getDoubled(VectorType type) {
  return VectorType::get(2 * type.getNumElements(), type.getElementType());
}

namespace {
/// One multiply-add per tap, in the order of the taps. Operands are held as
/// `held`, which may be half as wide as the sums: 16-bit integers, of whose
/// extension, product and sum LLVM makes one SMLAL; or f16, with `widening`.
class MultiplyAdd final : public TapArithmetic {
public:
  MultiplyAdd(const VectorUnit &unit, const Product &product, VectorType sums,
              Type held, std::optional<aarch64::Multiplier> widening = {})
      : TapArithmetic(sums, 1), held(held), widening(std::move(widening)),
        lhsUnsigned(product.lhs.isUnsigned),
        rhsUnsigned(product.rhs->isUnsigned),
        fuses(isa<FloatType>(held) && !unit.isStrictFp()),
        conversion(
            getConversionWork(unit, product.lhs.getElementType(), held)) {
    weightRegisters = countRegisters(held);
    bool isInteger = held.isInteger();
    accumulateWork = {{isInteger ? Task::IntegerMultiply : Task::VectorMultiply,
                       countRegisters()},
                      {Task::VectorFloat, !isInteger && !fuses}};
  }

  Work getMergeWork(int64_t) const override { return conversion; }
  Value mergeInputs(KernelBuilder &b, ValueRange taps) const override {
    return convertElements(b, taps[0], held, lhsUnsigned);
  }
  Value mergeWeights(KernelBuilder &b, ValueRange taps) const override {
    return convertElements(b, taps[0], held, rhsUnsigned);
  }
  Value accumulate(KernelBuilder &b, Value sums, Value inputs,
                   Value weights) const override {
    if (widening)
      return widening->multiplyAdd(b, sums, inputs, weights);
    if (fuses)
      return vector::FMAOp::create(b, inputs, weights, sums);
    Value lhs = convertElements(b, inputs, type.getElementType(), false);
    Value rhs = convertElements(b, weights, type.getElementType(), false);
    return addSums(b, sums, b.combine(CombiningKind::MUL, lhs, rhs));
  }

private:
  Type held;
  std::optional<aarch64::Multiplier> widening;
  bool lhsUnsigned, rhsUnsigned, fuses;
  Work conversion;
};

/// Zips the bytes of four taps, so that a dot product sums them in each lane.
/// Half a register of bytes gives two of sums, which leaves room for the
/// weights to stay in registers.
///
///     taps a, b, c, d of channels 0 to 7:  a0 b0 c0 d0  a1 b1 c1 d1  ...
class ByteDot final : public TapArithmetic {
public:
  explicit ByteDot(const aarch64::Multiplier &dot)
      : TapArithmetic(getDoubled(dot.getSumType()), 4), dot(dot) {
    weightRegisters = 2;
    accumulateWork = {{Task::VectorMultiply, 2}};
  }

  Work getMergeWork(int64_t taps) const override {
    return {{Task::VectorShuffle, taps == 1 ? 3 : 4}};
  }
  /// A missing tap may hold anything, since its weight is zero.
  Value mergeInputs(KernelBuilder &b, ValueRange taps) const override {
    return zip(b, taps, taps.back());
  }
  Value mergeWeights(KernelBuilder &b, ValueRange taps) const override {
    return zip(b, taps, b.zero(taps[0].getType()));
  }
  Value accumulate(KernelBuilder &b, Value sums, Value inputs,
                   Value weights) const override {
    auto accumulateHalf = [&](bool upper) {
      Value old = getHalf(b, sums, upper), lhs = getHalf(b, inputs, upper);
      return dot.multiplyAdd(b, old, lhs, getHalf(b, weights, upper));
    };
    Value low = accumulateHalf(false);
    return pickLanes(b, low, accumulateHalf(true), type.getNumElements(),
                     llvm::identity());
  }

private:
  Value zip(KernelBuilder &b, ValueRange present, Value filler) const {
    Values taps(present);
    taps.resize(maxGroup, filler);
    auto zipPair = [&](unsigned first) -> Value {
      return vector::BitCastOp::create(
          b, getType(b.getI16Type()),
          vector::InterleaveOp::create(b, taps[first], taps[first + 1]));
    };
    Value low = zipPair(0);
    return vector::BitCastOp::create(
        b,
        VectorType::get(maxGroup * type.getNumElements(), dot.getElementType()),
        vector::InterleaveOp::create(b, low, zipPair(2)));
  }

  aarch64::Multiplier dot;
};

/// Combines a group's taps with each other, in elements of type `partial`.
class Pooling final : public TapArithmetic {
public:
  Pooling(const VectorUnit &unit, const Product &product, int64_t lanes,
          Type partial, int64_t maxGroup)
      : TapArithmetic(VectorType::get(lanes, product.accumulator), maxGroup),
        kind(product.kind), partial(partial),
        isUnsigned(product.lhs.isUnsigned),
        task(partial.isInteger() ? Task::VectorInteger : Task::VectorFloat) {
    accumulateWork = {{task, countRegisters()}};
    // An addition of integers extends an operand by itself, as SADDW does.
    if (!partial.isInteger())
      conversion =
          getConversionWork(unit, product.lhs.getElementType(), partial);
  }

  Work getMergeWork(int64_t taps) const override {
    return conversion * double(taps) + Work{{task, taps - 1}};
  }
  Value mergeInputs(KernelBuilder &b, ValueRange taps) const override {
    Values terms = llvm::map_to_vector(taps, [&](Value tap) {
      return isWide() ? widen(b, tap)
                      : convertElements(b, tap, partial, isUnsigned);
    });
    // Pairs, then pairs of pairs, so that a long window is no long chain.
    for (size_t i = 0; i + 1 < terms.size(); i += 2)
      terms.push_back(b.combine(kind, terms[i], terms[i + 1]));
    if (isWide())
      return terms.back();
    return convertElements(b, terms.back(), type.getElementType(), isUnsigned);
  }
  Value begin(KernelBuilder &b, Value init) const override {
    return isWide() ? widen(b, init) : init;
  }
  Value end(KernelBuilder &b, Value sums) const override {
    return isWide() ? arith::TruncFOp::create(b, type, sums) : sums;
  }
  Value accumulate(KernelBuilder &b, Value sums, Value inputs,
                   Value) const override {
    return b.combine(kind, sums, inputs);
  }

private:
  bool isWide() const {
    return partial.getIntOrFloatBitWidth() > type.getElementTypeBitWidth();
  }
  /// LLVM would narrow the maximum of two extensions again, lane by lane.
  Value widen(KernelBuilder &b, Value halves) const {
    Value bits = resizeInteger(
        b, arith::BitcastOp::create(b, getType(b.getI16Type()), halves),
        b.getI32Type(), /*isUnsigned=*/true);
    bits = arith::ShLIOp::create(b, bits, b.integer(bits.getType(), 16));
    return arith::BitcastOp::create(b, getType(partial), bits);
  }

  CombiningKind kind;
  Type partial;
  bool isUnsigned;
  Task task;
  Work conversion;
};
} // namespace

static std::unique_ptr<TapArithmetic>
createPooling(const VectorUnit &unit, const Product &product, int64_t n) {
  // So many bytes add up within 16 bits.
  constexpr int64_t ample = 256;
  Type partial = product.accumulator;
  if (product.kind == CombiningKind::ADD && partial.isInteger(32) &&
      product.lhs.getElementType().isInteger(8))
    partial = IntegerType::get(partial.getContext(), 16);
  // NEON has no arithmetic on bf16.
  if (partial.isBF16() && product.lhs.getElementType() == partial &&
      !unit.isStrictFp())
    partial = Float32Type::get(partial.getContext());
  // NEON also has registers of half the length.
  int64_t lanes = unit.getVectorType(partial).getNumElements();
  if (n < lanes && partial == product.accumulator && lanes > 2)
    lanes /= 2;
  bool keepsOrder = unit.isStrictFp() && isa<FloatType>(partial);
  return std::make_unique<Pooling>(unit, product, lanes, partial,
                                   keepsOrder ? 1 : ample);
}

static bool fitsSigned16(const Operand &operand) {
  Type element = operand.getElementType();
  return element.isInteger(8) || (element.isInteger(16) && !operand.isUnsigned);
}

std::unique_ptr<TapArithmetic> TapArithmetic::create(const VectorUnit &unit,
                                                     const KernelQuery &query,
                                                     int64_t n, bool usesDots) {
  const Product &product = query.product;
  if (!product.rhs)
    return createPooling(unit, product, n);
  auto found = aarch64::Multiplier::find(query, aarch64::MultiplyAdd::Lanes,
                                         /*isSVE=*/false);
  Type sum = product.accumulator;
  if (usesDots)
    return found && found->getKGroup() == 4 ? std::make_unique<ByteDot>(*found)
                                            : nullptr;
  VectorType sums = unit.getVectorType(sum);
  // The product of two f16 is exact in f32, so this is strict too.
  if (found && found->getElementType().isF16() && sum.isF32())
    return std::make_unique<MultiplyAdd>(unit, product, sums,
                                         found->getElementType(), found);
  // A whole register of 16-bit operands gives two of sums.
  if (sum.isInteger(32) && fitsSigned16(product.lhs) &&
      fitsSigned16(*product.rhs) && n >= 2 * sums.getNumElements())
    return std::make_unique<MultiplyAdd>(
        unit, product, getDoubled(sums),
        IntegerType::get(sum.getContext(), 16));
  return std::make_unique<MultiplyAdd>(unit, product, sums, sum);
}
