// Turns the codes of quantised weights into vectors of an operand's elements,
// and decodes a block of them to scratch memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/Decoder.h"

#include "Shuffles.h"
#include "armature/Dialect/Armature/IR/Decoding.h"
#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Kernels/Copies.h"

using namespace armature;

Decoder::Decoder(const VectorUnit &unit, const Product &product, Type element)
    : unit(unit), body(*product.encoding->body),
      type(unit.getVectorType(element)), highFirst(product.encoding->highFirst),
      isUnsigned(product.rhs->isUnsigned) {
  fitType(body);
}

void Decoder::fitType(Block &block) {
  unsigned bits =
      std::max({summarizeBody(unit, block).widestBits,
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

bool Decoder::scalesSums() const {
  auto product = body.back().getOperand(0).getDefiningOp<arith::MulFOp>();
  if (body.getNumArguments() != 2 || !body.getArgument(1).hasOneUse())
    return false;
  Value scale = body.getArgument(1);
  if (auto wide = dyn_cast<arith::ExtFOp>(*scale.user_begin()))
    scale = wide;
  return product && product.getType() == type.getElementType() &&
         scale.hasOneUse() &&
         llvm::is_contained(product.getOperands(), scale) &&
         bitEnumContainsAll(product.getFastmath(),
                            arith::FastMathFlags::reassoc);
}

std::optional<uint8_t> Encoding::findFlips() const {
  std::optional<unsigned> flip =
      DecodingSteps(*body).findFlip(pairs == None ? 256 : nibbleCodes);
  return flip && pairs != None ? *flip * 0x11 : flip;
}

Value Decoder::getNibbles(KernelBuilder &b, Value bytes, bool second) const {
  if (second != highFirst)
    return arith::ShRUIOp::create(b, bytes, b.integer(bytes.getType(), 4));
  return arith::AndIOp::create(b, bytes, b.integer(bytes.getType(), 15));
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
    decoded.push_back(
        decode(b, getHalf(b, codes, i % 2), parameters[i], strip.active));
  }
  return decoded;
}

void Decoder::store(KernelBuilder &b, ValueRange vectors, Pointer to,
                    const ActiveLanes &active) const {
  Index lanes = unit.getLaneCount(b, type);
  for (auto [i, vector] : llvm::enumerate(vectors))
    unit.store(b, vector, b.advance(to, b.mul(lanes, unsigned(i))), active);
}

Values
armature::forEachGroup(KernelBuilder &b, const Product &block,
                       ValueRange carried,
                       function_ref<Values(const Group &, ValueRange)> body) {
  const Encoding &encoding = *block.encoding;
  int64_t size = encoding.group;
  Index origin = encoding.firstK, end = b.add(origin, block.k);
  return b.loop(0, block.outerK, 1, carried, [&](Index run, ValueRange before) {
    if (size == 0)
      return body({run, 0, block.k, 0}, before);
    return b.loop(
        b.div(origin, size), b.ceilDiv(end, size), 1, before,
        [&](Index number, ValueRange values) {
          Index first = b.mul(number, size);
          if (encoding.hasWholeGroups)
            return body({run, b.sub(first, origin), size, number}, values);
          Index last = b.min(b.add(first, size), end);
          first = b.max(first, origin);
          return body({run, b.sub(first, origin), b.sub(last, first), number},
                      values);
        });
  });
}

SmallVector<Values> armature::loadParameters(KernelBuilder &b,
                                             const Decoder &decoder,
                                             const Product &block,
                                             const Group &group,
                                             const Strip &strip) {
  const VectorUnit &unit = decoder.getUnit();
  SmallVector<Values> loaded;
  for (auto [type, column, active] : unit.split(b, decoder.getType(), strip)) {
    Values &own = loaded.emplace_back();
    for (const Operand &parameter : block.encoding->parameters) {
      Pointer first =
          parameter.getAddress(b, {0, column, group.run, group.number});
      own.push_back(parameter.nStride.is(0)
                        ? b.load(first)
                        : unit.loadStrided(b, type.clone(first.element), first,
                                           parameter.nStride, active));
    }
  }
  return loaded;
}

Values
armature::decodeLines(KernelBuilder &b, const Decoder &decoder,
                      const Product &block, const Lines &lines,
                      function_ref<SmallVector<Values>(Index)> getParameters,
                      ValueRange carried, LineBody body) {
  const Encoding &encoding = *block.encoding;
  const Strip &strip = lines.strip;
  Encoding::Axis along = lines.alongK ? Encoding::K : Encoding::N;
  bool pairsLines = encoding.pairs != Encoding::None && encoding.pairs != along;
  Index stride = lines.alongK ? block.rhs->kStride : block.rhs->nStride;
  auto locate = [&](Index line) {
    return lines.alongK ? Position{0, line, lines.run, strip.offset}
                        : Position{0, strip.offset, lines.run, line};
  };

  Index end = b.add(lines.first, lines.count);
  return b.loop(
      lines.first, end, pairsLines ? 2 : 1, carried,
      [&](Index line, ValueRange values) {
        Pointer from = encoding.getCodes(b, *block.rhs, locate(line));
        if (encoding.pairs == along)
          return body(
              locate(line),
              decoder.decodePairs(b, from, stride, strip, getParameters(line)),
              values);

        const VectorUnit &unit = decoder.getUnit();
        VectorType type = decoder.getType().clone(b.getI8Type());
        Values bytes;
        for (const Columns &part : unit.split(b, type, 0, strip.vectors, {}))
          bytes.push_back(unit.loadStrided(
              b, type, b.advance(from, b.mul(part.first, stride)), stride,
              strip.active));
        auto decodeLine = [&](bool second, ValueRange before) {
          Index at = b.add(line, second ? 1 : 0);
          Values vectors;
          for (auto [codes, parameters] :
               llvm::zip_equal(bytes, getParameters(at)))
            vectors.push_back(decoder.decode(
                b, pairsLines ? decoder.getNibbles(b, codes, second) : codes,
                parameters, strip.active));
          return body(locate(at), vectors, before);
        };
        Values next = decodeLine(false, values);
        if (!pairsLines)
          return next;
        Value hasSecond = encoding.hasWholePairs ? b.equal(0, 0)
                                                 : b.less(b.add(line, 1), end);
        return b.updateIf(hasSecond, next,
                          [&] { return decodeLine(true, next); });
      });
}

unsigned Decoder::chooseUnroll(Index count) const {
  // The parameters of each vector stay in registers.
  int64_t most = unit.getRegisterCount() < 16 ? 2 : 4;
  int64_t lanes = unit.getExpectedLanes(type);
  return llvm::bit_floor<uint64_t>(
      std::clamp<int64_t>(estimate(count) / lanes, 1, most));
}

Operand armature::decodeOperand(KernelBuilder &b, const Decoder &decoder,
                                const Product &block, Packing::Form form,
                                Pointer scratch) {
  Operand copy = describeCopy(b, block, Side::Right, form, scratch);
  auto decode = [&](const Lines &lines,
                    function_ref<SmallVector<Values>(Index)> getParameters) {
    decodeLines(b, decoder, block, lines, getParameters, {},
                [&](const Position &at, ValueRange vectors, ValueRange) {
                  decoder.store(b, vectors, copy.getAddress(b, at),
                                lines.strip.active);
                  return Values();
                });
  };

  bool alongK = form == Packing::KContiguous;
  forEachGroup(b, block, {}, [&](const Group &group, ValueRange) {
    auto decodeStrip = [&](Strip strip) {
      if (!alongK) {
        auto shared = loadParameters(b, decoder, block, group, strip);
        return decode({alongK, group.run, group.first, group.length, strip},
                      [&](Index) { return shared; });
      }
      strip.offset = b.add(group.first, strip.offset);
      decode({alongK, group.run, 0, block.n, strip}, [&](Index column) {
        Position at{0, column, group.run, group.number};
        return SmallVector<Values>(strip.vectors,
                                   block.encoding->loadParameters(b, at));
      });
    };
    Index count = alongK ? group.length : block.n;
    decoder.getUnit().forEachStrip(b, decoder.getType(), count,
                                   {decoder.chooseUnroll(count)}, decodeStrip);
    return Values();
  });
  return copy;
}

Work MicroKernel::getDecodingWork(const Product &whole) const {
  bool hasPairs = whole.encoding->pairs != Encoding::None;
  // A core takes about as long as for a multiply of integers to widen the codes
  // and to convert them, beyond what it takes for other arithmetic on floats.
  const VectorUnit &unit = getUnit();
  bool isCore = !unit.getTraits().streaming && !unit.getTarget().isMProfile();
  return summarizeBody(unit, *whole.encoding->body).work +
         Work{{Task::VectorLoad, 1},
              {Task::VectorInteger, hasPairs ? 2 : 0},
              {Task::IntegerMultiply, isCore}};
}
