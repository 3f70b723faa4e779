// Sorts a contraction's dimensions into a product and its batches. Only sizes
// and strides decide, so every spelling of a product gives the same code.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Select/Nest.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/Decoding.h"
#include "armature/Kernels/MicroKernel.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace armature;

/// The strides of `buffer`. Dynamic ones of a dense buffer are spelled as
/// products of the contraction's sizes, which shows where dimensions merge.
static SmallVector<Index> getStrides(KernelBuilder &b, Value buffer,
                                     AffineMap map,
                                     ArrayRef<Dimension> dimensions) {
  auto type = cast<MemRefType>(buffer.getType());
  if (!type.getLayout().isIdentity())
    return b.getStrides(buffer);
  SmallVector<Index> strides(type.getRank(), 1);
  for (int64_t i = type.getRank() - 1; i > 0; --i) {
    auto dimension = dyn_cast<AffineDimExpr>(map.getResult(i));
    strides[i - 1] =
        b.mul(strides[i], type.isDynamicDim(i) && dimension
                              ? dimensions[dimension.getPosition()].size
                              : b.getSize(buffer, i));
  }
  return strides;
}

Nest::Nest(KernelBuilder &b, ContractionOp op) : op(op) {
  for (auto [position, size] : llvm::enumerate(op.getMixedSizes()))
    dimensions.push_back(
        {size, !op.getOutputMap().isFunctionOfDim(position), {}});

  auto backwards = llvm::reverse(dimensions);
  if (auto last = llvm::find_if(backwards, [](auto &d) { return d.isReduced; });
      last != backwards.end())
    last->isLastReduced = true;

  DenseMap<Value, Pointer> pointers;
  auto addOperand = [&](Value buffer, AffineMap map) {
    while (auto cast = buffer.getDefiningOp<memref::CastOp>()) {
      if (!memref::CastOp::canFoldIntoConsumerOp(cast))
        break;
      buffer = cast.getSource();
    }
    for (Dimension &dimension : dimensions)
      dimension.strides.push_back(0);
    if (std::optional<Division> division = findDivision(map)) {
      Dimension &divided = dimensions[division->dimension];
      (bases.size() == 1 ? divided.codesDivisor : divided.parametersDivisor) =
          division->divisor;
    }
    Index offset = 0;
    for (auto [index, stride] :
         llvm::zip_equal(*getLinearIndices(dropDivision(map)),
                         getStrides(b, buffer, map, dimensions))) {
      offset = b.add(offset, b.mul(stride, index.constant));
      for (auto [dimension, coefficient] :
           llvm::zip_equal(dimensions, index.coefficients))
        dimension.strides.back() =
            b.add(dimension.strides.back(), b.mul(stride, coefficient));
    }
    // One pointer for each buffer shows where the epilogue reads the output.
    Pointer &first = pointers[buffer];
    first = first.address ? first : b.getPointer(buffer);
    buffers.push_back(buffer);
    origins.push_back(offset);
    bases.push_back(b.advance(first, offset));
  };

  for (auto [operand, map] :
       llvm::zip_equal(op.getMappedOperands(),
                       op.getIndexingMaps().getAsValueRange<AffineMapAttr>()))
    if (isa<MemRefType>(operand.getType()))
      addOperand(operand, map);

  if (op.getStart())
    return;
  auto startFromOutput = [&](auto &operands) {
    auto output = operands.back();
    operands.insert(operands.begin() + op.getNumFactorOperands(), output);
  };
  startFromOutput(buffers);
  startFromOutput(origins);
  startFromOutput(bases);
  for (Dimension &dimension : dimensions)
    startFromOutput(dimension.strides);
}

/// Whether `outer` goes on where `inner` ends, in the operands from `first` on.
static bool continues(const Dimension &outer, const Dimension &inner,
                      size_t first = 0) {
  return outer.isReduced == inner.isReduced && !outer.isDivided() &&
         !inner.isDivided() &&
         llvm::all_of(llvm::seq(first, outer.strides.size()), [&](size_t i) {
           return outer.strides[i].isProductOf(inner.strides[i], inner.size);
         });
}

