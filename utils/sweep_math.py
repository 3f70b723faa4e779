#!/usr/bin/env python3
# Measures the error of the inlined math functions by running them on every vector unit.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Prints the largest error in ULP of each function on each unit; fails past the stated bounds."""

import argparse
import itertools
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]
Doubles = NDArray[np.float64]

BATCH = 1 << 20
WIDEST_VECTOR = 64
TINY = float(np.finfo(np.float32).tiny)


@dataclass(frozen=True)
class Unit:
    cpu: str
    lanes: str  # empty for scalars
    attributes: str = ""

    @property
    def flushes(self) -> bool:
        return self.cpu == "cortex-m55" and bool(self.lanes)


UNITS = {
    "sve": Unit("neoverse-v2", "[4]"),
    "streaming": Unit("apple-m4", "[4]", "arm_locally_streaming"),
    "neon": Unit("apple-m4", "4"),
    "mve": Unit("cortex-m55", "4"),
    "scalar": Unit("neoverse-v2", ""),
    "m-scalar": Unit("cortex-m55", ""),
}


@dataclass(frozen=True)
class Function:
    body: str  # gives %r from %x and %y, of type !t
    reference: Callable[[Doubles, Doubles], Doubles]
    bound: float = 4
    # Smaller results have the ULP of this one.
    least: float = TINY


def unary(op: str, reference: Callable[[Doubles], Doubles], bound: float = 4) -> Function:
    return Function(f"%r = math.{op} %x : !t", lambda x, _: reference(x), bound)


FUNCTIONS = {
    "exp": unary("exp", np.exp),
    "exp (softmax)": Function(
        "%a = math.absf %x : !t\n%n = arith.negf %a : !t\n%r = math.exp %n {armature.non_positive} : !t",
        lambda x, _: np.exp(-np.abs(x)),
    ),
    "exp2": unary("exp2", np.exp2),
    "expm1": unary("expm1", np.expm1),
    "log": unary("log", np.log),
    "log2": unary("log2", np.log2),
    "log1p": unary("log1p", np.log1p),
    "pow": Function("%r = math.powf %x, %y : !t", np.power),
    "sin": unary("sin", np.sin),
    "cos": unary("cos", np.cos),
    "rsqrt": unary("rsqrt", lambda x: 1 / np.sqrt(x)),
    "1 + exp": Function(
        "%e = math.exp %x : !t\n%r = arith.addf %e, %one : !t", lambda x, _: 1 + np.exp(x)
    ),
    "1 + exp(-x)": Function(
        "%n = arith.negf %x : !t\n%e = math.exp %n : !t\n%r = arith.addf %one, %e : !t",
        lambda x, _: 1 + np.exp(-x),
    ),
    "sigmoid": Function(
        "%n = arith.negf %x : !t\n%e = math.exp %n : !t\n%s = arith.addf %e, %one : !t\n%r = arith.divf %one, %s : !t",
        lambda x, _: 1 / (1 + np.exp(-x)),
    ),
    "swish": Function(
        "%n = arith.negf %x : !t\n%e = math.exp %n : !t\n%s = arith.addf %e, %one : !t\n"
        "%g = arith.divf %one, %s : !t\n%r = arith.mulf %x, %g : !t",
        lambda x, _: x / (1 + np.exp(-x)),
        bound=6,
        least=2.0**-96,
    ),
    "1 + erf": Function(
        "%e = math.erf %x : !t\n%r = arith.addf %e, %one : !t",
        lambda x, _: np.vectorize(math.erfc)(-x),
        least=1,
    ),
    "tanh": unary("tanh", np.tanh, 8),
    "erf": unary("erf", np.vectorize(math.erf), 8),
}


def program(unit: Unit, functions: list[Function]) -> str:
    """Row f of the output gets function f of each pair of inputs."""
    access, suffix = ("vector", ", !t") if unit.lanes else ("memref", "")
    step = f"arith.constant {unit.lanes or 1} : index"
    if unit.lanes == "[4]":
        step = "arith.muli %vscale, %four : index"
    loops = "".join(
        f"""  %row{row} = arith.constant {row} : index
  scf.for %i = %zero to %count step %step {{
    %x = {access}.load %xs[%i] : memref<?xf32>{suffix}
    %y = {access}.load %ys[%i] : memref<?xf32>{suffix}
    {function.body}
    {access}.store %r, %out[%row{row}, %i] : memref<?x?xf32>{suffix}
  }} {{loop_annotation = #llvm.loop_annotation<vectorize = <disable = true>>}}
"""
        for row, function in enumerate(functions)
    )
    return f"""!t = {f"vector<{unit.lanes}xf32>" if unit.lanes else "f32"}
func.func @sweep(%xs: memref<?xf32>, %ys: memref<?xf32>, %out: memref<?x?xf32>) attributes {{{unit.attributes}}} {{
  %zero = arith.constant 0 : index
  %four = arith.constant 4 : index
  %one = arith.constant {"dense<1.0>" if unit.lanes else "1.0"} : !t
  {"%vscale = vector.vscale" if unit.lanes == "[4]" else ""}
  %step = {step}
  %count = memref.dim %xs, %zero : memref<?xf32>
{loops}  return
}}
"""


