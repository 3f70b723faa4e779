// Keeps the stack from growing with each trip of a loop.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/Lifetime.h"
#include "armature/Bufferize/Passes.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Interfaces/LoopLikeInterface.h"

namespace armature {
#define GEN_PASS_DEF_HOISTALLOCASPASS
#include "armature/Bufferize/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Whether the memory is certainly dead before `alloca` runs again.
static bool diesBeforeNextRun(memref::AllocaOp alloca) {
  return !findLifetime(alloca).escapes ||
         !isa<FunctionOpInterface>(
             alloca->getParentWithTrait<OpTrait::AutomaticAllocationScope>());
}

/// Gives back, at the end of `block`, the stack that it took.
static void restoreStackAfter(Block *block, Location loc) {
  auto builder = OpBuilder::atBlockBegin(block);
  Value top = LLVM::StackSaveOp::create(
      builder, loc, LLVM::LLVMPointerType::get(loc.getContext()));
  builder.setInsertionPoint(block->getTerminator());
  LLVM::StackRestoreOp::create(builder, loc, top);
}

namespace {
struct HoistAllocas : armature::impl::HoistAllocasPassBase<HoistAllocas> {
  void runOnOperation() override {
    SmallVector<memref::AllocaOp> allocas;
    getOperation()->walk(
        [&](memref::AllocaOp alloca) { allocas.push_back(alloca); });
    // Restoring the stack is safe only where no alloca of the block lives on.
    llvm::MapVector<Block *, bool> canRestore;
    for (memref::AllocaOp alloca : allocas) {
      auto function = alloca->getParentOfType<FunctionOpInterface>();
      if (!function)
        continue;
      // Even the entry block is split by the first loop or branch in it.
      bool runsOnce = alloca->getBlock() == &function.front();
      bool dies = runsOnce || diesBeforeNextRun(alloca);
      if (dies && alloca->getNumOperands() == 0) {
        alloca->moveBefore(&function.front(), function.front().begin());
        continue;
      }
      if (runsOnce)
        continue;
      Block *block = alloca->getBlock();
      if (findLifetime(alloca).escapes)
        for (; block != &function.front() && block->getParentOp() != function;
             block = block->getParentOp()->getBlock()) {
          if (block->getParentOp()
                  ->hasTrait<OpTrait::AutomaticAllocationScope>())
            break;
          canRestore[block] = false;
        }
      canRestore.try_emplace(block, true).first->second &= dies;
    }
    for (auto [block, restore] : canRestore)
      if (restore && block->mightHaveTerminator())
        restoreStackAfter(block, block->getParentOp()->getLoc());
  }
};
} // namespace
