// Turns the codes of quantised weights into vectors of a factor's elements,
// and decodes a block of them to scratch memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Emit/Contraction/Decoder.h"

#include "Copies.h"
#include "armature/Emit/BodyVectorizer.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

using namespace armature;

Decoder::Decoder(const VectorUnit &unit, const Product &product, Type element)
    : unit(unit), body(*product.encoding->body),
      type(unit.getVectorType(element)), highFirst(product.encoding->highFirst),
      isUnsigned(product.rhs->isUnsigned) {
  fitType(body);
}

void Decoder::fitType(Block &block) {
  llvm::SmallBitVector varying(block.getNumArguments(), true);
  unsigned bits =
      std::max({summarizeBody(unit, block, varying).widestBits,
                block.getArgument(0).getType().getIntOrFloatBitWidth(),
                type.getElementTypeBitWidth()});
  type = unit.getVectorType(IntegerType::get(type.getContext(), bits))
             .clone(type.getElementType());
}

Value Decoder::apply(KernelBuilder &b, Block &block, Value first,
                     ValueRange parameters, const ActiveLanes &active) const {
  Values arguments = {first};
  llvm::append_range(arguments, parameters);
  Value decoded =
      vectorizeBody(b, unit, block, type, arguments, active).front();
  return convertElements(b, decoded, type.getElementType(), isUnsigned);
}

Value Decoder::decode(KernelBuilder &b, Value codes, ValueRange parameters,
                      const ActiveLanes &active) const {
  return apply(b, body, codes, parameters, active);
}

Value Decoder::getNibbles(KernelBuilder &b, Value bytes, bool second) const {
  auto constant = [&](int8_t number) {
    return arith::ConstantOp::create(
        b, DenseElementsAttr::get(cast<VectorType>(bytes.getType()), number));
  };
  if (second != highFirst)
    return arith::ShRUIOp::create(b, bytes, constant(4));
  return arith::AndIOp::create(b, bytes, constant(15));
}

static Value getHalf(KernelBuilder &b, VectorType half, Value pair,
                     bool upper) {
  int64_t first = upper ? half.getDimSize(0) : 0;
  if (half.isScalable())
    return vector::ScalableExtractOp::create(b, half, pair, first);
  return vector::ExtractStridedSliceOp::create(b, pair, first,
                                               half.getDimSize(0), 1);
}

Values Decoder::decodePairs(KernelBuilder &b, Pointer from, Index stride,
                            const Strip &strip,
                            ArrayRef<Values> parameters) const {
  VectorType bytes = getType().clone(b.getI8Type());
  Index lanes = unit.getLaneCount(b, type);
  Values decoded;
  Value codes;
  for (unsigned i = 0; i < strip.vectors; ++i) {
    if (i % 2 == 0) {
      ActiveLanes active;
      if (i + 1 == strip.vectors) {
        Index count =
            strip.active.isAll() ? lanes : b.min(strip.active.count, lanes);
        active = unit.getFirstLanes(b, bytes, b.ceilDiv(count, 2));
      }
      Value pairs = unit.loadStrided(
          b, bytes, b.advance(from, b.mul(b.mul(lanes, i / 2), stride)), stride,
          active);
      Value first = getNibbles(b, pairs, /*second=*/false);
      codes = vector::InterleaveOp::create(
          b, first, getNibbles(b, pairs, /*second=*/true));
    }
    decoded.push_back(decode(b, getHalf(b, bytes, codes, i % 2), parameters[i],
                             strip.active));
  }
  return decoded;
}

void Decoder::store(KernelBuilder &b, ValueRange vectors, Pointer to,
                    const ActiveLanes &active) const {
  Index lanes = unit.getLaneCount(b, type);
  for (auto [i, vector] : llvm::enumerate(vectors))
    unit.store(b, vector, b.advance(to, b.mul(lanes, unsigned(i))), active);
}

void armature::forEachGroup(KernelBuilder &b, const Product &block,
                            function_ref<void(Index, Index, Index)> body) {
  const Encoding &encoding = *block.encoding;
  int64_t size = encoding.group;
  if (size == 0)
    return body(0, block.depth, 0);
  Index origin = encoding.firstDepth, end = b.add(origin, block.depth);
  b.loop(b.div(origin, size), b.ceilDiv(end, size), 1, [&](Index group) {
    Index first = b.mul(group, size);
    if (encoding.hasWholeGroups)
      return body(b.sub(first, origin), size, group);
    Index last = b.min(b.add(first, size), end);
    first = b.max(first, origin);
    body(b.sub(first, origin), b.sub(last, first), group);
  });
}

SmallVector<Values> armature::loadParameters(KernelBuilder &b,
                                             const Decoder &decoder,
                                             const Product &block, Index run,
                                             Index group, const Strip &strip) {
  const VectorUnit &unit = decoder.getUnit();
  Index lanes = unit.getLaneCount(b, decoder.getType());
  SmallVector<Values> loaded(strip.vectors);
  for (unsigned i = 0; i < strip.vectors; ++i) {
    Index skipped = b.mul(lanes, i);
    ActiveLanes active = strip.active;
    if (i > 0 && !active.isAll())
      active = unit.getFirstLanes(b, decoder.getType(),
                                  b.sub(active.count, skipped));
    for (const Factor &parameter : block.encoding->parameters) {
      Pointer first = parameter.getAddress(
          b, {0, b.add(strip.offset, skipped), run, group});
      loaded[i].push_back(
          parameter.columnStride.is(0)
              ? b.load(first)
              : unit.loadStrided(b, decoder.getType().clone(first.element),
                                 first, parameter.columnStride, active));
    }
  }
  return loaded;
}

