"""Forces each plausible plan of seeded contractions, to judge the estimates and the choice."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import hashlib
import math
import random
import re
import statistics
import subprocess
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, field, replace
from pathlib import Path

from .measure import MVE, ToolError, call
from .nests import Form, Nest, matmul, window

PLAN_CPUS = ("apple-m4", "neoverse-v2", "neoverse-n1", MVE)

CLOSE = 1.1
"""A choice is good if it takes at most so many times the cycles of the best plan."""

TYPES = [("f32", "f32")] * 3 + [("i8", "i32")] * 2

# Each takes %sum and %bias, and gives %y in the type that comes with it.
EPILOGUES = {
    "relu": (
        "f32",
        """%x = arith.addf %sum, %bias : f32
    %y = arith.maximumf %x, %zero : f32""",
    ),
    "tanh": (
        "f32",
        """%x = arith.addf %sum, %bias : f32
    %y = math.tanh %x : f32""",
    ),
    "shift": (
        "i8",
        """%eight = arith.constant 8 : i32
    %most = arith.constant 127 : i32
    %x = arith.addi %sum, %bias : i32
    %shifted = arith.shrsi %x, %eight : i32
    %positive = arith.maxsi %shifted, %zero : i32
    %clamped = arith.minsi %positive, %most : i32
    %y = arith.trunci %clamped : i32 to i8""",
    ),
}


def _tensor(shape: Sequence[int], element: str) -> str:
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def _elementwise(rank: int, second: str) -> str:
    """A generic op whose second input takes the indices `second`."""
    loops = ", ".join(f"d{i}" for i in range(rank))
    maps = ", ".join(f"affine_map<({loops}) -> ({each})>" for each in (loops, second, loops))
    kinds = ", ".join(['"parallel"'] * rank)
    return f"linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}"


@dataclass(frozen=True)
class Program:
    nest: Nest
    epilogue: str = ""
    code_bits: int = 0
    """If not 0, the weights are codes of this width, with a scale for each 32 along K."""

    def __str__(self) -> str:
        return f"{self.nest} {self.epilogue}".rstrip() + f" q{self.code_bits}" * (
            self.code_bits > 0
        )

    def mlir(self, request: str = "") -> str:
        text = self.nest.mlir()
        if request:
            op = re.search(r"linalg\.(?!fill)\w+ (\{)?(indexing_maps = \[.*?\] (?=ins))?", text)
            assert op
            attribute = f"armature.kernel = {request}"
            attribute = f"{attribute}, " if op[1] else f"{{{attribute}}} "
            text = text[: op.end()] + attribute + text[op.end() :]
        if self.code_bits:
            text = re.sub("  %b = arith.constant .*", self._decode(), text)
        return self._add_epilogue(text) if self.epilogue else text

    def _decode(self) -> str:
        k, n = self.nest.shape(self.nest.rhs)
        draw, code = random.Random(0), f"i{self.code_bits}"
        limit = 1 << self.code_bits - 1
        values = [[draw.randrange(-limit, limit) for _ in range(n)] for _ in range(k)]
        factors = [[draw.randint(1, 8) / 8 for _ in range(n)] for _ in range(k // 32)]
        codes, weights = _tensor([k, n], code), _tensor([k, n], "f32")
        scales = _tensor([k // 32, n], "f32")
        return f"""  %codes = arith.constant dense<{values}> : {codes}
  %scales = arith.constant dense<{factors}> : {scales}
  %room = tensor.empty() : {weights}
  %b = {_elementwise(2, "d0 floordiv 32, d1")}
      ins(%codes, %scales : {codes}, {scales}) outs(%room : {weights}) {{
  ^bb0(%code: {code}, %scale: f32, %unused: f32):
    %real = arith.sitofp %code : {code} to f32
    %weight = arith.mulf %real, %scale : f32
    linalg.yield %weight : f32
  }} -> {weights}"""

    def _add_epilogue(self, text: str) -> str:
        element, body = EPILOGUES[self.epilogue]
        shape, wide = self.nest.shape(self.nest.out), self.nest.accumulator
        sums, biases, out = _tensor(shape, wide), _tensor(shape[-1:], wide), _tensor(shape, element)
        text = text.replace(f") -> {sums} {{", f", %biases: {biases}) -> {out} {{", 1)
        return text.replace(
            f"  return %result : {sums}",
            f"""  %output = tensor.empty() : {out}
  %done = {_elementwise(len(shape), f"d{len(shape) - 1}")}
      ins(%result, %biases : {sums}, {biases}) outs(%output : {out}) {{
  ^bb0(%sum: {wide}, %bias: {wide}, %unused: {element}):
    {body}
    linalg.yield %y : {element}
  }} -> {out}
  return %done : {out}""",
        )


def _size(draw: random.Random, low: int, high: int) -> int:
    """Log-uniform; as in real models, half are multiples of eight."""
    size = round(math.exp(draw.uniform(math.log(low), math.log(high))))
    return size if size < 8 or draw.random() < 0.5 else size // 8 * 8


def _product(draw: random.Random, types: tuple[str, str]) -> Nest:
    few, tiny, usual, long = (1, 6), (3, 24), (12, 140), (32, 400)
    ranges = [(usual,) * 3] * 3 + [(tiny,) * 3, (few, long, long), ((1, 1), long, long)]
    m, n, k = (_size(draw, *each) for each in draw.choice([*ranges, (long, few, long)]))
    nest = matmul(m, n, k, *types)
    spellings = ["mk kn mn"] * 4 + ["mk nk mn"] * 2 + ["km kn mn", "km nk mn", "bmk bkn bmn"]
    lhs, rhs, out = draw.choice(spellings).split()
    sizes = ({"b": draw.randint(2, 8)} if "b" in out else {}) | nest.sizes
    return replace(nest, sizes=sizes, lhs=(*lhs,), rhs=(*rhs,), out=(*out,), op="generic")


def _windowed(draw: random.Random, types: tuple[str, str]) -> Nest:
    op = draw.choice(
        ["conv_2d_nhwc_hwcf", "conv_2d_nhwc_fhwc", "depthwise_conv_2d_nhwc_hwc"] * 2
        + ["pooling_nhwc_max", "pooling_nhwc_sum"]
    )
    side = draw.choice([1, 3, 3, 5] if op.startswith("conv") else [2, 3, 3, 3, 5])
    sizes = {"b": 1, "h": _size(draw, 3, 32), "w": _size(draw, 3, 32), "f": _size(draw, 8, 96)}
    sizes |= {"r": side, "s": side, "c": _size(draw, 3, 96)}
    if op == "pooling_nhwc_max":
        types = (types[0], types[0])
    return window(op, sizes, draw.choice([1, 1, 2]), *types)


def draw_program(cpu: str, seed: int) -> Program:
    draw = random.Random(seed)
    narrow = [("f16", "f16"), ("i16", "i32")] if cpu == MVE else [("f16", "f32"), ("bf16", "f32")]
    types = draw.choice(TYPES + narrow)
    make = _product if draw.random() < 0.65 else _windowed
    forms: list[Form] = ["memref", "constant", "dynamic" if make is _product else "constant"]
    form = draw.choice(forms)
    while True:
        nest = replace(make(draw, types), form=form)
        if nest.multiplies <= {MVE: 200_000, "apple-m4": 2_200_000}.get(cpu, 1_000_000):
            break
    if form != "constant" or nest.is_pooling:
        return Program(nest)
    if types[0] == "f32" and nest.rhs == ("k", "n") and draw.random() < 0.5:
        sizes = nest.sizes | {"k": math.ceil(nest.sizes["k"] / 32) * 32}
        return Program(replace(nest, sizes=sizes), code_bits=draw.choice([4, 4, 8]))
    epilogues = {"f32": ["", "relu", "relu", "tanh"], "i32": ["", "shift", "shift"]}
    return Program(nest, draw.choice(epilogues.get(nest.accumulator, [""])))


@dataclass
class Trial:
    plan: str
    estimate: int
    cycles: int = 0

    @property
    def kernel(self) -> str:
        return self.plan.split('"')[1]

    @property
    def summary(self) -> str:
        """The plan without what depends on whether sizes are static."""
        fields = re.findall(
            r"(?:kernel|operands|sums|tile|band|epilogue) = (\[.*?\]|[^,>]+)", self.plan
        )
        return " ".join(fields).replace('"', "")


@dataclass
class Row:
    seed: int
    program: Program
    chosen: int = 0
    trials: list[Trial] = field(default_factory=list)
    failure: str = ""

    @property
    def loss(self) -> float:
        """The chosen plan's cycles over the best forced one's."""
        return math.inf if self.failure else self.chosen / min(t.cycles for t in self.trials)


@dataclass(frozen=True)
class Sweep:
    cpu: str
    folder: Path
    within: float
    """Plans that are estimated at more times the best are not traced."""
    trusts_traces: bool
    """Whether a forced plan is taken to give the code that it gave last time."""

    def list_plans(self, program: Program) -> list[Trial]:
        # No kernel has this name, and the error lists the plans that there are.
        command = ["armature", "compile", "-", f"--mcpu={self.cpu}", "-o", "/dev/null"]
        text = program.mlir('"?"')
        error = subprocess.run(command, input=text, capture_output=True, text=True, check=False)
        notes = re.findall(r"about (\d+) cycles: (#armature.plan<.*>)", error.stderr)
        return [Trial(plan, int(cycles)) for cycles, plan in notes]

    def trace(self, source: Path, text: str, may_trust: bool) -> int:
        def find(key: bytes) -> Path:
            return self.folder / "traces" / hashlib.sha1(self.cpu.encode() + key).hexdigest()

        by_text = find(text.encode())
        if may_trust and self.trusts_traces and by_text.exists():
            return int(by_text.read_text())
        source.write_text(text)
        flags, code = [str(source), f"--mcpu={self.cpu}"], source.with_suffix(".o")
        call("armature", "compile", *flags, "-o", code)
        shapes = "".join(re.findall('armature.shapes = ".*"', text))
        by_code = find(code.read_bytes() + shapes.encode())
        if not by_code.exists():
            report = call("armature", "run", *flags, f"--object={code}", "--profile")
            total = re.findall(r"^  total .* ([\d,]+)$", report, re.MULTILINE)[0]
            by_code.write_text(total.replace(",", ""))
        by_text.write_text(by_code.read_text())
        return int(by_code.read_text())

    def measure(self, seed: int, program: Program) -> Row:
        row, nest = Row(seed, program), program.nest
        trials, is_dynamic = self.list_plans(program), nest.form == "dynamic"
        if is_dynamic:
            # The notes cannot know the sizes, so the estimates are those of static shapes.
            static = self.list_plans(Program(replace(nest, form="memref")))
            estimates = {trial.summary: trial.estimate for trial in static}
            trials = [Trial(t.plan, estimates[t.summary]) for t in trials if t.summary in estimates]
        trials.sort(key=lambda trial: trial.estimate)
        row.trials = [t for t in trials if t.estimate <= self.within * trials[0].estimate]
        source = self.folder / f"plans-{self.cpu}-{seed}.mlir"
        try:
            for trial in row.trials:
                trial.cycles = self.trace(source, program.mlir(trial.plan), may_trust=True)
            if trials and self.trusts_traces and not is_dynamic:
                row.chosen = row.trials[0].cycles
            elif trials:
                row.chosen = self.trace(source, program.mlir(), may_trust=False)
        except ToolError as error:
            row.failure = str(error)
        return row


def _print_estimates(rows: Sequence[Row]) -> None:
    ratios = defaultdict(list)
    for row in rows:
        if not row.failure and row.program.nest.form != "dynamic":
            for trial in row.trials:
                for name in (trial.kernel, "all"):
                    ratios[name].append(trial.estimate / trial.cycles)
    print(f"{'estimate / traced':24} plans  least median   most  within 25%")
    for name, each in sorted(ratios.items()):
        near = sum(0.8 <= ratio <= 1.25 for ratio in each) / len(each)
        spread = f"{min(each):6.2f} {statistics.median(each):6.2f} {max(each):6.2f}"
        print(f"{name:24} {len(each):5} {spread} {near:11.0%}")


def judge(sweep: Sweep, seeds: range, only: str, worst: int, pool: Executor) -> bool:
    """Prints the worst choices and a summary. Returns whether 95% of the choices are good."""
    (sweep.folder / "traces").mkdir(exist_ok=True)
    programs = [(seed, draw_program(sweep.cpu, seed)) for seed in seeds]
    wanted = [each for each in programs if re.search(only, str(each[1]))]
    # A program without plans is no contraction to the compiler, such as a dot product.
    rows = [row for row in pool.map(lambda each: sweep.measure(*each), wanted) if row.trials]
    rows.sort(key=lambda row: -row.loss)
    print(f"\n{sweep.cpu}; the programs are {sweep.folder}/plans-{sweep.cpu}-SEED.mlir")
    for row in rows[:worst]:
        print(f"{row.seed}: {row.chosen:,} cycles, {row.loss:.2f} times the best: {row.program}")
        for trial in row.trials:
            print(f"  {trial.estimate:9,} estimated {trial.cycles:9,} traced  {trial.summary}")
        if row.failure:
            print(f"  {row.failure}")
    if not rows:
        raise ToolError("no program matches")
    _print_estimates(rows)
    good = sum(row.loss <= CLOSE for row in rows)
    print(f"{good} of {len(rows)} choices ({good / len(rows):.0%}) are within 10% of the best plan")
    return good >= 0.95 * len(rows) and not any(row.failure for row in rows)
