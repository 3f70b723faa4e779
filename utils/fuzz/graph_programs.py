# Graphs of linalg ops with random maps, types, strides and padding.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from collections.abc import Callable, Sequence

from graph import MOST_ELEMENTS, Array, Graph, MemRefGraph, Shape, TensorGraph, listed
from program import (
    Choices,
    Program,
    Text,
    affine_map,
    binary_ops,
    commas,
    comparisons,
    conversions,
    is_float,
    pick_target,
    reductions,
)

ELEMENTS = ["f32", "f32", "f32", "i32", "i8", "i8", "i16", "f16", "bf16", "f64", "i64"]
# The type in which sums of each type are made.
SUMS = {"i8": "i32", "i16": "i32", "f16": "f32", "bf16": "f32"}
Body = Callable[[Text, list[str]], str]


def generic(
    g: Graph,
    operands: Sequence[tuple[Array, Sequence[int | str]]],
    rank: int,
    body: Body,
    exact: bool,
) -> Array:
    """The last operand is the output. Each comes with its indices: loops, or text over them."""
    *inputs, output = (value for value, _ in operands)
    maps = commas(affine_map(rank, dims) for _, dims in operands)
    kinds = commas('"parallel"' if d in operands[-1][1] else '"reduction"' for d in range(rank))
    text = Text(g.text.names)
    scalars = [text.name() for _ in operands]
    text.add(f"linalg.yield {body(text, scalars)} : {output.element}")
    block = commas(
        f"{name}: {value.element}" for name, (value, _) in zip(scalars, operands, strict=True)
    )
    op = (
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
        f"ins({listed(inputs)}) outs({listed([output])}) {{\n  ^bb0({block}):\n"
        + "".join(f"    {line}\n" for line in text.lines)
        + "  }"
    )
    return g.apply(lambda result: op + result, output, exact)


def named(g: Graph, head: str, inputs: Sequence[Array], output: Array, rounds: bool) -> Array:
    op = f"linalg.{head} ins({listed(inputs)}) outs({listed([output])})"
    exact = g.stays_exact(output.element, rounds, [*inputs, output])
    return g.apply(lambda result: op + result, output, exact)


def project(shape: Shape, dims: Sequence[int]) -> Shape:
    return tuple(shape[dim] for dim in dims)


def some_order(g: Graph, dims: Sequence[int]) -> list[int]:
    return g.choose.shuffled(dims) if g.choose.chance(0.25) else list(dims)


def elementwise(g: Graph) -> Array:
    choose, x = g.choose, g.any()
    loops, element = range(len(x.shape)), x.element
    operands: list[tuple[Array, Sequence[int]]] = [(x, loops)]
    for _ in range(choose.between(0, 2)):
        broadcasts = choose.chance(0.4)
        dims = some_order(g, [dim for dim in loops if not (broadcasts and choose.chance(0.5))])
        operands.append((g.operand(project(x.shape, dims), element), dims))
    inputs = [value for value, _ in operands]
    ops = [choose.pick(binary_ops(element)) for _ in range(choose.between(1, 3))]
    exact = g.stays_exact(element, "mulf" in ops, inputs)
    # A last bit can decide a comparison or a rounding, and grows in a wider type.
    target = choose.pick(g.elements)
    casts = conversions(element, target) if exact and choose.chance(0.4) else []
    result_element = target if casts else element

    def body(text: Text, scalars: list[str]) -> str:
        others = [*scalars[:-1], text.constant(choose.pick([0, 2, -3]), element)]
        if not is_float(element) and choose.chance(0.15):
            index = text.value(f"linalg.index {choose.pick(loops)} : index")
            others.append(text.value(f"arith.index_cast {index} : index to {element}"))
        result = scalars[0]
        for op in ops:
            result = text.value(f"arith.{op} {result}, {choose.pick(others)} : {element}")
        if exact and choose.chance(0.25):
            test = f"arith.{choose.pick(comparisons(element))} {result}, {choose.pick(others)}"
            chosen = f"{text.value(f'{test} : {element}')}, {result}, {choose.pick(others)}"
            result = text.value(f"arith.select {chosen} : {element}")
        if casts:
            result = text.value(f"arith.{choose.pick(casts)} {result} : {element} to {target}")
        return result

    dims = some_order(g, loops)
    output = g.output(project(x.shape, dims), result_element, inputs, is_read=False)
    return generic(g, [*operands, (output, dims)], len(loops), body, exact)


def summable(g: Graph, ranks: Sequence[int]) -> tuple[Array, str]:
    """An operand for a sum, and the type of that sum."""
    x = g.any(ranks)
    if not g.is_exact(x) and x.element in SUMS:
        x = g.input(x.shape, SUMS[x.element])
    return x, SUMS.get(x.element, x.element)


