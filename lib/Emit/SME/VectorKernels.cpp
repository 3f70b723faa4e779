// The SME2 micro-kernels for a single row. An outer product would use one row
// of each tile, so these multiply four vectors at a time into ZA's vector
// groups.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SMEKernel.h"
#include "Streams.h"
#include "TableDecoder.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace armature;
using namespace armature::sme;

/// The vectors of a group, and the groups that ZA has at any vector length.
constexpr unsigned groupSize = 4, groups = 4;

namespace {
class SingleRowKernel : public SMEKernel {
public:
  using SMEKernel::SMEKernel;

  Value isPreferred(KernelBuilder &b, const Product &whole) const override {
    Value isOneRow = b.equal(whole.rows, 1);
    return b.both(isOneRow, repaysModeSwitch(b, whole));
  }

  Presentations getPresentations(const Product &whole) const override {
    Presentations presentations;
    if (!whole.lhs.depthStride.is(1))
      presentations.lhs.form = Presentation::DepthContiguous;
    return presentations;
  }

protected:
  /// Adds the products of `matrix` and `vector` to group `number`.
  void accumulate(KernelBuilder &b, const Product &block, unsigned number,
                  ValueRange matrix, ValueRange vector,
                  IntegerAttr lane = {}) const {
    Value slice = b.get(number);
    bool matrixUnsigned = block.rhs->isUnsigned;
    bool vectorUnsigned = block.lhs.isUnsigned;
    if (unit.group == 1) {
      FmlaOp::create(b, unit.array, slice, matrix, vector, lane);
      return;
    }
    // Between two groups, only the first may be the unsigned one.
    if (!lane && vectorUnsigned) {
      std::swap(matrix, vector);
      std::swap(matrixUnsigned, vectorUnsigned);
    }
    DotOp::create(b, unit.array, slice, matrix, vector, block.accumulator, lane,
                  matrixUnsigned, vectorUnsigned);
  }

  Values readGroup(KernelBuilder &b, Value slice) const {
    SmallVector<Type> types(groupSize, unit.sumType);
    return ReadGroupOp::create(b, types, unit.array, slice).getVectors();
  }
};

class RowKernel : public SingleRowKernel {
public:
  using SingleRowKernel::SingleRowKernel;

  StringRef getName() const override { return "sme-row"; }

  Presentations getPresentations(const Product &whole) const override {
    Presentations presentations = SingleRowKernel::getPresentations(whole);
    if (whole.rhs->isConstant)
      presentations.rhs = packColumns(whole);
    else if (!whole.rhs->columnStride.is(1))
      presentations.rhs.form = Presentation::LanesContiguous;
    return presentations;
  }

  Blocking getBlocking(KernelBuilder &, const Product &, int64_t) override {
    Blocking blocking;
    blocking.columnUnit = groupSize * unit.getExpectedWords();
    return blocking;
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    int64_t expected = llvm::divideCeilSigned(
        estimate(block.columns), groupSize * unit.getExpectedWords());
    unsigned most = std::min<int64_t>(expected, getMostGroups());
    unsigned rest = block.columns.isConstant() ? expected % most : 1;
    Index width = b.mul(unit.words, most * groupSize);
    Index wideEnd = rest ? b.roundDown(block.columns, width) : block.columns;
    b.loop(0, block.rows, 1, [&](Index row) {
      Product part =
          block.slice(b, {row}, {1, block.columns, block.runs, block.depth});
      cover(b, part, most, 0, wideEnd);
      if (rest)
        cover(b, part, rest, wideEnd, block.columns);
    });
  }

protected:
  virtual unsigned getMostGroups() const { return groups; }

  /// Adds all products of the columns from the given one to the first groups.
  using Summation = std::function<void(Index)>;
  virtual Summation prepareSums(KernelBuilder &b, const Product &block,
                                unsigned count, Index end) const {
    Index groupWidth = b.mul(unit.words, groupSize);
    bool hasWords = unit.group == 1 || block.rhs->packed;
    Walk vector(b, unit, Layout::Quads, block.lhs);
    Walk matrix(b, unit, hasWords ? Layout::Rows : Layout::SplitRows,
                *block.rhs);
    return [=, &b, &block](Index column) mutable {
      Stream streams[] = {{vector, {{0}}}, {matrix, {}}};
      for (unsigned i = 0; i < count; ++i) {
        Index first = b.add(column, b.mul(groupWidth, i));
        streams[1].parts.push_back({first, b.sub(end, first), groupSize});
      }
      unsigned unroll = hasWords ? 8 : 4;
      b.loop(0, block.runs, 1, [&](Index run) {
        forEachStep(
            b, unit, streams, run, block.depth, unroll, [&](const Step &step) {
              for (unsigned i = 0; i < count; ++i) {
                Values quad = step.get(0, 0);
                accumulate(
                    b, block, i, step.get(1, i), quad,
                    b.getI32IntegerAttr(static_cast<int32_t>(step.quadLane)));
              }
            });
      });
    };
  }

private:
  /// Computes columns [begin, end), `count` groups at a time.
  void cover(KernelBuilder &b, const Product &block, unsigned count,
             Index begin, Index end) const {
    Index groupWidth = b.mul(unit.words, groupSize);
    Summation sum = prepareSums(b, block, count, end);
    b.loop(begin, end, b.mul(groupWidth, count), [&](Index column) {
      // The ends take little time, so they are a loop over the groups.
      Index used = b.min(b.ceilDiv(b.sub(end, column), groupWidth), count);
      auto forEachGroup = [&](function_ref<void(Value, Index, Index)> body) {
        b.loop(0, count == 1 ? 1 : used, 1, [&](Index i) {
          Index first = b.add(column, b.mul(groupWidth, i));
          body(b.get(i), first, b.sub(end, first));
        });
      };

      block.ends.withStart(b, [&](const Start &start) {
        forEachGroup([&](Value slice, Index first, Index columns) {
          WriteGroupOp::create(
              b, unit.array, slice,
              loadStart(b, unit, start, 0, first, columns, groupSize));
        });
        return Values();
      });
      sum(column);
      block.ends.withFinish(b, [&](const Finish &finish) {
        forEachGroup([&](Value slice, Index first, Index columns) {
          GroupFinisher finisher(b, unit, finish, first, columns, groupSize);
          Values sums = readGroup(b, slice);
          finisher.store(b, 0, finish.output.getAddress(b, 0, first), sums);
        });
      });
    });
  }
};

class DecodingRowKernel final : public RowKernel {
public:
  using RowKernel::RowKernel;

