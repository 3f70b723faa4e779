// What an op needs of the CPU's features and of PSTATE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TARGET_REQUIREMENT_H
#define ARMATURE_TARGET_REQUIREMENT_H

#include "armature/Namespace.h"

namespace armature {

/// Conditions on PSTATE, written like features but never passed to LLVM.
constexpr StringLiteral pstateSm0 = "pstate-sm0";
constexpr StringLiteral pstateSm1 = "pstate-sm1";
constexpr StringLiteral pstateZa1 = "pstate-za1";

/// Alternatives, each a list of features and conditions that must all hold.
class Requirement {
public:
  /// Reads the form "sve,pstate-sm0|sme,pstate-sm1", which must outlive this.
  constexpr explicit Requirement(StringRef encoded) : encoded(encoded) {}

  SmallVector<SmallVector<StringRef>> getAlternatives() const;
  bool isMetBy(function_ref<bool(StringRef)> holds) const;

private:
  StringRef encoded;
};

} // namespace armature

#endif // ARMATURE_TARGET_REQUIREMENT_H
