"""Feeds the tools damaged and misplaced input. Each run must end in a result or an error."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import os
import random
import re
import resource
import struct
import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

TESTS = Path(__file__).resolve().parent.parent / "test"
CPUS = ["apple-m4", "neoverse-v2", "cortex-m55", "cortex-a76"]
SPLIT = "\n// -----\n"
MEMORY_BYTES = 4_000_000 << 10
CPU_SECONDS = 10
SHORT_BYTES = 2000
LOCATED_ERROR = re.compile(r":\d+:\d+: error: |error: argument \d+, |^input\S*: error: ", re.M)
UPSTREAM_FAULT = re.compile(
    r"MLIR's \w+ does not check|not valid in MLIR 22|cannot hold 'index'|a select of scalars"
)

# Valid ops of dialects that Armature does not compile, and one of no dialect.
FOREIGN = [
    "%id = gpu.thread_id x",
    "%t = async.execute { async.yield }",
    "omp.parallel { omp.terminator }",
    "%s = shape.const_shape [1, 2] : !shape.shape",
    "%c = spirv.Constant 1 : i32",
    'emitc.verbatim "x"',
    "nvvm.barrier0",
    "%z = amx.tile_zero : !amx.tile<16x16xbf16>",
    "%u = builtin.unrealized_conversion_cast to !async.token",
    "%v = shape.from_extent_tensor %e : tensor<2xindex>",
    "%t, %v = async.execute -> !async.value<tensor<4xf32>> { async.yield %r : tensor<4xf32> }",
    "omp.parallel { %v = math.exp %r : tensor<4xf32>\nomp.terminator }",
    "%v = sparse_tensor.convert %r : tensor<4xf32> to tensor<?xf32>",
    "%p = ptr.constant #ptr.null : !ptr.ptr<#ptr.generic_space>",
    "%v = gpu.alloc() : memref<4xf32>",
    "%v = smt.constant true",
    "builtin.module { func.func @inner() { return } }",
    '"unknown.op"() : () -> ()',
]
HOST = """func.func @f(%a: tensor<4xf32>, %e: tensor<2xindex>) -> tensor<4xf32> {
  %r = arith.negf %a : tensor<4xf32>
  OP
  return %r : tensor<4xf32>
}"""

# A mutation swaps a token for another of its kind: from the same program, or from this list.
TOKENS = {
    r"%\w+": [],
    r"@\w+": ["@missing"],
    r"(?<![\w%#.^@])\d+": ["0", "1", "3", "17", "64"],
    r"(?<=[ x<(])(?:[if]\d+|bf16|index)\b": ["i1", "i7", "i128", "f16", "f64", "index"],
    r"(?<=[<x])(?:\?|\[\d+\]|\d+)(?=x)": ["?", "0", "1", "[1]", "[3]", "2x2"],
    r"\b(?:sme|sve|mve|armature|arith|math|vector)\.[\w.]+": [],
    r"(?:vector|memref|tensor|!\w+\.\w+)<[^<>]*>": [
        "i32",
        "vector<4xi1>",
        "tensor<2xf32>",
        "vector<f32>",
        "memref<*xf32>",
    ],
    r"\b\w+ = (?:array|dense|#[\w.]+)<[^<>]*>,?|\b\w+ = -?\d+ : \w+,?": [""],
    r"(?<=array<i\d\d)[^>]*": ["", ": 0", ": -1, 9"],
    r"\b[a-z_]{3,}\b|[][(){}<>,:=]": [""],
}


@dataclass
class Case:
    """A command, and the file `input` that it reads."""

    command: list[str]
    contents: bytes


@dataclass
class Corpus:
    """What the inputs are made from."""

    programs: list[str]
    bytecode: list[bytes]


def limit_resources() -> None:
    # ASan reserves terabytes of addresses, runs slower, and has a cap of its own.
    sanitized = "ASAN_OPTIONS" in os.environ
    seconds = CPU_SECONDS * (5 if sanitized else 1)
    if not sanitized:
        resource.setrlimit(resource.RLIMIT_AS, (MEMORY_BYTES, MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (seconds, seconds))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))


def split_programs(text: str) -> Iterator[str]:
    """The short modules, and each function of the long ones with the aliases before it."""
    for part in re.split(r"// ?--- ?.*", text):
        module = re.sub(r"^\s*//.*\n", "", part, flags=re.M)
        if len(module) < SHORT_BYTES:
            yield module
            continue
        for function in re.finditer(r'^( *)"?func\.func\b.*?^\1}[^\n]*', module, re.M | re.S):
            aliases = re.findall(r"^[#!].*\n(?:[ }\]].*\n)*", module[: function.start()], re.M)
            if len(function[0]) < SHORT_BYTES:
                yield "".join(aliases) + function[0]


def read_corpus(folders: list[Path]) -> Corpus:
    def find(pattern: str) -> list[Path]:
        return [path for folder in folders for path in sorted(folder.rglob(pattern))]

    programs = (program for path in find("*.mlir") for program in split_programs(path.read_text()))
    return Corpus(
        [program for program in programs if "func" in program],
        [path.read_bytes() for path in find("*.mlirbc")],
    )


def list_passes() -> list[str]:
    usage = subprocess.check_output(["armature-opt", "--help"], text=True)
    passes = re.findall(r"^ {4,}(--(?:armature|sme|sve|mve)-[\w-]+) ", usage, re.M)
    return [name for name in passes if name != "--armature-set-target"]


def optimize(rng: random.Random, passes: list[str], programs: list[str]) -> Case:
    command = ["armature-opt", "input", "--split-input-file", "--mlir-disable-threading"]
    if cpu := rng.choice([*CPUS, None]):
        command.append(f"--armature-set-target=cpu={cpu}")
    return Case(command + passes, SPLIT.join(programs).encode())


def compile_file(rng: random.Random, contents: bytes) -> Case:
    return Case(["armature", "compile", "input", f"--mcpu={rng.choice(CPUS)}", "-o=out"], contents)


def mutate(rng: random.Random, program: str) -> str:
    pattern, extras = rng.choice(list(TOKENS.items()))
    tokens = list(re.finditer(pattern, program))
    if not tokens:
        return program
    old = rng.choice(tokens)
    new = rng.choice(extras + [rng.choice(tokens)[0] for _ in range(3)])
    if rng.random() < 0.5:
        # Replacing every occurrence tends to keep the program valid.
        return re.sub(pattern, lambda token: new if token[0] == old[0] else token[0], program)
    return program[: old.start()] + new + program[old.end() :]


def lone_passes(rng: random.Random, corpus: Corpus) -> Iterator[Case]:
    """Each draws from a stream of its own, so a new pass changes no other's input."""
    seed = rng.random()
    for name in list_passes():
        own = random.Random(f"{seed} {name}")
        yield optimize(own, [name], own.sample(corpus.programs, 8))


