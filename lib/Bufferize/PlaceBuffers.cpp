// Decides where each temporary lives: on the stack, in the workspace or on the
// heap.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Arena.h"
#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Lifetime.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Input/Signature.h"
#include "mlir/Analysis/CallGraph.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/SCCIterator.h"

#include <deque>

namespace armature {
#define GEN_PASS_DEF_PLACEBUFFERSPASS
#include "armature/Bufferize/Passes.h.inc"
} // namespace armature

using namespace armature;

constexpr uint64_t minAlignment = 16;
/// Buffers up to this size stay apart, so that LLVM can keep them in registers.
constexpr uint64_t smallBytes = 256;

namespace {
struct Buffer : ArenaBuffer {
  Operation *allocation;
  SmallVector<Operation *> deallocs;

  bool isOnStack() const { return isa<memref::AllocaOp>(allocation); }
  bool isExplicit() const { return allocation->hasAttr(explicitAttrName); }
  MemRefType getType() const {
    return cast<MemRefType>(allocation->getResult(0).getType());
  }
};

class FunctionPlacer {
public:
  FunctionPlacer(func::FuncOp function, uint64_t stackBudget)
      : function(function), stackBudget(stackBudget) {}

  /// Returns the bytes of stack that the function's own buffers take.
  uint64_t run() {
    collect();
    SmallVector<Buffer *> stack, movable;
    for (Buffer &buffer : buffers)
      (buffer.isOnStack() ? stack : movable).push_back(&buffer);
    if (function->hasAttr(workspaceAttrName)) {
      spillScratch(stack, movable);
      placeInWorkspace(movable);
    } else {
      admit(movable, stack);
    }
    uint64_t bytes = fixedBytes + placeOnStack(stack);
    function.walk([](sme::StreamingOp region) { region.isolate(); });
    return bytes;
  }

private:
  void collect();
  uint64_t layOut(ArrayRef<Buffer *> group);
  uint64_t getStackBytes(ArrayRef<Buffer *> group);
  void admit(MutableArrayRef<Buffer *> candidates,
             SmallVectorImpl<Buffer *> &stack);
  void spillScratch(SmallVectorImpl<Buffer *> &stack,
                    SmallVectorImpl<Buffer *> &workspace);
  void placeInWorkspace(SmallVectorImpl<Buffer *> &group);
  uint64_t placeOnStack(ArrayRef<Buffer *> group);

  void replace(Buffer &buffer, Value memory, uint64_t offset);

  func::FuncOp function;
  uint64_t stackBudget;
  /// What the allocas that must stay as they are take.
  uint64_t fixedBytes = 0;
  std::deque<Buffer> buffers;
};
} // namespace

void FunctionPlacer::collect() {
  // Ops are numbered as they are entered and left. A buffer that stays in its
  // block is live for one span of those numbers, even inside a loop.
  DenseMap<Operation *, std::pair<size_t, size_t>> spans;
  SmallVector<Operation *> allocations;
  size_t clock = 0;
  function.walk([&](Operation *op, const WalkStage &stage) {
    if (stage.isBeforeAllRegions()) {
      spans[op].first = clock++;
      if (isa<memref::AllocOp, memref::AllocaOp>(op))
        allocations.push_back(op);
    }
    if (stage.isAfterAllRegions())
      spans[op].second = clock;
  });

  for (Operation *op : allocations) {
    std::optional<uint64_t> bytes = getMaxBytes(op);
    if (!bytes)
      continue;
    auto type = cast<MemRefType>(op->getResult(0).getType());
    auto vector = dyn_cast<VectorType>(type.getElementType());
    Lifetime lifetime = findLifetime(op);
    bool onStack = isa<memref::AllocaOp>(op);
    bool freedDirectly =
        llvm::all_of(lifetime.deallocs, [&](Operation *dealloc) {
          return dealloc->getOperand(0) == op->getResult(0);
        });
    // A callee may keep a buffer that nothing here frees.
    bool mayOutlive =
        lifetime.reachesCall && lifetime.deallocs.empty() && !onStack;
    if (lifetime.escapes || !freedDirectly || mayOutlive ||
        type.getMemorySpace() || (vector && vector.isScalable())) {
      fixedBytes += onStack ? *bytes : 0;
      continue;
    }
    auto requested = op->getAttrOfType<IntegerAttr>("alignment");
    uint64_t alignment = std::max<uint64_t>(
        {minAlignment, requested ? uint64_t(requested.getInt()) : 0,
         vector ? getElementBytes(VectorType::get(vector.getShape().take_back(),
                                                  vector.getElementType()),
                                  op)
                : 0});
    size_t begin = spans[lifetime.firstUse ? lifetime.firstUse : op].first;
    size_t end = spans[lifetime.lastUse ? lifetime.lastUse : op].second - 1;
    // A callee may hand the buffer to a later one.
    if (lifetime.reachesCall)
      for (Operation *dealloc : lifetime.deallocs)
        end = std::max(end, op->hasAttr(explicitAttrName) ? spans[dealloc].first
                                                          : end);
    if (lifetime.reachesCall && onStack)
      end = spans[op->getParentOp()].second;
    buffers.push_back({{llvm::alignTo(std::min<uint64_t>(*bytes, INT64_MAX / 2),
                                      minAlignment),
                        alignment, begin, end, buffers.size()},
                       op,
                       lifetime.deallocs});
  }
}

