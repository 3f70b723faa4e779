// Multiply-adds, dot products and pooling over the taps of a window.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TapArithmetic.h"

#include "../AArch64/InstructionSet.h"

using namespace armature;
using vector::CombiningKind;

static Value combine(KernelBuilder &b, CombiningKind kind, Value lhs,
                     Value rhs) {
  return vector::makeArithReduction(b, b.getLoc(), kind, lhs, rhs);
}

static VectorType getDoubled(VectorType type) {
  return VectorType::get(2 * type.getNumElements(), type.getElementType());
}

namespace {
/// One multiply-add per tap, in the order of the taps.
class MultiplyAdd final : public TapArithmetic {
public:
  MultiplyAdd(const VectorUnit &unit, const Product &product)
      : TapArithmetic("depthwise", unit.getVectorType(product.accumulator), 1),
        lhsUnsigned(product.lhs.isUnsigned),
        rhsUnsigned(product.rhs->isUnsigned),
        fuses(isa<FloatType>(product.accumulator) && !unit.isStrictFp()) {}

  Value mergeInputs(KernelBuilder &b, ValueRange taps) const override {
    return convertElements(b, taps[0], type.getElementType(), lhsUnsigned);
  }
  Value mergeWeights(KernelBuilder &b, ValueRange taps) const override {
    return convertElements(b, taps[0], type.getElementType(), rhsUnsigned);
  }
  Value accumulate(KernelBuilder &b, Value sums, Value inputs,
                   Value weights) const override {
    if (fuses)
      return vector::FMAOp::create(b, inputs, weights, sums);
    return combine(b, CombiningKind::ADD, sums,
                   combine(b, CombiningKind::MUL, inputs, weights));
  }

private:
  bool lhsUnsigned, rhsUnsigned, fuses;
};

/// As MultiplyAdd, with an instruction that widens its operands itself.
class WideningMultiplyAdd final : public TapArithmetic {
public:
  explicit WideningMultiplyAdd(const aarch64::Multiplier &multiplier)
      : TapArithmetic("depthwise", multiplier.getSumType(), 1),
        multiplier(multiplier) {}

  Value mergeInputs(KernelBuilder &, ValueRange taps) const override {
    return taps[0];
  }
  Value mergeWeights(KernelBuilder &, ValueRange taps) const override {
    return taps[0];
  }
  Value accumulate(KernelBuilder &b, Value sums, Value inputs,
                   Value weights) const override {
    return multiplier.multiplyAdd(b, sums, inputs, weights);
  }

private:
  aarch64::Multiplier multiplier;
};

/// Multiplies a whole register of 16-bit integers into two of sums. LLVM makes
/// one instruction of each extension, product and sum.
class LongMultiplyAdd final : public TapArithmetic {
public:
  LongMultiplyAdd(const VectorUnit &unit, const Product &product)
      : TapArithmetic("depthwise",
                      getDoubled(unit.getVectorType(product.accumulator)), 1),
        lhsUnsigned(product.lhs.isUnsigned),
        rhsUnsigned(product.rhs->isUnsigned) {}

  static bool takes(const Product &product) {
    auto fits = [](const Operand &operand) {
      Type element = operand.getElementType();
      return element.isInteger(8) ||
             (element.isInteger(16) && !operand.isUnsigned);
    };
    constexpr int64_t lanes = 8;
    return product.accumulator.isInteger(32) && fits(product.lhs) &&
           fits(*product.rhs) && product.n.getConstantOr(0) >= lanes;
  }

  unsigned getWeightBits() const override { return 16; }
  Value mergeInputs(KernelBuilder &b, ValueRange taps) const override {
    return convertElements(b, taps[0], b.getI16Type(), lhsUnsigned);
  }
  Value mergeWeights(KernelBuilder &b, ValueRange taps) const override {
    return convertElements(b, taps[0], b.getI16Type(), rhsUnsigned);
  }
  Value accumulate(KernelBuilder &b, Value sums, Value inputs,
                   Value weights) const override {
    Value lhs = resizeInteger(b, inputs, type.getElementType());
    Value rhs = resizeInteger(b, weights, type.getElementType());
    return combine(b, CombiningKind::ADD, sums,
                   combine(b, CombiningKind::MUL, lhs, rhs));
  }

private:
  bool lhsUnsigned, rhsUnsigned;
};

/// Zips the bytes of four taps, so that a dot product sums them in each lane.
/// Half a register of bytes gives two of sums, which leaves room for the
/// weights to stay in registers.
class ByteDot final : public TapArithmetic {
public:
  explicit ByteDot(const aarch64::Multiplier &dot)
      : TapArithmetic("depthwise-dot", getDoubled(dot.getSumType()),
                      dot.getKGroup()),
        dot(dot) {}

