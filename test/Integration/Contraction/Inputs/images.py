"""Prints convolutions that take each way in which SME packs an image or stores its output.

The argument names the kernel for those whose filter's rows can share lines.
"""

import sys

from layers import constant, convolution, rng, tensor
from windows import spell

PLAIN, SHARING = "sme-outer-products", sys.argv[1]


def named(name, layout, types, pixels, channels, filters, window, stride=(1, 1), dilation=(1, 1)):
    """A convolution that accumulates into a memref. `pixels` are the output's batch and sides."""
    factor, total = types.split()
    batch, *sides = pixels
    geometry = zip(sides, window, stride, dilation, strict=True)
    spans = [(n - 1) * step + (taps - 1) * gap + 1 for n, taps, step, gap in geometry]
    x, k, y = {
        "nhwc_fhwc": ([batch, *spans, channels], [filters, *window, channels], [*pixels, filters]),
        "nhwc_hwcf": ([batch, *spans, channels], [*window, channels, filters], [*pixels, filters]),
        "nchw_fchw": (
            [batch, channels, *spans],
            [filters, channels, *window],
            [batch, filters, *sides],
        ),
    }[layout]
    shares = window[0] > 1 and layout.startswith("nhwc")
    x, k, y = spell("memref", x, factor), spell("memref", k, factor), spell("memref", y, total)
    return f"""func.func @{name}(%x: {x}, %k: {k}, %y: {y}) {{
  linalg.conv_2d_{layout} {{armature.kernel = "{SHARING if shares else PLAIN}",
      strides = dense<{list(stride)}> : tensor<2xi64>,
      dilations = dense<{list(dilation)}> : tensor<2xi64>}} ins(%x, %k : {x}, {k}) outs(%y : {y})
  return
}}
"""


def planes(name, types, sides, channels, filters, finish):
    """A 3x3 convolution of channels-first tensors, with a bias and `finish`, which ends in %out."""
    factor, total, element = types.split()
    x = tensor([1, channels, sides[0] + 2, sides[1] + 2], factor)
    weights, shape = [filters, channels, 3, 3], [1, filters, *sides]
    sums, y = tensor(shape, total), tensor(shape, element)
    draw = (lambda: rng.randint(-9, 9)) if factor == "i8" else (lambda: rng.randint(-8, 8) / 4)
    return f"""func.func @{name}(%x: {x}) -> {y} {{
{constant("w", weights, factor, draw)}{constant("bias", [filters], total, draw)}
  %empty = tensor.empty() : {sums}
  %start = linalg.broadcast ins(%bias : {tensor([filters], total)}) outs(%empty : {sums}) dimensions = [0, 2, 3]
  %sums = linalg.conv_2d_nchw_fchw {{armature.kernel = "{PLAIN}"}}
      ins(%x, %w : {x}, {tensor(weights, factor)}) outs(%start : {sums}) -> {sums}
  %room = tensor.empty() : {y}
  %y = linalg.map ins(%sums : {sums}) outs(%room : {y}) (%sum: {total}, %unused: {element}) {{
    {finish}
    linalg.yield %out : {element}
  }}
  return %y : {y}
}}
"""


print(
    named("short_lines", "nhwc_fhwc", "i8 i32", (1, 11, 5), 3, 9, (3, 3)),
    named("long_lines", "nhwc_hwcf", "f16 f32", (2, 4, 19), 7, 18, (3, 3), stride=(2, 2)),
    named("whole_vectors", "nhwc_hwcf", "f32 f32", (1, 5, 16), 6, 65, (5, 3), stride=(2, 1)),
    named(
        "dilated", "nhwc_fhwc", "f64 f64", (1, 7, 6), 3, 8, (3, 2), stride=(2, 1), dilation=(3, 3)
    ),
    named("no_sharing", "nhwc_hwcf", "i16 i32", (1, 9, 9), 21, 16, (1, 1), stride=(2, 2)),
    named("one_filter_row", "nhwc_fhwc", "f32 f32", (1, 6, 7), 90, 40, (1, 3)),
    named("small_images", "nhwc_fhwc", "f32 f32", (9, 2, 3), 70, 20, (2, 2)),
    named("channels_first", "nchw_fchw", "bf16 f32", (2, 5, 7), 5, 19, (3, 3), stride=(2, 2)),
    convolution("padded", "i8", (1, 9, 32, 4), 12, (3, 3), pad=(1, 1, 1, 1)).replace(
        "acc_type =", f'armature.kernel = "{SHARING}", acc_type ='
    ),
    planes("float_planes", "f32 f32 f16", (6, 13), 4, 21, "%out = arith.truncf %sum : f32 to f16"),
    planes("byte_planes", "i8 i32 i8", (5, 9), 40, 35, "%out = arith.trunci %sum : i32 to i8"),
    sep="\n",
)
