// Maps a decoding's inputs to a contraction's loops, and lays out constant
// ones. Front ends often decode weights in groups, and then merge the groups:
//
//     w[g, i, n] = codes[g, i, n] * scales[g, n];  y = matmul(x, collapse(w))
//
// With 32 weights in a group, the contraction reads `codes[k, n]` and
// `scales[k floordiv 32, n]` itself, and `w` never exists.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Encoding.h"

#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Input/Constants.h"
#include "armature/Kernels/Preferences.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace armature;

namespace {
/// Where a loop of the decoding op lies among the contraction's.
struct LoopPlace {
  unsigned loop;
  /// Its rank among the loops that are collapsed into that one.
  unsigned position;
  /// How many steps of that loop make one of this.
  int64_t step;
  int64_t size;
};
} // namespace

/// An index that is a loop, perhaps divided, with a divisor of 1 if not.
static std::optional<Division> matchIndex(AffineExpr index, unsigned loops) {
  if (auto loop = dyn_cast<AffineDimExpr>(index))
    return Division{loop.getPosition(), 1};
  return findDivision(AffineMap::get(loops, 0, index));
}

/// Rewrites `input` for the contraction's loops. Of the loops that collapse
/// into one, it must use the outermost few, next to each other and in order.
static LogicalResult mapToLoops(EncodedInput &input, ArrayRef<LoopPlace> places,
                                unsigned loops) {
  MLIRContext *context = input.map.getContext();
  SmallVector<AffineExpr> indices;
  const LoopPlace *previous = nullptr;
  for (auto [dimension, index] : llvm::enumerate(input.map.getResults())) {
    if (isa<AffineConstantExpr>(index)) {
      input.collapse.push_back({int64_t(dimension)});
      indices.push_back(index);
      previous = nullptr;
      continue;
    }
    std::optional<Division> used = matchIndex(index, places.size());
    if (!used)
      return failure();
    const LoopPlace &place = places[used->dimension];
    if (place.position == 0) {
      input.collapse.emplace_back();
      indices.emplace_back();
    } else if (!previous || previous->loop != place.loop ||
               previous->position + 1 != place.position ||
               place.size % used->divisor != 0 ||
               cast<ShapedType>(input.value.getType()).getDimSize(dimension) !=
                   place.size / used->divisor) {
      return failure();
    }
    input.collapse.back().push_back(int64_t(dimension));
    indices.back() = getAffineDimExpr(place.loop, context)
                         .floorDiv(place.step * used->divisor);
    previous = used->divisor == 1 ? &place : nullptr;
  }
  if (indices.size() == input.map.getNumResults())
    input.collapse.clear();
  input.map = AffineMap::get(loops, 0, indices, context);
  return success();
}

static std::optional<SmallVector<LoopPlace>>
placeLoops(linalg::LinalgOp producer, tensor::CollapseShapeOp collapse,
           AffineMap consumerMap) {
  OpOperand *init = producer.getDpsInitOperand(0);
  AffineMap outputMap = producer.getMatchingIndexingMap(init);
  ArrayRef<int64_t> shape = producer.getShape(init);
  if (!outputMap.isPermutation() || !consumerMap.isProjectedPermutation())
    return std::nullopt;

  SmallVector<LoopPlace> places(shape.size());
  for (unsigned i : llvm::seq(consumerMap.getNumResults())) {
    ReassociationIndices group = collapse
                                     ? collapse.getReassociationIndices()[i]
                                     : ReassociationIndices{i};
    int64_t step = 1;
    for (unsigned position : llvm::reverse(llvm::seq<unsigned>(group.size()))) {
      int64_t size = shape[group[position]];
      if (position > 0 && (ShapedType::isDynamic(size) || size == 0))
        return std::nullopt;
      places[outputMap.getDimPosition(group[position])] = {
          consumerMap.getDimPosition(i), position, step, size};
      step *= position > 0 ? size : 1;
    }
  }
  return places;
}

/// The bytes of constant codes or parameters; an i4 takes one. An empty one has
/// none to lay out.
static std::optional<ArrayRef<char>> getBytes(Value value) {
  DenseElementsAttr dense;
  bool isDense = matchPattern(value, m_Constant(&dense)) && !dense.isSplat() &&
                 !dense.getElementType().isInteger(1);
  std::optional<ArrayRef<char>> bytes =
      isDense ? dense.getRawData() : getConstantData(value);
  return bytes && !bytes->empty() ? bytes : std::nullopt;
}

