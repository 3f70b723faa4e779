// Times an executed trace with LLVM's machine code analyser.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TimeModel.h"

#include "armature/Target/CostModel.h"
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
  Simulation(ArrayRef<ModelledBlock> blocks, const Trace &trace,
             const llvm::MCSchedModel &model, unsigned dispatchWidth,
             TraceTime &time)
      : model(model), dispatchWidth(dispatchWidth) {
    for (auto [sample, weight] :
         llvm::zip_equal(trace.samples, trace.weights)) {
      BlockTime &account = time.blocks[sample.block];
      account.cycles += weight * blocks[sample.block].surcharge;
      for (const auto &instruction : blocks[sample.block].instructions)
        steps.push_back({instruction.get(), &account, weight});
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
    auto [instruction, account, weight] = steps[event.IR.getSourceIndex()];
    if (event.Type == mca::HWInstructionEvent::Retired)
      account->cycles += weight * std::exchange(uncharged, 0);
    if (event.Type != mca::HWInstructionEvent::Issued)
      return;
    account->busy[0] += weight * instruction->getNumMicroOps() / dispatchWidth;
    for (const auto &[resource, cycles] :
         static_cast<const mca::HWInstructionIssuedEvent &>(event)
             .UsedResources)
      account->busy[resource.first] +=
          weight * double(cycles) /
          model.getProcResource(resource.first)->NumUnits;
  }

private:
  struct Step {
    const mca::Instruction *instruction;
    BlockTime *account;
    double weight;
  };
  const llvm::MCSchedModel &model;
  unsigned dispatchWidth;
  std::vector<Step> steps;
  unsigned next = 0;
  unsigned uncharged = 0;
};
} // namespace

bool run::hasLLVMTimeModel(const Platform &platform) {
  if (platform.kind != Platform::Kind::AArch64)
    return true;
  // LLVM models no SME unit, and lends every Apple CPU the model of the A7.
  return !platform.hasSME && !StringRef(platform.cpu).starts_with("apple-") &&
         MachineCode(platform, platform.llvmFeatures)
             .subtarget->getSchedModel()
             .hasInstrSchedModel();
}

TraceTime run::timeWithLLVM(const Platform &platform, const Trace &trace) {
  // LLVM lends these the model of the Cortex-A57, whose vector pipes are half
  // as wide. The Neoverse N1 is derived from the first.
  Platform timed = platform;
  for (StringRef name : {"cortex-a76", "cortex-a77", "cortex-a78"})
    if (StringRef(platform.cpu).starts_with(name))
      timed.cpu = "neoverse-n1";
  MachineCode machine(timed, platform.llvmFeatures);
  const llvm::MCSchedModel &model = machine.subtarget->getSchedModel();
  // LLVM numbers its pipes from 1.
  TraceTime time = {{getPipeName(Pipe::Dispatch).str()}, {}};
  for (unsigned pipe = 1; pipe < model.getNumProcResourceKinds(); ++pipe)
    time.pipeNames.emplace_back(model.getProcResource(pipe)->Name);
  time.blocks.assign(trace.blocks.size(),
                     {0, std::vector<double>(time.pipeNames.size())});

  BlockBuilder builder(machine, platform.kind == Platform::Kind::CortexM);
  std::vector<ModelledBlock> modelled;
  for (ArrayRef<Instruction> code : trace.code)
    modelled.push_back(builder.build(code));

  // Some of LLVM's widths are narrower than the core's, as that suits its
  // scheduler: the Neoverse V2 has 6 there, and dispatches 8.
  unsigned width = model.IssueWidth;
  if (model.isOutOfOrder())
    width = std::max(width, getCpuModel(platform.getTarget()).dispatchWidth);

  Simulation simulation(modelled, trace, model, width, time);
  mca::Context context(*machine.registers, *machine.subtarget);
  mca::CustomBehaviour behaviour(*machine.subtarget, simulation,
                                 *machine.instructions);
  std::unique_ptr<mca::Pipeline> pipeline = context.createDefaultPipeline(
      mca::PipelineOptions(0, 0, width, 0, 0, 0, /*NoAlias=*/true), simulation,
      behaviour);
  pipeline->addEventListener(&simulation);
  // A pipeline fails only to ask for more input, and this one has it all.
  if (simulation.hasNext())
    llvm::cantFail(pipeline->run());
  return time;
}
