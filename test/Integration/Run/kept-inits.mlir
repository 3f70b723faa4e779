// Elements of an init that the op does not write, where the body never uses the init and it has another user.
// RUN: armature run %s --self-check --mcpu=neoverse-v2
// RUN: armature run %s --check --mcpu=neoverse-v2 --sizes=0/3 --entry=last

// The result is [1, 7, 3, 8, 5], and so 9 more than the init.
func.func @odd_elements() -> i32 {
  %x = arith.constant dense<[7, 8]> : tensor<2xi32>
  %init = arith.constant dense<[1, 2, 3, 4, 5]> : tensor<5xi32>
  %r = func.call @scatter(%x, %init) : (tensor<2xi32>, tensor<5xi32>) -> tensor<5xi32>
  %start = arith.constant dense<-9> : tensor<i32>
  %total = linalg.reduce {arith.addi} ins(%r : tensor<5xi32>) outs(%start : tensor<i32>) dimensions = [0]
  %wrong = tensor.extract %total[] : tensor<i32>
  return %wrong : i32
}

func.func @scatter(%x: tensor<2xi32>, %init: tensor<5xi32>) -> tensor<5xi32> {
  %r = linalg.generic {indexing_maps = [affine_map<(i) -> (i)>, affine_map<(i) -> (2 * i + 1)>], iterator_types = ["parallel"]}
      ins(%x : tensor<2xi32>) outs(%init : tensor<5xi32>) {
  ^bb0(%new: i32, %unused: i32):
    linalg.yield %new : i32
  } -> tensor<5xi32>
  %change = arith.subi %r, %init : tensor<5xi32>
  return %change : tensor<5xi32>
}

// With no columns, each row keeps its init.
func.func @last(%x: tensor<8x?xf32>, %bias: tensor<8xf32>, %y: tensor<8x5xf32>) -> (tensor<8x5xf32>) {
  %v1 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>],
      iterator_types = ["parallel", "reduction"]} ins(%x : tensor<8x?xf32>) outs(%bias : tensor<8xf32>) {
  ^bb0(%a: f32, %o: f32):
    %r = arith.negf %a : f32
    linalg.yield %r : f32
  } -> tensor<8xf32>
  %v2 = tensor.empty() : tensor<8x5xf32>
  %v3 = linalg.generic {indexing_maps = [affine_map<(i, j) -> (i, j)>, affine_map<(i, j) -> (i)>, affine_map<(i, j) -> (i, j)>],
      iterator_types = ["parallel", "parallel"]} ins(%y, %v1 : tensor<8x5xf32>, tensor<8xf32>) outs(%v2 : tensor<8x5xf32>) {
  ^bb0(%a: f32, %b: f32, %o: f32):
    %r = arith.subf %a, %b : f32
    linalg.yield %r : f32
  } -> tensor<8x5xf32>
  return %v3 : tensor<8x5xf32>
}
