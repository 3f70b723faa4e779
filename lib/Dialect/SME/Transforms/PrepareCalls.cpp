// Makes every call of a new-ZA function visible, and marks it with its
// callee's interface. LLVM gives no lazy save to the library calls that it
// invents in a function whose ABI it did not write.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Outlining.h"
#include "ZAOwner.h"
#include "armature/Dialect/SME/Transforms/Needs.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "armature/Target/Interfaces.h"
#include "armature/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

namespace armature::sme {
#define GEN_PASS_DEF_PREPARECALLSPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

bool awaitsExpansion(FunctionOpInterface function) {
  FunctionState state = getFunctionState(function);
  return !function.isExternal() && state.hasStorage() && state.hasPrivateZA() &&
         !state.expanded &&
         !containsOp(function, [](LLVM::InvokeOp) { return true; });
}

/// Whether `op` is a function of libm or libc, in the `math` dialect or as an
/// LLVM intrinsic.
static bool isLibraryFunction(Operation *op) {
  static constexpr StringLiteral functions[] = {
      "acos",   "acosh",   "asin",   "asinh", "atan", "atan2", "atanh", "cbrt",
      "cos",    "cosh",    "erf",    "erfc",  "exp",  "exp10", "exp2",  "expm1",
      "fpowi",  "frexp",   "ipowi",  "ldexp", "log",  "log10", "log1p", "log2",
      "memcpy", "memmove", "memset", "modf",  "pow",  "powf",  "powi",  "sin",
      "sincos", "sinh",    "tan",    "tanh"};
  std::string intrinsic = getIntrinsicName(op);
  StringRef name =
      intrinsic.empty() ? op->getName().getStringRef() : StringRef(intrinsic);
  if (!name.consume_front("math.") && !name.consume_front("llvm.intr.") &&
      !name.consume_front("llvm."))
    return false;
  return llvm::is_contained(functions, name.split('.').first);
}

/// Whether `op` does arithmetic that only the compiler's runtime has.
static bool needsRuntime(Operation *op) {
  bool wideFloat = false, wideInteger = false, anyFloat = false;
  auto note = [&](Type type) {
    type = getElementTypeOrSelf(type);
    bool wide = type.isIntOrFloat() && type.getIntOrFloatBitWidth() > 64;
    anyFloat |= isa<FloatType>(type);
    (isa<FloatType>(type) ? wideFloat : wideInteger) |= wide;
  };
  llvm::for_each(op->getOperandTypes(), note);
  llvm::for_each(op->getResultTypes(), note);

  StringRef name = op->getName().stripDialect();
  if (name.contains("div") || name.contains("rem"))
    return wideInteger || wideFloat;
  if (isa<arith::TruncFOp, LLVM::FPTruncOp>(op) &&
      getElementTypeOrSelf(op->getOperand(0)).isF64() &&
      getElementTypeOrSelf(op->getResult(0)).isBF16())
    return true;
  return (wideFloat || (wideInteger && anyFloat)) && op->getNumOperands() > 0 &&
         op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         !op->hasTrait<OpTrait::IsTerminator>() &&
         !isa<HardwareOpInterface>(op);
}

/// The address of a thread's variable comes from the TLS resolver, which need
/// not keep ZA. As a constant, that address could move into any function; this
/// gives each use an op that stays where it is.
static void exposeThreadLocals(ModuleOp module,
                               SymbolTableCollection &symbols) {
  module.walk([&](LLVM::AddressOfOp address) {
    LLVM::GlobalOp global = address.getGlobal(symbols);
    if (!global || !global.getThreadLocal_() ||
        !address->getParentOfType<FunctionOpInterface>())
      return;
    OpBuilder builder(address->getNextNode());
    auto resolved = LLVM::ThreadlocalAddressOp::create(
        builder, address.getLoc(), address.getType(), address);
    address->replaceUsesWithIf(resolved, [](OpOperand &use) {
      return !isa<LLVM::ThreadlocalAddressOp>(use.getOwner());
    });
    if (resolved.use_empty())
      resolved.erase();
  });
}

static bool mayBecomeCall(Operation *op) {
  if (isa<arith::RemFOp, LLVM::FRemOp, LLVM::ThreadlocalAddressOp,
          memref::AllocOp, memref::CopyOp, memref::DeallocOp, memref::ReallocOp,
          vector::PrintOp>(op))
    return true;
  return op->getName().getDialectNamespace() == "complex" ||
         isLibraryFunction(op) || needsRuntime(op);
}

static void outline(Operation *op, SymbolTable &symbols) {
  // Constants go along, since an intrinsic may need them as immediates.
  SmallVector<Value> constants, arguments;
  for (Value operand : op->getOperands())
    (matchPattern(operand, m_Constant()) ? constants : arguments)
        .push_back(operand);

  FunctionState state;
  if (hasScalableValues(op))
    state.interface = getMode(op);
  func::FuncOp helper = createHelper(
      op, "library", ValueRange(arguments).getTypes(), state, symbols);
  IRRewriter rewriter(op->getContext());
  rewriter.setInsertionPointToStart(helper.addEntryBlock());
  IRMapping mapping;
  mapping.map(arguments, helper.getArguments());
  for (Value constant : constants)
    rewriter.clone(*constant.getDefiningOp(), mapping);
  func::ReturnOp::create(rewriter, op->getLoc(),
                         rewriter.clone(*op, mapping)->getResults());
  rewriter.setInsertionPoint(op);
  rewriter.replaceOpWithNewOp<func::CallOp>(op, helper, arguments);
}

namespace {
struct PrepareCalls : impl::PrepareCallsPassBase<PrepareCalls> {
  void runOnOperation() override {
    SymbolTableCollection symbols;
    if (llvm::any_of(getOperation().getOps<FunctionOpInterface>(),
                     awaitsExpansion))
      exposeThreadLocals(getOperation(), symbols);
    for (auto function : getOperation().getOps<FunctionOpInterface>()) {
      if (!awaitsExpansion(function))
        continue;
      function.getFunctionBody().walk([&](Operation *op) {
        if (mayBecomeCall(op))
          outline(op, symbols.getSymbolTable(getOperation()));
      });
      function.walk([&](CallOpInterface call) {
        if (!getIntrinsicName(call).empty())
          return;
        FunctionState callee = getCalleeState(call, symbols), interface;
        interface.za = isShared(callee.za) ? callee.za : Sharing::None;
        interface.zt0 = isShared(callee.zt0) ? callee.zt0 : Sharing::None;
        interface.agnostic = callee.agnostic;
        setFunctionState(call, interface);
        call->setAttr(preparedCallAttrName, UnitAttr::get(&getContext()));
      });
    }
  }
};
} // namespace
} // namespace armature::sme
