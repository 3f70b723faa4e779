// The registry's entries for SVE and NEON, and what each can compute.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"

#include "Panels.h"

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

namespace {
enum class Method { Prepacked, Packed, Unpacked, Dots };
} // namespace

static std::unique_ptr<MicroKernel> configure(const KernelQuery &query,
                                              bool isSVE, Method method,
                                              MultiplyAdd::Form form) {
  const Product &product = query.product;
  // Every float instruction here fuses or reorders.
  if (!product.isDense() || query.mayBeStreaming ||
      product.kind != vector::CombiningKind::ADD ||
      (query.strictFp && isa<FloatType>(product.accumulator)))
    return nullptr;
  // A core's SVE is no slower than its NEON, which is left the types that SVE
  // lacks.
  std::optional<Multiplier> multiplier = Multiplier::find(query, form, isSVE);
  if (!multiplier || (!isSVE && Multiplier::find(query, form, /*isSVE=*/true)))
    return nullptr;
  const Operand &rhs = *product.rhs;
  switch (method) {
  case Method::Prepacked:
    if (!isPrepacked(product, *multiplier))
      return nullptr;
    return createTileKernel(*multiplier, query, RhsSource::Prepacked);
  case Method::Packed:
    return createTileKernel(*multiplier, query,
                            rhs.isConstant ? RhsSource::Constant
                                           : RhsSource::PackedAtRunTime);
  case Method::Unpacked:
    return rhs.nStride.is(1) && !rhs.isConstant
               ? createTileKernel(*multiplier, query, RhsSource::Rows)
               : nullptr;
  case Method::Dots:
    return createDotKernel(*multiplier, product);
  }
  llvm_unreachable("unknown method");
}

template <bool isSVE, Method method,
          MultiplyAdd::Form form = MultiplyAdd::Lanes>
static std::unique_ptr<MicroKernel> create(const KernelQuery &query) {
  // The inner K of prepacked tiles decides their form.
  if (method == Method::Prepacked)
    if (auto kernel = configure(query, isSVE, method, MultiplyAdd::MMLA))
      return kernel;
  return configure(query, isSVE, method, form);
}

ArrayRef<Kernel> armature::getAArch64Kernels() {
  constexpr bool sve = true, neon = false;
  constexpr MultiplyAdd::Form mmla = MultiplyAdd::MMLA;
  static constexpr Kernel kernels[] = {
      {"sve-prepacked", create<sve, Method::Prepacked>},
      {"sve-tiles", create<sve, Method::Packed>},
      {"sve-mmla", create<sve, Method::Packed, mmla>},
      {"sve-unpacked", create<sve, Method::Unpacked>},
      {"sve-unpacked-mmla", create<sve, Method::Unpacked, mmla>},
      {"sve-dots", create<sve, Method::Dots>},
      {"sve-dots-mmla", create<sve, Method::Dots, mmla>},
      {"neon-prepacked", create<neon, Method::Prepacked>},
      {"neon-tiles", create<neon, Method::Packed>},
      {"neon-mmla", create<neon, Method::Packed, mmla>},
      {"neon-unpacked", create<neon, Method::Unpacked>},
      {"neon-unpacked-mmla", create<neon, Method::Unpacked, mmla>},
      {"neon-dots", create<neon, Method::Dots>},
      {"neon-dots-mmla", create<neon, Method::Dots, mmla>}};
  return kernels;
}
