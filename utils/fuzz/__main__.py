# Runs random programs against the scalar reference, and shrinks those that fail.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import os
import re
import shlex
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from pathlib import Path

import element_programs
import graph_programs
import handle_programs
import kernel_programs
import layer_programs
import loop_programs
import row_programs
import scalar_programs
import stock
import tensor_programs
import tile_programs
import tosa_programs
from program import Choices, Program, StepId

FAMILIES: dict[str, Callable[[Choices], Program]] = {
    "tiles": tile_programs.generate,
    "handles": handle_programs.generate,
    "graphs": graph_programs.generate_on_tensors,
    "rows": row_programs.generate,
    "elements": element_programs.generate,
    "overlaps": graph_programs.generate_on_memrefs,
    "kernels": kernel_programs.generate_large,
    "small": kernel_programs.generate_small,
    "layers": layer_programs.generate,
    "loops": loop_programs.generate,
    "scalars": scalar_programs.generate,
    "tensors": tensor_programs.generate,
    "tosa": tosa_programs.generate,
}
REMARK = re.compile(r"^.*\bremark: (.*)\n(?: .*\n|.*\bnote: .*\n)*", re.MULTILINE)
KERNEL = re.compile(r"(?:uses|by size,|vectorised with) (?!a )([\w-]+)")


@dataclass(frozen=True)
class Case:
    family: str
    seed: int
    is_stock: bool = False
    omitted: tuple[StepId, ...] = ()

    def generate(self) -> tuple[Program, list[StepId]]:
        choose = Choices(self.family, self.seed, self.omitted)
        return replace(FAMILIES[self.family](choose), is_stock=self.is_stock), choose.taken


def get_commands(program: Program, file: str) -> list[list[str]]:
    """A pipeline that fails unless the program is right."""
    if program.is_stock:
        return stock.get_commands(program, file)
    run = ["armature", "run", "--check", "--remarks", *program.flags]
    if not program.passes:
        return [[*run, file]]
    return [["armature-opt", file, *program.passes], [*run, f"--reference-file={file}", "-"]]


def as_lit_test(program: Program) -> str:
    pipeline = " | ".join(map(shlex.join, get_commands(program, "%s")))
    return f"// RUN: {pipeline}\n{program.text}"


def list_kernels(program: Program, seconds: int) -> list[str]:
    """Those that claim the program's op. The compiler names them when it is asked for another."""
    if not program.force:
        return []
    command = ["armature", "run", *program.flags, "--entry=?", "-"]
    # Only runs that are checked count as coverage.
    environment = os.environ | {"LLVM_PROFILE_FILE": os.devnull}
    result = subprocess.run(
        command,
        input=program.force(["?"]),
        env=environment,
        capture_output=True,
        text=True,
        timeout=seconds,
    )
    claims = re.search(r"these do: (.*)", result.stderr)
    return list(dict.fromkeys(claims[1].split(", "))) if claims else []


def check(program: Program, path: Path, seconds: int, kernels: set[str]) -> str | None:
    """Gives the output of the command that fails, if one does. Adds those used to `kernels`."""
    forced, used = list_kernels(program, seconds), set()
    if program.force:
        program = replace(program, text=program.force(forced))
    path.write_text(as_lit_test(program))
    piped = b""
    for command in get_commands(program, str(path)):
        try:
            result = subprocess.run(command, input=piped, capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            return f"{command[0]} did not finish in {seconds} s"
        messages = result.stderr.decode(errors="replace")
        used.update(KERNEL.findall("\n".join(REMARK.findall(messages))))
        if result.returncode:
            output = REMARK.sub("", messages) + result.stdout.decode(errors="replace")
            output = re.sub(r"(?m)^PASS .*\n", "", output)
            return output or f"{command[0]} ended with status {result.returncode}"
        piped = result.stdout
    kernels.update(used)
    return f"these kernels did not run: {set(forced) - used}" if set(forced) - used else None


def get_symptom(output: str) -> str:
    """The start of a failure's message, without what varies between programs."""
    first = output.splitlines()[0]
    return "FAIL" if first.startswith("FAIL") else re.sub(r"0x\w+|\d+", "", first)


def shrink(case: Case, output: str, path: Path, seconds: int) -> str:
    """Leaves in `path` a program with the same symptom, none of whose steps can go."""
    symptom = get_symptom(output)
    progress = True
    while progress:
        progress = False
        for step in sorted(case.generate()[1], key=lambda step: (len(step), [-n for n in step])):
            if step not in case.generate()[1]:
                continue
            smaller = replace(case, omitted=(*case.omitted, step))
            found = check(smaller.generate()[0], path, seconds, set())
            if found and get_symptom(found) == symptom:
                case, output, progress = smaller, found, True
    path.write_text(as_lit_test(case.generate()[0]))
    return output


def fuzz(case: Case, options: argparse.Namespace, kernels: set[str]) -> bool:
    path = options.output / f"{case.family}-{case.seed}.mlir"
    output = check(case.generate()[0], path, options.timeout, kernels)
    if output is None:
        path.unlink()
        return True
    if options.shrink:
        output = shrink(case, output, path, options.timeout)
    print(f"{path}:", *(line[:200] for line in output.splitlines()[:4]), sep="\n  ", flush=True)
    return False


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="./dev fuzz", description="Checks random programs against the scalar reference."
    )
    parser.add_argument("--family", action="append", choices=FAMILIES, help="default: all")
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--count", type=int, default=250, help="programs of each family")
    parser.add_argument("--match", help="skip programs whose RUN line and text lack this pattern")
    parser.add_argument("--stock", action="store_true", help="compile with LLVM's own tools")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--timeout", type=int, default=60, help="seconds for each program")
    parser.add_argument("--output", type=Path, default=Path("build/fuzz"), help="for failures")
    parser.add_argument("--shrink", action=argparse.BooleanOptionalAction, default=True)
    return parser.parse_args()


def main() -> int:
    options = parse_options()
    options.output.mkdir(parents=True, exist_ok=True)
    # Naming the frames of a crash takes longer than a whole run.
    os.environ["LLVM_DISABLE_SYMBOLIZATION"] = "1"
    seeds = range(options.first, options.first + options.count)
    cases = [
        Case(family, seed, options.stock) for seed in seeds for family in options.family or FAMILIES
    ]
    if options.match:
        pattern = re.compile(options.match, re.DOTALL)
        cases = [case for case in cases if pattern.search(as_lit_test(case.generate()[0]))]
    kernels: dict[Case, set[str]] = {case: set() for case in cases}
    with ThreadPoolExecutor(options.jobs) as pool:
        passed = sum(pool.map(lambda case: fuzz(case, options, kernels[case]), cases))
    uses = Counter(kernel for each in kernels.values() for kernel in each)
    if uses:
        print("kernels:", ", ".join(f"{name} {count}" for name, count in sorted(uses.items())))
    print(f"{passed} of {len(cases)} programs passed")
    return int(passed != len(cases))


if __name__ == "__main__":
    sys.exit(main())
