// The hardware interfaces, and the check that an op has a form for its types.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Target/Interfaces.h"

#include "armature/Target/Interfaces.cpp.inc"

llvm::LogicalResult armature::detail::verifyHasVariant(mlir::Operation *op) {
  auto hardwareOp = cast<HardwareOpInterface>(op);
  if (hardwareOp.getVariant())
    return success();
  return op->emitOpError("has no instruction for these types; its forms are: ")
         << hardwareOp.getVariantLabels();
}
