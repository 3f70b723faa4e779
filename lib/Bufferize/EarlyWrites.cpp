// Decides which results may be computed in the buffers that they end up in.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "EarlyWrites.h"

#include "armature/Input/Signature.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/Interfaces/CallInterfaces.h"

using namespace armature;
using namespace mlir::bufferization;

/// The tensors that may share the buffer in which `result` is computed.
static SetVector<Value> findSharers(Value result, const AnalysisState &state) {
  SetVector<Value> sharers;
  sharers.insert(result);
  for (size_t next = 0; next < sharers.size(); ++next) {
    Value tensor = sharers[next];
    if (!isa<TensorType>(tensor.getType()))
      continue;
    // For an op that it cannot bufferize, upstream assumes a result.
    if (isa<OpResult>(tensor) ||
        state.getOptions().dynCastBufferizableOp(tensor))
      for (AliasingOpOperand alias : state.getAliasingOpOperands(tensor))
        sharers.insert(alias.opOperand->get());
    // What is inserted may be computed in place too.
    if (auto insertion = tensor.getDefiningOp<SubsetInsertionOpInterface>();
        insertion &&
        isa<TensorType>(insertion.getSourceOperand().get().getType()) &&
        !insertion.getSourceOperand().get().getDefiningOp<ToTensorOp>() &&
        !matchPattern(insertion.getSourceOperand().get(), m_Constant()))
      sharers.insert(insertion.getSourceOperand().get());
    for (OpOperand &use : tensor.getUses())
      for (AliasingValue alias : state.getAliasingValues(use))
        sharers.insert(alias.value);
  }
  return sharers;
}

/// Whether only the function that has `buffer` as an argument can reach it.
static bool isEntryArgument(Value buffer) {
  auto argument = dyn_cast<BlockArgument>(buffer);
  if (!argument || !argument.getOwner()->isEntryBlock())
    return false;
  auto function =
      dyn_cast<FunctionOpInterface>(argument.getOwner()->getParentOp());
  return function && function.getArgAttr(argument.getArgNumber(), bareAttrName);
}

/// Whether `op` accesses a buffer that may be some other op's destination.
static bool accessesSharedBuffer(Operation *op) {
  if (auto read = dyn_cast<ToTensorOp>(op))
    return !read.getRestrict();
  if (auto write = dyn_cast<MaterializeInDestinationOp>(op))
    return !write.getRestrict() &&
           isa<BaseMemRefType>(write.getDest().getType());
  if (auto store = dyn_cast<memref::StoreOp>(op);
      store && isEntryArgument(store.getMemref()))
    return false;
  return llvm::any_of(op->getOperandTypes(), llvm::IsaPred<BaseMemRefType>) &&
         !isMemoryEffectFree(op);
}

static bool isSafe(MaterializeInDestinationOp write,
                   const AnalysisState &state) {
  Block *block = write->getBlock();
  Operation *first = write;
  for (Value tensor : findSharers(write.getSource(), state)) {
    Operation *definition = tensor.getDefiningOp()
                                ? tensor.getDefiningOp()
                                : tensor.getParentBlock()->getParentOp();
    definition = block->findAncestorOpInBlock(*definition);
    if (!definition)
      return false;
    if (definition->isBeforeInBlock(first))
      first = definition;
    for (Operation *user : tensor.getUsers())
      if (Operation *top = block->findAncestorOpInBlock(*user);
          !top || write->isBeforeInBlock(top))
        return false;
  }
  bool isPrivate = isEntryArgument(
      memref::skipViewLikeOps(cast<MemrefValue>(write.getDest())));
  auto check = [&](Operation *op) {
    // A callee may reach the destination through a global.
    bool mayAccess =
        accessesSharedBuffer(op) || (isa<CallOpInterface>(op) && !isPrivate);
    return mayAccess ? WalkResult::interrupt() : WalkResult::advance();
  };
  return !block->walk(first->getIterator(), write->getIterator(), check)
              .wasInterrupted();
}

void armature::forbidUnsafeEarlyWrites(Operation *root) {
  BufferizationOptions options;
  AnalysisState state(options);
  SmallVector<MaterializeInDestinationOp> unsafe;
  root->walk([&](MaterializeInDestinationOp write) {
    if (write.getRestrict() && !isSafe(write, state))
      unsafe.push_back(write);
  });
  for (MaterializeInDestinationOp write : unsafe)
    write.setRestrict(false);
}
