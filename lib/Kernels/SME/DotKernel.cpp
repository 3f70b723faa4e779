// The SME2 micro-kernels for a few rows, and a right operand that is contiguous
// along K. Outer products would have to transpose all of that first.
//
// Each output is a dot product, whose partial sums fill one row of a tile. Once
// K is done, the tile's columns add up to a whole vector of outputs:
//
//     output 0:  s s s s
//     output 1:  s s s s
//     ...
//
// A vector group of ZA is four rows, a quarter of the tile apart: with 16 rows,
// group g holds outputs g, g+4, g+8 and g+12. So one instruction multiplies a
// vector of the left operand by a vector of each of four columns of the right.
//
// `sme-decoding-dots` looks its columns up from 4-bit codes as it goes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SMEKernel.h"
#include "TableDecoder.h"
#include "VectorGroups.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Kernels/Chunks.h"
#include "armature/Kernels/Cursor.h"

using namespace armature;
using namespace armature::sme;

namespace {
class DotKernel : public SMEKernel {
public:
  explicit DotKernel(const KernelQuery &query) : SMEKernel(query) {
    // An iteration takes up to four vectors of K, and fewer if K is short.
    vectors = getEvenChunk(
        llvm::divideCeilSigned(estimate(query.product.k),
                               unit.getExpectedWords() * unit.kGroup),
        groupSize);
    // One more vector stands for the loads that straddle a cache line.
    columnWork = {{Task::VectorLoad, getRegroupedSize(vectors) + 1}};
  }

  Packings getPackings(const Product &whole) const override {
    return {{whole.lhs.kStride.is(1) ? Packing::InPlace : Packing::KContiguous},
            {}};
  }
  Blocking getBlocking(const Product &) const override {
    return {{1, unit.getExpectedWords(), 1}};
  }
  double estimateCycles(const Workload &block) const override;
  int64_t getCodeBytes(const Product &) const override { return 1024; }
  void multiply(KernelBuilder &b, const Product &block) override;

protected:
  /// Takes a position along K, and how many follow, unless they fill `vectors`.
  using ChunkBody = function_ref<void(Index, std::optional<Index>)>;
  virtual void forEachChunk(KernelBuilder &b, const Product &block,
                            ChunkBody body) const {
    Chunks{block.k, b.mul(unit.words, vectors * unit.kGroup)}.forEachAlike(
        b, [&](Index k, Index count) { body(k, count); });
  }
  /// Loads a chunk of one column. Lanes past the end of K are +0.0.
  virtual Values loadColumn(KernelBuilder &b, const Product &block,
                            const Position &at,
                            std::optional<Index> count) const {
    return unit.load(
        b, block.rhs->getAddress(b, at),
        unit.getMask(b, unit.operandType, getRegroupedSize(vectors), count));
  }

  /// The vectors of a chunk of K, and what it takes to load those of a column.
  int64_t vectors;
  Work columnWork;

private:
  /// Calls `body` with the first vector of ZA of each group that holds one of
  /// `columns` outputs.
  void forEachVectorGroup(KernelBuilder &b, Index columns,
                          function_ref<void(Index)> body) const {
    Index count = b.min(b.ceilDiv(unit.words, groupSize), columns);
    forEachSlice(b, b.mul(count, unit.wordBytes), unit.wordBytes, body);
  }
  void sumChunk(KernelBuilder &b, const Product &block, const Position &at,
                Index columns, std::optional<Index> count) const;
  /// The sum of the tile's columns.
  Value addUp(KernelBuilder &b, Index k) const;
};

class DecodingDotKernel final : public DotKernel {
public:
  explicit DecodingDotKernel(const KernelQuery &query) : DotKernel(query) {
    vectors = 1;
    columnWork = getDecodingWork(query.product);
  }

  Packings getPackings(const Product &whole) const override {
    return {DotKernel::getPackings(whole).lhs, {Packing::Encoded}};
  }
  void multiply(KernelBuilder &b, const Product &block) override {
    table.emplace(b, unit, block, block.accumulator);
    DotKernel::multiply(b, block);
  }

private:
  /// A chunk never crosses a quantisation group, even if a vector is longer.
  void forEachChunk(KernelBuilder &b, const Product &block,
                    ChunkBody body) const override {
    int64_t shared = block.encoding->group;
    Index step = shared ? b.min(unit.words, shared) : unit.words;
    Index whole =
        b.select(b.equal(step, unit.words), b.roundDown(block.k, step), 0);
    b.loop(0, whole, step, [&](Index k) { body(k, std::nullopt); });
    b.loop(whole, block.k, step,
           [&](Index k) { body(k, b.min(b.sub(block.k, k), step)); });
  }
  Values loadColumn(KernelBuilder &b, const Product &block, const Position &at,
                    std::optional<Index> count) const override;

  std::optional<TableDecoder> table;
};
} // namespace

double DotKernel::estimateCycles(const Workload &block) const {
  CostModel model = getCostModel();
  int64_t words = unit.getExpectedWords();
  double chunks =
      double(block.outerK) * countSteps(block.k, vectors * words * unit.kGroup);
  Work column = columnWork;
  column[Task::GroupMultiply] = double(vectors);
  // Each column finds its index, clamps it, and scales it to an address.
  column[Task::Scalar] = 5;
  // A last tile with few outputs uses only some of its groups.
  int64_t columns =
      block.n / words * words + std::min(block.n % words * groupSize, words);
  // `addUp` adds four vectors, behind a chain of about four moves of ZA.
  Work initAndEpilogue = block.init + block.epilogue;
  initAndEpilogue[block.whole.accumulator.isInteger() ? Task::VectorInteger
                                                      : Task::VectorFloat] +=
      groupSize;
  return double(block.m) *
         (double(columns) * chunks * model.getCycles(column) +
          countSteps(block.n, words) * (model.getCycles(initAndEpilogue) +
                                        4 * model.getLatency(Task::ZAMove)));
}

