// Builds Winograd's algorithm from ops that the drivers already run well:
//
//     for each band:
//       for each row of tiles in it:
//         lines = the input's lines under that row, with their padding
//         patches[row] = Bt lines B
//       sums = contraction(patches, weights)    // a batch for each point
//       for each row of tiles in it:
//         lines = At sums[row] A
//         output's lines = epilogue(start + lines)
//
// Only the first and the last step see the layout and the edges of the image.
// A transform is two generics, one down and one across, with an operand for
// each point. Every temporary is laid out as [line, tile, pixel, channel].
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Winograd.h"

#include "armature/Dialect/Accuracy.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/IR/Matchers.h"

using namespace armature;
using namespace armature::winograd;

namespace {
enum Dimension : uint8_t { Line, Tile, Pixel, Channel };

/// A part of a memref, which begins as the whole of it.
struct Slice {
  Slice(OpBuilder &b, Value source) : source(source) {
    for (int64_t size : cast<MemRefType>(source.getType()).getShape()) {
      offsets.push_back(b.getIndexAttr(0));
      sizes.push_back(b.getIndexAttr(size));
      strides.push_back(b.getIndexAttr(1));
    }
  }

  Slice cut(unsigned dimension, OpFoldResult offset, int64_t size,
            int64_t stride = 1) const {
    Slice part = *this;
    part.offsets[dimension] = offset;
    part.sizes[dimension] = getAsIndexOpFoldResult(source.getContext(), size);
    part.strides[dimension] =
        getAsIndexOpFoldResult(source.getContext(), stride);
    return part;
  }
  Slice cut(unsigned dimension, int64_t offset, int64_t size,
            int64_t stride = 1) const {
    return cut(dimension, getAsIndexOpFoldResult(source.getContext(), offset),
               size, stride);
  }

  Value create(ImplicitLocOpBuilder &b) const {
    return memref::SubViewOp::create(b, source, offsets, sizes, strides);
  }

  Value source;
  SmallVector<OpFoldResult> offsets, sizes, strides;
};

/// An operand of a generic over the pixels and the channels of one line.
struct LineOperand {
  Value value;
  AffineMap map;
};

class BandBuilder {
public:
  BandBuilder(ImplicitLocOpBuilder &b, const Convolution &convolution,
              const Tiling &tiling)
      : b(b), convolution(convolution), tiling(tiling), op(convolution.op) {}

  void build(Value weights);

private:
  using Body = function_ref<Values(ImplicitLocOpBuilder &, ValueRange)>;

  Value index(int64_t value) {
    return arith::ConstantIndexOp::create(b, value);
  }
  Value multiply(Value x, int64_t factor) {
    return b.createOrFold<arith::MulIOp>(x, index(factor));
  }
  /// How many of `most` steps from `first` come before `end`.
  Value countSteps(Value first, int64_t most, Value end) {
    return b.createOrFold<arith::MinSIOp>(
        index(most), b.createOrFold<arith::SubIOp>(end, first));
  }
  void loop(Value end, int64_t step, function_ref<void(Value)> body);
  void createGeneric(ValueRange inputs, ValueRange outputs,
                     ArrayRef<AffineMap> maps, Body body);
  void computeLine(ArrayRef<LineOperand> operands, Body body);
  Values split(const Slice &whole, Dimension dimension);
  void transform(ValueRange from, ValueRange to, Body body);
  LineOperand getLine(Value array, AffineMap map, Value image, Value y,
                      bool isInput);

  void copyLine(Value image, Value y, Value line);
  void transformInputRow(Value image, Value y, Value firstTile);
  void multiplyBand(Value weights);
  void transformOutputRow(Value image, Value y, Value firstTile);
  void finishLine(Value image, Value y, Value line);

  ImplicitLocOpBuilder &b;
  const Convolution &convolution;
  const Tiling &tiling;
  ContractionOp op;
  Value zero, padding;
  /// The temporaries, in the order that data flows through them.
  Value inputLines, halfPatches, patches, sums, halfTiles, outputLines;
};
} // namespace

