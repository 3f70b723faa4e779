// Expands the ops, mostly on memrefs, that upstream's conversion to LLVM lacks
// or gets wrong.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Workspace.h"
#include "armature/Conversion/DynamicExpansion.h"
#include "armature/Conversion/Passes.h"
#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "armature/Dialect/LinalgUtils.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Arith/Utils/Utils.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/GreedyPatternRewriteDriver.h"

namespace armature {
#define GEN_PASS_DEF_EXPANDMEMREFOPSPASS
#include "armature/Bufferize/Workspace.h"
#include "armature/Conversion/Passes.h.inc"
} // namespace armature

using namespace armature;

/// Replaces `op` with a loop that updates an element by compare and exchange,
/// which LLVM has only for integers.
template <typename Op>
static void exchangeInLoop(Op op, PatternRewriter &rewriter,
                           function_ref<Value(OpBuilder &, Value)> update) {
  Location loc = op.getLoc();
  Type type = op.getType(),
       bits = rewriter.getIntegerType(type.getIntOrFloatBitWidth());
  Value address =
      AddressOp::create(rewriter, loc, op.getMemref(), op.getIndices());
  Value first = LLVM::LoadOp::create(rewriter, loc, bits, address);
  auto loop = scf::WhileOp::create(
      rewriter, loc, bits, first,
      [&](OpBuilder &b, Location, ValueRange seen) {
        Value next =
            update(b, b.createOrFold<arith::BitcastOp>(loc, type, seen[0]));
        Value outcome = LLVM::AtomicCmpXchgOp::create(
            b, loc, address, seen[0],
            b.createOrFold<arith::BitcastOp>(loc, bits, next),
            LLVM::AtomicOrdering::acq_rel, LLVM::AtomicOrdering::monotonic);
        Value found = LLVM::ExtractValueOp::create(b, loc, outcome, 0);
        scf::ConditionOp::create(b, loc,
                                 arith::CmpIOp::create(b, loc,
                                                       arith::CmpIPredicate::ne,
                                                       found, seen[0]),
                                 found);
      },
      [&](OpBuilder &b, Location, ValueRange found) {
        scf::YieldOp::create(b, loc, found);
      });
  rewriter.replaceOp(op, rewriter.createOrFold<arith::BitcastOp>(
                             loc, type, loop.getResult(0)));
}

static LogicalResult expandAtomic(memref::AtomicRMWOp op,
                                  PatternRewriter &rewriter) {
  arith::AtomicRMWKind kind = op.getKind();
  if (kind == arith::AtomicRMWKind::assign ||
      (op.getType().isInteger() && kind != arith::AtomicRMWKind::muli))
    return failure();
  exchangeInLoop(op, rewriter, [&](OpBuilder &b, Value old) {
    return arith::getReductionOp(kind, b, op.getLoc(), old, op.getValue());
  });
  return success();
}

static LogicalResult expandGenericAtomic(memref::GenericAtomicRMWOp op,
                                         PatternRewriter &rewriter) {
  exchangeInLoop(op, rewriter, [&](OpBuilder &b, Value old) {
    Block &body = op.getRegion().front();
    IRMapping mapping;
    mapping.map(op.getCurrentValue(), old);
    for (Operation &step : body.without_terminator())
      b.clone(step, mapping);
    return mapping.lookupOrDefault(body.getTerminator()->getOperand(0));
  });
  return success();
}

/// Upstream's lowering takes `index` to have 64 bits.
static LogicalResult expandTypeCast(vector::TypeCastOp op,
                                    PatternRewriter &rewriter) {
  ImplicitLocOpBuilder b(op.getLoc(), rewriter);
  MemRefType type = op.getResultMemRefType();
  if (type.getMemorySpace() || !type.hasStaticShape())
    return failure();
  SmallVector<Value> origin(op.getMemRefType().getRank(),
                            arith::ConstantIndexOp::create(b, 0));
  Value vectors = ViewOp::create(
      b, MemRefType::get({ShapedType::kDynamic}, type.getElementType()),
      AddressOp::create(b, op.getMemref(), origin));
  rewriter.replaceOpWithNewOp<memref::ReinterpretCastOp>(
      op, type, vectors, 0, type.getShape(), type.getStridesAndOffset().first);
  return success();
}

