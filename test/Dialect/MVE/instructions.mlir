// Every form of every op survives printing, and becomes its instruction.
// RUN: armature-opt %s | armature-opt -o %t.mlir
// RUN: armature compile %t.mlir --mcpu=cortex-m55 --emit=asm -o - | FileCheck %s

!b = vector<16xi8>
!h = vector<8xi16>
!w = vector<4xi32>
!d = vector<2xi64>
!f16 = vector<8xf16>
!f32 = vector<4xf32>

// CHECK-LABEL: vctp8:
// CHECK: vctp.8
func.func @vctp8(%n: i32, %a: !b, %b: !b) -> !b {
  %m = mve.vctp %n : i32 -> vector<16xi1>
  %r = arith.select %m, %a, %b : vector<16xi1>, !b
  return %r : !b
}

// CHECK-LABEL: vctp16:
// CHECK: vctp.16
func.func @vctp16(%n: i32, %a: !h, %b: !h) -> !h {
  %m = mve.vctp %n : i32 -> vector<8xi1>
  %r = arith.select %m, %a, %b : vector<8xi1>, !h
  return %r : !h
}

// CHECK-LABEL: vctp32:
// CHECK: vctp.32
func.func @vctp32(%n: i32, %a: !w, %b: !w) -> !w {
  %m = mve.vctp %n : i32 -> vector<4xi1>
  %r = arith.select %m, %a, %b : vector<4xi1>, !w
  return %r : !w
}

// CHECK-LABEL: vctp64:
// CHECK: vctp.64
func.func @vctp64(%n: i32, %a: !d, %b: !d) -> !d {
  %m = mve.vctp %n : i32 -> vector<2xi1>
  %r = arith.select %m, %a, %b : vector<2xi1>, !d
  return %r : !d
}

// CHECK-LABEL: with_scalar:
// CHECK: vqdmlah.s32 q0, q1, r0
// CHECK: vqrdmlah.s32 q0, q1, r0
// CHECK: vqrdmlash.s32 q0, q1, r0
func.func @with_scalar(%a: !w, %b: !w, %s: i32) -> !w {
  %0 = mve.vqdmlah %a, %b, %s : !w
  %1 = mve.vqrdmlah %0, %b, %s : !w
  %2 = mve.vqrdmlash %1, %b, %s : !w
  return %2 : !w
}

// CHECK-LABEL: arithmetic8:
// CHECK: vqdmulh.s8
// CHECK: vqrdmulh.s8
// CHECK: vqadd.s8
// CHECK: vqadd.u8
// CHECK: vmulh.s8
// CHECK: vmulh.u8
// CHECK: vqsub.s8
// CHECK: vqsub.u8
// CHECK: vrmulh.s8
// CHECK: vrmulh.u8
// CHECK: vhadd.s8
// CHECK: vhadd.u8
// CHECK: vrhadd.s8
// CHECK: vrhadd.u8
// CHECK: vhsub.s8
// CHECK: vhsub.u8
// CHECK: vabd.s8
// CHECK: vabd.u8
// CHECK: vshl.s8 {{q., q., q.}}
// CHECK: vshl.s8 {{q., r0}}
// CHECK: vrshl.s8 {{q., q., q.}}
// CHECK: vrshl.s8 {{q., r0}}
// CHECK: vqshl.s8 {{q., q., q.}}
// CHECK: vqshl.s8 {{q., r0}}
// CHECK: vqrshl.u8 {{q., q., q.}}
// CHECK: vqrshl.u8 {{q., r0}}
// CHECK: vrshr.s8 {{.*}}#8
// CHECK: vrshr.u8 {{.*}}#1
func.func @arithmetic8(%a: !b, %b: !b, %s: i32) -> !b {
  %0 = mve.vqdmulh %a, %b : !b
  %1 = mve.vqrdmulh %0, %b : !b
  %2 = mve.vqadd %1, %b : !b
  %3 = mve.vqadd unsigned %2, %b : !b
  %4 = mve.vmulh %3, %b : !b
  %5 = mve.vmulh unsigned %4, %b : !b
  %6 = mve.vqsub %5, %b : !b
  %7 = mve.vqsub unsigned %6, %b : !b
  %8 = mve.vrmulh %7, %b : !b
  %9 = mve.vrmulh unsigned %8, %b : !b
  %10 = mve.vhadd %9, %b : !b
  %11 = mve.vhadd unsigned %10, %b : !b
  %12 = mve.vrhadd %11, %b : !b
  %13 = mve.vrhadd unsigned %12, %b : !b
  %14 = mve.vhsub %13, %b : !b
  %15 = mve.vhsub unsigned %14, %b : !b
  %16 = mve.vabd %15, %b : !b
  %17 = mve.vabd unsigned %16, %b : !b
  %18 = mve.vshl %17, %b : !b, !b
  %19 = mve.vshl %18, %s : !b, i32
  %20 = mve.vshl round %19, %b : !b, !b
  %21 = mve.vshl round %20, %s : !b, i32
  %22 = mve.vshl saturate %21, %b : !b, !b
  %23 = mve.vshl saturate %22, %s : !b, i32
  %24 = mve.vshl unsigned round saturate %23, %b : !b, !b
  %25 = mve.vshl unsigned round saturate %24, %s : !b, i32
  %26 = mve.vrshr %25, 8 : !b
  %r = mve.vrshr unsigned %26, 1 : !b
  return %r : !b
}

