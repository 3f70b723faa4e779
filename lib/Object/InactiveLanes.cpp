// `letp` predicates every vector instruction of a loop, also those that had no
// predicate: spills, reloads, copies and plain arithmetic. On the last trip
// these leave *stale* lanes, which differ from those of the original loop. The
// two loops are equivalent if nothing ever reads a stale lane.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "InactiveLanes.h"

#include "llvm/CodeGen/MachineFrameInfo.h"
#include "llvm/CodeGen/MachineFunction.h"
#include "llvm/CodeGen/PseudoSourceValue.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

using namespace llvm;
using namespace armature;

StringRef armature::getOpcodeName(const MachineInstr &op) {
  return op.getMF()->getSubtarget().getInstrInfo()->getName(op.getOpcode());
}

static const TargetRegisterInfo &getRegisters(const MachineInstr &op) {
  return *op.getMF()->getSubtarget().getRegisterInfo();
}

static StringRef getRegisterName(const MachineOperand &operand) {
  return getRegisters(*operand.getParent()).getName(operand.getReg());
}

static bool hasPrefix(StringRef name, ArrayRef<StringRef> prefixes) {
  return any_of(prefixes,
                [&](StringRef prefix) { return name.starts_with(prefix); });
}

/// The operand that places `op` in a VPT block. Exactly the instructions that
/// have one are subject to tail predication.
static const MachineOperand *findVectorCondition(const MachineInstr &op) {
  ArrayRef<MCOperandInfo> operands = op.getDesc().operands();
  auto hasClass = [&](size_t i, StringRef name) {
    const TargetRegisterInfo &registers = getRegisters(op);
    return operands[i].RegClass >= 0 &&
           registers.getRegClassName(
               registers.getRegClass(operands[i].RegClass)) == name;
  };
  for (size_t i = 0; i + 2 < operands.size(); ++i)
    if (hasClass(i + 1, "VCCR") && hasClass(i + 2, "GPRlr"))
      return &op.getOperand(i);
  return nullptr;
}

/// The widest element that an opcode's name mentions, in bits.
static unsigned getElementBits(StringRef name) {
  for (unsigned bits : {64, 32, 16})
    if (name.contains(std::to_string(bits)))
      return bits;
  return 8;
}

/// The width of the aligned groups of bits within which `op` mixes its inputs.
static unsigned getReach(const MachineInstr &op) {
  StringRef name = getOpcodeName(op);
  name.consume_front("MVE_");
  if (hasPrefix(name, {"VADC", "VSBC", "VSHLC"}))
    return 128;
  bool widens = hasPrefix(name, {"VMOVL", "VMULL", "VQDMULL", "VSHLL"});
  bool pairsLanes =
      hasPrefix(name, {"VCADD", "VCMLA", "VCMUL", "VHCADD", "VQDMLADH",
                       "VQDMLSDH", "VQRDMLADH", "VQRDMLSDH"}) ||
      name.contains("xs");
  return getElementBits(name) * (widens || pairsLanes ? 2 : 1);
}

namespace {
/// A set of *places*: the function's register units, then its spill slots.
using Places = BitVector;

/// The places that one instruction reads and writes.
struct Access {
  explicit Access(const MachineInstr &op) {
    const TargetRegisterInfo &registers = getRegisters(op);
    const MachineFrameInfo &frame = op.getMF()->getFrameInfo();
    unsigned firstSlot = registers.getNumRegUnits();
    reads.resize(firstSlot + frame.getObjectIndexEnd());
    writes = vectorWrites = reads;
    if (op.isDebugInstr())
      return;

    for (const MachineOperand &operand : op.operands()) {
      if (!operand.isReg() || !operand.getReg())
        continue;
      bool isVector = hasPrefix(getRegisterName(operand), {"Q", "VPR"});
      for (MCRegUnit unit : registers.regunits(operand.getReg())) {
        if (operand.readsReg())
          reads.set(unsigned(unit));
        if (operand.isDef())
          writes.set(unsigned(unit));
        if (operand.isDef() && isVector)
          vectorWrites.set(unsigned(unit));
      }
    }
    for (const MachineMemOperand *memory : op.memoperands()) {
      const auto *slot = dyn_cast_if_present<FixedStackPseudoSourceValue>(
          memory->getPseudoValue());
      if (!slot || slot->getFrameIndex() < 0 ||
          !frame.isSpillSlotObjectIndex(slot->getFrameIndex()))
        continue;
      unsigned place = firstSlot + slot->getFrameIndex();
      (memory->isStore() ? writes : reads).set(place);
      if (memory->isStore())
        vectorWrites.set(place);
      spills |= memory->isStore();
    }
  }

  Places reads, writes, vectorWrites;
  bool spills = false;
};
} // namespace

/// Whether `op` takes `lanes` from the register `count`.
static bool subtractsFrom(const MachineInstr &op, Register count,
                          int64_t lanes) {
  return hasPrefix(getOpcodeName(op), {"t2SUBri", "tSUBi"}) &&
         op.readsRegister(count, &getRegisters(op)) &&
         find_if(op.operands(), std::mem_fn(&MachineOperand::isImm))
                 ->getImm() == lanes;
}

