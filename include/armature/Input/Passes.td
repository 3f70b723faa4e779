// Passes that turn what front ends emit into linalg.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_PASSES_TD
#define ARMATURE_INPUT_PASSES_TD

include "mlir/Pass/PassBase.td"

def SetTargetPass : Pass<"armature-set-target", "::mlir::ModuleOp"> {
  let summary = "Store the target and the options on the module";
  let description = [{
    Every later pass reads them from the `armature.target` and
    `armature.options` attributes that this one writes.
  }];
  let options = [
    Option<"cpu", "cpu", "std::string", "", "LLVM's name of the CPU">,
    Option<"features", "features", "std::string", "",
           "Changes to its features, such as +sme,-sme2">,
    Option<"triple", "triple", "std::string", "", "The target triple">,
    Option<"sveVectorBits", "sve-vector-bits", "unsigned", "0",
           "The SVE vector length to assume">,
    Option<"streamingVectorBits", "streaming-vector-bits", "unsigned", "0",
           "The streaming vector length to assume">,
    Option<"strictFp", "strict-fp", "bool", "false",
           "Keep the order and each rounding of floating-point operations">,
    Option<"remarks", "remarks", "bool", "false",
           "Say how each structured op and loop was compiled">,
    Option<"stackLimit", "stack-limit", "uint64_t", "0",
           "The most bytes of stack for temporaries">,
  ];
  let dependentDialects = ["::armature::ArmatureDialect", "::mlir::DLTIDialect"];
}

def RecordSignaturesPass : Pass<"armature-record-signatures", "::mlir::ModuleOp"> {
  let summary = "Record each public function's name and types";
  let description = [{
    The header and the callers of an object need them as the source gave them,
    with quantisation and signedness.
  }];
}

#endif // ARMATURE_INPUT_PASSES_TD
