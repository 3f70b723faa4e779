// Counts executed instructions by function and by class.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Profiler.h"

#include "Guest/Protocol.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Regex.h"

#include <cstring>

using namespace armature;
using namespace armature::run;

namespace {
/// Goes by the assembly text, as LLVM's descriptions do not say whether an SME
/// instruction touches memory or only ZA.
class Classifier {
public:
  uint64_t Cost::*classify(const Instruction &instruction) const {
    if (outerProduct.match(instruction.text))
      return &Cost::outerProducts;
    if (memory.match(instruction.text))
      return &Cost::memory;
    return vector.match(instruction.text) ? &Cost::vectorArithmetic
                                          : &Cost::scalar;
  }

private:
  llvm::Regex outerProduct{"^[a-z]+mop4?[as] "};
  llvm::Regex memory{"^(v?ld|v?st|v?push|v?pop|prf|pld|cas|swp)"};
  llvm::Regex vector{"^(vctp|vps|vpnot|zero)|[ {]([zvq][0-9]|za|zt0|pn?[0-9])"};
};
} // namespace

template <typename T>
static std::vector<T> takeItems(StringRef &bytes, uint64_t count) {
  std::vector<T> items(std::min<uint64_t>(count, bytes.size() / sizeof(T)));
  if (!items.empty())
    std::memcpy(items.data(), bytes.data(), items.size() * sizeof(T));
  bytes = bytes.drop_front(items.size() * sizeof(T));
  return items;
}

Profile run::buildProfile(const Platform &platform, Image &image,
                          StringRef recording) {
  std::vector<ProfileHeader> header = takeItems<ProfileHeader>(recording, 1);
  if (header.empty())
    return {};
  auto blocks = takeItems<ProfileBlock>(recording, header[0].blockCount);
  auto trace = takeItems<uint32_t>(recording, header[0].traceLength);

  std::vector<std::vector<Instruction>> code(blocks.size());
  bool usesSME = false;
  for (auto [block, instructions] : llvm::zip_equal(blocks, code)) {
    StringRef function = image.getFunctionAt(block.address);
    bool isHarness = function == "__armature_call" ||
                     function.starts_with("__armature_thunk");
    if (block.executions && !isHarness)
      instructions = image.disassemble(block.address, block.instructions);
    for (const Instruction &instruction : instructions)
      usesSME |= instruction.getMnemonic() == "smstart";
  }
  // LLVM models no SME unit, and lends its Apple CPUs the model of an old one.
  std::optional<std::vector<double>> cycles;
  if (!usesSME && !(platform.hasSME && !platform.hasSVE))
    cycles = modelCycles(platform, code, trace);

  Profile profile;
  Classifier classifier;
  llvm::MapVector<StringRef, Cost> functions;
  std::map<unsigned, Cost> layers;
  for (auto [number, block] : llvm::enumerate(blocks)) {
    for (const Instruction &instruction : code[number]) {
      // A shared function's cost goes to the layer of the call.
      ArrayRef<Instruction> caller = code[block.owner];
      unsigned layer =
          block.owner == number ? image.getLayerAt(instruction.address)
          : caller.empty()      ? 0
                                : image.getLayerAt(caller.back().address);
      uint64_t Cost::*counter = classifier.classify(instruction);
      for (Cost *cost : {&profile.total, &layers[layer],
                         &functions[image.getFunctionAt(block.address)]}) {
        cost->*counter += block.executions;
        if (cycles)
          cost->modelledCycles =
              cost->modelledCycles.value_or(0) +
              (*cycles)[number] * block.executions / code[number].size();
      }
    }
  }

  if (layers.size() > layers.count(0))
    for (const auto &[number, cost] : layers)
      profile.layers.push_back({{"", cost}, number, std::nullopt});
  for (const auto &[name, cost] : functions)
    profile.functions.push_back({name.str(), cost});
  llvm::sort(profile.functions, [](auto &left, auto &right) {
    return std::pair(right.cost.getMeasure(), left.name) <
           std::pair(left.cost.getMeasure(), right.name);
  });
  return profile;
}
