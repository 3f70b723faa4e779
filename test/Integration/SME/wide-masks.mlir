// Without NEON, LLVM would read the wrong bits of a mask past its eighth lane.
// RUN: armature run %s --mcpu=apple-m4 --check --sizes=0..17
// RUN: armature compile %s --mcpu=apple-m4 --emit=llvm -o - | FileCheck %s --implicit-check-not='bitcast <16 x i1>'

// CHECK: bitcast <8 x i1>
func.func @first_bytes(%from: memref<?xi8>, %to: memref<16xi8>, %count: index) attributes {arm_streaming_compatible} {
  %c0 = arith.constant 0 : index
  %mask = vector.create_mask %count : vector<16xi1>
  %others = arith.constant dense<1> : vector<16xi8>
  %bytes = vector.maskedload %from[%c0], %mask, %others : memref<?xi8>, vector<16xi1>, vector<16xi8> into vector<16xi8>
  vector.store %bytes, %to[%c0] : memref<16xi8>, vector<16xi8>
  return
}
