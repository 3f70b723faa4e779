// What a plain C entry returns, and what it asks of its caller.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_CONVERSION_ENTRYSTATUS_H
#define ARMATURE_CONVERSION_ENTRYSTATUS_H

#include <cstdint>

namespace armature {

enum class EntryStatus : std::uint8_t {
  Success = 0,
  OutputTooSmall = 1,
  OutOfMemory = 2,
  /// A `cf.assert` failed: as a rule, sizes that do not fit each other.
  AssertionFailed = 3,
  /// No work has been done.
  WorkspaceTooSmall = 4,
  /// The C function of a `tosa.custom` returned something other than 0.
  CustomOpFailed = 5,
};

/// What the caller promises of a workspace.
constexpr unsigned workspaceAlignment = 16;

} // namespace armature

#endif // ARMATURE_CONVERSION_ENTRYSTATUS_H
