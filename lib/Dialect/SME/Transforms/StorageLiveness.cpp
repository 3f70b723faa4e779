// Finds whether ZA and ZT0 hold anything that is read after a call.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "StorageLiveness.h"

#include "ZAOwner.h"
#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Analysis/Liveness.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"

using namespace armature;
using namespace armature::sme;

/// The bits of a footprint, and one more for ZT0.
using Parts = unsigned;
constexpr Parts table = 1U << 16;

static Parts getLiveBeforeCall(Operation *call, Parts live) {
  FunctionState callee = getFunctionState(call);
  for (auto [sharing, parts] : {std::pair(callee.za, Parts(wholeArray)),
                                std::pair(callee.zt0, table)}) {
    if (sharing == Sharing::Out)
      live &= ~parts;
    if (readsIncoming(sharing))
      live |= parts;
  }
  return live;
}

/// Whether `op` may touch ZA or ZT0 in ways that it does not declare.
static bool isOpaque(Operation *op) {
  if (auto assembly = dyn_cast<LLVM::InlineAsmOp>(op))
    return !assembly.getAsmString().empty();
  StorageUse use = getStorageUse(op);
  return (use.za || use.zt0) && !isa<HardwareOpInterface>(op);
}

static Parts getLiveBefore(Operation *op, Parts live) {
  if (op->hasAttr(preparedCallAttrName))
    return getLiveBeforeCall(op, live);
  if (isOpaque(op))
    return wholeArray | table;
  if (isa<ZeroTableOp, LoadTableOp>(op))
    return live & ~table;
  if (getStorageUse(op).zt0)
    return live | table;

  for (Value handle : op->getOperands()) {
    if (!isHandle(handle.getType()))
      continue;
    std::optional<uint16_t> footprint = getFootprint(handle);
    if (isa<ZeroOp>(op))
      live &= ~Parts(footprint.value_or(0));
    else if (hasEffect<MemoryEffects::Read>(op, handle))
      live |= footprint.value_or(wholeArray);
  }
  return live;
}

namespace {
/// Backward dataflow over the architectural parts of ZA.
class PartLiveness {
public:
  explicit PartLiveness(Region &body) {
    do {
      changed = false;
      visit(body, /*atExit=*/0);
    } while (changed);
  }

  DenseMap<Operation *, Parts> afterCalls;

private:
  void visit(Region &region, Parts atExit) {
    for (Block &block : llvm::reverse(region)) {
      Parts live = block.hasNoSuccessors() ? atExit : 0;
      for (Block *successor : block.getSuccessors())
        live |= liveIn.lookup(successor);
      for (Operation &op : llvm::reverse(block)) {
        if (op.hasAttr(preparedCallAttrName))
          afterCalls[&op] = live;
        live =
            op.getNumRegions() > 0 ? visit(op, live) : getLiveBefore(&op, live);
      }
      changed |= std::exchange(liveIn[&block], live) != live;
    }
  }

  Parts visit(Operation &op, Parts after) {
    auto getLiveAtEntries = [&] {
      Parts live = after;
      for (Region &region : op.getRegions())
        live |= region.empty() ? 0 : liveIn.lookup(&region.front());
      return live;
    };
    auto branch = dyn_cast<RegionBranchOpInterface>(op);
    Parts atExit = branch && !branch.hasLoop() ? after : getLiveAtEntries();
    for (Region &region : op.getRegions())
      visit(region, atExit);
    return getLiveAtEntries();
  }

  DenseMap<Block *, Parts> liveIn;
  bool changed = false;
};
} // namespace

/// Whether ZA's contents can be reached other than through a handle that was
/// made before they were written.
static bool hasUnnamedZA(FunctionOpInterface function) {
  bool found = false;
  function.getFunctionBody().walk([&](Operation *op) {
    found |= isa<GetArrayOp>(op) || isOpaque(op) ||
             (op->hasAttr(preparedCallAttrName) &&
              isShared(getFunctionState(op).za));
  });
  return found;
}

static bool isHandleLiveAt(Operation *op, const Liveness &liveness) {
  for (; !isa<FunctionOpInterface>(op); op = op->getParentOp())
    if (llvm::any_of(
            liveness.getLiveness(op->getBlock())->currentlyLiveValues(op),
            [](Value value) { return isHandle(value.getType()); }))
      return true;
  return false;
}

DenseMap<Operation *, StorageUse>
sme::findStorageLiveAfterCalls(FunctionOpInterface function) {
  PartLiveness parts(function.getFunctionBody());
  DenseMap<Operation *, StorageUse> result;
  if (parts.afterCalls.empty())
    return result;

  // Slices fill a tile without killing it, so a tile made after a call looks
  // live before it. Its handle does not.
  bool unnamed = hasUnnamedZA(function);
  Liveness handles(function);
  for (auto [call, live] : parts.afterCalls)
    result[call] = {(live & wholeArray) != 0 &&
                        (unnamed || isHandleLiveAt(call, handles)),
                    (live & table) != 0};
  return result;
}
