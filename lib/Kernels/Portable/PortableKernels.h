// The kernels that run on any vector unit.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_PORTABLE_PORTABLEKERNELS_H
#define ARMATURE_LIB_KERNELS_PORTABLE_PORTABLEKERNELS_H

#include "../Support/Estimates.h"

namespace armature {

/// A kernel that decodes quantised weights as it multiplies them by one row.
/// Each weight is used once, so a decoded copy would only add a store and a
/// load.
class DecodingKernel : public MicroKernel {
public:
  explicit DecodingKernel(const KernelQuery &query)
      : unit(VectorUnit::create(query.target)),
        decoder(*unit, query.product, query.product.accumulator),
        decodingWork(MicroKernel::getDecodingWork(query.product)) {}

  const VectorUnit &getUnit() const final { return *unit; }
  Packings getPackings(const Product &) const final {
    return {{}, {Packing::Encoded}};
  }
  /// Whether sums fill their registers: not if decoding needs wider lanes.
  bool fillsRegisters() const {
    return decoder.getType() ==
           unit->getVectorType(decoder.getType().getElementType());
  }

protected:
  int64_t getExpectedLanes() const {
    return unit->getExpectedLanes(decoder.getType());
  }

  std::unique_ptr<VectorUnit> unit;
  Decoder decoder;
  /// For each vector of weights.
  Work decodingWork;
};

std::unique_ptr<MicroKernel> createPortableKernel(const KernelQuery &query);
/// For codes that are contiguous along N, and along K.
std::unique_ptr<MicroKernel> createDecodingRowKernel(const KernelQuery &query);
std::unique_ptr<MicroKernel> createDecodingDotKernel(const KernelQuery &query);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_PORTABLE_PORTABLEKERNELS_H
