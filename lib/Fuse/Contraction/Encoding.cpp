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
#include "mlir/Dialect/Arith/Utils/Utils.h"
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
  RankedTensorType type =
      RankedTensorType::Builder(cast<RankedTensorType>(codes.value.getType()))
          .insertDim(1, position);
  OpBuilder builder(op);
  codes.value = arith::ConstantOp::create(
      builder, op.getLoc(),
      unpairNibbles(DenseElementsAttr::getFromRawBuffer(type, *bytes), position,
                    decoding.highFirst));
  codes.map = codes.map.insertResult(
      builder.getAffineDimExpr(*decoding.parityLoop), position);
  decoding.parityLoop.reset();
  decoding.highFirst = false;
}

/// The dimensions of `map`, sorted by a `rank` of their indices.
template <typename Rank>
static SmallVector<int64_t> sortDimensions(AffineMap map, Rank rank) {
  auto order = llvm::to_vector(llvm::seq<int64_t>(map.getNumResults()));
  llvm::sort(order, [&](int64_t a, int64_t b) {
    return std::pair(rank(map.getResult(a)), a) <
           std::pair(rank(map.getResult(b)), b);
  });
  return order;
}

/// Puts the dimensions of a constant of `type` in `order`. It gives the bytes,
/// or none for any other input.
static DenseElementsAttr reorder(EncodedInput &input, RankedTensorType type,
                                 ArrayRef<int64_t> order) {
  std::optional<ArrayRef<char>> bytes = getBytes(input.value);
  if (!bytes)
    return nullptr;
  input.map = input.map.getSubMap(llvm::to_vector_of<unsigned>(order));
  if (type.getElementTypeBitWidth() < 8)
    type = type.clone(IntegerType::get(type.getContext(), 8));
  return transposeConstant(type, *bytes, order);
}

/// Gives the dimensions of a constant the order in which they collapse.
static void sortConstant(linalg::LinalgOp op, EncodedInput &input,
                         ArrayRef<LoopPlace> places) {
  if (!getConstantData(input.value) || !input.map.isProjectedPermutation())
    return;
  auto order = sortDimensions(input.map, [&](AffineExpr index) {
    const LoopPlace &place = places[cast<AffineDimExpr>(index).getPosition()];
    return std::pair(place.loop, place.position);
  });
  OpBuilder builder(op);
  input.value = arith::ConstantOp::create(
      builder, op.getLoc(),
      reorder(input, cast<RankedTensorType>(input.value.getType()), order));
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
           MutableArrayRef(decoding->codes), decoding->parameters)) {
    if (EncodedInput trial = own;
        failed(mapToLoops(trial, *places, contraction.getNumLoops())))
      sortConstant(producer, own, *places);
    if (failed(mapToLoops(own, *places, contraction.getNumLoops())))
      return std::nullopt;
  }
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

/// Whether byte codes span no more than four bits do. If they are signed, the
/// decoding gains the step that extends them.
static bool narrowCodes(Decoding &decoding, ArrayRef<char> codes) {
  std::optional<bool> isSigned = findNibbleSign(codes);
  if (!isSigned.value_or(false))
    return isSigned.has_value();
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
    codes =
        unpairNibbles(codes, *find(*decoding.parityLoop), decoding.highFirst);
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
  return pairNibbles(codes, dimension);
}

/// Lets the last multiply of a decoding scale a sum in place of each term.
static void allowScalingSums(Decoding &decoding) {
  auto product =
      decoding.body->back().getOperand(0).getDefiningOp<arith::MulFOp>();
  if (product && product.getType().isF32())
    product.setFastmath(product.getFastmath() | arith::FastMathFlags::reassoc);
}

static bool isFinite(DenseElementsAttr scales) {
  return isa<FloatType>(scales.getElementType()) &&
         llvm::all_of(scales.getValues<APFloat>(),
                      [](const APFloat &scale) { return scale.isFinite(); });
}

/// Converts a code before it takes out the middle of their range, which is
/// cheaper than a difference of wider integers.
static void subtractAsFloat(Decoding &decoding) {
  for (auto convert :
       llvm::to_vector(decoding.body->getOps<arith::SIToFPOp>())) {
    auto difference = convert.getIn().getDefiningOp<arith::SubIOp>();
    auto code = difference ? difference.getLhs().getDefiningOp<arith::ExtUIOp>()
                           : nullptr;
    APInt middle;
    if (!code || !code.getIn().getType().isInteger(8) ||
        !convert.getType().isF32() ||
        code.getType().getIntOrFloatBitWidth() < 16 ||
        !matchPattern(difference.getRhs(), m_ConstantInt(&middle)) ||
        !middle.isIntN(8))
      continue;
    ImplicitLocOpBuilder b(convert.getLoc(), convert);
    Value real = arith::UIToFPOp::create(b, b.getF32Type(), code.getIn());
    Value offset = arith::ConstantOp::create(
        b, b.getF32FloatAttr(float(middle.getZExtValue())));
    convert.replaceAllUsesWith(
        arith::SubFOp::create(b, real, offset).getResult());
    for (Operation *unused : {convert.getOperation(), difference.getOperation(),
                              code.getOperation()})
      if (unused->use_empty())
        unused->erase();
  }
}

