// Temporaries of dynamic size live in the workspace, so they compile where there is no heap. The
// runner gives each call exactly the bytes that the size function asks for.

// RUN: armature run %s --mcpu=cortex-m55 --check --sizes=N=0/1/5/19
// RUN: armature run %s --mcpu=apple-m4 --check --sizes=N=0/5/19
// RUN: armature compile %s --mcpu=cortex-m55 -o %t.o && llvm-nm -u %t.o | not grep malloc

!v = tensor<?xi32>
#reversed = affine_map<(i)[n] -> (n - 1 - i)>

// Reversal cannot work in place, so each call needs a new buffer.
func.func private @step(%x: !v) -> !v {
  %c0 = arith.constant 0 : index
  %n = tensor.dim %x, %c0 : !v
  %y = tensor.generate %n {
  ^bb0(%i: index):
    %j = affine.apply #reversed(%i)[%n]
    %far = tensor.extract %x[%j] : !v
    %near = tensor.extract %x[%i] : !v
    %twice = arith.addi %far, %far : i32
    %sum = arith.subi %twice, %near : i32
    tensor.yield %sum : i32
  } : !v
  return %y : !v
}

func.func @layers(%x: tensor<?x10xf32>, %w: tensor<10x4xf32>, %bias: tensor<?x4xf32>) -> tensor<?x4xf32> {
  %p = linalg.softmax dimension(1) ins(%x : tensor<?x10xf32>) outs(%x : tensor<?x10xf32>) -> tensor<?x10xf32>
  %y = linalg.matmul ins(%p, %w : tensor<?x10xf32>, tensor<10x4xf32>) outs(%bias : tensor<?x4xf32>) -> tensor<?x4xf32>
  return %y : tensor<?x4xf32>
}

// The sizes are a square, a quotient and a product with a float.
func.func @derived(%x: !v) -> !v {
  %c0 = arith.constant 0 : index
  %c3 = arith.constant 3 : index
  %scale = arith.constant 0.75 : f32
  %n = tensor.dim %x, %c0 : !v
  %empty = tensor.empty(%n, %n) : tensor<?x?xi32>
  %square = linalg.broadcast ins(%x : !v) outs(%empty : tensor<?x?xi32>) dimensions = [0]
  %flat = tensor.collapse_shape %square [[0, 1]] : tensor<?x?xi32> into !v
  %a = call @step(%flat) : (!v) -> !v
  %all = tensor.dim %a, %c0 : !v
  %third = arith.divui %all, %c3 : index
  %word = arith.index_cast %third : index to i32
  %real = arith.sitofp %word : i32 to f32
  %scaled = arith.mulf %real, %scale : f32
  %whole = arith.fptosi %scaled : f32 to i32
  %size = arith.index_cast %whole : i32 to index
  %part = tensor.extract_slice %a[0] [%size] [1] : !v to !v
  %b = call @step(%part) : (!v) -> !v
  %c = call @step(%b) : (!v) -> !v
  return %c : !v
}

// Each trip has a temporary of another size.
func.func @prefixes(%x: !v) -> !v {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %n = tensor.dim %x, %c0 : !v
  %y = scf.for %i = %c0 to %n step %c1 iter_args(%t = %x) -> !v {
    %prefix = tensor.extract_slice %t[0] [%i] [1] : !v to !v
    %a = func.call @step(%prefix) : (!v) -> !v
    %b = func.call @step(%a) : (!v) -> !v
    %next = tensor.insert_slice %b into %t[0] [%i] [1] : !v into !v
    scf.yield %next : !v
  }
  return %y : !v
}

// A loop carries a tensor that grows, as a cache of keys does.
func.func @grow(%x: !v) -> !v {
  %y = affine.for %i = 0 to 4 iter_args(%t = %x) -> !v {
    %a = func.call @step(%t) : (!v) -> !v
    %longer = tensor.concat dim(0) %a, %x : (!v, !v) -> !v
    affine.yield %longer : !v
  }
  return %y : !v
}

