// GCC with hidden visibility would get wrong answers from hasTrait.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -std=c++17 -Iinclude -isystem /usr/lib/llvm-22/include

// RUN: g++ -std=c++17 -fvisibility=hidden -I%{source}/include -isystem %{mlir-include} %s -o %t \
// RUN:   -L%{build}/lib -L%{mlir-include}/../lib -Wl,-rpath,%{build}/lib:%{mlir-include}/../lib -lArmature -lMLIR -lLLVM
// RUN: not %t 2>&1 | FileCheck %s
// CHECK: disagree on op traits; build it with Clang

#include "armature/Pipeline/Registration.h"

int main() {
  mlir::DialectRegistry registry;
  armature::registerDialects(registry);
}
