// Picks each entry's reference function, builds it for the host, and calls it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Reference.h"

#include "CodeGen.h"
#include "ScalarLowering.h"
#include "Variants.h"
#include "armature/Conversion/StoredElements.h"
#include "armature/Dialect/CLibrary.h"
#include "armature/Errors.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/BuiltinDialect.h"
#include "mlir/IR/Diagnostics.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Pass/PassManager.h"
#include "mlir/Target/LLVMIR/Export.h"
#include "mlir/Transforms/Passes.h"
#include "llvm/IR/Module.h"
#include "llvm/Target/TargetMachine.h"

#include <random>

using namespace armature;
using namespace armature::run;

void run::eraseReferenceFunctions(ModuleOp module) {
  for (auto function :
       llvm::make_early_inc_range(module.getOps<FunctionOpInterface>())) {
    StringRef name = function.getName();
    if (name.consume_back(referenceSuffix) && module.lookupSymbol(name) &&
        SymbolTable::symbolKnownUseEmpty(function, module))
      function.erase();
  }
}

Reference::Reference(ModuleOp source, ArrayRef<Entry> entries,
                     StringRef function, bool strictFp, bool fastFp)
    : module(source.clone()), entries(entries), function(function),
      strictFp(strictFp), fastFp(fastFp) {}

static std::string formatLocation(Location location) {
  auto file = location->findInstanceOf<FileLineColLoc>();
  return file ? llvm::formatv("{0}:{1}:{2}: ", file.getFilename().getValue(),
                              file.getLine(), file.getColumn())
              : std::string();
}

static bool matches(ArrayRef<Type> types, ArrayRef<Parameter> parameters) {
  return llvm::equal(types, parameters, [](Type type, const Parameter &other) {
    // The entry may have been compiled for fixed sizes.
    if (auto tensor = dyn_cast<RankedTensorType>(type);
        tensor &&
        succeeded(verifyCompatibleShape(tensor.getShape(), other.shape)) &&
        tensor.getNumDynamicDims() >
            size_t(llvm::count(other.shape, Parameter::dynamic)))
      type = tensor.clone(other.shape);
    return llvm::formatv("{0}", type).str() == other.type;
  });
}

static constexpr StringLiteral hostPrefix = "reference.";

/// Describes the function as it will be after lowerToScalarLoops.
static void adaptToHost(Entry &entry) {
  entry.symbol.insert(0, hostPrefix);
  entry.convention = Convention::MLIR;
  entry.smeKeywords.clear();
  entry.sizeSymbol.clear();
  for (Parameter &parameter :
       llvm::concat<Parameter>(entry.arguments, entry.results)) {
    parameter.statePartner.reset();
    parameter.workspaceOffset.reset();
    if (parameter.element.name == "index") {
      parameter.element.bits = 64;
      parameter.element.bytes = 8;
    }
    if (parameter.kind == Parameter::Kind::Tensor) {
      parameter.kind = Parameter::Kind::MemRef;
      parameter.strides.assign(parameter.shape.size(), Parameter::dynamic);
      parameter.offset = 0;
    }
  }
}

static bool needsArmHardware(Operation *op) {
  StringRef dialect = op->getName().getDialectNamespace();
  if (auto call = dyn_cast<LLVM::CallIntrinsicOp>(op))
    return call.getIntrin().starts_with("llvm.aarch64.") ||
           call.getIntrin().starts_with("llvm.arm.");
  return isa<LLVM::InlineAsmOp>(op) || dialect.starts_with("arm_") ||
         llvm::is_contained<StringRef>({"sme", "sve", "mve", "armature"},
                                       dialect);
}

static std::optional<ElementType> findCoarsestFloat(ModuleOp module) {
  std::optional<ElementType> coarsest;
  auto note = [&](Type type) {
    type = getElementTypeOrSelf(type);
    if (!isa<Float32Type, Float16Type, BFloat16Type>(type))
      return;
    ElementType element = type.isBF16()
                              ? getBFloatElement()
                              : getFloatElement(type.getIntOrFloatBitWidth());
    if (!coarsest || getNoise(element) > getNoise(*coarsest))
      coarsest = element;
  };
  module.walk([&](Operation *op) {
    llvm::for_each(op->getOperandTypes(), note);
    llvm::for_each(op->getResultTypes(), note);
  });
  return coarsest;
}

