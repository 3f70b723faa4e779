// Registers the `armature` dialect's contents.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureDialect.h"

#include "armature/Dialect/AlwaysInline.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include "armature/Dialect/Armature/IR/ArmatureDialect.cpp.inc"

using namespace armature;

void ArmatureDialect::initialize() {
  registerAttributes();
  registerContractionOps();
  registerPlannedOps();
  registerPointerOps();
  addInterfaces<AlwaysInline>();
}
