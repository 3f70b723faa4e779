# Programs that update state in place: arguments that results are written over, and variables.
import dataclasses
from dataclasses import dataclass, field

from program import Choices, Program, Text, affine_map, commas, pick_target, shaped


@dataclass
class Builder:
    """Every tensor has one shape, so that any may become any state."""

    choose: Choices
    rows: int
    columns: int
    element: str
    text: Text = field(default_factory=Text)
    values: list[str] = field(default_factory=list)

    def type(self, *shape: int) -> str:
        return shaped("tensor", shape or (self.rows, self.columns), self.element)

    def any(self) -> str:
        return self.choose.pick(self.values[-3:] if self.choose.chance(0.5) else self.values)

    def position(self, last: int) -> str:
        return self.text.value(
            f"arith.addi %zero, {self.text.constant(self.choose.between(0, last))} : index"
        )

    def slice(self, whole: str, count: int, first: str) -> str:
        place = f"[{first}, 0] [{count}, {self.columns}] [1, 1]"
        types = f"{self.type()} to {self.type(count, self.columns)}"
        return self.text.value(f"tensor.extract_slice {whole}{place} : {types}")

    def put(self, part: str, whole: str, count: int, first: str) -> str:
        place = f"[{first}, 0] [{count}, {self.columns}] [1, 1]"
        types = f"{self.type(count, self.columns)} into {self.type()}"
        return self.text.value(f"tensor.insert_slice {part} into {whole}{place} : {types}")

    def add(self, x: str, y: str, tensor: str) -> str:
        init = self.choose.pick([x, self.text.value(f"tensor.empty() : {tensor}")])
        operands = f"ins({x}, {y} : {tensor}, {tensor}) outs({init} : {tensor})"
        return self.text.value(f"linalg.add {operands} -> {tensor}")


def insert(b: Builder, x: str) -> str:
    count = b.choose.between(1, b.rows)
    part = b.slice(b.any(), count, b.position(b.rows - count))
    return b.put(part, x, count, b.position(b.rows - count))


def update_slice(b: Builder, x: str) -> str:
    count = b.choose.between(1, b.rows)
    first, other = b.position(b.rows - count), b.slice(b.any(), count, "0")
    return b.put(b.add(b.slice(x, count, first), other, b.type(count, b.columns)), x, count, first)


def shift(b: Builder, x: str) -> str:
    parts = b.slice(x, b.rows - 1, "1"), b.slice(b.any(), 1, "0")
    types = f"({b.type(b.rows - 1, b.columns)}, {b.type(1, b.columns)}) -> {b.type()}"
    return b.text.value(f"tensor.concat dim(0) {commas(parts)} : {types}")


def elementwise(b: Builder, x: str) -> str:
    return b.add(x, b.any(), b.type())


def multiply(b: Builder, x: str) -> str:
    """Mixes the rows of `x`, so it cannot be computed over it."""
    square = b.type(b.rows, b.rows)
    weights = [
        [b.choose.between(-1, 1) * (1.0 if b.element == "f32" else 1) for _ in range(b.rows)]
        for _ in range(b.rows)
    ]
    left = b.text.value(f"arith.constant dense<{weights}> : {square}")
    zeros = b.text.value(f"arith.constant dense<{0.0 if b.element == 'f32' else 0}> : {b.type()}")
    operands = f"ins({left}, {x} : {square}, {b.type()}) outs({zeros} : {b.type()})"
    return b.text.value(f"linalg.matmul {operands} -> {b.type()}")


def reshape(b: Builder, x: str) -> str:
    flat = b.type(b.rows * b.columns)
    line = b.text.value(f"tensor.collapse_shape {x} [[0, 1]] : {b.type()} into {flat}")
    if b.choose.chance(0.7):
        item = b.text.value(f"tensor.extract {line}[{b.position(b.columns)}] : {flat}")
        line = b.text.value(f"tensor.insert {item} into {line}[{b.position(b.columns)}] : {flat}")
    shape = f"output_shape [{b.rows}, {b.columns}]"
    return b.text.value(f"tensor.expand_shape {line} [[0, 1]] {shape} : {flat} into {b.type()}")