// CHECK-LABEL: across8:
// CHECK: vmlava.s8
// CHECK: vmlavat.u8
// CHECK: vmlsdavax.s8
// CHECK: vminv.s8
// CHECK: vmaxv.u8
// CHECK: vminvt.u8
// CHECK: vmaxvt.s8
// CHECK: vabav.s8
// CHECK: vabavt.u8
func.func @across8(%a: i32, %x: !b, %y: !b, %m: vector<16xi1>) -> i32 {
  %0 = mve.vmlava %a, %x, %y : !b
  %1 = mve.vmlava unsigned %0, %x, %y mask %m : !b
  %2 = mve.vmlava subtract exchange %1, %x, %y : !b
  %3 = mve.vminv %2, %x : !b
  %4 = mve.vmaxv unsigned %3, %x : !b
  %5 = mve.vminv unsigned %4, %x mask %m : !b
  %6 = mve.vmaxv %5, %x mask %m : !b
  %7 = mve.vabav %6, %x, %y : !b
  %r = mve.vabav unsigned %7, %x, %y mask %m : !b
  return %r : i32
}

// CHECK-LABEL: arithmetic16:
// CHECK: vqdmulh.s16
// CHECK: vqrdmulh.s16
// CHECK: vqadd.s16
// CHECK: vqadd.u16
// CHECK: vmulh.s16
// CHECK: vmulh.u16
// CHECK: vqsub.s16
// CHECK: vqsub.u16
// CHECK: vrmulh.s16
// CHECK: vrmulh.u16
// CHECK: vhadd.s16
// CHECK: vhadd.u16
// CHECK: vrhadd.s16
// CHECK: vrhadd.u16
// CHECK: vhsub.s16
// CHECK: vhsub.u16
// CHECK: vabd.s16
// CHECK: vabd.u16
// CHECK: vshl.s16 {{q., q., q.}}
// CHECK: vshl.s16 {{q., r0}}
// CHECK: vrshl.s16 {{q., q., q.}}
// CHECK: vrshl.s16 {{q., r0}}
// CHECK: vqshl.s16 {{q., q., q.}}
// CHECK: vqshl.s16 {{q., r0}}
// CHECK: vqrshl.u16 {{q., q., q.}}
// CHECK: vqrshl.u16 {{q., r0}}
// CHECK: vrshr.s16 {{.*}}#16
// CHECK: vrshr.u16 {{.*}}#1
func.func @arithmetic16(%a: !h, %b: !h, %s: i32) -> !h {
  %0 = mve.vqdmulh %a, %b : !h
  %1 = mve.vqrdmulh %0, %b : !h
  %2 = mve.vqadd %1, %b : !h
  %3 = mve.vqadd unsigned %2, %b : !h
  %4 = mve.vmulh %3, %b : !h
  %5 = mve.vmulh unsigned %4, %b : !h
  %6 = mve.vqsub %5, %b : !h
  %7 = mve.vqsub unsigned %6, %b : !h
  %8 = mve.vrmulh %7, %b : !h
  %9 = mve.vrmulh unsigned %8, %b : !h
  %10 = mve.vhadd %9, %b : !h
  %11 = mve.vhadd unsigned %10, %b : !h
  %12 = mve.vrhadd %11, %b : !h
  %13 = mve.vrhadd unsigned %12, %b : !h
  %14 = mve.vhsub %13, %b : !h
  %15 = mve.vhsub unsigned %14, %b : !h
  %16 = mve.vabd %15, %b : !h
  %17 = mve.vabd unsigned %16, %b : !h
  %18 = mve.vshl %17, %b : !h, !h
  %19 = mve.vshl %18, %s : !h, i32
  %20 = mve.vshl round %19, %b : !h, !h
  %21 = mve.vshl round %20, %s : !h, i32
  %22 = mve.vshl saturate %21, %b : !h, !h
  %23 = mve.vshl saturate %22, %s : !h, i32
  %24 = mve.vshl unsigned round saturate %23, %b : !h, !h
  %25 = mve.vshl unsigned round saturate %24, %s : !h, i32
  %26 = mve.vrshr %25, 16 : !h
  %r = mve.vrshr unsigned %26, 1 : !h
  return %r : !h
}

