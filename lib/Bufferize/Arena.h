// Lays out buffers in one block of memory, sharing it among those that are not
// live together.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_BUFFERIZE_ARENA_H
#define ARMATURE_LIB_BUFFERIZE_ARENA_H

#include "armature/Namespace.h"

namespace armature {

struct ArenaBuffer {
  uint64_t bytes;
  uint64_t alignment;
  /// The buffer is live from `begin` to `end`, inclusive.
  size_t begin;
  size_t end;
  /// Breaks ties, so that the layout is always the same.
  size_t number;
  uint64_t offset = 0;
  /// A buffer that it may overlap, if that begins `lead` or more bytes later.
  const ArenaBuffer *overwritten = nullptr;
  uint64_t lead = 0;
};

/// Gives each buffer an offset, and returns the size of the whole. Each of the
/// `retries` takes as long again, and may find a smaller one.
uint64_t layOutArena(MutableArrayRef<ArenaBuffer *> buffers,
                     unsigned retries = 0);

/// The most bytes that buffers with offsets cover at once, and the buffer that
/// begins then.
std::pair<ArenaBuffer *, uint64_t>
findPeak(MutableArrayRef<ArenaBuffer *> buffers);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_ARENA_H
