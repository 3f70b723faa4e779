// Recognises permuting copies, and chooses how SME moves their elements.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../CopyNest.h"
#include "Copy.h"
#include "Plans.h"

#include "llvm/Support/FormatVariadic.h"

using namespace armature;
using namespace armature::sme;

/// The bytes of ZA's widest elements, and the fields of the widest records.
constexpr int64_t kQuadBytes = 16, kMaxFields = 4;
/// A load or store of less than this does less than one of NEON's pairs.
constexpr int64_t kLongLineBytes = 32;
/// About what the core permutes in a cycle, less what SME would.
constexpr int64_t kBytesPerCycle = 24;

void Copy::forEachMatrix(KernelBuilder &b,
                         function_ref<void(Pointer, Pointer)> body) const {
  nest.emitLoops(
      b, nest.getLoops(false, {rowLoop, columnLoop, runLoop.value_or(rowLoop)}),
      NestPosition(nest.loops.size()), {},
      [&](const NestPosition &position, ValueRange) {
        Pointer from = getSource().locate(b, position);
        body(from, getTarget().locate(b, position));
        return Values();
      });
}

namespace {
class CopyPlanner {
public:
  CopyPlanner(KernelBuilder &b, const NestQuery &query, const LoopNest &nest)
      : b(b), query(query), copy{nest} {
    // The core moves the edges of unknown shapes an element at a time, which
    // takes as long for a byte as for a word.
    Index elements = countTrips(b, nest, nest.getLoops(false));
    Index bytes = b.mul(
        elements, std::max<int64_t>(getBytes(), elements.isConstant() ? 1 : 4));
    pays = b.lessOrEqual(query.entryCycles * kBytesPerCycle, bytes);
  }

  std::optional<StreamingPlan> planRows(unsigned run) {
    if (copy.nest.loops.size() < 2)
      return std::nullopt;
    SmallVector<unsigned> others = copy.nest.getLoops(false, run);
    // Rows that follow each other in the source can share a load.
    auto *dense = llvm::find_if(others, [&](unsigned loop) {
      return copy.getSource().strides[loop] == copy.nest.loops[run].size;
    });
    if (dense != others.end() && others.size() > 1 &&
        dividesGroup(copy.nest.loops[run].size)) {
      copy.runLoop = *dense;
      others.erase(dense);
    }
    copy.columnLoop = run;
    // The longest loop spreads its overhead best.
    copy.rowLoop = *llvm::max_element(
        llvm::reverse(others), [&](unsigned first, unsigned second) {
          constexpr int64_t longEnough = 8;
          return std::min(copy.nest.loops[first].expectedSize, longEnough) <
                 std::min(copy.nest.loops[second].expectedSize, longEnough);
        });
    require(copy.getColumns(), kLongLineBytes / getBytes());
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
  /// Whether a load of four vectors takes two to eight whole rows of `length`.
  bool dividesGroup(Index length) const {
    int64_t bytes = length.getConstantOr(0) * getBytes();
    int64_t vector = query.target.getTuning().streamingBits / 8;
    return query.target.has("sme2") &&
           llvm::is_contained({vector / 2, vector, 2 * vector}, bytes);
  }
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
  std::optional<LoopNest> nest = findCopy(op, query.nest);
  std::optional<unsigned> run =
      nest ? findContiguous(*nest, nest->operands.back()) : std::nullopt;
  if (!nest || !run)
    return std::nullopt;
  if (!nest->operands.front().strides[*run].is(1))
    return CopyPlanner(b, query, *nest).planTranspose();
  // A plain copy stays with the core, whose cache its neighbours use.
  AffineMap read = op.getMatchingIndexingMap(findCopiedInput(op)),
            written = op.getMatchingIndexingMap(op.getDpsInitOperand(0));
  if (read == written || getUnusedDimsBitVector(read).any())
    return std::nullopt;
  if (findShortRun(*nest, kQuadBytes))
    return CopyPlanner(b, query, *nest).planTransposeOfRuns(*run);
  return CopyPlanner(b, query, *nest).planRows(*run);
}
