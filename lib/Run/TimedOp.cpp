// Finds an AArch64 instruction's task, and what it reads and writes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The registers come from LLVM's description of the instruction. The task comes
// from the mnemonic, which the architecture fixes, unlike LLVM's opcode names.

#include "TimedOp.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/MC/MCInstrInfo.h"
#include "llvm/MC/MCRegisterInfo.h"

using namespace armature;
using namespace armature::run;

using Words = std::initializer_list<StringRef>;

static bool isAnyOf(StringRef name, Words words) {
  return llvm::is_contained(words, name);
}

static bool startsWithAny(StringRef name, Words words) {
  return llvm::any_of(words, [&](StringRef w) { return name.starts_with(w); });
}

static bool containsAny(StringRef name, Words words) {
  return llvm::any_of(words, [&](StringRef w) { return name.contains(w); });
}

TimedOpDecoder::TimedOpDecoder(const Platform &platform, VectorLengths lengths)
    : machine(platform, platform.llvmFeatures), gatherLanes(lengths.sve / 32) {
  const llvm::MCRegisterInfo &registers = *machine.registers;
  for (const llvm::MCRegisterClass &kind : registers.regclasses()) {
    auto first = llvm::StringSwitch<std::optional<unsigned>>(
                     registers.getRegClassName(&kind))
                     .Case("GPR32sp", FirstScalar)
                     .Case("FPR8", FirstVector)
                     .Case("ZTR", LookupTable)
                     .Case("PNR", FirstPredicate)
                     .Case("CCR", Flags)
                     .Default(std::nullopt);
    if (first)
      for (auto [i, reg] : llvm::enumerate(kind))
        numbers[reg] = *first + i;
  }
}

SmallVector<uint8_t, 4> TimedOpDecoder::getNumbers(llvm::MCRegister reg) const {
  SmallVector<uint8_t, 4> found;
  for (unsigned part : machine.registers->subregs_inclusive(reg))
    if (auto number = numbers.find(part); number != numbers.end())
      found.push_back(number->second);
  return found;
}

unsigned TimedOpDecoder::addRegisters(const llvm::MCInst &instruction,
                                      TimedOp &op) const {
  const llvm::MCInstrDesc &description =
      machine.instructions->get(instruction.getOpcode());
  unsigned vectors = 0;
  for (auto [i, operand] : llvm::enumerate(instruction)) {
    if (!operand.isReg() || !operand.getReg())
      continue;
    SmallVector<uint8_t, 4> parts = getNumbers(operand.getReg());
    (i < description.getNumDefs() ? op.writes : op.reads).append(parts);
    vectors = std::max<unsigned>(vectors, llvm::count_if(parts, isVector));
    // The new address is ready long before the access is done.
    if ((op.isLoad || op.isStore) && parts.size() == 1 &&
        parts[0] < FirstVector &&
        description.getOperandConstraint(i, llvm::MCOI::TIED_TO) >= 0) {
      op.steppedBase = parts[0];
      llvm::erase(op.writes, parts[0]);
    }
  }
  for (llvm::MCRegister reg : description.implicit_uses())
    op.reads.append(getNumbers(reg));
  for (llvm::MCRegister reg : description.implicit_defs())
    op.writes.append(getNumbers(reg));
  return vectors;
}

/// Parses what follows "za", such as "1h.s[w13, 0x2:0x3]" or ".s[w8, 1, vgx4]".
/// LLVM's descriptions give neither a slice's direction nor how many there are.
static ZAOperand parseZAOperand(StringRef text) {
  ZAOperand za;
  bool isTile = !text.consumeInteger(10, za.tile);
  bool isVertical = text.consume_front("v");
  text.consume_front("h");
  if (text.consume_front(".")) {
    if (isTile)
      za.tileCount = 1 << StringRef("bhsdq").find(text.front());
    text = text.drop_front();
  }
  // A vertical slice crosses every row of its tile.
  unsigned selector = 0;
  if (isVertical || !text.consume_front("[w") ||
      text.consumeInteger(10, selector))
    return za;
  za.selector = selector >= 12;
  text.consume_front(", ");
  text.consumeInteger(0, za.offset);
  if (unsigned last = 0;
      text.consume_front(":") && !text.consumeInteger(0, last))
    za.slices = last - za.offset + 1;
  if (text.consume_front(", vgx"))
    text.consumeInteger(10, za.groups);
  return za;
}

static void addZAOperands(const Instruction &instruction, TimedOp &op) {
  auto [mnemonic, operands] = StringRef(instruction.text).split(' ');
  if (startsWithAny(mnemonic, {"smst", "msr", "dc"}))
    return;
  for (StringRef rest : llvm::drop_begin(llvm::split(operands, "za")))
    op.za.push_back(parseZAOperand(rest));
  op.writesZA = !op.isStore && operands.ltrim("{ ").starts_with("za");
  op.readsZA = !op.writesZA || !startsWithAny(mnemonic, {"ld", "mov", "zero"});
}

/// A task, and how many times an instruction does it.
using Tasks = std::pair<Task, unsigned>;

