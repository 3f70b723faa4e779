# Programs that are planned for little memory: those of other families, and networks whose
# tensors are tall enough to run in bands.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from collections.abc import Callable, Sequence
from dataclasses import replace

import graph_programs
import network_programs
import row_programs
import state_programs
import tensor_programs
import tosa_programs
from bodies import Body, Operand, Scalar, filled, generics
from graph import Array, Shape, TensorGraph, listed
from program import Choices, Program, commas, is_float, is_m_profile, literal, pick_target

FLAG = "--optimize=memory"
SUMS = {"i8": "i32", "i16": "i48", "i32": "i32", "f32": "f32"}
MOST_ELEMENTS = 24000
OTHERS = [
    *[graph_programs.generate_on_tensors, network_programs.generate] * 2,
    *[row_programs.generate, state_programs.generate],
    *[tensor_programs.generate, tosa_programs.generate],
]


class Images(TensorGraph):
    """Every value has a batch, lines, pixels and channels, of the graph's one element type."""

    @property
    def element(self) -> str:
        return self.elements[0]

    def new(self, shape: Shape, op: str) -> Array:
        """Adds `op`, which lacks only its result's type."""
        type = self.array("", shape, self.element).type
        return self.array(self.text.value(op + type), shape, self.element)

    def compute(
        self, shape: Shape, inputs: Sequence[Operand], body: Callable[..., Scalar]
    ) -> Array:
        output = (self.output(shape, self.element, [], is_read=False), range(4))
        return generics(self, inputs, [output], 4, lambda b, x: [body(b, *x[:-1])], exact=True)[0]

    def reduce(self, op: str, inputs: Sequence[Array], shape: Shape, element: str) -> Array:
        sums = filled(self, shape, element, literal(0, element))
        head = f"linalg.{op} ins({listed(inputs)}) outs({listed([sums])})"
        return self.apply(lambda result: head + result, sums, exact=True)

    def narrow(self, sums: Array) -> Array:
        def scale(b: Body, x: Scalar) -> Scalar:
            if is_float(x.type):
                return b.op("mulf", x, 0.25)
            return b.convert(b.op("shrsi", x, 3), self.element)

        return self.compute(sums.shape, [(sums, range(4))], scale)


def pick_channels(g: Images, shape: Sequence[int]) -> int:
    room = MOST_ELEMENTS // math.prod(shape[:3])
    return g.choose.pick([n for n in (1, 3, 4, 8, 8, 16, 20) if n <= max(room, 1)])


