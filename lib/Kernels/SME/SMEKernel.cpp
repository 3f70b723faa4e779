// Says which SME micro-kernels a product can use.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "SMEKernel.h"

#include "TableDecoder.h"
#include "armature/Target/Requirement.h"
#include "mlir/Support/DebugStringHelper.h"

using namespace armature;
using namespace armature::sme;

namespace {
struct ProductForm {
  StringLiteral operand, sum;
  /// What the outer product needs; vector groups need SME2 as well.
  StringLiteral feature;
  bool mixesSigns = false;
};
} // namespace

constexpr ProductForm forms[] = {
    {"f32", "f32", "sme"},
    {"f64", "f64", "sme-f64f64"},
    {"f16", "f32", "sme"},
    {"bf16", "f32", "sme"},
    {"i8", "i32", "sme", /*mixesSigns=*/true},
    {"i16", "i32", "sme2"},
    {"i16", "i64", "sme-i16i64", /*mixesSigns=*/true},
};

bool armature::hasOuterProduct(const Target &target, bool strictFp,
                               Type operand, Type sum, bool mixesSigns) {
  // Every floating-point outer product fuses its multiply and add.
  if (!target.has(pstateSm1) || !target.has(pstateZa1) ||
      (strictFp && isa<FloatType>(operand)))
    return false;
  return llvm::any_of(forms, [&](const ProductForm &form) {
    return debugString(operand) == form.operand &&
           debugString(sum) == form.sum && target.has(form.feature) &&
           (form.mixesSigns || isa<FloatType>(operand) || !mixesSigns);
  });
}

static bool takesOuterProducts(const KernelQuery &query) {
  const Product &product = query.product;
  Type operand = product.lhs.getElementType();
  return product.isDense() && product.rhs->getElementType() == operand &&
         hasOuterProduct(query.target, query.strictFp, operand,
                         product.accumulator,
                         product.lhs.isUnsigned != product.rhs->isUnsigned);
}

/// Vector groups take the same types, except i16 of mixed signs into i64.
static bool takesGroups(const KernelQuery &query) {
  const Product &product = query.product;
  return takesOuterProducts(query) && query.target.has("sme2") &&
         !(product.accumulator.isInteger(64) &&
           product.lhs.isUnsigned != product.rhs->isUnsigned);
}

template <OuterProducts variant>
static std::unique_ptr<MicroKernel> withTiles(const KernelQuery &query) {
  return takesOuterProducts(query) ? createOuterProductKernel(query, variant)
                                   : nullptr;
}

template <auto create>
static std::unique_ptr<MicroKernel> withGroups(const KernelQuery &query) {
  return takesGroups(query) ? create(query) : nullptr;
}

ArrayRef<Kernel> armature::getSMEKernels() {
  static constexpr Kernel kernels[] = {
      {"sme-outer-products", withTiles<OuterProducts::Plain>},
      {"sme-packed", withTiles<OuterProducts::Packed>},
      {"sme-shared-lines", withTiles<OuterProducts::SharedLines>},
      {"sme-row", withGroups<createRowKernel>},
      {"sme-decoding-row", withGroups<sme::createDecodingRowKernel>},
      {"sme-dots", withGroups<createDotKernel>},
      {"sme-decoding-dots", withGroups<sme::createDecodingDotKernel>},
      {"sme-scaled", createScaledKernel, /*knowsBorders=*/false,
       /*knowsRowScales=*/true}};
  return kernels;
}

std::unique_ptr<Decoder> SMEKernel::createDecoder(KernelBuilder &b,
                                                  const Product &whole,
                                                  Packing::Form form,
                                                  Type element) const {
  if (TableDecoder::takes(unit, whole, form == Packing::KContiguous))
    return std::make_unique<TableDecoder>(b, unit, whole, element);
  return MicroKernel::createDecoder(b, whole, form, element);
}

Work SMEKernel::getDecodingWork(const Product &whole) const {
  bool alongK = whole.encoding->pairs == Encoding::K;
  return TableDecoder::takes(unit, whole, alongK)
             ? TableDecoder::getWork(unit, whole)
             : MicroKernel::getDecodingWork(whole);
}

Packing SMEKernel::packConstant(Index lanes, bool padsWithNegativeZero) const {
  // A panel is as wide as a register block at the greatest vector length. If
  // padding to whole panels would add more than 1/16, one panel is as wide as
  // the operand.
  constexpr int64_t panel = MatrixUnit::tiles * MatrixUnit::maxWords;
  int64_t count = lanes.getConstant();
  bool wastesLittle = llvm::alignTo(count, panel) * 16 <= uint64_t(count) * 17;
  return {Packing::Packed,
          {wastesLittle ? panel : count, unit.kGroup, padsWithNegativeZero}};
}
