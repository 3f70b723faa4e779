// Lays out an entry's workspace:
//
//   | padding | buffers of bounded size | slot 0 | slot 1 | ...
//
// The padding brings the caller's pointer up to a cache line. Bounded buffers
// have constant offsets. Each slot is shared by buffers of dynamic size that
// are never live together, and is as large as the largest of them turns out.
//
// Under `--optimize=memory` the inputs and outputs are among the bounded
// buffers. Their offsets count from the caller's pointer, so there is no
// padding.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PlanWorkspace.h"

#include "SizeProgram.h"
#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Bufferize/Workspace.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Signature.h"
#include "armature/Walk.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Transforms/DialectConversion.h"

using namespace armature;

void armature::lowerAffineAroundTemporaries(func::FuncOp entry) {
  auto allocates = [](Operation *op) {
    return isa<affine::AffineForOp, affine::AffineIfOp>(op) &&
           containsOp(op, [](memref::AllocOp alloc) {
             return !alloc->hasAttr(explicitAttrName) && !getMaxBytes(alloc);
           });
  };
  if (!containsOp(entry, allocates))
    return;
  // Other affine ops may index by those loops' counters, so all go.
  RewritePatternSet patterns(entry.getContext());
  populateAffineToStdConversionPatterns(patterns);
  ConversionTarget target(*entry.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *op) {
    return !isa<affine::AffineDialect>(op->getDialect());
  });
  (void)applyPartialConversion(entry, target, std::move(patterns));
}

/// Of a buffer's copies, which lie `stride` apart from `offset`, the offset of
/// one that no carrier holds.
static Value findFreeCopy(ImplicitLocOpBuilder &b, const Buffer &buffer,
                          Value memory, Value offset, Value stride) {
  Value start = memref::ExtractAlignedPointerAsIndexOp::create(b, memory);
  Value free = offset, copy = offset;
  Value allTaken = arith::ConstantIntOp::create(b, 1, 1);
  for (size_t i = 0; i < buffer.carriers.size(); ++i) {
    Value address = arith::AddIOp::create(b, start, copy);
    Value isTaken = arith::ConstantIntOp::create(b, 0, 1);
    for (Value carrier : buffer.carriers) {
      Value distance = arith::SubIOp::create(
          b, memref::ExtractAlignedPointerAsIndexOp::create(b, carrier),
          address);
      isTaken = b.createOrFold<arith::OrIOp>(
          arith::CmpIOp::create(b, arith::CmpIPredicate::ult, distance, stride),
          isTaken);
    }
    allTaken = b.createOrFold<arith::AndIOp>(isTaken, allTaken);
    copy = arith::AddIOp::create(b, copy, stride);
    free = arith::SelectOp::create(b, allTaken, copy, free);
  }
  return free;
}

/// Puts a bounded buffer at its offset in `memory`.
static void placeBounded(Buffer &buffer, Value memory) {
  ImplicitLocOpBuilder b(buffer.allocation->getLoc(), buffer.allocation);
  Value offset = arith::ConstantIndexOp::create(b, buffer.offset);
  if (!buffer.carriers.empty())
    offset = findFreeCopy(
        b, buffer, memory, offset,
        arith::ConstantIndexOp::create(b, buffer.bytes / buffer.countCopies()));
  buffer.replace(memory, offset);
}

/// Puts a dynamic buffer in a slot of `bytes` at `offset`.
static void placeDynamic(Buffer &buffer, Value memory, Value offset,
                         Value bytes) {
  Operation *alloc = buffer.allocation;
  ImplicitLocOpBuilder b(alloc->getLoc(), alloc);
  ByteCounter counter(b, alloc);
  if (!buffer.carriers.empty()) {
    Value unit = counter.get(buffer.alignment);
    Value units = arith::DivUIOp::create(
        b, bytes, counter.get(buffer.alignment * buffer.countCopies()));
    bytes = arith::MulIOp::create(b, units, unit);
    offset =
        findFreeCopy(b, buffer, memory, offset,
                     arith::IndexCastOp::create(b, b.getIndexType(), bytes));
  }
  // The slot has no room for a negative size, which is an error only if the
  // allocation is reached.
  if (!buffer.isForeseen) {
    Value needed = counter.multiply(getStaticBytes(buffer.getType(), alloc),
                                    alloc->getOperands());
    cf::AssertOp::create(
        b, arith::CmpIOp::create(b, arith::CmpIPredicate::ule, needed, bytes),
        "out of memory")
        ->setAttr(sizeCheckAttrName, b.getUnitAttr());
  }
  buffer.replace(memory, offset);
}

