// Turns the slice of an entry's sizes into code that sizes its workspace.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SizeProgram.h"

#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Lifetime.h"
#include "armature/Bufferize/Workspace.h"
#include "armature/Dialect/Division.h"
#include "armature/Input/Signature.h"
#include "mlir/Conversion/AffineToStandard/AffineToStandard.h"
#include "mlir/Dialect/Affine/Transforms/Transforms.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Index/IR/IndexOps.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Dominance.h"
#include "mlir/Transforms/CSE.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"
#include "mlir/Transforms/LoopInvariantCodeMotionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;

/// Whether no loop or branch decides if `op` runs.
static bool alwaysRuns(Operation *op) {
  for (; !isa<func::FuncOp>(op); op = op->getParentOp())
    if (!op->getBlock()->isEntryBlock() ||
        !isa<func::FuncOp, scf::ExecuteRegionOp>(op->getParentOp()))
      return false;
  return true;
}

static SmallVector<SizeArgument> findSizeArguments(func::FuncOp entry) {
  SmallVector<SizeArgument> arguments;
  for (auto [type, argument] :
       llvm::zip(getSignature(entry).type.getInputs(), entry.getArguments())) {
    if (!isSizeArgument(type))
      continue;
    auto tensor = dyn_cast<RankedTensorType>(type);
    if (!tensor)
      arguments.push_back({argument, std::nullopt});
    else
      for (int64_t dim : llvm::seq(tensor.getRank()))
        if (tensor.isDynamicDim(dim))
          arguments.push_back({argument, dim});
  }
  return arguments;
}

/// The program has none of the entry's assertions, and takes branches that the
/// entry does not, so it may meet a divisor of zero.
static void guardDivision(Operation *op) {
  if (!dividesIntegers(op) &&
      !isa<index::DivSOp, index::DivUOp, index::RemSOp, index::RemUOp,
           index::CeilDivSOp, index::CeilDivUOp, index::FloorDivSOp>(op))
    return;
  ImplicitLocOpBuilder b(op->getLoc(), op);
  Value divisor = op->getOperand(1);
  Value zero = arith::ConstantOp::create(b, b.getZeroAttr(divisor.getType()));
  Value one = arith::ConstantOp::create(b, b.getOneAttr(divisor.getType()));
  Value isZero =
      arith::CmpIOp::create(b, arith::CmpIPredicate::eq, divisor, zero);
  op->setOperand(1, arith::SelectOp::create(b, isZero, one, divisor));
}

SizeProgram::SizeProgram(func::FuncOp entry, ArrayRef<Buffer *> group)
    : entry(entry), arguments(findSizeArguments(entry)),
      dynamic(llvm::filter_to_vector(
          group, [](Buffer *buffer) { return !buffer->isBounded; })) {
  program = sliceSizes(
      entry, arguments,
      llvm::map_to_vector(dynamic, std::mem_fn(&Buffer::allocation)));
  if (dynamic.empty())
    return;
  known.insert_range(dynamic);
  // A size that a loop or a branch passes on unchanged stops depending on it.
  simplify();
  removeUnknowns();

  // A loop need not run for a buffer that has one size on all its trips.
  program->walk(guardDivision);
  program->walk([](LoopLikeOpInterface loop) {
    moveLoopInvariantCode(
        loop.getLoopRegions(),
        [&](Value value, Region *) {
          return loop.isDefinedOutsideOfLoop(value);
        },
        [](Operation *, Region *) { return true; },
        [&](Operation *op, Region *) { loop.moveOutOfLoop(op); });
  });
}

/// Replaces each value that loops and branches only ever pass around with the
/// one that went in. Returns whether there was any.
static bool bypassControlFlow(func::FuncOp program) {
  RegionBranchInverseSuccessorMapping inflows;
  SmallVector<Value> merges;
  program.walk([&](RegionBranchOpInterface op) {
    RegionBranchInverseSuccessorMapping own;
    op.getSuccessorInputOperandMapping(own);
    inflows.insert_range(own);
    llvm::append_range(merges, op->getResults());
    for (Region &region : op->getRegions())
      llvm::append_range(merges, region.getArguments());
  });
  DominanceInfo dominance;
  bool changed = false;
  for (Value merge : merges) {
    Operation *owner = isa<OpResult>(merge)
                           ? merge.getDefiningOp()
                           : merge.getParentBlock()->getParentOp();
    SetVector<Value> reached;
    SmallVector<Value> sources;
    reached.insert(merge);
    for (size_t next = 0; next < reached.size(); ++next) {
      Value value = reached[next];
      if (!inflows.contains(value) || dominance.properlyDominates(value, owner))
        sources.push_back(value);
      else
        for (OpOperand *inflow : inflows[value])
          reached.insert(inflow->get());
    }
    if (sources.size() == 1 && !merge.use_empty() &&
        dominance.properlyDominates(sources[0], owner)) {
      merge.replaceAllUsesWith(sources[0]);
      changed = true;
    }
  }
  return changed;
}

