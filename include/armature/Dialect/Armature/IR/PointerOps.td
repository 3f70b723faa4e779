// Ops with which kernels step through memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_POINTEROPS_TD
#define ARMATURE_DIALECT_ARMATURE_IR_POINTEROPS_TD

include "armature/Dialect/Armature/IR/ArmatureDialect.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Armature_Pointer : Type<CPred<"::llvm::isa<::mlir::LLVM::LLVMPointerType>($_self)">,
                            "pointer", "::mlir::LLVM::LLVMPointerType">,
    BuildableType<"::mlir::LLVM::LLVMPointerType::get($_builder.getContext())">;

def Armature_AddressOp : Op<Armature_Dialect, "address", [Pure]> {
  let summary = "The pointer to a memref's element";
  let description = [{
    The element need not exist. A loop that carries a pointer holds one
    register, where a memref would hold a descriptor.

    ```mlir
    %row = armature.address %a[%i, %c0] : memref<?x?xf32>
    ```
  }];
  let arguments = (ins AnyStridedMemRef:$base, Variadic<Index>:$indices);
  let results = (outs Armature_Pointer:$result);
  let assemblyFormat = "$base `[` $indices `]` attr-dict `:` type($base)";
  let hasVerifier = 1;
  let hasFolder = 1;
}

def Armature_ViewOp : Op<Armature_Dialect, "view", [Pure]> {
  let summary = "The elements at a pointer, as a memref";
  let description = [{
    The result has no bounds, and any element type: its index counts elements
    from the pointer.

    ```mlir
    %elements = armature.view %row : memref<?xf32>
    ```
  }];
  let arguments = (ins Armature_Pointer:$pointer);
  let results = (outs MemRefRankOf<[AnyType], [1]>:$result);
  let assemblyFormat = "$pointer attr-dict `:` type($result)";
  let hasVerifier = 1;
}

def Armature_OpaqueOp : Op<Armature_Dialect, "opaque",
                           [Pure, SameOperandsAndResultType]> {
  let summary = "A value whose origin LLVM cannot see";
  let description = [{
    The result equals the operand, in a register of its own. It keeps LLVM from
    rewriting the arithmetic around it, and costs no instruction. Inside an MVE
    loop it prevents the hardware loop.

    ```mlir
    %stride3 = armature.opaque %product : index
    ```
  }];
  let arguments = (ins AnyTypeOf<[Index, I32, Armature_Pointer]>:$value);
  let results = (outs AnyTypeOf<[Index, I32, Armature_Pointer]>:$result);
  let assemblyFormat = "$value attr-dict `:` type($value)";
}

#endif // ARMATURE_DIALECT_ARMATURE_IR_POINTEROPS_TD
