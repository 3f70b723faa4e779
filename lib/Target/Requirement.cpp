// What an op needs of the CPU's features and of PSTATE.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Target/Requirement.h"

#include "llvm/ADT/StringExtras.h"

using namespace armature;

SmallVector<SmallVector<StringRef>> Requirement::getAlternatives() const {
  SmallVector<SmallVector<StringRef>> alternatives;
  for (StringRef all : llvm::split(encoded, '|'))
    all.split(alternatives.emplace_back(), ',', -1, /*KeepEmpty=*/false);
  return alternatives;
}

bool Requirement::isMetBy(function_ref<bool(StringRef)> holds) const {
  return llvm::any_of(getAlternatives(), [&](ArrayRef<StringRef> all) {
    return llvm::all_of(all, holds);
  });
}
