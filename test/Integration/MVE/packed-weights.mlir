// Static products with constant weights, whose sizes fill no block or vector.
// RUN: armature compile %s --mcpu=cortex-m55 --remarks -o %t.o 2>&1 | FileCheck %s
// RUN: armature run %s --mcpu=cortex-m55 --check --data=coarse,fine

// Three runs in one sweep, each with a predicated end.
// CHECK: uses mve-dot, with packed weights
func.func @one_sweep(%x: tensor<1x5x7x10xi8>, %start: tensor<1x3x5x3xi32>) -> tensor<1x3x5x3xi32> {
  %w = arith.constant dense<"0x82B70EEE7F1A5039BEF07EC2347F066ED08F5DC7512447E3404300026B6E545594A065685D64C4980BB8D4544A8721A99A01AD219EB59CF6A15EF6F15A1D830BB7CE09D6BBC004E7175C643C7DECB0B580EC37BC9712DD2E6AAEB94BAE8D2F9FA29C5A284C9EF7521829CF1079B080E9D74A1C10FCAB6A4243D33656DEBE4C1ED79648E856E8F9A2F58C95F0CE4B39C15BFFAD5C2DFB8BB820B6119CBA8FF88796AE5B05F280A68CED93B6B28CB0D1B358E6BAAB485565B9F49028D557D79A8A0E6451E15C705C15F173541B4438A25CF76312D4EEB3C2246879BF00B3CF8ED13ABF129A3097AD96B442D6D1BDEF4850C3F465442EB300C337A648A6C0DBDD73FC95F5C2C451859AFE80D40AA39D"> : tensor<3x3x3x10xi8>
  %sums = linalg.conv_2d_nhwc_fhwc ins(%x, %w : tensor<1x5x7x10xi8>, tensor<3x3x3x10xi8>)
      outs(%start : tensor<1x3x5x3xi32>) -> tensor<1x3x5x3xi32>
  %y = linalg.mul ins(%sums, %sums : tensor<1x3x5x3xi32>, tensor<1x3x5x3xi32>)
      outs(%start : tensor<1x3x5x3xi32>) -> tensor<1x3x5x3xi32>
  return %y : tensor<1x3x5x3xi32>
}

// Sums go straight to the output, so the last column has no partner.
// CHECK: uses mve-dot, with packed weights
func.func @odd_column(%x: tensor<1x1x3x37xi8>, %start: tensor<1x1x3x5xi32>) -> tensor<1x1x3x5xi32> {
  %w = arith.constant dense<"0xFB9249F40C3EE37D961445C806F58C7CF2127DFA894F9296FCF33C08409990AC970DEDB3B843120181E9376107DBDAF6C5F3C86497EE219B01DD92F19F4954F4FEA94ED9182375882B200DAADB23CFF9193F3E70384495E04C5D5ED352226D1637C2248F1D3CCC4405DD2EA1FAFAB4BF1C46964D947086207882914478BEE8C75B4309AE2B122E3FE87AC7ECF5A5370FC41B4DDB723B2AFB6C47C0B57894AAB2C5C145B797DDB9126E5CCA203112105F676414FAF6B200DAF0"> : tensor<5x1x1x37xi8>
  %sums = linalg.conv_2d_nhwc_fhwc ins(%x, %w : tensor<1x1x3x37xi8>, tensor<5x1x1x37xi8>)
      outs(%start : tensor<1x1x3x5xi32>) -> tensor<1x1x3x5xi32>
  return %sums : tensor<1x1x3x5xi32>
}

// Short runs are copied together.
// CHECK: uses mve-dot, with packed weights
func.func @joined_runs(%x: tensor<1x6x4x1xi8>, %start: tensor<1x3x3x19xi32>) -> tensor<1x3x3x19xi32> {
  %w = arith.constant dense<"0x99DBA5EEEC33624F5124BFC5F04D82388E52927810F610B0BCA11E0BE9F14F3CA695E87A5311660C7628CDBA9F5EEFB99022EF537B596A16DC8A03EC1FE7D2561711B3302479FB2FF11B7C19FECB1E1882D0E49C1A13635BCE60772BA0372C52266D08E1B7F9D8C043069DE5723B479FF72C86CEA0434229F17D2BDB7D8D1FFC7F186692BF3224D7A0C20092430EE2490918DA8936C342A4"> : tensor<19x4x2x1xi8>
  %sums = linalg.conv_2d_nhwc_fhwc ins(%x, %w : tensor<1x6x4x1xi8>, tensor<19x4x2x1xi8>)
      outs(%start : tensor<1x3x3x19xi32>) -> tensor<1x3x3x19xi32>
  %y = linalg.mul ins(%sums, %sums : tensor<1x3x3x19xi32>, tensor<1x3x3x19xi32>)
      outs(%start : tensor<1x3x3x19xi32>) -> tensor<1x3x3x19xi32>
  return %y : tensor<1x3x3x19xi32>
}

