# Arithmetic on constants alone, one op to a generic as front ends emit it, for the compiler to fold.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Callable, Sequence

from bodies import Body, Scalar, generics
from graph import Array, Shape, TensorGraph
from program import Choices, Program, binary_ops, bits, conversions, is_float, pick_target

ELEMENTS = ("f32", "f32", "f64", "f16", "bf16", "i8", "i16", "i32", "i64")
FLOAT_PREDICATES = ("oeq", "ogt", "oge", "olt", "ole", "one", "une", "ult", "uge")
INTEGER_PREDICATES = ("eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge")


class Constants(TensorGraph):
    def input(self, shape: Shape, element: str) -> Array:
        return self.constant(shape, element)

    def map(self, inputs: Sequence[Array], element: str, body: Callable[..., Scalar]) -> Array:
        """An input of lower rank is broadcast along the first dimensions."""
        shape = inputs[0].shape
        loops = range(len(shape))
        operands = [(x, loops[len(shape) - len(x.shape) :]) for x in inputs]
        output = (self.output(shape, element, [], is_read=False), loops)
        return generics(
            self, operands, [output], len(shape), lambda b, x: [body(b, *x[:-1])], exact=True
        )[0]

    def partner(self, x: Array) -> Array:
        return self.operand(x.shape[self.choose.pick([0, 0, -1]) :], x.element)


def combine(g: Constants, x: Array) -> Array:
    op = g.choose.pick([*binary_ops(x.element), "divf" if is_float(x.element) else "ori"])
    return g.map([x, g.partner(x)], x.element, lambda b, x, y: b.op(op, x, y))


def change(g: Constants, x: Array) -> Array:
    if not is_float(x.element):
        op, count = g.choose.pick(["shli", "shrsi", "shrui"]), g.choose.between(0, 7)
        return g.map([x], x.element, lambda b, x: b.op(op, x, count))
    op = g.choose.pick(["negf", "math.absf", "math.sqrt", "math.roundeven", "math.floor"])
    return g.map([x], x.element, lambda b, x: b.op(op, b.op("mulf", x, 20)))


def convert(g: Constants, x: Array) -> Array:
    target = g.choose.pick([e for e in ELEMENTS if conversions(x.element, e)] or [x.element])
    unsigned = g.choose.chance(0.3)
    return g.map([x], target, lambda b, x: b.convert(x, target, unsigned))


def select(g: Constants, x: Array) -> Array:
    predicate = g.choose.pick(FLOAT_PREDICATES if is_float(x.element) else INTEGER_PREDICATES)
    # Comparing a value with itself gives a mask that is the same throughout.
    other = x if g.choose.chance(0.2) else g.partner(x)
    mask = g.map([x, other], "i1", lambda b, x, y: b.compare(predicate, x, y))
    if g.choose.chance(0.3):
        unsigned = g.choose.chance(0.5)
        return g.map([mask], x.element, lambda b, m: b.convert(m, x.element, unsigned))
    return g.map([mask, x, g.partner(x)], x.element, Body.select)


def reduce(g: Constants, x: Array) -> Array:
    loops, op = range(len(x.shape)), g.choose.pick(binary_ops(x.element))
    if len(loops) == 1 or (is_float(x.element) and bits(x.element) == 16):
        return x
    kept = g.choose.shuffled(loops)[1:]
    start = g.constant(tuple(x.shape[loop] for loop in kept), x.element)
    return generics(
        g, [(x, loops)], [(start, kept)], len(loops), lambda b, s: [b.op(op, *s)], exact=True
    )[0]


def generate(choose: Choices) -> Program:
    _, flags = pick_target(choose)
    g = Constants(choose, ELEMENTS, strict=True, dynamic=False)
    shape = tuple(choose.between(1, 9) for _ in range(choose.between(1, 3)))
    g.values.append(g.constant(shape, choose.pick(ELEMENTS)))
    for _ in choose.steps(2, 9):
        step = choose.pick([combine, combine, change, convert, select, select, reduce])
        g.values.append(step(g, g.values[-1]))
    g.results = g.values[1:-1] if choose.chance(0.5) else []
    text, _ = g.finish()
    return Program(text, [*flags, "--strict-fp", "--tolerance=0"])
