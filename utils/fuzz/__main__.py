# Runs random programs against the scalar reference, and shrinks those that fail.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import os
import random
import re
import shlex
import subprocess
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import attention_programs
import batches
import constant_programs
import element_programs
import firmware_programs
import graph_programs
import handle_programs
import kernel_programs
import layer_programs
import loop_programs
import memory_programs
import network_programs
import quantized_programs
import row_programs
import scalar_programs
import scheme_programs
import state_programs
import stock
import tensor_programs
import tile_programs
import tiled_programs
import tosa_programs
import winograd_programs
from program import Choices, Program, StepId, locate

FAMILIES: dict[str, Callable[[Choices], Program]] = {
    "tiles": tile_programs.generate,
    "handles": handle_programs.generate,
    "graphs": graph_programs.generate_on_tensors,
    "networks": network_programs.generate,
    "quantized": quantized_programs.generate,
    "schemes": scheme_programs.generate,
    "constants": constant_programs.generate,
    "rows": row_programs.generate,
    "attention": attention_programs.generate,
    "elements": element_programs.generate,
    "overlaps": graph_programs.generate_on_memrefs,
    "kernels": kernel_programs.generate_large,
    "small": kernel_programs.generate_small,
    "layers": layer_programs.generate,
    "winograd": winograd_programs.generate,
    "tiled": tiled_programs.generate,
    "memory": memory_programs.generate,
    "bands": memory_programs.generate_bands,
    "loops": loop_programs.generate,
    "scalars": scalar_programs.generate,
    "tensors": tensor_programs.generate,
    "state": state_programs.generate,
    "tosa": tosa_programs.generate,
    "firmware": firmware_programs.generate,
}
REMARK = re.compile(r"^.*\bremark: (.*)\n(?: .*\n|.*\bnote: .*\n)*", re.MULTILINE)
KERNEL = re.compile(
    r"(?:uses|by size,|vectorised with|fused(?= attention)|runs in(?= bands)) (?!a )([\w-]+)"
)
PLAN = re.compile(r'(#armature.(?:plan|schedule)<kernel = "([^?]*?)".*>)')
BLOCKS = re.compile(r"(?<=blocks = )\[(\d+), (\d+), (\d+), (\d+)]")
SCHEDULE = re.compile(r'remark: [^#\n]*#armature.schedule<kernel = "(.*?)"')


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


def list_plans(program: Program, seconds: int) -> dict[str, str]:
    """A plan for each kernel that claims the program's op. Asked for a kernel that it lacks, the
    compiler lists them all."""
    if not program.force:
        return {}
    command = ["armature", "run", *program.flags, "--entry=?", "-"]
    # Only runs that are checked count as coverage.
    environment = os.environ | {"LLVM_PROFILE_FILE": os.devnull}
    result = subprocess.run(
        command,
        input=program.force({"?": '"?"'}),
        env=environment,
        capture_output=True,
        text=True,
        timeout=seconds,
    )
    choose = random.Random(program.text)
    listed = PLAN.findall(result.stderr)
    plans = {kernel: plan for plan, kernel in choose.sample(listed, len(listed))}
    # Small products reach the loops over blocks only if those are as small as can be.
    edits = [r"\g<0>"] * 3 + ["[1, 1, 1, 1]", r"[1, \2, \3, \4]", r"[\1, 1, \3, \4]"]
    return {kernel: BLOCKS.sub(choose.choice(edits), plans[kernel]) for kernel in sorted(plans)}


def force_kernels(program: Program, seconds: int) -> Program:
    if not program.force:
        return program
    return replace(program, text=program.force(list_plans(program, seconds)), force=None)


def check(program: Program, path: Path, seconds: int, kernels: Counter[str]) -> str | None:
    """Gives the output of the command that fails, if one does. Counts the `kernels` that pass."""
    path.write_text(as_lit_test(program))
    piped, used = b"", []
    # Each forced kernel is one more program to compile, and to run at every size.
    seconds *= 1 + program.text.count("armature.kernel")
    for command in get_commands(program, str(path)):
        try:
            result = subprocess.run(command, input=piped, capture_output=True, timeout=seconds)
        except subprocess.TimeoutExpired:
            return f"{command[0]} did not finish in {seconds} s"
        messages = result.stderr.decode(errors="replace")
        used += KERNEL.findall("\n".join(REMARK.findall(messages)))
        if result.returncode:
            output = REMARK.sub("", messages) + result.stdout.decode(errors="replace")
            output = re.sub(r"(?m)^PASS .*\n", "", output)
            return output or f"{command[0]} ended with status {result.returncode}"
        piped = result.stdout
        used += SCHEDULE.findall(messages)
    missing = set(re.findall(r'kernel = "(.*?)"', program.text)) - set(used)
    if missing and not program.is_stock:
        return f"these kernels did not run: {', '.join(missing)}"
    kernels.update(used)
    path.unlink()
    return None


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
            found = check(force_kernels(smaller.generate()[0], seconds), path, seconds, Counter())
            if found and get_symptom(found) == symptom:
                case, output, progress = smaller, found, True
    path.write_text(as_lit_test(force_kernels(case.generate()[0], seconds)))
    return output


def report(path: Path, output: str) -> None:
    print(f"{path}:", *(line[:200] for line in output.splitlines()[:4]), sep="\n  ", flush=True)


def count_failures(
    programs: dict[Case, Program], options: argparse.Namespace, kernels: Counter[str]
) -> int:
    """Checks programs that share their flags in one run, and only if that fails, one by one."""
    first, *others = programs
    path = options.output / f"{first.family}-{first.seed}{'-and-more' * bool(others)}.mlir"
    program = batches.join(list(programs.values())) if others else programs[first]
    output = check(program, path, options.timeout, kernels)
    if output is None:
        return 0
    if others and (
        found := sum(count_failures({c: programs[c]}, options, kernels) for c in programs)
    ):
        path.unlink()
        return found
    # Each step of shrinking a timeout would take as long again.
    if options.shrink and not others and "did not finish" not in output:
        output = shrink(first, output, path, options.timeout)
    report(path, output)
    return 1


def fuzz(options: argparse.Namespace, cases: Sequence[Case]) -> tuple[int, int, Counter[str]]:
    """The number of programs in a batch and of failures, and the kernels that ran."""
    groups: defaultdict[object, dict[Case, Program]] = defaultdict(dict)
    for case in cases:
        program = case.generate()[0]
        if not options.match or re.search(options.match, as_lit_test(program), re.DOTALL):
            program = batches.carry_shapes(force_kernels(program, options.timeout))
            groups[batches.get_key(program) or case][case] = program
    kernels: Counter[str] = Counter()
    failures = sum(count_failures(group, options, kernels) for group in groups.values())
    return sum(map(len, groups.values())), failures, kernels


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
    work: defaultdict[object, list[Case]] = defaultdict(list)
    for seed in seeds:
        for family in options.family or FAMILIES:
            work[family, locate(seed)[0]].append(Case(family, seed, options.stock))
    with ProcessPoolExecutor(options.jobs) as pool:
        counts, failures, kernels = zip(
            *pool.map(partial(fuzz, options), work.values()), strict=True
        )
    uses: Counter[str] = sum(kernels, Counter())
    if uses:
        print("kernels:", ", ".join(f"{name} {count}" for name, count in sorted(uses.items())))
    print(f"{sum(counts) - sum(failures)} of {sum(counts)} programs passed")
    return int(any(failures))


if __name__ == "__main__":
    sys.exit(main())
