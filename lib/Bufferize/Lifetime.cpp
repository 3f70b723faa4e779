// Follows a buffer through views, pointers and structured control flow.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/Lifetime.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/CallInterfaces.h"
#include "mlir/Interfaces/DestinationStyleOpInterface.h"
#include "llvm/ADT/SetVector.h"

using namespace armature;

static bool isReference(Type type) {
  return isa<BaseMemRefType, LLVM::LLVMPointerType, LLVM::LLVMStructType>(type);
}

static bool storesAddress(OpOperand &use) {
  return use.getOperandNumber() == 0 &&
         isa<memref::StoreOp, LLVM::StoreOp>(use.getOwner());
}

Lifetime armature::findLifetime(Operation *allocation) {
  Lifetime lifetime;
  Block *home = allocation->getBlock();
  SetVector<Value> aliases;
  aliases.insert(allocation->getResult(0));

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
