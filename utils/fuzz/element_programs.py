# Single ops for the loop driver: elementwise work, look-ups, reductions, searches and copies.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial

import integer_idioms
from bodies import LONG, MEDIUM, SHORT, Body, Operand, Scalar, filled, generics, pick_shape, search
from graph import Array, Graph, Shape, TensorGraph, listed
from graph_programs import pad_by, project
from program import (
    Choices,
    Program,
    binary_ops,
    bits,
    commas,
    has_sme,
    is_float,
    literal,
    pick_target,
    shaped,
)
from swept import SweptBuffers

INTEGERS = ["i8", "i8", "i16", "i32", "i32", "i64"]
FLOATS = ["f32", "f32", "f32", "f16", "bf16", "f64"]
# The types of a sum's factors, and of the sum.
SUMS = [
    *[(element, element) for element in INTEGERS + FLOATS],
    *[("i8", "i32"), ("i16", "i32"), ("i16", "i64"), ("f16", "f32"), ("bf16", "f32")] * 2,
    *[("i8", "i16"), ("i8", "i64"), ("i32", "i64"), ("f32", "f64")],
]
SAME = "func.func private @same_{0}(%x: {0}) -> {0} attributes {{no_inline}} {{ return %x : {0} }}"


class Buffers(SweptBuffers):
    """With `dynamic`, only small sizes may be known before the program runs."""

    def __init__(self, choose: Choices, strict: bool, dynamic: bool) -> None:
        super().__init__(choose, "f32", strict, [])
        self.dynamic = dynamic
        self.largest_static = choose.pick([0, 4, 32])

    def array(self, name: str, shape: Shape, element: str, exact: bool = True) -> Array:
        sizes = ("?" if self.dynamic and size > self.largest_static else size for size in shape)
        return Array(name, shape, element, shaped("memref", sizes, element), exact)

    def input(self, shape: Shape, element: str) -> Array:
        return self.argument(shape, element)


def any_shape(g: Graph) -> Shape:
    """Often many short rows, which the driver joins or interleaves."""
    if g.choose.chance(0.2):
        return g.choose.pick(LONG), g.choose.pick([2, 3, 4, 5, 6, 12])
    return pick_shape(g.choose, g.choose.pick([1, 2, 2, 2, 3, 3]))


def new_output(g: Graph, shape: Shape, element: str) -> Operand:
    loops = list(range(len(shape)))
    dims = g.choose.shuffled(loops) if g.choose.chance(0.15) else loops
    return g.output(project(shape, dims), element, [], is_read=False), dims


