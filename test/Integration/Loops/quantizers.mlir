// RUN: armature run %s --mcpu=neoverse-v2 --check --range=0,1e-37

// The reciprocals of two of these scales overflow.
func.func @tiny_scales(%x: tensor<4x16xf32>) -> tensor<4x16xi8> {
  %scales = arith.constant dense<[1.0e-39, 1.0, 2.0e-39, 1.0e-37]> : tensor<4xf32>
  %room = tensor.empty() : tensor<4x16xf32>
  %wide = linalg.broadcast ins(%scales : tensor<4xf32>) outs(%room : tensor<4x16xf32>) dimensions = [1]
  %steps = arith.divf %x, %wide : tensor<4x16xf32>
  %whole = math.roundeven %steps : tensor<4x16xf32>
  %codes = arith.fptosi %whole : tensor<4x16xf32> to tensor<4x16xi8>
  return %codes : tensor<4x16xi8>
}

// This byte is no element of a tensor.
func.func @captured_code(%x: f32) -> tensor<1xf32> {
  %code = arith.fptosi %x : f32 to i8
  %room = tensor.empty() : tensor<1xf32>
  %y = linalg.map outs(%room : tensor<1xf32>) (%unused: f32) {
    %real = arith.sitofp %code : i8 to f32
    linalg.yield %real : f32
  }
  return %y : tensor<1xf32>
}