// CHECK-LABEL: across16:
// CHECK: vmlava.s16
// CHECK: vmlavat.u16
// CHECK: vmlsdavax.s16
// CHECK: vminv.s16
// CHECK: vmaxv.u16
// CHECK: vminvt.u16
// CHECK: vmaxvt.s16
// CHECK: vabav.s16
// CHECK: vabavt.u16
func.func @across16(%a: i32, %x: !h, %y: !h, %m: vector<8xi1>) -> i32 {
  %0 = mve.vmlava %a, %x, %y : !h
  %1 = mve.vmlava unsigned %0, %x, %y mask %m : !h
  %2 = mve.vmlava subtract exchange %1, %x, %y : !h
  %3 = mve.vminv %2, %x : !h
  %4 = mve.vmaxv unsigned %3, %x : !h
  %5 = mve.vminv unsigned %4, %x mask %m : !h
  %6 = mve.vmaxv %5, %x mask %m : !h
  %7 = mve.vabav %6, %x, %y : !h
  %r = mve.vabav unsigned %7, %x, %y mask %m : !h
  return %r : i32
}

// CHECK-LABEL: arithmetic32:
// CHECK: vqdmulh.s32
// CHECK: vqrdmulh.s32
// CHECK: vqadd.s32
// CHECK: vqadd.u32
// CHECK: vmulh.s32
// CHECK: vmulh.u32
// CHECK: vqsub.s32
// CHECK: vqsub.u32
// CHECK: vrmulh.s32
// CHECK: vrmulh.u32
// CHECK: vhadd.s32
// CHECK: vhadd.u32
// CHECK: vrhadd.s32
// CHECK: vrhadd.u32
// CHECK: vhsub.s32
// CHECK: vhsub.u32
// CHECK: vabd.s32
// CHECK: vabd.u32
// CHECK: vshl.s32 {{q., q., q.}}
// CHECK: vshl.s32 {{q., r0}}
// CHECK: vrshl.s32 {{q., q., q.}}
// CHECK: vrshl.s32 {{q., r0}}
// CHECK: vqshl.s32 {{q., q., q.}}
// CHECK: vqshl.s32 {{q., r0}}
// CHECK: vqrshl.u32 {{q., q., q.}}
// CHECK: vqrshl.u32 {{q., r0}}
// CHECK: vrshr.s32 {{.*}}#32
// CHECK: vrshr.u32 {{.*}}#1
func.func @arithmetic32(%a: !w, %b: !w, %s: i32) -> !w {
  %0 = mve.vqdmulh %a, %b : !w
  %1 = mve.vqrdmulh %0, %b : !w
  %2 = mve.vqadd %1, %b : !w
  %3 = mve.vqadd unsigned %2, %b : !w
  %4 = mve.vmulh %3, %b : !w
  %5 = mve.vmulh unsigned %4, %b : !w
  %6 = mve.vqsub %5, %b : !w
  %7 = mve.vqsub unsigned %6, %b : !w
  %8 = mve.vrmulh %7, %b : !w
  %9 = mve.vrmulh unsigned %8, %b : !w
  %10 = mve.vhadd %9, %b : !w
  %11 = mve.vhadd unsigned %10, %b : !w
  %12 = mve.vrhadd %11, %b : !w
  %13 = mve.vrhadd unsigned %12, %b : !w
  %14 = mve.vhsub %13, %b : !w
  %15 = mve.vhsub unsigned %14, %b : !w
  %16 = mve.vabd %15, %b : !w
  %17 = mve.vabd unsigned %16, %b : !w
  %18 = mve.vshl %17, %b : !w, !w
  %19 = mve.vshl %18, %s : !w, i32
  %20 = mve.vshl round %19, %b : !w, !w
  %21 = mve.vshl round %20, %s : !w, i32
  %22 = mve.vshl saturate %21, %b : !w, !w
  %23 = mve.vshl saturate %22, %s : !w, i32
  %24 = mve.vshl unsigned round saturate %23, %b : !w, !w
  %25 = mve.vshl unsigned round saturate %24, %s : !w, i32
  %26 = mve.vrshr %25, 32 : !w
  %r = mve.vrshr unsigned %26, 1 : !w
  return %r : !w
}

