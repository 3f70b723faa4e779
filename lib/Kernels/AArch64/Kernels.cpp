// Chooses among the contraction kernels of SVE and NEON.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"

#include "Panels.h"

using namespace armature;
using namespace armature::aarch64;

Index RowKernel::getCachedColumns(KernelBuilder &b,
                                  const Product &whole) const {
  int64_t elements = getUnit().getTarget().getTuning().l2Bytes / 2 /
                     multiplier.getElementBytes();
  Index depth = b.max(b.mul(whole.outerK, whole.k), 1);
  return b.max(alignDown(b, b.div(elements, depth), widestPanel), widestPanel);
}

/// More rows repay packing a right operand with contiguous depth, however deep.
constexpr int64_t mostDotRows = 32;

/// Whether `operand` lies as [depth / group][lane][group], for `lanes` rows or
/// columns that are `laneStride` apart.
static bool isPanel(const Product &product, const Operand &operand,
                    int64_t lanes, Index laneStride, int64_t group) {
  if (lanes > 1 && !laneStride.is(group))
    return false;
  if (group == 1)
    return product.outerK.is(1) && operand.kStride.is(lanes);
  // The driver may call either of the two reduced dimensions the depth.
  Axes::Axis inner{product.k, operand.kStride};
  Axes::Axis outer{product.outerK, operand.outerKAxes.getStride()};
  if (!product.rhs->kStride.is(1))
    std::swap(inner, outer);
  return operand.outerKAxes.isLinear() && inner.size.is(group) &&
         inner.stride.is(1) && outer.stride.is(lanes * group);
}

/// Whether both operands lie just as one tile reads them.
static bool isPrepacked(const Product &product, const Multiplier &multiplier) {
  int64_t rows = product.m.getConstantOr(0);
  int64_t columns = product.n.getConstantOr(0);
  int64_t group = multiplier.getGroup();
  bool fillsQuads = rows % multiplier.getQuadGroups() == 0 ||
                    (rows == 1 && !multiplier.takesPairs());
  return rows > 0 && rows <= tallestIndexedTile && fillsQuads &&
         llvm::isPowerOf2_64(columns) &&
         columns >= multiplier.getLeastLanes() &&
         product.lhs.mAxes.isLinear() &&
         isPanel(product, product.lhs, rows, product.lhs.mAxes.getStride(),
                 group) &&
         isPanel(product, *product.rhs, columns, product.rhs->nStride, group);
}

void armature::addAArch64Kernels(const KernelQuery &query,
                                 MicroKernels &kernels) {
  const Product &product = query.product;
  // Every float instruction here fuses or reorders.
  if (!product.isDense() || query.mayBeStreaming ||
      product.kind != vector::CombiningKind::ADD ||
      (query.strictFp && isa<FloatType>(product.accumulator)))
    return;
  std::optional<Multiplier> lanes = Multiplier::find(query, MultiplyAdd::Lanes);
  if (!lanes)
    return;
  std::optional<Multiplier> pairs = Multiplier::find(query, MultiplyAdd::Pairs);
  for (const std::optional<Multiplier> &multiplier : {pairs, lanes})
    if (multiplier && isPrepacked(product, *multiplier))
      return kernels.push_back(
          createTileKernel(*multiplier, product, RhsSource::Prepacked, {}));

  // Pairs repay their shuffles only if each side has some length. A scalar
  // start takes none.
  int64_t shallow = lanes->getQuadDepth() / (product.acc.init.scalar ? 2 : 1);
  if (product.m.is(1) || estimate(product.n) <= lanes->getExpectedLanes() ||
      estimate(product.outerK) * estimate(product.k) <= shallow)
    pairs.reset();
  const Multiplier best = pairs ? *pairs : *lanes;

  // After an earlier kernel, only what is too small for that one is left.
  bool compact =
      !kernels.empty() && !(product.m.isConstant() && product.n.isConstant() &&
                            product.k.isConstant());
  auto upTo = [&](int64_t rows) {
    return KernelOptions{compact ? 0 : rows, compact};
  };
  if (compact)
    lanes = Multiplier::find(query, MultiplyAdd::Lanes, /*onlyNeon=*/false,
                             /*widestGroup=*/1)
                .value_or(*lanes);
  const Operand &rhs = *product.rhs;
  bool isDeep = estimate(product.k) >= 4 * lanes->getQuadDepth();
  if (isDeep && estimate(product.n) * 2 <= lanes->getExpectedLanes())
    return kernels.push_back(createDotKernel(*lanes, upTo(0)));
  if (rhs.isConstant)
    return kernels.push_back(
        createTileKernel(best, product, RhsSource::Constant, upTo(0)));

  if (rhs.nStride.is(1)) {
    if (best.getGroup() == 1 && !compact)
      return kernels.push_back(
          createTileKernel(best, product, RhsSource::RowsOrPacked, upTo(0)));
    // Interleaving in registers pays only if one tile takes all the rows.
    kernels.push_back(createTileKernel(*lanes, product, RhsSource::Rows,
                                       upTo(pairs ? 1 : 4)));
    if (pairs && !compact)
      kernels.push_back(createTileKernel(*pairs, product, RhsSource::Rows,
                                         upTo(tallestIndexedTile)));
  } else if (rhs.kStride.is(1)) {
    kernels.push_back(createDotKernel(*lanes, upTo(pairs ? 1 : mostDotRows)));
    if (pairs && !compact)
      kernels.push_back(createDotKernel(*pairs, upTo(tallestIndexedTile)));
  }
  kernels.push_back(
      createTileKernel(best, product, RhsSource::Packed, upTo(0)));
}
