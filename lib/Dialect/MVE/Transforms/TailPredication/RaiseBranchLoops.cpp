// Turns simple `cf` loops into `scf.while`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CountedLoop.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"

using namespace armature;

/// Whether `block` is the whole body of a loop that `header` tests.
static bool isBodyOf(Block *block, Block *header) {
  auto back = dyn_cast<cf::BranchOp>(block->getTerminator());
  return back && back.getDest() == header &&
         block->getSinglePredecessor() == header;
}

/// Replaces the loop with an `scf.while` in `header`. Successor `onward` of the
/// header's branch stays in the loop.
static void raiseLoop(cf::CondBranchOp branch, unsigned onward) {
  Block *header = branch->getBlock();
  Block *body = branch->getSuccessor(onward);
  OperandRange onwardValues =
      branch.getSuccessorOperands(onward).getForwardedOperands();

  // Every value of the header is passed on; the unused ones fold away later.
  SmallVector<Operation *> ops =
      llvm::to_vector(llvm::make_pointer_range(header->without_terminator()));
  SmallVector<Value> values(header->getArguments());
  for (Operation *op : ops)
    llvm::append_range(values, op->getResults());

  ImplicitLocOpBuilder b(branch.getLoc(), branch);
  auto buildBefore = [&](OpBuilder &builder, Location loc, ValueRange state) {
    IRMapping map;
    map.map(header->getArguments(), state);
    for (Operation *op : ops)
      builder.clone(*op, map);
    Value condition = map.lookupOrDefault(branch.getCondition());
    if (onward == 1)
      condition = arith::XOrIOp::create(
          builder, loc, condition,
          arith::ConstantIntOp::create(builder, loc, 1, 1));
    scf::ConditionOp::create(
        builder, loc, condition,
        llvm::map_to_vector(values, [&](Value v) { return map.lookup(v); }));
  };
  auto buildAfter = [&](OpBuilder &builder, Location loc, ValueRange passed) {
    IRMapping map;
    map.map(values, passed);
    auto lookUp = [&](ValueRange range) {
      return llvm::map_to_vector(
          range, [&](Value v) { return map.lookupOrDefault(v); });
    };
    SmallVector<Value> next = lookUp(onwardValues);
    if (body != header) {
      map.map(body->getArguments(), next);
      for (Operation &op : body->without_terminator())
        builder.clone(op, map);
      next = lookUp(body->getTerminator()->getOperands());
    }
    scf::YieldOp::create(builder, loc, next);
  };
  auto loop =
      scf::WhileOp::create(b, ValueRange(values).getTypes(),
                           header->getArguments(), buildBefore, buildAfter);
  cf::BranchOp::create(
      b, branch->getSuccessor(1 - onward),
      branch.getSuccessorOperands(1 - onward).getForwardedOperands());

  branch.erase();
  if (body != header)
    body->erase();
  for (auto [value, result] : llvm::zip_equal(values, loop.getResults()))
    value.replaceAllUsesExcept(result, loop);
  for (Operation *op : ops)
    op->erase();
}

void mve::raiseBranchLoops(Region &region,
                           function_ref<bool(Operation &)> isWanted) {
  for (Block &header : region) {
    auto branch = dyn_cast<cf::CondBranchOp>(header.getTerminator());
    if (!branch || branch.getTrueDest() == branch.getFalseDest())
      continue;
    for (unsigned onward : {0, 1}) {
      Block *body = branch->getSuccessor(onward);
      if ((body == &header || isBodyOf(body, &header)) &&
          llvm::any_of(*body, isWanted)) {
        raiseLoop(branch, onward);
        break;
      }
    }
  }
}
