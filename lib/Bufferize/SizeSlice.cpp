// Copies the part of an entry that computes the sizes of its temporaries. A
// loop that doubles a buffer,
//
//   scf.for ... iter_args(%x = %input) -> memref<?xf32> {
//     %y = memref.alloc(2 * dim(%x, 0))
//     ...
//     scf.yield %y
//
// becomes one that doubles its size:
//
//   scf.for ... iter_args(%x_size = %input_size) -> index {
//     marker(2 * %x_size)
//     scf.yield 2 * %x_size
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SizeSlice.h"

#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Input/SizeFacts.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;

constexpr StringLiteral numberAttrName = "number";

size_t armature::getAllocationNumber(MarkerOp marker) {
  return marker->getAttrOfType<IntegerAttr>(numberAttrName).getInt();
}

static bool isScalar(Type type) { return type.isIntOrIndexOrFloat(); }

/// The types of the values that stand for one of `type` in the slice.
static SmallVector<Type> getPartTypes(Type type) {
  if (auto buffer = dyn_cast<MemRefType>(type))
    return SmallVector<Type>(buffer.getNumDynamicDims(),
                             IndexType::get(type.getContext()));
  return SmallVector<Type>(isScalar(type), type);
}

static SmallVector<Type> getPartTypes(TypeRange types) {
  SmallVector<Type> parts;
  for (Type type : types)
    parts.append(getPartTypes(type));
  return parts;
}

/// The value at `index` of a small buffer that is filled by plain stores, as
/// the shape of a `memref.reshape` is, or null.
static Value findStoredValue(Value buffer, ArrayRef<int64_t> index) {
  if (!isa_and_present<memref::AllocOp, memref::AllocaOp>(
          buffer.getDefiningOp()))
    return nullptr;
  Value found;
  for (OpOperand &use : buffer.getUses()) {
    Operation *user = use.getOwner();
    if (isa<memref::LoadOp, memref::DeallocOp>(user) ||
        (isa<memref::ReshapeOp>(user) && use.getOperandNumber() == 1))
      continue;
    auto store = dyn_cast<memref::StoreOp>(user);
    if (!store || store.getMemref() != buffer ||
        store->getBlock() != buffer.getParentBlock())
      return nullptr;
    auto place = getConstantIntValues(getAsOpFoldResult(store.getIndices()));
    if (!place || (*place == index && std::exchange(found, store.getValue())))
      return nullptr;
  }
  return found;
}

namespace {
class Slicer {
public:
  Slicer(func::FuncOp entry, ArrayRef<Operation *> allocations)
      : b(entry.getLoc(), entry.getContext()) {
    for (Operation *op : allocations) {
      numbers.try_emplace(op, numbers.size());
      while (op != entry && holders.insert(op).second)
        op = op->getParentOp();
    }
  }

  OwningOpRef<func::FuncOp> run(func::FuncOp entry,
                                ArrayRef<SizeArgument> arguments);

private:
  SmallVector<Value> getParts(ValueRange values);
  void setParts(ValueRange values, ValueRange all);
  Value get(OpFoldResult scalar);
  Value getSize(Value buffer, int64_t dim);
  Value findSize(Operation *op, int64_t dim);
  Value createUnknown(Type type);

  void sliceRegions(Operation *op);
  void sliceControlFlow(Operation *op);
  void slice(Operation *op);

  ImplicitLocOpBuilder b;
  DenseMap<Operation *, size_t> numbers;
  /// The allocations and the ops around them.
  DenseSet<Operation *> holders;
  DenseMap<Value, SmallVector<Value>> parts;
  /// The memrefs whose descriptors are arguments of the slice.
  IRMapping descriptors;
  int64_t unknowns = 0;
};
} // namespace

Value Slicer::createUnknown(Type type) {
  auto op = UnknownOp::create(b, type, ValueRange());
  op->setAttr(numberAttrName, b.getIndexAttr(unknowns++));
  return op.getResult(0);
}

SmallVector<Value> Slicer::getParts(ValueRange values) {
  SmallVector<Value> all;
  for (Value value : values) {
    if (auto found = parts.find(value); found != parts.end())
      all.append(found->second);
    else
      for (Type type : getPartTypes(value.getType()))
        all.push_back(createUnknown(type));
  }
  return all;
}

void Slicer::setParts(ValueRange values, ValueRange all) {
  for (Value value : values) {
    size_t count = getPartTypes(value.getType()).size();
    parts[value] = all.take_front(count);
    all = all.drop_front(count);
  }
}

