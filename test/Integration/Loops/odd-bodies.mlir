// Bodies that may not be flattened, narrowed or decoded like the usual ones.
// RUN: armature run %s --check --mcpu=apple-m4
// RUN: armature run %s --check --mcpu=neoverse-v2
// RUN: armature run %s --check --mcpu=cortex-m55

func.func @guarded_remsi(%a0: memref<67xi32>, %o: memref<67xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i)->(i)>, affine_map<(i)->(i)>], iterator_types = ["parallel"]}
    ins(%a0 : memref<67xi32>) outs(%o : memref<67xi32>) {
  ^bb0(%x0: i32, %s: i32):
    %c = arith.constant 0 : i32
    %k = arith.constant 3 : i32
    %d = arith.andi %x0, %k : i32
    %p = arith.cmpi ne, %d, %c : i32
    %r = scf.if %p -> i32 { %q = arith.remsi %x0, %d : i32  scf.yield %q : i32 } else { scf.yield %k : i32 }
    linalg.yield %r : i32
  }
  return
}

func.func @guarded_remui(%a0: memref<67xi32>, %o: memref<67xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i)->(i)>, affine_map<(i)->(i)>], iterator_types = ["parallel"]}
    ins(%a0 : memref<67xi32>) outs(%o : memref<67xi32>) {
  ^bb0(%x0: i32, %s: i32):
    %c = arith.constant 0 : i32
    %k = arith.constant 3 : i32
    %d = arith.andi %x0, %k : i32
    %p = arith.cmpi ne, %d, %c : i32
    %r = scf.if %p -> i32 { %q = arith.remui %x0, %d : i32  scf.yield %q : i32 } else { scf.yield %k : i32 }
    linalg.yield %r : i32
  }
  return
}

func.func @guarded_floordivsi(%a0: memref<67xi32>, %o: memref<67xi32>) {
  linalg.generic {indexing_maps = [affine_map<(i)->(i)>, affine_map<(i)->(i)>], iterator_types = ["parallel"]}
    ins(%a0 : memref<67xi32>) outs(%o : memref<67xi32>) {
  ^bb0(%x0: i32, %s: i32):
    %c = arith.constant 0 : i32
    %k = arith.constant 3 : i32
    %d = arith.andi %x0, %k : i32
    %p = arith.cmpi ne, %d, %c : i32
    %r = scf.if %p -> i32 { %q = arith.floordivsi %x0, %d : i32  scf.yield %q : i32 } else { scf.yield %k : i32 }
    linalg.yield %r : i32
  }
  return
}

func.func @narrows_second_result(%a0: memref<67xf32>, %a1: memref<67xi32>, %o: memref<67xi8>) {
  linalg.generic {indexing_maps = [affine_map<(i)->(i)>, affine_map<(i)->(i)>, affine_map<(i)->(i)>], iterator_types = ["parallel"]}
    ins(%a0, %a1 : memref<67xf32>, memref<67xi32>) outs(%o : memref<67xi8>) {
  ^bb0(%x0: f32, %x1: i32, %s: i8):
    %c0 = arith.constant 0 : index
    %c1 = arith.constant 1 : index
    %c3 = arith.constant 3 : index
    %z:2 = scf.for %k = %c0 to %c3 step %c1 iter_args(%u = %x0, %v = %x1) -> (f32, i32) { %u2 = arith.addf %u, %u : f32  %e = arith.bitcast %u : f32 to i32  %v2 = arith.addi %v, %e : i32  scf.yield %u2, %v2 : f32, i32 }
    %r = arith.trunci %z#1 : i32 to i8
    linalg.yield %r : i8
  }
  return
}

// The index wraps, so its remainder can be -1.
func.func @parity_of_a_byte(%x: tensor<4x256xf32>, %w: tensor<128x32xi8>, %o: tensor<4x32xf32>) -> tensor<4x32xf32> {
  %r = linalg.generic {indexing_maps = [affine_map<(m,n,k)->(m,k)>, affine_map<(m,n,k)->(k floordiv 2,n)>, affine_map<(m,n,k)->(m,n)>], iterator_types = ["parallel","parallel","reduction"]} ins(%x, %w : tensor<4x256xf32>, tensor<128x32xi8>) outs(%o : tensor<4x32xf32>) {
  ^bb0(%a: f32, %b: i8, %c: f32):
    %k = linalg.index 2 : index
    %k8 = arith.index_cast %k : index to i8
    %ki = arith.index_cast %k8 : i8 to index
    %c1 = arith.constant 1 : index
    %c2 = arith.constant 2 : index
    %m = arith.remsi %ki, %c2 : index
    %odd = arith.cmpi eq, %m, %c1 : index
    %c4 = arith.constant 4 : i8
    %c15 = arith.constant 15 : i8
    %hi = arith.shrui %b, %c4 : i8
    %lo = arith.andi %b, %c15 : i8
    %n = arith.select %odd, %hi, %lo : i8
    %f = arith.uitofp %n : i8 to f32
    %p = arith.mulf %a, %f : f32
    %s = arith.addf %c, %p : f32
    linalg.yield %s : f32
  } -> tensor<4x32xf32>
  return %r : tensor<4x32xf32>
}

func.func @unpack_of_one_tile(%a: tensor<1x1x8xf32>) -> tensor<5x1xf32> {
  %e = tensor.empty() : tensor<5x1xf32>
  %r = linalg.unpack %a inner_dims_pos = [0] inner_tiles = [8] into %e : tensor<1x1x8xf32> -> tensor<5x1xf32>
  return %r : tensor<5x1xf32>
}
