// VLD2 and VST2 of bytes go through the stack, where they are aligned to a word.

// RUN: armature run %s --mcpu=cortex-m55 --check
// RUN: armature compile %s --mcpu=cortex-m55 --emit=llvm -o - | FileCheck %s
// RUN: armature compile %s --mcpu=cortex-m55 --emit=asm -o - | FileCheck %s --check-prefix=ASM

// CHECK: %[[SLOT:.*]] = alloca <32 x i8>, align 4
// CHECK: load <32 x i8>, ptr %[[SLOT]], align 4
// CHECK: shufflevector
// CHECK: store <32 x i8> {{.*}}, ptr %[[SLOT]], align 4
// ASM: vld20.8
// ASM: vst20.8
func.func @butterflies(%x: memref<131xi8>, %y: memref<131xi8>) {
  affine.for %i = 0 to 4 {
    %pairs = affine.vector_load %x[%i * 32 + 1] : memref<131xi8>, vector<32xi8>
    %even, %odd = vector.deinterleave %pairs : vector<32xi8> -> vector<16xi8>
    %sum = arith.addi %even, %odd : vector<16xi8>
    %difference = arith.subi %even, %odd : vector<16xi8>
    %joined = vector.interleave %sum, %difference : vector<16xi8> -> vector<32xi8>
    affine.vector_store %joined, %y[%i * 32 + 2] : memref<131xi8>, vector<32xi8>
  }
  return
}
