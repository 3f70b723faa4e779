# Prints a function for each arith and math op, type and shape.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: arithmetic.py integer|float. Each function applies a family of ops to rows of its arguments."""

import sys

LANES = 6
INTEGER_OPS = ["addi", "subi", "muli", "andi", "ori", "xori", "maxsi", "maxui", "minsi", "minui"]
DIVISIONS = ["divsi", "divui", "remsi", "remui", "ceildivsi", "ceildivui", "floordivsi"]
FLOAT_OPS = [
    "arith.addf",
    "arith.subf",
    "arith.mulf",
    "arith.divf",
    "arith.remf",
    "arith.maximumf",
    "arith.minimumf",
    "arith.maxnumf",
    "arith.minnumf",
    "math.atan2",
    "math.copysign",
    "math.powf",
]
UNARY_MATH = [
    "absf",
    "acos",
    "asin",
    "asinh",
    "atan",
    "atanh",
    "cbrt",
    "ceil",
    "cos",
    "cosh",
    "erf",
    "erfc",
    "exp",
    "exp2",
    "expm1",
    "floor",
    "log",
    "log10",
    "log1p",
    "log2",
    "round",
    "roundeven",
    "sin",
    "sinh",
    "sqrt",
    "tan",
    "tanh",
    "trunc",
]


def constant(name, value, element, shaped):
    return (
        f"%{name} = arith.constant {value if shaped == element else f'dense<{value}>'} : {shaped}"
    )


def function(name, element, lanes, cases):
    """Each case computes %r from %x and %y, and gets a row of the output."""
    shaped = f"vector<{lanes}x{element}>" if lanes > 1 else element
    row, rows = f"memref<{LANES}x{element}>", f"memref<{len(cases(shaped))}x{LANES}x{element}>"
    dialect, suffix = ("vector", f", {shaped}") if lanes > 1 else ("memref", "")
    print(f"func.func @{name}_{element}_{lanes}(%a: {row}, %b: {row}, %out: {rows}) {{")
    print(f"affine.for %i = 0 to {LANES} step {lanes} {{")
    print(f"%x = {dialect}.load %a[%i] : {row}{suffix}\n%y = {dialect}.load %b[%i] : {row}{suffix}")
    for number, case in enumerate(cases(shaped)):
        print(f"scf.execute_region {{\n{case}\n%row = arith.constant {number} : index")
        print(f"{dialect}.store %r, %out[%row, %i] : {rows}{suffix}\nscf.yield\n}}")
    print("}\nreturn\n}")


def integer_cases(element):
    def cases(t):
        flags, floats = t.replace(element, "i1"), t.replace(element, "f64")
        small = f"{constant('m', 7, element, t)}\n%s = arith.andi %y, %m : {t}\n"
        divisor = f"{small}{constant('k', -9, element, t)}\n%d = arith.addi %s, %k : {t}\n"
        return [
            *(f"%r = arith.{op} %x, %y : {t}" for op in INTEGER_OPS),
            *(f"{divisor}%r = arith.{op} %x, %d : {t}" for op in DIVISIONS),
            *(f"{small}%r = arith.{op} %x, %s : {t}" for op in ["shli", "shrsi", "shrui"]),
            f"{small}%r = math.ipowi %x, %s : {t}",
            *(f"%r = math.{op} %x : {t}" for op in ["absi", "ctlz", "cttz", "ctpop"]),
            *(f"%low, %r = arith.mul{sign}i_extended %x, %y : {t}" for sign in "su"),
            f"%sum, %c = arith.addui_extended %x, %y : {t}, {flags}\n%r = arith.extsi %c : {flags} to {t}",
            f"%c = arith.cmpi ult, %x, %y : {t}\n%r = arith.select %c, %x, %y : {flags}, {t}",
            f"{small}%f = arith.uitofp %s : {t} to {floats}\n%r = arith.fptosi %f : {floats} to {t}",
        ]

    return cases


def float_cases(element):
    def cases(t):
        flags, integers = t.replace(element, "i1"), t.replace(element, "i64")
        return [
            *(f"%r = {op} %x, %y : {t}" for op in FLOAT_OPS),
            *(f"%r = math.{op} %x : {t}" for op in UNARY_MATH),
            f"%r = arith.negf %x : {t}",
            f"%r = math.fma %x, %y, %x : {t}",
            f"{constant('k', 2.0, element, t)}\n%s = arith.addf %x, %k : {t}\n%r = math.acosh %s : {t}",
            f"%c = arith.cmpf olt, %x, %y : {t}\n%r = arith.uitofp %c : {flags} to {t}",
            *(
                f"%c = math.{op} %x : {t}\n%r = arith.sitofp %c : {flags} to {t}"
                for op in ["isnan", "isinf", "isfinite"]
            ),
            f"{constant('k', 3, 'i64', integers)}\n%r = math.fpowi %x, %k : {t}, {integers}",
        ]

    return cases


for lanes in (1, 3):
    if sys.argv[1] == "integer":
        for element in ("i8", "i32", "i64"):
            function("integer", element, lanes, integer_cases(element))
    else:
        for element in ("f16", "bf16", "f32", "f64"):
            function("float", element, lanes, float_cases(element))
