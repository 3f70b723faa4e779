# A graph of linalg ops under construction, on tensors or on memrefs that overlap.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from program import Choices, Text, bits, commas, is_float, shaped

Shape = tuple[int, ...]
SIZES = (1, 2, 3, 4, 5, 7, 8, 13, 16, 17, 31, 33, 40, 67)
MOST_ELEMENTS = 6000


@dataclass(frozen=True)
class Array:
    name: str
    shape: Shape
    element: str
    type: str
    # False once reordering or fusing may have changed its last bits.
    exact: bool = True


class Graph(ABC):
    def __init__(self, choose: Choices, elements: Sequence[str], strict: bool) -> None:
        self.choose, self.elements, self.strict = choose, elements, strict
        self.text = Text()
        self.parameters: list[Array] = []
        self.values: list[Array] = []

    def size(self, room: int = MOST_ELEMENTS) -> int:
        return self.choose.pick([size for size in SIZES if size <= max(room, 1)])

    def random_shape(self, rank: int) -> Shape:
        shape: list[int] = []
        for _ in range(rank):
            shape.append(self.size(MOST_ELEMENTS // math.prod(shape)))
        return tuple(self.choose.shuffled(shape))

    def any(self, ranks: Sequence[int] = (1, 2, 2, 3, 4)) -> Array:
        """Mostly a recent result, so that chains form."""
        found = [value for value in self.values if len(value.shape) in ranks]
        if found and self.choose.chance(0.85):
            return self.choose.pick(found[-1:] * 3 + found)
        shape = self.random_shape(self.choose.pick(ranks))
        return self.input(shape, self.choose.pick(self.elements))

    def operand(self, shape: Shape, element: str) -> Array:
        found = [value for value in self.values if (value.shape, value.element) == (shape, element)]
        if found and self.choose.chance(0.7):
            return self.choose.pick(found)
        return self.input(shape, element)

    def is_exact(self, value: Array) -> bool:
        return value.exact

    def stays_exact(self, element: str, rounds: bool, inputs: Sequence[Array]) -> bool:
        if self.strict or not is_float(element):
            return True
        return not rounds and all(map(self.is_exact, inputs))

    def input(self, shape: Shape, element: str) -> Array:
        return self.argument(shape, element)

    def array(self, name: str, shape: Shape, element: str, exact: bool = True) -> Array:
        return Array(name, shape, element, shaped("tensor", shape, element), exact)

    @abstractmethod
    def argument(self, shape: Shape, element: str) -> Array: ...

    @abstractmethod
    def output(self, shape: Shape, element: str, inputs: Sequence[Array], is_read: bool) -> Array:
        """The destination of an op on `inputs`."""

    @abstractmethod
    def apply(self, write: Callable[[str], str], output: Array, exact: bool) -> Array:
        """Adds the op that `write` spells, given the suffix for its result type."""

    @abstractmethod
    def finish(self) -> tuple[str, list[str]]:
        """The whole program, and its flags."""

    def filled(self, shape: Shape, element: str, inputs: Sequence[Array]) -> Array:
        """A destination for a sum, which is as often cleared as read."""
        if self.choose.chance(0.4):
            return self.output(shape, element, inputs, is_read=True)
        output = self.output(shape, element, inputs, is_read=False)
        start = self.text.constant(self.choose.pick([0, 0, 1]), element)
        fill = f"linalg.fill ins({start} : {element}) outs({output.name} : {output.type})"
        return self.apply(lambda result: fill + result, output, exact=True)


def declare(values: Sequence[Array]) -> str:
    return commas(f"{value.name}: {value.type}" for value in values)


def listed(values: Sequence[Array]) -> str:
    return f"{commas(value.name for value in values)} : {commas(value.type for value in values)}"


class TensorGraph(Graph):
    """With `dynamic`, no size from `least_dynamic` up is known until the program runs."""

    least_dynamic = 0

    def __init__(
        self, choose: Choices, elements: Sequence[str], strict: bool, dynamic: bool
    ) -> None:
        super().__init__(choose, elements, strict)
        self.dynamic = dynamic
        # These are returned, beside the last value and some of the others.
        self.results: list[Array] = []

    def array(self, name: str, shape: Shape, element: str, exact: bool = True) -> Array:
        sizes = ["?" if self.is_dynamic(size) else size for size in shape]
        return Array(name, shape, element, shaped("tensor", sizes, element), exact)

    def is_dynamic(self, size: int) -> bool:
        return self.dynamic and size >= self.least_dynamic

    def get_size(self, size: int) -> str:
        if not self.is_dynamic(size):
            return str(size)
        for value in self.parameters:
            if size in value.shape:
                dim = self.text.constant(value.shape.index(size))
                return self.text.value(f"tensor.dim {value.name}, {dim} : {value.type}")
        return self.text.constant(size)

    def input(self, shape: Shape, element: str) -> Array:
        is_small = not self.dynamic and math.prod(shape) <= 300 and shape
        make = self.constant if is_small and self.choose.chance(0.25) else self.argument
        return make(shape, element)

    def argument(self, shape: Shape, element: str) -> Array:
        self.parameters.append(self.array(self.text.name(), shape, element))
        return self.parameters[-1]

    def constant(self, shape: Shape, element: str) -> Array:
        value = self.array(self.text.name(), shape, element)
        self.text.add(f"{value.name} = arith.constant dense<{self.weights(value)}> : {value.type}")
        return value

    def weights(self, value: Array, dim: int = 0) -> str:
        if dim < len(value.shape):
            return f"[{commas(self.weights(value, dim + 1) for _ in range(value.shape[dim]))}]"
        half = 2 ** (min(bits(value.element), 8) - 1)
        number = self.choose.between(-half, half - 1)
        return str(number / 128 if is_float(value.element) else number)

    def output(self, shape: Shape, element: str, inputs: Sequence[Array], is_read: bool) -> Array:
        if is_read:
            return self.operand(shape, element)
        sizes = commas(map(self.get_size, filter(self.is_dynamic, shape)))
        type = self.array("", shape, element).type
        return self.array(self.text.value(f"tensor.empty({sizes}) : {type}"), shape, element)

    def apply(self, write: Callable[[str], str], output: Array, exact: bool) -> Array:
        name = self.text.value(write(f" -> {output.type}"))
        return self.array(name, output.shape, output.element, exact)

    def finish(self) -> tuple[str, list[str]]:
        last = self.values[-1:] or ([] if self.results else [self.any()])
        some = [value for value in self.values[:-1] if self.choose.chance(0.2)]
        results = [*self.results, *some, *last]
        types = commas(value.type for value in results)
        body = "".join(f"  {line}\n" for line in [*self.text.lines, f"return {listed(results)}"])
        shapes = ",".join("x".join(map(str, value.shape)) or "_" for value in self.parameters)
        return (
            f"func.func @main({declare(self.parameters)}) -> ({types}) {{\n{body}}}\n",
            [f"--shapes={shapes}"] * self.dynamic,
        )


class MemRefGraph(Graph):
    """Each argument is a view of one pool per type. An op's output is apart from
    its inputs, but may lie over any argument of another op."""

    def __init__(self, choose: Choices, elements: Sequence[str], strict: bool) -> None:
        super().__init__(choose, elements, strict)
        self.views = Text(self.text.names)
        self.spans: dict[str, range] = {}
        self.dynamic = choose.chance(0.5)
        self.inexact: set[str] = set()

    def view(self, shape: Shape, element: str, apart: Sequence[Array]) -> Array:
        choose = self.choose
        strides: list[int] = []
        length = choose.pick([1] * 7 + [2])
        for size in reversed(shape):
            strides.insert(0, length)
            length = length * size + choose.pick([0, 0, 0, 1])
        taken = [self.spans[value.name] for value in apart if value.element == element]
        near = [self.spans[value.name] for value in self.parameters if value.element == element]
        start = max(choose.pick(near).start + choose.pick([0, 0, 1, -1, 5]), 0) if near else 0
        for span in sorted(taken, key=lambda span: span.start):
            if start < span.stop and span.start < start + length:
                start = span.stop

        def memref(sizes: Sequence[object], steps: Sequence[object], offset: object) -> str:
            return shaped(
                "memref", sizes, f"{element}, strided<[{commas(steps)}], offset: {offset}>"
            )

        exact_type = memref(shape, strides, start)
        view = self.views.value(
            f"memref.reinterpret_cast %{element} to offset: [{start}], sizes: [{commas(shape)}], "
            f"strides: [{commas(strides)}] : memref<?x{element}> to {exact_type}"
        )
        known = choose.chance(0.5)
        steps = [step if known or step == 1 else "?" for step in strides]
        type = memref("?" * len(shape) if self.dynamic else shape, steps, "?")
        value = Array(
            self.views.value(f"memref.cast {view} : {exact_type} to {type}"), shape, element, type
        )
        self.spans[value.name] = range(start, start + length)
        self.parameters.append(value)
        return value

    def is_exact(self, value: Array) -> bool:
        return value.element not in self.inexact

    def argument(self, shape: Shape, element: str) -> Array:
        return self.view(shape, element, [])

    def output(self, shape: Shape, element: str, inputs: Sequence[Array], is_read: bool) -> Array:
        return self.view(shape, element, inputs)

    def apply(self, write: Callable[[str], str], output: Array, exact: bool) -> Array:
        self.text.add(write(""))
        if not exact:
            self.inexact.add(output.element)
        return output

    def finish(self) -> tuple[str, list[str]]:
        elements = sorted({value.element for value in self.parameters}) or ["i32"]
        pools = commas(f"%{element}: memref<?x{element}>" for element in elements)
        names = commas(value.name for value in self.parameters)
        call = f"call @kernel({names}) : ({commas(value.type for value in self.parameters)}) -> ()"
        text = Text()
        with text.region(
            f"func.func private @kernel({declare(self.parameters)}) attributes {{no_inline}}"
        ):
            for line in [*self.text.lines, "return"]:
                text.add(line)
        with text.region(f"func.func @main({pools})"):
            for line in [*self.views.lines, call, "return"]:
                text.add(line)
        return str(text), [f"--sizes={max((span.stop for span in self.spans.values()), default=1)}"]
