// Moves code into a private function beside the one that holds it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Outlining.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace armature;

func::FuncOp sme::createHelper(Operation *op, StringRef suffix,
                               TypeRange arguments, const FunctionState &state,
                               SymbolTable &symbols) {
  MLIRContext *context = op->getContext();
  auto parent = op->getParentOfType<FunctionOpInterface>();
  auto helper = func::FuncOp::create(
      op->getLoc(), (parent.getName() + "." + suffix).str(),
      FunctionType::get(context, arguments, op->getResultTypes()));
  helper.setPrivate();
  helper.setNoInline(true);
  helper->setAttr("llvm.linkage",
                  LLVM::LinkageAttr::get(context, LLVM::Linkage::Internal));
  setFunctionState(helper, state);
  symbols.insert(helper, std::next(parent->getIterator()));
  return helper;
}