namespace {
/// Hands out a nest's dimensions, each once.
class Dimensions {
public:
  Dimensions(KernelBuilder &b, const Nest &nest)
      : b(b), operands(nest.bases.size()) {
    llvm::copy_if(
        nest.dimensions, std::back_inserter(left),
        [](const Dimension &d) { return !d.size.is(1) || d.isDivided(); });
  }

  /// Takes the dimension with the highest positive score, the innermost among
  /// equals, or else makes one of size 1.
  Dimension take(function_ref<int64_t(const Dimension &)> score) {
    auto reversed = llvm::reverse(left);
    auto best = llvm::max_element(reversed,
                                  [&](const Dimension &x, const Dimension &y) {
                                    return score(x) < score(y);
                                  });
    if (best == reversed.end() || score(*best) <= 0)
      return {1, false, SmallVector<Index>(operands, 0)};
    Dimension taken = *best;
    left.erase(std::prev(best.base()));
    return taken;
  }

  /// `inner` and, outermost first, the dimensions that go on from it in the
  /// operands from `first` on.
  SmallVector<Dimension> takeChain(const Dimension &inner, size_t first) {
    SmallVector<Dimension> chain = {inner};
    while (!inner.size.is(1)) {
      Dimension next = take([&](const Dimension &d) {
        return continues(d, chain.front(), first);
      });
      if (next.size.is(1))
        break;
      chain.insert(chain.begin(), next);
    }
    return chain;
  }

  /// `inner`, merged with the dimensions that go on from it in every operand.
  Dimension grow(Dimension inner) {
    inner.size = getSize(takeChain(inner, 0));
    return inner;
  }

  /// How many steps `inner` would have if it grew.
  int64_t estimateGrowth(const Dimension &inner) const {
    Dimensions trial = *this;
    int64_t size = 1;
    for (const Dimension &d : trial.takeChain(inner, 0))
      size *= estimate(d.size);
    return size;
  }

  SmallVector<Dimension> takeAll(bool reduced) {
    SmallVector<Dimension> taken;
    llvm::erase_if(left, [&](const Dimension &d) {
      if (d.isReduced == reduced)
        taken.push_back(d);
      return d.isReduced == reduced;
    });
    return taken;
  }

  Index getSize(ArrayRef<Dimension> chain) const {
    Index size = 1;
    for (const Dimension &dimension : chain)
      size = b.mul(size, dimension.size);
    return size;
  }

  /// How `operand` counts through `chain`, in as few axes as it can.
  Axes getAxes(ArrayRef<Dimension> chain, size_t operand) const {
    SmallVector<Axes::Axis> axes;
    for (auto [position, dimension] : llvm::enumerate(chain)) {
      Index stride = dimension.strides[operand];
      if (position > 0 &&
          axes.back().stride.isProductOf(stride, dimension.size))
        axes.back() = {b.mul(axes.back().size, dimension.size), stride};
      else
        axes.push_back({dimension.size, stride});
    }
    return Axes(axes);
  }

private:
  KernelBuilder &b;
  size_t operands;
  SmallVector<Dimension> left;
};
} // namespace

static void swapOperands(Nest &nest) {
  std::swap(nest.buffers[0], nest.buffers[1]);
  std::swap(nest.origins[0], nest.origins[1]);
  std::swap(nest.bases[0], nest.bases[1]);
  for (Dimension &dimension :
       llvm::concat<Dimension>(nest.dimensions, nest.outer))
    std::swap(dimension.strides[0], dimension.strides[1]);
}

/// Columns run along the output's smallest stride.
static int64_t scoreAsColumns(const Dimension &dimension) {
  constexpr int64_t far = int64_t(1) << 48;
  if (dimension.isReduced)
    return 0;
  return far + 1 - std::abs(dimension.strides.back().getConstantOr(far));
}

