// Warns where a large product has no fitting kernel, where large weights are
// decoded whole, and where a large buffer is copied.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Dialect/Armature/IR/Decoding.h"
#include "armature/Dialect/LinalgUtils.h"
#include "armature/Dialect/Overlap.h"
#include "armature/Emit/Passes.h"
#include "armature/Input/Constants.h"
#include "armature/Input/Signature.h"
#include "armature/Kernels/MicroKernel.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"

namespace armature {
#define GEN_PASS_DEF_WARNOFSLOWPATHSPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

constexpr double fewestMultiplies = 1 << 20, fewestWeights = 1 << 16,
                 fewestCopiedBytes = 1 << 18;

/// Dynamic sizes count as 1, so that only a certain cost is reported.
static double count(ArrayRef<int64_t> sizes) {
  double product = 1;
  for (int64_t size : sizes)
    product *= ShapedType::isDynamic(size) ? 1 : double(size);
  return product;
}

static double countElements(Value buffer) {
  return count(cast<ShapedType>(buffer.getType()).getShape());
}

static Value getRoot(Value buffer) {
  return memref::skipViewLikeOps(cast<MemrefValue>(buffer));
}

/// Whether `op` multiplies in a reduction, and reads two of its inputs many
/// times over.
static bool isLargeProduct(linalg::LinalgOp op) {
  constexpr double leastReuse = 4;
  double multiplies = count(op.getStaticLoopRanges());
  auto isReused = [&](Value input) {
    return isa<MemRefType>(input.getType()) && countElements(input) > 1 &&
           countElements(input) * leastReuse <= multiplies;
  };
  return op.getNumReductionLoops() && multiplies >= fewestMultiplies &&
         llvm::none_of(op.getDpsInputs(),
                       [&](Value input) {
                         return isa<MemRefType>(input.getType()) &&
                                countElements(input) >= multiplies;
                       }) &&
         llvm::count_if(op.getDpsInputs(), isReused) >= 2 &&
         llvm::any_of(*op.getBlock(), [](Operation &step) {
           return step.getName().stripDialect().starts_with("mul");
         });
}

static void checkProduct(linalg::LinalgOp op, const VectorUnit &unit) {
  if (!isLargeProduct(op))
    return;
  InFlightDiagnostic warning =
      emitWarning(op.getLoc(), "this product runs in plain loops, because ");
  for (Value operand : op->getOperands())
    if (Type element = getElementTypeOrSelf(operand); !unit.supports(element)) {
      warning << "the vectors of " << unit.getTarget().cpu << " cannot hold "
              << element;
      return;
    }
  if (mayOverlapOutput(op))
    warning << "its output may overlap an input";
  else if (!llvm::all_of(op.getIndexingMapsArray(), [](AffineMap map) {
             return getLinearIndices(map).has_value();
           }))
    warning << "an index is not linear in its loops";
  else
    warning << "its body is not one sum of products of two operands";
}

/// The op that fills `buffer` and `matches`. Others may convert or transpose
/// its result on the way.
static linalg::LinalgOp findWriter(Value buffer,
                                   function_ref<bool(linalg::LinalgOp)> matches,
                                   unsigned depth = 2) {
  for (OpOperand &use : getRoot(buffer).getUses()) {
    auto op = dyn_cast<linalg::LinalgOp>(use.getOwner());
    if (!op || !op.isDpsInit(&use))
      continue;
    if (matches(op))
      return op;
    if (depth && op.getNumDpsInputs() == 1 &&
        isa<MemRefType>(op.getDpsInputs()[0].getType()))
      return findWriter(op.getDpsInputs()[0], matches, depth - 1);
  }
  return nullptr;
}

/// The op that computes the weights in `buffer` from constant codes.
static linalg::LinalgOp findDecoder(Value buffer, SymbolTable &symbols) {
  return findWriter(buffer, [&](linalg::LinalgOp op) {
    return llvm::any_of(op.getDpsInputs(), [&](Value input) {
      Type element = getElementTypeOrSelf(input);
      return element.isInteger() && findViewedConstant(input, symbols) &&
             countElements(input) * element.getIntOrFloatBitWidth() >=
                 countElements(getRoot(buffer)) * 2;
    });
  });
}

/// Whether the floats in `buffer` come from bytes by way of 16 bits.
static bool isDequantizedInHalves(Value buffer) {
  return findWriter(buffer, [](linalg::LinalgOp op) {
    return llvm::any_of(op.getBlock()->getOps<arith::SIToFPOp>(),
                        [](auto cast) {
                          return cast.getIn().getType().isInteger(8) &&
                                 isa<Float16Type, BFloat16Type>(cast.getType());
                        });
  });
}

/// Looks for quantised activations that no kernel for scaled groups takes.
static void checkGroups(ContractionOp op) {
  if (op.getParameters().empty() || !op.getAccumulatorType().isF32() ||
      countElements(op.getRhs()) * 2 < fewestWeights)
    return;
  auto warn = [&] {
    return emitWarning(op.getLoc(),
                       "this product of bytes runs in floats, because ");
  };
  std::optional<Division> group =
      findDivision(cast<AffineMapAttr>(op.getIndexingMaps()[2]).getValue());
  if (isDequantizedInHalves(op.getLhs()))
    warn() << "its activations are rounded to 16 bits; dequantise them in f32";
  else if (getElementTypeOrSelf(op.getLhs()).isInteger(8) && group &&
           group->divisor % groupUnit)
    warn() << "its groups have " << group->divisor
           << " weights, and not a multiple of " << groupUnit;
}

static void checkContraction(ContractionOp op, SymbolTable &symbols) {
  if (!op.getRhs())
    return;
  for (Value operand : {op.getLhs(), op.getRhs()})
    if (countElements(operand) >= fewestWeights)
      if (linalg::LinalgOp decoder = findDecoder(operand, symbols))
        emitWarning(op.getLoc(),
                    "the weights of this product are decoded whole "
                    "on each call, because no kernel reads them as "
                    "they are stored")
                .attachNote(decoder.getLoc())
            << "a kernel takes codes of 4 or 8 bits from one elementwise op, "
               "with parameters for each column or for groups along the sum";
}

/// A copy of a part of a buffer is the program's own, as in a concatenation.
static void checkCopy(Operation *op, Value source, Value target) {
  auto type = dyn_cast<MemRefType>(source.getType());
  if (!type || !type.getElementType().isIntOrFloat() ||
      !isa<MemRefType>(target.getType()))
    return;
  double elements = countElements(source);
  double bytes = elements * double(getByteSize(type.getElementType()));
  Value from = getRoot(source), to = getRoot(target);
  auto isWhole = [&](Value root) {
    return isa<MemRefType>(root.getType()) && countElements(root) == elements;
  };
  auto function = op->getParentOfType<FunctionOpInterface>();
  if (bytes < fewestCopiedBytes || !isWhole(from) || !isWhole(to) ||
      !function->hasAttr(workspaceAttrName))
    return;
  InFlightDiagnostic warning = emitWarning(op->getLoc())
                               << int64_t(bytes) << " bytes are copied here, ";
  bool isState = llvm::any_of(from.getUsers(), [&](Operation *user) {
    auto write = dyn_cast<memref::CopyOp>(user);
    return write && write.getTarget() == from;
  });
  if (isa<BlockArgument>(from) && !isState)
    warning << "because an argument may not be written; if a result is its "
               "update, name the two in --state";
  else if (isa<BlockArgument>(to) || to.getDefiningOp<memref::GetGlobalOp>())
    warning << "because the value cannot be computed where it must end up";
  else
    warning
        << "because a tensor is updated while its old value is still needed";
}

namespace {
struct WarnOfSlowPaths
    : armature::impl::WarnOfSlowPathsPassBase<WarnOfSlowPaths> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    // Plain loops are all that a CPU without vectors has, and what --strict-fp
    // may ask for.
    std::unique_ptr<VectorUnit> unit = VectorUnit::create(*target);
    bool expectsKernels = unit && !getOptions(getOperation()).strictFp;
    SymbolTable symbols(getOperation());
    getOperation().walk([&](Operation *op) {
      if (isa<memref::CopyOp, linalg::CopyOp>(op)) {
        checkCopy(op, op->getOperand(0), op->getOperand(1));
      } else if (auto contraction = dyn_cast<ContractionOp>(op);
                 contraction && contraction.hasPureBufferSemantics()) {
        checkContraction(contraction, symbols);
        if (expectsKernels && target->has("dotprod"))
          checkGroups(contraction);
      } else if (auto structured = dyn_cast<linalg::LinalgOp>(op);
                 structured && expectsKernels &&
                 structured.hasPureBufferSemantics()) {
        checkProduct(structured, *unit);
      }
    });
    markAllAnalysesPreserved();
  }
};
} // namespace
