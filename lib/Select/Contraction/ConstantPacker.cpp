// Packs a contraction's constant operands at compile time.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Select/ConstantPacker.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Constants.h"

using namespace armature;

namespace {
/// Where the elements of an operand lie, with every size known.
struct Offsets {
  SmallVector<int64_t> batches, lanes, depths;
};
} // namespace

/// Every offset that `axes` reach from `first`, the last axis varying fastest.
static std::optional<SmallVector<int64_t>>
enumerateOffsets(ArrayRef<Axes::Axis> axes, int64_t first = 0) {
  SmallVector<int64_t> offsets = {first};
  for (const Axes::Axis &axis : axes) {
    if (!axis.size.isConstant() || !axis.stride.isConstant())
      return std::nullopt;
    SmallVector<int64_t> finer;
    for (int64_t offset : offsets)
      for (int64_t i : llvm::seq(axis.size.getConstant()))
        finer.push_back(offset + i * axis.stride.getConstant());
    offsets = std::move(finer);
  }
  return offsets;
}

/// How many elements of an operand share each byte along `axis`.
static int64_t getSharing(const Product &product, Side side,
                          Encoding::Axis axis) {
  return side == Side::Right && product.encoding &&
                 product.encoding->pairs == axis
             ? 2
             : 1;
}

/// Of codes that are stored in pairs, it locates the bytes.
static std::optional<Offsets> getOffsets(const Batches &batches, Side side) {
  const Product &product = batches.product;
  bool left = side == Side::Left;
  const Operand &operand = product.get(side);

  SmallVector<Axes::Axis> batchAxes, depthAxes(operand.outerKAxes.getAxes());
  for (const Dimension &loop : batches.loops)
    if (!loop.strides[!left].is(0))
      batchAxes.push_back({loop.size, loop.strides[!left]});
  auto countBytes = [&](Index size, Encoding::Axis axis) -> Index {
    return size.isConstant()
               ? llvm::divideCeilSigned(size.getConstant(),
                                        getSharing(product, side, axis))
               : size;
  };
  depthAxes.push_back({countBytes(product.k, Encoding::K), operand.kStride});
  Index origin = batches.origins[!left];
  auto batchOffsets = enumerateOffsets(batchAxes, origin.getConstantOr(0));
  auto lanes = left ? enumerateOffsets(operand.mAxes.getAxes())
                    : enumerateOffsets({{countBytes(product.n, Encoding::N),
                                         operand.nStride}});
  auto depths = enumerateOffsets(depthAxes);
  if (!origin.isConstant() || !batchOffsets || !lanes || !depths)
    return std::nullopt;
  return Offsets{*batchOffsets, *lanes, *depths};
}

ArrayRef<char> ConstantPacker::getBytes(Value buffer) {
  auto type = cast<MemRefType>(buffer.getType());
  int64_t offset = type.getStridesAndOffset().second;
  ElementsAttr constant = findViewedConstant(buffer, symbols);
  if (!constant || ShapedType::isDynamic(offset))
    return {};

  ArrayRef<char> bytes = getStoredBytes(constant);
  int64_t each = getByteSize(type.getElementType());
  bool isWhole = int64_t(bytes.size()) == constant.getNumElements() * each;
  return isWhole ? bytes.drop_front(offset * each) : ArrayRef<char>();
}

bool ConstantPacker::canPack(const Batches &batches, Side side) {
  Value buffer = batches.operands[side == Side::Right];
  auto type = cast<MemRefType>(buffer.getType());
  if (!type.hasStaticShape() || getBytes(buffer).empty() ||
      (side == Side::Left && !batches.product.isDense()))
    return false;
  // A window over a constant would be stored once for each position.
  std::optional<Offsets> offsets = getOffsets(batches, side);
  return offsets &&
         static_cast<int64_t>(offsets->batches.size() * offsets->lanes.size() *
                              offsets->depths.size()) == type.getNumElements();
}

bool ConstantPacker::fitsNibbles(const Batches &batches) {
  const Operand &weights = *batches.product.rhs;
  return weights.getElementType().isInteger(8) && !weights.isUnsigned &&
         llvm::all_of(getBytes(batches.operands[1]),
                      [](char byte) { return llvm::isInt<4>(int8_t(byte)); });
}

memref::GetGlobalOp ConstantPacker::getGlobal(KernelBuilder &b,
                                              DenseElementsAttr elements) {
  // An SME unit pays for each 128-byte line that a load touches.
  int64_t cacheLine =
      findTarget(b.getInsertionBlock()->getParentOp())->has("sme") ? 128 : 64;
  auto type =
      MemRefType::get(elements.getType().getShape(), elements.getElementType());
  memref::GlobalOp &global = packed[elements];
  if (!global) {
    OpBuilder detached(b.getContext());
    global = memref::GlobalOp::create(
        detached, b.getLoc(), "packed_weights_" + std::to_string(packed.size()),
        b.getStringAttr("private"), type, elements, /*constant=*/true,
        b.getI64IntegerAttr(cacheLine));
    symbols.insert(global);
  }
  return memref::GetGlobalOp::create(b, type, global.getName());
}

