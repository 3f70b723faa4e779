// Plain C entries report each kind of failure, and leak nothing when they do.

// RUN: armature compile %s --mcpu=neoverse-v2 -o %t.o --header=%t.h
// RUN: aarch64-linux-gnu-gcc -static -Wall -Werror -include %t.h %S/Inputs/call.c %t.o -Wl,--wrap=malloc,--wrap=free -o %t
// RUN: %{qemu} -cpu max %t

// The count of trips depends on the data, so the growing tensor is on the heap.
func.func @repeat(%a: tensor<?xf32>, %times: index) -> tensor<?xf32> {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c5 = arith.constant 5 : index
  %first = tensor.extract %a[%c0] : tensor<?xf32>
  %isNaN = arith.cmpf uno, %first, %first : f32
  %n = arith.select %isNaN, %c0, %times : index
  %r = scf.for %i = %c0 to %n step %c1 iter_args(%x = %a) -> tensor<?xf32> {
    %few = arith.cmpi ult, %i, %c5 : index
    cf.assert %few, "too many"
    %y = tensor.concat dim(0) %x, %x : (tensor<?xf32>, tensor<?xf32>) -> tensor<?xf32>
    scf.yield %y : tensor<?xf32>
  }
  return %r : tensor<?xf32>
}

// The result's shape depends on the data.
func.func @positives(%a: tensor<4xf32>) -> (tensor<?xf32>, index) {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0.0 : f32
  %empty = tensor.empty() : tensor<4xf32>
  %kept, %count = affine.for %i = 0 to 4 iter_args(%t = %empty, %n = %c0) -> (tensor<4xf32>, index) {
    %x = tensor.extract %a[%i] : tensor<4xf32>
    %positive = arith.cmpf ogt, %x, %zero : f32
    %step = arith.index_castui %positive : i1 to index
    %more = tensor.insert %x into %t[%n] : tensor<4xf32>
    %next = arith.addi %n, %step : index
    affine.yield %more, %next : tensor<4xf32>, index
  }
  %r = tensor.extract_slice %kept[0] [%count] [1] : tensor<4xf32> to tensor<?xf32>
  return %r, %count : tensor<?xf32>, index
}
