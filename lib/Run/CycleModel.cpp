// Times an executed trace with LLVM's machine code analyser.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Profiler.h"

#include "llvm/MC/MCInstrAnalysis.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCSubtargetInfo.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/MCA/Context.h"
#include "llvm/MCA/CustomBehaviour.h"
#include "llvm/MCA/HWEventListener.h"
#include "llvm/MCA/InstrBuilder.h"
#include "llvm/Support/Regex.h"

using namespace armature;
using namespace armature::run;
namespace mca = llvm::mca;

namespace {
/// A block as the analyser sees it.
struct ModelledBlock {
  std::vector<std::unique_ptr<mca::Instruction>> instructions;
  /// Cycles that each execution takes beyond what the analyser finds.
  double surcharge = 0;
  double cycles = 0;
  uint64_t samples = 0;
};

class BlockBuilder {
public:
  BlockBuilder(const MachineCode &machine, bool isMProfile)
      : machine(machine), isMProfile(isMProfile),
        analysis(
            machine.target->createMCInstrAnalysis(machine.instructions.get())),
        instruments(*machine.subtarget, *machine.instructions),
        builder(*machine.subtarget, *machine.instructions, *machine.registers,
                analysis.get(), instruments, /*CallLatency=*/1) {}

  ModelledBlock build(ArrayRef<Instruction> code) {
    ModelledBlock block;
    for (const Instruction &instruction : code)
      add(instruction, block);
    return block;
  }

private:
  void add(const Instruction &instruction, ModelledBlock &block) {
    // After its first pass, the end of a hardware loop is not even fetched.
    StringRef mnemonic = instruction.getMnemonic();
    if (mnemonic.empty() || mnemonic == "le" || mnemonic == "letp")
      return;
    // The analyser does not follow control flow, and says so on standard error.
    const llvm::MCInstrDesc &description =
        machine.instructions->get(instruction.decoded.getOpcode());
    if (description.isCall() || description.isReturn() ||
        (isMProfile && (description.isBranch() || loopSetUp.match(mnemonic)))) {
      block.surcharge += 1;
      return;
    }

    auto built = builder.createInstruction(instruction.decoded, {});
    if (!built) {
      llvm::consumeError(built.takeError());
      block.surcharge += isMProfile ? 2 : 1;
      return;
    }
    mca::Instruction &modelled = **built;
    modelled.setMayLoad(description.mayLoad());
    modelled.setMayStore(description.mayStore());
    // The analyser would make a store's base update wait for the stored data.
    if (!isMProfile && description.mayStore() && !description.mayLoad())
      modelled.getDefs().clear();
    // It takes a gather for one load, but the core does two lanes a cycle.
    SmallVector<StringRef> match;
    unsigned laneBits = 0;
    if (isMProfile && gather.match(instruction.text, &match) &&
        !match[2].getAsInteger(10, laneBits))
      block.surcharge += 64.0 / laneBits;
    block.instructions.push_back(std::move(*built));
  }

  const MachineCode &machine;
  bool isMProfile;
  std::unique_ptr<llvm::MCInstrAnalysis> analysis;
  mca::InstrumentManager instruments;
  mca::InstrBuilder builder;
  llvm::Regex loopSetUp{"^([dw]ls|lctp)"};
  llvm::Regex gather{
      R"(^v(ldr|str)[a-z]+\.[a-z]?([0-9]+) .*\[([a-z0-9]+, )?q)"};
};

/// Feeds the trace to the analyser, and charges each cycle to the block of the
/// next instruction to retire.
class Simulation : public mca::SourceMgr, public mca::HWEventListener {
public:
  Simulation(MutableArrayRef<ModelledBlock> blocks, ArrayRef<uint32_t> trace) {
    for (uint32_t number : trace) {
      ++blocks[number].samples;
      for (const auto &instruction : blocks[number].instructions)
        steps.push_back({instruction.get(), &blocks[number]});
    }
  }

  ArrayRef<UniqueInst> getInstructions() const override { return {}; }
  size_t size() const override { return steps.size(); }
  bool hasNext() const override { return next < steps.size(); }
  bool isEnd() const override { return !hasNext(); }
  mca::SourceRef peekNext() const override {
    return {next, *steps[next].instruction};
  }
  void updateNext() override { ++next; }

  using mca::HWEventListener::onEvent;
  void onCycleEnd() override { ++uncharged; }
  void onEvent(const mca::HWInstructionEvent &event) override {
    if (event.Type == mca::HWInstructionEvent::Retired)
      steps[event.IR.getSourceIndex()].block->cycles +=
          std::exchange(uncharged, 0);
  }

private:
  struct Step {
    const mca::Instruction *instruction;
    ModelledBlock *block;
  };
  std::vector<Step> steps;
  unsigned next = 0;
  unsigned uncharged = 0;
};
} // namespace

std::optional<std::vector<double>>
run::modelCycles(const Platform &platform,
                 ArrayRef<std::vector<Instruction>> blocks,
                 ArrayRef<uint32_t> trace) {
  MachineCode machine(platform, platform.llvmFeatures);
  if (!machine.subtarget->getSchedModel().hasInstrSchedModel())
    return std::nullopt;

  BlockBuilder builder(machine, platform.kind == Platform::Kind::CortexM);
  std::vector<ModelledBlock> modelled;
  for (ArrayRef<Instruction> code : blocks)
    modelled.push_back(builder.build(code));

  Simulation simulation(modelled, trace);
  mca::Context context(*machine.registers, *machine.subtarget);
  mca::CustomBehaviour behaviour(*machine.subtarget, simulation,
                                 *machine.instructions);
  std::unique_ptr<mca::Pipeline> pipeline = context.createDefaultPipeline(
      mca::PipelineOptions(0, 0, 0, 0, 0, 0, /*NoAlias=*/true), simulation,
      behaviour);
  pipeline->addEventListener(&simulation);
  if (simulation.hasNext() && !llvm::expectedToOptional(pipeline->run()))
    return std::nullopt;

  std::vector<double> cycles;
  cycles.reserve(modelled.size());
  for (const ModelledBlock &block : modelled)
    cycles.push_back(block.surcharge +
                     block.cycles / std::max<double>(block.samples, 1));
  return cycles;
}
