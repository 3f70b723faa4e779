// Takes handles out of control flow, since an instruction names its tile.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileLiveness.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SME/Transforms/Forwarding.h"
#include "mlir/Analysis/Liveness.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/ADT/MapVector.h"

namespace armature::sme {

/// Gives each choice between handles a place for the code of either side.
static void exposeEdges(FunctionOpInterface function) {
  IRRewriter b(function.getContext());
  function.walk([&](arith::SelectOp op) {
    if (!isHandle(op.getType()))
      return;
    auto yield = [](Value handle) {
      return [=](OpBuilder &b, Location loc) {
        scf::YieldOp::create(b, loc, handle);
      };
    };
    b.setInsertionPoint(op);
    b.replaceOpWithNewOp<scf::IfOp>(op, op.getCondition(),
                                    yield(op.getTrueValue()),
                                    yield(op.getFalseValue()));
  });
  function.walk([&](BranchOpInterface op) {
    SmallPtrSet<Block *, 2> seen;
    for (BlockOperand &edge : op->getBlockOperands()) {
      Block *target = edge.get();
      if (seen.insert(target).second ||
          llvm::none_of(target->getArgumentTypes(), isHandle))
        continue;
      Block *between = b.createBlock(
          target, target->getArgumentTypes(),
          SmallVector<Location>(target->getNumArguments(), op.getLoc()));
      cf::BranchOp::create(b, op.getLoc(), target, between->getArguments());
      edge.set(between);
    }
  });
}

namespace {
/// A merge is a block argument or a region result of handle type. Its roots are
/// the handles, made by ops, that can reach it.
class HandleResolver {
public:
  explicit HandleResolver(FunctionOpInterface function);
  LogicalResult run(Ownership ownership);

private:
  bool hasRootsInScope(Value merge);
  bool givesUpTile(const Forwarding &edge, const Liveness &liveness);
  void passByCopy(ArrayRef<Forwarding> edges);
  void passByNumber(Value merge);
  void removeMerges(bool numbered);
  Value getRootNumber(OpBuilder &b, Value root);

