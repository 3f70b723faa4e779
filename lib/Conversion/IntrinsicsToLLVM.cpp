// The one pattern that lowers every op that names its intrinsic.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/ToLLVM.h"
#include "armature/Target/Interfaces.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace armature;

namespace {
class ArgumentList final : public IntrinsicCall {
public:
  ArgumentList(Operation *op, ArrayRef<Value> lowered,
               const LLVMTypeConverter &converter, OpBuilder &builder)
      : op(op), lowered(lowered), converter(converter), builder(builder) {}

  void add(ValueRange operands) override {
    for (Value operand : operands)
      addLowered(getLowered(operand));
  }

  void addInteger(Value operand, unsigned width) override {
    Value value = getLowered(operand);
    Type type = builder.getIntegerType(width);
    if (value.getType().getIntOrFloatBitWidth() > width)
      value = LLVM::TruncOp::create(builder, op->getLoc(), type, value);
    else if (value.getType() != type)
      value = LLVM::SExtOp::create(builder, op->getLoc(), type, value);
    addLowered(value);
  }

  void addImmediate(int64_t value, unsigned width) override {
    addLowered(LLVM::ConstantOp::create(builder, op->getLoc(),
                                        builder.getIntegerType(width), value));
  }

  void addAddress(Value memref, ValueRange indices) override {
    addLowered(LLVM::getStridedElementPtr(
        builder, op->getLoc(), converter, cast<MemRefType>(memref.getType()),
        getLowered(memref), llvm::map_to_vector(indices, [&](Value index) {
          return getLowered(index);
        })));
  }

  void addMask(Value mask, VectorType lanes) override {
    if (mask)
      return add(mask);
    VectorType type = lanes.clone(builder.getI1Type());
    addLowered(LLVM::ConstantOp::create(builder, op->getLoc(), type,
                                        DenseElementsAttr::get(type, true)));
  }

  OpBuilder &getBuilder() override { return builder; }

  Value getLowered(Value operand) override {
    auto position = llvm::find(op->getOperands(), operand);
    assert(position != op->getOperands().end() && "not an operand of the op");
    return lowered[position - op->getOperands().begin()];
  }

  void addLowered(Value argument) override { arguments.push_back(argument); }

  ValueRange getArguments() const { return arguments; }

private:
  Operation *op;
  ArrayRef<Value> lowered;
  const LLVMTypeConverter &converter;
  OpBuilder &builder;
  SmallVector<Value> arguments;
};

struct LowerIntrinsicOp : OpInterfaceConversionPattern<IntrinsicOpInterface> {
  using OpInterfaceConversionPattern::OpInterfaceConversionPattern;

  LogicalResult
  matchAndRewrite(IntrinsicOpInterface op, ArrayRef<Value> operands,
                  ConversionPatternRewriter &rewriter) const override {
    const auto &converter = *getTypeConverter<LLVMTypeConverter>();
    std::optional<Variant> variant =
        cast<HardwareOpInterface>(*op).getVariant();
    if (!variant || variant->intrinsic.empty())
      return rewriter.notifyMatchFailure(op, "this form has no intrinsic");

    ArgumentList call(op, operands, converter, rewriter);
    op.addIntrinsicArguments(call);

    SmallVector<Type, 1> packed;
    if (op->getNumResults() > 0)
      packed.push_back(converter.packOperationResults(op->getResultTypes()));
    auto intrinsic = LLVM::CallIntrinsicOp::create(
        rewriter, op.getLoc(), packed,
        rewriter.getStringAttr(variant->intrinsic), call.getArguments(),
        LLVM::FastmathFlagsAttr::get(getContext(), {}));
    if (op->getNumResults() <= 1) {
      rewriter.replaceOp(op, intrinsic);
      return success();
    }

    SmallVector<Value> results;
    for (int64_t i : llvm::seq<int64_t>(op->getNumResults()))
      results.push_back(LLVM::ExtractValueOp::create(
          rewriter, op.getLoc(), intrinsic->getResult(0), i));
    rewriter.replaceOp(op, results);
    return success();
  }
};
} // namespace

void armature::populateIntrinsicsToLLVMPatterns(
    const LLVMTypeConverter &converter, RewritePatternSet &patterns) {
  patterns.add<LowerIntrinsicOp>(converter, patterns.getContext());
}
