// Lets a loop over slices overwrite the tile that it reads, so that updating
// all of ZA needs no further tile.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "TileValues.h"

#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature::tiles {

/// Whether `loop` is the last to use `tile`, and reads only the slice that
/// `write` is about to replace.
static bool canOverwrite(scf::ForOp loop, arm_sme::InsertTileSliceOp write,
                         Value tile) {
  Block *block = loop->getBlock();
  return tile.getType() == write.getType() && tile.getParentBlock() == block &&
         llvm::all_of(tile.getUsers(), [&](Operation *user) {
           Operation *sibling = block->findAncestorOpInBlock(*user);
           if (sibling != loop)
             return sibling && sibling->isBeforeInBlock(loop);
           auto read = dyn_cast<arm_sme::ExtractTileSliceOp>(user);
           return read && read.getLayout() == write.getLayout() &&
                  read.getTileSliceIndex() == loop.getInductionVar();
         });
}

void updateInPlace(FunctionOpInterface function) {
  function.walk([](scf::ForOp loop) {
    if (loop.getNumResults() != 1 ||
        !loop.getInitArgs()[0].getDefiningOp<arm_sme::GetTileOp>())
      return;
    Value carried = loop.getRegionIterArg(0);
    auto write =
        loop.getYieldedValues()[0].getDefiningOp<arm_sme::InsertTileSliceOp>();
    if (!write || write.getTile() != carried ||
        write.getTileSliceIndex() != loop.getInductionVar())
      return;
    for (auto read : loop.getOps<arm_sme::ExtractTileSliceOp>()) {
      Value source = read.getTile();
      if (!canOverwrite(loop, write, source))
        continue;
      source.replaceUsesWithIf(carried, [&](OpOperand &use) {
        return loop->isProperAncestor(use.getOwner());
      });
      loop.getInitArgsMutable()[0].set(source);
      return;
    }
  });
}

} // namespace armature::tiles
