# Ops that reduce rows and then revisit them, which are fused into one loop over blocks of rows.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Callable

from bodies import Body, Operand, Scalar, filled, generics, pick_shape, search
from graph import Array, TensorGraph, listed
from program import Choices, Program, is_m_profile, pick_target

LOWEST = {"f16": "0xFC00", "bf16": "0xFF80", "f32": "0xFF800000", "f64": "0xFFF0000000000000"}
Function = Callable[..., Scalar]


class Rows:
    """Builds the steps of an op along one axis of `x`."""

    def __init__(self, g: TensorGraph, x: Array, axis: int) -> None:
        self.g, self.choose, self.x, self.axis = g, g.choose, x, axis
        self.loops = range(len(x.shape))
        self.length = x.shape[axis]
        # PyTorch keeps the reduced dimension, with size 1.
        self.keeps_axis = not g.dynamic and g.choose.chance(0.4)
        self.kept = [
            "0" if loop == axis else loop for loop in self.loops if loop != axis or self.keeps_axis
        ]
        self.row_shape = tuple(x.shape[d] if isinstance(d, int) else 1 for d in self.kept)
        self.is_per_row: set[str] = set()

    def read(self, value: Array) -> Operand:
        if value.name in self.is_per_row:
            return value, self.kept
        return value, self.loops if len(value.shape) == len(self.loops) else [self.axis]

    def share(self, value: Array) -> Array:
        """Now and then an intermediate is a result too."""
        if self.choose.chance(0.06):
            self.g.results.append(value)
        return value

    def fold(self, op: str, x: Array, term: Function = lambda _, x: x) -> Array:
        # With another start, the steps only look like those of a softmax.
        first = self.choose.pick([LOWEST[x.element] if "max" in op else "0."] * 15 + ["0.5"])
        start = filled(self.g, self.row_shape, x.element, first)
        (result,) = generics(
            self.g,
            [self.read(x)],
            [(start, self.kept)],
            len(self.loops),
            lambda b, scalars: [b.op(op, term(b, scalars[0]), scalars[1])],
            exact=False,
        )
        self.is_per_row.add(result.name)
        return self.share(result)

    def map(self, function: Function, *inputs: Array, element: str = "") -> Array:
        """On each element, or on each row if all inputs have one value for a row."""
        per_row = all(value.name in self.is_per_row for value in inputs)
        shape = self.row_shape if per_row else self.x.shape
        loops = range(len(shape))
        (result,) = generics(
            self.g,
            [(value, loops) if per_row else self.read(value) for value in inputs],
            [(self.g.output(shape, element or inputs[0].element, [], is_read=False), loops)],
            len(shape),
            lambda b, scalars: [function(b, *scalars[:-1])],
            exact=False,
        )
        if per_row:
            self.is_per_row.add(result.name)
        return self.share(result)

    def apply(self, op: str, *inputs: Array) -> Array:
        return self.map(lambda b, *scalars: b.op(op, *scalars), *inputs)

    def mean(self, x: Array, term: Function = lambda _, x: x) -> Array:
        return self.map(lambda b, s: b.op("divf", s, self.length), self.fold("addf", x, term))

    def maximum(self, x: Array) -> Array:
        """PyTorch also finds its position, which nothing uses."""
        if self.choose.chance(0.6):
            return self.fold(self.choose.pick(["maximumf", "maxnumf"]), x)

        def body(b: Body, scalars: list[Scalar]) -> list[Scalar]:
            key, best, at = scalars
            here = b.convert(b.index(self.axis), "i64")
            return [b.op("maximumf", key, best), b.select(b.compare("ogt", key, best), here, at)]

        starts = [(x.element, LOWEST[x.element]), ("i64", "0")]
        outputs = [(filled(self.g, self.row_shape, *start), self.kept) for start in starts]
        result, _ = generics(self.g, [self.read(x)], outputs, len(self.loops), body, exact=False)
        self.is_per_row.add(result.name)
        return result

    def weights(self) -> Array:
        return self.g.input((self.length,), self.x.element)


def named_softmax(rows: Rows, x: Array) -> Array:
    output = rows.g.output(x.shape, x.element, [x], is_read=False)
    op = f"linalg.softmax dimension({rows.axis}) ins({listed([x])}) outs({listed([output])})"
    return rows.g.apply(lambda result: op + result, output, exact=False)


def softmax(rows: Rows, x: Array) -> Array:
    exponentials = rows.apply("math.exp", rows.apply("subf", x, rows.maximum(x)))
    return rows.apply("divf", exponentials, rows.fold("addf", exponentials))


