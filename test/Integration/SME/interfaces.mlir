// Functions of every SME interface call Clang's, and are called by them: with
// the caller's ZA off and dormant, and with unequal vector lengths. Entries are
// named test_*, and return how many things were wrong.

// DEFINE: %{entries} = --entry=test_shared --entry=test_private --entry=test_dead --entry=test_returns \
// DEFINE:   --entry=test_table --entry=test_library --entry=test_invoke --entry=test_modes --entry=test_callers
// DEFINE: %{run} = armature run %s %{entries} --link=%t.o --self-check --vector-bits=128:512,1024:128,256:2048

// RUN: clang --target=aarch64-linux-gnu -march=armv9-a+sme2 -O1 -ffreestanding -fno-omit-frame-pointer \
// RUN:   -c %S/Inputs/acle.c -o %t.o
// RUN: %{run} --mcpu=apple-m4
// RUN: %{run} --mcpu=apple-m4 --dormant-za
// RUN: %{run} --mcpu=c1-ultra --dormant-za

// The object brings the support routines that it needs, and exports none.
// RUN: armature compile %s --mcpu=apple-m4 -o %t.elf.o
// RUN: armature compile %s --mcpu=apple-m4 --mtriple=arm64-apple-macos -o %t.macho.o
// RUN: llvm-nm --extern-only %t.elf.o %t.macho.o | FileCheck %s --implicit-check-not=__arm_
// CHECK-COUNT-2: test_callers

func.func private @c_out_za(i32) attributes {arm_streaming, arm_out_za}
func.func private @c_in_za(i32) -> i32 attributes {arm_streaming, arm_in_za}
func.func private @c_inout_za(i32, i32) -> i32 attributes {arm_streaming, arm_inout_za}
func.func private @c_preserves_za() attributes {arm_preserves_za}
func.func private @c_out_zt0(i32) attributes {arm_streaming_compatible, arm_out_zt0}
func.func private @c_in_zt0(i32) -> i32 attributes {arm_streaming_compatible, arm_in_zt0}
func.func private @c_inout_zt0(i32, i32) -> i32 attributes {arm_inout_zt0}
func.func private @c_preserves_both() attributes {arm_preserves_za, arm_preserves_zt0}
func.func private @c_is_streaming() -> i32 attributes {arm_streaming_compatible, arm_agnostic_za}
func.func private @c_sum_lanes(vector<[4]xi32>) -> i32 attributes {arm_streaming}
func.func private @c_private() -> i32
llvm.func @c_new()
llvm.func @c_personality() -> i32
func.func private @c_calls_with_za() -> i32
func.func private @c_calls_with_zt0() -> i32
func.func private @c_calls_without_state() -> i32

//===----------------------------------------------------------------------===//
// Callees
//===----------------------------------------------------------------------===//

func.func @out_za(%seed: i32) attributes {arm_streaming, arm_out_za} {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %za = sme.get_array : !sme.array
  %bytes = sme.tile_view %za[0] : !sme.tile<i8>
  %rows = sme.streaming_length i8
  scf.for %r = %c0 to %rows step %c1 {
    %i = arith.index_cast %r : index to i32
    %value = arith.addi %seed, %i : i32
    %words = vector.broadcast %value : i32 to vector<[4]xi32>
    %row = vector.bitcast %words : vector<[4]xi32> to vector<[16]xi8>
    sme.write_slices %bytes[%r], %row : !sme.tile<i8>, vector<[16]xi8>
  }
  return
}

// The private call in the middle is LLVM's to protect.
func.func @in_za(%seed: i32) -> i32 attributes {arm_streaming, arm_in_za} {
  llvm.call @c_new() : () -> ()
  %wrong = call @c_in_za(%seed) : (i32) -> i32
  return %wrong : i32
}

func.func @inout_za(%from: i32, %to: i32) -> i32 attributes {arm_streaming, arm_inout_za} {
  %wrong = call @in_za(%from) : (i32) -> i32
  call @out_za(%to) : (i32) -> ()
  return %wrong : i32
}

// A private tile borrows part of the caller's ZA, and gives it back.
func.func @preserves_za() -> i32 attributes {arm_streaming, arm_preserves_za} {
  %c0 = arith.constant 0 : index
  %tile = sme.alloc_tile : !sme.tile<i32>
  sme.zero %tile : !sme.tile<i32>
  %row = sme.read_slices %tile[%c0] : !sme.tile<i32>, vector<[4]xi32>
  %wrong = vector.reduction <or>, %row : vector<[4]xi32> into i32
  return %wrong : i32
}