/// The bytes that `root` and its callees round floats to.
static Leeway::Codes findCodes(ModuleOp module, Operation *root) {
  Leeway::Codes codes;
  bool rounds = false;
  SetVector<Operation *> functions;
  functions.insert(root);
  for (size_t i = 0; i < functions.size(); ++i)
    functions[i]->walk([&](Operation *op) {
      if (auto call = dyn_cast<func::CallOp>(op))
        functions.insert(module.lookupSymbol(call.getCallee()));
      rounds |= isa<math::RoundEvenOp>(op);
      if (isa<arith::FPToSIOp, arith::FPToUIOp>(op) &&
          getElementTypeOrSelf(op->getResult(0)).isInteger(8))
        (isa<arith::FPToSIOp>(op) ? codes.areSigned : codes.areUnsigned) = true;
    });
  return rounds ? codes : Leeway::Codes();
}

/// Leaves only the reference functions and what they use.
llvm::Error Reference::prepare() {
  llvm::SmallPtrSet<Operation *, 8> roots;
  for (Entry &entry : entries) {
    std::string name = function;
    if (name.empty())
      name = entry.name + referenceSuffix.str();
    if (function.empty() && !module->lookupSymbol(name))
      name = entry.name;
    auto root = module->lookupSymbol<FunctionOpInterface>(name);
    if (!root || root.isExternal())
      return makeError("there is no function @{0} to be the reference", name);
    if (!matches(root.getArgumentTypes(), entry.arguments) ||
        !matches(root.getResultTypes(), entry.results))
      return makeError(
          "{0}@{1} cannot be the reference for @{2}, because their "
          "signatures differ",
          formatLocation(root.getLoc()), name, entry.name);
    roots.insert(root);
    entry.symbol = name;
    if (Leeway::Codes found = findCodes(*module, root); found && !strictFp)
      codes[entry.name] = found;
  }

  (*module)->setDiscardableAttrs(ArrayRef<NamedAttribute>());
  for (auto symbol : module->getOps<SymbolOpInterface>()) {
    // The ops that use a TOSA variable name it by a string, not as a symbol.
    symbol.setVisibility(roots.contains(symbol) ||
                                 symbol->getName().getStringRef() ==
                                     "tosa.variable"
                             ? SymbolTable::Visibility::Public
                             : SymbolTable::Visibility::Private);
    // Streaming and ZA attributes would mean something to an Arm host.
    for (NamedAttribute attribute :
         llvm::to_vector(symbol->getDiscardableAttrs()))
      if (attribute.getName().strref().starts_with("arm") ||
          attribute.getName().strref().starts_with("llvm.arm"))
        symbol->removeDiscardableAttr(attribute.getName());
  }
  PassManager pm(module->getContext());
  pm.addPass(createSymbolDCEPass());
  if (failed(pm.run(*module)))
    return makeError("the reference is not valid on its own");

  Operation *hardware = nullptr;
  module->walk([&](Operation *op) {
    if (!hardware && needsArmHardware(op))
      hardware = op;
  });
  if (hardware)
    return makeError("{0}'{1}' has no scalar reference; write the entry again "
                     "without such ops, as a function named NAME{2}",
                     formatLocation(hardware->getLoc()), hardware->getName(),
                     referenceSuffix);

  // The lowering calls the C library, whose names a program may use too.
  SymbolTable symbols(*module);
  for (auto defined : llvm::to_vector(module->getOps<SymbolOpInterface>()))
    if (!defined.isDeclaration() &&
        (isa<FunctionOpInterface>(*defined) ||
         (defined.isPrivate() && isLibraryName(defined.getName()))))
      std::ignore =
          symbols.rename(defined, (hostPrefix + defined.getName()).str());
  for (Entry &entry : entries)
    adaptToHost(entry);
  isScalable = usesScalableVectors(*module);
  coarsestFloat = findCoarsestFloat(*module);
  isPrepared = true;
  return llvm::Error::success();
}