def select_rows(b: Builder, x: str) -> str:
    t, at, tensor = b.text, b.position(b.rows), b.type()
    maps = commas(
        [
            affine_map(2, [0, 1]),
            affine_map(2, [b.choose.pick(["d0", "0"]), 1]),
            affine_map(2, [0, 1]),
        ]
    )
    empty, result, old, new = t.value(f"tensor.empty() : {tensor}"), t.name(), t.name(), t.name()
    traits = f'{{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel"]}}'
    operands = f"ins({x}, {b.any()} : {tensor}, {tensor}) outs({empty} : {tensor})"
    with t.region(f"{result} = linalg.generic {traits} {operands}", f" -> {tensor}"):
        t.add(f"^bb0({old}: {b.element}, {new}: {b.element}, {t.name()}: {b.element}):")
        row = t.value(f"linalg.index {b.choose.pick([0, 0, 0, 1])} : index")
        test = t.value(f"arith.cmpi {b.choose.pick(['eq', 'ne', 'ult'])}, {row}, {at} : index")
        chosen = t.value(
            f"arith.select {test}, {commas(b.choose.shuffled([old, new]))} : {b.element}"
        )
        t.add(f"linalg.yield {chosen} : {b.element}")
    return result


def update_row(b: Builder, x: str, at: int) -> str:
    """Mostly row `at` of `x`, with a piece of another tensor in it. Others may read it."""
    t, row, count = b.text, b.type(b.columns), b.choose.between(1, b.columns)
    whole, at = (x, at) if b.choose.chance(0.7) else (b.any(), b.choose.between(0, b.rows - 1))
    types = f"{b.type(1, b.columns)} into {row}"
    old = t.value(f"tensor.collapse_shape {b.slice(whole, 1, str(at))} [[0, 1]] : {types}")
    piece = t.value(
        f"tensor.extract_slice {b.any()}[0, 0] [1, {count}] [1, 1] : {b.type()} to {b.type(count)}"
    )
    place = f"[{b.position(b.columns - count)}] [{count}] [1]"
    new = t.value(f"tensor.insert_slice {piece} into {old}{place} : {b.type(count)} into {row}")
    place = f"[0, 0] [1, {b.columns}] [1, 1]"
    b.values.append(t.value(f"tensor.insert_slice {new} into {x}{place} : {row} into {b.type()}"))
    return new


def select_row(b: Builder, x: str) -> str:
    """PyTorch's spelling of an insertion, of a row that may come from the same place."""
    t, at, tensor, row = b.text, b.choose.between(0, b.rows - 1), b.type(), b.type(1, b.columns)
    part = b.add(b.slice(x, 1, str(at)), b.slice(b.any(), 1, "0"), row)
    along = ["0", "d1"]
    if b.choose.chance(0.6):
        part, row, along = update_row(b, x, at), b.type(b.columns), ["d1"]
    bits, marks = (
        shaped("tensor", [b.rows], "i1"),
        commas(str(i == at).lower() for i in range(b.rows)),
    )
    mask = t.value(f"arith.constant dense<[{marks}]> : {bits}")
    maps = commas(affine_map(2, each) for each in (["d0"], along, *[["d0", "d1"]] * 2))
    traits = f'{{indexing_maps = [{maps}], iterator_types = ["parallel", "parallel"]}}'
    operands = f"ins({mask}, {part}, {x} : {bits}, {row}, {tensor}) outs({x} : {tensor})"
    result, test, new, old = (t.name() for _ in range(4))
    with t.region(f"{result} = linalg.generic {traits} {operands}", f" -> {tensor}"):
        t.add(f"^bb0({test}: i1, {commas(f'{v}: {b.element}' for v in (new, old, t.name()))}):")
        chosen = t.value(f"arith.select {test}, {new}, {old} : {b.element}")
        t.add(f"linalg.yield {chosen} : {b.element}")
    return result


def restack(b: Builder, x: str) -> str:
    """Joins the rows of `x` again, each after an update that may read the row before it."""
    row, parts = b.type(1, b.columns), [b.slice(b.any(), 1, "0")]
    for at in range(b.rows):
        old = b.slice(x, 1, str(at if b.choose.chance(0.95) else 0))
        parts.append(b.add(old, b.choose.pick(parts), row) if b.choose.chance(0.8) else old)
    types = f"({commas([row] * b.rows)}) -> {b.type()}"
    return b.text.value(f"tensor.concat dim(0) {commas(parts[1:])} : {types}")


def update_inside(b: Builder, x: str) -> str:
    """In a region, whose values nothing after it may read."""
    return b.choose.pick(UPDATES)(dataclasses.replace(b, values=b.values[:]), x)


