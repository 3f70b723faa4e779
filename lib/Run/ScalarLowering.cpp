// The reference's pipeline: upstream's passes, and the glue that they lack.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "ScalarLowering.h"

#include "Unfolded.h"
#include "Variants.h"
#include "armature/Bufferize/KeptInits.h"
#include "armature/Bufferize/Passes.h"
#include "armature/Bufferize/SeparateResults.h"
#include "armature/Bufferize/Snapshots.h"
#include "armature/Conversion/Passes.h"
#include "armature/Input/Passes.h"
#include "armature/Walk.h"
#include "mlir/Conversion/Passes.h"
#include "mlir/Dialect/Arith/Transforms/Passes.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Bufferization/Transforms/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlow.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Passes.h"
#include "mlir/Dialect/Linalg/Transforms/Transforms.h"
#include "mlir/Dialect/MemRef/Transforms/Passes.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Dialect/Quant/Transforms/Passes.h"
#include "mlir/Dialect/SCF/Transforms/Passes.h"
#include "mlir/Dialect/Tosa/Transforms/Passes.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Dialect/Vector/Transforms/LoweringPatterns.h"
#include "mlir/IR/AttrTypeSubElements.h"
#include "mlir/IR/DialectResourceBlobManager.h"
#include "mlir/Pass/PassManager.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::run;

static LogicalResult runPasses(ModuleOp module,
                               function_ref<void(OpPassManager &)> build) {
  PassManager pm(module.getContext(), ModuleOp::getOperationName(),
                 PassManager::Nesting::Implicit);
  pm.enableVerifier(false);
  build(pm);
  return pm.run(module);
}

static bool uses(ModuleOp module, StringRef dialect) {
  return containsOp(module, [&](Operation *op) {
    return op->getName().getDialectNamespace() == dialect;
  });
}