/// Whether the right operand varies along `d`, or a parameter of its codes
/// does. The second of two parameters may vary along rows.
static bool movesRhs(ContractionOp op, const Dimension &d) {
  size_t count = op.getNumFactorOperands() - 1;
  return !llvm::all_of(
      ArrayRef(d.strides).slice(
          1, count - (op.getParameters().size() == 2 && !d.strides[0].is(0))),
      [](Index stride) { return stride.is(0); });
}

/// Weights are decoded along their own dimension, whatever the output's layout.
static int64_t scoreAsDecodedColumns(ContractionOp op,
                                     const Dimension &dimension) {
  if (!movesRhs(op, dimension) || !dimension.strides[0].is(0))
    return 0;
  return scoreAsColumns(dimension) * (dimension.isDivided() ? 4 : 1);
}

static Encoding getEncoding(ContractionOp op, const Dimension &column,
                            const Dimension &depth) {
  auto isMultiple = [](Index size, int64_t unit) {
    return size.getConstantOr(1) % unit == 0;
  };
  // Blocks are not made to hold a group that is longer than this.
  constexpr int64_t longGroup = 128;
  Encoding encoding;
  encoding.body = &op.getDecode().front();
  encoding.highFirst = op.getHighFirst();
  if (depth.parametersDivisor > 1) {
    encoding.group = depth.parametersDivisor;
    encoding.hasWholeGroups =
        encoding.group <= longGroup && isMultiple(depth.size, encoding.group);
  }
  if (depth.codesDivisor > 1 || column.codesDivisor > 1) {
    encoding.pairs = depth.codesDivisor > 1 ? Encoding::K : Encoding::N;
    encoding.hasWholePairs =
        isMultiple(depth.codesDivisor > 1 ? depth.size : column.size, 2);
  }
  return encoding;
}

static Accumulation getEnds(const Nest &nest, const Dimension &row,
                            const Dimension &column) {
  ContractionOp op = nest.op;
  size_t operand = op.getNumFactorOperands();
  auto takeMatrix = [&] {
    size_t i = operand++;
    return Matrix{nest.bases[i], row.strides[i], column.strides[i]};
  };

  Accumulation acc;
  acc.initIsOutput = !op.getStart();
  if (op.getStart() && !isa<MemRefType>(op.getStart().getType()))
    acc.init.scalar = op.getStart();
  else
    acc.init.matrix = takeMatrix();
  while (operand + 1 < nest.bases.size())
    acc.epilogue.extras.push_back(takeMatrix());
  acc.epilogue.output = takeMatrix();
  Block *body = op.getBody();
  if (body->getTerminator()->getOperand(0) != body->getArgument(0))
    acc.epilogue.body = body;
  return acc;
}

static bool reducesSmallWindow(const Nest &nest) {
  constexpr int64_t tooMany = maxWindowTaps + 1;
  int64_t taps = 1;
  for (const Dimension &d : nest.dimensions)
    if (d.isReduced)
      taps = std::min(taps * std::min(d.size.getConstantOr(tooMany), tooMany),
                      tooMany);
  return taps < tooMany;
}

/// Whether operand `which` is a small filter that slides over the planes of the
/// other, as in a depthwise convolution with its channels first. As the left
/// operand it would give a batch of products of one row each.
static bool isPlaneFilter(const Nest &nest, const Dimension &column,
                          size_t which) {
  int64_t shared = 0;
  for (const Dimension &d : nest.dimensions) {
    if (d.isReduced || d.size.is(1))
      continue;
    if (d.strides[1 - which].is(0))
      return false;
    shared += d.strides[which].is(0);
  }
  // Pixels that are further apart have channels enough for dot products.
  constexpr int64_t widestPixel = 4;
  return column.strides[which].is(0) && shared > 1 &&
         column.strides[1 - which].getConstantOr(1) <= widestPixel &&
         reducesSmallWindow(nest);
}

