// Runs neighbouring streaming regions under one mode switch.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature::sme {
#define GEN_PASS_DEF_SHAREMODESWITCHESPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

/// Whether `op` only computes sizes and addresses, at one cost in either mode.
static bool isBookkeeping(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (op->hasTrait<OpTrait::ConstantLike>())
    return !dependsOnVectorLength(op->getResult(0).getType());
  return llvm::is_contained({"affine", "arith", "armature", "index", "memref"},
                            dialect) &&
         op->getNumRegions() == 0 && isMemoryEffectFree(op) &&
         llvm::none_of(op->getOperandTypes(), llvm::IsaPred<VectorType>) &&
         llvm::none_of(op->getOperandTypes(), dependsOnVectorLength) &&
         llvm::none_of(op->getResultTypes(), dependsOnVectorLength);
}

namespace {
class SwitchSharer {
public:
  explicit SwitchSharer(ModuleOp module) : module(module), symbols(module) {
    module.walk([&](func::ConstantOp address) {
      addressesTaken.insert(address.getValue());
    });
  }

  void run() {
    for (auto function : module.getOps<FunctionOpInterface>())
      if (getFunctionState(function).getBodyMode() != Mode::Streaming)
        shareIn(function);
  }

private:
  /// Whether `block` holds kernels, bookkeeping and nothing else.
  bool holdsOnlyKernels(Block &block) {
    bool found = false;
    for (Operation &op : block.without_terminator()) {
      if (isKernel(&op))
        found = true;
      else if (!isBookkeeping(&op) && !isStaticScratch(&op))
        return false;
    }
    return found;
  }

  static bool isStaticScratch(Operation *op) {
    return isa<memref::AllocaOp>(op) && op->getNumOperands() == 0 &&
           isa<func::FuncOp>(op->getParentOp()) &&
           !dependsOnVectorLength(op->getResult(0).getType());
  }

  /// A function whose interface this pass may change, as it sees every call.
  bool isKernelFunction(func::FuncOp function) {
    if (!function)
      return false;
    // A recursive call finds the entry false.
    if (auto [entry, isNew] = kernelFunctions.try_emplace(function); !isNew)
      return entry->second;
    FunctionState state = getFunctionState(function);
    bool result = function.isPrivate() && function.getBody().hasOneBlock() &&
                  !state.statesMode() && !state.hasStorage() &&
                  !state.agnostic && !isAddressTaken(function) &&
                  !dependsOnVectorLength(function.getFunctionType()) &&
                  holdsOnlyKernels(function.front());
    return kernelFunctions[function] = result;
  }

  bool isAddressTaken(func::FuncOp function) {
    return addressesTaken.contains(function.getName()) ||
           function->hasAttr("llvm.emit_c_interface");
  }

  func::FuncOp getCallee(func::CallOp call) {
    return symbols.lookup<func::FuncOp>(call.getCallee());
  }

  /// Whether all of `op`'s work is done in streaming mode.
  bool isKernel(Operation *op) {
    if (op->getNumResults() > 0)
      return false;
    if (auto call = dyn_cast<func::CallOp>(op))
      return isKernelFunction(getCallee(call));
    if (auto loop = dyn_cast<scf::ForOp>(op))
      return holdsOnlyKernels(*loop.getBody());
    return isa<StreamingOp>(op);
  }

  void makeCalleesStreaming(Operation *root) {
    root->walk<WalkOrder::PreOrder>([&](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op)) {
        func::FuncOp callee = getCallee(call);
        if (!getFunctionState(callee).statesMode()) {
          setFunctionState(callee, {Mode::Streaming});
          makeCalleesStreaming(callee);
        }
      }
      return isa<StreamingOp>(op) ? WalkResult::skip() : WalkResult::advance();
    });
  }

  /// Moves `run` into one region, after the bookkeeping among its kernels.
  void wrap(ArrayRef<Operation *> run) {
    if (run.empty() || (run.size() == 1 && !isa<scf::ForOp>(run.front())))
      return;
    OpBuilder builder(run.back()->getContext());
    builder.setInsertionPointAfter(run.back());
    StreamingOp::create(builder, run.front()->getLoc(),
                        [&](OpBuilder &inside, Location) {
                          for (Operation *kernel : run) {
                            makeCalleesStreaming(kernel);
                            kernel->moveBefore(&*inside.getInsertionPoint());
                          }
                        });
  }

  void shareIn(Operation *parent) {
    for (Region &region : parent->getRegions()) {
      for (Block &block : region) {
        SmallVector<Operation *> run;
        for (Operation &op : llvm::make_early_inc_range(block)) {
          if (isKernel(&op)) {
            run.push_back(&op);
          } else if (!isBookkeeping(&op)) {
            wrap(std::exchange(run, {}));
            if (!isa<StreamingOp>(op))
              shareIn(&op);
          }
        }
      }
    }
  }

  ModuleOp module;
  SymbolTable symbols;
  DenseMap<Operation *, bool> kernelFunctions;
  DenseSet<StringRef> addressesTaken;
};

struct ShareModeSwitches : impl::ShareModeSwitchesPassBase<ShareModeSwitches> {
  void runOnOperation() override { SwitchSharer(getOperation()).run(); }
};
} // namespace
} // namespace armature::sme
