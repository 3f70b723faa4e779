// Turns like ops on the vectors that leave ZA or memory together into SME2's
// ops on groups. Those vectors already lie in consecutive registers, and so can
// whatever is computed from them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "armature/Dialect/SVE/IR/ArithOps.h"
#include "armature/Dialect/SVE/IR/GroupOps.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"
#include "armature/Dialect/SVE/IR/ShuffleOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/PatternMatch.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature::sme {
#define GEN_PASS_DEF_GROUPVECTORSPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

using Group = SmallVector<Value, 4>;
/// Like ops, one on each vector of a group.
using Bundle = SmallVector<Operation *, 4>;

static Group getOperands(const Bundle &bundle, unsigned position) {
  return llvm::map_to_vector<4>(
      bundle, [&](Operation *op) { return op->getOperand(position); });
}

/// The ops that use the rest of `group` as `first` uses its first vector.
static std::optional<Bundle> findBundle(const Group &group, OpOperand &first) {
  Operation *model = first.getOwner();
  if (model->getNumResults() != 1 || !isPure(model) || model->getNumRegions())
    return std::nullopt;
  Bundle bundle = {model};
  for (Value vector : llvm::drop_begin(group)) {
    auto like = llvm::find_if(vector.getUses(), [&](OpOperand &use) {
      Operation *op = use.getOwner();
      return use.getOperandNumber() == first.getOperandNumber() &&
             op->getName() == model->getName() &&
             op->getBlock() == model->getBlock() &&
             op->getAttrDictionary() == model->getAttrDictionary() &&
             op->getResultTypes() == model->getResultTypes() &&
             !llvm::is_contained(bundle, op);
    });
    if (like == vector.use_end())
      return std::nullopt;
    bundle.push_back(like->getOwner());
  }
  return bundle;
}

/// Moves what uses the results of `bundle` behind its last op, and gives that
/// op. It gives null if such a use has effects, or is in the bundle.
static Operation *makeRoom(const Bundle &bundle) {
  auto isBefore = [](Operation *a, Operation *b) {
    return a->isBeforeInBlock(b);
  };
  Operation *last = *llvm::max_element(bundle, isBefore);
  llvm::SetVector<Operation *> moved(llvm::from_range, bundle);
  for (size_t i = 0; i < moved.size(); ++i) {
    for (Operation *user : moved[i]->getUsers()) {
      user = last->getBlock()->findAncestorOpInBlock(*user);
      if (!user || last->isBeforeInBlock(user))
        continue;
      if (llvm::is_contained(bundle, user) || !isMemoryEffectFree(user))
        return nullptr;
      moved.insert(user);
    }
  }
  SmallVector<Operation *> users(moved.getArrayRef().drop_front(bundle.size()));
  llvm::sort(users, isBefore);
  for (Operation *user : llvm::reverse(users))
    user->moveAfter(last);
  return last;
}

/// The maximum or minimum with one bound whose results are `group`, or null.
template <typename Op>
static Op matchBounded(const Group &group, bool isUnsigned, bool number) {
  auto op = group.front().getDefiningOp<Op>();
  bool matches = op && llvm::equal(op.getVectors(), group) &&
                 op.getRhs().size() == 1 && op.getIsUnsigned() == isUnsigned &&
                 op.getNumber() == number;
  return matches ? op : nullptr;
}

static std::optional<int64_t> getConstant(Value vector) {
  APInt constant;
  if (!matchPattern(vector, m_ConstantInt(&constant)))
    return std::nullopt;
  return constant.getSExtValue();
}

namespace {
/// Builds the op on groups that does the work of `bundle`.
class GroupBuilder {
public:
  GroupBuilder(const Bundle &bundle, unsigned position)
      : lhs(getOperands(bundle, position)),
        rhs(getOperands(bundle, 1 - position)),
        types(ValueRange(lhs).getTypes()),
        b(bundle.front()->getLoc(), bundle.front()->getContext()) {
    if (llvm::all_equal(rhs))
      rhs.truncate(1);
  }

