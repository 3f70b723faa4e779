// DEFINE: %{abi} = sme-prepare-calls,any(sme-expand-za-abi)
// RUN: armature-opt %s --pass-pipeline='builtin.module(%{abi})' -o %t.once
// RUN: FileCheck %s < %t.once
// RUN: armature-opt %s --pass-pipeline='builtin.module(%{abi},%{abi})' -o %t.twice
// RUN: diff %t.once %t.twice
// RUN: not armature-opt %s --sme-expand-za-abi 2>&1 | FileCheck %s --check-prefix=UNPREPARED
// UNPREPARED: run --sme-prepare-calls first

// CHECK: func.func private @declared() attributes {arm_new_za}
func.func private @declared() attributes {arm_new_za}
func.func private @shared() attributes {arm_inout_za}
func.func private @overwrites() attributes {arm_out_za}
func.func private @agnostic() attributes {arm_agnostic_za}
llvm.func @throws()

// CHECK-LABEL: @returns(%arg0: i1) attributes {no_inline, sme.expanded_za}
// CHECK:      %[[BLOCK:.*]] = sme.get_tpidr2
// CHECK:      %[[PENDING:.*]] = arith.cmpi ne, %[[BLOCK]]
// CHECK-NEXT: scf.if %[[PENDING]] {
// CHECK-NEXT:   sme.save_za %[[BLOCK]]
// CHECK:        sme.set_tpidr2 %c0
// CHECK-NEXT: }
// CHECK-NEXT: sme.enable_za
// CHECK:      sme.zero %{{.*}} : !sme.array
// CHECK:      sme.disable_za
// CHECK-NEXT: return
// CHECK:      sme.disable_za
// CHECK-NEXT: return
func.func @returns(%c: i1) attributes {arm_new_za} {
  cf.cond_br %c, ^a, ^b
^a:
  return
^b:
  return
}

// CHECK-LABEL: @calls
// CHECK-NEXT: %[[AREA:.*]] = sme.alloca_save_area
// CHECK:      sme.set_tpidr2 %[[AREA]]
// CHECK-NEXT: call @declared() {no_inline}
// CHECK-NEXT: sme.enable_za
// CHECK-NEXT: sme.get_tpidr2
// CHECK:      sme.restore_za %[[AREA]]
// CHECK:      sme.set_tpidr2 %c0
// CHECK-NEXT: call @agnostic
// CHECK-NEXT: call @shared
// CHECK-NEXT: sme.disable_za
// CHECK-NEXT: call @declared
// CHECK-NEXT: sme.enable_za
// CHECK-NEXT: call @overwrites
func.func @calls() attributes {arm_new_za} {
  call @declared() : () -> ()
  call @agnostic() : () -> ()
  call @shared() : () -> ()
  call @declared() : () -> ()
  call @overwrites() : () -> ()
  call @shared() : () -> ()
  return
}

// Dead before the tile exists, dead before it is zeroed, and live around a loop.
// CHECK-LABEL: @liveness
// CHECK:      sme.disable_za
// CHECK-NEXT: call @declared
// CHECK:      sme.disable_za
// CHECK-NEXT: call @declared
// CHECK:      scf.for
// CHECK:        sme.set_tpidr2
// CHECK-NEXT:   call @declared
func.func @liveness(%a: memref<?xf32>, %n: index) attributes {arm_streaming, arm_new_za} {
  call @declared() : () -> ()
  %first = sme.alloc_tile 0 : !sme.tile<f32>
  sme.load_slice %first[%n], %a[%n] : !sme.tile<f32>, memref<?xf32>
  sme.store_slice %first[%n], %a[%n] : !sme.tile<f32>, memref<?xf32>
  call @declared() : () -> ()
  sme.zero %first : !sme.tile<f32>
  scf.for %i = %n to %n step %n {
    sme.store_slice %first[%i], %a[%i] : !sme.tile<f32>, memref<?xf32>
    func.call @declared() : () -> ()
  }
  return
}

// CHECK-LABEL: @table
// CHECK:      sme.zero_table
// CHECK:      sme.store_table %[[SLOT:[a-z]+]]
// CHECK-NEXT: sme.disable_za
// CHECK-NEXT: call @declared
// CHECK-NEXT: sme.enable_za
// CHECK:      sme.load_table %[[SLOT]]
func.func @table(%a: memref<16xi32>, %i: index) attributes {arm_new_zt0} {
  call @declared() : () -> ()
  sme.store_table %a[%i] : memref<16xi32>
  return
}

// CHECK-LABEL: func.func @library
// CHECK-COUNT-4: call @library.library
// CHECK: math.sqrt
// CHECK: arith.divsi {{.*}} : i64
func.func @library(%x: f32, %wide: i128, %n: i64, %a: memref<?xf32>, %b: memref<?xf32>)
    -> (f32, i128, i64) attributes {arm_new_za} {
  %0 = arith.remf %x, %x : f32
  %1 = math.tan %0 : f32
  %2 = arith.divui %wide, %wide : i128
  memref.copy %a, %b : memref<?xf32> to memref<?xf32>
  %3 = math.sqrt %1 : f32
  %4 = arith.divsi %n, %n : i64
  return %3, %2, %4 : f32, i128, i64
}

// These two are LLVM's.
// CHECK-LABEL: @sharing() attributes {arm_inout_za}
// CHECK-NOT: sme.
// CHECK: @invoking() attributes {arm_new_za,
// CHECK-NOT: sme.
func.func @sharing() attributes {arm_inout_za} {
  call @declared() : () -> ()
  return
}

llvm.func @invoking() attributes {arm_new_za, personality = @throws} {
  llvm.invoke @throws() to ^next unwind ^pad : () -> ()
^next:
  llvm.return
^pad:
  %0 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return
}