def branch(b: Builder, x: str) -> str:
    test, result = b.text.value(f"arith.cmpi eq, %zero, {b.position(1)} : index"), b.text.name()
    for head in (f"{result} = scf.if {test} -> {b.type()}", "else"):
        with b.text.region(head):
            side = b.choose.pick([x, b.any()])
            side = update_inside(b, side) if b.choose.chance(0.6) else side
            b.text.add(f"scf.yield {side} : {b.type()}")
    return result


def loop(b: Builder, x: str) -> str:
    t = b.text
    result, carried = t.name(), t.name()
    bounds = f"{t.name()} = %zero to {b.position(2)} step {t.constant(1)}"
    with t.region(f"{result} = scf.for {bounds} iter_args({carried} = {x}) -> {b.type()}"):
        t.add(f"scf.yield {update_inside(b, carried)} : {b.type()}")
    return result


def replace(b: Builder, _: str) -> str:
    return b.any()


UPDATES = [insert, select_row, update_slice, shift, elementwise, multiply, reshape, select_rows]


def write_step(b: Builder, states: list[str], variables: int) -> list[str]:
    """Loads, updates and stores the variables, and gives a new value for each of `states`."""
    t, tensor, arguments, latest = b.text, b.type(), len(states), states[:]
    latest += [t.value(f"ml_program.global_load @g{i} : {tensor}") for i in range(variables)]
    b.values += latest[arguments:]
    for _ in b.choose.steps(0, 6):
        which = b.choose.between(0, len(latest) - 1)
        source = latest[which] if b.choose.chance(0.8) else b.any()
        latest[which] = b.choose.pick([*UPDATES, restack, branch, loop, replace])(b, source)
        b.values.append(latest[which])
        if which >= arguments and b.choose.chance(0.4):
            t.add(f"ml_program.global_store @g{which - arguments} = {latest[which]} : {tensor}")
            b.values.append(t.value(f"ml_program.global_load @g{which - arguments} : {tensor}"))
    if b.choose.chance(0.2):
        latest = b.choose.shuffled(latest)
    for i, value in enumerate(latest[arguments:]):
        t.add(f"ml_program.global_store @g{i} = {value} : {tensor}")
    return latest[:arguments]


def generate(choose: Choices) -> Program:
    _, flags = pick_target(choose)
    shared = choose.shared("state")
    arguments, is_in_place = shared.between(1, 3), shared.chance(0.8)
    b = Builder(
        choose, choose.between(2, 5), choose.pick([3, 16, 21]), choose.pick(["i32", "i8", "f32"])
    )
    t, tensor, variables = b.text, b.type(), choose.pick([0, 0, 1, 2])
    for i in range(variables):
        initial = f"dense<{i + 1}{'.0' * (b.element == 'f32')}> : {tensor}"
        t.add(f"ml_program.global private mutable @g{i}({initial}) : {tensor}")
    names, types = [f"%a{i}" for i in range(arguments + 1)], commas([tensor] * (arguments + 1))
    signature = f"({commas(f'{name}: {tensor}' for name in names)}, %zero: index) -> ({types})"
    shapes = commas(["_"] * len(names) + ["0"])
    with t.region(f'func.func @main{signature} attributes {{armature.shapes = "{shapes}"}}'):
        b.values = names[:]
        if variables:
            # Each trip loads what the one before it stored, and the last loads what is left.
            bounds = f"%trip = %zero to {b.position(2)} step {t.constant(1)}"
            with t.region(f"scf.for {bounds}"):
                write_step(b, [], variables)
            b.values = names[:]
            with t.region(f"%left = scf.execute_region -> {tensor}"):
                loads = [
                    t.value(f"ml_program.global_load @g{i} : {tensor}") for i in range(variables)
                ]
                t.add(f"scf.yield {b.add(loads[0], loads[-1], tensor)} : {tensor}")
            b.values.append("%left")
        states = write_step(b, names[1:], variables * choose.chance(0.5))
        output = b.any() if choose.chance(0.5) else elementwise(b, b.any())
        output = b.add(output, "%left", tensor) if variables else output
        t.add(f"return {commas([output, *states])} : {types}")
    pairs = commas(f"{i}:{i}" for i in range(1, arguments + 1))
    flags += ["--optimize=memory"] * shared.chance(0.25)
    return Program(str(t), [*flags, *[f"--state={pairs}"] * is_in_place, "--tolerance=1e-5,1e-3"])
