// Reorders straight-line MVE code, once it has its registers, so that the pipes
// of an in-order core overlap.
//
// LLVM's first scheduler gives up when eight registers run short, and its
// second is bound by the registers that were given out. This one renames them.
// It climbs from LLVM's order by moving one instruction at a time, and keeps
// the result only if the CPU's scheduling model finds that faster.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "OverlapPipes.h"

#include "llvm/CodeGen/LiveRegUnits.h"
#include "llvm/CodeGen/MachineFunctionPass.h"
#include "llvm/CodeGen/TargetInstrInfo.h"
#include "llvm/CodeGen/TargetRegisterInfo.h"
#include "llvm/CodeGen/TargetSchedule.h"
#include "llvm/CodeGen/TargetSubtargetInfo.h"

#include <numeric>
#include <random>

using namespace llvm;

namespace {

/// The values that must share a vector register: one, and those that
/// instructions compute over it in place.
struct Web {
  /// The register that it is in before the code or after it, if it lives there.
  MCRegister entry, exit;
  SmallVector<MachineOperand *, 4> operands = {};
};

struct Node {
  MachineInstr *op;
  /// The nodes that it must follow, and by how many cycles.
  SmallVector<std::pair<int, int>, 4> after = {};
  SmallVector<int, 4> before = {};
  /// The webs that it reads, and the one that it begins, or -1.
  SmallVector<int, 4> reads = {};
  int begins = -1;
  /// Whether that one may not take the register of one that it reads.
  bool clobbersEarly = false;
  /// The pipe that it holds, if for more than a cycle.
  int pipe = 0, holds = 0, latency = 1;
};

/// Instructions that may be reordered among themselves.
class Region {
public:
  Region(ArrayRef<MachineInstr *> ops, const LiveRegUnits &liveOut,
         ArrayRef<MCPhysReg> vectors, const TargetSchedModel &model);

  /// Returns whether it has changed the code.
  bool improve();

private:
  void addEdge(int from, int to, int cycles = 0) {
    if (from < 0 || from == to)
      return;
    nodes[to].after.push_back({from, cycles});
    nodes[from].before.push_back(to);
  }
  int getLatency(int from, const MachineOperand &def,
                 const MachineOperand &use) const {
    return int(model.computeOperandLatency(nodes[from].op, def.getOperandNo(),
                                           use.getParent(),
                                           use.getOperandNo()));
  }
  void findWebs(const LiveRegUnits &liveOut);
  void orderOthers();
  int countCycles(ArrayRef<int> order);
  bool assignRegisters(ArrayRef<int> order);

  const TargetSchedModel &model;
  const TargetRegisterInfo &registers;
  SmallVector<Node, 0> nodes;
  SmallVector<Web, 0> webs;
  /// The vector registers that may be renamed.
  SmallVector<MCRegister, 8> pool;
  /// What the last two methods found, for each node and for each web.
  SmallVector<int> issues, ends;
  SmallVector<unsigned> assigned;
};

} // namespace

Region::Region(ArrayRef<MachineInstr *> ops, const LiveRegUnits &liveOut,
               ArrayRef<MCPhysReg> vectors, const TargetSchedModel &model)
    : model(model),
      registers(*ops.front()->getMF()->getSubtarget().getRegisterInfo()),
      pool(vectors.begin(), vectors.end()) {
  for (MachineInstr *op : ops) {
    Node &node = nodes.emplace_back(Node{op});
    node.latency = int(model.computeInstrLatency(op));
    const MCSchedClassDesc *kind = model.resolveSchedClass(op);
    if (kind->isValid())
      for (const MCWriteProcResEntry &use :
           make_range(model.getWriteProcResBegin(kind),
                      model.getWriteProcResEnd(kind)))
        if (model.getProcResource(use.ProcResourceIdx)->NumUnits == 1 &&
            use.ReleaseAtCycle > node.holds)
          std::tie(node.pipe, node.holds) =
              std::pair(use.ProcResourceIdx, use.ReleaseAtCycle);

    // A register keeps its values if any is named by a part, or in a group.
    bool hasResult = false;
    for (const MachineOperand &operand : op->operands()) {
      if (!operand.isReg() || !operand.getReg())
        continue;
      bool isWhole = is_contained(vectors, operand.getReg());
      bool isPlain = isWhole && !operand.isImplicit() &&
                     !(operand.isDef() && std::exchange(hasResult, true));
      if (!isPlain)
        erase_if(pool, [&](MCRegister vector) {
          return registers.regsOverlap(vector, operand.getReg());
        });
    }
  }
  findWebs(liveOut);
  orderOthers();
}