def widen(text: Text, scalar: str, narrow: str, wide: str, cast: int = 0) -> str:
    ops = conversions(narrow, wide)
    return (
        text.value(f"arith.{ops[cast % len(ops)]} {scalar} : {narrow} to {wide}") if ops else scalar
    )


def reduce(g: Graph) -> Array:
    x, element = summable(g, (1, 2, 2, 3, 4))
    loops = range(len(x.shape))
    gone = g.choose.pick(loops)
    kept = some_order(g, [dim for dim in loops if dim != gone and g.choose.chance(0.8)])
    op = g.choose.pick(list(reductions(element).values()))
    output = g.filled(project(x.shape, kept), element, [x])

    def body(text: Text, scalars: list[str]) -> str:
        term = widen(text, scalars[0], x.element, element, g.choose.between(0, 1))
        return text.value(f"arith.{op} {scalars[1]}, {term} : {element}")

    exact = g.stays_exact(element, op == "addf", [x, output])
    return generic(g, [(x, loops), (output, kept)], len(loops), body, exact)


def matmul(g: Graph) -> Array:
    x, element = summable(g, (2, 2, 3))
    *batch, m, k = x.shape
    n = g.size(MOST_ELEMENTS // (math.prod(batch) * max(m, k)))
    if not batch and g.choose.chance(0.2):
        y, name, shape = g.operand((k,), x.element), "matvec", [m]
    else:
        y, shape = g.operand((*batch, k, n), x.element), [*batch, m, n]
        name = "batch_matmul" if batch else "matmul"
    if not y.exact and y.element in SUMS:
        y = g.input(y.shape, y.element)
    return named(g, name, [x, y], g.filled(tuple(shape), element, [x, y]), rounds=True)


def contract(g: Graph) -> Array:
    """A sum of products with its dimensions in any role and order."""
    choose = g.choose
    x, element = summable(g, (1, 2, 2, 3))
    roles = choose.shuffled(["k", *(choose.pick("mmbk") for _ in x.shape[1:])])
    sizes, roles = (*x.shape, g.size(4 * MOST_ELEMENTS // math.prod(x.shape))), [*roles, "n"]
    right, kept = (
        some_order(g, [dim for dim, role in enumerate(roles) if role in wanted])
        for wanted in ("bkn", "bmn")
    )
    y = g.input(project(sizes, right), x.element)
    output = g.filled(project(sizes, kept), element, [x, y])
    suffix = "f" if is_float(element) else "i"

    def body(text: Text, scalars: list[str]) -> str:
        factors = [widen(text, s, x.element, element, choose.between(0, 1)) for s in scalars[:2]]
        product = text.value(f"arith.mul{suffix} {commas(factors)} : {element}")
        return text.value(f"arith.add{suffix} {scalars[2]}, {product} : {element}")

    operands = [(x, range(len(x.shape))), (y, right), (output, kept)]
    return generic(g, operands, len(sizes), body, g.stays_exact(element, True, []))


def window(g: Graph) -> Array:
    choose = g.choose
    x, element = summable(g, (4,))
    kind = choose.pick(["conv", "nchw", "depthwise", "max", "sum"])
    if isinstance(g, TensorGraph) and choose.chance(0.5):
        x = pad_dims(g, x, (2, 3) if kind == "nchw" else (1, 2))
    batch, channels, *extent = project(x.shape, (0, 1, 2, 3) if kind == "nchw" else (0, 3, 1, 2))
    strides, dilations = ([choose.pick([1, 1, 2]) for _ in extent] for _ in "sd")
    taps = [
        choose.between(1, min(3, (n - 1) // d + 1)) for n, d in zip(extent, dilations, strict=True)
    ]
    places = [
        (n - (t - 1) * d - 1) // s + 1
        for n, t, d, s in zip(extent, taps, dilations, strides, strict=True)
    ]
    filters = g.size(
        2 * MOST_ELEMENTS // max(batch * math.prod(places), channels * math.prod(taps))
    )
    name, weights, shape = {
        "conv": ("conv_2d_nhwc_hwcf", (*taps, channels, filters), (batch, *places, filters)),
        "nchw": ("conv_2d_nchw_fchw", (filters, channels, *taps), (batch, filters, *places)),
        "depthwise": ("depthwise_conv_2d_nhwc_hwc", (*taps, channels), (batch, *places, channels)),
        "max": ("pooling_nhwc_max", tuple(taps), (batch, *places, channels)),
        "sum": ("pooling_nhwc_sum", tuple(taps), (batch, *places, channels)),
    }[kind]
    inputs = [x, g.input(weights, x.element)]
    head = (
        f"{name} {{strides = dense<[{commas(strides)}]> : tensor<2xi64>, "
        f"dilations = dense<[{commas(dilations)}]> : tensor<2xi64>}}"
    )
    output = g.filled(shape, x.element if kind == "max" else element, inputs)
    return named(g, head, inputs, output, rounds=kind != "max")


def transpose(g: Graph) -> Array:
    x = g.any((2, 2, 3, 4))
    order = g.choose.shuffled(range(len(x.shape)))
    output = g.output(project(x.shape, order), x.element, [x], is_read=False)
    op = f"linalg.transpose ins({listed([x])}) outs({listed([output])}) permutation = {order}"
    return g.apply(lambda _: op, output, g.is_exact(x))


def pad(g: TensorGraph) -> Array:
    x = g.any()
    return pad_dims(g, x, range(len(x.shape)))


def pad_dims(g: TensorGraph, x: Array, dims: Sequence[int]) -> Array:
    low, high = (
        [g.choose.pick([0, 0, 1, 2]) * (dim in dims) for dim in range(len(x.shape))] for _ in "lh"
    )
    return pad_by(g, x, low, high)


def pad_by(g: Graph, x: Array, low: list[int], high: list[int]) -> Array:
    shape = tuple(map(sum, zip(x.shape, low, high, strict=True)))
    filler = g.text.constant(g.choose.pick([0, 0, -1]), x.element)
    indices = commas(f"{g.text.name()}: index" for _ in shape)
    name = g.text.value(
        f"tensor.pad {x.name} low{low} high{high} {{\n  ^bb0({indices}):\n"
        f"    tensor.yield {filler} : {x.element}\n  }} : {x.type} to "
        + g.array("", shape, x.element).type
    )
    return g.array(name, shape, x.element, x.exact)


def cut(g: TensorGraph) -> Array:
    """Takes a strided slice, and may put another in its place."""
    x, choose = g.any(), g.choose
    offsets = [choose.pick([0, choose.between(0, size // 2)]) for size in x.shape]
    strides = [choose.pick([1, 1, 1, 2]) for _ in x.shape]
    shape = tuple((n - o - 1) // s + 1 for n, o, s in zip(x.shape, offsets, strides, strict=True))
    where = f"{offsets} [{commas(map(g.get_size, shape))}] {strides}"
    part = g.array("", shape, x.element).type
    if choose.chance(0.6):
        name = g.text.value(f"tensor.extract_slice {x.name}{where} : {x.type} to {part}")
        return g.array(name, shape, x.element, x.exact)
    y = g.operand(shape, x.element)
    name = g.text.value(f"tensor.insert_slice {y.name} into {x.name}{where} : {part} into {x.type}")
    return g.array(name, x.shape, x.element, x.exact and y.exact)


def collapse(g: TensorGraph) -> Array:
    x = g.any((2, 3, 4))
    at = g.choose.between(0, len(x.shape) - 2)
    groups = [[dim] for dim in range(len(x.shape))]
    groups[at : at + 2] = [[at, at + 1]]
    shape = tuple(math.prod(project(x.shape, group)) for group in groups)
    type = g.array("", shape, x.element).type
    name = g.text.value(f"tensor.collapse_shape {x.name} {groups} : {x.type} into {type}")
    return g.array(name, shape, x.element, x.exact)


OPS = [elementwise] * 5 + [reduce, matmul] * 2 + [contract, window, transpose]


def pick_elements(choose: Choices, options: Sequence[str]) -> list[str]:
    return [choose.pick(options) for _ in range(choose.between(1, 2))]


def finish(g: Graph, flags: list[str]) -> Program:
    text, sizes = g.finish()
    if g.strict or all(map(g.is_exact, g.values)):
        flags += ["--data=extreme", "--tolerance=0"]
    return Program(text, flags + sizes + ["--strict-fp"] * g.strict)


def generate_on_tensors(choose: Choices) -> Program:
    _, flags = pick_target(choose)
    dynamic = choose.chance(0.3)
    g = TensorGraph(choose, pick_elements(choose, ELEMENTS), choose.chance(0.2), dynamic)
    ops: list[Callable[[TensorGraph], Array]] = [*OPS, pad, cut, collapse]
    for _ in choose.steps(1, 8):
        g.values.append(choose.pick(ops)(g))
    return finish(g, flags)


def generate_on_memrefs(choose: Choices) -> Program:
    _, flags = pick_target(choose)
    g = MemRefGraph(choose, pick_elements(choose, ELEMENTS), choose.chance(0.2))
    for _ in choose.steps(2, 6):
        g.values.append(choose.pick(OPS)(g))
    return finish(g, flags)