/// Gives each constant code a byte, where pairs have a loop of their own that
/// need not be the innermost.
static void unpairConstant(linalg::LinalgOp op, Decoding &decoding) {
  EncodedInput &codes = decoding.codes;
  std::optional<ArrayRef<char>> bytes = getBytes(codes.value);
  if (!bytes || !decoding.parityLoop || !codes.map.isProjectedPermutation() ||
      codes.map.isFunctionOfDim(*decoding.parityLoop) ||
      op.getStaticLoopRanges()[*decoding.parityLoop] != 2)
    return;

  unsigned position =
      llvm::count_if(codes.map.getResults(), [&](AffineExpr index) {
        return cast<AffineDimExpr>(index).getPosition() < *decoding.parityLoop;
      });
  auto type = cast<RankedTensorType>(codes.value.getType());
  size_t inner = computeProduct(type.getShape().drop_front(position));
  std::vector<char> unpaired(bytes->size() * 2);
  for (auto [i, byte] : llvm::enumerate(*bytes))
    for (size_t half : {0, 1})
      unpaired[(i / inner * 2 + half) * inner + i % inner] =
          char(uint8_t(byte) >> (half != decoding.highFirst ? 4 : 0) & 15);

  OpBuilder builder(op);
  RankedTensorType wider =
      RankedTensorType::Builder(type).insertDim(2, position);
  codes.value = arith::ConstantOp::create(
      builder, op.getLoc(),
      DenseElementsAttr::getFromRawBuffer(wider, unpaired));
  codes.map = codes.map.insertResult(
      builder.getAffineDimExpr(*decoding.parityLoop), position);
  decoding.parityLoop.reset();
  decoding.highFirst = false;
}

static std::optional<Decoding> matchProducer(linalg::LinalgOp contraction,
                                             OpOperand &input) {
  auto collapse = input.get().getDefiningOp<tensor::CollapseShapeOp>();
  auto producer = (collapse ? collapse.getSrc() : input.get())
                      .getDefiningOp<linalg::LinalgOp>();
  if (!producer || producer.getNumDpsInits() != 1 ||
      producer.getNumReductionLoops() > 0 || !producer.hasPureTensorSemantics())
    return std::nullopt;
  auto places = placeLoops(producer, collapse,
                           contraction.getMatchingIndexingMap(&input));
  std::optional<Decoding> decoding =
      extractDecoding(producer, producer.getBlock()->back().getOperand(0));
  if (!places || !decoding)
    return std::nullopt;

  unpairConstant(producer, *decoding);
  if (decoding->parityLoop) {
    const LoopPlace &place = (*places)[*decoding->parityLoop];
    if (place.step != 1 || (place.position > 0 && place.size % 2 != 0))
      return std::nullopt;
    decoding->parityLoop = place.loop;
  }
  for (EncodedInput &own : llvm::concat<EncodedInput>(
           MutableArrayRef(decoding->codes), decoding->parameters))
    if (failed(mapToLoops(own, *places, contraction.getNumLoops())))
      return std::nullopt;
  return decoding;
}

std::optional<Decoding>
armature::matchEncodedOperand(linalg::LinalgOp contraction, Value element,
                              OpOperand *input) {
  std::optional<Decoding> decoding =
      input ? matchProducer(contraction, *input)
            : extractDecoding(contraction, element);
  if (!decoding)
    return std::nullopt;
  if (!input)
    unpairConstant(contraction, *decoding);

  std::optional<Division> pairs;
  if (decoding->parityLoop)
    pairs = Division{*decoding->parityLoop, 2};
  auto maps = llvm::map_to_vector(
      decoding->parameters, [](const EncodedInput &own) { return own.map; });
  // Other integers gain nothing, and their own kernels would be lost.
  if (!(findDivision(decoding->codes.map) == pairs) ||
      !areEncodingMaps(decoding->codes.map, maps,
                       getReducedLoops(contraction)) ||
      !(decoding->hasNibbles || isa<FloatType>(decoding->getElementType())))
    return std::nullopt;
  return decoding;
}

/// Orders the dimensions of a constant by their loops, with `k` and then
/// `n` last. It gives the bytes, or none for any other input.
static DenseElementsAttr reorder(EncodedInput &input, RankedTensorType type,
                                 unsigned n, unsigned k) {
  std::optional<ArrayRef<char>> bytes = getBytes(input.value);
  if (!bytes)
    return nullptr;
  auto rank = [&](unsigned i) {
    AffineExpr index = input.map.getResult(i);
    return index.isFunctionOfDim(n) ? 2 : int(index.isFunctionOfDim(k));
  };
  auto order = llvm::to_vector(llvm::seq(input.map.getNumResults()));
  llvm::sort(order, [&](unsigned a, unsigned b) {
    return std::pair(rank(a), a) < std::pair(rank(b), b);
  });
  input.map = input.map.getSubMap(order);
  if (type.getElementTypeBitWidth() < 8)
    type = type.clone(IntegerType::get(type.getContext(), 8));
  return transposeConstant(type, *bytes, llvm::to_vector_of<int64_t>(order));
}

/// Puts neighbours along `dimension` in one byte, the first in its low half.
static DenseElementsAttr pair(DenseElementsAttr codes, unsigned dimension) {
  SmallVector<int64_t> shape(codes.getType().getShape());
  int64_t size = shape[dimension], half = (size + 1) / 2;
  int64_t inner = computeProduct(ArrayRef(shape).drop_front(dimension + 1));
  shape[dimension] = half;
  std::vector<char> paired(computeProduct(shape));
  const char *from = codes.getRawData().data();
  int64_t step = codes.isSplat() ? 0 : 1;
  for (int64_t line : llvm::seq(codes.getNumElements() / inner)) {
    char *to = &paired[(line / size * half + line % size / 2) * inner];
    for (int64_t i = 0; i < inner; ++i, from += step)
      to[i] = char(to[i] | (*from & 15) << (line % size % 2 * 4));
  }
  return DenseElementsAttr::getFromRawBuffer(codes.getType().clone(shape),
                                             paired);
}