// CHECK-LABEL: across32:
// CHECK: vmlava.s32
// CHECK: vmlavat.u32
// CHECK: vmlsdavax.s32
// CHECK: vminv.s32
// CHECK: vmaxv.u32
// CHECK: vminvt.u32
// CHECK: vmaxvt.s32
// CHECK: vabav.s32
// CHECK: vabavt.u32
func.func @across32(%a: i32, %x: !w, %y: !w, %m: vector<4xi1>) -> i32 {
  %0 = mve.vmlava %a, %x, %y : !w
  %1 = mve.vmlava unsigned %0, %x, %y mask %m : !w
  %2 = mve.vmlava subtract exchange %1, %x, %y : !w
  %3 = mve.vminv %2, %x : !w
  %4 = mve.vmaxv unsigned %3, %x : !w
  %5 = mve.vminv unsigned %4, %x mask %m : !w
  %6 = mve.vmaxv %5, %x mask %m : !w
  %7 = mve.vabav %6, %x, %y : !w
  %r = mve.vabav unsigned %7, %x, %y mask %m : !w
  return %r : i32
}

// CHECK-LABEL: long16:
// CHECK: vmlalva.s16
// CHECK: vmlalvat.u16
func.func @long16(%a: i64, %x: !h, %y: !h, %m: vector<8xi1>) -> i64 {
  %0 = mve.vmlalva %a, %x, %y : !h
  %r = mve.vmlalva unsigned %0, %x, %y mask %m : !h
  return %r : i64
}

// CHECK-LABEL: long32:
// CHECK: vmlalva.s32
// CHECK: vmlalvat.u32
func.func @long32(%a: i64, %x: !w, %y: !w, %m: vector<4xi1>) -> i64 {
  %0 = mve.vmlalva %a, %x, %y : !w
  %r = mve.vmlalva unsigned %0, %x, %y mask %m : !w
  return %r : i64
}

// CHECK-LABEL: sum_i32:
// CHECK: vaddv.{{[su]}}32
func.func @sum_i32(%x: !w) -> i32 {
  %r = mve.vaddv %x : !w -> i32
  return %r : i32
}

// CHECK-LABEL: sum_masked_i32:
// CHECK: vaddvat.u32
func.func @sum_masked_i32(%a: i32, %x: !w, %m: vector<4xi1>) -> i32 {
  %s = mve.vaddv unsigned %x mask %m : !w -> i32
  %r = arith.addi %a, %s : i32
  return %r : i32
}

// CHECK-LABEL: sum_i64:
// CHECK: vaddlv.{{[su]}}32
func.func @sum_i64(%x: !w) -> i64 {
  %r = mve.vaddv %x : !w -> i64
  return %r : i64
}

// CHECK-LABEL: sum_masked_i64:
// CHECK: vaddlvat.u32
func.func @sum_masked_i64(%a: i64, %x: !w, %m: vector<4xi1>) -> i64 {
  %s = mve.vaddv unsigned %x mask %m : !w -> i64
  %r = arith.addi %a, %s : i64
  return %r : i64
}

// CHECK-LABEL: extremes_f16:
// CHECK: vminnmv.f16
// CHECK: vmaxnmv.f16
// CHECK: vminnmvt.f16
// CHECK: vmaxnmvt.f16
func.func @extremes_f16(%a: f16, %x: !f16, %m: vector<8xi1>) -> f16 {
  %0 = mve.vminnmv %a, %x : !f16
  %1 = mve.vmaxnmv %0, %x : !f16
  %2 = mve.vminnmv %1, %x mask %m : !f16
  %r = mve.vmaxnmv %2, %x mask %m : !f16
  return %r : f16
}

// CHECK-LABEL: fma_f16:
// CHECK: vfma.f16
func.func @fma_f16(%a: !f16, %b: !f16, %c: !f16) -> !f16 {
  mve.schedule_barrier
  %r = mve.vfma %a, %b, %c : !f16
  return %r : !f16
}

