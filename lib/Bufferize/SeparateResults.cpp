// Copies the results of a loop or a function that would share a buffer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/SeparateResults.h"

#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace armature;

/// `tensor`, and those that it may be a view of.
static SetVector<Value> findViewed(Value tensor,
                                   const bufferization::AnalysisState &state) {
  SetVector<Value> viewed;
  viewed.insert(tensor);
  for (size_t next = 0; next < viewed.size(); ++next)
    if (isa<OpResult>(viewed[next]))
      for (auto alias : state.getAliasingOpOperands(viewed[next]))
        if (!state.bufferizesToMemoryWrite(*alias.opOperand))
          viewed.insert(alias.opOperand->get());
  return viewed;
}

static void separateOperands(Operation *exit) {
  if (!isa<func::ReturnOp, scf::YieldOp>(exit) ||
      !isa<func::FuncOp, scf::ForOp, scf::WhileOp>(exit->getParentOp()))
    return;
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state(options);
  DenseSet<Value> taken;
  auto loop = dyn_cast<scf::WhileOp>(exit->getParentOp());
  auto isShared = [&](Value value) {
    return taken.contains(value) ||
           (loop && !loop.getAfter().isAncestor(value.getParentRegion()));
  };
  for (OpOperand &result : exit->getOpOperands()) {
    auto type = dyn_cast<RankedTensorType>(result.get().getType());
    if (!type)
      continue;
    SetVector<Value> viewed = findViewed(result.get(), state);
    if (llvm::none_of(viewed, isShared)) {
      taken.insert_range(viewed);
      continue;
    }
    OpBuilder builder(exit);
    result.set(bufferization::AllocTensorOp::create(
        builder, exit->getLoc(), type, ValueRange(), result.get()));
  }
}

void armature::separateResults(Operation *root) {
  root->walk(separateOperands);
}
