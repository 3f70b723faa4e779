// The registry's entries for SVE and NEON, and what each can compute.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"

using namespace armature;
using namespace armature::aarch64;

/// Whether `operand` lies as [K / kGroup][line][kGroup], for `lines` rows or
/// columns that are `laneStride` apart.
static bool isPanel(const Product &product, const Operand &operand,
                    int64_t lines, Index laneStride, int64_t kGroup) {
  if (lines > 1 && !laneStride.is(kGroup))
    return false;
  if (kGroup == 1)
    return product.outerK.is(1) && operand.kStride.is(lines);
  // The driver may call either of the two reduced dimensions K.
  Axes::Axis inner{product.k, operand.kStride};
  Axes::Axis outer{product.outerK, operand.outerKAxes.getStride()};
  if (!product.rhs->kStride.is(1))
    std::swap(inner, outer);
  return operand.outerKAxes.isLinear() && inner.size.is(kGroup) &&
         inner.stride.is(1) && outer.stride.is(lines * kGroup);
}

/// Whether both operands lie just as one tile reads them.
static bool isPrepacked(const Product &product, const Multiplier &multiplier) {
  int64_t rows = product.m.getConstantOr(0);
  int64_t columns = product.n.getConstantOr(0);
  int64_t kGroup = multiplier.getKGroup();
  bool fillsQuads = rows % multiplier.getQuadSteps() == 0 ||
                    (rows == 1 && !multiplier.isMMLA());
  return rows > 0 && rows <= tallestIndexedTile && fillsQuads &&
         llvm::isPowerOf2_64(columns) &&
         columns >= multiplier.getLeastLanes() &&
         product.lhs.mAxes.isLinear() &&
         isPanel(product, product.lhs, rows, product.lhs.mAxes.getStride(),
                 kGroup) &&
         isPanel(product, *product.rhs, columns, product.rhs->nStride, kGroup);
}

/// Without a `source`, it is a dot kernel.
static std::unique_ptr<MicroKernel> configure(const KernelQuery &query,
                                              bool isSVE,
                                              std::optional<RhsSource> source,
                                              MultiplyAdd::Form form) {
  const Product &product = query.product;
  // Every float instruction here fuses or reorders.
  if (!product.isDense() || query.mayBeStreaming ||
      product.kind != vector::CombiningKind::ADD ||
      (query.strictFp && isa<FloatType>(product.accumulator)))
    return nullptr;
  // A core's SVE is no slower than its NEON, which is left the types that SVE
  // lacks, and the rescales that only SVE2 has instructions for.
  Block *epilogue = product.acc.epilogue.body;
  bool favoursNeon = !query.target.has("sve2") && epilogue &&
                     !epilogue->getOps<tosa::ApplyScaleOp>().empty();
  const Operand &rhs = *product.rhs;
  // The dot kernel widens columns of f16, such as cached keys, as it loads
  // them.
  Product loaded = product;
  if (!source && !product.encoding && product.lhs.getElementType().isF32() &&
      rhs.getElementType().isF16() && rhs.kStride.is(1))
    loaded.rhs->base.element = product.lhs.getElementType();
  KernelQuery asLoaded{query.target, query.strictFp, loaded,
                       query.mayBeStreaming};
  std::optional<Multiplier> multiplier =
      Multiplier::find(asLoaded, form, isSVE);
  if (!multiplier || (!isSVE && !favoursNeon &&
                      Multiplier::find(asLoaded, form, /*isSVE=*/true)))
    return nullptr;
  if (!source)
    return createDotKernel(*multiplier, product);
  if (source == RhsSource::PackedAtRunTime && rhs.isConstant)
    source = RhsSource::Constant;
  if ((source == RhsSource::Prepacked && !isPrepacked(product, *multiplier)) ||
      (source == RhsSource::Rows && (!rhs.nStride.is(1) || rhs.isConstant)))
    return nullptr;
  return createTileKernel(*multiplier, query, *source);
}

template <bool isSVE, RhsSource source,
          MultiplyAdd::Form form = MultiplyAdd::Lanes>
static std::unique_ptr<MicroKernel> tiles(const KernelQuery &query) {
  // The inner K of prepacked tiles decides their form.
  if (source == RhsSource::Prepacked)
    if (auto kernel = configure(query, isSVE, source, MultiplyAdd::MMLA))
      return kernel;
  return configure(query, isSVE, source, form);
}

template <bool isSVE, MultiplyAdd::Form form = MultiplyAdd::Lanes>
static std::unique_ptr<MicroKernel> dots(const KernelQuery &query) {
  return configure(query, isSVE, std::nullopt, form);
}

template <MultiplyAdd::Form form = MultiplyAdd::Lanes, bool hasPanels = false>
static constexpr Kernel scaled(StringLiteral name) {
  auto configure = [](const KernelQuery &query) {
    return createScaledKernel(query, form, hasPanels);
  };
  return {name, configure, /*knowsBorders=*/false, /*knowsRowScales=*/true};
}

ArrayRef<Kernel> armature::getAArch64Kernels() {
  constexpr bool sve = true, neon = false;
  constexpr MultiplyAdd::Form mmla = MultiplyAdd::MMLA;
  static constexpr Kernel kernels[] = {
      {"sve-prepacked", tiles<sve, RhsSource::Prepacked>},
      {"sve-tiles", tiles<sve, RhsSource::PackedAtRunTime>},
      {"sve-mmla", tiles<sve, RhsSource::PackedAtRunTime, mmla>},
      {"sve-unpacked", tiles<sve, RhsSource::Rows>},
      {"sve-unpacked-mmla", tiles<sve, RhsSource::Rows, mmla>},
      {"sve-dots", dots<sve>},
      {"sve-dots-mmla", dots<sve, mmla>},
      {"neon-prepacked", tiles<neon, RhsSource::Prepacked>},
      {"neon-tiles", tiles<neon, RhsSource::PackedAtRunTime>},
      {"neon-mmla", tiles<neon, RhsSource::PackedAtRunTime, mmla>},
      {"neon-unpacked", tiles<neon, RhsSource::Rows>},
      {"neon-unpacked-mmla", tiles<neon, RhsSource::Rows, mmla>},
      {"neon-dots", dots<neon>},
      {"neon-dots-mmla", dots<neon, mmla>},
      scaled("neon-scaled"),
      scaled<mmla>("neon-scaled-mmla"),
      scaled<mmla, /*hasPanels=*/true>("neon-scaled-panels")};
  return kernels;
}