void SizeProgram::simplify() {
  MLIRContext *context = entry.getContext();
  RewritePatternSet all(context);
  for (RegisteredOperationName op : context->getRegisteredOperations())
    if (isa<arith::ArithDialect, scf::SCFDialect>(op.getDialect()))
      op.getCanonicalizationPatterns(all, context);
  populateAffineToStdConversionPatterns(all);
  affine::populateAffineExpandIndexOpsPatterns(all);
  FrozenRewritePatternSet patterns(std::move(all));
  IRRewriter rewriter(context);
  for (bool changed = true; std::exchange(changed, false);) {
    (void)applyPatternsGreedily(*program, patterns);
    DominanceInfo dominance;
    eliminateCommonSubExpressions(rewriter, dominance, *program, &changed);
    changed |= bypassControlFlow(*program);
  }
}

/// Finds all that data decides: values, and the loops and branches.
static void findUndecided(func::FuncOp program, SetVector<Value> &values,
                          SetVector<Operation *> &control) {
  program.walk([&](UnknownOp op) { values.insert_range(op.getResults()); });
  for (size_t next = 0; next < values.size(); ++next) {
    for (OpOperand &use : Value(values[next]).getUses()) {
      SmallVector<Value> forwarded = getForwardedValues(use);
      values.insert_range(forwarded);
      if (!forwarded.empty())
        continue;
      Operation *user = use.getOwner();
      if (user->hasTrait<OpTrait::IsTerminator>())
        user = user->getParentOp();
      values.insert_range(user->getResults());
      for (Region &region : user->getRegions()) {
        control.insert(user);
        values.insert_range(region.getArguments());
      }
    }
  }
}

namespace {
/// Builds upper bounds of sizes that data has a part in, such as the larger of
/// the two that a branch may yield.
class BoundBuilder {
public:
  BoundBuilder(MarkerOp marker, const SetVector<Value> &undecided,
               const SetVector<Operation *> &control)
      : b(marker.getLoc(), marker), undecided(undecided), control(control) {}

  /// `original` is the size in the entry. Returns null if there is no bound.
  Value build(Value size, Value original) {
    if (Value bound = build(size))
      return bound;
    // The size of a tile has such a bound. That of a narrow integer would
    // waste memory.
    constexpr uint64_t largestTile = 1024;
    std::optional<uint64_t> most = getUpperBound(original);
    return most && *most <= largestTile
               ? arith::ConstantIndexOp::create(b, *most)
               : Value();
  }

private:
  Value build(Value value) {
    if (!undecided.contains(value))
      return value;
    if (auto found = bounds.find(value); found != bounds.end())
      return found->second;
    Value bound =
        isa<OpResult>(value) ? derive(cast<OpResult>(value)) : nullptr;
    return bounds[value] = bound;
  }

  template <typename Op>
  Value combine(Value lhs, Value rhs) {
    lhs = build(lhs);
    rhs = build(rhs);
    return lhs && rhs ? b.createOrFold<Op>(lhs, rhs) : nullptr;
  }

  Value derive(OpResult result) {
    return TypeSwitch<Operation *, Value>(result.getOwner())
        .Case([&](scf::IfOp op) -> Value {
          // What such a branch defines will come to lie in front of it.
          if (!control.contains(op))
            return nullptr;
          unsigned number = result.getResultNumber();
          return combine<arith::MaxSIOp>(op.thenYield().getOperand(number),
                                         op.elseYield().getOperand(number));
        })
        .Case([&](arith::SelectOp op) {
          return combine<arith::MaxSIOp>(op.getTrueValue(), op.getFalseValue());
        })
        .Case<arith::AddIOp, arith::MaxSIOp>([&](auto op) {
          return combine<decltype(op)>(op.getLhs(), op.getRhs());
        })
        .Case([&](arith::MulIOp op) {
          return getConstantIntValue(op.getRhs()).value_or(0) > 0
                     ? combine<arith::MulIOp>(op.getLhs(), op.getRhs())
                     : nullptr;
        })
        .Case<arith::MinSIOp, arith::MinUIOp>([&](auto op) {
          Value lhs = build(op.getLhs()), rhs = build(op.getRhs());
          return lhs && rhs ? b.createOrFold<decltype(op)>(lhs, rhs)
                            : (lhs ? lhs : rhs);
        })
        .Default(nullptr);
  }

  ImplicitLocOpBuilder b;
  const SetVector<Value> &undecided;
  const SetVector<Operation *> &control;
  DenseMap<Value, Value> bounds;
};
} // namespace

