// Finds the text on which MLIR's parser would crash or stall.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Limits.h"
#include "armature/Input/Source.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/Support/FormatVariadic.h"

using namespace armature;

static bool isInName(char c) {
  return llvm::isAlnum(c) || c == '_' || c == '.' || c == '$';
}

namespace {
/// Follows brackets, aliases and affine expressions, outside strings and
/// comments.
class Scanner {
public:
  explicit Scanner(StringRef text) : text(text) {}

  /// Returns the first hazard's description, and leaves `at` on it.
  std::optional<std::string> findHazard() {
    for (; at < text.size() && !hazard; at = hazard ? at : next) {
      next = at + 1;
      scanToken();
    }
    return hazard;
  }

  size_t at = 0;

private:
  /// An alias as it would be if those that it uses were written out.
  struct Expansion {
    unsigned depth = 0;
    uint64_t parts = 0;
  };

  void scanToken() {
    char c = text[at];
    StringRef pair = text.substr(at, 2);
    if (c == '"')
      skipString();
    else if (pair == "//")
      next = text.find('\n', at);
    else if (pair == "->" || pair == "<=" || pair == ">=")
      ++next;
    else if (c == '-')
      scanNegations();
    else if (c == '!' || c == '#')
      scanAlias();
    else if (isInName(c) || c == '%' || c == '@')
      scanWord();
    else if (c == '(' || c == '[' || c == '{' || c == '<')
      open();
    else if (c == ')' || c == ']' || c == '}' || c == '>')
      close();
  }

  /// Weights are strings of many megabytes, so they are skipped in one step.
  void skipString() {
    size_t end = at;
    do
      end = text.find('"', end + 1);
    while (end != StringRef::npos &&
           (end - 1 - text.find_last_not_of('\\', end)) % 2);
    next = end == StringRef::npos ? end : end + 1;
  }

  /// An affine expression recurses on each negation.
  void scanNegations() {
    next = text.find_first_not_of("- \t\r\n", at);
    if (text.slice(at, next).count('-') > limits::maxNesting)
      hazard = llvm::formatv("negations nest more than {0} deep",
                             limits::maxNesting);
  }

  StringRef takeName() {
    next += text.substr(next).take_while(isInName).size();
    return text.slice(at, next);
  }

  void scanWord() {
    StringRef word = takeName();
    if (affineDepth && ++affineTerms > limits::maxAffineTerms) {
      hazard = limits::describeAffineLimit();
    } else if (word == "affine_map" || word == "affine_set") {
      affineDepth = depth + 1;
      affineTerms = 0;
    } else if (word == "array") {
      // The parser would ask the width of `index`.
      StringRef rest = text.substr(next).ltrim();
      if (rest.consume_front("<") &&
          rest.ltrim().take_while(isInName) == "index") {
        at = text.find('<', at);
        hazard = "a dense array cannot hold 'index'; use 'i64'";
      }
    } else if (llvm::isAlpha(word[0]) &&
               (word == "module" || word.contains('.'))) {
      // An op's name ends the definition of an alias.
      if (!depth)
        defined = nullptr;
      isInAffineOp = word.starts_with("affine.");
    }
  }

  void scanAlias() {
    StringRef name = takeName();
    if (!depth && text.substr(next).ltrim().starts_with("=")) {
      defined = &(aliases[name] = {0, 1});
      return;
    }
    auto used = aliases.find(name);
    if (!defined || used == aliases.end())
      return;
    defined->depth = std::max(defined->depth, depth + used->second.depth);
    defined->parts += used->second.parts;
    if (defined->depth > limits::maxAliasDepth ||
        defined->parts > limits::getMaxParts(/*isType=*/name[0] == '!'))
      hazard = limits::describeAliasLimit(name[0] == '!');
  }

  void open() {
    if (++depth > limits::maxNesting)
      hazard =
          llvm::formatv("brackets nest more than {0} deep", limits::maxNesting);
    // The subscripts and bounds of these ops are maps in another syntax.
    isInAffineOp &= text[at] != '{';
    if (isInAffineOp && !affineDepth) {
      affineDepth = depth;
      affineTerms = 0;
    }
  }

  void close() {
    if (depth == affineDepth)
      affineDepth = 0;
    depth -= depth > 0;
  }

  StringRef text;
  size_t next = 0;
  std::optional<std::string> hazard;
  unsigned depth = 0;
  /// The depth inside the affine map or set that is open, or 0.
  unsigned affineDepth = 0;
  uint64_t affineTerms = 0;
  bool isInAffineOp = false;
  llvm::StringMap<Expansion> aliases;
  /// The alias whose definition this is.
  Expansion *defined = nullptr;
};
} // namespace

LogicalResult armature::checkNesting(StringRef text, StringRef name,
                                     MLIRContext *context) {
  Scanner scanner(text);
  std::optional<std::string> hazard = scanner.findHazard();
  if (!hazard)
    return success();
  StringRef before = text.take_front(scanner.at);
  size_t lineStart = before.rfind('\n') + 1;
  return emitError(FileLineColLoc::get(context, name, before.count('\n') + 1,
                                       before.size() - lineStart + 1),
                   *hazard);
}
