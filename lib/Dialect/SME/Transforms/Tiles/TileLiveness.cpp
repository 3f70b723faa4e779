// Computes where private tiles are live, and which parts of ZA are spoken for.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileLiveness.h"

#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/MapVector.h"

namespace armature::sme {

ZAMask getZAMask(unsigned bytes, unsigned number) {
  return wholeArray / ((1U << bytes) - 1) << number;
}

Operation *getPrivateStorage(Value handle) {
  if (auto view = handle.getDefiningOp<TileViewOp>())
    handle = view.getArray();
  if (auto tile = handle.getDefiningOp<AllocTileOp>())
    return tile.getNumber() ? nullptr : tile.getOperation();
  return handle.getDefiningOp<AllocArrayOp>();
}

namespace {
/// What an op does to the parts of ZA that are not private.
struct FixedEffects {
  ZAMask reads = 0, writes = 0;
};
} // namespace

static FixedEffects getSharingEffects(Sharing sharing) {
  return {readsIncoming(sharing) ? wholeArray : ZAMask(0),
          isShared(sharing) && !returnsUnchanged(sharing) ? wholeArray
                                                          : ZAMask(0)};
}

/// The effects of an op that reaches ZA without a handle.
static FixedEffects getHiddenEffects(Operation *op,
                                     SymbolTableCollection &symbols) {
  if (auto call = dyn_cast<CallOpInterface>(op)) {
    Operation *callee = call.resolveCallableInTable(&symbols);
    return getSharingEffects(callee ? getFunctionState(callee).za
                                    : Sharing::None);
  }
  auto intrinsic = dyn_cast<LLVM::CallIntrinsicOp>(op);
  if (intrinsic && intrinsic.getIntrin().starts_with("llvm.aarch64.sme.") &&
      !intrinsic.getIntrin().contains(".cnts"))
    return {wholeArray, wholeArray};
  return {};
}

template <typename Effect>
static bool hasEffectOn(OpOperand &operand) {
  return hasEffect<OpOperand *, Effect>(operand.getOwner(), &operand);
}

/// The nodes that `start` leads to, forwards or backwards. A node for which
/// `visit` returns false is not passed.
static void flood(const FlowGraph &graph, ArrayRef<unsigned> start,
                  bool forwards, function_ref<bool(unsigned)> visit) {
  SmallVector<unsigned> work(start);
  while (!work.empty()) {
    const FlowGraph::Node &node = graph[work.pop_back_val()];
    for (unsigned next : forwards ? node.successors : node.predecessors)
      if (visit(next))
        work.push_back(next);
  }
}

/// Adds to each node's mask those of all nodes before it, or after it.
static SmallVector<ZAMask> propagate(const FlowGraph &graph,
                                     SmallVector<ZAMask> masks, bool forwards) {
  for (unsigned node : llvm::seq(graph.size()))
    if (ZAMask mask = masks[node])
      flood(graph, node, forwards, [&](unsigned next) {
        return (std::exchange(masks[next], masks[next] | mask) & mask) != mask;
      });
  return masks;
}

/// Contents are live between a write and a read with no full overwrite or new
/// allocation on the way.
static void computeLiveRange(const FlowGraph &graph, unsigned allocation,
                             Web &web) {
  NodeSet reads, writes, kills, neededIn, neededOut;
  kills.set(allocation);
  for (const TileAccess &access : web.accesses) {
    Operation *op = access.operand->getOwner();
    web.occupied.set(access.node);
    if (access.writes)
      writes.set(access.node);
    if (!access.writes)
      reads.set(access.node);
    else if (isa<ZeroOp, CopyOp>(op) &&
             !access.operand->get().getDefiningOp<TileViewOp>())
      kills.set(access.node);
  }
  auto toList = [](const NodeSet &set) {
    SmallVector<unsigned> list;
    for (unsigned node : set)
      list.push_back(node);
    return list;
  };

  neededIn = reads;
  flood(graph, toList(reads), /*forwards=*/false, [&](unsigned node) {
    neededOut.set(node);
    return !kills.test(node) && neededIn.test_and_set(node);
  });
  web.liveOut = writes & neededOut;
  flood(graph, toList(web.liveOut), /*forwards=*/true, [&](unsigned node) {
    if (!neededIn.test(node))
      return false;
    web.liveIn.set(node);
    return neededOut.test(node) && web.liveOut.test_and_set(node);
  });
  web.occupied |= web.liveIn;
}

TileLiveness analyzeTiles(FunctionOpInterface function) {
  SymbolTableCollection symbols;
  SmallVector<Operation *> ops;
  DenseMap<Operation *, FixedEffects> fixed;
  function->walk<WalkOrder::PreOrder>([&](Operation *op) {
    FixedEffects effects = getHiddenEffects(op, symbols);
    if (effects.reads || effects.writes)
      fixed[op] = effects;
    if (fixed.contains(op) || isa<AllocTileOp, AllocArrayOp>(op) ||
        (!isa<TileViewOp>(op) && llvm::any_of(op->getOperandTypes(), isHandle)))
      ops.push_back(op);
  });
  TileLiveness liveness{FlowGraph(function, ops), {}, {}, {}, {}};
  const FlowGraph &graph = liveness.graph;

  llvm::MapVector<Operation *, Web> webs;
  SmallVector<ZAMask> reads(graph.size()), writes(graph.size());
  for (Operation *op : ops) {
    unsigned node = graph.getRange(op).first;
    FixedEffects effects = fixed.lookup(op);
    for (OpOperand &operand : op->getOpOperands()) {
      Value handle = operand.get();
      if (!isHandle(handle.getType()))
        continue;
      // A write of part of a tile keeps the rest, but does not need it.
      bool isWrite = hasEffectOn<MemoryEffects::Write>(operand);
      bool isRead = hasEffectOn<MemoryEffects::Read>(operand);
      if (Operation *storage = getPrivateStorage(handle)) {
        if (isRead)
          webs[storage].accesses.push_back({node, &operand, false});
        if (isWrite)
          webs[storage].accesses.push_back({node, &operand, true});
        continue;
      }
      effects.reads |= isRead ? *getFootprint(handle) : 0;
      effects.writes |= isWrite ? *getFootprint(handle) : 0;
    }
    reads[node] = effects.reads;
    writes[node] = effects.writes;
  }
  for (auto &[storage, web] : webs) {
    auto tile = dyn_cast<AllocTileOp>(storage);
    web.isArray = !tile;
    web.elementBytes = tile ? tile.getType().getTileCount() : 1;
    computeLiveRange(graph, graph.getRange(storage).first, web);
    liveness.webs.push_back(std::move(web));
  }

  // A shared ZA comes from the caller and goes back to it. A new one is zero.
  Sharing sharing = getFunctionState(function).za;
  SmallVector<ZAMask> written = writes, needed = reads;
  written.front() =
      isShared(sharing) && sharing != Sharing::Out ? wholeArray : 0;
  needed.back() = isShared(sharing) ? wholeArray : 0;
  liveness.dirty = propagate(graph, std::move(written), /*forwards=*/true);
  needed = propagate(graph, std::move(needed), /*forwards=*/false);
  for (unsigned node : llvm::seq(graph.size())) {
    ZAMask defined = isShared(sharing) ? liveness.dirty[node] : wholeArray;
    liveness.touched.push_back(reads[node] | writes[node]);
    liveness.reserved.push_back(liveness.touched.back() |
                                (defined & needed[node]));
  }
  return liveness;
}

} // namespace armature::sme