namespace {
/// The strides of a packed operand, in elements.
struct PackedStrides {
  PackedStrides(const Product &product, Side side, PackedLayout layout,
                int64_t mergedOuterK)
      : k(product.k.getConstant() * mergedOuterK /
          getSharing(product, side, Encoding::K) /
          getSharing(product, side, Encoding::N)),
        outerK(llvm::divideCeilSigned(k, layout.kGroup) * layout.kGroup *
               layout.panelWidth),
        panel(outerK * product.outerK.getConstant() / mergedOuterK),
        batch(panel *
              llvm::divideCeilSigned(product.getLanes(side).getConstant(),
                                     layout.panelWidth)) {}

  /// The same in bytes, once they hold two elements.
  void pairNibbles(int64_t span) {
    int64_t panels = batch / panel;
    outerK /= 2;
    panel = llvm::divideCeilSigned(panel, 2 * span) * span;
    batch = panels * panel;
  }

  /// The length of the inner K, and not a stride.
  int64_t k;
  int64_t outerK, panel, batch;
};
} // namespace

/// The bytes that `Packing::Packed` makes of codes, column after column. It
/// changes `offsets` to locate them.
static std::vector<char> recode(const Product &product, ArrayRef<char> source,
                                Offsets &offsets, int64_t apart) {
  const Encoding &encoding = *product.encoding;
  uint8_t flips = *encoding.findFlips();
  int64_t alongK = getSharing(product, Side::Right, Encoding::K);
  int64_t alongN = getSharing(product, Side::Right, Encoding::N);
  int64_t columns = product.n.getConstant();
  int64_t length = product.k.getConstant() / alongK / alongN;
  std::vector<char> bytes;
  for (int64_t &batch : offsets.batches) {
    const char *from = &source[std::exchange(batch, int64_t(bytes.size()))];
    for (int64_t n : llvm::seq(columns)) {
      auto read = [&](int64_t k) {
        int byte =
            uint8_t(
                from[offsets.lanes[n / alongN] + offsets.depths[k / alongK]]) ^
            flips;
        if (encoding.pairs == Encoding::None)
          return byte;
        bool isHigh = bool(n % alongN + k % alongK) != encoding.highFirst;
        return isHigh ? byte >> 4 : byte & 15;
      };
      for (int64_t i : llvm::seq(length)) {
        int64_t k = i + i / apart * apart;
        bytes.push_back(char(encoding.pairs == Encoding::None
                                 ? read(i)
                                 : read(k) + read(k + apart) * 16));
      }
    }
  }
  offsets.lanes = *enumerateOffsets({{columns, length}});
  offsets.depths = llvm::to_vector(llvm::seq(length));
  return bytes;
}

Value ConstantPacker::pack(KernelBuilder &b, const Batches &batches, Side side,
                           PackedLayout layout, int64_t mergedOuterK) {
  Type element = batches.product.get(side).getElementType();
  Offsets offsets = *getOffsets(batches, side);
  ArrayRef<char> source = getBytes(batches.operands[side == Side::Right]);
  std::vector<char> recoded;
  if (side == Side::Right && batches.product.encoding)
    source = recoded =
        recode(batches.product, source, offsets, 2 * layout.kGroup);
  int64_t bytes = getByteSize(element);
  int64_t width = layout.panelWidth, group = layout.kGroup;
  PackedStrides strides(batches.product, side, layout, mergedOuterK);

  SmallVector<int64_t> packedDepths;
  for (int64_t i : llvm::seq<int64_t>(offsets.depths.size())) {
    int64_t k = i % strides.k;
    packedDepths.push_back(i / strides.k * strides.outerK +
                           k / group * group * width + k % group);
  }
  int64_t count = strides.batch * static_cast<int64_t>(offsets.batches.size());
  std::vector<char> target(count * bytes);
  if (layout.padsWithNegativeZero)
    for (int64_t i : llvm::seq(count))
      target[(i + 1) * bytes - 1] = static_cast<char>(0x80);
  for (auto [batch, batchOffset] : llvm::enumerate(offsets.batches)) {
    for (auto [lane, laneOffset] : llvm::enumerate(offsets.lanes)) {
      const char *from = source.data() + (batchOffset + laneOffset) * bytes;
      char *to = &target[(batch * strides.batch + lane / width * strides.panel +
                          lane % width * group) *
                         bytes];
      for (auto [depth, packedDepth] : llvm::zip(offsets.depths, packedDepths))
        std::memcpy(to + packedDepth * bytes, from + depth * bytes, bytes);
    }
  }
  if (int64_t span = layout.nibbleSpan) {
    int64_t panel = strides.panel;
    strides.pairNibbles(span);
    std::vector<char> pairs(count / panel * strides.panel);
    for (int64_t i : llvm::seq(count)) {
      int64_t stretch = i % panel / span;
      char &pair = pairs[i / panel * strides.panel + stretch / 2 * span +
                         i % panel % span];
      pair = char(pair | (target[i] & 15) << stretch % 2 * 4);
    }
    target = std::move(pairs);
    count = int64_t(target.size());
  }
  memref::GetGlobalOp result =
      getGlobal(b, DenseElementsAttr::getFromRawBuffer(
                       RankedTensorType::get({count}, element), target));
  if (offsets.batches.size() == 1 && batches.product.outerK.is(1) &&
      !layout.nibbleSpan)
    redirectGathers(batches, side, result, layout);
  return result;
}

