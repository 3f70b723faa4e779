// Pads or deinterleaves a contraction's input, a bounded band at a time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Select/PaddedBand.h"

#include "armature/Kernels/Copies.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"

using namespace armature;

/// How many elements `index` spans when the dimensions have `sizes`.
static int64_t getSpan(const LinearIndex &index, ArrayRef<int64_t> sizes) {
  int64_t span = 1;
  for (auto [coefficient, size] : llvm::zip_equal(index.coefficients, sizes))
    span += coefficient * std::max<int64_t>(size - 1, 0);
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
    for (auto [dimension, coefficient, size] :
         llvm::zip_equal(nest.dimensions, index.coefficients, tile))
      while (!dimension.isReduced && coefficient != 0 && size > 1 &&
             (dimension.size.getConstant() % size != 0 || !fits()))
        --size;
  return tile;
}

static SmallVector<LinearIndex> getInputIndices(ContractionOp op) {
  return *getLinearIndices(
      cast<AffineMapAttr>(op.getIndexingMaps()[0]).getValue());
}

static SmallVector<int64_t> getLowPadding(ContractionOp op) {
  if (op.getPadding())
    return llvm::to_vector(*op.getLowPadding());
  return SmallVector<int64_t>(
      cast<ShapedType>(op.getLhs().getType()).getRank());
}

std::optional<PaddedBand::Groups> PaddedBand::findGroups(KernelBuilder &b,
                                                         const Nest &nest,
                                                         int64_t wantedBytes) {
  // Larger groups do better as small dense products.
  constexpr int64_t mostProducts = 8, mostFilters = 16, fewestLanes = 4,
                    fewestPixels = 8;
  ContractionOp op = nest.op;
  auto type = cast<MemRefType>(nest.buffers[0].getType());
  ArrayRef<int64_t> sizes = op.getStaticSizes();
  if (!op.getRhs() || op.isEncoded() || !type.hasStaticShape() ||
      llvm::any_of(sizes, [](int64_t size) { return size <= 0; }))
    return std::nullopt;

  // A band's extent is reckoned from indices that only grow.
  SmallVector<LinearIndex> indices = getInputIndices(op);
  if (llvm::any_of(indices, [](const LinearIndex &index) {
        return *llvm::min_element(index.coefficients) < 0;
      }))
    return std::nullopt;

  // A pixel is the input's last dimensions: its groups, and their channels.
  SmallVector<Index> strides = b.getStrides(nest.buffers[0]);
  SmallVector<int64_t> low = getLowPadding(op);
  std::optional<size_t> group, channel;
  int64_t pixel = 1;
  size_t rank = indices.size();
  for (; rank > 1 && !group; --rank) {
    const LinearIndex &index = indices[rank - 1];
    int64_t size = type.getDimSize(rank - 1);
    if (index.constant != low[rank - 1] || getSpan(index, sizes) != size)
      break;
    if (size == 1)
      continue;
    const auto *whole = llvm::find_if(nest.dimensions, [&](const Dimension &d) {
      size_t position = &d - nest.dimensions.begin();
      return d.size.is(size) && d.strides[0].is(pixel) &&
             index.coefficients[position] == 1;
    });
    if (whole == nest.dimensions.end() || !strides[rank - 1].is(pixel) ||
        whole->strides[1].is(0) || (whole->isReduced && channel))
      break;
    (whole->isReduced ? channel : group) = whole - nest.dimensions.begin();
    pixel *= size;
  }
  if (!strides[rank - 1].is(pixel))
    return std::nullopt;

  Groups groups{group, channel};
  groups.count = group ? sizes[*group] : 1;
  groups.channels = pixel / groups.count;
  groups.pixelRank = rank;
  SmallVector<int64_t> window(sizes.size(), 1);
  for (auto [position, d] : llvm::enumerate(nest.dimensions)) {
    if (d.isReduced)
      window[position] = sizes[position];
    if (!d.isReduced && sizes[position] > 1 && d.strides[0].is(0) &&
        d.strides.back().is(1)) {
      groups.filter = position;
      groups.filters = sizes[position];
    }
  }
  // Groups and filters must make one axis of every other operand. A single
  // group fills vectors only if a line's pixels join that axis.
  const auto *found = llvm::find_if(nest.dimensions, [&](const Dimension &d) {
    return !d.isReduced && estimate(d.size) >= (group ? 1 : fewestPixels) &&
           d.strides[0].is(groups.channels) &&
           d.strides.back().is(groups.filters);
  });
  if (found == nest.dimensions.end())
    return std::nullopt;
  const Dimension &outer = group ? nest.dimensions[*group] : *found;
  if (!outer.strides.back().is(groups.filters) ||
      (group && groups.filter &&
       !llvm::all_of(llvm::seq<size_t>(1, outer.strides.size()), [&](size_t i) {
         return outer.strides[i].isProductOf(
             nest.dimensions[*groups.filter].strides[i], groups.filters);
       })))
    return std::nullopt;

  int64_t products = groups.channels * groups.filters;
  int64_t taps = computeProduct(window);
  int64_t leastBytes =
      pixel * groups.filters * getByteSize(type.getElementType());
  for (const LinearIndex &index : ArrayRef(indices).take_front(rank))
    leastBytes *= getSpan(index, window);
  // Without a window, no element would be read twice to repay its copy.
  if (products == 1 || groups.channels > mostFields ||
      products > (groups.channels == 1 ? mostFilters : mostProducts) ||
      (groups.getLanes() < fewestLanes) == group.has_value() ||
      taps == groups.channels || taps > maxWindowTaps ||
      leastBytes > wantedBytes)
    return std::nullopt;
  return groups;
}

