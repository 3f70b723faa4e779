// Deals with the index constants that a 32-bit target cannot hold, which the
// conversion to LLVM would cut to their low bits.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Passes.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_NARROWINDEXCONSTANTSPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

constexpr unsigned indexBits = 32;

static bool isWide(int64_t number) { return !llvm::isInt<indexBits>(number); }

/// Front ends write "no limit" as the largest 64-bit number, or one near it.
static bool isNoLimit(int64_t number) { return !llvm::isInt<63>(number); }

/// The indices in `attr` that need more than 32 bits.
static SmallVector<int64_t> findWideIndices(Attribute attr) {
  SmallVector<int64_t> found;
  auto note = [&](int64_t number) {
    if (isWide(number))
      found.push_back(number);
  };
  attr.walk(
      [&](IntegerAttr number) {
        if (number.getType().isIndex())
          note(number.getInt());
      },
      [&](DenseIntElementsAttr numbers) {
        if (numbers.getElementType().isIndex())
          for (int64_t i : llvm::seq(numbers.isSplat() ? 1 : numbers.size()))
            note(numbers.getValues<int64_t>()[i]);
      },
      [&](DenseI64ArrayAttr numbers) {
        for (int64_t number : numbers.asArrayRef())
          if (ShapedType::isStatic(number))
            note(number);
      },
      [&](AffineMapAttr map) {
        map.getValue().walkExprs([&](AffineExpr expr) {
          if (auto number = dyn_cast<AffineConstantExpr>(expr))
            note(number.getValue());
        });
      });
  return found;
}

static SmallVector<int64_t> findWideIndices(Operation *op) {
  Attribute properties = op->getPropertiesAsAttribute();
  return properties ? findWideIndices(properties) : SmallVector<int64_t>();
}

static TypedAttr getConstant(Value value) {
  TypedAttr constant;
  matchPattern(value, m_Constant(&constant));
  return constant;
}

static bool isWideConstant(Value value) {
  TypedAttr constant = getConstant(value);
  return constant && !findWideIndices(constant).empty();
}

/// Front ends spell a minimum as a comparison and a select.
static void formExtremum(arith::SelectOp op) {
  auto test = op.getCondition().getDefiningOp<arith::CmpIOp>();
  if (!test || llvm::none_of(test.getOperands(), isWideConstant))
    return;
  Value lhs = test.getLhs(), rhs = test.getRhs();
  bool takesLhs = op.getTrueValue() == lhs && op.getFalseValue() == rhs;
  bool takesRhs = op.getTrueValue() == rhs && op.getFalseValue() == lhs;
  using Predicate = arith::CmpIPredicate;
  bool isLess =
      llvm::is_contained({Predicate::slt, Predicate::sle}, test.getPredicate());
  bool isGreater =
      llvm::is_contained({Predicate::sgt, Predicate::sge}, test.getPredicate());
  if (!(takesLhs || takesRhs) || !(isLess || isGreater))
    return;
  if (isLess == takesLhs)
    IRRewriter(op).replaceOpWithNewOp<arith::MinSIOp>(op, lhs, rhs);
  else
    IRRewriter(op).replaceOpWithNewOp<arith::MaxSIOp>(op, lhs, rhs);
}

/// The values that take on `use` unchanged: through a select, a branch, a loop
/// or a call.
static SmallVector<Value> findCopies(OpOperand &use) {
  Operation *user = use.getOwner();
  if (isa<arith::SelectOp, vector::BroadcastOp>(user))
    return user->getResults();
  if (auto branch = dyn_cast<BranchOpInterface>(user))
    if (auto argument =
            branch.getSuccessorBlockArgument(use.getOperandNumber()))
      return {*argument};
  if (auto call = dyn_cast<func::CallOp>(user))
    if (auto callee = SymbolTable::lookupNearestSymbolFrom<func::FuncOp>(
            call, call.getCalleeAttr());
        !callee.isExternal())
      return {callee.getArgument(use.getOperandNumber())};
  RegionBranchSuccessorMapping mapping;
  if (auto branch = dyn_cast<RegionBranchOpInterface>(
          user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user))
    branch.getSuccessorOperandInputMapping(mapping);
  return mapping.lookup(&use);
}