def shuffled_passes(rng: random.Random, corpus: Corpus) -> Iterator[Case]:
    """A new pass changes only the orders that it comes into."""
    passes = list_passes()
    while True:
        seed = rng.random()
        ranks = {name: random.Random(f"{seed} {name}").random() for name in passes}
        order = sorted(passes, key=ranks.__getitem__)[:5]
        yield optimize(rng, order, rng.sample(corpus.programs, 8))


def mutated_programs(rng: random.Random, corpus: Corpus) -> Iterator[Case]:
    """Most mutants stop in a parser or a verifier, so many share a process."""
    while True:
        mutants = [mutate(rng, program) for program in rng.sample(corpus.programs, 8)]
        yield optimize(rng, ["--armature-pipeline"], mutants)
        yield compile_file(rng, mutate(rng, rng.choice(corpus.programs)).encode())


def mutated_syntax(rng: random.Random, corpus: Corpus) -> Iterator[Case]:
    """Only parses, verifies and prints, which is quick. The generic form gets past the parsers."""
    while True:
        programs = rng.sample(corpus.programs, 50)
        if rng.random() < 0.5:
            command = ["armature-opt", "--split-input-file", "--mlir-print-op-generic"]
            text = SPLIT.join(programs)
            printed = subprocess.run(command, input=text, capture_output=True, text=True).stdout
            programs = printed.split(SPLIT)
        yield optimize(rng, [], [mutate(rng, program) for program in programs])


def damaged_bytecode(rng: random.Random, corpus: Corpus) -> Iterator[Case]:
    while True:
        file = bytearray(rng.choice(corpus.bytecode))
        if rng.random() < 0.5:
            del file[rng.randrange(len(file)) :]
        else:
            file[rng.randrange(len(file))] ^= 1 << rng.randrange(8)
        yield compile_file(rng, bytes(file))


