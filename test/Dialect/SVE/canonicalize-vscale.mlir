// RUN: armature-opt %s --sve-canonicalize-vscale --canonicalize | FileCheck %s --check-prefixes=CHECK,ANY
// RUN: armature-opt %s --armature-set-target='cpu=c1-ultra sve-vector-bits=256' --sve-canonicalize-vscale --canonicalize | FileCheck %s --check-prefixes=CHECK,FIXED

// CHECK-LABEL: @spellings
// ANY: %[[N:.*]] = sve.vscale * 5
// FIXED: %[[N:.*]] = arith.constant 10 : index
// CHECK: return %[[N]]
func.func @spellings() -> index {
  %c4 = arith.constant 4 : index
  %0 = vector.vscale
  %1 = arith.muli %0, %c4 : index
  %2 = "llvm.intr.vscale"() : () -> i64
  %3 = arith.index_cast %2 : i64 to index
  %4 = arith.addi %1, %3 : index
  return %4 : index
}

// Only the other mode's length is fixed.
// CHECK-LABEL: @streaming
// CHECK: sve.vscale
func.func @streaming() -> index attributes {arm_locally_streaming} {
  %0 = vector.vscale
  return %0 : index
}

// CHECK-LABEL: @compatible
// CHECK: sve.vscale
func.func @compatible() -> index attributes {arm_streaming_compatible} {
  %0 = vector.vscale
  return %0 : index
}

// A predicate has a bit per lane. Fixed types are left alone.
// CHECK-LABEL: @size_of
// ANY: sve.vscale * 48
// ANY: sve.vscale * 2
// FIXED-DAG: arith.constant 96 : i64
// FIXED-DAG: arith.constant 4 : i64
// CHECK: llvm.ptrtoint
func.func @size_of() -> (i64, i64, i64) {
  %null = llvm.mlir.zero : !llvm.ptr
  %0 = llvm.getelementptr %null[3] : (!llvm.ptr) -> !llvm.ptr, vector<[4]xf32>
  %1 = llvm.ptrtoint %0 : !llvm.ptr to i64
  %2 = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, vector<[16]xi1>
  %3 = llvm.ptrtoint %2 : !llvm.ptr to i64
  %4 = llvm.getelementptr %null[1] : (!llvm.ptr) -> !llvm.ptr, vector<4xf32>
  %5 = llvm.ptrtoint %4 : !llvm.ptr to i64
  return %1, %3, %5 : i64, i64, i64
}

// CHECK-LABEL: @range
// CHECK-DAG: %[[YES:.*]] = arith.constant true
// CHECK-DAG: %[[ALL:.*]] = arith.constant dense<true>
// CHECK-DAG: %[[NONE:.*]] = arith.constant dense<false>
// ANY: %[[SOME:.*]] = vector.create_mask
// ANY: return %[[YES]], %[[ALL]], %[[NONE]], %[[SOME]]
// FIXED: return %[[YES]], %[[ALL]], %[[NONE]], %[[ALL]]
func.func @range() -> (i1, vector<[4]xi1>, vector<[4]xi1>, vector<[4]xi1>) {
  %c4 = arith.constant 4 : index
  %c63 = arith.constant 63 : index
  %c64 = arith.constant 64 : index
  %n = sve.vscale * 4
  %fits = arith.cmpi ule, %n, %c64 : index
  %all = vector.create_mask %c64 : vector<[4]xi1>
  %past = arith.subi %c4, %n : index
  %none = vector.create_mask %past : vector<[4]xi1>
  %some = vector.create_mask %c63 : vector<[4]xi1>
  return %fits, %all, %none, %some : i1, vector<[4]xi1>, vector<[4]xi1>, vector<[4]xi1>
}
