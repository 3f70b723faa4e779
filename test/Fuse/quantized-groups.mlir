// RUN: %python %S/Inputs/fill_constants.py %s > %t.mlir
// RUN: armature-opt %t.mlir --armature-set-target=cpu=apple-m4 --armature-input --armature-plan \
// RUN:   --mlir-elide-elementsattrs-if-larger=4 | FileCheck %s
// RUN: armature run %t.mlir --mcpu=apple-m4 --check --vector-bits=all
// RUN: armature run %t.mlir --mcpu=neoverse-v2 --check --data=coarse,extreme --entry=zero_points --entry=quantizer
// RUN: armature run %t.mlir --mcpu=cortex-m55 --check

#all = affine_map<(n, g, k) -> (n, g, k)>
#group = affine_map<(n, g, k) -> (n, g)>
#flat = affine_map<(n, k) -> (n, k)>
#divided = affine_map<(n, k) -> (n, k floordiv 32)>

func.func private @linear(%x: tensor<1x64xf32>, %w: tensor<20x64xf32>) -> tensor<1x20xf32> {
  %zeros = arith.constant dense<0.0> : tensor<1x20xf32>
  %y = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%x, %w : tensor<1x64xf32>, tensor<20x64xf32>) outs(%zeros : tensor<1x20xf32>) -> tensor<1x20xf32>
  return %y : tensor<1x20xf32>
}

func.func private @stack(%bytes: tensor<20x32x1xi8>) -> tensor<20x64xf32> {
  %fifteen = arith.constant dense<15> : tensor<20x32x1xi8>
  %four = arith.constant dense<4> : tensor<20x32x1xi8>
  %low = arith.andi %bytes, %fifteen : tensor<20x32x1xi8>
  %high = arith.shrui %bytes, %four : tensor<20x32x1xi8>
  %pairs = tensor.concat dim(2) %low, %high : (tensor<20x32x1xi8>, tensor<20x32x1xi8>) -> tensor<20x32x2xi8>
  %codes = tensor.collapse_shape %pairs [[0], [1, 2]] : tensor<20x32x2xi8> into tensor<20x64xi8>
  %w = arith.uitofp %codes : tensor<20x64xi8> to tensor<20x64xf32>
  return %w : tensor<20x64xf32>
}

// The product reads the stacked bytes themselves.
// CHECK-LABEL: func.func @stacked(
// CHECK-NOT: linalg.generic
// CHECK: armature.contraction {{.*}} %arg1 : tensor<20x32x1xi8>)
func.func @stacked(%x: tensor<1x64xf32>, %bytes: tensor<20x32x1xi8>) -> tensor<1x20xf32> {
  %w = call @stack(%bytes) : (tensor<20x32x1xi8>) -> tensor<20x64xf32>
  %y = call @linear(%x, %w) : (tensor<1x64xf32>, tensor<20x64xf32>) -> tensor<1x20xf32>
  return %y : tensor<1x20xf32>
}

