// TOSA's control flow, variables, shapes and quantised types. generated.test has its other ops.

// RUN: armature run %s --mcpu=neoverse-v2 --check --sizes=1/4
// RUN: armature run %s --mcpu=cortex-m55 --check --entry=control_flow --entry=variable --entry=quantized

!t = tensor<4xi32>
func.func @control_flow(%a: !t, %flag: tensor<i1>) -> !t {
  %one = "tosa.const"() {values = dense<1> : tensor<i32>} : () -> tensor<i32>
  %five = "tosa.const"() {values = dense<5> : tensor<i32>} : () -> tensor<i32>
  %r:2 = tosa.while_loop (%i = %one, %x = %a) : (tensor<i32>, !t) -> (tensor<i32>, !t) {
    %more = tosa.greater %five, %i : (tensor<i32>, tensor<i32>) -> tensor<i1>
    tosa.yield %more : tensor<i1>
  } do {
  ^bb0(%i: tensor<i32>, %x: !t):
    %next = tosa.add %i, %one : (tensor<i32>, tensor<i32>) -> tensor<i32>
    %y = tosa.cond_if %flag : tensor<i1> -> !t {
      %z = tosa.bitwise_xor %x, %a : (!t, !t) -> !t
      tosa.yield %z : !t
    } else {
      %z = tosa.reverse %x {axis = 0 : i32} : (!t) -> !t
      tosa.yield %z : !t
    }
    tosa.yield %next, %y : tensor<i32>, !t
  }
  return %r#1 : !t
}

tosa.variable @state = dense<[1, 2, 3, 4]> : !t
func.func @variable(%a: !t) -> !t {
  %old = tosa.variable_read @state : !t
  tosa.variable_write @state, %a : !t
  %new = tosa.variable_read @state : !t
  tosa.variable_write @state, %old : !t
  %r = tosa.bitwise_xor %old, %new : (!t, !t) -> !t
  return %r : !t
}
func.func @variable_reference(%a: !t) -> !t {
  %old = arith.constant dense<[1, 2, 3, 4]> : !t
  %r = arith.xori %old, %a : !t
  return %r : !t
}

!q = tensor<4x!quant.uniform<i8:f32, 0.25:-3>>
func.func @quantized(%a: !q) -> !q {
  %r = tosa.clamp %a {min_val = -3 : i8, max_val = 21 : i8} : (!q) -> !q
  return %r : !q
}

