// Writes the C header of an object.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Object/Header.h"

#include "armature/Dialect/CLibrary.h"
#include "armature/Input/Signature.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/xxhash.h"

using namespace armature;
using llvm::formatv;

constexpr StringLiteral common = R"(#include <stddef.h>
#include <stdint.h>

#ifndef ARMATURE_COMMON_DEFINITIONS
#define ARMATURE_COMMON_DEFINITIONS
/* What an entry with a workspace returns. */
#define ARMATURE_SUCCESS {0}
#define ARMATURE_OUTPUT_TOO_SMALL {1} /* each output's shape is filled in */
#define ARMATURE_OUT_OF_MEMORY {2}
#define ARMATURE_ASSERTION_FAILED {3}
#define ARMATURE_WORKSPACE_ALIGNMENT {4}

#ifdef __APPLE__
#define ARMATURE_SYMBOL(name) __asm__("_" name)
#else
#define ARMATURE_SYMBOL(name) __asm__(name)
#endif
#endif

#ifndef ARMATURE_WORKSPACE_TOO_SMALL
#define ARMATURE_WORKSPACE_TOO_SMALL {5} /* no work has been done */
#endif

#ifndef ARMATURE_CUSTOM_OP_FAILED
#define ARMATURE_CUSTOM_OP_FAILED {6}
#endif

#ifndef ARMATURE_FLOAT16
#if defined(__cplusplus) && defined(__ARM_FP16_ARGS) && !defined(__clang__) && __GNUC__ < 13
#define ARMATURE_FLOAT16 __fp16
#else
#define ARMATURE_FLOAT16 _Float16
#endif
#endif

