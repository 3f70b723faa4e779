// Rewrites ops on 2-D scalable vectors as `arm_sme` ops on whole tiles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileValues.h"

#include "armature/Conversion/Passes.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/SMEDialect.h"
#include "armature/Dialect/SME/Transforms/Forwarding.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Transforms/RegionUtils.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature {
#define GEN_PASS_DEF_SPLITINTOTILESPASS
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

namespace armature::tiles {

/// The most tiles that one vector may take.
constexpr int64_t maxTiles = 256;
/// The longest chain of deferred ops, which bounds the reader's recursion.
constexpr unsigned maxDeferredDepth = 64;

static std::optional<TileGrid> getGrid(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  return vector ? TileGrid::get(vector) : std::nullopt;
}

static bool isOneTile(Type type) {
  std::optional<TileGrid> grid = getGrid(type);
  return grid && grid->getTileType() == type;
}

/// Whether `op` sets one row or element of a matrix, which needs no loop.
static bool updatesOneRow(Operation *op) {
  auto insert = dyn_cast<vector::InsertOp>(op);
  return insert && insert.getDestVectorType().getRank() == 2 &&
         insert.getNumIndices() > 0 && getGrid(insert.getType());
}

namespace {
class Splitter {
public:
  explicit Splitter(FunctionOpInterface function) : function(function) {}
  LogicalResult run();

private:
  void chooseDeferredOps(ArrayRef<Operation *> ops);
  LogicalResult convert(Operation *op);
  Values insertRow(KernelBuilder &b, vector::InsertOp op);
  Value readFromRow(KernelBuilder &b, OpResult result, const Line &line);
  void forEachRow(KernelBuilder &b, Operation *op, VectorType type);

