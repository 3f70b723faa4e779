// Makes the reference more accurate, or less.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Variants.h"

#include "armature/Run/Compare.h"
#include "armature/Walk.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "llvm/IR/IRBuilder.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Module.h"

#include <random>

using namespace armature;
using namespace armature::run;

ElementType run::getWideElement(const ElementType &element) {
  bool isNarrow =
      element.kind == ElementType::Kind::Float && element.bits == 16;
  return isNarrow ? getFloatElement(32) : element;
}

static bool isNarrow(Type type) {
  return isa<Float16Type, BFloat16Type>(getElementTypeOrSelf(type));
}

static bool needsNarrowStorage(Operation *op) {
  auto isRawAccess = [](Operation *op) {
    return isa<memref::ViewOp, memref::ExtractAlignedPointerAsIndexOp>(op) ||
           isa_and_present<LLVM::LLVMDialect>(op->getDialect());
  };
  return isRawAccess(op) && (llvm::any_of(op->getOperandTypes(), isNarrow) ||
                             llvm::any_of(op->getResultTypes(), isNarrow));
}

static void replaceNarrowTypes(ModuleOp module) {
  Type f32 = Float32Type::get(module.getContext());
  auto widen = [&](DenseElementsAttr values) {
    return values.mapValues(f32, [](const APFloat &value) {
      return APInt::floatToBits(value.convertToFloat());
    });
  };
  AttrTypeReplacer replacer;
  replacer.addReplacement(
      [&](FloatType type) -> Type { return isNarrow(type) ? f32 : type; });
  replacer.addReplacement([&](FloatAttr value) {
    return isNarrow(value.getType())
               ? FloatAttr::get(f32, value.getValueAsDouble())
               : value;
  });
  replacer.addReplacement([&](DenseFPElementsAttr values) -> Attribute {
    return isNarrow(values.getType()) ? widen(values) : values;
  });
  replacer.addReplacement([&](DenseResourceElementsAttr values) -> Attribute {
    if (!isNarrow(values.getType()))
      return values;
    return widen(DenseElementsAttr::getFromRawBuffer(values.getType(),
                                                     values.getData()));
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

static constexpr StringLiteral accumulatesAttrName = "armature.accumulates";

void run::markAccumulatorRoundings(ModuleOp module) {
  module.walk([](linalg::LinalgOp op) {
    if (op.getNumReductionLoops() == 0)
      return;
    for (Value next : op.getBlock()->getTerminator()->getOperands())
      if (auto rounding = next.getDefiningOp<arith::TruncFOp>())
        rounding->setAttr(accumulatesAttrName, UnitAttr::get(op.getContext()));
  });
}

LogicalResult run::widenFloats(ModuleOp module) {
  if (containsOp(module, needsNarrowStorage))
    return failure();
  struct Conversion {
    Operation *op;
    Type from, to;
  };
  SmallVector<Conversion> conversions;
  module.walk([&](Operation *op) {
    if (isa<arith::ExtFOp, arith::TruncFOp, arith::SIToFPOp, arith::UIToFPOp,
            arith::BitcastOp, vector::BitCastOp>(op))
      conversions.push_back(
          {op, op->getOperand(0).getType(), op->getResult(0).getType()});
  });
  replaceNarrowTypes(module);

  for (auto [op, from, to] : conversions) {
    ImplicitLocOpBuilder b(op->getLoc(), op);
    Value operand = op->getOperand(0), result = op->getResult(0);
    if ((isa<arith::ExtFOp>(op) || op->hasAttr(accumulatesAttrName)) &&
        operand.getType() == result.getType()) {
      result.replaceAllUsesWith(operand);
      op->erase();
      continue;
    }
    if (isNarrow(from))
      op->setOperand(0, arith::TruncFOp::create(b, from, operand));
    if (isNarrow(to)) {
      Type wide = result.getType();
      result.setType(to);
      b.setInsertionPointAfter(op);
      auto extended = arith::ExtFOp::create(b, wide, result);
      result.replaceAllUsesExcept(extended, extended);
    }
  }
  return success();
}

static bool isConvolution3x3(linalg::LinalgOp op) {
  if (!op.hasPureBufferSemantics() || op.getNumDpsInputs() < 2 ||
      op.getNumDpsInits() != 1 || op.hasOnlyProjectedPermutations() ||
      !getElementTypeOrSelf(op.getDpsInits()[0]).isF32())
    return false;
  SmallVector<unsigned> reduced;
  op.getReductionDims(reduced);
  SmallVector<int64_t> sizes = op.getStaticLoopRanges();
  // One more loop sums over the channels.
  return reduced.size() > 2 && llvm::count_if(reduced, [&](unsigned loop) {
                                 return sizes[loop] == 3;
                               }) >= 2;
}

void run::blurConvolutions(ModuleOp module) {
  module.walk([](linalg::LinalgOp op) {
    if (!isConvolution3x3(op))
      return;
    ImplicitLocOpBuilder b(op.getLoc(), op.getContext());
    b.setInsertionPointAfter(op);
    Value output = op.getDpsInits()[0];
    int64_t rank = cast<MemRefType>(output.getType()).getRank();
    Value largest =
        memref::AllocaOp::create(b, MemRefType::get({}, b.getF32Type()));
    memref::StoreOp::create(
        b, arith::ConstantOp::create(b, b.getF32FloatAttr(0)), largest);
    AffineMap each = b.getMultiDimIdentityMap(rank), one = each.getSubMap({});
    linalg::GenericOp::create(
        b, output, largest, ArrayRef{each, one},
        SmallVector<utils::IteratorType>(rank, utils::IteratorType::reduction),
        [](OpBuilder &builder, Location loc, ValueRange x) {
          ImplicitLocOpBuilder b(loc, builder);
          Value size = math::AbsFOp::create(b, x[0]);
          Value exceeds =
              arith::CmpFOp::create(b, arith::CmpFPredicate::OGT, size, x[1]);
          Value larger = arith::SelectOp::create(b, exceeds, size, x[1]);
          linalg::YieldOp::create(b, larger);
        });
    linalg::GenericOp::create(
        b, largest, output, ArrayRef{one, each},
        SmallVector<utils::IteratorType>(rank, utils::IteratorType::parallel),
        [](OpBuilder &builder, Location loc, ValueRange x) {
          ImplicitLocOpBuilder b(loc, builder);
          Value back = arith::SubFOp::create(
              b, arith::AddFOp::create(b, x[1], x[0]), x[0]);
          linalg::YieldOp::create(b, back);
        });
  });
}

namespace {
class NoiseBuilder {
public:
  explicit NoiseBuilder(llvm::Module &module)
      : b(module.getContext()),
        state(new llvm::GlobalVariable(module, b.getInt64Ty(), false,
                                       llvm::GlobalValue::InternalLinkage,
                                       b.getInt64(0), "armature.noise")) {}

  void disturb(llvm::Instruction &op, bool flipsRoundings) {
    if (llvm::is_contained({llvm::Instruction::FAdd, llvm::Instruction::FSub},
                           op.getOpcode()))
      return disturbResult(op, /*isSum=*/true);
    auto *call = dyn_cast<llvm::CallInst>(&op);
    llvm::Function *callee = call ? call->getCalledFunction() : nullptr;
    if (!isa<llvm::BinaryOperator>(op) && !(callee && callee->isDeclaration()))
      return;
    b.SetInsertPoint(&op);
    if (flipsRoundings && callee && callee->getName().contains("roundeven")) {
      constexpr double nearTie = 0.25;
      llvm::Value *x = op.getOperand(0);
      return op.setOperand(
          0, move(x, llvm::ConstantFP::get(widen(x)->getType(), nearTie)));
    }
    for (llvm::Use &operand : op.operands())
      if (operand->getType()->isFPOrFPVectorTy())
        operand.set(move(operand, scale(operand, getNoise(operand))));
    disturbResult(op, /*isSum=*/false);
  }

  /// Replaces `entry` by a function that also takes a seed.
  void addSeed(llvm::Function &entry) {
    SmallVector<llvm::Type *> types(entry.getFunctionType()->params());
    types.push_back(b.getInt64Ty());
    llvm::Function *seeded = llvm::Function::Create(
        llvm::FunctionType::get(entry.getReturnType(), types, false),
        entry.getLinkage(), "", entry.getParent());
    seeded->takeName(&entry);
    entry.setLinkage(llvm::GlobalValue::InternalLinkage);
    b.SetInsertPoint(llvm::BasicBlock::Create(b.getContext(), "", seeded));
    SmallVector<llvm::Value *> arguments(
        llvm::make_pointer_range(seeded->args()));
    b.CreateStore(arguments.pop_back_val(), state);
    llvm::Value *result = b.CreateCall(&entry, arguments);
    b.CreateRet(result->getType()->isVoidTy() ? nullptr : result);
  }

private:
  static double getNoise(llvm::Value *value) {
    llvm::Type *type = value->getType()->getScalarType();
    return run::getNoise(type->isBFloatTy()
                             ? getBFloatElement()
                             : getFloatElement(type->getScalarSizeInBits()));
  }

  /// Noise is computed in f64, which loses none of it.
  llvm::Value *widen(llvm::Value *value) {
    return b.CreateFPCast(value,
                          value->getType()->getWithNewType(b.getDoubleTy()));
  }

  llvm::Value *getMagnitude(llvm::Value *value) {
    return b.CreateUnaryIntrinsic(llvm::Intrinsic::fabs, widen(value));
  }

  llvm::Value *scale(llvm::Value *value, double factor) {
    llvm::Value *magnitude = getMagnitude(value);
    return b.CreateFMul(magnitude,
                        llvm::ConstantFP::get(magnitude->getType(), factor));
  }

  /// Draws from [-1, 1) for each lane, by Knuth's linear congruential
  /// generator.
  llvm::Value *draw(llvm::Type *type) {
    llvm::Value *bits =
        b.CreateAdd(b.CreateMul(b.CreateLoad(b.getInt64Ty(), state),
                                b.getInt64(6364136223846793005)),
                    b.getInt64(1442695040888963407));
    b.CreateStore(bits, state);
    bits = b.CreateTrunc(b.CreateLShr(bits, 32), b.getInt32Ty());
    if (auto *vector = dyn_cast<llvm::FixedVectorType>(type)) {
      SmallVector<uint32_t> factors(vector->getNumElements());
      for (uint32_t &factor : factors)
        factor = random() | 1;
      bits =
          b.CreateMul(b.CreateVectorSplat(factors.size(), bits),
                      llvm::ConstantDataVector::get(b.getContext(), factors));
    }
    return b.CreateFMul(b.CreateSIToFP(bits, type),
                        llvm::ConstantFP::get(type, 0x1p-31));
  }

  /// Moves a finite `value` by up to `reach`.
  llvm::Value *move(llvm::Value *value, llvm::Value *reach) {
    llvm::Value *moved = b.CreateFPCast(
        b.CreateFAdd(widen(value), b.CreateFMul(draw(reach->getType()), reach)),
        value->getType());
    llvm::Value *isFinite = b.CreateFCmpOLT(
        getMagnitude(moved), llvm::ConstantFP::getInfinity(reach->getType()));
    return b.CreateSelect(isFinite, moved, value);
  }

  void disturbResult(llvm::Instruction &op, bool isSum) {
    SmallVector<llvm::Use *> uses(llvm::make_pointer_range(op.uses()));
    b.SetInsertPoint(op.getNextNode());
    double noise = getNoise(&op);
    llvm::Value *reach = scale(&op, noise);
    if (isSum) {
      // A running total moves by little more than its rounding, or a long sum
      // would be allowed far more than another order can change it.
      llvm::Value *left = scale(op.getOperand(0), noise);
      llvm::Value *right = scale(op.getOperand(1), noise);
      reach = b.CreateFAdd(
          b.CreateSelect(b.CreateFCmpOLT(left, right), left, right),
          scale(&op, noise / 32));
    }
    llvm::Value *moved = move(&op, reach);
    for (llvm::Use *use : uses)
      use->set(moved);
  }

  llvm::IRBuilder<> b;
  llvm::GlobalVariable *state;
  std::mt19937 random;
};
} // namespace

void run::addNoise(llvm::Module &module, ArrayRef<Entry> entries,
                   bool flipsRoundings) {
  SmallVector<llvm::Instruction *> ops;
  for (llvm::Function &function : module)
    for (llvm::Instruction &op : llvm::instructions(function))
      if (op.getType()->isFPOrFPVectorTy())
        ops.push_back(&op);
  NoiseBuilder builder(module);
  for (llvm::Instruction *op : ops)
    builder.disturb(*op, flipsRoundings);
  // Several entries may share a reference.
  llvm::StringSet<> seeded;
  for (const Entry &entry : entries)
    if (seeded.insert(entry.symbol).second)
      builder.addSeed(*module.getFunction(entry.symbol));
}
