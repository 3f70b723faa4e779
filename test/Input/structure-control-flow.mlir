// RUN: armature-opt %s --armature-structure-control-flow --armature-normalize-layouts --canonicalize | FileCheck %s

// CHECK-LABEL: func.func @tensors
// CHECK-NOT: cf.cond_br
// CHECK: scf.if
func.func @tensors(%a: tensor<4xf32>, %c: i1) -> tensor<4xf32> {
  cf.cond_br %c, ^negate, ^exit(%a : tensor<4xf32>)
^negate:
  %b = arith.negf %a : tensor<4xf32>
  cf.br ^exit(%b : tensor<4xf32>)
^exit(%r: tensor<4xf32>):
  return %r : tensor<4xf32>
}

// CHECK-LABEL: func.func @tiled(%{{.*}}: memref<2x4xf32>
// CHECK: scf.for
// CHECK: memref.store {{.*}}[%{{.*}}, %{{.*}}] : memref<2x4xf32>
!tiled = memref<8xf32, affine_map<(i) -> (i floordiv 4, i mod 4)>>
func.func @tiled(%m: !tiled, %x: f32) {
  affine.for %i = 0 to 8 {
    affine.store %x, %m[%i] : !tiled
  }
  return
}