func.func @broadcasts(%a: tensor<?x?xf32>, %b: tensor<?x?xf32>) -> tensor<?x?xf32>
    attributes {armature.shapes = "Nx1,1xN"} {
  %sum = tosa.add %a, %b : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  %size = tosa.abs %sum : (tensor<?x?xf32>) -> tensor<?x?xf32>
  %r = tosa.sub %sum, %size : (tensor<?x?xf32>, tensor<?x?xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @inferred(%a: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %b = tosa.abs %a : (tensor<2x3xf32>) -> tensor<*xf32>
  %r = tosa.floor %b : (tensor<*xf32>) -> tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}
func.func @inferred_reference(%a: tensor<2x3xf32>) -> tensor<?x?xf32> {
  %b = math.absf %a : tensor<2x3xf32>
  %c = math.floor %b : tensor<2x3xf32>
  %r = tensor.cast %c : tensor<2x3xf32> to tensor<?x?xf32>
  return %r : tensor<?x?xf32>
}

func.func @shapes(%a: tensor<4x6xf32>) -> tensor<2x12xf32> {
  %two = tosa.const_shape {values = dense<2> : tensor<1xindex>} : () -> !tosa.shape<1>
  %rows = tosa.dim %a {axis = 0 : i32} : (tensor<4x6xf32>) -> !tosa.shape<1>
  %columns = tosa.dim %a {axis = 1 : i32} : (tensor<4x6xf32>) -> !tosa.shape<1>
  %fewer = tosa.div_floor_shape %rows, %two : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %more = tosa.mul_shape %columns, %two : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<1>
  %shape = tosa.concat_shape %fewer, %more : (!tosa.shape<1>, !tosa.shape<1>) -> !tosa.shape<2>
  %r = tosa.reshape %a, %shape : (tensor<4x6xf32>, !tosa.shape<2>) -> tensor<2x12xf32>
  return %r : tensor<2x12xf32>
}
func.func @shapes_reference(%a: tensor<4x6xf32>) -> tensor<2x12xf32> {
  %flat = tensor.collapse_shape %a [[0, 1]] : tensor<4x6xf32> into tensor<24xf32>
  %r = tensor.expand_shape %flat [[0, 1]] output_shape [2, 12] : tensor<24xf32> into tensor<2x12xf32>
  return %r : tensor<2x12xf32>
}

func.func @zero_point_argument(%a: tensor<1x2x3xi8>, %b: tensor<1x3x2xi8>, %zero: tensor<1xi8>) -> tensor<1x2x2xi32> {
  %r = tosa.matmul %a, %b, %zero, %zero : (tensor<1x2x3xi8>, tensor<1x3x2xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<1x2x2xi32>
  return %r : tensor<1x2x2xi32>
}

func.func @zero_point_argument_reference(%a: tensor<1x2x3xi8>, %b: tensor<1x3x2xi8>, %zero: tensor<1xi8>) -> tensor<1x2x2xi32> {
  %c0 = arith.constant 0 : index
  %narrow = tensor.extract %zero[%c0] : tensor<1xi8>
  %z = arith.extsi %narrow : i8 to i32
  %zeros = arith.constant dense<0> : tensor<1x2x2xi32>
  %r = linalg.quantized_batch_matmul ins(%a, %b, %z, %z : tensor<1x2x3xi8>, tensor<1x3x2xi8>, i32, i32) outs(%zeros : tensor<1x2x2xi32>) -> tensor<1x2x2xi32>
  return %r : tensor<1x2x2xi32>
}

func.func @dynamic_images(%a: tensor<1x?x?x2xf32>, %w: tensor<3x1x1x2xf32>, %bias: tensor<3xf32>) -> tensor<1x?x?x3xf32> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf32>} : () -> tensor<1xf32>
  %c = tosa.conv2d %a, %w, %bias, %zero, %zero {acc_type = f32, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (tensor<1x?x?x2xf32>, tensor<3x1x1x2xf32>, tensor<3xf32>, tensor<1xf32>, tensor<1xf32>) -> tensor<1x?x?x3xf32>
    %p = tosa.max_pool2d %c {kernel = array<i64: 2, 2>, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>}
      : (tensor<1x?x?x3xf32>) -> tensor<1x?x?x3xf32>
  return %p : tensor<1x?x?x3xf32>
}

func.func @half_conv(%a: tensor<1x3x3x2xf16>, %w: tensor<3x2x2x2xf16>, %bias: tensor<3xf16>) -> tensor<1x2x2x3xf16> {
  %zero = "tosa.const"() {values = dense<0.0> : tensor<1xf16>} : () -> tensor<1xf16>
  %c = tosa.conv2d %a, %w, %bias, %zero, %zero {acc_type = f32, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (tensor<1x3x3x2xf16>, tensor<3x2x2x2xf16>, tensor<3xf16>, tensor<1xf16>, tensor<1xf16>) -> tensor<1x2x2x3xf16>
  return %c : tensor<1x2x2x3xf16>
}

func.func @int16_conv(%a: tensor<1x3x3x2xi16>, %w: tensor<3x2x2x2xi8>, %bias: tensor<3xi48>) -> tensor<1x2x2x3xi48> {
  %zero = "tosa.const"() {values = dense<0> : tensor<1xi16>} : () -> tensor<1xi16>
  %none = "tosa.const"() {values = dense<0> : tensor<1xi8>} : () -> tensor<1xi8>
  %c = tosa.conv2d %a, %w, %bias, %zero, %none {acc_type = i48, pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, dilation = array<i64: 1, 1>}
      : (tensor<1x3x3x2xi16>, tensor<3x2x2x2xi8>, tensor<3xi48>, tensor<1xi16>, tensor<1xi8>) -> tensor<1x2x2x3xi48>
  return %c : tensor<1x2x2x3xi48>
}
