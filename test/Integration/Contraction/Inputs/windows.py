"""Prints the named sets of depthwise convolutions and poolings."""

import math
import sys

from layers import constant, convolution, tensor


def spell(container, shape, element, dynamic=()):
    sizes = ("?" if i in dynamic else size for i, size in enumerate(shape))
    return f"{container}<{''.join(f'{size}x' for size in sizes)}{element}>"


def named(name, op, types, output, window, stride=1, dilation=1, dynamic=(), extra=()):
    """A named op that accumulates into a memref. `extra` are a multiplier, or groups' sizes."""
    factor, total = types.split() if " " in types else (types, types)
    batch, *sides, channels = output
    spans = [(n - 1) * stride + (k - 1) * dilation + 1 for n, k in zip(sides, window, strict=True)]
    if "nchw" in op:
        shapes = [batch, channels, *spans], [channels, *window], [batch, channels, *sides]
    elif "gfhwc" in op:
        taken, made = extra
        shapes = [batch, *spans, channels, taken], [channels, made, *window, taken], [*output, made]
    else:
        shapes = [batch, *spans, channels], [*window, channels, *extra], [*output, *extra]
    x, k, y = shapes
    if "pooling" in op:
        k = window
    sizes = ",".join("x".join(map(str, shape)) for shape in (x, k, y))
    x, y = spell("memref", x, factor, dynamic), spell("memref", y, total, dynamic)
    k = spell("memref", k, factor, range(len(k)) if len(dynamic) == len(output) else ())
    steps = f"tensor<{len(window)}xi64>"
    return f"""func.func @{name}(%x: {x}, %k: {k}, %y: {y}) attributes {{armature.shapes = "{sizes}"}} {{
  linalg.{op} {{strides = dense<{stride}> : {steps}, dilations = dense<{dilation}> : {steps}}}
      ins(%x, %k : {x}, {k}) outs(%y : {y})
  return
}}
"""


def signs(name, extensions, output):
    """A 3x3 depthwise convolution of bytes, each factor with its own extension."""
    height, width, channels = output
    x = spell("memref", [height + 2, width + 2, channels], "i8")
    k, y = spell("memref", [3, 3, channels], "i8"), spell("memref", output, "i32")
    maps = ", ".join(
        f"affine_map<(h, w, c, r, s) -> ({indices})>"
        for indices in ("h + r, w + s, c", "r, s, c", "h, w, c")
    )
    return f"""func.func @{name}(%x: {x}, %k: {k}, %y: {y}) {{
  linalg.generic {{indexing_maps = [{maps}],
      iterator_types = ["parallel", "parallel", "parallel", "reduction", "reduction"]}}
      ins(%x, %k : {x}, {k}) outs(%y : {y}) {{
  ^bb0(%a: i8, %b: i8, %sum: i32):
    %l = arith.{extensions[0]} %a : i8 to i32
    %r = arith.{extensions[1]} %b : i8 to i32
    %product = arith.muli %l, %r : i32
    %next = arith.addi %sum, %product : i32
    linalg.yield %next : i32
  }}
  return
}}
"""


def layer(name, element, image, stride=1, multiplier=1, weight_zero=0):
    """A padded 3x3 TOSA depthwise convolution, with its finish."""
    options = {"pad": (1, 1, 1, 1), "weight_zero": weight_zero, "op": "depthwise_conv2d"}
    return convolution(name, element, image, image[-1] * multiplier, (3, 3), stride, **options)


def padded(name, element, image, window, pad, **steps):
    options = {"pad": pad, "op": "depthwise_conv2d", **steps}
    return convolution(name, element, image, image[-1], window, **options)


def pool(name, op, element, image, stride=1):
    """A padded 3x3 TOSA pooling."""
    batch, height, width, channels = image
    x = tensor(image, element)
    y = tensor([batch, math.ceil(height / stride), math.ceil(width / stride), channels], element)
    window = f"kernel = array<i64: 3, 3>, pad = array<i64: 1, 1, 1, 1>, stride = array<i64: {stride}, {stride}>"
    text = f"func.func @{name}(%x: {x}) -> {y} {{\n"
    if op == "max":
        text += f"  %y = tosa.max_pool2d %x {{{window}}} : ({x}) -> {y}\n"
    else:
        wide, zero = "i32" if element == "i8" else element, tensor([1], element)
        text += constant("zero", [1], element, lambda: 3 if element == "i8" else 0.0)
        text += f"  %y = tosa.avg_pool2d %x, %zero, %zero {{acc_type = {wide}, {window}}} : ({x}, {zero}, {zero}) -> {y}\n"
    return text + f"  return %y : {y}\n}}\n"


