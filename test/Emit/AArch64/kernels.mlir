// The kernel and the instruction that each product gets.
// RUN: armature compile %s --mcpu=neoverse-v2 --emit=asm -o - | FileCheck %s --check-prefixes=CHECK,SVE
// RUN: armature compile %s --mcpu=neoverse-v2 --mattr=-sve --emit=asm -o - | FileCheck %s --check-prefixes=CHECK,NEON

// CHECK-LABEL: {{^}}indexed:
// SVE: ld1rqw
// SVE: fmla z{{[0-9]+}}.s, z{{[0-9]+}}.s, z{{[0-7]}}.s[3]
// NEON: fmla v{{[0-9]+}}.4s, v{{[0-9]+}}.4s, v{{[0-9]+}}.s[3]
func.func @indexed(%a: memref<8x16xf32>, %b: memref<16x8xf32>, %c: memref<8x8xf32>) {
  linalg.matmul ins(%a, %b : memref<8x16xf32>, memref<16x8xf32>) outs(%c : memref<8x8xf32>)
  return
}

// CHECK-LABEL: {{^}}matrix:
// SVE: smmla z
// NEON: smmla v
func.func @matrix(%a: memref<6x32xi8>, %b: memref<32x8xi8>, %c: memref<6x8xi32>) {
  linalg.matmul ins(%a, %b : memref<6x32xi8>, memref<32x8xi8>) outs(%c : memref<6x8xi32>)
  return
}

// One row interleaves the matrix in registers.
// CHECK-LABEL: {{^}}one_row:
// CHECK-NOT: smmla
// CHECK: zip1
// SVE: sdot z{{.*}}.b[3]
// NEON: sdot v{{.*}}.4b[3]
func.func @one_row(%a: memref<32xi8>, %b: memref<32x16xi8>, %c: memref<16xi32>) {
  linalg.vecmat ins(%a, %b : memref<32xi8>, memref<32x16xi8>) outs(%c : memref<16xi32>)
  return
}

// CHECK-LABEL: {{^}}along_k:
// SVE: fmla z{{[0-9]+}}.s, p{{[0-7]}}/m
// SVE: uzp1
// NEON: fmla v{{[0-9]+}}.4s, v{{[0-9]+}}.4s, v{{[0-9]+}}.4s
// NEON: faddp
func.func @along_k(%a: memref<8x64xf32>, %x: memref<64xf32>, %y: memref<8xf32>) {
  linalg.matvec ins(%a, %x : memref<8x64xf32>, memref<64xf32>) outs(%y : memref<8xf32>)
  return
}

// A transposed left operand is interleaved from its contiguous rows, with no gather.
// CHECK-LABEL: {{^}}transposed_lhs:
// SVE-NOT: [x{{[0-9]+}}, z
// CHECK: zip1
// CHECK: bfmmla
func.func @transposed_lhs(%a: memref<64x24xbf16>, %b: memref<64x8xbf16>, %c: memref<24x8xf32>) {
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (k, m)>, affine_map<(m, n, k) -> (k, n)>,
                                   affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %b : memref<64x24xbf16>, memref<64x8xbf16>) outs(%c : memref<24x8xf32>)
  return
}

// A few rows and their columns pair up in registers: nothing is stored before the products.
// CHECK-LABEL: {{^}}few_rows:
// CHECK-NOT: {{st1b|st[rp] [qz]}}
// CHECK: {{trn1|zip1}}
// CHECK-NOT: {{st1b|st[rp] [qz]}}
// CHECK: smmla
func.func @few_rows(%a: memref<4x64xi8>, %b: memref<32x64xi8>, %c: memref<4x32xi32>) {
  linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>,
                                   affine_map<(m, n, k) -> (m, n)>]
      ins(%a, %b : memref<4x64xi8>, memref<32x64xi8>) outs(%c : memref<4x32xi32>)
  return
}
