// 'armature run': compiles, then calls each entry on each set of arguments.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Commands.h"
#include "Files.h"
#include "ParserCrashes.h"
#include "Progress.h"
#include "RunFlags.h"
#include "RunReport.h"
#include "armature/Input/Source.h"
#include "armature/Input/StatePairs.h"
#include "armature/Object/Compile.h"
#include "armature/Run/Layers.h"
#include "armature/Run/Npy.h"
#include "armature/Run/Reference.h"
#include "mlir/IR/SymbolTable.h"
#include "mlir/Interfaces/FunctionInterfaces.h"
#include "mlir/Support/FileUtilities.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"

using namespace armature;
using namespace armature::run;
using namespace armature::tool;
using llvm::createStringError;

static llvm::Expected<Array> readInput(const std::string &input,
                                       const Parameter &parameter) {
  if (parameter.kind == Parameter::Kind::Scalar &&
      !llvm::sys::fs::exists(input))
    return parseScalar(input, parameter.element);
  auto file = llvm::MemoryBuffer::getFile(input);
  if (!file)
    return llvm::errorCodeToError(file.getError());
  llvm::Expected<Array> array = parseNpy((*file)->getBuffer());
  return array ? conform(std::move(*array), parameter) : std::move(array);
}

static llvm::Expected<std::vector<Array>>
readInputs(const Entry &entry, ArrayRef<std::string> inputs) {
  if (inputs.size() != entry.arguments.size())
    return createStringError(
        "@" + entry.name + " takes " + Twine(entry.arguments.size()) +
        " arguments, but --input gives " + Twine(inputs.size()));
  std::vector<Array> arguments(inputs.size());
  for (auto [i, input] : llvm::enumerate(inputs))
    if (llvm::Error error =
            readInput(input, entry.arguments[i]).moveInto(arguments[i]))
      return createStringError("argument " + Twine(i) + ", '" + input +
                               "': " + llvm::toString(std::move(error)));
  return arguments;
}

static llvm::Error writeOutputs(const std::string &folder, const Entry &entry,
                                const Outcome &outcome) {
  if (std::error_code error = llvm::sys::fs::create_directories(folder))
    return llvm::createFileError(folder, error);
  std::vector<std::pair<std::string, std::string>> files;
  auto add = [&](const Twine &name, const Array &array) {
    auto &[path, contents] = files.emplace_back();
    path = (folder + "/" + name + ".npy").str();
    llvm::raw_string_ostream stream(contents);
    printNpy(stream, array);
  };
  for (auto [i, argument] : llvm::enumerate(outcome.arguments))
    if (entry.arguments[i].kind == Parameter::Kind::MemRef ||
        entry.arguments[i].statePartner)
      add("argument" + Twine(i), argument);
  for (auto [i, result] : llvm::enumerate(outcome.results))
    add("result" + Twine(i), result);
  return writeTogether(llvm::to_vector_of<File>(files));
}

static bool checksItself(const Entry &entry) {
  return entry.arguments.empty() && !entry.results.empty();
}

namespace {
class Session {
public:
  Session(ModuleOp module, RunFlags flags)
      : module(module), flags(std::move(flags)) {}

  /// Fails without an error where MLIR or a check has said why.
  llvm::Expected<LogicalResult> run() {
    source = module.clone();
    flags.call.alignment = findAssumedAlignment(module);
    for (SeedOptions &seed : flags.seeds) {
      seed.indexWidths = findIndexWidths(module);
      seed.isFinite = options.fastFp;
    }
    if (llvm::Error error = exportRequestedFunctions())
      return error;
    // The pairs are for the whole program, of which only a part may be
    // compiled.
    if (failed(markStatePairs(module, std::exchange(options.state, ""))))
      return failure();
    eraseOtherFunctions();

    std::vector<Entry> all;
    FailureOr<std::string> object = compileModule(all);
    if (failed(object))
      return failure();

    Target target = *getTarget(module);
    if (llvm::Error error = selectEntries(all))
      return error;
    if (llvm::Error error =
            parseVectorLengths(flags.vectorBits, target).moveInto(lengths))
      return error;
    if (llvm::Error error =
            Executable::create(target, *object, all, flags.linkInputs)
                .moveInto(executable))
      return error;
    if (flags.check && failed(createReference()))
      return failure();

    for (const Entry &entry : entries)
      if (llvm::Error error = runEntry(entry))
        return error;
    if (isChecking())
      llvm::outs() << "checks passed: " << passes << " of " << passes + failures
                   << "\n";
    return success(!failures);
  }

private:
  bool isChecking() const { return flags.check || flags.selfCheck; }