uint64_t FunctionPlacer::layOut(ArrayRef<Buffer *> group) {
  SmallVector<ArenaBuffer *> plain(group);
  return layOutArena(plain);
}

static bool isSmall(const Buffer *buffer) {
  return buffer->bytes <= smallBytes;
}

static uint64_t sumBytes(ArrayRef<Buffer *> group) {
  uint64_t bytes = 0;
  for (const Buffer *buffer : group)
    bytes = llvm::SaturatingAdd(bytes, buffer->bytes);
  return bytes;
}

uint64_t FunctionPlacer::getStackBytes(ArrayRef<Buffer *> group) {
  return fixedBytes + sumBytes(llvm::filter_to_vector(group, isSmall)) +
         layOut(llvm::filter_to_vector(group, std::not_fn(isSmall)));
}

/// Adds to `stack` as many of the smallest candidates as fit. The rest stay on
/// the heap.
void FunctionPlacer::admit(MutableArrayRef<Buffer *> candidates,
                           SmallVectorImpl<Buffer *> &stack) {
  llvm::sort(candidates, [](Buffer *a, Buffer *b) {
    return std::tuple(a->isExplicit(), a->bytes, a->number) <
           std::tuple(b->isExplicit(), b->bytes, b->number);
  });
  auto counts = llvm::seq<size_t>(1, candidates.size() + 1);
  size_t fitting =
      llvm::partition_point(
          counts,
          [&](size_t count) {
            SmallVector<Buffer *> trial(stack.begin(), stack.end());
            llvm::append_range(trial, candidates.take_front(count));
            return getStackBytes(trial) <= stackBudget;
          }) -
      counts.begin();
  llvm::append_range(stack, candidates.take_front(fitting));
}

void FunctionPlacer::spillScratch(SmallVectorImpl<Buffer *> &stack,
                                  SmallVectorImpl<Buffer *> &workspace) {
  SmallVector<Buffer *> scratch;
  scratch.swap(stack);
  admit(scratch, stack);
  llvm::append_range(workspace, ArrayRef(scratch).drop_front(stack.size()));
}

void FunctionPlacer::placeInWorkspace(SmallVectorImpl<Buffer *> &group) {
  // The caller promises no more than the minimum alignment.
  llvm::erase_if(group, [](Buffer *buffer) {
    return buffer->alignment > minAlignment && buffer->isExplicit();
  });
  BlockArgument workspace = function.getArguments().back();
  int64_t start = cast<MemRefType>(workspace.getType()).getDimSize(0);
  int64_t bytes = start + layOut(group);
  Builder builder(function);
  workspace.setType(MemRefType::get({bytes}, builder.getI8Type()));
  function.setFunctionType(
      builder.getFunctionType(function.front().getArgumentTypes(), {}));
  function->setAttr(workspaceAttrName, builder.getI64IntegerAttr(bytes));
  for (Buffer *buffer : group)
    replace(*buffer, workspace, start + buffer->offset);
}

