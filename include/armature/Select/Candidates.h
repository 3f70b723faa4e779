// The plans that an op offers to the selection pass.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_SELECT_CANDIDATES_H
#define ARMATURE_SELECT_CANDIDATES_H

#include "armature/Kernels/Product.h"

#include <functional>

namespace armature {

/// One way to compute an op.
struct Candidate {
  Attribute plan;
  /// For remarks: the kernel's name, and the rest of the plan in words.
  std::string name, details;
  /// Takes a number for each of the choice's sizes.
  std::function<double(ArrayRef<int64_t>)> estimateCycles;
  /// Whether the SME unit, and not the core, reads the operands and writes the
  /// result.
  bool readsOnMatrixUnit = false, writesOnMatrixUnit = false;
  /// What a copy of the op with this plan adds to the object.
  int64_t codeBytes = 0;
  /// Empty, or the least that each dynamic size must be for it to be right.
  SmallVector<int64_t> leastSizes = {};
  /// Weights are stored once, so the copies of an op must agree on this.
  SmallVector<int64_t> weightLayout = {};
  /// False for one that the user's request rules out. It may still take sizes
  /// for which the requested one is not right.
  bool isRequested = true;
};

/// An op, and all the ways to compute it.
struct Choice {
  Operation *op;
  /// The attribute that takes the plan.
  StringRef attrName;
  /// A remark is these words, the kernels' names, and then their details. An op
  /// whose emitter makes the remark has none.
  std::string subject;
  /// What the costs depend on. Any may be known only at run time.
  SmallVector<Index> sizes;
  /// At least one is requested, and one is right for all sizes.
  SmallVector<Candidate, 0> candidates = {};
  /// Whether the user asked for a plan, so that the op does not branch.
  bool isForced = false;
  /// How many times as long as a contraction's its dynamic sizes tend to be.
  int64_t sizeScale = 1;

  /// Where the constant weights lie that it could pack, if it has any.
  const char *weights = nullptr;

  bool isStatic() const {
    return llvm::all_of(sizes, [](Index size) { return size.isConstant(); });
  }
  SmallVector<int64_t> getAssumedSizes() const {
    return llvm::map_to_vector(sizes, [&](Index size) {
      return size.getConstantOr(assumedSize * sizeScale);
    });
  }
  /// The cycles of `candidate` where dynamic sizes are fairly large.
  double estimateCycles(const Candidate &candidate) const {
    return candidate.estimateCycles(getAssumedSizes());
  }
};

/// Writes the plan of candidate `chosen` on the op. Where sizes are dynamic,
/// that one takes large sizes, and others take those for which they are enough
/// faster to earn their code. Returns the candidates that are used, in the
/// order of their tests.
SmallVector<size_t> applyChoice(const Choice &choice, size_t chosen);

} // namespace armature

#endif // ARMATURE_SELECT_CANDIDATES_H
