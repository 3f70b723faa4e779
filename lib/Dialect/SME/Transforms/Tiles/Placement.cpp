// Places webs in program order. Where ZA is full, the stay that is cheapest to
// interrupt is split around that point, one level of nesting at a time, so
// that its loads and stores end up outside as many loops as they can.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Placement.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/MathExtras.h"

#include <deque>
#include <set>

namespace armature::sme {

constexpr unsigned maxLongStays = 16;
constexpr size_t shortStayAccesses = 64;

bool Stay::needsStore() const {
  return web->liveOut.test(range.last) &&
         llvm::any_of(accesses, [](TileAccess use) { return use.writes; });
}

/// Fills each larger tile before starting on the next, to keep those free.
static std::optional<unsigned> findFreeTile(unsigned bytes, ZAMask taken) {
  for (unsigned i : llvm::seq(bytes)) {
    unsigned tile = llvm::reverseBits(uint8_t(i)) * bytes >> 8;
    if (!(getZAMask(bytes, tile) & taken))
      return tile;
  }
  return std::nullopt;
}

namespace {

class Placer {
public:
  explicit Placer(const TileLiveness &liveness)
      : liveness(liveness), graph(liveness.graph), residents(graph.size()) {}
  SmallVector<Stay> run();

private:
  struct Candidate {
    Stay stay;
    /// The nodes at which it needs its tile, in order.
    SmallVector<unsigned> nodes;
    bool isPlaced = false;
  };

  void enqueue(const Web *web, Operation *first, Operation *last,
               ArrayRef<TileAccess> accesses);
  void place(unsigned id);
  std::optional<unsigned> findObstacle(const Candidate &candidate) const;
  ZAMask getFixed(const Stay &stay, unsigned node) const {
    return (stay.borrows ? liveness.touched : liveness.reserved)[node];
  }
  std::pair<unsigned, int64_t> getSplitCost(const Stay &stay,
                                            unsigned node) const;
  void split(unsigned id, unsigned node);
  void enqueueRun(const Web *web, Block *block, ArrayRef<TileAccess> accesses);

