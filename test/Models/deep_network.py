# Prints a chain of convolutions in PyTorch's form, to measure how compile time grows.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: deep_network.py LAYERS. Channel counts are random, so few layers are equal."""

import random
import struct
import sys

random.seed(0)
count = int(sys.argv[1])
channels = [8, *random.choices(range(8, 64), k=count - 1), 8]
print("func.func @main(%x0: tensor<1x8x14x14xf32>) -> tensor<1x8x14x14xf32> {")
print("%zero = arith.constant 0.0 : f32")
for i in range(count):
    before, after = channels[i : i + 2]
    weights = b"".join(struct.pack("<f", random.random()) for _ in range(after * before * 9))
    source, padded = f"tensor<1x{before}x14x14xf32>", f"tensor<1x{before}x16x16xf32>"
    kernel, result = f"tensor<{after}x{before}x3x3xf32>", f"tensor<1x{after}x14x14xf32>"
    print(f"""%w{i} = arith.constant dense<"0x{weights.hex()}"> : {kernel}
      %p{i} = tensor.pad %x{i} low[0, 0, 1, 1] high[0, 0, 1, 1] {{
      ^bb0(%n: index, %c: index, %h: index, %w: index):
        tensor.yield %zero : f32
      }} : {source} to {padded}
      %e{i} = tensor.empty() : {result}
      %z{i} = linalg.fill ins(%zero : f32) outs(%e{i} : {result}) -> {result}
      %c{i} = linalg.conv_2d_nchw_fchw ins(%p{i}, %w{i} : {padded}, {kernel}) outs(%z{i} : {result}) -> {result}
      %x{i + 1} = linalg.max ins(%c{i}, %z{i} : {result}, {result}) outs(%e{i} : {result}) -> {result}""")
print(f"return %x{count} : tensor<1x8x14x14xf32>\n}}")