void DotKernel::sumChunk(KernelBuilder &b, const Product &block,
                         const Position &at, Index columns,
                         std::optional<Index> count) const {
  Values row;
  VectorType type = unit.operandType;
  for (auto [_, before, active] : getUnit().split(b, type, 0, vectors, count)) {
    Pointer from = b.advance(block.lhs.getAddress(b, at), before);
    row.push_back(active.pad(b, getUnit().load(b, type, from, active)));
  }
  forEachVectorGroup(b, columns, [&](Index slice) {
    SmallVector<Values, groupSize> loaded;
    for (unsigned i = 0; i < groupSize; ++i) {
      // Outputs past the last repeat it.
      Index output = b.add(b.div(slice, unit.wordBytes),
                           b.div(b.mul(unit.words, i), groupSize));
      Position own = at;
      own.n = b.add(at.n, b.min(output, b.sub(columns, 1)));
      loaded.push_back(loadColumn(b, block, own, count));
    }
    // Each tuple holds the same vector of all four columns.
    for (auto [group, left] :
         llvm::zip_equal(regroup(b, loaded, vectors, /*pins=*/true), row))
      multiplyIntoGroup(b, unit, block, slice, group, left);
  });
}

Value DotKernel::addUp(KernelBuilder &b, Index k) const {
  // ZA adds faster than Z registers do, so a vector group gathers several
  // columns at a time. That of ZA's vector 1 lies in tile 1, which is unused.
  unsigned moved = unit.getQuadWords();
  Value tile = unit.getTile(b, 0);
  Index spare = 1;
  unit.writeGroup(b, spare, Values(moved, getEmptySum(b, unit.sumType)));
  Index used = b.min(b.ceilDiv(k, unit.kGroup), unit.words);
  forEachSlice(b, used, moved, [&](Index first) {
    auto columns =
        ReadSlicesOp::create(b, tile, b.get(first), moved, /*vertical=*/true);
    unit.addToGroup(b, spare, columns.getVectors());
  });
  Values parts = unit.readGroup(b, spare, unit.sumType, moved);
  for (size_t i = 0; i + 1 < parts.size(); i += 2)
    parts.push_back(addSums(b, parts[i], parts[i + 1]));
  return parts.back();
}

void DotKernel::multiply(KernelBuilder &b, const Product &block) {
  Chunks{block.n, unit.words}.forEachAlike(b, [&](Index first, Index count) {
    Columns columns{unit.sumType, first,
                    getUnit().getFirstLanes(b, unit.sumType, count)};
    b.loop(0, block.m, 1, [&](Index row) {
      Values zeros(groupSize, getEmptySum(b, unit.sumType));
      forEachVectorGroup(
          b, count, [&](Index slice) { unit.writeGroup(b, slice, zeros); });
      b.loop(0, block.outerK, 1, [&](Index run) {
        forEachChunk(b, block, [&](Index k, std::optional<Index> length) {
          // LLVM would give each column's address a counter, were `k` not
          // hidden.
          sumChunk(b, block, {row, first, run, hide(b, k)}, count, length);
        });
      });
      block.acc.finish(b, getUnit(), {row}, columns, addUp(b, block.k));
    });
  });
}

Values DecodingDotKernel::loadColumn(KernelBuilder &b, const Product &block,
                                     const Position &at,
                                     std::optional<Index> count) const {
  const Encoding &encoding = *block.encoding;
  Value entries =
      table->lookUp(b, encoding.getCodes(b, *block.rhs, at), 1, count).front();
  Position shared = at;
  shared.k =
      encoding.group ? b.div(b.add(encoding.firstK, at.k), encoding.group) : 0;
  Values parameters = encoding.loadParameters(b, shared);
  ActiveLanes active =
      count ? getUnit().getFirstLanes(b, unit.sumType, *count) : ActiveLanes();
  return {
      active.clear(b, table->applyParameters(b, entries, parameters, active))};
}

static bool isContiguousAlongK(const Operand &rhs) {
  return !rhs.isConstant && rhs.kStride.is(1) && !rhs.nStride.is(1);
}

std::unique_ptr<MicroKernel> sme::createDotKernel(const KernelQuery &query) {
  if (!isContiguousAlongK(*query.product.rhs))
    return nullptr;
  return std::make_unique<DotKernel>(query);
}

std::unique_ptr<MicroKernel>
sme::createDecodingDotKernel(const KernelQuery &query) {
  const Product &whole = query.product;
  const std::optional<Encoding> &encoding = whole.encoding;
  MatrixUnit unit(query);
  if (!encoding || !isContiguousAlongK(*whole.rhs) ||
      !whole.lhs.getElementType().isF32() || !encoding->hasWholePairs ||
      !TableDecoder::takes(unit, whole, /*alongK=*/true) ||
      (encoding->group != 0 &&
       !(encoding->hasWholeGroups && llvm::isPowerOf2_64(encoding->group) &&
         encoding->group >= unit.getExpectedWords())))
    return nullptr;
  return std::make_unique<DecodingDotKernel>(query);
}
