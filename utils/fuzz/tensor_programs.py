# Programs that pass tensors through loops, branches and calls, each beside a scalar twin.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Sequence
from dataclasses import replace

from program import Choices, Program, Text, commas, is_m_profile, pick_target
from tensor_ops import OPS
from twin_tensors import Tensor, Twins


def add_steps(t: Twins, most: int, depth: int) -> None:
    for _ in t.choose.steps(1, most):
        if depth and t.choose.chance(0.3):
            t.values += t.choose.pick([loop, branch, call, call])(t, depth - 1)
        else:
            result = t.choose.pick(OPS)(t)
            t.values.append(result)


def pick_carried(t: Twins) -> list[Tensor]:
    values = [t.any() for _ in range(t.choose.pick([1, 1, 2, 3]))]
    return [t.cast(x, t.blur(x.shape)) if t.choose.chance(0.5) else x for x in values]


def rename(t: Twins, values: Sequence[Tensor]) -> list[Tensor]:
    return [replace(x, name=t.main.name(), twin=t.main.name()) for x in values]


def pick_like(t: Twins, values: Sequence[Tensor]) -> list[Tensor]:
    return [t.cast(t.operand(x.shape), x.stated) for x in values]


def names(values: Sequence[Tensor]) -> str:
    return commas(x.name for x in values)


def twin_types(t: Twins, values: Sequence[Tensor]) -> str:
    return commas(t.type(x.shape) for x in values)


def open_twin_loop(t: Twins, index: str, trips: int, first: Sequence[Tensor]) -> list[list[Tensor]]:
    """Gives the loop's arguments and its results."""
    inside, results = rename(t, first), rename(t, first)
    low, high, step = map(t.twin.constant, (0, trips, 1))
    pairs = commas(f"{x.twin} = {y.twin}" for x, y in zip(inside, first, strict=True))
    t.twin.open(
        f"{commas(x.twin for x in results)} = scf.for {index} = {low} to {high} step {step} "
        f"iter_args({pairs}) -> ({twin_types(t, first)})"
    )
    return [inside, results]


def close_twin(t: Twins, values: Sequence[Tensor]) -> None:
    t.twin.add(f"scf.yield {commas(x.twin for x in values)} : {twin_types(t, values)}")
    t.twin.close()


def loop(t: Twins, depth: int) -> list[Tensor]:
    first, trips, index = pick_carried(t), t.choose.between(0, 3), t.main.name()
    inside, results = open_twin_loop(t, index, trips, first)
    low, high, step, types = t.index(0), t.index(trips), t.index(1, False), t.types(first)
    pairs = commas(f"{x.name} = {y.name}" for x, y in zip(inside, first, strict=True))
    is_counted = t.choose.chance(0.65)
    if is_counted:
        bounds = f"{index} = {low} to {high} step {step}"
        t.main.open(f"{names(results)} = scf.for {bounds} iter_args({pairs}) -> ({types})")
    else:
        types += ", index"
        head = f"scf.while ({pairs}, {index} = {low}) : ({types}) -> ({types})"
        with t.main.region(f"{names(results)}, {t.main.name()} = {head}"):
            more = t.main.value(f"arith.cmpi slt, {index}, {high} : index")
            t.main.add(f"scf.condition({more}) {names(inside)}, {index} : {types}")
        t.main.open("do")
        t.main.add(f"^bb0({t.declare(inside).replace('%zero', index)}):")
    t.loops.append((index, trips))
    with t.scope([*t.values, *inside]):
        add_steps(t, 3, depth)
        last = pick_like(t, first)
    t.loops.pop()
    count = "" if is_counted else ", " + t.main.value(f"arith.addi {index}, {step} : index")
    t.main.add(f"scf.yield {names(last)}{count} : {types}")
    t.main.close()
    close_twin(t, last)
    return results


def branch(t: Twins, depth: int) -> list[Tensor]:
    """The twin computes both sides, and goes on with the one that is taken."""
    results, is_taken = rename(t, pick_carried(t)), t.choose.chance(0.5)
    test = t.main.value(f"arith.cmpi {'eq' if is_taken else 'ne'}, %zero, {t.index(0)} : index")
    sides = []
    for head in (f"{names(results)} = scf.if {test} -> ({t.types(results)})", "else"):
        with t.main.region(head), t.scope(t.values):
            add_steps(t, 2, depth)
            sides.append(pick_like(t, results))
            t.main.add(f"scf.yield {names(sides[-1])} : {t.types(results)}")
    return [replace(x, twin=y.twin) for x, y in zip(results, sides[not is_taken], strict=True)]


def call(t: Twins, depth: int) -> list[Tensor]:
    """The twin has the callee's body in place, and a loop for its recursion."""
    operands, callee = pick_carried(t), "@" + t.main.name()[1:]
    trips = t.choose.pick([0, 0, 0, 2]) * t.keeps_calls
    inside = [replace(x, name=t.main.name()) for x in operands]
    if trips:
        inside, results = open_twin_loop(t, t.main.name(), trips, operands)
    inputs = f"{t.types(operands)}, index, index"
    caller = t.main, t.loops, t.in_callee
    t.main, t.loops, t.in_callee = Text(t.main.names), [], True
    with t.scope(inside):
        add_steps(t, 3, depth)
        last = pick_like(t, operands) if trips else pick_carried(t)
    body, outputs = t.main, t.types(last)
    t.main, t.loops, t.in_callee = caller

    if trips:
        close_twin(t, last)
        again, deeper = rename(t, last), rename(t, last)
        left = body.value(f"arith.subi %trips, {body.constant(1)} : index")
        more = body.value(f"arith.cmpi ne, {left}, %zero : index")
        with body.region(f"{names(again)} = scf.if {more} -> ({outputs})"):
            arguments = f"({names(last)}, %zero, {left}) : ({inputs}) -> ({outputs})"
            body.add(f"{names(deeper)} = func.call {callee}{arguments}")
            body.add(f"scf.yield {names(deeper)} : {outputs}")
        with body.region("else"):
            body.add(f"scf.yield {names(last)} : {outputs}")
        last = again
    else:
        results = [replace(x, name=t.main.name()) for x in last]
    t.callees.append(Text())
    attributes = " attributes {no_inline}" * (t.choose.chance(0.7) and t.keeps_calls)
    signature = f"({t.declare(inside)}, %trips: index) -> ({outputs}){attributes}"
    with t.callees[-1].region(f"func.func private {callee}{signature}"):
        for line in [*body.lines, f"return {names(last)} : {outputs}"]:
            t.callees[-1].add(line)
    arguments = f"({names(operands)}, %zero, {t.index(trips)}) : ({inputs}) -> ({outputs})"
    t.main.add(f"{names(results)} = func.call {callee}{arguments}")
    return results


def generate(choose: Choices) -> Program:
    cpu, flags = pick_target(choose)
    dynamic = choose.chance(0.7)
    t = Twins(choose, choose.pick(["i32", "i32", "i8", "i16", "f32"]), dynamic)
    # A function that is not inlined has no workspace, and M-profile has no heap.
    t.keeps_calls = not (dynamic and is_m_profile(cpu))
    add_steps(t, 6, depth=2)
    last = t.values[-1] if t.values else t.any()
    text, shapes = t.finish([*(x for x in t.values[:-1] if choose.chance(0.3)), last])
    return Program(text, [*flags, shapes, "--tolerance=0"])
