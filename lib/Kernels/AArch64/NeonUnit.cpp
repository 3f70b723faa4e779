// The vector unit of NEON, which has neither predicates nor gathers.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Support/Shuffles.h"
#include "armature/Kernels/VectorUnit.h"

using namespace armature;

/// The bytes of the four registers that one TBL reads.
constexpr int64_t kTableBytes = 64;

/// `count` lanes from `first` on, of `low` followed by `high`.
static Value takeLanes(KernelBuilder &b, Value low, Value high, int64_t first,
                       int64_t count) {
  return pickLanes(b, low, high, count, [&](int64_t i) { return first + i; });
}

/// Whether the binary digit of `count` that is worth `piece` is set.
static Value hasPiece(KernelBuilder &b, Index count, int64_t piece) {
  return b.lessOrEqual(piece, b.rem(count, 2 * piece));
}

namespace {
class NeonUnit : public VectorUnit {
public:
  NeonUnit(const Target &target, bool strictFp)
      : VectorUnit(target, strictFp, describe()) {}

  Value gather(KernelBuilder &b, Pointer table, int64_t size, Value offsets,
               const ActiveLanes &active) const override {
    auto type = cast<VectorType>(offsets.getType());
    if (table.element.isInteger(8) && type == getVectorType(table.element) &&
        size > 0 && size <= 256 && size % kTableBytes == 0)
      return active.clear(b, lookUpBytes(b, table, size, offsets));
    return loadLanes(b, type.clone(table.element), active, [&](int64_t lane) {
      Value offset = vector::ExtractOp::create(b, offsets, lane);
      return b.load(
          b.advance(table, resizeInteger(b, offset, b.getIndexType(),
                                         type.getElementTypeBitWidth() < 32)));
    });
  }

  Work getStridedWork(Index stride, unsigned lanes,
                      bool isLoad) const override {
    if (isLoad && (stride.is(-1) || stride.is(2)))
      return {{Task::VectorLoad, stride.is(2) ? 2 : 1},
              {Task::VectorShuffle, 2}};
    // An access to one lane takes no offset, so each needs its own address.
    return {{isLoad ? Task::ScalarLoad : Task::ScalarStore, lanes},
            {Task::VectorShuffle, lanes - 1},
            {Task::Scalar, lanes}};
  }

  unsigned getStridedLaneBits(Index) const override { return 8; }

  Type getDotAccumulator(const DotProduct &dot) const override {
    if (isa<FloatType>(dot.operand)) {
      bool has = getTarget().has(dot.operand.isBF16() ? "bf16" : "fp16fml");
      return has && dot.sum.isF32() ? getVectorType(dot.sum) : nullptr;
    }
    unsigned bits = dot.getOperandBits();
    if (bits > 16 || dot.getSumBits() > 4 * bits)
      return nullptr;
    return getVectorType(IntegerType::get(dot.sum.getContext(),
                                          std::max(32U, dot.getSumBits())));
  }

  /// LLVM picks SDOT, USDOT or SMLAL for a partial sum, as the CPU allows.
  Value accumulateDot(KernelBuilder &b, const DotProduct &dot,
                      Value accumulator, Value lhs, Value rhs,
                      const ActiveLanes &active) const override {
    if (isa<FloatType>(dot.operand)) {
      lhs = active.pad(b, lhs);
      rhs = active.clear(b, rhs);
      for (StringRef half : {dot.operand.isBF16() ? "bfmlalb" : "fmlal",
                             dot.operand.isBF16() ? "bfmlalt" : "fmlal2"})
        accumulator =
            b.callIntrinsic("llvm.aarch64.neon." + half, accumulator.getType(),
                            {accumulator, lhs, rhs});
      return accumulator;
    }
    Type sum = getElementTypeOrSelf(accumulator);
    lhs = resizeInteger(b, active.clear(b, lhs), sum, dot.lhsUnsigned);
    rhs = resizeInteger(b, rhs, sum, dot.rhsUnsigned);
    return b.callIntrinsic("llvm.vector.partial.reduce.add",
                           accumulator.getType(),
                           {accumulator, arith::MulIOp::create(b, lhs, rhs)});
  }

  bool multipliesFractions(IntegerType element) const override {
    return element.getWidth() == 16 || element.getWidth() == 32;
  }

  Value multiplyFractions(KernelBuilder &b, Value lhs, Value rhs,
                          bool round) const override {
    return b.callIntrinsic(round ? "llvm.aarch64.neon.sqrdmulh"
                                 : "llvm.aarch64.neon.sqdmulh",
                           lhs.getType(), {lhs, rhs});
  }

private:
  static Traits describe() {
    Traits traits{"NEON", 32};
    traits.fastShuffles = true;
    return traits;
  }

