// Describes a module's public functions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Object/Entry.h"

#include "armature/Bufferize/BufferSize.h"
#include "armature/Bufferize/Workspace.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/IR/FunctionState.h"
#include "armature/Input/Signature.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Quant/IR/QuantTypes.h"
#include "mlir/Support/DebugStringHelper.h"
#include "llvm/Support/FormatVariadic.h"

using namespace armature;

static_assert(Parameter::dynamic == ShapedType::kDynamic);

bool Parameter::hasDynamicShape() const {
  return llvm::is_contained(shape, dynamic);
}

static std::optional<Quantization> describeQuantization(Type type) {
  if (auto uniform = dyn_cast<quant::UniformQuantizedType>(type))
    return Quantization{
        {uniform.getScale()}, {uniform.getZeroPoint()}, std::nullopt};
  if (auto perAxis = dyn_cast<quant::UniformQuantizedPerAxisType>(type))
    return Quantization{perAxis.getScales().vec(),
                        perAxis.getZeroPoints().vec(),
                        perAxis.getQuantizedDimension()};
  return std::nullopt;
}

static ElementType describeElement(Type type, ModuleOp module) {
  if (auto quantized = dyn_cast<quant::QuantizedType>(type)) {
    type = quantized.getStorageType();
    if (type.isInteger() && !quantized.isSigned())
      type = IntegerType::get(type.getContext(), type.getIntOrFloatBitWidth(),
                              IntegerType::Unsigned);
  }
  ElementType element;
  element.name = debugString(type);
  element.bytes = getElementBytes(type, module);
  element.bits =
      type.isIntOrFloat() ? type.getIntOrFloatBitWidth() : 8 * element.bytes;
  if (type.isIntOrIndex())
    element.kind = type.isUnsignedInteger() || type.isInteger(1)
                       ? ElementType::Kind::Unsigned
                       : ElementType::Kind::Signed;
  else if (isa<FloatType>(type))
    element.kind = ElementType::Kind::Float;
  else if (isa<ComplexType>(type))
    element.kind = ElementType::Kind::Complex;
  return element;
}

static Parameter describeParameter(Type type, Attribute name, ModuleOp module) {
  Parameter parameter;
  parameter.name = cast<StringAttr>(name).str();
  parameter.type = debugString(type);
  Type element = getElementTypeOrSelf(type);
  parameter.element = describeElement(element, module);
  parameter.quantization = describeQuantization(element);
  if (auto shaped = dyn_cast<ShapedType>(type); shaped && shaped.hasRank())
    parameter.shape = shaped.getShape().vec();

  auto buffer = dyn_cast<MemRefType>(type);
  if (buffer && buffer.isStrided()) {
    parameter.kind = Parameter::Kind::MemRef;
    auto [strides, offset] = buffer.getStridesAndOffset();
    parameter.strides.assign(strides.begin(), strides.end());
    parameter.offset = offset;
  } else if (isa<RankedTensorType>(type)) {
    parameter.kind = Parameter::Kind::Tensor;
  } else if (type == element &&
             parameter.element.kind != ElementType::Kind::Other) {
    parameter.kind = Parameter::Kind::Scalar;
  }
  return parameter;
}

static std::vector<std::string> getSMEKeywords(Operation *function) {
  using sme::Sharing;
  sme::FunctionState state = sme::getFunctionState(function);
  std::vector<std::string> keywords;
  if (state.interface == sme::Mode::Streaming)
    keywords.emplace_back("__arm_streaming");
  if (state.interface == sme::Mode::Compatible)
    keywords.emplace_back("__arm_streaming_compatible");
  for (auto [sharing, storage] :
       {std::pair(state.za, "za"), std::pair(state.zt0, "zt0")})
    for (auto [kind, verb] :
         {std::pair(Sharing::In, "in"), std::pair(Sharing::Out, "out"),
          std::pair(Sharing::InOut, "inout"),
          std::pair(Sharing::Preserves, "preserves")})
      if (sharing == kind)
        keywords.push_back(llvm::formatv("__arm_{0}(\"{1}\")", verb, storage));
  if (state.agnostic)
    keywords.emplace_back("__arm_agnostic(\"sme_za_state\")");
  return keywords;
}