ExplicitLoop::ExplicitLoop(const MachineBasicBlock &block) {
  constexpr int64_t thenArm = 1;
  // Whether the predicate register is off wherever the `vctp` is.
  bool withinTail = false;
  for (const MachineInstr &op : block) {
    const MachineOperand *condition = findVectorCondition(op);
    bool isPredicated =
        withinTail && condition && condition->getImm() == thenArm;
    if (isPredicated)
      predicated.insert({&op, op.getOpcode()});

    StringRef name = getOpcodeName(op);
    if (name.starts_with("MVE_VCTP")) {
      withinTail = true;
      Register count = op.getOperand(1).getReg();
      countsDown =
          block.end() != find_if(block, [&](const MachineInstr &step) {
            return subtractsFrom(step, count, 128 / getElementBits(name));
          });
    } else if (any_of(op.all_defs(), [](const MachineOperand &result) {
                 return getRegisterName(result) == "VPR";
               })) {
      withinTail = isPredicated;
    }
  }
}

/// The `dlstp` or `wlstp` of `loop`, unless that also predicates an instruction
/// before the loop.
static const MachineInstr *findStart(const MachineBasicBlock &loop) {
  const MachineBasicBlock *block = &loop;
  while (block->pred_size() == (block == &loop ? 2 : 1)) {
    block = *find_if(block->predecessors(), [&](MachineBasicBlock *before) {
      return before != &loop;
    });
    for (const MachineInstr &op : reverse(*block)) {
      if (hasPrefix(getOpcodeName(op), {"MVE_DLSTP", "MVE_WLSTP"}))
        return &op;
      if (findVectorCondition(op) || op.isCall())
        return nullptr;
    }
  }
  return nullptr;
}

/// Whether `op`, which no predicate affects, keeps lanes of `laneBits` apart:
/// it copies half a vector, or divides one word of it, to the same place in
/// another.
static bool staysInLane(const MachineInstr &op, unsigned laneBits) {
  auto isInPlace = [&](unsigned operands, unsigned partsOfVector) {
    return all_equal(map_range(seq(operands), [&](unsigned i) {
      return getRegisters(op).getEncodingValue(op.getOperand(i).getReg()) %
             partsOfVector;
    }));
  };
  StringRef name = getOpcodeName(op);
  return op.isMetaInstruction() || (name == "VMOVD" && isInPlace(2, 2)) ||
         (laneBits >= 32 && ((name == "VDIVS" && isInPlace(3, 4)) ||
                             (name == "VSQRTS" && isInPlace(2, 4))));
}

/// Whether a predicate would change what `op` does outside vector registers and
/// spill slots. It does not change the update of an address or of a counter.
static bool hasOtherEffects(const MachineInstr &op, const Access &access) {
  if (op.mayStore())
    return !access.spills;
  return access.writes != access.vectorWrites && !op.mayLoad() &&
         !getOpcodeName(op).contains("DUP");
}

/// Whether any path from the end of `loop` reads a stale place. It may lead
/// into the same loop again, which then has more active lanes.
static bool isReadLater(const MachineBasicBlock &loop, const Places &stale) {
  DenseMap<const MachineBasicBlock *, Places> seen;
  SmallVector<std::pair<const MachineBasicBlock *, Places>> work;
  for (const MachineBasicBlock *exit : loop.successors())
    if (exit != &loop)
      work.emplace_back(exit, stale);
  while (!work.empty()) {
    auto [block, places] = work.pop_back_val();
    places.reset(seen[block]);
    if (places.none())
      continue;
    seen[block] |= places;
    for (const MachineInstr &op : *block) {
      Access access(op);
      if (places.anyCommon(access.reads))
        return true;
      places.reset(access.writes);
    }
    for (const MachineBasicBlock *next : block->successors())
      work.emplace_back(next, places);
  }
  return false;
}

bool ExplicitLoop::isEquivalent(const MachineBasicBlock &block) const {
  const MachineInstr *start = findStart(block);
  if (!start || !countsDown)
    return false;
  unsigned laneBits = getElementBits(getOpcodeName(*start));

  // Earlier trips have every lane active, so the last begins with none stale.
  Places stale;
  for (const MachineInstr &op : block) {
    Access access(op);
    bool readsStale = stale.anyCommon(access.reads);
    if (!findVectorCondition(op)) {
      // These only make or use a predicate, lane by lane.
      StringRef name = getOpcodeName(op);
      bool opensBlock = hasPrefix(name, {"MVE_VPST", "MVE_VPT"});
      if (readsStale && !(opensBlock ? getElementBits(name) <= laneBits
                                     : staysInLane(op, laneBits)))
        return false;
      if (readsStale || opensBlock)
        stale |= access.writes;
      else
        stale.reset(access.writes);
      continue;
    }

    if (readsStale && !access.spills && getReach(op) > laneBits)
      return false;
    if (predicated.contains({&op, op.getOpcode()})) {
      // Inactive lanes become zero, or keep what they held, as they did before.
      stale.reset(access.writes.reset(access.reads));
    } else {
      if (hasOtherEffects(op, access))
        return false;
      stale |= access.vectorWrites;
    }
  }
  return !isReadLater(block, stale);
}
