// RUN: armature-opt %s --armature-set-target=cpu=apple-m4 --armature-input --armature-plan | FileCheck %s
// RUN: armature-opt %s --armature-set-target="cpu=apple-m4 strict-fp" --armature-input --armature-plan | FileCheck %s --check-prefix=STRICT
// RUN: armature run %s --mcpu=apple-m4 --check --vector-bits=all
// RUN: armature run %s --mcpu=neoverse-v2 --check
// RUN: armature run %s --mcpu=cortex-m55 --check

#same = affine_map<(i, j) -> (i, j)>
#column = affine_map<(i, j) -> (j)>
#row = affine_map<(i, j) -> (i)>

func.func private @dequantize(%codes: tensor<5x4xi8>) -> tensor<5x4xf32> {
  %zeroPoint = arith.constant dense<-3> : tensor<5x4xi64>
  %scale = arith.constant dense<0.03> : tensor<5x4xf32>
  %wide = arith.extsi %codes : tensor<5x4xi8> to tensor<5x4xi64>
  %centred = arith.subi %wide, %zeroPoint : tensor<5x4xi64>
  %real = arith.sitofp %centred : tensor<5x4xi64> to tensor<5x4xf32>
  %x = arith.mulf %real, %scale : tensor<5x4xf32>
  return %x : tensor<5x4xf32>
}

