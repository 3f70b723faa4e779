// RUN: armature-opt %s | armature-opt --mlir-print-op-generic | armature-opt | FileCheck %s

// CHECK-LABEL: @predicates
func.func @predicates(%i: index, %p: vector<[4]xi1>, %q: vector<[16]xi1>) {
  // CHECK: sve.vscale{{$}}
  %0 = sve.vscale
  // CHECK: sve.vscale * -4
  %1 = sve.vscale * -4
  // CHECK: sve.while hs %{{.*}}, %{{.*}} : vector<[4]xi1>
  %2 = sve.while hs %i, %1 : vector<[4]xi1>
  // CHECK: sve.while_count lt %{{.*}}, %{{.*}} bits 32 vectors 4
  %3 = sve.while_count lt %i, %1 bits 32 vectors 4
  // CHECK: sve.true_count bits 8
  %4 = sve.true_count bits 8
  // CHECK: sve.extract_predicate %{{.*}}[3] : vector<[4]xi1>
  %5 = sve.extract_predicate %3[3] : vector<[4]xi1>
  // CHECK: sve.select_predicate %{{.*}} if %{{.*}}[%{{.*}}] : !sve.count, vector<[4]xi1>
  %6 = sve.select_predicate %3 if %p[%i] : !sve.count, vector<[4]xi1>
  // CHECK: sve.cast_predicate %{{.*}} : vector<[4]xi1> to vector<[16]xi1>
  %7 = sve.cast_predicate %p : vector<[4]xi1> to vector<[16]xi1>
  // CHECK: sve.count_active %{{.*}} : vector<[4]xi1>
  %8 = sve.count_active %p : vector<[4]xi1>
  // CHECK: sve.break inclusive %{{.*}}, %{{.*}} : vector<[16]xi1>
  %9 = sve.break inclusive %q, %7 : vector<[16]xi1>
  return
}

// CHECK-LABEL: @memory
func.func @memory(%a: memref<?xf32>, %i: index, %n: !sve.count, %p: vector<[4]xi1>) {
  // CHECK: sve.load_multi %{{.*}}[%{{.*}}], %{{.*}} : memref<?xf32>, 2 x vector<[4]xf32>
  %0:2 = sve.load_multi %a[%i], %n : memref<?xf32>, 2 x vector<[4]xf32>
  // CHECK: sve.store_multi (%{{.*}}#1, %{{.*}}#0), %{{.*}} : memref<?xf32>, 2 x vector<[4]xf32>
  sve.store_multi (%0#1, %0#0), %a[%i], %n : memref<?xf32>, 2 x vector<[4]xf32>
  // CHECK: sve.load_quad %{{.*}}], %{{.*}} : memref<?xf32>, vector<[4]xf32>
  %1 = sve.load_quad %a[%i], %p : memref<?xf32>, vector<[4]xf32>
  // CHECK: sve.load_interleaved %{{.*}}], %{{.*}} : memref<?xf32>, 3 x vector<[4]xf32>
  %2:3 = sve.load_interleaved %a[%i], %p : memref<?xf32>, 3 x vector<[4]xf32>
  // CHECK: sve.store_interleaved (%{{.*}}), %{{.*}}] : memref<?xf32>, 2 x vector<[4]xf32>
  sve.store_interleaved (%1, %2#2), %a[%i] : memref<?xf32>, 2 x vector<[4]xf32>
  return
}

// CHECK-LABEL: @shuffles
func.func @shuffles(%a: vector<[4]xf32>, %at: vector<[4]xi32>) {
  // CHECK: sve.shuffle trn2 quad %{{.*}}, %{{.*}} : vector<[4]xf32>
  %0 = sve.shuffle trn2 quad %a, %a : vector<[4]xf32>
  // CHECK: sve.shuffle reverse %{{[^,]*}} : vector<[4]xf32>
  %1 = sve.shuffle reverse %a : vector<[4]xf32>
  // CHECK: sve.shuffle splice %{{.*}}, %{{.*}} offset -4 : vector<[4]xf32>
  %2 = sve.shuffle splice %a, %1 offset -4 : vector<[4]xf32>
  // CHECK: sve.shuffle_multi uzp quad %{{.*}}, %{{.*}} : 2 x vector<[4]xf32>
  %3:2 = sve.shuffle_multi uzp quad %a, %2 : 2 x vector<[4]xf32>
  // CHECK: sve.lookup %{{.*}}, %{{.*}}[%{{.*}}] : vector<[4]xf32>
  %4 = sve.lookup %a, %2[%at] : vector<[4]xf32>
  return
}

// CHECK-LABEL: @arithmetic
func.func @arithmetic(%w: vector<[4]xi32>, %h: vector<[8]xi16>, %b: vector<[16]xi8>) {
  // CHECK: sve.fma_lane subtract %{{.*}}[3] : vector<[4]xi32>
  %0 = sve.fma_lane subtract %w, %w, %w[3] : vector<[4]xi32>
  // CHECK: sve.dot signed_by_unsigned %{{.*}}[0] : vector<[16]xi8> into vector<[4]xi32>
  %1 = sve.dot signed_by_unsigned %w, %b, %b[0] : vector<[16]xi8> into vector<[4]xi32>
  // CHECK: sve.fma_long unsigned top %{{[^[]*}} : vector<[8]xi16> into vector<[4]xi32>
  %2 = sve.fma_long unsigned top %w, %h, %h : vector<[8]xi16> into vector<[4]xi32>
  // CHECK: sve.rounding_shift unsigned saturate %{{.*}} : vector<[4]xi32>
  %3 = sve.rounding_shift unsigned saturate %w, %w : vector<[4]xi32>
  // CHECK: sve.narrow signed_to_unsigned %{{.*}} shift 16 into %{{.*}} : vector<[4]xi32> to vector<[8]xi16>
  %4 = sve.narrow signed_to_unsigned %w shift 16 into %h : vector<[4]xi32> to vector<[8]xi16>
  // CHECK: sve.narrow_multi signed interleave %{{.*}} : 2 x vector<[4]xi32> to vector<[8]xi16>
  %5 = sve.narrow_multi signed interleave %w, %w : 2 x vector<[4]xi32> to vector<[8]xi16>
  %floats = arith.sitofp %w : vector<[4]xi32> to vector<[4]xf32>
  // CHECK: sve.truncate_multi interleave %{{.*}} : 2 x vector<[4]xf32> to vector<[8]xbf16>
  %6 = sve.truncate_multi interleave %floats, %floats : 2 x vector<[4]xf32> to vector<[8]xbf16>
  return
}