func.func @out_zt0(%seed: i32) attributes {arm_out_zt0} {
  %c0 = arith.constant 0 : index
  %table = memref.alloca() : memref<16xi32>
  affine.for %r = 0 to 16 {
    %i = arith.index_cast %r : index to i32
    %value = arith.addi %seed, %i : i32
    affine.store %value, %table[%r] : memref<16xi32>
  }
  sme.load_table %table[%c0] : memref<16xi32>
  return
}

func.func @in_zt0(%seed: i32) -> i32 attributes {arm_in_zt0} {
  llvm.call @c_new() : () -> ()
  %wrong = call @c_in_zt0(%seed) : (i32) -> i32
  return %wrong : i32
}

func.func @inout_zt0(%from: i32, %to: i32) -> i32 attributes {arm_inout_zt0} {
  %wrong = call @in_zt0(%from) : (i32) -> i32
  call @out_zt0(%to) : (i32) -> ()
  return %wrong : i32
}

func.func @preserves_zt0() -> i32 attributes {arm_preserves_zt0} {
  %wrong = call @c_private() : () -> i32
  llvm.call @c_new() : () -> ()
  return %wrong : i32
}

func.func @new_za_inout_zt0(%seed: i32) -> i32 attributes {arm_new_za, arm_inout_zt0} {
  call @c_out_za(%seed) : (i32) -> ()
  llvm.call @c_new() : () -> ()
  %wrong = call @c_in_za(%seed) : (i32) -> i32
  return %wrong : i32
}

// Mode and state are inferred. Both start as zero, whatever the caller had.
func.func @new_both() -> i32 {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %za = sme.get_array : !sme.array
  %tile = sme.tile_view %za[1] : !sme.tile<i32>
  %row = sme.read_slices %tile[%c3] : !sme.tile<i32>, vector<[4]xi32>
  %indices = arith.constant dense<0x75> : vector<[16]xi8>
  %entries = sme.luti4 %indices[0] : vector<[16]xi8> to vector<[4]xi32>
  %both = arith.ori %row, %entries : vector<[4]xi32>
  %wrong = vector.reduction <or>, %both : vector<[4]xi32> into i32
  call @out_za(%wrong) : (i32) -> ()
  return %wrong : i32
}

func.func @agnostic() -> i32 attributes {arm_agnostic_za} {
  %wrong = call @c_private() : () -> i32
  llvm.call @c_new() : () -> ()
  return %wrong : i32
}

func.func @compatible(%streaming: i32) -> i32 attributes {arm_streaming_compatible} {
  %private = call @c_private() : () -> i32
  %mode = call @c_is_streaming() : () -> i32
  %differs = arith.xori %mode, %streaming : i32
  %wrong = arith.ori %private, %differs : i32
  return %wrong : i32
}

func.func @locally_streaming() -> i32 attributes {arm_streaming_compatible, arm_locally_streaming} {
  %ones = arith.constant dense<1> : vector<[4]xi32>
  %lanes = call @c_sum_lanes(%ones) : (vector<[4]xi32>) -> i32
  return %lanes : i32
}

func.func @twice(%x: vector<[4]xi32>) -> vector<[4]xi32> attributes {arm_streaming} {
  %y = arith.addi %x, %x : vector<[4]xi32>
  return %y : vector<[4]xi32>
}

//===----------------------------------------------------------------------===//
// Callers
//===----------------------------------------------------------------------===//

func.func @test_callers() -> (i32, i32, i32) {
  %0 = call @c_calls_with_za() : () -> i32
  %1 = call @c_calls_with_zt0() : () -> i32
  %2 = call @c_calls_without_state() : () -> i32
  return %0, %1, %2 : i32, i32, i32
}

func.func @test_shared() -> (i32, i32) attributes {arm_new_za} {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  call @c_out_za(%c1) : (i32) -> ()
  %0 = call @c_inout_za(%c1, %c2) : (i32, i32) -> i32
  call @c_preserves_za() : () -> ()
  %1 = call @c_in_za(%c2) : (i32) -> i32
  return %0, %1 : i32, i32
}

// One callee leaves the lazy save pending; the others commit it.
func.func @test_private() -> (i32, i32, i32) attributes {arm_locally_streaming, arm_new_za} {
  %c1 = arith.constant 1 : i32
  call @out_za(%c1) : (i32) -> ()
  %0 = call @c_private() : () -> i32
  affine.for %i = 0 to 3 {
    llvm.call @c_new() : () -> ()
  }
  %pointer = func.constant @new_both : () -> i32
  %1 = call_indirect %pointer() : () -> i32
  %2 = call @c_in_za(%c1) : (i32) -> i32
  return %0, %1, %2 : i32, i32, i32
}

