# Quantised weights, in the forms that a product decodes by itself and in some that it does not.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Sequence
from dataclasses import dataclass, field

from graph import Array, Shape
from graph_programs import generic, widen
from nests import Size
from program import Text, is_float
from swept import SweptGraph, SweptTensors

# The dimension of the weights that an index follows, and what that is divided by.
Index = tuple[int, int]


@dataclass
class Decoding:
    """How each weight comes from a code, then from a zero point and a scale if it has them."""

    g: SweptGraph
    shape: Shape
    element: str
    is_constant: bool
    inputs: dict[str, tuple[Array, list[Index]]] = field(default_factory=dict)
    # The dimension along which two codes share a byte.
    pairs: int | None = None

    def add(
        self,
        role: str,
        element: str,
        indices: list[Index],
        numbers: Sequence[int] = (),
        unit: bool = False,
    ) -> None:
        """With `unit`, the array has one more dimension, of one element."""
        shape = tuple(self.shape[d] if n == 1 else -(-self.shape[d] // n) for d, n in indices)
        shape += (1,) * unit
        if self.is_constant:
            self.inputs[role] = self.g.constant(shape, element, numbers), indices
        else:
            self.inputs[role] = self.g.argument(shape, element), indices

    def operands(self, loops: Sequence[int | str]) -> list[tuple[Array, list[int | str]]]:
        """The inputs of an op that has the weights' dimensions as `loops`."""
        operands = []
        for array, indices in self.inputs.values():
            dims = [loops[d] if n == 1 else f"d{loops[d]} floordiv {n}" for d, n in indices]
            operands.append((array, dims + ["0"] * (len(array.shape) - len(dims))))
        return operands

    def get_shift(self, text: Text, loop: int | str) -> str:
        """4 for every other step of `loop` and 0 for the rest, or now and then a near miss."""
        choose, index = self.g.choose, text.value(f"linalg.index {loop} : index")
        form = choose.pick(["apply", "remui", "remsi", "andi", "select"])
        period, step = choose.pick([(2, 4)] * 10 + [(2, 2), (2, 3), (3, 2), (3, 3)])
        if form == "apply":
            shift = choose.pick(["", f"{step * (period - 1)} - "]) + f"(i mod {period}) * {step}"
            index = text.value(f"affine.apply affine_map<(i) -> ({shift})>({index})")
            return text.value(f"arith.index_cast {index} : index to i8")
        word = text.value(f"arith.index_cast {index} : index to i32")
        if form == "select":
            odd = text.value(f"arith.trunci {word} : i32 to i1")
            first, second = (text.constant(n, "i8") for n in choose.shuffled([0, step]))
            return text.value(f"arith.select {odd}, {first}, {second} : i8")
        two = text.constant(period - (form == "andi"), "i32")
        odd = text.value(f"arith.{form} {word}, {two} : i32")
        odd = text.value(f"arith.trunci {odd} : i32 to i8")
        return text.value(f"arith.muli {odd}, {text.constant(step, 'i8')} : i8")

    def compute(self, text: Text, scalars: Sequence[str], loops: Sequence[int | str]) -> str:
        choose, element = self.g.choose, self.element
        given = dict(zip(self.inputs, scalars, strict=True))
        value, type = given["code"], self.inputs["code"][0].element
        if self.pairs is not None:
            shift = given.get("shift") or self.get_shift(text, loops[self.pairs])
            value = text.value(f"arith.shrui {value}, {shift} : i8")
            if choose.chance(0.5):
                value, type = text.value(f"arith.trunci {value} : i8 to i4"), "i4"
            else:
                value = text.value(f"arith.andi {value}, {text.constant(15, 'i8')} : i8")
                value = text.value(
                    f"arith.subi {value}, {text.constant(choose.pick([0, 8]), 'i8')} : i8"
                )
        is_extended = is_float(element) and choose.chance(0.2)
        if is_extended:
            value, type = widen(text, value, type, "i16", choose.between(0, 1)), "i16"
        cast = choose.pick([0, 0, 1])
        # A negative i16, read as unsigned, is near the largest f16. Whether a sum of those
        # overflows depends on its order, which is free.
        value = widen(text, value, type, element, 0 if is_extended and element == "f16" else cast)
        suffix = "f" if is_float(element) else "i"
        for role, op in (("zero", "sub"), ("scale", "mul"), ("offset", "add")):
            if role in given:
                other = widen(text, given[role], self.inputs[role][0].element, element)
                value = text.value(f"arith.{op}{suffix} {value}, {other} : {element}")
        if is_float(element) and "scale" not in given and choose.chance(0.7):
            value = text.value(f"arith.mulf {value}, {text.constant(0.5, element)} : {element}")
        return value


def add_parameters(decoding: Decoding, indices: list[Index]) -> None:
    choose, element = decoding.g.choose, decoding.element
    scale = "f16" if element == "f32" and choose.chance(0.2) else element
    for role, probability in (("scale", 0.8), ("zero", 0.2), ("offset", 0.08)):
        if choose.chance(probability if is_float(element) else 0.15):
            order = choose.shuffled(indices) if choose.chance(0.3) else indices
            type = scale if role == "scale" else element
            decoding.add(role, type, order, unit=choose.chance(0.1))


def quantise(
    g: SweptGraph, shape: Shape, element: str, column: int, depth: int, is_constant: bool
) -> Decoding:
    """`column` is a dimension of the result, and `depth` the last one that is reduced."""
    choose, decoding = g.choose, Decoding(g, shape, element, is_constant)
    known = [d for d in (column, depth, depth) if not isinstance(shape[d], Size)]
    has_pairs = choose.wish("pairs", choose.chance(0.35))
    if known and has_pairs:
        decoding.pairs = choose.pick(known)
    code = "i8" if decoding.pairs is not None else choose.pick(["i4"] * 4 + ["i8"] * 4 + ["i2"])
    numbers = choose.pick([(), (), range(-8, 8), range(16)]) if code == "i8" else ()
    indices = [(d, 2 if d == decoding.pairs else 1) for d in range(len(shape))]
    decoding.add("code", code, indices, numbers)

    varying = [(column, 1)] * choose.chance(0.85)
    if depth in known and depth != column and choose.chance(0.5):
        varying.append((depth, choose.pick([2, 3, 4, 8, 16, 16, 32, 32, 64, 256])))
    add_parameters(decoding, sorted(varying))
    return decoding


def decode(g: SweptTensors, decoding: Decoding) -> Array:
    """The weights, from an op of their own."""
    loops = list(range(len(decoding.shape)))
    if g.choose.chance(0.2):
        loops = g.choose.shuffled(loops)
    output = g.output(decoding.shape, decoding.element, [], is_read=False)
    operands: list[tuple[Array, Sequence[int | str]]] = [*decoding.operands(loops), (output, loops)]
    return generic(g, operands, len(loops), lambda t, s: decoding.compute(t, s[:-1], loops), True)


def decode_groups(
    g: SweptTensors, shape: Shape, element: str, column: int, depth: int, is_constant: bool
) -> Array:
    """The same where groups, and perhaps pairs, are dimensions that a reshape then merges."""
    choose = g.choose
    group = choose.pick([n for n in (1, 2, 3, 4, 8, 16, 32, 64) if shape[depth] % n == 0][-3:])
    inner = choose.pick([(group,), (group // 2, 2), (2, group // 2)][: 1 if group % 2 else 3])
    split = (*shape[:depth], shape[depth] // group, *inner, *shape[depth + 1 :])
    decoding = Decoding(g, split, element, is_constant)
    if len(inner) == 2:
        decoding.pairs = depth + 1 + inner.index(2)
    indices = [(d, 1) for d in range(len(split)) if d != decoding.pairs]
    decoding.add("code", "i8" if len(inner) == 2 else choose.pick(["i4", "i8"]), indices)
    if decoding.pairs is not None and choose.chance(0.6):
        shifts = g.define(f"dense<{choose.shuffled([0, 4])}>", (2,), "i8")
        decoding.inputs["shift"] = shifts, [(decoding.pairs, 1)]
    # Parameters that vary within a group, and not between groups, have no place in a product.
    along = depth + choose.chance(0.1)
    add_parameters(decoding, sorted({(column + len(inner) * (column > depth), 1), (along, 1)}))

    whole, merged = decode(g, decoding), g.array(g.text.name(), shape, element)
    dims = iter(range(len(split)))
    groups = [[next(dims) for _ in range(1 + len(inner) * (d == depth))] for d in range(len(shape))]
    g.text.add(
        f"{merged.name} = tensor.collapse_shape {whole.name} {groups} : {whole.type} into {merged.type}"
    )
    return merged
