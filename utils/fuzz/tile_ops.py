# The ops of tile programs, each with its meaning for one element.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Callable

from program import (
    affine_map,
    binary_ops,
    bits,
    commas,
    conversions,
    is_float,
    literal,
    reductions,
)
from tile_state import Line, Tile, TileState, TileType

NARROWER = {"f32": ["f16", "bf16"], "i32": ["i8", "i16"], "i64": ["i16", "i8"]}


def read(s: TileState, type: TileType) -> Tile:
    return s.read(type)


def splat(s: TileState, type: TileType) -> Tile:
    number = s.choose.pick([0, 0, 1, -2])
    op = f"arith.constant dense<{literal(number, type.element)}> : {type}"
    if number == 0 and type.is_one_tile() and s.choose.chance(0.5):
        op = f"arm_sme.zero : {type}"
    return s.define(type, op, lambda i, j: s.reference.constant(number, type.element))


def broadcast(s: TileState, type: TileType) -> Tile:
    line = s.read_line(type.columns, type.element)
    op = f"vector.broadcast {line.name} : {line.type} to {type}"
    return s.define(type, op, lambda i, j: line.at(j))


def transpose(s: TileState, type: TileType) -> Tile:
    x = s.operand(type.transposed())
    op = f"vector.transpose {x.name}, [1, 0] : {x.type} to {type}"
    return s.define(type, op, lambda i, j: s.at(x, j, i))


def binary(s: TileState, type: TileType) -> Tile:
    x, y = s.operand(type), s.operand(type)
    # A product could fuse with a later sum.
    op = s.choose.pick([op for op in binary_ops(type.element) if op != "mulf"])
    return s.define(
        type,
        f"arith.{op} {x.name}, {y.name} : {type}",
        lambda i, j: s.reference.value(
            f"arith.{op} {s.at(x, i, j)}, {s.at(y, i, j)} : {type.element}"
        ),
    )


def select(s: TileState, type: TileType) -> Tile:
    x, y = s.operand(type), s.operand(type)
    if s.choose.chance(0.5):
        name, mask = s.mask(type)
        types = f"{type.of('i1')}, {type}"
    else:
        name, types = s.condition(), str(type)
        mask = lambda i, j: name  # noqa: E731
    return s.define(
        type,
        f"arith.select {name}, {x.name}, {y.name} : {types}",
        lambda i, j: s.select(mask(i, j), s.at(x, i, j), s.at(y, i, j), type.element),
    )


def convert(s: TileState, type: TileType) -> Tile:
    source = s.choose.pick(s.types).element
    if not (ops := conversions(source, type.element)):
        return s.read(type)
    x, op = s.operand(type.of(source)), s.choose.pick(ops)
    return s.define(
        type,
        f"arith.{op} {x.name} : {x.type} to {type}",
        lambda i, j: s.reference.value(f"arith.{op} {s.at(x, i, j)} : {source} to {type.element}"),
    )


def is_at(s: TileState, position: str, wanted: str) -> str:
    return s.reference.value(f"arith.cmpi eq, {position}, {wanted} : index")


def move_slice(s: TileState, type: TileType) -> Tile:
    """Moves a row or a column of one tile to a row or a column of another."""
    x, y = s.operand(type), s.operand(type)
    source, target = (s.index_below(type.rows * s.vscale) for _ in "st")
    line = f"vector<[{type.columns}]x{type.element}>"
    from_column = to_column = False
    if type.is_one_tile() and s.choose.chance(0.6):
        from_column, to_column = s.choose.chance(0.5), s.choose.chance(0.5)
        layouts = [" layout<vertical>" * vertical for vertical in (from_column, to_column)]
        names = ["arm_sme.extract_tile_slice", "arm_sme.insert_tile_slice"]
    else:
        layouts, names = ["", ""], ["vector.extract", "vector.insert"]
    moved = s.code.value(f"{names[0]} {x.name}[{source}]{layouts[0]} : {line} from {type}")

    def element(i: str, j: str) -> str:
        slice, lane = (j, i) if to_column else (i, j)
        new = s.at(x, lane, source) if from_column else s.at(x, source, lane)
        return s.select(is_at(s, slice, target), new, s.at(y, i, j), type.element)

    op = f"{names[1]} {moved}, {y.name}[{target}]{layouts[1]} : {line} into {type}"
    return s.define(type, op, element)