  const TileLiveness &liveness;
  const FlowGraph &graph;
  std::deque<Candidate> candidates;
  /// Unplaced candidates, by their first node.
  std::set<std::pair<unsigned, unsigned>> queue;
  DenseMap<const Web *, unsigned> splits;
  /// The placed candidates at each node.
  SmallVector<SmallVector<unsigned, 4>> residents;
};

} // namespace

/// The node by which reserved parts of ZA alone leave `candidate` no tile.
std::optional<unsigned> Placer::findObstacle(const Candidate &candidate) const {
  ZAMask taken = 0;
  for (unsigned node : candidate.nodes) {
    taken |= getFixed(candidate.stay, node);
    if (!findFreeTile(candidate.stay.web->elementBytes, taken))
      return node;
  }
  return std::nullopt;
}

void Placer::enqueue(const Web *web, Operation *first, Operation *last,
                     ArrayRef<TileAccess> accesses) {
  NodeRange range{graph.getRange(first).first, graph.getRange(last).last};
  Candidate candidate{{web, first, last, range, accesses}, {}};
  for (unsigned node : llvm::seq_inclusive(
           std::max<unsigned>(range.first, web->occupied.find_first()),
           std::min<unsigned>(range.last, web->occupied.find_last())))
    if (web->occupied.test(node))
      candidate.nodes.push_back(node);
  if (range.first != 0 && findObstacle(candidate)) {
    candidate.stay.borrows = true;
    candidate.nodes = llvm::to_vector(range.nodes());
  }
  queue.insert({candidate.nodes.front(), candidates.size()});
  candidates.push_back(std::move(candidate));
}

/// Enqueues a stay over the ops of `block` that contain `accesses`.
void Placer::enqueueRun(const Web *web, Block *block,
                        ArrayRef<TileAccess> accesses) {
  if (accesses.empty())
    return;
  Operation *first =
      block->findAncestorOpInBlock(*accesses.front().operand->getOwner());
  Operation *last =
      block->findAncestorOpInBlock(*accesses.back().operand->getOwner());
  // A copy of a whole tile works on memory too.
  if (first != last || web->isArray || !isa<CopyOp>(first))
    enqueue(web, first, last, accesses);
}

/// Orders stays for eviction at `node`: first by how many of the loops around
/// it would get loads and stores, then by how soon the next access comes.
std::pair<unsigned, int64_t> Placer::getSplitCost(const Stay &stay,
                                                  unsigned node) const {
  auto nextAccess = [&](unsigned from) -> int64_t {
    const auto *next = llvm::partition_point(
        stay.accesses, [&](TileAccess use) { return use.node < from; });
    return next == stay.accesses.end() ? graph.size() : next->node;
  };
  unsigned depth = llvm::count_if(graph.getLoops(), [&](NodeRange loop) {
    return loop.contains(node) && nextAccess(loop.first) <= loop.last;
  });
  return {depth, -nextAccess(node)};
}

void Placer::split(unsigned id, unsigned node) {
  Candidate &candidate = candidates[id];
  if (std::exchange(candidate.isPlaced, false))
    for (unsigned held : candidate.nodes)
      llvm::erase(residents[held], id);
  const Stay &stay = candidate.stay;
  ArrayRef<TileAccess> rest = stay.accesses;
  auto enqueueWhile = [&](Block *block, auto predicate) {
    ArrayRef<TileAccess> run = rest.take_while(predicate);
    rest = rest.drop_front(run.size());
    enqueueRun(stay.web, block, run);
  };

  if (stay.first == stay.last) {
    for (Region &region : stay.first->getRegions())
      for (Block &block : region)
        enqueueWhile(&block, [&](TileAccess use) {
          return block.findAncestorOpInBlock(*use.operand->getOwner());
        });
    return;
  }
  // Block boundaries have no op; they lie inside the sibling that we seek.
  while (!graph[node].op)
    --node;
  Block *block = stay.first->getBlock();
  NodeRange sibling =
      graph.getRange(block->findAncestorOpInBlock(*graph[node].op));
  enqueueWhile(block, [&](TileAccess use) { return use.node < sibling.first; });
  enqueueWhile(block, [&](TileAccess use) { return use.node <= sibling.last; });
  // A web that is evicted again and again gets short stays, so that the time
  // to place its remainder stays linear.
  bool isContested = ++splits[stay.web] > maxLongStays;
  while (!rest.empty()) {
    Operation *owner = (isContested ? rest.take_front(shortStayAccesses) : rest)
                           .back()
                           .operand->getOwner();
    unsigned end = graph.getRange(block->findAncestorOpInBlock(*owner)).last;
    enqueueWhile(block, [&](TileAccess use) { return use.node <= end; });
  }
}

void Placer::place(unsigned id) {
  Candidate &candidate = candidates[id];
  if (std::optional<unsigned> obstacle = findObstacle(candidate))
    return split(id, *obstacle);

  auto isSplittable = [](const Stay &stay) {
    return stay.range.first != stay.range.last;
  };
  unsigned bytes = candidate.stay.web->elementBytes;
  ZAMask taken = 0;
  // Each rival, with the last node so far at which the two meet.
  llvm::SmallMapVector<unsigned, unsigned, 8> rivals;
  for (unsigned node : candidate.nodes) {
    taken |= getFixed(candidate.stay, node);
    for (unsigned other : residents[node]) {
      const Stay &stay = candidates[other].stay;
      taken |= getZAMask(stay.web->elementBytes, stay.tile);
      rivals[other] = node;
    }
    if (std::optional<unsigned> tile = findFreeTile(bytes, taken)) {
      candidate.stay.tile = *tile;
      continue;
    }
    rivals[id] = node;
    rivals.remove_if([&](const auto &rival) {
      return !isSplittable(candidates[rival.first].stay);
    });
    assert(!rivals.empty() && "only a copy accesses two private tiles");
    auto [victim, where] =
        *llvm::min_element(rivals, [&](const auto &a, const auto &b) {
          return getSplitCost(candidates[a.first].stay, a.second) <
                 getSplitCost(candidates[b.first].stay, b.second);
        });
    if (victim != id)
      queue.insert({candidate.nodes.front(), id});
    return split(victim, where);
  }
  candidate.isPlaced = true;
  for (unsigned node : candidate.nodes)
    residents[node].push_back(id);
}

SmallVector<Stay> Placer::run() {
  for (const Web &web : liveness.webs)
    enqueue(&web, graph[0].op, graph[0].op, web.accesses);
  while (!queue.empty())
    place(queue.extract(queue.begin()).value().second);

  SmallVector<Stay> stays;
  for (const Candidate &candidate : candidates)
    if (candidate.isPlaced)
      stays.push_back(candidate.stay);
  return stays;
}

SmallVector<Stay> placeWebs(const TileLiveness &liveness) {
  return Placer(liveness).run();
}

} // namespace armature::sme