// A single row, in several sweeps.
// CHECK: uses mve-dot, with packed weights
func.func @one_row(%x: tensor<1x1x1x150xi8>, %start: tensor<1x1x1x2xi32>) -> tensor<1x1x1x2xi32> {
  %w = arith.constant dense<"0x219C564686FEA59211200E0E3E1942B6DF840876DB40B967A9B706535330895749E4DEDB3CAAA2E474ECDE57E21852F2FB003540D61A6A001078F6B5C9ED6E678D669BB67BBBB47F1FFDCDB249497AFAC3133056CB329066A5F4F02E65C005355EC70BA20D9FC4F3CCE61F4BD5B90A699192270D2CB6D39D078C7824132D99B36AF72F3D7AAFD8C901C7C15B6AA4C5A537BF7F336C969C89275527D35E7320D0D576D9F77D9AD68F2BA95FD70F4C3B975EDE61A634A9271FF84625A360EFC475F433006350392FAB4DBC35E1A55D34BB34216469A5BF58EA2A7DCEEEC0023CBF4301FDC3AF24FB97083BF5B564AFC34894FF2D3897D0AC20DD1970D7798A254A8A31F4DD5CC57D2FE7B6422A0248B8080A80EAC4281B6F63E206F12B8EF00B1B51C9DE126E0CD7D3DDC10755"> : tensor<2x1x1x150xi8>
  %sums = linalg.conv_2d_nhwc_fhwc ins(%x, %w : tensor<1x1x1x150xi8>, tensor<2x1x1x150xi8>)
      outs(%start : tensor<1x1x1x2xi32>) -> tensor<1x1x1x2xi32>
  %y = linalg.mul ins(%sums, %sums : tensor<1x1x1x2xi32>, tensor<1x1x1x2xi32>)
      outs(%start : tensor<1x1x1x2xi32>) -> tensor<1x1x1x2xi32>
  return %y : tensor<1x1x1x2xi32>
}

// Three vectors of columns, the last of them padded.
// CHECK: uses mve-broadcast, with packed weights
func.func @floats(%x: tensor<1x3x6x2xf32>, %start: tensor<1x2x6x11xf32>) -> tensor<1x2x6x11xf32> {
  %w = arith.constant dense<[[[[1.0, -2.0]], [[0.0, -1.0]]], [[[2.0, -3.0]], [[1.0, -1.0]]], [[[2.0, 2.0]], [[-1.0, 0.0]]], [[[-2.0, 3.0]], [[1.0, 0.0]]], [[[-4.0, -3.0]], [[-2.0, 3.0]]], [[[-3.0, -3.0]], [[2.0, -4.0]]], [[[2.0, -2.0]], [[-1.0, -4.0]]], [[[3.0, 1.0]], [[3.0, -2.0]]], [[[3.0, -1.0]], [[-3.0, 1.0]]], [[[-4.0, -4.0]], [[-2.0, 2.0]]], [[[-3.0, 0.0]], [[-2.0, 1.0]]]]> : tensor<11x2x1x2xf32>
  %sums = linalg.conv_2d_nhwc_fhwc ins(%x, %w : tensor<1x3x6x2xf32>, tensor<11x2x1x2xf32>)
      outs(%start : tensor<1x2x6x11xf32>) -> tensor<1x2x6x11xf32>
  %y = linalg.square ins(%sums : tensor<1x2x6x11xf32>) outs(%start : tensor<1x2x6x11xf32>) -> tensor<1x2x6x11xf32>
  return %y : tensor<1x2x6x11xf32>
}
