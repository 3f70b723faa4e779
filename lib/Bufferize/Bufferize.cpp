// Bufferizes a module, and frees each temporary after its last use.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "InPlaceState.h"
#include "LoopBuffers.h"
#include "armature/Bufferize/Lifetime.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Input/Guards.h"
#include "armature/Input/Signature.h"
#include "armature/Walk.h"
#include "mlir/Dialect/Bufferization/IR/BufferDeallocationOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotAnalysis.h"
#include "mlir/Dialect/Bufferization/Transforms/OneShotModuleBufferize.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/Transforms/Transforms.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature {
#define GEN_PASS_DEF_BUFFERIZEPASS
#include "armature/Bufferize/Passes.h.inc"
} // namespace armature

using namespace armature;
using namespace mlir::bufferization;

constexpr unsigned bufferAlignment = 16;

static Value allocateTemporary(OpBuilder &builder, Location loc,
                               MemRefType type, ValueRange sizes) {
  auto alloc = memref::AllocOp::create(
      builder, loc, type, sizes, builder.getI64IntegerAttr(bufferAlignment));
  alloc->setAttr(temporaryAttrName, builder.getUnitAttr());
  return alloc;
}

static OneShotBufferizationOptions getBufferizationOptions() {
  OneShotBufferizationOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.allowReturnAllocsFromLoops = true;
  // Parallel loops run in order.
  options.checkParallelRegions = false;
  options.bufferAlignment = bufferAlignment;
  options.setFunctionBoundaryTypeConversion(LayoutMapOption::IdentityLayoutMap);
  options.allocationFn = [](OpBuilder &builder, Location loc, MemRefType type,
                            ValueRange sizes, unsigned) -> FailureOr<Value> {
    return allocateTemporary(builder, loc, type, sizes);
  };
  return options;
}

static bool usesTensors(Operation *root) {
  return containsOp(root, [](Operation *op) {
    auto function = dyn_cast<func::FuncOp>(op);
    return llvm::any_of(op->getResultTypes(), llvm::IsaPred<TensorType>) ||
           (function && hasTensors(function.getFunctionType()));
  });
}

static bool isTemporary(Operation *op) {
  return op->hasAttr(temporaryAttrName);
}

/// Upstream casts any buffer to one of dynamic shape and the default layout,
/// as calls and returns need, even if it is a slice with gaps between its rows.
static void copyIfStrided(memref::CastOp op) {
  auto target = dyn_cast<MemRefType>(op.getType());
  if (!target || !target.getLayout().isIdentity())
    return;
  Value source = op.getSource();
  for (auto earlier = source.getDefiningOp<memref::CastOp>();
       earlier && isa<MemRefType>(earlier.getSource().getType());
       earlier = source.getDefiningOp<memref::CastOp>())
    source = earlier.getSource();
  auto type = dyn_cast<MemRefType>(source.getType());
  if (!type || type.areTrailingDimsContiguous(type.getRank()))
    return;
  ImplicitLocOpBuilder b(op.getLoc(), op);
  SmallVector<Value> sizes;
  for (int64_t dim : llvm::seq(type.getRank()))
    if (type.isDynamicDim(dim))
      sizes.push_back(memref::DimOp::create(b, source, dim));
  Value copy = allocateTemporary(
      b, b.getLoc(), MemRefType::Builder(type).setLayout({}), sizes);
  memref::CopyOp::create(b, source, copy);
  op.getSourceMutable().assign(copy);
}

static LogicalResult runOneShotBufferization(ModuleOp module) {
  // The program's own casts are its promises.
  module.walk([](memref::CastOp op) {
    op->setAttr(explicitAttrName, UnitAttr::get(op.getContext()));
  });
  BufferizationState state;
  if (failed(
          runOneShotModuleBufferize(module, getBufferizationOptions(), state)))
    return failure();
  module.walk([](Operation *op) {
    if (isa<memref::CastOp>(op) && !op->removeAttr(explicitAttrName))
      copyIfStrided(cast<memref::CastOp>(op));
    else if (op->hasAttr(hiddenIndexAttrName))
      IRRewriter(op).replaceOp(op, op->getOperands());
  });
  return success();
}

/// Moves a temporary that a branch yields in front of that branch.
static void hoistFromBranches(memref::AllocOp alloc) {
  while (alloc.getType().hasStaticShape() &&
         isa<scf::IfOp, scf::IndexSwitchOp, scf::ExecuteRegionOp>(
             alloc->getParentOp()) &&
         findLifetime(alloc).escapes)
    alloc->moveBefore(alloc->getParentOp());
}