// Each new buffer must outlive two more trips, and the outer loop's.
func.func @rotate(%x: !v) -> (!v, !v) {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %c4 = arith.constant 4 : index
  %r:2 = scf.for %i = %c0 to %c4 step %c1 iter_args(%first = %x, %kept = %x) -> (!v, !v) {
    %inner:2 = scf.for %j = %c0 to %c4 step %c1 iter_args(%old = %first, %new = %first) -> (!v, !v) {
      %a = func.call @step(%old) : (!v) -> !v
      scf.yield %new, %a : !v, !v
    }
    %sum = arith.addi %inner#0, %kept : !v
    scf.yield %sum, %inner#1 : !v, !v
  }
  return %r#0, %r#1 : !v, !v
}

// The data decides the trips and the branch, but not the sizes.
func.func @converge(%x: !v, %data: tensor<2xi32>) -> !v {
  %c0 = arith.constant 0 : index
  %zero = arith.constant 0 : i32
  %one = arith.constant 1 : i32
  %seven = arith.constant 7 : i32
  %first = tensor.extract %data[%c0] : tensor<2xi32>
  %low = arith.andi %first, %seven : i32
  %trips = arith.addi %low, %one : i32
  %r:2 = scf.while (%t = %x, %left = %trips) : (!v, i32) -> (!v, i32) {
    %more = arith.cmpi sgt, %left, %zero : i32
    scf.condition(%more) %t, %left : !v, i32
  } do {
  ^bb0(%t: !v, %left: i32):
    %isOdd = arith.trunci %left : i32 to i1
    %a = func.call @step(%t) : (!v) -> !v
    %b = scf.if %isOdd -> !v {
      %again = func.call @step(%a) : (!v) -> !v
      scf.yield %again : !v
    } else {
      scf.yield %a : !v
    }
    %fewer = arith.subi %left, %one : i32
    scf.yield %b, %fewer : !v, i32
  }
  return %r#0 : !v
}

// The sizes decide the branch. The side that is not taken would have a negative size.
func.func @trim(%x: !v) -> !v {
  %c0 = arith.constant 0 : index
  %c4 = arith.constant 4 : index
  %n = tensor.dim %x, %c0 : !v
  %isLong = arith.cmpi ugt, %n, %c4 : index
  %y = scf.if %isLong -> !v {
    %fewer = arith.subi %n, %c4 : index
    %rest = tensor.extract_slice %x[4] [%fewer] [1] : !v to !v
    %a = func.call @step(%rest) : (!v) -> !v
    scf.yield %a : !v
  } else {
    %twice = tensor.concat dim(0) %x, %x : (!v, !v) -> !v
    scf.yield %twice : !v
  }
  %z = call @step(%y) : (!v) -> !v
  %w = call @step(%z) : (!v) -> !v
  return %w : !v
}

// The data chooses between two sizes, and then keeps a part that is no longer than the whole.
func.func @choose(%x: !v, %data: tensor<2xi32>) -> !v {
  %c0 = arith.constant 0 : index
  %c1 = arith.constant 1 : index
  %first = tensor.extract %data[%c0] : tensor<2xi32>
  %second = tensor.extract %data[%c1] : tensor<2xi32>
  %isOdd = arith.trunci %first : i32 to i1
  %y = scf.if %isOdd -> !v {
    %a = func.call @step(%x) : (!v) -> !v
    scf.yield %a : !v
  } else {
    %twice = tensor.concat dim(0) %x, %x : (!v, !v) -> !v
    scf.yield %twice : !v
  }
  %n = tensor.dim %y, %c0 : !v
  %wanted = arith.index_castui %second : i32 to index
  %size = arith.minui %wanted, %n : index
  %part = tensor.extract_slice %y[0] [%size] [1] : !v to !v
  %z = call @step(%part) : (!v) -> !v
  %w = tensor.concat dim(0) %z, %y : (!v, !v) -> !v
  %r = call @step(%w) : (!v) -> !v
  return %r : !v
}

// A size comes from a memref's descriptor.
func.func @from_memref(%m: memref<?xi32>) -> !v {
  %x = bufferization.to_tensor %m : memref<?xi32> to !v
  %a = call @step(%x) : (!v) -> !v
  %b = call @step(%a) : (!v) -> !v
  return %b : !v
}
