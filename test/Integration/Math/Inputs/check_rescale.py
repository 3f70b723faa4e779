"""Runs every form of rescale on one vector unit, against the TOSA specification's formula."""

import subprocess
import sys
from pathlib import Path

import numpy as np

folder, cpu, lanes, *attributes = sys.argv[1:]
folder = Path(folder)
folder.mkdir(parents=True, exist_ok=True)
rng = np.random.default_rng(1)
PER_SHIFT = 64
LOW, HIGH = -(2**31), 2**31 - 1

shift = np.repeat(np.arange(2, 63), PER_SHIFT)
value = rng.integers(LOW, HIGH, len(shift), endpoint=True) >> rng.integers(0, 32, len(shift))
multiplier = rng.integers(2**30, HIGH, len(shift), endpoint=True)
value[::8] = rng.choice([LOW, HIGH, -1, 0, 1], len(shift) // 8)
multiplier[::5] = rng.choice([0, 1, 2**30, HIGH], len(multiplier[::5]))
# Halves, and the neighbours of halves that double rounding moves.
for start in (1, 2, 3):
    ties = slice(start, None, 8)
    multiplier[ties] = 2 ** (27 + start)
    half = 1 << np.clip(shift[ties] - 28 - start, 0, 28)
    value[ties] = half * rng.choice([-3, -1, 1, 3], len(half)) + rng.integers(-4, 5, len(half))


def scale(m, s, twice):
    rounding = (1 << (s - 1)) + twice * (s > 31) * np.where(value < 0, -(2**30), 2**30)
    return ((value * m + rounding) >> s).astype(np.int32)


def shaped(element):
    return element if lanes == "scalar" else f"vector<{lanes}x{element}>"


def constant(name, number, element="i32"):
    return f"%{name} = arith.constant {number if lanes == 'scalar' else f'dense<{number}>'} : {shaped(element)}\n"


def op(twice, m="m", s="s", facts=""):
    mode = "DOUBLE_ROUND" if twice else "SINGLE_ROUND"
    return f"%r = tosa.apply_scale %v, %{m}, %{s} {{rounding_mode = {mode}{facts}}} : (!w, !w, !b) -> !w\n"


def within(low, high):
    return (
        constant("lo", low, "i8")
        + constant("hi", high, "i8")
        + "%t = arith.maxsi %s, %lo : !b\n%u = arith.minsi %t, %hi : !b\n"
    )


def rectify(body):
    body = body.replace("%r =", "%q =") + constant("zero_point", -100)
    return body + "%z = arith.addi %q, %zero_point : !w\n%r = arith.maxsi %z, %zero_point : !w\n"


def to_byte(body, zero_point, low, high):
    """The byte is complemented, since one that is only extended again stays a word."""
    body = body.replace("%r =", "%q =") + constant("ones", -1, "i8")
    body += constant("zero_point", zero_point) + constant("low", low) + constant("high", high)
    return f"""{body}%z = arith.addi %q, %zero_point : !w
%above = arith.maxsi %z, %low : !w
%within = arith.minsi %above, %high : !w
%byte = arith.trunci %within : !w to !b
%flipped = arith.xori %byte, %ones : !b
%r = arith.extsi %flipped : !b to !w
"""


WIDE = (
    constant("one", 1, "i64")
    + """%v64 = arith.extsi %v : !w to !d
%m64 = arith.extsi %m : !w to !d
%s64 = arith.extui %s : !b to !d
%less = arith.subi %s64, %one : !d
%half = arith.shli %one, %less : !d
%product = arith.muli %v64, %m64 : !d
%sum = arith.addi %half, %product : !d
%shifted = arith.shrsi %sum, %s64 : !d
%r = arith.trunci %shifted : !d to !w
"""
)

cases = {"i64": (WIDE, scale(multiplier, shift, False))}
for twice in (False, True):
    cases[f"any shift, twice={twice}"] = op(twice), scale(multiplier, shift, twice)
    for low, high in ((2, 31), (32, 62)):
        body = within(low, high) + op(
            twice, s="u", facts=f", armature.shifts = array<i32: {low}, {high}>"
        )
        want = scale(multiplier, shift.clip(low, high), twice)
        cases[f"shifts {low} to {high}, twice={twice}"] = body, want
    cases[f"rectified, twice={twice}"] = rectify(body), np.maximum(want, 0) - 100
    for zero_point, low, high in ((-128, -128, 127), (0, -128, 127), (9, -20, 90), (3, 0, 255)):
        cases[f"bytes from {low} to {high} about {zero_point}, twice={twice}"] = (
            to_byte(body, zero_point, low, high),
            ~(want + zero_point).clip(low, high).astype(np.int8),
        )
    for m, s in (
        (2**30, 10),
        (1234567891, 2),
        (HIGH, 31),
        (HIGH, 32),
        (2**30, 33),
        (1610612736, 36),
        (HIGH, 62),
    ):
        body = constant("cm", m) + constant("cs", s, "i8") + op(twice, "cm", "cs")
        cases[f"{m} >> {s}, twice={twice}"] = body, scale(m, s, twice)


def access(verb, operands, memref, element):
    if lanes == "scalar":
        return f"memref.{verb} {operands} : memref<{memref}x{element}>"
    return f"vector.{verb} {operands} : memref<{memref}x{element}>, {shaped(element)}"


step = {"scalar": "arith.constant 1", "4": "arith.constant 4", "16": "arith.constant 16"}.get(lanes)
step = (
    f"%step = {step} : index"
    if step
    else f"%vscale = vector.vscale\n%c = arith.constant {lanes[1:-1]} : index\n%step = arith.muli %vscale, %c : index"
)
loops = "".join(
    f"""%row{row} = arith.constant {row} : index
scf.for %i = %row0 to %count step %step {{
%v = {access("load", "%values[%i]", "?", "i32")}
%m = {access("load", "%multipliers[%i]", "?", "i32")}
%s = {access("load", "%shifts[%i]", "?", "i8")}
{body}{access("store", f"%r, %out[%row{row}, %i]", "?x?", "i32")}
}}
"""
    for row, (body, _) in enumerate(cases.values())
)
(folder / "rescale.mlir").write_text(f"""!b = {shaped("i8")}
!w = {shaped("i32")}
!d = {shaped("i64")}
func.func @rescale(%values: memref<?xi32>, %multipliers: memref<?xi32>, %shifts: memref<?xi8>, %out: memref<?x?xi32>)
    attributes {{{", ".join(attributes)}}} {{
%count = arith.constant {len(shift)} : index
{step}
{loops}return
}}
""")

arrays = [
    value.astype(np.int32),
    multiplier.astype(np.int32),
    shift.astype(np.int8),
    np.zeros((len(cases), len(shift)), np.int32),
]
for number, array in enumerate(arrays):
    np.save(folder / f"{number}.npy", array)
inputs = [f"--input={folder}/{number}.npy" for number in range(len(arrays))]
subprocess.run(
    ["armature", "run", folder / "rescale.mlir", f"--mcpu={cpu}", f"--output={folder}", *inputs],
    check=True,
)
for (name, (_, want)), got in zip(cases.items(), np.load(folder / "argument3.npy"), strict=True):
    np.testing.assert_array_equal(got, want, err_msg=name)
