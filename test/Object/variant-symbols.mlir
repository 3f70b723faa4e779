// Symbols that are entered in streaming mode, or with ZA active, have the ELF ABI's mark.
// RUN: armature compile %s --mcpu=apple-m4 -o %t.o
// RUN: llvm-readelf -s %t.o | FileCheck %s
// RUN: armature compile %s --mcpu=apple-m4 --mtriple=arm64-apple-macos -o %t.o

// CHECK-DAG: [VARIANT_PCS] UND shares
// CHECK-DAG: [VARIANT_PCS] {{[0-9]+}} either mode
// CHECK-DAG: DEFAULT {{[0-9]+}} owner
func.func private @shares() attributes {arm_inout_za}

func.func @"either mode"() attributes {arm_streaming_compatible} {
  return
}

// CHECK-DAG: {{[0-9]+}} a"; quote
func.func @"a\"; quote"() attributes {arm_streaming} {
  return
}

func.func @owner() attributes {arm_locally_streaming, arm_new_za} {
  call @shares() : () -> ()
  return
}
