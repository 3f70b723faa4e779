# The spellings of a product, a window or a reduction: its operands, its start and its body.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import weights
from graph import Array, Shape, listed
from graph_programs import generic, named, pad_by, widen
from nests import Nest, is_static
from program import Choices, Text, affine_map, commas, is_float, reductions
from swept import SweptGraph, SweptTensors

Dims = list[int | str]


@dataclass
class Operand:
    """The inputs that one side of a product needs, and how it is computed from their elements."""

    inputs: list[tuple[Array, Dims]]
    element: str
    compute: Callable[[Text, list[str]], str] = lambda _, scalars: scalars[0]


def get_dims(nest: Nest) -> list[Dims]:
    loops = list(nest.sizes)

    def rename(index: str) -> int | str:
        if index in loops:
            return loops.index(index)
        return re.sub("[a-z]", lambda loop: f"d{loops.index(loop[0])}", index)

    return [list(map(rename, indices)) for indices in nest.operands]


def get_image(g: SweptGraph, nest: Nest, element: str) -> Array:
    """The first operand, which a window may find padded."""
    indices, choose = nest.operands[0], g.choose
    shape = nest.shape(indices)
    if not isinstance(g, SweptTensors) or not nest.attributes or choose.chance(0.5):
        return (g.constant if choose.chance(0.1) else g.argument)(shape, element)
    low, high = (
        [
            min(choose.pick([0, 1, 1, 1, 2, 3]), (size - 1) // 2) * ("+" in index)
            for size, index in zip(shape, indices, strict=True)
        ]
        for _ in "lh"
    )
    inner = tuple(size + -(a + b) for size, a, b in zip(shape, low, high, strict=True))
    padded = pad_by(g, g.argument(inner, element), low, high)
    if choose.chance(0.05):
        g.values.append(padded)
    return padded


def get_weights(g: SweptGraph, nest: Nest, element: str, kind: str, in_body: bool) -> Operand:
    """The second operand. Only an op with a body of its own can decode it there."""
    choose, indices, dims = g.choose, nest.operands[1], get_dims(nest)[1]
    shape, output = nest.shape(indices), nest.operands[-1]
    on_tensors = isinstance(g, SweptTensors)
    if kind != "quantised" or nest.is_pooling() or not (on_tensors or in_body):
        make = g.argument if kind == "argument" else g.constant
        return Operand([(make(shape, element), dims)], element)

    column = max(range(len(shape)), key=lambda d: "".join(output).find(indices[d]))
    depth = max(range(len(shape)), key=lambda d: (indices[d] not in output, dims[d]))
    form = (shape, element, column, depth, choose.chance(0.6))
    if isinstance(g, SweptTensors) and is_static(shape) and choose.chance(0.25):
        return Operand([(weights.decode_groups(g, *form), dims)], element)
    decoding = weights.quantise(g, *form)
    # A loop takes its size from an operand that it indexes directly.
    if decoding.pairs is not None and indices[decoding.pairs] not in (*nest.operands[0], *output):
        if not on_tensors:
            return get_weights(g, nest, element, "constant", in_body)
        in_body = False
    if isinstance(g, SweptTensors) and not (in_body and choose.chance(0.5)):
        return Operand([(weights.decode(g, decoding), dims)], element)
    return Operand(decoding.operands(dims), element, lambda t, s: decoding.compute(t, s, dims))


def get_start(g: SweptGraph, shape: Shape, element: str) -> Array:
    """A destination that is cleared, read, constant or a broadcast bias."""
    choose = g.choose
    if isinstance(g, SweptTensors) and is_static(shape) and choose.chance(0.1):
        return g.define(f"dense<{'1.0' if is_float(element) else 1}>", shape, element)
    if len(shape) < 2 or choose.chance(0.75):
        return g.filled(shape, element, [])
    kept = choose.pick([len(shape) - 1, len(shape) - 1, 1, 0])
    bias, output = g.input((shape[kept],), element), g.output(shape, element, [], is_read=False)
    others = [d for d in range(len(shape)) if d != kept]
    op = f"linalg.broadcast ins({listed([bias])}) outs({listed([output])}) dimensions = {others}"
    return g.apply(lambda _: op, output, exact=True)


def get_invariant(g: SweptGraph, nest: Nest, element: str) -> Operand:
    """A constant, a scalar argument, or a value for each step of one of the output's loops."""
    choose, output = g.choose, nest.operands[-1]
    form = choose.pick(["constant", "constant", "scalar"] + ["array"] * bool(output))
    form = choose.wish("invariant", form)
    if form == "constant":
        number = choose.pick([0.5, -0.25] if is_float(element) else [0, -128, 3, 127])
        return Operand([], element, lambda text, _: text.constant(number, element))
    if form == "scalar" and choose.chance(0.5):
        captured = g.scalar(element).name
        return Operand([], element, lambda *_: captured)
    if form == "scalar":
        return Operand([(g.scalar(element), [])], element)
    d = choose.between(0, len(output) - 1)
    return Operand(
        [(g.input(nest.shape(output[d : d + 1]), element), [get_dims(nest)[-1][d]])], element
    )


def add_named(g: SweptGraph, nest: Nest, inputs: list[Array], output: Array) -> Array:
    choose, head = g.choose, nest.name + nest.attributes
    if nest.has_zero_points():
        for _ in "lr":
            point = g.text.constant(choose.pick([0, 0, -128, 3, 127]), "i32")
            inputs.append(g.scalar("i32") if choose.chance(0.2) else Array(point, (), "i32", "i32"))
    if not nest.name:
        head = f"contract indexing_maps = [{commas(affine_map(len(nest.sizes), d) for d in get_dims(nest))}]"
    return named(g, head, inputs, output, rounds=not nest.selects())


def convert(g: SweptGraph, text: Text, value: str, narrow: str, wide: str) -> str:
    """Signed or unsigned, and now and then by way of a third type."""
    between = {("i8", "i32"): "i16", ("i8", "f32"): "f16", ("i16", "i64"): "i32"}.get(
        (narrow, wide)
    )
    if between and g.choose.chance(0.1):
        value, narrow = convert(g, text, value, narrow, between), between
    return widen(text, value, narrow, wide, g.choose.pick([0, 0, 1]))


def pick_form(choose: Choices, element: str, sides: int) -> str:
    """What a body does. Some only look like a product."""
    if sides == 1:
        return choose.pick(["add", choose.pick(list(reductions(element).values()))])
    forms = ["sub", "scale sum", "scale operand", "abs", "square", "index", "sum on the right"]
    forms += ["fma", "negate"] if is_float(element) else ["zero points"] * 5 + ["narrow"] * 2
    forms += [] if is_float(element) else ["sub the sum", "xor", "sum twice"]
    return choose.wish("body", choose.pick(forms) if choose.chance(0.5) else "add")


def add_generic(g: SweptGraph, nest: Nest, sides: Sequence[Operand], output: Array) -> Array:
    """A body can also mix signs, subtract, scale, and do other arithmetic on its operands."""
    choose, element = g.choose, output.element
    suffix, form = "f" if is_float(element) else "i", pick_form(choose, element, len(sides))
    count = choose.between(1, 2) * (form in ("scale sum", "scale operand", "zero points"))
    narrow = form == "narrow" and {side.element for side in sides} == {"i8"}
    invariant = "i8" if form == "zero points" and choose.chance(0.5) else element
    parts = [*sides, *(get_invariant(g, nest, invariant) for _ in range(count))]

    def body(text: Text, scalars: list[str]) -> str:
        wide, given, total = "i16" if narrow else element, iter(scalars), scalars[-1]

        def apply(op: str, x: str, y: str, type: str = wide) -> str:
            return text.value(f"arith.{op}{suffix} {x}, {y} : {type}")

        values = []
        for part in parts:
            value = part.compute(text, [next(given) for _ in part.inputs])
            values.append(convert(g, text, value, part.element, wide))
        if len(values) == 1:
            op = f"add{suffix}" if form == "add" else form
            return text.value(f"arith.{op} {total}, {values[0]} : {element}")
        (x, y), others = choose.shuffled(values[:2]), values[2:]
        if form == "abs":
            x = text.value(f"math.abs{suffix} {x} : {element}")
        elif form == "square":
            x = apply("mul", x, x)
        elif form == "index":
            index = text.value(
                f"arith.index_cast {text.value('linalg.index 0 : index')} : index to i2"
            )
            x = apply("add", x, widen(text, index, "i2", element))
        elif form in ("zero points", "scale operand"):
            op = "sub" if form == "zero points" else "mul"
            x, y = apply(op, x, others[0]), apply(op, y, others[1]) if others[1:] else y
        if form == "fma":
            return text.value(f"math.fma {x}, {y}, {total} : {element}")
        term = apply("mul", x, y)
        for other in others * (form == "scale sum"):
            term = apply("mul", term, other)
        if form == "negate":
            term = text.value(f"arith.negf {term} : {element}")
        term = widen(text, term, wide, element, choose.between(0, 1))
        if form == "sum twice":
            term = apply("xor", total, term)
        op = {"sub": "sub", "sub the sum": "sub", "xor": "xor"}.get(form, "add")
        both = (term, total) if form in ("sub the sum", "sum on the right") else (total, term)
        return apply(op, *both, element)

    operands = [*(each for part in parts for each in part.inputs), (output, get_dims(nest)[-1])]
    return generic(g, operands, len(nest.sizes), body, g.stays_exact(element, True, []))


def respell(g: SweptGraph, nest: Nest, operand: Operand) -> Operand:
    """Spells an axis of one element as 0, or runs a filter backwards as a true convolution does."""
    array, dims = operand.inputs[0]
    loops, changed = list(nest.sizes), list(dims)
    for axis, (size, index) in enumerate(zip(array.shape, dims, strict=True)):
        if not is_static([size]) or g.choose.chance(0.7):
            continue
        if isinstance(index, int) and size == 1 and loops[index] in nest.operands[-1]:
            changed[axis] = "0"
        elif isinstance(index, str) and "floordiv" not in index:
            changed[axis] = f"{size - 1} - ({index})"
    return Operand([(array, changed), *operand.inputs[1:]], operand.element, operand.compute)


def add_product(g: SweptGraph, nest: Nest, types: tuple[str, str, str], kind: str) -> Array:
    """`kind` says what the weights are."""
    choose, dims = g.choose, get_dims(nest)
    left, right, total = ("i8", "i8", "i32") if nest.has_zero_points() else types
    if nest.selects():
        left = right = total = "i16" if nest.name.endswith("unsigned") and is_float(left) else left
    if nest.is_pooling() or nest.has_zero_points():
        is_named = True
    else:
        is_named = (
            len(dims) == 3 and dims[0] != dims[1] and choose.chance(0.5 if nest.name else 0.2)
        )
    is_named = choose.wish("named", is_named)
    sides = [Operand([(get_image(g, nest, left), dims[0])], left)]
    if len(dims) == 3:
        sides.append(get_weights(g, nest, right, kind, in_body=not is_named))
    output = get_start(g, nest.shape(nest.operands[-1]), total)
    if is_named:
        return add_named(g, nest, [side.inputs[0][0] for side in sides], output)
    if choose.chance(0.2):
        sides = [respell(g, nest, side) for side in sides]
    return add_generic(g, nest, sides, output)
