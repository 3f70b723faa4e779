// The types, traits and base classes that the `mve` ops share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_MVEBASE_TD
#define ARMATURE_DIALECT_MVE_IR_MVEBASE_TD

include "armature/Dialect/MVE/IR/MVEDialect.td"
include "armature/Target/OpBase.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def NeedsMVE : Needs<[["mve"]]>;
def NeedsMVEFloat : Needs<[["mve.fp"]]>;

class MVE_Register<list<Type> elements, string what> : Type<
    And<[FixedVectorOfRankAndType<[1], elements>.predicate,
         CPred<"::armature::mve::fillsRegister($_self)">]>,
    "128-bit vector of " # what, "::mlir::VectorType">;

def MVE_IntVector : MVE_Register<[I8, I16, I32], "i8, i16 or i32">;
def MVE_NarrowIntVector : MVE_Register<[I8, I16], "i8 or i16">;
def MVE_WideIntVector : MVE_Register<[I16, I32], "i16 or i32">;
def MVE_AnyIntVector : MVE_Register<[I8, I16, I32, I64], "i8, i16, i32 or i64">;
def MVE_FloatVector : MVE_Register<[F16, F32], "f16 or f32">;
def MVE_F16Vector : MVE_Register<[F16], "f16">;
def MVE_F32Vector : MVE_Register<[F32], "f32">;
def MVE_Vector
    : MVE_Register<[I8, I16, I32, F16, F32], "i8, i16, i32, f16 or f32">;
def MVE_AnyVector : MVE_Register<[I8, I16, I32, I64, F16, F32],
                                 "i8, i16, i32, i64, f16 or f32">;

def MVE_Predicate : Type<
    And<[FixedVectorOfRankAndType<[1], [I1]>.predicate,
         IsFixedVectorOfLengthPred<[2, 4, 8, 16]>]>,
    "predicate of 2, 4, 8 or 16 lanes", "::mlir::VectorType">;

class MVE_MaskFits<string vector> : OptionalTypesMatchWith<
    "the mask has a bit for each lane of the " # vector, vector, "mask",
    "::armature::mve::getPredicateType($_self)">;

// Each lane of the result depends on the same lane of the operands alone.
def MVE_LaneWise : NativeOpTrait<"LaneWise"> {
  let cppNamespace = "::armature::mve";
}

def MVE_PredicatedOpInterface : OpInterface<"PredicatedOpInterface"> {
  let cppNamespace = "::armature::mve";
  let description = "An op that ignores the lanes that its mask switches off.";
  let methods = [
    InterfaceMethod<"The mask, or null if all lanes are active.",
      "::mlir::Value", "getPredicate", (ins), "return $_op.getMask();">,
  ];
}

class MVE_Op<string mnemonic, list<Variant> variants, list<Trait> traits = []>
    : Armature_HardwareOp<MVE_Dialect, mnemonic, variants, traits>;

class MVE_IntrinsicOp<string mnemonic, list<Variant> variants,
                      list<Trait> traits = []>
    : Armature_IntrinsicOp<MVE_Dialect, mnemonic, variants, traits>;

// The single form of an integer instruction.
class MVE_Only<string intrinsic> {
  list<Variant> variants = [Always<NeedsMVE, "llvm.arm.mve." # intrinsic>];
}

// The forms of an instruction with an optional `mask`.
class MVE_Maskable<string intrinsic, string label = "", code when = "true",
                   Needs needs = NeedsMVE> {
  defvar prefix = !if(!empty(label), "", label # ", ");
  list<Variant> variants = [
    Variant<prefix # "unmasked", when # " && !getMask()", needs,
            "llvm.arm.mve." # intrinsic>,
    Variant<prefix # "masked", when # " && getMask()", needs,
            "llvm.arm.mve." # intrinsic # ".predicated">,
  ];
}

#endif // ARMATURE_DIALECT_MVE_IR_MVEBASE_TD
