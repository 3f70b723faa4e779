"""Prints 3x3 convolutions with constant weights, in the spellings of the front ends."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import math
import random
import struct

generator = random.Random(0)


def tensor(*shape: int | str) -> str:
    return f"tensor<{'x'.join(map(str, shape))}xf32>"


def numbers(*shape: int) -> str:
    count = math.prod(shape)
    data = struct.pack(f"<{count}f", *(generator.uniform(-1, 1) for _ in range(count)))
    return f'dense<"0x{data.hex()}">'


def residual(request: str, n: int, h: int, w: int, c: int, f: int) -> str:
    """As PyTorch spells a block: channels first, padded, with a bias, a residual and a ReLU."""
    x, padded = tensor(n, c, h, w), tensor(n, c, h + 2, w + 2)
    weights, y = tensor(f, c, 3, 3), tensor(n, f, h, w)
    return f"""
func.func @residual(%x: {x}, %skip: {y}) -> {y} {{
  %zero = arith.constant 0.0 : f32
  %w = arith.constant {numbers(f, c, 3, 3)} : {weights}
  %bias = arith.constant {numbers(f)} : {tensor(f)}
  %padded = tensor.pad %x low[0, 0, 1, 1] high[0, 0, 1, 1] {{
  ^bb0(%n: index, %c: index, %h: index, %v: index):
    tensor.yield %zero : f32
  }} : {x} to {padded}
  %empty = tensor.empty() : {y}
  %start = linalg.broadcast ins(%bias : {tensor(f)}) outs(%empty : {y}) dimensions = [0, 2, 3]
  %sums = linalg.conv_2d_nchw_fchw {{{request}}} ins(%padded, %w : {padded}, {weights})
      outs(%start : {y}) -> {y}
  %both = linalg.add ins(%sums, %skip : {y}, {y}) outs(%empty : {y}) -> {y}
  %zeros = arith.constant dense<0.0> : {y}
  %y = linalg.max ins(%both, %zeros : {y}, {y}) outs(%empty : {y}) -> {y}
  return %y : {y}
}}"""


def tosa(
    request: str, name: str, n: int | str, h: int, w: int, c: int, f: int, pad: list[int]
) -> str:
    x, weights = tensor(n, h, w, c), tensor(f, 3, 3, c)
    y = tensor(n, h + pad[0] + pad[1] - 2, w + pad[2] + pad[3] - 2, f)
    return f"""
func.func @{name}(%x: {x}) -> {y} {{
  %w = "tosa.const"() {{values = {numbers(f, 3, 3, c)} : {weights}}} : () -> {weights}
  %bias = "tosa.const"() {{values = {numbers(f)} : {tensor(f)}}} : () -> {tensor(f)}
  %zero = "tosa.const"() {{values = dense<0.0> : tensor<1xf32>}} : () -> tensor<1xf32>
  %y = tosa.conv2d %x, %w, %bias, %zero, %zero {{{request + ", " * bool(request)}acc_type = f32,
      dilation = array<i64: 1, 1>, stride = array<i64: 1, 1>, pad = array<i64: {str(pad)[1:-1]}>}}
      : ({x}, {weights}, {tensor(f)}, tensor<1xf32>, tensor<1xf32>) -> {y}
  return %y : {y}
}}"""


def sparse(request: str, side: int, c: int, f: int) -> str:
    """One pixel is not zero. So the direct sum is exact in most of the tiles around it."""
    pixel, x = tensor(1, 1, 1, c), tensor(1, side + 2, side + 2, c)
    weights, y = tensor(3, 3, c, f), tensor(1, side, side, f)
    return f"""
func.func @sparse(%pixel: {pixel}) -> {y} {{
  %w = arith.constant {numbers(3, 3, c, f)} : {weights}
  %dark = arith.constant dense<0.0> : {x}
  %x = tensor.insert_slice %pixel into %dark[0, 3, 4, 0] [1, 1, 1, {c}] [1, 1, 1, 1] : {pixel} into {x}
  %zeros = arith.constant dense<0.0> : {y}
  %y = linalg.conv_2d_nhwc_hwcf {{{request}}} ins(%x, %w : {x}, {weights}) outs(%zeros : {y}) -> {y}
  return %y : {y}
}}"""


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("--kernel", help="force this kernel")
    parser.add_argument(
        "--layer", type=int, nargs=3, help="only a layer of this side, channels and filters"
    )
    options = parser.parse_args()
    request = f'armature.kernel = "{options.kernel}"' if options.kernel else ""
    if options.layer:
        side, channels, filters = options.layer
        print(tosa(request, "layer", 1, side, side, channels, filters, [1, 1, 1, 1]))
        return
    print(residual(request, 2, 7, 10, 5, 19))
    print(tosa(request, "uneven_padding", 1, 9, 4, 17, 6, [0, 2, 3, 0]))
    print(tosa(request, "any_batch", "?", 6, 7, 8, 8, [0, 0, 0, 0]))
    print(sparse(request, 8, 4, 4))


main()
