// Looks multiply-adds up in the tables of SVE and NEON.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "InstructionSet.h"

#include "armature/Kernels/Chunks.h"
#include "llvm/Support/ScopedPrinter.h"

namespace armature::aarch64 {

void InstructionSet::storeQuad(KernelBuilder &b, Value quads,
                               Pointer to) const {
  // A fixed vector needs no predicate, and its offset no register.
  auto type = cast<VectorType>(quads.getType());
  if (type.isScalable())
    quads = vector::ScalableExtractOp::create(
        b, VectorType::get(type.getShape(), type.getElementType()), quads, 0);
  unit->store(b, quads, to);
}

std::optional<Multiplier> Multiplier::find(const KernelQuery &query,
                                           MultiplyAdd::Form form, bool isSVE) {
  const Product &product = query.product;
  Multiplier found;
  found.operand = product.lhs.getElementType();
  found.lhsUnsigned = product.lhs.isUnsigned;
  found.rhsUnsigned = product.rhs->isUnsigned;
  if (product.rhs->getElementType() != found.operand)
    return std::nullopt;

  auto has = [&](StringRef feature) {
    return feature.empty() || query.target.has(feature);
  };
  std::string operand = llvm::to_string(found.operand);
  std::string sum = llvm::to_string(product.accumulator);
  auto fits = [&](const MultiplyAdd &row) {
    return row.operand == operand && row.sum == sum && row.form == form &&
           has(row.feature) &&
           (found.lhsUnsigned == found.rhsUnsigned ||
            has(row.mixedSignFeature));
  };
  if (!has(isSVE ? "sve" : "neon"))
    return std::nullopt;
  found.instructions =
      (isSVE ? createSVEInstructions : createNeonInstructions)(query);
  ArrayRef<MultiplyAdd> table = found.instructions->getTable();
  found.row = llvm::find_if(table, fits);
  if (found.row == table.end())
    return std::nullopt;
  found.sums = found.getUnit().getVectorType(product.accumulator);
  return found;
}

int64_t Multiplier::getExpectedLanes() const {
  return getUnit().getTraits().expectedBits / sums.getElementTypeBitWidth();
}

double Multiplier::getLatency() const {
  // Only the addition waits for the sum, so the multiplication's time is saved.
  CostModel model = getUnit().getCostModel();
  return row->instructions *
         (model.getLatency(row->task) - model.getLatency(Task::VectorMultiply) +
          model.getLatency(Task::VectorFloat));
}

Work Multiplier::getMaskWork(int64_t count, int64_t lanes, Index size) const {
  if (getUnit().getTraits().predicated)
    return {};
  // NEON takes a piece for each binary digit, and tests those it does not know.
  int64_t pieces = llvm::popcount(uint64_t(count % lanes));
  int64_t tests = size.isConstant() ? 0 : pieces ? llvm::Log2_64(2 * lanes) : 1;
  return {{Task::ScalarLoad, std::max<int64_t>(pieces - 1, 0)},
          {Task::VectorShuffle, std::min<int64_t>(pieces, 2)},
          {Task::Scalar, pieces + tests},
          {Task::Branch, tests}};
}

VectorType Multiplier::getOperandType() const {
  if (isMMLA())
    return getUnit().getVectorType(operand);
  return VectorType::get(getLeastLanes() * getKGroup(), operand,
                         sums.isScalable());
}

unsigned Multiplier::getSumRunBits() const {
  bool isRowMajor = lhsUnsigned && !rhsUnsigned;
  return sums.getElementTypeBitWidth() * (isRowMajor ? 2 : 1);
}

Index alignDown(KernelBuilder &b, Index value, Index unit) {
  Value bits = b.get(value), mask = b.get(b.sub(0, unit));
  Index aligned = b.createOrFold<arith::AndIOp>(bits, mask);
  // Hidden for the same reason as the result of `roundDown`.
  return value.isConstant() ? hide(b, aligned) : aligned;
}

Index RowBlock::getNumber(KernelBuilder &b, int64_t row) const {
  return b.add(first,
               row < height - 1 ? row : b.sub(count.value_or(height), 1));
}

void RowBlock::forEachRow(KernelBuilder &b,
                          function_ref<void(int64_t, Index)> body) const {
  for (int64_t row = 0; row < height; ++row)
    b.ifThen(b.less(row, row < height - 1 ? height : count.value_or(height)),
             [&] { body(row, getNumber(b, row)); });
}

/// The blocks for what is left of a number of rows that is not known.
static ArrayRef<int64_t> getLowerHeights(const Multiplier &multiplier) {
  static constexpr int64_t heights[] = {8, 4, 2, 1};
  return ArrayRef(heights).drop_back(multiplier.isMMLA());
}

void forEachRowBlock(KernelBuilder &b, const Multiplier &multiplier, Index rows,
                     int64_t tallest,
                     function_ref<void(const RowBlock &)> body) {
  bool roundsUp = multiplier.isMMLA() && !rows.isConstant();
  Chunks{roundsUp ? b.roundUp(rows, 2) : rows, tallest}.forEachConstant(
      b,
      [&](Index row, int64_t height) {
        RowBlock block{hide(b, row), height};
        if (roundsUp)
          block.count = b.min(b.sub(rows, block.first), height);
        body(block);
      },
      getLowerHeights(multiplier));
}

double sumOverRowBlocks(const Multiplier &multiplier, const Workload &block,
                        int64_t tallest, function_ref<double(int64_t)> price) {
  double cycles = 0;
  int64_t left = block.m;
  auto cover = [&](int64_t height) {
    if (int64_t count = height <= tallest ? left / height : 0) {
      cycles += double(count) * price(height);
      left %= height;
    }
  };
  if (multiplier.isMMLA())
    left += left % 2;
  cover(tallest);
  if (!block.whole.m.isConstant())
    llvm::for_each(getLowerHeights(multiplier), cover);
  return left ? cycles + price(left) : cycles;
}

} // namespace armature::aarch64
