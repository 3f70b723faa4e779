// Declares the flags of 'armature run'.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "RunFlags.h"

#include "Commands.h"
#include "llvm/ADT/StringExtras.h"

using namespace armature;
using namespace armature::tool;
namespace cl = llvm::cl;

namespace {
template <typename Base>
struct RunOption : Base {
  template <typename... Modifiers>
  RunOption(const char *name, const char *description,
            const Modifiers &...modifiers)
      : Base(StringRef(name), cl::desc(description), modifiers...,
             cl::sub(getRunCommand()), cl::cat(getCategory())) {}
};
template <typename T>
using Flag = RunOption<cl::opt<T>>;
template <typename T>
using Flags = RunOption<cl::list<T>>;

Flags<std::string> entries("entry",
                           "A function to run; repeatable. By default, every "
                           "public one",
                           cl::value_desc("name"));
Flags<std::string> inputs("input",
                          "The next argument: an .npy file, or a number",
                          cl::value_desc("file"));
Flag<std::string> output("output", "Write results and memrefs here, as .npy",
                         cl::value_desc("folder"));
Flags<std::string> shapes("shapes", "The arguments' shapes; repeatable",
                          cl::value_desc("MxK,Kx8"));
Flags<std::string> sizes("sizes",
                         "Values for named sizes, and for all other dynamic "
                         "ones; repeatable",
                         cl::value_desc("M=1/7,K=0..3,5"));
Flag<uint64_t> seed("seed", "The seed of made-up data");
Flags<run::Distribution> distributions(
    "data", "What made-up data looks like; a list", cl::CommaSeparated,
    cl::values(clEnumValN(run::Distribution::Coarse, "coarse",
                          "Floats with few bits, whose sums are exact"),
               clEnumValN(run::Distribution::Fine, "fine",
                          "Floats with every bit in use"),
               clEnumValN(run::Distribution::Extreme, "extreme",
                          "With NaN, infinities and integer limits")));
Flag<std::string> range("range", "Bounds for made-up data",
                        cl::value_desc("low,high"));
Flag<std::string> vectorBits("vector-bits", "The vector lengths to run at",
                             cl::value_desc("N|SVE:STREAMING|all,..."));
Flags<std::string> linkInputs("link", "Link this object or archive as well",
                              cl::value_desc("file"));
Flag<std::string> object("object",
                         "Run this object, which other tools made of the input",
                         cl::value_desc("file"));
Flag<bool> check("check", "Compare with the scalar reference");
Flag<bool> selfCheck("self-check", "Require every result to be 0");
Flag<std::string> reference("reference", "Check against this function",
                            cl::value_desc("name"));
Flag<std::string> referenceFile("reference-file",
                                "Check against this file's functions",
                                cl::value_desc("file"));
Flag<std::string> tolerance("tolerance", "How far floats may differ",
                            cl::value_desc("relative[,absolute]"));
Flag<bool> dormantZA("dormant-za",
                     "Call with a lazy save of ZA pending, and check it");
Flag<bool> profile("profile",
                   "Print the modelled time, by function and by layer");
Flag<unsigned> timeout("timeout", "The most CPU time for one call",
                       cl::value_desc("seconds"));
Flag<unsigned> maxElements("print-elements", "How much of each array to print",
                           cl::value_desc("count"), cl::init(16));
} // namespace

static bool parsePair(StringRef text, StringRef defaultSecond, double &first,
                      double &second) {
  auto [left, right] = text.split(',');
  return llvm::to_float(left, first) &&
         llvm::to_float(text.contains(',') ? right : defaultSecond, second) &&
         std::isfinite(first) && std::isfinite(second);
}

llvm::Expected<RunFlags> tool::getRunFlags() {
  RunFlags flags;
  flags.entries = entries;
  flags.inputs = inputs;
  flags.outputFolder = output;
  flags.vectorBits = vectorBits;
  flags.linkInputs = linkInputs;
  flags.objectFile = object;
  flags.maxElements = maxElements;
  flags.shapeLists = shapes;
  if (shapes.empty())
    flags.shapeLists.emplace_back();
  if (!inputs.empty() && (shapes.size() > 1 || !sizes.empty()))
    return llvm::createStringError("--input gives the sizes, so it does not go "
                                   "with --sizes or with several --shapes");

  for (const std::string &text : sizes) {
    llvm::Expected<std::vector<run::Sizes>> parsed = run::parseSizes(text);
    if (!parsed)
      return parsed.takeError();
    llvm::append_range(flags.sizes, *parsed);
  }
  if (sizes.empty())
    flags.sizes.emplace_back();

  run::SeedOptions seedOptions;
  seedOptions.seed = seed;
  if (!range.empty()) {
    auto &[low, high] = seedOptions.range.emplace();
    if (!parsePair(range, "", low, high) || low > high)
      return llvm::createStringError("--range takes two numbers, as in -4,4");
  }
  for (run::Distribution distribution : distributions)
    flags.seeds.emplace_back(seedOptions).distribution = distribution;
  if (distributions.empty())
    flags.seeds.push_back(seedOptions);

  flags.check = check || !reference.empty() || !referenceFile.empty();
  flags.selfCheck = selfCheck;
  flags.referenceFunction = reference;
  flags.referenceFile = referenceFile;
  if (!tolerance.empty()) {
    auto &[relative, absolute] = flags.tolerance.emplace();
    if (!parsePair(tolerance, "0", relative, absolute) || relative < 0 ||
        absolute < 0)
      return llvm::createStringError(
          "--tolerance takes one or two numbers, as in 1e-5,1e-7");
  }

  flags.call.profile = profile;
  flags.call.dormantZA = dormantZA;
  flags.call.timeoutSeconds = timeout;
  // A profile should show the dense case, which is the usual one.
  flags.call.spreadStrides = flags.check && !profile;
  return flags;
}
