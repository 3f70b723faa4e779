# The ops that follow a product: those that its kernel takes in, and near misses that it must not.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Callable, Sequence

from graph import Array, listed
from graph_programs import generic, widen
from nests import is_static
from program import Text, bits, commas, is_float
from swept import SweptBuffers, SweptGraph, SweptTensors


def apply(text: Text, op: str, x: str, y: str, element: str) -> str:
    floats = {"add": "addf", "mul": "mulf", "max": "maximumf", "min": "minimumf"}
    integers = {"add": "addi", "mul": "muli", "max": "maxsi", "min": "minsi"}
    return text.value(
        f"arith.{(floats if is_float(element) else integers)[op]} {x}, {y} : {element}"
    )


def map_elements(
    g: SweptGraph,
    x: Array,
    others: Sequence[tuple[Array, Sequence[int | str]]],
    body: Callable[[Text, list[str]], str],
    element: str = "",
    rounds: bool = False,
) -> Array:
    """The body takes an element of `x`, then one of each of `others`."""
    loops, element = range(len(x.shape)), element or x.element
    in_place = isinstance(g, SweptBuffers) and element == x.element and g.choose.chance(0.9)
    output = x if in_place else g.output(x.shape, element, [], is_read=False)
    exact = x.exact and not (rounds and is_float(element))
    return generic(g, [(x, loops), *others, (output, loops)], len(loops), body, exact)


def get_addend(g: SweptGraph, x: Array, element: str = "") -> tuple[Array, list[int]]:
    """A value for each column, channel or row, or for each element."""
    loops = list(range(len(x.shape)))
    dims = g.choose.pick(
        [loops[-1:], loops[-1:], loops[1:2], loops[:1], loops, loops, loops[::-1], []]
    )
    # Narrow addends leave a later rescale something other than saturation to do.
    element = element or ("i8" if x.element == "i32" and g.choose.chance(0.5) else x.element)
    return g.input(tuple(x.shape[dim] for dim in dims), element), dims


def add(g: SweptGraph, x: Array) -> Array:
    (y, dims), op = get_addend(g, x), g.choose.pick(["add", "add", "add", "mul"])

    def body(text: Text, scalars: list[str]) -> str:
        both = [scalars[0], widen(text, scalars[1], y.element, x.element)]
        first, second = g.choose.shuffled(both)
        return apply(text, op, first, second, x.element)

    return map_elements(g, x, [(y, dims)], body, rounds=op == "mul")


def clamp(g: SweptGraph, x: Array) -> Array:
    def body(text: Text, scalars: list[str]) -> str:
        value = apply(text, "max", scalars[0], text.constant(0, x.element), x.element)
        return apply(
            text, "min", value, text.constant(g.choose.pick([6, 100]), x.element), x.element
        )

    return map_elements(g, x, [], body)


def clamp_by_selects(g: SweptGraph, x: Array) -> Array:
    """As PyTorch and ONNX spell it, with any treatment of NaN and of zeros."""
    choose = g.choose

    def body(text: Text, scalars: list[str]) -> str:
        value = scalars[0]
        if choose.chance(0.3):
            value = apply(text, "add", value, text.constant(3, x.element), x.element)
        for limit in (choose.pick([0.0, 0.0, -0.0, -1.0]), 6.0)[: choose.between(1, 2)]:
            both = choose.shuffled([value, text.constant(limit, x.element)])
            predicate = choose.pick("ou") + choose.pick(["gt", "ge", "lt", "le"])
            holds = text.value(f"arith.cmpf {predicate}, {commas(both)} : {x.element}")
            value = text.value(
                f"arith.select {holds}, {commas(choose.shuffled(both))} : {x.element}"
            )
        return value

    return map_elements(g, x, [], body)


def rescale(g: SweptGraph, x: Array) -> Array:
    """Adds a bias to an i32, and requantises it for the whole tensor or for each channel."""
    choose, (y, dims) = g.choose, get_addend(g, x)
    others, element = [(y, dims)], choose.pick(["i8", "i8", "i16"])
    if is_static(y.shape) and choose.chance(0.5):
        others.append((g.constant(y.shape, "i32", range(2**30, 2**31, 2**25 + 1)), dims))
        others.append((g.constant(y.shape, "i8", range(33, 44)), dims))

    def body(text: Text, scalars: list[str]) -> str:
        value = apply(text, "add", scalars[0], widen(text, scalars[1], y.element, "i32"), "i32")
        multiplier, shift = scalars[2:-1] or (
            text.constant(choose.between(2**30, 2**31 - 1), "i32"),
            text.constant(choose.between(33, 43), "i8"),
        )
        mode = choose.pick(["SINGLE_ROUND", "DOUBLE_ROUND"])
        value = text.value(
            f"tosa.apply_scale {value}, {multiplier}, {shift} {{rounding_mode = {mode}}} "
            ": (i32, i32, i8) -> i32"
        )
        limit = 2 ** (bits(element) - 1)
        for op, number in (("add", choose.pick([0, -128, 9])), ("max", -limit), ("min", limit - 1)):
            value = apply(text, op, value, text.constant(number, "i32"), "i32")
        return text.value(f"arith.trunci {value} : i32 to {element}")

    return map_elements(g, x, others, body, element)


