// Lists the plans of a contraction: each kernel of the registry, for each type
// that the operands could be converted to and each place for the epilogue.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Select/Planner.h"

#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Scratch.h"
#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Input/Signature.h"
#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Kernels/Preferences.h"
#include "armature/Target/Requirement.h"
#include "mlir/Dialect/Math/IR/Math.h"

using namespace armature;

/// Stands for a stride of a copy, which depends on the size of the block.
constexpr int64_t apart = std::numeric_limits<int32_t>::max();

constexpr int64_t pageBytes = 4096;

/// Blocks of a dynamic size are chosen as if it were large. If it has a bound,
/// as the filled part of a cache has, scratch need only hold both operands.
static int64_t getUsefulRoom(KernelBuilder &b, const Product &product,
                             Operation *op) {
  constexpr uint64_t widestPanel = 64;
  std::array sizes = {product.m, product.n, product.outerK, product.k};
  if (llvm::all_of(sizes, std::mem_fn(&Index::isConstant)))
    return INT64_MAX;
  auto most = llvm::map_to_vector(sizes, [&](Index size) {
    return getUpperBound(b.get(size), op).value_or(INT32_MAX);
  });
  double bytes = double(llvm::alignTo(most[0], widestPanel) +
                        llvm::alignTo(most[1], widestPanel)) *
                 double(most[2]) * double(llvm::alignTo(most[3], widestPanel)) *
                 double(getByteSize(product.accumulator));
  return bytes < INT32_MAX ? int64_t(bytes) : INT64_MAX;
}

