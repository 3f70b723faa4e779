# Graphs of TOSA ops on NHWC images, in floats and quantised, as converters emit them.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from program import Choices, Program, Text, bits, commas, is_m_profile, pick_target, shaped

Shape = tuple[int, ...]
CHANNELS = (1, 1, 2, 3, 4, 5, 8, 12, 16, 17)
# Any first argument has fewer.
MOST_ELEMENTS = 2800


@dataclass(frozen=True)
class Value:
    name: str
    shape: Shape
    element: str
    # Whether its first size is known only at run time.
    batched: bool = False

    @property
    def type(self) -> str:
        return shaped(
            "tensor", ("?", *self.shape[1:]) if self.batched else self.shape, self.element
        )


class Model:
    """Every value in `values` is an image of `element`s."""

    def __init__(self, choose: Choices, element: str, batched: bool, shape: Shape = ()) -> None:
        self.choose, self.element, self.batched = choose, element, batched
        self.is_float = element == "f32"
        self.text = Text()
        self.parameters: list[Value] = []
        self.values: list[Value] = []
        sides = [choose.pick([1, 2, 3, 5, 6, 8, 9]) for _ in range(2)]
        shape = shape or (choose.pick([1, 1, 2]), *sides, choose.pick(CHANNELS))
        self.values.append(self.argument(shape))

    def argument(self, shape: Shape) -> Value:
        self.parameters.append(Value(self.text.name(), shape, self.element, self.batched))
        return self.parameters[-1]

    def any(self) -> Value:
        """Mostly the latest result, so that chains form."""
        found = [x for x in self.values if math.prod(x.shape) <= MOST_ELEMENTS]
        return self.choose.pick(found[-1:] * 3 * len(found) + found)

    def like(self, x: Value) -> Value:
        """A second operand, which may have to be broadcast."""
        if self.choose.chance(0.5):
            return self.choose.pick([y for y in self.values if y.shape == x.shape])
        shape = tuple(self.choose.pick([1, size]) for size in x.shape[1:])
        if self.choose.chance(0.3):
            return self.argument((x.shape[0], *shape))
        return self.weights((1, *shape), self.element)

    def op(
        self, name: str, operands: Sequence[Value | str], shape: Shape, element: str, more: str = ""
    ) -> Value:
        """A string among the operands is a `!tosa.shape`, with its type."""
        pairs = [x.split(" ") if isinstance(x, str) else [x.name, x.type] for x in operands]
        batched = any(isinstance(x, Value) and x.batched for x in operands)
        result = Value(self.text.name(), shape, element, batched)
        self.text.add(
            f"{result.name} = tosa.{name} {commas(pair[0] for pair in pairs)} {{{more}}} "
            f": ({commas(pair[1] for pair in pairs)}) -> {result.type}"
        )
        return result

    def map(self, name: str, *operands: Value, element: str = "", more: str = "") -> Value:
        """An op whose result has the shape of its first operand."""
        return self.op(name, operands, operands[0].shape, element or operands[0].element, more)

    def constant(self, shape: Shape, element: str, draw: Callable[[], float]) -> Value:
        data: list[object] = [draw() for _ in range(math.prod(shape))]
        for size in reversed(shape):
            data = [f"[{commas(data[i : i + size])}]" for i in range(0, len(data), size)]
        x = Value(self.text.name(), shape, element)
        self.text.add(
            f'{x.name} = "tosa.const"() <{{values = dense<{data[0]}> : {x.type}}}> : () -> {x.type}'
        )
        return x

    def scalar(self, number: int, element: str) -> Value:
        return self.constant((1,), element, lambda: float(number) if element == "f32" else number)

    def weights(self, shape: Shape, element: str, most: int = 127) -> Value:
        if element == "f32":
            return self.constant(shape, element, lambda: self.choose.between(-16, 16) / 32)
        return self.constant(shape, element, lambda: self.choose.between(-most, most))

    def sizes(self, numbers: Sequence[int]) -> str:
        type = f"!tosa.shape<{len(numbers)}>"
        values = f"dense<{list(numbers)}> : tensor<{len(numbers)}xindex>"
        return f"{self.text.value(f'tosa.const_shape {{values = {values}}} : () -> {type}')} {type}"

    def zero_point(self, element: str) -> Value:
        number = self.choose.pick([0, -128, self.choose.between(-128, 127)])
        return self.scalar(number * (element == "i8"), element)

    def reshape(self, x: Value, shape: Shape) -> Value:
        sizes = self.sizes((-1, *shape[1:]) if x.batched else shape)
        return self.op("reshape", [x, sizes], shape, x.element)


