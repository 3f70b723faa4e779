// Finds an op's lines: the outermost dimension of its output that has several.
// They are the rows of an image or a matrix, or the samples of a batch.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Layer.h"

#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace armature;

/// The greatest value of `index`.
static int64_t getLast(const LinearIndex &index, ArrayRef<int64_t> sizes) {
  int64_t last = index.constant;
  for (auto [coefficient, size] : llvm::zip_equal(index.coefficients, sizes))
    last += coefficient * (size - 1);
  return last;
}

/// The elements that one step along `dimension` spans, or 0 if the steps of any
/// dimension interleave.
static int64_t getLineLength(const ArrayAccess &access, unsigned dimension) {
  if (computeProduct(access.shape.take_front(dimension)) > 1)
    return 0;
  int64_t length = 1;
  for (size_t i = access.shape.size(); i-- > dimension;) {
    if (length > access.strides[i])
      return 0;
    length += i > dimension ? (access.shape[i] - 1) * access.strides[i] : 0;
  }
  return length;
}

/// Padding that differs from band to band moves from `op` to `lines`.
static LogicalResult takePadding(ContractionOp op, const ArrayAccess &input,
                                 OperandLines &lines) {
  ArrayRef<int64_t> low = *op.getLowPadding();
  SmallVector<int64_t> high;
  for (auto [index, size, first] :
       llvm::zip_equal(input.indices, input.shape, low))
    high.push_back(std::max<int64_t>(
        getLast(index, op.getStaticSizes()) + 1 - first - size, 0));
  if (!low[lines.dimension] && !high[lines.dimension])
    return success();
  lines.padding = op.getPadding();
  lines.above = low[lines.dimension];
  for (size_t i : llvm::seq(low.size())) {
    if (i == lines.dimension + 1)
      std::tie(lines.left, lines.right) = std::pair(low[i], high[i]);
    else if (i != lines.dimension && (low[i] || high[i]))
      return failure();
  }
  return success(lines.length && *llvm::min_element(low) >= 0);
}

static LogicalResult findLines(const Layer &layer, const ArrayAccess &access,
                               std::optional<OperandLines> &lines) {
  for (auto [dimension, index] : llvm::enumerate(access.indices)) {
    int64_t stride = index.coefficients[layer.loop];
    if (!stride)
      continue;
    if (lines || index.constant < 0 ||
        *llvm::min_element(index.coefficients) < 0)
      return failure();
    lines = OperandLines{unsigned(dimension), access.shape[dimension], stride,
                         getLast(index, layer.sizes) + 1 -
                             stride * (layer.countLines() - 1)};
    lines->pitch = access.strides[dimension];
    lines->length = getLineLength(access, dimension);
  }
  if (access.isWritten)
    return success(lines && lines->length && lines->stride == 1 &&
                   lines->window == 1);
  auto contraction = dyn_cast<ContractionOp>(layer.op);
  unsigned number = access.operand->getOperandNumber();
  if (!lines || !contraction || number >= contraction.getNumFactorOperands())
    return success();
  // A part of the weights could be neither packed ahead nor decoded.
  if (access.base.getDefiningOp<memref::GetGlobalOp>() ||
      (number > 0 && contraction.isEncoded()))
    return failure();
  return number == 0 && contraction.getPadding()
             ? takePadding(contraction, access, *lines)
             : success();
}

std::optional<Layer> Layer::match(const StaticOp &op) {
  const ArrayAccess &output = op.accesses.back();
  const auto *outermost =
      llvm::find_if(output.shape, [](int64_t size) { return size > 1; });
  if (outermost == output.shape.end())
    return std::nullopt;
  ArrayRef<int64_t> steps =
      output.indices[outermost - output.shape.begin()].coefficients;
  const auto *loop = llvm::find(steps, 1);
  if (loop == steps.end())
    return std::nullopt;
  Layer layer{op, unsigned(loop - steps.begin()), {}};
  for (const ArrayAccess &access : layer.accesses)
    if (failed(findLines(layer, access, layer.lines.emplace_back())))
      return std::nullopt;
  return layer;
}
