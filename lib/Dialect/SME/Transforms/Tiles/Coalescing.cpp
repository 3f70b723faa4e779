// Removes copies by giving their source and destination the same storage.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileLiveness.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

namespace armature::sme {
namespace {

class Coalescer {
public:
  explicit Coalescer(TileLiveness &liveness);
  void run();

private:
  struct Copy {
    std::optional<unsigned> source, destination;
  };

  bool isCopyBetween(unsigned node, unsigned source, unsigned destination);
  bool overwrites(unsigned writer, unsigned other);
  void merge(unsigned first, unsigned second);

  TileLiveness &liveness;
  llvm::IntEqClasses classes;
  /// The webs at the ends of each copy, by its node.
  llvm::MapVector<unsigned, Copy> copies;
};

} // namespace

Coalescer::Coalescer(TileLiveness &liveness)
    : liveness(liveness), classes(liveness.webs.size()) {
  for (auto [index, web] : llvm::enumerate(liveness.webs))
    for (const TileAccess &access : web.accesses)
      if (!web.isArray && isa<CopyOp>(access.operand->getOwner())) {
        Copy &copy = copies[access.node];
        (access.writes ? copy.destination : copy.source) = index;
      }
}

bool Coalescer::isCopyBetween(unsigned node, unsigned source,
                              unsigned destination) {
  Copy copy = copies.lookup(node);
  return copy.source && copy.destination &&
         classes.findLeader(*copy.source) == source &&
         classes.findLeader(*copy.destination) == destination;
}

/// Whether `writer` gets contents that differ from what `other` must keep.
bool Coalescer::overwrites(unsigned writer, unsigned other) {
  return llvm::any_of(liveness.webs[writer].accesses, [&](TileAccess access) {
    return access.writes && liveness.webs[other].liveOut.test(access.node) &&
           !isCopyBetween(access.node, other, writer) &&
           !isCopyBetween(access.node, writer, writer);
  });
}

void Coalescer::merge(unsigned first, unsigned second) {
  unsigned leader = classes.join(first, second);
  Web &kept = liveness.webs[leader];
  Web merged =
      std::exchange(liveness.webs[leader == first ? second : first], {});
  kept.accesses.append(merged.accesses);
  kept.liveIn |= merged.liveIn;
  kept.liveOut |= merged.liveOut;
  kept.occupied |= merged.occupied;
}

void Coalescer::run() {
  // One merge can rule out another, so the copies that run most go first.
  SmallVector<std::pair<int, unsigned>> order;
  for (unsigned node : llvm::make_first_range(copies))
    order.push_back({-int(liveness.graph.getLoopDepth(node)), node});
  llvm::sort(order);
  for (unsigned node : llvm::make_second_range(order)) {
    Copy copy = copies.lookup(node);
    if (!copy.source || !copy.destination)
      continue;
    unsigned source = classes.findLeader(*copy.source);
    unsigned destination = classes.findLeader(*copy.destination);
    if (source != destination && !overwrites(source, destination) &&
        !overwrites(destination, source))
      merge(source, destination);
  }

  for (auto [index, web] : llvm::enumerate(liveness.webs)) {
    llvm::erase_if(web.accesses, [&, self = index](TileAccess access) {
      return isCopyBetween(access.node, self, self);
    });
    llvm::sort(web.accesses,
               [](TileAccess a, TileAccess b) { return a.node < b.node; });
  }
  llvm::erase_if(liveness.webs,
                 [](const Web &web) { return web.accesses.empty(); });
}

void coalesceWebs(TileLiveness &liveness) { Coalescer(liveness).run(); }

} // namespace armature::sme