/// Names an op that upstream left, where translation would blame a cast.
static LogicalResult checkLowered(ModuleOp module) {
  WalkResult walk = module.getBodyRegion().walk([](Operation *op) {
    if (isa_and_present<LLVM::LLVMDialect, BuiltinDialect>(op->getDialect()))
      return WalkResult::advance();
    op->emitOpError("has no lowering in this form; write a plain twin of its "
                    "function, with the suffix ")
        << referenceSuffix;
    return WalkResult::interrupt();
  });
  return failure(walk.wasInterrupted());
}

static llvm::Expected<std::string> compileForHost(ModuleOp module,
                                                  Variant variant, bool fastFp,
                                                  bool quantizes,
                                                  ArrayRef<Entry> entries) {
  std::string firstError;
  ScopedDiagnosticHandler handler(module.getContext(), [&](Diagnostic &found) {
    if (firstError.empty() && found.getSeverity() == DiagnosticSeverity::Error)
      firstError = formatLocation(found.getLocation()) + found.str();
  });
  llvm::LLVMContext context;
  std::unique_ptr<llvm::Module> translated;
  inlineUnusualResources(module);
  if (succeeded(lowerToScalarLoops(module, variant == Variant::Wide,
                                   fastFp && variant == Variant::Noisy)) &&
      succeeded(checkLowered(module))) {
    ignoreSpareBits(module);
    translated = translateModuleToLLVMIR(module, context);
  }
  if (!translated)
    return makeError("upstream MLIR cannot compile the reference: {0}",
                     firstError);

  if (variant == Variant::Noisy)
    addNoise(*translated, entries, quantizes);

  Platform host = Platform::getHost();
  auto machine = createMachine(host);
  if (!machine)
    return machine.takeError();
  translated->setTargetTriple(host.triple);
  translated->setDataLayout((*machine)->createDataLayout());
  return compileModule(**machine, *translated);
}

llvm::Expected<std::unique_ptr<Executable>>
Reference::build(Variant variant, unsigned vscale) const {
  OwningOpRef<ModuleOp> copy = module.get().clone();
  if (isScalable)
    fixVectorLength(*copy, vscale);
  llvm::Expected<std::string> object =
      compileForHost(*copy, variant, fastFp, !codes.empty(), entries);
  if (!object)
    return object.takeError();

  std::vector<Entry> described = entries;
  for (Entry &entry : described) {
    if (variant == Variant::Wide)
      for (Parameter &parameter :
           llvm::concat<Parameter>(entry.arguments, entry.results))
        parameter.element = getWideElement(parameter.element);
    if (variant == Variant::Noisy) {
      Parameter &seed = entry.arguments.emplace_back();
      seed.kind = Parameter::Kind::Scalar;
      seed.element = getIntegerElement(64);
    }
  }
  auto executable = Executable::createForHost(*object, described);
  if (!executable)
    return prefixError("the reference: ", executable.takeError());
  return executable;
}

static void convertFloats(Array &array, const ElementType &element) {
  if (array.holdsIntegers() || array.element.name == element.name)
    return;
  Array converted{element, array.shape,
                  std::string(array.size() * element.bytes, '\0')};
  for (int64_t i = 0, count = array.size(); i < count; ++i)
    converted.setFloat(i, array.getFloat(i));
  array = std::move(converted);
}

/// The arguments and the outcome are those of `entry`, whatever the variant.
llvm::Expected<Outcome> Reference::call(Variant variant, const Entry &entry,
                                        ArrayRef<Array> arguments,
                                        const CallOptions &options,
                                        unsigned vscale) {
  std::unique_ptr<Executable> &executable = executables[{variant, vscale}];
  if (!executable)
    if (llvm::Error error = build(variant, vscale).moveInto(executable))
      return error;

  CallOptions hostOptions = options;
  hostOptions.lengths = {};
  hostOptions.profile = false;
  std::vector<Array> passed = arguments;
  if (variant == Variant::Wide) {
    for (Overlap &overlap : hostOptions.overlaps) {
      const ElementType &element = passed[overlap.argument].element;
      overlap.byteOffset *= getWideElement(element).bytes / element.bytes;
    }
    for (Array &argument : passed)
      convertFloats(argument, getWideElement(argument.element));
  }
  if (variant == Variant::Noisy) {
    passed.push_back(llvm::cantFail(Array::create(getIntegerElement(64), {})));
    // The noise is linear in its seed. Consecutive seeds would move some
    // elements the same way in every run.
    passed.back().setInteger(
        0, static_cast<int64_t>(std::mt19937_64(last.noisyRuns)()));
  }

  llvm::Expected<Outcome> outcome =
      executable->call(entry.name, passed, hostOptions);
  if (!outcome)
    return prefixError("the reference for ", outcome.takeError());
  outcome->arguments.resize(arguments.size());
  for (auto [array, parameter] : llvm::zip(outcome->arguments, entry.arguments))
    convertFloats(array, parameter.element);
  for (auto [array, parameter] : llvm::zip(outcome->results, entry.results))
    convertFloats(array, parameter.element);
  return outcome;
}