/// The innermost op around `op` that is or will become a function.
static Operation *findScope(Operation *op) {
  auto isScope = [](Operation *parent) {
    auto region = dyn_cast<scf::ExecuteRegionOp>(parent);
    return parent->hasTrait<OpTrait::IsIsolatedFromAbove>() ||
           (region && region.getNoInline());
  };
  do
    op = op->getParentOp();
  while (!isScope(op));
  return op;
}

static Value allocateStack(Operation *scope, MemRefType type,
                           uint64_t alignment) {
  auto builder = OpBuilder::atBlockBegin(&scope->getRegion(0).front());
  Location loc = scope->getLoc();
  return memref::AllocaOp::create(builder, loc, type,
                                  builder.getI64IntegerAttr(alignment));
}

uint64_t FunctionPlacer::placeOnStack(ArrayRef<Buffer *> group) {
  auto bytesType = [&](int64_t bytes) {
    return MemRefType::get({bytes}, IntegerType::get(function.getContext(), 8));
  };
  SmallVector<Buffer *> shared =
      llvm::filter_to_vector(group, std::not_fn(isSmall));
  uint64_t arenaBytes = layOut(shared);
  // Apart, LLVM knows that they do not alias.
  if (arenaBytes == sumBytes(shared)) {
    shared.clear();
    arenaBytes = 0;
  }

  uint64_t alignment = minAlignment;
  for (Buffer *buffer : shared)
    alignment = std::max(alignment, buffer->alignment);
  Value arena = shared.empty()
                    ? nullptr
                    : allocateStack(function, bytesType(arenaBytes), alignment);
  uint64_t bytes = arenaBytes;
  for (Buffer *buffer : group) {
    if (arena && !isSmall(buffer)) {
      replace(*buffer, arena, buffer->offset);
      continue;
    }
    bytes += buffer->bytes;
    MemRefType type = buffer->getType().hasStaticShape()
                          ? buffer->getType()
                          : bytesType(buffer->bytes);
    replace(
        *buffer,
        allocateStack(findScope(buffer->allocation), type, buffer->alignment),
        0);
  }
  return bytes;
}

void FunctionPlacer::replace(Buffer &buffer, Value memory, uint64_t offset) {
  for (Operation *dealloc : buffer.deallocs)
    dealloc->erase();
  IRRewriter rewriter(buffer.allocation);
  Location loc = buffer.allocation->getLoc();
  if (memory.getType() != buffer.getType() || offset)
    memory = memref::ViewOp::create(
        rewriter, loc, buffer.getType(), memory,
        arith::ConstantIndexOp::create(rewriter, loc, offset),
        buffer.allocation->getOperands());
  rewriter.replaceOp(buffer.allocation, memory);
}

/// Reports a temporary that would need the heap.
static LogicalResult verifyNoHeap(func::FuncOp function, uint64_t stackLimit) {
  return failure(
      function
          .walk([&](memref::AllocOp alloc) {
            if (alloc->hasAttr(explicitAttrName))
              return WalkResult::advance();
            std::optional<uint64_t> bytes = getMaxBytes(alloc);
            if (!bytes)
              alloc.emitError()
                  << "the size of a temporary of type " << alloc.getType()
                  << " has no bound, and this target has no heap; give it a "
                     "static shape";
            else if (findLifetime(alloc).escapes)
              alloc.emitError()
                  << "a temporary of " << *bytes
                  << " bytes outlives its block, and this target has no heap";
            else
              alloc.emitError()
                  << "a temporary of " << *bytes
                  << " bytes does not fit in the stack limit of " << stackLimit
                  << " bytes, and this target has no heap; raise "
                     "--stack-limit, or take and return tensors to get a "
                     "workspace";
            return WalkResult::interrupt();
          })
          .wasInterrupted());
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
        depths[node] = below + FunctionPlacer(function, budget).run();
        if (target->isMProfile() && failed(verifyNoHeap(function, limit)))
          return signalPassFailure();
      }
    }
  }
};
} // namespace
