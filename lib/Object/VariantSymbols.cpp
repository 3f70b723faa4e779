// Marks the ELF symbols whose callers have SME state that must reach them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Fixups.h"
#include "llvm/IR/Module.h"

using namespace llvm;

static bool isVariantInterface(Attribute attribute) {
  StringRef name =
      attribute.isStringAttribute() ? attribute.getKindAsString() : "";
  return name.consume_front("aarch64_") &&
         is_contained({"pstate_sm_enabled", "pstate_sm_compatible",
                       "za_state_agnostic", "in_za", "out_za", "inout_za",
                       "preserves_za", "in_zt0", "out_zt0", "inout_zt0",
                       "preserves_zt0"},
                      name);
}

/// The ELF ABI wants a mark on a symbol that is entered in streaming mode or
/// with ZA active, so that no lazy binding runs between a caller and it. LLVM
/// 22 marks only those with scalable arguments.
void armature::markVariantConventions(Module &module) {
  if (!module.getTargetTriple().isOSBinFormatELF())
    return;
  for (Function &function : module) {
    if (function.hasLocalLinkage() || function.isIntrinsic() ||
        (function.isDeclaration() && function.use_empty()) ||
        none_of(function.getAttributes().getFnAttrs(), isVariantInterface))
      continue;
    // The assembler's directive has no escapes.
    if (function.getName().find_first_of("\"\\\n") == StringRef::npos)
      module.appendModuleInlineAsm(
          (".variant_pcs \"" + function.getName() + "\"").str());
  }
}
