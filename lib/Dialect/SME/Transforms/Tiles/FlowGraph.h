// The control flow between the ops of a function that bear on ZA.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_TRANSFORMS_TILES_FLOWGRAPH_H
#define ARMATURE_DIALECT_SME_TRANSFORMS_TILES_FLOWGRAPH_H

#include "armature/Namespace.h"
#include "mlir/IR/Operation.h"
#include "llvm/ADT/DenseSet.h"
#include "llvm/ADT/SparseBitVector.h"

namespace armature::sme {

using NodeSet = llvm::SparseBitVector<>;

/// A range of nodes that includes both ends.
struct NodeRange {
  unsigned first = 0, last = 0;
  bool contains(unsigned node) const { return first <= node && node <= last; }
  auto nodes() const { return llvm::seq_inclusive(first, last); }
};

/// Nodes are numbered in the order of the text, so an op with all that it
/// contains is a range of nodes, and so is a run of sibling ops.
class FlowGraph {
public:
  struct Node {
    /// Null for the start and the end of a block.
    Operation *op;
    SmallVector<unsigned, 2> predecessors, successors;
  };

  /// Gives a node to each of `ops`, two to each op around them, and two to
  /// each block of those. Node 0 is the function's entry.
  FlowGraph(Operation *function, ArrayRef<Operation *> ops);

  unsigned size() const { return nodes.size(); }
  const Node &operator[](unsigned node) const { return nodes[node]; }
  NodeRange getRange(Operation *op) const { return ranges.at(op); }
  NodeRange getRange(Block *block) const { return blockRanges.at(block); }
  /// The range that each backward edge spans.
  ArrayRef<NodeRange> getLoops() const { return loops; }
  unsigned getLoopDepth(unsigned node) const;

private:
  unsigned addNode(Operation *op);
  void addEdge(unsigned from, unsigned to);
  NodeRange addOp(Operation *op);
  void addBlock(Block &block);

  DenseSet<Operation *> included;
  SmallVector<Node> nodes;
  DenseMap<Operation *, NodeRange> ranges;
  DenseMap<Block *, NodeRange> blockRanges;
  SmallVector<NodeRange> loops;
};

} // namespace armature::sme

#endif // ARMATURE_DIALECT_SME_TRANSFORMS_TILES_FLOWGRAPH_H
