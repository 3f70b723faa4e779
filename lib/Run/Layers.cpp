// Finds a program's layers, their names, and the least that each could cost.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Layers.h"

#include "LayerTags.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Pipeline/Stages.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

using namespace armature;
using namespace armature::run;

/// Visits the ops that may be layers, with the number of times that each runs,
/// or 0 if that is not known. A loop around whole layers, as over a batch, is
/// not a layer itself.
static void forEachOp(Region &region, int64_t runs,
                      function_ref<void(Operation *, int64_t)> visit) {
  auto isHeavy = [](Operation *op) {
    return isa<ContractionOp, func::CallOp>(op) ? WalkResult::interrupt()
                                                : WalkResult::advance();
  };
  for (Operation &op : region.getOps()) {
    auto loop = dyn_cast<scf::ForOp>(op);
    if (!loop || !loop.walk(isHeavy).wasInterrupted()) {
      visit(&op, runs);
      continue;
    }
    std::optional<APInt> trips = loop.getStaticTripCount();
    forEachOp(loop.getRegion(), trips ? runs * trips->getSExtValue() : 0,
              visit);
  }
}

/// The op that does a layer's work, which may lie in a shared function.
static Operation *getCore(Operation *op) {
  auto call = dyn_cast<func::CallOp>(op);
  Operation *callee =
      call ? cast<CallOpInterface>(op).resolveCallable() : nullptr;
  if (callee)
    callee->walk<WalkOrder::PreOrder>([&](Operation *nested) {
      if (isa<ContractionOp>(nested) ||
          (isa<linalg::LinalgOp>(nested) && !isa<ContractionOp>(op)))
        op = nested;
    });
  return op;
}

/// The front end's name for the op, or else its line; and what it computes.
static std::string getName(Operation *op) {
  std::string name;
  if (auto named = op->getLoc()->findInstanceOf<NameLoc>())
    name = named.getName().str() + " ";
  else if (auto file = op->getLoc()->findInstanceOf<FileLineColLoc>())
    name = llvm::formatv(
        "{0}:{1} ", llvm::sys::path::filename(file.getFilename().getValue()),
        file.getLine());
  name += getCore(op)->getName().stripDialect();
  if (op->getNumResults() && isa<ShapedType>(op->getResult(0).getType()))
    name += llvm::formatv(" -> {0}", op->getResult(0).getType());
  return name;
}

FailureOr<Layers> Layers::lower(ModuleOp module, const TargetRequest &target,
                                const Options &options) {
  auto runStages = [&](ArrayRef<Stage> stages) {
    PassManager pm(module.getContext());
    for (const Stage &stage : stages)
      stage.build(pm);
    return pm.run(module);
  };
  ArrayRef<Stage> early = getStages().take_until(
      [](const Stage &stage) { return stage.name == "bufferize"; });
  if (failed(setTarget(module, target, options)) || failed(runStages(early)))
    return failure();

  Layers layers;
  DenseSet<Operation *> shared = findSharedFunctions(module);
  for (auto function : module.getOps<func::FuncOp>()) {
    if (shared.contains(function))
      continue;
    forEachOp(function.getBody(), 1, [&](Operation *op, int64_t) {
      auto call = dyn_cast<CallOpInterface>(op);
      if (op->getNumRegions() ||
          isa<DestinationStyleOpInterface, memref::CopyOp, tensor::ConcatOp>(
              op) ||
          (call && shared.contains(call.resolveCallable()))) {
        layers.names.push_back(getName(op));
        tagLayer(op, layers.names.size() - 1);
      }
    });
  }
  layers.planned = module.clone();

  if (failed(runStages(getStages().drop_front(early.size()))))
    return failure();
  convertTagsToLines(module);
  return layers;
}

/// Tells the entry its arguments' shapes, and lets them propagate.
static void specialize(ModuleOp module, const Entry &entry,
                       ArrayRef<Array> arguments) {
  auto function = module.lookupSymbol<func::FuncOp>(entry.name);
  if (!function || function.getNumArguments() != arguments.size())
    return;
  OpBuilder builder(function.getBody());
  for (auto [value, array] : llvm::zip(function.getArguments(), arguments)) {
    for (Operation *user : llvm::to_vector(value.getUsers())) {
      auto dim = dyn_cast<ShapedDimOpInterface>(user);
      std::optional<int64_t> which =
          dim ? getConstantIntValue(dim.getDimension()) : std::nullopt;
      if (which && static_cast<size_t>(*which) < array.shape.size())
        user->replaceAllUsesWith(arith::ConstantIndexOp::create(
            builder, user->getLoc(), array.shape[*which]));
    }
  }
  PassManager pm(module.getContext());
  pm.addPass(createCanonicalizerPass());
  std::ignore = pm.run(module);
  // This leaves the IR invalid, and good only for reading sizes from.
  for (auto [value, array] : llvm::zip(function.getArguments(), arguments))
    if (auto shaped = dyn_cast<ShapedType>(value.getType()))
      value.setType(shaped.clone(array.shape));
}