  FailureOr<std::string> compileModule(std::vector<Entry> &all) {
    Progress progress(module.getContext(), "compiling");
    if (flags.call.profile)
      layers = Layers::lower(module, getTargetRequest(), options);
    if (flags.call.profile
            ? failed(layers)
            : failed(lowerToLLVMDialect(module, getTargetRequest(), options)))
      return failure();
    if (flags.objectFile.empty())
      return emitOutput(module, OutputKind::Object, &all);

    all = describeEntries(module);
    std::string error;
    if (auto file = openInputFile(flags.objectFile, &error))
      return file->getBuffer().str();
    return emitError(UnknownLoc::get(module.getContext()), error);
  }

  llvm::Error exportRequestedFunctions() {
    for (const std::string &name : flags.entries) {
      auto function = module.lookupSymbol<FunctionOpInterface>(name);
      if (!function || function.isExternal())
        return createStringError("the program defines no function @" + name);
      function.setPublic();
    }
    return llvm::Error::success();
  }

  /// Spares the compiler the functions that this run cannot reach.
  void eraseOtherFunctions() {
    if (flags.entries.empty())
      eraseReferenceFunctions(module);
    for (auto function :
         llvm::make_early_inc_range(module.getOps<FunctionOpInterface>())) {
      bool unwanted =
          flags.entries.empty()
              ? function.getName() == flags.referenceFunction
              : !llvm::is_contained(flags.entries, function.getName());
      if (unwanted && flags.linkInputs.empty() &&
          SymbolTable::symbolKnownUseEmpty(function, module))
        function.erase();
    }
  }

  llvm::Error selectEntries(ArrayRef<Entry> all) {
    for (const std::string &name : flags.entries)
      for (const Entry &entry : all)
        if (entry.name == name)
          entries.push_back(entry);
    // Functions that cannot be called are there for the others to call.
    if (flags.entries.empty())
      for (const Entry &entry : all)
        if (!llvm::errorToBool(checkCallable(entry)) &&
            (!flags.selfCheck || checksItself(entry)))
          entries.push_back(entry);

    if (entries.empty() && flags.selfCheck)
      return createStringError("no public function takes no arguments and "
                               "returns a result; name one with --entry");
    if (entries.empty())
      return all.empty()
                 ? createStringError("the program has no public function")
                 : checkCallable(all.front());
    for (const Entry &entry : entries) {
      if (llvm::Error error = checkCallable(entry))
        return error;
      if (flags.selfCheck && entry.results.empty())
        return createStringError("@" + entry.name +
                                 " has no result for --self-check to check");
    }
    if (entries.size() > 1 &&
        !(flags.inputs.empty() && flags.outputFolder.empty()))
      return createStringError(
          "--input and --output are for one function; choose among " +
          llvm::join(llvm::map_range(entries, std::mem_fn(&Entry::name)),
                     ", ") +
          " with --entry");
    return llvm::Error::success();
  }

  LogicalResult createReference() {
    OwningOpRef<ModuleOp> other;
    if (!flags.referenceFile.empty()) {
      std::string error;
      auto file = openInputFile(flags.referenceFile, &error);
      if (!file)
        return emitError(UnknownLoc::get(module.getContext()), error);
      MLIRContext *context = module.getContext();
      parseOrExit(*file, context->getDialectRegistry(), [&] {
        other = parseSource(file->getBuffer(), flags.referenceFile, context);
      });
      if (!other || failed(flattenModules(*other)))
        return failure();
    }
    reference.emplace(other ? *other : *source, entries,
                      flags.referenceFunction, options.strictFp,
                      options.fastFp);
    return success();
  }

  llvm::Error checkInputShapes(const Entry &entry, ArrayRef<Array> arguments) {
    StringRef given = flags.shapeLists.front();
    StringRef shapes = given.empty() ? getOwnShapes(*source, entry) : given;
    StringRef origin = given.empty() ? "armature.shapes" : "--shapes";
    llvm::Expected<std::vector<ShapeConflict>> conflicts =
        findShapeConflicts(entry, shapes, arguments);
    if (!conflicts)
      return conflicts.takeError();
    for (const ShapeConflict &conflict : *conflicts) {
      std::string message = llvm::formatv(
          "argument {0}, '{1}': {2}; {3} is '{4}'", conflict.argument,
          flags.inputs[conflict.argument], conflict.message, origin, shapes);
      // A number in the attribute may be no more than an example.
      if (!given.empty())
        return createStringError(message);
      if (conflict.isNamed)
        return createStringError(message + ", and --shapes overrides it");
      llvm::errs() << "warning: " << message << "\n";
    }
    return llvm::Error::success();
  }