// CHECK-LABEL: extremes_f32:
// CHECK: vminnmv.f32
// CHECK: vmaxnmv.f32
// CHECK: vminnmvt.f32
// CHECK: vmaxnmvt.f32
func.func @extremes_f32(%a: f32, %x: !f32, %m: vector<4xi1>) -> f32 {
  %0 = mve.vminnmv %a, %x : !f32
  %1 = mve.vmaxnmv %0, %x : !f32
  %2 = mve.vminnmv %1, %x mask %m : !f32
  %r = mve.vmaxnmv %2, %x mask %m : !f32
  return %r : f32
}

// CHECK-LABEL: fma_f32:
// CHECK: vfma.f32
func.func @fma_f32(%a: !f32, %b: !f32, %c: !f32) -> !f32 {
  mve.schedule_barrier
  %r = mve.vfma %a, %b, %c : !f32
  return %r : !f32
}

// CHECK-LABEL: pin:
// CHECK: vadd.f32 q3
func.func @pin(%a: !f32, %b: !f32) -> !f32 {
  %sum = arith.addf %a, %b : !f32
  %r = mve.pin %sum in 3 : !f32
  return %r : !f32
}

// CHECK-LABEL: halves:
// CHECK: vcvtt.f32.f16
// CHECK: vcvtb.f16.f32
func.func @halves(%a: !f16) -> !f16 {
  %w = mve.vcvt_widen top %a : !f16
  %r = mve.vcvt_narrow %w into %a : !f16
  return %r : !f16
}

// CHECK-LABEL: resize16:
// CHECK: vmullt.s16
// CHECK: vqmovnb.s32
// CHECK: vqdmullb.s16
// CHECK: vqmovunt.s32
// CHECK: vmullb.u16
// CHECK: vqrshrnb.s32
func.func @resize16(%a: !h, %b: !h) -> !h {
  %0 = mve.vmull top %a, %b : !h
  %1 = mve.vqmovn %0 into %a : !h
  %2 = mve.vqdmull %1, %b : !h
  %3 = mve.vqmovn to_unsigned top %2 into %1 : !h
  %4 = mve.vmull unsigned %3, %b : !h
  %r = mve.vshrn round saturate %4, 16 into %3 : !h
  return %r : !h
}

// CHECK-LABEL: resize8:
// CHECK: vmullb.s8
// CHECK: vshrnt.i16
// CHECK: vqshrunt.s16
// CHECK: vqmovnb.u16
func.func @resize8(%a: !b, %b: !b) -> !b {
  %0 = mve.vmull %a, %b : !b
  %1 = mve.vshrn top %0, 1 into %a : !b
  %2 = mve.vmull top %1, %b : !b
  %3 = mve.vshrn to_unsigned saturate top %2, 8 into %1 : !b
  %4 = mve.vmull %3, %b : !b
  %r = mve.vqmovn unsigned %4 into %3 : !b
  return %r : !b
}

// CHECK-LABEL: resize32:
func.func @resize32(%a: !w, %b: !w) -> !d {
  %0 = mve.vmull %a, %b : !w
  %1 = mve.vqdmull top %a, %b : !w
  %r = arith.xori %0, %1 : !d
  return %r : !d
}
// CHECK-DAG: vmullb.s32
// CHECK-DAG: vqdmullt.s32

// CHECK-LABEL: contiguous_i8x16:
// CHECK: vldrb.u8
// CHECK: vstrb.8
func.func @contiguous_i8x16(%x: memref<?xi8>, %i: index, %m: vector<16xi1>, %v: !b) -> !b {
  %r = mve.vldr %x[%i] : memref<?xi8>, !b
  mve.vstr %v, %x[%i] : memref<?xi8>, !b
  return %r : !b
}

// CHECK-LABEL: indexed_i8x16:
// CHECK: vldrb.u8 {{.*, q.}}]
// CHECK: vstrb.8 {{.*, q.}}]
func.func @indexed_i8x16(%x: memref<?xi8>, %i: index, %m: vector<16xi1>, %v: !b, %o: !b) -> !b {
  %r = mve.gather %x[%i][%o] : memref<?xi8>, !b
  mve.scatter unscaled %v, %x[%i][%o] : memref<?xi8>, !b
  return %r : !b
}

// CHECK-LABEL: contiguous_i8x16_masked:
// CHECK: vldrbt.u8
// CHECK: vstrbt.8
func.func @contiguous_i8x16_masked(%x: memref<?xi8>, %i: index, %m: vector<16xi1>, %v: !b) -> !b {
  %r = mve.vldr %x[%i] mask %m : memref<?xi8>, !b
  mve.vstr %v, %x[%i] mask %m : memref<?xi8>, !b
  return %r : !b
}

