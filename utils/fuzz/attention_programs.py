# Attention as front ends spell it: with merged batches, grouped heads, masks and guards.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Sequence

from bodies import Body, Operand, Scalar, filled, generics
from graph import Array, Shape, TensorGraph, listed
from program import Choices, Program, commas, is_m_profile, pick_target
from row_programs import LOWEST, Rows, named_softmax, scale, softmax

# The loops of the scores.
BATCH, HEAD, QUERY, KEY = range(4)
LEAST_FINITE = {"f16": "-65504.0", "f32": "-3.0e38", "f64": "-1.7e308"}


def regroup(g: TensorGraph, x: Array, shape: Shape, first: int) -> Array:
    """Merges dimension `first` with the next one, or splits it in two, to give `shape`."""
    rank = max(len(shape), len(x.shape))
    groups = [[d, d + 1] if d == first else [d] for d in range(rank) if d != first + 1]
    result = g.array("", shape, x.element)
    op = f"tensor.collapse_shape {x.name} {groups}"
    if len(shape) == rank:
        op = (
            f"tensor.expand_shape {x.name} {groups} output_shape [{commas(map(g.get_size, shape))}]"
        )
    return g.array(g.text.value(f"{op} : {x.type} into {result.type}"), shape, x.element)


def view(g: TensorGraph, x: Array, shape: Shape, indices: Sequence[int | str]) -> Array:
    """A transpose or a broadcast."""
    output = g.output(shape, x.element, [], is_read=False), range(len(shape))
    return generics(g, [(x, indices)], [output], len(shape), lambda _, s: s[:1], exact=True)[0]


