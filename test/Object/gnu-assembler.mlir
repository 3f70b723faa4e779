// GNU as and LLVM's assembler both take M-profile assembly.

// DEFINE: %{cpu} = cortex-m55
// DEFINE: %{check} = armature compile %s --mcpu=%{cpu} --emit=asm -o %t.s \
// DEFINE:   && FileCheck %s --input-file=%t.s \
// DEFINE:   && clang --target=thumbv8.1m.main-none-eabihf -mcpu=%{cpu} -c %t.s -o %t.o \
// DEFINE:   && arm-none-eabi-gcc -mcpu=cortex-m55 -mfloat-abi=hard -c %t.s -o %t.o \
// DEFINE:   && armature run %s --mcpu=%{cpu} --check --object=%t.o
// RUN: %{check}
// REDEFINE: %{cpu} = cortex-m85
// RUN: %{check}

// CHECK: .arch armv8.1-m.main
// CHECK: vmla.s16
func.func @scale(%x: memref<8xi16>, %y: memref<8xi16>, %factor: i16) {
  %a = affine.vector_load %x[0] : memref<8xi16>, vector<8xi16>
  %b = affine.vector_load %y[0] : memref<8xi16>, vector<8xi16>
  %factors = vector.broadcast %factor : i16 to vector<8xi16>
  %product = arith.muli %a, %factors : vector<8xi16>
  %sum = arith.addi %product, %b : vector<8xi16>
  affine.vector_store %sum, %y[0] : memref<8xi16>, vector<8xi16>
  return
}

// The predicate is spilled around the call.
// CHECK: vstr P0
// CHECK: vldr P0
func.func @spill(%x: memref<8xi16>, %y: memref<8xi16>, %factor: i16) {
  %c0 = arith.constant 0 : index
  %a = affine.vector_load %x[0] : memref<8xi16>, vector<8xi16>
  %b = affine.vector_load %y[0] : memref<8xi16>, vector<8xi16>
  %less = arith.cmpi slt, %a, %b : vector<8xi16>
  vector.maskedstore %x[%c0], %less, %b : memref<8xi16>, vector<8xi1>, vector<8xi16>
  call @outlined(%x, %y, %factor) : (memref<8xi16>, memref<8xi16>, i16) -> ()
  vector.maskedstore %y[%c0], %less, %a : memref<8xi16>, vector<8xi1>, vector<8xi16>
  return
}

func.func private @outlined(%x: memref<8xi16>, %y: memref<8xi16>, %factor: i16) attributes {no_inline} {
  call @scale(%x, %y, %factor) : (memref<8xi16>, memref<8xi16>, i16) -> ()
  return
}