def log_softmax(rows: Rows, x: Array) -> Array:
    shifted = rows.apply("subf", x, rows.maximum(x))
    sums = rows.fold("addf", rows.apply("math.exp", shifted))
    return rows.apply("subf", shifted, rows.apply("math.log", sums))


def square(b: Body, x: Scalar) -> Scalar:
    return b.op("mulf", x, x)


def rms_norm(rows: Rows, x: Array) -> Array:
    variance = rows.mean(rows.map(square, x)) if rows.choose.chance(0.5) else rows.mean(x, square)
    divide = rows.choose.pick(["", "divf", "divf fastmath<arcp>"])

    def normalise(b: Body, x: Scalar, variance: Scalar, weight: Scalar) -> Scalar:
        variance = b.op("addf", variance, 0.125)
        if divide:
            return b.op("mulf", b.op(divide, x, b.op("math.sqrt", variance)), weight)
        return b.op("mulf", b.op("mulf", x, b.op("math.rsqrt", variance)), weight)

    return rows.map(normalise, x, variance, rows.weights())


def layer_norm(rows: Rows, x: Array) -> Array:
    return rows.apply("addf", rms_norm(rows, rows.apply("subf", x, rows.mean(x))), rows.weights())


def wide_layer_norm(rows: Rows, x: Array) -> Array:
    """PyTorch takes the variance in f64."""
    wide = rows.map(lambda b, x: b.convert(x, "f64"), x, element="f64")
    variance = rows.mean(rows.map(square, rows.apply("subf", wide, rows.mean(wide))))
    factor = rows.map(
        lambda b, v: b.op("math.rsqrt", b.op("addf", b.convert(v, x.element), 0.125)),
        variance,
        element=x.element,
    )
    normalised = rows.apply("mulf", rows.apply("subf", x, rows.mean(x)), factor)
    return rows.apply("addf", normalised, rows.weights())


def add_position(rows: Rows, x: Array) -> Array:
    """As a causal mask does, this reads the loops' indices."""

    def body(b: Body, x: Scalar) -> Scalar:
        is_seen = b.compare("sle", b.index(rows.axis), b.index(0))
        return b.select(is_seen, x, b.number(-4, x.type))

    return rows.map(body, x)


def scale(rows: Rows, x: Array) -> Array:
    return rows.map(lambda b, x: b.op("mulf", x, 2), x)


def add_residual(rows: Rows, x: Array) -> Array:
    return rows.apply("addf", x, rows.x)


def add_up(rows: Rows, x: Array) -> Array:
    return rows.fold("addf", x)


def centre(rows: Rows, x: Array) -> Array:
    return rows.apply("subf", x, rows.maximum(x))


ROW_OPS = [
    named_softmax,
    named_softmax,
    softmax,
    softmax,
    log_softmax,
    layer_norm,
    wide_layer_norm,
    rms_norm,
    centre,
]


def generate(choose: Choices) -> Program:
    cpu, flags = pick_target(choose)
    element = choose.pick(["f16", "f16", "bf16", "f32", "f32"] * 2 + ["f64"])
    dynamic = choose.chance(0.3)
    g = TensorGraph(choose, [element], choose.chance(0.12), dynamic)
    shape = pick_shape(choose, choose.pick([1, 2, 2, 2, 3, 3, 4]))
    axis = choose.pick([len(shape) - 1, choose.between(0, len(shape) - 1)])
    # Very short rows take gathers, for which MVE's eight registers leave little room.
    if choose.chance(0.6 if is_m_profile(cpu) else 0.2):
        shape, axis = (choose.between(60, 300), choose.pick([2, 2, 3, 3, 4, 5, 7, 9])), 1
        element = choose.pick([element, "f16"])
    rows = Rows(g, g.argument(shape, element), axis)
    x = rows.x
    for _ in choose.steps(0, 1):
        if choose.chance(0.4):
            g.results += search(g, x, axis, rows.keeps_axis)
        x = choose.pick([scale, add_position, add_residual])(rows, x)
    last = None
    for _ in choose.steps(1, choose.pick([1, 1, 2])):
        last = choose.pick(ROW_OPS)
        x = last(rows, x)
    # The sum of a row less its mean is nothing but rounding.
    sums = [] if last in (layer_norm, wide_layer_norm) else [add_up]
    for _ in choose.steps(0, choose.pick([0, 1])):
        x = choose.pick([scale, add_residual, *sums])(rows, x)
    g.values.append(x)
    text, sizes = g.finish()
    return Program(text, [*flags, *sizes, "--data=fine", *["--strict-fp"] * g.strict])
