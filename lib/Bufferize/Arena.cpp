// Lays out buffers first-fit, in the best of a few orders.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Arena.h"

#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SmallVectorExtras.h"
#include "llvm/Support/MathExtras.h"

using namespace armature;

/// For each buffer, those that are live together with it.
using Conflicts = SmallVector<SmallVector<unsigned>>;

/// Also sorts the buffers by when they begin.
static Conflicts findConflicts(MutableArrayRef<ArenaBuffer *> buffers) {
  llvm::sort(buffers, [](ArenaBuffer *a, ArenaBuffer *b) {
    return std::pair(a->begin, a->number) < std::pair(b->begin, b->number);
  });
  Conflicts conflicts(buffers.size());
  for (unsigned i = 0; i < buffers.size(); ++i)
    for (unsigned j = i + 1;
         j < buffers.size() && buffers[j]->begin <= buffers[i]->end; ++j) {
      conflicts[i].push_back(j);
      conflicts[j].push_back(i);
    }
  return conflicts;
}

/// How far after the start of `lower` a buffer that is live with it may begin.
static uint64_t getClearance(const ArenaBuffer *lower,
                             const ArenaBuffer *upper) {
  return lower->overwritten == upper ? lower->lead : lower->bytes;
}

namespace {
struct Layout {
  SmallVector<uint64_t> offsets;
  uint64_t bytes = 0;
  /// The place in the order of a buffer that reaches the end.
  size_t highest = 0;
};
} // namespace

static Layout firstFit(ArrayRef<ArenaBuffer *> buffers,
                       const Conflicts &conflicts, ArrayRef<unsigned> order) {
  constexpr uint64_t unplaced = UINT64_MAX;
  Layout layout{SmallVector<uint64_t>(buffers.size(), unplaced)};
  for (auto [place, i] : llvm::enumerate(order)) {
    // The offsets strictly between each pair are taken.
    SmallVector<std::pair<int64_t, int64_t>> taken;
    for (unsigned j : conflicts[i])
      if (uint64_t other = layout.offsets[j]; other != unplaced)
        taken.emplace_back(other - getClearance(buffers[i], buffers[j]),
                           other + getClearance(buffers[j], buffers[i]));
    llvm::sort(taken);
    int64_t offset = 0;
    for (auto [below, above] : taken) {
      if (offset <= below)
        break;
      offset = std::max<int64_t>(offset,
                                 llvm::alignTo(above, buffers[i]->alignment));
    }
    layout.offsets[i] = offset;
    if (offset + buffers[i]->bytes > layout.bytes) {
      layout.bytes = offset + buffers[i]->bytes;
      layout.highest = place;
    }
  }
  return layout;
}

uint64_t armature::layOutArena(MutableArrayRef<ArenaBuffer *> buffers,
                               unsigned retries) {
  Conflicts conflicts = findConflicts(buffers);
  auto pressure = [&](unsigned i) {
    uint64_t bytes = buffers[i]->bytes;
    for (unsigned j : conflicts[i])
      bytes += buffers[j]->bytes;
    return bytes;
  };
  SmallVector<uint64_t> pressures =
      llvm::map_to_vector(llvm::seq<unsigned>(buffers.size()), pressure);
  SmallVector<std::function<uint64_t(unsigned)>> priorities = {
      [&](unsigned i) { return buffers[i]->bytes; },
      [&](unsigned i) { return pressures[i]; },
      [&](unsigned i) { return buffers[i]->end - buffers[i]->begin; },
      [&](unsigned i) { return buffers.size() - i; },
      [&](unsigned i) { return i; }};

  // A buffer finds room over another only if that is placed just before it.
  DenseSet<const ArenaBuffer *> overlapping;
  for (const ArenaBuffer *buffer : buffers)
    if (buffer->overwritten)
      overlapping.insert_range(ArrayRef({buffer, buffer->overwritten}));
  if (!overlapping.empty())
    priorities.push_back([&](unsigned i) {
      return overlapping.contains(buffers[i]) ? UINT64_MAX / 2 + i
                                              : buffers[i]->bytes;
    });

  uint64_t best = UINT64_MAX;
  for (const auto &priority : priorities) {
    auto order = llvm::to_vector(llvm::seq<unsigned>(buffers.size()));
    llvm::sort(order, [&](unsigned a, unsigned b) {
      return std::pair(priority(a), b) > std::pair(priority(b), a);
    });
    for (unsigned round = 0; round <= retries; ++round) {
      Layout layout = firstFit(buffers, conflicts, order);
      if (layout.bytes < best) {
        best = layout.bytes;
        for (auto [buffer, offset] : llvm::zip(buffers, layout.offsets))
          buffer->offset = offset;
      }
      if (layout.highest == 0)
        break;
      // The buffer that came off worst chooses first in the next round.
      auto *worst = order.begin() + layout.highest;
      std::rotate(order.begin(), worst, worst + 1);
    }
  }
  return best;
}

std::pair<ArenaBuffer *, uint64_t>
armature::findPeak(MutableArrayRef<ArenaBuffer *> buffers) {
  Conflicts conflicts = findConflicts(buffers);
  std::pair<ArenaBuffer *, uint64_t> peak;
  for (auto [i, newest] : llvm::enumerate(buffers)) {
    SmallVector<std::pair<uint64_t, uint64_t>> live = {
        {newest->offset, newest->bytes}};
    for (unsigned j : conflicts[i])
      if (j < i)
        live.emplace_back(buffers[j]->offset, buffers[j]->bytes);
    llvm::sort(live);
    uint64_t covered = 0, end = 0;
    for (auto [offset, bytes] : live) {
      covered += std::max(end, offset + bytes) - std::max(end, offset);
      end = std::max(end, offset + bytes);
    }
    if (covered > peak.second)
      peak = {newest, covered};
  }
  return peak;
}
