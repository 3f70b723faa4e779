// Packs a convolution's input once for all rows of its filter.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_SHAREDLINES_H
#define ARMATURE_LIB_KERNELS_SME_SHAREDLINES_H

#include "Packing.h"

namespace armature::sme {

/// A left operand whose rows are the pixels of an image, transposed
/// a line at a time. What a pixel meets in one run, the pixel below it met in
/// the run before. So runs share a *plane*, and each starts further into it.
/// With a vertical stride, only every so many runs do: each such *phase* has
/// planes of its own.
class SharedLines {
public:
  /// Null unless the geometry is static, `room` words hold a block, and this
  /// takes fewer instructions than a strip for each run.
  static std::optional<SharedLines> plan(const MatrixUnit &unit,
                                         const Product &whole, int64_t room);

  /// Blocks must be whole lines, and hold all runs.
  int64_t getLineLength() const { return width; }
  int64_t getBlockRows() const { return width * blockLines; }
  int64_t getScratchWords() const {
    return phases * planesPerPhase * getPlaneWords();
  }
  /// Lines of whole vectors make `Strips`, which take fewer stores and loads.
  Layout getLayout(const MatrixUnit &unit) const {
    return unit.isTuned() && hasWholeVectors ? Layout::Strips : Layout::Rows;
  }

  void pack(KernelBuilder &b, const MatrixUnit &unit, const Panel &panel,
            Pointer scratch) const;
  Operand describe(const MatrixUnit &unit, const Panel &panel,
                   Pointer scratch) const;

private:
  /// The lines beyond a block's own that the later runs of `phase` reach.
  int64_t getExtraLines(int64_t phase) const {
    return (sharingRuns - 1 - phase) / phases * shift;
  }
  int64_t getPlaneLanes() const {
    return (blockLines + getExtraLines(0)) * width;
  }
  int64_t getPaddedSteps() const {
    return hasWholeVectors ? llvm::divideCeilSigned(steps, 4) * 4 : steps;
  }
  int64_t getPlaneWords() const { return getPaddedSteps() * getPlaneLanes(); }
  /// About how many instructions it takes to pack a block.
  double getPackingCost(int64_t words) const;
  void packPlane(KernelBuilder &b, const MatrixUnit &unit, const Panel &panel,
                 Pointer source, Index lines, Pointer plane) const;

  int64_t width = 0, lineStride = 0, steps = 0, blockLines = 0;
  bool hasWholeVectors = false;
  /// The outermost axis of the runs, if it shares planes. Each run of the other
  /// axes has a plane in every phase.
  int64_t sharingRuns = 1, planesPerPhase = 1;
  /// `shift` is the lines between consecutive runs of a phase.
  int64_t phases = 1, shift = 0;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_SHAREDLINES_H
