// RUN: armature-opt %s --armature-set-target='cpu=neoverse-v2 fast-fp' | armature-opt --emit-bytecode | armature-opt | FileCheck %s
// CHECK: #armature.options<fast_fp = true>

// RUN: not armature-opt %s --armature-set-target='cpu=neoverse-v2 fast-fp strict-fp' 2>&1 | FileCheck %s --check-prefix=BOTH
// RUN: not armature compile %s --mcpu=neoverse-v2 --fast-fp --strict-fp -o %t.o 2>&1 | FileCheck %s --check-prefix=BOTH
// RUN: not armature run %s --mcpu=neoverse-v2 --fast-fp --strict-fp 2>&1 | FileCheck %s --check-prefix=BOTH
// RUN: echo 'module attributes {armature.options = #armature.options<strict_fp = true, fast_fp = true>} {}' \
// RUN:   | not armature-opt 2>&1 | FileCheck %s --check-prefix=BOTH
// BOTH: error: --strict-fp and --fast-fp exclude each other

func.func @same(%x: f32) -> f32 {
  return %x : f32
}
