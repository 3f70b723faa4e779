// A splat of a variable, of zero or of an encodable constant is one instruction,
// and no constant narrower than f64 is loaded from a pool.

// RUN: armature compile %s --mcpu=neoverse-v2 --emit=asm -o - | FileCheck %s --implicit-check-not=LCPI

// CHECK-LABEL: f16_by_2:
// CHECK-DAG: mov z0.h, h0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: dupm z2.h, #0x8000
// CHECK-DAG: fmov z3.h, #1.0
// CHECK-DAG: mov w8, #11878
func.func @f16_by_2(%x: f16) -> (vector<[2]xf16>, vector<[2]xf16>, vector<[2]xf16>, vector<[2]xf16>, vector<[2]xf16>) {
  %0 = vector.broadcast %x : f16 to vector<[2]xf16>
  %1 = arith.constant dense<0.0> : vector<[2]xf16>
  %2 = arith.constant dense<-0.0> : vector<[2]xf16>
  %3 = arith.constant dense<1.0> : vector<[2]xf16>
  %4 = arith.constant dense<0.1> : vector<[2]xf16>
  return %0, %1, %2, %3, %4 : vector<[2]xf16>, vector<[2]xf16>, vector<[2]xf16>, vector<[2]xf16>, vector<[2]xf16>
}

// CHECK-LABEL: f16_by_4:
// CHECK-DAG: mov z0.h, h0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: dupm z2.h, #0x8000
// CHECK-DAG: fmov z3.h, #1.0
// CHECK-DAG: mov w8, #11878
func.func @f16_by_4(%x: f16) -> (vector<[4]xf16>, vector<[4]xf16>, vector<[4]xf16>, vector<[4]xf16>, vector<[4]xf16>) {
  %0 = vector.broadcast %x : f16 to vector<[4]xf16>
  %1 = arith.constant dense<0.0> : vector<[4]xf16>
  %2 = arith.constant dense<-0.0> : vector<[4]xf16>
  %3 = arith.constant dense<1.0> : vector<[4]xf16>
  %4 = arith.constant dense<0.1> : vector<[4]xf16>
  return %0, %1, %2, %3, %4 : vector<[4]xf16>, vector<[4]xf16>, vector<[4]xf16>, vector<[4]xf16>, vector<[4]xf16>
}

// CHECK-LABEL: f16_by_8:
// CHECK-DAG: mov z0.h, h0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: dupm z2.h, #0x8000
// CHECK-DAG: fmov z3.h, #1.0
// CHECK-DAG: mov w8, #11878
func.func @f16_by_8(%x: f16) -> (vector<[8]xf16>, vector<[8]xf16>, vector<[8]xf16>, vector<[8]xf16>, vector<[8]xf16>) {
  %0 = vector.broadcast %x : f16 to vector<[8]xf16>
  %1 = arith.constant dense<0.0> : vector<[8]xf16>
  %2 = arith.constant dense<-0.0> : vector<[8]xf16>
  %3 = arith.constant dense<1.0> : vector<[8]xf16>
  %4 = arith.constant dense<0.1> : vector<[8]xf16>
  return %0, %1, %2, %3, %4 : vector<[8]xf16>, vector<[8]xf16>, vector<[8]xf16>, vector<[8]xf16>, vector<[8]xf16>
}

// CHECK-LABEL: bf16_by_2:
// CHECK-DAG: mov z0.h, h0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: dupm z2.h, #0x8000
// CHECK-DAG: fmov z3.h, #1.875
// CHECK-DAG: mov w8, #15821
func.func @bf16_by_2(%x: bf16) -> (vector<[2]xbf16>, vector<[2]xbf16>, vector<[2]xbf16>, vector<[2]xbf16>, vector<[2]xbf16>) {
  %0 = vector.broadcast %x : bf16 to vector<[2]xbf16>
  %1 = arith.constant dense<0.0> : vector<[2]xbf16>
  %2 = arith.constant dense<-0.0> : vector<[2]xbf16>
  %3 = arith.constant dense<1.0> : vector<[2]xbf16>
  %4 = arith.constant dense<0.1> : vector<[2]xbf16>
  return %0, %1, %2, %3, %4 : vector<[2]xbf16>, vector<[2]xbf16>, vector<[2]xbf16>, vector<[2]xbf16>, vector<[2]xbf16>
}

