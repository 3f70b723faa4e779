"""Measures how well the loop driver estimates its schedules, and how well it chooses."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
import re
import statistics
import subprocess
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass
from pathlib import Path

from .measure import MVE, call

CLOSE = 1.1
"""A choice is good if it takes at most so many times the cycles of the best forced schedule."""

MOST_FORCED = 5
"""Of the schedules with the lowest estimates. The best of each kernel is forced as well."""

BODIES = {
    "copy": "%r = arith.bitcast %x : IN to OUT",
    "add": "%r = arith.addf %x, %y : IN",
    "axpy": "%p = arith.mulf %x, %y : IN\n%r = arith.addf %p, %old : IN",
    "cube": "%p = arith.mulf %x, %x : IN\n%q = arith.mulf %p, %x : IN\n%r = arith.addf %q, %x : IN",
    "exp": "%r = math.exp %x : IN",
    "tanh": "%r = math.tanh %x : IN",
    "widen": "%w = arith.extsi %x : IN to i32\n%r = arith.sitofp %w : i32 to OUT",
    "sum": "%r = arith.addf %old, %x : IN",
    "max": "%r = arith.maxnumf %old, %x : IN",
    "variance": "%d = arith.subf %x, %y : IN\n%p = arith.mulf %d, %d : IN\n"
    "%r = arith.addf %old, %p : IN",
    "scale": "%d = arith.subf %x, %y : IN\n%p = arith.mulf %d, %z : IN\n"
    "%r = arith.addf %p, %w : IN",
    "idot": "%v = arith.extsi %x : IN to OUT\n%w = arith.extsi %y : IN to OUT\n"
    "%p = arith.muli %v, %w : OUT\n%r = arith.addi %old, %p : OUT",
}

# The body, its input and output types, each operand's loops, and several sizes of the loops.
PROGRAMS = """
copy f32 f32 i,i 40 5000
copy f32 f32 ij,ji 8x8 24x24 64x64 97x113 256x128 1000x3 3x1000
copy i8 i8 ij,ji 40x50 128x128 3x2000
copy i16 i16 ij,ji 64x96
copy f32 f32 ijk,jik 12x8x16 64x12x64
copy i8 i8 ijk,jik 32x40x4
add f32 f32 i,i,i 19 1003 30000
add f32 f32 ij,j,ij 1000x3 100x20 32x256
add f32 f32 ij,i,ij 200x7 40x100
axpy f32 f32 i,i,i 4096
cube f32 f32 i,i 2048
exp f32 f32 i,i 1024
tanh f32 f32 i,i 333
widen i8 f32 i,i 2000
sum f32 f32 i, 100 4000
axpy f32 f32 i,i, 64 1003 20000
idot i8 i32 i,i, 300 16000
sum f32 f32 ij,i 500x4 100x20 4x768 64x256 32x2048
variance f32 f32 ij,i,i 4x768
scale f32 f32 ij,i,j,j,ij 4x768
max f32 f32 ij,i 64x100
axpy f32 f32 ij,ij,i 40x64
sum f32 f32 ij,j 300x8 50x70 128x256
max f32 f32 ij,j 49x64
"""


@dataclass(frozen=True)
class Program:
    body: str
    types: tuple[str, str]
    operands: tuple[str, ...]
    sizes: tuple[int, ...]

    def __str__(self) -> str:
        sizes = "x".join(map(str, self.sizes))
        return f"{self.body} {self.types[0]} {','.join(self.operands)} {sizes}"

    def mlir(self, name: str, schedule: str = "") -> str:
        sizes = dict(zip("ijk", self.sizes, strict=False))
        elements = [self.types[0]] * (len(self.operands) - 1) + [self.types[1]]
        types = [
            f"memref<{''.join(f'{sizes[loop]}x' for loop in loops)}{element}>"
            for loops, element in zip(self.operands, elements, strict=True)
        ]
        names = [*"xyzw"[: len(types) - 1], "old"]
        maps = (f"affine_map<({', '.join(sizes)}) -> ({', '.join(o)})>" for o in self.operands)
        kinds = ('"parallel"' if loop in self.operands[-1] else '"reduction"' for loop in sizes)
        body = BODIES[self.body].replace("IN", self.types[0]).replace("OUT", self.types[1])
        return f"""