/// Makes the gathers from `table`, a constant of `type`, read `stored`. That
/// has its dimensions in `order`, and may hold two codes in each byte along
/// one.
static void redirectGathers(const TableReads &tables, Value table,
                            RankedTensorType type, ArrayRef<int64_t> order,
                            DenseElementsAttr stored) {
  ArrayRef<char> bytes = *getBytes(table);
  tables.redirect(
      bytes, type.getElementType(), [&](KernelBuilder &b, Index position) {
        Values indices;
        std::optional<Index> half;
        SmallVector<Index> old = delinearize(b, position, type.getShape());
        for (auto [d, size] :
             llvm::zip_equal(order, stored.getType().getShape())) {
          bool isPaired = size != type.getDimSize(d);
          if (isPaired)
            half = b.rem(old[d], 2);
          indices.push_back(b.get(b.div(old[d], isPaired ? 2 : 1)));
        }
        Value element = tensor::ExtractOp::create(
            b, arith::ConstantOp::create(b, stored), indices);
        return half ? extractNibble(b, element, *half, *findNibbleSign(bytes))
                    : element;
      });
}

static RankedTensorType getCollapsedType(const EncodedInput &input) {
  auto type = cast<RankedTensorType>(input.value.getType());
  return input.collapse.empty() ? type
                                : tensor::CollapseShapeOp::inferCollapsedType(
                                      type, input.collapse);
}

static void collapse(OpBuilder &builder, EncodedInput &input) {
  if (!input.collapse.empty())
    input.value = tensor::CollapseShapeOp::create(builder, input.value.getLoc(),
                                                  input.value, input.collapse);
  input.collapse.clear();
}

void armature::layOutEncoding(OpBuilder &builder, Decoding &decoding,
                              const Target &target, const TableReads &tables,
                              unsigned n, unsigned k) {
  subtractAsFloat(decoding);
  for (EncodedInput &input : llvm::concat<EncodedInput>(
           MutableArrayRef(decoding.codes), decoding.parameters)) {
    if (!isa<RankedTensorType>(input.value.getType()))
      continue;
    Value before = input.value;
    auto order = sortDimensions(input.map, [&](AffineExpr index) {
      return index.isFunctionOfDim(n) ? 2 : int(index.isFunctionOfDim(k));
    });
    RankedTensorType type = getCollapsedType(input);
    DenseElementsAttr constant = reorder(input, type, order);
    if (!constant) {
      collapse(builder, input);
      continue;
    }
    bool isCodes = &input == &decoding.codes;
    if (isCodes)
      constant = pairCodes(decoding, constant, target, n, k);
    else if (decoding.parameters.size() == 1 && isFinite(constant))
      allowScalingSums(decoding);
    input.value =
        arith::ConstantOp::create(builder, input.value.getLoc(), constant);
    if (!isCodes || !decoding.hasNibbles)
      redirectGathers(tables, before, type, order, constant);
  }
}

void armature::scaleSumsOfCodes(Decoding &decoding) {
  if (decoding.parameters.size() == 1)
    allowScalingSums(decoding);
}

/// The codes in each group of a decoding that is integers times one scale; or
/// 0.
static int64_t getScaledGroup(Decoding &decoding, int64_t length) {
  if (decoding.parameters.size() != 1)
    return 0;
  std::optional<Division> group = findDivision(decoding.parameters.front().map);
  return DecodingSteps(*decoding.body)
                 .findFlip(findDivision(decoding.codes.map) ? nibbleCodes : 256)
             ? (group ? group->divisor : length)
             : 0;
}

std::optional<EncodedInput> armature::absorbRowScales(OpBuilder &builder,
                                                      Decoding &decoding,
                                                      Decoding &rows,
                                                      const Target &target,
                                                      int64_t length) {
  int64_t group = getScaledGroup(decoding, length);
  int64_t rowGroup = getScaledGroup(rows, length);
  if (!group || !rowGroup || (group != rowGroup && group != length) ||
      rowGroup % groupUnit || length % rowGroup || rows.hasNibbles ||
      !isa<RankedTensorType>(rows.parameters.front().value.getType()) ||
      DecodingSteps(*rows.body).findFlip(256) != 0)
    return std::nullopt;

  EncodedInput &scales =
      decoding.parameters.emplace_back(rows.parameters.front());
  collapse(builder, scales);
  collapse(builder, rows.codes);
  // An outer product takes the scales of neighbouring rows from one vector.
  auto type = cast<RankedTensorType>(scales.value.getType());
  ImplicitLocOpBuilder b(scales.value.getLoc(), builder);
  if (target.has("sme2") && type.getRank() > 1) {
    auto order = llvm::to_vector(llvm::reverse(llvm::seq(type.getRank())));
    Value room = tensor::EmptyOp::create(
        b,
        applyPermutation(tensor::getMixedSizes(b, b.getLoc(), scales.value),
                         order),
        type.getElementType());
    scales.value =
        linalg::TransposeOp::create(b, scales.value, room, order)->getResult(0);
    scales.map = scales.map.getSubMap(llvm::to_vector_of<unsigned>(order));
  }

  Operation &yield = decoding.body->back();
  b.setInsertionPoint(&yield);
  Value scale = convertScalarToDtype(
      b, b.getLoc(),
      decoding.body->addArgument(type.getElementType(), b.getLoc()),
      b.getF32Type(), /*isUnsignedCast=*/false);
  yield.setOperand(0, arith::MulFOp::create(b, yield.getOperand(0), scale));
  allowScalingSums(decoding);
  return rows.codes;
}