// CHECK-LABEL: bf16_by_4:
// CHECK-DAG: mov z0.h, h0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: dupm z2.h, #0x8000
// CHECK-DAG: fmov z3.h, #1.875
// CHECK-DAG: mov w8, #15821
func.func @bf16_by_4(%x: bf16) -> (vector<[4]xbf16>, vector<[4]xbf16>, vector<[4]xbf16>, vector<[4]xbf16>, vector<[4]xbf16>) {
  %0 = vector.broadcast %x : bf16 to vector<[4]xbf16>
  %1 = arith.constant dense<0.0> : vector<[4]xbf16>
  %2 = arith.constant dense<-0.0> : vector<[4]xbf16>
  %3 = arith.constant dense<1.0> : vector<[4]xbf16>
  %4 = arith.constant dense<0.1> : vector<[4]xbf16>
  return %0, %1, %2, %3, %4 : vector<[4]xbf16>, vector<[4]xbf16>, vector<[4]xbf16>, vector<[4]xbf16>, vector<[4]xbf16>
}

// CHECK-LABEL: bf16_by_8:
// CHECK-DAG: mov z0.h, h0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: dupm z2.h, #0x8000
// CHECK-DAG: fmov z3.h, #1.875
// CHECK-DAG: mov w8, #15821
func.func @bf16_by_8(%x: bf16) -> (vector<[8]xbf16>, vector<[8]xbf16>, vector<[8]xbf16>, vector<[8]xbf16>, vector<[8]xbf16>) {
  %0 = vector.broadcast %x : bf16 to vector<[8]xbf16>
  %1 = arith.constant dense<0.0> : vector<[8]xbf16>
  %2 = arith.constant dense<-0.0> : vector<[8]xbf16>
  %3 = arith.constant dense<1.0> : vector<[8]xbf16>
  %4 = arith.constant dense<0.1> : vector<[8]xbf16>
  return %0, %1, %2, %3, %4 : vector<[8]xbf16>, vector<[8]xbf16>, vector<[8]xbf16>, vector<[8]xbf16>, vector<[8]xbf16>
}

// CHECK-LABEL: f32_by_2:
// CHECK-DAG: mov z0.s, s0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: mov z2.s, #0x80000000
// CHECK-DAG: fmov z3.s, #1.0
// CHECK-DAG: mov w8, #52429
func.func @f32_by_2(%x: f32) -> (vector<[2]xf32>, vector<[2]xf32>, vector<[2]xf32>, vector<[2]xf32>, vector<[2]xf32>) {
  %0 = vector.broadcast %x : f32 to vector<[2]xf32>
  %1 = arith.constant dense<0.0> : vector<[2]xf32>
  %2 = arith.constant dense<-0.0> : vector<[2]xf32>
  %3 = arith.constant dense<1.0> : vector<[2]xf32>
  %4 = arith.constant dense<0.1> : vector<[2]xf32>
  return %0, %1, %2, %3, %4 : vector<[2]xf32>, vector<[2]xf32>, vector<[2]xf32>, vector<[2]xf32>, vector<[2]xf32>
}

// CHECK-LABEL: f32_by_4:
// CHECK-DAG: mov z0.s, s0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: mov z2.s, #0x80000000
// CHECK-DAG: fmov z3.s, #1.0
// CHECK-DAG: mov w8, #52429
func.func @f32_by_4(%x: f32) -> (vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>) {
  %0 = vector.broadcast %x : f32 to vector<[4]xf32>
  %1 = arith.constant dense<0.0> : vector<[4]xf32>
  %2 = arith.constant dense<-0.0> : vector<[4]xf32>
  %3 = arith.constant dense<1.0> : vector<[4]xf32>
  %4 = arith.constant dense<0.1> : vector<[4]xf32>
  return %0, %1, %2, %3, %4 : vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>, vector<[4]xf32>
}

// CHECK-LABEL: f64_by_2:
// CHECK-DAG: mov z0.d, d0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: mov z2.d, #0x8000000000000000
// CHECK-DAG: fmov z3.d, #1.0
func.func @f64_by_2(%x: f64) -> (vector<[2]xf64>, vector<[2]xf64>, vector<[2]xf64>, vector<[2]xf64>) {
  %0 = vector.broadcast %x : f64 to vector<[2]xf64>
  %1 = arith.constant dense<0.0> : vector<[2]xf64>
  %2 = arith.constant dense<-0.0> : vector<[2]xf64>
  %3 = arith.constant dense<1.0> : vector<[2]xf64>
  return %0, %1, %2, %3 : vector<[2]xf64>, vector<[2]xf64>, vector<[2]xf64>, vector<[2]xf64>
}

// CHECK-LABEL: i8_by_16:
// CHECK-DAG: mov z0.b, w0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: mov z2.b, #-5
func.func @i8_by_16(%x: i8) -> (vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>) {
  %0 = vector.broadcast %x : i8 to vector<[16]xi8>
  %1 = arith.constant dense<0> : vector<[16]xi8>
  %2 = arith.constant dense<-5> : vector<[16]xi8>
  return %0, %1, %2 : vector<[16]xi8>, vector<[16]xi8>, vector<[16]xi8>
}