#ifdef __cplusplus
extern "C" {{
#endif
)";

/// `text` with nothing that could end a comment or a string, or form a
/// trigraph.
static std::string escape(StringRef text) {
  std::string escaped;
  llvm::raw_string_ostream stream(escaped);
  for (auto [i, c] : llvm::enumerate(text)) {
    char previous = i ? text[i - 1] : '\0';
    if (!llvm::isPrint(c) || c == '"' || c == '\\' ||
        (c == '/' && previous == '*') || (c == '*' && previous == '/') ||
        (c == '?' && previous == '?'))
      stream << llvm::format("\\%03o", static_cast<unsigned char>(c));
    else
      stream << c;
  }
  return escaped;
}

/// Whether C and C++ both let a program declare a function of this name.
static bool isFreeName(StringRef name) {
  constexpr StringLiteral reserved =
      " alignas alignof and and_eq asm assert auto bitand bitor bool break "
      "case catch char class co_await co_return "
      "co_yield compl concept const const_cast consteval constexpr constinit "
      "continue decltype default delete div do "
      "double dynamic_cast else enum errno exit explicit export extern false "
      "float for friend goto if index inline int "
      "linux long main mutable namespace new noexcept not not_eq nullptr "
      "offsetof operator or or_eq private protected "
      "public register reinterpret_cast requires restrict return short signed "
      "sizeof static static_assert static_cast "
      "std struct switch template this thread_local throw true try typedef "
      "typeid typename typeof typeof_unqual union "
      "unix unsigned using virtual void volatile while xor xor_eq ";
  return name == toIdentifier(name) && !name.empty() &&
         !llvm::isDigit(name[0]) && !name.ends_with("_t") &&
         name.upper() != name &&
         (name[0] != '_' || name.starts_with("_mlir_ciface_")) &&
         !reserved.contains((" " + name + " ").str()) && !isLibraryName(name);
}

/// The C type that holds an element in memory, or else "void".
static std::string getStorageType(const ElementType &element) {
  if (element.name == "index")
    return "ptrdiff_t";
  if (element.name == "f32" || element.name == "f64")
    return element.bits == 32 ? "float" : "double";
  if (element.bytes > 8 || element.kind == ElementType::Kind::Complex ||
      element.kind == ElementType::Kind::Other)
    return "void";
  return formatv("{0}int{1}_t",
                 element.kind == ElementType::Kind::Signed ? "" : "u",
                 8 * element.bytes);
}

/// The C type that is passed as this scalar is, if there is one.
static std::optional<std::string> getValueType(const Parameter &parameter) {
  if (parameter.type == "!llvm.ptr")
    return "void *";
  std::string type = StringSwitch<std::string>(parameter.type)
                         .Case("f16", "ARMATURE_FLOAT16")
                         .Case("bf16", "__bf16")
                         .Default(getStorageType(parameter.element));
  if (parameter.kind != Parameter::Kind::Scalar || type == "void")
    return std::nullopt;
  return type + " ";
}

namespace {
class HeaderWriter {
public:
  HeaderWriter(ArrayRef<Entry> entries, raw_ostream &os) : os(os) {
    for (const Entry &entry : entries)
      taken.insert_range(std::array{entry.symbol, entry.cInterfaceSymbol,
                                    entry.sizeSymbol, entry.sizedSymbol});
  }
  void write(const Entry &entry);
  void write(const CustomOp &op);

private:
  std::string claim(const Twine &wanted);
  void define(const Twine &name, const Twine &value) {
    os << "#define " << claim(macroPrefix + name) << " " << value << "\n";
  }
  void describe(const Parameter &parameter, const Twine &name);
  std::string getDescriptor(const Parameter &parameter);
  void declare(StringRef result, StringRef symbol,
               ArrayRef<std::string> parameters,
               ArrayRef<std::string> keywords);
  void declarePlain(const Entry &entry);
  void declareInstances(const Entry &entry,
                        SmallVector<std::string> parameters);
  void declareExpanded(const Entry &entry);
  std::string defineResults(const Entry &entry);
  void declareCInterface(const Entry &entry);
  void decline(StringRef symbol) {
    os << "/* \"" << escape(symbol)
       << "\" has a type that C cannot spell. */\n";
  }

  raw_ostream &os;
  llvm::StringSet<> taken;
  std::string macroPrefix;
};
} // namespace

std::string HeaderWriter::claim(const Twine &wanted) {
  std::string name = wanted.str();
  for (unsigned suffix = 2; !taken.insert(name).second; ++suffix)
    name = (wanted + "_" + Twine(suffix)).str();
  return name;
}

template <typename Range, typename Format>
static std::string joinList(const Range &items, Format format) {
  return "{" + llvm::join(llvm::map_range(items, format), ", ") + "}";
}

void HeaderWriter::describe(const Parameter &parameter, const Twine &name) {
  std::string upper = StringRef(name.str()).upper();
  os << "/* " << name
     << (parameter.name == name.str() ? ""
                                      : " (\"" + escape(parameter.name) + "\")")
     << ": " << escape(parameter.type) << " */\n";
  if (parameter.workspaceOffset)
    define(upper + "_OFFSET", Twine(*parameter.workspaceOffset));
  auto formatSize = [](int64_t size) {
    return std::to_string(size == Parameter::dynamic ? -1 : size);
  };
  if (!parameter.shape.empty()) {
    define(upper + "_RANK", Twine(parameter.shape.size()));
    define(upper + "_SHAPE", joinList(parameter.shape, formatSize));
  }
  if (parameter.kind == Parameter::Kind::Tensor && !parameter.hasDynamicShape())
    define(upper + "_ELEMENTS",
           Twine(llvm::product_of(parameter.shape, int64_t(1))));
  if (const std::optional<Quantization> &quantization =
          parameter.quantization) {
    auto formatScale = [](double scale) {
      return formatv("{0:e16}", scale).str();
    };
    if (quantization->axis) {
      define(upper + "_QUANTIZED_AXIS", Twine(*quantization->axis));
      define(upper + "_SCALES", joinList(quantization->scales, formatScale));
      define(upper + "_ZERO_POINTS",
             joinList(quantization->zeroPoints, formatSize));
    } else {
      define(upper + "_SCALE", formatScale(quantization->scales[0]));
      define(upper + "_ZERO_POINT",
             "(" + Twine(quantization->zeroPoints[0]) + ")");
    }
  }
}

/// Defines the descriptor of a memref, in a way that several headers may.
std::string HeaderWriter::getDescriptor(const Parameter &parameter) {
  if (parameter.kind != Parameter::Kind::MemRef)
    return "void";
  size_t rank = parameter.shape.size();
  std::string name = formatv("armature_memref_{0}d_{1}", rank,
                             toIdentifier(parameter.element.name));
  if (taken.insert(name).second) {
    os << formatv("#ifndef {0}\n#define {0}\ntypedef struct {1} {{\n  {2} "
                  "*allocated, *aligned;\n  ptrdiff_t offset",
                  StringRef(name).upper(), name,
                  getStorageType(parameter.element));
    if (rank)
      os << formatv(", sizes[{0}], strides[{0}]", rank);
    os << ";\n} " << name << ";\n#endif\n";
  }
  return name;
}

void HeaderWriter::declare(StringRef result, StringRef symbol,
                           ArrayRef<std::string> parameters,
                           ArrayRef<std::string> keywords) {
  bool isFree = isFreeName(symbol);
  os << result
     << (isFree ? symbol.str() : claim("armature_" + toIdentifier(symbol)))
     << "("
     << (parameters.empty() ? "void"
                            : "\n    " + llvm::join(parameters, ",\n    "))
     << ")";
  for (const std::string &keyword : keywords)
    os << " " << keyword;
  if (!isFree)
    os << " ARMATURE_SYMBOL(\"" << escape(symbol) << "\")";
  os << ";\n";
}

void HeaderWriter::declarePlain(const Entry &entry) {
  SmallVector<std::string> parameters, sizes;
  for (auto [i, argument] : llvm::enumerate(entry.arguments)) {
    size_t firstSize = parameters.size();
    if (argument.kind == Parameter::Kind::Tensor) {
      parameters.push_back(formatv("{0}{1} *input{2}",
                                   argument.statePartner ? "" : "const ",
                                   getStorageType(argument.element), i));
      ++firstSize;
      for (auto [dim, size] : llvm::enumerate(argument.shape))
        if (size == Parameter::dynamic)
          parameters.push_back(formatv("size_t input{0}_size{1}", i, dim));
    } else if (std::optional<std::string> type = getValueType(argument)) {
      parameters.push_back(formatv("{0}input{1}", *type, i));
    } else if (StringRef(argument.type).starts_with("memref") ||
               StringRef(argument.type).starts_with("tensor")) {
      parameters.push_back(
          formatv("const {0} *input{1}", getDescriptor(argument), i));
    } else {
      return decline(entry.symbol);
    }
    if (argument.isSizeArgument)
      sizes.append(parameters.begin() + firstSize, parameters.end());
  }
  for (auto [i, result] : llvm::enumerate(entry.results)) {
    if (result.statePartner)
      continue;
    bool isData = result.kind == Parameter::Kind::Tensor ||
                  result.kind == Parameter::Kind::Scalar;
    parameters.push_back(formatv(
        "{0} *output{1}",
        isData ? getStorageType(result.element) : getDescriptor(result), i));
    if (result.kind == Parameter::Kind::Tensor && result.hasDynamicShape())
      parameters.push_back(
          formatv("size_t output{0}_capacity, size_t *output{0}_shape", i));
  }
  parameters.push_back("void *workspace");
  if (llvm::any_of(
          llvm::concat<const Parameter>(entry.arguments, entry.results),
          [](auto &each) { return each.workspaceOffset.has_value(); }))
    os << "/* Each tensor with an offset must lie there in the workspace. A "
          "call "
          "may overwrite such inputs. */\n";
  if (entry.hasDynamicWorkspace && entry.mallocsWorkspace)
    os << "/* This takes its workspace from malloc if it needs more than the "
          "size above. */\n";
  else if (entry.hasDynamicWorkspace)
    os << "/* The workspace must have the size that the next function gives. "
          "*/\n";
  else if (entry.mallocsWorkspace)
    os << "/* This takes its workspace from malloc if it is given null. */\n";
  declare("int32_t ", entry.symbol, parameters, entry.smeKeywords);
  if (!entry.sizeSymbol.empty()) {
    os << "/* The bytes of workspace that a call needs, or SIZE_MAX if they "
          "overflow. */\n";
    declare("size_t ", entry.sizeSymbol, sizes, {});
    os << "/* The same call, which checks the size of its workspace and never "
          "allocates one. */\n";
    SmallVector<std::string> sized = parameters;
    sized.push_back("size_t workspace_bytes");
    declare("int32_t ", entry.sizedSymbol, sized, entry.smeKeywords);
  }
  if (entry.instances)
    declareInstances(entry, parameters);
}

void HeaderWriter::declareInstances(const Entry &entry,
                                    SmallVector<std::string> parameters) {
  const Instances &instances = *entry.instances;
  os << "/* Gives the model's built-in state its initial values. */\n";
  declare("void ", instances.builtInResetSymbol, {}, {});
  os << "/* The same functions on a state of the caller's, which must first be "
        "reset. It serves every entry of this header. */\n";
  define("STATE_BYTES", Twine(instances.bytes));
  define("STATE_ALIGNMENT", Twine(instances.alignment));
  declare("void ", instances.resetSymbol, {"void *state"}, {});
  parameters.push_back("void *state");
  declare("int32_t ", instances.symbol, parameters, entry.smeKeywords);
  if (instances.sizedSymbol.empty())
    return;
  parameters.insert(std::prev(parameters.end()), "size_t workspace_bytes");
  declare("int32_t ", instances.sizedSymbol, parameters, entry.smeKeywords);
}

void HeaderWriter::write(const CustomOp &op) {
  if (!taken.insert(op.symbol).second)
    return;
  os << "\n/* Define this function for the custom op \"" << escape(op.name)
     << "\" of \"" << escape(op.domain)
     << "\". It returns 0 if it succeeds. */\n";
  SmallVector<std::string> parameters;
  for (auto [group, qualifier] :
       {std::pair(&op.inputs, "const "), std::pair(&op.outputs, "")})
    for (const Parameter &each : *group) {
      os << "/* " << each.name << ": " << escape(each.type) << " */\n";
      parameters.push_back(formatv("{0}{1} *{2}, const size_t *{2}_shape",
                                   qualifier, getStorageType(each.element),
                                   each.name));
    }
  parameters.push_back("const char *attributes, size_t attributes_bytes");
  declare("int32_t ", op.symbol, parameters, {});
}

void HeaderWriter::declareExpanded(const Entry &entry) {
  std::optional<std::string> result =
      entry.results.empty() ? "void " : getValueType(entry.results[0]);
  if (!result || entry.results.size() > 1)
    return decline(entry.symbol);
  SmallVector<std::string> parameters;
  for (auto [i, argument] : llvm::enumerate(entry.arguments)) {
    if (argument.kind == Parameter::Kind::MemRef) {
      parameters.push_back(formatv(
          "{0} *input{1}_allocated, {0} *input{1}, ptrdiff_t input{1}_offset",
          getStorageType(argument.element), i));
      for (StringRef field : {"size", "stride"})
        for (size_t dim = 0; dim < argument.shape.size(); ++dim)
          parameters.push_back(
              formatv("ptrdiff_t input{0}_{1}{2}", i, field, dim));
    } else if (std::optional<std::string> type = getValueType(argument)) {
      parameters.push_back(formatv("{0}input{1}", *type, i));
    } else {
      return decline(entry.symbol);
    }
  }
  declare(*result, entry.symbol, parameters, entry.smeKeywords);
}

/// Defines the struct that receives several results, and gives its name.
std::string HeaderWriter::defineResults(const Entry &entry) {
  std::string fields;
  for (auto [i, result] : llvm::enumerate(entry.results)) {
    std::optional<std::string> type = getValueType(result);
    if (result.kind == Parameter::Kind::MemRef)
      type = getDescriptor(result) + " ";
    if (!type)
      return "a struct with a field for each";
    fields += formatv("  {0}output{1};\n", *type, i);
  }
  std::string name =
      claim("armature_" + toIdentifier(entry.symbol) + "_outputs");
  os << formatv("#ifndef {0}\n#define {0}\ntypedef struct {1} {{\n{2}} "
                "{1};\n#endif\n",
                name + "_defined", name, fields);
  return name;
}

void HeaderWriter::declareCInterface(const Entry &entry) {
  SmallVector<std::string> parameters;
  std::optional<std::string> result = "void ";
  if (entry.results.size() > 1)
    parameters.push_back("void *outputs /* " + defineResults(entry) + " */");
  else if (!entry.results.empty() &&
           StringRef(entry.results[0].type).starts_with("memref"))
    parameters.push_back(getDescriptor(entry.results[0]) + " *output0");
  else if (!entry.results.empty())
    result = getValueType(entry.results[0]);
  for (auto [i, argument] : llvm::enumerate(entry.arguments)) {
    std::optional<std::string> type = getValueType(argument);
    if (StringRef(argument.type).starts_with("memref"))
      type = "const " + getDescriptor(argument) + " *";
    if (!type)
      return decline(entry.cInterfaceSymbol);
    parameters.push_back(formatv("{0}input{1}", *type, i));
  }
  if (!result)
    return decline(entry.cInterfaceSymbol);
  declare(*result, entry.cInterfaceSymbol, parameters, entry.smeKeywords);
}

void HeaderWriter::write(const Entry &entry) {
  bool isPlain = entry.convention == Convention::PlainC;
  macroPrefix =
      StringRef(toIdentifier(
                    (isPlain && isFreeName(entry.symbol) ? "" : "armature_") +
                    entry.symbol))
          .upper() +
      "_";
  os << "\n/* The function \"" << escape(entry.name) << "\". "
     << (entry.usesHeap ? "It calls malloc. " : "") << "*/\n";
  for (auto [i, argument] : llvm::enumerate(entry.arguments))
    describe(argument, "input" + Twine(i));
  for (auto [i, result] : llvm::enumerate(entry.results)) {
    if (result.statePartner)
      os << formatv("/* output{0} is written over input{1}. */\n", i,
                    *result.statePartner);
    else
      describe(result, "output" + Twine(i));
  }
  // A constant would mislead where the entry cannot make up the rest.
  if (isPlain && (!entry.hasDynamicWorkspace || entry.mallocsWorkspace))
    define("WORKSPACE_BYTES", Twine(entry.workspaceBytes));
  if (entry.stackBytes)
    define("STACK_BYTES", Twine(*entry.stackBytes));
  else
    os << "/* Its stack has no known bound. */\n";
  if (isPlain)
    return declarePlain(entry);
  declareExpanded(entry);
  if (!entry.cInterfaceSymbol.empty())
    declareCInterface(entry);
}

LogicalResult armature::setEntryPrefix(ModuleOp module, StringRef prefix) {
  MLIRContext *context = module.getContext();
  if (prefix.empty() || toIdentifier(prefix) != prefix ||
      llvm::isDigit(prefix.front()))
    return emitError(UnknownLoc::get(context), "the prefix '")
           << prefix << "' must be a C identifier";
  module->setAttr(entryPrefixAttrName, StringAttr::get(context, prefix));
  return success();
}

std::string armature::writeHeader(ArrayRef<Entry> entries) {
  std::string body;
  llvm::raw_string_ostream stream(body);
  stream << formatv(
      common.data(), int(EntryStatus::Success),
      int(EntryStatus::OutputTooSmall), int(EntryStatus::OutOfMemory),
      int(EntryStatus::AssertionFailed), workspaceAlignment,
      int(EntryStatus::WorkspaceTooSmall), int(EntryStatus::CustomOpFailed));
  HeaderWriter writer(entries, stream);
  for (const Entry &entry : entries)
    writer.write(entry);
  for (const Entry &entry : entries)
    for (const CustomOp &op : entry.customOps)
      writer.write(op);
  stream << "\n#ifdef __cplusplus\n}\n#endif\n";
  // The guard comes from the contents, so no file name can spoil or repeat it.
  return formatv("/* Generated by Armature. A size of -1 is chosen at run "
                 "time. */\n#ifndef ARMATURE_HEADER_{0:X-}\n#define "
                 "ARMATURE_HEADER_{0:X-}\n\n{1}\n#endif\n",
                 llvm::xxh3_64bits(body), body);
}
