// Pads a contraction's input, a bounded band at a time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PaddedBand.h"

#include "Copies.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace armature;

/// How many elements `index` spans when the dimensions have `sizes`.
static int64_t getSpan(const LinearIndex &index, ArrayRef<int64_t> sizes) {
  int64_t span = 1;
  for (auto [factor, size] : llvm::zip_equal(index.coefficients, sizes))
    span += factor * std::max<int64_t>(size - 1, 0);
  return span;
}

/// The size of each dimension within one band. The input's outer dimensions are
/// split first, and evenly, so that every band has the same static shape.
static SmallVector<int64_t> chooseTile(const Nest &nest,
                                       ArrayRef<LinearIndex> indices,
                                       int64_t wantedElements) {
  SmallVector<int64_t> tile = llvm::map_to_vector(
      nest.dimensions, [](const Dimension &d) { return d.size.getConstant(); });
  auto fits = [&] {
    int64_t elements = 1;
    for (const LinearIndex &index : indices)
      elements *= getSpan(index, tile);
    return elements <= wantedElements;
  };
  // Splitting the contiguous dimension would leave lanes empty.
  for (const LinearIndex &index :
       indices.size() > 1 ? indices.drop_back() : indices)
    for (auto [dimension, factor, size] :
         llvm::zip_equal(nest.dimensions, index.coefficients, tile))
      while (!dimension.isReduced && factor != 0 && size > 1 &&
             (dimension.size.getConstant() % size != 0 || !fits()))
        --size;
  return tile;
}

PaddedBand::PaddedBand(KernelBuilder &b, Nest &nest, int64_t wantedBytes)
    : input(b.getPointer(nest.buffers[0])), padding(nest.op.getPadding()) {
  ContractionOp op = nest.op;
  SmallVector<LinearIndex> indices = *getLinearIndices(
      cast<AffineMapAttr>(op.getIndexingMaps()[0]).getValue());
  SmallVector<int64_t> tile =
      chooseTile(nest, indices, wantedBytes / getByteSize(input.element));
  SmallVector<int64_t> shape = llvm::map_to_vector(
      indices, [&](const LinearIndex &index) { return getSpan(index, tile); });

  for (auto [index, low, inputSize, inputStride, size, stride] :
       llvm::zip_equal(indices, *op.getLowPadding(),
                       cast<ShapedType>(op.getLhs().getType()).getShape(),
                       b.getStrides(nest.buffers[0]), shape,
                       computeSuffixProduct(shape))) {
    int64_t origin = index.constant - low;
    bool overhangs =
        origin < 0 || origin + getSpan(index, op.getStaticSizes()) > inputSize;
    extents.push_back(
        {inputSize, size, stride, inputStride, origin, {}, overhangs});
  }

  for (auto [position, dimension, size] :
       llvm::enumerate(nest.dimensions, tile)) {
    int64_t bandStride = 0;
    for (auto [index, extent] : llvm::zip_equal(indices, extents))
      bandStride += index.coefficients[position] * extent.bandStride;
    dimension.strides[0] = bandStride;
    if (dimension.size.is(size))
      continue;

    Dimension &loop = nest.outer.emplace_back(dimension);
    loop.size = dimension.size.getConstant() / size;
    for (Index &stride : loop.strides)
      stride = b.mul(stride, size);
    loop.strides[0] = 0;
    dimension.size = size;
    for (auto [index, extent] : llvm::zip_equal(indices, extents))
      extent.steps.push_back(index.coefficients[position] * size);
  }

  buffer = memref::AllocOp::create(b, MemRefType::get(shape, input.element));
  nest.buffers[0] = buffer;
  nest.bases[0] = b.getPointer(buffer);
}

void PaddedBand::release(KernelBuilder &b) const {
  memref::DeallocOp::create(b, buffer);
}

void PaddedBand::fill(KernelBuilder &b, const VectorUnit &unit,
                      ArrayRef<Index> trips) const {
  fillPart(b, unit, extents, trips, input, b.getPointer(buffer));
}

void PaddedBand::fillPart(KernelBuilder &b, const VectorUnit &unit,
                          ArrayRef<Extent> inner, ArrayRef<Index> trips,
                          Pointer from, Pointer to) const {
  const Extent &extent = inner.front();
  inner = inner.drop_front();
  Index origin = extent.origin;
  for (auto [step, trip] : llvm::zip_equal(extent.steps, trips))
    origin = b.add(origin, b.mul(trip, step));

  // The band's indices in [begin, end) lie within the input.
  Index begin = 0, end = extent.bandSize;
  if (extent.overhangs) {
    begin = b.min(b.max(b.sub(0, origin), 0), extent.bandSize);
    end = b.max(b.min(b.sub(extent.inputSize, origin), extent.bandSize), begin);
    fillLine(b, unit, padding, to, b.mul(begin, extent.bandStride));
    fillLine(b, unit, padding, b.advance(to, b.mul(end, extent.bandStride)),
             b.mul(b.sub(extent.bandSize, end), extent.bandStride));
  }
  auto getSource = [&](Index index) {
    return b.advance(from, b.mul(b.add(origin, index), extent.inputStride));
  };
  auto getTarget = [&](Index index) {
    return b.advance(to, b.mul(index, extent.bandStride));
  };

  bool isOneLine = inner.empty() || (extent.inputStride.is(extent.bandStride) &&
                                     llvm::all_of(inner, [](const Extent &e) {
                                       return !e.overhangs &&
                                              e.bandSize == e.inputSize &&
                                              e.inputStride.is(e.bandStride);
                                     }));
  if (isOneLine) {
    Line source{getSource(begin), inner.empty() ? extent.inputStride : 1};
    Line target{getTarget(begin)};
    return copyLine(b, unit, source, target,
                    b.mul(b.sub(end, begin), extent.bandStride));
  }
  b.loop(begin, end, 1, [&](Index index) {
    Pointer source = getSource(index);
    fillPart(b, unit, inner, trips, source, getTarget(index));
  });
}