/// Whether every path from `first`, through copies and the ops that
/// `passesOn`, comes to an op that `ends` it.
static bool allPathsEnd(OpOperand &first, function_ref<bool(Operation *)> ends,
                        function_ref<bool(Operation *)> passesOn) {
  SetVector<OpOperand *> uses;
  uses.insert(&first);
  for (size_t next = 0; next < uses.size(); ++next) {
    Operation *user = uses[next]->getOwner();
    if (ends(user))
      continue;
    SmallVector<Value> reached = passesOn(user)
                                     ? SmallVector<Value>(user->getResults())
                                     : findCopies(*uses[next]);
    if (reached.empty())
      return false;
    for (Value value : reached)
      uses.insert_range(llvm::make_pointer_range(value.getUses()));
  }
  return true;
}

/// Whether the program drops the high bits of whatever it computes from `use`.
static bool needsOnlyLowBits(OpOperand &use) {
  auto dropsHighBits = [](Operation *op) {
    APInt mask;
    if (isa<arith::AndIOp, index::AndOp>(op))
      return matchPattern(op->getOperand(1), m_ConstantInt(&mask)) &&
             mask.isIntN(indexBits - 1);
    return isa<arith::IndexCastOp, arith::IndexCastUIOp, index::CastSOp,
               index::CastUOp>(op) &&
           getElementTypeOrSelf(op->getResult(0)).getIntOrFloatBitWidth() <=
               indexBits;
  };
  return allPathsEnd(
      use, dropsHighBits,
      llvm::IsaPred<arith::AddIOp, arith::SubIOp, arith::MulIOp, arith::AndIOp,
                    arith::OrIOp, arith::XOrIOp, index::AddOp, index::SubOp,
                    index::MulOp, index::AndOp, index::OrOp, index::XOrOp>);
}

/// Whether `op` gives the same for `numbers` as for the nearest 32-bit ones.
static bool clamps(Operation *op, ArrayRef<int64_t> numbers) {
  return llvm::all_of(numbers, [&](int64_t number) {
    return isa<vector::CreateMaskOp>(op) ||
           (number > 0 ? isa<arith::MinSIOp, arith::MinUIOp, index::MinSOp,
                             index::MinUOp>(op)
                       : isa<arith::MaxSIOp, index::MaxSOp>(op));
  });
}

static bool compares(Operation *op) {
  return isa<arith::CmpIOp, index::CmpOp>(op);
}

/// Whether `use` serves only as a limit, so that any as far out will do.
static bool isOnlyLimit(OpOperand &use, ArrayRef<int64_t> numbers) {
  return llvm::all_of(numbers, isNoLimit) &&
         allPathsEnd(
             use,
             [&](Operation *op) { return compares(op) || clamps(op, numbers); },
             llvm::IsaPred<arith::MinSIOp, arith::MaxSIOp>);
}

/// Makes a constant of `element`s from the numbers in `constant`.
static Value mapConstant(ImplicitLocOpBuilder &b, TypedAttr constant,
                         Type element, function_ref<APInt(const APInt &)> map) {
  if (auto numbers = dyn_cast<DenseIntElementsAttr>(constant))
    return arith::ConstantOp::create(b, numbers.mapValues(element, map));
  return arith::ConstantOp::create(
      b,
      b.getIntegerAttr(element, map(cast<IntegerAttr>(constant).getValue())));
}

static void saturate(OpOperand &use) {
  ImplicitLocOpBuilder b(use.getOwner()->getLoc(), use.get().getDefiningOp());
  use.set(mapConstant(b, getConstant(use.get()), b.getIndexType(),
                      [](const APInt &number) {
                        return number.truncSSat(indexBits).sext(64);
                      }));
}

static void compareIn64Bits(Operation *op) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  auto widen = [&](Value value) -> Value {
    Type wide = b.getI64Type();
    if (TypedAttr constant = getConstant(value))
      return mapConstant(b, constant, wide,
                         [](const APInt &number) { return number; });
    auto shaped = dyn_cast<ShapedType>(value.getType());
    return arith::IndexCastOp::create(b, shaped ? shaped.clone(wide) : wide,
                                      value);
  };
  auto onIndices = dyn_cast<index::CmpOp>(op);
  arith::CmpIPredicate predicate =
      onIndices
          ? *arith::symbolizeCmpIPredicate(stringifyEnum(onIndices.getPred()))
          : cast<arith::CmpIOp>(op).getPredicate();
  Value lhs = widen(op->getOperand(0)), rhs = widen(op->getOperand(1));
  IRRewriter(op).replaceOpWithNewOp<arith::CmpIOp>(op, predicate, lhs, rhs);
}

