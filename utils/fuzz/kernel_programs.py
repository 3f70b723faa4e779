# One large op, with what its kernel takes in: padding, weights, zero points and a finish.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re

from graph import Array, Graph, MemRefGraph, TensorGraph, listed
from graph_programs import generic, named, pad_by, widen
from nests import NESTS, Nest
from program import (
    Choices,
    Program,
    Text,
    affine_map,
    bits,
    commas,
    has_sme,
    is_float,
    is_m_profile,
    pick_target,
    reductions,
)

# The types of the factors and of their sum.
TYPES = [
    *[("f32", "f32"), ("i8", "i32")] * 4,
    *[("f16", "f32"), ("bf16", "f32"), ("i16", "i32")] * 2,
    *[("f64", "f64"), ("f16", "f16"), ("i16", "i64"), ("i32", "i32"), ("i8", "i16")],
]
# Longer sums of extreme data are nearly all NaN, and longer ones in f16 lose too many bits.
SHORT_SUM = 32
INTEGER_OPS, FLOAT_OPS = ("addi", "maxsi", "minsi"), ("addf", "maximumf", "minimumf")


def get_image(g: Graph, nest: Nest, element: str) -> Array:
    """The first operand, which a window may find padded."""
    indices, choose = nest.operands[0], g.choose
    shape = nest.shape(indices)
    if not isinstance(g, TensorGraph) or not nest.attributes or choose.chance(0.5):
        return g.argument(shape, element)
    low, high = (
        [
            min(choose.pick([0, 1, 1, 1, 2, 3]), (size - 1) // 2) * ("+" in index)
            for size, index in zip(shape, indices, strict=True)
        ]
        for _ in "lh"
    )
    inner = tuple(size - a - b for size, a, b in zip(shape, low, high, strict=True))
    return pad_by(g, g.argument(inner, element), low, high)


def get_weights(g: Graph, nest: Nest, element: str) -> Array:
    """The second operand: an argument, a constant, or codes that are scaled."""
    shape, choose = nest.shape(nest.operands[1]), g.choose
    if not isinstance(g, TensorGraph) or g.dynamic:
        return g.argument(shape, element)
    make = choose.pick([g.constant, g.constant, g.argument])
    if element != "f32" or len(shape) != 2 or nest.attributes or choose.chance(0.7):
        return make(shape, element)
    codes, along = make(shape, choose.pick(["i4", "i4", "i8"])), choose.between(0, 1)
    scales = make((shape[along],), element)

    def body(text: Text, scalars: list[str]) -> str:
        code = widen(text, scalars[0], codes.element, element, choose.between(0, 1))
        return text.value(f"arith.mulf {code}, {scalars[1]} : {element}")

    output = g.output(shape, element, [], is_read=False)
    operands = [(codes, [0, 1]), (scales, [along]), (output, [0, 1])]
    return generic(g, operands, 2, body, exact=True)


def get_dims(nest: Nest) -> list[list[int | str]]:
    loops = list(nest.sizes)

    def rename(index: str) -> int | str:
        if index in loops:
            return loops.index(index)
        return re.sub("[a-z]", lambda loop: f"d{loops.index(loop[0])}", index)

    return [list(map(rename, indices)) for indices in nest.operands]


def add_named(g: Graph, nest: Nest, inputs: list[Array], output: Array) -> Array:
    if nest.has_zero_points():
        points = (g.text.constant(g.choose.pick([0, 0, -128, 3, 127]), "i32") for _ in "lr")
        inputs = inputs + [Array(point, (), "i32", "i32") for point in points]
    return named(g, nest.name + nest.attributes, inputs, output, rounds=not nest.selects())


def add_sum(g: Graph, nest: Nest, inputs: list[Array], output: Array) -> Array:
    choose, element, dims = g.choose, output.element, get_dims(nest)
    if len(inputs) == 2 and dims[0] != dims[1] and not nest.name and choose.chance(0.3):
        maps = commas(affine_map(len(nest.sizes), each) for each in dims)
        return named(g, f"contract indexing_maps = [{maps}]", inputs, output, rounds=True)
    suffix = "f" if is_float(element) else "i"
    others = list(reductions(element).values()) if len(inputs) == 1 else [f"sub{suffix}"]
    op = choose.pick(others) if choose.chance(0.5 / len(inputs) ** 2) else f"add{suffix}"

    def body(text: Text, scalars: list[str]) -> str:
        term, *rest = (
            widen(text, scalar, x.element, element, choose.between(0, 1))
            for scalar, x in zip(scalars[:-1], inputs, strict=True)
        )
        for factor in rest:
            term = text.value(f"arith.mul{suffix} {term}, {factor} : {element}")
        return text.value(f"arith.{op} {scalars[-1]}, {term} : {element}")

    operands = list(zip([*inputs, output], dims, strict=True))
    return generic(g, operands, len(nest.sizes), body, g.stays_exact(element, True, []))


def add_transposition(g: Graph, nest: Nest, x: Array) -> Array:
    source, order = get_dims(nest)
    output = g.output(nest.shape(nest.operands[1]), x.element, [x], is_read=False)
    if g.choose.chance(0.3):
        return generic(g, [(x, source), (output, order)], len(order), lambda _, s: s[0], True)
    op = f"linalg.transpose ins({listed([x])}) outs({listed([output])}) permutation = {order}"
    return g.apply(lambda _: op, output, exact=True)


def add_finish(g: Graph, x: Array) -> Array:
    """A bias, a residual, an activation or a requantisation."""
    choose, element, loops = g.choose, x.element, list(range(len(x.shape)))
    dims = choose.pick([loops[-1:], loops[-1:], loops[1:2], loops])
    kind = choose.pick(["add", "add", "clamp"] + ["rescale"] * 3 * (element == "i32"))
    shape = tuple(x.shape[dim] for dim in dims)
    # Narrow addends leave a later rescale something other than saturation to do.
    y = g.input(shape, "i8" if element == "i32" and choose.chance(0.7) else element)
    result_element = choose.pick(["i8", "i8", "i16"]) if kind == "rescale" else element
    add, least, most = FLOAT_OPS if is_float(element) else INTEGER_OPS

    def body(text: Text, scalars: list[str]) -> str:
        def apply(op: str, value: str, number: int) -> str:
            return text.value(f"arith.{op} {value}, {text.constant(number, element)} : {element}")

        if kind == "clamp":
            return apply(most, apply(least, scalars[0], 0), choose.pick([6, 100]))
        value = widen(text, scalars[1], y.element, element)
        value = text.value(f"arith.{add} {scalars[0]}, {value} : {element}")
        if kind == "add":
            return value
        multiplier = text.constant(choose.between(2**30, 2**31 - 1), "i32")
        shift = text.constant(choose.between(33, 43), "i8")
        mode = choose.pick(["SINGLE_ROUND", "DOUBLE_ROUND"])
        value = text.value(
            f"tosa.apply_scale {value}, {multiplier}, {shift} {{rounding_mode = {mode}}} "
            ": (i32, i32, i8) -> i32"
        )
        limit = 2 ** (bits(result_element) - 1)
        value = apply(add, value, choose.pick([0, -128, 9]))
        value = apply(most, apply(least, value, -limit), limit - 1)
        return text.value(f"arith.trunci {value} : i32 to {result_element}")

    in_place = isinstance(g, MemRefGraph) and result_element == element
    if in_place and y.element == element:
        y = g.output(shape, element, [x], is_read=True)
    output = x if in_place else g.output(x.shape, result_element, [x, y], is_read=False)
    return generic(g, [(x, loops), (y, dims), (output, loops)], len(loops), body, g.is_exact(x))


def pick_types(choose: Choices, nest: Nest) -> tuple[str, str]:
    if nest.has_zero_points():
        return "i8", "i32"
    factor, total = choose.pick(TYPES)
    if nest.selects():
        return factor, factor
    return factor, "f32" if total == "f16" and nest.depth() > SHORT_SUM else total


def pick_options(choose: Choices, target: list[str]) -> list[str]:
    """Flags that lead to other kernels and other blocks."""
    options = [f"--stack-limit={choose.pick([16, 32, 64, 128]) << 10}"]
    if has_sme(target):
        options += ["--dormant-za", f"--streaming-vector-bits={target[-1].split(':')[-1]}"]
    return [option for option in options if choose.chance(0.12)]


def generate(choose: Choices) -> Program:
    cpu, flags = pick_target(choose, favours_sme=True)
    flags += pick_options(choose, flags)
    strict, form = choose.chance(0.07), choose.pick(["tensor", "tensor", "dynamic", "memref"])
    nest = choose.pick(NESTS)(choose)
    factor, total = pick_types(choose, nest)
    # M-profile has no heap for temporaries of unknown size.
    g: Graph = (
        MemRefGraph(choose, [total], strict)
        if form == "memref" or (form == "dynamic" and is_m_profile(cpu))
        else TensorGraph(choose, [total], strict, form == "dynamic")
    )

    inputs = [get_image(g, nest, factor)]
    if len(nest.operands) == 3:
        inputs.append(get_weights(g, nest, factor))
    if len(inputs) == 1 and len(nest.operands[0]) == len(nest.operands[1]):
        result = add_transposition(g, nest, inputs[0])
    else:
        output = g.filled(nest.shape(nest.operands[-1]), total, inputs)
        # A generic can also subtract its products, and mix signed and unsigned factors.
        has_twin = not nest.name.startswith("pooling") and not nest.has_zero_points()
        is_named = nest.name and not (has_twin and choose.chance(0.3))
        result = (add_named if is_named else add_sum)(g, nest, inputs, output)
    for _ in choose.steps(0, 2):
        result = add_finish(g, result)
    g.values.append(result)

    text, sizes = g.finish()
    if g.is_exact(result):
        flags += ["--data=extreme", "--tolerance=0"]
    elif total == "f16":
        flags += ["--tolerance=0.02,0.05"]
    elif nest.depth() <= SHORT_SUM and choose.chance(0.5):
        # A kernel that multiplies padding by zero makes NaN of a neighbour's infinity.
        flags += ["--data=extreme", "--tolerance=1e-4,0.02"]
    else:
        # A clamp or a cancellation can leave only results far smaller than their terms.
        scale = 256 if "itofp" in text else 1
        flags += [f"--tolerance=1e-4,{2e-6 * scale * nest.depth() ** 0.75:.1e}"]
    return Program(text, flags + sizes + ["--strict-fp"] * strict)
