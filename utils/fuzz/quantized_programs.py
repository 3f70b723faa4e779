# Layers on dequantised bytes, in the spellings of ONNX and PyTorch.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from collections.abc import Sequence
from dataclasses import dataclass

from bodies import Body, Operand, Scalar, filled
from graph import Array
from network_programs import Network, project, window
from program import Choices, Program, commas, pick_target


@dataclass
class Scheme:
    scale: Operand
    zero_point: Operand
    unsigned: bool
    # The least signed code.
    least: int = -128


class QuantizedNetwork(Network):
    def table(self, numbers: Sequence[float], dims: Sequence[int], element: str) -> Operand:
        value = self.array(self.text.name(), (len(numbers),) * len(dims), element)
        spelled = f"[{commas(numbers)}]" if dims else numbers[0]
        self.text.add(f"{value.name} = arith.constant dense<{spelled}> : {value.type}")
        return value, dims

    def scheme(self, shape: Sequence[int], step: float, by_channel: float) -> Scheme:
        """Parameters for the whole tensor or along any dimension, even one that is summed."""
        choose, unsigned = self.choose, self.choose.chance(0.3)
        dim = choose.pick([0, len(shape) - 1, choose.between(0, len(shape) - 1)])
        dims = [dim] if choose.chance(by_channel) else []
        sizes = tuple(shape[d] for d in dims)
        scales = [round(step * choose.between(50, 200) / 100, 4) for _ in range(math.prod(sizes))]
        scale = self.table(scales, dims, "f32")
        if choose.chance(0.15):
            given = (self.argument(sizes, "f32"), range(len(sizes)))
            scales_at_run_time = self.compute(
                sizes, [given], lambda b, x: b.op("mulf", b.op("addf", x, 2), step / 2)
            )
            scale = scales_at_run_time, dims
        middle, sizes = 128 * unsigned, sizes if choose.chance(0.4) else ()
        spread = choose.pick([0, 0, 20, 127])
        points = [middle + choose.between(-spread, spread) for _ in range(math.prod(sizes))]
        zero_point = self.table(points, dims[: len(sizes)], "i8")
        if choose.chance(0.15):
            zero_point = self.argument(sizes, "i8"), zero_point[1]
        return Scheme(scale, zero_point, unsigned, choose.pick([-128, -127]))

    def apply_scheme(self, x: Array, scheme: Scheme, element: str) -> Array:
        """Quantises `x` to i8, or gives what its codes stand for in f32 or as wider integers."""
        inputs = [(x, range(len(x.shape))), scheme.scale, scheme.zero_point]
        step = quantize if element == "i8" else dequantize

        def body(b: Body, x: Scalar, scale: Scalar, zero_point: Scalar) -> Scalar:
            return step(b, self.choose, (x, scale, zero_point), scheme, element)

        return self.compute(x.shape, inputs, body, element)

    def weights_as(self, shape: tuple[int, ...], element: str) -> Array:
        make = self.constant if self.choose.chance(0.85) else self.argument
        return self.apply_scheme(make(shape, "i8"), self.scheme(shape, 0.004, 0.6), element)

    def parameter(self, *shape: int) -> Array:
        return self.weights_as(shape, "f32") if len(shape) > 1 else super().parameter(*shape)


Operands = tuple[Scalar, Scalar, Scalar]


def quantize(b: Body, choose: Choices, operands: Operands, scheme: Scheme, element: str) -> Scalar:
    (x, scale, zero_point), unsigned = operands, scheme.unsigned
    if choose.chance(0.6):
        x = b.op("divf", x, scale)
    else:
        x = b.op("mulf", x, b.op("divf", b.number(1, "f32"), scale))
    x = b.op("addf", b.op("math.roundeven", x), b.convert(zero_point, "f32", unsigned))
    low, high = (0, 255) if unsigned else (scheme.least, 127)
    if choose.chance(0.5):
        x = b.op("minimumf", b.op("maximumf", x, low), high)
    else:
        x = b.select(b.compare("ult", x, low), b.number(low, "f32"), x)
        x = b.select(b.compare("ugt", x, high), b.number(high, "f32"), x)
    return Scalar(b.value(f"arith.fpto{'u' if unsigned else 's'}i {x} : f32 to {element}"), element)


