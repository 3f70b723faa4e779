// Chooses the vector lengths of a run.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/VectorLengths.h"

#include "armature/Errors.h"
#include "llvm/ADT/StringExtras.h"

#include <array>

using namespace armature;
using namespace armature::run;

static constexpr std::array<unsigned, 5> validBits = {128, 256, 512, 1024,
                                                      2048};

std::string VectorLengths::str() const {
  if (sve && streaming && sve != streaming)
    return llvm::formatv("{0}:{1}", sve, streaming);
  return sve || streaming ? std::to_string(std::max(sve, streaming)) : "";
}

/// Drops the lengths that the CPU lacks, and applies those that the code
/// assumes.
static VectorLengths restrictTo(const Target &target, VectorLengths lengths) {
  if (target.sveVectorBits)
    lengths.sve = target.sveVectorBits;
  if (target.streamingVectorBits)
    lengths.streaming = target.streamingVectorBits;
  return {target.has("sve") ? lengths.sve : 0,
          target.has("sme") ? lengths.streaming : 0};
}

static llvm::Expected<VectorLengths> parseItem(StringRef item,
                                               const Target &target) {
  auto [first, second] = item.split(':');
  VectorLengths asked;
  if (!llvm::to_integer(first, asked.sve, 10) ||
      !llvm::to_integer(item.contains(':') ? second : first, asked.streaming,
                        10) ||
      !llvm::is_contained(validBits, asked.sve) ||
      !llvm::is_contained(validBits, asked.streaming))
    return makeError("'{0}' is not a vector length; give 128, 256, 512, 1024, "
                     "2048, SVE:STREAMING or all",
                     item);
  VectorLengths lengths = restrictTo(target, asked);
  if (lengths == VectorLengths() && asked.sve != validBits.front())
    return makeError(
        "{0} has no scalable vectors, so it cannot run at {1} bits", target.cpu,
        item);
  if ((lengths.sve && lengths.sve != asked.sve) ||
      (lengths.streaming && lengths.streaming != asked.streaming))
    return makeError(
        "the code is compiled for {0} bits, so it cannot run at {1}",
        lengths.str(), item);
  return lengths;
}

llvm::Expected<std::vector<VectorLengths>>
run::parseVectorLengths(StringRef text, const Target &target) {
  std::vector<VectorLengths> chosen;
  auto add = [&](VectorLengths lengths) {
    lengths = restrictTo(target, lengths);
    if (!llvm::is_contained(chosen, lengths))
      chosen.push_back(lengths);
  };

  if (text.empty()) {
    Tuning tuning = target.getTuning();
    add({std::max(tuning.vectorBits, validBits.front()),
         std::max(tuning.streamingBits, validBits.front())});
    return chosen;
  }
  for (StringRef item : llvm::split(text, ',')) {
    if (item == "all") {
      for (unsigned bits : validBits)
        add({bits, bits});
      // Code that confuses the two lengths fails when either is the longer.
      add({128, 512});
      add({512, 128});
      continue;
    }
    llvm::Expected<VectorLengths> lengths = parseItem(item, target);
    if (!lengths)
      return lengths.takeError();
    add(*lengths);
  }
  return chosen;
}
