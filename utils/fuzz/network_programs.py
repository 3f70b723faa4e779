# The layers of image networks as PyTorch spells them, with their channels first.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from collections.abc import Callable, Sequence

from bodies import Body, Operand, Scalar, filled, generics
from graph import Array, Shape, TensorGraph, listed
from program import Choices, Program, commas, pick_target

MOST_ELEMENTS = 5000


class Network(TensorGraph):
    """Every value is an f32 tensor of a batch, channels, and one to three more dimensions."""

    def new(self, shape: Sequence[int], op: Callable[[str], str]) -> Array:
        """Adds the op that `op` spells, given its result's type."""
        type = self.array("", tuple(shape), "f32").type
        return self.array(self.text.value(op(type)), tuple(shape), "f32", exact=False)

    def empty(self, shape: Sequence[int], element: str = "f32") -> Array:
        return self.output(tuple(shape), element, [], is_read=False)

    def parameter(self, *shape: int) -> Array:
        make = self.constant if self.choose.chance(0.85) else self.argument
        return make(shape, "f32")

    def named(self, op: str, inputs: Sequence[Array], output: Array, tail: str = "") -> Array:
        head = f"linalg.{op} ins({listed(inputs)}) outs({listed([output])})"
        return self.apply(lambda result: head + (tail or result), output, exact=False)

    def compute(
        self,
        shape: Sequence[int],
        inputs: Sequence[Operand],
        body: Callable[..., Scalar],
        element: str = "f32",
    ) -> Array:
        output = (self.empty(shape, element), range(len(shape)))
        return generics(
            self, inputs, [output], len(shape), lambda b, x: [body(b, *x[:-1])], exact=False
        )[0]

    def map(self, x: Array, body: Callable[..., Scalar], *others: Operand) -> Array:
        return self.compute(x.shape, [(x, range(len(x.shape))), *others], body)

    def transpose(self, x: Array, order: Sequence[int]) -> Array:
        output = self.empty([x.shape[d] for d in order])
        return self.named("transpose", [x], output, f" permutation = {list(order)}")

    def split(self, x: Array, dim: int, *sizes: int) -> Array:
        shape = [*x.shape[:dim], *sizes, *x.shape[dim + 1 :]]
        groups = group(len(shape), dim, len(sizes))
        op = f"tensor.expand_shape {x.name} {groups} output_shape {shape} : {x.type} into "
        return self.new(shape, lambda type: op + type)

    def merge(self, x: Array, dim: int, count: int = 2) -> Array:
        groups = group(len(x.shape), dim, count)
        shape = [math.prod(x.shape[d] for d in dims) for dims in groups]
        op = f"tensor.collapse_shape {x.name} {groups} : {x.type} into "
        return self.new(shape, lambda type: op + type)

    def slice(self, x: Array, dim: int, first: int, size: int, step: int = 1) -> Array:
        def at(value: int, others: Sequence[int]) -> list[int]:
            return [*others[:dim], value, *others[dim + 1 :]]

        rank, shape = len(x.shape), at(size, x.shape)
        where = f"{at(first, [0] * rank)} {shape} {at(step, [1] * rank)}"
        return self.new(shape, lambda t: f"tensor.extract_slice {x.name}{where} : {x.type} to {t}")

    def pad(self, x: Array, amount: int) -> Array:
        amounts = [0, 0, *[amount] * (len(x.shape) - 2)]
        zero = self.text.constant(0, "f32")
        indices = commas(f"{self.text.name()}: index" for _ in x.shape)
        op = (
            f"tensor.pad {x.name} low{amounts} high{amounts} "
            f"{{ ^bb0({indices}): tensor.yield {zero} : f32 }} : {x.type} to "
        )
        shape = [size + 2 * more for size, more in zip(x.shape, amounts, strict=True)]
        return self.new(shape, lambda type: op + type)

    def start(self, shape: Shape) -> Array:
        """Zeros, or a bias for each channel."""
        if self.choose.chance(0.5):
            return filled(self, shape, "f32", "0.")
        others = f" dimensions = {[0, *range(2, len(shape))]}"
        return self.named("broadcast", [self.parameter(shape[1])], self.empty(shape), others)


def group(rank: int, first: int, count: int) -> list[list[int]]:
    merged = list(range(first, first + count))
    return [*([d] for d in range(first)), merged, *([d] for d in range(first + count, rank))]