def move_element(s: TileState, type: TileType) -> Tile:
    x, y = s.operand(type), s.operand(type)
    source, target = (
        [s.index_below(size * s.vscale) for size in (type.rows, type.columns)] for _ in "st"
    )
    moved = s.code.value(f"vector.extract {x.name}[{commas(source)}] : {type.element} from {type}")

    def element(i: str, j: str) -> str:
        here = s.reference.value(
            f"arith.andi {is_at(s, i, target[0])}, {is_at(s, j, target[1])} : i1"
        )
        return s.select(here, s.at(x, *source), s.at(y, i, j), type.element)

    op = f"vector.insert {moved}, {y.name}[{commas(target)}] : {type.element} into {type}"
    return s.define(type, op, element)


def multiply_add(s: TileState, x: str, y: str, total: str | None, element: str) -> str:
    if total and is_float(element):
        return s.reference.value(f"math.fma {x}, {y}, {total} : {element}")
    suffix = "f" if is_float(element) else "i"
    product = s.reference.value(f"arith.mul{suffix} {x}, {y} : {element}")
    return s.reference.value(f"arith.addi {product}, {total} : {element}") if total else product


def extend(s: TileState, line: Line, op: str, narrow: str, wide: str) -> Line:
    if narrow == wide:
        return line
    type = line.type.replace(narrow, wide)
    return Line(
        s.code.value(f"arith.{op} {line.name} : {line.type} to {type}"),
        type,
        lambda lane: s.reference.value(f"arith.{op} {line.at(lane)} : {narrow} to {wide}"),
    )


def pick_factors(s: TileState, element: str) -> tuple[str, list[str]]:
    """The element type of a product's factors, and how each side is extended."""
    narrow = s.choose.pick([element, *NARROWER.get(element, [])])
    s.pairs_floats |= is_float(narrow) and narrow != element
    return narrow, [s.choose.pick(conversions(narrow, element) or [""]) for _ in "lr"]


def rounds_like_host(type: TileType) -> bool:
    """The host has no fused multiply-add of 16-bit floats."""
    return not is_float(type.element) or bits(type.element) > 16


def outer_product(
    s: TileState, type: TileType, total: Tile | None, x: Line, y: Line, masked: bool
) -> Tile:
    operands = commas([x.name, y.name] + ([total.name] if total else []))
    op = f"vector.outerproduct {operands} : {x.type}, {y.type}"
    mask = None
    if total and masked:
        name, mask = s.mask(type)
        op = f"vector.mask {name} {{ {op} }} : {type.of('i1')} -> {type}"

    def element(i: str, j: str) -> str:
        old = s.at(total, i, j) if total else None
        new = multiply_add(s, x.at(i), y.at(j), old, type.element)
        return s.select(mask(i, j), new, old, type.element) if mask and old else new

    return s.define(type, op, element)


def outer_products(s: TileState, type: TileType) -> Tile:
    if not rounds_like_host(type):
        return s.read(type)
    narrow, extensions = pick_factors(s, type.element)
    total = s.operand(type) if s.choose.chance(0.8) else None
    masked = s.choose.chance(0.4)
    for _ in s.choose.steps(1, 5):
        x, y = (
            extend(s, s.read_line(lanes, narrow), op, narrow, type.element)
            for lanes, op in zip((type.rows, type.columns), extensions, strict=True)
        )
        total = outer_product(s, type, total, x, y, masked and s.choose.chance(0.7))
    return total or s.read(type)


def stack_lines(s: TileState, lines: list[Line], transposed: bool) -> tuple[str, str]:
    lanes, element = lines[0].type.removeprefix("vector<").removesuffix(">").split("x")
    type = f"vector<{len(lines)}x{lanes}x{element}>"
    name = s.code.value(f"ub.poison : {type}")
    for k, line in enumerate(lines):
        name = s.code.value(f"vector.insert {line.name}, {name}[{k}] : {line.type} into {type}")
    if not transposed:
        return name, type
    flipped = f"vector<{lanes}x{len(lines)}x{element}>"
    return s.code.value(f"vector.transpose {name}, [1, 0] : {type} to {flipped}"), flipped


