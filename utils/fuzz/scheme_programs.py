# One layer under a scheme of quantisation, with the result that NumPy computes in f64.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from bodies import Body, Scalar, filled, generics
from graph import Array, listed
from numpy.typing import NDArray
from program import SME_CPUS, Choices, Program, commas, pick_target, shaped
from quantized_programs import QuantizedNetwork, Scheme

Numbers = NDArray[Any]
DOT_CPUS = (*SME_CPUS * 2, "neoverse-v2", "neoverse-v1", "cortex-a76", "apple-a15")
DTYPES = {"i8": np.uint8, "i64": np.int64, "f16": np.float16, "f32": np.float32}


class Layer(QuantizedNetwork):
    def __init__(self, choose: Choices) -> None:
        super().__init__(choose, ["f32"], strict=False, dynamic=False)
        self.random = np.random.default_rng(choose.between(0, 1 << 30))
        self.globals: list[str] = []

    def given(self, numbers: Numbers, element: str, is_constant: bool = True) -> Array:
        """What is not constant comes from a global, whose value the compiler cannot assume."""
        data = f'dense<"0x{numbers.astype(DTYPES[element]).tobytes().hex()}">'
        value = self.array(self.text.name(), numbers.shape, element)
        if is_constant:
            self.text.add(f"{value.name} = arith.constant {data} : {value.type}")
            return value
        name, type = f"@data{len(self.globals)}", shaped("memref", numbers.shape, element)
        self.globals.append(f"memref.global {name} : {type} = {data}\n")
        buffer = self.text.value(f"memref.get_global {name} : {type}")
        op = f"bufferization.to_tensor {buffer} restrict : {type} to {value.type}"
        return replace(value, name=self.text.value(op))

    def reshape(self, x: Array, *shape: int) -> Array:
        sizes = self.given(np.array(shape), "i64")
        result = self.array("", shape, x.element)
        op = f"tensor.reshape {x.name}({sizes.name}) : ({x.type}, {sizes.type}) -> {result.type}"
        return replace(result, name=self.text.value(op))

    def contract(self, x: Array, y: Array, dims: Sequence[Sequence[int]], start: Array) -> Array:
        def add(b: Body, scalars: list[Scalar]) -> list[Scalar]:
            return [b.op("addf", scalars[2], b.op("mulf", *scalars[:2]))]

        rank = 1 + max(map(max, dims))
        return generics(self, [(x, dims[0]), (y, dims[1])], [(start, dims[2])], rank, add, False)[0]


def unpack(g: Layer, codes: Numbers, is_constant: bool) -> Array:
    """Stores `codes` from 0 to 15 two to a byte, and takes them apart as front ends do."""
    form, high_first = g.choose.pick(["stack", "halves", "shifts"]), g.choose.chance(0.2)
    parts = np.split(codes, 2, -1) if form == "halves" else [codes[..., ::2], codes[..., 1::2]]
    if form == "stack" and g.choose.chance(0.5):
        parts = [part[..., None] for part in parts]
    shifts = [4, 0] if high_first else [0, 4]
    pairs = g.given(parts[0] << shifts[0] | parts[1] << shifts[1], "i8", is_constant)

    def take(b: Body, byte: Scalar, shift: Scalar | int) -> Scalar:
        return b.op("andi", b.op("shrui", byte, shift), 15)

    if form == "shifts":
        inputs = [(pairs, [0, 1, 2]), (g.given(np.array(shifts), "i8"), [3])]
        return g.reshape(g.compute((*pairs.shape, 2), inputs, take, "i8"), *codes.shape)
    dims = range(len(pairs.shape))
    halves = [
        g.compute(pairs.shape, [(pairs, dims)], lambda b, x, n=shift: take(b, x, n), "i8")
        for shift in shifts
    ]
    if form == "stack":
        halves = [g.reshape(half, *pairs.shape[:3], 1) for half in halves]
    *outer, last = halves[0].shape
    whole = g.array("", (*outer, 2 * last), "i8")
    names, types = listed(halves).split(" : ")
    name = g.text.value(f"tensor.concat dim({len(outer)}) {names} : ({types}) -> {whole.type}")
    return g.reshape(replace(whole, name=name), *codes.shape)


