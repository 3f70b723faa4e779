// The vector unit of SVE, in or out of streaming mode.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SVE/IR/ArithOps.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"
#include "armature/Dialect/SVE/IR/MultiplyOps.h"
#include "armature/Dialect/SVE/IR/PredicateOps.h"
#include "armature/Kernels/VectorUnit.h"

using namespace armature;

namespace {
class SVEUnit : public VectorUnit {
public:
  SVEUnit(const Target &target, bool strictFp, bool streaming)
      : VectorUnit(target, strictFp, describe(target, streaming)) {}

  Index getLaneCount(KernelBuilder &b, VectorType type) const override {
    return Value(sve::VScaleOp::create(b, type));
  }

  bool copyInGroups(KernelBuilder &b, Pointer from, Pointer to,
                    Index count) const override {
    if (!getTraits().streaming || !getTarget().has("sme2"))
      return false;
    constexpr unsigned vectors = 4, unroll = 4;
    VectorType type = getVectorType(b.getI8Type());
    Index bytes = b.mul(count, getByteSize(from.element));
    Index group = b.mul(getLaneCount(b, type), vectors);
    from.element = to.element = type.getElementType();
    auto copy = [&](Pointer source, Pointer target, Value counter) {
      Value zero = b.get(0), in = b.view(source), out = b.view(target);
      auto loaded =
          sve::LoadMultiOp::create(b, type, vectors, in, zero, counter);
      sve::StoreMultiOp::create(b, loaded.getVectors(), out, zero, counter);
    };

    // Only a long line repays a second loop.
    Index whole = 0, trip = b.mul(group, unroll);
    if (bytes.getConstantOr(0) >=
        2 * unroll * vectors * getTraits().expectedBits / 8)
      whole = b.roundDown(bytes, trip);
    b.loop(0, whole, trip, [&](Index offset) {
      Value all = sve::TrueCountOp::create(b, 8);
      Pointer source = b.opaque(b.advance(from, offset));
      Pointer target = b.opaque(b.advance(to, offset));
      for (unsigned i = 0; i < unroll; ++i)
        copy(b.advance(source, b.mul(group, i)),
             b.advance(target, b.mul(group, i)), all);
    });
    b.loop(whole, bytes, group, [&](Index offset) {
      offset = b.opaque(offset);
      Value counter = sve::WhileCountOp::create(
          b, sve::Condition::Lt, b.get(offset), b.get(bytes), 8, vectors);
      copy(b.advance(from, offset), b.advance(to, offset), counter);
    });
    return true;
  }

  /// Whole vectors need no predicate, so only the last few trips compute one.
  Values stripMine(KernelBuilder &b, VectorType type, Index count,
                   const StripOptions &options, ValueRange carried,
                   StripBody body) const override {
    auto predicated = [&](Index offset, ValueRange values) {
      Value mask = createWhile(b, type, offset, count);
      return body({offset, 1, {mask, b.sub(count, offset)}}, values);
    };
    int64_t fewest = type.getNumElements();
    int64_t known = count.getConstantOr(INT64_MAX);
    if (known == 0)
      return carried;
    if (known <= fewest)
      return predicated(0, carried);

    Index lanes = getLaneCount(b, type), done = 0;
    Values values(carried);
    if (known >= fewest * options.unroll) {
      Index step = b.mul(lanes, options.unroll);
      // The step is a power of two, as every vector length is.
      Value total = b.get(count), low = b.get(b.sub(0, step));
      done = b.createOrFold<arith::AndIOp>(total, low);
      // Hidden for the same reason as the result of `roundDown`.
      if (known < 2 * fewest * options.unroll || !count.isConstant())
        done = b.opaque(done);
      // Counting up to zero needs no comparison.
      values = b.loop(b.sub(0, done), 0, step, values,
                      [&](Index ahead, ValueRange current) {
                        return body({b.add(done, ahead), options.unroll, {}},
                                    current);
                      });
    }
    return b.loop(done, count, lanes, values, predicated);
  }

  Type getDotAccumulator(const DotProduct &dot) const override {
    if (isa<FloatType>(dot.operand)) {
      bool has = dot.operand.isBF16() ? getTarget().has("bf16") : hasSVE2();
      return has && dot.sum.isF32() ? getVectorType(dot.sum) : nullptr;
    }
    unsigned bits = dot.getOperandBits();
    bool mixed = dot.lhsUnsigned != dot.rhsUnsigned;
    if (bits > 16 || dot.getSumBits() > 4 * bits ||
        (mixed && (bits != 8 || !getTarget().has("i8mm"))))
      return nullptr;
    return getVectorType(IntegerType::get(dot.sum.getContext(), 4 * bits));
  }

  Value accumulateDot(KernelBuilder &b, const DotProduct &dot,
                      Value accumulator, Value lhs, Value rhs,
                      const ActiveLanes &active) const override {
    using sve::Signedness;
    if (isa<FloatType>(dot.operand)) {
      lhs = active.pad(b, lhs);
      rhs = active.clear(b, rhs);
      for (sve::Half half : {sve::Half::Bottom, sve::Half::Top})
        accumulator = sve::FmaLongOp::create(b, Signedness::Signed, half,
                                             accumulator, lhs, rhs);
      return accumulator;
    }
    Signedness signedness =
        sve::getSignedness(dot.lhsUnsigned, dot.rhsUnsigned);
    return sve::DotOp::create(b, signedness, accumulator, active.clear(b, lhs),
                              rhs);
  }

  bool multipliesFractions(IntegerType) const override { return hasSVE2(); }

  Value multiplyFractions(KernelBuilder &b, Value lhs, Value rhs,
                          bool round) const override {
    return sve::DoublingMulHighOp::create(b, lhs, rhs, round);
  }

private:
  static Traits describe(const Target &target, bool streaming) {
    Traits traits{"SVE", 32};
    Tuning tuning = target.getTuning();
    traits.expectedBits = streaming ? tuning.streamingBits : tuning.vectorBits;
    traits.scalable = traits.predicated = true;
    traits.gathers = !streaming;
    traits.streaming = streaming;
    return traits;
  }

  bool hasSVE2() const {
    return getTraits().streaming || getTarget().has("sve2");
  }

  static Value createWhile(KernelBuilder &b, VectorType type, Index begin,
                           Index end) {
    Value lhs = b.get(begin), rhs = b.get(end);
    return sve::WhileOp::create(b, type.clone(b.getI1Type()),
                                sve::Condition::Lt, lhs, rhs);
  }

  Value createMask(KernelBuilder &b, VectorType type,
                   Index count) const override {
    return createWhile(b, type, 0, count);
  }
};
} // namespace

std::unique_ptr<VectorUnit>
VectorUnit::createSVE(const Target &target, bool strictFp, bool streaming) {
  return std::make_unique<SVEUnit>(target, strictFp, streaming);
}
