// Tensors that must not share a buffer, or be read or written early.
// RUN: armature run %s --check --mcpu=apple-m4 --sizes=6
// RUN: armature run %s --check --mcpu=cortex-m55 --sizes=6
// RUN: armature run %s --mcpu=apple-m4 --sizes=6 | FileCheck %s

// CHECK-LABEL: @while_yields_outer
// CHECK: result 0: 6xi32 = [1, 77,
// CHECK: result 1: 6xi32 = [77, 77,
func.func @while_yields_outer(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %z = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %k = arith.constant 77 : i32
  %t = linalg.fill ins(%k : i32) outs(%x : tensor<?xi32>) -> tensor<?xi32>
  %r:2 = scf.while (%a = %x, %i = %z) : (tensor<?xi32>, i32) -> (tensor<?xi32>, i32) {
    %w = tensor.insert %i into %a[%c0] : tensor<?xi32>
    %go = arith.cmpi slt, %i, %one : i32
    scf.condition(%go) %w, %i : tensor<?xi32>, i32
  } do {
  ^bb0(%a: tensor<?xi32>, %i: i32):
    %n = arith.addi %i, %one : i32
    scf.yield %t, %n : tensor<?xi32>, i32
  }
  return %r#0, %t : tensor<?xi32>, tensor<?xi32>
}

// CHECK-LABEL: @while_yields_twice
// CHECK: result 0: 6xi32 = [1,
// CHECK: result 1: 6xi32 = [77,
func.func @while_yields_twice(%x: tensor<?xi32>) -> (tensor<?xi32>, tensor<?xi32>) {
  %c0 = arith.constant 0 : index
  %z = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %k = arith.constant 77 : i32
  %y = arith.addi %x, %x : tensor<?xi32>
  %r:3 = scf.while (%a = %x, %b = %y, %i = %z) : (tensor<?xi32>, tensor<?xi32>, i32) -> (tensor<?xi32>, tensor<?xi32>, i32) {
    %w = tensor.insert %i into %a[%c0] : tensor<?xi32>
    %go = arith.cmpi slt, %i, %one : i32
    scf.condition(%go) %w, %b, %i : tensor<?xi32>, tensor<?xi32>, i32
  } do {
  ^bb0(%a: tensor<?xi32>, %b: tensor<?xi32>, %i: i32):
    %t = tensor.insert %k into %a[%c0] : tensor<?xi32>
    %n = arith.addi %i, %one : i32
    scf.yield %t, %t, %n : tensor<?xi32>, tensor<?xi32>, i32
  }
  return %r#0, %r#1 : tensor<?xi32>, tensor<?xi32>
}

// CHECK-LABEL: @read_after_fill
// CHECK: result 0: 6xi32 = [77, 77,
func.func @read_after_fill(%m: memref<?xi32>) -> tensor<?xi32> {
  %c = arith.constant 77 : i32
  linalg.fill ins(%c : i32) outs(%m : memref<?xi32>)
  %t = bufferization.to_tensor %m : memref<?xi32> to tensor<?xi32>
  return %t : tensor<?xi32>
}

memref.global "private" @g : memref<4xi32> = dense<5>
func.func private @peek() -> i32 attributes {no_inline} {
  %c0 = arith.constant 0 : index
  %g = memref.get_global @g : memref<4xi32>
  %v = memref.load %g[%c0] : memref<4xi32>
  return %v : i32
}
func.func @call_reads_destination(%x: tensor<4xi32>) -> i32 {
  %g = memref.get_global @g : memref<4xi32>
  %e = tensor.empty() : tensor<4xi32>
  %t = linalg.add ins(%x, %x : tensor<4xi32>, tensor<4xi32>) outs(%e : tensor<4xi32>) -> tensor<4xi32>
  %v = func.call @peek() : () -> i32
  bufferization.materialize_in_destination %t in restrict writable %g : (tensor<4xi32>, memref<4xi32>) -> ()
  return %v : i32
}

#id = affine_map<(i, j) -> (i, j)>
#row = affine_map<(i, j) -> (i)>
!t = tensor<8x16xf32>
func.func @init_is_a_result(%x: !t, %y: !t) -> (!t, !t) {
  %z = arith.constant dense<0.0> : tensor<8xf32>
  %e = tensor.empty() : !t
  %a = linalg.negf ins(%y : !t) outs(%e : !t) -> !t
  %p = linalg.exp ins(%x : !t) outs(%a : !t) -> !t
  %s = linalg.reduce { arith.addf } ins(%p : !t) outs(%z : tensor<8xf32>) dimensions = [1]
  %r = linalg.generic {indexing_maps = [#id, #row, #id], iterator_types = ["parallel", "parallel"]} ins(%p, %s : !t, tensor<8xf32>) outs(%e : !t) {
  ^bb0(%u: f32, %v: f32, %o: f32):
    %d = arith.subf %u, %v : f32
    linalg.yield %d : f32
  } -> !t
  return %r, %a : !t, !t
}

func.func @dynamic_destination(%x: tensor<2x3xi32>, %m: memref<?xi32>) {
  %t = tensor.collapse_shape %x [[0, 1]] : tensor<2x3xi32> into tensor<6xi32>
  bufferization.materialize_in_destination %t in restrict writable %m : (tensor<6xi32>, memref<?xi32>) -> ()
  return
}