/// `product` as it is once its operands are copied as `element`.
/// Constants stay narrow in memory, as their author meant.
static Product widen(Product product, Type element) {
  for (Operand *operand : {&product.lhs, &*product.rhs}) {
    if (operand->getElementType() == element)
      continue;
    operand->base.element = element;
    operand->outerKAxes = Axes(Index(apart));
    // Some kernels read codes where they lie, so the rest of what
    // `describeDecoded` says must stand.
    if (operand != &product.lhs && product.encoding)
      continue;
    // Once extended, elements read rightly as signed.
    operand->isUnsigned = false;
    operand->isConstant = false;
    operand->isConverted = true;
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

PlanAttr armature::getRequestedPlan(ContractionOp op) {
  if (auto plan = op->getAttrOfType<PlanAttr>(planAttrName))
    return plan;
  return op.getKernel() ? PlanAttr::get(op.getKernelAttr()) : nullptr;
}

PlanAttr Plan::getAttr() const {
  Builder builder(whole.accumulator.getContext());
  // Of two types it is the narrower, which tells this from a plan that widens.
  Type operands = whole.lhs.getElementType();
  if (whole.rhs &&
      (operands == whole.accumulator ||
       getByteSize(whole.rhs->getElementType()) < getByteSize(operands)))
    operands = whole.rhs->getElementType();
  Tile tile = kernel->getTile();
  const std::optional<PaddedBand> &band = arrangement.band;
  return PlanAttr::get(
      builder.getContext(), builder.getStringAttr(kernelName),
      builder.getStringAttr(kernel->usesMatrixUnit()
                                ? "SME"
                                : kernel->getUnit().getTraits().name),
      operands, sumsInStretches ? builder.getF16Type() : whole.accumulator,
      builder.getDenseI64ArrayAttr({tile.m, tile.n}),
      builder.getDenseI64ArrayAttr(
          {blocks.sizes.m, blocks.sizes.n, blocks.sizes.k, blocks.lhsRows}),
      builder.getStringAttr(blocks.packings.lhs.getName()),
      builder.getStringAttr(blocks.packings.rhs.getName()),
      builder.getStringAttr(!band                   ? "none"
                            : band->deinterleaves() ? "deinterleaved"
                                                    : "padded"),
      builder.getStringAttr(separatesEpilogue ? "separate" : "fused"));
}

int64_t Plan::countStackPages(Operation *op) const {
  bool isProbed =
      !op->getParentOfType<FunctionOpInterface>()->hasAttr(workspaceAttrName) &&
      !kernel->getUnit().getTarget().isMProfile();
  return isProbed ? blocks.getScratchBytes() / pageBytes : 0;
}

/// Whether `plan` says all that `request` does, blocks aside.
static bool agrees(PlanAttr plan, PlanAttr request) {
  auto same = [&](auto get) {
    return !(request.*get)() || (request.*get)() == (plan.*get)();
  };
  return same(&PlanAttr::getKernel) && same(&PlanAttr::getUnit) &&
         same(&PlanAttr::getOperands) && same(&PlanAttr::getSums) &&
         same(&PlanAttr::getTile) && same(&PlanAttr::getLhs) &&
         same(&PlanAttr::getRhs) && same(&PlanAttr::getBand) &&
         same(&PlanAttr::getEpilogue);
}

Planner::Planner(ContractionOp op, ConstantPacker &constants)
    : op(op), constants(constants), target(*findTarget(op)),
      b(isa<PlannedOp>(op->getParentOp()) ? op->getParentOp() : op) {
  b.setListener(this);
}

Planner::~Planner() {
  for (Operation *unused : llvm::reverse(created))
    if (isOpTriviallyDead(unused))
      unused->erase();
}

LogicalResult Planner::checkOp() {
  if (!op.hasPureBufferSemantics())
    return op.emitOpError("must be bufferized before it is planned");
  std::unique_ptr<VectorUnit> unit = VectorUnit::create(target);
  SmallVector<Type> operands = {getElementTypeOrSelf(op.getLhs())};
  if (op.getRhs())
    operands.push_back(op.getRhsElementType());
  if (unit && (!op.isEncoded() || canDecode(*unit, op.getDecode().front())) &&
      canContract(*unit, operands, op.getAccumulatorType()) &&
      canHoldInVectors(*unit, op.getBody()->getArgumentTypes()) &&
      canHoldInVectors(*unit, getElementTypeOrSelf(op.getOutput())) &&
      canVectorizeBody(*unit, *op.getBody()))
    return success();
  return op.emitOpError("has types or ops that the vectors of ")
         << target.cpu << " cannot take";
}

static void markConstants(Batches &batches, ConstantPacker &constants) {
  Product &product = batches.product;
  product.lhs.isConstant =
      !product.border && constants.canPack(batches, Side::Left);
  if (product.rhs)
    (product.encoding ? product.encoding->hasConstantCodes
                      : product.rhs->isConstant) =
        constants.canPack(batches, Side::Right);
}

static bool hasRowScales(const Product &product) {
  return product.encoding && product.encoding->hasRowScales();
}

/// False if `product` has row scales, and no kernel for them.
static bool takesRowScales(ContractionOp op, Product product) {
  if (!hasRowScales(product))
    return true;
  describeDecoded(product);
  KernelQuery query{*findTarget(op), getOptions(op).strictFp, product,
                    sme::getMode(op) != sme::Mode::NonStreaming};
  return llvm::any_of(getKernels(), [&](const Kernel &entry) {
    return entry.knowsRowScales && entry.configure(query);
  });
}

/// Null if the op cannot have such a band, as plans name it.
const Arrangement *Planner::arrange(StringRef bandName) {
  if (bandName == "padded" && !op.getPadding())
    return nullptr;
  bool deinterleaves = bandName == "deinterleaved";
  Nest nest(b, op);
  // With a cache, a band is a few times its first level: enough pixels for a
  // product's blocks, and small beside the tensors. Without one, it takes a
  // share of the scratch.
  int64_t scratchBytes = getScratchBytes(op);
  int64_t cache = target.getTuning().l1Bytes;
  int64_t bandBytes =
      cache ? cache * (op.getRhs() ? 4 : 1) : scratchBytes * 2 / 7;
  if (deinterleaves && !PaddedBand::canDeinterleave(b, nest, bandBytes))
    return nullptr;
  int64_t room = getScratchRoom(op);
  std::optional<PaddedBand> band;
  if (bandName != "none") {
    scratchBytes -= cache ? 0 : bandBytes;
    int64_t share = isDenseProduct(op) && !deinterleaves ? room / 2 : room;
    if (!deinterleaves || PaddedBand::canDeinterleave(b, nest, share))
      bandBytes = std::min(bandBytes, share);
    band.emplace(b, nest, bandBytes, deinterleaves);
    auto type = cast<MemRefType>(nest.buffers[0].getType());
    room -= std::min<int64_t>(room, getStaticBytes(type, op));
  }
  std::optional<Batches> batches = op.getPadding() && !band
                                       ? findBorderedProduct(b, nest)
                                       : findProduct(b, nest);
  if (!batches)
    return nullptr;
  markConstants(*batches, constants);
  // Other kernels take one row at a time, whose scale is a plain parameter.
  if (!takesRowScales(op, batches->product)) {
    size_t scales = op.getNumFactorOperands() - 1;
    llvm::erase_if(nest.dimensions, [&](const Dimension &d) {
      bool isRow = !d.isReduced && d.strides[1].is(0) && !d.strides[0].is(0) &&
                   !d.strides[scales].is(0);
      if (isRow)
        nest.outer.push_back(d);
      return isRow;
    });
    markConstants(batches.emplace(findProduct(b, nest)), constants);
  }
  if (std::optional<Operand> &rhs = batches->product.rhs;
      op->hasAttr(nibblesAttrName) && rhs && rhs->isConstant)
    rhs->fitsNibbles = constants.fitsNibbles(*batches);
  room = std::min(room, getUsefulRoom(b, batches->product, op));
  return &arrangements.emplace_back(
      Arrangement{band, nest.outer.size(), *batches, scratchBytes, room});
}

/// Whether the epilogue has a math function, whose constants would take the
/// registers that a window's weights could stay in.
static bool crowdsWindow(const Product &product, const Target &target) {
  return !product.isDense() && !target.isMProfile() &&
         llvm::any_of(*product.acc.epilogue.body, [](Operation &step) {
           return isa<math::MathDialect>(step.getDialect());
         });
}

/// The bytes in which the sums would wait for an epilogue that runs afterwards,
/// as an op of its own; or nothing if it cannot.
std::optional<int64_t>
Planner::getSeparateEpilogueBytes(const Arrangement &arrangement) {
  const Product &product = arrangement.batches.product;
  if (!product.acc.epilogue.body ||
      !(target.has(pstateSm1) || crowdsWindow(product, target)) ||
      sme::getMode(op) != sme::Mode::NonStreaming)
    return std::nullopt;
  // A linalg op takes its sizes from its operands.
  size_t count = op.getExtras().size() + 1;
  for (auto [operand, map] :
       llvm::zip_equal(op.getMappedOperands().take_back(count),
                       op.getIndexingMaps().getValue().take_back(count)))
    for (auto [index, size] :
         llvm::zip_equal(cast<AffineMapAttr>(map).getValue().getResults(),
                         cast<MemRefType>(operand.getType()).getShape()))
      if (auto dimension = dyn_cast<AffineDimExpr>(index);
          dimension ? op.getStaticSizes()[dimension.getPosition()] != size
                    : index != 0)
        return std::nullopt;
  if (outputHoldsPartialSums(product))
    return 0;
  // The buffer must have the output's strides, which the kernel was chosen for.
  auto type = cast<MemRefType>(op.getOutput().getType());
  if (!type.hasStaticShape() || !type.getLayout().isIdentity())
    return std::nullopt;
  int64_t bytes = type.getNumElements() * getByteSize(product.accumulator);
  return bytes <= std::min(arrangement.scratchBytes, arrangement.roomBytes) / 2
             ? std::optional(bytes)
             : std::nullopt;
}

void Planner::addBlocked(PlanAttr request, Plan plan, int64_t scratchBytes) {
  if (request && !agrees(plan.getAttr(), request))
    return;
  CacheBlocks &blocks = plan.blocks;
  if (request && request.getBlocks()) {
    ArrayRef<int64_t> sizes = request.getBlocks();
    blocks.force({sizes[0], sizes[1], sizes[2]}, sizes[3]);
    // A small limit may leave even the smallest blocks over it.
    if (blocks.getScratchBytes() > scratchBytes) {
      CacheBlocks least = blocks;
      least.choose(scratchBytes);
      if (blocks.getScratchBytes() > least.getScratchBytes()) {
        exceededScratch = scratchBytes;
        return;
      }
    }
    plans.push_back(plan);
    return;
  }

  blocks.choose(std::min(scratchBytes, plan.arrangement.roomBytes));
  plans.push_back(plan);
  const Product &whole = plan.whole;
  if (llvm::all_of(ArrayRef({whole.m, whole.n, whole.outerK, whole.k}),
                   [](Index size) { return size.isConstant(); }))
    return;
  // Dynamic sizes may turn out too small to repay the loops over blocks, or the
  // probes of many pages of stack. Half of `fewStackPages` is safely few.
  bool hasManyPages = plan.countStackPages(op) > fewStackPages;
  blocks.force({}, 0);
  if (blocks.getScratchBytes() > scratchBytes && hasManyPages &&
      !plan.kernel->usesMatrixUnit())
    blocks.choose(fewStackPages / 2 * pageBytes);
  if (blocks.getScratchBytes() <= scratchBytes &&
      plan.getAttr() != plans.back().getAttr())
    plans.push_back(plan);
}

void Planner::addPlans(PlanAttr request, const Arrangement &arrangement,
                       const Product &whole, bool separatesEpilogue) {
  int64_t scratchBytes =
      arrangement.scratchBytes -
      (separatesEpilogue ? *getSeparateEpilogueBytes(arrangement) : 0);
  const Product &stored = arrangement.batches.product;
  bool isWidened =
      whole.lhs.isConverted ||
      (whole.rhs && whole.rhs->getElementType() !=
                        (stored.encoding ? stored.encoding->getElementType()
                                         : stored.rhs->getElementType()));
  KernelQuery query{target, getOptions(op).strictFp, whole,
                    sme::getMode(op) != sme::Mode::NonStreaming, scratchBytes};
  for (const Kernel &entry : getKernels()) {
    // The portable kernel converts in its own loop.
    if ((request && request.getKernel() != entry.name) ||
        (isWidened && entry.name == portableKernelName) ||
        (whole.border && !entry.knowsBorders) ||
        (hasRowScales(whole) && !entry.knowsRowScales))
      continue;
    for (bool inStretches : {true, false}) {
      if (inStretches && (isWidened || !op->hasAttr(narrowStretchesAttrName)))
        continue;
      SmallVector<Tile> tiles = {Tile()};
      for (size_t i = 0; i < tiles.size(); ++i) {
        query.tile = tiles[i];
        auto configure = [&](int64_t room) {
          query.scratchBytes = std::min(scratchBytes, room);
          return inStretches ? configureInStretches(entry, query)
                             : entry.configure(query);
        };
        // A kernel leaves half of its scratch for copies, which few plans make.
        std::shared_ptr<MicroKernel> kernel =
            configure(2 * arrangement.roomBytes);
        if (kernel && arrangement.roomBytes < scratchBytes &&
            CacheBlocks(*kernel, stored, whole).getScratchBytes() >
                arrangement.roomBytes)
          kernel = configure(arrangement.roomBytes);
        // No other kernel is slower at an epilogue than a pass of the core.
        if (!kernel || (separatesEpilogue && !kernel->usesMatrixUnit() &&
                        !crowdsWindow(stored, target)))
          continue;
        if (i == 0)
          llvm::append_range(tiles, kernel->getOtherTiles());
        addBlocked(request,
                   {arrangement, entry.name, whole, kernel,
                    CacheBlocks(*kernel, stored, whole), inStretches,
                    separatesEpilogue},
                   scratchBytes);
      }
    }
  }
}

void Planner::addPlans(PlanAttr request) {
  for (StringRef band : {"none", "padded", "deinterleaved"}) {
    if (request && request.getBand() && request.getBand() != band)
      continue;
    const Arrangement *arrangement = arrange(band);
    if (!arrangement)
      continue;
    Product product = arrangement->batches.product;
    if (product.encoding)
      describeDecoded(product);
    SmallVector<Product, 0> forms = {product};
    if (product.isDense())
      for (Type element : {getCommonOperandType(product), product.accumulator})
        if (element && (product.lhs.getElementType() != element ||
                        product.rhs->getElementType() != element))
          forms.push_back(widen(product, element));
    for (Product &form : forms) {
      addPlans(request, *arrangement, products.emplace_back(form),
               /*separatesEpilogue=*/false);
      if (!getSeparateEpilogueBytes(*arrangement))
        continue;
      Epilogue &epilogue = form.acc.epilogue;
      epilogue = {nullptr, {}, epilogue.output};
      epilogue.output.base.element = form.accumulator;
      addPlans(request, *arrangement, products.emplace_back(form),
               /*separatesEpilogue=*/true);
    }
  }
}

Plan *Planner::readPlan() {
  if (failed(checkOp()))
    return nullptr;
  PlanAttr request = getRequestedPlan(op);
  if (request)
    addPlans(request);
  if (plans.size() == 1 && plans.front().getAttr() == request)
    return &plans.front();
  if (request && plans.empty())
    (void)reportNoPlan(request);
  else
    op.emitOpError("needs a complete plan; run --armature-select-plans first");
  return nullptr;
}
