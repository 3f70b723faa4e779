# Ops on the `sme` dialect's handles, each with what it does to a memref in the reference.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from program import bits, commas, is_float, shaped
from tile_ops import multiply_add
from tile_state import PLANES, Tile, TileState, TileType

# The factors that each type of tile sums without rounding pairs.
FACTORS = {"f32": ["f32"], "f64": ["f64"], "i32": ["i8", "i16"], "i64": ["i16"]}


class HandleType(TileType):
    def __str__(self) -> str:
        return f"!sme.tile<{self.element}>"

    def slice(self) -> str:
        return f"vector<[{self.rows}]x{self.element}>"


def handle_type(element: str) -> HandleType:
    return HandleType(128 // bits(element), 128 // bits(element), element)


@dataclass
class HandleState(TileState):
    """In the reference, a handle is a view of a memref whose elements change."""

    # The reference's bytes for the ZA that this function may change, if it has one.
    shared: str = ""

    def side(self, type: TileType) -> int:
        return type.rows * self.vscale

    def buffer_side(self) -> int:
        return 16 * self.vscale + 4

    def memref(self, type: TileType) -> str:
        layout = f"{type.element}, strided<[?, 1], offset: ?>"
        return shaped("memref", [self.side(type)] * 2, layout)

    def array_type(self) -> str:
        return shaped("memref", [(16 * self.vscale) ** 2], "i8")

    def new_array(self) -> str:
        """Zeroed bytes in the reference."""
        text = self.reference
        array = text.value(f"memref.alloc() {{alignment = 16}} : {self.array_type()}")
        zero = text.constant(0, "i8")
        text.add(f"linalg.fill ins({zero} : i8) outs({array} : {self.array_type()})")
        return array

    def name_tile(self, op: str, array: str, number: int, type: TileType) -> Tile:
        """Row `i` of tile `number` is the array's vector `i * bytes + number`."""
        tile, text, side = (
            Tile(self.code.value(f"{op} : {type}"), type),
            self.reference,
            self.side(type),
        )
        stride, offset = 16 * self.vscale, number * side
        flat = shaped("memref", [stride * side], type.element)
        exact = shaped(
            "memref", [side] * 2, f"{type.element}, strided<[{stride}, 1], offset: {offset}>"
        )
        view = text.value(
            f"memref.view {array}[{text.constant(0)}][] : {self.array_type()} to {flat}"
        )
        view = text.value(
            f"memref.reinterpret_cast {view} to offset: [{offset}], sizes: [{side}, {side}], "
            f"strides: [{stride}, 1] : {flat} to {exact}"
        )
        text.add(f"{tile.name} = memref.cast {view} : {exact} to {self.memref(type)}")
        self.tiles = [*self.tiles, tile]
        return tile

    def may_overlap(self, type: TileType) -> bool:
        """A NaN's bits differ between machines, so floats are not seen as another type."""
        return type == self.types[0] or not is_float(type.element + self.types[0].element)

    def view(self, handle: str, array: str, type: TileType) -> Tile:
        number = self.choose.between(0, bits(type.element) // 8 - 1)
        return self.name_tile(f"sme.tile_view {handle}[{number}]", array, number, type)

    def private_tile(self, type: TileType) -> Tile:
        return self.name_tile("sme.alloc_tile", self.new_array(), 0, type)

    def read(self, type: TileType, plain: bool = False) -> Tile:
        """A new handle, all of whose elements are defined."""
        if self.shared and self.may_overlap(type) and self.choose.chance(0.35):
            if self.choose.chance(0.8):
                return self.view(self.code.value("sme.get_array : !sme.array"), self.shared, type)
            number = self.choose.between(0, bits(type.element) // 8 - 1)
            tile = self.name_tile(f"sme.alloc_tile {number}", self.shared, number, type)
        else:
            tile = self.private_tile(type)
        self.initialize(tile)
        return tile

    def initialize(self, tile: Tile) -> None:
        if self.choose.chance(0.25):
            clear(self, [tile])
            return
        with self.each_slice(tile) as slice:
            transfer(self, "load", tile, slice, slice, plain=True)

    def write(self, tile: Tile, plain: bool = False) -> None:
        with self.each_slice(tile) as slice:
            transfer(self, "store", tile, slice, slice, plain)

    @contextmanager
    def each_slice(self, tile: Tile) -> Iterator[str]:
        slice, end = self.code.name(), self.number(self.side(tile.type))
        head = f"scf.for {slice} = {self.number(0)} to {end} step {self.number(1)}"
        with self.code.region(head), self.reference.region(head):
            yield slice

    def plus(self, index: str, number: int) -> str:
        return self.both(f"arith.addi {index}, {self.number(number)} : index")

    def lane_mask(self, lanes: int, probability: float) -> tuple[str, str]:
        """The mask if there is one, and the number of its active lanes."""
        if not self.choose.chance(probability):
            return "", self.number(lanes * self.vscale)
        bound = self.bound_for(lanes * self.vscale)
        return self.code.value(f"vector.create_mask {bound} : vector<[{lanes}]xi1>"), bound


def keyword(name: str, operands: str) -> str:
    return f" {name}({operands})" if operands else ""


def place(vertical: bool, slice: str, lane: str) -> tuple[str, str]:
    return (lane, slice) if vertical else (slice, lane)


def clear(s: HandleState, tiles: list[Tile]) -> None:
    s.code.add(f"sme.zero {commas(t.name for t in tiles)} : {commas(t.type for t in tiles)}")
    for tile in tiles:
        with s.elements(tile.type) as (i, j):
            s.store(s.reference.constant(0, tile.type.element), tile, i, j)


def zero(s: HandleState, type: TileType) -> None:
    clear(s, [s.operand(type), *(s.operand(s.choose.pick(s.types)) for _ in s.choose.steps(0, 1))])


def transfer(
    s: HandleState, way: str, tile: Tile, slice: str, row: str, plain: bool, count: int = 1
) -> None:
    element, text, vertical = tile.type.element, s.reference, s.choose.chance(0.3)
    mask, bound = s.lane_mask(tile.type.rows, 0 if plain else 0.4)
    buffer, memref = s.buffer(element), s.buffer_type(element)
    plane, column = s.index_below(PLANES), s.index_below(4)
    s.code.add(
        f"sme.{way}_slice {'vertical ' * vertical}{tile.name}[{slice}], "
        f"{buffer}[{plane}, {row}, {column}]{keyword('mask', mask)}"
        f"{f' count {count}' * (count > 1)} : {tile.type}, {memref}"
    )
    for k in range(count):
        wrapped = s.both(f"arith.remui {s.plus(slice, k)}, {s.number(s.side(tile.type))} : index")
        line = s.plus(row, k)
        with s.loop(s.side(tile.type)) as lane:
            at = text.value(f"arith.addi {column}, {lane} : index")
            address = f"{buffer}[{plane}, {line}, {at}] : {memref}"
            active, old = s.within([lane], [bound]), text.value(f"memref.load {address}")
            position = place(vertical, wrapped, lane)
            if way == "load":
                s.store(s.select(active, old, text.constant(0, element), element), tile, *position)
            else:
                new = s.select(active, s.at(tile, *position), old, element)
                text.add(f"memref.store {new}, {address}")


def transfer_slices(s: HandleState, type: TileType) -> None:
    way, tile, count = s.choose.pick(["load", "store"]), s.operand(type), s.choose.pick([1, 2, 4])
    slice, row = s.index_below(s.side(type) + 2), s.index_below(s.buffer_side() - count)
    transfer(s, way, tile, slice, row, False, min(count, type.rows))


def move_slices(s: HandleState, type: TileType) -> None:
    """Through vectors, to another tile or to the same one."""
    source, target, text = s.operand(type), s.operand(type), s.reference
    count, side = min(s.choose.pick([1, 1, 2, 4]), type.rows), s.side(type)
    first, second = (
        s.both(f"arith.muli {s.index_below(side // count)}, {s.number(count)} : index")
        for _ in "st"
    )
    from_columns, to_columns = s.choose.chance(0.4), s.choose.chance(0.4)
    vectors = [s.code.name() for _ in range(count)]
    group = f"{type}, {f'{count} x ' * (count > 1)}{handle_type(type.element).slice()}"
    mask, bound = s.lane_mask(type.rows, 0.4 * (count == 1))
    s.code.add(
        f"{commas(vectors)} = sme.read_slices {'vertical ' * from_columns}{source.name}[{first}] "
        f": {group}"
    )
    s.code.add(
        f"sme.write_slices {'vertical ' * to_columns}{target.name}[{second}], {commas(vectors)}"
        f"{keyword('mask', mask)} : {group}"
    )
    held = shaped("memref", [side], type.element)
    for k, vector in enumerate(vectors):
        text.add(f"{vector} = memref.alloc() : {held}")
        slice = s.plus(first, k)
        with s.loop(side) as lane:
            moved = s.at(source, *place(from_columns, slice, lane))
            text.add(f"memref.store {moved}, {vector}[{lane}] : {held}")
    for k, vector in enumerate(vectors):
        slice = s.plus(second, k)
        with s.loop(side) as lane, text.region(f"scf.if {s.within([lane], [bound])}"):
            moved = text.value(f"memref.load {vector}[{lane}] : {held}")
            s.store(moved, target, *place(to_columns, slice, lane))


def copy(s: HandleState, type: TileType) -> None:
    source = s.operand(type)
    target = s.operand(type) if s.choose.chance(0.5) else s.private_tile(type)
    s.code.add(f"sme.copy {source.name}, {target.name} : {type}")
    with s.elements(type) as (i, j):
        s.store(s.at(source, i, j), target, i, j)


def outer_product(s: HandleState, type: TileType) -> None:
    if type.element not in FACTORS:
        return move_slices(s, type)
    tile, text, wide = s.operand(type), s.reference, type.element
    narrow, subtracts = s.choose.pick(FACTORS[wide]), s.choose.chance(0.3)
    depth = bits(wide) // bits(narrow)
    unsigned = [depth > 1 and s.choose.chance(0.4) for _ in "lr"]
    if depth == 2:
        unsigned[1] = unsigned[0]
    lines = [s.read_line(type.rows * depth, narrow) for _ in "lr"]
    (rows, height), (columns, width) = (s.lane_mask(type.rows * depth, 0.3) for _ in "rc")
    factors = commas("unsigned " * u + line.name for u, line in zip(unsigned, lines, strict=True))
    s.code.add(
        f"sme.{'mops' if subtracts else 'mopa'} {tile.name}, {factors}{keyword('rows', rows)}"
        f"{keyword('columns', columns)} : {type}, {lines[0].type}"
    )

    def factor(side: int, lane: str) -> str:
        value, cast = lines[side].at(lane), "extui" if unsigned[side] else "extsi"
        if depth > 1:
            value = text.value(f"arith.{cast} {value} : {narrow} to {wide}")
        if side or not subtracts:
            return value
        minus = "negf" if is_float(wide) else f"subi {text.constant(0, wide)},"
        return text.value(f"arith.{minus} {value} : {wide}")

    with s.elements(type) as position, s.loop(depth) as k:
        lane_of = f"affine.apply affine_map<(n, k) -> (n * {depth} + k)>"
        lanes = [text.value(f"{lane_of}({n}, {k})") for n in position]
        with text.region(f"scf.if {s.within(lanes, [height, width])}"):
            x, y = factor(0, lanes[0]), factor(1, lanes[1])
            s.store(multiply_add(s, x, y, s.at(tile, *position), wide), tile, *position)


def add_line(s: HandleState, type: TileType) -> None:
    if type.element not in ("i32", "i64"):
        return outer_product(s, type)
    tile, line, to_rows = (
        s.operand(type),
        s.read_line(type.rows, type.element),
        s.choose.chance(0.5),
    )
    (rows, height), (columns, width) = (s.lane_mask(type.rows, 0.3) for _ in "rc")
    s.code.add(
        f"sme.{'addha' if to_rows else 'addva'} {tile.name}, {line.name}{keyword('rows', rows)}"
        f"{keyword('columns', columns)} : {type}, {line.type}"
    )
    text = s.reference
    with s.elements(type) as (i, j), text.region(f"scf.if {s.within((i, j), (height, width))}"):
        terms = f"{s.at(tile, i, j)}, {line.at(j if to_rows else i)}"
        s.store(text.value(f"arith.addi {terms} : {type.element}"), tile, i, j)


def select(s: HandleState, type: TileType) -> None:
    op = f"arith.select {s.condition()}, {s.operand(type).name}, {s.operand(type).name}"
    tile = Tile(s.code.value(f"{op} : {type}"), type)
    s.reference.add(f"{tile.name} = {op} : {s.memref(type)}")
    s.tiles = [*s.tiles, tile]


def allocate_tiles(s: HandleState, type: TileType) -> None:
    for _ in s.choose.steps(1, 4):
        s.read(type)


def allocate_array(s: HandleState, type: TileType) -> None:
    handle, array = s.code.value("sme.alloc_array : !sme.array"), s.new_array()
    s.code.add(f"sme.zero {handle} : !sme.array")
    for _ in s.choose.steps(1, 3):
        s.view(handle, array, s.choose.pick([each for each in s.types if s.may_overlap(each)]))


OPS: list[Callable[[HandleState, TileType], None]] = [
    *[allocate_tiles, outer_product, transfer_slices, move_slices] * 3,
    *[copy, add_line, select] * 2,
    *[zero, allocate_array],
]
