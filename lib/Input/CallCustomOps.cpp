// Turns each `tosa.custom` into a call, and declares the C function behind it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Passes.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "llvm/ADT/StringMap.h"

namespace armature {
#define GEN_PASS_DEF_CALLCUSTOMOPSPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static LogicalResult checkShapes(tosa::CustomOp op) {
  for (Type type : op->getOperandTypes())
    if (!isa<RankedTensorType>(type))
      return op.emitOpError() << op.getOperatorNameAttr()
                              << " needs inputs of known rank, not " << type;
  for (Type type : op->getResultTypes())
    if (!cast<TensorType>(type).hasStaticShape())
      return op.emitOpError()
             << op.getOperatorNameAttr() << " gives " << type
             << ", whose shape nothing can tell; state it, or fix it with "
                "--sizes";
  return success();
}

/// What tells one C function from another. It is told the sizes as it runs.
static DictionaryAttr describe(tosa::CustomOp op) {
  auto forgetSizes = [](TypeRange types) {
    return llvm::map_to_vector(types, [](Type type) -> Type {
      auto tensor = cast<RankedTensorType>(type);
      return tensor.clone(
          SmallVector<int64_t>(tensor.getRank(), ShapedType::kDynamic));
    });
  };
  Builder b(op);
  FunctionType type = b.getFunctionType(forgetSizes(op->getOperandTypes()),
                                        forgetSizes(op->getResultTypes()));
  return b.getDictionaryAttr({{"name", op.getOperatorNameAttr()},
                              {"domain", op.getDomainNameAttr()},
                              {"type", TypeAttr::get(type)}});
}

static LLVM::LLVMFuncOp declare(tosa::CustomOp op, StringRef name,
                                unsigned indexBits) {
  Builder b(op);
  SmallVector<Type> types(2 * (op->getNumOperands() + op->getNumResults()) + 1,
                          b.getType<LLVM::LLVMPointerType>());
  types.push_back(b.getIntegerType(indexBits));
  OpBuilder detached(op.getContext());
  return LLVM::LLVMFuncOp::create(
      detached, op.getLoc(), name,
      LLVM::LLVMFunctionType::get(b.getI32Type(), types));
}

namespace {
struct CallCustomOps : armature::impl::CallCustomOpsPassBase<CallCustomOps> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    SmallVector<tosa::CustomOp> ops;
    module.walk([&](tosa::CustomOp op) { ops.push_back(op); });
    if (ops.empty())
      return;
    FailureOr<Target> target = getTarget(module);
    if (failed(target))
      return signalPassFailure();
    SymbolTable symbols(module);
    DenseMap<Attribute, StringAttr> declared;
    llvm::StringMap<unsigned> namesakes;
    for (tosa::CustomOp op : ops) {
      if (failed(checkShapes(op)))
        return signalPassFailure();
      DictionaryAttr description = describe(op);
      StringAttr &symbol = declared[description];
      if (!symbol) {
        std::string name = toIdentifier(
            (getEntryPrefix(module) + "custom_" + op.getOperatorName()).str());
        if (unsigned count = ++namesakes[name]; count > 1)
          name += "_" + std::to_string(count);
        LLVM::LLVMFuncOp function =
            declare(op, name, target->getIndexBitwidth());
        function->setAttr(customOpAttrName, description);
        symbol = symbols.insert(function);
      }
      // Once tensors have memory, this gets a body that calls the C function.
      IRRewriter rewriter(op);
      auto adapter =
          func::FuncOp::create(op.getLoc(), (symbol.getValue() + ".call").str(),
                               rewriter.getFunctionType(op->getOperandTypes(),
                                                        op->getResultTypes()));
      adapter.setPrivate();
      symbols.insert(adapter);
      auto call = func::CallOp::create(rewriter, op.getLoc(), adapter,
                                       op.getOperands());
      call->setAttr(customOpAttrName,
                    rewriter.getArrayAttr({FlatSymbolRefAttr::get(symbol),
                                           op.getImplementationAttrsAttr()}));
      rewriter.replaceOp(op, call);
    }
  }
};
} // namespace