// CHECK-LABEL: indexed_i8x16_masked:
// CHECK: vldrbt.u8 {{.*, q.}}]
// CHECK: vstrbt.8 {{.*, q.}}]
func.func @indexed_i8x16_masked(%x: memref<?xi8>, %i: index, %m: vector<16xi1>, %v: !b, %o: !b) -> !b {
  %r = mve.gather %x[%i][%o] mask %m : memref<?xi8>, !b
  mve.scatter unscaled %v, %x[%i][%o] mask %m : memref<?xi8>, !b
  return %r : !b
}

// CHECK-LABEL: contiguous_i8x8:
// CHECK: vldrb.s16
// CHECK: vstrb.16
func.func @contiguous_i8x8(%x: memref<?xi8>, %i: index, %m: vector<8xi1>, %v: !h) -> !h {
  %r = mve.vldr %x[%i] : memref<?xi8>, !h
  mve.vstr %v, %x[%i] : memref<?xi8>, !h
  return %r : !h
}

// CHECK-LABEL: indexed_i8x8:
// CHECK: vldrb.s16 {{.*, q.}}]
// CHECK: vstrb.16 {{.*, q.}}]
func.func @indexed_i8x8(%x: memref<?xi8>, %i: index, %m: vector<8xi1>, %v: !h, %o: !h) -> !h {
  %r = mve.gather %x[%i][%o] : memref<?xi8>, !h
  mve.scatter unscaled %v, %x[%i][%o] : memref<?xi8>, !h
  return %r : !h
}

// CHECK-LABEL: contiguous_i8x8_masked:
// CHECK: vldrbt.s16
// CHECK: vstrbt.16
func.func @contiguous_i8x8_masked(%x: memref<?xi8>, %i: index, %m: vector<8xi1>, %v: !h) -> !h {
  %r = mve.vldr %x[%i] mask %m : memref<?xi8>, !h
  mve.vstr %v, %x[%i] mask %m : memref<?xi8>, !h
  return %r : !h
}

// CHECK-LABEL: indexed_i8x8_masked:
// CHECK: vldrbt.s16 {{.*, q.}}]
// CHECK: vstrbt.16 {{.*, q.}}]
func.func @indexed_i8x8_masked(%x: memref<?xi8>, %i: index, %m: vector<8xi1>, %v: !h, %o: !h) -> !h {
  %r = mve.gather %x[%i][%o] mask %m : memref<?xi8>, !h
  mve.scatter unscaled %v, %x[%i][%o] mask %m : memref<?xi8>, !h
  return %r : !h
}

// CHECK-LABEL: contiguous_i8x4:
// CHECK: vldrb.s32
// CHECK: vstrb.32
func.func @contiguous_i8x4(%x: memref<?xi8>, %i: index, %m: vector<4xi1>, %v: !w) -> !w {
  %r = mve.vldr %x[%i] : memref<?xi8>, !w
  mve.vstr %v, %x[%i] : memref<?xi8>, !w
  return %r : !w
}

// CHECK-LABEL: indexed_i8x4:
// CHECK: vldrb.s32 {{.*, q.}}]
// CHECK: vstrb.32 {{.*, q.}}]
func.func @indexed_i8x4(%x: memref<?xi8>, %i: index, %m: vector<4xi1>, %v: !w, %o: !w) -> !w {
  %r = mve.gather %x[%i][%o] : memref<?xi8>, !w
  mve.scatter unscaled %v, %x[%i][%o] : memref<?xi8>, !w
  return %r : !w
}

// CHECK-LABEL: contiguous_i8x4_masked:
// CHECK: vldrbt.s32
// CHECK: vstrbt.32
func.func @contiguous_i8x4_masked(%x: memref<?xi8>, %i: index, %m: vector<4xi1>, %v: !w) -> !w {
  %r = mve.vldr %x[%i] mask %m : memref<?xi8>, !w
  mve.vstr %v, %x[%i] mask %m : memref<?xi8>, !w
  return %r : !w
}

// CHECK-LABEL: indexed_i8x4_masked:
// CHECK: vldrbt.s32 {{.*, q.}}]
// CHECK: vstrbt.32 {{.*, q.}}]
func.func @indexed_i8x4_masked(%x: memref<?xi8>, %i: index, %m: vector<4xi1>, %v: !w, %o: !w) -> !w {
  %r = mve.gather %x[%i][%o] mask %m : memref<?xi8>, !w
  mve.scatter unscaled %v, %x[%i][%o] mask %m : memref<?xi8>, !w
  return %r : !w
}