/// Follows the values in the pool, and orders the nodes as they require.
void Region::findWebs(const LiveRegUnits &liveOut) {
  struct Held {
    int web = -1, writer = -1;
    const MachineOperand *def = nullptr;
    SmallVector<int> readers = {};
  };
  for (MCRegister vector : pool) {
    Held held;
    // The nodes that need the register for what it held at first.
    SmallVector<int> entryUsers;
    int firstOfLast = -1;
    auto begin = [&](MCRegister entry) {
      webs.push_back({entry, {}});
      return int(webs.size()) - 1;
    };
    for (auto [number, node] : enumerate(nodes)) {
      int id = int(number);
      auto names = [&](const MachineOperand &operand) {
        return operand.isReg() && operand.getReg() == vector;
      };
      for (MachineOperand &use : make_filter_range(node.op->uses(), names)) {
        if (use.isUndef())
          continue;
        if (held.web < 0)
          held.web = begin(vector);
        if (held.def)
          addEdge(held.writer, id, getLatency(held.writer, *held.def, use));
        held.readers.push_back(id);
        node.reads.push_back(held.web);
        webs[held.web].operands.push_back(&use);
        if (webs[held.web].entry)
          entryUsers.push_back(id);
      }
      for (MachineOperand &def : make_filter_range(node.op->defs(), names)) {
        MachineOperand *tied =
            def.isTied() ? &node.op->getOperand(
                               node.op->findTiedOperandIdx(def.getOperandNo()))
                         : nullptr;
        if (tied && !tied->isUndef()) {
          for (int reader : held.readers)
            addEdge(reader, id);
        } else {
          node.begins = held.web = begin({});
          node.clobbersEarly = def.isEarlyClobber();
          firstOfLast = id;
          if (tied)
            webs[held.web].operands.push_back(tied);
        }
        webs[held.web].operands.push_back(&def);
        held = {held.web, id, &def};
      }
    }
    if (liveOut.available(vector))
      continue;
    if (held.web < 0)
      held.web = begin(vector);
    webs[held.web].exit = vector;
    if (firstOfLast >= 0)
      for (int user : entryUsers)
        addEdge(user, firstOfLast);
  }
}

/// Orders the accesses to all other registers, and to memory.
void Region::orderOthers() {
  auto isOther = [&](const MachineOperand &operand) {
    return operand.isReg() && operand.getReg() &&
           !is_contained(pool, operand.getReg().asMCReg());
  };
  for (int to : seq<int>(nodes.size())) {
    MachineInstr &later = *nodes[to].op;
    for (int from : seq(to)) {
      MachineInstr &earlier = *nodes[from].op;
      int cycles = -1;
      for (const MachineOperand &x :
           make_filter_range(earlier.operands(), isOther))
        for (const MachineOperand &y :
             make_filter_range(later.operands(), isOther))
          if ((x.isDef() || y.isDef()) &&
              registers.regsOverlap(x.getReg(), y.getReg()))
            cycles = std::max(
                cycles, x.isDef() && y.isUse() ? getLatency(from, x, y) : 0);
      if (earlier.mayLoadOrStore() && later.mayLoadOrStore() &&
          ((earlier.hasOrderedMemoryRef() && later.hasOrderedMemoryRef()) ||
           (!earlier.isDereferenceableInvariantLoad() &&
            !later.isDereferenceableInvariantLoad() &&
            earlier.mayAlias(static_cast<AAResults *>(nullptr), later,
                             /*UseTBAA=*/false))))
        cycles = std::max(cycles, 0);
      if (cycles >= 0)
        addEdge(from, to, cycles);
    }
  }
}

