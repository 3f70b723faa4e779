// Writes out the AAPCS64's rules for a function with new ZA or ZT0, as sme ops.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "StorageLiveness.h"
#include "ZAOwner.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature::sme {
#define GEN_PASS_DEF_EXPANDZAABIPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

namespace {
class Expander {
public:
  Expander(FunctionOpInterface function, const FunctionState &state)
      : entry(function.front()), state(state),
        builder(function.getLoc(), function.getContext()) {}

  void addPrologue() {
    builder.setInsertionPointToStart(&entry);
    Value block = GetTpidr2Op::create(builder);
    buildIf(arith::CmpIPredicate::ne, block, [&] {
      SaveZAOp::create(builder, block);
      SetTpidr2Op::create(builder, getNull());
    });
    EnableZAOp::create(builder);
    // A commit leaves ZA on, and the caller's data in it.
    if (state.za == Sharing::New)
      ZeroOp::create(builder,
                     ValueRange(GetArrayOp::create(builder).getArray()));
    if (state.zt0 == Sharing::New)
      ZeroTableOp::create(builder);
  }

  void addEpilogue(Operation *exit) {
    moveBefore(exit);
    DisableZAOp::create(builder);
  }

  void protect(Operation *call, StorageUse live) {
    FunctionState callee = getFunctionState(call);
    if (callee.agnostic)
      return;
    bool keepZA = live.za && state.za == Sharing::New && !isShared(callee.za);
    bool keepZT0 =
        live.zt0 && state.zt0 == Sharing::New && !isShared(callee.zt0);

    moveBefore(call);
    if (keepZT0)
      StoreTableOp::create(builder, getTableSlot(), getZeroIndex());
    if (callee.hasPrivateZA() && keepZA)
      saveLazily(call);
    else if (callee.hasPrivateZA())
      turnOff(call);
    else if (keepZA)
      saveEagerly(call);
    else
      builder.setInsertionPointAfter(call);
    if (keepZT0)
      LoadTableOp::create(builder, getTableSlot(), getZeroIndex());
  }

private:
  void saveLazily(Operation *call) {
    SetTpidr2Op::create(builder, getSaveArea());
    builder.setInsertionPointAfter(call);
    EnableZAOp::create(builder);
    // A callee that took ZA for itself has committed the save, and said so.
    buildIf(arith::CmpIPredicate::eq, GetTpidr2Op::create(builder),
            [&] { RestoreZAOp::create(builder, getSaveArea()); });
    SetTpidr2Op::create(builder, getNull());
  }

  /// A private-ZA function may not be called with ZA active, even if dead.
  void turnOff(Operation *call) {
    DisableZAOp::create(builder);
    builder.setInsertionPointAfter(call);
    EnableZAOp::create(builder);
  }

  /// A callee that shares only ZT0 needs ZA active, and may overwrite it.
  void saveEagerly(Operation *call) {
    SaveZAOp::create(builder, getSaveArea());
    builder.setInsertionPointAfter(call);
    RestoreZAOp::create(builder, getSaveArea());
  }

  void moveBefore(Operation *op) {
    builder.setInsertionPoint(op);
    builder.setLoc(op->getLoc());
  }

  void buildIf(arith::CmpIPredicate againstNull, Value block,
               function_ref<void()> body) {
    Value condition =
        arith::CmpIOp::create(builder, againstNull, block, getNull());
    auto branch =
        scf::IfOp::create(builder, condition, /*withElseRegion=*/false);
    OpBuilder::InsertionGuard guard(builder);
    builder.setInsertionPointToStart(branch.thenBlock());
    body();
  }

  Value getNull() { return arith::ConstantIntOp::create(builder, 0, 64); }
  Value getZeroIndex() { return arith::ConstantIndexOp::create(builder, 0); }

  template <typename Op, typename... Args>
  Value getAtEntry(Value &cached, Args... args) {
    if (!cached) {
      OpBuilder::InsertionGuard guard(builder);
      builder.setInsertionPointToStart(&entry);
      cached = Op::create(builder, args...);
    }
    return cached;
  }

  Value getSaveArea() { return getAtEntry<AllocaSaveAreaOp>(saveArea); }

  Value getTableSlot() {
    return getAtEntry<memref::AllocaOp>(
        tableSlot, MemRefType::get({16}, builder.getI32Type()),
        builder.getI64IntegerAttr(16));
  }

  Block &entry;
  FunctionState state;
  ImplicitLocOpBuilder builder;
  Value saveArea, tableSlot;
};

struct ExpandZAABI : impl::ExpandZAABIPassBase<ExpandZAABI> {
  void runOnOperation() override {
    getOperation()->walk<WalkOrder::PreOrder>(
        [&](FunctionOpInterface function) {
          if (awaitsExpansion(function))
            expand(function);
          return WalkResult::skip();
        });
  }

  void expand(FunctionOpInterface function) {
    SmallVector<Operation *> calls;
    function.walk([&](CallOpInterface call) {
      if (getIntrinsicName(call).empty())
        calls.push_back(call);
    });
    for (Operation *call : calls) {
      if (!call->hasAttr(preparedCallAttrName)) {
        call->emitOpError("does not say what its callee does with ZA; run "
                          "--sme-prepare-calls first");
        return signalPassFailure();
      }
    }

    FunctionState state = getFunctionState(function);
    DenseMap<Operation *, StorageUse> live =
        findStorageLiveAfterCalls(function);
    Expander expander(function, state);
    expander.addPrologue();
    for (Operation *call : calls) {
      expander.protect(call, live.lookup(call));
      setFunctionState(call, {});
      call->removeAttr(preparedCallAttrName);
      call->setAttr("no_inline", UnitAttr::get(&getContext()));
    }
    for (Block &block : function.getFunctionBody())
      if (block.back().hasTrait<OpTrait::ReturnLike>())
        expander.addEpilogue(&block.back());

    state.expanded = true;
    setFunctionState(function, state);
    function->setAttr("no_inline", UnitAttr::get(&getContext()));
    function->removeAttr("always_inline");
  }
};
} // namespace
} // namespace armature::sme