  /// Gives an op that is in no block yet, or null.
  Operation *build(Operation *model) {
    return TypeSwitch<Operation *, Operation *>(model)
        .Case<arith::MaxSIOp, arith::MaximumFOp>(
            [&](auto) { return max(false, false); })
        .Case([&](arith::MaxUIOp) { return max(true, false); })
        .Case([&](arith::MaxNumFOp) { return max(false, true); })
        .Case<arith::MinSIOp, arith::MinimumFOp>(
            [&](auto) { return min(false, false); })
        .Case([&](arith::MinUIOp) { return min(true, false); })
        .Case([&](arith::MinNumFOp) { return min(false, true); })
        .Case([&](arith::AddIOp) {
          return createIf<sve::AddMultiOp>(rhs.size() == 1);
        })
        .Case([&](sve::RoundingShiftOp op) {
          return createIf<sve::RoundingShiftMultiOp>(!op.getIsUnsigned() &&
                                                     !op.getSaturate());
        })
        .Case([&](sve::DoublingMulHighOp op) {
          return createIf<sve::DoublingMulHighMultiOp>(!op.getRound());
        })
        .Default(nullptr);
  }

private:
  template <typename Op>
  Operation *createIf(bool condition) {
    return condition ? Op::create(b, types, lhs, rhs) : nullptr;
  }

  Operation *max(bool isUnsigned, bool number) {
    // In this order, the two are a clamp only if the bounds are in theirs.
    auto inner = matchBounded<sve::MinMultiOp>(lhs, isUnsigned, number);
    if (inner && rhs.size() == 1 && !isUnsigned) {
      std::optional<int64_t> low = getConstant(rhs[0]);
      std::optional<int64_t> high = getConstant(inner.getRhs()[0]);
      if (low && high && *low <= *high)
        return sve::ClampMultiOp::create(b, types, inner.getLhs(), rhs[0],
                                         inner.getRhs()[0]);
    }
    return sve::MaxMultiOp::create(b, types, lhs, rhs, isUnsigned, number);
  }

  Operation *min(bool isUnsigned, bool number) {
    auto inner = matchBounded<sve::MaxMultiOp>(lhs, isUnsigned, number);
    if (inner && rhs.size() == 1 &&
        (number || getElementTypeOrSelf(rhs[0]).isInteger()))
      return sve::ClampMultiOp::create(b, types, inner.getLhs(),
                                       inner.getRhs()[0], rhs[0], isUnsigned);
    return sve::MinMultiOp::create(b, types, lhs, rhs, isUnsigned, number);
  }

  Group lhs, rhs;
  SmallVector<Type, 4> types;
  ImplicitLocOpBuilder b;
};
} // namespace

/// Replaces `bundle` with one op if it can, and gives the bundle's results.
static Group merge(const Bundle &bundle, unsigned position) {
  Group results = llvm::map_to_vector<4>(
      bundle, [](Operation *op) -> Value { return op->getResult(0); });
  Operation *model = bundle.front();
  // A group that is still needed would have to be copied first.
  if (model->getNumOperands() != 2 || !isFullRegister(results[0].getType()) ||
      getElementTypeOrSelf(results[0]).isBF16() ||
      (position == 1 && !model->hasTrait<OpTrait::IsCommutative>()) ||
      !llvm::all_of(getOperands(bundle, position),
                    [](Value vector) { return vector.hasOneUse(); }))
    return results;

  Operation *merged = GroupBuilder(bundle, position).build(model);
  if (!merged)
    return results;
  Operation *last = makeRoom(bundle);
  if (!last) {
    merged->erase();
    return results;
  }
  OpBuilder(last).insert(merged);
  for (auto [old, result] : llvm::zip_equal(results, merged->getResults()))
    old.replaceAllUsesWith(result);
  for (Operation *op : bundle)
    op->erase();
  return Group(merged->getResults());
}