void ConstantPacker::redirectGathers(const Batches &batches, Side side,
                                     memref::GetGlobalOp packed,
                                     PackedLayout layout) {
  const Product &product = batches.product;
  const Operand &operand = product.get(side);
  Offsets offsets = *getOffsets(batches, side);
  auto lanes = int64_t(offsets.lanes.size()),
       depths = int64_t(offsets.depths.size());
  Type element = operand.getElementType();
  ArrayRef<char> source = getBytes(batches.operands[side == Side::Right]);
  bool isAlongK =
      operand.kStride.is(1) && product.getLaneStride(side).is(depths);
  bool isAcross =
      operand.kStride.is(lanes) && product.getLaneStride(side).is(1);
  // The second half of a last byte would lie past the last column.
  if (!(isAlongK || isAcross) ||
      product.n.getConstantOr(0) % getSharing(product, side, Encoding::N) ||
      !operand.mAxes.isLinear() || offsets.batches.front() != 0 ||
      int64_t(source.size()) != lanes * depths * getByteSize(element))
    return;

  PackedStrides strides(product, side, layout, /*mergedOuterK=*/1);
  tables.redirect(
      source, element, [&](KernelBuilder &b, Index position) -> Value {
        Value table = b.clone(*packed)->getResult(0);
        auto load = [&](Index lane, Index k) -> Value {
          int64_t width = layout.panelWidth, group = layout.kGroup;
          Index at =
              linearize(b,
                        {b.div(lane, width), b.div(k, group),
                         b.rem(lane, width), b.rem(k, group)},
                        {1, strides.panel / width / group, width, group});
          return memref::LoadOp::create(b, table, b.get(at));
        };
        Index lane =
            isAlongK ? b.div(position, depths) : b.rem(position, lanes);
        Index k = isAlongK ? b.rem(position, depths) : b.div(position, lanes);
        if (side == Side::Left || !product.encoding)
          return load(lane, k);

        // This undoes `recode`.
        const Encoding &encoding = *product.encoding;
        int64_t apart = 2 * layout.kGroup;
        auto loadHalf = [&](bool isHigh) {
          int64_t second = isHigh != encoding.highFirst;
          Index n = encoding.pairs == Encoding::N
                        ? b.add(b.mul(lane, 2), second)
                        : lane;
          Index at =
              encoding.pairs == Encoding::K ? b.add(b.mul(k, 2), second) : k;
          Value both = load(
              n, b.add(b.mul(b.div(at, 2 * apart), apart), b.rem(at, apart)));
          Value code = extractNibble(b, both, b.rem(b.div(at, apart), 2),
                                     /*isSigned=*/false);
          return b.createOrFold<arith::ShLIOp>(
              code, b.integer(element, isHigh ? 4 : 0));
        };
        Value byte =
            encoding.pairs == Encoding::None ? load(lane, k) : loadHalf(false);
        if (encoding.pairs != Encoding::None)
          byte = arith::OrIOp::create(b, byte, loadHalf(true));
        return b.createOrFold<arith::XOrIOp>(
            byte, b.integer(element, *encoding.findFlips()));
      });
}

void ConstantPacker::usePacked(Batches &batches, Side side, Pointer packed,
                               PackedLayout layout, int64_t mergedOuterK) {
  bool left = side == Side::Left;
  Operand &operand = batches.product.get(side);
  PackedStrides strides(batches.product, side, layout, mergedOuterK);
  if (layout.nibbleSpan)
    strides.pairNibbles(layout.nibbleSpan);
  operand.base = packed;
  operand.packed = layout;
  operand.panelStride = strides.batch > strides.panel ? strides.panel : 0;
  operand.mAxes = Axes(Index(left ? layout.kGroup : 0));
  operand.nStride = left ? 0 : layout.kGroup;
  operand.outerKAxes = Axes(Index(strides.outerK));
  operand.kStride = layout.panelWidth / (layout.nibbleSpan ? 2 : 1);
  if (getSharing(batches.product, side, Encoding::N) > 1)
    batches.product.encoding->pairs = Encoding::K;
  for (Dimension &loop : llvm::reverse(batches.loops)) {
    if (loop.strides[!left].is(0))
      continue;
    loop.strides[!left] = strides.batch;
    strides.batch *= loop.size.getConstant();
  }
}
