// The sve dialect's type and enums, and what its ops have in common.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SVE_IR_SVEBASE_TD
#define ARMATURE_DIALECT_SVE_IR_SVEBASE_TD

include "armature/Dialect/SVE/IR/SVEDialect.td"
include "armature/Target/OpBase.td"
include "mlir/IR/AttrTypeBase.td"
include "mlir/IR/EnumAttr.td"
include "mlir/Interfaces/InferTypeOpInterface.td"
include "mlir/Interfaces/SideEffectInterfaces.td"

def SVE_Count : TypeDef<SVE_Dialect, "Count"> {
  let mnemonic = "count";
  let summary = "predicate-as-counter";
  let description = [{
    One predicate register that governs up to four vectors, by saying how many
    of their leading elements are active.
  }];
}

//===----------------------------------------------------------------------===//
// Type constraints
//===----------------------------------------------------------------------===//

def SVE_Data : Type<CPred<"::armature::sve::isDataRegister($_self)">,
    "scalable vector with 128 bits per granule, such as vector<[4]xf32>",
    "::mlir::VectorType">;

def SVE_Predicate : Type<CPred<"::armature::sve::isPredicateRegister($_self)">,
    "scalable vector of 2, 4, 8 or 16 i1", "::mlir::VectorType">;

def SVE_IntegerData : Type<And<[SVE_Data.predicate, CPred<
    "::mlir::getElementTypeOrSelf($_self).isInteger()">]>,
    "scalable vector of integers with 128 bits per granule", "::mlir::VectorType">;

def SVE_FloatData : Type<And<[SVE_Data.predicate, CPred<
    "::llvm::isa<::mlir::Float16Type, ::mlir::Float32Type, ::mlir::Float64Type>("
    "::mlir::getElementTypeOrSelf($_self))">]>,
    "vector<[8]xf16>, vector<[4]xf32> or vector<[2]xf64>", "::mlir::VectorType">;

def SVE_AnyPredicate : AnyTypeOf<[SVE_Predicate, SVE_Count]>;

class SVE_MaskOf<string data, string mask = "mask"> : TypesMatchWith<
    mask # " has one lane per element", data, mask,
    "::armature::sve::getMaskType($_self)">;

class SVE_Among<string values, string words> : AttrConstraint<CPred<
    "::llvm::is_contained<int64_t>({" # values #
    "}, ::llvm::cast<::mlir::IntegerAttr>($_self).getInt())">, "that is " # words>;

def SVE_ElementBitsAttr
    : ConfinedAttr<I32Attr, [SVE_Among<"8, 16, 32, 64", "8, 16, 32 or 64">]>;
def SVE_GroupSizeAttr : ConfinedAttr<I32Attr, [SVE_Among<"2, 4", "2 or 4">]>;
def SVE_LaneAttr : ConfinedAttr<I32Attr, [IntNonNegative]>;

//===----------------------------------------------------------------------===//
// Enums
//===----------------------------------------------------------------------===//

// An enum whose cases are numbered in order, each a C++ name and a keyword.
class SVE_Enum<string name, string summary, list<list<string>> cases>
    : I32EnumAttr<name, summary, !foreach(i, !range(cases),
          I32EnumAttrCase<cases[i][0], i, cases[i][1]>)> {
  let cppNamespace = "::armature::sve";
}

defvar SVE_Conditions = [["Lt", "lt"], ["Le", "le"], ["Lo", "lo"], ["Ls", "ls"],
                         ["Gt", "gt"], ["Ge", "ge"], ["Hi", "hi"], ["Hs", "hs"]];
def SVE_Condition : SVE_Enum<"Condition", "comparison", SVE_Conditions>;

def SVE_Signedness : SVE_Enum<"Signedness", "signedness of two operands", [
  ["Signed", "signed"], ["Unsigned", "unsigned"],
  ["UnsignedBySigned", "unsigned_by_signed"],
  ["SignedByUnsigned", "signed_by_unsigned"]]>;

def SVE_Saturation : SVE_Enum<"Saturation", "signedness of source and result", [
  ["Signed", "signed"], ["Unsigned", "unsigned"],
  ["SignedToUnsigned", "signed_to_unsigned"]]>;

def SVE_Half : SVE_Enum<"Half", "even or odd elements", [
  ["Bottom", "bottom"], ["Top", "top"]]>;

defvar SVE_PairShuffles = [["Zip1", "zip1"], ["Zip2", "zip2"],
                           ["Unzip1", "uzp1"], ["Unzip2", "uzp2"],
                           ["Transpose1", "trn1"], ["Transpose2", "trn2"]];
def SVE_ShuffleKind : SVE_Enum<"ShuffleKind", "static shuffle",
    !listconcat(SVE_PairShuffles, [["Reverse", "reverse"], ["Splice", "splice"]])>;

def SVE_GroupShuffleKind : SVE_Enum<"GroupShuffleKind", "shuffle of a group", [
  ["Zip", "zip"], ["Unzip", "uzp"]]>;

//===----------------------------------------------------------------------===//
// Hardware
//===----------------------------------------------------------------------===//

class SVE_EitherMode<string plain, string streaming>
    : Needs<[[plain, "pstate-sm0"], [streaming, "pstate-sm1"]]>;

// Instructions that streaming mode has only with FA64.
class SVE_NotStreaming<list<string> features, list<list<string>> others = []>
    : Needs<!listconcat([!listconcat(features, ["pstate-sm0"]),
                         !listconcat(features, ["sme-fa64"])], others)>;

def SVE_Base : SVE_EitherMode<"sve", "sme">;
def SVE_2 : SVE_EitherMode<"sve2", "sme">;
def SVE_2p1OrSME : SVE_EitherMode<"sve2p1", "sme">;
def SVE_2p1OrSME2 : SVE_EitherMode<"sve2p1", "sme2">;
def SVE_SME2 : Needs<[["sme2", "pstate-sm1"]]>;

// A variant whose intrinsic is under `llvm.aarch64.sve.`.
class SVE_Form<string label, code when, Needs needs, string intrinsic>
    : Variant<label, when, needs, "llvm.aarch64.sve." # intrinsic>;
class SVE_Only<Needs needs, string intrinsic>
    : Always<needs, "llvm.aarch64.sve." # intrinsic>;

class SVE_Op<string mnemonic, list<Variant> variants, list<Trait> traits = []>
    : Armature_IntrinsicOp<SVE_Dialect, mnemonic, variants, traits>;
class SVE_PureOp<string mnemonic, list<Variant> variants, list<Trait> traits = []>
    : SVE_Op<mnemonic, variants, !listconcat([Pure], traits)>;

#endif // ARMATURE_DIALECT_SVE_IR_SVEBASE_TD
