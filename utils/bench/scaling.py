"""Measures how compile time and memory grow when a program is ten times as large."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import subprocess
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from .growth import AXES
from .measure import CPUS, ToolError
from .report import describe_host, replace_figures

PAGE = Path(__file__).resolve().parents[2] / "docs" / "limits.md"
FACTOR = 10
MOST_GROWTH = 12
HEADING = """\
| Axis | Size | CPU | Seconds | Growth | Peak MB | Growth |
|---|---|---|---|---|---|---|"""


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: float


def compile_once(source: Path, cpu: str) -> Cost:
    command = ["armature", "compile", str(source), f"--mcpu={cpu}", "-o", os.devnull]
    with subprocess.Popen(command) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise ToolError(f"{source} does not compile for {cpu}")
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def measure(name: str, size: int, cpu: str, folder: Path) -> Cost:
    """The best of up to three runs; a long one is steady enough alone."""
    source = folder / f"{name}-{size}.mlir"
    with source.open("w") as file:
        file.writelines(AXES[name].write(size))
    costs = [compile_once(source, cpu)]
    while len(costs) < 3 and sum(cost.seconds for cost in costs) < 2:
        costs.append(compile_once(source, cpu))
    return min(costs, key=lambda cost: cost.seconds)


def scale(names: Sequence[str] | None, cpus: Sequence[str] | None, folder: Path) -> bool:
    """Prints a table, and records it if it is whole. Returns whether all growth is in bounds."""
    lines, is_linear = [HEADING], True
    print(HEADING)
    for name in names or AXES:
        axis = AXES[name]
        for cpu in (cpu for cpu in cpus or CPUS if cpu in axis.cpus):
            small, large = (measure(name, axis.usual * n, cpu, folder) for n in (1, FACTOR))
            time, memory = large.seconds / small.seconds, large.megabytes / small.megabytes
            is_linear &= max(time, memory) <= MOST_GROWTH
            lines.append(
                f"| {axis.title} | {axis.usual:,} to {axis.usual * FACTOR:,} | `{cpu}` "
                f"| {small.seconds:.2f} to {large.seconds:.2f} | {time:.1f}x "
                f"| {small.megabytes:.0f} to {large.megabytes:.0f} | {memory:.1f}x |"
            )
            print(lines[-1], flush=True)
    if not names and not cpus:
        replace_figures(PAGE, "\n".join([*lines, "", describe_host()]))
    return is_linear