func.func @{name}({", ".join(f"%{n}s: {t}" for n, t in zip(names, types, strict=True))}) {{
linalg.generic {{indexing_maps = [{", ".join(maps)}], iterator_types = [{", ".join(kinds)}]}}
ins({", ".join(f"%{n}s" for n in names[:-1])} : {", ".join(types[:-1])}) outs(%olds : {types[-1]})
{f"attrs = {{armature.schedule = {schedule}}}" if schedule else ""} {{
^bb0({", ".join(f"%{n}: {e}" for n, e in zip(names, elements, strict=True))}):
{body}
linalg.yield %r : {self.types[1]}
}}
return
}}
"""


def list_programs(cpu: str) -> list[Program]:
    """A Cortex-M55 has no room for the largest."""
    rows = (line.split() for line in PROGRAMS.strip().splitlines())
    programs = [
        Program(body, (source, result), tuple(loops.split(",")), tuple(map(int, size.split("x"))))
        for body, source, result, loops, *sizes in rows
        for size in sizes
    ]
    return [each for each in programs if cpu != MVE or math.prod(each.sizes) <= 20_000]


def list_schedules(program: Program, cpu: str) -> dict[str, int]:
    """The schedules that fit, cheapest first. The compiler lists them if asked for another."""
    command = ["armature-opt", f"--armature-set-target=cpu={cpu}", "--canonicalize"]
    text = program.mlir("f", '#armature.schedule<kernel = "?">')
    error = subprocess.run(
        [*command, "--armature-vectorize-loops"], input=text, capture_output=True, text=True
    ).stderr
    found = re.findall(r"note: (.*) takes about (\d+) cycles", error)
    return {schedule: int(cycles) for schedule, cycles in found}


def pick_rivals(estimates: dict[str, int]) -> list[str]:
    """Also the cheapest with half and twice its unrolling, unless that is on the SME unit."""
    ranked = list(estimates)
    kernels = {schedule.split('"')[1]: schedule for schedule in reversed(ranked)}
    rivals = [*ranked[:MOST_FORCED], *kernels.values()]
    head, unroll, tail = re.split(r"(?<=unroll = )(\d+)", ranked[0])
    for other in (int(unroll) // 2, int(unroll) * 2):
        rivals += [f"{head}{other}{tail}"] * (1 <= other <= 16 and "sme" not in head)
    return list(dict.fromkeys(rivals))


def trace(program: Program, cpu: str, schedules: Sequence[str], folder: Path) -> list[int]:
    """Checks each schedule, and returns its modelled cycles. An empty one leaves the choice."""
    source = folder / f"{cpu}-{re.sub('[ ,]', '-', str(program))}.mlir"
    source.write_text("".join(program.mlir(f"f{n}", each) for n, each in enumerate(schedules)))
    report = call("armature", "run", source, f"--mcpu={cpu}", "--check", "--profile")
    totals = re.findall(r"^  total .* ([\d,]+)$", report, re.MULTILINE)
    return [int(total.replace(",", "")) for total in totals]


@dataclass(frozen=True)
class Row:
    program: Program
    chosen: int
    traced: dict[str, int]
    estimates: dict[str, int]

    @property
    def best(self) -> str:
        return min(self.traced, key=self.traced.__getitem__)

    @property
    def loss(self) -> float:
        return self.chosen / self.traced[self.best]


def measure(program: Program, cpu: str, folder: Path) -> Row:
    estimates = list_schedules(program, cpu)
    rivals = pick_rivals(estimates)
    chosen, *traced = trace(program, cpu, ["", *rivals], folder)
    return Row(program, chosen, dict(zip(rivals, traced, strict=True)), estimates)


def sweep_loops(cpus: Sequence[str], folder: Path, pool: Executor) -> bool:
    """Prints the poor choices and a summary. Returns whether 95% of the choices were good."""
    passes = True
    for cpu in cpus:
        futures = [pool.submit(measure, program, cpu, folder) for program in list_programs(cpu)]
        rows = [future.result() for future in futures]
        poor = [row for row in rows if row.loss > CLOSE]
        for row in poor:
            best = f"{row.traced[row.best]:,} with {row.best}"
            print(f"{cpu}: {row.program} takes {row.chosen:,} cycles, but {best}")
        errors = sorted(
            abs(row.estimates[schedule] / cycles - 1)
            for row in rows
            for schedule, cycles in row.traced.items()
            if schedule in row.estimates
        )
        print(
            f"{cpu}: {len(rows) - len(poor)} of {len(rows)} choices are within 10% of the best. "
            f"Of {len(errors)} estimates, half are within {statistics.median(errors):.0%} of the "
            f"traced cycles, and nine in ten within {errors[len(errors) * 9 // 10]:.0%}",
            flush=True,
        )
        passes &= len(poor) <= 0.05 * len(rows)
    return passes