/// Whether `channels` fills vectors better than `column` does, which is a small
/// depth multiplier.
static bool outranksMultiplier(const Nest &nest, const Dimension &channels,
                               const Dimension &column) {
  constexpr int64_t fewestLanes = 4;
  return column.size.getConstantOr(fewestLanes) < fewestLanes &&
         column.strides[0].is(0) && !channels.isReduced &&
         channels.strides[0].is(1) && !channels.strides[1].is(0) &&
         estimate(channels.size) >= fewestLanes && reducesSmallWindow(nest);
}

/// The operand that is an image with its channels last, where the output has
/// its channels first and `pixel` as its contiguous dimension. The output's
/// lines then follow one another but the image's do not, as only rows may.
static std::optional<size_t> findImage(const Nest &nest,
                                       const Dimension &pixel) {
  size_t image = pixel.strides[0].is(0);
  auto isChannel = [&](const Dimension &d) {
    return d.isReduced && d.strides[image].is(1);
  };
  auto isLine = [&](const Dimension &d) {
    return !d.size.is(1) && d.strides[1 - image].is(0) &&
           continues(d, pixel, 2) && !continues(d, pixel);
  };
  auto isFilter = [&](const Dimension &d) {
    return !d.isReduced && !d.size.is(1) && d.strides[image].is(0);
  };
  if (!pixel.strides[1 - image].is(0) || !pixel.strides.back().is(1) ||
      llvm::none_of(nest.dimensions, isChannel) ||
      llvm::none_of(nest.dimensions, isLine) ||
      llvm::none_of(nest.dimensions, isFilter))
    return std::nullopt;
  return image;
}

/// Whether the first operand is a filter, or else alone varies along `column`.
static bool belongsOnTheRight(const Nest &nest, const Dimension &column) {
  return isPlaneFilter(nest, column, 0) ||
         (column.strides[1].is(0) && !column.strides[0].is(0) &&
          !isPlaneFilter(nest, column, 1));
}

/// The product along these dimensions, in batches over all that are left.
static Batches assemble(const Nest &nest, Dimensions &dimensions,
                        ArrayRef<bool> isUnsigned, ArrayRef<Dimension> rows,
                        const Dimension &column, ArrayRef<Dimension> runs,
                        const Dimension &depth) {
  ContractionOp op = nest.op;
  auto getOperand = [&](size_t i) {
    Operand operand;
    operand.base = nest.bases[i];
    operand.isUnsigned = i < 2 && isUnsigned[i];
    operand.mAxes = dimensions.getAxes(rows, i);
    operand.nStride = column.strides[i];
    operand.outerKAxes = dimensions.getAxes(runs, i);
    operand.kStride = depth.strides[i];
    return operand;
  };
  Product product{dimensions.getSize(rows),
                  column.size,
                  dimensions.getSize(runs),
                  depth.size,
                  getOperand(0),
                  op.getRhs() ? std::optional(getOperand(1)) : std::nullopt,
                  op.getKind(),
                  op.getAccumulatorType(),
                  getEnds(nest, rows.back(), column)};
  Batches batches{product, nest.outer, nest.buffers, nest.origins};
  if (op.isEncoded()) {
    // Integers narrower than a byte take one in memory.
    Encoding &encoding =
        batches.product.encoding.emplace(getEncoding(op, column, depth));
    batches.product.rhs->base.element = IntegerType::get(op.getContext(), 8);
    for (BlockArgument parameter : encoding.body->getArguments().drop_front()) {
      encoding.parameters.push_back(getOperand(1 + parameter.getArgNumber()));
      encoding.parameters.back().base.element = parameter.getType();
    }
  }
  llvm::append_range(batches.loops, dimensions.takeAll(/*reduced=*/false));
  return batches;
}

