// A guest's crash or hang becomes a message that says what happened, and where.

// DEFINE: %{a64} = not armature run %s --mcpu=neoverse-v2 2>&1
// DEFINE: %{m55} = not armature run %s --mcpu=cortex-m55 2>&1
// DEFINE: %{m4} = not armature run %s --mcpu=apple-m4 2>&1

// RUN: %{a64} --entry=load --shapes=_,3,5 | FileCheck %s --check-prefix=PAST
// RUN: %{m55} --entry=load --shapes=_,3,5 | FileCheck %s --check-prefix=PAST
// PAST:      error: @load crashed: it accessed memory 8 bytes past the end of argument 1
// PAST-NEXT:   in load+0x{{[0-9a-f]+}}: ldr
// PAST-NEXT:   in the call @load(2xi8, 3xi32, 5)
func.func @load(%other: memref<2xi8>, %a: memref<?xi32>, %i: index) -> i32 {
  %value = memref.load %a[%i] : memref<?xi32>
  return %value : i32
}

// RUN: %{a64} --entry=store --shapes=4,0-1 | FileCheck %s --check-prefix=BEFORE
// BEFORE: error: @store wrote to memory 4 bytes before the start of argument 0
func.func @store(%a: memref<?xf32>, %i: index) {
  %one = arith.constant 1.0 : f32
  memref.store %one, %a[%i] : memref<?xf32>
  return
}

// RUN: %{m55} --entry=gap | FileCheck %s --check-prefix=GAP
// GAP: error: @gap wrote to memory between the elements of argument 0, at byte 3
func.func @gap(%a: memref<2x3xi8, strided<[4, 1]>>) {
  %zero = arith.constant 0 : i8
  %flat = memref.reinterpret_cast %a to offset: [0], sizes: [7], strides: [1]
      : memref<2x3xi8, strided<[4, 1]>> to memref<7xi8>
  linalg.fill ins(%zero : i8) outs(%flat : memref<7xi8>)
  return
}

// RUN: %{a64} --entry=spin --timeout=1 | FileCheck %s --check-prefix=HANG
// RUN: %{m55} --entry=spin --timeout=1 | FileCheck %s --check-prefix=HANG
// HANG: error: @spin did not finish in 1 s of CPU time; if it is not in an endless loop
func.func @spin() {
  llvm.inline_asm has_side_effects "1: b 1b", "" : () -> ()
  return
}

// RUN: %{a64} --entry=recurse | FileCheck %s --check-prefix=STACK
// RUN: %{m55} --entry=recurse | FileCheck %s --check-prefix=STACK
// STACK: error: @recurse crashed: it overflowed the stack
func.func @recurse() {
  func.call @recurse() : () -> ()
  llvm.inline_asm has_side_effects "nop", "" : () -> ()
  return
}

// RUN: %{a64} --entry=trap | FileCheck %s --check-prefix=TRAP
// RUN: %{m55} --entry=trap | FileCheck %s --check-prefix=TRAP
// TRAP: error: @trap stopped at a trap
func.func @trap() {
  llvm.intr.trap
  return
}

// RUN: %{m4} --entry=plain_sve | FileCheck %s --check-prefix=SVE
// SVE:      error: @plain_sve executed an SVE instruction outside streaming mode, which apple-m4 cannot do
// SVE-NEXT:   in plain_sve+{{.*}}: ptrue p0.b
func.func @plain_sve() {
  llvm.inline_asm has_side_effects "smstart sm\nptrue p1.b\nsmstop sm\nptrue p0.b", "" : () -> ()
  return
}

// RUN: %{m4} --entry=streaming_neon | FileCheck %s --check-prefix=NEON
// NEON:      error: @streaming_neon crashed: it executed an instruction that is illegal in the current streaming mode
// NEON-NEXT:   in streaming_neon+{{.*}}: add v0.4s, v0.4s, v0.4s
func.func @streaming_neon() {
  llvm.inline_asm has_side_effects "smstart sm\nadd v0.4s, v0.4s, v0.4s\nsmstop sm", "" : () -> ()
  return
}

// RUN: %{m4} --entry=leaves_sm | FileCheck %s --check-prefix=SM
// SM: error: @leaves_sm returned with streaming mode still on
func.func @leaves_sm() {
  llvm.inline_asm has_side_effects "smstart sm", "" : () -> ()
  return
}

// RUN: %{m4} --entry=leaves_za | FileCheck %s --check-prefix=ZA
// ZA: error: @leaves_za returned with ZA still on
func.func @leaves_za() {
  llvm.inline_asm has_side_effects "smstart za", "" : () -> ()
  return
}

// RUN: %{m4} --entry=nothing | FileCheck %s --check-prefix=UNKNOWN
// UNKNOWN: error: the program defines no function @nothing
// RUN: %{m4} --entry=leaves_za --entry=clobbers_za --dormant-za | FileCheck %s --check-prefix=DORMANT
// DORMANT: @leaves_za() at 512 bits
// DORMANT: error: @clobbers_za lost the ZA contents of a caller that had a lazy save pending
func.func @clobbers_za() {
  llvm.inline_asm has_side_effects "zero {za}", "" : () -> ()
  return
}

// RUN: %{a64} --entry=calls_missing | FileCheck %s --check-prefix=LINK
// LINK: error: cannot link the program: nothing defines missing
func.func private @missing()
func.func @calls_missing() {
  func.call @missing() : () -> ()
  return
}
