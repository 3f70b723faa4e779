// Stores a compilation's target and options on its module, and reads them back.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"

#include "armature/Dialect/Armature/IR/ScheduleAttr.h"
#include "mlir/Dialect/DLTI/DLTI.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/DialectImplementation.h"
#include "llvm/ADT/TypeSwitch.h"

#define GET_ATTRDEF_CLASSES
#include "armature/Dialect/Armature/IR/AllAttrs.cpp.inc"

using namespace armature;

void ArmatureDialect::registerAttributes() {
  addAttributes<
#define GET_ATTRDEF_LIST
#include "armature/Dialect/Armature/IR/AllAttrs.cpp.inc"
      >();
}

LogicalResult ArmatureDialect::verifyOperationAttribute(Operation *op,
                                                        NamedAttribute attr) {
  if (attr.getName() == targetAttrName && !isa<TargetAttr>(attr.getValue()))
    return op->emitError() << attr.getName() << " must be an #armature.target";
  if (attr.getName() == optionsAttrName && !isa<OptionsAttr>(attr.getValue()))
    return op->emitError() << attr.getName() << " must be an #armature.options";
  if (attr.getName() == planAttrName && !isa<PlanAttr>(attr.getValue()))
    return op->emitError() << attr.getName() << " must be an #armature.plan";
  if (attr.getName() == scheduleAttrName)
    return verifySchedule(op, attr.getValue());
  return success();
}

LogicalResult PlanAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                               StringAttr kernel, StringAttr unit,
                               Type operands, Type sums, DenseI64ArrayAttr tile,
                               DenseI64ArrayAttr blocks, StringAttr lhs,
                               StringAttr rhs, StringAttr band,
                               StringAttr epilogue) {
  constexpr int64_t largestSize = 1 << 20;
  auto checkSizes = [&](StringRef field, DenseI64ArrayAttr sizes,
                        int64_t count) -> LogicalResult {
    if (!sizes || (sizes.size() == count &&
                   llvm::all_of(sizes.asArrayRef(), [](int64_t size) {
                     return size >= 0 && size <= largestSize;
                   })))
      return success();
    return emitError() << field << " must be " << count << " sizes from 0 to "
                       << largestSize;
  };
  auto checkWord = [&](StringRef field, StringAttr word,
                       ArrayRef<StringRef> words) -> LogicalResult {
    if (!word || llvm::is_contained(words, word.strref()))
      return success();
    return emitError() << field << " must be one of "
                       << llvm::join(words, ", ");
  };
  StringRef packings[] = {"in-place", "k-contiguous", "lanes-contiguous",
                          "constant", "encoded"};
  return success(
      succeeded(checkSizes("tile", tile, 2)) &&
      succeeded(checkSizes("blocks", blocks, 4)) &&
      succeeded(checkWord("unit", unit, {"SME", "SVE", "NEON", "MVE"})) &&
      succeeded(checkWord("lhs", lhs, packings)) &&
      succeeded(checkWord("rhs", rhs, packings)) &&
      succeeded(checkWord("band", band, {"none", "padded", "deinterleaved"})) &&
      succeeded(checkWord("epilogue", epilogue, {"fused", "separate"})));
}

LogicalResult TargetAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 StringRef triple, StringRef cpu,
                                 StringRef features, unsigned sveVectorBits,
                                 unsigned streamingVectorBits) {
  llvm::Expected<TargetRequest> resolved = resolveTarget(
      {cpu.str(), "", triple.str(), sveVectorBits, streamingVectorBits});
  if (!resolved)
    return emitError() << llvm::toString(resolved.takeError());
  return success();
}

/// Upstream's folds and lowerings read the width of `index` from here.
static void setIndexBitwidth(ModuleOp module, unsigned width) {
  Builder builder(module);
  SmallVector<DataLayoutEntryInterface> entries;
  if (DataLayoutSpecInterface spec = module.getDataLayoutSpec())
    llvm::copy_if(spec.getEntries(), std::back_inserter(entries),
                  [&](DataLayoutEntryInterface entry) {
                    return dyn_cast<Type>(entry.getKey()) !=
                           builder.getIndexType();
                  });
  entries.push_back(DataLayoutEntryAttr::get(
      builder.getIndexType(),
      builder.getI32IntegerAttr(static_cast<int32_t>(width))));
  module->setAttr(DLTIDialect::kDataLayoutAttrName,
                  DataLayoutSpecAttr::get(module.getContext(), entries));
}

LogicalResult OptionsAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                  bool strictFp, bool /*remarks*/,
                                  uint64_t /*stackLimit*/, bool fastFp,
                                  StringAttr /*state*/, StringAttr /*sizes*/,
                                  bool /*optimizeMemory*/) {
  if (strictFp && fastFp)
    return emitError() << "--strict-fp and --fast-fp exclude each other";
  return success();
}

LogicalResult armature::setTarget(ModuleOp module, const TargetRequest &request,
                                  const Options &options) {
  llvm::Expected<TargetRequest> resolved = resolveTarget(request);
  if (!resolved)
    return emitError(UnknownLoc::get(module.getContext()),
                     llvm::toString(resolved.takeError()));

  MLIRContext *context = module.getContext();
  context->loadDialect<ArmatureDialect, DLTIDialect>();
  auto unlessEmpty = [&](StringRef text) {
    return text.empty() ? StringAttr() : StringAttr::get(context, text);
  };
  auto stored = OptionsAttr::getChecked(
      [&] { return emitError(UnknownLoc::get(context)); }, context,
      options.strictFp, options.remarks, options.stackLimit, options.fastFp,
      unlessEmpty(options.state), unlessEmpty(options.sizes),
      options.optimizeMemory);
  if (!stored)
    return failure();
  module->setAttr(targetAttrName,
                  TargetAttr::get(context, resolved->triple, resolved->cpu,
                                  resolved->features, resolved->sveVectorBits,
                                  resolved->streamingVectorBits));
  module->setAttr(optionsAttrName, stored);
  setIndexBitwidth(module, getTarget(module)->getIndexBitwidth());
  return success();
}

template <typename AttrType>
static AttrType findEnclosing(Operation *op, StringRef name) {
  for (; op; op = op->getParentOp())
    if (auto attr = op->getAttrOfType<AttrType>(name))
      return attr;
  return {};
}

std::optional<Target> armature::findTarget(Operation *op) {
  auto attr = findEnclosing<TargetAttr>(op, targetAttrName);
  if (!attr)
    return std::nullopt;
  return Target{attr.getTriple(), attr.getCpu(), attr.getFeatures(),
                attr.getSveVectorBits(), attr.getStreamingVectorBits()};
}

FailureOr<Target> armature::getTarget(Operation *op) {
  if (std::optional<Target> target = findTarget(op))
    return *target;
  return emitError(op->getLoc(), "the module has no target; run "
                                 "--armature-set-target=cpu=NAME first");
}

Options armature::getOptions(Operation *op) {
  Options options;
  if (auto attr = findEnclosing<OptionsAttr>(op, optionsAttrName))
    options = {attr.getStrictFp(),
               attr.getRemarks(),
               attr.getStackLimit(),
               attr.getFastFp(),
               attr.getState() ? attr.getState().str() : "",
               attr.getSizes() ? attr.getSizes().str() : "",
               attr.getOptimizeMemory()};
  if (options.stackLimit == 0) {
    std::optional<Target> target = findTarget(op);
    options.stackLimit = target && target->isMProfile() ? 32 << 10 : 256 << 10;
  }
  return options;
}

void armature::remark(Operation *op, const Twine &message) {
  if (getOptions(op).remarks)
    emitRemark(op->getLoc(), message);
}
