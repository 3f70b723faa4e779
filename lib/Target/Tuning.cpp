// Sizes and rates by CPU, from LLVM's scheduling models and Arm's manuals.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Target/Target.h"

using namespace armature;

namespace {
struct TunedCpu {
  StringLiteral prefix;
  Tuning tuning;
};
} // namespace

constexpr unsigned KiB = 1 << 10, MiB = 1 << 20;

// Columns: pipes, vector bits, streaming bits, L1, L2.
constexpr Tuning anyMProfile = {1, 128, 0, 0, 0};
constexpr Tuning anyAArch64 = {2, 128, 512, 32 * KiB, 512 * KiB};
constexpr TunedCpu tunedCpus[] = {
    {"apple-", {4, 128, 512, 128 * KiB, 4 * MiB}},
    {"c1-ultra", {4, 128, 512, 128 * KiB, 2 * MiB}},
    {"cortex-x", {4, 128, 512, 64 * KiB, 1 * MiB}},
    {"grace", {4, 128, 512, 64 * KiB, 1 * MiB}},
    {"neoverse-v1", {2, 256, 512, 64 * KiB, 1 * MiB}},
    {"neoverse-v", {4, 128, 512, 64 * KiB, 1 * MiB}},
    {"a64fx", {2, 512, 512, 64 * KiB, 2 * MiB}},
};

Tuning Target::getTuning() const {
  const auto *tuned = llvm::find_if(tunedCpus, [&](const TunedCpu &row) {
    return cpu.starts_with(row.prefix);
  });
  Tuning tuning = isMProfile() ? anyMProfile : anyAArch64;
  if (tuned != std::end(tunedCpus))
    tuning = tuned->tuning;
  if (sveVectorBits)
    tuning.vectorBits = sveVectorBits;
  if (streamingVectorBits)
    tuning.streamingBits = streamingVectorBits;
  return tuning;
}