/// Replaces the buffers of each layer and streaming region with one block that
/// is allocated around it, and returns those that the entry itself is left
/// with. The function that the scope becomes then takes a single pointer, and
/// equal layers stay equal wherever their blocks lie.
///
/// That pointer is not marked `noalias`. No AArch64 kernel gains from it, and
/// on MVE it lets LLVM's scheduler undo loops that were pipelined by hand.
static SmallVector<Buffer *> mergeByScope(func::FuncOp entry,
                                          FunctionBuffers &buffers,
                                          ArrayRef<Buffer *> group) {
  DenseMap<Operation *, SmallVector<Buffer *>> scopes;
  for (Buffer *buffer : group)
    scopes[buffer->scope].push_back(buffer);
  SmallVector<Operation *> innerFirst;
  entry.getBody().walk([&](Operation *op) {
    if (op->getNumRegions())
      innerFirst.push_back(op);
  });
  for (Operation *scope : innerFirst) {
    SmallVector<Buffer *> members = scopes.lookup(scope);
    if (members.empty())
      continue;
    Buffer &block =
        buffers.addAround(scope, layOutBuffers(members), getAlignment(members));
    scopes[block.scope].push_back(&block);
    for (Buffer *member : members)
      placeBounded(*member, block.allocation->getResult(0));
  }
  return scopes.lookup(entry);
}

/// Gives each buffer the smallest slot that is free for its whole life, largest
/// buffer first.
static SmallVector<Slot> assignSlots(SmallVector<Buffer *> group) {
  llvm::sort(group, [](Buffer *a, Buffer *b) {
    return std::pair(a->bytes, b->number) > std::pair(b->bytes, a->number);
  });
  SmallVector<Slot> slots;
  for (Buffer *buffer : group) {
    auto overlaps = [&](Buffer *other) {
      return other->begin <= buffer->end && buffer->begin <= other->end;
    };
    auto free = llvm::find_if(llvm::reverse(slots), [&](const Slot &slot) {
      return llvm::none_of(slot, overlaps);
    });
    (free == slots.rend() ? slots.emplace_back() : *free).push_back(buffer);
  }
  return slots;
}

/// The first op of the entry that does more than check sizes and report shapes.
/// A call that stops before it can be repeated.
static Operation *findFirstWork(func::FuncOp entry) {
  for (Operation &op : entry.front().without_terminator()) {
    auto store = dyn_cast<memref::StoreOp>(op);
    auto output = store ? dyn_cast<BlockArgument>(store.getMemref()) : nullptr;
    if (!isa<cf::AssertOp>(op) && (op.getNumRegions() || !isPure(&op)) &&
        !(output && entry.getArgAttr(output.getArgNumber(), bareAttrName)))
      return &op;
  }
  return entry.front().getTerminator();
}

/// Gives the workspace a new size, and returns a view of it from the first
/// multiple of `alignment` after the `used` bytes that an earlier plan holds.
static Value resizeWorkspace(ImplicitLocOpBuilder &b, func::FuncOp entry,
                             int64_t bytes, int64_t used, uint64_t alignment) {
  BlockArgument workspace = entry.getArguments().back();
  auto index = [&](int64_t value) -> Value {
    return arith::ConstantIndexOp::create(b, value);
  };
  if (!workspace.use_empty()) {
    Operation *old = memref::ViewOp::create(b, workspace.getType(), workspace,
                                            index(0), ValueRange());
    workspace.replaceAllUsesExcept(old->getResult(0), old);
  }
  workspace.setType(MemRefType::get({bytes}, b.getI8Type()));
  entry.setFunctionType(
      b.getFunctionType(entry.front().getArgumentTypes(), {}));
  if (!used && alignment == minAlignment)
    return workspace;
  Value end = b.createOrFold<arith::AddIOp>(
      memref::ExtractAlignedPointerAsIndexOp::create(b, workspace),
      index(used));
  Value padding = arith::AndIOp::create(
      b, arith::SubIOp::create(b, index(0), end), index(alignment - 1));
  Value start = b.createOrFold<arith::AddIOp>(padding, index(used));
  Value rest = b.createOrFold<arith::SubIOp>(
      b.createOrFold<memref::DimOp>(workspace, 0), start);
  return memref::ViewOp::create(
      b, MemRefType::get({ShapedType::kDynamic}, b.getI8Type()), workspace,
      start, rest);
}

