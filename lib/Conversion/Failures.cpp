// What happens when an assertion or an allocation fails.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Runtime.h"
#include "armature/Input/Signature.h"
#include "armature/Walk.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"

using namespace armature;

/// On the `llvm.unreachable` that stands for a failure.
constexpr StringLiteral statusAttrName = "armature.status";
constexpr StringLiteral messageAttrName = "armature.message";

/// Continues at the insertion point only if `holds`.
static void failUnless(RewriterBase &rewriter, Location loc, Value holds,
                       EntryStatus status, StringRef message) {
  Block *before = rewriter.getInsertionBlock();
  Block *after = rewriter.splitBlock(before, rewriter.getInsertionPoint());
  Block *failing =
      rewriter.createBlock(before->getParent(), before->getParent()->end());
  Operation *end = LLVM::UnreachableOp::create(rewriter, loc);
  end->setAttr(statusAttrName,
               rewriter.getI32IntegerAttr(static_cast<int32_t>(status)));
  end->setAttr(messageAttrName, rewriter.getStringAttr(message));
  rewriter.setInsertionPointToEnd(before);
  LLVM::CondBrOp::create(rewriter, loc, holds, after, failing)
      .setWeights({2000, 1});
  rewriter.setInsertionPointToStart(after);
}

namespace {
struct ConvertAssert : ConvertOpToLLVMPattern<cf::AssertOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(cf::AssertOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    failUnless(rewriter, op.getLoc(), adaptor.getArg(),
               op->hasAttr(capacityAttrName)    ? EntryStatus::OutputTooSmall
               : op->hasAttr(sizeCheckAttrName) ? EntryStatus::OutOfMemory
                                                : EntryStatus::AssertionFailed,
               op.getMsg());
    rewriter.eraseOp(op);
    return success();
  }
};

/// The heap blocks that a plain C entry holds, in a table on its stack.
class HeapTable {
public:
  HeapTable(LLVM::LLVMFuncOp function, size_t allocations, CLibrary &library);
  /// Puts `next` in the first slot that holds `previous`.
  void replace(ImplicitLocOpBuilder &b, Value previous, Value next);
  /// Frees every block, and moves `b` to the block that follows.
  void freeAll(ImplicitLocOpBuilder &b);

private:
  /// Fills the empty end of `b`'s block with a loop over the slots of a table,
  /// until `body` returns true.
  void forEachSlot(ImplicitLocOpBuilder &b, Value table,
                   function_ref<Value(Value)> body);

  CLibrary &library;
  int64_t size;
  Value slots;
  LLVM::LLVMFuncOp replacer;
};
} // namespace

void armature::populateAssertPatterns(const LLVMTypeConverter &converter,
                                      RewritePatternSet &patterns) {
  patterns.add<ConvertAssert>(converter);
}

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

static SmallVector<LLVM::CallOp> findCalls(LLVM::LLVMFuncOp function,
                                           StringRef callee) {
  SmallVector<LLVM::CallOp> calls;
  function.walk([&](LLVM::CallOp call) {
    if (call.getCallee() == callee)
      calls.push_back(call);
  });
  return calls;
}

static void bindAllocation(LLVM::LLVMFuncOp function, CLibrary &library,
                           std::optional<HeapTable> &table) {
  SmallVector<LLVM::CallOp> allocations =
      findCalls(function, "_mlir_memref_to_llvm_alloc");
  if (!function->removeAttr(sharesHeapAttrName) && !allocations.empty() &&
      function->hasAttr(workspaceAttrName))
    table.emplace(function, allocations.size(), library);
  Type pointer = LLVM::LLVMPointerType::get(function.getContext());
  for (LLVM::CallOp call : allocations) {
    ImplicitLocOpBuilder b(call.getLoc(), call);
    // `malloc(0)` may return null.
    Value bytes = call.getArgOperands()[0];
    bytes = LLVM::UMaxOp::create(
        b, bytes, LLVM::ConstantOp::create(b, bytes.getType(), 1));
    Value block = library.call(b, "malloc", pointer, bytes);
    Value null = LLVM::ZeroOp::create(b, pointer);
    if (table)
      table->replace(b, null, block);
    Value obtained =
        LLVM::ICmpOp::create(b, LLVM::ICmpPredicate::ne, block, null);
    IRRewriter rewriter(call);
    failUnless(rewriter, call.getLoc(), obtained, EntryStatus::OutOfMemory,
               "out of memory");
    rewriter.replaceOp(call, block);
  }
  for (LLVM::CallOp call : findCalls(function, "_mlir_memref_to_llvm_free")) {
    ImplicitLocOpBuilder b(call.getLoc(), call);
    if (table)
      table->replace(b, call.getArgOperands()[0],
                     LLVM::ZeroOp::create(b, pointer));
    library.call(b, "free", Type(), call.getArgOperands());
    call.erase();
  }
}

/// Whether the function has SME state of its own, which a call or an early
/// return would have to look after.
static bool usesSME(LLVM::LLVMFuncOp function) {
  return containsOp(function, [](LLVM::CallIntrinsicOp call) {
    return call.getIntrin().starts_with("llvm.aarch64.sme.") &&
           !call.getIntrin().contains(".cnts");
  });
}

void armature::resolveFailures(ModuleOp module, const Target &target) {
  CLibrary library(module);
  for (auto function : llvm::to_vector(module.getOps<LLVM::LLVMFuncOp>())) {
    std::optional<HeapTable> table;
    bindAllocation(function, library, table);
    bool hasSME = usesSME(function);
    Block *exit = nullptr;
    for (auto end : llvm::to_vector(function.getOps<LLVM::UnreachableOp>())) {
      auto status =
          cast_if_present<IntegerAttr>(end->removeAttr(statusAttrName));
      auto message =
          cast_if_present<StringAttr>(end->removeAttr(messageAttrName));
      if (!status || !message)
        continue;
      ImplicitLocOpBuilder b(end.getLoc(), end);
      if (!function->hasAttr(workspaceAttrName)) {
        if (!hasSME && target.getTriple().getOS() != llvm::Triple::UnknownOS)
          library.call(b, "dprintf", b.getI32Type(),
                       {LLVM::ConstantOp::create(b, b.getI32Type(), 2),
                        library.getString(b, "%s\n"),
                        library.getString(b, message)},
                       /*fixedCount=*/2);
        LLVM::Trap::create(b);
        continue;
      }
      if (!exit) {
        OpBuilder::InsertionGuard guard(b);
        exit = b.createBlock(&function.getBody(), function.getBody().end(),
                             b.getI32Type(), b.getLoc());
        if (containsOp(function, [](LLVM::CallIntrinsicOp call) {
              return call.getIntrin() == "llvm.aarch64.sme.za.disable";
            }))
          LLVM::CallIntrinsicOp::create(
              b, b.getStringAttr("llvm.aarch64.sme.za.disable"), ValueRange());
        if (table)
          table->freeAll(b);
        LLVM::ReturnOp::create(b, exit->getArgument(0));
      }
      LLVM::BrOp::create(b, LLVM::ConstantOp::create(b, status).getResult(),
                         exit);
      end.erase();
    }
  }
}
