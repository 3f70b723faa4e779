// Finds the convolution in a contraction by its maps, whatever its layout.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Winograd.h"

#include "armature/Input/Constants.h"

using namespace armature;
using namespace armature::winograd;

/// The dimensions of more than one step that `index` moves with.
static SmallVector<unsigned> getLoops(const LinearIndex &index,
                                      ArrayRef<int64_t> sizes) {
  return llvm::filter_to_vector(
      llvm::seq<unsigned>(sizes.size()), [&](unsigned loop) {
        return index.coefficients[loop] != 0 && sizes[loop] != 1;
      });
}

/// Fills in the two directions. Any other index of the input must be a plain
/// dimension, with no padding.
static bool matchDirections(ContractionOp op, AffineMap input,
                            Convolution &found) {
  ArrayRef<int64_t> sizes = op.getStaticSizes();
  ArrayRef<int64_t> shape = cast<ShapedType>(op.getLhs().getType()).getShape();
  SmallVector<Direction> directions;
  SmallVector<LinearIndex> indices = *getLinearIndices(input);
  for (auto [dimension, index] : llvm::enumerate(indices)) {
    SmallVector<unsigned> loops = getLoops(index, sizes);
    int64_t origin = index.constant -
                     (op.getPadding() ? (*op.getLowPadding())[dimension] : 0);
    ArrayRef<int64_t> steps = index.coefficients;
    if (loops.size() > 2 ||
        llvm::any_of(loops, [&](unsigned loop) { return steps[loop] != 1; }))
      return false;
    if (loops.size() < 2) {
      int64_t size = loops.empty() ? 1 : sizes[loops[0]];
      if (origin != 0 || (op.getPadding() && size > shape[dimension]))
        return false;
      continue;
    }
    if (!op.getOutputMap().isFunctionOfDim(loops[0]))
      std::swap(loops[0], loops[1]);
    int64_t outputs = sizes[loops[0]];
    if (sizes[loops[1]] != taps || ShapedType::isDynamic(outputs))
      return false;
    int64_t begin = 0, end = outputs + taps - 1;
    if (op.getPadding()) {
      begin = std::max(begin, -origin);
      end = std::min(end, shape[dimension] - origin);
    }
    if (begin >= end)
      return false;
    directions.push_back({loops[0], loops[1], outputs, origin, begin, end});
  }
  if (directions.size() != 2)
    return false;
  found.y = directions[0];
  found.x = directions[1];
  return true;
}

/// Gives each dimension its role, by the operands that move with it.
static bool matchLoops(ContractionOp op, ArrayRef<AffineMap> maps,
                       Convolution &found) {
  enum : uint8_t { Input = 1, Weights = 2, Output = 4 };
  ArrayRef<int64_t> sizes = op.getStaticSizes();
  std::optional<unsigned> channel, filter;
  for (unsigned loop : llvm::seq<unsigned>(sizes.size())) {
    if (sizes[loop] == 1)
      continue;
    auto isMoved = [&](AffineExpr index) {
      return index.isFunctionOfDim(loop);
    };
    // A diagonal is no image.
    if (llvm::count_if(maps[0].getResults(), isMoved) > 1)
      return false;
    unsigned users = maps[0].isFunctionOfDim(loop) * Input |
                     maps[1].isFunctionOfDim(loop) * Weights |
                     maps.back().isFunctionOfDim(loop) * Output;
    auto claim = [&](std::optional<unsigned> &role, unsigned expected) {
      if (role || users != expected)
        return false;
      role = loop;
      return true;
    };
    bool fits;
    if (loop == found.y.loop || loop == found.x.loop)
      fits = users == (Input | Output);
    else if (loop == found.y.tapLoop || loop == found.x.tapLoop)
      fits = users == (Input | Weights);
    else
      fits = claim(channel, Input | Weights) ||
             claim(filter, Weights | Output) ||
             claim(found.imageLoop, Input | Output);
    if (!fits)
      return false;
  }
  if (!channel || !filter)
    return false;
  found.channelLoop = *channel;
  found.filterLoop = *filter;
  found.channels = sizes[*channel];
  found.filters = sizes[*filter];
  found.images = found.imageLoop ? sizes[*found.imageLoop] : 1;
  return found.channels > 0 && found.filters > 0;
}

/// A resource may have been left out of its file.
static bool holdsAllElements(ElementsAttr weights) {
  return weights && (isa<DenseElementsAttr>(weights) ||
                     getStoredBytes(weights).size() ==
                         weights.getNumElements() * sizeof(float));
}

StringRef winograd::matchConvolution(ContractionOp op, SymbolTable &symbols,
                                     Convolution &found) {
  found.op = op;
  if (op.getResult() || !op.getRhs() || op.isEncoded() ||
      !op.getAccumulatorType().isF32() ||
      !getElementTypeOrSelf(op.getLhs()).isF32() ||
      !getElementTypeOrSelf(op.getRhs()).isF32())
    return "it is no product of f32";
  auto maps =
      llvm::to_vector(op.getIndexingMaps().getAsValueRange<AffineMapAttr>());
  if (llvm::is_contained(op.getStaticSizes(), 0) ||
      !matchDirections(op, maps[0], found) || !matchLoops(op, maps, found))
    return "it is no 3 x 3 convolution of stride 1 without groups, with a "
           "static number of lines, pixels, channels and filters above 1";
  for (AffineMap map : ArrayRef(maps).drop_front(2))
    if (!map.dropZeroResults().isProjectedPermutation())
      return "its start or epilogue reads an array at other places than the "
             "output's";
  auto [strides, offset] =
      cast<MemRefType>(op.getRhs().getType()).getStridesAndOffset();
  found.weights = findViewedConstant(op.getRhs(), symbols);
  if (!holdsAllElements(found.weights) || ShapedType::isDynamic(offset) ||
      ShapedType::isDynamicShape(strides))
    return "its weights are not constant";
  return {};
}
