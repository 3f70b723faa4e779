// RUN: armature-opt %S/../../Integration/Loops/rows.mlir --armature-set-target=cpu=neoverse-v2 \
// RUN:   --armature-decompose-ops --armature-fuse-elementwise=reductions=true --armature-fuse-rows --canonicalize | FileCheck %s

// The exponentials live in the result, and the unused index is gone.
// CHECK-LABEL: @softmax_in_five_steps
// CHECK-NOT: i64
// CHECK: scf.for
// CHECK: scf.for {{.*}} step %c64 iter_args(%[[RESULT:.*]] = %{{.*}}) -> (tensor<2x67x45xf32>)
// CHECK: arith.maximumf
// CHECK: %[[BLOCK:.*]] = tensor.extract_slice %[[RESULT]]
// CHECK: %[[EXP:.*]]:2 = linalg.generic {{.*}} outs(%[[BLOCK]],
// CHECK: math.exp
// CHECK: %[[Y:.*]] = linalg.generic {{.*}} outs(%[[EXP]]#0 :
// CHECK: tensor.insert_slice %[[Y]] into %[[RESULT]]

// CHECK-LABEL: @softmax_of_any_size
// CHECK: scf.for {{.*}} step %c4
// CHECK-NOT: tensor.empty(%
// CHECK: return

// Blocks that divide the rows keep the sizes static.
// CHECK-LABEL: @softmax_over_channels
// CHECK: tensor.extract_slice %arg0[%{{.*}}, 0, %{{.*}}] [1, 5, 50]

// CHECK-LABEL: @add_and_normalize
// CHECK: scf.for {{.*}} -> (tensor<37x384xf32>, tensor<37xf32>, tensor<37x384xf32>)

// CHECK-LABEL: @rows_meet_columns
// CHECK-NOT: scf.for
// CHECK: return
