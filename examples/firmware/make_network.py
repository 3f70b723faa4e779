# Writes a small int8 network in TOSA, in the form that LiteRT's converter gives.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: make_network.py OUTPUT. The network tells which way the stripes of a 12x12 image run."""

import sys
from pathlib import Path

# A detector for bright lines in each direction: across, down, falling and rising.
LINES = [(0, 1), (1, 0), (1, 1), (1, -1)]
FILTERS = [
    [[[40 if y * dx == x * dy else -20] for x in (-1, 0, 1)] for y in (-1, 0, 1)]
    for dy, dx in LINES
]
# Each class is its own detector's response, less a little of the others'.
MIXER = [[[[90 if row == column else -10 for column in range(4)]]] for row in range(4)]


def constant(name: str, values: object, shape: str) -> str:
    tensor = f"tensor<{shape}>"
    return f'%{name} = "tosa.const"() {{values = dense<{values}> : {tensor}}} : () -> {tensor}'


def convolve(name: str, source: str, size: int, channels: int, kernel: int, shift: int) -> str:
    """A convolution to four channels, and its rescale to i8."""
    sums = f"tensor<?x{size - kernel + 1}x{size - kernel + 1}x4xi32>"
    return f"""{constant(f"{name}_shift", shift, "1xi8")}
  %{name}_sums = tosa.conv2d %{source}, %{name}_weights, %bias, %zero, %zero
      {{acc_type = i32, dilation = array<i64: 1, 1>, pad = array<i64: 0, 0, 0, 0>,
       stride = array<i64: 1, 1>}}
      : (tensor<?x{size}x{size}x{channels}xi8>, tensor<4x{kernel}x{kernel}x{channels}xi8>,
         tensor<4xi32>, tensor<1xi8>, tensor<1xi8>) -> {sums}
  %{name} = tosa.rescale %{name}_sums, %multiplier, %{name}_shift, %wide_zero, %zero
      {{scale32 = true, rounding_mode = DOUBLE_ROUND, per_channel = false,
       input_unsigned = false, output_unsigned = false}}
      : ({sums}, tensor<1xi32>, tensor<1xi8>, tensor<1xi32>, tensor<1xi8>)
      -> {sums.replace("i32", "i8")}"""


NETWORK = f"""func.func @main(%image: tensor<?x12x12x1xi8>) -> tensor<?x1x1x4xi8>
    attributes {{tf.entry_function = {{inputs = "image", outputs = "scores"}}}} {{
  {constant("zero", 0, "1xi8")}
  {constant("wide_zero", 0, "1xi32")}
  {constant("multiplier", 1 << 30, "1xi32")}
  {constant("bias", 0, "4xi32")}
  {constant("lines_weights", FILTERS, "4x3x3x1xi8")}
  {constant("scores_weights", MIXER, "4x1x1x4xi8")}
  {convolve("lines", "image", size=12, channels=1, kernel=3, shift=37)}
  %found = tosa.clamp %lines {{min_val = 0 : i8, max_val = 127 : i8}}
      : (tensor<?x10x10x4xi8>) -> tensor<?x10x10x4xi8>
  %means = tosa.avg_pool2d %found, %zero, %zero {{acc_type = i32, kernel = array<i64: 10, 10>,
      pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 10, 10>}}
      : (tensor<?x10x10x4xi8>, tensor<1xi8>, tensor<1xi8>) -> tensor<?x1x1x4xi8>
  {convolve("scores", "means", size=1, channels=4, kernel=1, shift=35)}
  return %scores : tensor<?x1x1x4xi8>
}}
"""

if __name__ == "__main__":
    Path(sys.argv[1]).write_text(NETWORK)