namespace {
/// What a layer cannot avoid.
struct Work {
  double multiplies = 0;
  Type factorType;
  double bytes = 0;
};
} // namespace

/// Returns nothing if a size is not known.
static std::optional<Work> measure(Operation *op) {
  auto contraction = dyn_cast<ContractionOp>(op);
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  std::optional<SmallVector<int64_t>> sizes;
  SmallVector<std::pair<Value, AffineMap>> accessed;
  if (contraction) {
    sizes = getConstantIntValues(contraction.getMixedSizes());
    for (auto [operand, map] : llvm::zip(
             contraction.getMappedOperands(),
             contraction.getIndexingMaps().getAsValueRange<AffineMapAttr>()))
      accessed.emplace_back(operand, map);
  } else if (structured) {
    sizes = structured.getStaticLoopRanges();
    for (OpOperand &operand : op->getOpOperands())
      accessed.emplace_back(operand.get(),
                            structured.getMatchingIndexingMap(&operand));
  }
  if (!sizes || ShapedType::isDynamicShape(*sizes))
    return std::nullopt;

  Work work;
  if (contraction && contraction.getRhs()) {
    work.multiplies = static_cast<double>(llvm::product_of(*sizes));
    work.factorType = getElementTypeOrSelf(contraction.getLhs());
  }
  // A window's elements are left out, which keeps this a lower bound.
  for (auto [operand, map] : accessed) {
    Type element = getElementTypeOrSelf(operand);
    if (element.isIntOrFloat() && map.isProjectedPermutation(true))
      work.bytes += element.getIntOrFloatBitWidth() / 8.0 *
                    static_cast<double>(llvm::product_of(llvm::map_range(
                        map.getResults(), [&](AffineExpr index) -> int64_t {
                          auto dim = dyn_cast<AffineDimExpr>(index);
                          return dim ? (*sizes)[dim.getPosition()] : 1;
                        })));
  }
  return work;
}

/// In modelled cycles, or in instructions for SME code, which has no model.
static std::optional<double> getFloor(const Work &work, const Target &target,
                                      VectorLengths lengths, bool inCycles) {
  double factorBytes =
      work.factorType ? work.factorType.getIntOrFloatBitWidth() / 8.0 : 1;
  double multiplies = 0, bytes = 0;
  if (!inCycles) {
    if (!lengths.streaming)
      return std::nullopt;
    // One outer product, or one access of four vectors.
    double vectorBytes = lengths.streaming / 8.0;
    multiplies =
        vectorBytes * vectorBytes / (std::max(factorBytes, 4.0) * factorBytes);
    bytes = 4 * vectorBytes;
  } else if (target.isMProfile()) {
    // A vector instruction takes two cycles.
    bytes = 8;
    multiplies = bytes / factorBytes;
  } else {
    bytes = std::max(lengths.sve, 128U) / 8.0 * target.getTuning().vectorPipes;
    bool hasMatrixMultiply =
        work.factorType &&
        ((work.factorType.isInteger(8) && target.has("i8mm")) ||
         (work.factorType.isBF16() && target.has("bf16")));
    multiplies = bytes / factorBytes * (hasMatrixMultiply ? 2 : 1);
  }
  return std::max(work.multiplies / multiplies, work.bytes / bytes);
}

void Layers::describe(Profile &profile, const Entry &entry,
                      ArrayRef<Array> arguments, VectorLengths lengths) const {
  OwningOpRef<ModuleOp> module = planned.get().clone();
  if (llvm::any_of(entry.arguments, std::mem_fn(&Parameter::hasDynamicShape)))
    specialize(*module, entry, arguments);
  DenseMap<unsigned, double> floors;
  for (auto function : module->getOps<func::FuncOp>()) {
    forEachOp(function.getBody(), 1, [&](Operation *op, int64_t runs) {
      std::optional<Work> work = measure(getCore(op));
      std::optional<double> floor =
          work && runs ? getFloor(*work, *findTarget(*module), lengths, true)
                       : std::nullopt;
      if (unsigned number = getLayer(op); number && floor)
        floors[number] = *floor * static_cast<double>(runs);
    });
  }

  for (LayerCost &layer : profile.layers) {
    if (layer.number < names.size())
      layer.name = names[layer.number];
    if (floors.contains(layer.number))
      layer.floor = floors[layer.number];
  }
}
