// Replaces quantised types, and on request signed and unsigned integers, with
// the signless integers that store them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Passes.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Quant/IR/Quant.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Quant/Transforms/Passes.h"
#include "mlir/Dialect/Shape/IR/Shape.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/BuiltinOps.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Transforms/DialectConversion.h"

namespace armature {
#define GEN_PASS_DEF_USESTORAGETYPESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

static IntegerType toSignless(IntegerType type) {
  return IntegerType::get(type.getContext(), type.getWidth());
}

static Attribute retype(Attribute attr, AttrTypeReplacer &replacer) {
  if (auto type = dyn_cast<TypeAttr>(attr))
    return TypeAttr::get(replacer.replace(type.getValue()));
  auto elements = dyn_cast<ElementsAttr>(attr);
  if (!elements)
    return attr;
  auto type = cast<ShapedType>(replacer.replace(elements.getShapedType()));
  if (type == elements.getShapedType())
    return attr;
  if (auto dense = dyn_cast<DenseElementsAttr>(attr))
    return dense.bitcast(type.getElementType());
  if (auto sparse = dyn_cast<SparseElementsAttr>(attr))
    return SparseElementsAttr::get(
        type, sparse.getIndices(),
        sparse.getValues().bitcast(type.getElementType()));
  if (auto resource = dyn_cast<DenseResourceElementsAttr>(attr))
    return DenseResourceElementsAttr::get(type, resource.getRawHandle());
  return attr;
}

static void retype(Operation *op, AttrTypeReplacer &replacer) {
  for (Value result : op->getResults())
    result.setType(replacer.replace(result.getType()));
  for (Region &region : op->getRegions())
    for (Block &block : region)
      for (Value argument : block.getArguments())
        argument.setType(replacer.replace(argument.getType()));
  for (NamedAttribute attr : op->getAttrDictionary())
    if (Attribute replaced = retype(attr.getValue(), replacer);
        replaced != attr.getValue())
      op->setAttr(attr.getName(), replaced);
}

/// `arith.constant` has no unsigned integers, so TOSA's become casts.
static void splitUnsignedConstant(tosa::ConstOp constant,
                                  AttrTypeReplacer &replacer) {
  auto values = cast<ElementsAttr>(retype(constant.getValues(), replacer));
  if (values == constant.getValues())
    return;
  IRRewriter rewriter(constant);
  Value signless = tosa::ConstOp::create(rewriter, constant.getLoc(),
                                         values.getType(), values);
  rewriter.replaceOpWithNewOp<UnrealizedConversionCastOp>(
      constant, constant.getType(), signless);
}

/// These ops take a signless integer as signed, so would misread the upper half
/// of an unsigned quantised type.
static WalkResult checkSigns(Operation *op) {
  if (!isa<tosa::MaxPool2dOp, tosa::AvgPool2dOp, tosa::MaximumOp,
           tosa::MinimumOp, tosa::ReduceMaxOp, tosa::ReduceMinOp,
           tosa::ArgMaxOp, tosa::ClampOp, tosa::CastOp, tosa::MatMulOp,
           tosa::Conv2DOp, tosa::Conv3DOp, tosa::DepthwiseConv2DOp,
           tosa::TransposeConv2DOp>(op))
    return WalkResult::advance();
  for (Type type : op->getOperandTypes())
    if (auto quantized =
            dyn_cast<quant::QuantizedType>(getElementTypeOrSelf(type));
        quantized && !quantized.isSigned() &&
        quantized.getStorageType().isSignlessInteger() &&
        !llvm::isIntN(quantized.getStorageTypeIntegralWidth(),
                      quantized.getStorageTypeMax()))
      return op->emitOpError("computes on signed integers, but an operand is "
                             "of the unsigned ")
             << quantized << "; rescale it to a signed type first";
  return WalkResult::advance();
}

/// Upstream's pass would also fold every other op, before TOSA is prepared.
static LogicalResult lowerQuantization(ModuleOp module) {
  RewritePatternSet patterns(module.getContext());
  quant::populateLowerQuantOpsPatterns(patterns);
  ConversionTarget target(*module.getContext());
  target.markUnknownOpDynamicallyLegal([](Operation *) { return true; });
  target.addIllegalOp<quant::QuantizeCastOp, quant::DequantizeCastOp>();
  return applyPartialConversion(module, target, std::move(patterns));
}

namespace {
struct UseStorageTypes
    : armature::impl::UseStorageTypesPassBase<UseStorageTypes> {
  using Base::Base;

  void runOnOperation() override {
    if (getOperation().walk(checkSigns).wasInterrupted() ||
        (!dropSigns && failed(lowerQuantization(getOperation()))))
      return signalPassFailure();
    AttrTypeReplacer storage, signs;
    storage.addReplacement([](quant::QuantizedType type) -> Type {
      return type.getStorageType();
    });
    // `vector.print` shows a vector's integers by their signedness.
    signs.addReplacement([](VectorType type) {
      return std::pair<Type, WalkResult>(type, WalkResult::skip());
    });
    signs.addReplacement([](ShapedType type) -> std::optional<Type> {
      auto integer = dyn_cast<IntegerType>(type.getElementType());
      if (!integer || isa<VectorType>(type))
        return std::nullopt;
      return type.clone(toSignless(integer));
    });

    getOperation().walk([&](Operation *op) { retype(op, storage); });
    if (dropSigns)
      dropSignsOfTensors(signs);
    else
      getOperation().walk(
          [&](tosa::ConstOp op) { splitUnsignedConstant(op, signs); });
    getOperation().walk([](Operation *op) {
      if (isa<quant::StorageCastOp, UnrealizedConversionCastOp>(op) &&
          op->getOperandTypes() == op->getResultTypes()) {
        op->replaceAllUsesWith(op->getOperands());
        op->erase();
      }
    });
  }

  /// TOSA's lowering leaves casts between tensors that differ only in sign,
  /// which cannot be bufferized. Only a module that has one is changed.
  void dropSignsOfTensors(AttrTypeReplacer &signs) {
    WalkResult found = getOperation().walk([](UnrealizedConversionCastOp op) {
      return llvm::any_of(op.getResultTypes(), llvm::IsaPred<ShapedType>) ||
                     op->getParentOfType<DestinationStyleOpInterface>()
                 ? WalkResult::interrupt()
                 : WalkResult::advance();
    });
    if (!found.wasInterrupted())
      return;
    signs.addReplacement(
        [](IntegerType type) -> Type { return toSignless(type); });
    getOperation().walk([&](Operation *op) { retype(op, signs); });
  }
};
} // namespace
