// RUN: armature-opt %s --armature-set-target=cpu=cortex-m55 --armature-vectorize-loops --split-input-file --verify-diagnostics

func.func @other_unit(%a: memref<8xi32>, %b: memref<8xi32>) {
  // expected-error @+2 {{#armature.schedule<kernel = "sve"> does not fit this op; these do:}}
  // expected-note-re @+1 {{#armature.schedule<kernel = "mve", along = 0, lanes = 4, {{.*}}> takes about {{[0-9]+}} cycles}}
  linalg.copy {armature.schedule = #armature.schedule<kernel = "sve">} ins(%a : memref<8xi32>) outs(%b : memref<8xi32>)
  return
}

// -----

func.func @scalar(%a: memref<8xf64>, %b: memref<8xf64>) {
  // expected-error @+1 {{does not fit this op, which stays scalar: the CPU has no vector form of its math.exp}}
  linalg.exp {armature.schedule = #armature.schedule<unroll = 2>} ins(%a : memref<8xf64>) outs(%b : memref<8xf64>)
  return
}

// -----

func.func @on_tensors(%a: tensor<8xf32>) -> tensor<8xf32> {
  // expected-error @+1 {{armature.schedule is for linalg ops on memrefs}}
  %b = linalg.exp {armature.schedule = #armature.schedule<>} ins(%a : tensor<8xf32>) outs(%a : tensor<8xf32>) -> tensor<8xf32>
  return %b : tensor<8xf32>
}

// -----

func.func @no_such_loop(%a: memref<8xf32>) {
  // expected-error @+1 {{armature.schedule names loop 1, but the op has 1}}
  linalg.exp {armature.schedule = #armature.schedule<along = 1>} ins(%a : memref<8xf32>) outs(%a : memref<8xf32>)
  return
}

// -----

func.func @other_attribute(%a: memref<8xf32>) {
  // expected-error @+1 {{armature.schedule must be an #armature.schedule}}
  linalg.exp {armature.schedule = "mve"} ins(%a : memref<8xf32>) outs(%a : memref<8xf32>)
  return
}

// -----

// expected-error @+1 {{unroll must be a power of two up to 16}}
#schedule = #armature.schedule<unroll = 3>

// -----

// expected-error @+1 {{lanes, rows, run and join must be positive}}
#schedule = #armature.schedule<rows = 0>

// -----

// expected-error @+1 {{along and across must be different loops}}
#schedule = #armature.schedule<along = 1, across = 1>
