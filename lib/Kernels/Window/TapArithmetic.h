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
  /// The fastest that `unit` has for the query's product.
  static std::unique_ptr<TapArithmetic> create(const VectorUnit &unit,
                                               const KernelQuery &query);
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
  /// The bits of a lane of merged weights.
  virtual unsigned getWeightBits() const {
    return type.getElementTypeBitWidth();
  }

  /// The vector of `element` with a lane for each accumulator.
  VectorType getType(Type element) const { return type.cloneWith({}, element); }

  const StringRef name;
  /// The accumulators of one output position: one register or more.
  const VectorType type;
  const int64_t maxGroup;

protected:
  TapArithmetic(StringRef name, VectorType type, int64_t maxGroup)
      : name(name), type(type), maxGroup(maxGroup) {}
};

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_WINDOW_TAPARITHMETIC_H