def array(name: str, numbers: Sequence[int], element: str = "i64") -> str:
    return f"{name} = array<{element}: {commas(numbers)}>"


def rescale(m: Model, x: Value, element: str, shift: int) -> Value:
    """Divides by about 2 ** `shift`."""
    per_channel = m.choose.chance(0.5)
    shape = (x.shape[-1] if per_channel else 1,)
    multiplier = m.constant(shape, "i32", lambda: m.choose.between(2**30, 2**31 - 1))
    shifts = m.constant(shape, "i8", lambda: 30 + shift + m.choose.between(0, 2))
    zeros = m.zero_point(x.element), m.zero_point(element)
    more = (
        f"scale32 = true, rounding_mode = {m.choose.pick(['SINGLE_ROUND', 'DOUBLE_ROUND'])}, "
        f"per_channel = {str(per_channel).lower()}, input_unsigned = false, output_unsigned = false"
    )
    return m.map("rescale", x, multiplier, shifts, *zeros, element=element, more=more)


def finish_sum(m: Model, x: Value) -> Value:
    if not m.is_float:
        x = rescale(m, x, m.element, 9)
    elif m.choose.chance(0.3):
        x = batch_norm(m, x)
    return clamp(m, x) if m.choose.chance(0.4) else x


def make_filter(m: Model, shape: Shape, channel: int) -> Value:
    """Float weights may be stored as integers, with a scale for each channel or for all."""
    if not m.is_float or m.choose.chance(0.6):
        return m.weights(shape, "f32" if m.is_float else "i8")
    floats = m.map("cast", m.weights(shape, "i8"), element="f32")
    is_shared = m.choose.chance(0.3)
    sizes = tuple(n if dim == channel and not is_shared else 1 for dim, n in enumerate(shape))
    scales = m.constant(sizes, "f32", lambda: m.choose.between(1, 4) / 512)
    return m.map("mul", floats, scales, m.scalar(0, "i8"))


