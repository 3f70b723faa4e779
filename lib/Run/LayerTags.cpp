// Carries layer numbers through the pipeline without changing the code.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LayerTags.h"

#include "armature/Bufferize/Workspace.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/IR/SymbolTable.h"
#include "llvm/BinaryFormat/Dwarf.h"

using namespace armature;

void run::tagLayer(Operation *op, unsigned number) {
  Builder builder(op);
  Attribute tag = builder.getDictionaryAttr(
      builder.getNamedAttr(layersFileName, builder.getI32IntegerAttr(number)));
  op->walk([&](Operation *nested) {
    nested->setLoc(FusedLoc::get(op->getContext(), nested->getLoc(), tag));
  });
}

unsigned run::getLayer(Operation *op) {
  unsigned number = 0;
  op->getLoc()->walk([&](Location location) {
    auto fused = dyn_cast<FusedLocWith<DictionaryAttr>>(location);
    auto tag = fused ? fused.getMetadata().getAs<IntegerAttr>(layersFileName)
                     : nullptr;
    if (!tag)
      return WalkResult::advance();
    number = tag.getInt();
    return WalkResult::interrupt();
  });
  return number;
}

DenseSet<Operation *> run::findSharedFunctions(ModuleOp module) {
  SymbolTableCollection symbols;
  auto forEachCallee = [&](Operation *root,
                           function_ref<void(Operation *)> use) {
    root->walk([&](CallOpInterface call) {
      // Only an entry's own variants call it, and one call runs it once.
      Operation *callee = call.resolveCallableInTable(&symbols);
      if (callee && !callee->hasAttr(workspaceAttrName) &&
          !callee->hasAttr(companionAttrName))
        use(callee);
    });
  };

  DenseSet<Operation *> called, shared;
  SmallVector<Operation *> pending;
  auto share = [&](Operation *function) {
    if (shared.insert(function).second)
      pending.push_back(function);
  };
  forEachCallee(module, [&](Operation *callee) {
    if (!called.insert(callee).second)
      share(callee);
  });
  while (!pending.empty())
    forEachCallee(pending.pop_back_val(), share);
  return shared;
}

void run::convertTagsToLines(ModuleOp module) {
  using namespace LLVM;
  MLIRContext *context = module.getContext();
  auto makeId = [&] { return DistinctAttr::create(UnitAttr::get(context)); };
  auto file = DIFileAttr::get(context, layersFileName, "");
  auto unit = DICompileUnitAttr::get(
      makeId(), llvm::dwarf::DW_LANG_C, file, StringAttr::get(context),
      /*isOptimized=*/true, DIEmissionKind::LineTablesOnly);
  auto type = DISubroutineTypeAttr::get(context, 0, {});

  DenseSet<Operation *> shared = findSharedFunctions(module);
  for (auto function : module.getOps<LLVMFuncOp>()) {
    if (function.isExternal() || shared.contains(function))
      continue;
    function.walk([&](Operation *op) {
      op->setLoc(FileLineColLoc::get(context, layersFileName, getLayer(op), 0));
    });
    StringAttr name = function.getNameAttr();
    auto subprogram = DISubprogramAttr::get(
        context, makeId(), unit, file, name, name, file, /*line=*/0,
        /*scopeLine=*/0, DISubprogramFlags::Definition, type, {}, {});
    function->setLoc(FusedLoc::get(context, function.getLoc(), subprogram));
  }
}