void BandBuilder::loop(Value end, int64_t step,
                       function_ref<void(Value)> body) {
  auto loop = scf::ForOp::create(b, index(0), end, index(step));
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(loop.getBody());
  body(loop.getInductionVar());
}

void BandBuilder::createGeneric(ValueRange inputs, ValueRange outputs,
                                ArrayRef<AffineMap> maps, Body body) {
  linalg::GenericOp::create(
      b, inputs, outputs, maps,
      SmallVector<utils::IteratorType>(maps.front().getNumDims(),
                                       utils::IteratorType::parallel),
      [&](OpBuilder &builder, Location loc, ValueRange elements) {
        ImplicitLocOpBuilder inside(loc, builder);
        linalg::YieldOp::create(inside, body(inside, elements));
      });
}

/// The last of `operands` is the output.
void BandBuilder::computeLine(ArrayRef<LineOperand> operands, Body body) {
  Values values;
  SmallVector<AffineMap> maps;
  for (const LineOperand &operand : operands) {
    values.push_back(operand.value);
    maps.push_back(operand.map);
  }
  createGeneric(ArrayRef(values).drop_back(), values.back(), maps, body);
}

/// A view for each index along `dimension`.
Values BandBuilder::split(const Slice &whole, Dimension dimension) {
  Values parts;
  for (int64_t i : llvm::seq(*getConstantIntValue(whole.sizes[dimension])))
    parts.push_back(whole.cut(dimension, i, 1).create(b));
  return parts;
}

void BandBuilder::transform(ValueRange from, ValueRange to, Body body) {
  SmallVector<AffineMap> maps(from.size() + to.size(),
                              b.getMultiDimIdentityMap(Channel + 1));
  createGeneric(from, to, maps,
                [&](ImplicitLocOpBuilder &inside, ValueRange elements) {
                  return body(inside, elements.take_front(from.size()));
                });
}

/// Line `y` of one of the contraction's operands. Of the input, that is the
/// part that is not padding.
LineOperand BandBuilder::getLine(Value array, AffineMap map, Value image,
                                 Value y, bool isInput) {
  if (map.getNumResults() == 0)
    return {array, AffineMap::get(2, 0, b.getContext())};
  const Direction &x = convolution.x;
  unsigned channelLoop =
      isInput ? convolution.channelLoop : convolution.filterLoop;
  Slice slice(b, array);
  SmallVector<AffineExpr> indices;
  for (auto [d, expr] : llvm::enumerate(map.getResults())) {
    AffineExpr &index = indices.emplace_back(b.getAffineConstantExpr(0));
    if (expr.isFunctionOfDim(x.loop)) {
      slice = isInput ? slice.cut(d, x.origin + x.begin, x.end - x.begin)
                      : slice.cut(d, 0, x.outputs);
      index = b.getAffineDimExpr(0);
    } else if (expr.isFunctionOfDim(channelLoop)) {
      slice = slice.cut(d, 0, op.getStaticSizes()[channelLoop]);
      index = b.getAffineDimExpr(1);
    } else if (expr.isFunctionOfDim(convolution.y.loop)) {
      slice = slice.cut(d, y, 1);
    } else if (convolution.imageLoop &&
               expr.isFunctionOfDim(*convolution.imageLoop)) {
      slice = slice.cut(d, image, 1);
    } else {
      slice = slice.cut(d, 0, 1);
    }
  }
  return {slice.create(b), AffineMap::get(2, 0, indices, b.getContext())};
}

/// The map of a line of a temporary, whose pixels lie along `Tile`.
static AffineMap getTemporaryMap(Builder &b, bool hasPixelDimension) {
  SmallVector<AffineExpr> indices = {b.getAffineConstantExpr(0),
                                     b.getAffineDimExpr(0)};
  indices.append(hasPixelDimension, indices.front());
  indices.push_back(b.getAffineDimExpr(1));
  return AffineMap::get(2, 0, indices, b.getContext());
}