def foreign_ops(rng: random.Random, corpus: Corpus) -> Iterator[Case]:
    for op in FOREIGN:
        yield compile_file(rng, HOST.replace("OP", op).encode())


def damaged_arrays(rng: random.Random, corpus: Corpus) -> Iterator[Case]:
    header = b"{'descr': '<f4', 'fortran_order': True, 'shape': (2, 3), }\n"
    pieces = [b"", b"0", b"-1", b"9" * 18, b"0," + b"9" * 18, b"1," * 70, b"'", b"\xff", b">c8"]
    command = ["armature", "run", "arrays.mlir", "--mcpu=neoverse-v2", "--input=input"]
    while True:
        token = rng.choice(list(re.finditer(rb"<?\w+|\S", header)))
        text = header[: token.start()] + rng.choice(pieces) + header[token.end() :]
        data = bytes(rng.choice([0, 24, 48]))
        file = bytearray(b"\x93NUMPY\1\0" + struct.pack("<H", len(text)) + text + data)
        if rng.random() < 0.3:
            file[rng.randrange(12)] = rng.randrange(256)
        if rng.random() < 0.2:
            del file[rng.randrange(len(file)) :]
        yield Case(command, bytes(file))


FAMILIES: dict[str, Callable[[random.Random, Corpus], Iterator[Case]]] = {
    "passes": lone_passes,
    "orders": shuffled_passes,
    "mutants": mutated_programs,
    "syntax": mutated_syntax,
    "bytecode": damaged_bytecode,
    "foreign": foreign_ops,
    "npy": damaged_arrays,
}


def fails_in_upstream(case: Case, folder: Path) -> bool:
    """Whether MLIR's own parser or verifier fails, from which only `armature` recovers."""
    command = ["armature", "compile", "-", "--mcpu=cortex-a76", "--emit=mlir", "-o=-"]
    for part in case.contents.split(SPLIT.encode()):
        done = subprocess.run(
            command, input=part, cwd=folder, capture_output=True, preexec_fn=limit_resources
        )
        if UPSTREAM_FAULT.search(done.stderr.decode(errors="replace")):
            return True
    return False


def find_symptom(case: Case, folder: Path) -> str | None:
    (folder / "input").write_bytes(case.contents)
    done = subprocess.run(
        case.command,
        cwd=folder,
        env={**os.environ, "LLVM_DISABLE_SYMBOLIZATION": "1"},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        errors="replace",
        preexec_fn=limit_resources,
        timeout=30 * CPU_SECONDS,
    )
    # A sanitizer's report also ends in status 1.
    cause = re.search(
        r".*(Assertion|LLVM ERROR|UNREACHABLE|Sanitizer|runtime error).*", done.stderr
    )
    refused = done.returncode == 1 and LOCATED_ERROR.search(done.stderr) and not cause
    if done.returncode == 0 or refused:
        return None
    if case.command[0] == "armature-opt" and fails_in_upstream(case, folder):
        return None
    return f"status {done.returncode}: {cause[0] if cause else done.stderr[:100]}"


def shrink(case: Case, folder: Path) -> Case:
    """Keeps the first program that fails alone."""
    parts = (Case(case.command, part) for part in case.contents.split(SPLIT.encode()))
    return next((part for part in parts if find_symptom(part, folder)), case)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--family", choices=FAMILIES, action="append")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--count", type=int, default=200, help="the most runs of each family")
    parser.add_argument("--corpus", type=Path, action="append", help="folders; default: test/")
    parser.add_argument("--output", type=Path, default=Path("build/hostile"))
    options = parser.parse_args()
    folder = options.output
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "arrays.mlir").write_text("func.func @f(%a: memref<?x?xf32>) { return }")
    corpus = read_corpus(options.corpus or [TESTS])
    failures = 0
    for family in options.family or FAMILIES:
        cases = FAMILIES[family](random.Random(options.seed), corpus)
        for number, case in zip(range(options.count), cases, strict=False):
            if symptom := find_symptom(case, folder):
                failures += 1
                saved = folder / f"{family}-{options.seed}-{number}"
                saved.write_bytes(shrink(case, folder).contents)
                print(f"{saved}: {' '.join(case.command)}\n  {symptom}", flush=True)
    print(f"{failures} failures")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
