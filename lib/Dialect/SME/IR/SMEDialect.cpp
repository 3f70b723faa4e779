// Registers the `sme` dialect's contents.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/SME/IR/SMEDialect.h"

#include "armature/Dialect/SME/IR/SMEDialect.cpp.inc"

void armature::sme::SMEDialect::initialize() {}