def activate(g: SweptGraph, x: Array) -> Array:
    def body(text: Text, scalars: list[str]) -> str:
        value = scalars[0]
        if g.choose.chance(0.5):
            value = text.value(f"arith.divf {value}, {text.constant(1.4375, 'f32')} : f32")
        return text.value(f"math.{g.choose.pick(['tanh', 'erf'])} {value} : f32")

    return map_elements(g, x, [], body, rounds=True)


def transpose(g: SweptGraph, x: Array, order: Sequence[int] = ()) -> Array:
    loops = list(range(len(x.shape)))
    channels_first = [*loops[:1], *loops[1:][-1:], *loops[1:-1]]
    order = order or g.choose.pick([g.choose.shuffled(loops), channels_first])
    output = g.output(tuple(x.shape[d] for d in order), x.element, [x], is_read=False)
    if not loops or g.choose.chance(0.3):
        return generic(g, [(x, loops), (output, order)], len(order), lambda _, s: s[0], x.exact)
    op = f"linalg.transpose ins({listed([x])}) outs({listed([output])}) permutation = {list(order)}"
    return g.apply(lambda _: op, output, x.exact)


def mask(g: SweptGraph, x: Array) -> Array:
    loops = range(len(x.shape))

    def body(text: Text, s: list[str]) -> str:
        other = text.constant(-1, x.element)
        return text.value(f"arith.select {s[1]}, {s[0]}, {other} : {x.element}")

    return map_elements(g, x, [(g.argument(x.shape, "i1"), loops)], body)


def add_position(g: SweptGraph, x: Array) -> Array:
    def body(text: Text, scalars: list[str]) -> str:
        index = text.value(f"linalg.index {len(x.shape) - 1} : index")
        number = text.value(f"arith.index_cast {index} : index to i8")
        return apply(text, "add", scalars[0], widen(text, number, "i8", x.element), x.element)

    return map_elements(g, x, [], body) if x.shape else x


def repeat(g: SweptGraph, x: Array) -> Array:
    """Each sum has several uses in an op with one more loop, unless that has one trip."""
    loops, size = range(len(x.shape) + 1), g.choose.pick([1, 1, 2])
    dims = [0 if n == 1 and is_static([n]) and g.choose.chance(0.5) else 1 for n in x.shape]
    indices: list[int | str] = [d if used else "0" for d, used in enumerate(dims)]
    output = g.output((*x.shape, size), x.element, [], is_read=True)
    operands = [(x, indices), (output, loops)]
    return generic(
        g, operands, len(loops), lambda t, s: apply(t, "add", s[0], s[1], x.element), x.exact
    )


def keep(g: SweptGraph, x: Array) -> Array:
    """The sums are a result too."""
    g.values.append(x)
    return x


def merge_channels(g: SweptTensors, x: Array) -> Array:
    """As front ends do after a convolution with groups or a depth multiplier."""
    *outer, groups, filters = x.shape
    merged = g.array(g.text.name(), (*outer, groups * filters), x.element, x.exact)
    parts = [[0], [1], [2], [3, 4]]
    g.text.add(
        f"{merged.name} = tensor.collapse_shape {x.name} {parts} : {x.type} into {merged.type}"
    )
    return merged


def add_epilogue(g: SweptGraph, x: Array) -> Array:
    common: list[Callable[[SweptGraph, Array], Array]] = [add, add, add, clamp, transpose]
    common += {"i32": [rescale] * 4, "f32": [activate]}.get(x.element, [])
    common += [clamp_by_selects] * is_float(x.element)
    epilogue = g.choose.pick([*common * 3, mask, add_position, repeat, keep])
    return (g.choose.wish("epilogue", epilogue) if g.choose.chance(0.5) else epilogue)(g, x)