/// Replaces element types, in constants too, by others of the same width.
static void replaceElementTypes(ModuleOp module, function_ref<Type(Type)> map) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([&](Type type) -> std::optional<Type> {
    return map(type) == type ? std::nullopt : std::optional(map(type));
  });
  replacer.addReplacement([&](DenseIntOrFPElementsAttr values) -> Attribute {
    return DenseElementsAttr::getFromRawBuffer(
        values.getType().clone(map(values.getElementType())),
        values.getRawData());
  });
  replacer.addReplacement([&](DenseResourceElementsAttr values) -> Attribute {
    return DenseResourceElementsAttr::get(
        values.getType().clone(map(values.getElementType())),
        values.getRawHandle());
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

static LogicalResult lowerFrontEnds(ModuleOp module) {
  if (uses(module, "quant") && failed(runPasses(module, [](OpPassManager &pm) {
        pm.addPass(quant::createLowerQuantOps());
      })))
    return failure();
  replaceElementTypes(module, [](Type type) {
    auto quantized = dyn_cast<quant::QuantizedType>(type);
    return quantized ? quantized.getStorageType() : type;
  });
  module.walk([](Operation *op) {
    if (op->getName().getStringRef() == "quant.scast") {
      op->replaceAllUsesWith(op->getOperands());
      op->erase();
    }
  });
  if (!uses(module, "tosa"))
    return success();

  if (failed(runPasses(module, [](OpPassManager &pm) {
        // Armature's own passes mend what upstream has wrong, or lacks.
        pm.addPass(createPrepareTosaPass());
        pm.addPass(createTosaToMLProgram());
        pm.addPass(createLowerVariablesPass());
      })))
    return failure();
  unfolded::decomposeTosa(module);
  if (failed(runPasses(module,
                       [](OpPassManager &pm) {
                         OpPassManager &functions = pm.nest<func::FuncOp>();
                         functions.addPass(tosa::createTosaInferShapesPass());
                         functions.addPass(createFlattenUnrankedPass());
                         functions.addPass(createLowerTosaPass());
                       })) ||
      failed(unfolded::lowerTosa(module)))
    return failure();
  // Signedness is now in the ops, and what is left of it cannot be bufferized.
  replaceElementTypes(module, [](Type type) -> Type {
    auto integer = dyn_cast<IntegerType>(type);
    return integer ? IntegerType::get(type.getContext(), integer.getWidth())
                   : type;
  });
  return runPasses(module, [](OpPassManager &pm) {
    pm.addPass(createReconcileUnrealizedCastsPass());
  });
}

/// Upstream decomposes a softmax of tensors only.
static linalg::SoftmaxOp moveToTensors(RewriterBase &rewriter,
                                       linalg::SoftmaxOp op) {
  Location loc = op.getLoc();
  Value input = bufferization::ToTensorOp::create(
      rewriter, loc,
      memref::getTensorTypeFromMemRefType(op.getInput().getType()),
      op.getInput(), /*restrict=*/true);
  Value empty = tensor::EmptyOp::create(
      rewriter, loc, tensor::getMixedSizes(rewriter, loc, input),
      getElementTypeOrSelf(input));
  auto moved = linalg::SoftmaxOp::create(rewriter, loc, empty.getType(), input,
                                         empty, op.getDimension());
  bufferization::MaterializeInDestinationOp::create(
      rewriter, loc, Type(), moved->getResult(0), op.getOutput(),
      /*restrict=*/false, /*writable=*/true);
  rewriter.eraseOp(op);
  return moved;
}

/// Expands the linalg ops that no upstream pass turns into loops.
static void decomposeAggregates(ModuleOp module) {
  module.walk([](Operation *op) {
    IRRewriter rewriter(op);
    if (auto pack = dyn_cast<linalg::PackOp>(op)) {
      std::ignore = linalg::lowerPack(rewriter, pack);
    } else if (auto unpack = dyn_cast<linalg::UnPackOp>(op)) {
      std::ignore = linalg::lowerUnPack(
          rewriter, unpack, /*lowerUnpadLikeWithExtractSlice=*/false);
    } else if (auto softmax = dyn_cast<linalg::SoftmaxOp>(op)) {
      if (softmax.hasPureBufferSemantics())
        softmax = moveToTensors(rewriter, softmax);
      if (auto results = softmax.decomposeOperation(rewriter);
          succeeded(results))
        rewriter.replaceOp(softmax, *results);
    }
  });
}

/// Whether only Armature's passes take this op on tensors apart.
static bool isCompoundTensorOp(Operation *op) {
  return op->getName().getDialectNamespace() == "ml_program" ||
         isa<linalg::PackOp, linalg::UnPackOp, linalg::WinogradInputTransformOp,
             linalg::WinogradFilterTransformOp,
             linalg::WinogradOutputTransformOp, tensor::BitcastOp,
             tensor::GatherOp, tensor::ScatterOp>(op) ||
         (op->hasTrait<OpTrait::Elementwise>() &&
          llvm::any_of(op->getResultTypes(),
                       llvm::IsaPred<UnrankedTensorType>));
}

/// The same for an op on vectors.
static bool isCompoundVectorOp(Operation *op) {
  using namespace vector;
  auto picksRow = [](ArrayRef<int64_t> position, VectorType type) {
    return llvm::is_contained(position.take_front(type.getRank() - 1),
                              ShapedType::kDynamic);
  };
  return TypeSwitch<Operation *, bool>(op)
      .Case<MaskedLoadOp, MaskedStoreOp, ScatterOp>(
          [](auto op) { return op.getVectorType().getRank() > 1; })
      .Case([](ContractionOp op) { return op.getKind() != CombiningKind::ADD; })
      .Case([&](ExtractOp op) {
        return picksRow(op.getStaticPosition(), op.getSourceVectorType());
      })
      .Case([&](InsertOp op) {
        return picksRow(op.getStaticPosition(), op.getDestVectorType());
      })
      .Default(false);
}

/// Leaves to Armature's passes the ops that upstream cannot lower at all.
static LogicalResult borrowLowerings(ModuleOp module) {
  return runPasses(module, [&](OpPassManager &pm) {
    if (uses(module, "affine"))
      pm.addPass(createLowerAffinePass());
    pm.addPass(createNormalizeLayoutsPass());
    pm.addPass(createExpandDMAPass());
    if (containsOp(module, isCompoundTensorOp)) {
      pm.addPass(createLowerVariablesPass());
      pm.addPass(createFlattenUnrankedPass());
      pm.addPass(createDecomposeOpsPass());
    }
    if (containsOp(module, [](memref::CopyOp copy) {
          return !llvm::all_of(copy->getOperandTypes(),
                               llvm::IsaPred<MemRefType>);
        }))
      pm.addPass(createExposeCopiesPass());
  });
}

/// Removes the two reasons to call MLIR's runtime library.
static void avoidRuntime(ModuleOp module) {
  module.walk([](Operation *op) {
    auto copy = dyn_cast<memref::CopyOp>(op);
    if (copy &&
        llvm::all_of(op->getOperandTypes(), llvm::IsaPred<MemRefType>)) {
      OpBuilder builder(op);
      linalg::makeMemRefCopyOp(builder, op->getLoc(), copy.getSource(),
                               copy.getTarget());
      op->erase();
    } else if (isa<vector::PrintOp>(op)) {
      op->erase();
    }
  });
}

/// Upstream's passes leave these patterns out, or apply them too late.
static void expandVectorOps(ModuleOp module) {
  // The patterns for contractions take all three operands to be of one type.
  module.walk([](vector::ContractionOp op) {
    OpBuilder builder(op);
    Type wide = getElementTypeOrSelf(op.getAcc());
    for (OpOperand &factor : op->getOpOperands().take_front(2)) {
      Value value = factor.get();
      Type type = cast<VectorType>(value.getType()).clone(wide);
      if (type == value.getType())
        continue;
      if (isa<FloatType>(wide))
        factor.set(arith::ExtFOp::create(builder, op.getLoc(), type, value));
      else
        factor.set(arith::ExtSIOp::create(builder, op.getLoc(), type, value));
    }
  });

  // Only transfers may have more than one dimension.
  module.walk([](Operation *op) {
    IRRewriter rewriter(op);
    auto load = dyn_cast<vector::LoadOp>(op);
    auto store = dyn_cast<vector::StoreOp>(op);
    int64_t rank = load    ? load.getVectorType().getRank()
                   : store ? store.getVectorType().getRank()
                           : 0;
    SmallVector<bool> inBounds(rank, true);
    if (rank > 1 && load)
      rewriter.replaceOpWithNewOp<vector::TransferReadOp>(
          op, load.getVectorType(), load.getBase(), load.getIndices(),
          /*padding=*/std::nullopt, inBounds);
    else if (rank > 1)
      rewriter.replaceOpWithNewOp<vector::TransferWriteOp>(
          op, store.getValueToStore(), store.getBase(), store.getIndices(),
          inBounds);
  });

  unfolded::rewrite(
      module,
      [](Operation *op) {
        return isa<vector::ScanOp, VectorTransferOpInterface>(op) &&
               !isa<vector::MaskOp>(op->getParentOp());
      },
      [](RewritePatternSet &patterns) {
        vector::populateVectorScanLoweringPatterns(patterns);
        vector::populateVectorTransferPermutationMapLoweringPatterns(patterns);
      });
}

/// The C library is more accurate than upstream's expansions. Its pass would
/// refuse the ops that the library lacks, and call `rsqrtf`, which it lacks
/// too.
static void callLibm(ModuleOp module) {
  unfolded::rewrite(
      module,
      [](Operation *op) {
        return isa_and_present<math::MathDialect>(op->getDialect()) &&
               !isa<math::RsqrtOp>(op);
      },
      [](RewritePatternSet &patterns) {
        populateMathToLibmConversionPatterns(patterns);
      });
}

/// Upstream has no lowering of these two.
static void lowerClassTests(ModuleOp module) {
  module.walk([](Operation *op) {
    if (isa<math::IsInfOp, math::IsNormalOp>(op))
      IRRewriter(op).replaceOpWithNewOp<LLVM::IsFPClass>(
          op, op->getResult(0).getType(), op->getOperand(0),
          isa<math::IsInfOp>(op) ? llvm::fcInf : llvm::fcNormal);
  });
}

/// Upstream folds a scalable transfer at constant indices to "in bounds" if it
/// is so at the shortest length. Indices that do not fold keep the check.
static void keepBoundsChecks(ModuleOp module) {
  module.walk([](VectorTransferOpInterface transfer) {
    if (!transfer.getVectorType().isScalable() || !transfer.hasOutOfBoundsDim())
      return;
    Operation *parent = transfer->getParentOp();
    ImplicitLocOpBuilder b(transfer.getLoc(),
                           isa<vector::MaskOp>(parent) ? parent : transfer);
    Value zero = arith::MinUIOp::create(b, vector::VectorScaleOp::create(b),
                                        arith::ConstantIndexOp::create(b, 1));
    zero = arith::SubIOp::create(b, zero, arith::ConstantIndexOp::create(b, 1));
    unsigned first = transfer.getIndices().getBeginOperandIndex();
    for (OpOperand &index :
         transfer->getOpOperands().slice(first, transfer.getIndices().size()))
      index.set(arith::AddIOp::create(b, index.get(), zero));
  });
}

/// The host has one address space, and upstream would free from another.
static void dropMemorySpaces(ModuleOp module) {
  AttrTypeReplacer replacer;
  replacer.addReplacement([](MemRefType type) -> Type {
    return MemRefType::Builder(type).setMemorySpace({});
  });
  replacer.recursivelyReplaceElementsIn(module, /*replaceAttrs=*/true,
                                        /*replaceLocs=*/false,
                                        /*replaceTypes=*/true);
}

/// Upstream's analysis lets a loop of branches overwrite a tensor that the next
/// trip still reads.
static bool branchesWithTensors(ModuleOp module) {
  return containsOp(module, [](BranchOpInterface branch) {
    return llvm::any_of(branch->getOperandTypes(), llvm::IsaPred<TensorType>);
  });
}

static void addBufferization(OpPassManager &pm, bool copyBeforeWrite) {
  bufferization::OneShotBufferizePassOptions options;
  options.bufferizeFunctionBoundaries = true;
  options.allowReturnAllocsFromLoops = true;
  options.copyBeforeWrite = copyBeforeWrite;
  options.functionBoundaryTypeConversion =
      bufferization::LayoutMapOption::IdentityLayoutMap;
  pm.addPass(bufferization::createOneShotBufferizePass(options));
  pm.addPass(createConvertBufferizationToMemRefPass());
  pm.addPass(memref::createExpandReallocPass());
}

static LogicalResult lowerToLLVM(ModuleOp module) {
  if (failed(unfolded::lowerToLoops(module)) ||
      failed(runPasses(module, [&](OpPassManager &pm) {
        pm.addPass(createForallToForLoopPass());
        if (containsOp(module, [](Operation *op) {
              return isa<math::IPowIOp, math::FPowIOp>(op);
            }))
          pm.addPass(createConvertMathToFuncs());
      })))
    return failure();
  lowerClassTests(module);
  callLibm(module);
  if (uses(module, "vector"))
    unfolded::lowerVectorsToLoops(module);
  // Upstream never frees an alloca before its function returns.
  if (failed(runPasses(
          module,
          [](OpPassManager &pm) { pm.addPass(createHoistAllocasPass()); })) ||
      failed(unfolded::lowerToLLVM(module)))
    return failure();
  return runPasses(module, [&](OpPassManager &pm) {
    // Some forms of vector ops have a fold, but no lowering.
    if (uses(module, "vector")) {
      pm.addPass(createConvertVectorToLLVMPass());
      pm.addPass(mlir::createConvertToLLVMPass());
    }
    pm.addPass(createReconcileUnrealizedCastsPass());
  });
}

LogicalResult run::lowerToScalarLoops(ModuleOp module, bool widens,
                                      bool blurs) {
  module.getContext()
      ->loadDialect<affine::AffineDialect, arith::ArithDialect,
                    bufferization::BufferizationDialect, cf::ControlFlowDialect,
                    memref::MemRefDialect, scf::SCFDialect, func::FuncDialect,
                    LLVM::LLVMDialect, linalg::LinalgDialect, math::MathDialect,
                    ub::UBDialect, vector::VectorDialect,
                    tensor::TensorDialect>();
  keepBoundsChecks(module);
  if (failed(lowerFrontEnds(module)))
    return failure();
  decomposeAggregates(module);
  if (failed(borrowLowerings(module)) || failed(takeSnapshots(module)))
    return failure();
  dropMemorySpaces(module);
  if (widens)
    markAccumulatorRoundings(module);
  unfolded::rewrite(module, [](RewritePatternSet &patterns) {
    linalg::populateElementwiseToLinalgConversionPatterns(patterns);
  });
  separateResults(module);
  markKeptInits(module);
  if (failed(runPasses(module, [&](OpPassManager &pm) {
        addBufferization(pm, branchesWithTensors(module));
      })))
    return failure();
  if (blurs)
    blurConvolutions(module);
  avoidRuntime(module);
  if (containsOp(module, isCompoundVectorOp) &&
      failed(runPasses(module, [](OpPassManager &pm) {
        pm.addPass(createLowerVectorsPass());
      })))
    return failure();
  expandVectorOps(module);
  if (widens && failed(widenFloats(module)))
    return failure();
  return lowerToLLVM(module);
}
