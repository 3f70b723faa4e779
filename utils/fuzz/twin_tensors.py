# A function on tensors under construction, beside a twin that computes each element by itself.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from program import Choices, Text, commas, is_float, shaped

Shape = tuple[int, ...]
# A number, or the name of an index that both functions have.
Index = int | str


@dataclass(frozen=True)
class Tensor:
    name: str
    shape: Shape
    # The sizes in its type, each a number or "?".
    stated: tuple[Index, ...]
    # Its name in the twin, where every shape is static.
    twin: str


class Twins:
    """Both functions take `%zero`, an index whose value no pass can know."""

    def __init__(self, choose: Choices, element: str, dynamic: bool) -> None:
        self.choose, self.element, self.dynamic = choose, element, dynamic
        self.main = Text()
        self.twin = Text(self.main.names)
        self.callees: list[Text] = []
        self.parameters: list[Tensor] = []
        self.values: list[Tensor] = []
        # The index and the number of trips of each enclosing loop.
        self.loops: list[tuple[str, int]] = []
        self.in_callee = False
        self.keeps_calls = True

    def type(self, sizes: Sequence[Index]) -> str:
        return shaped("tensor", sizes, self.element)

    def types(self, values: Sequence[Tensor]) -> str:
        return commas(self.type(value.stated) for value in values)

    def declare(self, values: Sequence[Tensor]) -> str:
        return commas([*(f"{x.name}: {self.type(x.stated)}" for x in values), "%zero: index"])

    def blur(self, shape: Shape) -> tuple[Index, ...]:
        odds = self.choose.pick([0, 0.5, 1]) * self.dynamic
        return tuple("?" if self.choose.chance(odds) else size for size in shape)

    def index(self, number: Index, hidden: bool = True) -> str:
        """A value in the main function, which may be known only at run time."""
        if isinstance(number, str):
            return number
        constant = self.main.constant(number)
        if hidden and self.choose.chance(0.4):
            return self.main.value(f"arith.addi %zero, {constant} : index")
        return constant

    def sizes(self, shape: Shape, stated: Sequence[Index]) -> list[Index]:
        return [self.index(n) if s == "?" else n for n, s in zip(shape, stated, strict=True)]

    def empty(self, shape: Shape, stated: Sequence[Index]) -> str:
        sizes = [size for size in self.sizes(shape, stated) if isinstance(size, str)]
        return self.main.value(f"tensor.empty({commas(sizes)}) : {self.type(stated)}")

    def cast(self, x: Tensor, stated: tuple[Index, ...]) -> Tensor:
        if x.stated == stated:
            return x
        cast = f"tensor.cast {x.name} : {self.type(x.stated)} to {self.type(stated)}"
        return replace(x, name=self.main.value(cast), stated=stated)

    def random_shape(self, rank: int) -> Shape:
        return tuple(self.choose.pick([1, 1, 2, 3, 4, 5, 8][: 9 - rank]) for _ in range(rank))

    def any(self, ranks: Sequence[int] = (1, 2, 2, 3, 3, 4)) -> Tensor:
        """Mostly a recent result, so that chains form."""
        found = [x for x in self.values if len(x.shape) in ranks and math.prod(x.shape) <= 400]
        if found and self.choose.chance(0.85):
            return self.choose.pick(found[-1:] * 3 + found)
        return self.fresh(self.random_shape(self.choose.pick(ranks)))

    def operand(self, shape: Shape) -> Tensor:
        found = [x for x in self.values if x.shape == shape]
        if found and self.choose.chance(0.8):
            return self.choose.pick(found[-1:] + found)
        return self.fresh(shape)

    def fresh(self, shape: Shape) -> Tensor:
        """A new argument, or a constant where there can be none."""
        name = self.main.name()
        if self.in_callee or self.choose.chance(0.1):
            data: list[object] = [self.choose.between(-9, 9) for _ in range(math.prod(shape))]
            data = [f"{number}.0" if is_float(self.element) else number for number in data]
            for size in reversed(shape):
                data = [f"[{commas(data[i : i + size])}]" for i in range(0, len(data), size)]
            for text in (self.main, self.twin):
                text.add(f"{name} = arith.constant dense<{data[0]}> : {self.type(shape)}")
            return Tensor(name, shape, shape, name)
        self.parameters.append(Tensor(name, shape, self.blur(shape), self.main.name()))
        self.values.insert(0, self.parameters[-1])
        return self.parameters[-1]

    @contextmanager
    def scope(self, values: Sequence[Tensor]) -> Iterator[None]:
        outer, self.values = self.values, list(values)
        yield
        self.values = outer

    def generate(self, shape: Shape, element: Callable[[list[str]], str]) -> str:
        """Adds a tensor to the twin, given what computes the element at a position."""
        name, position = self.twin.name(), [self.twin.name() for _ in shape]
        with self.twin.region(f"{name} = tensor.generate", f" : {self.type(shape)}"):
            self.twin.add(f"^bb0({commas(f'{index}: index' for index in position)}):")
            self.twin.add(f"tensor.yield {element(position)} : {self.element}")
        return name

    def compute(self, op: str, *operands: Index) -> str:
        """Arithmetic on the twin's indices."""
        names = [self.twin.constant(x) if isinstance(x, int) else x for x in operands]
        return self.twin.value(f"arith.{op} {commas(names)} : index")

    def load(self, x: Tensor, position: Sequence[Index]) -> str:
        """The nearest element of the twin of `x`."""
        inside = [
            self.compute("minui", at, size - 1) for at, size in zip(position, x.shape, strict=True)
        ]
        return self.twin.value(f"tensor.extract {x.twin}[{commas(inside)}] : {self.type(x.shape)}")

    def select(self, tests: Sequence[str], chosen: str, other: str) -> str:
        """`chosen` if every test holds."""
        for test in tests:
            chosen = self.twin.value(f"arith.select {test}, {chosen}, {other} : {self.element}")
        return chosen

    def below(self, position: Sequence[Index], bounds: Sequence[Index]) -> list[str]:
        return [self.compute("cmpi ult,", *pair) for pair in zip(position, bounds, strict=True)]

    def finish(self, results: Sequence[Tensor]) -> tuple[str, str]:
        """The whole program, and the flag that gives its sizes."""
        text, types = Text(self.main.names), self.types(results)
        signature = f"({self.declare(self.parameters)}) -> ({types})"
        with text.region(f"func.func @main{signature}"):
            for line in [*self.main.lines, f"return {commas(x.name for x in results)} : {types}"]:
                text.add(line)
        with text.region(f"func.func @main_reference{signature}"):
            for x in self.parameters:
                cast = f"{self.type(x.stated)} to {self.type(x.shape)}"
                text.add(f"{x.twin} = tensor.cast {x.name} : {cast}")
            for line in self.twin.lines:
                text.add(line)
            casts = [f"{x.twin} : {self.type(x.shape)} to {self.type(x.stated)}" for x in results]
            text.add(f"return {commas([text.value(f'tensor.cast {c}') for c in casts])} : {types}")
        shapes = ["x".join(map(str, x.shape)) for x in self.parameters]
        return "".join(map(str, [*self.callees, text])), f"--shapes={','.join([*shapes, '0'])}"