Batches armature::findProduct(KernelBuilder &b, Nest nest) {
  ContractionOp op = nest.op;
  bool hasRhs = static_cast<bool>(op.getRhs());
  SmallVector<bool, 2> isUnsigned = {op.getLhsUnsigned(), op.getRhsUnsigned()};

  // The right operand is the one that varies along the columns, or a filter.
  Dimension first = Dimensions(b, nest).take(scoreAsColumns);
  bool maySwap = hasRhs && !op.isEncoded();
  std::optional<size_t> image;
  if (maySwap && hasOuterProduct(*findTarget(op), getOptions(op).strictFp,
                                 nest.bases[0].element, op.getAccumulatorType(),
                                 isUnsigned[0] != isUnsigned[1]))
    image = findImage(nest, first);
  if (maySwap && (image ? *image == 1 : belongsOnTheRight(nest, first))) {
    swapOperands(nest);
    std::swap(isUnsigned[0], isUnsigned[1]);
    std::swap(first.strides[0], first.strides[1]);
  }

  Dimensions dimensions(b, nest);
  Dimension column = dimensions.take([&](const Dimension &d) {
    if (op.isEncoded())
      return scoreAsDecodedColumns(op, d);
    if (image)
      return d.strides[0].is(0) ? scoreAsColumns(d) : 0;
    return hasRhs && outranksMultiplier(nest, d, first)
               ? std::numeric_limits<int64_t>::max()
               : scoreAsColumns(d);
  });
  column = dimensions.grow(column);

  // All rows share the right operand. They may be spread unevenly in the left.
  Dimension row = dimensions.take([&](const Dimension &d) {
    return movesRhs(op, d) ? 0 : scoreAsColumns(d);
  });
  SmallVector<Dimension> rows = dimensions.takeChain(row, 1);

  // Long runs are best, and those that the left operand holds contiguously.
  // Strict order leaves no choice.
  Dimension depth;
  if (op.isEncoded()) {
    depth = dimensions.take([](const Dimension &d) { return d.isLastReduced; });
    // With one channel, a filter's row is the longest run that there is.
    if (depth.size.is(1) && !depth.isDivided() && !getOptions(op).strictFp)
      depth = dimensions.take([&](const Dimension &d) {
        return d.isReduced && !d.isDivided() &&
               llvm::all_of(
                   ArrayRef(d.strides).slice(2, op.getNumFactorOperands() - 2),
                   [](Index stride) { return stride.is(0); });
      });
    if (!getOptions(op).strictFp)
      depth = dimensions.grow(depth);
  } else if (getOptions(op).strictFp &&
             isa<FloatType>(op.getAccumulatorType())) {
    depth = dimensions.take([](const Dimension &d) { return d.isReduced; });
  } else {
    depth = dimensions.grow(dimensions.take([&](const Dimension &d) {
      constexpr int64_t contiguousBonus = 8;
      return d.isReduced * dimensions.estimateGrowth(d) *
             (d.strides[0].is(1) ? contiguousBonus : 1);
    }));
  }
  SmallVector<Dimension> runs = dimensions.takeAll(/*reduced=*/true);

  // A single step is as good as contiguous.
  if (depth.size.is(1))
    llvm::fill(depth.strides, 1);
  if (column.size.is(1))
    std::fill(column.strides.begin() + hasRhs, column.strides.end(), 1);
  return assemble(nest, dimensions, isUnsigned, rows, column, runs, depth);
}

namespace {
/// A dimension of the input along which a window slides.
struct Slide {
  Dimension output, tap;
  Border::Axis axis;
};
} // namespace

