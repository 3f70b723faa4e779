// Finds a function's buffers, with their sizes and lifetimes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Buffer.h"

#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Lifetime.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Bufferize/Workspace.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

using namespace armature;

/// On a buffer that another may overlap: a distinct attribute.
constexpr StringLiteral nameAttrName = "armature.buffer";
/// On that other: the name, and the lead.
constexpr StringLiteral overlapsAttrName = "armature.overlaps";

bool armature::savesMemory(func::FuncOp function) {
  std::optional<Target> target = findTarget(function);
  return target && function->hasAttr(workspaceAttrName) &&
         (target->isMProfile() || getOptions(function).optimizeMemory);
}

SmallVector<std::pair<BlockArgument, bool>>
armature::findWorkspaceTensors(func::FuncOp entry) {
  SmallVector<std::pair<BlockArgument, bool>> tensors;
  if (!getOptions(entry).optimizeMemory || !entry->hasAttr(workspaceAttrName) ||
      entry->hasAttr(workspaceOffsetsAttrName))
    return tensors;
  Signature signature = getSignature(entry);
  auto add = [&](Type type, unsigned argument, bool isInput, bool isState) {
    auto tensor = dyn_cast<RankedTensorType>(type);
    bool isPlaced = tensor && tensor.hasStaticShape() && !isState;
    tensors.emplace_back(isPlaced ? entry.getArgument(argument) : nullptr,
                         isInput);
  };
  unsigned next = 0;
  for (Type input : signature.type.getInputs()) {
    add(input, next, /*isInput=*/true,
        llvm::is_contained(signature.overwritten, next));
    ++next;
  }
  for (auto [result, state] :
       llvm::zip_equal(signature.type.getResults(), signature.overwritten)) {
    add(result, next, /*isInput=*/false, state >= 0);
    // An array for its shape follows a dynamic result.
    auto tensor = dyn_cast<RankedTensorType>(result);
    next += state >= 0 ? 0 : tensor && !tensor.hasStaticShape() ? 2 : 1;
  }
  return tensors;
}

static func::FuncOp getFunction(BlockArgument argument) {
  return cast<func::FuncOp>(argument.getOwner()->getParentOp());
}

static void setAttr(Value buffer, StringRef name, Attribute value) {
  if (auto argument = dyn_cast<BlockArgument>(buffer))
    getFunction(argument).setArgAttr(argument.getArgNumber(), name, value);
  else
    buffer.getDefiningOp()->setAttr(name, value);
}

static Attribute takeAttr(Value buffer, StringRef name) {
  if (auto argument = dyn_cast<BlockArgument>(buffer))
    return getFunction(argument).removeArgAttr(argument.getArgNumber(), name);
  return buffer.getDefiningOp()->removeAttr(name);
}

void armature::allowOverlap(Value output, Value input, int64_t lead) {
  Builder builder(output.getContext());
  Attribute name = DistinctAttr::create(builder.getUnitAttr());
  setAttr(input, nameAttrName, name);
  setAttr(output, overlapsAttrName,
          builder.getArrayAttr({name, builder.getI64IntegerAttr(lead)}));
}

void Buffer::alignToCacheLine(const Target &target) {
  // The SME unit works on the second-level cache, whose lines are 128 bytes
  // long on Apple's cores.
  if (!isSmall() && !target.isMProfile())
    alignment = std::max<uint64_t>(alignment, target.has("sme") ? 128 : 64);
}

void Buffer::replace(Value memory, Value offset) {
  IRRewriter rewriter(allocation);
  Location loc = allocation->getLoc();
  if (memory.getType() != getType() || offset)
    memory = memref::ViewOp::create(
        rewriter, loc, getType(), memory,
        offset ? offset : arith::ConstantIndexOp::create(rewriter, loc, 0),
        allocation->getOperands());
  rewriter.replaceOp(allocation, memory);
}

void armature::eraseDeallocs(ArrayRef<Buffer *> group) {
  // Buffers that meet in a loop or a branch share their deallocations.
  SetVector<Operation *> deallocs;
  for (Buffer *buffer : group)
    deallocs.insert_range(buffer->deallocs);
  for (Operation *dealloc : deallocs)
    dealloc->erase();
}

uint64_t armature::getAlignment(ArrayRef<Buffer *> group) {
  uint64_t alignment = minAlignment;
  for (Buffer *buffer : group)
    alignment = std::max(alignment, buffer->alignment);
  return alignment;
}