/// Replaces the joining of a clamped group's truncations, which ends in `last`,
/// with one saturating narrow.
static void narrow(vector::ScalableInsertOp last) {
  Group wide;
  int64_t end = last.getType().getDimSize(0);
  for (auto insert = last; insert && end > 0;
       insert = insert.getDest().getDefiningOp<vector::ScalableInsertOp>()) {
    auto part = insert.getValueToStore().getDefiningOp<arith::TruncIOp>();
    end -= insert.getSourceVectorType().getDimSize(0);
    if (!part || static_cast<int64_t>(insert.getPos()) != end)
      return;
    wide.insert(wide.begin(), part.getIn());
  }
  auto clamp = end == 0 ? wide[0].getDefiningOp<sve::ClampMultiOp>() : nullptr;
  if (!clamp || clamp.getIsUnsigned() ||
      !getElementTypeOrSelf(wide[0]).isInteger(32))
    return;
  // Four clamped vectors narrow to 16 bits as two pairs.
  unsigned first = cast<OpResult>(wide[0]).getResultNumber();
  if (wide.size() < 2 || first % wide.size() != 0 ||
      !llvm::equal(clamp.getVectors().drop_front(first).take_front(wide.size()),
                   wide))
    return;

  unsigned bits = 32 / wide.size();
  std::optional<int64_t> low = getConstant(clamp.getLow());
  std::optional<int64_t> high = getConstant(clamp.getHigh());
  if (!low || !high || last.getType().getElementTypeBitWidth() > bits)
    return;
  bool isSigned = llvm::isIntN(bits, *low) && llvm::isIntN(bits, *high);
  if (!isSigned && !(llvm::isUIntN(bits, *low) && llvm::isUIntN(bits, *high)))
    return;
  bool saturationClamps = *high - *low == int64_t(llvm::maxUIntN(bits));

  ImplicitLocOpBuilder b(last.getLoc(), last);
  Value result = sve::NarrowMultiOp::create(
      b, last.getType().clone(b.getIntegerType(bits)),
      isSigned ? sve::Saturation::Signed : sve::Saturation::SignedToUnsigned,
      saturationClamps
          ? ValueRange(clamp.getSources().slice(first, wide.size()))
          : ValueRange(wide));
  if (result.getType() != last.getType())
    result = arith::TruncIOp::create(b, last.getType(), result);
  last.replaceAllUsesWith(result);
}

/// Replaces the joining of two vectors of rounded floats, which ends in `last`.
static void truncate(vector::ScalableInsertOp last) {
  auto first = last.getDest().getDefiningOp<vector::ScalableInsertOp>();
  if (!first || first.getPos() != 0 || last.getPos() != 4 ||
      !isFullRegister(last.getType()) ||
      !isa<Float16Type, BFloat16Type>(last.getType().getElementType()))
    return;
  Group wide;
  for (auto insert : {first, last}) {
    auto part = insert.getValueToStore().getDefiningOp<arith::TruncFOp>();
    if (!part || part.getRoundingmode() ||
        !isFullRegister(part.getIn().getType()) ||
        !getElementTypeOrSelf(part.getIn()).isF32())
      return;
    wide.push_back(part.getIn());
  }
  ImplicitLocOpBuilder b(last.getLoc(), last);
  last.replaceAllUsesWith(
      sve::TruncateMultiOp::create(b, last.getType(), wide).getResult());
}

static void groupFrom(Operation *seed) {
  SmallVector<Group> pending = {Group(seed->getResults())};
  DenseSet<Operation *> seen;
  while (!pending.empty()) {
    Group group = pending.pop_back_val();
    for (OpOperand *use :
         llvm::to_vector(llvm::make_pointer_range(group[0].getUses()))) {
      std::optional<Bundle> bundle = seen.contains(use->getOwner())
                                         ? std::nullopt
                                         : findBundle(group, *use);
      if (!bundle || !isa<VectorType>(use->getOwner()->getResult(0).getType()))
        continue;
      seen.insert_range(*bundle);
      pending.push_back(merge(*bundle, use->getOperandNumber()));
    }
  }
}

namespace {
struct GroupVectors : impl::GroupVectorsPassBase<GroupVectors> {
  void runOnOperation() override {
    std::optional<Target> target = findTarget(getOperation());
    if (!target || !target->has("sme2"))
      return;
    SmallVector<Operation *> seeds;
    getOperation()->walk([&](Operation *op) {
      if (isa<ReadSlicesOp, ReadGroupOp, sve::ShuffleMultiOp, sve::LoadMultiOp>(
              op) &&
          op->getNumResults() > 1 && getMode(op) == Mode::Streaming)
        seeds.push_back(op);
    });
    if (seeds.empty())
      return;
    llvm::for_each(seeds, groupFrom);
    getOperation()->walk([](vector::ScalableInsertOp op) {
      if (getMode(op) == Mode::Streaming) {
        narrow(op);
        truncate(op);
      }
    });
    IRRewriter rewriter(&getContext());
    (void)runRegionDCE(rewriter, getOperation()->getRegions());
  }
};
} // namespace
} // namespace armature::sme