func.func @test_dead() -> (i32, i32, i32) attributes {arm_new_za} {
  %c1 = arith.constant 1 : i32
  %0 = call @c_private() : () -> i32
  call @c_out_za(%c1) : (i32) -> ()
  %1 = call @c_in_za(%c1) : (i32) -> i32
  %2 = call @c_private() : () -> i32
  return %0, %1, %2 : i32, i32, i32
}

func.func private @two_returns(%first: i1) -> i32 attributes {arm_new_za} {
  %c1 = arith.constant 1 : i32
  call @c_out_za(%c1) : (i32) -> ()
  cf.cond_br %first, ^first, ^second
^first:
  llvm.call @c_new() : () -> ()
  %0 = call @c_in_za(%c1) : (i32) -> i32
  return %0 : i32
^second:
  %1 = call @c_private() : () -> i32
  return %1 : i32
}

func.func @test_returns() -> (i32, i32, i32, i32) {
  %true = arith.constant true
  %false = arith.constant false
  %0 = call @two_returns(%true) : (i1) -> i32
  %1 = call @c_private() : () -> i32
  %2 = call @two_returns(%false) : (i1) -> i32
  %3 = call @c_private() : () -> i32
  return %0, %1, %2, %3 : i32, i32, i32, i32
}

// No callee here shares everything, so the rest must be saved.
func.func @test_table() -> (i32, i32, i32) attributes {arm_new_za, arm_new_zt0} {
  %c1 = arith.constant 1 : i32
  %c2 = arith.constant 2 : i32
  call @c_out_za(%c1) : (i32) -> ()
  call @c_out_zt0(%c1) : (i32) -> ()
  llvm.call @c_new() : () -> ()
  call @c_preserves_za() : () -> ()
  call @c_preserves_both() : () -> ()
  %0 = call @c_inout_zt0(%c1, %c2) : (i32, i32) -> i32
  %1 = call @c_in_za(%c1) : (i32) -> i32
  %2 = call @c_in_zt0(%c2) : (i32) -> i32
  return %0, %1, %2 : i32, i32, i32
}

// The remainder is used only after the check, where LLVM would like to sink it.
func.func @test_library() -> (i32, i32) attributes {arm_locally_streaming, arm_new_za} {
  %c7 = arith.constant 7 : i32
  %zero = call @c_private() : () -> i32
  %seven = arith.addi %zero, %c7 : i32
  %x = arith.sitofp %seven : i32 to f32
  %y = arith.constant 3.5 : f32
  call @out_za(%c7) : (i32) -> ()
  %rest = arith.remf %x, %y : f32
  %size = arith.index_cast %seven : i32 to index
  %from = memref.alloc(%size) : memref<?xi32>
  %to = memref.alloc(%size) : memref<?xi32>
  %c0 = arith.constant 0 : index
  memref.store %zero, %from[%c0] : memref<?xi32>
  memref.copy %from, %to : memref<?xi32> to memref<?xi32>
  %copied = memref.load %to[%c0] : memref<?xi32>
  memref.dealloc %from : memref<?xi32>
  memref.dealloc %to : memref<?xi32>
  %0 = call @c_in_za(%c7) : (i32) -> i32
  %whole = arith.fptosi %rest : f32 to i32
  %1 = arith.ori %whole, %copied : i32
  return %0, %1 : i32, i32
}

llvm.func @invoking() -> i32 attributes {arm_new_za, arm_locally_streaming, personality = @c_personality} {
  %c1 = llvm.mlir.constant(1 : i32) : i32
  func.call @c_out_za(%c1) : (i32) -> ()
  llvm.invoke @c_new() to ^next unwind ^pad : () -> ()
^next:
  %0 = func.call @c_in_za(%c1) : (i32) -> i32
  llvm.return %0 : i32
^pad:
  %1 = llvm.landingpad cleanup : !llvm.struct<(ptr, i32)>
  llvm.return %c1 : i32
}

func.func @test_invoke() -> i32 {
  %0 = llvm.call @invoking() : () -> i32
  return %0 : i32
}

func.func @test_modes() -> (i32, i32, index) {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %0 = call @compatible(%c0) : (i32) -> i32
  %1, %lanes = sme.streaming -> (i32, i32) {
    %wrong = func.call @compatible(%c1) : (i32) -> i32
    %sum = func.call @locally_streaming() : () -> i32
    sme.yield %wrong, %sum : i32, i32
  }
  %expected = sme.streaming_length i32
  %found = arith.index_cast %lanes : i32 to index
  %2 = arith.subi %found, %expected : index
  return %0, %1, %2 : i32, i32, index
}
