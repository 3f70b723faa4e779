// Registers the `mve` dialect's contents.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/MVE/IR/MVEDialect.h"

#include "armature/Dialect/MVE/IR/MVEDialect.cpp.inc"

void armature::mve::MVEDialect::initialize() {}
