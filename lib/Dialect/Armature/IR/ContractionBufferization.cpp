// Bufferizes `armature.contraction`.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "mlir/Dialect/Bufferization/IR/BufferDeallocationOpInterface.h"
#include "mlir/Dialect/Bufferization/IR/DstBufferizableOpInterfaceImpl.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace armature;
using namespace mlir::bufferization;

namespace {
struct ContractionBufferization
    : DstBufferizableOpInterfaceExternalModel<ContractionBufferization,
                                              ContractionOp> {
  bool bufferizesToMemoryRead(Operation *op, OpOperand &operand,
                              const AnalysisState &) const {
    auto contraction = cast<ContractionOp>(op);
    return !contraction.isDpsInit(&operand) || !contraction.getStart();
  }

  /// Each element of the start is read before that of the output is written, so
  /// the two may share memory.
  bool bufferizesToElementwiseAccess(Operation *op, const AnalysisState &,
                                     ArrayRef<OpOperand *> operands) const {
    auto contraction = cast<ContractionOp>(op);
    unsigned start = contraction.getNumFactorOperands();
    return llvm::all_of(operands, [&](OpOperand *operand) {
      return contraction.isDpsInit(operand) ||
             (contraction.getStart() && operand->getOperandNumber() == start &&
              contraction.getIndexingMaps()[start] ==
                  contraction.getIndexingMaps().getValue().back());
    });
  }

  LogicalResult bufferize(Operation *op, RewriterBase &rewriter,
                          const BufferizationOptions &options,
                          BufferizationState &state) const {
    SmallVector<Value> operands = op->getOperands();
    for (Value &operand : operands) {
      if (!isa<TensorType>(operand.getType()))
        continue;
      FailureOr<Value> buffer = getBuffer(rewriter, operand, options, state);
      if (failed(buffer))
        return failure();
      operand = *buffer;
    }
    auto onTensors = cast<ContractionOp>(op);
    auto onBuffers = ContractionOp::create(rewriter, op->getLoc(), TypeRange(),
                                           operands, onTensors.getProperties());
    onBuffers->setDiscardableAttrs(op->getDiscardableAttrDictionary());
    for (auto [from, to] : llvm::zip(op->getRegions(), onBuffers->getRegions()))
      rewriter.inlineRegionBefore(from, to, to.end());
    replaceOpWithBufferizedValues(
        rewriter, op,
        onTensors.getResult() ? ValueRange(operands).slice(
                                    onBuffers.getMappedOperands().size() - 1, 1)
                              : ValueRange());
    return success();
  }
};

/// Lets deallocation pass over an op whose regions compute only numbers. It
/// refuses regions whose control flow it does not know.
template <typename Op>
struct OwnsNoBuffers
    : BufferDeallocationOpInterface::ExternalModel<OwnsNoBuffers<Op>, Op> {
  FailureOr<Operation *> process(Operation *op, DeallocationState &,
                                 const DeallocationOptions &) const {
    return op;
  }
};
} // namespace

void armature::registerContractionBufferization(DialectRegistry &registry) {
  registry.addExtension(+[](MLIRContext *context, ArmatureDialect *) {
    ContractionOp::attachInterface<ContractionBufferization>(*context);
    ContractionOp::attachInterface<OwnsNoBuffers<ContractionOp>>(*context);
  });
  registry.addExtension(+[](MLIRContext *context, memref::MemRefDialect *) {
    using Atomic = memref::GenericAtomicRMWOp;
    Atomic::attachInterface<OwnsNoBuffers<Atomic>>(*context);
  });
}