def slide(
    m: Model, x: Value, dilates: bool, all_taps: Sequence[int] = (1, 2, 3, 3)
) -> tuple[Shape, Shape, str]:
    """A window's sizes, those of the result, and the attributes. Every stride divides evenly."""
    window, result, strides, dilations, pads = [], [], [], [], []
    for size in x.shape[1:3]:
        while True:
            taps, stride = m.choose.pick(all_taps), m.choose.pick([1, 1, 2])
            dilation = m.choose.pick([1, 1, 1, 1 + dilates])
            pad = [m.choose.pick([0, taps // 2, taps - 1]) for _ in range(2)]
            room = size + sum(pad) - (taps - 1) * dilation - 1
            if room >= 0 and room % stride == 0:
                break
        window.append(taps)
        result.append(room // stride + 1)
        strides.append(stride)
        dilations.append(dilation)
        pads += pad
    last = array("dilation", dilations) if dilates else array("kernel", window)
    return (
        tuple(window),
        tuple(result),
        commas([array("pad", pads), array("stride", strides), last]),
    )


def convolve(m: Model, name: str, x: Value, weights: Value, shape: Shape, more: str) -> Value:
    sums = "f32" if m.is_float else "i32"
    bias = m.weights((m.choose.pick([1, *shape[-1:] * 5]),), sums, 5000)
    is_symmetric = m.choose.chance(0.8)
    zero = m.scalar(0, weights.element) if is_symmetric else m.zero_point(weights.element)
    operands = [x, weights, bias, m.zero_point(x.element), zero]
    return finish_sum(m, m.op(name, operands, shape, sums, f"acc_type = {sums}, {more}"))


def conv2d(m: Model, x: Value) -> Value:
    (window, sides, more), filters = slide(m, x, dilates=True), m.choose.pick(CHANNELS)
    weights = make_filter(m, (filters, *window, x.shape[3]), 0)
    return convolve(m, "conv2d", x, weights, (x.shape[0], *sides, filters), more)


def depthwise(m: Model, x: Value) -> Value:
    (window, sides, more), multiplier = slide(m, x, dilates=True), m.choose.pick([1, 1, 1, 2, 3])
    weights = make_filter(m, (*window, x.shape[3], multiplier), 2)
    shape = (x.shape[0], *sides, x.shape[3] * multiplier)
    return convolve(m, "depthwise_conv2d", x, weights, shape, more)


def transposed_conv(m: Model, x: Value) -> Value:
    if x.batched or x.shape[3] > 20:
        return conv2d(m, x)
    window, strides = ([m.choose.between(1, most) for _ in range(2)] for most in (3, 2))
    sides = [(n - 1) * s + k for n, s, k in zip(x.shape[1:3], strides, window, strict=True)]
    weights = make_filter(m, (m.choose.pick(CHANNELS[:6]), *window, x.shape[3]), 0)
    more = commas([array("out_pad", [0] * 4), array("stride", strides)])
    return convolve(m, "transpose_conv2d", x, weights, (x.shape[0], *sides, weights.shape[0]), more)


def pool(m: Model, x: Value) -> Value:
    _, sides, more = slide(m, x, dilates=False)
    shape = (x.shape[0], *sides, x.shape[3])
    if m.choose.chance(0.5):
        return m.op("max_pool2d", [x], shape, x.element, more)
    operands = [x, m.zero_point(x.element), m.zero_point(x.element)]
    more += f", acc_type = {'f32' if m.is_float else 'i32'}"
    return m.op("avg_pool2d", operands, shape, x.element, more)


def matmul(m: Model, x: Value) -> Value:
    """By weights, or of an image's pixels by themselves, as in attention."""
    batch, pixels, channels = x.shape[0], x.shape[1] * x.shape[2], x.shape[3]
    if x.batched or m.choose.chance(0.3):
        a = m.reshape(x, (batch, pixels, channels))
        b = permute(m, a, [0, 2, 1])
        if pixels > 30:
            return conv2d(m, x)
    else:
        a = m.reshape(x, (1, batch * pixels, channels))
        b = make_filter(m, (1, channels, m.choose.pick(CHANNELS)), 2)
    operands = [a, b, m.zero_point(a.element), m.zero_point(b.element)]
    sums = m.op("matmul", operands, (*a.shape[:2], b.shape[2]), "f32" if m.is_float else "i32")
    return finish_sum(m, m.reshape(sums, (*x.shape[:3], b.shape[2])))


def batch_norm(m: Model, x: Value) -> Value:
    shape = (1, 1, 1, x.shape[3])
    x = m.map("sub", x, m.weights(shape, "f32"))
    variance = m.constant(shape, "f32", lambda: m.choose.between(1, 16) / 4)
    for scale in (m.map("rsqrt", variance), m.weights(shape, "f32")):
        x = m.map("mul", x, scale, m.scalar(0, "i8"))
    return m.map("add", x, m.weights(shape, "f32"))


def clamp(m: Model, x: Value) -> Value:
    bounds = [(0.0, 6.0), (-0.25, 0.5)] if m.is_float else [(-128, 127), (0, 127), (-20, 90)]
    low, high = m.choose.pick(bounds)
    return m.map("clamp", x, more=f"min_val = {low} : {x.element}, max_val = {high} : {x.element}")


def activate(m: Model, x: Value) -> Value:
    if m.choose.chance(0.2):
        return m.map("negate", x, m.zero_point(x.element), m.zero_point(x.element))
    if m.is_float:
        return m.map(m.choose.pick(["sigmoid", "tanh", "abs", "erf"]), x)
    return m.map("table", x, m.weights((256,), "i8"))


def binary(m: Model, x: Value) -> Value:
    """Quantised operands are brought to one scale in i32, and the result back."""
    name, y = m.choose.pick(["add", "add", "sub", "mul", "maximum", "minimum"]), m.like(x)
    shift = 0 if name == "mul" else m.choose.pick([0, 10, 19])
    if not m.is_float:
        x, y = (rescale(m, each, "i32", -shift) for each in (x, y))
    operands = m.choose.shuffled([x, y]) + [m.scalar(0, "i8")] * (name == "mul")
    result = m.op(name, operands, x.shape, x.element)
    return result if m.is_float else rescale(m, result, m.element, shift + 6 * (name == "mul"))


def reduce(m: Model, x: Value) -> Value:
    name, axis = m.choose.pick(["sum", "sum", "max", "min"]), m.choose.between(1, 3)
    widens = name == "sum" and not m.is_float
    x = rescale(m, x, "i32", 0) if widens else x
    shape = (*x.shape[:axis], 1, *x.shape[axis + 1 :])
    x = m.op(f"reduce_{name}", [x], shape, x.element, f"axis = {axis} : i32")
    return rescale(m, x, m.element, 2) if widens else x


def softmax(m: Model, x: Value) -> Value:
    if not m.is_float:
        return requantize(m, x)
    x, shape, axis = m.map("tanh", x), (*x.shape[:3], 1), "axis = 3 : i32"
    x = m.map("exp", m.map("sub", x, m.op("reduce_max", [x], shape, "f32", axis)))
    total = m.op("reduce_sum", [x], shape, "f32", axis)
    return m.map("mul", x, m.map("reciprocal", total), m.scalar(0, "i8"))


def requantize(m: Model, x: Value) -> Value:
    """By way of another type. Floats of so few bits are exact, however they are fused."""
    other = m.choose.pick(["i8", "i16", "f32"])
    if other != "f32":
        return rescale(m, rescale(m, x, other, 8 - bits(other)), m.element, bits(other) - 9)
    floats = m.map("cast", x, element="f32")
    floats = m.map("mul", floats, m.weights((1, 1, 1, x.shape[3]), "f32"), m.scalar(0, "i8"))
    return m.map("cast", floats, element=m.element)


def permute(m: Model, x: Value, order: Sequence[int]) -> Value:
    shape = tuple(x.shape[dim] for dim in order)
    return m.op("transpose", [x], shape, x.element, array("perms", order, "i32"))


def transpose(m: Model, x: Value) -> Value:
    return permute(m, x, [0, *m.choose.shuffled([1, 2, 3])])


def reshape(m: Model, x: Value) -> Value:
    batch, height, width, channels = x.shape
    sides = [
        (height * width, 1, channels),
        (height, 1, width * channels),
        (width, height, channels),
    ]
    return m.reshape(x, (batch, *m.choose.pick(sides)))


def concat(m: Model, x: Value) -> Value:
    axis = m.choose.between(1, 3)

    def others(y: Value) -> Shape:
        return y.shape[:axis] + y.shape[axis + 1 :]

    found = [y for y in m.values if others(y) == others(x)]
    parts = m.choose.shuffled([x, *(m.choose.pick(found) for _ in range(m.choose.between(1, 2)))])
    shape = (*x.shape[:axis], sum(y.shape[axis] for y in parts), *x.shape[axis + 1 :])
    return m.op("concat", parts, shape, x.element, f"axis = {axis} : i32")


def pad(m: Model, x: Value) -> Value:
    amounts = [m.choose.between(0, most) for most in (0, 0, 2, 2, 2, 2, 0, m.choose.pick([0, 3]))]
    shape = tuple(size + sum(amounts[2 * dim : 2 * dim + 2]) for dim, size in enumerate(x.shape))
    return m.op("pad", [x, m.sizes(amounts), m.zero_point(x.element)], shape, x.element)


def cut(m: Model, x: Value) -> Value:
    start = [m.choose.pick([0, m.choose.between(0, size - 1)]) for size in x.shape[1:]]
    rest = [size - first for size, first in zip(x.shape[1:], start, strict=True)]
    sides = [m.choose.pick([size, m.choose.between(1, size)]) for size in rest]
    sizes = [m.sizes([0, *start]), m.sizes([-1 if x.batched else x.shape[0], *sides])]
    return m.op("slice", [x, *sizes], (x.shape[0], *sides), x.element)


def repeat(m: Model, x: Value) -> Value:
    if m.choose.chance(0.5):
        return m.map("reverse", x, more=f"axis = {m.choose.between(1, 3)} : i32")
    counts = [1, *m.choose.shuffled([1, 1, 2])]
    shape = tuple(size * count for size, count in zip(x.shape, counts, strict=True))
    return m.op("tile", [x, m.sizes(counts)], shape, x.element)


OPS = [conv2d] * 4 + [depthwise, pool, binary, matmul] * 2
OPS += [transposed_conv, clamp, activate, reduce, softmax]
OPS += [transpose, reshape, concat, pad, cut, repeat]


def write_model(m: Model, flags: list[str]) -> Program:
    results = [x for x in m.values[1:-1] if m.choose.chance(0.15)] + m.values[-1:]
    text, types = Text(), commas(x.type for x in results)
    parameters = commas(f"{x.name}: {x.type}" for x in m.parameters)
    with text.region(f"func.func @main({parameters}) -> ({types})"):
        for line in [*m.text.lines, f"return {commas(x.name for x in results)} : {types}"]:
            text.add(line)
    if m.batched:
        flags.append(f"--sizes={m.parameters[0].shape[0]}")
    return Program(str(text), flags)


def generate(choose: Choices) -> Program:
    cpu, flags = pick_target(choose)
    m = Model(choose, choose.pick(["f32", "i8"]), not is_m_profile(cpu) and choose.chance(0.2))
    for _ in choose.steps(1, 5):
        m.values.append(choose.pick(OPS)(m, m.any()))
    return write_model(m, flags)