// The padding becomes the zero point, and no float remains.
// CHECK-LABEL: func.func @padded_layer
// CHECK-NOT: f32
// CHECK: armature.contraction {{.*}} factors(%{{.*}}xi8>, %{{.*}}xi8>) padding(%c-3_i8
// CHECK: tosa.apply_scale
// CHECK-NOT: f32
// CHECK: return
// STRICT-LABEL: func.func @padded_layer
// STRICT: math.roundeven
func.func @padded_layer(%codes: tensor<5x4xi8>) -> tensor<1x5x4xi8> {
  %x = call @dequantize(%codes) : (tensor<5x4xi8>) -> tensor<5x4xf32>
  %image = tensor.expand_shape %x [[0, 1], [2]] output_shape [1, 5, 4] : tensor<5x4xf32> into tensor<1x5x4xf32>
  %zero = arith.constant 0.0 : f32
  %padded = tensor.pad %image low[0, 1, 0] high[0, 1, 0] {
  ^bb0(%n: index, %w: index, %c: index):
    tensor.yield %zero : f32
  } : tensor<1x5x4xf32> to tensor<1x7x4xf32>
  %taps = arith.constant dense<[[9, -127, 30, 4], [77, 1, -60, 127], [-5, 20, 101, -8]]> : tensor<3x4xi8>
  %scales = arith.constant dense<[0.011, 0.002, 0.007, 0.013]> : tensor<4xf32>
  %room = tensor.empty() : tensor<3x4xf32>
  %weights = linalg.generic {indexing_maps = [#same, #column, #same], iterator_types = ["parallel", "parallel"]}
      ins(%taps, %scales : tensor<3x4xi8>, tensor<4xf32>) outs(%room : tensor<3x4xf32>) {
  ^bb0(%code: i8, %scale: f32, %unused: f32):
    %real = arith.sitofp %code : i8 to f32
    %weight = arith.mulf %scale, %real : f32
    linalg.yield %weight : f32
  } -> tensor<3x4xf32>
  %bias = arith.constant dense<0.25> : tensor<1x5x4xf32>
  %y = linalg.depthwise_conv_1d_nwc_wc ins(%padded, %weights : tensor<1x7x4xf32>, tensor<3x4xf32>)
      outs(%bias : tensor<1x5x4xf32>) -> tensor<1x5x4xf32>
  %step = arith.constant dense<0.047> : tensor<1x5x4xf32>
  %low = arith.constant dense<-128.0> : tensor<1x5x4xf32>
  %high = arith.constant dense<127.0> : tensor<1x5x4xf32>
  %steps = arith.divf %y, %step : tensor<1x5x4xf32>
  %whole = math.roundeven %steps : tensor<1x5x4xf32>
  %raised = arith.maximumf %whole, %low : tensor<1x5x4xf32>
  %clamped = arith.minimumf %raised, %high : tensor<1x5x4xf32>
  %result = arith.fptosi %clamped : tensor<1x5x4xf32> to tensor<1x5x4xi8>
  return %result : tensor<1x5x4xi8>
}

// A sum that cannot pass 32 bits is exact there, whatever the options.
// CHECK-LABEL: func.func @wide_integers
// CHECK: armature.contraction {{.*}} factors(%{{.*}}xi8>, %{{.*}}xi8>)
// CHECK-NEXT: ^bb0(%{{[a-z0-9]*}}: i32
// STRICT-LABEL: func.func @wide_integers
// STRICT: armature.contraction {{.*}} factors(%{{.*}}xi8>, %{{.*}}xi8>)
func.func @wide_integers(%a: tensor<20x40xi8>, %b: tensor<40x24xi8>) -> tensor<20x24xi64> {
  %zeroPoint = arith.constant dense<131> : tensor<20x40xi32>
  %wide = arith.extui %a : tensor<20x40xi8> to tensor<20x40xi32>
  %lhs = arith.subi %wide, %zeroPoint : tensor<20x40xi32>
  %rhs = arith.extsi %b : tensor<40x24xi8> to tensor<40x24xi32>
  %zeros = arith.constant dense<0> : tensor<20x24xi64>
  %y = linalg.matmul ins(%lhs, %rhs : tensor<20x40xi32>, tensor<40x24xi32>) outs(%zeros : tensor<20x24xi64>) -> tensor<20x24xi64>
  return %y : tensor<20x24xi64>
}

// A scale that changes along the sum cannot leave it.
// CHECK-LABEL: func.func @scale_along_sum
// CHECK: armature.contraction
// CHECK-NEXT: ^bb0(%{{[a-z0-9]*}}: f32
func.func @scale_along_sum(%codes: tensor<5x4xi8>, %b: tensor<4x9xi8>, %scales: tensor<4xf32>) -> tensor<5x9xf32> {
  %x = call @dequantize(%codes) : (tensor<5x4xi8>) -> tensor<5x4xf32>
  %room = tensor.empty() : tensor<4x9xf32>
  %weights = linalg.generic {indexing_maps = [#same, #row, #same], iterator_types = ["parallel", "parallel"]}
      ins(%b, %scales : tensor<4x9xi8>, tensor<4xf32>) outs(%room : tensor<4x9xf32>) {
  ^bb0(%code: i8, %scale: f32, %unused: f32):
    %real = arith.sitofp %code : i8 to f32
    %weight = arith.mulf %real, %scale : f32
    linalg.yield %weight : f32
  } -> tensor<4x9xf32>
  %zeros = arith.constant dense<0.0> : tensor<5x9xf32>
  %y = linalg.matmul ins(%x, %weights : tensor<5x4xf32>, tensor<4x9xf32>) outs(%zeros : tensor<5x9xf32>) -> tensor<5x9xf32>
  return %y : tensor<5x9xf32>
}

// Two layers quantise the same token, and their weights have a scale for each group.
// CHECK-LABEL: func.func @shared_token
// CHECK: math.roundeven
// CHECK-NOT: math.roundeven
// CHECK: armature.contraction {{.*}} factors(%[[CODES:[0-9]+]] : tensor<1x64xi8>, %{{.*}} parameters(
// CHECK-NOT: math.roundeven
// CHECK: armature.contraction {{.*}} factors(%[[CODES]] : tensor<1x64xi8>, %{{.*}} parameters(
func.func @shared_token(%x: tensor<1x64xf32>, %given: tensor<1xf32>, %zeroPoint: tensor<1xi8>) -> (tensor<1x20xf32>, tensor<1x20xf32>) {
  %two = arith.constant dense<2.0> : tensor<1xf32>
  %scale = arith.addf %given, %two : tensor<1xf32>
  %some = arith.constant dense<[0.5, 0.02]> : tensor<2xf32>
  %others = arith.constant dense<[-0.1, 0.3]> : tensor<2xf32>
  %a = call @linear(%x, %scale, %zeroPoint, %some) : (tensor<1x64xf32>, tensor<1xf32>, tensor<1xi8>, tensor<2xf32>) -> tensor<1x20xf32>
  %b = call @linear(%x, %scale, %zeroPoint, %others) : (tensor<1x64xf32>, tensor<1xf32>, tensor<1xi8>, tensor<2xf32>) -> tensor<1x20xf32>
  return %a, %b : tensor<1x20xf32>, tensor<1x20xf32>
}

#group = affine_map<(g, k, n) -> (g, k, n)>

func.func private @linear(%x: tensor<1x64xf32>, %scale: tensor<1xf32>, %zeroPoint: tensor<1xi8>, %scales: tensor<2xf32>) -> tensor<1x20xf32> {
  %zero = arith.constant 0.0 : f32
  %range = arith.constant 100.0 : f32
  %one = tensor.empty() : tensor<1xf32>
  %inverse = linalg.map ins(%scale : tensor<1xf32>) outs(%one : tensor<1xf32>) (%s: f32, %unused: f32) {
    %isValid = arith.cmpf one, %s, %zero : f32
    cf.assert %isValid, "the scale is zero"
    %quotient = arith.divf %range, %s : f32
    linalg.yield %quotient : f32
  }
  %token = tensor.empty() : tensor<1x64xf32>
  %rounded = linalg.generic {indexing_maps = [#same, #row, #row, #row, #same], iterator_types = ["parallel", "parallel"]}
      ins(%x, %inverse, %scale, %zeroPoint : tensor<1x64xf32>, tensor<1xf32>, tensor<1xf32>, tensor<1xi8>) outs(%token : tensor<1x64xf32>) {
  ^bb0(%v: f32, %i: f32, %s: f32, %z: i8, %unused: f32):
    %steps = arith.mulf %v, %i : f32
    %whole = math.roundeven %steps : f32
    %code = arith.fptosi %whole : f32 to i8
    %real = arith.sitofp %code : i8 to f32
    %offset = arith.sitofp %z : i8 to f32
    %centred = arith.subf %real, %offset : f32
    %y = arith.mulf %centred, %s : f32
    linalg.yield %y : f32
  } -> tensor<1x64xf32>
  %codes = arith.constant dense<"0xFCFA00FB07060704FEFB07F80405F80600FFFB02F8F8F8F804FE05F8FF0607FF03FFFF0601F805FBFD01FB0205FE01010704F907FF0405FD0303FA06FBFD040307F807F90104FDFDFFF8FEFF0403030600F804FCFE05F90703FE0507030503F80206F8FFFDFDFA00F9FAFAF806F800FF00FBFD0301FAFDFD00FD000106020707FBF801040205FE00FB00FE05F8FFF804FCF9FD0605FF06FFF8040205F901FCFEF901FAFA0101FD0500FCF8F9FE06FDF904FE03FBFE05FE07FB040107F8020401F8FDFE02FC0205FE00FB040307FFFAF9FAFCFDFDFE000200030202FB01FF07FCFB02F905FA04FCFC02FB04FAFFFA000301FB0600FBF901F8F8FA05FBF9FEFF05FDFB06FDFFFDFB050401000702FBFE02F9F8F8010206040204FAFA0206FB00FE070300FDFE01FEFF03FA00FA06FA02FF0401F902FD0201FF02FBFAFFFFF8FF04FA00FAFAF8F801030707FCFB02FAFDFDFCFC0201FB01FCFEFCF902FEFD0105FDF9FF00FA0605000606F80402FD0007F805F8F903FCFCFC00000404FDFAFF07F8FD0206FFFF020707FF050200FFF9FA03FDFE01010103FD06FAFB04FDFC0005FEF907040304FDF9FA00FB00FAFCFA06FF040504FD0206FC07FEFB0505FB0100FF04F8FE06F8F8FF00FEFD01FCFE00010006FD030705FBFE04FE01FBF8FBF801FCFA0301050302F8FB06060301040207FB0404FEF800FE060501FD06FE03F804050402FA07FF01F805FC0400FDFAF803000501FC060007FD06F900FB05FA03FA06F8FDFDFA040001FEFEFF0200FAFA0306F9FD010003FF0404FD070002FF00FFF8040205FF00FEFAFD06FC0006FDFCFC06030104FFFBFE01FAFBFF040207FBFDF9F9F8FEF907060200FBFDFBFF04FF070604FDFFFF010604FE06000207FBFEFAF9F8F807020401FE04FDFCF8F804FCF90400FCFA0601F8F9F9FCF900FB05FAFEF807FC00FE0604020000FFFFF9FD0305F90305FE05FA00FA00FDFBFCF9FE05F9F9FA0703FB02F9FCF906FC0406F800FA0002FA01F904F90002FC0004FB01FB05FFFE02020407FBFC06F801FDFE030402FB0503FCFAF90102050102030002F8FBFC020202FA060007060304FAF9FCF90700FF02030304010602FDF8FC00FFFCFBFD05F9FB00FBFE00FAFAFAFEFD05F8030701FFFE07FF050603FE07FA0005FEF80407FA0405F90306F8FE01F8FB0102010505010601FC06FCFD00F805F903050401F8FAFAF8040006000307020406FB0703FC05FCF8FD0003FC010500010500050207FE070405FAFAFCFEFCFFF8FB00FC07FB04FDF8FA05F9FE0503F9FB05FB0000FD07F9FEFA04FB06010704FB07FBFC04FEFD00050107FE0207FBF80300F90601FBFF0000FF05FCFC00FE05F9FC05000007010007FE070307FF02FDFD06FCF902FCFE02070702FBFCFC00FFFAF9FDFBFFFE010502F8F801FFFAFF00020004F8FB0203FCFB00FCF903FAFAFB0102FF00F903F8FAFC0403FFFB0200F802FB03FC0004FA07050401FF01FCF9FBFDFFFE0500F800000007FC04FB03FA03F80106FCFCFAFCFE07020301FDFC040604FBFC0001F8F8FC04FB06F805050003050406F9FB07F9F8F9FBFC03000307FFFFFB03FDFBF902050300F905050403010206FFFCF902FBFD0702FBF807FE04FD04FFFBFF0202FF06070307FE050604FB0700FCFCF80405FBF8FAFD060401FCFCFB00F80604FF04F8FF05FDFD02FFFAFDFD04F8FE05FFF9FEFAFF0406FBF904FAFB07F9FFF8F801060005FDFC020605FD0404FE070003FC0000FDFA0302FC00000003040006F8FCFC00FFFEFAFE05FFFC0604FEFAFA"> : tensor<2x32x20xi8>
  %room = tensor.empty() : tensor<2x32x20xf32>
  %groups = linalg.generic {indexing_maps = [#group, affine_map<(g, k, n) -> (g)>, #group], iterator_types = ["parallel", "parallel", "parallel"]}
      ins(%codes, %scales : tensor<2x32x20xi8>, tensor<2xf32>) outs(%room : tensor<2x32x20xf32>) {
  ^bb0(%code: i8, %s: f32, %unused: f32):
    %real = arith.sitofp %code : i8 to f32
    %weight = arith.mulf %real, %s : f32
    linalg.yield %weight : f32
  } -> tensor<2x32x20xf32>
  %weights = tensor.collapse_shape %groups [[0, 1], [2]] : tensor<2x32x20xf32> into tensor<64x20xf32>
  %zeros = arith.constant dense<0.0> : tensor<1x20xf32>
  %y = linalg.matmul ins(%rounded, %weights : tensor<1x64xf32>, tensor<64x20xf32>) outs(%zeros : tensor<1x20xf32>) -> tensor<1x20xf32>
  return %y : tensor<1x20xf32>
}
