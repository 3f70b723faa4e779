// The constraints, effects and base classes that sme ops share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SMEBASE_TD
#define ARMATURE_DIALECT_SME_IR_SMEBASE_TD

include "armature/Dialect/SME/IR/SMETypes.td"
include "armature/Target/OpBase.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def SME_Handle : AnyTypeOf<[SME_TileType, SME_ArrayType], "handle to ZA">;

def SME_Vector : Type<CPred<"::armature::sme::isFullRegister($_self)">,
    "scalable vector that fills a register", "::mlir::VectorType">;
def SME_Mask : Type<ScalableVectorOfRankAndLengthAndType<[1], [2, 4, 8, 16], [I1]>.predicate,
    "scalable mask of 2, 4, 8 or 16 lanes", "::mlir::VectorType">;

def SME_ZA : Resource<"::armature::sme::ZAResource">;
def SME_ZT0 : Resource<"::armature::sme::ZT0Resource">;

class SME_Reads<Type handle> : Arg<handle, "", [MemRead<SME_ZA>]>;
class SME_Writes<Constraint handle> : Arg<handle, "", [MemWrite<SME_ZA>]>;
class SME_Updates<Type handle>
    : Arg<handle, "", [MemRead<SME_ZA>, MemWrite<SME_ZA>]>;

def SME_Present : Needs<[["sme"]]>;
def SME_ZAOn : Needs<[["sme", "pstate-za1"]]>;
class SME_StreamingZA<list<string> features = ["sme"]>
    : Needs<[!listconcat(features, ["pstate-sm1", "pstate-za1"])]>;

class SME_HardwareOp<string mnemonic, list<Variant> variants,
                     list<Trait> traits = []>
    : Armature_HardwareOp<SME_Dialect, mnemonic, variants, traits>;
class SME_IntrinsicOp<string mnemonic, list<Variant> variants,
                      list<Trait> traits = []>
    : Armature_IntrinsicOp<SME_Dialect, mnemonic, variants, traits>;

// A C++ test that `type` is the element type called `name`.
class SME_Is<string type, string name> {
  string test = type # !cond(!eq(name, "bf16"): ".isBF16()",
      !eq(!substr(name, 0, 1), "f"): ".isF" # !substr(name, 1) # "()",
      true: ".isInteger(" # !substr(name, 1) # ")");
}

// The element types of a multiply-accumulate. `signs` is "s", "u", "su" or "us"
// for integers. The op supplies the accessors that `test` calls.
class SME_Product<string acc, string input, string signs = "",
                  list<string> extraFeatures = []> {
  string accumulator = acc;
  string source = input;
  string prefix = signs;
  list<string> features = extraFeatures;
  defvar lhsUnsigned = !eq(!substr(signs, 0, 1), "u");
  defvar rhsUnsigned = !or(!eq(signs, "u"), !eq(signs, "su"));
  string label = !cond(!eq(signs, "u"): "unsigned ",
                       !eq(signs, "su"): "signed by unsigned ",
                       !eq(signs, "us"): "unsigned by signed ",
                       true: "") # input # " into " # acc;
  string test = SME_Is<"getAccumulatorType()", acc>.test # " && " #
      SME_Is<"getInputType()", input>.test # " && " #
      !if(lhsUnsigned, "", "!") # "getLhsUnsigned() && " #
      !if(rhsUnsigned, "", "!") # "getRhsUnsigned()";
}

#endif // ARMATURE_DIALECT_SME_IR_SMEBASE_TD
