// RUN: armature-opt %s --armature-split-pads | FileCheck %s

// CHECK-LABEL: @large
// CHECK: tensor.insert_slice %arg0 into %{{.*}}[1, 0] [30, 40]
// CHECK: tensor.extract_slice %{{.*}}[0, 0] [1, 42]
// CHECK-NEXT: linalg.fill
// CHECK: tensor.extract_slice %{{.*}}[1, 40] [30, 2]
// CHECK-NEXT: linalg.fill
// CHECK-NOT: linalg.fill
// CHECK: return
func.func @large(%x: tensor<30x40xf32>) -> tensor<31x42xf32> {
  %y = tensor.pad %x low[1, 0] high[0, 2] {
  ^bb0(%i: index, %j: index):
    %one = arith.constant 1.0 : f32
    tensor.yield %one : f32
  } : tensor<30x40xf32> to tensor<31x42xf32>
  return %y : tensor<31x42xf32>
}

// CHECK-LABEL: @small
// CHECK: tensor.pad
func.func @small(%x: tensor<3xf32>, %v: f32) -> tensor<5xf32> {
  %y = tensor.pad %x low[1] high[1] {
  ^bb0(%i: index):
    tensor.yield %v : f32
  } : tensor<3xf32> to tensor<5xf32>
  return %y : tensor<5xf32>
}