uint64_t armature::layOutBuffers(ArrayRef<Buffer *> group, unsigned retries) {
  SmallVector<ArenaBuffer *> plain(group);
  return layOutArena(plain, retries);
}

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

/// The size and alignment of one copy, if a view of bytes can stand for it.
static std::optional<Buffer> measure(Operation *allocation) {
  auto type = cast<MemRefType>(allocation->getResult(0).getType());
  auto vector = dyn_cast<VectorType>(type.getElementType());
  if (!type.getLayout().isIdentity() || type.getMemorySpace() ||
      (vector && vector.isScalable()))
    return std::nullopt;
  Buffer buffer{};
  buffer.alignment = minAlignment;
  if (auto requested = allocation->getAttrOfType<IntegerAttr>("alignment"))
    buffer.alignment = std::max<uint64_t>(minAlignment, requested.getInt());
  if (vector)
    buffer.alignment =
        std::max(buffer.alignment,
                 getElementBytes(VectorType::get(vector.getShape().take_back(),
                                                 vector.getElementType()),
                                 allocation));
  std::optional<uint64_t> bytes = getMaxBytes(allocation);
  buffer.isBounded = bytes.has_value();
  if (!bytes) {
    // This only ranks buffers, so that large ones share with each other.
    constexpr uint64_t typicalSize = 64;
    bytes = getStaticBytes(type, allocation);
    for (size_t i = 0; i < type.getNumDynamicDims(); ++i)
      bytes = llvm::SaturatingMultiply(*bytes, typicalSize);
  }
  buffer.bytes = llvm::alignTo(std::min(*bytes, beyondAnyMemory), minAlignment);
  return buffer;
}

FunctionBuffers::FunctionBuffers(func::FuncOp function, bool isEntry)
    : function(function) {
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
    bool onStack = isa<memref::AllocaOp>(op);
    bool takesAny = isEntry && !onStack && !op->hasAttr(explicitAttrName);
    std::optional<Buffer> buffer = measure(op);
    if (buffer && (buffer->isBounded || takesAny) && addLocal(op, *buffer))
      continue;
    if (buffer && takesAny)
      addYielded(op, *buffer);
    else if (onStack)
      fixedBytes += getMaxBytes(op).value_or(0);
  }
  if (isEntry)
    readOverlaps();
}

Buffer FunctionBuffers::measureTensor(BlockArgument argument, bool isInput) {
  Buffer buffer{};
  uint64_t bytes =
      getStaticBytes(cast<MemRefType>(argument.getType()), function);
  buffer.bytes = llvm::alignTo(std::min(bytes, beyondAnyMemory), minAlignment);
  buffer.alignment = minAlignment;
  buffer.number = SIZE_MAX - argument.getArgNumber();
  buffer.location = function.getLoc();
  buffer.end = spans[function].second;
  Lifetime lifetime = findLifetime(argument);
  if (lifetime.escapes || lifetime.reachesCall)
    return buffer;
  if (isInput) {
    buffer.end = lifetime.lastUse ? spans[lifetime.lastUse].second - 1 : 0;
  } else if (lifetime.firstAccess) {
    buffer.begin = spans[lifetime.firstAccess].first;
    buffer.location = lifetime.firstAccess->getLoc();
  }
  return buffer;
}

void FunctionBuffers::readOverlaps() {
  SmallVector<std::pair<Value, Buffer *>> values;
  for (Buffer &buffer : all)
    values.emplace_back(buffer.allocation->getResult(0), &buffer);
  for (auto [argument, isInput] : findWorkspaceTensors(function)) {
    std::optional<Buffer> &tensor = tensors.emplace_back();
    if (argument)
      values.emplace_back(argument,
                          &tensor.emplace(measureTensor(argument, isInput)));
  }
  DenseMap<Attribute, Buffer *> named;
  for (auto [value, buffer] : values)
    if (Attribute name = takeAttr(value, nameAttrName))
      named[name] = buffer;
  for (auto [value, buffer] : values) {
    auto pair = dyn_cast_or_null<ArrayAttr>(takeAttr(value, overlapsAttrName));
    auto lead = pair && pair.size() == 2 ? dyn_cast<IntegerAttr>(pair[1])
                                         : IntegerAttr();
    if (!lead)
      continue;
    buffer->overwritten = named.lookup(pair[0]);
    buffer->lead = lead.getValue().getLimitedValue(buffer->bytes);
  }
}

