// Emits permuting copies on the SME unit.
//
// Rows that stay contiguous move four vectors at a time. A transpose loads the
// source's rows into a tile of ZA, and stores the tile's columns; or it zips
// two or four rows. The unit's stores set the pace, so the core has time for
// the loops and addresses.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../../Kernels/SME/Transposer.h"
#include "Emitters.h"

#include "armature/Kernels/Chunks.h"

using namespace armature;
using namespace armature::sme;

void armature::emitMatrixCopy(KernelBuilder &b, const Schedule &schedule) {
  const LoopNest &nest = *schedule.nest;
  const Access &source = nest.operands.front(), &target = nest.operands.back();
  unsigned columnLoop = schedule.vectorLoop;
  unsigned rowLoop = schedule.blockLoop.value_or(columnLoop);
  Index rows = nest.loops[rowLoop].size, columns = nest.loops[columnLoop].size;
  MatrixUnit unit(schedule.unit->getTarget(), /*strictFp=*/false,
                  source.base.element, source.base.element);

  auto copyRow = [&](const NestPosition &at) {
    Pointer from = source.locate(b, at), to = target.locate(b, at);
    schedule.unit->copyInGroups(b, from, to, columns);
  };
  auto zip = [&](NestPosition at) {
    Chunks{columns, unit.words}.forEachAlike(b, [&](Index first, Index count) {
      at[columnLoop] = first;
      GroupMask mask = unit.getMask(b, unit.sumType, 1, count);
      Values vectors;
      for (int64_t row : llvm::seq(rows.getConstant()))
        vectors.append(unit.load(b,
                                 b.advance(source.locate(b, at),
                                           b.mul(source.strides[rowLoop], row)),
                                 mask));
      vectors = unit.zip(b, vectors);
      unit.store(
          b, vectors, target.locate(b, at),
          unit.getMask(b, unit.sumType, vectors.size(), b.mul(count, rows)));
    });
  };
  auto transpose = [&](NestPosition at) {
    if (schedule.zipsRows())
      return zip(at);
    Transposer transposer(b, unit);
    Chunks{rows, unit.words}.forEach(b, [&](Index row, Index height) {
      transposer.forEachChunk(columns, [&](const Transposer::Chunk &chunk) {
        at[rowLoop] = row;
        at[columnLoop] = chunk.first;
        transposer.loadRows(chunk, source.locate(b, at),
                            source.strides[rowLoop], height);
        transposer.storeApart(chunk, target.locate(b, at),
                              target.strides[columnLoop], height);
      });
    });
  };
  unit.enter(b, [&] {
    nest.forEach(b, nest.getLoops(false, {rowLoop, columnLoop}),
                 nest.getOrigin(), [&](const NestPosition &at) {
                   schedule.blockLoop ? transpose(at) : copyRow(at);
                 });
  });
}
