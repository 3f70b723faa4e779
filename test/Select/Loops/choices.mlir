// The schedules that selection writes. Tuning may move an unrolling, but not these.

// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-select-plans | FileCheck %s --check-prefixes=CHECK,M4
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-select-plans | FileCheck %s --check-prefixes=CHECK,V2
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-select-plans | FileCheck %s --check-prefixes=CHECK,M55
// RUN: armature compile %s --mcpu=apple-m4 --remarks -o %t.o 2>&1 | FileCheck %s --check-prefix=REMARK

// CHECK-LABEL: @aligned_transpose
// M4: kernel = "sme-transpose"
// V2: kernel = "neon", {{.*}} rows = 4
// M55: kernel = "mve"
// REMARK: remark: vectorised with SME: {{.*}}; about {{[0-9]+}} cycles for #armature.schedule<kernel = "sme-transpose"
// REMARK-SAME: and {{[0-9]+}} for #armature.schedule<kernel = "neon"
func.func @aligned_transpose(%a: memref<128x160xf32>, %b: memref<160x128xf32>) {
  linalg.transpose ins(%a : memref<128x160xf32>) outs(%b : memref<160x128xf32>) permutation = [1, 0]
  return
}

// The SME unit's stores would each straddle two blocks.
// CHECK-LABEL: @misaligned_transpose
// M4: kernel = "neon"
func.func @misaligned_transpose(%a: memref<97x113xf32>, %b: memref<113x97xf32>) {
  linalg.transpose ins(%a : memref<97x113xf32>) outs(%b : memref<113x97xf32>) permutation = [1, 0]
  return
}

// CHECK-LABEL: @heads
// M4: kernel = "sme-copy", along = 2
func.func @heads(%a: memref<64x12x64xf32>, %b: memref<12x64x64xf32>) {
  linalg.transpose ins(%a : memref<64x12x64xf32>) outs(%b : memref<12x64x64xf32>) permutation = [1, 0, 2]
  return
}

// CHECK-LABEL: @short_dot
// M4: kernel = "neon"
// V2: kernel = "sve"
// M55: kernel = "mve", along = 0, lanes = 4, unroll = 1,
func.func @short_dot(%a: memref<1000xf32>, %b: memref<1000xf32>, %r: memref<f32>) {
  linalg.dot ins(%a, %b : memref<1000xf32>, memref<1000xf32>) outs(%r : memref<f32>)
  return
}

// CHECK-LABEL: @any_dot
// M4: %[[BOUND:.*]] = arith.constant {{[1-3][0-9][0-9][0-9]}} : index
// M4: arith.cmpi sle, %{{.*}}, %[[BOUND]]
// M4: kernel = "neon"
// M4-NEXT: else
// M4-NEXT: kernel = "sme-sum"
// V2-NOT: scf.if
// V2: kernel = "sve"
func.func @any_dot(%a: memref<?xf32>, %b: memref<?xf32>, %r: memref<f32>) {
  linalg.dot ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%r : memref<f32>)
  return
}

// CHECK-LABEL: @sum
// M4: kernel = "sme-sum"
func.func @sum(%a: memref<16384xf32>, %r: memref<f32>) {
  linalg.reduce { arith.addf } ins(%a : memref<16384xf32>) outs(%r : memref<f32>) dimensions = [0]
  return
}

// The same sum stays where its terms have just been written.
// CHECK-LABEL: @sum_of_new_terms
// M4-COUNT-3: kernel = "neon"
func.func @sum_of_new_terms(%a: memref<16384xf32>, %r: memref<f32>, %other: memref<8xf32>, %zero: f32) {
  linalg.exp ins(%a : memref<16384xf32>) outs(%a : memref<16384xf32>)
  linalg.fill ins(%zero : f32) outs(%other : memref<8xf32>)
  linalg.reduce { arith.addf } ins(%a : memref<16384xf32>) outs(%r : memref<f32>) dimensions = [0]
  return
}

// What is asked for stays, and the rest is filled in.
// CHECK-LABEL: @asked
// CHECK: #armature.schedule<kernel = "{{neon|sve|mve}}", along = 0, lanes = 4, unroll = 2, rows = 1, run = 1, join = 1, cycles = {{[0-9]+}}>
func.func @asked(%a: memref<64x64xi32>, %r: memref<64xi32>) {
  linalg.reduce { arith.addi } ins(%a : memref<64x64xi32>) outs(%r : memref<64xi32>) dimensions = [1]
      {armature.schedule = #armature.schedule<along = 0, unroll = 2, rows = 1>}
  return
}

// One that selection wrote is chosen anew once it no longer fits.
// CHECK-LABEL: @outdated
// CHECK: #armature.schedule<kernel = "{{neon|sve|mve}}", along = 0, {{.*}} rows = 1
func.func @outdated(%a: memref<8xi32>, %x: i32) {
  linalg.fill {armature.schedule = #armature.schedule<rows = 4, cycles = 9>} ins(%x : i32) outs(%a : memref<8xi32>)
  return
}
