// Times an executed trace on a model of a core and its SME unit.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The core dispatches instructions in order. Each starts when its operands and
// its pipe are ready. Those for the SME unit, which in streaming mode are all
// that have a vector, go down a queue in order and take their scalar operands
// with them. The unit then schedules them in the same way, in a small window.
// It has no L1 cache, and whatever it hands back to the core arrives late.
//
// Prefetching counts as perfect, so a cache miss costs bandwidth and no
// latency. Data starts in the nearest cache that holds all that the call
// touches, as it would when the call is repeated.

#include "TimeModel.h"
#include "TimedOp.h"

#include "llvm/ADT/Sequence.h"

#include <bitset>

using namespace armature;
using namespace armature::run;

namespace {
/// When a pipe is busy. A later instruction may use a gap that an earlier one
/// left while it waited.
class Timeline {
public:
  /// Takes the first `cycles` free ones from `ready` on, and returns their end.
  /// No later call may be ready before `now`.
  double reserve(double now, double ready, double cycles) {
    if (busy.size() > 32 && busy[16].end < now)
      busy.erase(busy.begin(), busy.begin() + 16);
    auto *first = busy.end();
    while (first != busy.begin() && first[-1].end >= ready - slack)
      --first;
    // The new span swallows each that it runs into, and grows by that much.
    Span span = {ready, ready + cycles};
    auto *last = first;
    for (; last != busy.end() && last->begin < span.end - slack; ++last) {
      span.end += last->end - std::max(last->begin, ready);
      span.begin = std::min(span.begin, last->begin);
    }
    if (first == last) {
      busy.insert(first, span);
    } else {
      *first = span;
      busy.erase(first + 1, last);
    }
    return span.end;
  }

private:
  struct Span {
    double begin, end;
  };
  /// Hides the rounding of thirds of a cycle.
  static constexpr double slack = 1e-3;
  SmallVector<Span, 0> busy;
};

/// A buffer that instructions enter and leave in order.
class Window {
public:
  explicit Window(unsigned size) : leaving(std::max(size, 1U)) {}
  /// When there is room for the next instruction.
  double getFreeTime() const { return leaving[oldest]; }
  void add(double leavesAt) {
    leaving[oldest] = leavesAt;
    oldest = oldest + 1 == leaving.size() ? 0 : oldest + 1;
  }

private:
  std::vector<double> leaving;
  unsigned oldest = 0;
};

struct CacheLine {
  static constexpr int64_t never = INT32_MIN;
  /// How many lines L1 had taken in when the core last used this one.
  int64_t lastUse;
  /// When the unit's last store to it reaches L2.
  double storedAt = 0;
  bool coreWroteLast = false;
};

class Machine {
public:
  Machine(const CostModel &costs, const Trace &trace)
      : costs(costs), cpu(costs.getCpu()),
        l1Lines(cpu.tuning.l1Bytes / ProfileLineBytes),
        fitsL1(trace.linesTouched <= uint64_t(l1Lines)),
        fitsLastCache(trace.linesTouched <=
                      cpu.lastCacheBytes / ProfileLineBytes),
        coreWindow(cpu.window), unitQueue(cpu.unitQueue),
        unitWindow(cpu.unitWindow), zaRows(trace.lengths.streaming / 8) {}

  /// The instructions from now on add to `time`, each `weight` times.
  void chargeTo(BlockTime &time, double weight) {
    account = &time;
    accountWeight = weight;
  }

  void run(const TimedOp &op, const Rate &rate, const ProfileAccess &access) {
    double before = getFinishTime(), slot = 1.0 / cpu.dispatchWidth;
    dispatched = std::max(dispatched + slot, coreWindow.getFreeTime());
    account->busy[unsigned(Pipe::Dispatch)] += accountWeight * slot;

    bool isOnUnit = rate.pipe >= Pipe::ZA && rate.pipe <= Pipe::UnitStore;
    double done = op.switchesMode ? switchMode()
                  : isOnUnit      ? runOnUnit(op, rate, access)
                                  : runOnCore(op, rate, access);
    if (op.steppedBase)
      ready[*op.steppedBase] = std::max(dispatched, ready[*op.steppedBase]) + 1;
    for (unsigned number : op.writes) {
      ready[number] = done;
      heldByUnit[number] = isOnUnit;
    }
    // The core is rid of the unit's instructions once it has sent them.
    retired = std::max(retired, isOnUnit ? sent : done);
    coreWindow.add(cpu.isOutOfOrder ? retired : std::max(started, sent));
    account->cycles += accountWeight * (getFinishTime() - before);
  }

private:
  /// When the core can see every result so far.
  double getFinishTime() const {
    return std::max(retired, drained ? drained + cpu.unitDistance : 0);
  }

