// ODS base classes with which an op states its hardware: the features and
// PSTATE that it needs, and the intrinsic that it becomes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TARGET_OPBASE_TD
#define ARMATURE_TARGET_OPBASE_TD

include "armature/Target/Interfaces.td"
include "mlir/IR/OpBase.td"

// What an op needs of the CPU: any one of the alternatives, each a list of
// LLVM feature names and PSTATE conditions that must all hold. The conditions
// are `pstate-sm0` (outside streaming mode), `pstate-sm1` (inside it) and
// `pstate-za1` (ZA on).
class Needs<list<list<string>> anyOf> {
  list<list<string>> alternatives = anyOf;
  // The form that armature::Requirement reads.
  string encoded = !interleave(!foreach(all, anyOf, !interleave(all, ",")), "|");
  string prose = !interleave(
      !foreach(all, anyOf, "`" # !interleave(all, "` + `") # "`"), ", or ");
}

// `base`, with `features` required in every alternative.
class NeedsAlso<Needs base, list<string> features>
    : Needs<!foreach(all, base.alternatives, !listconcat(all, features))>;

// One form of an op. `when` is a C++ condition over the op's accessors, and
// `label` says the same in words. The first variant that holds is the op's.
class Variant<string label, code when, Needs needs, string intrinsic = ""> {
  string variantLabel = label;
  code condition = when;
  Needs variantNeeds = needs;
  string intrinsicName = intrinsic;
}

// The only form of an op.
class Always<Needs needs, string intrinsic = "">
    : Variant<"all", "true", needs, intrinsic>;

// An op that needs particular hardware. It verifies only if one of its variants
// holds. Write its prose in `details` and further C++ in `extraDefinitions`:
// `description` and `extraClassDefinition` add the variants to those.
class Armature_HardwareOp<Dialect dialect, string mnemonic,
                          list<Variant> variants, list<Trait> traits = []>
    : Op<dialect, mnemonic,
         !listconcat(traits, [DeclareOpInterfaceMethods<HardwareOpInterface>])> {
  string details = "";
  code extraDefinitions = "";
  code intrinsicDefinitions = "";

  let description = details # "\n\n    | Form | Needs | Intrinsic |\n    |---|---|---|\n" #
      !interleave(!foreach(v, variants,
          "    | " # v.variantLabel # " | " # v.variantNeeds.prose # " | " #
          !if(!empty(v.intrinsicName), "-", "`" # v.intrinsicName # "`") # " |"),
          "\n");

  let extraClassDefinition =
      "std::optional<::armature::Variant> $cppClass::getVariant() {\n" #
      !interleave(!foreach(v, variants,
          "  if (" # v.condition # ")\n    return ::armature::Variant{" #
          "::armature::Requirement(\"" # v.variantNeeds.encoded # "\"), \"" #
          v.intrinsicName # "\"};\n"), "") #
      "  return std::nullopt;\n}\n" #
      "::llvm::StringRef $cppClass::getVariantLabels() {\n  return \"" #
      !interleave(!foreach(v, variants, v.variantLabel), "; ") # "\";\n}\n" #
      intrinsicDefinitions # extraDefinitions;
}

// An op that is one call of its variant's intrinsic. `intrinsicArguments` is
// C++ that lists the arguments on the armature::IntrinsicCall named `call`; by
// default they are the operands in order. Several results come from a struct.
class Armature_IntrinsicOp<Dialect dialect, string mnemonic,
                           list<Variant> variants, list<Trait> traits = []>
    : Armature_HardwareOp<dialect, mnemonic, variants,
          !listconcat(traits, [DeclareOpInterfaceMethods<IntrinsicOpInterface>])> {
  code intrinsicArguments = "call.add(getOperation()->getOperands());";

  let intrinsicDefinitions =
      "void $cppClass::addIntrinsicArguments(::armature::IntrinsicCall &call) {\n" #
      intrinsicArguments # "\n}\n";
}

#endif // ARMATURE_TARGET_OPBASE_TD
