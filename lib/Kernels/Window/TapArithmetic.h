// How the taps of a window are combined, for each kind of element.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_WINDOW_TAPARITHMETIC_H
#define ARMATURE_LIB_KERNELS_WINDOW_TAPARITHMETIC_H

#include "armature/Kernels/MicroKernel.h"

namespace armature {

/// Taps are first merged in groups. That work is done once for all the outputs
/// whose windows hold the group, so the more it does, the better.
class TapArithmetic {
public:
  /// The fastest for rows of `n` columns, with dot products or without. Null if
  /// the CPU has no dot product for these types.
  static std::unique_ptr<TapArithmetic> create(const VectorUnit &unit,
                                               const KernelQuery &query,
                                               int64_t n, bool usesDots);
  virtual ~TapArithmetic() = default;

  /// Merges the elements of a group's taps, as they lie in memory.
  virtual Value mergeInputs(KernelBuilder &b, ValueRange taps) const = 0;
  virtual Value mergeWeights(KernelBuilder &b, ValueRange taps) const {
    return {};
  }
  /// `weights` is null in pooling.
  virtual Value accumulate(KernelBuilder &b, Value sums, Value inputs,
                           Value weights) const = 0;

  /// Convert to and from the type in which `accumulate` holds its sums.
  virtual Value begin(KernelBuilder &b, Value init) const { return init; }
  virtual Value end(KernelBuilder &b, Value sums) const { return sums; }

  /// What it takes to merge so many inputs, or weights.
  virtual Work getMergeWork(int64_t taps) const = 0;
  /// The vector of `element` with a lane for each sum, and its registers.
  VectorType getType(Type element) const { return type.cloneWith({}, element); }
  int64_t countRegisters(Type element = {}) const {
    return llvm::divideCeilSigned(
        type.getNumElements() *
            getByteSize(element ? element : type.getElementType()),
        16);
  }

  /// The sums of one output: one register or more.
  const VectorType type;
  const int64_t maxGroup;
  /// The registers of a group's merged weights.
  int64_t weightRegisters = 0;
  Work accumulateWork;

protected:
  TapArithmetic(VectorType type, int64_t maxGroup)
      : type(type), maxGroup(maxGroup) {}
};

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_WINDOW_TAPARITHMETIC_H
