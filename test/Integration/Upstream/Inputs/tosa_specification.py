# Prints TOSA functions, each with a twin that returns what the specification defines.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""The scalar reference lowers TOSA much as the compiler does, so it cannot see a fault in that lowering. Here NumPy computes
the results instead. With the argument `dynamic`, the cases are those whose sizes are known only at run time."""

import itertools
import sys
from typing import NamedTuple

import numpy as np

rng = np.random.default_rng(5)
INF, NAN = np.inf, np.nan
MODES = ["PROPAGATE", "IGNORE"]
numbers = itertools.count()


class Operand(NamedTuple):
    text: str
    type: str


def tensor_type(array, dynamic=()):
    kinds = {"f": "f", "i": "i", "u": "ui"}
    element = "i1" if array.dtype == bool else f"{kinds[array.dtype.kind]}{8 * array.itemsize}"
    sizes = ("?x" if dim in dynamic else f"{size}x" for dim, size in enumerate(array.shape))
    return f"tensor<{''.join(sizes)}{element.replace('i64', 'i48')}>"


def dense(array):
    exact = array.dtype.kind == "f"
    values = f'"0x{array.tobytes().hex()}"' if exact else str(array.tolist()).lower()
    return f"dense<{values}> : {tensor_type(array)}"


class Case:
    """One function. Its data comes from mutable globals, so that nothing folds."""

    def __init__(self, name):
        self.name, self.lines = f"{name}_{next(numbers)}", []

    def define(self, text, type):
        self.lines.append(f"%v{len(self.lines)} = {text}")
        return Operand(f"%v{len(self.lines) - 1}", type)

    def load(self, value, type):
        name = f"@data{next(numbers)}"
        print(f"ml_program.global public mutable {name}({value}) : {type}")
        return self.define(f"ml_program.global_load {name} : {type}", type)

    def data(self, array, dynamic=()):
        whole = self.load(dense(array), tensor_type(array))
        if not dynamic:
            return whole
        sizes = [
            self.load(f"{size} : index", "index").text if dim in dynamic else str(size)
            for dim, size in enumerate(array.shape)
        ]
        type = tensor_type(array, dynamic)
        slices = f"{[0] * array.ndim} [{', '.join(sizes)}] {[1] * array.ndim}"
        return self.define(
            f"tensor.extract_slice {whole.text}{slices} : {whole.type} to {type}", type
        )

    def const(self, values, dtype=None):
        array = np.array(values, dtype, ndmin=1)
        return self.op("const", [], f"values = {dense(array)}", tensor_type(array))

    def shape(self, *sizes):
        values = f"values = dense<{list(sizes)}> : tensor<{len(sizes)}xindex>"
        return self.op("const_shape", [], values, f"!tosa.shape<{len(sizes)}>")

    def op(self, name, operands, attributes, type):
        values, types = (", ".join(operand[i] for operand in operands) for i in (0, 1))
        text = f"tosa.{name} {values} {{{attributes}}}"
        if name == "const":
            text = f'"tosa.const"() {{{attributes}}}'
        return self.define(f"{text} : ({types}) -> {type}", type)

    def expect(self, want, name, operands, attributes="", dynamic=()):
        type = tensor_type(want, dynamic)
        result = self.op(name, operands, attributes, type)
        print(f"func.func @{self.name}() -> {type} {{", *self.lines, sep="\n")
        print(f"return {result.text} : {type}\n}}")
        print(
            f"func.func @{self.name}_reference() -> {type} {{\n%all = arith.constant {dense(want)}"
        )
        print(f"%r = tensor.cast %all : {tensor_type(want)} to {type}\nreturn %r : {type}\n}}")


def check(name, want, inputs, attributes=""):
    case = Case(name)
    case.expect(want, name, [case.data(array) for array in inputs], attributes)


def integers(dtype, *shape):
    limits = np.iinfo(dtype)
    array = rng.integers(limits.min, limits.max, shape, dtype, endpoint=True)
    array.flat[:4] = [limits.min, limits.max, -1, 0][: array.size]
    return array


def saturate(values, dtype):
    return np.clip(values, np.iinfo(dtype).min, np.iinfo(dtype).max).astype(dtype)


def scale(values, multiplier, shift, twice=False):
    values, multiplier, shift = (np.asarray(x, np.int64) for x in (values, multiplier, shift))
    nudge = twice * (shift > 31) * np.where(values < 0, -(2**30), 2**30)
    return (values * multiplier + (1 << (shift - 1)) + nudge) >> shift


def array_attributes(**lists):
    return ", ".join(f"{key} = array<i64: {str(list(x))[1:-1]}>" for key, x in lists.items())


def over_windows(image, kernel, stride, pad, reduce):
    """Applies `reduce` to the pixels of each window that lie in the image."""
    spans = [
        [slice(max(at, 0), at + size) for at in range(-before, length + after - size + 1, step)]
        for length, size, step, before, after in zip(
            image.shape[1:3], kernel, stride, pad[::2], pad[1::2], strict=True
        )
    ]
    rows = [[reduce(image[:, y, x]) for x in spans[1]] for y in spans[0]]
    return np.array(rows).transpose(2, 0, 1, 3)


def extrema():
    rows = [[-INF] * 4, [INF] * 4, [NAN] * 4, [NAN, -INF, NAN, -INF], [1, NAN, 3, NAN]]
    rows += [[NAN, 2, 5, 5], [-INF, -3.4028235e38, -INF, -INF], [4, 4, -1, NAN], [2, 7, 7, 1]]
    x = np.array(rows, np.float32)
    for mode, greater, less in zip(
        MODES, [np.maximum, np.fmax], [np.minimum, np.fmin], strict=True
    ):
        nan_mode = f"nan_mode = {mode}"
        along = f"axis = 1 : i32, {nan_mode}"
        check("reduce_max", greater.reduce(x, 1, keepdims=True), [x], along)
        check("reduce_min", less.reduce(x, 1, keepdims=True), [x], along)
        best = greater.reduce(x, 1, keepdims=True)
        check(
            "argmax",
            ((x == best) | np.isnan(x) & np.isnan(best)).argmax(1).astype("i4"),
            [x],
            along,
        )
        check("maximum", greater(x, x[::-1]), [x, x[::-1]], nan_mode)
        check("minimum", less(x, x[::-1]), [x, x[::-1]], nan_mode)
        for low, high in [(-2, 3), (-INF, INF)]:
            bounds = (f"{np.float32(bound).view('u4'):#x} : f32" for bound in (low, high))
            attributes = "min_val = {}, max_val = {}, ".format(*bounds) + nan_mode
            check("clamp", less(greater(x, low), high), [x], attributes)
        image = x.T.reshape(1, 2, 2, -1)
        window = {"kernel": (2, 2), "stride": (1, 1), "pad": (1, 0, 0, 1)}
        want = over_windows(image, **window, reduce=lambda w, f=greater: f.reduce(w, (1, 2)))
        check("max_pool2d", want, [image], f"{array_attributes(**window)}, {nan_mode}")
        # Rows that fill several vectors, and whose first number comes late.
        long = np.concatenate([x[:, :1].repeat(70, 1), x], 1)
        best = greater.reduce(long, 1, keepdims=True)
        check("reduce_max", best, [long], along)
        first = ((long == best) | np.isnan(long) & np.isnan(best)).argmax(1)
        check("argmax", first.astype("i4"), [long], along)
        check("argmax", first.astype("i4"), [long.T.copy()], f"axis = 0 : i32, {nan_mode}")
    ties = np.array([[-128, -128, -128], [5, 127, 127]], np.int8)
    check("argmax", ties.argmax(1).astype("i4"), [ties], "axis = 1 : i32")


def average(image, window, zeros=(0, 0), dynamic=(), late_zeros=False):
    def mean(pixels):
        count = pixels.shape[1] * pixels.shape[2]
        if image.dtype.kind == "f":
            return (pixels.sum((1, 2), np.float32) / np.float32(count)).astype(image.dtype)
        bits = (count - 1).bit_length()
        total = (pixels.astype(np.int64) - zeros[0]).sum((1, 2))
        return saturate(
            scale(total, ((2**30 + 1) << bits) // count, 30 + bits) + zeros[1], image.dtype
        )

    case = Case("avg_pool2d")
    make = case.data if late_zeros else case.const
    operands = [case.data(image, dynamic), *(make(np.array([z], image.dtype)) for z in zeros)]
    attributes = f"{array_attributes(**window)}, acc_type = {image.dtype.kind}32"
    case.expect(
        over_windows(image, **window, reduce=mean), "avg_pool2d", operands, attributes, dynamic
    )


PADDED = {"kernel": (3, 4), "stride": (2, 1), "pad": (2, 1, 3, 2)}


def averages():
    average(integers("i1", 1, 6, 3, 5), PADDED, (-7, 100))
    average(integers("i1", 1, 6, 3, 5), PADDED, (-7, 100), late_zeros=True)
    average(integers("i2", 1, 6, 3, 5), PADDED)
    average(integers("i1", 1, 6, 3, 5).astype("f2") * 256, PADDED)
    for side in (1, 3):
        whole = {"kernel": (side, side), "stride": (1, 1), "pad": (0, 0, 0, 0)}
        average(integers("i1", 1, side, side, 9), whole, (20, -3))


def rescales():
    forms = [
        # Input, output, their zero points, which of them are unsigned, multipliers and shifts.
        ("i1", "i1", -3, 9, "", "i4", 31),
        ("i1", "i1", 200, -128, "input", "i4", 31),
        ("i1", "i1", -128, 250, "output", "i4", 31),
        ("i2", "i2", 32768, 0, "input", "i4", 31),
        ("i2", "i2", 0, 32768, "output", "i2", 15),
        ("i2", "i1", 0, 5, "", "i2", 22),
        ("i1", "i4", 100, 0, "", "i4", 12),
        ("i4", "i2", 0, 0, "", "i4", 46),
        ("i8", "i2", 0, 0, "", "i2", 46),
    ]
    for source, result, in_zero, out_zero, unsigned, factor, shift in forms:
        x = integers(source, 5, 3) >> (16 if source == "i8" else 0)
        multipliers = (integers(factor, 3) >> 2) + (1 << (8 * int(factor[1]) - 2))
        shifts = np.arange(shift - 1, shift + 2, dtype="i1")
        twice = factor == "i4" and source != "i2"
        read = x.view(f"u{source[1]}") if unsigned == "input" else x
        want = scale(read.astype("i8") - in_zero, multipliers, shifts, twice) + out_zero
        want = saturate(want, f"u{result[1]}" if unsigned == "output" else result).view(result)
        attributes = (
            f"rounding_mode = {'DOUBLE' if twice else 'SINGLE'}_ROUND, per_channel = true, "
            + f"scale32 = {factor == 'i4'}, input_unsigned = {unsigned == 'input'}, ".lower()
            + f"output_unsigned = {unsigned == 'output'}".lower()
        )
        zeros = [np.array([in_zero]).astype(source), np.array([out_zero]).astype(result)]
        for late in (False, True):
            case = Case("rescale")
            rest = map(case.data if late else case.const, [multipliers, shifts, *zeros])
            case.expect(want, "rescale", [case.data(x), *rest], attributes)


def elementwise():
    x, table = integers("i1", 40), integers("i1", 256)
    check("table", table[x.astype("i4") + 128], [x, table])
    x, table = integers("i2", 40), integers("i2", 513) >> 1
    entry, fraction = (x.astype("i4") + 32768) >> 7, x & 127
    low, high = table[entry].astype("i4"), table[entry + 1].astype("i4")
    check("table", (low << 7) + (high - low) * fraction, [x, table])

    for dtype, zeros in [("i1", (-100, 50)), ("i2", (0, 0))]:
        x = integers(dtype, 9)
        want = saturate(zeros[0] - x.astype("i4") + zeros[1], dtype)
        check("negate", want, [x, *(np.array([zero], dtype) for zero in zeros)])
        case = Case("negate")
        case.expect(want, "negate", [case.data(x), *(case.const(zero, dtype) for zero in zeros)])

    for dtype in ("i1", "i4"):
        x = integers(dtype, 32)
        amounts = (np.arange(32) % (8 * x.itemsize)).astype(dtype)
        want = ((2 * x.astype("i8") >> amounts) + 1 >> 1).astype(dtype)
        check("arithmetic_right_shift", want, [x, amounts], "round = true")

    x, y = integers("i4", 9), integers("i4", 9)[::-1] >> 1
    for shift, late in itertools.product((0, 31, 63), (False, True)):
        case = Case("mul")
        want = np.array(
            [(int(a) * int(b) + (1 << shift >> 1)) >> shift for a, b in zip(x, y, strict=True)]
        )
        amount = (case.data if late else case.const)(np.array([shift], "i1"))
        case.expect(want.astype("i4"), "mul", [case.data(x), case.data(y), amount])

    x = np.array([0.5, 1.5, -2.5, 127.5, -128.5, 32768, 6e4, 2**31, -(2**31), INF, -INF], "f4")
    with np.errstate(over="ignore"):
        halves = x.astype("f2")
    for source, dtype in itertools.product((x, halves), ("i1", "i2", "i4")):
        check("cast", saturate(np.rint(source.astype("f8")), dtype), [source])
    check("cast", halves, [x])


def chains():
    """Pairs of ops that a folder may take for less than they are."""
    case, x = Case("negations"), integers("i1", 5)
    zero = case.const(0, "i1")
    once = case.op("negate", [case.data(x), zero, zero], "", tensor_type(x))
    case.expect(np.maximum(x, -127), "negate", [once, zero, zero])

    x = np.array([NAN, INF, -3, 0.3], "f4")
    case = Case("product_with_zero")
    with np.errstate(invalid="ignore"):
        case.expect(x * 0, "mul", [case.data(x), case.const([0] * 4, "f4"), case.const(0, "i1")])

    case, x = Case("casts"), np.array([0.3, -7.5, 300], "f4")
    whole = case.op("cast", [case.data(x)], "", "tensor<3xi32>")
    case.expect(np.rint(x), "cast", [whole])

    for first, second in itertools.product(MODES, MODES):
        case, x = Case("clamps"), np.array([NAN, -9, 2, 9], "f4")
        bounds = "min_val = {} : f32, max_val = {} : f32, nan_mode = {}".format
        once = case.op("clamp", [case.data(x)], bounds(1.0, 5.0, first), tensor_type(x))
        nan = 1 if first == "IGNORE" else 0 if second == "IGNORE" else NAN
        case.expect(np.array([nan, 1, 2, 3], "f4"), "clamp", [once], bounds(0.0, 3.0, second))

    for value, dtype in [(2.5, "i1"), (-3.5, "i2"), (300, "i1"), (-INF, "i4")]:
        case, x = Case("cast_of_constant"), np.full(3, value, "f4")
        case.expect(saturate(np.rint(x.astype("f8")), dtype), "cast", [case.const(x)])

    for value, source, result in [
        (2, "i4", bool),
        (True, bool, "i1"),
        (True, bool, "f4"),
        (-300, "i4", "i1"),
    ]:
        case, x = Case("cast_of_constant"), np.full(3, value, source)
        case.expect(x.astype(result), "cast", [case.const(x)])

    for x, y, shift in [(7, 5, 3), (-7, 5, 3), (-(2**30), 2**20, 40)]:
        case = Case("product_of_constants")
        operands = [case.const([x] * 3, "i4"), case.const([y] * 3, "i4"), case.const(shift, "i1")]
        case.expect(np.full(3, scale(x, y, shift), "i4"), "mul", operands)

    case, x = Case("clamps_apart"), integers("i1", 5)
    bounds = "min_val = {} : i8, max_val = {} : i8".format
    once = case.op("clamp", [case.data(x)], bounds(-9, -5), tensor_type(x))
    case.expect(np.full_like(x, 4), "clamp", [once], bounds(4, 8))

    case, x = Case("select_of_compare"), np.array([NAN, -1, 4], "f4")
    data, bound = case.data(x), case.const([2] * 3, "f4")
    keeps = case.op("greater_equal", [data, bound], "", "tensor<3xi1>")
    case.expect(np.array([2, 2, 4], "f4"), "select", [keeps, data, bound])

    case, x = Case("pool_of_padding"), np.full((1, 1, 1, 2), -INF, "f4")
    least = np.finfo("f4").min
    operands = [case.data(x), case.shape(0, 0, 1, 0, 0, 0, 0, 0), case.const(least)]
    padded = case.op("pad", operands, "", "tensor<1x2x1x2xf32>")
    window = array_attributes(kernel=(2, 1), stride=(1, 1), pad=(0, 0, 0, 0))
    case.expect(np.full_like(x, least), "max_pool2d", [padded], window)

    case, x = Case("average_of_padding"), np.full((1, 1, 1, 2), 6, "f4")
    zero = case.const(0, "f4")
    operands = [case.data(x), case.shape(0, 0, 1, 0, 0, 0, 0, 0), zero]
    padded = case.op("pad", operands, "", "tensor<1x2x1x2xf32>")
    case.expect(x / 2, "avg_pool2d", [padded, zero, zero], f"{window}, acc_type = f32")

    case, x = Case("exp_of_log"), np.array([-1, 1], "f4")
    logarithm = case.op("log", [case.data(x)], "", tensor_type(x))
    case.expect(np.array([NAN, 1], "f4"), "exp", [logarithm])


def resize(x, mode, numerator, denominator, offset, border):
    def sample(length):
        last = (length - 1) * numerator + border
        first, weight = np.divmod(np.arange(offset, last + 1, denominator), numerator)
        return np.maximum(first, 0), np.minimum(first + 1, length - 1), weight

    want = x.astype("f8")
    for axis in (1, 2):
        first, second, weight = sample(x.shape[axis])
        if mode == "NEAREST_NEIGHBOR":
            want = want.take(np.where(2 * weight >= numerator, second, first), axis)
            continue
        weight = weight.reshape(-1, *[1] * (3 - axis))
        want = want.take(first, axis) * (numerator - weight) + want.take(second, axis) * weight
    if mode == "BILINEAR":
        want = (want / numerator**2).astype("f4") if x.dtype.kind == "f" else want.astype("i4")
    else:
        want = want.astype(x.dtype)
    case = Case("resize")
    shapes = [case.shape(*sizes * 2) for sizes in ([numerator, denominator], [offset], [border])]
    case.expect(want, "resize", [case.data(x), *shapes], f"mode = {mode}")


def resizes():
    for mode, dtype in itertools.product(["BILINEAR", "NEAREST_NEIGHBOR"], ["i1", "f4"]):
        resize(integers("i1", 1, 3, 2, 2).astype(dtype), mode, 8, 2, -5, 3)
        resize(integers("i1", 1, 1, 3, 2).astype(dtype), mode, 4, 2, -1, 1)
        resize(integers("i1", 1, 1, 1, 2).astype(dtype), mode, 4, 2, -1, 1)


def convolution(name, x, weights, bias, zeros, late=False, acc_type="i32", **window):
    image, filters = x.astype("f8") - zeros[0], weights.astype("f8") - zeros[1]
    if name == "transpose_conv2d":
        (top, bottom, left, right), (down, across) = window["out_pad"], window["stride"]
        _, height, width, _ = x.shape
        rows, columns = (
            (height - 1) * down + weights.shape[1],
            (width - 1) * across + weights.shape[2],
        )
        want = np.zeros((1, rows + 8, columns + 8, len(weights)))
        for i, j in np.ndindex(weights.shape[1:3]):
            want[:, 4 + i :: down, 4 + j :: across][:, :height, :width] += (
                image @ filters[:, i, j].T
            )
        want = want[:, 4 - top : 4 + rows + bottom, 4 - left : 4 + columns + right]
    else:
        top, bottom, left, right = window["pad"]
        image = np.pad(image, [(0, 0), (top, bottom), (left, right), (0, 0)])
        kernel = weights.shape[1:3] if name == "conv2d" else weights.shape[:2]
        views = np.lib.stride_tricks.sliding_window_view(image, kernel, (1, 2))
        want = np.einsum(
            "nyxcij," + ("oijc->nyxo" if name == "conv2d" else "ijcm->nyxcm"), views, filters
        )
        want = want.reshape(*want.shape[:3], -1)
    case = Case(name)
    make = case.data if late else case.const
    points = [make(np.array([zero], a.dtype)) for zero, a in zip(zeros, (x, weights), strict=True)]
    operands = [case.data(x), case.const(weights), case.const(bias), *points]
    attributes = f"{array_attributes(**window)}, acc_type = {acc_type}"
    case.expect(want.astype(bias.dtype) + bias, name, operands, attributes)


def convolutions():
    x, zeros, bias = integers("i1", 1, 3, 4, 2), (-100, 7), integers("i2", 4).astype("i4")
    padded = {"pad": (1, 0, 2, 1), "stride": (1, 1), "dilation": (1, 1)}
    for late, side in [(False, 1), (False, 2), (True, 2)]:
        weights = integers("i1", 4, side, side, 2)
        convolution("conv2d", x, weights, bias, zeros, late, **padded)
        convolution(
            "depthwise_conv2d", x, integers("i1", side, side, 2, 2), bias, zeros, late, **padded
        )
    weights = integers("i1", 4, 3, 2, 2)
    for stride, out_pad in [
        ((1, 1), (-1, 1, 0, -1)),
        ((2, 3), (-2, 1, 1, -1)),
        ((2, 2), (0, 0, 0, 0)),
    ]:
        convolution("transpose_conv2d", x, weights, bias[:1], zeros, stride=stride, out_pad=out_pad)

    # In f16 these sums would stop growing at 2048.
    x = np.ones((1, 3, 3, 2), "f2")
    x[0, 0, 0] = 2048
    plain = {"acc_type": "f32", "stride": (1, 1)}
    unpadded = {"pad": (0, 0, 0, 0), "dilation": (1, 1), **plain}
    zero = np.zeros(2, "f2")
    convolution("conv2d", x, np.ones((2, 3, 3, 2), "f2"), zero, (0, 0), **unpadded)
    convolution("depthwise_conv2d", x, np.ones((3, 3, 2, 1), "f2"), zero, (0, 0), **unpadded)
    convolution(
        "transpose_conv2d", x, np.ones((2, 3, 3, 2), "f2"), zero, (0, 0), out_pad=(-2,) * 4, **plain
    )


def dynamic_sizes():
    average(integers("i1", 2, 6, 3, 5), PADDED, (-7, 100), dynamic=(1, 2))
    average(integers("i1", 2, 6, 3, 5).astype("f4"), PADDED, dynamic=(0, 1, 2, 3))

    x = integers("i4", 6, 4)

    def measure(name):
        case = Case(name)
        data = case.data(x, (0, 1))
        sizes = (case.op("dim", [data], f"axis = {i} : i32", "!tosa.shape<1>") for i in (0, 1))
        return case, data, *sizes

    def join(case, *sizes):
        return case.op("concat_shape", sizes, "", f"!tosa.shape<{len(sizes)}>")

    binary = {
        "add": 10,
        "sub": 2,
        "mul": 24,
        "max": 6,
        "min": 4,
        "mod": 2,
        "div_floor": 1,
        "div_ceil": 2,
    }
    unary = {"exp2": 64, "log2_floor": 2, "log2_ceil": 3}
    for name, times in (binary | unary).items():
        case, data, *sizes = measure(f"{name}_shape")
        size = case.op(f"{name}_shape", sizes[: 1 + (name in binary)], "", "!tosa.shape<1>")
        case.expect(
            np.tile(x, (1, times)), "tile", [data, join(case, case.shape(1), size)], "", (0, 1)
        )

    case, data, _, columns = measure("reshape")
    shape = join(case, columns, case.shape(-1), case.shape(2))
    case.expect(x.reshape(4, -1, 2), "reshape", [data, shape], "", (0, 1))
    case, data, _, columns = measure("slice")
    corner, extent = join(case, columns, case.shape(1)), case.shape(2, 3)
    case.expect(x[4:, 1:], "slice", [data, corner, extent])


if sys.argv[1:] == ["dynamic"]:
    dynamic_sizes()
else:
    for group in (extrema, averages, rescales, elementwise, chains, resizes, convolutions):
        group()