Buffer &FunctionBuffers::add(Operation *allocation, Operation *anchor,
                             Buffer buffer) {
  buffer.allocation = allocation;
  buffer.location = allocation->getLoc();
  buffer.scope = findScope(anchor);
  buffer.number = all.size();
  return all.emplace_back(std::move(buffer));
}

bool FunctionBuffers::addLocal(Operation *op, Buffer buffer) {
  Lifetime lifetime = findLifetime(op->getResult(0));
  bool onStack = isa<memref::AllocaOp>(op);
  bool freedDirectly = llvm::all_of(lifetime.deallocs, [&](Operation *dealloc) {
    return dealloc->getOperand(0) == op->getResult(0);
  });
  // A callee may keep a buffer that nothing here frees.
  bool mayOutlive =
      lifetime.reachesCall && lifetime.deallocs.empty() && !onStack;
  if (lifetime.escapes || !freedDirectly || mayOutlive)
    return false;
  buffer.begin = spans[lifetime.firstUse ? lifetime.firstUse : op].first;
  buffer.end = spans[lifetime.lastUse ? lifetime.lastUse : op].second - 1;
  // A callee may hand the buffer to a later one.
  if (lifetime.reachesCall && op->hasAttr(explicitAttrName))
    for (Operation *dealloc : lifetime.deallocs)
      buffer.end = std::max(buffer.end, spans[dealloc].first);
  if (lifetime.reachesCall && onStack)
    buffer.end = spans[op->getParentOp()].second;
  buffer.deallocs = lifetime.deallocs;
  add(op, op, buffer);
  return true;
}

void FunctionBuffers::addYielded(Operation *op, Buffer buffer) {
  Flow flow = findFlow(op->getResult(0));
  if (flow.escapes || flow.deallocs.empty())
    return;
  // The buffer lives in the innermost block that holds all its uses.
  Operation *anchor = op;
  for (Operation *user : flow.users)
    while (!anchor->getBlock()->findAncestorOpInBlock(*user)) {
      anchor = anchor->getParentOp();
      if (anchor == function)
        return;
    }
  buffer.begin = spans[anchor].first;
  buffer.end = spans[anchor].second - 1;
  for (Operation *user : flow.users)
    buffer.end = std::max(
        buffer.end,
        spans[anchor->getBlock()->findAncestorOpInBlock(*user)].second - 1);

  for (Value alias : flow.aliases) {
    if (!isa<BlockArgument>(alias) ||
        !alias.getParentRegion()->isAncestor(op->getParentRegion()))
      continue;
    if (!isa<BaseMemRefType>(alias.getType()))
      return;
    buffer.carriers.push_back(alias);
  }
  buffer.deallocs = flow.deallocs;
  add(op, anchor, buffer);
}

Buffer &FunctionBuffers::addAround(Operation *op, uint64_t bytes,
                                   uint64_t alignment) {
  OpBuilder builder(op);
  auto type = MemRefType::get(int64_t(bytes), builder.getI8Type());
  Buffer buffer{};
  buffer.bytes = bytes;
  buffer.alignment = alignment;
  buffer.begin = spans[op].first;
  buffer.end = spans[op].second - 1;
  return add(memref::AllocaOp::create(builder, op->getLoc(), type), op, buffer);
}

void FunctionBuffers::keepDeallocsWhole(
    SmallVectorImpl<Buffer *> &group) const {
  DenseSet<Operation *> placed, needed;
  for (Buffer *buffer : group)
    placed.insert(buffer->allocation);
  function->walk([&](Operation *op) {
    if (isa<memref::AllocOp, CallOpInterface>(op) && !placed.contains(op))
      for (Value result : op->getResults())
        if (isa<BaseMemRefType>(result.getType()))
          needed.insert_range(findFlow(result).deallocs);
  });
  for (size_t count = 0; std::exchange(count, group.size()) != group.size();)
    llvm::erase_if(group, [&](Buffer *buffer) {
      bool stays = llvm::any_of(buffer->deallocs, [&](Operation *dealloc) {
        return needed.contains(dealloc);
      });
      if (stays)
        needed.insert_range(buffer->deallocs);
      return stays;
    });
}