def operand(g: TensorGraph, shape: Shape, element: str, repeats: int = 1) -> Array:
    """Queries, keys or values. Those of a projection have their heads inside their tokens."""
    batches, heads, tokens, width = shape
    own = (batches, heads // repeats, tokens, width)
    if g.choose.chance(0.5):
        x = view(g, g.argument((batches, tokens, own[1], width), element), own, [0, 2, 1, 3])
    else:
        x = g.argument(own, element)
    if repeats == 1:
        return x
    return regroup(g, view(g, x, (*own[:2], repeats, *own[2:]), [0, 1, 3, 4]), shape, HEAD)


def product(g: TensorGraph, shape: Shape, *factors: Operand) -> Array:
    return generics(
        g,
        factors,
        [(filled(g, shape, factors[0][0].element, "0."), range(4))],
        5,
        lambda b, s: [b.op("addf", s[2], b.op("mulf", s[0], s[1]))],
        exact=False,
    )[0]


def multiply(g: TensorGraph, lhs: Array, rhs: Array, merges: str) -> Array:
    batches, heads, rows, depth = lhs.shape
    columns = rhs.shape[3]
    shape = (batches, heads, rows, columns)
    if merges == "nothing":
        return product(g, shape, (lhs, [0, 1, 2, 4]), (rhs, [0, 1, 4, 3]))
    if merges == "rows":
        # JAX merges the queries with their group's heads, of which here there is one.
        lhs = view(g, lhs, (batches, heads, depth, 1, rows), [0, 1, 4, 2])
        lhs = regroup(g, lhs, (batches, heads, depth, rows), 3)
        y = product(g, (batches, heads, columns, rows), (rhs, [0, 1, 4, 2]), (lhs, [0, 1, 4, 3]))
        y = regroup(g, y, (batches, heads, columns, 1, rows), 3)
        return view(g, y, shape, [0, 1, 3, "0", 2])
    batches *= heads
    inputs = [regroup(g, x, (batches, *x.shape[2:]), BATCH) for x in (lhs, rhs)]
    zeros = filled(g, (batches, *shape[2:]), lhs.element, "0.")
    op = f"linalg.batch_matmul ins({listed(inputs)}) outs({listed([zeros])})"
    return regroup(g, g.apply(lambda result: op + result, zeros, exact=False), shape, BATCH)


def mask(g: TensorGraph, x: Array) -> Array:
    """Causal, with a window or not, or by a length for each batch. Some rows may see nothing."""
    choose = g.choose
    lengths = g.argument(x.shape[:1], "i8")
    is_causal, offset = (
        choose.chance(0.6),
        choose.pick([0, 0, -2, 5, x.shape[KEY] - x.shape[QUERY]]),
    )
    window = choose.pick([0, 0, 9])
    low = choose.pick([LOWEST[x.element], LEAST_FINITE[x.element], "-4.0"])
    loops = [BATCH, QUERY, KEY] if is_causal else [BATCH, KEY]

    def is_seen(b: Body, length: Scalar, query: int, key: int) -> Scalar:
        if not is_causal:
            return b.compare("slt", b.index(key), b.convert(length, "index", unsigned=True))
        ahead = b.op("subi", b.index(key), b.index(query))
        seen = b.compare("sle", ahead, offset)
        return b.op("andi", seen, b.compare("sgt", ahead, offset - window)) if window else seen

    def lowest(b: Body) -> Scalar:
        return Scalar(b.value(f"arith.constant {low} : {x.element}"), x.element)

    style = choose.pick(["inline", "flags", "bias"])
    output = g.output(x.shape, x.element, [], is_read=False), range(4)
    if style == "inline":
        return generics(
            g,
            [(x, range(4)), (lengths, [BATCH])],
            [output],
            4,
            lambda b, s: [b.select(is_seen(b, s[1], QUERY, KEY), s[0], lowest(b))],
            exact=False,
        )[0]

    def make(b: Body, scalars: list[Scalar]) -> list[Scalar]:
        seen = is_seen(b, scalars[0], 1, len(loops) - 1)
        return [seen if style == "flags" else b.select(seen, b.number(0, x.element), lowest(b))]

    def apply(b: Body, s: list[Scalar]) -> list[Scalar]:
        return [b.select(s[1], s[0], lowest(b)) if style == "flags" else b.op("addf", s[0], s[1])]

    shape = tuple(x.shape[loop] for loop in loops)
    room = g.output(shape, "i1" if style == "flags" else x.element, [], is_read=False)
    (made,) = generics(g, [(lengths, [0])], [(room, range(len(loops)))], len(loops), make, True)
    return generics(g, [(x, range(4)), (made, loops)], [output], 4, apply, exact=False)[0]


def guarded_softmax(rows: Rows, x: Array) -> Array:
    """PyTorch gives 0 for the rows that are all -inf."""
    g, uses_any = rows.g, rows.choose.chance(0.5)

    def is_lowest(b: Body, score: Scalar) -> Scalar:
        flag = b.compare(
            "oeq",
            score,
            Scalar(b.value(f"arith.constant {LOWEST[x.element]} : {x.element}"), x.element),
        )
        return b.op("xori", flag, 1) if uses_any else flag

    (dead,) = generics(
        g,
        [rows.read(rows.map(is_lowest, x, element="i1"))],
        [(filled(g, rows.row_shape, "i1", "0" if uses_any else "1"), rows.kept)],
        4,
        lambda b, s: [b.op("ori" if uses_any else "andi", *s)],
        exact=True,
    )
    rows.is_per_row.add(dead.name)
    if uses_any:
        dead = rows.map(lambda b, flag: b.op("xori", flag, 1), dead)
    weights = rows.choose.pick([softmax, named_softmax])(rows, x)
    return rows.map(lambda b, p, flag: b.select(flag, b.number(0, p.type), p), weights, dead)


def reciprocal_softmax(rows: Rows, x: Array) -> Array:
    """TOSA has no division."""
    exponentials = rows.apply("math.exp", rows.apply("subf", x, rows.maximum(x)))
    sums = rows.fold("addf", exponentials)
    return rows.apply(
        "mulf", exponentials, rows.map(lambda b, s: b.op("divf", b.number(1, s.type), s), sums)
    )


def generate(choose: Choices) -> Program:
    cpu, flags = pick_target(choose, favours_sme=True)
    element = choose.pick(["f32"] * 6 + ["f16", "f64"])
    g = TensorGraph(choose, [element], choose.chance(0.1), choose.chance(0.3))
    # Mostly, only the number of tokens is dynamic.
    g.least_dynamic = choose.pick([0, 20, 20, 20])
    lengths = [1, 2, 5, 16, 33, 64, 128, 130, 200] + [300, 521] * (not is_m_profile(cpu))
    queries = choose.pick(lengths)
    keys = choose.pick([queries, choose.pick(lengths), 128, 141])
    heads, repeats = choose.pick([(1, 1), (2, 1), (3, 1), (2, 2), (4, 2), (3, 3)])
    batches = choose.pick([1, 1, 2]) if queries * keys < 20000 else 1
    width = choose.pick([1, 3, 8, 17])

    q = operand(g, (batches, heads, queries, width), element)
    k = operand(g, (batches, heads, keys, width), element, repeats)
    v = operand(g, (batches, heads, keys, choose.pick([width, 4])), element, repeats)
    k = view(g, k, (batches, heads, width, keys), [0, 1, 3, 2])
    for _ in choose.steps(0, 1):
        q, k = (scale(Rows(g, x, KEY), x) for x in (q, k))
    merges = choose.pick(["batches", "batches", "batches", "rows", "nothing"])
    x = multiply(g, q, k, merges)
    rows = Rows(g, x, KEY)
    for _ in choose.steps(0, choose.pick([0, 1])):
        x = scale(rows, x)
    for _ in choose.steps(0, choose.pick([1, 1, 2])):
        x = mask(g, x)
    x = choose.pick([softmax, named_softmax, guarded_softmax, reciprocal_softmax])(rows, x)
    x = multiply(g, x, v, merges)
    for _ in choose.steps(0, 1):
        x = view(g, x, (batches, queries, heads, x.shape[3]), [0, 2, 1, 3])
    g.values.append(x)
    text, sizes = g.finish()
    return Program(text, [*flags, *sizes, "--data=fine", *["--strict-fp"] * g.strict])