// CHECK-LABEL: contiguous_i16x4:
// CHECK: vldrh.s32
// CHECK: vstrh.32
func.func @contiguous_i16x4(%x: memref<?xi16>, %i: index, %m: vector<4xi1>, %v: !w) -> !w {
  %r = mve.vldr %x[%i] : memref<?xi16>, !w
  mve.vstr %v, %x[%i] : memref<?xi16>, !w
  return %r : !w
}

// CHECK-LABEL: indexed_i16x4:
// CHECK: vldrh.s32 {{.*, q.}}, uxtw #1]
// CHECK: vstrh.32 {{.*, q.}}]
func.func @indexed_i16x4(%x: memref<?xi16>, %i: index, %m: vector<4xi1>, %v: !w, %o: !w) -> !w {
  %r = mve.gather %x[%i][%o] : memref<?xi16>, !w
  mve.scatter unscaled %v, %x[%i][%o] : memref<?xi16>, !w
  return %r : !w
}

// CHECK-LABEL: contiguous_i16x4_masked:
// CHECK: vldrht.s32
// CHECK: vstrht.32
func.func @contiguous_i16x4_masked(%x: memref<?xi16>, %i: index, %m: vector<4xi1>, %v: !w) -> !w {
  %r = mve.vldr %x[%i] mask %m : memref<?xi16>, !w
  mve.vstr %v, %x[%i] mask %m : memref<?xi16>, !w
  return %r : !w
}

// CHECK-LABEL: indexed_i16x4_masked:
// CHECK: vldrht.s32 {{.*, q.}}, uxtw #1]
// CHECK: vstrht.32 {{.*, q.}}]
func.func @indexed_i16x4_masked(%x: memref<?xi16>, %i: index, %m: vector<4xi1>, %v: !w, %o: !w) -> !w {
  %r = mve.gather %x[%i][%o] mask %m : memref<?xi16>, !w
  mve.scatter unscaled %v, %x[%i][%o] mask %m : memref<?xi16>, !w
  return %r : !w
}

// CHECK-LABEL: contiguous_f16x8:
// CHECK: vldrh.u16
// CHECK: vstrh.16
func.func @contiguous_f16x8(%x: memref<?xf16>, %i: index, %m: vector<8xi1>, %v: !f16) -> !f16 {
  %r = mve.vldr %x[%i] : memref<?xf16>, !f16
  mve.vstr %v, %x[%i] : memref<?xf16>, !f16
  return %r : !f16
}

// CHECK-LABEL: indexed_f16x8:
// CHECK: vldrh.u16 {{.*, q.}}, uxtw #1]
// CHECK: vstrh.16 {{.*, q.}}]
func.func @indexed_f16x8(%x: memref<?xf16>, %i: index, %m: vector<8xi1>, %v: !f16, %o: !h) -> !f16 {
  %r = mve.gather %x[%i][%o] : memref<?xf16>, !f16
  mve.scatter unscaled %v, %x[%i][%o] : memref<?xf16>, !f16
  return %r : !f16
}

// CHECK-LABEL: contiguous_f16x8_masked:
// CHECK: vldrht.u16
// CHECK: vstrht.16
func.func @contiguous_f16x8_masked(%x: memref<?xf16>, %i: index, %m: vector<8xi1>, %v: !f16) -> !f16 {
  %r = mve.vldr %x[%i] mask %m : memref<?xf16>, !f16
  mve.vstr %v, %x[%i] mask %m : memref<?xf16>, !f16
  return %r : !f16
}

// CHECK-LABEL: indexed_f16x8_masked:
// CHECK: vldrht.u16 {{.*, q.}}, uxtw #1]
// CHECK: vstrht.16 {{.*, q.}}]
func.func @indexed_f16x8_masked(%x: memref<?xf16>, %i: index, %m: vector<8xi1>, %v: !f16, %o: !h) -> !f16 {
  %r = mve.gather %x[%i][%o] mask %m : memref<?xf16>, !f16
  mve.scatter unscaled %v, %x[%i][%o] mask %m : memref<?xf16>, !f16
  return %r : !f16
}

// CHECK-LABEL: contiguous_f32x4:
// CHECK: vldrw.u32
// CHECK: vstrw.32
func.func @contiguous_f32x4(%x: memref<?xf32>, %i: index, %m: vector<4xi1>, %v: !f32) -> !f32 {
  %r = mve.vldr %x[%i] : memref<?xf32>, !f32
  mve.vstr %v, %x[%i] : memref<?xf32>, !f32
  return %r : !f32
}

