// What happens when an assertion or an allocation fails.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "HeapTable.h"
#include "Runtime.h"
#include "armature/Bufferize/Scratch.h"
#include "armature/Bufferize/Workspace.h"
#include "armature/Dialect/CLibrary.h"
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

static EntryStatus getStatus(cf::AssertOp op) {
  if (op->hasAttr(capacityAttrName))
    return EntryStatus::OutputTooSmall;
  if (op->hasAttr(customOpAttrName))
    return EntryStatus::CustomOpFailed;
  if (op->hasAttr(workspaceCheckAttrName))
    return EntryStatus::WorkspaceTooSmall;
  return op->hasAttr(sizeCheckAttrName) ? EntryStatus::OutOfMemory
                                        : EntryStatus::AssertionFailed;
}

namespace {
struct ConvertAssert : ConvertOpToLLVMPattern<cf::AssertOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(cf::AssertOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    failUnless(rewriter, op.getLoc(), adaptor.getArg(), getStatus(op),
               op.getMsg());
    rewriter.eraseOp(op);
    return success();
  }
};

} // namespace

void armature::populateAssertPatterns(const LLVMTypeConverter &converter,
                                      RewritePatternSet &patterns) {
  patterns.add<ConvertAssert>(converter);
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
    bool returnsStatus = function->removeAttr(returnsStatusAttrName) ||
                         function->hasAttr(workspaceAttrName);
    Block *exit = nullptr;
    for (auto end : llvm::to_vector(function.getOps<LLVM::UnreachableOp>())) {
      auto status =
          cast_if_present<IntegerAttr>(end->removeAttr(statusAttrName));
      auto message =
          cast_if_present<StringAttr>(end->removeAttr(messageAttrName));
      if (!status || !message)
        continue;
      ImplicitLocOpBuilder b(end.getLoc(), end);
      if (!returnsStatus) {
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
