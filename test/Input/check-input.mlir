// RUN: armature-opt %s --split-input-file --armature-set-target=cpu=cortex-m55 --armature-check-input --verify-diagnostics

// expected-error @below {{is larger than this target's 32-bit index can address}}
func.func @large(%a: memref<1024x1024x1024xf32>) {
  return
}

// -----

func.func @long_vector() {
  // expected-error @below {{has 1048576 elements; the limit for a vector is 4096}}
  %v = arith.constant dense<0> : vector<1024x1024xi8>
  return
}

// -----

func.func @no_weights() {
  // expected-error @below {{the file has no data for the resource '__elided__'}}
  %w = arith.constant dense_resource<__elided__> : tensor<4xf32>
  return
}

// -----

func.func @short_weights() {
  // expected-error @below {{the resource 'w' has 4 bytes, but 'tensor<4xf32>' needs 16}}
  %w = arith.constant dense_resource<w> : tensor<4xf32>
  return
}
{-# dialect_resources: {builtin: {w: "0x0400000000000000"}} #-}

// -----

func.func @kernel_for_a_sum(%a: memref<4xf32>) {
  // expected-error @below {{armature.kernel is for the products, convolutions and poolings}}
  linalg.add {armature.kernel = "portable"} ins(%a, %a : memref<4xf32>, memref<4xf32>) outs(%a : memref<4xf32>)
  return
}

// -----

// expected-error @+1 {{must be inside a function}}
%buffer = memref.alloc() : memref<4xf32>
