// Decides where each temporary lives: on the stack, in the workspace or on the
// heap.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Buffer.h"
#include "PlanWorkspace.h"
#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Lifetime.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Bufferize/Scratch.h"
#include "armature/Bufferize/Workspace.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Input/Signature.h"
#include "mlir/Analysis/CallGraph.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SCCIterator.h"

namespace armature {
#define GEN_PASS_DEF_PLACEBUFFERSPASS
#include "armature/Bufferize/Passes.h.inc"
} // namespace armature

using namespace armature;

static bool isLarge(const Buffer *buffer) { return !buffer->isSmall(); }

static uint64_t sumBytes(ArrayRef<Buffer *> group) {
  uint64_t bytes = 0;
  for (const Buffer *buffer : group)
    bytes = llvm::SaturatingAdd(bytes, buffer->bytes);
  return bytes;
}

static uint64_t getStackBytes(ArrayRef<Buffer *> group) {
  return sumBytes(llvm::filter_to_vector(group, std::not_fn(isLarge))) +
         layOutBuffers(llvm::filter_to_vector(group, isLarge));
}

/// Moves as many of the smallest candidates to `stack` as fit in `budget`.
static void admit(SmallVectorImpl<Buffer *> &candidates,
                  SmallVectorImpl<Buffer *> &stack, uint64_t budget) {
  auto rank = [](Buffer *buffer) {
    return std::tuple(buffer->allocation->hasAttr(explicitAttrName),
                      buffer->bytes, buffer->number);
  };
  llvm::sort(candidates,
             [&](Buffer *a, Buffer *b) { return rank(a) < rank(b); });
  auto fits = [&](size_t count) {
    SmallVector<Buffer *> trial(stack.begin(), stack.end());
    llvm::append_range(trial, ArrayRef(candidates).take_front(count));
    return getStackBytes(trial) <= budget;
  };
  auto counts = llvm::seq<size_t>(1, candidates.size() + 1);
  auto *end = candidates.begin() +
              (llvm::partition_point(counts, fits) - counts.begin());
  stack.append(candidates.begin(), end);
  candidates.erase(candidates.begin(), end);
}

static Value allocateStack(Operation *scope, MemRefType type,
                           uint64_t alignment) {
  auto builder = OpBuilder::atBlockBegin(&scope->getRegion(0).front());
  Location loc = scope->getLoc();
  return memref::AllocaOp::create(builder, loc, type,
                                  builder.getI64IntegerAttr(alignment));
}

namespace {
struct Frame {
  SmallVector<Buffer *> buffers;
  uint64_t bytes = 0;
};
} // namespace
using Frames = llvm::MapVector<Operation *, Frame>;

/// Lays out each frame, and returns the most bytes that they take at once. They
/// do not nest, except in `function`.
static uint64_t layOutFrames(func::FuncOp function, Frames &frames) {
  uint64_t own = 0, deepest = 0;
  for (auto &[scope, frame] : frames) {
    frame.bytes = layOutBuffers(frame.buffers);
    uint64_t &bytes = scope == function ? own : deepest;
    bytes = std::max(bytes, frame.bytes);
  }
  return llvm::SaturatingAdd(own, deepest);
}

/// Sorts large buffers by the frame that will hold them. Scopes that lie side
/// by side become functions that never run at once. If each keeps its own, a
/// call probes only the stack that it uses. Otherwise all share one frame.
/// Also returns their peak.
static std::pair<Frames, uint64_t>
findFrames(func::FuncOp function, ArrayRef<Buffer *> large, uint64_t budget) {
  Frames frames;
  for (Buffer *buffer : large)
    frames[buffer->scope].buffers.push_back(buffer);
  auto isApart = [&](Operation *scope) {
    if (scope == function)
      return true;
    for (Operation *op = scope->getParentOp(); op != function;
         op = op->getParentOp())
      if (frames.contains(op))
        return false;
    return isa<sme::StreamingOp>(scope) || isMovableLayer(scope);
  };
  if (llvm::all_of(frames.keys(), isApart))
    if (uint64_t peak = layOutFrames(function, frames); peak <= budget)
      return {frames, peak};
  frames.clear();
  llvm::append_range(frames[function].buffers, large);
  uint64_t peak = layOutFrames(function, frames);
  return {frames, peak};
}

/// Returns the most bytes that they take at once.
static uint64_t placeOnStack(func::FuncOp function, ArrayRef<Buffer *> group,
                             uint64_t budget) {
  auto bytesType = [&](int64_t bytes) {
    return MemRefType::get({bytes}, IntegerType::get(function.getContext(), 8));
  };
  auto placeAlone = [&](Buffer *buffer) {
    MemRefType type = buffer->getType().hasStaticShape()
                          ? buffer->getType()
                          : bytesType(buffer->bytes);
    buffer->replace(allocateStack(buffer->scope, type, buffer->alignment));
  };
  eraseDeallocs(group);
  auto small = llvm::filter_to_vector(group, std::not_fn(isLarge));
  llvm::for_each(small, placeAlone);
  auto [frames, peak] =
      findFrames(function, llvm::filter_to_vector(group, isLarge),
                 budget - std::min(budget, sumBytes(small)));
  for (auto &[scope, frame] : frames) {
    auto &[shared, bytes] = frame;
    // Apart, LLVM knows that they do not alias.
    if (bytes == sumBytes(shared)) {
      llvm::for_each(shared, placeAlone);
      continue;
    }
    Value arena = allocateStack(scope, bytesType(bytes), getAlignment(shared));
    for (Buffer *buffer : shared) {
      ImplicitLocOpBuilder b(buffer->allocation->getLoc(), buffer->allocation);
      buffer->replace(arena, arith::ConstantIndexOp::create(b, buffer->offset));
    }
  }
  return peak + sumBytes(small);
}

