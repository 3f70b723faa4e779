// The SME2 micro-kernels for a single row. An outer product would use one row
// of each tile, so these multiply four vectors at a time into ZA's vector
// groups.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "KLoop.h"
#include "SMEKernel.h"
#include "TableDecoder.h"
#include "VectorGroups.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"
#include "armature/Dialect/SVE/IR/ShuffleOps.h"
#include "armature/Kernels/BodyVectorizer.h"

using namespace armature;
using namespace armature::sme;

namespace {
class RowKernel : public SMEKernel {
public:
  using SMEKernel::SMEKernel;

  double estimateCycles(const Workload &block) const override {
    CostModel model = getCostModel();
    double vectors =
        groupSize * countSteps(block.n, groupSize * unit.getExpectedWords());
    double steps = double(block.outerK) * countSteps(block.k, unit.group);
    Work step{{Task::GroupMultiply, 1}, {Task::VectorLoad, 1}};
    return double(block.m) *
           (steps * std::max(model.getCycles(step * vectors),
                             model.getLatency(Task::GroupMultiply)) +
            model.getCycles((block.init + block.epilogue) * vectors) +
            model.getLatency(Task::ZAMove));
  }

  Packings getPackings(const Product &whole) const override {
    Packings packings;
    if (!whole.lhs.kStride.is(1))
      packings.lhs.form = Packing::KContiguous;
    if (whole.rhs->isConstant)
      packings.rhs = packColumns(whole);
    else if (!whole.rhs->nStride.is(1))
      packings.rhs.form = Packing::LanesContiguous;
    return packings;
  }

  Blocking getBlocking(const Product &whole) const override {
    Blocking blocking;
    blocking.unit.n = groupSize * unit.getExpectedWords();
    return blocking;
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    int64_t expected = llvm::divideCeilSigned(
        estimate(block.n), groupSize * unit.getExpectedWords());
    unsigned most = std::min<int64_t>(expected, getMostGroups());
    unsigned rest = block.n.isConstant() ? expected % most : 1;
    Index width = b.mul(unit.words, most * groupSize);
    Index wideEnd = rest ? b.roundDown(block.n, width) : block.n;
    // A last block that is more than half full is faster than single groups.
    if (!block.n.isConstant() && most > 2) {
      Index reach = b.add(block.n, b.sub(b.div(width, 2), 1));
      wideEnd = b.min(b.roundDown(reach, width), block.n);
    }
    b.loop(0, block.m, 1, [&](Index row) {
      Product part = block.slice(b, {row}, {1, block.n, block.outerK, block.k});
      cover(b, part, most, 0, wideEnd);
      if (rest)
        cover(b, part, rest, wideEnd, block.n);
    });
  }

protected:
  virtual unsigned getMostGroups() const { return groups; }

  /// Whether vertical dot products do the sums. They leave neighbouring columns
  /// in different vectors of a group, which has one for each depth of a word.
  virtual bool isVertical() const { return false; }
  /// Four vectors of sums make this many groups.
  unsigned getSlices() const {
    return isVertical() ? groupSize / unit.group : 1;
  }

  /// Move the sums of four consecutive vectors of columns.
  void writeGroup(KernelBuilder &b, Index number, ValueRange sums) const {
    unsigned size = groupSize / getSlices();
    for (unsigned i = 0; i < getSlices(); ++i) {
      Values group = sums.slice(size_t(i) * size, size);
      if (isVertical())
        group =
            sve::ShuffleMultiOp::create(b, sve::GroupShuffleKind::Unzip, group)
                .getVectors();
      Value slice = b.get(b.add(b.mul(number, getSlices()), i));
      WriteGroupOp::create(b, unit.array, slice, group);
    }
  }
  Values readGroup(KernelBuilder &b, Index number) const {
    SmallVector<Type> types(groupSize / getSlices(), unit.sumType);
    Values sums;
    for (unsigned i = 0; i < getSlices(); ++i) {
      Value slice = b.get(b.add(b.mul(number, getSlices()), i));
      Values group =
          ReadGroupOp::create(b, types, unit.array, slice).getVectors();
      llvm::append_range(sums, isVertical() ? unit.zip(b, group) : group);
    }
    return sums;
  }

