// Tail predicates, the tail-predicated loop, and instruction order.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_LOOPOPS_TD
#define ARMATURE_DIALECT_MVE_IR_LOOPOPS_TD

include "armature/Dialect/MVE/IR/MVEBase.td"
include "mlir/IR/OpAsmInterface.td"

class MVE_VctpVariant<int lanes, int width> : Variant<lanes # " lanes",
    "getType().getNumElements() == " # lanes, NeedsMVE,
    "llvm.arm.mve.vctp" # width>;

def MVE_VctpOp : MVE_IntrinsicOp<"vctp",
    [MVE_VctpVariant<16, 8>, MVE_VctpVariant<8, 16>, MVE_VctpVariant<4, 32>,
     MVE_VctpVariant<2, 64>], [Pure]> {
  let summary = "Predicate of the first lanes";
  let details = [{
    Lane `i` is active if `i` is below `count`. Unlike that of
    `vector.create_mask`, the count is unsigned: -1 activates every lane.

    ```mlir
    %mask = mve.vctp %count : index -> vector<4xi1>
    ```
  }];
  let arguments = (ins AnyTypeOf<[Index, I32]>:$count);
  let results = (outs MVE_Predicate:$result);
  let assemblyFormat = "$count attr-dict `:` type($count) `->` type($result)";
  let intrinsicArguments = "call.addInteger(getCount(), 32);";
  let hasFolder = 1;
}

def MVE_LoopOp : MVE_Op<"loop", [Always<NeedsMVE>],
    [RecursiveMemoryEffects, SingleBlockImplicitTerminator<"YieldOp">,
     DeclareOpInterfaceMethods<OpAsmOpInterface, ["getAsmBlockArgumentNames"]>]> {
  let summary = "Tail-predicated loop";
  let details = [{
    Covers `count` elements, a vector at a time, and becomes `dlstp` and `letp`.
    The count is unsigned and may be zero. The body gets the offset of the
    trip's first element, and the mask of the elements that are below `count`.
    The mask's type sets the step: 4, 8 or 16. As in the hardware, a carried
    vector keeps its old value in inactive lanes, whatever is yielded.

    The verifier holds the body to what the hardware loop can do, so that no
    inactive lane is ever observed:

    - no calls, branches or inner loops;
    - every vector has as many lanes as the mask, and at most 128 bits;
    - no op moves a value between lanes;
    - vector stores and reductions are predicated on the mask, alone or in an
      `arith.andi`;
    - no predicate is carried.

    ```mlir
    %sum = mve.loop (%i, %mask) over %n : vector<16xi1>
        iter_args(%acc = %zero) -> (i32) {
      %x = mve.vldr %a[%i] mask %mask : memref<?xi8>, vector<16xi8>
      %next = mve.vmlava %acc, %x, %x mask %mask : vector<16xi8>
      mve.yield %next : i32
    }
    ```
  }];
  let arguments = (ins Index:$count, Variadic<AnyType>:$inits);
  let results = (outs Variadic<AnyType>:$results);
  let regions = (region SizedRegion<1>:$region);
  let skipDefaultBuilders = 1;
  let builders = [
    // The body is left empty, with no terminator.
    OpBuilder<(ins "::mlir::Value":$count, "unsigned":$lanes,
                   "::mlir::ValueRange":$inits)>,
  ];
  let extraClassDeclaration = [{
    ::mlir::Value getOffset() { return getBody()->getArgument(0); }
    ::mlir::Value getMask() { return getBody()->getArgument(1); }
    ::mlir::Block::BlockArgListType getCarried() {
      return getBody()->getArguments().drop_front(2);
    }
    unsigned getLanes() {
      return ::llvm::cast<::mlir::VectorType>(getMask().getType()).getNumElements();
    }
  }];
  let hasCustomAssemblyFormat = 1;
  let hasRegionVerifier = 1;
}

def MVE_YieldOp : Op<MVE_Dialect, "yield",
    [Pure, Terminator, HasParent<"LoopOp">]> {
  let summary = "Ends a trip of `mve.loop`";
  let description = "Gives the values that the next trip starts from.";
  let arguments = (ins Variadic<AnyType>:$values);
  let builders = [OpBuilder<(ins), [{ /* No values. */ }]>];
  let assemblyFormat = "attr-dict ($values^ `:` type($values))?";
}

def MVE_ScheduleResource : Resource<"::armature::mve::ScheduleResource">;

def MVE_ScheduleBarrierOp : MVE_Op<"schedule_barrier",
    [Always<NeedsMVE, "llvm.sideeffect">],
    [MemoryEffects<[MemWrite<MVE_ScheduleResource>]>]> {
  let summary = "Keeps instructions in their written order";
  let details = [{
    LLVM's instruction schedulers move nothing across this op. It emits no code,
    changes no result, and does not prevent a hardware loop.
  }];
  let assemblyFormat = "attr-dict";
}

def MVE_PinOp : MVE_Op<"pin", [Always<NeedsMVE>],
    [SameOperandsAndResultType, MemoryEffects<[MemWrite<MVE_ScheduleResource>]>]> {
  let summary = "A vector that is in a given register at this point";
  let details = [{
    The result equals the operand, in the Q register of that number. Pins let code
    use all eight with no spill, which LLVM's allocator seldom manages. LLVM cannot regroup arithmetic across a pin,
    as it would a chain of integer additions across `mve.schedule_barrier`. It
    emits no code, but prevents a hardware loop.

    ```mlir
    %sum = mve.pin %next in 3 : vector<4xi32>
    ```
  }];
  let arguments = (ins MVE_AnyVector:$value,
      ConfinedAttr<I32Attr, [IntNonNegative, IntMaxValue<7>]>:$number);
  let results = (outs MVE_AnyVector:$result);
  let assemblyFormat = "$value `in` $number attr-dict `:` type($value)";
}

#endif // ARMATURE_DIALECT_MVE_IR_LOOPOPS_TD