void SizeProgram::removeUnknowns() {
  SetVector<Value> values;
  SetVector<Operation *> control;
  findUndecided(*program, values, control);

  program->walk([&](MarkerOp marker) {
    Buffer *buffer = dynamic[getAllocationNumber(marker)];
    buffer->isForeseen = alwaysRuns(buffer->allocation);
    BoundBuilder bounds(marker, values, control);
    for (auto [size, original] : llvm::zip(marker->getOpOperands(),
                                           buffer->allocation->getOperands())) {
      buffer->isForeseen &= !values.contains(size.get());
      if (Value bound = bounds.build(size.get(), original))
        size.set(bound);
      else
        known.erase(buffer);
    }
  });

  // Nothing that matters uses these values now, so any constant will do.
  auto b =
      ImplicitLocOpBuilder::atBlockBegin(entry.getLoc(), &program->front());
  for (Value value : values)
    value.replaceAllUsesWith(
        arith::ConstantOp::create(b, b.getZeroAttr(value.getType())));
  // Each region of an undecided op runs once.
  for (Operation *op : control) {
    for (Region &region : op->getRegions())
      for (Block &block : region)
        op->getBlock()->getOperations().splice(
            op->getIterator(), block.getOperations(), block.begin(),
            block.getTerminator()->getIterator());
    op->erase();
  }
}

bool SizeProgram::hasDynamicArguments() const {
  return llvm::any_of(arguments, [](SizeArgument each) {
    return isa<BaseMemRefType>(each.argument.getType());
  });
}

void SizeProgram::finish(ArrayRef<Slot> slots, uint64_t fixedBytes,
                         uint64_t alignment) {
  auto b =
      ImplicitLocOpBuilder::atBlockBegin(entry.getLoc(), &program->front());
  ByteCounter counter(b, entry);
  // Each slot's size is a variable, which LLVM will keep in a register.
  SmallVector<Value> variables;
  DenseMap<Buffer *, Value> variableOf;
  for (const Slot &slot : slots) {
    variables.push_back(
        memref::AllocaOp::create(b, MemRefType::get({}, counter.getType())));
    memref::StoreOp::create(b, counter.get(0), variables.back());
    for (Buffer *buffer : slot)
      variableOf[buffer] = variables.back();
  }
  auto roundUp = [&](Value bytes, uint64_t unit) -> Value {
    return arith::AndIOp::create(
        b, counter.add(bytes, counter.get(unit - 1)),
        arith::SubIOp::create(b, counter.get(0), counter.get(unit)));
  };

  program->walk([&](MarkerOp marker) {
    Buffer *buffer = dynamic[getAllocationNumber(marker)];
    b.setInsertionPoint(marker);
    SmallVector<Value> sizes = marker.getOperands();
    if (Value variable = variableOf.lookup(buffer)) {
      // A size may be negative where the entry would not get to use it.
      if (!buffer->isForeseen)
        for (Value &size : sizes)
          size = arith::MaxSIOp::create(b, size,
                                        arith::ConstantIndexOp::create(b, 0));
      Value copy =
          counter.multiply(getStaticBytes(buffer->getType(), entry), sizes);
      if (!buffer->carriers.empty())
        copy = roundUp(copy, buffer->alignment);
      Value bytes = copy;
      for (size_t i = 1; i < buffer->countCopies(); ++i)
        bytes = counter.add(bytes, copy);
      Value largest = memref::LoadOp::create(b, variable);
      memref::StoreOp::create(b, arith::MaxUIOp::create(b, largest, bytes),
                              variable);
    }
    marker.erase();
  });

  Operation *exit = program->front().getTerminator();
  b.setInsertionPoint(exit);
  Value total = counter.get(fixedBytes);
  SmallVector<Value> results;
  for (Value variable : variables) {
    results.push_back(roundUp(memref::LoadOp::create(b, variable), alignment));
    total = counter.add(total, results.back());
  }
  results.push_back(b.createOrFold<arith::SelectOp>(
      counter.isValid(total), total, counter.get(UINT64_MAX)));
  exit->setOperands(results);
  simplify();
}

void SizeProgram::addSizeFunction() {
  func::FuncOp function = program->clone();
  Operation *exit = function.front().getTerminator();
  ImplicitLocOpBuilder b(entry.getLoc(), exit);
  exit->setOperands(b.createOrFold<arith::IndexCastOp>(
      b.getIndexType(), exit->getOperands().back()));
  function.setFunctionType(
      b.getFunctionType(function.getArgumentTypes(), b.getIndexType()));
  function.setName((entry.getName() + "_workspace_bytes").str());
  function->setAttr(companionAttrName, b.getUnitAttr());
  SymbolTable(entry->getParentOp())
      .insert(function, std::next(entry->getIterator()));
  entry->setAttr(sizeFunctionAttrName, SymbolRefAttr::get(function));
}

std::pair<Value, SmallVector<Value>>
SizeProgram::inlineInEntry(ImplicitLocOpBuilder &b) {
  IRMapping mapping;
  for (auto [each, value] : llvm::zip(arguments, program->getArguments()))
    mapping.map(value, each.dimension ? b.createOrFold<memref::DimOp>(
                                            each.argument, *each.dimension)
                                      : each.argument);
  for (Operation &op : program->front().without_terminator())
    b.clone(op, mapping);
  SmallVector<Value> results =
      llvm::map_to_vector(program->front().getTerminator()->getOperands(),
                          [&](Value value) { return mapping.lookup(value); });
  Value total = results.pop_back_val();
  return {total, results};
}