namespace {
/// Decodes one run of a block into a dense copy, whose *lines* go along either
/// the columns or the depth.
class RunDecoder {
public:
  RunDecoder(KernelBuilder &b, const Decoder &decoder, const Product &block,
             const Factor &copy, bool alongDepth, Index run)
      : b(b), decoder(decoder), unit(decoder.getUnit()), block(block),
        encoding(*block.encoding), copy(copy), alongDepth(alongDepth),
        run(run) {}

  void decodeGroup(Index first, Index depth, Index group) {
    Index count = alongDepth ? depth : block.columns;
    unit.stripMine(
        b, decoder.getType(), count, {getUnroll(count)}, {},
        [&](const Strip &strip, ValueRange) {
          if (alongDepth) {
            forEachLine(0, block.columns, strip, first, [&](Index column) {
              Values scalars;
              for (const Factor &parameter : encoding.parameters)
                scalars.push_back(
                    b.load(parameter.getAddress(b, {0, column, run, group})));
              return SmallVector<Values>(strip.vectors, scalars);
            });
          } else {
            auto shared = loadParameters(b, decoder, block, run, group, strip);
            forEachLine(first, depth, strip, 0, [&](Index) { return shared; });
          }
          return Values();
        });
  }

private:
  unsigned getUnroll(Index count) const {
    // The parameters of each vector stay in registers.
    int64_t most = unit.getRegisterCount() < 16 ? 2 : 4;
    int64_t lanes =
        decoder.getType().getDimSize(0) * unit.getTraits().expectedBits / 128;
    return llvm::bit_floor<uint64_t>(
        std::clamp<int64_t>(estimate(count) / lanes, 1, most));
  }

  /// Decodes `strip`, counted from `start`, of `count` lines from `first`.
  void forEachLine(Index first, Index count, const Strip &strip, Index start,
                   function_ref<SmallVector<Values>(Index)> getParameters) {
    Encoding::Axis along = alongDepth ? Encoding::Depth : Encoding::Columns;
    bool pairsLines =
        encoding.pairs != Encoding::None && encoding.pairs != along;
    Index stride =
        alongDepth ? block.rhs->depthStride : block.rhs->columnStride;
    Index offset = b.add(start, strip.offset), end = b.add(first, count);
    auto locate = [&](Index line) {
      return alongDepth ? Position{0, line, run, offset}
                        : Position{0, offset, run, line};
    };
    auto store = [&](Index line, ValueRange vectors) {
      decoder.store(b, vectors, copy.getAddress(b, locate(line)), strip.active);
    };

    b.loop(first, end, pairsLines ? 2 : 1, [&](Index line) {
      Pointer from = encoding.getCodes(b, *block.rhs, locate(line));
      if (encoding.pairs == along)
        return store(line, decoder.decodePairs(b, from, stride, strip,
                                               getParameters(line)));
      Values bytes = loadBytes(from, stride, strip);
      auto decodeLine = [&](bool second) {
        Index at = b.add(line, second ? 1 : 0);
        Values vectors;
        for (auto [codes, parameters] :
             llvm::zip_equal(bytes, getParameters(at)))
          vectors.push_back(decoder.decode(
              b, pairsLines ? decoder.getNibbles(b, codes, second) : codes,
              parameters, strip.active));
        store(at, vectors);
      };
      decodeLine(false);
      if (pairsLines)
        b.ifThen(b.less(encoding.hasWholePairs ? 0 : b.add(line, 1),
                        encoding.hasWholePairs ? 1 : end),
                 [&] { decodeLine(true); });
    });
  }

  Values loadBytes(Pointer from, Index stride, const Strip &strip) {
    VectorType type = decoder.getType().clone(b.getI8Type());
    Index step = b.mul(unit.getLaneCount(b, type), stride);
    Values bytes;
    for (unsigned i = 0; i < strip.vectors; ++i)
      bytes.push_back(unit.loadStrided(b, type, b.advance(from, b.mul(step, i)),
                                       stride, strip.active));
    return bytes;
  }

  KernelBuilder &b;
  const Decoder &decoder;
  const VectorUnit &unit;
  const Product &block;
  const Encoding &encoding;
  const Factor &copy;
  bool alongDepth;
  Index run;
};
} // namespace

Factor armature::decodeFactor(KernelBuilder &b, const Decoder &decoder,
                              const Product &block, Presentation::Form form,
                              Pointer scratch) {
  Factor copy = describeCopy(b, block, Side::Right, form, scratch);
  b.loop(0, block.runs, 1, [&](Index run) {
    RunDecoder lines(b, decoder, block, copy,
                     form == Presentation::DepthContiguous, run);
    forEachGroup(b, block, [&](Index first, Index depth, Index group) {
      lines.decodeGroup(first, depth, group);
    });
  });
  return copy;
}