LogicalResult armature::lowerDynamicExpansion(memref::ExpandShapeOp op,
                                              PatternRewriter &rewriter) {
  MemRefType type = op.getResultType();
  SmallVector<ReassociationIndices> groups = op.getReassociationIndices();
  if (!joinsDynamicSizes(type, groups))
    return failure();
  Location loc = op.getLoc();
  auto source =
      memref::ExtractStridedMetadataOp::create(rewriter, loc, op.getSrc());
  auto [known, offset] = type.getStridesAndOffset();
  SmallVector<OpFoldResult> sizes = op.getMixedOutputShape(),
                            strides(sizes.size());
  auto mix = [&](int64_t constant, Value value) -> OpFoldResult {
    if (ShapedType::isDynamic(constant))
      return value;
    return rewriter.getIndexAttr(constant);
  };
  for (auto [group, innermost] : llvm::zip_equal(groups, source.getStrides())) {
    Value stride = innermost;
    for (int64_t d : llvm::reverse(group)) {
      Value size = getValueOrCreateConstantIndexOp(rewriter, loc, sizes[d]);
      sizes[d] = mix(type.getDimSize(d), size);
      strides[d] = mix(known[d], stride);
      stride = arith::MulIOp::create(rewriter, loc, stride, size);
    }
  }
  rewriter.replaceOpWithNewOp<memref::ReinterpretCastOp>(
      op, type, source.getBaseBuffer(), mix(offset, source.getOffset()), sizes,
      strides);
  return success();
}

/// Upstream compares only the low 32 bits of the index.
static void expandSwitch(scf::IndexSwitchOp op) {
  IRRewriter rewriter(op);
  Location loc = op.getLoc();
  auto region =
      scf::ExecuteRegionOp::create(rewriter, loc, op.getResultTypes());
  Block *entry = rewriter.createBlock(&region.getRegion());
  // The default comes first.
  SmallVector<Block *> targets;
  for (Region &branch : op->getRegions()) {
    targets.push_back(&branch.front());
    rewriter.inlineRegionBefore(branch, region.getRegion(),
                                region.getRegion().end());
  }
  auto cases = llvm::map_to_vector(op.getCases(), [](int64_t number) {
    return APInt(64, number, /*isSigned=*/true);
  });
  rewriter.setInsertionPointToStart(entry);
  cf::SwitchOp::create(rewriter, loc,
                       arith::IndexCastOp::create(
                           rewriter, loc, rewriter.getI64Type(), op.getArg()),
                       targets.front(), ValueRange(), cases,
                       ArrayRef(targets).drop_front(),
                       SmallVector<ValueRange>(cases.size()));
  rewriter.replaceOp(op, region);
}

/// Upstream lets the count of bytes wrap, so that `malloc` gives too few.
static void checkSize(memref::AllocOp op) {
  if (op.getDynamicSizes().empty())
    return;
  ImplicitLocOpBuilder b(op.getLoc(), op);
  ByteCounter counter(b, op);
  Value bytes =
      counter.multiply(getStaticBytes(op.getType(), op), op.getDynamicSizes());
  cf::AssertOp::create(b, counter.isValid(bytes), "out of memory")
      ->setAttr(sizeCheckAttrName, b.getUnitAttr());
}

namespace {
struct ExpandMemRefOps
    : armature::impl::ExpandMemRefOpsPassBase<ExpandMemRefOps> {
  void getDependentDialects(DialectRegistry &registry) const override {
    Base::getDependentDialects(registry);
    registry.insert<cf::ControlFlowDialect>();
  }

  void runOnOperation() override {
    getOperation()->walk(checkSize);
    RewritePatternSet patterns(&getContext());
    patterns.add(lowerDynamicExpansion);
    patterns.add(expandAtomic);
    patterns.add(expandGenericAtomic);
    patterns.add(expandTypeCast);
    SmallVector<Operation *> ops;
    getOperation()->walk([&](Operation *op) {
      if (isa<memref::AtomicRMWOp, memref::GenericAtomicRMWOp,
              memref::ExpandShapeOp, vector::TypeCastOp>(op))
        ops.push_back(op);
    });
    (void)applyOpPatternsGreedily(ops, std::move(patterns),
                                  GreedyRewriteConfig().setStrictness(
                                      GreedyRewriteStrictness::ExistingOps));
    getOperation()->walk(expandSwitch);
  }
};
} // namespace
