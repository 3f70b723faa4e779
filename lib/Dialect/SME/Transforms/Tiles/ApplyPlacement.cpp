// Numbers the tiles of a function, and emits its copies, spills and reloads.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Placement.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace armature::sme {

/// The size of ZA at the longest streaming length.
constexpr uint64_t maxArrayBytes = 256 * 256;

namespace {

/// Memory for one tile, which tiles of that size take in turn.
struct Slot {
  unsigned elementBytes;
  NodeSet occupied;
  Value memory;
};

class PlacementWriter {
public:
  PlacementWriter(FunctionOpInterface function, const TileLiveness &liveness)
      : function(function), liveness(liveness),
        entry(function.getLoc(), &function.front().front()) {}
  void run(ArrayRef<Stay> stays);

private:
  Value markIfBorrowed(Operation *handle);
  Value makeHandle(const Stay &stay);
  Value getArray();
  Value getVectorBytes();
  Value takeSlot(unsigned elementBytes, const NodeSet &occupied);
  Value getHome(const Web &web);
  void forEachSlice(ImplicitLocOpBuilder &b, unsigned elementBytes,
                    function_ref<void(Value slice, Value offset)> body);
  template <typename TransferOp>
  void transfer(ImplicitLocOpBuilder &b, unsigned elementBytes, unsigned tile,
                Value memory);
  void addSpillCode(const Stay &stay);
  void expandCopy(CopyOp op);

  FunctionOpInterface function;
  const TileLiveness &liveness;
  /// Inserts before all of the function's own ops.
  ImplicitLocOpBuilder entry;
  Value vectorBytes, array;
  SmallVector<Slot> slots;
  uint64_t stackBytes = 0;
  DenseMap<const Web *, Value> homes;
  /// The operands of copies whose web is in memory at the time.
  DenseMap<OpOperand *, const Web *> inMemory;
};

} // namespace

Value PlacementWriter::markIfBorrowed(Operation *handle) {
  if (returnsUnchanged(getFunctionState(function).za))
    handle->setAttr(borrowedAttrName, entry.getUnitAttr());
  return handle->getResult(0);
}

/// The handle is made as late as it can be, since the ABI takes ZA to be live
/// wherever a handle is.
Value PlacementWriter::makeHandle(const Stay &stay) {
  OpOperand *firstUse = stay.accesses.front().operand;
  auto enclosesStay = [&](Block *block) {
    NodeRange range = liveness.graph.getRange(block);
    const NodeSet &live = stay.web->occupied;
    return range.first <
               std::max<unsigned>(stay.range.first, live.find_first()) &&
           range.last > std::min<unsigned>(stay.range.last, live.find_last());
  };
  Operation *op = firstUse->getOwner();
  while (op != function && !enclosesStay(op->getBlock()))
    op = op->getParentOp();
  OpBuilder b = op == function ? entry : OpBuilder(op);
  return markIfBorrowed(AllocTileOp::create(b, firstUse->get().getLoc(),
                                            firstUse->get().getType(),
                                            b.getI32IntegerAttr(stay.tile)));
}

Value PlacementWriter::getArray() {
  if (!array)
    array = markIfBorrowed(GetArrayOp::create(entry));
  return array;
}

Value PlacementWriter::getVectorBytes() {
  if (!vectorBytes)
    vectorBytes = StreamingLengthOp::create(entry, entry.getIndexType(),
                                            entry.getI8Type());
  return vectorBytes;
}

static Value countSlices(ImplicitLocOpBuilder &b, unsigned elementBytes) {
  return StreamingLengthOp::create(b, b.getIndexType(),
                                   b.getIntegerType(8 * elementBytes));
}

Value PlacementWriter::takeSlot(unsigned elementBytes,
                                const NodeSet &occupied) {
  for (Slot &slot : slots)
    if (slot.elementBytes == elementBytes &&
        !slot.occupied.intersects(occupied)) {
      slot.occupied |= occupied;
      return slot.memory;
    }

  Value width = getVectorBytes();
  Value size =
      arith::MulIOp::create(entry, width, countSlices(entry, elementBytes));
  auto type = MemRefType::get(ShapedType::kDynamic, entry.getI8Type());
  Value memory;
  // One array's worth is left for the buffer of a lazy save.
  stackBytes += maxArrayBytes / elementBytes;
  if (stackBytes + maxArrayBytes <= getOptions(function).stackLimit) {
    memory = memref::AllocaOp::create(entry, type, size,
                                      entry.getI64IntegerAttr(16));
  } else {
    memory = memref::AllocOp::create(entry, type, size);
    for (Block &block : function.getBlocks())
      if (block.back().hasTrait<OpTrait::ReturnLike>()) {
        OpBuilder b(&block.back());
        memref::DeallocOp::create(b, block.back().getLoc(), memory);
      }
  }
  slots.push_back({elementBytes, occupied, memory});
  return memory;
}

Value PlacementWriter::getHome(const Web &web) {
  if (!homes.contains(&web))
    homes[&web] = takeSlot(web.elementBytes, web.occupied);
  return homes[&web];
}

void PlacementWriter::forEachSlice(ImplicitLocOpBuilder &b,
                                   unsigned elementBytes,
                                   function_ref<void(Value, Value)> body) {
  Value zero = arith::ConstantIndexOp::create(b, 0);
  Value count = countSlices(b, elementBytes);
  auto loop =
      scf::ForOp::create(b, zero, count, arith::ConstantIndexOp::create(b, 1));
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(loop.getBody());
  auto offset =
      arith::MulIOp::create(b, loop.getInductionVar(), getVectorBytes());
  body(loop.getInductionVar(), offset);
  if (offset->use_empty())
    offset.erase();
}

