# The layers of models for microcontrollers: int8, int4 and 16x8, and Fourier transforms.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math

from program import MVE_CPUS, Choices, Program, bits, pick_target
from tosa_programs import Model, Shape, Value, binary, clamp, rescale, slide, write_model

CHANNELS = (1, 3, 4, 8, 8, 9, 12, 16, 16, 24, 32, 40, 64, 72, 128)
MOST_PRODUCTS = 600_000


def make_weights(m: Model, shape: Shape, element: str) -> Value:
    """Extremes are the hardest for kernels that add products in few bits."""
    most = 2 ** (bits(element) - 1)
    numbers = m.choose.pick([range(-most, most)] * 3 + [(-most, most - 1), (-most,) * 9 + (1,)])
    return m.constant(shape, element, lambda: m.choose.pick(numbers))


def rescale_wide(m: Model, x: Value, shift: int) -> Value:
    """From i48, by a multiplier of 16 bits."""
    per_channel = m.choose.chance(0.7)
    shape = (x.shape[-1] if per_channel else 1,)
    multiplier = m.constant(shape, "i16", lambda: m.choose.between(2**14, 2**15 - 1))
    shifts = m.constant(shape, "i8", lambda: 14 + shift + m.choose.between(0, 2))
    more = (
        f"scale32 = false, rounding_mode = SINGLE_ROUND, per_channel = {str(per_channel).lower()}, "
        "input_unsigned = false, output_unsigned = false"
    )
    zeros = m.scalar(0, "i48"), m.scalar(0, "i16")
    return m.map("rescale", x, multiplier, shifts, *zeros, element="i16", more=more)


def convolve(m: Model, x: Value) -> Value:
    window, sides, more = slide(m, x, dilates=True, all_taps=(1, 1, 2, 3, 3, 3, 5))
    channels, pixels = x.shape[3], x.shape[0] * math.prod(sides)
    if m.choose.chance(0.5) and math.prod(window) > 1:
        count = m.choose.pick([1, 1, 1, 2, 8] if channels < 9 else [1])
        name, filters = "depthwise_conv2d", channels * count
        shape, terms = (*window, channels, count), math.prod(window)
    else:
        terms = math.prod(window) * channels
        filters = m.choose.pick([n for n in CHANNELS if n * terms * pixels <= MOST_PRODUCTS] or [1])
        name, shape = "conv2d", (filters, *window, channels)
    is_wide = m.element == "i16"
    stored, sums = ("i8", "i48") if is_wide else (m.choose.pick(["i8", "i4"]), "i32")
    bias = m.weights((filters,), sums, m.choose.pick([5000] * 5 + [2**33] * is_wide))
    operands = [x, make_weights(m, shape, stored), bias, m.zero_point(x.element)]
    result = (x.shape[0], *sides, filters)
    y = m.op(name, [*operands, m.scalar(0, stored)], result, sums, f"acc_type = {sums}, {more}")
    shift = bits(stored) - 1 + terms.bit_length() // 2
    y = rescale_wide(m, y, shift) if is_wide else rescale(m, y, "i8", shift)
    return clamp(m, y) if m.choose.chance(0.3) else y


def transform(choose: Choices) -> Program:
    flags = pick_target(choose)[1]
    shape = (choose.between(1, 2), choose.pick([1, 1, 1, 2, 4, 16]), 2 ** choose.between(0, 7))
    type = result = f"tensor<{'x'.join(map(str, shape))}xf32>"
    if choose.chance(0.5):
        result = f"tensor<{shape[0]}x{shape[1]}x{shape[2] // 2 + 1}xf32>"
        op = f"tosa.rfft2d %x : ({type})"
    else:
        op = f"tosa.fft2d %x, %y {{inverse = {choose.pick(['true', 'false'])}}} : ({type}, {type})"
    text = (
        f"func.func @main(%x: {type}, %y: {type}) -> ({result}, {result}) {{\n"
        f"  %re, %im = {op} -> ({result}, {result})\n"
        f"  return %re, %im : {result}, {result}\n}}\n"
    )
    # The reference rounds its angles, and so misses the sums that are exactly zero.
    return Program(text, [*flags, "--tolerance=1e-4,1e-3"])


def generate(choose: Choices) -> Program:
    if choose.chance(0.15):
        return transform(choose)
    flags = pick_target(choose, family=MVE_CPUS)[1]
    # So many channels take a sum of 16x8 past 32 bits.
    is_deep = choose.chance(0.1)
    sides = [choose.pick([1, 2] if is_deep else [1, 2, 3, 5, 6, 9, 12, 17]) for _ in range(2)]
    channels = choose.between(500, 1500) if is_deep else choose.pick(CHANNELS)
    m = Model(choose, choose.pick(["i8", "i8", "i16"]), False, (1, *sides, channels))
    for _ in choose.steps(1, 2):
        m.values.append(convolve(m, m.values[-1]))
    if m.element == "i8" and choose.chance(0.2):
        m.values.append(binary(m, m.values[-1]))
    return write_model(m, [*flags, "--data=fine,extreme"])