def make_weights(
    g: Layer, shape: tuple[int, int, int], scaled: bool, real: str = "f32"
) -> tuple[Array, Numbers]:
    """Weights of columns by groups by their size, and their values."""
    choose, (columns, groups, size) = g.choose, shape
    count, unsigned, is_constant = (
        choose.pick([16, 16, 256]),
        choose.chance(0.5),
        choose.chance(0.7),
    )
    least = 0 if unsigned else -count // 2
    codes = g.random.integers(least, least + count, shape)
    if unsigned and count == 16 and choose.chance(0.7):
        stored = unpack(g, codes, is_constant)
    else:
        stored = g.given(codes, "i8", is_constant)

    sizes = (columns, groups) if choose.chance(0.75) else (columns,)
    element = choose.pick(["f32", "f32", "f16"])
    scales = (g.random.uniform(-0.5, 2, sizes) / count).astype(DTYPES[element])
    points = np.full(sizes, least + count // 2)
    if choose.chance(0.3):
        points += g.random.integers(-count // 4, count // 4, sizes)
    is_flat = len(sizes) == 2 and choose.chance(0.3)
    dims: list[int | str] = [0, f"d1 floordiv {size}"] if is_flat else [*range(len(sizes))]
    stored = g.reshape(stored, columns, groups * size) if is_flat else stored
    parameters = [g.given(scales, element, is_constant), g.given(points, "i8")]
    wide = choose.pick(["i16", "i32", "f32"])

    def decode(b: Body, code: Scalar, scale: Scalar, point: Scalar) -> Scalar:
        code, point = (b.convert(x, wide, unsigned) for x in (code, point))
        x = b.convert(b.op("subf" if wide == "f32" else "subi", code, point), "f32")
        return b.convert(b.op("mulf", x, b.convert(scale, "f32")), real) if scaled else x

    inputs = [(stored, range(len(stored.shape))), *((each, dims) for each in parameters)]
    weights = g.compute(stored.shape, inputs, decode, real)
    each = (columns, -1, 1)
    values = (codes - points.reshape(each)).astype("f4") * (scales.reshape(each) if scaled else 1)
    return g.reshape(weights, *shape), values.astype(DTYPES[real]).astype(float)


def quantize(
    g: Layer, shape: tuple[int, ...], kept: int, symmetric: bool = False
) -> tuple[Array, Numbers]:
    """Floats, quantised and dequantised with parameters along the first `kept` dimensions."""
    choose, sizes = g.choose, shape[:kept]
    unsigned, is_constant = not symmetric and choose.chance(0.3), kept == 0 and choose.chance(0.6)
    # A quotient by a power of two is exact, so that ties must round as NumPy's do.
    scales = 2.0 ** g.random.integers(-8, -5, sizes)
    points = g.random.integers(-20, 20, sizes) * (not symmetric and choose.chance(0.6))
    points += 128 * unsigned
    each = (*sizes, *[1] * (len(shape) - kept))
    steps = g.random.integers(-600, 600, shape) / 4
    x = g.given(steps * np.reshape(scales, each), "f32", is_constant=False)
    dims = range(kept)
    point = g.given(np.array(points), "i8", is_constant or symmetric), dims
    scheme = Scheme((g.given(np.array(scales), "f32", is_constant), dims), point, unsigned)
    points = np.reshape(points, each)
    codes = np.clip(np.round(steps) + points, -128 + 128 * unsigned, 127 + 128 * unsigned)
    real = g.apply_scheme(g.apply_scheme(x, scheme, "i8"), scheme, "f32")
    return real, (codes - points) * np.reshape(scales, each)


def sum_blocks(g: Layer, rows: int, shape: tuple[int, int, int]) -> tuple[Array, Numbers]:
    """The products of each block's codes, which are then scaled on both sides."""
    columns, groups, size = shape
    weights, values = make_weights(g, shape, scaled=False)
    codes = g.random.integers(-128, 128, (rows, groups, size))
    stored = g.given(codes, "i8", is_constant=False)
    x = g.map(stored, lambda b, code: b.convert(code, "f32"))
    order = g.choose.shuffled(range(3))
    sizes = tuple((rows, columns, groups)[loop] for loop in order)
    dots = g.contract(x, weights, [[0, 2, 3], [1, 2, 3], order], filled(g, sizes, "f32", "0."))
    left, right = (g.random.uniform(0, 0.01, (n, groups)).astype("f4") for n in (rows, columns))
    inputs = [
        (dots, order),
        (g.given(left, "f32", is_constant=False), [0, 2]),
        (g.given(right, "f32", g.choose.chance(0.7)), [1, 2]),
    ]

    def add(b: Body, scalars: list[Scalar]) -> list[Scalar]:
        first, second, third = g.choose.shuffled(scalars[:3])
        return [b.op("addf", scalars[3], b.op("mulf", b.op("mulf", first, second), third))]

    start = filled(g, (rows, columns), "f32", "0.")
    (y,) = generics(g, inputs, [(start, [0, 1])], 3, add, exact=False)
    return y, np.einsum("mgk,ngk,mg,ng->mn", codes, values, left.astype(float), right)


def multiply(g: Layer, rows: int, shape: tuple[int, int, int]) -> list[tuple[Array, Numbers]]:
    """A linear layer, and perhaps the embedding that is tied to it."""
    choose, (columns, groups, size) = g.choose, shape
    real = choose.pick(["f32"] * 5 + ["f16"])
    weights, values = make_weights(g, shape, scaled=True, real=real)
    weights, values = g.reshape(weights, columns, groups * size), values.reshape(columns, -1)
    if real != "f32":
        weights = g.map(weights, lambda b, x: b.convert(x, "f32"))
    samples = choose.pick([[]] + [[n] for n in (2, 3) if rows % n == 0])
    tokens_shape = *samples, rows // math.prod(samples)
    unit = choose.pick(["none", "tensor", "token", "token", "group", "group"])
    if unit == "none":
        numbers = g.random.uniform(-1, 1, (rows, groups * size)).astype("f4")
        x = g.given(numbers, "f32", is_constant=False)
    else:
        inner = (groups, size) if unit == "group" else (groups * size,)
        kept = 0 if unit == "tensor" else len(tokens_shape) + len(inner) - 1
        x, numbers = quantize(g, (*tokens_shape, *inner), kept, symmetric=unit == "group")
        x = g.merge(x, 0) if samples else x
        x = g.reshape(x, rows, groups * size)
    bias = g.random.uniform(-1, 1, (rows, columns)).astype("f4") * choose.chance(0.4)
    y = g.contract(x, weights, [[0, 2], [1, 2], [0, 1]], g.given(bias, "f32"))
    results = [(y, numbers.reshape(rows, -1) @ values.T + bias)]
    if choose.chance(0.3):
        tokens = g.random.integers(0, columns, min(rows, columns))

        def gather(b: Body, token: Scalar) -> Scalar:
            at = commas([b.convert(token, "index"), b.index(1)])
            return Scalar(b.value(f"tensor.extract {weights.name}[{at}] : {weights.type}"), "f32")

        inputs = [(g.given(tokens, "i64", is_constant=False), [0])]
        results.append((g.compute((len(tokens), groups * size), inputs, gather), values[tokens]))
    return results


def convolve(g: Layer, shape: tuple[int, int, int]) -> tuple[Array, Numbers]:
    """ONNX's QDQ: a padded convolution, whose weights have a scale for each filter."""
    filters, channels, side = shape[0], g.choose.pick([3, 8, 20]), g.choose.between(1, 6)
    x, image = quantize(g, (1, channels, side, side), kept=0)
    codes = g.random.integers(-127, 128, (filters, channels, 3, 3))
    scales = g.random.uniform(0.001, 0.01, filters).astype("f4")
    zeros = g.given(np.zeros(filters), "i8"), [0]
    scheme = Scheme((g.given(scales, "f32"), [0]), zeros, unsigned=False)
    inputs = [g.pad(x, 1), g.apply_scheme(g.given(codes, "i8"), scheme, "f32")]
    y = g.named("conv_2d_nchw_fchw", inputs, filled(g, (1, filters, side, side), "f32", "0."))
    padded = np.pad(image, [(0, 0), (0, 0), (1, 1), (1, 1)])
    windows = np.lib.stride_tricks.sliding_window_view(padded, (3, 3), (2, 3))
    return y, np.einsum("nchwij,fcij,f->nfhw", windows, codes, scales.astype(float))


def generate(choose: Choices) -> Program:
    # The kernels for scaled groups need dot products, which many CPUs lack.
    has_dots = choose.shared("dot products").chance(0.7)
    _, flags = pick_target(choose, family=DOT_CPUS if has_dots else ())
    g = Layer(choose)
    rows = choose.pick([1, 1, 2, choose.between(3, 9), *[choose.between(10, 70)] * 2])
    columns = choose.pick([choose.between(2, 40), choose.between(2, 140), 64])
    shape = columns, choose.between(1, 4), choose.pick([32, 32, 32, 64, 96, 160, 16])
    kind = choose.pick(["linear"] * 6 + ["blocks", "blocks", "convolution"])
    if kind == "linear":
        results = multiply(g, rows, shape)
    else:
        results = [sum_blocks(g, rows, shape) if kind == "blocks" else convolve(g, shape)]
    g.results = [value for value, _ in results]
    reference = Layer(choose)
    reference.results = [reference.given(numbers, "f32") for _, numbers in results]
    twin = reference.finish()[0].replace("@main", "@main_reference")
    return Program("".join([*g.globals, g.finish()[0], twin]), [*flags, "--tolerance=1e-4,1e-4"])
