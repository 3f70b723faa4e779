// Makes errors that have no place in a program.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_ERRORS_H
#define ARMATURE_ERRORS_H

#include "armature/Namespace.h"
#include "llvm/Support/Error.h"
#include "llvm/Support/FormatVariadic.h"

namespace armature {

template <typename... Args>
llvm::Error makeError(const char *format, Args &&...args) {
  return llvm::createStringError(
      llvm::formatv(format, std::forward<Args>(args)...).str());
}

/// Puts `prefix` in front of the error's message.
inline llvm::Error prefixError(const Twine &prefix, llvm::Error error) {
  if (!error)
    return error;
  return llvm::createStringError(prefix + llvm::toString(std::move(error)));
}

} // namespace armature

#endif // ARMATURE_ERRORS_H