static void remarkOnPeak(ArrayRef<Buffer *> group, int64_t workspaceBytes) {
  SmallVector<ArenaBuffer *> plain(group);
  if (auto [newest, bytes] = findPeak(plain); newest)
    emitRemark(static_cast<Buffer *>(newest)->location)
        << "this layer sets the peak of memory: " << bytes
        << " bytes are in use, in a workspace of " << workspaceBytes;
}

void armature::planWorkspace(func::FuncOp entry, FunctionBuffers &buffers,
                             SmallVectorImpl<Buffer *> &group,
                             const Target &target) {
  SizeProgram sizes(entry, group);
  llvm::erase_if(group, [&](Buffer *buffer) {
    if (buffer->isBounded || sizes.knows(*buffer))
      return false;
    buffer->allocation->setAttr(dataDependentAttrName,
                                UnitAttr::get(entry.getContext()));
    return true;
  });
  buffers.keepDeallocsWhole(group);
  eraseDeallocs(group);

  SmallVector<Buffer *> bounded, dynamic;
  for (Buffer *buffer : group) {
    if (buffers.tensors.empty())
      buffer->alignToCacheLine(target);
    if (!buffer->carriers.empty())
      buffer->bytes = buffer->countCopies() *
                      llvm::alignTo(buffer->bytes, buffer->alignment);
    (buffer->isBounded ? bounded : dynamic).push_back(buffer);
  }
  uint64_t alignment = getAlignment(group);
  bounded = mergeByScope(entry, buffers, bounded);
  Value workspace = entry.getArguments().back();
  int64_t used = cast<MemRefType>(workspace.getType()).getDimSize(0);
  SmallVector<Buffer *> tensors, shared = bounded;
  for (std::optional<Buffer> &tensor : buffers.tensors)
    if (tensor)
      tensors.push_back(&*tensor);
  // Where the program asks for more alignment, they lie before the padding.
  if (alignment == minAlignment)
    llvm::append_range(shared, tensors);
  else
    used += layOutBuffers(tensors);
  constexpr unsigned retries = 24;
  uint64_t boundedBytes = layOutBuffers(shared, savesMemory(entry) * retries);
  if (!dynamic.empty())
    boundedBytes = llvm::alignTo(boundedBytes, alignment);

  int64_t fixedBytes = used + (alignment - minAlignment) + boundedBytes;
  auto b = ImplicitLocOpBuilder::atBlockBegin(entry.getLoc(), &entry.front());
  entry->setAttr(workspaceAttrName, b.getI64IntegerAttr(fixedBytes));
  if (!buffers.tensors.empty())
    entry->setAttr(
        workspaceOffsetsAttrName,
        b.getDenseI64ArrayAttr(llvm::map_to_vector(
            buffers.tensors, [](const std::optional<Buffer> &tensor) {
              return tensor ? int64_t(tensor->offset) : -1;
            })));
  if (savesMemory(entry) && getOptions(entry).remarks)
    remarkOnPeak(shared, fixedBytes);
  SmallVector<Slot> slots = assignSlots(dynamic);
  sizes.finish(slots, fixedBytes, alignment);
  if (!slots.empty() || sizes.hasDynamicArguments())
    sizes.addSizeFunction();
  if (group.empty())
    return;

  Operation *firstWork = findFirstWork(entry);
  Value memory = resizeWorkspace(
      b, entry, slots.empty() ? fixedBytes : ShapedType::kDynamic, used,
      alignment);
  if (!slots.empty()) {
    entry->setAttr(dynamicWorkspaceAttrName, b.getUnitAttr());
    b.setInsertionPoint(firstWork);
    ByteCounter counter(b, entry);
    auto [total, slotBytes] = sizes.inlineInEntry(b);
    Value given = arith::IndexCastOp::create(
        b, counter.getType(), memref::DimOp::create(b, workspace, 0));
    Value fits = arith::AndIOp::create(
        b, counter.isValid(total),
        arith::CmpIOp::create(b, arith::CmpIPredicate::ule, total, given));
    cf::AssertOp::create(b, fits, "the workspace is too small")
        ->setAttr(workspaceCheckAttrName, b.getUnitAttr());

    SmallVector<Value> offsets;
    Value next = counter.get(boundedBytes);
    for (Value bytes : slotBytes) {
      offsets.push_back(
          b.createOrFold<arith::IndexCastOp>(b.getIndexType(), next));
      next = b.createOrFold<arith::AddIOp>(next, bytes);
    }
    for (auto [slot, offset, bytes] : llvm::zip(slots, offsets, slotBytes))
      for (Buffer *buffer : slot)
        placeDynamic(*buffer, memory, offset, bytes);
  }
  for (Buffer *buffer : bounded)
    placeBounded(*buffer, memory);
}
