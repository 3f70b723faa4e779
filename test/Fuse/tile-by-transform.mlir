// Upstream's transform ops tile a contraction as they do a linalg op.
// RUN: rm -rf %t && split-file %s %t
// DEFINE: %{script} =
// DEFINE: %{tile} = armature-opt %t/program.mlir --armature-set-target=cpu=neoverse-v2 --armature-plan-contractions \
// DEFINE:   --transform-preload-library=transform-library-paths=%t/scripts.mlir --transform-interpreter=entry-point=%{script}

// REDEFINE: %{script} = threads
// RUN: %{tile} -o %t/threads.mlir && FileCheck %s < %t/threads.mlir
// RUN: armature run %t/threads.mlir --mcpu=neoverse-v2 --check --reference-file=%t/program.mlir
// CHECK: scf.forall (%{{.*}}, %{{.*}}) in (3, 2)
// CHECK: armature.contraction sizes [%{{.*}}, 8, 12]
// CHECK: tensor.parallel_insert_slice

// REDEFINE: %{script} = sums
// RUN: not %{tile} 2>&1 | FileCheck %s --check-prefix=SUMS
// SUMS: program.mlir:3:8: error: 'armature.contraction' op cannot be tiled so: each tile of a reduced dimension

//--- program.mlir
func.func @f(%a: tensor<10x12xf32>, %b: tensor<12x16xf32>) -> tensor<10x16xf32> {
  %ones = arith.constant dense<1.0> : tensor<10x16xf32>
  %y = linalg.matmul ins(%a, %b : tensor<10x12xf32>, tensor<12x16xf32>) outs(%ones : tensor<10x16xf32>) -> tensor<10x16xf32>
  return %y : tensor<10x16xf32>
}

//--- scripts.mlir
module attributes {transform.with_named_sequence} {
  transform.named_sequence @threads(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["armature.contraction"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_forall %op num_threads [3, 2] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
  transform.named_sequence @sums(%root: !transform.any_op {transform.readonly}) {
    %op = transform.structured.match ops{["armature.contraction"]} in %root : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.tile_using_for %op tile_sizes [0, 0, 4] : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
