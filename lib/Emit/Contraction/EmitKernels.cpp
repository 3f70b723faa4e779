// Turns the steps of a planned contraction into code. Each part of the product
// becomes pointers and strides, each `armature.pack` a copy, and each
// `armature.multiply` the micro-kernel.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Layers.h"
#include "PlannedPass.h"
#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Dialect/SME/IR/SMEDialect.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature {
#define GEN_PASS_DEF_EMITKERNELSPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {
/// What a value of `!armature.product` stands for.
struct Part {
  /// With the batch loops that are still to come.
  Batches batches;
  SmallVector<Index> trips = {};
  /// What has been done to it: the form of each pack, and each axis that is
  /// cut.
  SmallVector<std::string> history = {};

  bool has(StringRef step) const { return llvm::is_contained(history, step); }
};

class StepEmitter {
public:
  StepEmitter(KernelBuilder &b, const Plan &plan)
      : b(b), plan(plan), kernel(*plan.kernel) {}
  LogicalResult emit(PlannedOp op);

private:
  /// Each changes `part` into the op's result, or fails if the plan has no such
  /// step there.
  LogicalResult emit(BatchOp op, Part &part);
  LogicalResult emit(BlockOp op, Part &part);
  LogicalResult emit(PartialSumsOp op, Part &part);
  LogicalResult emit(PackOp op, Part &part);
  LogicalResult emit(MultiplyOp op, Part &part);
  bool isReady(const Part &part, Side side) const;
  /// `block` as the kernel sees it once its operands are copied.
  Product mergeOuterK(Product block) const {
    if (plan.blocks.mergesOuterK()) {
      block.k = b.mul(block.outerK, block.k);
      block.outerK = 1;
    }
    return block;
  }

  KernelBuilder &b;
  const Plan &plan;
  MicroKernel &kernel;
  /// Set if the right operand is decoded as it is copied.
  std::unique_ptr<Decoder> decoder;
};
} // namespace

LogicalResult StepEmitter::emit(BatchOp op, Part &part) {
  SmallVector<Dimension> &loops = part.batches.loops;
  if (loops.empty())
    return failure();
  part.batches.product =
      Batches::advance(b, part.batches.product, loops.front(), op.getTrip());
  loops.erase(loops.begin());
  part.trips.push_back(op.getTrip());
  return success();
}

LogicalResult StepEmitter::emit(BlockOp op, Part &part) {
  Product &product = part.batches.product;
  auto axis = llvm::StringSwitch<Index Position::*>(op.getAxis())
                  .Case("n", &Position::n)
                  .Case("outer-k", &Position::outerK)
                  .Case("k", &Position::k)
                  .Default(&Position::m);
  Position first, sizes{product.m, product.n, product.outerK, product.k};
  first.*axis = op.getFirst();
  sizes.*axis = op.getSize();
  Product block = product.slice(b, first, sizes);
  if (axis == &Position::outerK && product.rhs && product.rhs->packed)
    block.rhs = product.rhs->slice(
        b, {0, 0, b.div(first.outerK, plan.blocks.getMergedOuterK())});
  product = block;
  part.history.push_back(op.getAxis().str());
  return success(part.batches.loops.empty());
}

LogicalResult StepEmitter::emit(PartialSumsOp op, Part &part) {
  Accumulation &acc = part.batches.product.acc;
  acc.partial = acc.epilogue.output;
  if (auto buffer = op.getBuffer()) {
    // The buffer is contiguous the same way as the output.
    ArrayRef<int64_t> shape = buffer.getType().getShape();
    acc.partial = acc.partial.isTransposed()
                      ? Matrix{b.getPointer(buffer), 1, shape[0]}
                      : Matrix{b.getPointer(buffer), shape[1], 1};
  }
  // Sums that wait in the output may need no other init, or no other epilogue.
  if (op.getBuffer() || !acc.initIsOutput)
    acc.isFirst = op.getFirst();
  if (op.getBuffer() || acc.epilogue.body)
    acc.isLast = op.getLast();
  part.history.push_back("partial sums");
  return success(acc.partial.base.element == plan.whole.accumulator);
}