/// Frees the temporaries that stay within their block. Returns whether any
/// other is left.
static bool freeLocalTemporaries(func::FuncOp function) {
  bool anyEscapes = false;
  SmallVector<memref::AllocOp> temporaries;
  function.walk([&](memref::AllocOp alloc) {
    if (isTemporary(alloc))
      temporaries.push_back(alloc);
  });
  for (memref::AllocOp alloc : temporaries) {
    hoistFromBranches(alloc);
    Lifetime lifetime = findLifetime(alloc);
    anyEscapes |= lifetime.escapes;
    if (lifetime.escapes)
      continue;
    // A program may free a tensor itself; that is now done here.
    if (!lifetime.deallocs.empty() &&
        llvm::any_of(lifetime.deallocs,
                     [&](Operation *op) { return op->getOperand(0) != alloc; }))
      continue;
    for (Operation *dealloc : lifetime.deallocs)
      dealloc->erase();
    if (!lifetime.lastUse) {
      alloc.erase();
      continue;
    }
    alloc->moveBefore(lifetime.firstUse);
    alloc->setAttr(BufferizationDialect::kManualDeallocation,
                   UnitAttr::get(alloc.getContext()));
    OpBuilder builder(lifetime.lastUse->getNextNode());
    memref::DeallocOp::create(builder, alloc.getLoc(), alloc);
  }
  return anyEscapes;
}

/// Tracks at run time who owns the buffers that outlive their blocks.
static LogicalResult freeByOwnership(func::FuncOp function,
                                     SymbolTableCollection &symbols) {
  function.walk([](Operation *op) {
    if (isa<memref::DeallocOp>(op) ||
        (isa<memref::AllocOp>(op) && !isTemporary(op)))
      op->setAttr(BufferizationDialect::kManualDeallocation,
                  UnitAttr::get(op->getContext()));
  });
  return deallocateBuffersOwnershipBased(function, DeallocationOptions(),
                                         symbols);
}

namespace {
struct Bufferize : armature::impl::BufferizePassBase<Bufferize> {
  void runOnOperation() override {
    ModuleOp module = getOperation();
    if (usesTensors(module) && failed(bufferize(module)))
      return signalPassFailure();
    // From here on a buffer is the compiler's unless it says otherwise.
    module.walk([&](Operation *op) {
      op->removeAttr(BufferizationDialect::kManualDeallocation);
      if (isa<memref::AllocOp>(op) && !op->removeAttr(temporaryAttrName))
        op->setAttr(explicitAttrName, UnitAttr::get(&getContext()));
    });
  }

  LogicalResult bufferize(ModuleOp module) {
    SmallVector<func::FuncOp> functions;
    DenseSet<StringAttr> returnsTensors, returnsStaticTensors, carriesBuffers;
    for (auto function : module.getOps<func::FuncOp>()) {
      if (!usesTensors(function))
        continue;
      functions.push_back(function);
      ArrayRef<Type> results = function.getResultTypes();
      if (llvm::any_of(results, llvm::IsaPred<TensorType>) &&
          !function.isExternal()) {
        bool isStatic = llvm::all_of(results, [](Type type) {
          auto tensor = dyn_cast<TensorType>(type);
          return tensor ? tensor.hasStaticShape() : !isa<BaseMemRefType>(type);
        });
        (isStatic ? returnsStaticTensors : returnsTensors)
            .insert(function.getNameAttr());
      }
      if (hasLoopCarriedBuffers(function))
        carriesBuffers.insert(function.getNameAttr());
    }

    if (failed(runOneShotBufferization(module)))
      return failure();

    orderStateWrites(module, allocateTemporary);

    BufferResultsToOutParamsOpts outputs;
    outputs.filterFn = [&](func::FuncOp *function) {
      return returnsStaticTensors.contains(function->getNameAttr());
    };
    outputs.allocationFn = [](OpBuilder &builder, Location loc, MemRefType type,
                              ValueRange sizes) -> FailureOr<Value> {
      return allocateTemporary(builder, loc, type, sizes);
    };
    outputs.modifyPublicFunctions = true;
    if (failed(promoteBufferResultsToOutParams(module, outputs)))
      return failure();

    SymbolTableCollection symbols;
    for (func::FuncOp function : functions) {
      if (function.isExternal())
        continue;
      if (!carriesBuffers.contains(function.getNameAttr()))
        keepLoopBuffersInPlace(function, allocateTemporary);
      bool passesOwnership = freeLocalTemporaries(function) ||
                             returnsTensors.contains(function.getNameAttr());
      function.walk([&](func::CallOp call) {
        passesOwnership |=
            returnsTensors.contains(call.getCalleeAttr().getAttr());
      });
      if (passesOwnership && failed(freeByOwnership(function, symbols)))
        return failure();
    }
    return success();
  }
};
} // namespace
