# What all generators share: their random choices, and the text that they write.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import itertools
import random
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

T = TypeVar("T")
StepId = tuple[int, ...]
BATCH = 12
VECTOR_BITS = (128, 256, 512, 1024, 2048)
# A CPU for each set of features that leads to other code, with any changes to those features.
SME_CPUS = ("apple-m4", "c1-ultra")
RARE_SME_CPUS = ("apple-m5", "apple-m4 -sme2", "c1-pro -sme2")
SVE_CPUS = (
    *("neoverse-v2", "neoverse-v2", "neoverse-v2 +sve2p1", "cortex-a520", "c1-pro -sme"),
    *("neoverse-v1", "neoverse-512tvb", "a64fx"),
)
NEON_CPUS = ("cortex-a53", "cortex-a76", "apple-a13", "apple-a15")
MVE_CPUS = ("cortex-m55", "cortex-m55", "cortex-m85", "cortex-m52")
RARE_M_CPUS = ("cortex-m55 -mve.fp", "cortex-m55 -mve", "cortex-m55 -vfp2sp,-fp64")
FAMILIES_OF_CPUS = (SME_CPUS * 5 + RARE_SME_CPUS, SVE_CPUS, NEON_CPUS, MVE_CPUS * 4 + RARE_M_CPUS)


def locate(seed: int) -> tuple[int, int]:
    """A seed's batch, and its place there. Consecutive seeds lie in different batches."""
    block, rest = divmod(seed, BATCH * BATCH)
    return block * BATCH + rest % BATCH, rest // BATCH


class Choices:
    """Each step of a program draws from a stream of its own, so that leaving one
    out changes little else. That is how a failing program shrinks."""

    def __init__(self, name: str, number: int = 0, omitted: Iterable[StepId] = ()) -> None:
        self._name, self.number = name, number
        self._seed = f"{name} {number}"
        self._omitted = set(omitted)
        self._step: StepId = ()
        self._lists = itertools.count()
        self._random = random.Random(self._seed)
        self.taken: list[StepId] = []
        # Answers that a generator gives in advance, to questions that the code it calls will ask.
        self.wishes: dict[str, Any] = {}

    def shared(self, purpose: str) -> "Choices":
        """Draws that are the same for all seeds of a batch, whose programs can then run together."""
        return Choices(f"{self._name} {purpose}", locate(self.number)[0])

    def steps(self, least: int, most: int) -> Iterator[None]:
        """Yields once for each of a random number of steps that is not omitted."""
        count, number = self.between(least, most), next(self._lists)
        outer = self._step, self._lists, self._random
        for index in range(count):
            step = (*outer[0], number, index)
            if step not in self._omitted:
                self.taken.append(step)
                self._step, self._lists = step, itertools.count()
                self._random = random.Random(f"{self._seed} {step}")
                yield
        self._step, self._lists, self._random = outer

    def between(self, least: int, most: int) -> int:
        # Python keeps only random() the same from one version to the next.
        return least + int(self._random.random() * (most - least + 1))

    def chance(self, probability: float) -> bool:
        return self._random.random() < probability

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def wish(self, question: str, drawn: T) -> T:
        answer: T = self.wishes.get(question, drawn)
        return answer

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random.random())


@dataclass
class Program:
    text: str
    # Arguments of `armature run` that check it.
    flags: list[str]
    # Passes to run on it first, which must not change what it computes.
    passes: Sequence[str] = ()
    # Gives the text with a copy of `@main` for each of some kernels, forced to its plan.
    force: Callable[[Mapping[str, str]], str] | None = None
    # Whether the plugin and LLVM's own tools compile it.
    is_stock: bool = False


class Text:
    """MLIR under construction. Texts that share `names` never reuse a name."""

    def __init__(self, names: Iterator[int] | None = None) -> None:
        self.names = names or itertools.count()
        self.lines: list[str] = []
        self._depth = 0

    def __str__(self) -> str:
        return "".join(line + "\n" for line in self.lines)

    def name(self) -> str:
        return f"%v{next(self.names)}"

    def add(self, line: str) -> None:
        self.lines.append("  " * self._depth + line)

    def value(self, op: str) -> str:
        name = self.name()
        self.add(f"{name} = {op}")
        return name

    def constant(self, number: float, element: str = "index") -> str:
        return self.value(f"arith.constant {literal(number, element)} : {element}")

    def open(self, head: str) -> None:
        self.add(head + " {")
        self._depth += 1

    def close(self, tail: str = "") -> None:
        self._depth -= 1
        self.add("}" + tail)

    @contextmanager
    def region(self, head: str, tail: str = "") -> Iterator[None]:
        self.open(head)
        yield
        self.close(tail)


