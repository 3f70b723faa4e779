# A tile program under construction, beside a reference in scalar loops.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from program import Choices, Text, affine_map, bits, commas, comparisons, shaped

# Writes one element's computation into the reference, given its row and column.
Element = Callable[[str, str], str]
PLANES = 4


@dataclass(frozen=True)
class TileType:
    rows: int
    columns: int
    element: str

    def __str__(self) -> str:
        return f"vector<[{self.rows}]x[{self.columns}]x{self.element}>"

    def of(self, element: str) -> "TileType":
        return TileType(self.rows, self.columns, element)

    def transposed(self) -> "TileType":
        return TileType(self.columns, self.rows, self.element)

    def is_one_tile(self) -> bool:
        return self.rows == self.columns == 128 // bits(self.element)


@dataclass(frozen=True)
class Tile:
    """A vector in the program; in the reference, a memref that is written once."""

    name: str
    type: TileType


@dataclass(frozen=True)
class Line:
    """A 1-D vector in the program, and how the reference gets one of its elements."""

    name: str
    type: str
    at: Callable[[str], str]


@dataclass
class TileState:
    choose: Choices
    vscale: int
    types: Sequence[TileType]
    code: Text
    reference: Text
    # Each element type that is used has one buffer, to read and to write.
    buffers: set[str] = field(default_factory=set)
    tiles: list[Tile] = field(default_factory=list)
    indices: list[str] = field(default_factory=list)
    # Whether products may be summed in pairs, and so rounded differently.
    pairs_floats: bool = False
    # Whether it has a sum of bf16, which only --strict-fp keeps from being totalled in f32.
    sums_narrow_floats: bool = False

    def buffer_side(self) -> int:
        return self.vscale * max(max(type.rows, type.columns) for type in self.types) + 3

    def buffer_type(self, element: str) -> str:
        return shaped("memref", (PLANES, self.buffer_side(), self.buffer_side()), element)

    def buffer(self, element: str) -> str:
        self.buffers.add(element)
        return f"%{element}"

    def memref(self, type: TileType) -> str:
        shape = (type.rows * self.vscale, type.columns * self.vscale)
        return shaped("memref", shape, type.element)

    def both(self, op: str) -> str:
        """Defines a scalar in the program and in the reference."""
        name = self.code.value(op)
        self.reference.add(f"{name} = {op}")
        return name

    def number(self, number: int) -> str:
        return self.both(f"arith.constant {number} : index")

    def index_below(self, limit: int) -> str:
        if self.choose.chance(0.3):
            return self.number(self.choose.between(0, limit - 1))
        offset = self.number(self.choose.between(0, 1000))
        total = self.both(f"arith.addi {self.choose.pick(self.indices)}, {offset} : index")
        return self.both(f"arith.remui {total}, {self.number(limit)} : index")

    def bound_for(self, size: int) -> str:
        """A mask's bound, which may lie beyond either end."""
        return self.both(f"arith.subi {self.index_below(size + 4)}, {self.number(1)} : index")

    def condition(self) -> str:
        return self.both(f"arith.cmpi ne, {self.index_below(2)}, {self.number(0)} : index")

    def within(self, positions: Sequence[str], bounds: Sequence[str]) -> str:
        inside = self.reference.constant(1, "i1")
        for position, bound in zip(positions, bounds, strict=True):
            below = self.reference.value(f"arith.cmpi slt, {position}, {bound} : index")
            inside = self.reference.value(f"arith.andi {inside}, {below} : i1")
        return inside

    def select(self, condition: str, chosen: str, other: str, element: str) -> str:
        return self.reference.value(f"arith.select {condition}, {chosen}, {other} : {element}")

    @contextmanager
    def loop(self, size: int) -> Iterator[str]:
        text = self.reference
        zero, end, one = text.constant(0), text.constant(size), text.constant(1)
        index = text.name()
        with text.region(f"scf.for {index} = {zero} to {end} step {one}"):
            yield index

    @contextmanager
    def elements(self, type: TileType) -> Iterator[tuple[str, str]]:
        with self.loop(type.rows * self.vscale) as i, self.loop(type.columns * self.vscale) as j:
            yield i, j

    def define(self, type: TileType, op: str, element: Element) -> Tile:
        tile = Tile(self.code.value(op), type)
        self.reference.add(f"{tile.name} = memref.alloc() : {self.memref(type)}")
        with self.elements(type) as (i, j):
            self.store(element(i, j), tile, i, j)
        return tile

    def store(self, scalar: str, tile: Tile, i: str, j: str) -> None:
        self.reference.add(
            f"memref.store {scalar}, {tile.name}[{i}, {j}] : {self.memref(tile.type)}"
        )

    def at(self, tile: Tile, i: str, j: str) -> str:
        return self.reference.value(f"memref.load {tile.name}[{i}, {j}] : {self.memref(tile.type)}")

    def operand(self, type: TileType) -> Tile:
        found = [tile for tile in self.tiles if tile.type == type]
        return self.choose.pick(found[-4:] + found) if found else self.read(type)

    def mask(self, type: TileType) -> tuple[str, Element]:
        """A box, or else a comparison of two tiles."""
        if self.choose.chance(0.7):
            bounds = [self.bound_for(size * self.vscale) for size in (type.rows, type.columns)]
            name = self.code.value(f"vector.create_mask {commas(bounds)} : {type.of('i1')}")
            return name, lambda i, j: self.within((i, j), bounds)
        x, y = self.operand(type), self.read(type, plain=True)
        op = f"arith.{self.choose.pick(comparisons(type.element))}"
        return self.code.value(
            f"{op} {x.name}, {y.name} : {type}"
        ), lambda i, j: self.reference.value(
            f"{op} {self.at(x, i, j)}, {self.at(y, i, j)} : {type.element}"
        )

    def read(self, type: TileType, plain: bool = False) -> Tile:
        place = Place(self, type, plain)
        padding = self.both(f"arith.constant {place.padding} : {type.element}")

        def element(i: str, j: str) -> str:
            active, address = place.locate(i, j)
            result = self.reference.name()
            self.reference.open(f"{result} = scf.if {active} -> {type.element}")
            loaded = self.reference.value(f"memref.load {address}")
            self.reference.add(f"scf.yield {loaded} : {type.element}")
            self.reference.close(f" else {{ scf.yield {padding} : {type.element} }}")
            return result

        op = f"vector.transfer_read {place.address}, {padding}{place.options}"
        return self.define(type, f"{op} : {place.memref}, {type}", element)

    def write(self, tile: Tile, plain: bool = False) -> None:
        place = Place(self, tile.type, plain)
        op = f"vector.transfer_write {tile.name}, {place.address}{place.options}"
        self.code.add(f"{op} : {tile.type}, {place.memref}")
        with self.elements(tile.type) as (i, j):
            active, address = place.locate(i, j)
            with self.reference.region(f"scf.if {active}"):
                self.reference.add(f"memref.store {self.at(tile, i, j)}, {address}")

    def read_line(self, lanes: int, element: str) -> Line:
        plane, row = self.index_below(PLANES), self.index_below(self.buffer_side())
        start, type = f"{self.buffer(element)}[{plane}, {row}", f"vector<[{lanes}]x{element}>"
        memref = self.buffer_type(element)
        name = self.code.value(f"vector.load {start}, {self.number(0)}] : {memref}, {type}")
        return Line(
            name,
            type,
            lambda lane: self.reference.value(f"memref.load {start}, {lane}] : {memref}"),
        )


