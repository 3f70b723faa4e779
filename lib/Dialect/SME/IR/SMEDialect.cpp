// Registers the `sme` dialect's contents.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/IR/SMEDialect.h"

#include "mlir/Dialect/Arith/IR/Arith.h"

#include "armature/Dialect/SME/IR/SMEDialect.cpp.inc"

using namespace armature;

void sme::SMEDialect::initialize() {
  registerTypes();
  registerTileOps();
  registerArrayOps();
  registerStateOps();
}

Operation *sme::SMEDialect::materializeConstant(OpBuilder &builder,
                                                Attribute value, Type type,
                                                Location loc) {
  return arith::ConstantOp::materialize(builder, value, type, loc);
}