def pick_divisor(g: Network, size: int) -> int:
    return g.choose.pick([n for n in range(2, 9) if size % n == 0] or [1])


def spell_window(kind: str, rank: int, stride: int) -> str:
    axes = ["w", "hw", "dhw"][rank - 1]
    name = kind.format(n=rank, axes=axes)
    return f"{name} {{strides = dense<{stride}> : vector<{rank}xi64>}}"


def window(g: Network, x: Array) -> Array:
    choose, (batch, channels, *_), rank = g.choose, x.shape, len(x.shape) - 2
    kinds = ["plain", "plain", *["depthwise", "pool"] * (rank < 3), *["grouped"] * 2 * (rank == 2)]
    kind, size, stride = choose.pick(kinds), choose.pick([1, 1, 2, 3]), choose.pick([1, 1, 2])
    if size > min(x.shape[2:]) or (size > 1 and choose.chance(0.6)):
        x = g.pad(x, 1)
    pixels = [(length - size) // stride + 1 for length in x.shape[2:]]
    taps, shape = [size] * rank, (batch, channels, *pixels)
    if kind == "pool":
        op = spell_window(f"pooling_nc{{axes}}_{choose.pick(['max', 'sum'])}", rank, stride)
        return g.named(op, [x, g.empty(taps)], g.start(shape))
    if kind == "depthwise":
        op = spell_window("depthwise_conv_{n}d_nc{axes}_c{axes}", rank, stride)
        return g.named(op, [x, g.parameter(channels, *taps)], g.start(shape))
    if kind == "plain":
        filters = choose.pick([1, 4, 6, 8, 18])
        op = spell_window("conv_{n}d_nc{axes}_fc{axes}", rank, stride)
        weights = g.parameter(filters, channels, *taps)
        return g.named(op, [x, weights], g.start((batch, filters, *pixels)))
    groups, filters = pick_divisor(g, channels), choose.pick([1, 2, 4, 5])
    weights = g.split(g.parameter(groups * filters, channels // groups, *taps), 0, groups, filters)
    inputs = [g.split(x, 1, groups, channels // groups), weights]
    start = g.split(g.start((batch, groups * filters, *pixels)), 1, groups, filters)
    return g.merge(g.named(spell_window("conv_2d_ngchw_gfchw", 2, stride), inputs, start), 1)


def transposed_convolution(g: Network, x: Array) -> Array:
    choose, (batch, channels, *pixels) = g.choose, x.shape
    strides = [choose.pick([1, 2, 2, 2, 3]) for _ in pixels]
    taps = [choose.between(max(stride - 1, 1), 5 - len(pixels) // 3 * 2) for stride in strides]
    before = [choose.between(0, size + 1) for size in taps]
    lengths = [
        max(first + (count - 1) * stride + 1 + choose.between(0, size), size)
        for first, count, stride, size in zip(before, pixels, strides, taps, strict=True)
    ]
    zeros = filled(g, (batch, channels, *lengths), "f32", choose.pick(["0."] * 9 + ["1."]))
    where = f"{[0, 0, *before]} {list(x.shape)} {[1, 1, *strides]}"
    op = f"tensor.insert_slice {x.name} into {zeros.name}{where} : {x.type} into "
    spread = g.new(zeros.shape, lambda type: op + type)

    filters = choose.pick([1, 3, 4, 9])
    stored = g.parameter(channels, filters, *taps)

    def flip(b: Body) -> Scalar:
        mirrored = [
            b.op("subi", b.number(n - 1, "index"), b.index(d)) for d, n in enumerate(taps, 2)
        ]
        return extract(b, stored, [b.index(1), b.index(0), *mirrored])

    weights = g.compute([filters, channels, *taps], [], flip)
    outputs = [length - size + 1 for length, size in zip(lengths, taps, strict=True)]
    op = spell_window("conv_{n}d_nc{axes}_fc{axes}", len(pixels), 1)
    return g.named(op, [spread, weights], g.start((batch, filters, *outputs)))


def extract(b: Body, x: Array, indices: Sequence[Scalar]) -> Scalar:
    return Scalar(b.value(f"tensor.extract {x.name}[{commas(indices)}] : {x.type}"), "f32")


def resample(g: Network, x: Array) -> Array:
    """A gather with a tensor of indices for each dimension, most of which only count."""
    shape, tables = list(x.shape), []
    for dim, size in enumerate(x.shape):
        how = g.choose.pick(["count"] * (6 if dim < 2 else 1) + ["twice", "backwards"])
        shape[dim] *= 2 if how == "twice" else 1

        def position(b: Body, _: list[Scalar], how: str = how) -> list[Scalar]:
            at = b.convert(b.index(0), "i64")
            if how == "backwards":
                return [b.op("subi", b.number(-1, "i64"), at)]
            return [b.op("divui", at, 2) if how == "twice" else at]

        room = g.empty([size * (2 if how == "twice" else 1)], "i64")
        tables.append((generics(g, [], [(room, [0])], 1, position, exact=True)[0], [dim]))

    def read(b: Body, *indices: Scalar) -> Scalar:
        wrapped = [
            b.convert(b.select(b.compare("slt", at, 0), b.op("addi", at, size), at), "index")
            for at, size in zip(indices, x.shape, strict=True)
        ]
        return extract(b, x, wrapped)

    return g.compute(shape, tables, read)


def batch_norm(g: Network, x: Array) -> Array:
    for op in ("subf", "mulf", "addf"):
        x = g.map(x, lambda b, x, y, op=op: b.op(op, x, y), (g.parameter(x.shape[1]), [1]))
    return x


def sigmoid(b: Body, x: Scalar) -> Scalar:
    return b.op("divf", b.number(1, "f32"), b.op("addf", b.op("math.exp", b.op("negf", x)), 1))


def hard_sigmoid(b: Body, x: Scalar) -> Scalar:
    return b.op("divf", b.op("minimumf", b.op("maximumf", b.op("addf", x, 3), 0), 6), 6)


def normal_distribution(b: Body, x: Scalar) -> Scalar:
    return b.op("mulf", b.op("addf", b.op("math.erf", b.op("divf", x, 1.4142135)), 1), 0.5)


GATES = [sigmoid, hard_sigmoid, normal_distribution]


def activate(g: Network, x: Array) -> Array:
    gate = g.choose.pick(GATES)
    return g.map(x, lambda b, x: b.op("mulf", x, gate(b, x)))


def average(g: Network, x: Array) -> Operand:
    """The mean of each channel, and the indices at which an op on `x` reads it."""
    loops = range(len(x.shape))
    kept = [loop if loop < 2 else "0" for loop in loops]
    zeros = filled(g, (*x.shape[:2], *[1] * (len(loops) - 2)), "f32", "0.")
    (sums,) = generics(
        g, [(x, loops)], [(zeros, kept)], len(loops), lambda b, x: [b.op("addf", *x)], exact=False
    )
    return g.map(sums, lambda b, s: b.op("divf", s, math.prod(x.shape[2:]))), kept


def pointwise(g: Network, x: Array) -> Array:
    weights = g.parameter(g.choose.pick([1, 3, 8, 17]), x.shape[1], *[1] * (len(x.shape) - 2))
    op = spell_window("conv_{n}d_nc{axes}_fc{axes}", len(x.shape) - 2, 1)
    return g.named(op, [x, weights], g.start((x.shape[0], weights.shape[0], *x.shape[2:])))


def excite(g: Network, x: Array) -> Array:
    means, kept = average(g, x)
    x = g.map(x, lambda b, x, y: b.op("mulf", x, y), (g.map(means, g.choose.pick(GATES)), kept))
    return pointwise(g, x) if g.choose.chance(0.6) else x


def clamp_twice(g: Network, x: Array) -> Array:
    """The first clamp may rule out NaN for the second."""
    first, second = (g.choose.pick(["maxnumf", "maxnumf", "maximumf"]) for _ in range(2))
    low = g.choose.pick([0, 0, 0, -1])
    x = g.map(x, lambda b, x: b.op("minimumf", b.op(first, x, 0), 6))
    x = window(g, x) if g.choose.chance(0.5) else pointwise(g, x)
    return g.map(x, lambda b, x: b.op("minimumf", b.op(second, x, low), 2))


def centre_weights(g: Network, x: Array) -> Array:
    """Weight standardisation, which is all constant."""
    rank = len(x.shape) - 2
    weights = g.parameter(g.choose.pick([2, 5]), x.shape[1], *[3] * rank)
    weights = g.map(weights, lambda b, w, mean: b.op("subf", w, mean), average(g, weights))
    op = spell_window("conv_{n}d_nc{axes}_fc{axes}", rank, 1)
    start = g.start((x.shape[0], weights.shape[0], *x.shape[2:]))
    return g.named(op, [g.pad(x, 1), weights], start)


def centre_groups(g: Network, x: Array) -> Array:
    groups, (_, channels, *pixels) = pick_divisor(g, x.shape[1]), x.shape
    x = g.split(g.merge(x, 2, len(pixels)), 1, groups, channels // groups)
    x = g.map(x, lambda b, x, mean: b.op("subf", x, mean), average(g, x))
    return g.split(g.merge(x, 1), 2, *pixels)


def shuffle_channels(g: Network, x: Array) -> Array:
    groups = pick_divisor(g, x.shape[1])
    x = g.split(x, 1, groups, x.shape[1] // groups)
    return g.merge(g.transpose(x, [0, 2, 1, *range(3, len(x.shape))]), 1)


def shuffle_pixels(g: Network, x: Array) -> Array:
    factor = pick_divisor(g, x.shape[1])
    x = g.split(x, 1, x.shape[1] // factor, factor)
    return g.merge(g.transpose(x, [0, 1, 3, 2, *range(4, len(x.shape))]), 2)


def take_part(g: Network, x: Array) -> Array:
    dim, step = g.choose.pick([1, 1, len(x.shape) - 1]), g.choose.pick([1, 1, 2])
    first = g.choose.between(0, x.shape[dim] // 2)
    return g.slice(x, dim, first, (x.shape[dim] - first - 1) // step + 1, step)


def concatenate(g: Network, x: Array) -> Array:
    alike = [y for y in g.values if (y.shape[0], y.shape[2:]) == (x.shape[0], x.shape[2:])]
    parts = g.choose.shuffled([x, g.choose.pick(alike)])
    op = f"tensor.concat dim(1) {commas(y.name for y in parts)} : ({commas(y.type for y in parts)})"
    shape = [x.shape[0], sum(y.shape[1] for y in parts), *x.shape[2:]]
    return g.new(shape, lambda type: f"{op} -> {type}")


def add_residual(g: Network, x: Array) -> Array:
    other = g.choose.pick([y for y in g.values if y.shape == x.shape])
    return g.map(x, lambda b, x, y: b.op("addf", x, y), (other, range(len(x.shape))))


def project(g: Network, x: Array, width: int) -> Array:
    """A linear layer on each pixel, which leaves the channels last."""
    rank = len(x.shape)
    rows = g.merge(g.transpose(x, [0, *range(2, rank), 1]), 0, rank - 1)
    zeros = filled(g, (rows.shape[0], width), "f32", "0.")
    y = g.named("matmul", [rows, g.parameter(x.shape[1], width)], zeros)
    if g.choose.chance(0.7):
        y = g.map(y, lambda b, x, y: b.op("addf", x, y), (g.parameter(width), [1]))
    return g.split(y, 0, x.shape[0], *x.shape[2:])


def linear(g: Network, x: Array) -> Array:
    y = activate(g, project(g, x, g.choose.pick([x.shape[1], 5, 16])))
    return g.transpose(y, [0, len(x.shape) - 1, *range(1, len(x.shape) - 1)])


LAYERS = [
    *[window] * 5,
    *[transposed_convolution, batch_norm, activate] * 2,
    *[resample, excite, centre_groups, shuffle_channels, shuffle_pixels],
    *[take_part, concatenate, add_residual, linear, clamp_twice, centre_weights],
]


def generate(choose: Choices) -> Program:
    _, flags = pick_target(choose)
    g = Network(choose, ["f32"], choose.chance(0.08), dynamic=False)
    rank = choose.pick([1, 2, 2, 2, 2, 3])
    pixels = [choose.between(1, [30, 9, 4][rank - 1]) for _ in range(rank)]
    g.values.append(
        g.argument((choose.pick([1, 1, 2]), choose.pick([3, 4, 8, 12]), *pixels), "f32")
    )
    for _ in choose.steps(2, 7):
        x = g.values[-1]
        is_large = math.prod(x.shape) > MOST_ELEMENTS
        g.values.append((take_part if is_large else choose.pick(LAYERS))(g, x))
    # A result that is returned too keeps the ops around it from fusing.
    g.values = g.values[1:] if choose.chance(0.3) else g.values[-1:]
    text, _ = g.finish()
    return Program(text, [*flags, *["--strict-fp"] * g.strict])
