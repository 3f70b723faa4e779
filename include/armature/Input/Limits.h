// The largest programs that Armature accepts. docs/limits.md lists them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_LIMITS_H
#define ARMATURE_INPUT_LIMITS_H

#include <cstdint>

namespace armature::limits {

/// Of regions, and of brackets in text, which the parser follows by recursion.
constexpr unsigned maxNesting = 200;
constexpr uint64_t maxOps = 1'000'000;
constexpr int64_t maxRank = 32;
/// LLVM keeps a vector in registers, and unrolls each op on it.
constexpr uint64_t maxVectorElements = 4096;
constexpr unsigned maxIntegerBits = 4096;
constexpr uint64_t maxConstantBytes = uint64_t(1) << 31;

} // namespace armature::limits

#endif // ARMATURE_INPUT_LIMITS_H