/// One instruction issues in a cycle, and results arrive in order. The code is
/// most often a loop's, so its first instruction is taken to follow it.
int Region::countCycles(ArrayRef<int> order) {
  SmallVector<int, 16> free(model.getNumProcResourceKinds());
  issues.resize(nodes.size());
  int cycle = 0, arrived = 0;
  auto getStart = [&](const Node &node) {
    return std::max({cycle, free[node.pipe], arrived - node.latency});
  };
  for (int id : order) {
    const Node &node = nodes[id];
    int start = getStart(node);
    for (auto [other, cycles] : node.after)
      start = std::max(start, issues[other] + cycles);
    issues[id] = start;
    free[node.pipe] = start + node.holds;
    arrived = start + node.latency;
    cycle = start + 1;
  }
  return getStart(nodes[order.front()]);
}

/// Gives each web a register of the pool, if it can.
bool Region::assignRegisters(ArrayRef<int> order) {
  // A node reads at twice its position, and writes one later.
  constexpr int never = std::numeric_limits<int>::max();
  auto getNumber = [&](MCRegister vector) {
    return unsigned(find(pool, vector) - pool.begin());
  };
  ends.assign(webs.size(), 0);
  assigned.resize(webs.size());
  SmallVector<int, 8> busyUntil(pool.size(), -1), neededAt(pool.size(), never);
  for (auto [position, id] : enumerate(order)) {
    const Node &node = nodes[id];
    int time = 2 * int(position);
    for (int web : node.reads)
      ends[web] = time + node.clobbersEarly;
    if (node.begins < 0)
      continue;
    ends[node.begins] = time + 1;
    if (MCRegister exit = webs[node.begins].exit)
      neededAt[getNumber(exit)] = time + 1;
  }
  for (auto [number, web] : enumerate(webs)) {
    if (web.exit)
      ends[number] = never;
    if (web.entry)
      busyUntil[assigned[number] = getNumber(web.entry)] = ends[number];
  }
  for (auto [position, id] : enumerate(order)) {
    int web = nodes[id].begins, time = 2 * int(position) + 1;
    if (web < 0)
      continue;
    // Of the registers that stay free for long enough, the first to be needed.
    std::optional<unsigned> best;
    for (unsigned i : seq<unsigned>(pool.size()))
      if (busyUntil[i] < time &&
          (webs[web].exit ? pool[i] == webs[web].exit
                          : ends[web] < neededAt[i]) &&
          (!best || neededAt[i] < neededAt[*best]))
        best = i;
    if (!best)
      return false;
    busyUntil[assigned[web] = *best] = ends[web];
  }
  return true;
}

bool Region::improve() {
  constexpr int movesPerNode = 150, farthestMove = 12;
  int count = int(nodes.size());
  SmallVector<int> order = to_vector(seq(count));
  SmallVector<int> loads(model.getNumProcResourceKinds());
  int least = count;
  for (const Node &node : nodes)
    least = std::max(least, loads[node.pipe] += node.holds);

  int original = countCycles(order), cycles = original;
  // The same code must always get the same order.
  std::minstd_rand random(count);
  for (int move = 0; move < movesPerNode * count && cycles > least; ++move) {
    int from = int(random() % count), to = from;
    int direction = random() % 2 ? 1 : -1;
    const Node &node = nodes[order[from]];
    auto mayPass = [&](int other) {
      return direction > 0 ? !is_contained(node.before, other)
                           : !is_contained(nodes[other].before, order[from]);
    };
    for (int left = 1 + int(random() % farthestMove);
         left > 0 && to + direction >= 0 && to + direction < count &&
         mayPass(order[to + direction]);
         --left)
      to += direction;
    if (to == from)
      continue;
    auto shift = [&](int source, int target) {
      int id = order[source];
      order.erase(&order[source]);
      order.insert(order.begin() + target, id);
    };
    shift(from, to);
    if (int trial = countCycles(order);
        trial <= cycles && assignRegisters(order))
      cycles = trial;
    else
      shift(to, from);
  }
  if (cycles == original || !assignRegisters(order))
    return false;

  for (auto [web, number] : zip_equal(webs, assigned))
    for (MachineOperand *operand : web.operands)
      operand->setReg(pool[number]);
  MachineBasicBlock &block = *nodes.front().op->getParent();
  MachineBasicBlock::iterator end = std::next(nodes.back().op->getIterator());
  for (int id : order) {
    nodes[id].op->clearKillInfo();
    block.insert(end, nodes[id].op->removeFromParent());
  }
  return true;
}