/// An element beside a threshold, as of a ReLU, moves in only half the runs.
static constexpr unsigned maxNoisyRuns = 24;

/// Gathers leeway only while it could change the verdict. A variant that cannot
/// be built or run gives none.
llvm::Expected<std::vector<Mismatch>>
Reference::checkAt(unsigned vscale, const Entry &entry,
                   ArrayRef<Array> arguments, const CallOptions &options,
                   const Outcome &outcome, std::optional<Tolerance> tolerance) {
  auto run = [&](Variant variant) {
    return call(variant, entry, arguments, options, vscale);
  };
  std::string key = llvm::formatv("{0} {1}", vscale, entry.name);
  for (const Array &argument : arguments)
    key += " " + argument.formatType() + argument.data;
  for (auto [argument, group, offset] : options.overlaps)
    key += llvm::formatv(" {0} {1} {2}", argument, group, offset).str();
  if (key != last.key) {
    last = {};
    if (llvm::Error error = run(Variant::Plain).moveInto(last.outcome))
      return error;
    last.key = std::move(key);
    // Winograd's error follows the largest sum, which a clamp may then hide. So
    // it gets the bound of a narrow type.
    last.leeway.coarsest = fastFp ? getFloatElement(16) : coarsestFloat;
    last.leeway.codes = codes.lookup(entry.name);
  }

  Leeway &leeway = last.leeway;
  auto judge = [&](bool isUnbounded = false) {
    leeway.isUnbounded = isUnbounded;
    return compare(entry, outcome, last.outcome, tolerance, leeway);
  };
  std::vector<Mismatch> mismatches = judge();
  if (!mismatches.empty() && !leeway.wide && !strictFp && coarsestFloat &&
      coarsestFloat->bits == 16) {
    leeway.wide = llvm::expectedToOptional(run(Variant::Wide));
    mismatches = judge();
  }
  if (mismatches.empty() || tolerance)
    return mismatches;

  std::vector<Mismatch> certain = judge(/*isUnbounded=*/true);
  if (!certain.empty())
    return certain;
  for (; !mismatches.empty() && last.noisyRuns < maxNoisyRuns;
       ++last.noisyRuns) {
    if (auto noisy = llvm::expectedToOptional(run(Variant::Noisy)))
      leeway.addSpread(last.outcome, *noisy);
    mismatches = judge();
  }
  return mismatches;
}

llvm::Expected<std::vector<Mismatch>>
Reference::check(const Entry &entry, ArrayRef<Array> arguments,
                 const CallOptions &options, const Outcome &outcome,
                 std::optional<Tolerance> tolerance) {
  if (!isPrepared)
    if (llvm::Error error = prepare())
      return error;

  // With two lengths, a program may depend on either: that is up to its mode.
  SmallVector<unsigned> vscales;
  for (unsigned bits : {options.lengths.streaming, options.lengths.sve})
    if (bits && isScalable)
      vscales.push_back(bits / 128);
  if (vscales.empty())
    vscales.push_back(1);

  std::vector<Mismatch> mismatches;
  for (unsigned vscale : vscales) {
    if (llvm::Error error =
            checkAt(vscale, entry, arguments, options, outcome, tolerance)
                .moveInto(mismatches))
      return error;
    if (mismatches.empty())
      break;
  }
  return mismatches;
}
