// Finds a program's layers, their names, and the least that each could cost.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Layers.h"

#include "Floor.h"
#include "LayerTags.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Pipeline/Stages.h"
#include "armature/Target/CostModel.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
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

void Layers::describe(Profile &profile, const Entry &entry,
                      ArrayRef<Array> arguments, VectorLengths lengths) const {
  OwningOpRef<ModuleOp> module = planned.get().clone();
  if (llvm::any_of(entry.arguments, std::mem_fn(&Parameter::hasDynamicShape)))
    specialize(*module, entry, arguments);
  Target target = *findTarget(*module);
  bool weightsAreCold =
      profile.total.pipeCycles.count(getPipeName(Pipe::Memory).str());
  DenseMap<unsigned, double> floors;
  for (auto function : module->getOps<func::FuncOp>()) {
    forEachOp(function.getBody(), 1, [&](Operation *op, int64_t runs) {
      // Only the first of several runs could find its weights cold.
      if (unsigned number = getLayer(op))
        floors[number] +=
            static_cast<double>(runs) *
            findFloor(op, target, lengths, weightsAreCold && runs == 1);
    });
  }

  for (LayerCost &layer : profile.layers) {
    if (layer.number < names.size())
      layer.name = names[layer.number];
    if (floors.lookup(layer.number) > 0)
      layer.floor = floors[layer.number];
  }
}