  FunctionOpInterface function;
  StoredValues stored;
  DenseSet<Operation *> deferred;
  SmallVector<Operation *> replaced;
};
} // namespace

/// Defers what is free to repeat, and what only one op in its block consumes.
void Splitter::chooseDeferredOps(ArrayRef<Operation *> ops) {
  struct Consumer {
    /// Null if there are several.
    Operation *op;
    unsigned depth;
  };
  DenseMap<Operation *, Consumer> consumers;
  for (Operation *op : llvm::reverse(ops)) {
    if (!isDeferrable(op) || updatesOneRow(op))
      continue;
    std::optional<Consumer> consumer;
    for (Operation *user : op->getUsers()) {
      if (isa<vector::MaskOp>(user->getParentOp()))
        user = user->getParentOp();
      Consumer next = consumers.lookup_or(user, Consumer{user, 0});
      consumer = {!consumer || consumer->op == next.op ? next.op : nullptr,
                  std::max(next.depth + 1, consumer ? consumer->depth : 0)};
    }
    Value result = op->getResult(0);
    Consumer found = consumer.value_or(Consumer{op, 0});
    bool isFree = llvm::none_of(op->getOperandTypes(), isTiled) ||
                  getView(result) || isBox(result) ||
                  isa<vector::ExtractOp>(op);
    bool isUsedOnce = found.op && found.op->getBlock() == op->getBlock();
    if (!getGrid(result.getType()) || isBox(result) ||
        ((isFree || isUsedOnce) && found.depth <= maxDeferredDepth)) {
      deferred.insert(op);
      consumers[op] = found;
    }
  }
}

Values Splitter::insertRow(KernelBuilder &b, vector::InsertOp op) {
  VectorType type = op.getDestVectorType();
  TileGrid grid = *TileGrid::get(type);
  SmallVector<OpFoldResult> position = op.getMixedPosition();
  Values tiles = getTiles(b, stored, op.getDest());
  Line line{{Position::anywhere(type, 0, position[0]),
             Position::anywhere(type, 1, 0)},
            1};
  Value row = op.getValueToStore();
  if (position.size() == 2)
    row = vector::InsertOp::create(b, row, grid.read(b, tiles, line),
                                   OpFoldResult(b.get(position[1])));
  int64_t columns = type.getDimSize(1);
  for (int64_t base = 0; base < columns; base += grid.getSide()) {
    line.at[1] = {0, base, std::min(grid.getSide(), columns - base)};
    grid.write(b, tiles, line, getLanes(b, row, base, line.at[1].span));
  }
  return tiles;
}

/// A line of an op that moves elements within the last dimension only.
Value Splitter::readFromRow(KernelBuilder &b, OpResult result,
                            const Line &line) {
  Operation *op = result.getOwner();
  Line row = line;
  row.at[row.lane] = Position::anywhere(
      cast<VectorType>(op->getOperand(0).getType()), row.lane, 0);
  Operation *clone = LineReader(b, stored).cloneOnLine(op, row);
  row.at[row.lane].span = cast<VectorType>(result.getType()).getShape().back();
  for (Value each : clone->getResults())
    each.setType(row.getType(getElementTypeOrSelf(each)));
  const Position &lanes = line.at[line.lane];
  return getLanes(b, clone->getResult(result.getResultNumber()), lanes.base,
                  lanes.span);
}

/// Repeats an op that has no result for each whole row, in order.
void Splitter::forEachRow(KernelBuilder &b, Operation *op, VectorType type) {
  TileGrid grid = *TileGrid::get(type);
  for (Line line : getBlocks(type, grid.getColumnDim(),
                             *llvm::max_element(type.getShape()))) {
    Position &row = line.at[grid.getRowDim()];
    b.loop(0, scaled(b, row.span), 1, [&](Index i) {
      row.offset = i;
      LineReader(b, stored).cloneOnLine(op, line);
    });
  }
}

static LogicalResult checkFits(Operation *op, Type type) {
  std::optional<TileGrid> grid = getGrid(type);
  if (!isTiled(type) || (grid && grid->size() <= maxTiles))
    return success();
  InFlightDiagnostic error = op->emitOpError()
                             << "needs " << type << " in ZA, ";
  if (grid)
    return error << "which takes " << grid->size() << " tiles; the limit is "
                 << maxTiles;
  return error << "whose tiles have two scalable dimensions and hold integers, "
                  "f16, bf16, f32 or f64";
}

LogicalResult Splitter::convert(Operation *op) {
  KernelBuilder b(op);
  if (isa<arm_sme::ArmSMEDialect>(op->getDialect()) || sme::isForwarder(op)) {
    for (OpOperand &operand : op->getOpOperands())
      if (isTiled(operand.get().getType()))
        operand.set(getTiles(b, stored, operand.get()).front());
    return success();
  }

  replaced.push_back(op);
  if (deferred.contains(op))
    return success();
  auto define = [&](Values values, unsigned number = 0) {
    if (isTiled(op->getResult(number).getType()))
      stored[op->getResult(number)] = std::move(values);
    else
      op->getResult(number).replaceAllUsesWith(values.front());
    return success();
  };
  auto refuse = [](Operation *op) -> LogicalResult {
    return op->emitOpError("is not supported on vectors with more than one "
                           "scalable dimension");
  };
  auto inMemory = [](auto op) {
    auto memref = dyn_cast<MemRefType>(op.getBase().getType());
    return memref && !isa<VectorType>(memref.getElementType());
  };
  auto onRows = [&](Operation *op) {
    auto type = cast<VectorType>(op->getResult(0).getType());
    if (!type.getScalableDims().back())
      return refuse(op);
    for (OpResult result : op->getResults())
      stored[result] = buildTiles(b, type, [&](const Line &line) {
        return readFromRow(b, result, line);
      });
    return success();
  };

  if (updatesOneRow(op))
    return define(insertRow(b, cast<vector::InsertOp>(op)));
  if (isDeferrable(op)) {
    for (Value result : op->getResults()) {
      Values tiles = getTiles(b, stored, result);
      stored[result] = tiles;
    }
    return success();
  }

  auto masked = dyn_cast<vector::MaskOp>(op);
  Operation *inner =
      masked && masked.getMaskableOp() ? masked.getMaskableOp() : op;
  return llvm::TypeSwitch<Operation *, LogicalResult>(inner)
      .Case<vector::OuterProductOp, vector::ContractionOp,
            vector::MultiDimReductionOp>([&](auto) {
        return define(convertReduction(b, stored, inner,
                                       masked ? masked.getMask() : Value()));
      })
      .Case([&](vector::TransferReadOp read) {
        return inMemory(read) ? define(convertRead(b, stored, read))
                              : refuse(op);
      })
      .Case([&](vector::TransferWriteOp write) {
        if (!inMemory(write))
          return refuse(op);
        convertWrite(b, stored, write);
        return success();
      })
      .Case([&](vector::ExtractOp extract) {
        return define(
            {buildUntiled(b, extract.getType(), [&](const Line &line) {
              return LineReader(b, stored).readExtract(extract, line);
            })});
      })
      .Case([&](vector::GatherOp gather) {
        return define(
            buildTiles(b, gather.getVectorType(), [&](const Line &line) {
              return LineReader(b, stored).cloneOnLine(op, line)->getResult(0);
            }));
      })
      .Case([&](vector::ScatterOp scatter) {
        if (!inMemory(scatter))
          return refuse(op);
        forEachRow(b, op, scatter.getVectorType());
        return success();
      })
      .Case([&](vector::PrintOp print) {
        forEachRow(b, op, cast<VectorType>(print.getPrintType()));
        return success();
      })
      .Case<vector::BitCastOp, vector::InterleaveOp, vector::DeinterleaveOp>(
          onRows)
      .Case([&](UnrealizedConversionCastOp cast) {
        // These join the tiles that control flow carries to their vector.
        if (cast->getNumResults() == 1 &&
            llvm::all_of(cast.getOperandTypes(), isOneTile))
          return define(
              llvm::map_to_vector(cast.getOperands(), [&](Value tile) {
                return getTiles(b, stored, tile).front();
              }));
        if (cast->getNumOperands() != 1 ||
            !llvm::all_of(cast.getResultTypes(), isOneTile))
          return refuse(op);
        for (auto [number, tile] :
             llvm::enumerate(getTiles(b, stored, cast.getOperand(0))))
          stored[cast.getResult(number)] = {tile};
        return success();
      })
      .Default(refuse);
}

LogicalResult Splitter::run() {
  expandRareOps(function);
  normalizeTransfers(function);
  for (Operation *op : getTileOpsInOrder(function)) {
    bool needsStorage =
        sme::isForwarder(op) ||
        isa<VectorTransferOpInterface, vector::ScatterOp, vector::PrintOp>(op);
    if (needsStorage && llvm::any_of(op->getOperandTypes(), [&](Type type) {
          return failed(checkFits(op, type));
        }))
      return failure();
    // What is deferred may have a third scalable dimension.
    if (llvm::any_of(op->getResultTypes(), [&](Type type) {
          return (getGrid(type) || !isDeferrable(op)) &&
                 failed(checkFits(op, type));
        }))
      return failure();
  }
  sme::expandForwardedValues(
      function, [](Type type) -> std::optional<SmallVector<Type>> {
        if (!isTiled(type) || isOneTile(type))
          return std::nullopt;
        TileGrid grid = *getGrid(type);
        return SmallVector<Type>(grid.size(), grid.getTileType());
      });

  SmallVector<Operation *> ops = getTileOpsInOrder(function);
  chooseDeferredOps(ops);
  function.walk([&](Block *block) {
    for (Value argument : block->getArguments())
      if (isTiled(argument.getType()))
        stored[argument] = {argument};
  });
  for (Operation *op : ops) {
    if (failed(convert(op)))
      return failure();
    if (replaced.empty() || replaced.back() != op)
      for (Value result : op->getResults())
        stored[result] = {result};
  }
  for (Operation *op : llvm::reverse(replaced))
    op->erase();
  updateInPlace(function);
  return success();
}

namespace {
struct SplitIntoTiles : armature::impl::SplitIntoTilesPassBase<SplitIntoTiles> {
  void runOnOperation() override {
    for (auto function : getOperation().getOps<FunctionOpInterface>())
      if (failed(split(function)))
        signalPassFailure();
  }

  LogicalResult split(FunctionOpInterface function) {
    SmallVector<Operation *> ops = getTileOpsInOrder(function);
    if (ops.empty())
      return success();
    if (failed(checkTarget(ops.front())))
      return failure();
    if (llvm::any_of(function.getArgumentTypes(), isTiled)) {
      function.emitOpError(
          "takes a tile; run --sme-pass-tiles-in-memory first");
      return failure();
    }
    IRRewriter rewriter(function.getContext());
    (void)eraseUnreachableBlocks(rewriter, function->getRegions());
    return Splitter(function).run();
  }

  static LogicalResult checkTarget(Operation *op) {
    FailureOr<Target> target = getTarget(op);
    if (failed(target) || target->has("sme"))
      return target;
    return op->emitOpError()
           << "uses a vector with two scalable dimensions, which "
              "needs the ZA tiles of SME, but "
           << target->cpu << " lacks the feature 'sme'";
  }
};
} // namespace

} // namespace armature::tiles
