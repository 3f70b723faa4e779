// Hides a module's compile units from the code generator, but not the printer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "LineTables.h"

#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include "llvm/Pass.h"

namespace {
/// The printer reads the list of units when it is initialised, which is before
/// any pass runs. Frame lowering reads it again for each function.
struct HideLineTables : llvm::ModulePass {
  static inline char id = 0;
  HideLineTables() : ModulePass(id) {}

  bool runOnModule(llvm::Module &module) override {
    llvm::NamedMDNode *units = module.getNamedMetadata("llvm.dbg.cu");
    if (!units || !llvm::all_of(module.debug_compile_units(), [](auto *unit) {
          return unit->getEmissionKind() == llvm::DICompileUnit::LineTablesOnly;
        }))
      return false;
    units->clearOperands();
    return true;
  }
};
} // namespace

llvm::Pass *armature::createHideLineTablesPass() { return new HideLineTables; }