def some_input(g: Graph, shape: Shape, element: str) -> Operand:
    """One that may be broadcast, transposed, reversed, strided or repeated."""
    choose, loops = g.choose, list(range(len(shape)))
    kind = choose.pick(["whole"] * 4 + ["last", "some", "some", "shuffled", "spread"])
    dims = {"last": loops[-1:], "some": [d for d in loops if choose.chance(0.5)]}.get(kind, loops)
    dims = choose.shuffled(dims) if kind == "shuffled" else dims
    sizes, indices = list(project(shape, dims)), list[int | str](dims)
    if kind == "spread":
        d = choose.pick([loops[-1], choose.pick(loops)])
        indices[d], sizes[d] = choose.pick(
            [
                (f"{shape[d] - 1} - d{d}", shape[d]),
                (f"2 * d{d}", 2 * shape[d] - 1),
                (f"3 * d{d} + 1", 3 * shape[d]),
                (f"d{d} floordiv 2", (shape[d] + 1) // 2),
                (f"d{d} mod 3", 3),
            ]
        )
    return g.argument(tuple(sizes), element), indices


def load(b: Body, array: Array, indices: Sequence[Scalar]) -> Scalar:
    op = "tensor.extract" if array.type.startswith("tensor") else "memref.load"
    return Scalar(b.value(f"{op} {array.name}[{commas(indices)}] : {array.type}"), array.element)


def outside_scalar(g: Graph, element: str) -> Scalar:
    outside = Body(g.text.names)
    scalar = load(outside, g.argument((), element), [])
    g.text.lines += outside.lines
    return scalar


def idiom(g: Graph) -> list[Array]:
    choose, shape = g.choose, any_shape(g)
    narrow = choose.pick(["i8", "i8", "i16", "i16", "i32"])
    wide = choose.pick([type for type in ("i16", "i32", "i32", "i64") if bits(type) > bits(narrow)])
    result = choose.pick([narrow] * 8 + [wide, "i8", "i1", "f32", "f16", "index"])
    inputs = [some_input(g, shape, narrow) for _ in "xy"]

    def body(b: Body, scalars: list[Scalar]) -> list[Scalar]:
        value = integer_idioms.build(choose, b, scalars[:2], wide)
        if result == "i1":
            return [b.compare(choose.pick(integer_idioms.PREDICATES), value, 5)]
        if result in ("f16", "index"):
            # So that neither rounds twice, nor depends on the width of an index.
            value = b.op("andi", value, 1023)
        return [b.convert(value, result, choose.chance(0.3))]

    return generics(g, inputs, [new_output(g, shape, result)], len(shape), body, exact=True)


def from_indices(choose: Choices, b: Body, rank: int) -> Scalar:
    """An index that is not negative, and often moves evenly from lane to lane."""
    index = b.index(choose.pick([rank - 1, choose.between(0, rank - 1)]))
    other = b.index(choose.between(0, rank - 1))
    kind = choose.pick(["plain", "plain", "affine", "addi", "muli", "subi", "scaled"])
    if kind == "affine":
        spelled = f"affine.apply affine_map<(i, j) -> (2 * i + j)>({index}, {other})"
        return Scalar(b.value(spelled), "index")
    if kind == "subi":
        return b.op("subi", b.number(LONG[-1], "index"), index)
    if kind == "scaled":
        return b.op("muli", index, 3)
    return index if kind == "plain" else b.op(kind, index, other)


def branch(b: Body, condition: Scalar, arms: Sequence[Callable[[], Scalar]], type: str) -> Scalar:
    result = Scalar(b.name(), type)
    for head, arm in zip([f"{result} = scf.if {condition} -> {type}", "else"], arms, strict=True):
        with b.region(head):
            b.add(f"scf.yield {arm()} : {type}")
    return result


def call(g: Graph, b: Body, x: Scalar) -> Scalar:
    """The driver leaves a body with a call to scalar loops."""
    if not isinstance(g, Buffers):
        return x
    if SAME.format(x.type) not in g.globals:
        g.globals.append(SAME.format(x.type))
    return Scalar(b.value(f"func.call @same_{x.type}({x}) : ({x.type}) -> {x.type}"), x.type)


def expression(g: Graph) -> list[Array]:
    choose, shape = g.choose, any_shape(g)
    element = choose.pick(INTEGERS + FLOATS + FLOATS)
    floats, rank = is_float(element), len(shape)
    inputs = [some_input(g, shape, element) for _ in range(choose.between(1, 3))]
    kinds = ["plain"] * 3 + ["index", "branch", "divide", "function", "assert", "mixed", "call"]
    steps = [choose.pick(kinds) for _ in range(choose.between(1, 3))]
    other = choose.pick(["i1", "i1", "index", "i8", "i32", "i4", "i24"])
    if "mixed" in steps:
        inputs.append(some_input(g, shape, other))
    shared = outside_scalar(g, element)
    rounds = floats and (not g.strict or "function" in steps)
    extra = choose.pick([""] * 6 + [element, "i1", "index"])

    def step(b: Body, kind: str, x: Scalar, y: Scalar, scalars: list[Scalar]) -> Scalar:
        limit = choose.pick([shared, b.number(0, element)])
        test = b.compare("olt" if floats else "slt", scalars[0], limit)
        if kind == "index":
            count = b.convert(from_indices(choose, b, rank), choose.pick(["i8", "i16", "i32"]))
            y = b.convert(b.op("andi", count, 7) if floats else count, element)
        elif kind == "mixed":
            count = b.convert(scalars[len(inputs) - 1], "i32", choose.chance(0.5))
            y = b.convert(b.op("andi", count, 7) if floats else count, element)
        elif kind == "branch":
            op = choose.pick(binary_ops(element))
            return branch(b, test, [lambda: b.op(op, x, y), lambda: y], element)
        elif kind == "divide" and floats:
            flags = choose.pick(["", "" if g.strict else " fastmath<arcp>"])
            return b.op("divf" + flags, x, b.op("addf", b.op("math.absf", y), 1))
        elif kind == "divide":
            op = choose.pick(["divsi", "divui", "remsi", "remui", "floordivsi"])
            return b.op(op, x, b.op("addi", b.op("andi", y, 15), 1))
        elif kind == "function" and floats:
            return b.op(choose.pick(["math.tanh", "math.sin", "math.erf", "math.atan"]), x)
        elif kind == "function":
            return b.op(choose.pick(["math.ctpop", "math.ctlz"]), x)
        elif kind == "assert":
            b.add(f'cf.assert {b.op("ori", test, b.compare("sge", b.index(0), 0))}, "holds"')
        elif kind == "call":
            return call(g, b, x)
        return b.op(choose.pick(binary_ops(element)), x, y)

    def body(b: Body, scalars: list[Scalar]) -> list[Scalar]:
        others = [x for x in scalars[: len(inputs)] if x.type == element]
        x = others[0]
        for kind in steps:
            x = step(b, kind, x, choose.pick([others[-1], *others, shared]), scalars)
        if extra == "i1":
            return [x, b.compare("ogt" if floats else "sgt", others[0], shared)]
        return [x, from_indices(choose, b, rank) if extra == "index" else x][: 1 + bool(extra)]

    outputs = [new_output(g, shape, type) for type in (element, extra) if type]
    return generics(g, inputs, outputs, rank, body, exact=not rounds)


def look_up(g: Graph) -> list[Array]:
    choose, shape = g.choose, any_shape(g)
    element, key = choose.pick(["i8"] * 4 + INTEGERS + FLOATS + ["i1"]), choose.pick(INTEGERS)
    sizes = [choose.pick([5, 64, 100, 128, 192, 256, 256, 300, 70000])]
    if choose.chance(0.3):
        sizes = [choose.pick([3, 16, 40]), choose.pick([2, 16, 67])]
    follows = [choose.chance(0.35) for _ in sizes]
    # A last index that follows the loops needs a table that reaches as far.
    evenly = follows[-1] and choose.chance(0.7)
    stride, flips = choose.pick([1, 1, 2, 3, 40]), choose.chance(0.2)
    if evenly:
        sizes[-1] = stride * shape[-1]
    table = g.argument(tuple(sizes), element)

    def get_index(b: Body, code: Scalar, dim: int) -> Scalar:
        if evenly and dim == len(sizes) - 1:
            index = b.op("muli", b.index(len(shape) - 1), stride)
            return b.op("subi", b.number(sizes[dim] - 1, "index"), index) if flips else index
        if follows[dim]:
            return b.op("remui", from_indices(choose, b, len(shape)), sizes[dim])
        if code.type == "i8" and sizes[dim] >= 256:
            if choose.chance(0.5):
                return b.convert(code, "index", unsigned=True)
            return b.op("addi", b.convert(code, "index"), 128)
        if sizes[dim] >= 128 or choose.chance(0.3):
            code = b.convert(code, "i32")
        inside = b.op("andi", code, (1 << (sizes[dim].bit_length() - 1)) - 1)
        return b.convert(inside, "index", choose.chance(0.5))

    def body(b: Body, scalars: list[Scalar]) -> list[Scalar]:
        indices = [get_index(b, scalars[0], dim) for dim in range(len(sizes))]
        if not choose.chance(0.08):
            return [load(b, table, indices)]
        arms = [lambda: load(b, table, indices), lambda: b.number(0, element)]
        return [branch(b, b.compare("sgt", scalars[0], 0), arms, element)]

    inputs = [some_input(g, shape, key)]
    return generics(g, inputs, [new_output(g, shape, element)], len(shape), body, exact=True)


def pick_kept(g: Graph, rank: int) -> list[int]:
    gone = g.choose.pick([rank - 1, g.choose.between(0, rank - 1)])
    kept = [loop for loop in range(rank) if loop != gone and g.choose.chance(0.8)]
    return g.choose.shuffled(kept) if g.choose.chance(0.15) else kept


def total(g: Graph) -> list[Array]:
    """Sums that dot products, or SME, may take."""
    choose = g.choose
    term = choose.pick(["element", "product", "product", "square", "difference", "fused"])
    factor, element = choose.pick(SUMS + [("f32", "f32")] * 30 * (term == "difference"))
    shape = pick_shape(choose, choose.pick([1, 2, 2, 2, 3]), 60000)
    if choose.chance(0.5):
        shape = (choose.pick([*SHORT, 8, 17, 33]), choose.pick([256, 300, 1031, 2100, 5000]))
        shape = choose.pick([shape, shape, (2, *shape), (shape[0], 3, shape[1])])
    floats, loops = is_float(element), range(len(shape))
    add, subtract, multiply = (op + "fi"[not floats] for op in ("add", "sub", "mul"))
    inputs: list[Operand] = [(g.argument(shape, factor), loops) for _ in "xy"]
    if choose.chance(0.15):
        inputs[1] = some_input(g, shape, factor)

    def body(b: Body, scalars: list[Scalar]) -> list[Scalar]:
        # An integer product may be exact in a type narrower than the sum's.
        middle = element if floats or choose.chance(0.7) else f"i{min(2 * bits(factor), 64)}"
        unsigned = choose.chance(0.35)
        x, y = (b.convert(s, middle, unsigned != choose.chance(0.2)) for s in scalars[:2])
        if term == "fused" and floats:
            return [b.op("math.fma", x, y, scalars[2])]
        if term == "difference":
            x = b.op(subtract, x, y)
        if term != "element":
            x = b.op(multiply, x, y if term in ("product", "fused") else x)
        return [b.op(add, scalars[2], b.convert(x, element))]

    kept = pick_kept(g, len(shape))
    output = g.filled(project(shape, kept), element, [])
    return generics(g, inputs, [(output, kept)], len(shape), body, g.strict or not floats)


def fold(g: Graph) -> list[Array]:
    """Reductions of every kind, some of which cannot be reordered."""
    choose, shape = g.choose, any_shape(g)
    element = choose.pick(INTEGERS + FLOATS + FLOATS)
    floats, loops = is_float(element), range(len(shape))
    kept = pick_kept(g, len(shape))
    inputs = [(g.argument(shape, element), loops), some_input(g, shape, element)]
    if choose.chance(0.1):
        inputs[1] = Array(outside_scalar(g, element).name, (), element, element), []
    types = [choose.pick([element] * 6 + ["i1", "index"]) for _ in range(choose.pick([1, 1, 2]))]
    stores = choose.chance(0.2)

    def update(b: Body, x: Scalar, y: Scalar, old: Scalar) -> Scalar:
        test = b.compare("ogt" if floats else "sgt", x, y)
        if old.type != element:
            op = choose.pick(["addi", "ori", "xori", "andi"] if old.type == "i1" else ["addi"])
            return b.op(op, old, b.convert(test, old.type, unsigned=True))
        op = choose.pick([*binary_ops(element), *(["addf"] * 3 if floats else ["ori", "maxui"])])
        if op == "mulf":
            x = b.op("math.copysign", b.number(1, element), x)
        kind = choose.pick(["plain"] * 4 + ["if", "twice", "mixed", "rounds", "call", "feeds"])
        if kind == "rounds" and floats and bits(element) == 16:
            return b.convert(b.op(op, b.convert(old, "f32"), b.convert(x, "f32")), element)
        operands = (old, call(g, b, x) if kind == "call" else x)
        new = b.op(op, *(operands[::-1] if choose.chance(0.3) else operands))
        if kind == "if":
            return b.select(test, *choose.shuffled([new, old]))
        if kind == "twice" and op != "mulf":
            return b.op(op, new, y)
        if kind == "mixed":
            return b.op("minimumf" if floats else "xori", new, y)
        if kind == "feeds" and not floats:
            return b.select(b.compare("slt", old, y), new, x)
        return new

    def body(b: Body, scalars: list[Scalar]) -> list[Scalar]:
        x, y, *olds = scalars
        if choose.chance(0.15):
            x = b.select(b.compare("eq", b.op("andi", b.index(loops[-1]), 1), 0), x, y)
        results = [update(b, x, y, old) for old in olds[: len(types)]]
        return [*results, *[results[0] if scans else x] * stores]

    outputs: list[Operand] = [
        (filled(g, project(shape, kept), type, "1"), kept)
        if type == "index"
        else (g.argument(project(shape, kept), type), kept)
        for type in types
    ]
    scans = types[0] == element and len(kept) == len(shape) - 1 and choose.chance(0.4)
    if stores:
        outputs.append((g.output(shape, element, [], is_read=False), loops))
    return generics(g, inputs, outputs, len(shape), body, g.strict or not floats)


def find_extreme(g: Graph) -> list[Array]:
    shape = any_shape(g)
    x = g.argument(shape, g.choose.pick(INTEGERS + FLOATS))
    return search(g, x, g.choose.pick([len(shape) - 1, g.choose.between(0, len(shape) - 1)]))


def permute(g: Graph) -> list[Array]:
    """Transposes of elements, of records and of runs, in sizes that SME may take."""
    choose = g.choose
    element = choose.pick(INTEGERS + FLOATS)
    shape = pick_shape(choose, choose.pick([2, 2, 2, 3, 4]), 20000)
    order = choose.shuffled(range(len(shape)))
    if choose.chance(0.45):
        run = max(choose.pick([2, 4, 8, 16, 32, 64, 128, 200, 300]) * 8 // bits(element), 1)
        outer = pick_shape(choose, choose.pick([2, 2, 3]), 30000 // run)
        shape, order = (*outer, run), [*choose.shuffled(range(len(outer))), len(outer)]
    elif choose.chance(0.3):
        shape = tuple(choose.shuffled([choose.pick(LONG), choose.between(2, 4)]))
        order = [1, 0]
    if order == sorted(order):
        order[:2] = order[1], order[0]
    x = g.argument(shape, choose.pick([element] * 20 + ["i1", "complex<f32>"]))
    y = g.output(project(shape, order), x.element, [], is_read=False)
    op = f"linalg.transpose ins({listed([x])}) outs({listed([y])}) permutation = {order}"
    return [g.apply(lambda _: op, y, exact=True)]


def spread(g: Graph) -> list[Array]:
    """A copy through any map."""
    shape, element = any_shape(g), g.choose.pick(INTEGERS + FLOATS)
    x, y = some_input(g, shape, element), new_output(g, shape, element)
    return generics(g, [x], [y], len(shape), lambda _, scalars: scalars[:1], exact=True)


def named(g: Graph) -> list[Array]:
    """Ops that are no generics: a broadcast or a fill, a map, and arithmetic on whole tensors."""
    choose, shape, element = g.choose, any_shape(g), g.choose.pick(INTEGERS + FLOATS)
    if choose.chance(0.1) and isinstance(g, Buffers) and not g.dynamic:
        shape = (0, *shape)
    x, y = g.argument(shape, element), filled(g, shape, element, literal(2, element))
    if choose.chance(0.6):
        row = g.argument(shape[1:], element)
        op = f"linalg.broadcast ins({listed([row])}) outs({listed([y])}) dimensions = [0]"
        y = g.apply(lambda _: op, y, exact=True)
    names = [choose.pick(binary_ops(element)) for _ in range(3)]
    z = g.output(shape, element, [], is_read=False)
    head = f"linalg.map {{ arith.{names[0]} }} ins({listed([x, y])}) outs({listed([z])})"
    z = g.apply(lambda _: head, z, g.strict or not is_float(element))
    for name in names[1:] if isinstance(g, TensorGraph) else ():
        z = replace(z, name=g.text.value(f"arith.{name} {z.name}, {y.name} : {z.type}"))
    return [z]


def pack(g: TensorGraph) -> list[Array]:
    choose, element = g.choose, g.choose.pick(INTEGERS + FLOATS)
    shape = pick_shape(choose, 2)
    dims, outer = choose.shuffled([0, 1]), choose.shuffled([0, 1])
    tiles = [choose.pick([1, 2, 4, 8, 16]) for _ in dims]
    counts = [-(-shape[dim] // tiles[dims.index(dim)]) for dim in outer]
    type = shaped("tensor", [*("??" if g.dynamic else counts), *tiles], element)
    layout = f"outer_dims_perm = {outer} inner_dims_pos = {dims} inner_tiles = {tiles}"
    x, zero = g.argument(shape, element), g.text.constant(0, element)
    room = g.text.value(f"tensor.empty({commas(map(g.get_size, counts)) * g.dynamic}) : {type}")
    name = g.text.value(
        f"linalg.pack {x.name} padding_value({zero} : {element}) {layout} into {room} "
        f": {x.type} -> {type}"
    )
    packed = Array(name, (*counts, *tiles), element, type)
    if choose.chance(0.5):
        return [packed]
    y = g.output(shape, element, [], is_read=False)
    op = f"linalg.unpack {name} {layout} into {y.name} : {type}"
    return [packed, g.apply(lambda result: op + result, y, exact=True)]


def pad(g: TensorGraph) -> list[Array]:
    x = g.argument(any_shape(g), g.choose.pick(INTEGERS + FLOATS))
    low, high = ([g.choose.pick([0, 1, 3]) for _ in x.shape] for _ in "lh")
    return [pad_by(g, x, low, high)]


def overlap(g: Buffers) -> list[Array]:
    """An op that reads and writes views of one buffer, which may be the same or overlap."""
    choose, element = g.choose, g.choose.pick(INTEGERS)
    size = choose.pick(MEDIUM)
    whole = g.array(g.text.name(), (2 * size,), element)
    g.parameters.append(whole)

    def view() -> Array:
        start = choose.pick([0, 0, 1, size])
        type = f"memref<{size}x{element}, strided<[1], offset: {start}>>"
        name = g.text.value(
            f"memref.subview {whole.name}[{start}] [{size}] [1] : {whole.type} to {type}"
        )
        if choose.chance(0.3):
            known, type = type, type.replace(f"offset: {start}", "offset: ?")
            name = g.text.value(f"memref.cast {name} : {known} to {type}")
        return Array(name, (size,), element, type)

    x, y = view(), view()
    kind = choose.pick(["map", "map", "load", "reduce", "scatter"])

    def body(b: Body, scalars: list[Scalar]) -> list[Scalar]:
        term = load(b, view_to_load, [b.index(0)]) if kind == "load" else scalars[0]
        return [b.op("addi", b.op("muli", term, 3), scalars[-1])]

    view_to_load = view()
    if kind in ("map", "load"):
        return generics(g, [(x, [0])] * (kind == "map"), [(y, [0])], 1, body, exact=True)
    if kind == "reduce":
        return generics(g, [(x, [1])], [(y, [0])], 2, body, exact=True)
    image = g.argument((size, size), element)
    return generics(g, [(image, [0, 1])], [(whole, ["d0 + d1"])], 2, body, exact=True)


OPS = [idiom, idiom, idiom, expression, expression, look_up, fold, fold, find_extreme, spread]
OPS += [total, permute, named]


def force_schedules(g: Buffers, line: int, seed: int, schedules: Mapping[str, str]) -> str:
    """Adds a copy of the program for each kernel, whose schedule the op in `line` must take.
    A vector loop is right at any unrolling, so that is drawn as well."""
    choose, main = Choices("schedules", seed), g.function("main")
    if "?" in schedules:
        main, schedules = "", {"?": '#armature.schedule<kernel = "?">'}
    op = g.text.lines[line]
    for kernel, schedule in schedules.items():
        unroll = choose.pick([1, 2, 4, 8, 16])
        if not kernel.startswith("sme") and choose.chance(0.5):
            schedule = re.sub(r"unroll = \d+", f"unroll = {unroll}", schedule)
        g.text.lines[line] = op.replace("generic {", f"generic {{armature.schedule = {schedule}, ")
        main += g.function(f'"{kernel}"')
    g.text.lines[line] = op
    return g.module(main)


def generate(choose: Choices) -> Program:
    _, flags = pick_target(choose, favours_sme=True)
    strict, dynamic = choose.chance(0.15), choose.chance(0.3)
    ops = OPS + [total, permute] * 4 * has_sme(flags)
    results: list[Array] = []
    g: Graph
    if choose.chance(0.45):
        g = TensorGraph(choose, ["f32"], strict, dynamic)
        for _ in choose.steps(1, 4):
            results += choose.pick([*ops, pack, pad])(g)
        g.results = results
    else:
        g = Buffers(choose, strict, dynamic)
        if has_sme(flags) and choose.chance(0.3):
            modes = ["arm_locally_streaming"] * 5 + ["arm_streaming_compatible", "arm_new_za"]
            g.attributes.append(choose.pick(modes))
        for _ in choose.steps(1, 4):
            results += choose.pick([*ops, overlap])(g)
    text, sizes = g.finish()
    if all(value.exact for value in results):
        flags += ["--data=extreme", "--tolerance=0"]
    program = Program(text, flags + sizes + ["--strict-fp"] * strict)
    if isinstance(g, Buffers) and (
        places := [n for n, line in enumerate(g.text.lines) if "linalg.generic {" in line]
    ):
        program.force = partial(force_schedules, g, choose.pick(places), choose.between(0, 999))
    return program
