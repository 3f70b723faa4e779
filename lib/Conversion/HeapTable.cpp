// Tracks what an entry has allocated, so that a failure can free it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HeapTable.h"

#include "mlir/Interfaces/DataLayoutInterfaces.h"

using namespace armature;

HeapTable::HeapTable(LLVM::LLVMFuncOp function, size_t allocations,
                     CLibrary &library)
    : library(library), size(allocations) {
  // A live block is held by its allocation or by a descriptor in a loop.
  for (Block &block : function.getBody())
    size += llvm::count_if(block.getArgumentTypes(),
                           llvm::IsaPred<LLVM::LLVMStructType>);
  auto b =
      ImplicitLocOpBuilder::atBlockBegin(function.getLoc(), &function.front());
  Type pointer = b.getType<LLVM::LLVMPointerType>();
  slots = LLVM::AllocaOp::create(
      b, pointer, pointer, LLVM::ConstantOp::create(b, b.getI32Type(), size));
  LLVM::MemsetOp::create(
      b, slots, LLVM::ConstantOp::create(b, b.getI8Type(), 0),
      LLVM::ConstantOp::create(
          b, b.getI32Type(),
          size * DataLayout::closest(function).getTypeSize(b.getIndexType())),
      /*isVolatile=*/false);

  b.clearInsertionPoint();
  replacer = LLVM::LLVMFuncOp::create(
      b, "replace_heap_block",
      LLVM::LLVMFunctionType::get(b.getType<LLVM::LLVMVoidType>(),
                                  {pointer, pointer, pointer}),
      LLVM::Linkage::Internal);
  replacer.setNoUnwind(true);
  replacer.setNoInline(true);
  library.symbols.insert(replacer);
  b.setInsertionPointToStart(replacer.addEntryBlock(b));
  forEachSlot(b, replacer.getArgument(0), [&](Value slot) {
    Value held = LLVM::LoadOp::create(b, pointer, slot);
    Value found = LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::eq, held,
                                       replacer.getArgument(1));
    LLVM::StoreOp::create(
        b, LLVM::SelectOp::create(b, found, replacer.getArgument(2), held),
        slot);
    return found;
  });
  LLVM::ReturnOp::create(b, ValueRange());
}

void HeapTable::forEachSlot(ImplicitLocOpBuilder &b, Value table,
                            function_ref<Value(Value)> body) {
  Type pointer = table.getType();
  Value end = LLVM::GEPOp::create(b, pointer, pointer, table,
                                  ArrayRef<LLVM::GEPArg>{int32_t(size)});
  Block *before = b.getInsertionBlock();
  Region *region = before->getParent();
  Block *after = b.createBlock(region, region->end());
  Block *loop = b.createBlock(after, pointer, b.getLoc());
  Value found = body(loop->getArgument(0));
  Value next = LLVM::GEPOp::create(b, pointer, pointer, loop->getArgument(0),
                                   ArrayRef<LLVM::GEPArg>{1});
  Value done = LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::eq, next, end);
  LLVM::CondBrOp::create(b, found ? LLVM::OrOp::create(b, done, found) : done,
                         after, ValueRange(), loop, next);
  b.setInsertionPointToEnd(before);
  LLVM::BrOp::create(b, table, loop);
  b.setInsertionPointToEnd(after);
}

void HeapTable::replace(ImplicitLocOpBuilder &b, Value previous, Value next) {
  LLVM::CallOp::create(b, replacer, ValueRange{slots, previous, next});
}

void HeapTable::freeAll(ImplicitLocOpBuilder &b) {
  forEachSlot(b, slots, [&](Value slot) {
    library.call(b, "free", Type(),
                 LLVM::LoadOp::create(b, slot.getType(), slot).getResult());
    return Value();
  });
}
