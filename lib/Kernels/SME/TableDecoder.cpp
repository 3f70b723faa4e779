// Decodes 4-bit weights with SME2's lookup table.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TableDecoder.h"

#include "armature/Dialect/Armature/IR/Decoding.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "armature/Kernels/BodyVectorizer.h"

using namespace armature;
using namespace armature::sme;

constexpr unsigned entryBits = 32;

bool TableDecoder::takes(const MatrixUnit &unit, const Product &product,
                         bool alongK) {
  const Encoding &encoding = *product.encoding;
  Index stride = alongK ? product.rhs->kStride : product.rhs->nStride;
  if (!unit.hasGroups() || !stride.is(1) ||
      encoding.pairs != (alongK ? Encoding::K : Encoding::N))
    return false;
  DecodingSteps steps(*encoding.body);
  return unit.operandType.getElementTypeBitWidth() <= entryBits &&
         steps.getEntryType().getIntOrFloatBitWidth() >= 8 &&
         summarizeBody(unit.getVectors(), *encoding.body).widestBits <=
             entryBits &&
         steps.tabulate(nibbleCodes);
}

TableDecoder::TableDecoder(KernelBuilder &b, const MatrixUnit &matrices,
                           const Product &product, Type element)
    : Decoder(matrices.getVectors(), product, element), matrices(matrices) {
  DecodingSteps steps(body);
  secondStep = steps.cloneSecondStep();
  fitType(*secondStep);

  SmallVector<APInt> entries = *steps.tabulate(nibbleCodes);
  Pointer table = b.allocate(b.getI32Type(), nibbleCodes);
  for (unsigned i = 0; i < nibbleCodes; ++i)
    b.store(b.integer(table.element, entries[i].getZExtValue()),
            b.advance(table, i));
  Value memory = b.view(table);
  LoadTableOp::create(b, memory, b.get(0));
}

Work TableDecoder::getWork(const MatrixUnit &unit, const Product &product) {
  auto secondStep = DecodingSteps(*product.encoding->body).cloneSecondStep();
  return summarizeBody(unit.getVectors(), *secondStep).work +
         Work{{Task::VectorShuffle, 1}};
}

Values TableDecoder::lookUp(KernelBuilder &b, Pointer from, unsigned vectors,
                            std::optional<Index> count) const {
  VectorType bytes = unit.getVectorType(b.getI8Type());
  unsigned laneBits = 128 / type.getDimSize(0);
  VectorType lanes = unit.getVectorType(b.getIntegerType(laneBits));
  Type entry = secondStep->getArgument(0).getType();
  // A register of codes fills this many vectors, in one or two look-ups.
  unsigned perLoad = laneBits / 4;
  unsigned perLookUp = std::min({llvm::bit_ceil(vectors), perLoad, 4U});
  Index perVector = unit.getLaneCount(b, type);

  Values entries;
  for (unsigned first = 0; first < vectors; first += perLoad) {
    unsigned used = std::min(perLoad, vectors - first);
    Index skipped = b.mul(b.div(perVector, 2), first);
    Index wanted = b.mul(b.div(perVector, 2), used);
    if (count)
      wanted = b.min(wanted, b.sub(b.ceilDiv(*count, 2), skipped));
    Value codes =
        unit.load(b, bytes, b.advance(from, skipped),
                  count || used < perLoad ? unit.getFirstLanes(b, bytes, wanted)
                                          : ActiveLanes());
    if (highFirst) {
      Value four = b.integer(bytes, 4);
      Value low = arith::ShRUIOp::create(b, codes, four);
      codes =
          arith::OrIOp::create(b, low, arith::ShLIOp::create(b, codes, four));
    }
    for (unsigned segment = 0; segment * perLookUp < used; ++segment)
      llvm::append_range(entries,
                         Luti4Op::create(b, SmallVector<Type>(perLookUp, lanes),
                                         codes, segment)
                             .getVectors());
  }

  entries.truncate(vectors);
  for (Value &vector : entries)
    vector = b.createOrFold<arith::BitcastOp>(
        lanes.clone(entry),
        resizeInteger(b, vector,
                      b.getIntegerType(entry.getIntOrFloatBitWidth())));
  return entries;
}

Values TableDecoder::decodePairs(KernelBuilder &b, Pointer from, Index,
                                 const Strip &strip,
                                 ArrayRef<Values> parameters) const {
  Values vectors = lookUp(b, from, strip.vectors, strip.getCount());
  for (auto [vector, own] : llvm::zip_equal(vectors, parameters))
    vector = applyParameters(b, vector, own, strip.active);
  return vectors;
}

void TableDecoder::store(KernelBuilder &b, ValueRange vectors, Pointer to,
                         const ActiveLanes &active) const {
  if (!isFullRegister(type) || !llvm::is_contained({2U, 4U}, vectors.size()))
    return Decoder::store(b, vectors, to, active);
  matrices.store(b, vectors, to, matrices.getMask(b, type, vectors.size()));
}