  /// One load gives the left factor for this many steps.
  static constexpr unsigned quad = 4;

  StringRef getName() const override { return "sme-decoding-row"; }

  bool takes(const Product &whole) const {
    const Encoding &encoding = *whole.encoding;
    return unit.factorType.getElementType().isF32() &&
           TableDecoder::takes(unit, whole, /*alongDepth=*/false) &&
           whole.depth.getConstantOr(1) % quad == 0 &&
           encoding.group % quad == 0;
  }

  Presentations getPresentations(const Product &whole) const override {
    return {SingleRowKernel::getPresentations(whole).lhs,
            {Presentation::Encoded}};
  }

  Blocking getBlocking(KernelBuilder &b, const Product &whole,
                       int64_t scratchBytes) override {
    Blocking blocking = RowKernel::getBlocking(b, whole, scratchBytes);
    blocking.depthUnit = quad;
    return blocking;
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    table.emplace(b, unit, block, block.accumulator);
    RowKernel::multiply(b, block);
  }

private:
  /// A register of codes fills two groups. The other two hold unscaled sums.
  unsigned getMostGroups() const override { return groups / 2; }

  Summation prepareSums(KernelBuilder &b, const Product &block, unsigned count,
                        Index end) const override {
    return [=, &b, &block](Index column) {
      Strip strip{column, count * groupSize,
                  getUnit().getFirstLanes(b, unit.sumType, b.sub(end, column))};
      forEachGroup(b, block, {}, [&](const Group &group, ValueRange) {
        Position at{0, column, group.run, group.first};
        if (table->scalesEntries() &&
            block.encoding->parameters[0].columnStride.is(1))
          sumThenScale(b, block, strip, at, group.depth, group.number);
        else
          sum(b, block, strip, at, group.depth, 0,
              loadParameters(b, *table, block, group, strip));
        return Values();
      });
    };
  }

  void sumThenScale(KernelBuilder &b, const Product &block, const Strip &strip,
                    const Position &at, Index depth, Index group) const {
    unsigned count = strip.vectors / groupSize, spare = getMostGroups();
    Values zeros(groupSize, b.zero(unit.sumType));
    for (unsigned i = 0; i < count; ++i)
      WriteGroupOp::create(b, unit.array, b.get(spare + i), zeros);
    sum(b, block, strip, at, depth, spare, {});
    for (unsigned i = 0; i < count; ++i) {
      Index skipped = b.mul(unit.words, i * groupSize);
      Pointer first = block.encoding->parameters[0].getAddress(
          b, {0, b.add(at.column, skipped), at.run, group});
      Values scales =
          unit.load(b, first,
                    unit.getMask(b, unit.sumType, groupSize,
                                 b.sub(strip.active.count, skipped)));
      accumulate(b, block, i, readGroup(b, b.get(spare + i)), scales);
    }
  }