/// Whether `op` may be moved. Labels keep the order that a kernel has chosen.
static bool isMovable(const MachineInstr &op, const TargetInstrInfo &info) {
  return !op.isPseudo() && !op.isBundled() && !op.isCall() &&
         !op.isInlineAsm() && !op.hasUnmodeledSideEffects() &&
         !op.getFlag(MachineInstr::FrameSetup) &&
         !op.getFlag(MachineInstr::FrameDestroy) &&
         !info.isSchedulingBoundary(op, op.getParent(), *op.getMF());
}

namespace {

struct OverlapPipes : MachineFunctionPass {
  static inline char id = 0;

  OverlapPipes() : MachineFunctionPass(id) {}
  StringRef getPassName() const override { return "Overlap MVE's pipes"; }
  void getAnalysisUsage(AnalysisUsage &usage) const override {
    usage.setPreservesCFG();
    MachineFunctionPass::getAnalysisUsage(usage);
  }
  bool runOnMachineFunction(MachineFunction &function) override;
};

} // namespace

bool OverlapPipes::runOnMachineFunction(MachineFunction &function) {
  // Longer code is cut up, since the time grows with the square of its length.
  constexpr size_t fewestOps = 6, mostOps = 128;
  const TargetSubtargetInfo &target = function.getSubtarget();
  const TargetRegisterInfo &registers = *target.getRegisterInfo();
  TargetSchedModel model;
  model.init(&target);
  if (!model.hasInstrSchedModel())
    return false;
  auto getClass = [&](StringRef name) {
    return *find_if(registers.regclasses(), [&](const auto *each) {
      return registers.getRegClassName(each) == name;
    });
  };
  ArrayRef<MCPhysReg> vectors = getClass("MQPR")->getRegisters();
  MCRegister predicate = getClass("VCCR")->getRegister(0);

  bool changed = false;
  for (MachineBasicBlock &block : function) {
    // Predicated code has blocks and loops yet to be formed from its order.
    if (any_of(block.instrs(), [&](const MachineInstr &op) {
          return op.readsRegister(predicate, &registers);
        }))
      continue;
    LiveRegUnits live(registers);
    live.addLiveOuts(block);
    SmallVector<MachineInstr *> all = to_vector(make_pointer_range(block));
    for (ArrayRef<MachineInstr *> rest = all; !rest.empty();) {
      size_t count = 0, vectorOps = 0;
      for (MachineInstr *op : reverse(rest.take_back(mostOps))) {
        if (!isMovable(*op, *target.getInstrInfo()))
          break;
        ++count;
        vectorOps += any_of(op->operands(), [&](const MachineOperand &each) {
          return each.isReg() && is_contained(vectors, each.getReg());
        });
      }
      ArrayRef<MachineInstr *> ops = rest.take_back(std::max<size_t>(count, 1));
      LiveRegUnits liveOut = live;
      for (MachineInstr *op : reverse(ops))
        live.stepBackward(*op);
      if (vectorOps >= fewestOps)
        changed |= Region(ops, liveOut, vectors, model).improve();
      rest = rest.drop_back(ops.size());
    }
  }
  return changed;
}

Pass *armature::createOverlapPipesPass() { return new OverlapPipes; }
