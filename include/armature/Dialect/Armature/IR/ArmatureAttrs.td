// Attributes that describe a compilation, stored on its module.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_ARMATUREATTRS_TD
#define ARMATURE_DIALECT_ARMATURE_IR_ARMATUREATTRS_TD

include "armature/Dialect/Armature/IR/ArmatureDialect.td"
include "mlir/IR/AttrTypeBase.td"

def Armature_TargetAttr : AttrDef<Armature_Dialect, "Target"> {
  let mnemonic = "target";
  let summary = "The CPU that a module is compiled for";
  let description = [{
    `--armature-set-target` writes it as the module's `armature.target`, with
    every feature that LLVM gives the CPU. A vector length of 0 means any.

    ```mlir
    #armature.target<triple = "aarch64-unknown-linux-gnu", cpu = "apple-m4",
                     features = "bf16,neon,sme,sme2,pstate-sm0">
    ```
  }];
  let parameters = (ins StringRefParameter<>:$triple, StringRefParameter<>:$cpu,
    StringRefParameter<>:$features,
    DefaultValuedParameter<"unsigned", "0">:$sve_vector_bits,
    DefaultValuedParameter<"unsigned", "0">:$streaming_vector_bits);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

def Armature_OptionsAttr : AttrDef<Armature_Dialect, "Options"> {
  let mnemonic = "options";
  let summary = "How a module is compiled";
  let description = [{
    The module's `armature.options`. A `stack_limit` of 0 means the target's
    default.
  }];
  let parameters = (ins DefaultValuedParameter<"bool", "false">:$strict_fp,
    DefaultValuedParameter<"bool", "false">:$remarks,
    DefaultValuedParameter<"uint64_t", "0">:$stack_limit);
  let assemblyFormat = "`<` struct(params) `>`";
}

#endif // ARMATURE_DIALECT_ARMATURE_IR_ARMATUREATTRS_TD