  /// Returns when the pipe has done the work.
  double occupy(Pipe pipe, double at, double cycles) {
    if (!cycles)
      return at;
    account->busy[unsigned(pipe)] += accountWeight * cycles;
    return pipes[unsigned(pipe)].reserve(dispatched, at, cycles);
  }

  /// Returns when the result is ready.
  double execute(const Rate &rate, double at, double count) {
    double cycles = rate.cycles * count;
    return occupy(rate.pipe, at, cycles) +
           (count ? std::max(rate.latency - cycles, 0.0) : 0);
  }

  double moveLines(Task task, double at, unsigned count) {
    return execute(costs.getRate(task), at, count * ProfileLineBytes);
  }

  /// When the data of an access is in the last cache, if asked for `at`.
  double fetchFromMemory(const ProfileAccess &access, double at) {
    return moveLines(Task::ByteFromMemory, at,
                     fitsLastCache ? 0 : access.newLines);
  }

  /// The aligned pieces of `size` bytes that an access overlaps.
  static auto getPieces(const ProfileAccess &access, uint64_t size) {
    uint64_t begin = access.address, end = begin + access.bytes;
    return llvm::seq(begin / size, llvm::divideCeil(end, size));
  }

  CacheLine &getLine(uint64_t number) {
    return lines.try_emplace(number, CacheLine{fitsL1 ? 0 : CacheLine::never})
        .first->second;
  }

  bool isInL1(const CacheLine &line) const {
    return l1Fills - line.lastUse < l1Lines;
  }

  double getReadyOnCore(unsigned number) const {
    return ready[number] + (heldByUnit[number] ? cpu.unitDistance : 0);
  }

  /// This holds up the core, but the unit works on through it.
  double switchMode() {
    dispatched = std::max({dispatched, retired, sent}) + cpu.modeSwitch / 2;
    heldByUnit.reset();
    std::fill(&ready[FirstVector], &ready[Flags], 0);
    return dispatched;
  }

  double runOnCore(const TimedOp &op, const Rate &rate,
                   const ProfileAccess &access) {
    started = dispatched;
    for (unsigned number : op.reads)
      started = std::max(started, getReadyOnCore(number));
    if (access.bytes)
      started = accessFromCore(op, access, started);
    return execute(rate, started, op.count);
  }

  double accessFromCore(const TimedOp &op, const ProfileAccess &access,
                        double at) {
    double fetched = fetchFromMemory(access, dispatched);
    for (uint64_t number : getPieces(access, ProfileLineBytes)) {
      CacheLine &line = getLine(number);
      if (!isInL1(line)) {
        double visibleAt = line.storedAt ? line.storedAt + cpu.unitDistance : 0;
        at = std::max(
            at, moveLines(Task::ByteFromL2, std::max(fetched, visibleAt), 1));
        line.coreWroteLast = false;
        ++l1Fills;
      }
      line.lastUse = l1Fills;
      line.coreWroteLast |= op.isStore;
    }
    // A load waits for the data of a recent store to the same address.
    auto &[address, storedAt] =
        coreStores[access.address / 4 % coreStores.size()];
    if (op.isStore)
      address = access.address, storedAt = at;
    return address == access.address ? std::max(at, storedAt) : at;
  }

  double runOnUnit(const TimedOp &op, const Rate &rate, ProfileAccess access) {
    bool isAccess = op.isLoad || op.isStore;
    sent = std::max({sent, dispatched, unitQueue.getFreeTime()});
    double at = unitWindow.getFreeTime();
    for (unsigned number : op.reads) {
      // The core checks each address, so it needs an access's predicate too.
      if (isVector(number) ||
          (isPredicate(number) && heldByUnit[number] && !isAccess))
        at = std::max(at, ready[number]);
      else
        sent = std::max(sent, getReadyOnCore(number));
    }
    at = std::max(at, sent);
    // ZA is not renamed, so a write also waits for the reads before it.
    forEachRow(op, access, [&](ZARow &row) {
      at = std::max(
          {at, op.readsZA ? row.writtenAt : 0, op.writesZA ? row.usedAt : 0});
    });

    double count = op.count;
    if (isAccess) {
      if (access.address && !access.bytes)
        access.bytes = zaRows.size();
      at = accessFromUnit(op, access, at);
      // The table's rates are for vectors of half a line.
      unsigned vectors = op.isStore ? 1 : 2;
      count = vectors *
              std::max<size_t>(
                  getPieces(access, vectors * ProfileLineBytes / 2).size(), 1);
    }
    double done = execute(rate, at, count);

    // From the last cycle on the pipe, the next instruction can follow.
    double usedAt =
        done - std::max<double>(rate.latency - rate.cycles * count, 0) - 1;
    forEachRow(op, access, [&](ZARow &row) {
      row.usedAt = std::max(row.usedAt, usedAt);
      if (op.writesZA)
        row.writtenAt = done;
    });
    if (op.isStore)
      for (uint64_t number : getPieces(access, ProfileLineBytes))
        getLine(number) = {CacheLine::never, done};
    drained = std::max(drained, done);
    unitQueue.add(drained);
    unitWindow.add(drained);
    return done;
  }

