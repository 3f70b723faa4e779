// Arranges for state to be updated where it lies.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "InPlaceState.h"

#include "InsertionChains.h"
#include "armature/Bufferize/Lifetime.h"
#include "armature/Bufferize/SelectedRows.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Input/Signature.h"
#include "armature/Walk.h"
#include "mlir/Dialect/Bufferization/IR/BufferizableOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace armature;
using bufferization::MaterializeInDestinationOp;
using bufferization::ToTensorOp;

void armature::createStateWrite(OpBuilder &builder, Location loc, Value value,
                                Value buffer) {
  MaterializeInDestinationOp::create(builder, loc, TypeRange(), value, buffer,
                                     /*restrict=*/false, /*writable=*/true)
      ->setAttr(stateAttrName, builder.getUnitAttr());
}

template <typename Op>
static SmallVector<Op> findWrites(Operation *root) {
  SmallVector<Op> writes;
  root->walk([&](Op op) {
    if (op->hasAttr(stateAttrName))
      writes.push_back(op);
  });
  return writes;
}

/// Whether a load and a store are all that is made of the global's address.
static bool isPlainAccess(memref::GetGlobalOp address) {
  return llvm::all_of(address->getUsers(), [](Operation *user) {
    auto load = dyn_cast<ToTensorOp>(user);
    auto store = dyn_cast<MaterializeInDestinationOp>(user);
    return (load && !load.getRestrict()) || (store && !store.getRestrict());
  });
}

/// Whether a view of a global could be used where `block` has ended, or a
/// callee could reach the global.
static bool losesSight(Block &block) {
  return !block.mightHaveTerminator() || !block.getParent()->hasOneBlock() ||
         !isa<func::FuncOp, scf::ForOp, scf::IfOp>(block.getParentOp()) ||
         llvm::any_of(block.back().getOperandTypes(),
                      llvm::IsaPred<ShapedType>) ||
         containsOp(block.getParentOp(), [](CallOpInterface call) {
           return !call->hasAttr(customOpAttrName);
         });
}

/// `accesses` are the block's loads and stores of one global, in order.
static void promote(Block &block, memref::GetGlobalOp address,
                    ArrayRef<Operation *> accesses) {
  IRRewriter rewriter(accesses.front());
  Value buffer = rewriter.clone(*address)->getResult(0), current;
  std::optional<Location> stored;
  bool stores =
      llvm::any_of(accesses, llvm::IsaPred<MaterializeInDestinationOp>);
  for (Operation *access : accesses) {
    rewriter.setInsertionPoint(access);
    if (auto store = dyn_cast<MaterializeInDestinationOp>(access)) {
      current = store.getSource();
      stored = store.getLoc();
      store.erase();
      continue;
    }
    Type type = access->getResult(0).getType();
    if (!current)
      current = ToTensorOp::create(rewriter, access->getLoc(), type, buffer,
                                   /*restrict=*/true, /*writable=*/stores);
    rewriter.replaceOp(access, rewriter.createOrFold<tensor::CastOp>(
                                   access->getLoc(), type, current));
  }
  rewriter.setInsertionPoint(block.getTerminator());
  if (stored)
    createStateWrite(rewriter, *stored, current, buffer);
}

void armature::promoteGlobalsToState(ModuleOp module) {
  llvm::MapVector<Attribute, SmallVector<memref::GetGlobalOp>> addresses;
  module.walk([&](memref::GetGlobalOp address) {
    addresses[address.getNameAttr()].push_back(address);
  });
  SymbolTable symbols(module);
  for (auto &[name, all] : addresses) {
    if (!llvm::all_of(all, isPlainAccess))
      continue;
    // A caller in C may pass a public global as an argument.
    bool isPublic =
        symbols.lookup<memref::GlobalOp>(all.front().getName()).isPublic();
    auto mayBePassed = [&](Operation *access) {
      auto function = access->getParentOfType<FunctionOpInterface>();
      return isPublic && llvm::any_of(function.getArguments(), [&](auto value) {
               return !value.getType().isIntOrIndexOrFloat() &&
                      !function.getArgAttr(value.getArgNumber(), bareAttrName);
             });
    };
    llvm::MapVector<Block *, SmallVector<Operation *>> blocks;
    for (memref::GetGlobalOp address : all)
      for (Operation *access : address->getUsers())
        blocks[access->getBlock()].push_back(access);
    for (auto &[block, accesses] : blocks) {
      auto isInside = [block = block](Block *other) {
        return other != block &&
               block->findAncestorOpInBlock(*other->getParentOp());
      };
      if (llvm::none_of(accesses, llvm::IsaPred<ToTensorOp>) ||
          mayBePassed(accesses.front()) ||
          llvm::any_of(blocks.keys(), isInside) || losesSight(*block))
        continue;
      llvm::sort(accesses, [](Operation *a, Operation *b) {
        return a->isBeforeInBlock(b);
      });
      promote(*block, all.front(), accesses);
    }
  }
}

