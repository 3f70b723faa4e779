// Recognises permuting copies, and chooses how SME moves their elements.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Copy.h"
#include "Plans.h"

#include "llvm/Support/FormatVariadic.h"

using namespace armature;
using namespace armature::sme;

/// The bytes of ZA's widest elements, and the fields of the widest records.
constexpr int64_t kQuadBytes = 16, kMaxFields = 4;
/// A load or store of less than this does no more than one of NEON's pairs.
constexpr int64_t kLongLineBytes = 32;
/// About what the core permutes in a cycle, less what SME would.
constexpr int64_t kBytesPerCycle = 24;

void Copy::forEachMatrix(KernelBuilder &b,
                         function_ref<void(Pointer, Pointer)> body) const {
  nest.emitLoops(b, nest.getLoops(false, {rowLoop, columnLoop}),
                 NestPosition(nest.loops.size()), {},
                 [&](const NestPosition &position, ValueRange) {
                   Pointer from = getSource().locate(b, position);
                   body(from, getTarget().locate(b, position));
                   return Values();
                 });
}

/// The input whose elements `op` yields as they are, or null.
static OpOperand *findSource(linalg::LinalgOp op) {
  auto argument =
      dyn_cast<BlockArgument>(op.getBlock()->getTerminator()->getOperand(0));
  if (!argument || argument.getOwner() != op.getBlock() ||
      !llvm::all_of(op.getBlock()->without_terminator(),
                    [](Operation &inner) { return isPure(&inner); }))
    return nullptr;
  OpOperand *source = op.getMatchingOpOperand(argument);
  return op.isDpsInput(source) && isa<MemRefType>(source->get().getType()) &&
                 isLinear(op.getMatchingIndexingMap(source))
             ? source
             : nullptr;
}

/// The longest loop along which `access` is contiguous.
static std::optional<unsigned> findContiguous(const LoopNest &nest,
                                              const Access &access) {
  std::optional<unsigned> found;
  for (auto [number, loop] : llvm::enumerate(nest.loops))
    if (access.strides[number].is(1) &&
        (!found || loop.expectedSize > nest.loops[*found].expectedSize))
      found = number;
  return found;
}

/// Makes one element of each short run along `loop`, which is contiguous in
/// both operands. Returns whether all strides are whole elements: an `i1`.
static Value joinRuns(KernelBuilder &b, LoopNest &nest, unsigned loop) {
  int64_t run = nest.loops[loop].size.getConstant();
  Value whole = b.equal(0, 0);
  nest.loops.erase(&nest.loops[loop]);
  for (Access &access : nest.operands) {
    access.strides.erase(&access.strides[loop]);
    Type &element = access.base.element;
    element = b.getIntegerType(element.getIntOrFloatBitWidth() * run);
    for (Index &stride : access.strides) {
      whole = b.both(whole, b.equal(b.rem(stride, run), 0));
      // A stride may be negative.
      Value elements = b.get(stride), shift = b.get(llvm::Log2_64(run));
      stride = b.createOrFold<arith::ShRSIOp>(elements, shift);
    }
  }
  return whole;
}

namespace {
class CopyPlanner {
public:
  CopyPlanner(KernelBuilder &b, const NestQuery &query, const LoopNest &nest)
      : b(b), query(query), copy{nest} {
    Index bytes = b.mul(countTrips(b, nest, nest.getLoops(false)),
                        getByteSize(copy.getElement()));
    pays = b.lessOrEqual(query.entryCycles * kBytesPerCycle, bytes);
  }

  std::optional<StreamingPlan> planRows(unsigned run) {
    if (copy.nest.loops.size() < 2)
      return std::nullopt;
    // The longest loop spreads its overhead best.
    SmallVector<unsigned> others = copy.nest.getLoops(false, run);
    copy.columnLoop = run;
    copy.rowLoop = *llvm::max_element(
        llvm::reverse(others), [&](unsigned first, unsigned second) {
          constexpr int64_t longEnough = 8;
          return std::min(copy.nest.loops[first].expectedSize, longEnough) <
                 std::min(copy.nest.loops[second].expectedSize, longEnough);
        });
    require(copy.getColumns(), kLongLineBytes / getBytes() + 1);
    return finish(moveRows, "whole rows");
  }

