// The table of workarounds for LLVM's faults, in the order in which they run.
// docs/workarounds.md has the fault behind each, and a test shows that it is
// still there.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Workarounds.h"

#include "CrowdedLoops.h"
#include "Fixups.h"
#include "LongVectors.h"
#include "SMEAddressing.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/AttributeNames.h"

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
  StringLiteral name;
  std::function<void(llvm::Module &)> apply;
  Purpose purpose;
  Phase phase;
  bool isNeeded;
};
} // namespace

FailureOr<Workarounds> Workarounds::choose(ModuleOp source,
                                           const Target &target,
                                           llvm::TargetMachine &machine,
                                           Route route) {
  bool mProfile = target.isMProfile(), mve = target.has("mve"),
       sme = target.has("sme");
  constexpr Phase before = Phase::BeforeOptimizer;
  constexpr Phase after = Phase::AfterOptimizer;
  constexpr Phase among = Phase::AmongPasses;
  auto withMachine = [&](void (*apply)(llvm::Module &, llvm::TargetMachine &)) {
    return [apply, &machine](llvm::Module &module) { apply(module, machine); };
  };
  const Workaround table[] = {
      {"avoidMVEFloats", avoidMVEFloats, Correctness, before,
       target.has("mve.fp") && getOptions(source).strictFp},
      {"keepNarrowFloatsScalar", keepNarrowFloatsScalar, Correctness, before,
       mProfile},
      {"bypassFullMasks", bypassFullMasks, Speed, before,
       target.getVectorISA() == VectorISA::Neon},
      {"rotateCrowdedLoops", withMachine(rotateCrowdedLoops), Speed, before,
       true},
      {"skipCrowdedLoops", {}, Speed, among, true},
      {"pinMaskedLoads", {}, Correctness, among, true},
      {"expandMaskedAccesses", withMachine(expandMaskedAccesses), Correctness,
       after, sme},
      {"loopOverLongVectors", loopOverLongVectors, Speed, after, true},
      {"hideZeroTies", hideZeroTies, Correctness, after, true},
      {"fixMVEFloats", fixMVEFloats, Correctness, after, mve},
      {"scheduleMVELoops", scheduleMVELoops, InProcessSpeed, after, mve},
      {"expandFloatIntrinsics", expandFloatIntrinsics, Correctness, after,
       mProfile},
      {"avoidMissingRoutines", avoidMissingRoutines, Correctness, after,
       mProfile},
      {"splitWideSelects", splitWideSelects, Correctness, after, mve},
      {"unfoldPredicates", unfoldPredicates, Correctness, after, !mProfile},
      {"hideLowBitOfVScale", hideLowBitOfVScale, Correctness, after, !mProfile},
      {"hideShortFractionProducts", hideShortFractionProducts, Correctness,
       after, !mProfile},
      {"hideSummedMasks", hideSummedMasks, Correctness, after, !mProfile},
      {"sumBytesInWords", sumBytesInWords, Correctness, after,
       target.has("sve")},
      {"hideRotations", hideRotations, Correctness, after, sme},
      {"convertThroughFloat", convertThroughFloat, Correctness, after, sme},
      {"splitMaskCasts", splitMaskCasts, Correctness, after, sme},
      {"switchModeFirst", switchModeFirst, Correctness, after, sme},
      {"sinkAddresses", sinkAddresses, InProcessSpeed, after, !mProfile},
      {"markVariantConventions", markVariantConventions, Correctness, after,
       !mProfile},
      {"moveNarrowFloatsAsBits", moveNarrowFloatsAsBits, Correctness, after,
       mProfile || sme || target.has("sve")},
      {"alignInterleaving", alignInterleaving, Correctness, after, mve},
      {"hideGatherCounters", hideGatherCounters, Correctness, after, mve},
      {"selectPassthrus", selectPassthrus, Correctness, after, true},
      {"keepMaskedLoadsPinned", keepMaskedLoadsPinned, StockCorrectness, after,
       true},
      {"hideGatherBases", hideGatherBases, StockCorrectness, after, mve},
      {"forbidNewVectorsAndCalls", forbidNewVectorsAndCalls, StockCorrectness,
       after, true},
      {"forbidTailPredication", forbidTailPredication, StockCorrectness, after,
       mve},
      {"foldMultiVectorOffsets",
       {},
       InProcessSpeed,
       among,
       target.has("sme2") || target.has("sve2p1")},
      {"revealOpaque", {}, InProcessSpeed, among, sme || mve},
      {"overlapPipes", {}, InProcessSpeed, among, mve},
      {"checkHardwareLoops", {}, Correctness, among, true},
  };

  SmallVector<StringRef> skipped;
  if (auto names =
          source->getAttrOfType<StringAttr>(skippedWorkaroundsAttrName))
    names.getValue().split(skipped, ',');
  auto known = llvm::map_to_vector(
      table, [](const Workaround &row) -> StringRef { return row.name; });
  for (StringRef name : skipped)
    if (!llvm::is_contained(known, name))
      return emitError(source.getLoc(), "there is no workaround '")
             << name << "'; these are: " << llvm::join(known, ", ");

  Workarounds result;
  Purpose otherRoute =
      route == Route::Stock ? InProcessSpeed : StockCorrectness;
  for (const Workaround &row : table)
    if (row.isNeeded && row.purpose != otherRoute &&
        !llvm::is_contained(skipped, row.name))
      result.chosen.push_back({row.name, row.phase, row.apply});
  return result;
}

void Workarounds::apply(llvm::Module &module, Phase phase) const {
  for (const Chosen &row : chosen)
    if (row.phase == phase)
      row.apply(module);
}

bool Workarounds::isOn(StringRef name) const {
  return llvm::any_of(chosen,
                      [&](const Chosen &row) { return row.name == name; });
}