  double accessFromUnit(const TimedOp &op, const ProfileAccess &access,
                        double at) {
    double fetched = op.isLoad ? fetchFromMemory(access, sent) : 0;
    for (uint64_t number : getPieces(access, ProfileLineBytes)) {
      CacheLine &line = getLine(number);
      if (op.isLoad)
        at = std::max(at, std::max(fetched, line.storedAt) + cpu.unitDistance);
      if (std::exchange(line.coreWroteLast, false) && isInL1(line))
        at = moveLines(Task::ByteToMatrixUnit, at, 1);
    }
    return at;
  }

  struct ZARow {
    double writtenAt = 0, usedAt = 0;
  };

  /// Tile T of N has the rows T, T + N, T + 2N and so on of the array.
  template <typename Visit>
  void forEachRow(const TimedOp &op, const ProfileAccess &access, Visit visit) {
    for (const ZAOperand &za : op.za) {
      unsigned first = 0, period = 1;
      if (za.selector) {
        period =
            std::max<unsigned>(zaRows.size() / za.tileCount / za.groups, 1);
        first = llvm::alignDown(
            (access.selectors[*za.selector] + za.offset) % period, za.slices);
      }
      for (unsigned slice : llvm::seq(first, first + za.slices))
        for (size_t row = za.tile + slice * za.tileCount; row < zaRows.size();
             row += period * za.tileCount)
          visit(zaRows[row]);
    }
  }

  const CostModel &costs;
  const CpuModel &cpu;
  BlockTime *account = nullptr;
  double accountWeight = 1;

  int64_t l1Lines, l1Fills = 0;
  bool fitsL1, fitsLastCache;
  DenseMap<uint64_t, CacheLine> lines;
  std::array<std::pair<uint64_t, double>, 4096> coreStores = {};

  /// When the latest instruction passed each point of the core, when the latest
  /// for the unit was sent, and when the unit will have done them all.
  double dispatched = 0, started = 0, retired = 0, sent = 0, drained = 0;
  Window coreWindow, unitQueue, unitWindow;
  std::array<Timeline, numPipes> pipes;
  std::array<double, NumTimedRegisters> ready = {};
  std::bitset<NumTimedRegisters> heldByUnit;
  std::vector<ZARow> zaRows;
};
} // namespace

TraceTime run::timeWithTable(const Platform &platform, const Trace &trace) {
  TraceTime time;
  for (unsigned pipe : llvm::seq(numPipes))
    time.pipeNames.emplace_back(getPipeName(Pipe(pipe)));
  time.blocks.assign(trace.blocks.size(), {0, std::vector<double>(numPipes)});

  const CostModel core(platform.getTarget()),
      unit(platform.getTarget(), /*isStreaming=*/true);
  TimedOpDecoder decoder(platform, trace.lengths);
  std::vector<std::vector<std::pair<TimedOp, Rate>>> ops(trace.blocks.size());
  for (auto [block, code, decoded] : llvm::zip(trace.blocks, trace.code, ops)) {
    for (const Instruction &instruction : code) {
      TimedOp op = decoder.decode(instruction, block.isStreaming);
      decoded.emplace_back(op,
                           (block.isStreaming ? unit : core).getRate(op.task));
    }
  }

  Machine machine(core, trace);
  auto access = trace.accesses.begin(), end = trace.accesses.end();
  uint32_t firstStep = 0;
  for (auto [sample, weight] : llvm::zip_equal(trace.samples, trace.weights)) {
    machine.chargeTo(time.blocks[sample.block], weight);
    uint32_t step = firstStep;
    for (const auto &[op, rate] : ops[sample.block]) {
      while (access != end && access->step < step)
        ++access;
      bool hasAccess = access != end && access->step == step;
      machine.run(op, rate, hasAccess ? *access : ProfileAccess{});
      ++step;
    }
    firstStep += trace.blocks[sample.block].instructions;
  }
  return time;
}