/// `y` counts the lines of the padded input.
void BandBuilder::copyLine(Value image, Value y, Value line) {
  const Direction &down = convolution.y, &across = convolution.x;
  Value to = Slice(b, inputLines)
                 .cut(Line, line, 1)
                 .cut(Tile, across.begin, across.end - across.begin)
                 .create(b);
  Value isInside =
      arith::CmpIOp::create(b, arith::CmpIPredicate::ult,
                            b.createOrFold<arith::SubIOp>(y, index(down.begin)),
                            index(down.end - down.begin));
  auto branch = scf::IfOp::create(b, isInside, /*withElseRegion=*/true);
  OpBuilder::InsertionGuard guard(b);
  b.setInsertionPointToStart(branch.thenBlock());
  LineOperand from = getLine(
      op.getLhs(), cast<AffineMapAttr>(op.getIndexingMaps()[0]).getValue(),
      image, b.createOrFold<arith::AddIOp>(y, index(down.origin)),
      /*isInput=*/true);
  computeLine({from, {to, getTemporaryMap(b, /*hasPixelDimension=*/true)}},
              [](ImplicitLocOpBuilder &, ValueRange elements) {
                return Values{elements.front()};
              });
  b.setInsertionPointToStart(branch.elseBlock());
  linalg::FillOp::create(b, padding, to);
}

void BandBuilder::transformInputRow(Value image, Value y, Value firstTile) {
  loop(index(tiling.patch), 1, [&](Value line) {
    copyLine(image, arith::AddIOp::create(b, y, line), line);
  });
  // Neighbouring patches overlap, and share the pass down their columns.
  Values from = split({b, inputLines}, Line);
  transform(from, split({b, halfPatches}, Line), transformInputs);
  from.clear();
  for (int64_t pixel : llvm::seq(tiling.patch))
    from.push_back(Slice(b, halfPatches)
                       .cut(Tile, pixel, tiling.columns, tiling.side)
                       .create(b));
  transform(
      from,
      split(Slice(b, patches).cut(Tile, firstTile, tiling.columns), Pixel),
      transformInputs);
}

void BandBuilder::multiplyBand(Value weights) {
  AffineExpr line, pixel, tile, filter, channel;
  bindDims(b.getContext(), line, pixel, tile, filter, channel);
  SmallVector<AffineMap> maps = AffineMap::inferFromExprList(
      ArrayRef<ArrayRef<AffineExpr>>{{line, tile, pixel, channel},
                                     {line, pixel, filter, channel},
                                     {},
                                     {line, tile, pixel, filter}},
      b.getContext());
  auto product = ContractionOp::create(
      b, TypeRange(), patches, weights, /*parameters=*/ValueRange(), zero,
      /*extras=*/ValueRange(), sums, /*padding=*/Value(), ValueRange(),
      ArrayRef<int64_t>{tiling.patch, tiling.patch, tiling.getBandTiles(),
                        convolution.filters, convolution.channels},
      b.getAffineMapArrayAttr(maps), vector::CombiningKind::ADD,
      /*lhs_unsigned=*/false, /*rhs_unsigned=*/false, /*low_padding=*/nullptr,
      /*kernel=*/nullptr, /*high_first=*/false);
  OpBuilder::InsertionGuard guard(b);
  Block *epilogue =
      b.createBlock(&product.getFinish(), {}, zero.getType(), b.getLoc());
  YieldOp::create(b, epilogue->getArgument(0));
}

