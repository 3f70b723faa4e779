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
    default. `strict_fp` and `fast_fp` exclude each other. `state` and `sizes`
    hold the text of the flags of those names.
  }];
  let parameters = (ins DefaultValuedParameter<"bool", "false">:$strict_fp,
    DefaultValuedParameter<"bool", "false">:$remarks,
    DefaultValuedParameter<"uint64_t", "0">:$stack_limit,
    DefaultValuedParameter<"bool", "false">:$fast_fp,
    OptionalParameter<"::mlir::StringAttr">:$state,
    OptionalParameter<"::mlir::StringAttr">:$sizes,
    DefaultValuedParameter<"bool", "false">:$optimize_memory);
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

def Armature_PlanAttr : AttrDef<Armature_Dialect, "Plan"> {
  let mnemonic = "plan";
  let summary = "How a contraction is computed";
  let description = [{
    `--armature-select-plans` writes it as a contraction's `armature.plan`, and
    the later passes obey it. A plan that is already there may leave out all but
    the kernel; selection keeps what it says and fills in the rest.

    | Field | Meaning |
    |---|---|
    | `kernel`, `unit` | The micro-kernel, and what it runs on: SME, SVE, NEON or MVE |
    | `operands`, `sums` | The types that it multiplies and adds in |
    | `tile` | Its register tile, in rows and vectors; zeros if it has no choice |
    | `blocks` | The cache blocks along M, N and K, then the rows that are packed at a time; 0 is all |
    | `lhs`, `rhs` | `in-place`; copied as `k-contiguous` or `lanes-contiguous`; packed as a `constant`; or left `encoded` |
    | `band` | Whether the input is first copied: `none`, `padded` or `deinterleaved` |
    | `epilogue` | `fused` into the kernel, or a `separate` pass of the core |

    ```mlir
    #armature.plan<kernel = "sve-tiles", blocks = [0, 128, 256, 0]>
    ```
  }];
  let parameters = (ins "::mlir::StringAttr":$kernel,
    OptionalParameter<"::mlir::StringAttr">:$unit,
    OptionalParameter<"::mlir::Type">:$operands,
    OptionalParameter<"::mlir::Type">:$sums,
    OptionalParameter<"::mlir::DenseI64ArrayAttr">:$tile,
    OptionalParameter<"::mlir::DenseI64ArrayAttr">:$blocks,
    OptionalParameter<"::mlir::StringAttr">:$lhs,
    OptionalParameter<"::mlir::StringAttr">:$rhs,
    OptionalParameter<"::mlir::StringAttr">:$band,
    OptionalParameter<"::mlir::StringAttr">:$epilogue);
  let builders = [AttrBuilderWithInferredContext<(ins "::mlir::StringAttr":$kernel), [{
    return $_get(kernel.getContext(), kernel, nullptr, nullptr, nullptr, nullptr,
                 nullptr, nullptr, nullptr, nullptr, nullptr);
  }]>];
  let assemblyFormat = "`<` struct(params) `>`";
  let genVerifyDecl = 1;
}

#endif // ARMATURE_DIALECT_ARMATURE_IR_ARMATUREATTRS_TD