  /// Loads a piece for each binary digit of the count, the last piece first.
  /// LLVM moves a short vector of narrow elements lane by lane, so pieces are
  /// joined as words, or if they are shorter as integers.
  Value loadFirst(KernelBuilder &b, VectorType type, Pointer from,
                  const ActiveLanes &active) const override {
    int64_t lanes = type.getNumElements(), bits = type.getElementTypeBitWidth();
    auto join = [&](Value low, Value high, int64_t piece) -> Values {
      if (int64_t words = piece * bits / 32) {
        auto half =
            bits >= 32 ? low.getType() : VectorType::get(words, b.getI32Type());
        low = b.createOrFold<vector::BitCastOp>(half, low);
        high = b.createOrFold<vector::BitCastOp>(half, high);
        return {takeLanes(b, low, high, 0, 2 * std::min(words, piece))};
      }
      auto widen = [&](Value half) {
        auto one = VectorType::get(1, b.getIntegerType(piece * bits));
        half = b.createOrFold<vector::BitCastOp>(one, half);
        return resizeInteger(b, vector::ExtractOp::create(b, half, 0),
                             b.getIntegerType(2 * piece * bits), true);
      };
      low = widen(low);
      Value shift = b.integer(low.getType(), piece * bits);
      Value both = arith::OrIOp::create(
          b, low, arith::ShLIOp::create(b, widen(high), shift));
      return {splat(b, VectorType::get(1, both.getType()), both)};
    };
    auto loadPieces = [&]() -> Values {
      Value rest = b.zero(VectorType::get(1, type.getElementType()));
      for (int64_t piece = 1; piece < lanes; piece *= 2) {
        VectorType half = VectorType::get(piece, type.getElementType());
        auto prepend = [&] {
          Pointer at = b.advance(from, b.roundDown(active.count, 2 * piece));
          return join(load(b, half, at), rest, piece);
        };
        rest = b.ifElse(hasPiece(b, active.count, piece), prepend,
                        [&] { return join(rest, b.zero(half), piece); })[0];
      }
      return {b.createOrFold<vector::BitCastOp>(type, rest)};
    };
    return b.ifElse(b.less(active.count, lanes), loadPieces,
                    [&] { return Values{load(b, type, from)}; })[0];
  }

  void storeFirst(KernelBuilder &b, Value vector, Pointer to,
                  const ActiveLanes &active) const override {
    int64_t lanes = cast<VectorType>(vector.getType()).getNumElements();
    auto storePieces = [&] {
      Value rest = vector;
      for (int64_t piece = lanes / 2; piece > 0; piece /= 2) {
        Value low = takeLanes(b, rest, rest, 0, piece);
        auto storeLow = [&]() -> Values {
          store(b, low, b.advance(to, b.roundDown(active.count, 2 * piece)));
          return {takeLanes(b, rest, rest, piece, piece)};
        };
        rest = b.updateIf(hasPiece(b, active.count, piece), low, storeLow)[0];
      }
    };
    b.ifThen(b.less(active.count, lanes), storePieces,
             [&] { store(b, vector, to); });
  }

  static Value isActive(KernelBuilder &b, int64_t i, const ActiveLanes &lanes) {
    return b.less(i, lanes.isAll() ? i + 1 : lanes.count);
  }

  static Value loadLanes(KernelBuilder &b, VectorType type,
                         const ActiveLanes &active,
                         function_ref<Value(int64_t)> loadLane) {
    Value result = b.zero(type);
    for (int64_t lane = 0; lane < type.getNumElements(); ++lane) {
      auto insert = [&]() -> Values {
        return {vector::InsertOp::create(b, loadLane(lane), result, lane)};
      };
      result = b.updateIf(isActive(b, lane, active), result, insert)[0];
    }
    return result;
  }

  Value loadApart(KernelBuilder &b, VectorType type, Pointer from, Index stride,
                  const ActiveLanes &active) const override {
    int64_t lanes = type.getNumElements();
    if (active.isAll() && stride.is(-1)) {
      Value all = load(b, type, b.advance(from, 1 - lanes));
      return pickLanes(b, all, all, lanes,
                       [&](int i) { return lanes - 1 - i; });
    }
    // Two loads that meet in the middle span the elements, and nothing more.
    if (active.isAll() && stride.is(2)) {
      Value low = load(b, type, from);
      Value high = load(b, type, b.advance(from, lanes - 1));
      auto pick = [&](int64_t lane) { return 2 * lane + (2 * lane >= lanes); };
      return pickLanes(b, low, high, lanes, pick);
    }
    return loadLanes(b, type, active, [&](int64_t lane) {
      return b.load(b.advance(from, b.mul(stride, lane)));
    });
  }

  void storeApart(KernelBuilder &b, Value vector, Pointer to, Index stride,
                  const ActiveLanes &active) const override {
    int64_t lanes = cast<VectorType>(vector.getType()).getNumElements();
    for (int64_t lane = 0; lane < lanes; ++lane)
      b.ifThen(isActive(b, lane, active), [&] {
        Value element = vector::ExtractOp::create(b, vector, lane);
        b.store(element, b.advance(to, b.mul(stride, lane)));
      });
  }

  /// TBL gives zero for an offset past its registers, and TBX the old lane.
  Value lookUpBytes(KernelBuilder &b, Pointer table, int64_t size,
                    Value offsets) const {
    auto type = cast<VectorType>(offsets.getType());
    Value result;
    for (int64_t first = 0; first < size; first += kTableBytes) {
      Values operands;
      if (result)
        operands.push_back(result);
      for (int64_t at = 0; at < kTableBytes; at += type.getNumElements())
        operands.push_back(load(b, type, b.advance(table, first + at)));
      operands.push_back(
          b.createOrFold<arith::SubIOp>(offsets, b.integer(type, first)));
      result = b.callIntrinsic(result ? "llvm.aarch64.neon.tbx4"
                                      : "llvm.aarch64.neon.tbl4",
                               type, operands);
    }
    return result;
  }
};
} // namespace

std::unique_ptr<VectorUnit> VectorUnit::createNeon(const Target &target,
                                                   bool strictFp) {
  return std::make_unique<NeonUnit>(target, strictFp);
}