/// Moves a tile as the array vectors that it is made of, whatever its type.
template <typename TransferOp>
void PlacementWriter::transfer(ImplicitLocOpBuilder &b, unsigned elementBytes,
                               unsigned tile, Value memory) {

  Value stride = arith::ConstantIndexOp::create(b, elementBytes);
  Value first = arith::ConstantIndexOp::create(b, tile);
  forEachSlice(b, elementBytes, [&](Value slice, Value offset) {
    Value vector = b.createOrFold<arith::AddIOp>(
        b.createOrFold<arith::MulIOp>(slice, stride), first);
    TransferOp::create(b, getArray(), vector, memory, offset);
  });
}

void PlacementWriter::addSpillCode(const Stay &stay) {
  unsigned bytes = stay.web->elementBytes;
  ImplicitLocOpBuilder before(stay.first->getLoc(), stay.first);
  ImplicitLocOpBuilder after(stay.last->getLoc(), function.getContext());
  after.setInsertionPointAfter(stay.last);

  NodeSet span;
  ZAMask borrowed = 0;
  if (stay.borrows)
    for (unsigned node : stay.range.nodes()) {
      span.set(node);
      borrowed |= liveness.reserved[node] & getZAMask(bytes, stay.tile);
    }
  Value setAside = borrowed & liveness.dirty[stay.range.last]
                       ? takeSlot(bytes, span)
                       : Value();

  if (setAside)
    transfer<StoreVectorOp>(before, bytes, stay.tile, setAside);
  if (stay.needsLoad())
    transfer<LoadVectorOp>(before, bytes, stay.tile, getHome(*stay.web));
  if (stay.needsStore())
    transfer<StoreVectorOp>(after, bytes, stay.tile, getHome(*stay.web));
  if (setAside)
    transfer<LoadVectorOp>(after, bytes, stay.tile, setAside);
  else if (borrowed)
    ZeroOp::create(after, TileViewOp::create(
                              after,
                              TileType::get(after.getContext(),
                                            after.getIntegerType(8 * bytes)),
                              getArray(), stay.tile)
                              .getResult());
}

void PlacementWriter::expandCopy(CopyOp op) {
  ImplicitLocOpBuilder b(op.getLoc(), op);
  unsigned bytes = op.getSource().getType().getTileCount();
  const Web *from = inMemory.lookup(&op.getSourceMutable());
  const Web *to = inMemory.lookup(&op.getTargetMutable());
  std::optional<unsigned> source = getTileNumber(op.getSource());
  std::optional<unsigned> target = getTileNumber(op.getTarget());
  auto byteVector = VectorType::get(16, b.getI8Type(), true);

  if (from && to) {
    Value fromHome = getHome(*from), toHome = getHome(*to);
    forEachSlice(b, bytes, [&](Value, Value offset) {
      Value slice = vector::LoadOp::create(b, byteVector, fromHome, offset);
      vector::StoreOp::create(b, slice, toHome, offset);
    });
  } else if (from) {
    transfer<LoadVectorOp>(b, bytes, *target, getHome(*from));
  } else if (to) {
    transfer<StoreVectorOp>(b, bytes, *source, getHome(*to));
  } else if (source != target) {
    forEachSlice(b, bytes, [&](Value slice, Value) {
      auto read = ReadSlicesOp::create(b, op.getSource(), slice);
      WriteSlicesOp::create(b, op.getTarget(), slice, read.getVectors());
    });
  }
  op.erase();
}

void PlacementWriter::run(ArrayRef<Stay> stays) {
  // The anchor keeps the entry's ops ahead of spill code, whatever is erased.
  auto anchor = arith::ConstantIndexOp::create(entry, 0);
  entry.setInsertionPoint(anchor);
  SmallVector<Operation *> storage;
  SmallVector<CopyOp> copies;
  function.walk([&](Operation *op) {
    if (isa<AllocTileOp, AllocArrayOp>(op) &&
        getPrivateStorage(op->getResult(0)))
      storage.push_back(op);
    else if (auto copy = dyn_cast<CopyOp>(op))
      copies.push_back(copy);
  });

  for (const Web &web : liveness.webs)
    for (const TileAccess &access : web.accesses)
      inMemory[access.operand] = &web;
  for (const Stay &stay : stays) {
    addSpillCode(stay);
    Value handle = stay.web->isArray ? Value() : makeHandle(stay);
    for (const TileAccess &access : stay.accesses) {
      inMemory.erase(access.operand);
      if (handle)
        access.operand->set(handle);
    }
  }
  // The two ends of a redundant copy have no number, and so the same.
  for (CopyOp copy : copies)
    expandCopy(copy);

  // Once spill code fills an array, its allocation no longer starts its life.
  for (Operation *op : storage) {
    if (array && isa<AllocArrayOp>(op)) {
      OpBuilder b(op);
      op->getResult(0).replaceAllUsesWith(
          markIfBorrowed(GetArrayOp::create(b, op->getLoc())));
    }
    if (op->use_empty())
      op->erase();
  }
  anchor.erase();
}

void applyPlacement(FunctionOpInterface function, const TileLiveness &liveness,
                    ArrayRef<Stay> stays) {
  PlacementWriter(function, liveness).run(stays);
}

} // namespace armature::sme
