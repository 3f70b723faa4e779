// Turns a model's variables into memref globals. Upstream's bufferization would
// let a store change the tensors that were loaded before it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Passes.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/MLProgram/IR/MLProgram.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

namespace armature {
#define GEN_PASS_DEF_LOWERVARIABLESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static MemRefType getStorageType(Type type) {
  auto tensor = dyn_cast<RankedTensorType>(type);
  if (tensor && tensor.hasStaticShape())
    return MemRefType::get(tensor.getShape(), tensor.getElementType());
  return type.isIntOrIndexOrFloat() ? MemRefType::get({}, type) : nullptr;
}

static void lowerAccess(Operation *op, ml_program::GlobalOp global) {
  ImplicitLocOpBuilder b(op->getLoc(), op);
  Type type = global.getType();
  auto initial = dyn_cast_if_present<TypedAttr>(global.getValueAttr());
  bool isTensor = isa<TensorType>(type);
  auto getBuffer = [&] {
    return memref::GetGlobalOp::create(b, getStorageType(type),
                                       global.getName())
        .getResult();
  };
  if (auto store = dyn_cast<ml_program::GlobalStoreOp>(op)) {
    if (isTensor)
      bufferization::MaterializeInDestinationOp::create(
          b, TypeRange(), store.getValue(), getBuffer(), /*restrict=*/false,
          /*writable=*/true);
    else
      memref::StoreOp::create(b, store.getValue(), getBuffer());
  } else if (!global.getIsMutable() && initial &&
             arith::ConstantOp::isBuildableWith(initial, type)) {
    op->replaceAllUsesWith(arith::ConstantOp::create(b, initial));
  } else if (isTensor) {
    op->replaceAllUsesWith(
        bufferization::ToTensorOp::create(b, type, getBuffer()));
  } else {
    op->replaceAllUsesWith(memref::LoadOp::create(b, getBuffer()));
  }
  op->erase();
}

static void lowerGlobal(ml_program::GlobalOp global) {
  IRRewriter rewriter(global);
  MemRefType type = getStorageType(global.getType());
  Attribute initial = global.getValueAttr();
  if (isa_and_present<IntegerAttr, FloatAttr>(initial))
    initial = DenseElementsAttr::get(
        RankedTensorType::get({}, type.getElementType()), initial);
  else if (!initial)
    initial = rewriter.getUnitAttr();
  else if (isa<ml_program::ExternAttr>(initial))
    initial = nullptr;
  rewriter.replaceOpWithNewOp<memref::GlobalOp>(
      global, global.getName(),
      rewriter.getStringAttr(global.isPublic() || !initial ? "public"
                                                           : "private"),
      type, initial, !global.getIsMutable(), IntegerAttr());
}

static bool mayBeWritten(Value buffer) {
  return llvm::any_of(buffer.getUsers(), [&](Operation *user) {
    if (auto view = dyn_cast<ViewLikeOpInterface>(user))
      return mayBeWritten(view.getViewDest());
    if (auto load = dyn_cast<bufferization::ToTensorOp>(user))
      return load.getWritable();
    return !isa<memref::DimOp>(user) &&
           (!hasEffect<MemoryEffects::Read>(user, buffer) ||
            hasEffect<MemoryEffects::Write>(user, buffer));
  });
}

namespace {
struct LowerVariables : armature::impl::LowerVariablesPassBase<LowerVariables> {
  void runOnOperation() override {
    auto globals =
        llvm::to_vector(getOperation().getOps<ml_program::GlobalOp>());
    for (ml_program::GlobalOp global : globals)
      if (!getStorageType(global.getType())) {
        global.emitOpError("must hold a number, or a tensor of static shape");
        return signalPassFailure();
      }
    SymbolTableCollection symbols;
    getOperation().walk([&](Operation *op) {
      TypeSwitch<Operation *>(op)
          .Case<ml_program::GlobalLoadOp, ml_program::GlobalLoadConstOp,
                ml_program::GlobalStoreOp>([&](auto access) {
            lowerAccess(access, access.getGlobalOp(symbols));
          });
    });
    llvm::for_each(globals, lowerGlobal);

    SymbolTable lowered(getOperation());
    getOperation().walk([&](memref::GetGlobalOp address) {
      auto global = lowered.lookup<memref::GlobalOp>(address.getName());
      if (!global.getConstant() && !global.isExternal() &&
          mayBeWritten(address))
        global->setAttr(variableAttrName, UnitAttr::get(&getContext()));
    });
  }
};
} // namespace
