// Transposes rows of the left operand while ZA is busy with outer products.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_ZIPTRANSPOSER_H
#define ARMATURE_LIB_KERNELS_SME_ZIPTRANSPOSER_H

#include "KLoop.h"

namespace armature::sme {

/// Packs strips with Z registers alone, a little after each trip of a K loop.
///
/// Two rounds of four-way zips transpose a square of 16 x 16 words. The first
/// zips rows g, g+4, g+8 and g+12, for each g below 4. The second zips vector q
/// of each of those four results, which gives columns 4q to 4q+3. The vectors
/// of a zip must be in consecutive registers, so they regroup in a ring buffer
/// between the rounds.
class ZipTransposer {
public:
  /// The words that a vector must have.
  static constexpr int64_t side = 16;
  /// The most strips that one K loop packs.
  static constexpr unsigned mostStrips = 2;

  struct Scratch {
    static const int64_t bytes;
    explicit Scratch(KernelBuilder &b);
    /// `rowOffsets` spares each zip the divisions that locate a pixel.
    Pointer ring, rowOffsets;
  };

  /// Whether a K loop of these sizes has time to pack so many `strips`.
  static bool fits(const MatrixUnit &unit, int64_t outerK, int64_t k,
                   unsigned strips);
  /// An `i1`: whether it can run, at this vector length and in so many `trips`.
  static Value canRun(KernelBuilder &b, const MatrixUnit &unit, Index trips);
  /// All that it does for a strip.
  static Work getWork(const MatrixUnit &unit, int64_t outerK, int64_t k);

  /// Where `isWanted`, it will copy up to `strips` strips from lane `first` on,
  /// of which there is at least one. `from` is contiguous along K, and `to` is
  /// in `Strips`.
  ZipTransposer(KernelBuilder &b, const MatrixUnit &unit, const Panel &from,
                const Panel &to, const Scratch &scratch, Index first,
                unsigned strips, Index trips, Value isWanted);

  /// Does the share of `trip`.
  void advance(Index trip) const;

private:
  /// Zips are numbered by strip, run, square, and last g or q.
  void zipRows(Index number) const;
  void zipColumns(Index number) const;
  /// Where the result of a zip of the first round lies.
  Pointer getSlot(Index number) const;

  KernelBuilder &b;
  const MatrixUnit &unit;
  const Panel &from;
  const Scratch &scratch;
  Pointer target;
  unsigned strips;
  /// The zips of a round: for one run of one strip, and in all.
  Index zipsPerRun, zips;
  Pace pace;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_ZIPTRANSPOSER_H
