# Slices, transfers and other ops on tensors, each with what it does to one element.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

from program import affine_map, commas, is_float, shaped
from twin_tensors import Index, Shape, Tensor, Twins


def cast(t: Twins) -> Tensor:
    x = t.any()
    return t.cast(x, t.blur(x.shape))


def combine(t: Twins) -> Tensor:
    """Its destination may be any tensor, so that in-place updates conflict."""
    x = t.any()
    y, type = t.cast(t.operand(x.shape), x.stated), t.type(x.stated)
    kind = t.choose.pick(["add", "sub"])
    op = f"arith.{kind}{'f' if is_float(t.element) else 'i'}"
    if t.choose.chance(0.3):
        name = t.main.value(f"{op} {x.name}, {y.name} : {type}")
    else:
        reuses = t.choose.chance(0.5)
        out = t.cast(t.operand(x.shape), x.stated).name if reuses else t.empty(x.shape, x.stated)
        name = t.main.value(
            f"linalg.{kind} ins({x.name}, {y.name} : {type}, {type}) outs({out} : {type}) -> {type}"
        )
    twin = t.generate(
        x.shape, lambda at: t.twin.value(f"{op} {t.load(x, at)}, {t.load(y, at)} : {t.element}")
    )
    return replace(x, name=name, twin=twin)


def matmul(t: Twins) -> Tensor:
    if is_float(t.element):
        return combine(t)
    a = t.any([2])
    b = t.operand((a.shape[1], t.choose.pick([1, 3, a.shape[1]])))
    c = t.operand((a.shape[0], b.shape[1]))
    op = "linalg.matmul ins({}, {} : {}, {}) outs({} : {type}) -> {type}"
    types = [t.type(x.stated) for x in (a, b, c)]
    name = t.main.value(op.format(a.name, b.name, *types[:2], c.name, type=types[2]))
    types = [t.type(x.shape) for x in (a, b, c)]
    start = t.generate(c.shape, lambda at: t.load(c, at))
    twin = t.twin.value(op.format(a.twin, b.twin, *types[:2], start, type=types[2]))
    return replace(c, name=name, twin=twin)


def transpose(t: Twins) -> Tensor:
    x = t.any([2, 3])
    order = t.choose.shuffled(range(len(x.shape)))
    shape, stated = tuple(x.shape[dim] for dim in order), tuple(x.stated[dim] for dim in order)
    name = t.main.value(
        f"linalg.transpose ins({x.name} : {t.type(x.stated)}) "
        f"outs({t.empty(shape, stated)} : {t.type(stated)}) permutation = {order}"
    )
    twin = t.generate(shape, lambda at: t.load(x, [at[order.index(dim)] for dim in range(len(at))]))
    return Tensor(name, shape, stated, twin)


def collapse(t: Twins) -> Tensor:
    x = t.any([2, 3, 4])
    dim = t.choose.between(0, len(x.shape) - 2)
    groups = [[each] for each in range(len(x.shape))]
    groups[dim : dim + 2] = [[dim, dim + 1]]
    shape = tuple(math.prod(x.shape[each] for each in group) for group in groups)
    stated = tuple(
        "?" if any(x.stated[each] == "?" for each in group) else size
        for group, size in zip(groups, shape, strict=True)
    )
    name = t.main.value(
        f"tensor.collapse_shape {x.name} {groups} : {t.type(x.stated)} into {t.type(stated)}"
    )

    def element(at: list[str]) -> str:
        parts = [t.compute(op, at[dim], x.shape[dim + 1]) for op in ("divui", "remui")]
        return t.load(x, [*at[:dim], *parts, *at[dim + 1 :]])

    return Tensor(name, shape, stated, t.generate(shape, element))