  /// A missing tap may hold anything, since its weight is zero.
  Value mergeInputs(KernelBuilder &b, ValueRange taps) const override {
    return zip(b, taps, taps.back());
  }
  Value mergeWeights(KernelBuilder &b, ValueRange taps) const override {
    return zip(b, taps, b.zero(taps[0].getType()));
  }
  Value accumulate(KernelBuilder &b, Value sums, Value inputs,
                   Value weights) const override {
    auto accumulateHalf = [&](int64_t which) {
      auto half = [&](Value whole) -> Value {
        int64_t size = cast<VectorType>(whole.getType()).getNumElements() / 2;
        return vector::ExtractStridedSliceOp::create(b, whole, which * size,
                                                     size, int64_t(1));
      };
      Value old = half(sums), lhs = half(inputs);
      return dot.multiplyAdd(b, old, lhs, half(weights));
    };
    Value low = accumulateHalf(0);
    return vector::ShuffleOp::create(
        b, low, accumulateHalf(1),
        llvm::to_vector(llvm::seq(type.getNumElements())));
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
  Pooling(const Product &product, int64_t lanes, Type partial, int64_t maxGroup)
      : TapArithmetic("pooling", VectorType::get(lanes, product.accumulator),
                      maxGroup),
        kind(product.kind), partial(partial),
        isUnsigned(product.lhs.isUnsigned) {}

  Value mergeInputs(KernelBuilder &b, ValueRange taps) const override {
    Values terms = llvm::map_to_vector(taps, [&](Value tap) {
      return isWide() ? widen(b, tap)
                      : convertElements(b, tap, partial, isUnsigned);
    });
    // Pairs, then pairs of pairs, so that a long window is no long chain.
    for (size_t i = 0; i + 1 < terms.size(); i += 2)
      terms.push_back(combine(b, kind, terms[i], terms[i + 1]));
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
    return combine(b, kind, sums, inputs);
  }

private:
  bool isWide() const {
    return partial.getIntOrFloatBitWidth() > type.getElementTypeBitWidth();
  }
  /// LLVM would narrow the maximum of two extensions again, lane by lane.
  Value widen(KernelBuilder &b, Value halves) const {
    VectorType words = getType(b.getI32Type());
    Value bits = resizeInteger(
        b, arith::BitcastOp::create(b, getType(b.getI16Type()), halves),
        b.getI32Type(), /*isUnsigned=*/true);
    Value shift =
        arith::ConstantOp::create(b, DenseElementsAttr::get(words, 16));
    return arith::BitcastOp::create(b, getType(partial),
                                    arith::ShLIOp::create(b, bits, shift));
  }

  CombiningKind kind;
  Type partial;
  bool isUnsigned;
};
} // namespace

static std::unique_ptr<TapArithmetic> createPooling(const VectorUnit &unit,
                                                    const Product &product) {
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
  if (estimate(product.n) < lanes && partial == product.accumulator &&
      lanes > 2)
    lanes /= 2;
  bool keepsOrder = unit.isStrictFp() && isa<FloatType>(partial);
  return std::make_unique<Pooling>(product, lanes, partial,
                                   keepsOrder ? 1 : ample);
}

std::unique_ptr<TapArithmetic> TapArithmetic::create(const VectorUnit &unit,
                                                     const KernelQuery &query) {
  const Product &product = query.product;
  if (!product.rhs)
    return createPooling(unit, product);
  auto found = aarch64::Multiplier::find(query, aarch64::MultiplyAdd::Lanes,
                                         /*isSVE=*/false);
  if (found && found->getKGroup() == 4)
    return std::make_unique<ByteDot>(*found);
  // The product of two f16 is exact in f32, so this is strict too.
  if (found && found->getElementType().isF16() && product.accumulator.isF32())
    return std::make_unique<WideningMultiplyAdd>(*found);
  if (LongMultiplyAdd::takes(product))
    return std::make_unique<LongMultiplyAdd>(unit, product);
  return std::make_unique<MultiplyAdd>(unit, product);
}
