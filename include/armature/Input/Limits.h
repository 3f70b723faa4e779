// The largest programs that Armature accepts. docs/limits.md lists them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_LIMITS_H
#define ARMATURE_INPUT_LIMITS_H

#include <cstdint>
#include <string>

namespace armature::limits {

/// Of regions, and of brackets in text, which the parser follows by recursion.
constexpr unsigned maxNesting = 200;
constexpr uint64_t maxOps = 1'000'000;
constexpr int64_t maxRank = 32;
/// LLVM keeps a vector in registers, and unrolls each op on it.
constexpr uint64_t maxVectorElements = 4096;
constexpr unsigned maxIntegerBits = 4096;
constexpr uint64_t maxConstantBytes = uint64_t(1) << 31;
/// AArch64's small code model reaches 4 GiB, some of which the code needs.
constexpr uint64_t maxDataBytes = uint64_t(4032) << 20;

/// Of a type, attribute or location with its aliases written out. MLIR walks
/// and prints these by recursion, and a shared part each time that it is used.
constexpr unsigned maxAliasDepth = 1000;
constexpr uint64_t getMaxParts(bool isType) {
  return isType ? 10'000 : 1'000'000;
}
inline std::string describeAliasLimit(bool isType) {
  return std::string("with its aliases written out, ") +
         (isType ? "a type" : "an attribute or location") +
         " nests more than " + std::to_string(maxAliasDepth) +
         " deep or has more than " + std::to_string(getMaxParts(isType)) +
         " parts";
}

/// Counts dimensions and symbols too. Simplifying takes at least quadratic
/// time.
constexpr uint64_t maxAffineTerms = 1000;
inline std::string describeAffineLimit() {
  return "an affine map or set has more than " +
         std::to_string(maxAffineTerms) +
         " terms, counting those under each 'mod' twice";
}

} // namespace armature::limits

#endif // ARMATURE_INPUT_LIMITS_H
