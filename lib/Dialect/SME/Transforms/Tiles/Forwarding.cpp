// Finds and retypes the values that branches and region ops forward.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/Transforms/Forwarding.h"

#include "mlir/Analysis/Liveness.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/Interfaces/ControlFlowInterfaces.h"

namespace armature::sme {

static bool isRegionForwarder(Operation *op) {
  return isa<RegionBranchOpInterface>(op) &&
         !op->hasTrait<OpTrait::AttrSizedOperandSegments>();
}

bool isForwarder(Operation *op) {
  return isa<BranchOpInterface>(op) || isRegionForwarder(op) ||
         (isa<RegionBranchTerminatorOpInterface>(op) &&
          isRegionForwarder(op->getParentOp()));
}

SmallVector<Forwarding> collectForwardings(FunctionOpInterface function,
                                           function_ref<bool(Type)> filter) {
  SmallVector<Forwarding> found;
  function.walk([&](Operation *op) {
    auto accepts = [&](Type type) { return filter(type); };
    if (llvm::none_of(op->getOperandTypes(), accepts) || !isForwarder(op))
      return;
    if (auto branch = dyn_cast<BranchOpInterface>(op)) {
      for (OpOperand &operand : op->getOpOperands())
        if (auto input =
                branch.getSuccessorBlockArgument(operand.getOperandNumber());
            input && filter(input->getType()))
          found.push_back({&operand, *input});
      return;
    }
    RegionBranchSuccessorMapping inputs;
    if (auto terminator = dyn_cast<RegionBranchTerminatorOpInterface>(op))
      cast<RegionBranchOpInterface>(op->getParentOp())
          .getSuccessorOperandInputMapping(inputs,
                                           RegionBranchPoint(terminator));
    else
      cast<RegionBranchOpInterface>(op).getSuccessorOperandInputMapping(
          inputs, RegionBranchPoint::parent());
    for (OpOperand &operand : op->getOpOperands())
      if (filter(operand.get().getType()))
        for (Value input : inputs.lookup(&operand))
          found.push_back({&operand, input});
  });
  return found;
}

static SmallVector<Value> splitOperands(Operation *op, ValueRange operands,
                                        TypeExpansion expand) {
  OpBuilder b(op);
  SmallVector<Value> pieces;
  for (Value operand : operands) {
    std::optional<SmallVector<Type>> types = expand(operand.getType());
    if (!types)
      pieces.push_back(operand);
    else if (!types->empty())
      llvm::append_range(pieces, UnrealizedConversionCastOp::create(
                                     b, op->getLoc(), *types, operand)
                                     .getResults());
  }
  return pieces;
}

static void joinInto(OpBuilder &b, Value whole, ValueRange pieces) {
  if (!whole.use_empty())
    whole.replaceAllUsesWith(UnrealizedConversionCastOp::create(
                                 b, whole.getLoc(), whole.getType(), pieces)
                                 .getResult(0));
}

static void expandArguments(Block &block, TypeExpansion expand) {
  auto b = OpBuilder::atBlockBegin(&block);
  for (unsigned i : llvm::reverse(llvm::seq(block.getNumArguments()))) {
    BlockArgument whole = block.getArgument(i);
    std::optional<SmallVector<Type>> types = expand(whole.getType());
    if (!types)
      continue;
    SmallVector<Value> pieces;
    for (auto [n, type] : llvm::enumerate(*types))
      pieces.push_back(block.insertArgument(i + 1 + n, type, whole.getLoc()));
    joinInto(b, whole, pieces);
    block.eraseArgument(i);
  }
}

static void expandResults(Operation *op, TypeExpansion expand) {
  if (llvm::none_of(op->getResultTypes(),
                    [&](Type type) { return expand(type).has_value(); }))
    return;
  OperationState state(op->getLoc(), op->getName());
  state.addOperands(op->getOperands());
  state.addAttributes(op->getAttrDictionary().getValue());
  for (Type type : op->getResultTypes())
    state.addTypes(expand(type).value_or(SmallVector<Type>{type}));
  for (Region &region : op->getRegions())
    state.addRegion()->takeBody(region);

  OpBuilder b(op);
  ValueRange results = b.create(state)->getResults();
  for (Value whole : op->getResults()) {
    std::optional<SmallVector<Type>> types = expand(whole.getType());
    if (types)
      joinInto(b, whole, results.take_front(types->size()));
    else
      whole.replaceAllUsesWith(results.front());
    results = results.drop_front(types ? types->size() : 1);
  }
  op->erase();
}

void expandForwardedValues(FunctionOpInterface function, TypeExpansion expand) {
  SmallVector<Operation *> forwarders;
  function.walk([&](Operation *op) {
    if (isForwarder(op))
      forwarders.push_back(op);
  });
  for (Operation *op : forwarders) {
    auto branch = dyn_cast<BranchOpInterface>(op);
    if (!branch) {
      op->setOperands(splitOperands(op, op->getOperands(), expand));
      continue;
    }
    for (unsigned i : llvm::seq(op->getNumSuccessors())) {
      SuccessorOperands operands = branch.getSuccessorOperands(i);
      operands.getMutableForwardedOperands().assign(
          splitOperands(op, operands.getForwardedOperands(), expand));
    }
  }
  function.walk([&](Block *block) {
    if (!block->isEntryBlock() || isRegionForwarder(block->getParentOp()))
      expandArguments(*block, expand);
  });
  for (Operation *op : forwarders)
    expandResults(op, expand);
}

bool isLastUse(OpOperand &use, const Liveness &liveness) {
  Value value = use.get();
  Operation *user = use.getOwner();
  // Operands bound for different successors are on different paths.
  auto branch = dyn_cast<BranchOpInterface>(user);
  auto successorOf = [&](OpOperand &operand) -> Block * {
    if (!branch)
      return nullptr;
    auto input = branch.getSuccessorBlockArgument(operand.getOperandNumber());
    return input ? input->getOwner() : nullptr;
  };
  for (OpOperand &other : value.getUses())
    if (&other != &use &&
        (other.getOwner() == user ? successorOf(other) == successorOf(use)
                                  : user->isAncestor(other.getOwner())))
      return false;

  for (;; user = user->getParentOp()) {
    if (!liveness.isDeadAfter(value, user))
      return false;
    Region *region = user->getParentRegion();
    if (region == value.getParentRegion())
      return true;
    // Leaving the region must leave its op, as in a conditional.
    auto parent = dyn_cast<RegionBranchOpInterface>(region->getParentOp());
    if (!parent || parent.hasLoop())
      return false;
  }
}

} // namespace armature::sme