  llvm::Error runEntry(const Entry &entry) {
    if (!flags.inputs.empty()) {
      llvm::Expected<std::vector<Array>> arguments =
          readInputs(entry, flags.inputs);
      if (!arguments)
        return arguments.takeError();
      if (llvm::Error error = checkInputShapes(entry, *arguments))
        return error;
      return runCall(entry, *arguments);
    }

    // Sizes that an entry does not use would only repeat a call.
    std::vector<std::vector<ArgumentSize>> sizeSets;
    for (StringRef shapes : flags.shapeLists) {
      for (const Sizes &sizes : flags.sizes) {
        auto resolved = resolveSizes(
            entry, shapes.empty() ? getOwnShapes(*source, entry) : shapes,
            sizes);
        if (!resolved)
          return resolved.takeError();
        if (!llvm::is_contained(sizeSets, *resolved))
          sizeSets.push_back(std::move(*resolved));
      }
    }
    if (!flags.outputFolder.empty() && sizeSets.size() * flags.seeds.size() > 1)
      return createStringError("--output is for one set of arguments");

    for (const std::vector<ArgumentSize> &sizes : sizeSets) {
      for (const SeedOptions &seed : flags.seeds) {
        llvm::Expected<std::vector<Array>> arguments =
            seedArguments(entry, sizes, seed);
        if (!arguments)
          return arguments.takeError();
        if (llvm::Error error = runCall(entry, *arguments))
          return error;
      }
    }
    return llvm::Error::success();
  }

  /// Returns what is wrong with an outcome, or nothing.
  llvm::Expected<std::string> findProblems(const Entry &entry,
                                           ArrayRef<Array> arguments,
                                           const Outcome &outcome) {
    std::string problems;
    for (auto [i, result] : llvm::enumerate(outcome.results))
      if (size_t at = result.data.find_first_not_of('\0');
          flags.selfCheck && at != std::string::npos)
        problems += "result " + std::to_string(i) + " is " +
                    result.formatElement(at / result.element.bytes) +
                    ", expected 0\n";
    if (!reference)
      return problems;
    Progress progress(module.getContext(), "running the reference");
    llvm::Expected<std::vector<Mismatch>> mismatches = reference->check(
        entry, arguments, flags.call, outcome, flags.tolerance);
    if (!mismatches)
      return mismatches.takeError();
    for (const Mismatch &mismatch : *mismatches)
      problems += mismatch.str() + "\n";
    return problems;
  }

  /// Runs at each vector length, up to the first that fails a check.
  llvm::Error runCall(const Entry &entry, ArrayRef<Array> arguments) {
    raw_ostream &out = llvm::outs();
    for (const VectorLengths &each : lengths) {
      flags.call.lengths = each;
      std::string call = describeCall(entry, arguments, each);
      llvm::Expected<Outcome> outcome = [&] {
        Progress progress(module.getContext(), "running " + call);
        return executable->call(entry.name, arguments, flags.call);
      }();
      if (!outcome)
        return createStringError(llvm::toString(outcome.takeError()) +
                                 "\n  in the call " + call);

      if (!isChecking() || flags.call.profile)
        out << call << "\n";
      out << outcome->printed;
      if (!isChecking())
        printValues(out, arguments, *outcome, flags.maxElements);
      if (outcome->profile) {
        layers->describe(*outcome->profile, entry, arguments, each);
        printProfile(out, *outcome->profile);
      }
      if (!flags.outputFolder.empty() && each == lengths.front())
        if (llvm::Error error =
                writeOutputs(flags.outputFolder, entry, *outcome))
          return error;

      llvm::Expected<std::string> problems =
          findProblems(entry, arguments, *outcome);
      if (!problems)
        return problems.takeError();
      if (!problems->empty()) {
        out << "FAIL " << call << "\n";
        printIndented(out, *problems);
        ++failures;
        return llvm::Error::success();
      }
    }
    if (isChecking())
      out << "PASS " << describeCall(entry, arguments, lengths)
          << (reference && reference->allowedForFlips()
                  ? ", allowing for roundings that flip by one step\n"
                  : "\n");
    ++passes;
    return llvm::Error::success();
  }

  ModuleOp module;
  RunFlags flags;
  Options options = getCompileOptions();
  /// The module as it was before it was compiled.
  OwningOpRef<ModuleOp> source;
  std::vector<Entry> entries;
  std::vector<VectorLengths> lengths;
  std::unique_ptr<Executable> executable;
  std::optional<Reference> reference;
  FailureOr<Layers> layers;
  unsigned passes = 0;
  unsigned failures = 0;
};
} // namespace

static LogicalResult report(llvm::Error error) {
  llvm::outs().flush();
  llvm::errs() << "error: " << llvm::toString(std::move(error)) << "\n";
  return failure();
}

LogicalResult tool::compileAndRun() {
  llvm::Expected<RunFlags> flags = getRunFlags();
  if (!flags)
    return report(flags.takeError());
  return withInputModule([&](ModuleOp module) {
    llvm::Expected<LogicalResult> result = Session(module, *flags).run();
    return result ? *result : report(result.takeError());
  });
}
