# Integer expressions that widen their operands, and that narrower lanes can often compute.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from bodies import Body, Scalar
from program import Choices, bits

PLAIN = ["addi", "subi", "muli", "andi", "ori", "xori", "minsi", "maxsi", "minui", "maxui"]
KINDS = ["sum", "sum", "average", "distance", "fraction", "fraction", "shift", "select", "plain"]
PREDICATES = ["eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"]


def compute(choose: Choices, b: Body, x: Scalar, y: Scalar, narrow: int) -> Scalar:
    """One idiom on two values that are extended from `narrow` bits."""
    kind = choose.pick(KINDS)
    if choose.chance(0.1):
        y = b.number(choose.pick([1, 3, -2, 100]), y.type)
    if kind == "sum":
        if choose.chance(0.25):
            return b.op("math.absi", x)
        return b.op(choose.pick(["addi", "subi"]), x, y)
    if kind == "average":
        total = b.op(choose.pick(["addi"] * 5 + ["subi"]), x, y)
        if choose.chance(0.5):
            total = b.op("addi", total, 1)
        return b.op(choose.pick(["shrsi", "shrsi", "shrui"]), total, 1)
    if kind == "distance":
        return b.op("math.absi", b.op(choose.pick(["subi"] * 5 + ["addi"]), x, y))
    if kind == "fraction":
        product = b.op(choose.pick(["muli"] * 7 + ["addi"]), x, y)
        if choose.chance(0.5):
            product = b.op("addi", product, 1 << (narrow - 2))
        return b.op("shrsi", product, narrow - choose.pick([1] * 7 + [2]))
    if kind == "shift":
        amounts = [b.op("andi", y, choose.pick([3, 7, 15])), b.number(2, y.type)]
        return b.op(choose.pick(["shli", "shrsi", "shrui"]), x, choose.pick(amounts))
    if kind == "select":
        arms = choose.pick([(x, y), (y, x), (x, b.op("subi", y, x))])
        return b.select(b.compare(choose.pick(PREDICATES), x, y), *arms)
    return b.op(choose.pick(PLAIN), x, y)


def clamp(choose: Choices, b: Body, x: Scalar, narrow: int, unsigned: bool) -> Scalar:
    """To the range of `narrow` bits, or nearly that."""
    low = 0 if unsigned else -(1 << (narrow - 1))
    limits = [("max", "sgt", low), ("min", "slt", low + (1 << narrow) - 1)]
    for op, predicate, bound in choose.shuffled(limits):
        if choose.chance(0.07):
            continue
        limit = b.number(bound + choose.pick([0] * 8 + [-1, 1, 20]), x.type)
        if choose.chance(0.25):
            x = b.select(b.compare(predicate, x, limit), x, limit)
        else:
            x = b.op(
                op + ("ui" if op == "min" and choose.chance(0.3 * unsigned) else "si"), x, limit
            )
    return x


def saturate(choose: Choices, b: Body, inputs: list[Scalar], wide: str) -> Scalar:
    """Saturating arithmetic, spelled just as an instruction computes it."""
    narrow, op = bits(inputs[0].type), choose.pick(["addi", "subi", "subi", "absi", "muli", "muli"])
    unsigned = op in ("addi", "subi") and choose.chance(0.5)
    x, y = (b.convert(value, wide, unsigned) for value in inputs)
    result = b.op("math.absi", x) if op == "absi" else b.op(op, x, y)
    if op == "muli":
        rounded = b.op("addi", result, choose.pick([0, 1 << (narrow - 2)]))
        result = b.op("shrsi", rounded, narrow - 1)
    low = 0 if unsigned else -(1 << (narrow - 1))
    return b.op("minsi", b.op("maxsi", result, low), low + (1 << narrow) - 1)


def build(choose: Choices, b: Body, inputs: list[Scalar], wide: str) -> Scalar:
    """A value of the type `wide`."""
    narrow, unsigned = bits(inputs[0].type), choose.chance(0.4)
    if choose.chance(0.35):
        return saturate(choose, b, inputs, wide)
    x, y = (b.convert(value, wide, unsigned != choose.chance(0.07)) for value in inputs)
    result = compute(choose, b, x, y, narrow)
    if choose.chance(0.2):
        result = compute(choose, b, result, choose.pick([x, y]), narrow)
    if choose.chance(0.55):
        result = clamp(choose, b, result, narrow, unsigned != choose.chance(0.07))
    return result