DEPTHWISE, MULTIPLIED = "depthwise_conv_2d_nhwc_hwc", "depthwise_conv_2d_nhwc_hwcm"
GROUPED = "conv_2d_nhwgc_gfhwc"
SETS = {
    "groups": lambda: [
        named("flat", DEPTHWISE, "f32", (2, 5, 11, 13), (3, 3)),
        named("gaps", DEPTHWISE, "f16 f32", (1, 3, 140, 9), (2, 3), stride=2),
        named("pixels", DEPTHWISE, "f64", (1, 3, 7, 93), (3, 2), stride=2),
        named("dilated", DEPTHWISE, "i16 i32", (1, 5, 13, 20), (3, 3), dilation=2),
        named("halves", DEPTHWISE, "f16", (1, 5, 40, 12), (2, 2)),
        named("line", "depthwise_conv_1d_nwc_wc", "bf16 f32", (1, 75, 12), (11,)),
        named("planes", "depthwise_conv_2d_nchw_chw", "f32", (1, 33, 29, 2), (3, 3)),
        named("any_image", DEPTHWISE, "f32", (2, 6, 10, 12), (3, 3), dynamic=(0, 1, 2)),
        named("any_window", DEPTHWISE, "i8 i32", (1, 3, 5, 150), (3, 2), dynamic=range(4)),
        signs("signed_by_unsigned", ("extsi", "extui"), (3, 21, 17)),
        named("sum", "pooling_nhwc_sum", "f32", (1, 6, 9, 19), (3, 3)),
        named("sum_bytes", "pooling_nhwc_sum", "i8 i32", (1, 5, 30, 7), (3, 3), stride=2),
        named("global", "pooling_nhwc_sum", "i32", (2, 1, 1, 100), (7, 7)),
        named("max", "pooling_nhwc_max", "f32", (1, 7, 15, 10), (3, 3), stride=2),
        named("min", "pooling_nhwc_min_unsigned", "i8", (2, 7, 12, 21), (2, 3)),
        named("max_bfloats", "pooling_nhwc_max", "bf16", (1, 6, 9, 19), (3, 3)),
        layer("activated", "f32", (1, 9, 15, 24), stride=2),
        layer("rescaled", "i8", (1, 5, 13, 20)),
        pool("padded_max", "max", "f16", (1, 7, 9, 16)),
        pool("average", "avg", "f16", (1, 7, 11, 14)),
        named("strided_planes", "pooling_nchw_max", "f32", (1, 5, 27, 7), (3, 3), stride=2),
    ],
    "spread": lambda: [
        layer("two", "i8", (1, 7, 9, 10), multiplier=2, weight_zero=-100),
        layer("eight", "f32", (1, 7, 5, 5), multiplier=8),
        named("three", MULTIPLIED, "i8 i32", (2, 5, 8, 5), (3, 3), extra=(3,)),
        named("pairs", GROUPED, "f32", (1, 5, 9, 7), (3, 3), extra=(2, 2)),
        named("triples", GROUPED, "i16 i32", (1, 4, 11, 9), (3, 3), stride=2, extra=(3, 1)),
        named("one_group", GROUPED, "f32", (1, 9, 15, 1), (3, 3), extra=(3, 2)),
    ],
    "joined": lambda: [
        layer("rescaled", "i8", (1, 4, 13, 3)),
        layer("activated", "f32", (1, 3, 7, 5)),
        named("line", "depthwise_conv_1d_nwc_wc", "i16 i32", (1, 12, 3), (4,)),
        named("short", DEPTHWISE, "i8 i32", (2, 2, 2, 3), (2, 2)),
        named("max", "pooling_nhwc_max", "i8", (1, 3, 9, 7), (3, 3)),
    ],
    "borders": lambda: [
        padded("same", "f32", (2, 4, 21, 9), (3, 3), (1, 1, 1, 1)),
        padded("strided", "i8", (1, 6, 8, 17), (3, 3), (0, 1, 0, 1), stride=2),
        padded("dilated", "f16", (1, 3, 14, 8), (3, 5), (2, 2, 4, 4), dilation=2),
        padded("tall", "f32", (1, 5, 3, 4), (9, 2), (4, 4, 1, 0)),
        padded("along_lines", "i8", (1, 2, 11, 16), (1, 3), (0, 0, 3, 3)),
        pool("max", "max", "bf16", (1, 5, 13, 10), stride=2),
        pool("average", "avg", "i8", (1, 3, 10, 20)),
    ],
    "chosen": lambda: [
        named("floats", DEPTHWISE, "f32", (1, 28, 28, 64), (3, 3)),
        named("few_channels", DEPTHWISE, "f32", (1, 32, 32, 3), (5, 5)),
        named("tiny", DEPTHWISE, "f32", (1, 3, 3, 8), (3, 3)),
        layer("rescaled", "i8", (1, 7, 7, 16), stride=2),
        named("sum", "pooling_nhwc_sum", "bf16 f32", (1, 28, 28, 64), (5, 5)),
        named("max", "pooling_nhwc_max", "f32", (1, 8, 8, 64), (3, 3), stride=2),
        named("large_window", "pooling_nhwc_max", "f32", (1, 2, 2, 16), (10, 10)),
    ],
    "extrema": lambda: [
        named("max", "pooling_nhwc_max", "f32", (1, 3, 7, 5), (3, 3)),
        named("min", "pooling_nhwc_min", "f16", (1, 2, 5, 11), (2, 3), stride=2),
        named("bfloats", "pooling_nhwc_max", "bf16", (1, 2, 5, 6), (2, 2)),
        pool("padded", "max", "f32", (1, 3, 5, 4)),
        named("whole_planes", "pooling_nchw_max", "f32", (2, 1, 1, 3), (5, 7)),
    ],
}

if __name__ == "__main__":
    for wanted in sys.argv[1:]:
        print(*SETS[wanted](), sep="\n")
