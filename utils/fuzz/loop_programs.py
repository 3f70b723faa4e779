# Masked loops over fixed and scalable vectors.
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
    has_scalable_vectors,
    is_float,
    literal,
    pick_mode,
    pick_target,
    reductions,
)

ELEMENTS = ["f32", "f32", "i32", "i32", "i16", "i8", "f16", "i64", "f64"]
BUFFERS_PER_TYPE = 3
# How far an access may be from the loop's index.
REACH = 3


class Generator:
    def __init__(self, choose: Choices, scalable: bool, strict: bool) -> None:
        self.choose, self.scalable, self.strict = choose, scalable, strict
        self.text = Text()
        self.elements = sorted({choose.pick(ELEMENTS) for _ in range(choose.between(1, 3))})
        self.lanes = 4
        self.index = self.mask = ""
        self.values: list[tuple[str, str]] = []

    def vector(self, element: str) -> str:
        return f"vector<{f'[{self.lanes}]' if self.scalable else self.lanes}x{element}>"

    def buffer(self, element: str) -> str:
        return f"%{element}_{self.choose.between(1, BUFFERS_PER_TYPE)}"

    def address(self, element: str) -> str:
        offset = self.text.constant(self.choose.pick([0, 0, 0, 1, REACH]))
        index = self.text.value(f"arith.addi {self.index}, {offset} : index")
        return f"{self.buffer(element)}[{index}]"

    def splat(self, element: str) -> str:
        number = literal(self.choose.pick([0, 0, 1, -3]), element)
        return self.text.value(f"arith.constant dense<{number}> : {self.vector(element)}")

    def operand(self, element: str) -> str:
        found = [name for name, type in self.values if type == element]
        return self.choose.pick(found[-2:] + found) if found else self.load(element)

    def compare(self) -> str:
        element = self.choose.pick(self.elements)
        op, x, y = self.choose.pick(comparisons(element)), self.operand(element), self.load(element)
        return self.text.value(f"arith.{op} {x}, {y} : {self.vector(element)}")

    def access_mask(self) -> str:
        if not self.choose.chance(0.2):
            return self.mask
        return self.text.value(f"arith.andi {self.mask}, {self.compare()} : {self.vector('i1')}")

    def load(self, element: str) -> str:
        text, address, mask = self.text, self.address(element), self.access_mask()
        memref, vector, lanes = f"memref<?x{element}>", self.vector(element), self.vector("i1")
        if self.choose.chance(0.5):
            other = self.splat(element)
            return text.value(
                f"vector.maskedload {address}, {mask}, {other} "
                f": {memref}, {lanes}, {vector} into {vector}"
            )
        padding = text.constant(self.choose.pick([0, 0, 2]), element)
        # Without a mask, the lanes past the buffer's end are padded.
        options = f", {mask} {{in_bounds = [true]}}" if self.choose.chance(0.8) else ""
        return text.value(
            f"vector.transfer_read {address}, {padding}{options} : {memref}, {vector}"
        )

    def store(self, element: str) -> None:
        value, address, mask = self.operand(element), self.address(element), self.access_mask()
        memref, vector, lanes = f"memref<?x{element}>", self.vector(element), self.vector("i1")
        write = f"vector.transfer_write {value}, {address}"
        forms = [
            f"vector.maskedstore {address}, {mask}, {value} : {memref}, {lanes}, {vector}",
            f"{write}, {mask} {{in_bounds = [true]}} : {vector}, {memref}",
            f"vector.mask {mask} {{ {write} : {vector}, {memref} }} : {lanes}",
        ]
        self.text.add(self.choose.pick(forms))

    def gather(self, element: str) -> str:
        text, offsets = self.text, self.vector("i32")
        steps = text.value(f"vector.step : {self.vector('index')}")
        steps = text.value(f"arith.index_cast {steps} : {self.vector('index')} to {offsets}")
        reach = text.value(f"arith.constant dense<{REACH}> : {offsets}")
        shuffled = text.value(f"arith.xori {steps}, {reach} : {offsets}")
        mask, other, vector = self.access_mask(), self.operand(element), self.vector(element)
        return text.value(
            f"vector.gather {self.buffer(element)}[{self.index}] [{shuffled}], {mask}, {other} "
            f": memref<?x{element}>, {offsets}, {self.vector('i1')}, {vector} into {vector}"
        )

    def binary(self, element: str) -> str:
        # A product could fuse with a later sum.
        op = self.choose.pick([op for op in binary_ops(element) if self.strict or op != "mulf"])
        x, y = self.operand(element), self.operand(element)
        return self.text.value(f"arith.{op} {x}, {y} : {self.vector(element)}")

    def select(self, element: str) -> str:
        mask = self.mask if self.choose.chance(0.5) else self.compare()
        x, y = self.operand(element), self.operand(element)
        types = f"{self.vector('i1')}, {self.vector(element)}"
        return self.text.value(f"arith.select {mask}, {x}, {y} : {types}")

    def convert(self, element: str) -> str:
        source = self.choose.pick(self.elements)
        if not (ops := conversions(source, element)):
            return self.load(element)
        op, x = self.choose.pick(ops), self.operand(source)
        return self.text.value(f"arith.{op} {x} : {self.vector(source)} to {self.vector(element)}")

    def reduce(self, element: str, vector: str, total: str, masked: bool) -> str:
        kind = self.choose.pick(list(reductions(element)))
        # By default a sum of 16-bit floats may skip roundings, and so has no one right result.
        if kind == "add" and is_float(element) and bits(element) == 16 and not self.strict:
            kind = "maximumf"
        op = f"vector.reduction <{kind}>, {vector}, {total} : {self.vector(element)} into {element}"
        if masked and not is_float(element):
            op = f"vector.mask {self.mask} {{ {op} }} : {self.vector('i1')} -> {element}"
        return self.text.value(op)

    def make_mask(self, step: str) -> None:
        text, lanes = self.text, self.vector("i1")
        left = text.value(f"arith.subi %n, {self.index} : index")
        if self.choose.chance(0.3):
            left = text.value(f"arith.minsi {left}, {step} : index")
        self.mask = text.value(f"vector.create_mask {left} : {lanes}")

    def loop(self) -> None:
        """One loop, which carries a vector and a scalar and keeps both in memory."""
        text, choose = self.text, self.choose
        carried = choose.pick(self.elements)
        widest = max(map(bits, self.elements))
        self.lanes = choose.pick([128 // widest] * 4 + [128 // bits(carried), 2, 8])
        step, vector = text.constant(self.lanes), self.vector(carried)
        if self.scalable:
            step = text.value(f"arith.muli {text.value('vector.vscale')}, {step} : index")
        start, initial = text.constant(choose.pick([0, 0, 0, 1])), self.splat(carried)
        zero = text.constant(0, carried)
        self.index, lanewise, scalar, results = (text.name() for _ in range(4))
        with text.region(
            f"{results}:2 = scf.for {self.index} = {start} to %n step {step} "
            f"iter_args({lanewise} = {initial}, {scalar} = {zero}) -> ({vector}, {carried})"
        ):
            self.make_mask(step)
            self.values = [(lanewise, carried)] if choose.chance(0.6) else []
            ops = [self.load, self.binary] * 3 + [self.select, self.convert] * 2 + [self.gather]
            for _ in choose.steps(1, 7):
                element = choose.pick(self.elements)
                if choose.chance(0.2):
                    self.store(element)
                else:
                    self.values.append((choose.pick(ops)(element), element))
            for _ in choose.steps(0, 2):
                self.store(choose.pick(self.elements))
            for _ in choose.steps(0, 1):
                scalar = self.reduce(carried, self.operand(carried), scalar, choose.chance(0.7))
            for _ in choose.steps(0, 1):
                self.values.append((lanewise := self.operand(carried), carried))
            text.add(f"scf.yield {lanewise}, {scalar} : {vector}, {carried}")
        total = self.reduce(carried, f"{results}#0", f"{results}#1", masked=False)
        text.add(f"memref.store {total}, {self.buffer(carried)}[%n] : memref<?x{carried}>")


def generate(choose: Choices) -> Program:
    cpu, flags = pick_target(choose)
    strict = choose.chance(0.3)
    is_scalable = has_scalable_vectors(cpu) and choose.chance(0.7)
    generator = Generator(choose, is_scalable, strict)
    buffers = [
        f"%{element}_{number + 1}: memref<?x{element}>"
        for element in generator.elements
        for number in range(BUFFERS_PER_TYPE)
    ]
    shapes = commas([f"N+{REACH}"] * len(buffers) + ["N"]).replace(" ", "")
    attributes = [f'armature.shapes = "{shapes}"', *pick_mode(choose, flags) * (not is_scalable)]
    head = f"func.func @main({commas(buffers)}, %n: index) attributes {{{commas(attributes)}}}"
    shared = choose.shared("sizes")
    sizes = "/".join(str(shared.between(0, shared.pick([9, 300]))) for _ in "abc")
    flags += [f"--sizes=N={sizes}", "--data=extreme", "--tolerance=0"] + ["--strict-fp"] * strict
    with generator.text.region(head):
        for _ in choose.steps(1, 3):
            generator.loop()
        generator.text.add("return")
    return Program(str(generator.text), flags)
