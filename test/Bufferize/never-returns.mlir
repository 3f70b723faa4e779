// A function need not return, as a firmware's main loop does not.
// RUN: armature compile %s --mcpu=cortex-m55 --emit=llvm -o - | FileCheck %s

func.func private @poll(memref<8xf32>)

// CHECK-LABEL: define {{.*}}i32 @serve(
// CHECK: call void @poll(
// CHECK-NOT: ret i32
// CHECK: {{^}}}
func.func @serve(%buffer: memref<8xf32>) -> i32 {
  cf.br ^again
^again:
  func.call @poll(%buffer) : (memref<8xf32>) -> ()
  %in = bufferization.to_tensor %buffer restrict : memref<8xf32> to tensor<8xf32>
  %out = arith.negf %in : tensor<8xf32>
  bufferization.materialize_in_destination %out in writable %buffer : (tensor<8xf32>, memref<8xf32>) -> ()
  cf.br ^again
}
