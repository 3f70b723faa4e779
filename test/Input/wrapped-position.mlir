// A position that is not negative may become so in an index of 32 bits, so its clamp must stay there.
// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-simplify-sizes | FileCheck %s --check-prefixes=CHECK,NARROW
// RUN: armature-opt %s --armature-set-target=cpu=neoverse-v2 --armature-simplify-sizes | FileCheck %s
// RUN: %python -c "import numpy as np; np.save('%t.a.npy', np.ones(8, 'f4')); np.save('%t.p.npy', np.array(2**32 - 5))"
// RUN: armature run %s --mcpu=cortex-m55 --input=%t.a.npy --input=%t.p.npy --output=%t.out
// RUN: %python -c "import numpy as np; assert np.load('%t.out/result0.npy').size == 0"

// CHECK: %[[END:.*]] = arith.minsi
// NARROW-NEXT: %[[END:.*]] = arith.maxsi
// CHECK-NEXT: tensor.extract_slice %{{.*}}[0] [%[[END]]]
func.func @f(%a: tensor<8xf32>, %seed: tensor<i64>) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c8 = arith.constant 8 : index
  %low = arith.constant 0 : i64
  %p = tensor.extract %seed[] : tensor<i64>
  %above = arith.cmpi sge, %p, %low : i64
  cf.assert %above, "negative"
  %end = arith.index_cast %p : i64 to index
  %capped = arith.minsi %end, %c8 : index
  %clamped = arith.maxsi %capped, %c0 : index
  %s = tensor.extract_slice %a[0] [%clamped] [1] : tensor<8xf32> to tensor<?xf32>
  return %s : tensor<?xf32>
}