def dequantize(
    b: Body, choose: Choices, operands: Operands, scheme: Scheme, element: str
) -> Scalar:
    code, scale, zero_point = operands
    wide = choose.pick(["i16", "i32", "i64", "f32"]) if element == "f32" else element
    code, zero_point = (b.convert(x, wide, scheme.unsigned) for x in (code, zero_point))
    x = b.convert(b.op("subf" if wide == "f32" else "subi", code, zero_point), element)
    return b.op("mulf", *choose.shuffled([x, scale])) if element == "f32" else x


def multiply_integers(g: QuantizedNetwork) -> Array:
    """ONNX's MatMulInteger."""
    element = g.choose.pick(["i32", "i64"])
    rows, depth, columns = (g.size(70) for _ in range(3))
    lhs = g.argument((rows, depth), "i8")
    inputs = [
        g.apply_scheme(lhs, g.scheme(lhs.shape, 1, 0.3), element),
        g.weights_as((depth, columns), element),
    ]
    zeros = filled(g, (rows, columns), element, g.choose.pick(["0", "0", "5"]))
    return g.named("matmul", inputs, zeros)


def multiply_groups(g: QuantizedNetwork) -> Array:
    """A linear layer of torchao: a scale for each token, and one for each group of weights."""
    choose = g.choose
    rows = choose.pick([1, 1, choose.between(2, 20)])
    columns, groups = choose.between(2, 40), choose.between(1, 3)
    size = choose.pick([32, 32, 32, 64, 96, 16])
    lhs = g.argument((rows, groups * size), "i8")
    x = g.apply_scheme(lhs, g.scheme(lhs.shape, 0.01, 0.5), "f32")
    least, most, offset = choose.pick(
        [(-8, 7, 0), (-8, 7, 0), (0, 15, 8), (0, 15, 0), (-99, 99, 0)]
    )
    numbers = [choose.between(least, most) for _ in range(columns * groups * size)]
    codes = g.table(numbers, [0], "i8")[0]
    op = f"tensor.expand_shape {codes.name} [[0, 1, 2]] output_shape {[columns, groups, size]}"
    split = g.array(g.text.name(), (columns, groups, size), "i8")
    g.text.add(f"{split.name} = {op} : {codes.type} into {split.type}")
    scales = g.constant((columns, groups), choose.pick(["f32", "f32", "f16"]))

    def decode(b: Body, code: Scalar, scale: Scalar) -> Scalar:
        return b.op("mulf", b.convert(b.op("subi", code, offset), "f32"), b.convert(scale, "f32"))

    weights = g.transpose(g.merge(g.map(split, decode, (scales, [0, 1])), 1), [1, 0])
    return g.named("matmul", [x, weights], g.start((rows, columns)))


def layer(g: QuantizedNetwork, x: Array) -> Array:
    if g.choose.chance(0.7):
        y = window(g, x)
    else:
        y = project(g, x, g.choose.pick([1, 5, 16, 33]))
        y = g.transpose(y, [0, len(x.shape) - 1, *range(1, len(x.shape) - 1)])
    if g.choose.chance(0.4):
        y = g.map(y, lambda b, y: b.op("minimumf", b.op("maximumf", y, 0), 1.5))
    return y


def generate(choose: Choices) -> Program:
    _, flags = pick_target(choose)
    g = QuantizedNetwork(choose, ["f32"], choose.chance(0.05), dynamic=False)
    if choose.chance(0.2):
        g.results.append(multiply_integers(g))
    if choose.chance(0.4):
        g.results.append(multiply_groups(g))
    pixels = [choose.between(1, 9) for _ in range(choose.pick([1, 2, 2]))]
    shape = (choose.pick([1, 1, 2]), choose.pick([3, 4, 8, 12, 35]), *pixels)
    # Starting from codes, no rounding can flip before the first product.
    x = g.apply_scheme(g.argument(shape, "i8"), g.scheme(shape, 0.01, 0.2), "f32")
    x = layer(g, x)
    for _ in choose.steps(0, choose.pick([0, 1, 2])):
        scheme = g.scheme(x.shape, 0.02, 0.1)
        x = layer(g, g.apply_scheme(g.apply_scheme(x, scheme, "i8"), scheme, "f32"))
    if choose.chance(0.6):
        x = g.apply_scheme(x, g.scheme(x.shape, 0.02, 0.1), "i8")
    g.values.append(x)
    text, _ = g.finish()
    return Program(text, [*flags, *["--strict-fp"] * g.strict])
