// Totals the instructions and the time of a call, by function and by layer.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Profiler.h"

#include "TimeModel.h"
#include "armature/Target/CostModel.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/Support/Regex.h"

#include <cmath>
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

/// A long call is traced only in part. A block's time may change as the call
/// goes on, as when caches fill, so a sample stands only for executions of
/// about its own age: executions 64 to 127 share the samples that are among
/// them.
static std::vector<float> weighSamples(const Trace &trace) {
  std::vector<SmallVector<uint32_t, 0>> counts(trace.blocks.size());
  for (auto [block, each] : llvm::zip_equal(trace.blocks, counts))
    each.resize(llvm::bit_width(block.executions));
  for (ProfileSample sample : trace.samples)
    ++counts[sample.block][sample.doublings];

  std::vector<float> weights;
  weights.reserve(trace.samples.size());
  for (ProfileSample sample : trace.samples) {
    uint64_t first = uint64_t(1) << sample.doublings;
    uint64_t end =
        std::min(2 * first, trace.blocks[sample.block].executions + 1);
    weights.push_back(double(end - first) /
                      counts[sample.block][sample.doublings]);
  }
  return weights;
}

static Trace readTrace(StringRef recording, Image &image) {
  Trace trace;
  std::vector<ProfileHeader> header = takeItems<ProfileHeader>(recording, 1);
  if (header.empty())
    return trace;
  trace.blocks = takeItems<ProfileBlock>(recording, header[0].blockCount);
  trace.samples = takeItems<ProfileSample>(recording, header[0].sampleCount);
  trace.accesses = takeItems<ProfileAccess>(recording, header[0].accessCount);
  trace.linesTouched = header[0].linesTouched;
  trace.weights = weighSamples(trace);
  for (const ProfileBlock &block : trace.blocks) {
    StringRef function = image.getFunctionAt(block.address);
    bool isHarness = function == "__armature_call" ||
                     function.starts_with("__armature_thunk");
    trace.code.push_back(
        block.executions && !isHarness
            ? image.disassemble(block.address, block.instructions)
            : std::vector<Instruction>());
  }
  return trace;
}

/// Adds `share` of a block's time.
static void addTime(Cost &cost, const BlockTime &block, double share,
                    ArrayRef<std::string> pipeNames, double gigahertz) {
  cost.modelledCycles += share * block.cycles;
  cost.milliseconds = cost.modelledCycles / (gigahertz * 1e6);
  for (auto [name, busy] : llvm::zip_equal(pipeNames, block.busy))
    if (busy)
      cost.pipeCycles[name] += share * busy;
}

std::string Cost::getBusiestPipe() const {
  return pipeCycles.empty()
             ? ""
             : llvm::max_element(pipeCycles, llvm::less_second())->first;
}

Profile run::buildProfile(const Platform &platform, VectorLengths lengths,
                          Image &image, StringRef recording) {
  Trace trace = readTrace(recording, image);
  trace.lengths = lengths;
  TraceTime time = hasLLVMTimeModel(platform) ? timeWithLLVM(platform, trace)
                                              : timeWithTable(platform, trace);
  const auto &code = trace.code;

  Profile profile;
  // To the nearest MHz, as the table holds a float.
  profile.gigahertz =
      std::round(getCpuModel(platform.getTarget()).gigahertz * 1e3) / 1e3;
  Classifier classifier;
  llvm::MapVector<StringRef, Cost> functions;
  std::map<unsigned, Cost> layers;
  for (auto [number, block] : llvm::enumerate(trace.blocks)) {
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
        addTime(*cost, time.blocks[number], 1.0 / code[number].size(),
                time.pipeNames, profile.gigahertz);
      }
    }
  }

  if (layers.size() > layers.count(0))
    for (const auto &[number, cost] : layers)
      profile.layers.push_back({{"", cost}, number, std::nullopt});
  for (const auto &[name, cost] : functions)
    profile.functions.push_back({name.str(), cost});
  llvm::sort(profile.functions, [](auto &left, auto &right) {
    return std::pair(right.cost.modelledCycles, left.name) <
           std::pair(left.cost.modelledCycles, right.name);
  });
  return profile;
}