// CHECK-LABEL: i16_by_8:
// CHECK-DAG: mov z0.h, w0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: mov z2.h, #-5
// CHECK-DAG: mov z3.h, #4096
func.func @i16_by_8(%x: i16) -> (vector<[8]xi16>, vector<[8]xi16>, vector<[8]xi16>, vector<[8]xi16>) {
  %0 = vector.broadcast %x : i16 to vector<[8]xi16>
  %1 = arith.constant dense<0> : vector<[8]xi16>
  %2 = arith.constant dense<-5> : vector<[8]xi16>
  %3 = arith.constant dense<4096> : vector<[8]xi16>
  return %0, %1, %2, %3 : vector<[8]xi16>, vector<[8]xi16>, vector<[8]xi16>, vector<[8]xi16>
}

// CHECK-LABEL: i32_by_4:
// CHECK-DAG: mov z0.s, w0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: mov z2.s, #-5
// CHECK-DAG: mov z3.s, #4096
func.func @i32_by_4(%x: i32) -> (vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>) {
  %0 = vector.broadcast %x : i32 to vector<[4]xi32>
  %1 = arith.constant dense<0> : vector<[4]xi32>
  %2 = arith.constant dense<-5> : vector<[4]xi32>
  %3 = arith.constant dense<4096> : vector<[4]xi32>
  return %0, %1, %2, %3 : vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>, vector<[4]xi32>
}

// CHECK-LABEL: i64_by_2:
// CHECK-DAG: mov z0.d, x0
// CHECK-DAG: movi v1.2d, #0000000000000000
// CHECK-DAG: mov z2.d, #-5
// CHECK-DAG: mov z3.d, #4096
func.func @i64_by_2(%x: i64) -> (vector<[2]xi64>, vector<[2]xi64>, vector<[2]xi64>, vector<[2]xi64>) {
  %0 = vector.broadcast %x : i64 to vector<[2]xi64>
  %1 = arith.constant dense<0> : vector<[2]xi64>
  %2 = arith.constant dense<-5> : vector<[2]xi64>
  %3 = arith.constant dense<4096> : vector<[2]xi64>
  return %0, %1, %2, %3 : vector<[2]xi64>, vector<[2]xi64>, vector<[2]xi64>, vector<[2]xi64>
}

// CHECK-LABEL: i1_by_2:
// CHECK-DAG: whilelo p0.d, xzr,
// CHECK-DAG: pfalse p1.b
// CHECK-DAG: ptrue p2.d
func.func @i1_by_2(%x: i1) -> (vector<[2]xi1>, vector<[2]xi1>, vector<[2]xi1>) {
  %0 = vector.broadcast %x : i1 to vector<[2]xi1>
  %1 = arith.constant dense<false> : vector<[2]xi1>
  %2 = arith.constant dense<true> : vector<[2]xi1>
  return %0, %1, %2 : vector<[2]xi1>, vector<[2]xi1>, vector<[2]xi1>
}

// CHECK-LABEL: i1_by_4:
// CHECK-DAG: whilelo p0.s, xzr,
// CHECK-DAG: pfalse p1.b
// CHECK-DAG: ptrue p2.s
func.func @i1_by_4(%x: i1) -> (vector<[4]xi1>, vector<[4]xi1>, vector<[4]xi1>) {
  %0 = vector.broadcast %x : i1 to vector<[4]xi1>
  %1 = arith.constant dense<false> : vector<[4]xi1>
  %2 = arith.constant dense<true> : vector<[4]xi1>
  return %0, %1, %2 : vector<[4]xi1>, vector<[4]xi1>, vector<[4]xi1>
}

// CHECK-LABEL: i1_by_8:
// CHECK-DAG: whilelo p0.h, xzr,
// CHECK-DAG: pfalse p1.b
// CHECK-DAG: ptrue p2.h
func.func @i1_by_8(%x: i1) -> (vector<[8]xi1>, vector<[8]xi1>, vector<[8]xi1>) {
  %0 = vector.broadcast %x : i1 to vector<[8]xi1>
  %1 = arith.constant dense<false> : vector<[8]xi1>
  %2 = arith.constant dense<true> : vector<[8]xi1>
  return %0, %1, %2 : vector<[8]xi1>, vector<[8]xi1>, vector<[8]xi1>
}

// CHECK-LABEL: i1_by_16:
// CHECK-DAG: whilelo p0.b, xzr,
// CHECK-DAG: pfalse p1.b
// CHECK-DAG: ptrue p2.b
func.func @i1_by_16(%x: i1) -> (vector<[16]xi1>, vector<[16]xi1>, vector<[16]xi1>) {
  %0 = vector.broadcast %x : i1 to vector<[16]xi1>
  %1 = arith.constant dense<false> : vector<[16]xi1>
  %2 = arith.constant dense<true> : vector<[16]xi1>
  return %0, %1, %2 : vector<[16]xi1>, vector<[16]xi1>, vector<[16]xi1>
}
