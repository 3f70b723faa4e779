// Lays out buffers first-fit, in the best of a few orders.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Arena.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace armature;

/// For each buffer, those that are live together with it.
using Conflicts = SmallVector<SmallVector<unsigned>>;

static Conflicts findConflicts(ArrayRef<ArenaBuffer *> byBegin) {
  Conflicts conflicts(byBegin.size());
  for (unsigned i = 0; i < byBegin.size(); ++i)
    for (unsigned j = i + 1;
         j < byBegin.size() && byBegin[j]->begin <= byBegin[i]->end; ++j) {
      conflicts[i].push_back(j);
      conflicts[j].push_back(i);
    }
  return conflicts;
}

static uint64_t firstFit(ArrayRef<ArenaBuffer *> buffers,
                         const Conflicts &conflicts, ArrayRef<unsigned> order,
                         SmallVectorImpl<uint64_t> &offsets) {
  constexpr uint64_t unplaced = UINT64_MAX;
  offsets.assign(buffers.size(), unplaced);
  uint64_t total = 0;
  for (unsigned i : order) {
    SmallVector<std::pair<uint64_t, uint64_t>> taken;
    for (unsigned j : conflicts[i])
      if (offsets[j] != unplaced)
        taken.emplace_back(offsets[j], offsets[j] + buffers[j]->bytes);
    llvm::sort(taken);
    uint64_t offset = 0;
    for (auto [begin, end] : taken) {
      if (offset + buffers[i]->bytes <= begin)
        break;
      offset = std::max(offset, llvm::alignTo(end, buffers[i]->alignment));
    }
    offsets[i] = offset;
    total = std::max(total, offset + buffers[i]->bytes);
  }
  return total;
}

uint64_t armature::layOutArena(MutableArrayRef<ArenaBuffer *> buffers) {
  llvm::sort(buffers, [](ArenaBuffer *a, ArenaBuffer *b) {
    return std::pair(a->begin, a->number) < std::pair(b->begin, b->number);
  });
  Conflicts conflicts = findConflicts(buffers);
  auto pressure = [&](unsigned i) {
    uint64_t bytes = buffers[i]->bytes;
    for (unsigned j : conflicts[i])
      bytes += buffers[j]->bytes;
    return bytes;
  };
  SmallVector<uint64_t> pressures =
      llvm::map_to_vector(llvm::seq<unsigned>(buffers.size()), pressure);
  std::function<uint64_t(unsigned)> priorities[] = {
      [&](unsigned i) { return buffers[i]->bytes; },
      [&](unsigned i) { return pressures[i]; },
      [&](unsigned i) { return buffers[i]->end - buffers[i]->begin; },
      [&](unsigned i) { return buffers.size() - i; },
      [&](unsigned i) { return i; }};

  uint64_t best = UINT64_MAX;
  for (const auto &priority : priorities) {
    auto order = llvm::to_vector(llvm::seq<unsigned>(buffers.size()));
    llvm::sort(order, [&](unsigned a, unsigned b) {
      return std::pair(priority(a), b) > std::pair(priority(b), a);
    });
    SmallVector<uint64_t> offsets;
    uint64_t total = firstFit(buffers, conflicts, order, offsets);
    if (total >= best)
      continue;
    best = total;
    for (auto [buffer, offset] : llvm::zip(buffers, offsets))
      buffer->offset = offset;
  }
  return best;
}