/// The tensor that holds the state until `write`, if anything reads it.
static ToTensorOp findOld(MaterializeInDestinationOp write) {
  for (Operation *user : write.getDest().getUsers())
    if (auto old = dyn_cast<ToTensorOp>(user))
      return old;
  return nullptr;
}

/// Whether `tensor` may lie in the buffer of `old`.
static bool mayLieIn(Value tensor, Value old) {
  bufferization::BufferizationOptions options;
  bufferization::AnalysisState state(options);
  SetVector<Value> sources;
  sources.insert(tensor);
  for (size_t next = 0; next < sources.size(); ++next) {
    Value source = sources[next];
    // This cannot tell what a loop's argument holds.
    if (isa<BlockArgument>(source) || source == old)
      return true;
    for (auto alias : state.getAliasingOpOperands(source))
      sources.insert(alias.opOperand->get());
  }
  return false;
}

/// The inputs that `op` reads element for element as it overwrites `init`.
static SmallVector<OpOperand *> findTwins(linalg::LinalgOp op,
                                          OpOperand *init) {
  return llvm::filter_to_vector(
      op.getDpsInputOperands(), [&](OpOperand *input) {
        return input->get().getType() == init->get().getType() &&
               op.getMatchingIndexingMap(input) ==
                   op.getMatchingIndexingMap(init);
      });
}

/// Makes the chain of ops that ends in `value` work in `old`, if it comes from
/// there by updates, reshapes and elementwise ops.
static bool updateInPlace(Value value, Value old, DenseSet<Value> &seen) {
  SmallVector<Value> chain = findUpdateChain(value);
  if (chain.back() == old)
    return true;
  if (chain.size() < 2 || !seen.insert(chain.back()).second)
    return false;
  // An init that is overwritten has given way to an empty tensor of its own.
  auto result = dyn_cast<OpResult>(chain.end()[-2]);
  auto op = dyn_cast<linalg::LinalgOp>(result.getOwner());
  if (!op || !overwrites(op, op.getDpsInitOperand(result.getResultNumber())))
    return false;
  OpOperand *init = op.getDpsInitOperand(result.getResultNumber());
  for (OpOperand *twin : findTwins(op, init)) {
    if (!updateInPlace(twin->get(), old, seen))
      continue;
    init->set(twin->get());
    computeSelectedRowsOnly(op, twin);
    return true;
  }
  return false;
}

/// Computes a state that owes nothing to the place of the old one in that
/// place, if the old one is dead by then.
static void overwriteOld(MaterializeInDestinationOp write, ToTensorOp old) {
  SmallVector<Value> chain = findUpdateChain(write.getSource());
  Operation *first =
      chain.size() < 2 ? nullptr : chain.end()[-2].getDefiningOp();
  if (!first || !chain.back().getDefiningOp<tensor::EmptyOp>() ||
      !isa<linalg::LinalgOp, ContractionOp>(first) ||
      first->getBlock() != old->getBlock() || !old->isBeforeInBlock(first) ||
      chain.back().getType() != old.getType() ||
      !cast<ShapedType>(old.getType()).hasStaticShape())
    return;
  auto result = cast<OpResult>(chain.end()[-2]);
  cast<DestinationStyleOpInterface>(first).getTiedOpOperand(result)->set(old);
}

/// Updates in place each slice that is taken out of the state and put back. It
/// goes back as late as can be, since the analysis does not see that this
/// leaves it whole for those who still read it.
static void updateSlicesInPlace(Value state) {
  for (Value step : findUpdateChain(state)) {
    auto op = step.getDefiningOp<tensor::InsertSliceOp>();
    if (!op)
      continue;
    auto slices =
        llvm::filter_to_vector(op.getDest().getUsers(), [&](Operation *user) {
          auto slice = dyn_cast<tensor::ExtractSliceOp>(user);
          return slice && slice.isSameAs(op, std::equal_to<>());
        });
    if (llvm::none_of(slices, [&](Operation *slice) {
          DenseSet<Value> seen;
          return updateInPlace(op.getSource(), slice->getResult(0), seen);
        }))
      continue;
    // All updates precede the writes.
    Operation *first = op;
    while (first->getNextNode() && !first->hasAttr(stateAttrName))
      first = first->getNextNode();
    for (Operation *user : op->getUsers())
      if (Operation *top = op->getBlock()->findAncestorOpInBlock(*user);
          top && top->isBeforeInBlock(first))
        first = top;
    op->moveBefore(first);
  }
}

