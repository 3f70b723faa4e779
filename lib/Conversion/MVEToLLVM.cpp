// Converts the `mve` ops that are more than one intrinsic call.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/ToLLVM.h"
#include "armature/Dialect/MVE/IR/LoopOps.h"
#include "armature/Dialect/MVE/IR/MemoryOps.h"
#include "armature/Dialect/MVE/IR/ReductionOps.h"
#include "mlir/Conversion/LLVMCommon/Pattern.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/FormatVariadic.h"

using namespace armature;

static Value getI32(OpBuilder &builder, Location loc, int64_t value) {
  return LLVM::ConstantOp::create(builder, loc, builder.getI32Type(), value);
}

/// The vector as it lies in memory, before it widens or after it narrows.
static VectorType getStoredType(VectorType lanes, MemRefType memory) {
  return lanes.clone(memory.getElementType());
}

/// The hardware faults on an access that is not aligned to its element, and
/// with less than that stated LLVM splits a predicated access into lanes.
static unsigned getAlignment(MemRefType memory) {
  return memory.getElementTypeBitWidth() / 8;
}

namespace {
struct LowerLoad : ConvertOpToLLVMPattern<mve::LoadOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(mve::LoadOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    MemRefType memory = op.getBase().getType();
    VectorType stored = getStoredType(op.getType(), memory);
    Value address = getStridedElementPtr(
        rewriter, loc, memory, adaptor.getBase(), adaptor.getIndices());
    Value value;
    if (Value mask = adaptor.getMask())
      value = LLVM::MaskedLoadOp::create(
          rewriter, loc, stored, address, mask,
          LLVM::ZeroOp::create(rewriter, loc, stored), getAlignment(memory));
    else
      value = LLVM::LoadOp::create(rewriter, loc, stored, address,
                                   getAlignment(memory));

    if (stored == op.getType())
      rewriter.replaceOp(op, value);
    else if (op.getIsUnsigned())
      rewriter.replaceOpWithNewOp<LLVM::ZExtOp>(op, op.getType(), value);
    else
      rewriter.replaceOpWithNewOp<LLVM::SExtOp>(op, op.getType(), value);
    return success();
  }
};

struct LowerStore : ConvertOpToLLVMPattern<mve::StoreOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(mve::StoreOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    MemRefType memory = op.getBase().getType();
    VectorType stored = getStoredType(op.getValue().getType(), memory);
    Value address = getStridedElementPtr(
        rewriter, loc, memory, adaptor.getBase(), adaptor.getIndices());
    Value value = adaptor.getValue();
    if (value.getType() != stored)
      value = LLVM::TruncOp::create(rewriter, loc, stored, value);
    if (Value mask = adaptor.getMask())
      rewriter.replaceOpWithNewOp<LLVM::MaskedStoreOp>(op, value, address, mask,
                                                       getAlignment(memory));
    else
      rewriter.replaceOpWithNewOp<LLVM::StoreOp>(op, value, address,
                                                 getAlignment(memory));
    return success();
  }
};

/// An interleaving store is one instruction per field, each storing a part of
/// every register.
template <typename Op, unsigned Fields>
struct LowerInterleavingStore : ConvertOpToLLVMPattern<Op> {
  using ConvertOpToLLVMPattern<Op>::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(Op op, typename Op::Adaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    Location loc = op.getLoc();
    Value address =
        this->getStridedElementPtr(rewriter, loc, op.getBase().getType(),
                                   adaptor.getBase(), adaptor.getIndices());
    for (unsigned stage : llvm::seq(Fields)) {
      SmallVector<Value> arguments{address};
      llvm::append_range(arguments, adaptor.getOperands().take_front(Fields));
      arguments.push_back(getI32(rewriter, loc, stage));
      LLVM::CallIntrinsicOp::create(
          rewriter, loc, rewriter.getStringAttr(op.getVariant()->intrinsic),
          arguments);
    }
    rewriter.eraseOp(op);
    return success();
  }
};

/// The intrinsic takes and returns its accumulator as two halves.
struct LowerLongDot : ConvertOpToLLVMPattern<mve::LongDotOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(mve::LongDotOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    ImplicitLocOpBuilder b(op.getLoc(), rewriter);
    Type i32 = b.getI32Type(), i64 = b.getI64Type();
    Value shift = LLVM::ConstantOp::create(b, i64, 32);
    SmallVector<Value> arguments;
    for (bool flag : {op.getIsUnsigned(), op.getSubtract(), op.getExchange()})
      arguments.push_back(getI32(b, b.getLoc(), flag));
    arguments.push_back(LLVM::TruncOp::create(b, i32, adaptor.getAcc()));
    arguments.push_back(LLVM::TruncOp::create(
        b, i32, LLVM::LShrOp::create(b, adaptor.getAcc(), shift)));
    llvm::append_range(arguments, adaptor.getOperands().drop_front());

    Value halves =
        LLVM::CallIntrinsicOp::create(
            b, LLVM::LLVMStructType::getLiteral(getContext(), {i32, i32}),
            b.getStringAttr(op.getVariant()->intrinsic), arguments)
            .getResult(0);
    auto getHalf = [&](int64_t position) -> Value {
      return LLVM::ZExtOp::create(
          b, i64, LLVM::ExtractValueOp::create(b, halves, position));
    };
    Value low = getHalf(0);
    Value high = LLVM::ShlOp::create(b, getHalf(1), shift);
    rewriter.replaceOpWithNewOp<LLVM::OrOp>(op, low, high);
    return success();
  }
};

struct LowerPin : ConvertOpToLLVMPattern<mve::PinOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(mve::PinOp op, OpAdaptor adaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<LLVM::InlineAsmOp>(
        op, op.getType(), adaptor.getValue(), /*asm_string=*/"",
        llvm::formatv("={{q{0}},0", op.getNumber()).str(),
        /*has_side_effects=*/true,
        /*is_align_stack=*/false, LLVM::TailCallKind::None,
        LLVM::AsmDialectAttr(), ArrayAttr());
    return success();
  }
};

/// With an operand bundle that it does not know, the optimiser must assume that
/// the call writes memory, and so moves no load across it.
struct LowerScheduleBarrier : ConvertOpToLLVMPattern<mve::ScheduleBarrierOp> {
  using ConvertOpToLLVMPattern::ConvertOpToLLVMPattern;

  LogicalResult
  matchAndRewrite(mve::ScheduleBarrierOp op, OpAdaptor,
                  ConversionPatternRewriter &rewriter) const override {
    rewriter.replaceOpWithNewOp<LLVM::CallIntrinsicOp>(
        op, TypeRange(), rewriter.getStringAttr(op.getVariant()->intrinsic),
        ValueRange(), LLVM::FastmathFlagsAttr(),
        ArrayRef<ValueRange>{ValueRange()},
        rewriter.getStrArrayAttr({"schedule"}), ArrayAttr(), ArrayAttr());
    return success();
  }
};
} // namespace

void armature::populateMVEToLLVMPatterns(const LLVMTypeConverter &converter,
                                         RewritePatternSet &patterns) {
  patterns.add<LowerLoad, LowerStore, LowerInterleavingStore<mve::Store2Op, 2>,
               LowerInterleavingStore<mve::Store4Op, 4>, LowerLongDot, LowerPin,
               LowerScheduleBarrier>(converter);
}
