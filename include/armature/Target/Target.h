// The description of the CPU that a module is compiled for.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TARGET_TARGET_H
#define ARMATURE_TARGET_TARGET_H

#include "armature/Namespace.h"
#include "llvm/Support/Error.h"
#include "llvm/TargetParser/Triple.h"

#include <string>

namespace armature {

/// What the user says of the target.
struct TargetRequest {
  std::string cpu;
  /// Changes to the CPU's features, such as "+sme,-sme2".
  std::string features;
  /// Empty for the default of the CPU's architecture.
  std::string triple;
  /// Vector lengths that the code may assume, or 0 for any.
  unsigned sveVectorBits = 0;
  unsigned streamingVectorBits = 0;
};

/// The vector instruction set of code outside streaming mode.
enum class VectorISA { None, Neon, SVE, MVE };

/// Sizes and rates that steer planning, and never correctness.
struct Tuning {
  unsigned vectorPipes;
  /// The lengths that such cores are built with.
  unsigned vectorBits;
  unsigned streamingBits;
  /// Data caches, or 0 where memory is flat.
  unsigned l1Bytes;
  unsigned l2Bytes;
};

/// A view of a target description. It is cheap to copy, and its strings live
/// elsewhere: usually in the module's `#armature.target` attribute.
struct Target {
  StringRef triple;
  StringRef cpu;
  /// Every feature and PSTATE condition that is on, separated by commas.
  StringRef features;
  unsigned sveVectorBits = 0;
  unsigned streamingVectorBits = 0;

  bool has(StringRef feature) const;
  llvm::Triple getTriple() const { return llvm::Triple(triple); }
  bool isMProfile() const { return getTriple().isThumb(); }
  unsigned getIndexBitwidth() const { return isMProfile() ? 32 : 64; }
  VectorISA getVectorISA() const;
  Tuning getTuning() const;

  /// The feature string that makes LLVM's subtarget for `cpu` match this.
  std::string getLLVMFeatures() const;
};

/// Checks a request against LLVM's tables, and completes it: the result names
/// its triple, and its `features` have the form of Target::features.
llvm::Expected<TargetRequest> resolveTarget(const TargetRequest &request);

/// The names of all CPUs that resolveTarget accepts.
SmallVector<std::string> listCpus();

/// Registers LLVM's AArch64 and Arm back ends, once.
void initializeLLVMTargets();

} // namespace armature

#endif // ARMATURE_TARGET_TARGET_H
