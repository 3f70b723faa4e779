// Gives each layer of a model a function, which equal layers share. That keeps
// the code small, and LLVM's time in proportion to it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Layers.h"

#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Scratch.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Emit/Passes.h"
#include "armature/Input/Signature.h"
#include "armature/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/Transforms/RegionUtils.h"

namespace armature {
#define GEN_PASS_DEF_MARKLAYERSPASS
#define GEN_PASS_DEF_OUTLINELAYERSPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

template <typename... Ops>
static size_t count(Operation *root) {
  size_t found = 0;
  root->walk([&](Operation *op) { found += isa<Ops...>(op); });
  return found;
}

/// An allocation of unbounded size may fail, which only the entry can report.
static bool mayRunOutOfMemory(Operation *root) {
  return containsOp(root, [](memref::AllocOp op) { return !getMaxBytes(op); });
}

static void findLayers(Block &block, SmallVectorImpl<Operation *> &layers) {
  for (Operation &op : block) {
    if (!count<linalg::LinalgOp, ContractionOp>(&op))
      continue;
    // A loop over rows is one layer, and a loop over samples holds many.
    if (op.getNumResults() == 0 && !mayRunOutOfMemory(&op) &&
        count<ContractionOp>(&op) <= size_t(isa<ContractionOp>(op)))
      layers.push_back(&op);
    else if (isa<scf::SCFDialect>(op.getDialect()))
      for (Region &region : op.getRegions())
        for (Block &nested : region)
          findLayers(nested, layers);
  }
}

void armature::markAsLayer(Operation *op) {
  auto function = op->getParentOfType<func::FuncOp>();
  if (!function || llvm::any_of(function->getAttrs(), [](NamedAttribute attr) {
        return attr.getName().strref().contains("arm_");
      }))
    return;
  OpBuilder builder(op);
  auto layer = scf::ExecuteRegionOp::create(builder, op->getLoc(), TypeRange());
  layer.setNoInline(true);
  layer->setAttr(layerAttrName, builder.getUnitAttr());
  builder.createBlock(&layer.getRegion());
  op->moveBefore(scf::YieldOp::create(builder, op->getLoc()));
}

namespace {
struct MarkLayers : armature::impl::MarkLayersPassBase<MarkLayers> {
  void runOnOperation() override {
    // A few kernels in a function on memrefs are better left to share their
    // code.
    constexpr size_t fewKernels = 12;
    for (auto function : getOperation().getOps<func::FuncOp>()) {
      SmallVector<Operation *> layers;
      for (Block &block : function)
        findLayers(block, layers);
      if (layers.size() <=
          (function->hasAttr(workspaceAttrName) ? 2 : fewKernels))
        continue;
      llvm::for_each(layers, markAsLayer);
    }
  }
};
} // namespace

/// Moves the layer's body to a new function that is in no module yet, and
/// returns its arguments in `operands`.
static OwningOpRef<func::FuncOp> extract(scf::ExecuteRegionOp layer,
                                         SmallVector<Value> &operands) {
  // Weights become arguments, so that they do not tell layers apart.
  layer.walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isa<memref::GetGlobalOp>(op))
      op->moveBefore(layer);
  });
  layer.walk([](sme::StreamingOp region) { region.isolate(); });
  IRRewriter rewriter(layer);
  // MLIR's `makeRegionIsolatedFromAbove` misses the uses in nested regions.
  Region &region = layer.getRegion();
  SetVector<Value> captured;
  getUsedValuesDefinedAbove(region, region, captured);
  rewriter.setInsertionPointToStart(&region.front());
  IRMapping mapping;
  for (Value value : captured) {
    Value inside;
    if (matchPattern(value, m_Constant())) {
      inside = rewriter.clone(*value.getDefiningOp())->getResult(0);
    } else {
      inside = region.addArgument(value.getType(), value.getLoc());
      operands.push_back(value);
    }
    mapping.map(value, inside);
  }
  // A constant has uses in every layer, so it would be slow to go through
  // those.
  region.walk([&](Operation *op) {
    for (OpOperand &operand : op->getOpOperands())
      if (Value inside = mapping.lookupOrNull(operand.get()))
        operand.set(inside);
  });
  auto function = func::FuncOp::create(
      layer.getLoc(), "layer",
      rewriter.getFunctionType(ValueRange(operands).getTypes(), {}));
  function.setPrivate();
  function.setNoInline(true);
  function.getBody().takeBody(layer.getRegion());
  Operation *yield = function.front().getTerminator();
  rewriter.setInsertionPoint(yield);
  rewriter.replaceOpWithNewOp<func::ReturnOp>(yield);
  return function;
}

