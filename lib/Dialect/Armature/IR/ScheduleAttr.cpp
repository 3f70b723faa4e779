// Verifies what can be said of a schedule without a target.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ScheduleAttr.h"

#include "mlir/Dialect/Linalg/IR/Linalg.h"

using namespace armature;

using Number = std::optional<unsigned>;

LogicalResult ScheduleAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                   StringAttr, Number along, Number lanes,
                                   Number unroll, Number across, Number rows,
                                   Number run, Number join,
                                   std::optional<uint64_t>) {
  if (llvm::is_contained({lanes, rows, run, join}, 0U))
    return emitError() << "lanes, rows, run and join must be positive";
  if (unroll && (!llvm::isPowerOf2_32(*unroll) || *unroll > maxUnroll))
    return emitError() << "unroll must be a power of two up to " << maxUnroll;
  if (along && along == across)
    return emitError() << "along and across must be different loops";
  return success();
}

LogicalResult armature::verifySchedule(Operation *op, Attribute attribute) {
  auto schedule = dyn_cast<ScheduleAttr>(attribute);
  if (!schedule)
    return op->emitError() << scheduleAttrName
                           << " must be an #armature.schedule";
  // Fusion would replace an op on tensors, and so lose its schedule.
  auto structured = dyn_cast<linalg::LinalgOp>(op);
  if (!structured || !structured.hasPureBufferSemantics())
    return op->emitError() << scheduleAttrName
                           << " is for linalg ops on memrefs";
  for (Number loop : {schedule.getAlong(), schedule.getAcross()})
    if (loop >= structured.getNumLoops())
      return op->emitError() << scheduleAttrName << " names loop " << *loop
                             << ", but the op has " << structured.getNumLoops();
  return success();
}