/// Leaves on an entry's stack only a few small allocas for each of the frames
/// that it will have. All else that can goes to the workspace.
static SmallVector<Buffer *> placeInEntry(func::FuncOp entry,
                                          FunctionBuffers &buffers,
                                          const Target &target,
                                          uint64_t budget) {
  // A streaming region may lie in a layer, which lies in the entry.
  constexpr uint64_t nestedFrames = 3;
  budget = std::min<uint64_t>(budget / nestedFrames,
                              target.isMProfile() ? 512 : 2048);
  llvm::MapVector<Operation *, SmallVector<Buffer *>> small;
  SmallVector<Buffer *> stack, workspace;
  for (Buffer &buffer : buffers.all)
    (buffer.isOnStack() && buffer.isSmall() ? small[buffer.scope] : workspace)
        .push_back(&buffer);
  for (auto &[scope, candidates] : small) {
    SmallVector<Buffer *> frame;
    admit(candidates, frame, budget);
    llvm::append_range(stack, frame);
    llvm::append_range(workspace, candidates);
  }
  planWorkspace(entry, buffers, workspace, target);
  return stack;
}

/// Returns the bytes of stack that the function's own buffers take.
static uint64_t place(func::FuncOp function, const Target &target,
                      uint64_t budget) {
  // Once a function gives its size, a workspace can take no more.
  bool isEntry = function->hasAttr(workspaceAttrName) &&
                 !function->hasAttr(sizeFunctionAttrName);
  if (isEntry)
    lowerAffineAroundTemporaries(function);
  FunctionBuffers buffers(function, isEntry);
  budget -= std::min(budget, buffers.fixedBytes);
  SmallVector<Buffer *> stack, heap;
  if (isEntry) {
    stack = placeInEntry(function, buffers, target, budget);
  } else {
    for (Buffer &buffer : buffers.all) {
      // Only the SME unit gains enough to repay the aligning of a frame.
      if (isa<sme::StreamingOp>(buffer.scope))
        buffer.alignToCacheLine(target);
      (buffer.isOnStack() ? stack : heap).push_back(&buffer);
    }
    admit(heap, stack, budget);
  }
  uint64_t bytes = buffers.fixedBytes + placeOnStack(function, stack, budget);
  function.walk([](sme::StreamingOp region) { region.isolate(); });
  return bytes;
}

/// Reports a temporary that would need the heap.
static LogicalResult verifyNoHeap(func::FuncOp function, uint64_t stackLimit) {
  SmallVector<memref::AllocOp> left;
  function.walk([&](memref::AllocOp alloc) {
    if (!alloc->hasAttr(explicitAttrName))
      left.push_back(alloc);
  });
  if (left.empty())
    return success();
  // One buffer keeps on the heap all those that a loop or a branch mixes with
  // it, so the cause is named where it is known.
  const auto *culprit = llvm::find_if(
      left, [](Operation *op) { return op->hasAttr(dataDependentAttrName); });
  if (culprit != left.end())
    return (*culprit)->emitError()
           << "the size of a temporary of type "
           << (*culprit)->getResult(0).getType()
           << " depends on data or on a call's result, and this target has no "
              "heap; compute it from the sizes of the arguments, or bound it "
              "by a constant";
  memref::AllocOp alloc = left.front();
  bool isEntry = function->hasAttr(workspaceAttrName);
  std::optional<uint64_t> bytes = getMaxBytes(alloc);
  if (!bytes && !isEntry)
    return alloc.emitError()
           << "the size of a temporary of type " << alloc.getType()
           << " has no bound, and this target has no heap; give it a static "
              "shape, or move it to a public function on tensors";
  if (isEntry || findLifetime(alloc).escapes)
    return alloc.emitError() << "a temporary of type " << alloc.getType()
                             << " outlives its block, and this target has no "
                                "heap";
  return alloc.emitError()
         << "a temporary of " << *bytes
         << " bytes does not fit in the stack limit of " << stackLimit
         << " bytes, and this target has no heap; raise --stack-limit, or take "
            "and return tensors to get a workspace";
}

namespace {
struct PlaceBuffers : armature::impl::PlaceBuffersPassBase<PlaceBuffers> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    uint64_t limit = getOptions(getOperation()).stackLimit;
    // Callees come first; a caller has what its deepest callee leaves.
    const CallGraph &graph = getAnalysis<CallGraph>();
    DenseMap<const CallGraphNode *, uint64_t> depths;
    for (auto group = llvm::scc_begin(&graph); !group.isAtEnd(); ++group) {
      for (const CallGraphNode *node : *group) {
        auto function = node->isExternal()
                            ? nullptr
                            : dyn_cast<func::FuncOp>(
                                  node->getCallableRegion()->getParentOp());
        if (!function)
          continue;
        uint64_t below = 0;
        for (const CallGraphNode::Edge &edge : *node)
          below = std::max(below, depths.lookup(edge.getTarget()));
        // Recursion has no bound, so it takes the heap where there is one.
        uint64_t budget = group.hasCycle() && !target->isMProfile()
                              ? 0
                              : limit - std::min(limit, below);
        depths[node] = below + place(function, *target, budget);
        if (target->isMProfile() && failed(verifyNoHeap(function, limit)))
          return signalPassFailure();
      }
    }
  }
};
} // namespace
