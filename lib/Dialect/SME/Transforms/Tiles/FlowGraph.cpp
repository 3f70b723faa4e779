// Flattens structured and unstructured control flow into one graph.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "FlowGraph.h"

#include "armature/Dialect/SME/Transforms/Forwarding.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace armature::sme {

FlowGraph::FlowGraph(Operation *function, ArrayRef<Operation *> ops) {
  for (Operation *op : ops)
    while (op != function && included.insert(op).second)
      op = op->getParentOp();
  addOp(function);
}

unsigned FlowGraph::getLoopDepth(unsigned node) const {
  return llvm::count_if(loops,
                        [&](NodeRange loop) { return loop.contains(node); });
}

unsigned FlowGraph::addNode(Operation *op) {
  nodes.push_back({op, {}, {}});
  return nodes.size() - 1;
}

void FlowGraph::addEdge(unsigned from, unsigned to) {
  nodes[from].successors.push_back(to);
  nodes[to].predecessors.push_back(from);
  if (to <= from)
    loops.push_back({to, from});
}

void FlowGraph::addBlock(Block &block) {
  unsigned first = addNode(nullptr), previous = first;
  for (Operation &op : block) {
    if (!included.contains(&op))
      continue;
    NodeRange range = addOp(&op);
    addEdge(previous, range.first);
    previous = range.last;
  }
  unsigned last = addNode(nullptr);
  addEdge(previous, last);
  blockRanges[&block] = {first, last};
}

/// The regions that may run after `terminator`, or first if that is null. A
/// null region stands for leaving `op`.
static SmallVector<Region *> getNextRegions(Operation *op,
                                            Operation *terminator) {
  if (isa<FunctionOpInterface>(op))
    return {terminator ? nullptr : &op->getRegion(0)};
  auto branch = dyn_cast<RegionBranchOpInterface>(op);
  auto point = dyn_cast_or_null<RegionBranchTerminatorOpInterface>(terminator);
  SmallVector<Region *> next;
  if (branch && isForwarder(op) && (point || !terminator)) {
    SmallVector<RegionSuccessor> successors;
    branch.getSuccessorRegions(point ? RegionBranchPoint(point)
                                     : RegionBranchPoint::parent(),
                               successors);
    for (RegionSuccessor successor : successors)
      next.push_back(successor.getSuccessor());
    return next;
  }
  // Without a description, any region may run any number of times.
  next.push_back(nullptr);
  for (Region &region : op->getRegions())
    next.push_back(&region);
  return next;
}

NodeRange FlowGraph::addOp(Operation *op) {
  unsigned entry = addNode(op);
  if (op->getNumRegions() == 0)
    return ranges[op] = {entry, entry};

  for (Region &region : op->getRegions())
    for (Block &block : region)
      addBlock(block);
  unsigned exit = addNode(op);

  auto addRegionEdges = [&](unsigned from, Operation *terminator) {
    for (Region *next : getNextRegions(op, terminator))
      addEdge(from, next && !next->empty() ? blockRanges[&next->front()].first
                                           : exit);
  };
  addRegionEdges(entry, nullptr);
  for (Region &region : op->getRegions())
    for (Block &block : region) {
      if (block.empty())
        continue;
      for (Block *successor : block.getSuccessors())
        addEdge(blockRanges[&block].last, blockRanges[successor].first);
      if (block.hasNoSuccessors())
        addRegionEdges(blockRanges[&block].last, &block.back());
    }
  return ranges[op] = {entry, exit};
}

} // namespace armature::sme