def contraction(s: TileState, type: TileType) -> Tile:
    if not rounds_like_host(type):
        return s.read(type)
    total, depth = s.operand(type), s.choose.between(1, 6)
    narrow, _ = pick_factors(s, type.element)
    sides = [
        [s.read_line(lanes, narrow) for _ in range(depth)] for lanes in (type.rows, type.columns)
    ]
    flips = [s.choose.chance(0.3) for _ in sides]
    names, types = zip(
        *map(lambda lines, flip: stack_lines(s, lines, flip), sides, flips), strict=True
    )
    maps = [
        [dim, "d2"] if flip else ["d2", dim] for dim, flip in zip(("d0", "d1"), flips, strict=True)
    ]
    op = (
        f"vector.contract {{indexing_maps = [{commas(affine_map(3, dims) for dims in maps)}, "
        f'{affine_map(3, ["d0", "d1"])}], iterator_types = ["parallel", "parallel", "reduction"]}} '
        f"{commas(names)}, {total.name} : {commas(types)} into {type}"
    )
    bounds = None
    if s.choose.chance(0.5):
        bounds = [s.bound_for(n) for n in (type.rows * s.vscale, type.columns * s.vscale, depth)]
        space = f"vector<[{type.rows}]x[{type.columns}]x{depth}xi1>"
        mask = s.code.value(f"vector.create_mask {commas(bounds)} : {space}")
        op = f"vector.mask {mask} {{ {op} }} : {space} -> {type}"

    def widen(scalar: str) -> str:
        casts = conversions(narrow, type.element)
        cast = f"arith.{casts[0]} {scalar} : {narrow} to {type.element}" if casts else None
        return s.reference.value(cast) if cast else scalar

    def element(i: str, j: str) -> str:
        result = s.at(total, i, j)
        for k, (x, y) in enumerate(zip(*sides, strict=True)):
            new = multiply_add(s, widen(x.at(i)), widen(y.at(j)), result, type.element)
            active = s.within((i, j, s.reference.constant(k)), bounds) if bounds else None
            result = s.select(active, new, result, type.element) if active else new
        return result

    return s.define(type, op, element)


def reduce(s: TileState, type: TileType) -> Tile:
    """Reduces the rows or the columns of a tile, and broadcasts the result."""
    dim = s.choose.between(0, 1)
    x = s.operand(type.transposed() if dim else type)
    start = s.read_line(type.columns, type.element)
    kind, combine = s.choose.pick(list(reductions(type.element).items()))
    s.sums_narrow_floats |= kind == "add" and type.element == "bf16"
    op = f"vector.multi_reduction <{kind}>, {x.name}, {start.name} [{dim}] : {x.type} to {start.type}"
    mask = None
    if s.choose.chance(0.4):
        name, mask = s.mask(x.type)
        op = f"vector.mask {name} {{ {op} }} : {x.type.of('i1')} -> {start.type}"

    totals = Tile(s.reference.value(f"memref.alloc() : {s.memref(type)}"), type)
    first = s.reference.constant(0)
    with s.loop(type.columns * s.vscale) as j:
        s.store(start.at(j), totals, first, j)
        with s.loop(type.rows * s.vscale) as i:
            position, old = (j, i) if dim else (i, j), s.at(totals, first, j)
            new = s.reference.value(f"arith.{combine} {old}, {s.at(x, *position)} : {type.element}")
            kept = s.select(mask(*position), new, old, type.element) if mask else new
            s.store(kept, totals, first, j)
    op = f"vector.broadcast {s.code.value(op)} : {start.type} to {type}"
    return s.define(type, op, lambda i, j: s.at(totals, first, j))


OPS: list[Callable[[TileState, TileType], Tile]] = [
    *[read, binary, outer_products] * 2,
    *[splat, broadcast, transpose, select, convert, move_slice, move_element, contraction, reduce],
]