/// Takes the dimensions that slide out of `nest`, outermost first, and moves
/// the input's base to the first tap. It gives none if anything else is padded
/// or reduced.
static SmallVector<Slide, 2> takeSlides(KernelBuilder &b, Nest &nest) {
  ContractionOp op = nest.op;
  ArrayRef<int64_t> sizes = op.getStaticSizes();
  SmallVector<LinearIndex> indices = *getLinearIndices(
      cast<AffineMapAttr>(op.getIndexingMaps()[0]).getValue());
  SmallVector<Slide, 2> slides;
  SmallVector<unsigned> uses(sizes.size());
  SmallVector<size_t> taken;
  for (auto [index, low, size, stride] :
       llvm::zip_equal(indices, *op.getLowPadding(),
                       cast<ShapedType>(op.getLhs().getType()).getShape(),
                       b.getStrides(nest.buffers[0]))) {
    SmallVector<size_t> outputs, taps;
    int64_t first = index.constant - low, last = first;
    for (auto [position, step] : llvm::enumerate(index.coefficients)) {
      if (step < 0 || sizes[position] < 1 || !stride.isConstant())
        return {};
      if (step == 0 || sizes[position] == 1)
        continue;
      (nest.dimensions[position].isReduced ? taps : outputs)
          .push_back(position);
      last += step * (sizes[position] - 1);
      ++uses[position];
    }
    if (outputs.size() == 1 && taps.size() == 1) {
      slides.push_back({nest.dimensions[outputs[0]],
                        nest.dimensions[taps[0]],
                        {size, first, index.coefficients[outputs[0]],
                         index.coefficients[taps[0]]}});
      taken.append({outputs[0], taps[0]});
    } else if (first < 0 || last >= size) {
      return {};
    }
    nest.bases[0] = b.advance(nest.bases[0], b.mul(stride, -low));
  }
  for (auto [position, dimension] : llvm::enumerate(nest.dimensions)) {
    bool slid = llvm::is_contained(taken, position);
    if (slid ? uses[position] > 1 : dimension.isReduced && sizes[position] > 1)
      return {};
    if (slid)
      dimension.size = 1;
  }
  return slides;
}

std::optional<Batches> armature::findBorderedProduct(KernelBuilder &b,
                                                     Nest nest) {
  ContractionOp op = nest.op;
  SmallVector<Slide, 2> slides = takeSlides(b, nest);
  if (op.isEncoded() || slides.empty() || slides.size() > 2 ||
      (slides.size() == 2 &&
       !continues(slides[0].output, slides[1].output, 1)) ||
      (op.getRhs() && movesRhs(op, slides.back().output)))
    return std::nullopt;
  Dimensions dimensions(b, nest);
  Dimension column = dimensions.grow(dimensions.take(scoreAsColumns));
  if (!column.strides[0].is(1))
    return std::nullopt;

  bool hasLines = slides.size() == 2;
  SmallVector<Dimension> rows =
      llvm::map_to_vector(slides, [](const Slide &s) { return s.output; });
  Batches batches =
      assemble(nest, dimensions, {op.getLhsUnsigned(), op.getRhsUnsigned()},
               rows, column, ArrayRef(slides.front().tap).take_front(hasLines),
               slides.back().tap);
  // Lines stay an axis of their own, even where one goes on from another.
  batches.product.lhs.mAxes =
      Axes(llvm::map_to_vector(rows, [](const Dimension &d) {
        return Axes::Axis{d.size, d.strides[0]};
      }));
  batches.product.border = {hasLines ? slides.front().axis : Border::Axis(),
                            slides.back().axis, op.getPadding()};
  return batches;
}

Product Batches::advance(KernelBuilder &b, Product from, const Dimension &loop,
                         Index trip) {
  SmallVector<Pointer *> bases = {&from.lhs.base};
  if (from.rhs)
    bases.push_back(&from.rhs->base);
  if (from.encoding)
    for (Operand &parameter : from.encoding->parameters)
      bases.push_back(&parameter.base);
  for (Matrix *matrix : from.acc.listMatrices())
    bases.push_back(&matrix->base);
  // Partial sums come last, if there are any yet, and do not move.
  for (auto [base, stride] : llvm::zip(bases, loop.strides))
    *base = b.advance(*base, b.mul(trip, stride));
  return from;
}