def window(g: Images, x: Array, keeps_shape: bool = False) -> Array:
    choose, kind = g.choose, g.choose.pick(["conv", "conv", "depthwise", "max"])
    taps = [choose.pick([1, 1, 2, 3, 3, 3, 5]) for _ in "hw"]
    strides = [1 if keeps_shape else choose.pick([1, 1, 1, 2, 2, 3]) for _ in "hw"]
    dilations = [choose.pick([1, 1, 1, 2]) for _ in "hw"]
    spans = [(size - 1) * step for size, step in zip(taps, dilations, strict=True)]
    is_same = keeps_shape or choose.chance(0.6)
    more = [
        span if is_same or span >= size else choose.between(0, span + 1)
        for span, size in zip(spans, x.shape[1:3], strict=True)
    ]
    if any(more):
        low = [choose.pick([n // 2, n // 2, 0, n]) for n in more]
        high = [n - first for n, first in zip(more, low, strict=True)]
        x = graph_programs.pad_by(g, x, [0, *low, 0], [0, *high, 0])
    batch, *sizes, channels = x.shape
    pixels = [
        (n - span - 1) // step + 1 for n, span, step in zip(sizes, spans, strides, strict=True)
    ]
    shape = (batch, *pixels, channels)
    steps = f"{{strides = dense<{strides}> : tensor<2xi64>, "
    steps += f"dilations = dense<{dilations}> : tensor<2xi64>}}"
    if kind == "max":
        size = g.output(tuple(taps), g.element, [], is_read=False)
        return g.reduce(f"pooling_nhwc_max {steps}", [x, size], shape, g.element)
    op, weights = "depthwise_conv_2d_nhwc_hwc", (*taps, channels)
    if kind == "conv":
        filters = channels if keeps_shape else pick_channels(g, shape)
        op, weights, shape = "conv_2d_nhwc_hwcf", (*weights, filters), (*shape[:3], filters)
    inputs = [x, g.constant(weights, g.element)]
    return g.narrow(g.reduce(f"{op} {steps}", inputs, shape, SUMS[g.element]))


def add(g: Images, x: Array, y: Array) -> Array:
    op = "addf" if is_float(g.element) else "addi"
    return g.compute(x.shape, [(x, range(4)), (y, range(4))], lambda b, x, y: b.op(op, x, y))


def residual(g: Images, x: Array) -> Array:
    y = x
    for _ in g.choose.steps(1, 3):
        y = window(g, y, keeps_shape=True)
    return add(g, window(g, x, keeps_shape=True) if g.choose.chance(0.3) else x, y)


def skip(g: Images, x: Array) -> Array:
    return add(g, x, g.choose.pick([y for y in g.values if y.shape == x.shape]))


def branch(g: Images, x: Array) -> Array:
    dim = g.choose.pick([3, 3, 3, 2, 1])
    parts = [window(g, x, keeps_shape=True), g.choose.pick([x, window(g, x, keeps_shape=True)])]
    shape = tuple(size * (2 if d == dim else 1) for d, size in enumerate(x.shape))
    names, types = commas(y.name for y in parts), commas(y.type for y in parts)
    return g.new(shape, f"tensor.concat dim({dim}) {names} : ({types}) -> ")


def crop(g: Images, x: Array) -> Array:
    firsts = [g.choose.pick([0, 0, size // 4]) for size in x.shape]
    steps = [g.choose.pick([1, 1, 1, 2]) for _ in x.shape]
    shape = tuple((n - i - 1) // s + 1 for n, i, s in zip(x.shape, firsts, steps, strict=True))
    return g.new(
        shape, f"tensor.extract_slice {x.name}{firsts} {list(shape)} {steps} : {x.type} to "
    )


def linear(g: Images, x: Array) -> Array:
    """A product whose lines are pixels."""
    count, channels, groups = math.prod(x.shape[:3]), pick_channels(g, x.shape), [[0, 1, 2], [3]]
    rows = g.new((count, x.shape[3]), f"tensor.collapse_shape {x.name} {groups} : {x.type} into ")
    weights = g.constant((x.shape[3], channels), g.element)
    y = g.reduce("matmul", [rows, weights], (count, channels), SUMS[g.element])
    sums = g.array(g.text.name(), (*x.shape[:3], channels), y.element)
    g.text.add(
        f"{sums.name} = tensor.expand_shape {y.name} {groups} output_shape {list(sums.shape)} "
        f": {y.type} into {sums.type}"
    )
    return g.narrow(sums)


def look_up(g: Images, x: Array) -> Array:
    """An op that no product takes in: it reads a table by its line, and maybe its own input."""
    own = g.choose.chance(0.2)
    table = x if own else g.constant((1, x.shape[1], 1, 1), g.element)

    def body(b: Body, x: Scalar) -> Scalar:
        zero = b.number(0, "index")
        line = b.op("subi", b.number(table.shape[1] - 1, "index"), b.index(1))
        entry = b.value(
            f"tensor.extract {table.name}[{zero}, {line}, {zero}, {zero}] : {table.type}"
        )
        return b.op("subf" if is_float(x.type) else "subi", x, Scalar(entry, x.type))

    return g.compute(x.shape, [(x, range(4))], body)


def transpose(g: Images, x: Array) -> Array:
    shape = (x.shape[0], x.shape[2], x.shape[1], x.shape[3])
    return g.compute(shape, [(x, [0, 2, 1, 3])], lambda _, x: x)


LAYERS = [*[window] * 7, *[residual] * 3, branch, branch, skip, crop, linear, look_up, transpose]


def generate_bands(choose: Choices) -> Program:
    cpu, flags = pick_target(choose)
    # M-profile CPUs run large layers in bands by default.
    flags += [FLAG] * (not is_m_profile(cpu) or choose.shared("goal").chance(0.7))
    element = choose.pick(["i8", "i8", "i8", "i16", "i32", "f32", "f32"])
    g = Images(choose, [element], strict=False, dynamic=False)
    shape = [choose.pick([1] * 7 + [3]), choose.between(9, 48), choose.pick([1, 5, 12, 17, 24])]
    if FLAG not in flags:
        shape[1:] = [choose.between(30, 48), 24]
    g.values.append(g.argument((*shape, pick_channels(g, shape)), element))
    for _ in choose.steps(1, 6):
        x = g.values[-1]
        g.values.append((crop if math.prod(x.shape) > MOST_ELEMENTS else choose.pick(LAYERS))(g, x))
    g.values = g.values[1:] if choose.chance(0.3) else g.values[-1:]
    return Program(g.finish()[0], flags)


def generate(choose: Choices) -> Program:
    program = choose.shared("family").pick(OTHERS)(choose)
    return replace(program, flags=[*program.flags, FLAG])
