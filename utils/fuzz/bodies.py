# Generics with several outputs, and the scalar code inside them.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import dataclasses
from collections.abc import Callable, Sequence
from typing import NamedTuple

from graph import Array, Graph, Shape, TensorGraph, listed
from program import Choices, Text, affine_map, bits, commas, is_float

# Either side of the lanes of a vector, of unrolled trips, and of the driver's thresholds.
SHORT = (1, 2, 3, 4, 5)
MEDIUM = (7, 8, 9, 15, 16, 17, 31, 32, 33, 63, 64, 65)
LONG = (127, 128, 129, 203, 255, 256, 257, 511, 512, 513, 1024, 1031, 2100)
Operand = tuple[Array, Sequence[int | str]]


class Scalar(NamedTuple):
    name: str
    type: str

    def __str__(self) -> str:
        return self.name


class Body(Text):
    def number(self, number: float, type: str) -> Scalar:
        return Scalar(self.constant(number, type), type)

    def op(self, name: str, first: Scalar, *others: Scalar | float) -> Scalar:
        """An op whose operands and result have one type. Its dialect defaults to `arith`."""
        operands = [x if isinstance(x, Scalar) else self.number(x, first.type) for x in others]
        name, _, flags = name.partition(" ")
        dialect = "" if "." in name else "arith."
        spelled = f"{dialect}{name} {commas([first, *operands])} {flags}: {first.type}"
        return Scalar(self.value(spelled), first.type)

    def compare(self, predicate: str, x: Scalar, y: Scalar | float) -> Scalar:
        y = y if isinstance(y, Scalar) else self.number(y, x.type)
        op = "cmpf" if is_float(x.type) else "cmpi"
        return Scalar(self.value(f"arith.{op} {predicate}, {x}, {y} : {x.type}"), "i1")

    def select(self, condition: Scalar, x: Scalar, y: Scalar) -> Scalar:
        return Scalar(self.value(f"arith.select {condition}, {x}, {y} : {x.type}"), x.type)

    def index(self, loop: int) -> Scalar:
        return Scalar(self.value(f"linalg.index {loop} : index"), "index")

    def convert(self, x: Scalar, type: str, unsigned: bool = False) -> Scalar:
        """Any conversion but from a float to an integer."""
        if x.type == type:
            return x
        if "index" in (x.type, type):
            op = "index_castui" if unsigned else "index_cast"
        elif is_float(type) != is_float(x.type):
            op = "uitofp" if unsigned else "sitofp"
        elif bits(type) < bits(x.type):
            op = "truncf" if is_float(type) else "trunci"
        else:
            op = "extf" if is_float(type) else "extui" if unsigned else "extsi"
        return Scalar(self.value(f"arith.{op} {x} : {x.type} to {type}"), type)


def generics(
    g: Graph,
    inputs: Sequence[Operand],
    outputs: Sequence[Operand],
    rank: int,
    body: Callable[[Body, list[Scalar]], Sequence[Scalar]],
    exact: bool,
) -> list[Array]:
    """Each operand comes with its indices. A loop reduces if some output stays in place."""
    operands = [*inputs, *outputs]
    maps = commas(affine_map(rank, dims) for _, dims in operands)
    kinds = commas(
        '"parallel"' if all(loop in dims for _, dims in outputs) else '"reduction"'
        for loop in range(rank)
    )
    text = Body(g.text.names)
    scalars = [Scalar(text.name(), value.element) for value, _ in operands]
    results = body(text, scalars)
    text.add(f"linalg.yield {commas(results)} : {commas(x.type for x in results)}")
    written = [value for value, _ in outputs]
    ins = f"ins({listed([value for value, _ in inputs])}) " if inputs else ""
    op = (
        f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}} "
        f"{ins}outs({listed(written)}) {{\n"
        f"  ^bb0({commas(f'{x}: {x.type}' for x in scalars)}):\n"
        + "".join(f"    {line}\n" for line in text.lines)
        + "  }"
    )
    if isinstance(g, TensorGraph):
        written = [dataclasses.replace(value, name=g.text.name()) for value in written]
        op = f"{commas(x.name for x in written)} = {op} -> ({commas(x.type for x in written)})"
    g.text.add(op)
    return [dataclasses.replace(value, exact=exact) for value in written]


def filled(g: Graph, shape: Shape, element: str, start: str) -> Array:
    output = g.output(shape, element, [], is_read=False)
    number = g.text.value(f"arith.constant {start} : {element}")
    fill = f"linalg.fill ins({number} : {element}) outs({listed([output])})"
    return g.apply(lambda result: fill + result, output, exact=True)


def pick_shape(choose: Choices, rank: int, room: int = 9000) -> Shape:
    shape: list[int] = []
    for _ in range(rank):
        sizes = choose.pick([SHORT, MEDIUM, LONG] if shape or rank == 1 else [MEDIUM, LONG])
        shape.append(choose.pick([size for size in sizes if size <= room] or SHORT[:2]))
        room //= shape[-1]
    return tuple(choose.shuffled(shape))


def search(g: Graph, x: Array, axis: int, keeps_axis: bool = False) -> list[Array]:
    """The extreme along `axis` and its position, in one of the spellings of front ends."""
    choose, floats = g.choose, is_float(x.element)
    greatest, unsigned = choose.chance(0.5), not floats and choose.chance(0.4)
    style = choose.pick(["select", "extreme", "ties", "nan", "keep", "flipped"])
    position = choose.pick(["i32", "i64", "index"])
    sign = "o" if floats else "u" if unsigned else "s"
    better = ("g" if greatest else "l") + choose.pick("tte")
    extreme = "max" if greatest else "min"
    extreme += choose.pick(["imumf", "numf"]) if floats else f"{sign}i"

    def body(b: Body, scalars: list[Scalar]) -> list[Scalar]:
        key, best, at = scalars
        if choose.chance(0.2):
            key = b.op("math.absf", key) if floats else b.op("xori", key, 1)
        here = b.convert(b.index(axis), position)
        take = b.compare(sign + better, key, best)
        if style == "ties":
            tie = b.compare("oeq" if floats else "eq", key, best)
            take = b.op("ori", take, b.op("andi", tie, b.compare("slt", here, at)))
        elif style == "nan" and floats:
            take = b.op("andi", b.compare("u" + better, key, best), b.compare("ord", best, best))
        elif style in ("keep", "flipped"):
            keep = b.compare(sign + better, best, key) if style == "keep" else b.op("xori", take, 1)
            return [b.select(keep, best, key), b.select(keep, at, here)]
        # Which of two zeros a number's extreme gives is left open.
        uses_extreme = style == "extreme" and not (g.strict and "numf" in extreme)
        value = b.op(extreme, key, best) if uses_extreme else b.select(take, key, best)
        return [value, b.select(take, here, at)]

    loops = range(len(x.shape))
    kept = ["0" if loop == axis else loop for loop in loops if loop != axis or keeps_axis]
    shape = tuple(x.shape[loop] if isinstance(loop, int) else 1 for loop in kept)
    outputs = [g.output(shape, x.element, [], is_read=True), filled(g, shape, position, "-1")]
    exact = not (style == "extreme" and "numf" in extreme) or g.strict
    return generics(g, [(x, loops)], [(y, kept) for y in outputs], len(loops), body, exact)
