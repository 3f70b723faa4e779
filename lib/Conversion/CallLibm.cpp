// Lowers the math ops for which LLVM has no intrinsic.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/Passes.h"
#include "armature/Dialect/CLibrary.h"
#include "mlir/Conversion/MathToLibm/MathToLibm.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Math/Transforms/Passes.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/DialectConversion.h"

namespace armature {
#define GEN_PASS_DEF_CALLLIBMPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

using namespace armature;

static bool isLocal(SymbolOpInterface symbol) {
  if (auto linkage = symbol->getAttrOfType<LLVM::LinkageAttr>("linkage"))
    return llvm::is_contained({LLVM::Linkage::Internal, LLVM::Linkage::Private},
                              linkage.getLinkage());
  auto global = dyn_cast<memref::GlobalOp>(*symbol);
  return symbol.isPrivate() && !symbol.isDeclaration() &&
         !(global && global.isExternal());
}

/// Frees the library's names for this pass, later ones and LLVM to call.
static LogicalResult renameLocalSymbols(ModuleOp module) {
  SymbolTable symbols(module);
  for (auto symbol : llvm::to_vector(module.getOps<SymbolOpInterface>())) {
    if (!symbol.getNameAttr() || !isLibraryName(symbol.getName()) ||
        !isLocal(symbol))
      continue;
    std::string name = symbol.getName().str();
    do
      name += ".local";
    while (symbols.lookup(name));
    if (failed(symbols.rename(symbol, name)))
      return failure();
  }
  return success();
}

/// Upstream's patterns call whatever has the name that they want.
static WalkResult checkCallee(func::CallOp call, SymbolTable &symbols) {
  Operation *callee = symbols.lookup(call.getCallee());
  auto function = dyn_cast<func::FuncOp>(callee);
  if (function && function.isExternal() &&
      function.getFunctionType() == call.getCalleeType())
    return WalkResult::advance();
  return reportHiddenLibrary(callee);
}

namespace {
struct CallLibm : armature::impl::CallLibmPassBase<CallLibm> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (failed(renameLocalSymbols(module)))
      return signalPassFailure();
    DenseSet<Operation *> ownCalls;
    module.walk([&](func::CallOp call) { ownCalls.insert(call); });

    RewritePatternSet patterns(&getContext());
    populateMathToLibmConversionPatterns(patterns);
    math::populateExpansionPatterns(patterns, {"clampf"});
    ConversionTarget target(getContext());
    target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
    // Upstream would spell expm1 and log1p with exp and log, and lose every
    // digit near zero.
    target.addIllegalOp<math::AcoshOp, math::AsinhOp, math::AtanhOp,
                        math::CbrtOp, math::ClampFOp, math::ErfOp, math::ErfcOp,
                        math::ExpM1Op, math::Log1pOp>();
    if (failed(applyPartialConversion(module, target, std::move(patterns))))
      return signalPassFailure();

    SymbolTable symbols(module);
    WalkResult checked = module.walk([&](func::CallOp call) {
      return ownCalls.contains(call) ? WalkResult::advance()
                                     : checkCallee(call, symbols);
    });
    if (checked.wasInterrupted())
      signalPassFailure();
  }
};
} // namespace