Value Slicer::get(OpFoldResult scalar) {
  if (auto value = dyn_cast<Value>(scalar))
    return getParts(value).front();
  return arith::ConstantIndexOp::create(b, *getConstantIntValue(scalar));
}

Value Slicer::getSize(Value buffer, int64_t dim) {
  if (Value descriptor = descriptors.lookupOrNull(buffer))
    return b.createOrFold<memref::DimOp>(descriptor, dim);
  auto type = dyn_cast<MemRefType>(buffer.getType());
  if (!type || dim < 0 || dim >= type.getRank())
    return createUnknown(b.getIndexType());
  return type.isDynamicDim(dim)
             ? getParts(buffer)[type.getDynamicDimIndex(dim)]
             : arith::ConstantIndexOp::create(b, type.getDimSize(dim));
}

/// A dynamic size of the memref that `op` gives.
Value Slicer::findSize(Operation *op, int64_t dim) {
  unsigned dynamic =
      cast<MemRefType>(op->getResult(0).getType()).getDynamicDimIndex(dim);
  return TypeSwitch<Operation *, Value>(op)
      .Case<memref::AllocOp, memref::AllocaOp>(
          [&](auto alloc) { return get(alloc.getDynamicSizes()[dynamic]); })
      .Case([&](memref::ViewOp view) { return get(view.getSizes()[dynamic]); })
      .Case<memref::CastOp, memref::MemorySpaceCastOp,
            memref::AssumeAlignmentOp>(
          [&](auto) { return getSize(op->getOperand(0), dim); })
      .Case([&](memref::ReinterpretCastOp view) {
        return get(view.getMixedSizes()[dim]);
      })
      .Case([&](memref::SubViewOp view) {
        llvm::SmallBitVector kept = view.getDroppedDims().flip();
        return get(
            view.getMixedSizes()[*std::next(kept.set_bits_begin(), dim)]);
      })
      .Case([&](memref::ExpandShapeOp view) {
        return get(view.getMixedOutputShape()[dim]);
      })
      .Case([&](memref::CollapseShapeOp view) {
        Value product = arith::ConstantIndexOp::create(b, 1);
        ReassociationIndices group = view.getReassociationIndices()[dim];
        for (int64_t member : group)
          product =
              arith::MulIOp::create(b, getSize(view.getSrc(), member), product);
        return product;
      })
      .Case([&](memref::TransposeOp view) {
        return getSize(view.getIn(), view.getPermutation().getDimPosition(dim));
      })
      .Case([&](memref::ReshapeOp view) {
        Value size = findStoredValue(view.getShape(), dim);
        return size ? getValueOrCreateCastToIndexLike(
                          b, b.getLoc(), b.getIndexType(), get(size))
                    : createUnknown(b.getIndexType());
      })
      .Case([&](arith::SelectOp choice) {
        return arith::SelectOp::create(b, get(choice.getCondition()),
                                       getSize(choice.getTrueValue(), dim),
                                       getSize(choice.getFalseValue(), dim));
      })
      .Default([&](auto) { return createUnknown(b.getIndexType()); });
}

/// Slices each block once, where the builder is.
void Slicer::sliceRegions(Operation *op) {
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Operation &nested : block)
        slice(&nested);
}

/// Copies an `scf` op or its terminator, with the parts of each value that it
/// passes on.
void Slicer::sliceControlFlow(Operation *op) {
  OperationState state(op->getLoc(), op->getName(), getParts(op->getOperands()),
                       getPartTypes(op->getResultTypes()), op->getAttrs());
  for (size_t i = 0; i < op->getNumRegions(); ++i)
    state.addRegion();
  Operation *copy = b.create(state);
  OpBuilder::InsertionGuard guard(b);
  for (auto [from, to] : llvm::zip(op->getRegions(), copy->getRegions())) {
    if (from.empty())
      continue;
    SmallVector<Type> types = getPartTypes(from.getArgumentTypes());
    b.createBlock(&to, {}, types, SmallVector(types.size(), b.getLoc()));
    setParts(from.getArguments(), to.getArguments());
    for (Operation &nested : from.front().without_terminator())
      slice(&nested);
    sliceControlFlow(from.front().getTerminator());
  }
  setParts(op->getResults(), copy->getResults());
}

