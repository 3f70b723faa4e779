// The table of Armature's changes to LLVM IR, in the order in which they run.
// docs/workarounds.md has the fault behind each.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workarounds.h"

#include "Fixups.h"
#include "LongVectors.h"
#include "SMEAddressing.h"

using namespace armature;

namespace {
enum Purpose {
  Correctness,
  Speed,
  /// For correctness under `opt` and `llc`, which lack our passes.
  StockCorrectness,
  /// For speed, by a means that only our own code generator keeps.
  InProcessSpeed,
};

struct Workaround {
  void (*apply)(llvm::Module &);
  Purpose purpose;
  Phase phase;
  bool isNeeded;
};
} // namespace

void armature::applyWorkarounds(llvm::Module &module,
                                const Compilation &compilation, Phase phase) {
  const Target &target = compilation.target;
  bool mProfile = target.isMProfile(), mve = target.has("mve");
  constexpr Phase before = Phase::BeforeOptimizer;
  constexpr Phase after = Phase::AfterOptimizer;
  const Workaround table[] = {
      {avoidMVEFloats, Correctness, before,
       target.has("mve.fp") && compilation.strictFp},
      {keepNarrowFloatsScalar, Correctness, before, mProfile},
      {bypassFullMasks, Speed, before,
       target.getVectorISA() == VectorISA::Neon},
      {loopOverLongVectors, Speed, after, true},
      {fixMVEFloats, Correctness, after, mve},
      {scheduleMVELoops, InProcessSpeed, after, mve},
      {expandFloatIntrinsics, Correctness, after, mProfile},
      {avoidMissingRoutines, Correctness, after, mProfile},
      {splitWideSelects, Correctness, after, mve},
      {unfoldPredicates, Correctness, after, !mProfile},
      {hideLowBitOfVScale, Correctness, after, !mProfile},
      {hideShortFractionProducts, Correctness, after, !mProfile},
      {sumBytesInWords, Correctness, after, target.has("sve")},
      {hideRotations, Correctness, after, target.has("sme")},
      {splitMaskCasts, Correctness, after, target.has("sme")},
      {sinkAddresses, InProcessSpeed, after, !mProfile},
      {markVariantConventions, Correctness, after, !mProfile},
      {moveNarrowFloatsAsBits, Correctness, after,
       mProfile || target.has("sme")},
      {alignInterleaving, Correctness, after, mve},
      {hideGatherCounters, Correctness, after, mve},
      {selectPassthrus, Correctness, after, true},
      {keepMaskedLoadsPinned, StockCorrectness, after, true},
      {hideGatherBases, StockCorrectness, after, mve},
      {forbidNewVectorsAndCalls, StockCorrectness, after, true},
      {forbidTailPredication, StockCorrectness, after, mve},
  };
  Purpose otherRoute =
      compilation.route == Route::Stock ? InProcessSpeed : StockCorrectness;
  for (const Workaround &row : table)
    if (row.isNeeded && row.phase == phase && row.purpose != otherRoute)
      row.apply(module);
}
