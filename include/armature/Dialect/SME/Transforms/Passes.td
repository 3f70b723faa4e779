// Passes on the `sme` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_TRANSFORMS_PASSES_TD
#define ARMATURE_DIALECT_SME_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

def ShareModeSwitchesPass : Pass<"sme-share-mode-switches", "::mlir::ModuleOp"> {
  let summary = "Run neighbouring streaming regions under one mode switch";
  let description = [{
    Wraps one `sme.streaming` around each run of streaming regions that only
    address arithmetic separates, and around each loop of such regions. Calls
    to private functions that hold nothing else count too; those functions
    become `arm_streaming`.
  }];
  let dependentDialects = ["::armature::sme::SMEDialect"];
}

def OutlineStreamingPass : Pass<"sme-outline-streaming", "::mlir::ModuleOp"> {
  let summary = "Turn each `sme.streaming` into a call";
  let description = [{
    The body becomes a private function: locally streaming, or streaming if the
    caller already is, and with new ZA and ZT0 if it uses them. In streaming
    code, a body that needs neither ZA nor stack runs in place.
  }];
  let dependentDialects = ["::mlir::func::FuncDialect", "::mlir::LLVM::LLVMDialect"];
}

def InferInterfacesPass : Pass<"sme-infer-interfaces", "::mlir::ModuleOp"> {
  let summary = "Give functions the mode and ZA state that their ops need";
  let description = [{
    A function that states no mode, and has an op that the CPU runs only in
    streaming mode, becomes locally streaming, or streaming if its signature
    has scalable types. Functions that exchange scalable values get one mode.
    One that uses ZA or ZT0 and states nothing of it gets new state.
  }];
}

def LegalizeStreamingPass : Pass<"sme-legalize-streaming"> {
  let summary = "Rewrite scalable ops that streaming mode lacks";
  let description = [{
    Gathers, scatters, ordered reductions, compressing stores and expanding
    loads become loops over lanes, in functions that may run in streaming mode
    without FA64.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::mlir::arith::ArithDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::scf::SCFDialect",
    "::mlir::vector::VectorDialect"];
}

def AllocateTilesPass : Pass<"sme-allocate-tiles", "::mlir::ModuleOp"> {
  let summary = "Give each scratch tile and array its place in ZA";
  let description = [{
    Numbers every `sme.alloc_tile` by the liveness of its contents, takes handles
    out of control flow, and turns each `sme.copy` that remains into a loop.
    What does not fit in ZA, or is live across a call that may change ZA, is
    spilled, outside as many loops as possible.
  }];
  let dependentDialects = [
    "::armature::sme::SMEDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::vector::VectorDialect"];
}

def GroupVectorsPass : Pass<"sme-group-vectors"> {
  let summary = "Use SME2's ops on groups for the vectors that leave ZA together";
  let description = [{
    Follows the two or four results of each move out of ZA through like ops.
    Maxima, minima, clamps, additions of one vector, rounding shifts and doubling
    multiplies become one op each, and so does a clamp that is truncated and
    joined into one vector.
  }];
  let dependentDialects = ["::armature::sve::SVEDialect", "::mlir::arith::ArithDialect"];
}

def PrepareCallsPass : Pass<"sme-prepare-calls", "::mlir::ModuleOp"> {
  let summary = "Make every call of a new-ZA function visible, with its interface";
  let description = [{
    An op that may become a library call, such as `arith.remf` or `memref.copy`,
    moves into a function of its own. Each call is then marked with what its
    callee does with ZA and ZT0, for `sme-expand-za-abi`.
  }];
  let dependentDialects = ["::mlir::func::FuncDialect", "::mlir::LLVM::LLVMDialect"];
}

def ExpandZAABIPass : Pass<"sme-expand-za-abi"> {
  let summary = "Write out the ABI of a function with new ZA or ZT0";
  let description = [{
    On entry the function commits its caller's lazy save, then enables and zeroes
    its state; it disables ZA before each return. Around a call to a private-ZA
    function, live ZA is saved lazily, live ZT0 is spilled, and dead ZA is turned
    off. Functions that share state with their caller, or hold an `llvm.invoke`,
    are left to LLVM. It looks at one function at a time, after tile allocation
    and `sme-prepare-calls`.
  }];
  let dependentDialects = [
    "::armature::sme::SMEDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"];
}

def ExpandOpsPass : Pass<"sme-expand-ops"> {
  let summary = "Rewrite sme ops until each is one intrinsic";
  let description = [{
    Splits slice operations that the CPU has no instruction for, and turns saves
    and restores of ZA into loops. Each slice index becomes an opaque base plus
    the constant that the instruction's offset field takes.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::armature::sme::SMEDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::scf::SCFDialect"];
}

def ExportInterfacesPass : Pass<"sme-export-interfaces", "::mlir::ModuleOp"> {
  let summary = "Hand each `llvm.func`'s mode and ZA state to LLVM";
  let description = [{
    Writes the interfaces as `passthrough` attributes, stops inlining across a
    change of mode or of ZA's owner, and defines inside the module the support
    routines that LLVM will call.
  }];
  let dependentDialects = ["::mlir::LLVM::LLVMDialect"];
}

#endif // ARMATURE_DIALECT_SME_TRANSFORMS_PASSES_TD
