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
};

/// Gives each buffer an offset, and returns the size of the whole.
uint64_t layOutArena(MutableArrayRef<ArenaBuffer *> buffers);

} // namespace armature

#endif // ARMATURE_LIB_BUFFERIZE_ARENA_H
