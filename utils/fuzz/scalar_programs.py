# Nests of scalar loops with mixed widths, which LLVM vectorises by itself.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from program import (
    Choices,
    Program,
    Text,
    binary_ops,
    bits,
    commas,
    comparisons,
    conversions,
    is_float,
    pick_mode,
    pick_target,
)

ELEMENTS = ["i8", "i8", "i16", "i32", "i32", "i64", "f16", "bf16", "f32", "f32", "f64"]
MOST_TRIPS = 256
MOST_DYNAMIC_TRIPS = 80
MOST_STRIDE = 4
SIZE = MOST_STRIDE * (MOST_TRIPS + 1)


class Generator:
    def __init__(self, choose: Choices, strict: bool) -> None:
        self.choose, self.strict = choose, strict
        self.text = Text()
        # LLVM has idioms for plain sums over one type, which any other work would hide.
        self.is_plain = choose.chance(0.35)
        types = 1 if self.is_plain else choose.between(1, 4)
        self.elements = sorted({choose.pick(ELEMENTS) for _ in range(types)})
        # The counter of each open loop, and the most trips that it makes.
        self.loops: list[tuple[str, int]] = []
        self.values: list[tuple[str, str]] = []

    def arith(self, op: str, element: str, *operands: str) -> str:
        return self.text.value(f"arith.{op} {commas(operands)} : {element}")

    def index(self) -> str:
        """Walks the nest in any order of its loops, forwards or backwards, with a stride."""
        choose = self.choose
        stride = 1 if self.is_plain else choose.pick([1] * 6 + [2, 2, 3, MOST_STRIDE])
        terms = [str(choose.between(0, stride))]
        order = list(enumerate(self.loops))[::-1]
        for dim, (_, trips) in choose.shuffled(order) if choose.chance(0.15) else order:
            counter = f"({trips - 1} - d{dim})" if choose.chance(0.07) else f"d{dim}"
            terms.append(f"{counter} * {stride}")
            stride *= trips
        dims = commas(f"d{dim}" for dim in range(len(self.loops)))
        counters = commas(counter for counter, _ in self.loops)
        return self.text.value(
            f"affine.apply affine_map<({dims}) -> ({' + '.join(terms)})>({counters})"
        )

    def address(self, buffer: str, element: str) -> str:
        if self.choose.chance(0.08):
            index = self.text.value(f"arith.index_castui {self.operand('i8')} : i8 to index")
        else:
            index = self.index()
        return f"%{buffer}_{element}[{index}] : memref<{SIZE}x{element}>"

    def load(self, element: str) -> str:
        if element not in self.elements:
            return self.convert(element)
        buffer = self.choose.pick(["a", "a", "a", "b", "b", "b", "out"])
        return self.text.value(f"memref.load {self.address(buffer, element)}")

    def store(self) -> None:
        element = self.choose.pick(self.elements)
        store = f"memref.store {self.operand(element)}, {self.address('out', element)}"
        if self.choose.chance(0.75):
            return self.text.add(store)
        with self.text.region(f"scf.if {self.operand('i1')}"):
            self.text.add(store)

    def operand(self, element: str) -> str:
        found = [name for name, type in self.values if type == element]
        if found and self.choose.chance(0.85):
            return self.choose.pick(found[-1:] * 3 + found)
        return self.load(element) if self.choose.chance(0.6) else self.convert(element)

    def operand_or_constant(self, element: str) -> str:
        if element == "i1" or self.choose.chance(0.7):
            return self.operand(element)
        return self.text.constant(self.choose.pick([0, 1, 2, -3, 8, 100]), element)

    def compare(self) -> str:
        element = self.choose.pick(self.elements)
        op = self.choose.pick(comparisons(element))
        return self.arith(op, element, self.load(element), self.operand_or_constant(element))

    def convert(self, element: str) -> str:
        text, choose = self.text, self.choose
        if element == "i1":
            return self.compare()
        source = choose.pick([*self.elements * 3, "i1"])
        earlier = [name for name, type in self.values if type == source]
        x = choose.pick(earlier) if earlier and choose.chance(0.7) else self.load(source)
        ops = conversions(source, element)
        if not is_float(source) and element in ("f32", "f64"):
            ops = ["sitofp", "uitofp"]
        elif (source, element) == ("f64", "f32"):
            ops = ["truncf"]
        elif is_float(source) and not is_float(element):
            ops = [choose.pick(["fptosi", "fptoui"])]
            # Only a number in range has a result.
            size = text.value(f"math.absf {x} : {source}")
            fits = self.arith("cmpf olt,", source, size, text.constant(127, source))
            x = size if ops == ["fptoui"] else x
            x = self.arith("select", source, fits, x, text.constant(0, source))
        if source == element:
            return x
        if not ops:
            return text.constant(1, element)
        return text.value(f"arith.{choose.pick(ops)} {x} : {source} to {element}")

    def counter(self, element: str) -> str:
        integer = "i16" if is_float(element) else element
        x = self.text.value(
            f"arith.index_cast {self.choose.pick(self.loops)[0]} : index to {integer}"
        )
        return self.text.value(f"arith.sitofp {x} : i16 to {element}") if integer != element else x

    def binary_op(self, element: str) -> str:
        if element == "i1":
            return self.choose.pick(["andi", "ori", "xori"])
        # A product could fuse with a later sum.
        return self.choose.pick([op for op in binary_ops(element) if self.strict or op != "mulf"])

    def binary(self, element: str) -> str:
        x, y = self.operand(element), self.operand_or_constant(element)
        return self.arith(self.binary_op(element), element, x, y)

    def shift_or_divide(self, element: str) -> str:
        if is_float(element) or element == "i1":
            return self.binary(element)
        op = self.choose.pick(["shli", "shrsi", "shrui"] * 2 + ["divsi", "divui", "remsi", "remui"])
        x, y = self.operand(element), self.operand_or_constant(element)
        y = self.arith("andi", element, y, self.text.constant(bits(element) - 1, element))
        if not op.startswith("sh"):
            y = self.arith("addi", element, y, self.text.constant(1, element))
        return self.arith(op, element, x, y)

    def unary(self, element: str) -> str:
        ops = ["math.ctpop", "math.ctlz", "math.cttz", "math.absi"]
        if is_float(element):
            ops = ["arith.negf", "math.absf", "math.floor", "math.ceil", "math.round"]
        return self.text.value(f"{self.choose.pick(ops)} {self.operand(element)} : {element}")

    def select(self, element: str) -> str:
        x, y = self.operand(element), self.operand_or_constant(element)
        return self.arith("select", element, self.operand("i1"), x, y)

    def accumulate(self, total: str, element: str) -> str:
        choose = self.choose
        term = self.convert(element) if choose.chance(0.5) else self.operand(element)
        if choose.chance(0.1):
            return self.arith("select", element, self.operand("i1"), term, total)
        op = self.binary_op(element)
        if bits(element) > 1 and not is_float(element) and choose.chance(0.6):
            op = "addi"
            if choose.chance(0.4):
                term = self.arith("muli", element, term, self.convert(element))
        updated = self.arith(op, element, total, term)
        if choose.chance(0.15):
            return self.arith("select", element, self.operand("i1"), updated, total)
        return updated

    def body(self, totals: list[tuple[str, str]]) -> list[str]:
        choose = self.choose
        ops = [self.load, self.binary, self.convert] * 3 + [self.select, self.unary] * 2
        ops += [self.shift_or_divide, self.counter]
        self.values = []
        for _ in choose.steps(0, 2 if self.is_plain else 6):
            element = choose.pick([*self.elements * 3, "i1"])
            self.values.append((choose.pick(ops)(element), element))
        for _ in choose.steps(0 if totals else 1, 0 if self.is_plain else 2):
            self.store()
        updated = []
        for total, element in totals:
            for _ in choose.steps(1, 1):
                total = self.accumulate(total, element)
            updated.append(total)
        return updated

    def loop(self, trips: list[int | None], totals: list[tuple[str, str]]) -> list[str]:
        """A loop for each of `trips`, where None stands for a number that is known at run time."""
        if not trips:
            return self.body(totals)
        text, counter, results = self.text, self.text.name(), self.text.name()
        dialect = self.choose.pick(["scf", "affine"])
        bounds = f"0 to {trips[0] or '%n'}"
        if dialect == "scf":
            end = text.constant(trips[0]) if trips[0] else "%n"
            bounds = f"{text.constant(0)} to {end} step {text.constant(1)}"
        head = f"{dialect}.for {counter} = {bounds}"
        carried = [(text.name(), element) for _, element in totals]
        types = commas(element for _, element in totals)
        if totals:
            starts = commas(
                f"{new} = {old}" for (new, _), (old, _) in zip(carried, totals, strict=True)
            )
            head = f"{results}:{len(totals)} = {head} iter_args({starts}) -> ({types})"
        with text.region(head):
            self.loops.append((counter, trips[0] or MOST_DYNAMIC_TRIPS))
            updated = self.loop(trips[1:], carried)
            self.loops.pop()
            if totals:
                text.add(f"{dialect}.yield {commas(updated)} : {types}")
        return [f"{results}#{number}" for number in range(len(totals))]

    def nest(self) -> list[tuple[str, str]]:
        """Short inner loops are unrolled, and then an outer one is vectorised with gathers."""
        choose = self.choose
        trips: list[int | None] = []
        room = MOST_TRIPS
        for _ in range(choose.pick([1, 1, 2, 2, 3])):
            count = choose.pick([None, None, choose.between(2, 6), 4, 8, choose.between(7, 70), 64])
            if (count or MOST_DYNAMIC_TRIPS) > room:
                count = choose.between(1, room)
            trips.append(count)
            room //= count or MOST_DYNAMIC_TRIPS
        trips = choose.shuffled(trips)
        if choose.chance(0.2):
            trips = [choose.between(7, 10), 4, choose.between(2, 6)]
        elements = [
            choose.pick([*self.elements, "i1", "i32", "i32", "i64", "i64"])
            for _ in range(1 if self.is_plain else choose.pick([0, 1, 1, 2]))
        ]
        totals = [(self.text.constant(choose.between(0, 1), each), each) for each in elements]
        return list(zip(self.loop(trips, totals), elements, strict=True))

    def function(self, name: str, attributes: list[str]) -> None:
        buffers = [
            f"%{buffer}_{element}: memref<{SIZE}x{element}>"
            for element in self.elements
            for buffer in ("a", "b", "out")
        ]
        outer, self.text = self.text, Text()
        results = self.nest()
        types = commas(element for _, element in results)
        shapes = ",".join([str(SIZE)] * len(buffers) + ["N"])
        attributes = [f'armature.shapes = "{shapes}"', *attributes]
        with outer.region(
            f"func.func @{name}({commas(buffers)}, %n: index) -> ({types}) "
            f"attributes {{{commas(attributes)}}}"
        ):
            for line in self.text.lines:
                outer.add(line)
            outer.add(f"return {commas(r for r, _ in results)} : {types}" if results else "return")
        self.text = outer


def generate(choose: Choices) -> Program:
    _, flags = pick_target(choose)
    strict = choose.chance(0.25)
    functions: list[str] = []
    for _ in choose.steps(1, 2):
        generator = Generator(choose, strict)
        generator.function(f"nest{len(functions)}", pick_mode(choose, flags))
        functions.append(str(generator.text))
    shared = choose.shared("sizes")
    sizes = f"{shared.between(0, 17)}/{shared.between(18, MOST_DYNAMIC_TRIPS)}"
    flags += [f"--sizes=N={sizes}", "--data=extreme", "--tolerance=0"] + ["--strict-fp"] * strict
    return Program("".join(functions) or "func.func @nothing() {\n  return\n}\n", flags)