void armature::reuseOldState(Operation *root) {
  for (auto write : findWrites<MaterializeInDestinationOp>(root)) {
    ToTensorOp old = findOld(write);
    if (!old || !old.getWritable())
      continue;
    // A call whose output turns out too small is repeated.
    if (llvm::any_of(old->getBlock()->getOps<cf::AssertOp>(), [&](auto check) {
          return check->hasAttr(lateCheckAttrName);
        })) {
      old.setWritable(false);
      continue;
    }
    DenseSet<Value> seen;
    if (updateInPlace(write.getSource(), old, seen))
      updateSlicesInPlace(write.getSource());
    else
      overwriteOld(write, old);
  }
}

static void createCopy(ImplicitLocOpBuilder &b, Value tensor, Value buffer) {
  BaseMemRefType type = bufferization::getMemRefTypeWithFullyDynamicLayout(
      cast<TensorType>(tensor.getType()));
  Value source =
      bufferization::ToBufferOp::create(b, type, tensor, /*read_only=*/true);
  memref::CopyOp::create(b, source, buffer)
      ->setAttr(stateAttrName, b.getUnitAttr());
}

void armature::lowerStateWrites(Operation *root) {
  for (auto write : findWrites<MaterializeInDestinationOp>(root)) {
    // Insertions that only the write sees become writes of their own. They then
    // come after every read of the old state.
    ToTensorOp old = findOld(write);
    Value whole = write.getSource(), buffer = write.getDest();
    SmallVector<tensor::InsertSliceOp> last;
    if (old && findUpdateChain(whole).back() == old)
      for (tensor::InsertSliceOp op;
           (op = whole.getDefiningOp<tensor::InsertSliceOp>()) &&
           whole.hasOneUse() && !mayLieIn(op.getSource(), old);
           whole = op.getDest())
        last.push_back(op);
    ImplicitLocOpBuilder b(write.getLoc(), write);
    createCopy(b, whole, buffer);
    for (tensor::InsertSliceOp op : llvm::reverse(last)) {
      b.setLoc(op.getLoc());
      createCopy(b, op.getSource(), createInsertedView(b, op, buffer));
    }
    write.erase();
    for (tensor::InsertSliceOp op : last)
      op.erase();
  }
}

/// Whether `view` is `buffer` again, after casts, reshapes, and the loops and
/// branches that pass it on. Where `view` has the same shape, so is a slice.
static bool isSameBuffer(Value view, Value buffer, DenseSet<Value> &assumed) {
  if (view == buffer || !assumed.insert(view).second)
    return true;
  if (isa_and_present<memref::CastOp, memref::CollapseShapeOp,
                      memref::ExpandShapeOp, memref::SubViewOp>(
          view.getDefiningOp()))
    return isSameBuffer(view.getDefiningOp()->getOperand(0), buffer, assumed);
  auto branch = dyn_cast<RegionBranchOpInterface>(
      isa<OpResult>(view) ? view.getDefiningOp()
                          : view.getParentBlock()->getParentOp());
  RegionBranchInverseSuccessorMapping inflows;
  if (branch)
    branch.getSuccessorInputOperandMapping(inflows);
  return inflows.contains(view) &&
         llvm::all_of(inflows[view], [&](OpOperand *inflow) {
           return isSameBuffer(inflow->get(), buffer, assumed);
         });
}

void armature::orderStateWrites(
    Operation *root,
    function_ref<Value(OpBuilder &, Location, MemRefType, ValueRange)>
        allocate) {
  llvm::MapVector<Block *, SmallVector<memref::CopyOp>> blocks;
  for (auto write : findWrites<memref::CopyOp>(root)) {
    write->removeAttr(stateAttrName);
    DenseSet<Value> assumed;
    if (isSameBuffer(write.getSource(), write.getTarget(), assumed))
      write.erase();
    else
      blocks[write->getBlock()].push_back(write);
  }
  for (auto &[block, writes] : blocks) {
    // A bufferization's own copy of a source may lie among the writes.
    DenseSet<Value> overwritten;
    for (memref::CopyOp write : writes) {
      write->moveBefore(block->getTerminator());
      overwritten.insert_range(
          findFlow(memref::skipViewLikeOps(write.getTarget())).aliases);
    }
    OpBuilder builder(writes.front());
    for (memref::CopyOp write : writes) {
      Value source = write.getSource();
      if (!overwritten.contains(source))
        continue;
      Location loc = write.getLoc();
      auto type = cast<MemRefType>(source.getType());
      auto [shape, sizes] =
          decomposeMixedValues(memref::getMixedSizes(builder, loc, source));
      Value copy = allocate(
          builder, loc, MemRefType::get(shape, type.getElementType()), sizes);
      memref::CopyOp::create(builder, loc, source, copy);
      write.getSourceMutable().assign(copy);
    }
  }
}
