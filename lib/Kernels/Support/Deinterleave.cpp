// Copies lines whose elements take turns, or are repeated.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Shuffles.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"
#include "armature/Kernels/Copies.h"

using namespace armature;

namespace {
struct Deinterleaver {
  KernelBuilder &b;
  const VectorUnit &unit;
  Pointer from;
  int64_t fields;
  ArrayRef<Pointer> to;
  int64_t repeats;
  VectorType type = unit.getVectorType(from.element);

  Pointer getSource(Index first) const {
    return b.advance(from, b.mul(first, fields));
  }
  Pointer getTarget(size_t field, Index first) const {
    return b.advance(to[field], b.mul(first, repeats));
  }

  void copyOne(Index first) const {
    for (size_t field = 0; field < to.size(); ++field)
      fillLine(b, unit, b.load(b.advance(getSource(first), unsigned(field))),
               getTarget(field, first), repeats);
  }

  void copyScalable(Index first, const ActiveLanes &active) const {
    Values loaded;
    if (fields == 1) {
      loaded = {unit.load(b, type, getSource(first), active)};
    } else {
      Value memory = b.view(getSource(first));
      loaded = sve::LoadInterleavedOp::create(b, type, fields, memory, b.get(0),
                                              active.mask)
                   .getVectors();
    }
    for (size_t field = 0; field < to.size(); ++field) {
      if (repeats == 1) {
        unit.store(b, loaded[field], getTarget(field, first), active);
        continue;
      }
      Value memory = b.view(getTarget(field, first));
      sve::StoreInterleavedOp::create(b, Values(repeats, loaded[field]), memory,
                                      b.get(0), active.mask);
    }
  }

  /// LLVM makes structure accesses, or permutes, of these shuffles.
  void copyFixed(Index first) const {
    int64_t lanes = type.getNumElements();
    Value loaded = unit.load(b, VectorType::get(lanes * fields, from.element),
                             getSource(first));
    for (size_t field = 0; field < to.size(); ++field) {
      Value line =
          pickLanes(b, loaded, loaded, lanes * repeats, [&](int64_t i) {
            return i / repeats * fields + int64_t(field);
          });
      unit.store(b, line, getTarget(field, first));
    }
  }
};
} // namespace

void armature::deinterleaveLine(KernelBuilder &b, const VectorUnit &unit,
                                Pointer from, int64_t fields,
                                ArrayRef<Pointer> to, int64_t repeats,
                                Index count) {
  Deinterleaver copier{b, unit, from, fields, to, repeats};
  Index lanes = unit.getLaneCount(b, copier.type);
  auto copyEach = [&] {
    b.loop(0, count, 1, [&](Index first) { copier.copyOne(first); });
  };
  if (repeats > mostFields)
    return copyEach();
  if (unit.getTraits().scalable)
    return b.loop(0, count, lanes, [&](Index first) {
      copier.copyScalable(
          first, unit.getFirstLanes(b, copier.type, b.sub(count, first)));
    });
  // The last vector overlaps the one before it.
  b.ifThen(b.less(count, lanes), copyEach, [&] {
    Index whole = b.roundDown(count, lanes);
    b.loop(0, whole, lanes, [&](Index first) { copier.copyFixed(first); });
    b.ifThen(b.less(whole, count),
             [&] { copier.copyFixed(b.sub(count, lanes)); });
  });
}
