"""Prints quantised TOSA layers of one kind: bytes, nibbles or wide."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
import sys

import numpy as np

random = np.random.default_rng(0)


def tensor(shape, element):
    return f"tensor<{'x'.join(map(str, shape))}x{element}>"


def layer(name, image, window, filters, types, stride=1, pad=0, weights=None, bias=5000, more=0):
    """A convolution and its rescale. Negative `filters` are a depth multiplier, and `more` adds to
    the shifts."""
    x, w = types
    sums, scale = ("i48", "i16") if x == "i16" else ("i32", "i32")
    op, shape = "conv2d", (filters, window, window, image[2])
    terms = window * window * (image[2] if filters > 0 else 1)
    if filters < 0:
        op, shape = "depthwise_conv2d", (window, window, image[2], -filters)
        filters *= -image[2]
    result = (1, *((side + 2 * pad - window) // stride + 1 for side in image[:2]), filters)
    most, one = 2 ** (int(w[1:]) - 1), int(scale[1:]) - 2
    shift = one + int(w[1:]) + terms.bit_length() // 2 + more
    constants = {
        "w": (random.choice(weights or range(-most, most), shape), w),
        "b": (random.integers(-bias, bias, filters), sums),
        "m": (random.integers(2**one, 2 ** (one + 1), filters), scale),
        "s": (random.integers(shift - 1, shift + 1, filters), "i8"),
        "xz": (np.array([-7 * (x == "i8")]), x),
        "wz": (np.array([0]), w),
        "sz": (np.array([0]), sums),
    }
    types = {key: tensor(data.shape, element) for key, (data, element) in constants.items()}
    types |= {"x": tensor((1, *image), x), "a": tensor(result, sums), "y": tensor(result, x)}

    def apply(name, operands, attributes, to):
        names = ", ".join(f"%{each}" for each in operands)
        signature = ", ".join(types[each] for each in operands)
        print(f"  %{to} = tosa.{name} {names} {{{attributes}}} : ({signature}) -> {types[to]}")

    print(f"func.func @{name}(%x: {types['x']}) -> {types['y']} {{")
    for key, (data, _) in constants.items():
        values = f"dense<{data.tolist()}> : {types[key]}"
        print(f'  %{key} = "tosa.const"() <{{values = {values}}}> : () -> {types[key]}')
    geometry = (
        f"acc_type = {sums}, dilation = array<i64: 1, 1>, stride = array<i64: {stride}, {stride}>, "
        f"pad = array<i64: {pad}, {pad}, {pad}, {pad}>"
    )
    apply(op, ["x", "w", "b", "xz", "wz"], geometry, "a")
    rounding = "false, rounding_mode = SINGLE" if x == "i16" else "true, rounding_mode = DOUBLE"
    flags = "per_channel = true, input_unsigned = false, output_unsigned = false"
    apply("rescale", ["a", "m", "s", "sz", "xz"], f"scale32 = {rounding}_ROUND, {flags}", "y")
    print(f"  return %y : {types['y']}\n}}")


kind = sys.argv[1]
types = {"bytes": ("i8", "i8"), "nibbles": ("i8", "i4"), "wide": ("i16", "i8")}[kind]
layer("dense", (1, 1, 200), 1, 11, types)
layer("pointwise", (5, 5, 64), 1, 64, types)
layer("short", (3, 7, 8), 1, 16, types)
layer("first", (17, 17, 3), 3, 8, types, stride=2, pad=1)
layer("convolution", (4, 5, 40), 3, 7, types, pad=1)
layer("depthwise", (13, 5, 24), 3, -1, types, pad=1)
layer("far_taps", (5, 5, 136), 3, -1, types, stride=2, pad=1)
layer("even_window", (4, 9, 13), 2, -1, types)
layer("few_channels", (6, 6, 5), 3, -1, types, pad=1)
layer("multiplier", (15, 15, 1), 7, -8, types, stride=2, pad=2)
if kind == "bytes":
    layer("least", (6, 6, 8), 5, -1, types, pad=2, weights=[-128] * 9 + [127])
if kind == "wide":
    layer("deep", (1, 2, 2100), 1, 6, types, weights=[-128, 127])
    layer("large_bias", (2, 2, 16), 1, 4, types, bias=2**33)
    layer("deepest", (1, 1, 7000), 1, 5, types, weights=[-128, 127])
    layer("deep_window", (3, 3, 136), 3, 5, types, pad=1, weights=[-128, 127])
    for more in (-9, 4, 5, 12):
        name = f"shift_{more + 10}"
        layer(name, (1, 3, 600), 1, 9, types, weights=[-128] * 9 + [127], bias=2**31, more=more)
    layer("two_filters", (5, 6, 7), 3, -2, types, pad=1)
