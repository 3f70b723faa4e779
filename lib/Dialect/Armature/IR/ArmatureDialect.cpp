// Registers the `armature` dialect's contents.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureDialect.h"

#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/Transforms/InliningUtils.h"

#include "armature/Dialect/Armature/IR/ArmatureDialect.cpp.inc"

using namespace armature;

namespace {
struct AlwaysInline : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};
} // namespace

void ArmatureDialect::initialize() {
  registerAttributes();
  registerContractionOps();
  registerPointerOps();
  addInterfaces<AlwaysInline>();
}
