// Passes that refuse what the target cannot run.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_VERIFY_PASSES_TD
#define ARMATURE_VERIFY_PASSES_TD

include "mlir/Pass/PassBase.td"

def CheckOpsPass : Pass<"armature-check-ops", "::mlir::ModuleOp"> {
  let summary = "Check each op against the CPU's features and its function's PSTATE";
  let description = [{
    Covers the ops of all three dialects, scalable types, the upstream ops that
    streaming mode lacks, and direct calls of Arm intrinsics. Reports the first
    op of each function that cannot run, with what it needs and how to get it.
  }];
  let options = [
    Option<"beforeLegalization", "before-legalization", "bool", "false",
           "Pass over what the legalize stage may yet rewrite">,
  ];
}

def CheckInterfacesPass : Pass<"armature-check-interfaces", "::mlir::ModuleOp"> {
  let summary = "Check that functions and calls keep to their modes and ZA interfaces";
  let description = [{
    Refuses a scalable value that crosses a change of mode, a call that shares
    state that the caller lacks, a change to state that must return unchanged,
    and an indirect call that may reach a function with an SME interface.
  }];
}

#endif // ARMATURE_VERIFY_PASSES_TD
