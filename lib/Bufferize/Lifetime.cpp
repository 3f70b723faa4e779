// Follows a buffer through views, pointers and structured control flow.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/Lifetime.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Analysis/SliceAnalysis.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"

using namespace armature;

static bool isReference(Type type) {
  return isa<BaseMemRefType, LLVM::LLVMPointerType, LLVM::LLVMStructType>(type);
}

static bool storesAddress(OpOperand &use) {
  return use.getOperandNumber() == 0 &&
         isa<memref::StoreOp, LLVM::StoreOp>(use.getOwner());
}

Lifetime armature::findLifetime(Value buffer) {
  Lifetime lifetime;
  Block *home = buffer.getParentBlock();
  SetVector<Value> aliases;
  aliases.insert(buffer);

  for (size_t next = 0; next < aliases.size(); ++next) {
    Value alias = aliases[next];
    // An address that has become an integer is followed through arithmetic.
    bool isInteger = !isReference(alias.getType());
    auto follow = [&](ValueRange values) {
      for (Value value : values)
        if (isReference(value.getType()) ||
            (isInteger && value.getType().isIntOrIndex() &&
             !value.getType().isInteger(1)))
          aliases.insert(value);
    };
    auto followRegions = [&](Operation *op) {
      follow(op->getResults());
      for (Region &region : op->getRegions())
        for (Block &block : region)
          follow(block.getArguments());
    };

    for (OpOperand &use : alias.getUses()) {
      Operation *user = use.getOwner();
      if (isa<memref::DeallocOp>(user)) {
        lifetime.deallocs.push_back(user);
        continue;
      }
      Operation *top = home->findAncestorOpInBlock(*user);
      bool isTerminator = user->hasTrait<OpTrait::IsTerminator>();
      if (!top || (top == user && isTerminator) || storesAddress(use)) {
        lifetime.escapes = true;
        continue;
      }
      if (!lifetime.firstUse || top->isBeforeInBlock(lifetime.firstUse))
        lifetime.firstUse = top;
      if (!lifetime.lastUse || lifetime.lastUse->isBeforeInBlock(top))
        lifetime.lastUse = top;
      if (!isa<ViewLikeOpInterface>(user) &&
          (!lifetime.firstAccess || top->isBeforeInBlock(lifetime.firstAccess)))
        lifetime.firstAccess = top;
      lifetime.reachesCall |= isa<CallOpInterface>(user);

      if (isa<memref::ExtractAlignedPointerAsIndexOp, LLVM::PtrToIntOp>(user))
        aliases.insert(user->getResult(0));
      else if (!isa<DestinationStyleOpInterface, memref::LoadOp, LLVM::LoadOp>(
                   user))
        followRegions(isTerminator ? user->getParentOp() : user);
    }
  }
  return lifetime;
}

SmallVector<Value> armature::getForwardedValues(OpOperand &use) {
  Operation *user = use.getOwner();
  auto branch = dyn_cast<RegionBranchOpInterface>(
      user->hasTrait<OpTrait::IsTerminator>() ? user->getParentOp() : user);
  RegionBranchSuccessorMapping mapping;
  if (branch)
    branch.getSuccessorOperandInputMapping(mapping);
  return mapping.lookup(&use);
}

/// Whether `address` may be more than compared, which is all that the tracking
/// of ownership and the tests for overlap do with it.
static bool becomesPointer(Value address) {
  SetVector<Operation *> slice;
  ForwardSliceOptions options;
  options.filter = [](Operation *op) { return !isa<arith::CmpIOp>(op); };
  getForwardSlice(address, &slice, options);
  return llvm::any_of(slice, llvm::IsaPred<LLVM::IntToPtrOp, CallOpInterface>);
}

Flow armature::findFlow(Value temporary) {
  Flow flow;
  flow.aliases.insert(temporary);
  for (size_t next = 0; next < flow.aliases.size(); ++next) {
    for (OpOperand &use : Value(flow.aliases[next]).getUses()) {
      Operation *user = use.getOwner();
      if (isa<memref::DeallocOp>(user)) {
        flow.deallocs.push_back(user);
        continue;
      }
      if (isa<memref::ExtractAlignedPointerAsIndexOp, LLVM::PtrToIntOp>(user)) {
        flow.escapes |= becomesPointer(user->getResult(0));
        continue;
      }
      if (auto streaming = dyn_cast<sme::StreamingOp>(user)) {
        flow.users.push_back(user);
        flow.aliases.insert(
            streaming.getBody()->getArgument(use.getOperandNumber()));
        continue;
      }
      bool isTerminator = user->hasTrait<OpTrait::IsTerminator>();
      if (isTerminator || isa<RegionBranchOpInterface>(user)) {
        SmallVector<Value> forwarded = getForwardedValues(use);
        flow.escapes |= forwarded.empty();
        flow.aliases.insert_range(forwarded);
        flow.users.push_back(isTerminator ? user->getParentOp() : user);
        continue;
      }
      flow.escapes |= storesAddress(use);
      if (!isMemoryEffectFree(user))
        flow.users.push_back(user);
      if (!isa<memref::LoadOp, LLVM::LoadOp>(user))
        for (Value result : user->getResults())
          if (isReference(result.getType()))
            flow.aliases.insert(result);
    }
  }
  return flow;
}
