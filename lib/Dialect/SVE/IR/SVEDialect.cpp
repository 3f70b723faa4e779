// Registers the `sve` dialect's contents.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SVE/IR/SVEDialect.h"

#include "armature/Dialect/SVE/IR/SVEDialect.cpp.inc"

void armature::sve::SVEDialect::initialize() {}