def pick_target(
    choose: Choices, favours_sme: bool = False, family: Sequence[str] = ()
) -> tuple[str, list[str]]:
    """A CPU of `family` or of any, and the flags that run on it. The last gives the lengths."""
    choose = choose.shared("target")
    drawn = choose.pick(FAMILIES_OF_CPUS)
    family = family or (FAMILIES_OF_CPUS[0] if choose.chance(0.2) and favours_sme else drawn)
    cpu, _, features = choose.pick(family).partition(" ")
    flags = [f"--mcpu={cpu}", *[f"--mattr={features}"] * bool(features)]
    flags.append(f"--seed={choose.between(0, 999)}")
    if has_scalable_vectors(cpu):
        flags.append(f"--vector-bits={choose.pick(VECTOR_BITS)}:{choose.pick(VECTOR_BITS)}")
    return cpu, flags


def is_m_profile(cpu: str) -> bool:
    return cpu.startswith("cortex-m")


def has_scalable_vectors(cpu: str) -> bool:
    return not is_m_profile(cpu) and cpu not in NEON_CPUS


def has_sme(flags: Sequence[str]) -> bool:
    """Whether the flags that `pick_target` gave name a CPU with SME."""
    cpu = flags[0].removeprefix("--mcpu=")
    return cpu in (*SME_CPUS, "apple-m5", "c1-pro") and "--mattr=-sme" not in flags


def pick_mode(choose: Choices, flags: Sequence[str]) -> list[str]:
    """Now and then, an attribute that puts a function on memrefs in streaming mode."""
    mode = choose.pick(["arm_locally_streaming", "arm_streaming_compatible"])
    return [mode] * (has_sme(flags) and choose.chance(0.15))


def commas(items: Iterable[object]) -> str:
    return ", ".join(map(str, items))


def is_float(element: str) -> bool:
    return "f" in element


def bits(element: str) -> int:
    return int(element.lstrip("bfi"))


def literal(number: float, element: str) -> str:
    return str(float(number) if is_float(element) else int(number))


def shaped(kind: str, shape: Iterable[object], element: str) -> str:
    return f"{kind}<{''.join(f'{size}x' for size in shape)}{element}>"


def affine_map(rank: int, results: Iterable[int | str]) -> str:
    """A number among the results stands for that dimension."""
    results = [f"d{result}" if isinstance(result, int) else result for result in results]
    return f"affine_map<({commas(f'd{dim}' for dim in range(rank))}) -> ({commas(results)})>"


def binary_ops(element: str) -> list[str]:
    """The `arith` ops that have one right result for any operands."""
    if is_float(element):
        return ["addf", "subf", "mulf", "maximumf", "minimumf"]
    return ["addi", "subi", "muli", "andi", "xori", "maxsi", "minsi", "minui"]


def comparisons(element: str) -> list[str]:
    if is_float(element):
        return [f"cmpf {predicate}," for predicate in ("ogt", "ole", "une", "ult")]
    return [f"cmpi {predicate}," for predicate in ("sgt", "sle", "ne", "ult")]


def reductions(element: str) -> dict[str, str]:
    """The `arith` op of each combining kind."""
    if is_float(element):
        return {"add": "addf", "maximumf": "maximumf", "minimumf": "minimumf"}
    return {"add": "addi", "maxsi": "maxsi", "minui": "minui", "xor": "xori"}


def conversions(source: str, target: str) -> list[str]:
    """The `arith` casts between two types that are defined for every value."""
    if is_float(source) != is_float(target):
        # By way of a wider float, a large integer could be rounded twice.
        return ["sitofp", "uitofp"] if is_float(target) and bits(source) <= 16 else []
    if bits(source) < bits(target):
        return ["extf"] if is_float(source) else ["extsi", "extui"]
    if bits(source) > bits(target) and source != "f64":
        return ["truncf" if is_float(source) else "trunci"]
    return []
