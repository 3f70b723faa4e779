// Rewrites the tail predicates outside `mve.loop`, so that LLVM cannot build a
// tail-predicated loop around them. LLVM assumes that such a loop moves
// nothing between lanes and that its `vctp` counts the trips, and checks
// neither.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PassDetail.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/LoopOps.h"
#include "armature/Walk.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace armature::mve {
#define GEN_PASS_DEF_GUARDPREDICATESPASS
#include "armature/Dialect/MVE/Transforms/Passes.h.inc"

/// Whether `function` has a loop, or may be inlined into one. Either is enough:
/// the register allocator can recompute a `vctp` wherever it is used.
static bool mayRunInLoop(FunctionOpInterface function,
                         const SymbolUserMap &users) {
  auto loops = [](Operation *op) {
    return isa<LoopLikeOpInterface, LoopOp>(op) || op->getNumSuccessors() > 0;
  };
  return !users.useEmpty(function) || containsOp(function, loops);
}

/// Whether `op` counts down with the loop that holds it and all its users.
static bool countsDownWithLoop(VctpOp op) {
  auto loop = dyn_cast<scf::ForOp>(op->getParentOp());
  auto remaining = op.getCount().getDefiningOp<arith::SubIOp>();
  return loop && remaining && remaining.getRhs() == loop.getInductionVar() &&
         remaining.getLhs() == loop.getUpperBound() &&
         loop.getConstantStep() == op.getType().getNumElements() &&
         llvm::all_of(op->getUsers(), [&](Operation *user) {
           return user->getParentOp() == loop && user->getNumRegions() == 0 &&
                  !isa<scf::YieldOp>(user);
         });
}

static Value getConstant(ImplicitLocOpBuilder &b, Type type, int64_t value) {
  return arith::ConstantOp::create(b, b.getIntegerAttr(type, value));
}

static Value clampToLanes(ImplicitLocOpBuilder &b, Value count,
                          VectorType type) {
  return arith::MinUIOp::create(
      b, count, getConstant(b, count.getType(), type.getNumElements()));
}

/// Builds the predicate from its 16 bits, one for each byte of a register.
static Value buildFromBits(ImplicitLocOpBuilder &b, Value count,
                           VectorType type) {
  Type i32 = b.getI32Type();
  Value active = clampToLanes(b, count, type);
  if (active.getType().isIndex())
    active = arith::IndexCastUIOp::create(b, i32, active);
  else if (active.getType() != i32)
    active = arith::TruncIOp::create(b, i32, active);
  Value bytes = arith::MulIOp::create(
      b, active, getConstant(b, i32, 16 / type.getNumElements()));
  Value one = getConstant(b, i32, 1);
  Value bits =
      arith::SubIOp::create(b, arith::ShLIOp::create(b, one, bytes), one);
  return LLVM::CallIntrinsicOp::create(
             b, type, b.getStringAttr("llvm.arm.mve.pred.i2v"), bits)
      .getResult(0);
}

/// The unsigned count of active lanes, if LLVM may take `op` for a `vctp`.
static Value buildActiveCount(ImplicitLocOpBuilder &b, Operation *op) {
  if (auto vctp = dyn_cast<VctpOp>(op))
    return vctp.getCount();
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return call.getIntrin().starts_with("llvm.arm.mve.vctp") &&
                   call.getArgs().size() == 1 &&
                   call.getArgs()[0].getType().isInteger(32)
               ? call.getArgs()[0]
               : Value();
  auto mask = dyn_cast<LLVM::GetActiveLaneMaskOp>(op);
  if (!mask || getElementBits(mask.getN().getType()) < 32)
    return {};
  return LLVM::USubSat::create(b, mask.getN(), mask.getBase());
}

static void guard(Operation *op) {
  auto type = op->getNumResults() == 1
                  ? dyn_cast<VectorType>(op->getResult(0).getType())
                  : VectorType();
  if (!type || type.getRank() != 1 || type.isScalable() ||
      !llvm::is_contained({2, 4, 8, 16}, type.getNumElements()))
    return;
  ImplicitLocOpBuilder b(op->getLoc(), op);
  Value count = buildActiveCount(b, op);
  if (!count)
    return;
  // LLVM leaves a `vctp` alone if the loop computes its operand, which costs
  // less than setting the bits.
  if (auto vctp = dyn_cast<VctpOp>(op); vctp && countsDownWithLoop(vctp))
    return vctp.getCountMutable().assign(clampToLanes(b, count, type));
  op->getResult(0).replaceAllUsesWith(buildFromBits(b, count, type));
  op->erase();
}

namespace {
struct GuardPredicates : impl::GuardPredicatesPassBase<GuardPredicates> {
  void runOnOperation() override {
    // On other targets the ops must stay, for the error that names them.
    std::optional<Target> target = findTarget(getOperation());
    if (target && !target->has("mve"))
      return;
    SymbolTableCollection symbols;
    SymbolUserMap users(symbols, getOperation());
    getOperation().walk([&](FunctionOpInterface function) {
      if (mayRunInLoop(function, users))
        function.walk(guard);
    });
  }
};
} // namespace
} // namespace armature::mve
