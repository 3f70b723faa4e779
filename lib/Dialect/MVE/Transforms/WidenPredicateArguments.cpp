// Passes predicates between functions as vectors of bytes. The procedure call
// standard has no place for a predicate, and LLVM aborts on one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PassDetail.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"

namespace armature::mve {
#define GEN_PASS_DEF_WIDENPREDICATEARGUMENTSPASS
#include "armature/Dialect/MVE/Transforms/Passes.h.inc"

static Type widen(Type type) {
  auto vector = dyn_cast<VectorType>(type);
  if (!vector || !vector.getElementType().isInteger(1))
    return type;
  return vector.clone(IntegerType::get(type.getContext(), 8));
}

static void send(Operation *op) {
  OpBuilder builder(op);
  for (OpOperand &operand : op->getOpOperands()) {
    Value value = operand.get();
    if (Type wide = widen(value.getType()); wide != value.getType())
      operand.set(arith::ExtUIOp::create(builder, op->getLoc(), wide, value));
  }
}

static void receive(ValueRange values) {
  for (Value value : values) {
    Type type = value.getType();
    if (widen(type) == type)
      continue;
    value.setType(widen(type));
    OpBuilder builder(value.getContext());
    builder.setInsertionPointAfterValue(value);
    auto narrow = arith::TruncIOp::create(builder, value.getLoc(), type, value);
    value.replaceAllUsesExcept(narrow, narrow);
  }
}

namespace {
struct WidenPredicateArguments
    : impl::WidenPredicateArgumentsPassBase<WidenPredicateArguments> {
  void runOnOperation() override {
    std::optional<Target> target = findTarget(getOperation());
    if (target && !target->has("mve"))
      return markAllAnalysesPreserved();

    AttrTypeReplacer signatures;
    signatures.addReplacement([](FunctionType type) {
      return type.clone(llvm::map_to_vector(type.getInputs(), widen),
                        llvm::map_to_vector(type.getResults(), widen));
    });
    signatures.recursivelyReplaceElementsIn(getOperation(),
                                            /*replaceAttrs=*/true,
                                            /*replaceLocs=*/false,
                                            /*replaceTypes=*/true);
    getOperation().walk([](Operation *op) {
      if (isa<func::CallOp, func::CallIndirectOp, func::ReturnOp>(op)) {
        send(op);
        receive(op->getResults());
      } else if (auto function = dyn_cast<func::FuncOp>(op)) {
        receive(function.getArguments());
      }
    });
  }
};
} // namespace
} // namespace armature::mve
