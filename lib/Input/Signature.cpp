// Records what each public function looks like before the stages change it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Signature.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Passes.h"
#include "armature/Input/StatePairs.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/ADT/StringExtras.h"

namespace armature {
#define GEN_PASS_DEF_RECORDSIGNATURESPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

bool armature::isEntry(FunctionOpInterface function) {
  auto lowered = dyn_cast<LLVM::LLVMFuncOp>(*function);
  if (lowered &&
      llvm::is_contained({LLVM::Linkage::Internal, LLVM::Linkage::Private},
                         lowered.getLinkage()))
    return false;
  return function->hasAttr(signatureAttrName) ||
         (function.isPublic() && !function.isExternal());
}

/// Appends the names that TensorFlow's converters give to inputs or outputs,
/// or else numbered ones.
static void appendNames(FunctionOpInterface function, StringRef noun,
                        size_t count, SmallVectorImpl<Attribute> &names) {
  SmallVector<StringRef> given;
  if (auto entry = function->getAttrOfType<DictionaryAttr>("tf.entry_function"))
    if (auto list = entry.getAs<StringAttr>((noun + "s").str()))
      list.getValue().split(given, ',', -1, /*KeepEmpty=*/false);
  for (size_t i = 0; i < count; ++i)
    names.push_back(StringAttr::get(
        function.getContext(),
        given.size() == count ? given[i].str() : (noun + Twine(i)).str()));
}

Signature armature::getSignature(FunctionOpInterface function) {
  if (auto attr = function->getAttrOfType<DictionaryAttr>(signatureAttrName)) {
    auto name = attr.getAs<StringAttr>("name");
    auto typeAttr = attr.getAs<TypeAttr>("type");
    auto type =
        typeAttr ? dyn_cast<FunctionType>(typeAttr.getValue()) : nullptr;
    auto names = attr.getAs<ArrayAttr>("parameters");
    if (name && type && names &&
        llvm::all_of(names, llvm::IsaPred<StringAttr>) &&
        names.size() == type.getNumInputs() + type.getNumResults()) {
      SmallVector<int64_t> overwritten(type.getNumResults(), -1);
      if (auto state = attr.getAs<DenseI64ArrayAttr>("state"))
        for (auto [place, argument] :
             llvm::zip(overwritten, state.asArrayRef()))
          if (uint64_t(argument) < type.getNumInputs())
            place = argument;
      return {name, type, names, overwritten};
    }
  }
  Builder builder(function);
  SmallVector<Attribute> names;
  appendNames(function, "input", function.getNumArguments(), names);
  appendNames(function, "output", function.getNumResults(), names);
  return {function.getNameAttr(),
          builder.getFunctionType(function.getArgumentTypes(),
                                  function.getResultTypes()),
          builder.getArrayAttr(names),
          SmallVector<int64_t>(function.getNumResults(), -1)};
}

static void record(FunctionOpInterface function, const Signature &signature) {
  Builder builder(function);
  SmallVector<NamedAttribute> fields = {
      {"name", signature.name},
      {"type", TypeAttr::get(signature.type)},
      {"parameters", signature.parameterNames}};
  if (llvm::any_of(signature.overwritten, [](int64_t i) { return i >= 0; }))
    fields.emplace_back("state",
                        builder.getDenseI64ArrayAttr(signature.overwritten));
  function->setAttr(signatureAttrName, builder.getDictionaryAttr(fields));
}

void armature::recordSignature(FunctionOpInterface function) {
  Signature signature = getSignature(function);
  for (auto [result, argument] : llvm::enumerate(signature.overwritten))
    if (result < function.getNumResults())
      if (auto mark = function.getResultAttrOfType<IntegerAttr>(
              result, stateAttrName)) {
        argument = mark.getInt();
        function.removeResultAttr(
            result, StringAttr::get(function.getContext(), stateAttrName));
      }
  record(function, signature);
}

void armature::refineSignature(FunctionOpInterface function, unsigned number,
                               ArrayRef<int64_t> shape) {
  Signature signature = getSignature(function);
  unsigned inputs = signature.type.getNumInputs();
  SmallVector<Type> types(signature.type.getInputs());
  llvm::append_range(types, signature.type.getResults());
  types[number] = cast<TensorType>(types[number]).clone(shape);
  signature.type = signature.type.clone(ArrayRef(types).take_front(inputs),
                                        ArrayRef(types).drop_front(inputs));
  record(function, signature);
}

bool armature::hasTensors(FunctionType type) {
  return llvm::any_of(type.getInputs(), llvm::IsaPred<TensorType>) ||
         llvm::any_of(type.getResults(), llvm::IsaPred<TensorType>);
}

StringRef armature::getEntryPrefix(Operation *module) {
  auto prefix = module->getAttrOfType<StringAttr>(entryPrefixAttrName);
  return prefix ? prefix.getValue() : StringRef(defaultEntryPrefix);
}

std::string armature::getEntrySymbol(FunctionOpInterface function) {
  return toIdentifier(
      (getEntryPrefix(function->getParentOp()) + function.getName()).str());
}

std::string armature::toIdentifier(StringRef name) {
  std::string identifier = name.str();
  for (char &c : identifier)
    if (!llvm::isAlnum(c))
      c = '_';
  return identifier;
}

/// MLIR returns several results, or a memref, in more registers than C does.
static bool needsCInterface(FunctionOpInterface function) {
  auto type = dyn_cast<FunctionType>(function.getFunctionType());
  auto isPlain = [](Type part) {
    return part.isIntOrIndexOrFloat() || isa<MemRefType>(part);
  };
  return type && llvm::all_of(type.getInputs(), isPlain) &&
         llvm::all_of(type.getResults(), isPlain) &&
         (type.getNumResults() > 1 ||
          llvm::any_of(type.getResults(), llvm::IsaPred<MemRefType>));
}

namespace {
struct RecordSignatures
    : armature::impl::RecordSignaturesPassBase<RecordSignatures> {
  void runOnOperation() override {
    if (failed(
            markStatePairs(getOperation(), getOptions(getOperation()).state)))
      return signalPassFailure();
    SymbolTable symbols(getOperation());
    for (auto function : getOperation().getOps<FunctionOpInterface>()) {
      if (!isEntry(function))
        continue;
      recordSignature(function);
      if (needsCInterface(function) &&
          !symbols.lookup((cInterfacePrefix + function.getName()).str()))
        function->setAttr(LLVM::LLVMDialect::getEmitCWrapperAttrName(),
                          UnitAttr::get(&getContext()));
    }
  }
};
} // namespace