LogicalResult StepEmitter::emit(PackOp op, Part &part) {
  Product &block = part.batches.product;
  bool left = op.getSide() == "lhs";
  Side side = left ? Side::Left : Side::Right;
  Packing packing = plan.blocks.packings.get(side);
  const Arrangement &arrangement = plan.arrangement;
  bool isWhole =
      part.trips.empty() && llvm::all_of(part.history, [](StringRef step) {
        return step.contains(' ');
      });
  part.history.push_back((op.getSide() + " " + op.getForm()).str());
  if (op.getForm() == "band") {
    if (!arrangement.band || part.trips.size() != arrangement.bandLoops)
      return failure();
    arrangement.band->fill(b, kernel.getUnit(), part.trips);
    return success();
  }
  if (op.getForm() == "panels") {
    if (!isReady(part, Side::Right))
      return failure();
    kernel.packRhs(b, mergeOuterK(block));
    return success();
  }

  // Packed codes are not decoded.
  const Product &taken = packing.form == Packing::Packed ? block : plan.whole;
  if (op.getForm() != packing.getName() ||
      op.getBuffer().getType().getElementType() !=
          taken.get(side).getElementType())
    return failure();
  Pointer buffer = b.getPointer(op.getBuffer());
  if (packing.form == Packing::Packed) {
    if (isWhole)
      ConstantPacker::usePacked(part.batches, side, buffer, packing.layout,
                                left ? 1 : plan.blocks.getMergedOuterK());
    return success(isWhole);
  }
  if (!left && block.encoding) {
    block.rhs = decodeOperand(b, *decoder, block, packing.form, buffer);
    block.encoding.reset();
  } else {
    block.get(side) =
        copyOperand(b, kernel.getUnit(), block, side, packing.form, buffer);
  }
  return success();
}

/// Whether `part` has been cut and packed as the plan says, as far as one
/// operand goes.
bool StepEmitter::isReady(const Part &part, Side side) const {
  bool left = side == Side::Left;
  const CacheBlocks &blocks = plan.blocks;
  StringRef form = blocks.packings.get(side).getName();
  bool isPacked = form == "in-place" || form == "encoded" ||
                  part.has(((left ? "lhs " : "rhs ") + form).str());
  bool isCut = left ? (!blocks.sizes.m || part.has("m")) &&
                          (!blocks.lhsRows || part.has("lhs-rows"))
                    : (!blocks.sizes.n || part.has("n")) &&
                          (!blocks.sizes.k || part.has("partial sums"));
  return part.batches.loops.empty() && isPacked && isCut;
}

LogicalResult StepEmitter::emit(MultiplyOp, Part &part) {
  if (!isReady(part, Side::Left) || !part.has("rhs panels") ||
      (plan.arrangement.band && !part.has("lhs band")))
    return failure();
  kernel.multiply(b, mergeOuterK(part.batches.product));
  return success();
}

LogicalResult StepEmitter::emit(PlannedOp op) {
  if (plan.whole.encoding && plan.blocks.packings.rhs.isCopy())
    decoder = kernel.createDecoder(b, plan.whole, plan.blocks.packings.rhs.form,
                                   plan.whole.rhs->getElementType());
  SmallVector<Operation *> steps;
  op.getSteps().walk([&](Operation *step) {
    if (isa<BatchOp, BlockOp, PartialSumsOp, PackOp, MultiplyOp>(step))
      steps.push_back(step);
  });
  b.getInsertionBlock()->getOperations().splice(
      b.getInsertionPoint(), op.getSteps().front().getOperations());

  OpBuilder::InsertionGuard guard(b);
  DenseMap<Value, Part> parts;
  parts.try_emplace(op.getWhole(), Part{plan.arrangement.batches});
  for (Operation *step : steps) {
    b.setInsertionPoint(step);
    Part part = parts.at(step->getOperand(0));
    if (failed(TypeSwitch<Operation *, LogicalResult>(step)
                   .Case<BatchOp, BlockOp, PartialSumsOp, PackOp, MultiplyOp>(
                       [&](auto known) { return emit(known, part); })))
      return step->emitOpError(
          "does not follow the plan; run --armature-lower-batches, "
          "--armature-lower-cache-blocks and --armature-lower-packing, in that "
          "order");
    for (Value result : step->getResults())
      parts.try_emplace(result, part);
  }
  for (Operation *step : llvm::reverse(steps))
    step->erase();
  return success();
}

/// A function probes each page of its stack on entry. Where one arm of a branch
/// over sizes has many pages of scratch, the others must not pay for them.
static bool needsOwnFrame(PlannedOp op, const Plan &plan) {
  return isa<scf::IfOp>(op->getParentOp()) &&
         plan.countStackPages(op) > fewStackPages &&
         !plan.kernel->usesMatrixUnit() &&
         sme::getMode(op) == sme::Mode::NonStreaming;
}

static LogicalResult emitKernel(PlannedOp op, Plan &plan, ConstantPacker &) {
  if (needsOwnFrame(op, plan))
    markAsLayer(op);
  KernelBuilder b(op);
  LogicalResult result = success();
  b.ifThen(b.both(b.less(0, plan.whole.m), b.less(0, plan.whole.n)), [&] {
    plan.kernel->enter(b, plan.blocks.getLargest(),
                       [&] { result = StepEmitter(b, plan).emit(op); });
  });
  if (plan.arrangement.band)
    plan.arrangement.band->release(b);
  if (succeeded(result))
    op.erase();
  return result;
}

namespace {
struct EmitKernels
    : PlannedPass<armature::impl::EmitKernelsPassBase<EmitKernels>, PlannedOp,
                  emitKernel> {};
} // namespace