def expand(t: Twins) -> Tensor:
    x = t.any([1, 2, 3])
    dim = t.choose.between(0, len(x.shape) - 1)
    inner = t.choose.pick([n for n in range(1, x.shape[dim] + 1) if x.shape[dim] % n == 0])
    shape = (*x.shape[:dim], x.shape[dim] // inner, inner, *x.shape[dim + 1 :])
    parts: Sequence[Index] = shape[dim : dim + 2]
    if x.stated[dim] == "?":
        parts = t.choose.pick([("?", parts[1]), (parts[0], "?")])
    stated = (*x.stated[:dim], *parts, *x.stated[dim + 1 :])
    groups = [[each] for each in range(len(shape))]
    groups[dim : dim + 2] = [[dim, dim + 1]]
    name = t.main.value(
        f"tensor.expand_shape {x.name} {groups} output_shape [{commas(t.sizes(shape, stated))}] "
        f": {t.type(x.stated)} into {t.type(stated)}"
    )

    def element(at: list[str]) -> str:
        joined = t.compute("addi", t.compute("muli", at[dim], inner), at[dim + 1])
        return t.load(x, [*at[:dim], joined, *at[dim + 2 :]])

    return Tensor(name, shape, stated, t.generate(shape, element))


def shift(t: Twins, position: Sequence[str], offsets: Sequence[Index]) -> list[str]:
    return [t.compute("subi", *pair) for pair in zip(position, offsets, strict=True)]


def pad(t: Twins) -> Tensor:
    x = t.any()
    low, high = ([t.choose.pick([0, 0, 1, 2]) for _ in x.shape] for _ in range(2))
    shape = tuple(map(sum, zip(x.shape, low, high, strict=True)))
    stated = tuple("?" if old == "?" else n for old, n in zip(x.stated, shape, strict=True))
    amounts = [commas(t.sizes(tuple(side), stated)) for side in (low, high)]
    name, filler = t.main.name(), t.main.constant(7, t.element)
    with t.main.region(
        f"{name} = tensor.pad {x.name} low[{amounts[0]}] high[{amounts[1]}]",
        f" : {t.type(x.stated)} to {t.type(stated)}",
    ):
        t.main.add(f"^bb0({commas(f'{t.main.name()}: index' for _ in shape)}):")
        t.main.add(f"tensor.yield {filler} : {t.element}")

    def element(at: list[str]) -> str:
        at = shift(t, at, low)
        return t.select(t.below(at, x.shape), t.load(x, at), t.twin.constant(7, t.element))

    return Tensor(name, shape, stated, t.generate(shape, element))


def concat(t: Twins) -> Tensor:
    parts = [t.any()]
    shape = list(parts[0].shape)
    dim = t.choose.between(0, len(shape) - 1)
    for _ in range(t.choose.between(1, 3)):
        shape[dim] = t.choose.pick([1, 2, shape[dim]])
        parts.append(t.operand(tuple(shape)))
    if t.choose.chance(0.1) and math.prod(shape) < 30:
        parts *= 13
    shape[dim] = sum(x.shape[dim] for x in parts)
    columns = list(zip(*(x.stated for x in parts), strict=True))
    stated = tuple(
        "?" if (any if each == dim else all)(size == "?" for size in column) else shape[each]
        for each, column in enumerate(columns)
    )
    name = t.main.value(
        f"tensor.concat dim({dim}) {commas(x.name for x in parts)} "
        f": ({t.types(parts)}) -> {t.type(stated)}"
    )

    def element(at: list[str]) -> str:
        value = t.twin.constant(0, t.element)
        for x in parts:
            value = t.select(t.below([at[dim]], [x.shape[dim]]), t.load(x, at), value)
            at[dim] = t.compute("subi", at[dim], x.shape[dim])
        return value

    return Tensor(name, tuple(shape), stated, t.generate(tuple(shape), element))


class Slice:
    """A part of `whole`, which may leave out any of its dimensions of size 1."""

    def __init__(self, t: Twins, whole: Tensor) -> None:
        choose = t.choose
        self.sizes = tuple(choose.pick([1, n, choose.between(1, n)]) for n in whole.shape)
        self.offsets: list[Index] = []
        self.strides: list[int] = []
        for size, bound in zip(self.sizes, whole.shape, strict=True):
            self.strides.append(choose.pick([1, 1, 1 + (2 * size - 1 <= bound)]))
            room = bound - (size - 1) * self.strides[-1]
            indices: list[Index] = [index for index, trips in t.loops if trips <= room]
            indices.append(choose.between(0, room - 1))
            self.offsets.append(choose.pick(indices))
        stated = t.blur(self.sizes)
        dims = range(len(stated))
        self.kept = [dim for dim in dims if stated[dim] != 1 or choose.chance(0.4)] or [0]
        self.shape = tuple(self.sizes[dim] for dim in self.kept)
        self.stated = tuple(stated[dim] for dim in self.kept)
        offsets = [t.index(offset) if choose.chance(0.4) else offset for offset in self.offsets]
        self.text = f"[{commas(offsets)}] [{commas(t.sizes(self.sizes, stated))}] {self.strides}"


def extract(t: Twins) -> Tensor:
    x = t.any()
    part = Slice(t, x)
    name = t.main.value(
        f"tensor.extract_slice {x.name}{part.text} : {t.type(x.stated)} to {t.type(part.stated)}"
    )

    def element(at: list[str]) -> str:
        position = list(part.offsets)
        for dim, index in zip(part.kept, at, strict=True):
            step = t.compute("muli", index, part.strides[dim])
            position[dim] = t.compute("addi", position[dim], step)
        return t.load(x, position)

    return Tensor(name, part.shape, part.stated, t.generate(part.shape, element))


def insert(t: Twins) -> Tensor:
    x = t.any()
    part = Slice(t, x)
    y, type = t.cast(t.operand(part.shape), part.stated), t.type(x.stated)
    where = f"{part.text} : {t.type(y.stated)} into {type}"
    if t.choose.chance(0.75):
        name = t.main.value(f"tensor.insert_slice {y.name} into {x.name}{where}")
    else:
        name, shared = t.main.name(), t.main.name()
        head = f"({t.main.name()}) in ({t.index(1)}) shared_outs({shared} = {x.name}) -> ({type})"
        with t.main.region(f"{name} = scf.forall {head}"), t.main.region("scf.forall.in_parallel"):
            t.main.add(f"tensor.parallel_insert_slice {y.name} into {shared}{where}")

    def element(at: list[str]) -> str:
        pairs = list(zip(shift(t, at, part.offsets), part.strides, strict=True))
        within = [t.compute("divui", *pair) for pair in pairs]
        tests = [t.compute("cmpi eq,", t.compute("remui", *pair), 0) for pair in pairs]
        inserted = t.load(y, [within[dim] for dim in part.kept])
        return t.select(tests + t.below(within, part.sizes), inserted, t.load(x, at))

    return replace(x, name=name, twin=t.generate(x.shape, element))


@dataclass(frozen=True)
class Transfer:
    """Where a vector lies in a tensor."""

    start: list[int]
    indices: list[str]
    lanes: Shape
    # The tensor's dimension along each of the vector's, or None for a broadcast.
    dims: list[int | None]


def place(t: Twins, x: Tensor, lanes: Shape = ()) -> Transfer:
    """Mostly at the origin and in order, where upstream's folds apply."""
    choose, rank = t.choose, len(x.shape)
    count = len(lanes) or choose.pick([min(rank, 3), choose.between(1, min(rank, 2))])
    dims = (choose.shuffled(range(rank)) if choose.chance(0.45) else list(range(rank)))[-count:]
    if not lanes:
        lanes = tuple(choose.pick([x.shape[dim]] * 3 + [2, 4]) for dim in dims)
        lanes = lanes if math.prod(lanes) <= 40 else (2,) * count
    start = [choose.pick([0, 0, choose.between(0, size - 1)]) for size in x.shape]
    start = [0] * rank if choose.chance(0.4) else start
    is_hidden = choose.chance(0.3)
    return Transfer(start, [t.index(n, is_hidden) for n in start], lanes, list(dims))


def add_transfer(
    t: Twins, x: Tensor, where: Transfer, head: str, is_read: bool
) -> tuple[str, Shape]:
    """Gives the result, and how many elements the masks leave along each dimension of `x`."""
    lanes = {dim: n for dim, n in zip(where.dims, where.lanes, strict=True) if dim is not None}
    counts = [lanes.get(dim, 1) for dim in range(len(x.shape))]
    mask_type = shaped("vector", [lanes[dim] for dim in sorted(lanes)], "i1")

    def make_mask() -> str:
        bounds = {dim: t.choose.pick([n, t.choose.between(0, n)]) for dim, n in lanes.items()}
        for dim, bound in bounds.items():
            counts[dim] = min(counts[dim], bound)
        operands = commas([t.index(bounds[dim]) for dim in sorted(lanes)])
        return t.main.value(f"vector.create_mask {operands} : {mask_type}")

    own, outer = (make_mask() if t.choose.chance(0.3) else "" for _ in range(2))
    fits = [
        dim is None or (where.start[dim] + lanes[dim] <= x.shape[dim] and t.choose.chance(0.8))
        for dim in where.dims
    ]
    map = affine_map(len(x.shape), ["0" if dim is None else dim for dim in where.dims])
    types = [t.type(x.stated), shaped("vector", where.lanes, t.element)][:: 1 if is_read else -1]
    op = (
        f"{head}{f', {own}' * bool(own)} {{in_bounds = {str(fits).lower()}, "
        f"permutation_map = {map}}} : {commas(types)}"
    )
    if outer:
        op = f"vector.mask {outer} {{ {op} }} : {mask_type} -> {types[1]}"
    return t.main.value(op), tuple(counts)


def read(t: Twins, x: Tensor, where: Transfer) -> Tensor:
    """Gives a vector, whose twin is a tensor."""
    filler = t.main.constant(5, t.element)
    head = f"vector.transfer_read {x.name}[{commas(where.indices)}], {filler}"
    name, counts = add_transfer(t, x, where, head, is_read=True)

    def element(at: list[str]) -> str:
        steps = [
            at[where.dims.index(dim)] if dim in where.dims else 0 for dim in range(len(counts))
        ]
        position = [t.compute("addi", *pair) for pair in zip(where.start, steps, strict=True)]
        tests = t.below(steps, counts) + t.below(position, x.shape)
        return t.select(tests, t.load(x, position), t.twin.constant(5, t.element))

    return Tensor(name, where.lanes, where.lanes, t.generate(where.lanes, element))


def write(t: Twins, vector: Tensor, x: Tensor, where: Transfer) -> Tensor:
    head = f"vector.transfer_write {vector.name}, {x.name}[{commas(where.indices)}]"
    name, counts = add_transfer(t, x, where, head, is_read=False)

    def element(at: list[str]) -> str:
        steps = shift(t, at, where.start)
        lane = t.load(vector, [steps[dim] for dim in where.dims if dim is not None])
        return t.select(t.below(steps, counts), lane, t.load(x, at))

    return replace(x, name=name, twin=t.generate(x.shape, element))


def transfers(t: Twins) -> Tensor:
    """Reads and writes that often meet the same elements."""
    x = t.any()
    where = place(t, x)
    for _ in range(t.choose.between(1, 3)):
        source = t.choose.pick([x, t.operand(x.shape)])
        origin = where if t.choose.chance(0.6) else place(t, source, where.lanes)
        if len(origin.dims) > 1 and t.choose.chance(0.15):
            origin = replace(origin, dims=t.choose.shuffled([None, *origin.dims[1:]]))
        vector = read(t, source, origin)
        x = t.choose.pick([x, t.operand(x.shape)])
        where = where if t.choose.chance(0.6) else place(t, x, where.lanes)
        x = write(t, vector, x, where)
    return x


OPS = [cast, matmul, transpose, collapse, expand, pad, concat]
OPS += [combine, extract, insert, transfers] * 2
