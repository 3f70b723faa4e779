// Looks multiply-adds up in the tables of SVE and NEON.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Multiplier.h"

#include "../Support/Estimates.h"
#include "armature/Dialect/SVE/IR/MemoryOps.h"
#include "armature/Kernels/Chunks.h"
#include "llvm/Support/ScopedPrinter.h"

namespace armature::aarch64 {

Value Multiplier::loadQuad(KernelBuilder &b, Pointer from, Index count,
                           int64_t most) const {
  if (!sums.isScalable()) {
    auto type = VectorType::get(most, from.element);
    return fillRegister(
        b, unit->load(b, type, from, unit->getFirstLanes(b, type, count)));
  }
  VectorType type = unit->getVectorType(from.element);
  Value mask;
  if (!count.is(type.getNumElements()))
    mask = unit->getFirstLanes(b, type, count).mask;
  Value elements = b.view(from);
  return sve::LoadQuadOp::create(b, type, elements, b.get(0), mask);
}

void Multiplier::storeQuad(KernelBuilder &b, Value quads, Pointer to) const {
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
  found.unit = (isSVE ? VectorUnit::create
                      : VectorUnit::createFixed)(query.target, query.strictFp);
  ArrayRef<MultiplyAdd> table =
      isSVE ? getSVEMultiplyAdds() : getNeonMultiplyAdds();
  found.row = llvm::find_if(table, fits);
  if (found.row == table.end())
    return std::nullopt;
  found.sums = found.getUnit().getVectorType(product.accumulator);
  return found;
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

/// The blocks for what is left of a number of rows that is not known.
constexpr int64_t lowerHeights[] = {8, 4, 2, 1};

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
      ArrayRef(lowerHeights).drop_back(multiplier.isMMLA()));
}

double sumOverRowBlocks(const Multiplier &multiplier, const Workload &block,
                        int64_t tallest, function_ref<double(int64_t)> price) {
  int64_t rows = llvm::alignTo(block.m, multiplier.isMMLA() ? 2 : 1);
  return sumOverChunks(rows, tallest, [&](int64_t height) {
    if (height == tallest || block.whole.m.isConstant())
      return price(height);
    return llvm::sum_of(llvm::map_range(lowerHeights, [&](int64_t lower) {
      return height & lower ? price(lower) : 0;
    }));
  });
}

} // namespace armature::aarch64