/// The reverse of `pair`.
static DenseElementsAttr unpair(DenseElementsAttr pairs, unsigned dimension,
                                bool highFirst) {
  SmallVector<int64_t> shape(pairs.getType().getShape());
  int64_t inner = computeProduct(ArrayRef(shape).drop_front(dimension + 1));
  shape[dimension] *= 2;
  std::vector<char> codes(computeProduct(shape));
  const char *from = pairs.getRawData().data();
  int64_t step = pairs.isSplat() ? 0 : 1;
  for (int64_t line : llvm::seq(pairs.getNumElements() / inner)) {
    char *low = &codes[(line * 2 + highFirst) * inner];
    char *high = &codes[(line * 2 + !highFirst) * inner];
    for (int64_t i = 0; i < inner; ++i, from += step) {
      low[i] = char(*from & 15);
      high[i] = char(uint8_t(*from) >> 4);
    }
  }
  return DenseElementsAttr::getFromRawBuffer(pairs.getType().clone(shape),
                                             codes);
}

/// Whether byte codes span no more than four bits do. If they are signed, the
/// decoding gains the step that extends them.
static bool narrowCodes(Decoding &decoding, ArrayRef<char> codes) {
  auto [least, most] =
      std::minmax_element(codes.begin(), codes.end(),
                          [](char a, char b) { return int8_t(a) < int8_t(b); });
  if (int8_t(*least) >= 0)
    return *most < int(nibbleCodes);
  if (int8_t(*least) < -8 || int8_t(*most) > 7)
    return false;
  BlockArgument code = decoding.body->getArgument(0);
  ImplicitLocOpBuilder b(code.getLoc(), code.getContext());
  b.setInsertionPointToStart(decoding.body.get());
  Value four = arith::ConstantIntOp::create(b, 4, 8);
  auto raised = arith::ShLIOp::create(b, code, four);
  code.replaceAllUsesExcept(arith::ShRSIOp::create(b, raised, four), raised);
  return true;
}

static DenseElementsAttr pairCodes(Decoding &decoding, DenseElementsAttr codes,
                                   const Target &target, unsigned n,
                                   unsigned k) {
  AffineMap &map = decoding.codes.map;
  auto find = [&](unsigned loop) {
    return map.getResultPosition(getAffineDimExpr(loop, map.getContext()));
  };
  if (decoding.parityLoop) {
    map = dropDivision(map);
    codes = unpair(codes, *find(*decoding.parityLoop), decoding.highFirst);
    decoding.highFirst = false;
  }
  if (!find(n) ||
      !(decoding.hasNibbles || narrowCodes(decoding, codes.getRawData())))
    return codes;

  constexpr int64_t shortK = 8;
  bool pairsAlongK =
      !prefersPairsAlongN(target) && find(k) &&
      codes.getType().getDimSize(*find(k)) >= shortK &&
      llvm::all_of(decoding.parameters, [](const EncodedInput &input) {
        std::optional<Division> group = findDivision(input.map);
        return !group || group->divisor % 2 == 0;
      });
  unsigned dimension = *find(pairsAlongK ? k : n);
  map = map.replace(map.getResult(dimension),
                    map.getResult(dimension).floorDiv(2), map.getNumDims(), 0);
  return pair(codes, dimension);
}

/// A finite scale may multiply a sum in place of each of its terms.
static void allowScalingSums(Decoding &decoding, DenseElementsAttr scales) {
  auto product =
      decoding.body->back().getOperand(0).getDefiningOp<arith::MulFOp>();
  if (product && product.getType().isF32() &&
      isa<FloatType>(scales.getElementType()) &&
      llvm::all_of(scales.getValues<APFloat>(),
                   [](const APFloat &scale) { return scale.isFinite(); }))
    product.setFastmath(product.getFastmath() | arith::FastMathFlags::reassoc);
}

void armature::layOutEncoding(OpBuilder &builder, Decoding &decoding,
                              const Target &target, unsigned n, unsigned k) {
  for (EncodedInput &input : llvm::concat<EncodedInput>(
           MutableArrayRef(decoding.codes), decoding.parameters)) {
    auto type = dyn_cast<RankedTensorType>(input.value.getType());
    if (!type)
      continue;
    Location loc = input.value.getLoc();
    if (!input.collapse.empty())
      type = tensor::CollapseShapeOp::inferCollapsedType(type, input.collapse);
    DenseElementsAttr constant = reorder(input, type, n, k);
    if (constant && &input == &decoding.codes)
      constant = pairCodes(decoding, constant, target, n, k);
    else if (constant && decoding.parameters.size() == 1)
      allowScalingSums(decoding, constant);

    if (constant)
      input.value = arith::ConstantOp::create(builder, loc, constant);
    else if (!input.collapse.empty())
      input.value = tensor::CollapseShapeOp::create(builder, loc, input.value,
                                                    input.collapse);
  }
}
