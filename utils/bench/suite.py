"""Measures the kernel suite, and holds it to the recorded costs."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
import re
import resource
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import asdict, dataclass, field
from pathlib import Path

from .kernels import KERNELS, Kernel
from .measure import CPUS, ToolError, allow_rounding, call, profile
from .rivals import RIVALS, measure_rival

RECORD = Path(__file__).with_name("results.json")
MOST_GROWTH = 1.02


@dataclass
class Result:
    cpu: str
    kernel: str
    cost: int
    floor: int
    code_bytes: int = 0
    compile_seconds: float = 0
    rivals: dict[str, int] = field(default_factory=dict)


def _stem(name: str, cpu: str, folder: Path) -> Path:
    return folder / f"{cpu}-{name.replace(' ', '-')}"


def _measure(kernel: Kernel, cpu: str, folder: Path, rivals: Sequence[str]) -> Result:
    stem = _stem(kernel.name, cpu, folder)
    source = stem.with_suffix(".mlir")
    source.write_text(kernel.mlir)
    slack = allow_rounding(kernel.operands[-1][1])
    cost = profile(source, f"--mcpu={cpu}", *slack)["total"]
    others = {rival: measure_rival(rival, kernel, cpu, stem, *slack) for rival in rivals}
    return Result(cpu, kernel.name, cost, round(kernel.floor(cpu)), rivals=others)


def measure_costs(folder: Path, pool: Executor, with_rivals: bool) -> list[Result]:
    rivals = list(RIVALS) if with_rivals else []
    cases = [(kernel, cpu) for cpu in CPUS for kernel in KERNELS if cpu in kernel.cpus]
    futures = [pool.submit(_measure, kernel, cpu, folder, rivals) for kernel, cpu in cases]
    return [future.result() for future in futures]


def measure_compiles(results: Sequence[Result], folder: Path) -> None:
    """Nothing else may run meanwhile, as this takes the CPU time of all children."""

    def used() -> float:
        usage = resource.getrusage(resource.RUSAGE_CHILDREN)
        return usage.ru_utime + usage.ru_stime

    for row in results:
        stem = _stem(row.kernel, row.cpu, folder)
        before, output = used(), stem.with_suffix(".o")
        call("armature", "compile", stem.with_suffix(".mlir"), f"--mcpu={row.cpu}", "-o", output)
        row.compile_seconds = round(used() - before, 2)
        sections = re.findall(r"^\.text\S* +(\d+)", call("llvm-size", "-A", output), re.MULTILINE)
        row.code_bytes = sum(map(int, sections))


def recall_rivals(results: Sequence[Result]) -> None:
    recorded = {(row.cpu, row.kernel): row.rivals for row in load()}
    for row in results:
        if (row.cpu, row.kernel) not in recorded:
            raise ToolError(f"{row.kernel} has no record on {row.cpu}; run the whole suite")
        row.rivals = recorded[row.cpu, row.kernel]


def load() -> list[Result]:
    return [Result(**row) for row in json.loads(RECORD.read_text())]


def save(results: Sequence[Result]) -> None:
    RECORD.write_text("[\n" + ",\n".join(json.dumps(asdict(row)) for row in results) + "\n]\n")


def find_regressions(results: Sequence[Result], recorded: Sequence[Result]) -> list[str]:
    limits = {(row.cpu, row.kernel): row.cost for row in recorded}
    return [
        f"{row.kernel} on {row.cpu} costs {row.cost:,}, but the record is {limit:,}"
        for row in results
        if row.cost > (limit := limits.get((row.cpu, row.kernel), 0)) * MOST_GROWTH
    ]
