# Graphs in which chosen loops have a dynamic size, so that one compile runs at many sizes.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import hashlib
import math
import struct
from collections.abc import Callable, Sequence

from graph import Array, Graph, Shape, declare, listed
from nests import Size
from program import Choices, bits, commas, is_float, shaped


def encode(number: int, element: str) -> bytes:
    """The bytes of an integer, or of a float that is a 128th of it."""
    if not is_float(element):
        return (number % (1 << bits(element))).to_bytes((bits(element) + 7) // 8, "little")
    data = struct.pack(
        "<e" if element == "f16" else "<d" if element == "f64" else "<f", number / 128
    )
    return data[2:] if element == "bf16" else data


class SweptGraph(Graph):
    """One function, whose arrays are its arguments and constants. The size of each swept loop is
    an argument too."""

    kind: str

    def __init__(self, choose: Choices, element: str, strict: bool, swept: Sequence[str]) -> None:
        super().__init__(choose, [element], strict)
        self.swept = swept
        self.attributes: list[str] = []
        self.globals: list[str] = []
        self.resources: list[str] = []

    def array(self, name: str, shape: Shape, element: str, exact: bool = True) -> Array:
        sizes = ("?" if isinstance(size, Size) else size for size in shape)
        return Array(name, shape, element, shaped(self.kind, sizes, element), exact)

    def argument(self, shape: Shape, element: str) -> Array:
        self.parameters.append(self.array(self.text.name(), shape, element))
        return self.parameters[-1]

    def scalar(self, element: str) -> Array:
        self.parameters.append(Array(self.text.name(), (), element, element))
        return self.parameters[-1]

    def input(self, shape: Shape, element: str) -> Array:
        return (self.constant if self.choose.chance(0.3) else self.argument)(shape, element)

    def constant(self, shape: Shape, element: str, numbers: Sequence[int] = ()) -> Array:
        """Its elements are drawn from `numbers`. A dynamic shape gets an argument instead."""
        if any(isinstance(size, Size) for size in shape):
            return self.argument(shape, element)
        half = 2 ** (min(bits(element), 8) - 1)
        table = [encode(number, element).hex() for number in numbers or range(-half, half)]
        if self.choose.chance(0.03):
            table = [self.choose.pick(table)]
        noise = hashlib.shake_128(str(self.choose.between(0, 9999)).encode())
        data = "".join(table[byte % len(table)] for byte in noise.digest(math.prod(shape)))
        if bits(element) < 8 or self.choose.chance(0.8):
            return self.define(f'dense<"0x{data}">', shape, element)
        name = f"blob{len(self.resources)}"
        self.resources.append(f'{name}: "0x08000000{data}"')
        return self.define(f"dense_resource<{name}>", shape, element)

    def define(self, elements: str, shape: Shape, element: str) -> Array:
        value = self.array(self.text.name(), shape, element)
        if self.kind == "tensor":
            self.text.add(f"{value.name} = arith.constant {elements} : {value.type}")
            return value
        symbol = f"@{value.name[1:]}"
        self.globals.append(
            f'memref.global "private" constant {symbol} : {value.type} = {elements}'
        )
        self.text.add(f"{value.name} = memref.get_global {symbol} : {value.type}")
        return value

    def function(self, name: str) -> str:
        results = self.values if self.kind == "tensor" else []
        parameters = [*self.parameters, *(Array(f"%{d}", (), "index", "index") for d in self.swept)]
        shapes = ["x".join(map(str, value.shape)) or "_" for value in self.parameters]
        shapes += [loop.upper() for loop in self.swept]
        attributes = commas([f'armature.shapes = "{",".join(shapes)}"', *self.attributes])
        lines = [*self.text.lines, f"return {listed(results)}" if results else "return"]
        return (
            f"func.func @{name}({declare(parameters)}) -> ({commas(x.type for x in results)}) "
            f"attributes {{{attributes}}} {{\n" + "".join(f"  {line}\n" for line in lines) + "}\n"
        )

    def module(self, functions: str) -> str:
        blobs = f"{{-# dialect_resources: {{builtin: {{{commas(self.resources)}}}}} #-}}\n"
        return (
            "".join(line + "\n" for line in self.globals) + functions + blobs * bool(self.resources)
        )

    def finish(self) -> tuple[str, list[str]]:
        return self.module(self.function("main")), []


class SweptTensors(SweptGraph):
    kind = "tensor"

    def output(self, shape: Shape, element: str, inputs: Sequence[Array], is_read: bool) -> Array:
        if is_read:
            return self.input(shape, element)
        sizes = commas(f"%{size.terms.lower()}" for size in shape if isinstance(size, Size))
        type = self.array("", shape, element).type
        return self.array(self.text.value(f"tensor.empty({sizes}) : {type}"), shape, element)

    def apply(self, write: Callable[[str], str], output: Array, exact: bool) -> Array:
        name = self.text.value(write(f" -> {output.type}"))
        return self.array(name, output.shape, output.element, exact)


class SweptBuffers(SweptGraph):
    kind = "memref"

    def argument(self, shape: Shape, element: str) -> Array:
        """A stride that is left open gets a gap from `armature run --check`."""
        value = self.array(self.text.name(), shape, element)
        if shape and self.choose.chance(0.3):
            strides = commas(["?"] * (len(shape) - 1) + [self.choose.pick("11111?2")])
            type = f"{value.type[:-1]}, strided<[{strides}], offset: ?>>"
            value = Array(value.name, shape, element, type)
        self.parameters.append(value)
        return value

    def output(self, shape: Shape, element: str, inputs: Sequence[Array], is_read: bool) -> Array:
        return self.argument(shape, element)

    def apply(self, write: Callable[[str], str], output: Array, exact: bool) -> Array:
        self.text.add(write(""))
        return Array(output.name, output.shape, output.element, output.type, exact)
