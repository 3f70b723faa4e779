// LLVM would vectorise this copy with vectors of bf16, which it cannot compile for MVE.
// RUN: armature run %s --mcpu=cortex-m55 --check

func.func @every_other(%x: tensor<2x1x40x8xbf16>) -> tensor<2x1x40x2xbf16> {
  %y = tensor.extract_slice %x[0, 0, 0, 4] [2, 1, 40, 2] [1, 2, 1, 2] : tensor<2x1x40x8xbf16> to tensor<2x1x40x2xbf16>
  return %y : tensor<2x1x40x2xbf16>
}
