// Four f16 lanes load, store and convert whole, even under a predicate.
// RUN: armature compile %s --mcpu=cortex-m55 --emit=asm -o - | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --check --data=fine --tolerance=0 --sizes=0..9

// CHECK: vldrht.u32
// CHECK: vcvtb.f32.f16 q
// CHECK: vcvtb.f16.f32 q
// CHECK: vstrht.32
func.func @scale(%x: memref<?xf16>, %by: f32) {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %zero = arith.constant 0.0 : f16
  %factor = vector.broadcast %by : f32 to vector<4xf32>
  %n = memref.dim %x, %c0 : memref<?xf16>
  scf.for %i = %c0 to %n step %c4 {
    %v = vector.transfer_read %x[%i], %zero : memref<?xf16>, vector<4xf16>
    %wide = arith.extf %v : vector<4xf16> to vector<4xf32>
    %scaled = arith.mulf %wide, %factor : vector<4xf32>
    %narrow = arith.truncf %scaled : vector<4xf32> to vector<4xf16>
    vector.transfer_write %narrow, %x[%i] : vector<4xf16>, memref<?xf16>
  }
  return
}

// CHECK-LABEL: swap_pairs:
// CHECK: vldrh.u16 {{.*}}, uxtw #1]
// CHECK: vstrh.16 {{.*}}, uxtw #1]
func.func @swap_pairs(%x: memref<8xf16>, %y: memref<16xf16>) {
  %c0 = arith.constant 0 : index
  %all = arith.constant dense<true> : vector<8xi1>
  %zeros = arith.constant dense<0.0> : vector<8xf16>
  %from = arith.constant dense<[1, 0, 3, 2, 5, 4, 7, 6]> : vector<8xi32>
  %to = arith.constant dense<[0, 2, 4, 6, 8, 10, 12, 15]> : vector<8xi32>
  %v = vector.gather %x[%c0] [%from], %all, %zeros
      : memref<8xf16>, vector<8xi32>, vector<8xi1>, vector<8xf16> into vector<8xf16>
  vector.scatter %y[%c0] [%to], %all, %v : memref<16xf16>, vector<8xi32>, vector<8xi1>, vector<8xf16>
  return
}
