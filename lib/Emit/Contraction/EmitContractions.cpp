// The contraction driver: the loops around a micro-kernel.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "CacheBlocks.h"
#include "Constants.h"
#include "Kernels.h"
#include "PaddedBand.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Dialect/SME/IR/SMEDialect.h"
#include "armature/Dialect/SVE/IR/SVEDialect.h"
#include "armature/Emit/Passes.h"
#include "armature/Kernels/BodyVectorizer.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/UB/IR/UBOps.h"

namespace armature {
#define GEN_PASS_DEF_EMITCONTRACTIONSPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

namespace {
class Driver {
public:
  Driver(ContractionOp op, const Target &target, ConstantPacker &packer)
      : b(op), op(op), target(target), packer(packer) {}

  LogicalResult emit();

private:
  void emitChoices(ArrayRef<KernelChoice> choices, const Batches &batches);
  void emitKernel(const KernelChoice &choice, Batches batches);
  void emitBatches(const VectorUnit &unit, const CacheBlocks &blocks,
                   ArrayRef<Dimension> loops, const Product &product,
                   SmallVector<Index> trips);

  KernelBuilder b;
  ContractionOp op;
  const Target &target;
  ConstantPacker &packer;
  int64_t scratchBytes = 0;
  std::optional<PaddedBand> band;
  size_t bandLoops = 0;
};
} // namespace

static std::string describe(const Product &product,
                            ArrayRef<KernelChoice> choices) {
  auto print = [](Index size) {
    return size.isConstant() ? std::to_string(size.getConstant()) : "?";
  };
  std::string text = "contraction of " + print(product.m) + " x " +
                     print(product.n) + " x " + print(product.k);
  if (!product.outerK.is(1))
    text += " x " + print(product.outerK);
  llvm::ListSeparator separator(" or, by size, ");
  text += " uses ";
  for (const KernelChoice &choice : choices)
    text += (Twine(StringRef(separator)) + choice.kernel->getName()).str();
  const Packings &packings = choices.front().packings;
  if (packings.lhs.form == Packing::Packed ||
      packings.rhs.form == Packing::Packed)
    text += ", with packed weights";
  if (product.encoding)
    text += product.encoding->pairs == Encoding::None
                ? ", with quantised weights"
                : ", with 4-bit weights";
  if (product.acc.epilogue.body)
    text += ", with a fused finish";
  return text;
}

LogicalResult Driver::emit() {
  // An eighth of the stack is left for the function's other temporaries.
  auto stackLimit = static_cast<int64_t>(getOptions(op).stackLimit);
  scratchBytes = stackLimit - stackLimit / 8;

  Nest nest(b, op);
  // Without a cache to fill, a band shares the stack with the scratch. With
  // one, it is a few times the first level: enough pixels for a product's
  // blocks, and small beside the tensors.
  int64_t cache = target.getTuning().l1Bytes;
  int64_t bandBytes = cache ? cache * (op.getRhs() ? 4 : 1) : stackLimit / 4;
  if (PaddedBand::isNeeded(b, nest, bandBytes)) {
    if (cache == 0)
      scratchBytes -= bandBytes;
    band.emplace(b, nest, bandBytes);
    bandLoops = nest.outer.size();
  }

  Batches batches = findProduct(b, nest);
  Product &product = batches.product;
  for (const Dimension &loop : batches.loops)
    product.batches = llvm::SaturatingMultiply<uint32_t>(
        product.batches, std::min<int64_t>(estimate(loop.size), UINT32_MAX));
  product.lhs.isConstant = packer.canPack(batches, Side::Left);
  if (product.rhs && !product.encoding)
    product.rhs->isConstant = packer.canPack(batches, Side::Right);
  auto choices = chooseKernels(b, op, target, product);
  if (failed(choices))
    return failure();
  armature::remark(op, describe(product, *choices));

  Value hasRows = b.less(0, product.m);
  b.ifThen(b.both(hasRows, b.less(0, product.n)),
           [&] { emitChoices(*choices, batches); });
  if (band)
    band->release(b);
  op.erase();
  return success();
}

void Driver::emitChoices(ArrayRef<KernelChoice> choices,
                         const Batches &batches) {
  const KernelChoice &choice = choices.front();
  if (!choice.condition)
    return emitKernel(choice, batches);
  b.ifThen(
      choice.condition, [&] { emitKernel(choice, batches); },
      [&] { emitChoices(choices.drop_front(), batches); });
}

void Driver::emitKernel(const KernelChoice &choice, Batches batches) {
  MicroKernel &kernel = *choice.kernel;
  auto [lhs, rhs] = choice.packings;
  CacheBlocks blocks(b, kernel, choice.product, choice.packings, scratchBytes);
  if (lhs.form == Packing::Packed)
    packer.pack(b, batches, Side::Left, lhs.layout, 1);
  if (rhs.form == Packing::Packed)
    packer.pack(b, batches, Side::Right, rhs.layout, blocks.getRunsPerGroup());

  kernel.enter(b, [&] {
    blocks.allocate(b);
    emitBatches(kernel.getUnit(), blocks, batches.loops, batches.product, {});
  });
}

void Driver::emitBatches(const VectorUnit &unit, const CacheBlocks &blocks,
                         ArrayRef<Dimension> loops, const Product &product,
                         SmallVector<Index> trips) {
  if (band && trips.size() == bandLoops)
    band->fill(b, unit, trips);
  if (loops.empty())
    return blocks.emit(b, product);
  b.loop(0, loops.front().size, 1, [&](Index trip) {
    trips.push_back(trip);
    emitBatches(unit, blocks, loops.drop_front(),
                Batches::advance(b, product, loops.front(), trip), trips);
  });
}

/// Where the innermost strides of `op` are known only at run time, they are
/// nearly always 1. Gives that case a copy of the op, and leaves all others to
/// the portable kernel.
static void specializeUnitStrides(ContractionOp op) {
  KernelBuilder b(op);
  Value areUnit = b.equal(0, 0);
  llvm::MapVector<Value, MemRefType> contiguous;
  for (Value operand : op.getMappedOperands()) {
    auto type = dyn_cast<MemRefType>(operand.getType());
    if (!type || type.getRank() == 0)
      continue;
    auto [strides, offset] = type.getStridesAndOffset();
    if (ShapedType::isStatic(strides.back()))
      continue;
    strides.back() = 1;
    contiguous[operand] = MemRefType::Builder(type).setLayout(
        StridedLayoutAttr::get(b.getContext(), offset, strides));
    areUnit = b.both(areUnit, b.equal(b.getStrides(operand).back(), 1));
  }
  if (contiguous.empty() || op.getKernel())
    return;

  b.ifThen(
      areUnit,
      [&] {
        IRMapping mapping;
        for (auto [operand, type] : contiguous)
          mapping.map(operand, memref::CastOp::create(b, type, operand));
        b.clone(*op, mapping);
      },
      [&] { cast<ContractionOp>(b.clone(*op)).setKernel(portableKernelName); });
  op.erase();
}

static bool canEmit(const VectorUnit &unit, ContractionOp op) {
  SmallVector<Type> operands = {getElementTypeOrSelf(op.getLhs())};
  if (op.getRhs())
    operands.push_back(op.getRhsElementType());
  if (op.isEncoded() && !canDecode(unit, op.getDecode().front()))
    return false;
  return canContract(unit, operands, op.getAccumulatorType()) &&
         canHoldInVectors(unit, op.getBody()->getArgumentTypes()) &&
         canHoldInVectors(unit, getElementTypeOrSelf(op.getOutput())) &&
         canVectorizeBody(unit, *op.getBody());
}

namespace {
struct EmitContractions
    : armature::impl::EmitContractionsPassBase<EmitContractions> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    std::unique_ptr<VectorUnit> unit = VectorUnit::create(*target);
    ConstantPacker packer(getOperation());

    getOperation().walk(specializeUnitStrides);
    SmallVector<ContractionOp> contractions;
    getOperation().walk([&](ContractionOp op) { contractions.push_back(op); });
    for (ContractionOp op : contractions) {
      if (!op.hasPureBufferSemantics()) {
        op.emitOpError("must be bufferized before it is emitted");
        return signalPassFailure();
      }
      if (!unit || !canEmit(*unit, op)) {
        op.emitOpError("has types or ops that the vectors of ")
            << target->cpu << " cannot take";
        return signalPassFailure();
      }
      if (failed(Driver(op, *target, packer).emit()))
        signalPassFailure();
    }
  }
};
} // namespace
