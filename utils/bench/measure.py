"""Takes the cost of a program from `armature run --profile`."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import subprocess
from pathlib import Path

SME, SVE, MVE = CPUS = ("apple-m4", "neoverse-v2", "cortex-m55")


class ToolError(Exception):
    """A tool failed, or the code that it made is wrong."""


def call(*command: str | Path, text: str | None = None) -> str:
    done = subprocess.run(
        command, input=text, capture_output=True, text=True, check=False, timeout=600
    )
    if done.returncode:
        lines = (done.stderr + done.stdout).splitlines() or [f"status {done.returncode}"]
        cause = next((line for line in lines if re.search("error|FAIL", line)), lines[0])
        raise ToolError(f"{command[0]}: {cause}")
    return done.stdout


def allow_rounding(accumulator: str) -> list[str]:
    """Sums in 16 bits round, and differently in each order."""
    return ["--tolerance=0.05,1"] * (accumulator in ("f16", "bf16"))


def profile(source: Path, *flags: str) -> dict[str, int]:
    """Checks the program, and returns the modelled cycles of each function and the "total"."""
    report = call("armature", "run", source, "--profile", "--check", *flags)
    rows = re.findall(r"^  (\S+)(?: +[\d,]+){5} +([\d,]+)$", report, re.MULTILINE)
    return {name: int(cycles.replace(",", "")) for name, cycles in rows}
