// Ops on streaming mode, and the steps of the ZA ABI.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SMESTATEOPS_TD
#define ARMATURE_DIALECT_SME_IR_SMESTATEOPS_TD

include "armature/Dialect/SME/IR/SMEBase.td"
include "mlir/Interfaces/ControlFlowInterfaces.td"
include "mlir/Interfaces/InferIntRangeInterface.td"
include "mlir/Interfaces/InferTypeOpInterface.td"

//===----------------------------------------------------------------------===//
// Streaming mode
//===----------------------------------------------------------------------===//

def SME_StreamingOp : SME_HardwareOp<"streaming", [Always<SME_Present>], [
    IsolatedFromAbove, AutomaticAllocationScope, RecursiveMemoryEffects,
    SingleBlockImplicitTerminator<"YieldOp">,
    DeclareOpInterfaceMethods<RegionBranchOpInterface, ["getEntrySuccessorOperands"]>]> {
  let summary = "Runs its body in streaming mode";
  let details = [{
    No scalable value or handle may enter or leave, since the vector length may
    change. The body is isolated, so that no pass moves a value across the
    change of mode: values from outside are the op's operands, and the body's
    arguments. The text form leaves both implicit.

    Like a new-ZA function, the body has a ZA and a ZT0 of its own.

    ```mlir
    %lanes = sme.streaming -> index {
      %vscale = vector.vscale
      %n = arith.muli %vscale, %c4 : index
      sme.yield %n : index
    }
    ```
  }];
  let arguments = (ins Variadic<AnyType>:$captures);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  let builders = [
    // `fill` builds the body, without a terminator, and may use outside values.
    OpBuilder<(ins "::llvm::function_ref<void(::mlir::OpBuilder &, ::mlir::Location)>":$fill)>,
  ];
  let extraClassDeclaration = [{
    /// Turns the body's uses of outside values into operands, and copies
    /// constants in. Call it after moving ops into the body.
    void isolate();
  }];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def SME_YieldOp : Op<SME_Dialect, "yield",
    [Pure, ReturnLike, Terminator, HasParent<"StreamingOp">]> {
  let summary = "Gives the results of `sme.streaming`";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), "build($_builder, $_state, ::mlir::ValueRange());">];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def SME_StreamingLengthOp : SME_IntrinsicOp<"streaming_length",
    [Always<SME_Present, "llvm.aarch64.sme.cntsd">],
    [Pure, DeclareOpInterfaceMethods<InferIntRangeInterface, ["inferResultRanges"]>]> {
  let summary = "The number of elements in a streaming vector";
  let details = [{
    Unlike `vscale`, it is the same in and out of streaming mode. It folds when
    the target fixes the length.

    ```mlir
    %side = sme.streaming_length f32
    ```
  }];
  let arguments = (ins TypeAttrOf<SME_TileElement>:$element_type);
  let results = (outs Index:$length);
  let assemblyFormat = "$element_type attr-dict";
  let intrinsicArguments = "";
  let hasFolder = 1;
}

//===----------------------------------------------------------------------===//
// The ZA ABI
//===----------------------------------------------------------------------===//

// These read and write everything that ZA code or a call may, so that neither
// moves across them.
def SME_Barrier : MemoryEffects<[MemRead<SME_ZA>, MemWrite<SME_ZA>,
    MemRead<SME_ZT0>, MemWrite<SME_ZT0>, MemRead, MemWrite]>;

def SME_AbiStep : NativeOpTrait<"AbiStep"> {
  let cppNamespace = "::armature::sme";
}

class SME_StateOp<string mnemonic, string intrinsic>
    : SME_IntrinsicOp<mnemonic, [Always<SME_Present, "llvm.aarch64.sme." # intrinsic>],
                      [SME_Barrier, SME_AbiStep]> {
  let assemblyFormat = "attr-dict";
}

def SME_GetTpidr2Op : SME_StateOp<"get_tpidr2", "get.tpidr2"> {
  let summary = "Reads TPIDR2_EL0";
  let details = [{
    The result is the address of the block that describes a pending lazy save,
    or zero.

    ```mlir
    %block = sme.get_tpidr2
    ```
  }];
  let results = (outs I64:$block);
}

def SME_SetTpidr2Op : SME_StateOp<"set_tpidr2", "set.tpidr2"> {
  let summary = "Sets up a lazy save, or with zero cancels it";
  let details = [{
    ```mlir
    sme.set_tpidr2 %block
    ```
  }];
  let arguments = (ins I64:$block);
  let assemblyFormat = "$block attr-dict";
}

def SME_EnableZAOp : SME_StateOp<"enable_za", "za.enable"> {
  let summary = "Turns ZA on";
  let details = [{
    If it was off, ZA and ZT0 become zero.

    ```mlir
    sme.enable_za
    ```
  }];
}

def SME_DisableZAOp : SME_StateOp<"disable_za", "za.disable"> {
  let summary = "Turns ZA off";
  let details = [{
    ```mlir
    sme.disable_za
    ```
  }];
}

def SME_AllocaSaveAreaOp : SME_HardwareOp<"alloca_save_area", [Always<SME_Present>],
    [MemoryEffects<[MemWrite]>, SME_AbiStep]> {
  let summary = "Makes room on the stack to save ZA";
  let details = [{
    The result is the address of a TPIDR2 block that asks for all of ZA to be
    saved in a buffer of SVL x SVL bytes.

    ```mlir
    %block = sme.alloca_save_area
    ```
  }];
  let results = (outs I64:$block);
  let assemblyFormat = "attr-dict";
}

class SME_TransferOp<string mnemonic>
    : SME_HardwareOp<mnemonic, [Always<SME_Present>], [SME_Barrier, SME_AbiStep]> {
  let arguments = (ins I64:$block);
  let assemblyFormat = "$block attr-dict";
}

def SME_SaveZAOp : SME_TransferOp<"save_za"> {
  let summary = "Stores ZA as a TPIDR2 block asks";
  let details = [{
    Does the work of `__arm_tpidr2_save`, inline. It traps if the block's
    reserved bytes are not zero.

    ```mlir
    sme.save_za %block
    ```
  }];
}

def SME_RestoreZAOp : SME_TransferOp<"restore_za"> {
  let summary = "Loads ZA from the buffer of a TPIDR2 block";
  let details = [{
    Does the work of `__arm_tpidr2_restore`, inline.

    ```mlir
    sme.restore_za %block
    ```
  }];
}

#endif // ARMATURE_DIALECT_SME_IR_SMESTATEOPS_TD