/// Makes a layer that may fail return a status, as its entry does.
static void returnStatus(func::FuncOp function) {
  Operation *end = function.front().getTerminator();
  OpBuilder builder(end);
  Value success = arith::ConstantIntOp::create(builder, end->getLoc(), 0, 32);
  end->setOperands(success);
  function.setType(
      builder.getFunctionType(function.getArgumentTypes(), success.getType()));
  function->setAttr(returnsStatusAttrName, builder.getUnitAttr());
}

static void passOnFailure(func::CallOp call) {
  ImplicitLocOpBuilder b(call.getLoc(), call->getNextNode());
  Value succeeded =
      arith::CmpIOp::create(b, arith::CmpIPredicate::eq, call.getResult(0),
                            arith::ConstantIntOp::create(b, 0, 32));
  cf::AssertOp::create(b, succeeded, "an assertion failed in a layer");
}

static llvm::hash_code hashBody(func::FuncOp function) {
  llvm::hash_code hash = hash_value(function.getFunctionType());
  function.getBody().walk([&](Operation *op) {
    hash =
        llvm::hash_combine(hash, OperationEquivalence::computeHash(
                                     op, OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::ignoreHashValue,
                                     OperationEquivalence::IgnoreLocations));
  });
  return hash;
}

/// Makes the layer `name` the owner of those of its weights that have none, and
/// says which sections a linker script can place.
static void claimWeights(func::CallOp call, StringRef name,
                         SymbolTable &symbols) {
  std::string sections = (".text." + call.getCallee()).str();
  bool ownsAny = false;
  for (Value operand : call.getOperands()) {
    auto buffer = dyn_cast<MemrefValue>(operand);
    auto address = buffer ? memref::skipViewLikeOps(buffer)
                                .getDefiningOp<memref::GetGlobalOp>()
                          : nullptr;
    auto global =
        address ? symbols.lookup<memref::GlobalOp>(address.getName()) : nullptr;
    if (!global || !global.getConstant() || !global.isPrivate() ||
        global->hasAttr(ownerAttrName))
      continue;
    global->setAttr(ownerAttrName, StringAttr::get(call.getContext(), name));
    ownsAny = true;
  }
  if (ownsAny)
    sections += (" and .rodata." + name + ".*").str();
  armature::remark(call, "the layer lies in " + sections);
}

namespace {
struct OutlineLayers : armature::impl::OutlineLayersPassBase<OutlineLayers> {
  void runOnOperation() override {
    SymbolTable symbols(getOperation());
    DenseMap<llvm::hash_code, SmallVector<func::FuncOp>> known;
    std::optional<Target> target = findTarget(getOperation());
    DenseMap<Operation *, unsigned> counts;
    SmallVector<scf::ExecuteRegionOp> layers;
    getOperation().walk([&](scf::ExecuteRegionOp layer) {
      if (layer->hasAttr(layerAttrName))
        layers.push_back(layer);
    });
    for (scf::ExecuteRegionOp layer : layers) {
      if (!isMovableLayer(layer)) {
        layer->removeAttr(layerAttrName);
        layer.setNoInline(false);
        continue;
      }
      auto parent = layer->getParentOfType<FunctionOpInterface>();
      std::string name =
          (parent.getName() + ".layer" + Twine(counts[parent]++)).str();
      SmallVector<Value> operands;
      OwningOpRef<func::FuncOp> body = extract(layer, operands);
      bool mayFail =
          parent->hasAttr(workspaceAttrName) && count<cf::AssertOp>(*body);
      if (mayFail)
        returnStatus(*body);
      SmallVector<func::FuncOp> &alike = known[hashBody(*body)];
      const func::FuncOp *equal = llvm::find_if(alike, [&](func::FuncOp other) {
        return OperationEquivalence::isRegionEquivalentTo(
            &other.getBody(), &body->getBody(),
            OperationEquivalence::IgnoreLocations);
      });
      if (equal == alike.end()) {
        body->setName(name);
        equal = &alike.emplace_back(body.release());
        symbols.insert(*equal);
      }
      OpBuilder builder(layer);
      auto call =
          func::CallOp::create(builder, layer.getLoc(), *equal, operands);
      layer.erase();
      if (mayFail)
        passOnFailure(call);
      if (target && target->isMProfile())
        claimWeights(call, name, symbols);
    }
  }
};
} // namespace