PaddedBand::PaddedBand(KernelBuilder &b, Nest &nest, int64_t wantedBytes,
                       bool deinterleaves)
    : groups(deinterleaves ? findGroups(b, nest, wantedBytes) : std::nullopt),
      input(b.getPointer(nest.buffers[0])), padding(nest.op.getPadding()) {
  ContractionOp op = nest.op;
  SmallVector<LinearIndex> indices = getInputIndices(op);
  int64_t wanted = wantedBytes / getByteSize(input.element);
  if (groups) {
    // A pixel stays whole, as the last index does.
    indices.truncate(groups->pixelRank);
    indices.push_back({SmallVector<int64_t>(nest.dimensions.size())});
    wanted /= groups->channels * groups->getLanes();
  }
  SmallVector<int64_t> tile = chooseTile(nest, indices, wanted);
  SmallVector<int64_t> shape = llvm::map_to_vector(
      indices, [&](const LinearIndex &index) { return getSpan(index, tile); });
  if (groups)
    shape.back() = groups->channels * groups->getLanes();
  SmallVector<int64_t> strides = computeSuffixProduct(shape);
  if (groups) {
    indices.pop_back();
    strides[indices.size() - 1] = groups->getLanes();
  }

  for (auto [index, low, inputSize, inputStride, size, stride] :
       llvm::zip_first(indices, getLowPadding(op),
                       cast<ShapedType>(op.getLhs().getType()).getShape(),
                       b.getStrides(nest.buffers[0]), shape, strides)) {
    int64_t origin = index.constant - low;
    bool overhangs =
        padding && (origin < 0 ||
                    origin + getSpan(index, op.getStaticSizes()) > inputSize);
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
    bands *= loop.size.getConstant();
    for (Index &stride : loop.strides)
      stride = b.mul(stride, size);
    loop.strides[0] = 0;
    dimension.size = size;
    for (auto [index, extent] : llvm::zip_equal(indices, extents))
      extent.steps.push_back(index.coefficients[position] * size);
  }

  if (groups) {
    if (groups->group)
      nest.dimensions[*groups->group].strides[0] = groups->filters;
    if (groups->filter)
      nest.dimensions[*groups->filter].strides[0] = 1;
    if (groups->channel)
      nest.dimensions[*groups->channel].strides[0] =
          extents.back().bandSize * groups->getLanes();
  }

  buffer = memref::AllocOp::create(b, MemRefType::get(shape, input.element));
  nest.buffers[0] = buffer;
  nest.bases[0] = b.getPointer(buffer);
}

Work PaddedBand::getWork(const VectorUnit &unit) const {
  ArrayRef<int64_t> shape = cast<MemRefType>(buffer.getType()).getShape();
  double vectors =
      countSteps(computeProduct(shape) * getByteSize(input.element),
                 unit.getTraits().expectedBits / 8);
  Work vector{{Task::VectorLoad, 1},
              {Task::VectorStore, 1},
              {Task::VectorShuffle, groups ? 2 : 0}};
  return (vector * vectors + Work{{Task::Scalar, 16 * shape.front()}}) *
         double(bands);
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

  bool isDeinterleaved = groups && inner.empty();
  SmallVector<Pointer> lines;
  for (int64_t channel : llvm::seq(isDeinterleaved ? groups->channels : 1))
    lines.push_back(
        b.advance(to, channel * extent.bandSize * extent.bandStride));

  // The band's indices in [begin, end) lie within the input.
  Index begin = 0, end = extent.bandSize;
  if (extent.overhangs) {
    begin = b.min(b.max(b.sub(0, origin), 0), extent.bandSize);
    end = b.max(b.min(b.sub(extent.inputSize, origin), extent.bandSize), begin);
    for (Pointer line : lines) {
      fillLine(b, unit, padding, line, b.mul(begin, extent.bandStride));
      fillLine(b, unit, padding, b.advance(line, b.mul(end, extent.bandStride)),
               b.mul(b.sub(extent.bandSize, end), extent.bandStride));
    }
  }
  auto getSource = [&](Index index) {
    return b.advance(from, b.mul(b.add(origin, index), extent.inputStride));
  };
  auto getTarget = [&](Index index) {
    return b.advance(to, b.mul(index, extent.bandStride));
  };

  if (isDeinterleaved) {
    for (Pointer &line : lines)
      line = b.advance(line, b.mul(begin, extent.bandStride));
    return deinterleaveLine(b, unit, getSource(begin), groups->channels, lines,
                            groups->filters,
                            b.mul(b.sub(end, begin), groups->count));
  }
  bool isOneLine =
      inner.empty() || (!groups && extent.inputStride.is(extent.bandStride) &&
                        llvm::all_of(inner, [](const Extent &e) {
                          return !e.overhangs && e.bandSize == e.inputSize &&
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
