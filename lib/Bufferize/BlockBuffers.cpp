// Finds a block's own buffers, and how its structured ops access them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "BlockBuffers.h"

#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Lifetime.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/Decoding.h"
#include "armature/Dialect/Armature/IR/ScheduleAttr.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"

using namespace armature;

BlockBuffers::BlockBuffers(Block &block) {
  DenseMap<Operation *, int64_t> numbers;
  for (Operation &op : block.without_terminator()) {
    if (isa<memref::AllocOp, memref::AllocaOp, memref::DeallocOp>(op) ||
        (!op.getNumRegions() && isMemoryEffectFree(&op)))
      continue;
    numbers[&op] = int64_t(steps.size());
    steps.push_back(&op);
  }
  auto end = int64_t(steps.size());
  auto add = [&](Value value, int64_t first, int64_t last) {
    auto type = cast<MemRefType>(value.getType());
    Flow flow = findFlow(value);
    if (flow.escapes || !type.hasStaticShape() ||
        !type.getLayout().isIdentity() || type.getMemorySpace() ||
        llvm::any_of(flow.deallocs, [&](Operation *dealloc) {
          return dealloc->getOperand(0) != value;
        }))
      return;
    for (Operation *user : flow.users) {
      auto step = numbers.find(block.findAncestorOpInBlock(*user));
      if (step == numbers.end())
        return;
      first = std::min(first, step->second);
      last = std::max(last, step->second);
    }
    uint64_t bytes = getStaticBytes(type, block.getParentOp());
    if (first <= last && bytes < beyondAnyMemory)
      own[value] = {value, int64_t(bytes), first, last};
  };
  for (auto alloc : block.getOps<memref::AllocOp>())
    if (!alloc->hasAttr(explicitAttrName))
      add(alloc, end, -1);
  auto entry = dyn_cast<func::FuncOp>(block.getParentOp());
  if (entry && entry.getBody().hasOneBlock())
    for (auto [argument, isInput] : findWorkspaceTensors(entry))
      if (argument)
        add(argument, isInput ? -1 : end, isInput ? -1 : end);
}

/// The buffer that `view` is of, if no other buffer can overlap that.
static Value findBase(Value view) {
  Value base = memref::skipViewLikeOps(cast<MemrefValue>(view));
  if (isa_and_present<memref::AllocOp, memref::AllocaOp, memref::GetGlobalOp>(
          base.getDefiningOp()))
    return base;
  auto argument = dyn_cast<BlockArgument>(base);
  auto entry = dyn_cast<func::FuncOp>(base.getParentBlock()->getParentOp());
  return argument && entry && argument.getOwner()->isEntryBlock() &&
                 entry.getArgAttr(argument.getArgNumber(), bareAttrName)
             ? base
             : nullptr;
}

static std::optional<ArrayAccess> matchAccess(OpOperand &operand,
                                              AffineMap map) {
  auto type = cast<MemRefType>(operand.get().getType());
  auto owner = cast<DestinationStyleOpInterface>(operand.getOwner());
  Value base = findBase(operand.get());
  auto indices = getLinearIndices(dropDivision(map));
  SmallVector<int64_t> strides;
  int64_t offset;
  if (!base || !indices || !type.hasStaticShape() || type.getMemorySpace() ||
      !type.getElementType().isIntOrIndexOrFloat() ||
      getElementTypeOrSelf(base) != type.getElementType() ||
      failed(type.getStridesAndOffset(strides, offset)) ||
      llvm::any_of(strides, [](int64_t stride) { return stride <= 0; }))
    return std::nullopt;
  ArrayAccess access{&operand,
                     base,
                     offset,
                     type.getShape(),
                     strides,
                     *indices,
                     owner.isDpsInit(&operand)};
  // A `memref.view` moves the pointer that offsets count from.
  for (Value view = operand.get(); view != base;
       view = view.getDefiningOp()->getOperand(0))
    if (view.getDefiningOp<memref::ViewOp>())
      access.offset.reset();
  if (ShapedType::isDynamic(offset))
    access.offset.reset();
  // Several ops may name one global.
  if (access.isWritten && base.getDefiningOp<memref::GetGlobalOp>())
    return std::nullopt;
  return access;
}

std::optional<StaticOp> StaticOp::match(Operation *op) {
  // What the user has asked of an op may not fit a part of it.
  if (op->getNumResults() || op->hasAttr(planAttrName) ||
      op->hasAttr(scheduleAttrName) || op->hasAttr(kernelAttrName))
    return std::nullopt;
  StaticOp matched{op, {}, {}, {}};
  SmallVector<AffineMap> maps;
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    matched.sizes = structured.getStaticLoopRanges();
    maps = structured.getIndexingMapsArray();
  } else if (auto contraction = dyn_cast<ContractionOp>(op);
             contraction && !contraction.getKernel()) {
    llvm::append_range(matched.sizes, contraction.getStaticSizes());
    llvm::append_range(
        maps, contraction.getIndexingMaps().getAsValueRange<AffineMapAttr>());
  }
  if (maps.empty() ||
      llvm::any_of(matched.sizes, [](int64_t size) { return size <= 0; }))
    return std::nullopt;
  for (auto [operand, map] : llvm::zip(op->getOpOperands(), maps)) {
    if (!isa<MemRefType>(operand.get().getType()))
      continue;
    std::optional<ArrayAccess> access = matchAccess(operand, map);
    if (!access || (findDivision(map) && !isa<ContractionOp>(op)))
      return std::nullopt;
    matched.accesses.push_back(*access);
  }
  for (Operation &inner : op->getRegion(0).front()) {
    if (auto load = dyn_cast<memref::LoadOp>(inner))
      matched.tables.push_back(findBase(load.getMemRef()));
    else if (!isMemoryEffectFree(&inner))
      return std::nullopt;
  }
  if (matched.accesses.empty() || llvm::is_contained(matched.tables, nullptr))
    return std::nullopt;
  return matched;
}