  /// Adds `depth` steps from `at` to the groups from `firstGroup` on. Without
  /// `parameters`, the weights are the table's own entries.
  void sum(KernelBuilder &b, const Product &block, const Strip &strip,
           const Position &at, Index depth, unsigned firstGroup,
           ArrayRef<Values> parameters) const {
    unsigned steps =
        depth.getConstantOr(quad) % (2 * quad) == 0 ? 2 * quad : quad;
    // See MatrixUnit::forEachRow for why the offsets are hidden.
    SmallVector<Index> offsets = {0};
    for (unsigned i = 1; i < steps; ++i)
      offsets.push_back(b.opaque(b.mul(block.rhs->depthStride, i)));
    Pointer row = block.lhs.getAddress(b, {0, 0, at.run, at.depth});
    Pointer codes = block.encoding->getCodes(b, *block.rhs, at);

    b.repeat(
        b.div(depth, steps), {row.address, codes.address},
        [&](ValueRange addresses) {
          row.address = addresses[0];
          codes.address = addresses[1];
          Value elements;
          for (unsigned step = 0; step < steps; ++step) {
            if (step % quad == 0) {
              Value memory = b.view(row);
              elements = sve::LoadQuadOp::create(b, unit.factorType, memory,
                                                 b.get(step), Value());
            }
            Values weights = table->lookUp(b, b.advance(codes, offsets[step]),
                                           strip.vectors, strip.active.count);
            for (auto [weight, own] : llvm::zip(weights, parameters))
              weight = table->applyParameters(b, weight, own, {});
            for (unsigned i = 0; i < strip.vectors / groupSize; ++i)
              accumulate(
                  b, block, firstGroup + i,
                  ArrayRef(weights).slice(i * groupSize, groupSize), elements,
                  b.getI32IntegerAttr(static_cast<int32_t>(step % quad)));
          }
          return Values{
              b.advance(row, steps).address,
              b.opaque(b.advance(codes, b.mul(block.rhs->depthStride, steps)))
                  .address};
        });
  }

  std::optional<TableDecoder> table;
};

class DotKernel final : public SingleRowKernel {
public:
  using SingleRowKernel::SingleRowKernel;

  StringRef getName() const override { return "sme-dots"; }

  void multiply(KernelBuilder &b, const Product &block) override {
    // The last group of dot products may reach past the last vector's end.
    Pointer totals =
        b.allocate(block.accumulator, MatrixUnit::maxWords + groups);
    b.loop(0, block.rows, 1, [&](Index row) {
      b.loop(0, block.columns, unit.words, [&](Index column) {
        Index count = b.min(b.sub(block.columns, column), unit.words);
        Product part =
            block.slice(b, {row}, {1, block.columns, block.runs, block.depth});
        b.loop(0, count, groups, [&](Index i) {
          sumColumns(b, part, b.add(column, i), b.advance(totals, i));
        });

        const VectorUnit &vectors = getUnit();
        Columns columns{unit.sumType, column,
                        vectors.getFirstLanes(b, unit.sumType, count)};
        Values first = part.ends.withStart(b, [&](const Start &start) {
          return Values{start.load(b, vectors, 0, columns)};
        });
        Value sums = add(b, first.front(),
                         vectors.load(b, unit.sumType, totals, columns.active));
        part.ends.withFinish(b, [&](const Finish &finish) {
          ColumnFinisher(b, vectors, finish, columns).store(b, 0, sums);
        });
      });
    });
  }

private:
  static Value add(KernelBuilder &b, Value x, Value y) {
    return vector::makeArithReduction(b, b.getLoc(), vector::CombiningKind::ADD,
                                      x, y);
  }

  /// Stores the dot products of the columns from `first` on, one for each
  /// group, in `totals`.
  void sumColumns(KernelBuilder &b, const Product &block, Index first,
                  Pointer totals) const {
    ZeroOp::create(b, unit.array);
    Index chunk = b.mul(unit.words, groupSize * unit.group);
    b.loop(0, block.runs, 1, [&](Index run) {
      Pointer vector = b.opaque(block.lhs.getAddress(b, {0, 0, run}));
      SmallVector<Pointer, groups> columns;
      for (unsigned i = 0; i < groups; ++i) {
        Index column = b.min(b.add(first, i), b.sub(block.columns, 1));
        columns.push_back(b.opaque(block.rhs->getAddress(b, {0, column, run})));
      }
      b.loop(0, block.depth, chunk, [&](Index depth) {
        GroupMask mask = unit.getMask(b, unit.factorType, groupSize,
                                      b.sub(block.depth, depth));
        Index offset = b.opaque(depth);
        Values shared = unit.load(b, b.advance(vector, offset), mask);
        for (auto [i, column] : llvm::enumerate(columns))
          accumulate(b, block, i, unit.load(b, b.advance(column, offset), mask),
                     shared);
      });
    });

    for (unsigned i = 0; i < groups; ++i) {
      Values parts = readGroup(b, b.get(i));
      Value low = add(b, parts[0], parts[1]);
      Value lanes = add(b, low, add(b, parts[2], parts[3]));
      Value total = vector::ReductionOp::create(
          b, vector::CombiningKind::ADD, lanes, arith::FastMathFlags::reassoc);
      Value memory = b.view(totals);
      memref::StoreOp::create(b, total, memory, b.get(i));
    }
  }
};
} // namespace

std::unique_ptr<MicroKernel> sme::createRowKernel(const KernelQuery &query) {
  return std::make_unique<RowKernel>(query);
}

std::unique_ptr<MicroKernel> sme::createDotKernel(const KernelQuery &query) {
  return std::make_unique<DotKernel>(query);
}

std::unique_ptr<MicroKernel>
sme::createDecodingRowKernel(const KernelQuery &query) {
  if (!query.product.encoding)
    return nullptr;
  auto kernel = std::make_unique<DecodingRowKernel>(query);
  return kernel->takes(query.product) ? std::move(kernel) : nullptr;
}