static LogicalResult refuse(Operation *op, int64_t number) {
  return emitError(op->getLoc()) << number << " does not fit this target's "
                                 << indexBits << "-bit index";
}

static LogicalResult checkShift(Operation *op) {
  APInt amount;
  if (isa<arith::ShLIOp, arith::ShRSIOp, arith::ShRUIOp, index::ShlOp,
          index::ShrSOp, index::ShrUOp>(op) &&
      getElementTypeOrSelf(op->getResult(0)).isIndex() &&
      matchPattern(op->getOperand(1), m_ConstantInt(&amount)) &&
      amount.uge(indexBits))
    return emitError(op->getLoc())
           << "a shift by " << amount.getZExtValue()
           << " does not fit this target's " << indexBits << "-bit index";
  return success();
}

/// Gives the numbers in affine maps constants of their own.
static void expandWideMaps(ModuleOp module) {
  SmallVector<Operation *> ops;
  module.walk([&](Operation *op) {
    if (isa<affine::AffineApplyOp, affine::AffineMinOp, affine::AffineMaxOp>(
            op) &&
        !findWideIndices(op).empty())
      ops.push_back(op);
  });
  RewritePatternSet patterns(module.getContext());
  populateAffineToStdConversionPatterns(patterns);
  (void)applyOpPatternsGreedily(
      ops, std::move(patterns),
      GreedyRewriteConfig().enableFolding(false).setStrictness(
          GreedyRewriteStrictness::ExistingOps));
}

static LogicalResult narrowConstants(ModuleOp module) {
  expandWideMaps(module);
  module.walk(formExtremum);
  SmallVector<Operation *> constants;
  WalkResult walk = module.getBodyRegion().walk([&](Operation *op) {
    SmallVector<int64_t> numbers = findWideIndices(op);
    if (numbers.empty())
      return WalkResult(checkShift(op));
    if (!op->hasTrait<OpTrait::ConstantLike>())
      return WalkResult(refuse(op, numbers.front()));
    constants.push_back(op);
    return WalkResult::advance();
  });
  if (walk.wasInterrupted())
    return failure();

  DenseSet<APInt> limits;
  for (Operation *constant : constants) {
    SmallVector<int64_t> numbers = findWideIndices(constant);
    for (OpOperand &use : llvm::make_early_inc_range(constant->getUses())) {
      Operation *user = use.getOwner();
      if (compares(user) || needsOnlyLowBits(use))
        continue;
      if (!clamps(user, numbers)) {
        // A constant that a fold has made may have no location.
        if (!isOnlyLimit(use, numbers))
          return refuse(isa<UnknownLoc>(constant->getLoc()) ? user : constant,
                        numbers.front());
        for (int64_t number : numbers)
          limits.insert(APInt(64, number));
      }
      saturate(use);
    }
  }
  // A limit that the program passes around must still equal itself.
  SetVector<Operation *> comparisons;
  for (Operation *constant : constants) {
    bool isLimit = llvm::all_of(findWideIndices(constant), [&](int64_t number) {
      return limits.contains(APInt(64, number));
    });
    for (OpOperand &use : llvm::make_early_inc_range(constant->getUses())) {
      if (!compares(use.getOwner()))
        continue;
      if (isLimit)
        saturate(use);
      else
        comparisons.insert(use.getOwner());
    }
  }
  llvm::for_each(comparisons, compareIn64Bits);
  for (Operation *constant : constants)
    if (constant->use_empty())
      constant->erase();
  return success();
}

namespace {
struct NarrowIndexConstants
    : armature::impl::NarrowIndexConstantsPassBase<NarrowIndexConstants> {
  void runOnOperation() override {
    std::optional<Target> target = findTarget(getOperation());
    if (target && target->getIndexBitwidth() == indexBits &&
        failed(narrowConstants(getOperation())))
      signalPassFailure();
  }
};
} // namespace