  std::optional<StreamingPlan> planTranspose() {
    const Access &source = copy.getSource(), &target = copy.getTarget();
    std::optional<unsigned> column = findContiguous(copy.nest, source),
                            row = findContiguous(copy.nest, target);
    if (!column || !row || column == row)
      return std::nullopt;
    copy.columnLoop = *column;
    copy.rowLoop = *row;
    auto isRecord = [&](Index fields, Index stride) {
      return fields.getConstantOr(INT64_MAX) <= kMaxFields &&
             stride == fields && getBytes() < kQuadBytes;
    };
    bool splits = isRecord(copy.getColumns(), source.strides[*row]);
    if (splits || isRecord(copy.getRows(), target.strides[*column])) {
      require(splits ? copy.getRows() : copy.getColumns(),
              kLongLineBytes / getBytes());
      return finish(
          [splits](KernelBuilder &b, MatrixUnit &unit, const Copy &copy) {
            transposeRecords(b, unit, copy, splits);
          },
          "interleaved accesses");
    }
    // Streaming code has no other way than element by element.
    for (Index side : {copy.getRows(), copy.getColumns()})
      require(side, query.isStreaming ? 2
                                      : std::min(kMaxFields + 1,
                                                 kLongLineBytes / getBytes()));
    return finish(transposeTiles, "transposed through ZA");
  }

  std::optional<StreamingPlan> planTransposeOfRuns(unsigned run) {
    pays = b.both(pays, joinRuns(b, copy.nest, run));
    return planTranspose();
  }

private:
  int64_t getBytes() const { return getByteSize(copy.getElement()); }
  void require(Index size, int64_t least) {
    pays = b.both(pays, b.lessOrEqual(least, size));
  }

  template <typename Emitter>
  StreamingPlan finish(Emitter emitter, StringRef manner) const {
    auto emit = [emitter, copy = copy,
                 target = query.target](KernelBuilder &b) {
      MatrixUnit unit(target, /*strictFp=*/false, copy.getElement(),
                      copy.getElement());
      unit.enter(b, [&] { emitter(b, unit, copy); });
    };
    return {pays, emit,
            llvm::formatv("{0}-byte elements, {1}", getBytes(), manner)};
  }

  KernelBuilder &b;
  const NestQuery &query;
  Copy copy;
  Value pays;
};
} // namespace

std::optional<StreamingPlan> sme::planCopy(KernelBuilder &b,
                                           const NestQuery &query) {
  linalg::LinalgOp op = query.op;
  OpOperand *source = findSource(op);
  if (!source)
    return std::nullopt;
  LoopNest nest = query.nest;
  nest.operands = {query.nest.operands[source->getOperandNumber()],
                   query.nest.operands.back()};
  nest.numInputs = 1;
  unsigned bits = nest.operands.back().base.element.getIntOrFloatBitWidth();
  if (!llvm::is_contained({8U, 16U, 32U, 64U}, bits))
    return std::nullopt;
  for (Access &access : nest.operands)
    access.base.element = b.getIntegerType(bits);

  std::optional<unsigned> run = findContiguous(nest, nest.operands.back());
  if (!run)
    return std::nullopt;
  if (!nest.operands.front().strides[*run].is(1))
    return CopyPlanner(b, query, nest).planTranspose();
  // A plain copy stays with the core, whose cache its neighbours use.
  AffineMap read = op.getMatchingIndexingMap(source),
            written = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  if (read == written || getUnusedDimsBitVector(read).any())
    return std::nullopt;
  int64_t length = nest.loops[*run].size.getConstantOr(0);
  if (llvm::isPowerOf2_64(length) && length <= kQuadBytes * 8 / bits)
    return CopyPlanner(b, query, nest).planTransposeOfRuns(*run);
  return CopyPlanner(b, query, nest).planRows(*run);
}