class Place:
    """Where a transfer goes in a buffer: maybe transposed, masked or past the end."""

    def __init__(self, state: TileState, type: TileType, plain: bool) -> None:
        choose, self._state = state.choose, state
        self._transposed = choose.chance(0.3)
        overhangs = not plain and choose.chance(0.4)
        self._buffer, self.memref = state.buffer(type.element), state.buffer_type(type.element)
        self._plane = state.index_below(PLANES)
        self._origin = [state.index_below(state.buffer_side() if overhangs else 4) for _ in "ij"]
        self.address = f"{self._buffer}[{self._plane}, {commas(self._origin)}]"
        self.padding = choose.pick(["0.0", "-0.0", "2.5"] if "f" in type.element else ["0", "-3"])

        self.options, self._mask = "", None
        if not plain and choose.chance(0.4):
            name, self._mask = state.mask(type.transposed() if self._transposed else type)
            self.options = f", {name}"
        order = affine_map(3, ["d2", "d1"] if self._transposed else ["d1", "d2"])
        in_bounds = commas(["false" if overhangs else "true"] * 2)
        self.options += f" {{permutation_map = {order}, in_bounds = [{in_bounds}]}}"

    def locate(self, i: str, j: str) -> tuple[str, str]:
        """Whether an element is accessed, and its place as `memref.load` takes it."""
        state, text = self._state, self._state.reference
        offsets = (j, i) if self._transposed else (i, j)
        indices = [
            text.value(f"arith.addi {start}, {offset} : index")
            for start, offset in zip(self._origin, offsets, strict=True)
        ]
        active = state.within(indices, [text.constant(state.buffer_side())] * 2)
        if self._mask:
            active = text.value(f"arith.andi {active}, {self._mask(*offsets)} : i1")
        return active, f"{self._buffer}[{self._plane}, {commas(indices)}] : {self.memref}"
