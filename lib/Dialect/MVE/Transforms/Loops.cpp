// Builds `mve.loop`, and rewrites it as `scf` loops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/MVE/Transforms/Loops.h"

#include "PassDetail.h"
#include "armature/Dialect/MVE/IR/HardwareLoop.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

namespace armature::mve {
#define GEN_PASS_DEF_OPENLOOPSPASS
#define GEN_PASS_DEF_LOWERLOOPSPASS
#include "armature/Dialect/MVE/Transforms/Passes.h.inc"

/// Moves one trip of `loop` to the end of the builder's block, and returns the
/// next carried values, with inactive lanes keeping their old value.
static SmallVector<Value> moveTrip(RewriterBase &rewriter, LoopOp loop,
                                   Value offset, Value remaining,
                                   ValueRange carried) {
  Value mask = VctpOp::create(rewriter, loop.getLoc(), loop.getMask().getType(),
                              remaining);
  SmallVector<Value> arguments{offset, mask};
  llvm::append_range(arguments, carried);
  Block *block = rewriter.getInsertionBlock();
  Operation *yield = loop.getBody()->getTerminator();
  rewriter.mergeBlocks(loop.getBody(), block, arguments);
  SmallVector<Value> next = yield->getOperands();
  rewriter.eraseOp(yield);

  for (auto [value, old] : llvm::zip_equal(next, carried)) {
    if (getPredicateType(value.getType()) != mask.getType())
      continue;
    // The select joins the instruction before it, and gives it its own place.
    Operation *source = value.getDefiningOp();
    if (source && source->getBlock() == block)
      rewriter.setInsertionPointAfter(source);
    else
      rewriter.setInsertionPointToEnd(block);
    value = arith::SelectOp::create(rewriter, loop.getLoc(), mask, value, old);
  }
  rewriter.setInsertionPointToEnd(block);
  return next;
}

static ValueRange rewriteAsFor(RewriterBase &rewriter, LoopOp loop) {
  Location loc = loop.getLoc();
  rewriter.setInsertionPoint(loop);
  Value zero = arith::ConstantIndexOp::create(rewriter, loc, 0);
  Value step = arith::ConstantIndexOp::create(rewriter, loc, loop.getLanes());
  auto plain = scf::ForOp::create(
      rewriter, loc, zero, loop.getCount(), step, loop.getInits(),
      [](OpBuilder &, Location, Value, ValueRange) {}, /*unsignedCmp=*/true);
  plain->setDiscardableAttrs(loop->getDiscardableAttrDictionary());
  rewriter.setInsertionPointToEnd(plain.getBody());
  Value offset = plain.getInductionVar();
  Value remaining =
      arith::SubIOp::create(rewriter, loc, loop.getCount(), offset);
  scf::YieldOp::create(
      rewriter, loc,
      moveTrip(rewriter, loop, offset, remaining, plain.getRegionIterArgs()));
  rewriter.replaceOp(loop, plain);
  return plain.getResults();
}

/// The exit test comes before the decrement, so it holds for any count.
static void rewriteAsWhile(RewriterBase &rewriter, LoopOp loop) {
  Location loc = loop.getLoc();
  rewriter.setInsertionPoint(loop);
  Value zero = arith::ConstantIndexOp::create(rewriter, loc, 0);
  Value step = arith::ConstantIndexOp::create(rewriter, loc, loop.getLanes());
  Value runs = arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::ne,
                                     loop.getCount(), zero);
  auto guard = scf::IfOp::create(rewriter, loc, loop.getResultTypes(), runs,
                                 /*addThenBlock=*/true, /*addElseBlock=*/true);
  rewriter.setInsertionPointToEnd(guard.elseBlock());
  scf::YieldOp::create(rewriter, loc, loop.getInits());

  rewriter.setInsertionPointToEnd(guard.thenBlock());
  SmallVector<Value> inits{zero, loop.getCount()};
  llvm::append_range(inits, loop.getInits());
  auto lowered = scf::WhileOp::create(
      rewriter, loc, ValueRange(inits).getTypes(), inits,
      [](OpBuilder &, Location, ValueRange) {},
      [](OpBuilder &builder, Location loc, ValueRange next) {
        scf::YieldOp::create(builder, loc, next);
      });
  scf::YieldOp::create(rewriter, loc, lowered.getResults().drop_front(2));

  rewriter.setInsertionPointToEnd(lowered.getBeforeBody());
  ValueRange state = lowered.getBeforeArguments();
  Value offset = state[0], remaining = state[1];
  SmallVector<Value> carried =
      moveTrip(rewriter, loop, offset, remaining, state.drop_front(2));
  SmallVector<Value> next{
      arith::AddIOp::create(rewriter, loc, offset, step),
      arith::SubIOp::create(rewriter, loc, remaining, step)};
  llvm::append_range(next, carried);
  Value more = arith::CmpIOp::create(rewriter, loc, arith::CmpIPredicate::ugt,
                                     remaining, step);
  scf::ConditionOp::create(rewriter, loc, more, next);
  rewriter.replaceOp(loop, guard);
}

SmallVector<Value> buildPredicatedLoop(OpBuilder &builder, Location loc,
                                       Value count, unsigned lanes,
                                       ValueRange inits,
                                       PredicatedLoopBody buildBody) {
  auto loop = LoopOp::create(builder, loc, count, lanes, inits);
  OpBuilder::InsertionGuard restore(builder);
  builder.setInsertionPointToEnd(loop.getBody());
  YieldOp::create(builder, loc,
                  buildBody(builder, loc, loop.getOffset(), loop.getMask(),
                            loop.getCarried()));
  if (!findObstacle(*loop.getBody(), loop.getMask()))
    return loop.getResults();
  IRRewriter rewriter(builder);
  return rewriteAsFor(rewriter, loop);
}

/// Whether `op` will be replaced by ops that a hardware loop may not admit.
static bool isExpandedLater(Operation &op) {
  if (isa_and_present<math::MathDialect, tosa::TosaDialect>(op.getDialect()) ||
      isa<arith::DivFOp, arith::RemFOp>(op))
    return true;
  auto isBF16 = [](Type type) { return getElementTypeOrSelf(type).isBF16(); };
  return isa_and_present<arith::ArithDialect>(op.getDialect()) &&
         !isa<arith::ExtFOp, arith::BitcastOp>(op) &&
         (llvm::any_of(op.getOperandTypes(), isBF16) ||
          llvm::any_of(op.getResultTypes(), isBF16));
}

namespace {
struct OpenLoops : impl::OpenLoopsPassBase<OpenLoops> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation().walk([&](LoopOp loop) {
      if (llvm::any_of(*loop.getBody(), isExpandedLater))
        rewriteAsFor(rewriter, loop);
    });
  }
};

struct LowerLoops : impl::LowerLoopsPassBase<LowerLoops> {
  void runOnOperation() override {
    IRRewriter rewriter(&getContext());
    getOperation().walk([&](LoopOp loop) { rewriteAsWhile(rewriter, loop); });
  }
};
} // namespace
} // namespace armature::mve