static Tasks classifyAccess(const Instruction &instruction, const TimedOp &op,
                            unsigned vectors, unsigned gatherLanes) {
  StringRef text = instruction.text;
  if (!op.za.empty())
    return {op.isStore ? Task::StreamingStore : Task::StreamingLoad, 1};
  if (!vectors)
    return {op.isStore ? Task::ScalarStore : Task::ScalarLoad, 1};
  if (text.rsplit('[').second.contains('z'))
    return {Task::GatherLane, gatherLanes};
  bool isWidePair = text.contains("p q");
  return {op.isStore ? Task::VectorStore : Task::VectorLoad,
          isWidePair ? 2 : vectors};
}

static Tasks classifyZA(const Instruction &instruction, const TimedOp &op,
                        unsigned vectors) {
  StringRef name = instruction.getMnemonic();
  bool isFloat = startsWithAny(name, {"f", "bf"});
  if (name.contains("mop")) {
    bool widens = op.za[0].tileCount == 4 && instruction.text.back() != 's';
    return {!widens   ? Task::OuterProduct
            : isFloat ? Task::WideningOuterProduct
                      : Task::IntegerOuterProduct,
            1};
  }
  if (isAnyOf(name, {"addha", "addva"}))
    return {Task::OuterProduct, 1};
  if (startsWithAny(name, {"mov", "zero"}))
    return {Task::ZAMove, 1};
  return {isFloat && name.ends_with("dot") ? Task::GroupFloatDot
                                           : Task::GroupMultiply,
          vectors};
}

static Tasks classifyVector(const Instruction &instruction, const TimedOp &op,
                            unsigned vectors, bool isStreaming) {
  StringRef name = instruction.getMnemonic(), text = instruction.text;
  if (name == "movprfx" || (text.starts_with("mov v") && text.ends_with("16b")))
    return {Task::VectorInteger, 0};
  if (containsAny(name, {"div", "fsqrt"}))
    return {Task::VectorDivide, 1};
  if (name == "fadda" ||
      (name.ends_with("v") && !name.ends_with("mov") && name != "rev"))
    return {Task::VectorReduce, 1};
  if (isAnyOf(name, {"bfmmla", "bfdot", "fdot"}))
    return {Task::BFloatMultiply, 1};

  // These have pipes or rates of their own on the core, but not on the unit.
  if (!isStreaming) {
    auto isScalar = [](unsigned number) { return number < FirstVector; };
    if (llvm::any_of(op.reads, isScalar) || llvm::any_of(op.writes, isScalar))
      return {Task::VectorToScalar, 1};
    if (isAnyOf(name, {"frecpe", "frsqrte"}))
      return {Task::VectorDivide, 1};
    if (name.ends_with("mmla"))
      return {Task::MatrixMultiply, 1};
    if (startsWithAny(name, {"fcm", "fcsel"}))
      return {Task::VectorInteger, 1};
    if (isAnyOf(name, {"tbl", "tbx"}))
      return {Task::VectorShuffle, vectors > 2 ? 3 : 1};
  }

  bool isFloat = (startsWithAny(name, {"f", "bf"}) || name.ends_with("cvtf")) &&
                 !isAnyOf(name, {"fmov", "fabs", "fneg"});
  if (isFloat && containsAny(name, {"max", "min", "clamp"}))
    return {Task::VectorExtreme, vectors};
  if (containsAny(name, {"mul", "mla", "mls", "mad", "msb", "msub", "dot"}))
    return {isFloat || name.ends_with("dot") ? Task::VectorMultiply
                                             : Task::IntegerMultiply,
            vectors};
  return {isFloat ? Task::VectorFloat : Task::VectorInteger, vectors};
}

static Tasks classifyScalar(const Instruction &instruction, const TimedOp &op,
                            const llvm::MCInstrDesc &description) {
  StringRef name = instruction.getMnemonic(), text = instruction.text;
  if (isAnyOf(name, {"nop", "hint", "bti", "b", "smstart", "smstop"}) ||
      (text.starts_with("mov x") && text.contains(", x")))
    return {Task::Scalar, 0};
  if (description.isBranch() || description.isCall() || description.isReturn())
    return {Task::Branch, 1};
  if (name == "ptest" || llvm::any_of(op.writes, isPredicate))
    return {Task::Predicate, 1};
  if (name.ends_with("div"))
    return {Task::ScalarDivide, 1};
  if (containsAny(name, {"mul", "madd", "msub", "mneg"}))
    return {Task::ScalarMultiply, 1};
  return {Task::Scalar, 1};
}

TimedOp TimedOpDecoder::decode(const Instruction &instruction,
                               bool isStreaming) const {
  TimedOp op;
  StringRef name = instruction.getMnemonic();
  if (name.empty())
    return op;
  op.switchesMode =
      name.starts_with("smst") && !StringRef(instruction.text).ends_with("za");
  op.isLoad = startsWithAny(name, {"ld", "prf"});
  op.isStore = startsWithAny(name, {"st", "dc"});
  unsigned vectors = addRegisters(instruction.decoded, op);
  addZAOperands(instruction, op);

  Tasks tasks;
  if (op.isLoad || op.isStore)
    tasks = classifyAccess(instruction, op, vectors, gatherLanes);
  else if (!op.za.empty())
    tasks = classifyZA(instruction, op, vectors);
  else if (vectors)
    tasks = classifyVector(instruction, op, vectors, isStreaming);
  else
    tasks = classifyScalar(
        instruction, op,
        machine.instructions->get(instruction.decoded.getOpcode()));
  std::tie(op.task, op.count) = tasks;
  return op;
}
