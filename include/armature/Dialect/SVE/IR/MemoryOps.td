// Loads and stores that have no counterpart in the vector dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_MEMORYOPS_TD
#define ARMATURE_DIALECT_SVE_IR_MEMORYOPS_TD

include "armature/Dialect/SVE/IR/SVEBase.td"

defvar SVE_ReadBase = Arg<AnyMemRef, "the buffer", [MemRead]>;
defvar SVE_WrittenBase = Arg<AnyMemRef, "the buffer", [MemWrite]>;

// One variant per group size, with the intrinsic `prefix # size # suffix`.
class SVE_GroupForms<list<int> sizes, Needs needs, string prefix, string suffix = ""> {
  list<Variant> all = !foreach(n, sizes, SVE_Form<n # " vectors",
      "getVectors().size() == " # n, needs, prefix # n # suffix>);
}

class SVE_MemoryOp<string mnemonic, list<Variant> variants, list<Trait> traits = []>
    : SVE_Op<mnemonic, variants, traits> {
  let hasVerifier = 1;
}

def SVE_LoadMultiOp : SVE_MemoryOp<"load_multi",
    SVE_GroupForms<[2, 4], SVE_2p1OrSME2, "ld1.pn.x">.all> {
  let summary = "Loads two or four consecutive vectors under a counter";
  let details = [{
    Inactive elements are zero, and their memory is not read.

    ```mlir
    %v:4 = sve.load_multi %a[%i, %j], %count : memref<?x?xf32>, 4 x vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_ReadBase:$base, Variadic<Index>:$indices, SVE_Count:$count);
  let results = (outs Variadic<SVE_Data>:$vectors);
  let assemblyFormat = [{
    $base `[` $indices `]` `,` $count attr-dict `:` type($base) `,`
    custom<Group>(type($vectors))
  }];
  let builders = [
    OpBuilder<(ins "::mlir::VectorType":$type, "unsigned":$size, "::mlir::Value":$base,
                   "::mlir::ValueRange":$indices, "::mlir::Value":$count), [{
      build($_builder, $_state, ::llvm::SmallVector<::mlir::Type>(size, type), base,
            indices, count);
    }]>
  ];
  let intrinsicArguments = [{
    call.add(getCount());
    call.addAddress(getBase(), getIndices());
  }];
}

def SVE_StoreMultiOp : SVE_MemoryOp<"store_multi",
    SVE_GroupForms<[2, 4], SVE_2p1OrSME2, "st1.pn.x">.all, [AttrSizedOperandSegments]> {
  let summary = "Stores two or four consecutive vectors under a counter";
  let details = [{
    ```mlir
    sve.store_multi (%v0, %v1), %a[%i], %count : memref<?xf32>, 2 x vector<[4]xf32>
    ```
  }];
  let arguments = (ins Variadic<SVE_Data>:$vectors, SVE_WrittenBase:$base,
                       Variadic<Index>:$indices, SVE_Count:$count);
  let assemblyFormat = [{
    ` ` `(` $vectors `)` `,` $base `[` $indices `]` `,` $count attr-dict `:`
    type($base) `,` custom<Group>(type($vectors))
  }];
  let intrinsicArguments = [{
    call.add(getVectors());
    call.add(getCount());
    call.addAddress(getBase(), getIndices());
  }];
}

def SVE_LoadQuadOp : SVE_MemoryOp<"load_quad", [SVE_Only<SVE_Base, "ld1rq">],
    [AttrSizedOperandSegments, OptionalTypesMatchWith<"mask has one lane per element",
        "result", "mask", "::armature::sve::getMaskType($_self)">]> {
  let summary = "Loads 128 bits into every granule";
  let details = [{
    Only the mask's first granule counts. Inactive elements are zero, and their
    memory is not read. This feeds the ops that take a lane.

    ```mlir
    %q = sve.load_quad %a[%i, %k] : memref<?x?xf32>, vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_ReadBase:$base, Variadic<Index>:$indices,
                       Optional<SVE_Predicate>:$mask);
  let results = (outs SVE_Data:$result);
  let assemblyFormat = [{
    $base `[` $indices `]` (`,` $mask^)? attr-dict `:` type($base) `,` type($result)
  }];
  let intrinsicArguments = [{
    call.addMask(getMask(), getType());
    call.addAddress(getBase(), getIndices());
  }];
}

def SVE_LoadInterleavedOp : SVE_MemoryOp<"load_interleaved",
    SVE_GroupForms<[2, 3, 4], SVE_Base, "ld", ".sret">.all, [AttrSizedOperandSegments]> {
  let summary = "Loads structures of two to four fields, a vector per field";
  let details = [{
    With n results, lane i of result f is element `n * i + f`. The mask has one
    lane per structure; inactive ones are zero, and their memory is not read.

    ```mlir
    %re, %im = sve.load_interleaved %a[%i], %mask : memref<?xf32>, 2 x vector<[4]xf32>
    ```
  }];
  let arguments = (ins SVE_ReadBase:$base, Variadic<Index>:$indices,
                       Optional<SVE_Predicate>:$mask);
  let results = (outs Variadic<SVE_Data>:$vectors);
  let assemblyFormat = [{
    $base `[` $indices `]` (`,` $mask^)? attr-dict `:` type($base) `,`
    custom<MaskedGroup>(type($vectors), ref($mask), type($mask))
  }];
  let builders = [
    OpBuilder<(ins "::mlir::VectorType":$type, "unsigned":$size, "::mlir::Value":$base,
                   "::mlir::ValueRange":$indices, "::mlir::Value":$mask), [{
      build($_builder, $_state, ::llvm::SmallVector<::mlir::Type>(size, type), base,
            indices, mask);
    }]>
  ];
  let intrinsicArguments = [{
    call.addMask(getMask(), cast<VectorType>(getVectors()[0].getType()));
    call.addAddress(getBase(), getIndices());
  }];
}

def SVE_StoreInterleavedOp : SVE_MemoryOp<"store_interleaved",
    SVE_GroupForms<[2, 3, 4], SVE_Base, "st">.all, [AttrSizedOperandSegments]> {
  let summary = "Stores structures of two to four fields, from a vector per field";
  let details = [{
    The inverse of `sve.load_interleaved`.

    ```mlir
    sve.store_interleaved (%re, %im), %a[%i] : memref<?xf32>, 2 x vector<[4]xf32>
    ```
  }];
  let arguments = (ins Variadic<SVE_Data>:$vectors, SVE_WrittenBase:$base,
                       Variadic<Index>:$indices, Optional<SVE_Predicate>:$mask);
  let assemblyFormat = [{
    ` ` `(` $vectors `)` `,` $base `[` $indices `]` (`,` $mask^)? attr-dict `:`
    type($base) `,` custom<MaskedGroup>(type($vectors), ref($mask), type($mask))
  }];
  let intrinsicArguments = [{
    call.add(getVectors());
    call.addMask(getMask(), cast<VectorType>(getVectors()[0].getType()));
    call.addAddress(getBase(), getIndices());
  }];
}

#endif // ARMATURE_DIALECT_SVE_IR_MEMORYOPS_TD