static void describeWorkspace(Entry &entry, Operation *function) {
  entry.workspaceBytes =
      function->getAttrOfType<IntegerAttr>(workspaceAttrName).getInt();
  entry.hasDynamicWorkspace = function->hasAttr(dynamicWorkspaceAttrName);
  entry.mallocsWorkspace = function->hasAttr(mallocsWorkspaceAttrName);
  auto size = function->getAttrOfType<FlatSymbolRefAttr>(sizeFunctionAttrName);
  auto sized = function->getAttrOfType<FlatSymbolRefAttr>(sizedEntryAttrName);
  if (size && sized) {
    entry.sizeSymbol = size.getValue();
    entry.sizedSymbol = sized.getValue();
  }
  if (auto offsets =
          function->getAttrOfType<DenseI64ArrayAttr>(workspaceOffsetsAttrName))
    for (auto [parameter, offset] :
         llvm::zip(llvm::concat<Parameter>(entry.arguments, entry.results),
                   offsets.asArrayRef()))
      if (offset >= 0)
        parameter.workspaceOffset = offset;
}

static std::string getText(DictionaryAttr fields, StringRef name) {
  auto text = fields.getAs<StringAttr>(name);
  return text ? text.str() : "";
}

static std::optional<Instances> describeInstances(Operation *function) {
  auto fields = function->getAttrOfType<DictionaryAttr>(instancesAttrName);
  auto bytes = fields ? fields.getAs<IntegerAttr>("bytes") : nullptr;
  auto alignment = bytes ? fields.getAs<IntegerAttr>("alignment") : nullptr;
  if (!alignment)
    return std::nullopt;
  return Instances{bytes.getValue().getLimitedValue(),
                   alignment.getValue().getLimitedValue(),
                   getText(fields, "entry"),
                   getText(fields, "sized_entry"),
                   getText(fields, "reset"),
                   getText(fields, "built_in_reset")};
}

static std::vector<CustomOp> describeCustomOps(ModuleOp module) {
  std::vector<CustomOp> ops;
  for (auto function : module.getOps<LLVM::LLVMFuncOp>()) {
    auto fields = function->getAttrOfType<DictionaryAttr>(customOpAttrName);
    auto stated = fields ? fields.getAs<TypeAttr>("type") : nullptr;
    auto type = stated ? dyn_cast<FunctionType>(stated.getValue()) : nullptr;
    if (!type)
      continue;
    auto describe = [&](TypeRange types, StringRef noun) {
      std::vector<Parameter> parameters;
      for (auto [i, each] : llvm::enumerate(types))
        parameters.push_back(describeParameter(
            each, StringAttr::get(module.getContext(), noun + Twine(i)),
            module));
      return parameters;
    };
    ops.push_back({getText(fields, "name"), getText(fields, "domain"),
                   function.getName().str(),
                   describe(type.getInputs(), "input"),
                   describe(type.getResults(), "output")});
  }
  return ops;
}

std::vector<Entry> armature::describeEntries(ModuleOp module) {
  std::vector<Entry> entries;
  std::vector<CustomOp> customOps = describeCustomOps(module);
  for (auto function : module.getOps<FunctionOpInterface>()) {
    Signature signature = getSignature(function);
    // A C interface inherits the attributes of the function that it calls.
    if (!isEntry(function) || function->hasAttr(companionAttrName) ||
        function.getName() ==
            (cInterfacePrefix + signature.name.strref()).str())
      continue;
    Entry &entry = entries.emplace_back();
    entry.name = signature.name.str();
    entry.symbol = function.getName();
    const Attribute *name = signature.parameterNames.begin();
    for (Type type : signature.type.getInputs()) {
      entry.arguments.push_back(describeParameter(type, *name++, module));
      entry.arguments.back().isSizeArgument = isSizeArgument(type);
    }
    for (Type type : signature.type.getResults())
      entry.results.push_back(describeParameter(type, *name++, module));
    for (auto [result, argument] : llvm::enumerate(signature.overwritten)) {
      if (argument < 0)
        continue;
      entry.results[result].statePartner = argument;
      entry.arguments[argument].statePartner = result;
    }
    if (hasTensors(signature.type)) {
      entry.convention = Convention::PlainC;
      if (function->hasAttr(workspaceAttrName))
        describeWorkspace(entry, function);
      else
        entry.symbol = getEntrySymbol(function);
    } else if (function->hasAttr(
                   LLVM::LLVMDialect::getEmitCWrapperAttrName())) {
      entry.cInterfaceSymbol = cInterfacePrefix.str() + entry.symbol;
    }
    entry.smeKeywords = getSMEKeywords(function);
    entry.instances = describeInstances(function);
    entry.customOps = customOps;
  }
  return entries;
}
