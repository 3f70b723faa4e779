// Interfaces through which passes learn an op's hardware.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TARGET_INTERFACES_TD
#define ARMATURE_TARGET_INTERFACES_TD

include "mlir/IR/Interfaces.td"

def HardwareOpInterface : OpInterface<"HardwareOpInterface"> {
  let cppNamespace = "::armature";
  let description = "An op that runs only on some CPUs, or in some PSTATE.";
  let methods = [
    InterfaceMethod<"The form that the op's types and attributes select.",
      "std::optional<::armature::Variant>", "getVariant">,
    InterfaceMethod<"All of the op's forms, in words.",
      "::llvm::StringRef", "getVariantLabels">,
  ];
  let verifyWithRegions = 1;
  let verify = "return ::armature::detail::verifyHasVariant($_op);";
}

def IntrinsicOpInterface : OpInterface<"IntrinsicOpInterface"> {
  let cppNamespace = "::armature";
  let description = "A hardware op that lowers to one intrinsic call.";
  let methods = [
    InterfaceMethod<"Lists the intrinsic's arguments.",
      "void", "addIntrinsicArguments", (ins "::armature::IntrinsicCall &":$call)>,
  ];
}

#endif // ARMATURE_TARGET_INTERFACES_TD
