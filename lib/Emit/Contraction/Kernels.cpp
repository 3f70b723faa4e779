// Chooses the micro-kernels for a product.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Kernels.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

using Choices = SmallVector<KernelChoice, 1>;

MicroKernels armature::listKernels(const KernelQuery &query) {
  MicroKernels kernels;
  addSMEKernels(query, kernels);
  bool hasMatrixUnit = !kernels.empty();
  addAArch64Kernels(query, kernels);
  addWindowKernels(query, kernels);
  addMVEKernels(query, kernels);
  // They take only single rows, so the others must not know of them.
  for (auto create : {createDecodingKernel, createDecodingDotKernel})
    if (auto decoding = hasMatrixUnit ? nullptr : create(query))
      kernels.insert(kernels.begin(), std::move(decoding));
  return kernels;
}

/// Stands for a stride of a copy, which depends on the size of the block.
constexpr int64_t apart = std::numeric_limits<int32_t>::max();

/// `product` as it is once its operands are copied as `element`.
/// Constants stay narrow in memory, as their author meant.
static Product widen(Product product, Type element) {
  for (Operand *operand : {&product.lhs, &*product.rhs}) {
    if (operand->getElementType() == element)
      continue;
    operand->base.element = element;
    // Once extended, elements read rightly as signed. Codes are yet to be.
    if (operand == &product.lhs || !product.encoding)
      operand->isUnsigned = false;
    operand->isConstant = false;
    operand->isConverted = true;
    operand->outerKAxes = Axes(Index(apart));
    bool alongColumns = operand->nStride.is(1);
    operand->kStride = alongColumns ? apart : 1;
    if (operand == &product.lhs)
      operand->mAxes = Axes(Index(apart));
    else if (!alongColumns)
      operand->nStride = apart;
  }
  return product;
}

/// Most kernels read a decoded copy of quantised weights. That is contiguous
/// along the same axis as the codes, but shares none of their other strides, so
/// a kernel must not be chosen for those.
static void describeDecoded(Product &product) {
  Operand &weights = *product.rhs;
  weights.base.element = product.encoding->getElementType();
  weights.isConstant = false;
  weights.isConverted = true;
  // An axis of one element counts as contiguous, but a copy has only one such.
  bool alongColumns =
      weights.nStride.is(1) && !(weights.kStride.is(1) && product.n.is(1));
  if (alongColumns || !weights.kStride.is(1))
    weights.kStride = apart;
  if (!alongColumns)
    weights.nStride = apart;
}

/// 16 bits, if both integer operands fit them and the sum is wider.
static Type getCommonOperandType(const Product &product) {
  auto halves = IntegerType::get(product.accumulator.getContext(), 16);
  auto fits = [&](const Operand &operand) {
    return operand.getElementType().isInteger(8) ||
           (operand.getElementType() == halves && !operand.isUnsigned);
  };
  bool decodesUnsigned = product.encoding && product.rhs->isUnsigned;
  return fits(product.lhs) && fits(*product.rhs) && !decodesUnsigned &&
                 product.accumulator.isInteger() &&
                 getByteSize(product.accumulator) > 2
             ? halves
             : nullptr;
}

/// An operand that changes type, or is encoded, is converted as it is copied.
static void copyIfConverted(Packing &packing, const Operand &stored,
                            const Operand &taken, bool isEncoded = false) {
  if (packing.form == Packing::InPlace &&
      (isEncoded || stored.getElementType() != taken.getElementType()))
    packing.form =
        taken.kStride.is(1) ? Packing::KContiguous : Packing::LanesContiguous;
}

static Choices listChoices(ContractionOp op, const Target &target,
                           Product product) {
  if (product.encoding)
    describeDecoded(product);
  auto ask = [&](const Product &about) {
    return KernelQuery{target, getOptions(op).strictFp, about,
                       sme::getMode(op) != sme::Mode::NonStreaming};
  };
  Choices choices;
  auto add = [&](std::unique_ptr<MicroKernel> kernel, const Product &taken) {
    Packings packings = kernel->getPackings(taken);
    copyIfConverted(packings.lhs, product.lhs, taken.lhs);
    if (product.rhs)
      copyIfConverted(packings.rhs, *product.rhs, *taken.rhs,
                      product.encoding.has_value());
    choices.push_back({std::move(kernel), taken, packings, Value()});
  };

  MicroKernels kernels;
  if (op->hasAttr(narrowStretchesAttrName))
    kernels = listStretchKernels(ask(product));
  if (kernels.empty())
    kernels = listKernels(ask(product));
  for (auto &kernel : kernels)
    add(std::move(kernel), product);
  auto yields = [](const KernelChoice &choice) {
    return choice.kernel->yieldsToWidened();
  };
  auto addWidened = [&](Type element) {
    Product wide = widen(product, element);
    for (auto &kernel : listKernels(ask(wide)))
      add(std::move(kernel), wide);
  };
  if (choices.empty() && product.isDense())
    if (Type common = getCommonOperandType(product))
      addWidened(common);
  if (llvm::all_of(choices, yields) && product.isDense())
    addWidened(product.accumulator);
  add(createPortableKernel(ask(product)), product);
  return choices;
}

static bool readsAlike(const Packing &a, const Packing &b) {
  bool packed = a.form == Packing::Packed;
  return packed == (b.form == Packing::Packed) &&
         (!packed || a.layout == b.layout);
}

/// Weights are stored once, so only kernels that read them as the likeliest one
/// does can be alternatives to it.
static void keepOneLayout(KernelBuilder &b, Choices &choices) {
  const KernelChoice *likeliest =
      llvm::find_if(choices, [&](const KernelChoice &choice) {
        Product guess = choice.product;
        for (Index *size : {&guess.m, &guess.n, &guess.outerK, &guess.k})
          *size = estimate(*size);
        Value preferred = choice.kernel->isPreferred(b, guess);
        return !preferred || !matchPattern(preferred, m_Zero());
      });
  Packings kept = likeliest->packings;
  llvm::erase_if(choices, [&](const KernelChoice &choice) {
    return !readsAlike(choice.packings.lhs, kept.lhs) ||
           !readsAlike(choice.packings.rhs, kept.rhs);
  });
}

FailureOr<Choices> armature::chooseKernels(KernelBuilder &b, ContractionOp op,
                                           const Target &target,
                                           const Product &product) {
  Choices all = listChoices(op, target, product);
  Choices chosen;
  if (std::optional<StringRef> name = op.getKernel()) {
    auto names = llvm::map_to_vector(all, [](const KernelChoice &choice) {
      return choice.kernel->getName();
    });
    auto *named = llvm::find(names, *name);
    if (named == names.end())
      return emitError(op.getLoc(), "no kernel '")
             << *name << "' computes this on " << target.cpu
             << "; these do: " << llvm::join(names, ", ");
    KernelChoice &forced =
        chosen.emplace_back(std::move(all[named - names.begin()]));
    forced.condition = forced.kernel->fitsSizes(b, forced.product);
    if (forced.condition)
      chosen.push_back(std::move(all.back()));
    return chosen;
  }

  keepOneLayout(b, all);
  for (KernelChoice &choice : all) {
    Value preferred = choice.kernel->isPreferred(b, choice.product);
    bool last = &choice == &all.back() || !preferred ||
                matchPattern(preferred, m_One());
    if (!last && matchPattern(preferred, m_Zero()))
      continue;
    choice.condition = last ? Value() : preferred;
    chosen.push_back(std::move(choice));
    if (last)
      break;
  }
  return chosen;
}