// MatMulNBits: a table of shifts unpacks the codes, and each group has a zero point. The
// product of the zero points runs only if the row is finite. The f16 scales stay so.
// CHECK-LABEL: func.func @zero_points(
// CHECK: scf.if
// CHECK: %[[START:.*]] = armature.contraction sizes [1, 20, 2]
// CHECK: armature.contraction {{.*}} : tensor<64x10xi8>) parameters(%{{[a-z_0-9]*}} : tensor<2x20xf16>) {{.*}}(%[[START]]
// CHECK: } else {
// CHECK: armature.contraction {{.*}} : tensor<64x10xi8>) parameters(%{{[a-z_0-9]*}}, %
func.func @zero_points(%x: tensor<1x64xf32>) -> tensor<1x20xf32> {
  %bytes = arith.constant dense<0..255> : tensor<20x32xi8>
  %scales = arith.constant dense<0..1> : tensor<20x2xf16>
  %points = arith.constant dense<0..15> : tensor<20x2xi8>
  %shifts = arith.constant dense<[0, 4]> : tensor<2xi8>
  %halves = tensor.empty() : tensor<20x32x2xi8>
  %pairs = linalg.generic {indexing_maps = [#group, affine_map<(n, j, h) -> (h)>, #all], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%bytes, %shifts : tensor<20x32xi8>, tensor<2xi8>) outs(%halves : tensor<20x32x2xi8>) {
  ^bb0(%byte: i8, %shift: i8, %unused: i8):
    %fifteen = arith.constant 15 : i8
    %moved = arith.shrui %byte, %shift : i8
    %code = arith.andi %moved, %fifteen : i8
    linalg.yield %code : i8
  } -> tensor<20x32x2xi8>
  %codes = tensor.collapse_shape %pairs [[0], [1, 2]] : tensor<20x32x2xi8> into tensor<20x64xi8>
  %room = tensor.empty() : tensor<20x64xf32>
  %w = linalg.generic {indexing_maps = [#flat, #divided, #divided, #flat], iterator_types = ["parallel", "parallel"]}
      ins(%codes, %points, %scales : tensor<20x64xi8>, tensor<20x2xi8>, tensor<20x2xf16>) outs(%room : tensor<20x64xf32>) {
  ^bb0(%code: i8, %point: i8, %half: f16, %unused: f32):
    %wide = arith.extui %code : i8 to i16
    %zero = arith.extsi %point : i8 to i16
    %centred = arith.subi %wide, %zero : i16
    %real = arith.sitofp %centred : i16 to f32
    %scale = arith.extf %half : f16 to f32
    %weight = arith.mulf %real, %scale : f32
    linalg.yield %weight : f32
  } -> tensor<20x64xf32>
  %y = call @linear(%x, %w) : (tensor<1x64xf32>, tensor<20x64xf32>) -> tensor<1x20xf32>
  return %y : tensor<1x20xf32>
}

// The sums of blocks never exist. For SME, the scales of neighbouring rows are made adjacent.
// CHECK-LABEL: func.func @blocks(
// CHECK-NOT: xi32>
// CHECK: armature.contraction {{.*}} : tensor<5x64xi8>, %{{.*}}xi8>) parameters(%{{.*}} : tensor<20x2xf32>, tensor<2x5xf32>)
// CHECK-NOT: xi32>
func.func @blocks(%a: tensor<5x2x32xi8>, %rowScales: tensor<5x2xf32>, %w: tensor<20x2x32xi8>, %scales: tensor<20x2xf32>) -> tensor<5x20xf32> {
  %none = arith.constant dense<0> : tensor<5x20x2xi32>
  %dots = linalg.contract indexing_maps = [affine_map<(m, n, g, k) -> (m, g, k)>, affine_map<(m, n, g, k) -> (n, g, k)>, affine_map<(m, n, g, k) -> (m, n, g)>]
      ins(%a, %w : tensor<5x2x32xi8>, tensor<20x2x32xi8>) outs(%none : tensor<5x20x2xi32>) -> tensor<5x20x2xi32>
  %zeros = arith.constant dense<0.0> : tensor<5x20xf32>
  %y = linalg.generic {indexing_maps = [#all, affine_map<(m, n, g) -> (m, g)>, affine_map<(m, n, g) -> (n, g)>, #group], iterator_types = ["parallel", "parallel", "reduction"]}
      ins(%dots, %rowScales, %scales : tensor<5x20x2xi32>, tensor<5x2xf32>, tensor<20x2xf32>) outs(%zeros : tensor<5x20xf32>) {
  ^bb0(%dot: i32, %left: f32, %right: f32, %sum: f32):
    %real = arith.sitofp %dot : i32 to f32
    %both = arith.mulf %left, %right : f32
    %term = arith.mulf %both, %real : f32
    %next = arith.addf %term, %sum : f32
    linalg.yield %next : f32
  } -> tensor<5x20xf32>
  return %y : tensor<5x20xf32>
}

// An addition rounds, and no conversion remains.
// CHECK-LABEL: func.func @quantizer(
// CHECK-NOT: math.roundeven
// CHECK-NOT: arith.fptosi
// CHECK: arith.bitcast
// CHECK-NOT: arith.fptosi
func.func @quantizer(%x: tensor<300xf32>, %point: tensor<300xi8>) -> tensor<300xi8> {
  %inverse = arith.constant dense<64.0> : tensor<300xf32>
  %low = arith.constant dense<-128.0> : tensor<300xf32>
  %high = arith.constant dense<127.0> : tensor<300xf32>
  %steps = arith.mulf %x, %inverse : tensor<300xf32>
  %whole = math.roundeven %steps : tensor<300xf32>
  %zero = arith.sitofp %point : tensor<300xi8> to tensor<300xf32>
  %moved = arith.addf %whole, %zero : tensor<300xf32>
  %raised = arith.maxnumf %moved, %low : tensor<300xf32>
  %clamped = arith.minnumf %raised, %high : tensor<300xf32>
  %codes = arith.fptosi %clamped : tensor<300xf32> to tensor<300xi8>
  return %codes : tensor<300xi8>
}

// A scale and a zero point for each token of each sample are joined, as the tokens are. One
// more row sums the weights.
// CHECK-LABEL: func.func @given_weights(
// CHECK: armature.contraction sizes [7, 20, 64] factors(%{{[a-z_0-9]*}} : tensor<7x64xi8>
func.func @given_weights(%codes: tensor<2x3x64xi8>, %points: tensor<2x3xi8>, %scales: tensor<2x3xf32>,
                         %stored: tensor<20x64xi8>) -> tensor<6x20xf32> {
  %tokens = tensor.empty() : tensor<2x3x64xf32>
  %real = linalg.generic {indexing_maps = [#all, #group, #group, #all], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%codes, %points, %scales : tensor<2x3x64xi8>, tensor<2x3xi8>, tensor<2x3xf32>) outs(%tokens : tensor<2x3x64xf32>) {
  ^bb0(%code: i8, %point: i8, %scale: f32, %unused: f32):
    %wide = arith.sitofp %code : i8 to f32
    %zero = arith.sitofp %point : i8 to f32
    %centred = arith.subf %wide, %zero : f32
    %value = arith.mulf %centred, %scale : f32
    linalg.yield %value : f32
  } -> tensor<2x3x64xf32>
  %x = tensor.collapse_shape %real [[0, 1], [2]] : tensor<2x3x64xf32> into tensor<6x64xf32>
  %factors = arith.constant dense<0..1> : tensor<20x2xf32>
  %room = tensor.empty() : tensor<20x64xf32>
  %w = linalg.generic {indexing_maps = [#flat, #divided, #flat], iterator_types = ["parallel", "parallel"]}
      ins(%stored, %factors : tensor<20x64xi8>, tensor<20x2xf32>) outs(%room : tensor<20x64xf32>) {
  ^bb0(%code: i8, %scale: f32, %unused: f32):
    %wide = arith.sitofp %code : i8 to f32
    %weight = arith.mulf %wide, %scale : f32
    linalg.yield %weight : f32
  } -> tensor<20x64xf32>
  %zeros = arith.constant dense<0.0> : tensor<6x20xf32>
  %y = linalg.contract indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (n, k)>, affine_map<(m, n, k) -> (m, n)>]
      ins(%x, %w : tensor<6x64xf32>, tensor<20x64xf32>) outs(%zeros : tensor<6x20xf32>) -> tensor<6x20xf32>
  return %y : tensor<6x20xf32>
}

// CHECK-LABEL: func.func @constant_weights(
// CHECK: armature.contraction sizes [6, 20, 64] factors(%{{[a-z_0-9]*}} : tensor<6x64xi8>
func.func @constant_weights(%codes: tensor<2x3x64xi8>, %points: tensor<2x3xi8>, %scales: tensor<2x3xf32>) -> tensor<6x20xf32> {
  %stored = arith.constant dense<-8..7> : tensor<20x64xi8>
  %y = call @given_weights(%codes, %points, %scales, %stored)
      : (tensor<2x3x64xi8>, tensor<2x3xi8>, tensor<2x3xf32>, tensor<20x64xi8>) -> tensor<6x20xf32>
  return %y : tensor<6x20xf32>
}

// PyTorch decodes the weights of a model in f16, and then transposes and widens them.
// CHECK-LABEL: func.func @halves(
// CHECK-NOT: linalg.generic
// CHECK: armature.contraction {{.*}} : tensor<64x10xi8>) parameters(%{{[a-z_0-9]*}} : tensor<2x20xf16>)
func.func @halves(%x: tensor<1x64xf32>) -> tensor<1x20xf32> {
  %codes = arith.constant dense<-8..7> : tensor<20x2x32xi8>
  %scales = arith.constant dense<0..1> : tensor<20x2xf16>
  %groups = tensor.empty() : tensor<20x2x32xf16>
  %decoded = linalg.generic {indexing_maps = [#all, #group, #all], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%codes, %scales : tensor<20x2x32xi8>, tensor<20x2xf16>) outs(%groups : tensor<20x2x32xf16>) {
  ^bb0(%code: i8, %scale: f16, %unused: f16):
    %real = arith.sitofp %code : i8 to f16
    %weight = arith.mulf %real, %scale : f16
    linalg.yield %weight : f16
  } -> tensor<20x2x32xf16>
  %narrow = tensor.collapse_shape %decoded [[0], [1, 2]] : tensor<20x2x32xf16> into tensor<20x64xf16>
  %room = tensor.empty() : tensor<64x20xf32>
  %w = linalg.generic {indexing_maps = [#flat, affine_map<(n, k) -> (k, n)>], iterator_types = ["parallel", "parallel"]}
      ins(%narrow : tensor<20x64xf16>) outs(%room : tensor<64x20xf32>) {
  ^bb0(%half: f16, %unused: f32):
    %wide = arith.extf %half : f16 to f32
    linalg.yield %wide : f32
  } -> tensor<64x20xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x20xf32>
  %y = linalg.matmul ins(%x, %w : tensor<1x64xf32>, tensor<64x20xf32>) outs(%zeros : tensor<1x20xf32>) -> tensor<1x20xf32>
  return %y : tensor<1x20xf32>
}
