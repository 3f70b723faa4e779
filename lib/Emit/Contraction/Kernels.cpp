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

/// `product` as it is once its factors are copied as `element`.
/// Constants stay narrow in memory, as their author meant.
static Product widen(Product product, Type element) {
  for (Factor *factor : {&product.lhs, &*product.rhs}) {
    if (factor->getElementType() == element)
      continue;
    factor->base.element = element;
    // Once extended, elements read rightly as signed. Codes are yet to be.
    if (factor == &product.lhs || !product.encoding)
      factor->isUnsigned = false;
    factor->isConstant = false;
    factor->isConverted = true;
    factor->runs = Axes(Index(apart));
    bool alongColumns = factor->columnStride.is(1);
    factor->depthStride = alongColumns ? apart : 1;
    if (factor == &product.lhs)
      factor->rows = Axes(Index(apart));
    else if (!alongColumns)
      factor->columnStride = apart;
  }
  return product;
}

/// Most kernels read a decoded copy of quantised weights. That is contiguous
/// along the same axis as the codes, but shares none of their other strides, so
/// a kernel must not be chosen for those.
static void describeDecoded(Product &product) {
  Factor &weights = *product.rhs;
  weights.base.element = product.encoding->getElementType();
  weights.isConstant = false;
  weights.isConverted = true;
  // An axis of one element counts as contiguous, but a copy has only one such.
  bool alongColumns = weights.columnStride.is(1) &&
                      !(weights.depthStride.is(1) && product.columns.is(1));
  if (alongColumns || !weights.depthStride.is(1))
    weights.depthStride = apart;
  if (!alongColumns)
    weights.columnStride = apart;
}

/// 16 bits, if both integer factors fit them and the sum is wider.
static Type getCommonFactorType(const Product &product) {
  auto halves = IntegerType::get(product.accumulator.getContext(), 16);
  auto fits = [&](const Factor &factor) {
    return factor.getElementType().isInteger(8) ||
           (factor.getElementType() == halves && !factor.isUnsigned);
  };
  bool decodesUnsigned = product.encoding && product.rhs->isUnsigned;
  return fits(product.lhs) && fits(*product.rhs) && !decodesUnsigned &&
                 product.accumulator.isInteger() &&
                 getByteSize(product.accumulator) > 2
             ? halves
             : nullptr;
}

/// A factor that changes type, or is encoded, is converted as it is copied.
static void copyIfConverted(Presentation &presentation, const Factor &stored,
                            const Factor &taken, bool isEncoded = false) {
  if (presentation.form == Presentation::InPlace &&
      (isEncoded || stored.getElementType() != taken.getElementType()))
    presentation.form = taken.depthStride.is(1) ? Presentation::DepthContiguous
                                                : Presentation::LanesContiguous;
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
    Presentations presentations = kernel->getPresentations(taken);
    copyIfConverted(presentations.lhs, product.lhs, taken.lhs);
    if (product.rhs)
      copyIfConverted(presentations.rhs, *product.rhs, *taken.rhs,
                      product.encoding.has_value());
    choices.push_back({std::move(kernel), taken, presentations, Value()});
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
    if (Type common = getCommonFactorType(product))
      addWidened(common);
  if (llvm::all_of(choices, yields) && product.isDense())
    addWidened(product.accumulator);
  add(createPortableKernel(ask(product)), product);
  return choices;
}

static bool readsAlike(const Presentation &a, const Presentation &b) {
  bool packed = a.form == Presentation::Packed;
  return packed == (b.form == Presentation::Packed) &&
         (!packed || a.layout == b.layout);
}

/// Weights are stored once, so only kernels that read them as the likeliest one
/// does can be alternatives to it.
static void keepOneLayout(KernelBuilder &b, Choices &choices) {
  const KernelChoice *likeliest =
      llvm::find_if(choices, [&](const KernelChoice &choice) {
        Product guess = choice.product;
        for (Index *size :
             {&guess.rows, &guess.columns, &guess.runs, &guess.depth})
          *size = estimate(*size);
        Value preferred = choice.kernel->isPreferred(b, guess);
        return !preferred || !matchPattern(preferred, m_Zero());
      });
  Presentations kept = likeliest->presentations;
  llvm::erase_if(choices, [&](const KernelChoice &choice) {
    return !readsAlike(choice.presentations.lhs, kept.lhs) ||
           !readsAlike(choice.presentations.rhs, kept.rhs);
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