  void addVertically(KernelBuilder &b, const Product &block, unsigned slice,
                     ValueRange rows, Value lhs, unsigned lane) const {
    Value number = b.get(slice);
    VdotOp::create(b, unit.array, number, rows, lhs, block.accumulator,
                   b.getI32IntegerAttr(static_cast<int32_t>(lane)),
                   block.rhs->isUnsigned, block.lhs.isUnsigned);
  }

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
      b.loop(0, block.outerK, 1, [&](Index run) {
        forEachStep(b, unit, streams, run, block.k, unroll,
                    [&](const Step &step) {
                      for (unsigned i = 0; i < count; ++i) {
                        Values quad = step.get(0, 0);
                        multiplyIntoGroup(b, unit, block, i, step.get(1, i),
                                          quad, step.quadLane);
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
      auto forEachGroup = [&](function_ref<void(Index, Index, Index)> body) {
        b.loop(0, count == 1 ? 1 : used, 1, [&](Index i) {
          Index first = b.add(column, b.mul(groupWidth, i));
          body(i, first, b.sub(end, first));
        });
      };

      block.acc.withInit(b, [&](const Init &init) {
        forEachGroup([&](Index number, Index first, Index columns) {
          writeGroup(b, number,
                     loadInit(b, unit, init, 0, first, columns, groupSize));
        });
        return Values();
      });
      sum(column);
      block.acc.withEpilogue(b, [&](const Epilogue &epilogue) {
        forEachGroup([&](Index number, Index first, Index columns) {
          GroupEpilogue finisher(b, unit, epilogue, first, columns, groupSize);
          Values sums = readGroup(b, number);
          finisher.store(b, 0, epilogue.output.getAddress(b, 0, first), sums);
        });
      });
    });
  }
};

/// For narrow operands that lie row by row, which it takes as they are.
class VerticalRowKernel final : public RowKernel {
public:
  using RowKernel::RowKernel;

private:
  /// One load gives the left operand for this many steps.
  static constexpr unsigned quad = 4;
  /// The rows that one pointer reaches.
  static constexpr unsigned reach = 8;

  bool isVertical() const override { return true; }

  Summation prepareSums(KernelBuilder &b, const Product &block, unsigned count,
                        Index end) const override {
    // See `Stride` for why the offsets are hidden.
    SmallVector<Index> offsets = {0};
    for (unsigned i = 1; i < reach; ++i)
      offsets.push_back(b.opaque(b.mul(block.rhs->kStride, i)));
    return [=, &b, &block](Index column) {
      b.loop(0, block.outerK, 1, [&](Index run) {
        sumRun(b, block, {0, column, run}, b.sub(end, column),
               count * getSlices(), offsets);
      });
    };
  }

  /// Sums a run of `columns` columns, whose operands fill up to `vectors`.
  void sumRun(KernelBuilder &b, const Product &block, const Position &at,
              Index columns, unsigned vectors, ArrayRef<Index> offsets) const {
    const Operand &rhs = *block.rhs;
    Index partWidth = b.mul(unit.words, unit.group * groupSize);
    // A pointer for each load of a row of the right operand, and the left's.
    Values pointers;
    unsigned parts = llvm::divideCeil(vectors, groupSize);
    for (unsigned part = 0; part < parts; ++part)
      pointers.push_back(
          b.advance(rhs.getAddress(b, at), b.mul(partWidth, part)).address);
    pointers.push_back(block.lhs.getAddress(b, at).address);

    // A trip takes `depth` rows, of which `existing` are there.
    auto emitTrip = [&](ValueRange addresses, unsigned depth, Index existing) {
      Values next(addresses);
      Pointer row{next.back(), rhs.getElementType()};
      Value memory = b.view(row), mask;
      if (!existing.is(quad * unit.group))
        mask = getUnit().getFirstLanes(b, unit.operandType, existing).mask;
      Value lhs =
          sve::LoadQuadOp::create(b, unit.operandType, memory, b.get(0), mask);
      next.back() = b.advance(row, depth).address;

      for (unsigned k = 0; k < depth; k += unit.group) {
        for (unsigned part = 0; part < parts; ++part) {
          unsigned used = std::min(vectors - part * groupSize, groupSize);
          Index count = b.sub(columns, b.mul(partWidth, part));
          Pointer first{next[part], rhs.getElementType()};
          SmallVector<Pointer, groupSize> lines;
          SmallVector<GroupMask, groupSize> masks;
          for (unsigned i = k; i < k + unit.group; ++i) {
            lines.push_back(b.advance(first, offsets[i % reach]));
            masks.push_back(
                unit.getMask(b, unit.operandType, getAcrossSize(used),
                             b.select(b.less(i, existing), count, 0)));
          }
          for (auto [i, group] : llvm::enumerate(
                   loadAcross(b, unit, lines, masks, used, part == 1))) {
            // A word holds two floats, and a last one may lack the second.
            if (unit.hasSignedPadding(existing))
              group.back() =
                  arith::SelectOp::create(b, b.less(1, existing), group.back(),
                                          getNegativeZero(b, unit.operandType));
            addVertically(b, block, part * groupSize + i, group, lhs,
                          k / unit.group);
          }
          unsigned passed = std::min(depth, reach);
          if ((k + unit.group) % passed == 0)
            next[part] =
                b.opaque(b.advance(first, b.mul(rhs.kStride, passed))).address;
        }
      }
      return next;
    };
    unsigned trip = quad * unit.group;
    pointers = b.repeat(b.div(block.k, trip), pointers, [&](ValueRange from) {
      return emitTrip(from, trip, trip);
    });
    Index left = b.rem(block.k, trip);
    bool isEven = left.getConstantOr(1) % unit.group == 0;
    b.loop(0, left, unit.group, pointers, [&](Index k, ValueRange from) {
      return emitTrip(from, unit.group,
                      isEven ? unit.group : b.min(b.sub(left, k), unit.group));
    });
  }
};

class DecodingRowKernel final : public RowKernel {
public:
  using RowKernel::RowKernel;

  bool takes(const Product &whole) const {
    const Encoding &encoding = *whole.encoding;
    unsigned quad = getQuadDepth();
    // Halves must stay halves as they are decoded, to fill their vectors.
    Type operand = unit.operandType.getElementType();
    llvm::SmallBitVector varying(encoding.body->getNumArguments(), true);
    bool hasHalves =
        operand.isF16() && encoding.getElementType() == operand &&
        summarizeBody(getUnit(), *encoding.body, varying).widestBits == 16;
    return (operand.isF32() || hasHalves) &&
           TableDecoder::takes(unit, whole, /*alongK=*/false) &&
           whole.k.getConstantOr(1) % quad == 0 && encoding.group % quad == 0;
  }

  Packings getPackings(const Product &whole) const override {
    return {RowKernel::getPackings(whole).lhs, {Packing::Encoded}};
  }

  Blocking getBlocking(const Product &whole) const override {
    Blocking blocking = RowKernel::getBlocking(whole);
    blocking.unit.k = getQuadDepth();
    return blocking;
  }

  void multiply(KernelBuilder &b, const Product &block) override {
    table.emplace(b, unit, block, unit.operandType.getElementType());
    RowKernel::multiply(b, block);
  }

private:
  /// One load gives the left operand for this many depths.
  unsigned getQuadDepth() const { return unit.operandType.getNumElements(); }
  bool isVertical() const override { return unit.group > 1; }
  /// A register of codes fills two groups. The other two hold unscaled sums.
  unsigned getMostGroups() const override { return groups / 2; }

  Summation prepareSums(KernelBuilder &b, const Product &block, unsigned count,
                        Index end) const override {
    return [=, &b, &block](Index column) {
      Strip strip{
          column, count * groupSize / unsigned(unit.group),
          getUnit().getFirstLanes(b, unit.operandType, b.sub(end, column))};
      forEachGroup(b, block, {}, [&](const Group &group, ValueRange) {
        Position at{0, column, group.run, group.first};
        if (!isVertical() && table->scalesEntries() &&
            block.encoding->parameters[0].nStride.is(1))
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
    Values zeros(groupSize, getNegativeZero(b, unit.sumType));
    for (unsigned i = 0; i < count; ++i)
      writeGroup(b, spare + i, zeros);
    sum(b, block, strip, at, depth, spare, {});
    for (unsigned i = 0; i < count; ++i) {
      Index skipped = b.mul(unit.words, i * groupSize);
      Pointer first = block.encoding->parameters[0].getAddress(
          b, {0, b.add(at.n, skipped), at.outerK, group});
      Index count = b.sub(strip.active.count, skipped);
      Values scales;
      if (first.element == block.accumulator)
        scales = unit.load(b, first,
                           unit.getMask(b, unit.sumType, groupSize, count));
      // Narrow scales widen one vector at a time.
      while (scales.size() < groupSize) {
        Value narrow =
            getUnit().load(b, unit.sumType.cloneWith({}, first.element), first,
                           getUnit().getFirstLanes(b, unit.sumType, count));
        scales.push_back(convertElements(b, narrow, block.accumulator,
                                         /*isUnsigned=*/false));
        first = b.advance(first, unit.words);
        count = b.sub(count, unit.words);
      }
      multiplyIntoGroup(b, unit, block, i, readGroup(b, spare + i), scales);
    }
  }

  /// Adds `depth` steps from `at` to the groups from `firstGroup` on. Without
  /// `parameters`, the weights are the table's own entries.
  void sum(KernelBuilder &b, const Product &block, const Strip &strip,
           const Position &at, Index depth, unsigned firstGroup,
           ArrayRef<Values> parameters) const {
    constexpr unsigned reach = 8;
    unsigned quad = getQuadDepth();
    unsigned steps = depth.getConstantOr(quad) % reach == 0 ? reach : quad;
    // See `Stride` for why the offsets are hidden.
    SmallVector<Index> offsets = {0};
    for (unsigned i = 1; i < steps; ++i)
      offsets.push_back(b.opaque(b.mul(block.rhs->kStride, i)));
    Pointer row = block.lhs.getAddress(b, {0, 0, at.outerK, at.k});
    Pointer codes = block.encoding->getCodes(b, *block.rhs, at);

    b.repeat(b.div(depth, steps), {row.address, codes.address},
             [&](ValueRange addresses) {
               row.address = addresses[0];
               codes.address = addresses[1];
               Value elements;
               Values previous;
               for (unsigned step = 0; step < steps; ++step) {
                 if (step % quad == 0) {
                   Value memory = b.view(row);
                   elements = sve::LoadQuadOp::create(
                       b, unit.operandType, memory, b.get(step), Value());
                 }
                 Values weights =
                     table->lookUp(b, b.advance(codes, offsets[step]),
                                   strip.vectors, strip.active.count);
                 for (auto [weight, own] : llvm::zip(weights, parameters))
                   weight = table->applyParameters(b, weight, own, {});
                 if (isVertical()) {
                   if (step % 2 == 1)
                     for (unsigned i = 0; i < strip.vectors; ++i)
                       addVertically(b, block, i, {previous[i], weights[i]},
                                     elements, step / 2);
                   previous = weights;
                   continue;
                 }
                 for (unsigned i = 0; i < strip.vectors / groupSize; ++i)
                   multiplyIntoGroup(
                       b, unit, block, firstGroup + i,
                       ArrayRef(weights).slice(i * groupSize, groupSize),
                       elements, step % quad);
               }
               return Values{
                   b.advance(row, steps).address,
                   b.opaque(b.advance(codes, b.mul(block.rhs->kStride, steps)))
                       .address};
             });
  }

  std::optional<TableDecoder> table;
};

} // namespace

std::unique_ptr<MicroKernel> sme::createRowKernel(const KernelQuery &query) {
  const Product &product = query.product;
  // Undoing the order of 64-bit sums takes vectors of at least 256 bits.
  if (!product.rhs->isConstant && getByteSize(product.accumulator) == 4 &&
      getByteSize(product.rhs->getElementType()) < 4)
    return std::make_unique<VerticalRowKernel>(query);
  return std::make_unique<RowKernel>(query);
}

std::unique_ptr<MicroKernel>
sme::createDecodingRowKernel(const KernelQuery &query) {
  if (!query.product.encoding)
    return nullptr;
  auto kernel = std::make_unique<DecodingRowKernel>(query);
  return kernel->takes(query.product) ? std::move(kernel) : nullptr;
}
