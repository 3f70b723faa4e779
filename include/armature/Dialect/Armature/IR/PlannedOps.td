// The ops into which a planned contraction is lowered, step by step.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_PLANNEDOPS_TD
#define ARMATURE_DIALECT_ARMATURE_IR_PLANNEDOPS_TD

include "armature/Dialect/Armature/IR/ArmatureDialect.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def Armature_ProductType : TypeDef<Armature_Dialect, "Product"> {
  let mnemonic = "product";
  let summary = "A part of a contraction";
  let description = [{
    Which sums a part covers, and where its operands lie. It exists only at
    compile time, inside `armature.planned`.
  }];
}

class Armature_OneOf<list<string> names> : StringBasedAttr<
    Or<!foreach(name, names,
                CPred<"::llvm::dyn_cast<::mlir::StringAttr>($_self) && "
                      "::llvm::cast<::mlir::StringAttr>($_self) == \"" # name # "\"">)>,
    "one of " # !interleave(names, ", ")>;

def Armature_PlannedOp : Op<Armature_Dialect, "planned",
    [NoTerminator, RecursiveMemoryEffects, SingleBlock]> {
  let summary = "A contraction, and the steps that compute it";
  let description = [{
    The first region holds one `armature.contraction` with its plan, and says
    what is computed. The second says how. It takes the whole product, cuts it
    up in ordinary loops, and multiplies each part. It runs in the mode that the
    plan's kernel needs.

    ```mlir
    armature.planned {
      armature.contraction sizes [64, 1024, 256] ... {armature.plan = #plan}
    } as {
    ^bb0(%whole: !armature.product):
      scf.for %n = %c0 to %c1024 step %c256 {
        %block = armature.block %whole along "n" from %n size %c256
        %packed = armature.pack "rhs" of %block as "panels"
        armature.multiply %packed
      }
    }
    ```
  }];
  let regions = (region SizedRegion<1>:$contraction, SizedRegion<1>:$steps);
  let assemblyFormat = "$contraction `as` $steps attr-dict";
  let extraClassDeclaration = [{
    ContractionOp getContractionOp();
    Value getWhole() { return getSteps().getArgument(0); }
  }];
  let hasRegionVerifier = 1;
}

class Armature_PartOp<string mnemonic, list<Trait> traits = []>
    : Op<Armature_Dialect, mnemonic, traits> {
  let results = (outs Armature_ProductType:$result);
}

def Armature_BatchOp : Armature_PartOp<"batch", [Pure]> {
  let summary = "One trip of a product's outermost remaining batch loop";
  let arguments = (ins Armature_ProductType:$source, Index:$trip);
  let assemblyFormat = "$source `[` $trip `]` attr-dict";
}

def Armature_BlockOp : Armature_PartOp<"block", [Pure]> {
  let summary = "A range along one axis of a product";
  let description = [{
    `lhs-rows` is M too, inside a block whose right operand the rows share.
  }];
  let arguments = (ins Armature_ProductType:$source,
    Armature_OneOf<["m", "n", "outer-k", "k", "lhs-rows"]>:$axis, Index:$first, Index:$size);
  let assemblyFormat = "$source `along` $axis `from` $first `size` $size attr-dict";
}

def Armature_PartialSumsOp : Armature_PartOp<"partial_sums", [Pure]> {
  let summary = "A block of K whose sums go on from, or on to, another's";
  let description = [{
    Unless the block is the `first`, its sums start from the partial ones.
    Unless it is the `last`, they are stored as partial ones, with no epilogue.
    Partial sums wait in `buffer`, or without one in the output.
  }];
  let arguments = (ins Armature_ProductType:$source, I1:$first, I1:$last,
    Optional<StaticShapeMemRefOf<[AnyType]>>:$buffer);
  let assemblyFormat = [{
    $source `first` $first `last` $last (`in` $buffer^ `:` type($buffer))? attr-dict
  }];
  let hasVerifier = 1;
}

def Armature_PackOp : Armature_PartOp<"pack"> {
  let summary = "A product with one operand in another layout";
  let description = [{
    | `form` | What happens |
    |---|---|
    | `band` | The part of the input that this batch reads is padded, or deinterleaved |
    | `k-contiguous`, `lanes-contiguous` | The block is copied to `buffer`, and converted or decoded on the way |
    | `constant` | Nothing at run time: `buffer` is a constant that was packed at compile time |
    | `panels` | The kernel packs the block in its own way, if it needs to |
  }];
  let arguments = (ins Armature_ProductType:$source,
    Armature_OneOf<["lhs", "rhs"]>:$side,
    Armature_OneOf<["band", "k-contiguous", "lanes-contiguous", "constant", "panels"]>:$form,
    Optional<StaticShapeMemRefOf<[AnyType]>>:$buffer);
  let assemblyFormat = [{
    $side `of` $source `as` $form (`in` $buffer^ `:` type($buffer))? attr-dict
  }];
  let hasVerifier = 1;
}

def Armature_MultiplyOp : Op<Armature_Dialect, "multiply"> {
  let summary = "Runs the plan's micro-kernel on a part of the product";
  let arguments = (ins Armature_ProductType:$source);
  let assemblyFormat = "$source attr-dict";
}

#endif // ARMATURE_DIALECT_ARMATURE_IR_PLANNEDOPS_TD