// CHECK-LABEL: indexed_f32x4:
// CHECK: vldrw.u32 {{.*, q.}}, uxtw #2]
// CHECK: vstrw.32 {{.*, q.}}]
func.func @indexed_f32x4(%x: memref<?xf32>, %i: index, %m: vector<4xi1>, %v: !f32, %o: !w) -> !f32 {
  %r = mve.gather %x[%i][%o] : memref<?xf32>, !f32
  mve.scatter unscaled %v, %x[%i][%o] : memref<?xf32>, !f32
  return %r : !f32
}

// CHECK-LABEL: contiguous_f32x4_masked:
// CHECK: vldrwt.u32
// CHECK: vstrwt.32
func.func @contiguous_f32x4_masked(%x: memref<?xf32>, %i: index, %m: vector<4xi1>, %v: !f32) -> !f32 {
  %r = mve.vldr %x[%i] mask %m : memref<?xf32>, !f32
  mve.vstr %v, %x[%i] mask %m : memref<?xf32>, !f32
  return %r : !f32
}

// CHECK-LABEL: indexed_f32x4_masked:
// CHECK: vldrwt.u32 {{.*, q.}}, uxtw #2]
// CHECK: vstrwt.32 {{.*, q.}}]
func.func @indexed_f32x4_masked(%x: memref<?xf32>, %i: index, %m: vector<4xi1>, %v: !f32, %o: !w) -> !f32 {
  %r = mve.gather %x[%i][%o] mask %m : memref<?xf32>, !f32
  mve.scatter unscaled %v, %x[%i][%o] mask %m : memref<?xf32>, !f32
  return %r : !f32
}

// CHECK-LABEL: indexed_i64x2:
// CHECK: vldrd.u64 {{.*, q.}}, uxtw #3]
// CHECK: vstrd.64 {{.*, q.}}]
func.func @indexed_i64x2(%x: memref<?xi64>, %i: index, %m: vector<2xi1>, %v: !d, %o: !d) -> !d {
  %r = mve.gather %x[%i][%o] : memref<?xi64>, !d
  mve.scatter unscaled %v, %x[%i][%o] : memref<?xi64>, !d
  return %r : !d
}

// CHECK-LABEL: indexed_i64x2_masked:
// CHECK: vldrdt.u64 {{.*, q.}}, uxtw #3]
// CHECK: vstrdt.64 {{.*, q.}}]
func.func @indexed_i64x2_masked(%x: memref<?xi64>, %i: index, %m: vector<2xi1>, %v: !d, %o: !d) -> !d {
  %r = mve.gather %x[%i][%o] mask %m : memref<?xi64>, !d
  mve.scatter unscaled %v, %x[%i][%o] mask %m : memref<?xi64>, !d
  return %r : !d
}

// CHECK-LABEL: records2:
// CHECK: vld20.16
// CHECK: vld21.16
// CHECK: vst20.16
// CHECK: vst21.16
func.func @records2(%x: memref<?xi16>, %i: index) {
  %f:2 = mve.vld2 %x[%i] : memref<?xi16>, !h
  mve.vst2 %f#1, %f#0, %x[%i] : memref<?xi16>, !h
  return
}

// CHECK-LABEL: records4:
// CHECK: vld40.32
// CHECK: vld41.32
// CHECK: vld42.32
// CHECK: vld43.32
// CHECK: vst40.32
// CHECK: vst41.32
// CHECK: vst42.32
// CHECK: vst43.32
func.func @records4(%x: memref<?xf32>, %i: index) {
  %f:4 = mve.vld4 %x[%i] : memref<?xf32>, !f32
  mve.vst4 %f#3, %f#2, %f#1, %f#0, %x[%i] : memref<?xf32>, !f32
  return
}

// CHECK-LABEL: loop:
// CHECK: {{[dw]}}lstp.8
// CHECK: vldrb.u8
// CHECK: vmlava.s8
// CHECK: letp
func.func @loop(%x: memref<?xi8>, %n: index, %a: i32) -> i32 {
  %r = mve.loop (%i, %m) over %n : vector<16xi1> iter_args(%acc = %a) -> (i32) {
    %v = mve.vldr %x[%i] mask %m : memref<?xi8>, !b
    mve.schedule_barrier
    %next = mve.vmlava %acc, %v, %v mask %m : !b
    mve.yield %next : i32
  }
  return %r : i32
}