void BandBuilder::finishLine(Value image, Value y, Value line) {
  Value pixels = memref::CollapseShapeOp::create(
      b, outputLines,
      ArrayRef<ReassociationIndices>{{Line}, {Tile, Pixel}, {Channel}});
  SmallVector<LineOperand> operands = {
      {Slice(b, pixels)
           .cut(Line, line, 1)
           .cut(Tile, 0, convolution.x.outputs)
           .create(b),
       getTemporaryMap(b, /*hasPixelDimension=*/false)}};
  for (auto [array, map] : llvm::drop_begin(
           llvm::zip(op.getMappedOperands(),
                     op.getIndexingMaps().getAsValueRange<AffineMapAttr>()),
           op.getNumFactorOperands()))
    operands.push_back(getLine(array, map, image, y, /*isInput=*/false));

  computeLine(operands, [&](ImplicitLocOpBuilder &inside, ValueRange elements) {
    Value sum = elements.front();
    if (!op.getStart() || !matchPattern(op.getStart(), m_AnyZeroFloat()))
      sum = arith::AddFOp::create(
          inside, sum,
          resizeFloat(inside, op.getStart() ? elements[1] : elements.back(),
                      sum.getType()));
    Block *epilogue = op.getBody();
    IRMapping mapping;
    mapping.map(epilogue->getArgument(0), sum);
    mapping.map(epilogue->getArguments().drop_front(),
                elements.drop_back().take_back(op.getExtras().size()));
    for (Operation &step : epilogue->without_terminator())
      inside.clone(step, mapping);
    return Values{mapping.lookupOrDefault(epilogue->back().getOperand(0))};
  });
}

void BandBuilder::transformOutputRow(Value image, Value y, Value firstTile) {
  Values from =
      split(Slice(b, sums).cut(Tile, firstTile, tiling.columns), Pixel);
  transform(from, split({b, halfTiles}, Pixel), transformSums);
  from = split({b, halfTiles}, Line);
  transform(from, split({b, outputLines}, Line), transformSums);
  loop(countSteps(y, tiling.side, index(convolution.y.outputs)), 1,
       [&](Value line) {
         finishLine(image, arith::AddIOp::create(b, y, line), line);
       });
}

void BandBuilder::build(Value weights) {
  Values temporaries;
  auto allocate = [&](ArrayRef<int64_t> shape) {
    return temporaries.emplace_back(
        memref::AllocOp::create(b, MemRefType::get(shape, b.getF32Type())));
  };
  int64_t side = tiling.side, patch = tiling.patch;
  int64_t width = tiling.columns * side + taps - 1;
  int64_t channels = convolution.channels, filters = convolution.filters;
  inputLines = allocate({patch, width, 1, channels});
  halfPatches = allocate({patch, width, 1, channels});
  patches = allocate({patch, tiling.getBandTiles(), patch, channels});
  sums = allocate({patch, tiling.getBandTiles(), patch, filters});
  halfTiles = allocate({patch, tiling.columns, side, filters});
  outputLines = allocate({side, tiling.columns, side, filters});

  zero = arith::ConstantOp::create(b, b.getF32FloatAttr(0));
  padding = op.getPadding() ? op.getPadding() : zero;
  // No copy touches the padding at the ends of a line.
  if (convolution.x.end - convolution.x.begin < width)
    linalg::FillOp::create(b, padding, inputLines);

  Value images =
      convolution.imageLoop
          ? getValueOrCreateConstantIndexOp(
                b, b.getLoc(), op.getMixedSizes()[*convolution.imageLoop])
          : index(1);
  Value allRows = multiply(images, tiling.rows);
  // The first band is always full. Where the last is not, its product also
  // takes rows of the band before, whose sums go unused.
  loop(allRows, tiling.bandRows, [&](Value firstRow) {
    Value rows = countSteps(firstRow, tiling.bandRows, allRows);
    auto forEachRow = [&](auto step) {
      loop(rows, 1, [&](Value rowInBand) {
        Value row = arith::AddIOp::create(b, firstRow, rowInBand);
        Value image = index(0);
        if (convolution.imageLoop) {
          image = arith::DivUIOp::create(b, row, index(tiling.rows));
          row = arith::RemUIOp::create(b, row, index(tiling.rows));
        }
        Value y = multiply(row, side);
        (this->*step)(image, y, multiply(rowInBand, tiling.columns));
      });
    };
    forEachRow(&BandBuilder::transformInputRow);
    multiplyBand(weights);
    forEachRow(&BandBuilder::transformOutputRow);
  });
  for (Value temporary : temporaries)
    memref::DeallocOp::create(b, temporary);
}

void winograd::buildBands(ImplicitLocOpBuilder &b,
                          const Convolution &convolution, const Tiling &tiling,
                          Value weights) {
  BandBuilder(b, convolution, tiling).build(weights);
}
