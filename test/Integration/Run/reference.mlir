// The reference covers forms that upstream's passes do not lower as they stand.

// RUN: armature run %s --mcpu=neoverse-v2 --check --range=1,9 --data=fine

// The function has the name of the C library's, which the reference calls.
func.func @tanhf(%x: f32) -> f32 {
  %y = math.tanh %x : f32
  return %y : f32
}

func.func @not_in_libm(%x: f32, %i: i32, %out: memref<4xf16>) -> (f32, i1, i32, i32) {
  %c0 = arith.constant 0 : index
  %v = vector.load %out[%c0] : memref<4xf16>, vector<4xf16>
  %r = math.rsqrt %v : vector<4xf16>
  %e = math.expm1 %r : vector<4xf16>
  vector.store %e, %out[%c0] : memref<4xf16>, vector<4xf16>
  %0 = math.rsqrt %x : f32
  %1 = math.isinf %x : f32
  %2 = math.ctpop %i : i32
  %3 = math.absi %i : i32
  return %0, %1, %2, %3 : f32, i1, i32, i32
}

func.func @widening(%a: memref<2x4xi8>, %b: memref<4xi8>, %c: memref<2xi32>) {
  %c0 = arith.constant 0 : index
  %rows = vector.load %a[%c0, %c0] : memref<2x4xi8>, vector<2x4xi8>
  %column = vector.load %b[%c0] : memref<4xi8>, vector<4xi8>
  %old = vector.load %c[%c0] : memref<2xi32>, vector<2xi32>
  %new = vector.contract {
      indexing_maps = [affine_map<(i, k) -> (i, k)>, affine_map<(i, k) -> (k)>, affine_map<(i, k) -> (i)>],
      iterator_types = ["parallel", "reduction"]} %rows, %column, %old : vector<2x4xi8>, vector<4xi8> into vector<2xi32>
  vector.store %new, %c[%c0] : memref<2xi32>, vector<2xi32>
  return
}

func.func @softmax(%a: memref<3x?xf32>, %b: memref<3x?xf32>) {
  linalg.softmax dimension(1) ins(%a : memref<3x?xf32>) outs(%b : memref<3x?xf32>)
  linalg.softmax dimension(0) ins(%a : memref<3x?xf32>) outs(%a : memref<3x?xf32>)
  return
}

// Every trip must read the argument as it was.
func.func @loop_with_two_entries(%a: tensor<4xi32>, %first: i1) -> tensor<4xi32> {
  %c0 = arith.constant 0 : i32
  %c1 = arith.constant 1 : i32
  %c3 = arith.constant 3 : i32
  cf.cond_br %first, ^add(%c0, %a : i32, tensor<4xi32>), ^test(%c1, %a : i32, tensor<4xi32>)
^add(%i: i32, %sum: tensor<4xi32>):
  %more = arith.addi %sum, %a : tensor<4xi32>
  %next = arith.addi %i, %c1 : i32
  cf.br ^test(%next, %more : i32, tensor<4xi32>)
^test(%count: i32, %result: tensor<4xi32>):
  %again = arith.cmpi slt, %count, %c3 : i32
  cf.cond_br %again, ^add(%count, %result : i32, tensor<4xi32>), ^done
^done:
  return %result : tensor<4xi32>
}
