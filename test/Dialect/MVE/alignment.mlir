// The hardware faults on a word or halfword access that is not aligned to its
// element, though QEMU does not. So bytes move with byte instructions, whatever
// lanes they are read as, and predicated accesses state their element's
// alignment and stay whole.
// RUN: armature compile %s --mcpu=cortex-m55 --emit=asm -o - | FileCheck %s

// CHECK-LABEL: bytes_as_words:
// CHECK-NOT: {{vldr[hw]|vstr[hw]}}
// CHECK: vldrb.u8
// CHECK-NOT: {{vldr[hw]|vstr[hw]}}
// CHECK: vstrb.8
func.func @bytes_as_words(%x: memref<?xi8>, %i: index) {
  %bytes = vector.load %x[%i] : memref<?xi8>, vector<16xi8>
  %words = vector.bitcast %bytes : vector<16xi8> to vector<4xi32>
  %squares = arith.muli %words, %words : vector<4xi32>
  %back = vector.bitcast %squares : vector<4xi32> to vector<16xi8>
  mve.vstr %back, %x[%i] : memref<?xi8>, vector<16xi8>
  return
}

// CHECK-LABEL: masked_shorts:
// CHECK: vldrht.u16
// CHECK: vstrht.16
func.func @masked_shorts(%x: memref<?xi16>, %i: index, %n: index) {
  %zeros = arith.constant dense<0> : vector<8xi16>
  %m = mve.vctp %n : index -> vector<8xi1>
  %v = vector.maskedload %x[%i], %m, %zeros : memref<?xi16>, vector<8xi1>, vector<8xi16> into vector<8xi16>
  %squares = arith.muli %v, %v : vector<8xi16>
  vector.maskedstore %x[%i], %m, %squares : memref<?xi16>, vector<8xi1>, vector<8xi16>
  return
}