def special_inputs() -> tuple[Singles, Singles]:
    """Every pair of special values, and the neighbours of each place where a function changes course."""
    special = np.array(
        [0, 1e-45, TINY, 0.5, 1, 2, 2.5, 3, 2**23 + 1, 2**24 + 2, 3.4028235e38, np.inf, np.nan],
        np.float32,
    )
    x, y = (grid.ravel() for grid in np.meshgrid(*[np.concatenate([special, -special])] * 2))
    limits = [1, 2**-24, TINY, 0.5**0.5, 2**0.5, 3.92, 4, 9.02, 10, 18, 126, 128, 149, 150, 2**16]
    limits += [n * math.log(2) for n in (0.5, 126, 127, 127.5, 128, 149, 150)]
    limits += [n * math.pi / 2 for n in (0.5, 1, 2, 3, 161, 322, 29327, 32763)] + [
        16367173 * 2.0**72
    ]
    near = (
        (np.array(limits, np.float32).view(np.int32)[:, None] + np.arange(-4, 5, dtype=np.int32))
        .view(np.float32)
        .ravel()
    )
    return np.concatenate([x, near, -near]), np.concatenate([y, near[::-1], near])


def with_exponents(x: Singles) -> tuple[Singles, Singles]:
    """Pairs each base with an exponent that puts the power anywhere in the range of floats."""
    y = np.random.default_rng(len(x)).uniform(-152, 130, len(x)) / np.log2(np.abs(x))
    return x, np.where(x < 0, np.rint(y), y).astype(np.float32)


def batches(stride: int) -> Iterator[tuple[Singles, Singles]]:
    """Every `stride`-th float, and for a sample, as many again from the range that programs use most."""
    first = [special_inputs()]
    if stride > 1:
        rng = np.random.default_rng(stride)
        count = min(2**32 // stride, BATCH)
        first.append(
            with_exponents(
                (rng.choice([-1, 1], count) * 2 ** rng.uniform(-6, 7, count)).astype(np.float32)
            )
        )
    for start in range(0, 2**32, stride * BATCH):
        bits = np.arange(start, min(start + stride * BATCH, 2**32), stride).astype(np.uint32)
        x, y = (
            np.concatenate(part)
            for part in zip(*first, with_exponents(bits.view(np.float32)), strict=True)
        )
        first = []
        padding = (0, -len(x) % WIDEST_VECTOR)
        yield np.pad(x, padding), np.pad(y, padding)


def errors_in_ulp(got: Singles, want: Doubles, least: float, flushes: bool) -> Doubles:
    """A wrong NaN, infinity or sign is an infinite error."""
    rounded = want.astype(np.float32)
    ulp = np.ldexp(1.0, np.frexp(np.maximum(np.abs(want), least))[1] - 24)
    error = np.abs(got - want) / ulp
    error[got == rounded] = np.minimum(np.nan_to_num(error[got == rounded]), 0.5)
    if flushes:
        error[(got == 0) & (np.abs(want) < TINY * (1 + 2**-21))] = 0
    error[np.isnan(error) | (np.signbit(got) != np.signbit(want))] = np.inf
    error[np.isinf(rounded) & (got != rounded)] = np.inf
    error[np.isnan(want) & np.isnan(got)] = 0
    return np.asarray(error, np.float64)


def ways_to_read(values: Singles, unit: Unit) -> list[Doubles]:
    """A unit that flushes may take a denormal for zero."""
    exact = values.astype(np.float64)
    return [exact, np.where(np.abs(exact) < TINY, exact * 0, exact)] if unit.flushes else [exact]


def sweep(
    armature: str, unit: Unit, functions: list[Function], stride: int
) -> list[tuple[float, float, float]]:
    """The largest error of each function, and the arguments that give it."""
    worst = [(0.0, 0.0, 0.0)] * len(functions)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "sweep.mlir").write_text(program(unit, functions))
        for x, y in batches(stride):
            inputs = {
                "x.npy": x,
                "y.npy": y,
                "out.npy": np.zeros((len(functions), len(x)), np.float32),
            }
            for file, array in inputs.items():
                np.save(folder / file, array)
            command = [
                armature,
                "run",
                f"{folder}/sweep.mlir",
                f"--mcpu={unit.cpu}",
                f"--output={folder}",
            ]
            subprocess.run(
                command + [f"--input={folder / file}" for file in inputs],
                check=True,
                stdout=subprocess.DEVNULL,
            )
            results = np.load(folder / "argument2.npy")
            readings = list(itertools.product(ways_to_read(x, unit), ways_to_read(y, unit)))
            for row, function in enumerate(functions):
                errors = [
                    errors_in_ulp(
                        results[row], function.reference(*pair), function.least, unit.flushes
                    )
                    for pair in readings
                ]
                error = np.minimum.reduce(errors)
                at = int(error.argmax())
                worst[row] = max(worst[row], (float(error[at]), float(x[at]), float(y[at])))
    return worst


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--armature", default="armature", help="the tool to run")
    parser.add_argument(
        "--stride", type=int, default=1, help="test every N-th float; all of them take days"
    )
    parser.add_argument("--unit", action="append", choices=UNITS, help="default: all")
    parser.add_argument("--function", action="append", choices=FUNCTIONS, help="default: all")
    arguments = parser.parse_args()
    units, names = arguments.unit or list(UNITS), arguments.function or list(FUNCTIONS)

    np.seterr(all="ignore")
    functions = [FUNCTIONS[name] for name in names]
    columns = [
        sweep(arguments.armature, UNITS[unit], functions, arguments.stride) for unit in units
    ]
    print("| Function | Bound | " + " | ".join(units) + " |\n|" + "---|" * (len(units) + 2))
    failures = []
    for name, function, row in zip(names, functions, zip(*columns, strict=True), strict=True):
        print(
            f"| {name} | {function.bound} | "
            + " | ".join(f"{error:.2f}" for error, _, _ in row)
            + " |"
        )
        failures += [
            f"error: {name} on {unit} is {error:.2f} ULP off at x = {x.hex()}, y = {y.hex()}"
            for unit, (error, x, y) in zip(units, row, strict=True)
            if error > function.bound
        ]
    for failure in failures:
        print(failure, file=sys.stderr)
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