  FunctionOpInterface function;
  SmallVector<Forwarding> forwardings;
  llvm::MapVector<Value, llvm::SmallSetVector<Value, 2>> roots;
  DenseMap<Value, int64_t> rootNumbers;
  DominanceInfo dominance;
};
} // namespace

HandleResolver::HandleResolver(FunctionOpInterface function)
    : function(function), forwardings(collectForwardings(function, isHandle)) {
  for (const Forwarding &edge : forwardings)
    roots[edge.input];
  for (bool changed = true; std::exchange(changed, false);)
    for (const Forwarding &edge : forwardings) {
      Value source = edge.operand->get();
      if (!roots.contains(source))
        changed |= roots[edge.input].insert(source);
      else if (source != edge.input)
        changed |= roots[edge.input].set_union(roots[source]);
    }
}

bool HandleResolver::hasRootsInScope(Value merge) {
  Operation *at = merge.getDefiningOp();
  return llvm::all_of(roots[merge], [&](Value root) {
    return dominance.properlyDominates(
        root, at ? at : &merge.getParentBlock()->front());
  });
}

/// Whether the tile that `edge` passes on is never reached by its old name.
bool HandleResolver::givesUpTile(const Forwarding &edge,
                                 const Liveness &liveness) {
  Value source = edge.operand->get();
  return isa<TileType>(source.getType()) &&
         isLastUse(*edge.operand, liveness) &&
         (roots.contains(source) ||
          isa_and_nonnull<AllocTileOp>(getPrivateStorage(source)));
}

/// Each edge copies into a tile of the merge, and the merge copies out of it,
/// so that handles may trade places. Coalescing removes the needless copies.
void HandleResolver::passByCopy(ArrayRef<Forwarding> edges) {
  llvm::EquivalenceClasses<Value> sharing;
  DenseMap<OpOperand *, Value> firstInputs;
  for (const Forwarding &edge : edges)
    sharing.unionSets(
        firstInputs.try_emplace(edge.operand, edge.input).first->second,
        edge.input);

  OpBuilder b(function.getContext());
  DenseMap<Value, Value> carriers;
  llvm::SetVector<Value> merges;
  for (const Forwarding &edge : edges) {
    merges.insert(edge.input);
    Operation *op = edge.operand->getOwner();
    Value &carrier = carriers[sharing.getLeaderValue(edge.input)];
    if (!carrier) {
      b.setInsertionPointToStart(
          &op->getParentWithTrait<OpTrait::IsIsolatedFromAbove>()
               ->getRegion(0)
               .front());
      carrier = AllocTileOp::create(b, op->getLoc(),
                                    cast<TileType>(edge.input.getType()));
    }
    b.setInsertionPoint(op);
    if (firstInputs[edge.operand] == edge.input)
      CopyOp::create(b, op->getLoc(), edge.operand->get(), carrier);
  }
  for (Value merge : merges) {
    b.setInsertionPointAfterValue(merge);
    Value tile =
        AllocTileOp::create(b, merge.getLoc(), cast<TileType>(merge.getType()));
    merge.replaceAllUsesWith(tile);
    CopyOp::create(b, merge.getLoc(), carriers[sharing.getLeaderValue(merge)],
                   tile);
  }
}

Value HandleResolver::getRootNumber(OpBuilder &b, Value root) {
  return arith::ConstantIndexOp::create(
      b, root.getLoc(),
      rootNumbers.try_emplace(root, rootNumbers.size()).first->second);
}

/// Repeats each op on `merge` for each root, under a test of the root's number.
void HandleResolver::passByNumber(Value merge) {
  for (Operation *user :
       llvm::SetVector<Operation *>(llvm::from_range, merge.getUsers())) {
    if (isForwarder(user))
      continue;
    ImplicitLocOpBuilder b(user->getLoc(), user);
    Value number =
        UnrealizedConversionCastOp::create(b, b.getIndexType(), merge)
            .getResult(0);
    for (Value root : llvm::drop_end(roots[merge])) {
      Value isRoot = arith::CmpIOp::create(b, arith::CmpIPredicate::eq, number,
                                           getRootNumber(b, root));
      auto branch =
          scf::IfOp::create(b, user->getResultTypes(), isRoot,
                            /*addThenBlock=*/true, /*addElseBlock=*/true);
      user->replaceAllUsesWith(branch);
      b.setInsertionPointToStart(branch.thenBlock());
      Operation *clone = b.clone(*user);
      clone->replaceUsesOfWith(merge, root);
      scf::YieldOp::create(b, clone->getResults());
      b.setInsertionPointToStart(branch.elseBlock());
      user->moveBefore(scf::YieldOp::create(b, user->getResults()));
      b.setInsertionPoint(user);
    }
    user->replaceUsesOfWith(merge, roots[merge].back());
  }
}

/// Drops the merges, or if `numbered`, has them carry the numbers of roots.
void HandleResolver::removeMerges(bool numbered) {
  IRRewriter b(function.getContext());
  expandForwardedValues(function,
                        [&](Type type) -> std::optional<SmallVector<Type>> {
                          if (!isHandle(type))
                            return std::nullopt;
                          return SmallVector<Type>(numbered, b.getIndexType());
                        });
  SmallVector<Operation *> joins;
  function.walk([&](UnrealizedConversionCastOp cast) {
    if (llvm::any_of(cast.getResultTypes(), isHandle))
      joins.push_back(cast);
    if (llvm::none_of(cast.getOperandTypes(), isHandle))
      return;
    auto join = cast.getOperand(0).getDefiningOp<UnrealizedConversionCastOp>();
    b.setInsertionPoint(cast);
    b.replaceOp(cast, join ? join.getOperand(0)
                           : getRootNumber(b, cast.getOperand(0)));
  });
  for (Operation *join : joins)
    if (join->use_empty())
      join->erase();
}

LogicalResult HandleResolver::run(Ownership ownership) {
  if (forwardings.empty())
    return success();
  DenseSet<Value> constant;
  for (auto &[merge, reaching] : roots)
    if (reaching.size() == 1 && hasRootsInScope(merge)) {
      constant.insert(merge);
      merge.replaceAllUsesWith(reaching.front());
    }
  llvm::erase_if(forwardings, [&](const Forwarding &edge) {
    return constant.contains(edge.input);
  });

  // Merges that feed each other are passed in the same way.
  llvm::EquivalenceClasses<Value> groups;
  for (const Forwarding &edge : forwardings)
    groups.unionSets(edge.input, roots.contains(edge.operand->get())
                                     ? edge.operand->get()
                                     : edge.input);
  DenseSet<Value> aliased;
  if (ownership == Ownership::Unknown && !forwardings.empty()) {
    Liveness liveness(function);
    for (const Forwarding &edge : forwardings)
      if (!givesUpTile(edge, liveness))
        aliased.insert(groups.getLeaderValue(edge.input));
  }
  auto isAliased = [&](Value merge) {
    return !constant.contains(merge) &&
           aliased.contains(groups.getLeaderValue(merge));
  };
  auto numbered =
      llvm::filter_to_vector(llvm::make_first_range(roots), isAliased);
  for (Value merge : numbered)
    if (!isa<TileType>(merge.getType()) || !hasRootsInScope(merge))
      return emitError(merge.getLoc())
             << "cannot tell which part of ZA this handle names; allocate what "
                "it may name before the control flow that chooses, and choose "
                "among tiles, not arrays";

  for (Value merge : numbered)
    passByNumber(merge);
  llvm::erase_if(forwardings,
                 [&](const Forwarding &edge) { return isAliased(edge.input); });
  passByCopy(forwardings);
  removeMerges(!numbered.empty());
  return success();
}

LogicalResult resolveHandles(FunctionOpInterface function,
                             Ownership ownership) {
  exposeEdges(function);
  return HandleResolver(function).run(ownership);
}

} // namespace armature::sme