void Slicer::slice(Operation *op) {
  b.setLoc(op->getLoc());
  if (auto found = numbers.find(op); found != numbers.end())
    MarkerOp::create(b, "allocate", TypeRange(), getParts(op->getOperands()))
        ->setAttr(numberAttrName, b.getIndexAttr(found->second));
  // This leaves out nearly all the code of kernels.
  if (!holders.contains(op) && getPartTypes(op->getResultTypes()).empty())
    return;

  if (op->getNumRegions()) {
    if (isa<scf::ForOp, scf::WhileOp, scf::IfOp, scf::IndexSwitchOp>(op))
      return sliceControlFlow(op);
    if (auto streaming = dyn_cast<sme::StreamingOp>(op))
      setParts(streaming.getBody()->getArguments(),
               getParts(streaming.getCaptures()));
    sliceRegions(op);
    if (isa<scf::ExecuteRegionOp, sme::StreamingOp, memref::AllocaScopeOp>(
            op) &&
        op->getRegion(0).hasOneBlock())
      setParts(op->getResults(),
               getParts(op->getRegion(0).front().back().getOperands()));
  } else if (auto dim = dyn_cast<memref::DimOp>(op);
             dim && dim.getConstantIndex()) {
    setParts(dim.getResult(),
             getSize(dim.getSource(), *dim.getConstantIndex()));
  } else if (auto metadata = dyn_cast<memref::ExtractStridedMetadataOp>(op)) {
    for (auto [dim, size] : llvm::enumerate(metadata.getSizes()))
      setParts(size, getSize(metadata.getSource(), dim));
  } else if (auto load = dyn_cast<memref::LoadOp>(op)) {
    auto index = getConstantIntValues(getAsOpFoldResult(load.getIndices()));
    if (Value stored =
            index ? findStoredValue(load.getMemref(), *index) : nullptr)
      setParts(load.getResult(), getParts(stored));
  } else if (auto type = dyn_cast<MemRefType>(op->getResult(0).getType())) {
    // From here on, a size that data gave is at most that of what it slices.
    if (auto view = dyn_cast<memref::SubViewOp>(op);
        view && isa<func::FuncOp>(op->getParentOp()) &&
        op->getParentRegion()->hasOneBlock())
      for (auto [size, dim] : findSlicedSizes(view))
        if (dependsOnData(size))
          setParts(size, Value(arith::MinUIOp::create(
                             b, get(size), getSize(view.getSource(), dim))));
    SmallVector<Value> sizes;
    for (int64_t dim : llvm::seq(type.getRank()))
      if (type.isDynamicDim(dim))
        sizes.push_back(findSize(op, dim));
    setParts(op->getResult(0), sizes);
  } else if (isa<OpaqueOp>(op)) {
    setParts(op->getResults(), getParts(op->getOperands()));
  } else if (isMemoryEffectFree(op) &&
             llvm::all_of(op->getResultTypes(), isScalar) &&
             llvm::is_contained({"affine", "arith", "index", "math", "memref"},
                                op->getName().getDialectNamespace())) {
    IRMapping mapping = descriptors;
    for (Value operand : op->getOperands())
      if (isScalar(operand.getType()))
        mapping.map(operand, get(operand));
      else if (!descriptors.contains(operand))
        return;
    setParts(op->getResults(), b.clone(*op, mapping)->getResults());
  }
}

OwningOpRef<func::FuncOp> Slicer::run(func::FuncOp entry,
                                      ArrayRef<SizeArgument> arguments) {
  auto types = llvm::map_to_vector(arguments, [&](SizeArgument each) -> Type {
    return each.dimension ? b.getIndexType() : each.argument.getType();
  });
  auto function =
      func::FuncOp::create(b, "sizes", b.getFunctionType(types, {}));
  b.setInsertionPointToStart(function.addEntryBlock());
  b.setInsertionPoint(func::ReturnOp::create(b));
  for (auto [each, value] : llvm::zip(arguments, function.getArguments())) {
    if (isScalar(value.getType())) {
      parts[each.argument].push_back(value);
      continue;
    }
    descriptors.map(each.argument, value);
    if (auto type = dyn_cast<MemRefType>(value.getType()))
      for (int64_t dim : llvm::seq(type.getRank()))
        if (type.isDynamicDim(dim))
          parts[each.argument].push_back(getSize(each.argument, dim));
  }
  if (!numbers.empty())
    sliceRegions(entry);
  return function;
}

OwningOpRef<func::FuncOp>
armature::sliceSizes(func::FuncOp entry, ArrayRef<SizeArgument> arguments,
                     ArrayRef<Operation *> allocations) {
  return Slicer(entry, allocations).run(entry, arguments);
}
