# Prints products with quantised weights, in many spellings. Arguments: N, K, the group's size,
# and "bytes" if those are to take the place of floats on the left.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import random
import sys
from math import prod

N, K, G = map(int, sys.argv[1:4])
GROUPS = -(-K // G)
random.seed(1)


def tensor(shape, element):
    return f"tensor<{'x'.join(map(str, shape))}x{element}>"


def nest(shape, values):
    if not shape:
        return str(random.choice(values))
    return f"[{','.join(nest(shape[1:], values) for _ in range(shape[0]))}]"


class Function:
    """Multiplies %x, of any number of rows, by weights whose arrays are constants or arguments."""

    def __init__(self, name, constant=True, element="f32", accumulator=None):
        self.name, self.constant = name, constant
        self.element, self.sum = element, accumulator or element
        self.left = "i8" if "bytes" in sys.argv and element == "f32" else element
        self.x = tensor(("?", K), self.left)
        self.arguments, self.lines = [f"%x: {self.x}"], []

    def array(self, name, shape, element, indices, values=None):
        """Floats are powers of two, so that every order of summing gives the same."""
        type = tensor(shape, element)
        values = values or {"i4": range(-8, 8), "i8": range(-128, 128)}.get(
            element, (0.5, 1.0, -2.0)
        )
        if self.constant or prod(shape) == 2:
            data = "[0, 4]" if prod(shape) == 2 else nest(shape, values)
            self.lines.append(f"%{name} = arith.constant dense<{data}> : {type}")
        else:
            self.arguments.append(f"%{name}: {type}")
        return name, type, element, indices

    def generic(self, result, loops, reduced, inputs, output, body):
        maps = ", ".join(f"affine_map<({loops}) -> ({x[3]})>" for x in (*inputs, output))
        kinds = ", ".join(
            '"reduction"' if d in reduced else '"parallel"' for d in loops.split(", ")
        )
        names = ", ".join(f"%{x[0]}" for x in inputs)
        elements = ", ".join(f"%{x[0]}_: {x[2]}" for x in (*inputs, output))
        self.lines.append(
            f"%{result} = linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}\n"
            f"ins({names} : {', '.join(x[1] for x in inputs)}) outs(%{output[0]} : {output[1]}) {{\n"
            f"^bb0({elements}):\n{body}\n}} -> {output[1]}"
        )

    def dequantize(self, loops, shape, inputs, body, collapse=None):
        """Makes %w from `body`, which defines %weight."""
        type = tensor(shape, self.element)
        self.lines.append(f"%blank = tensor.empty() : {type}")
        body += f"\nlinalg.yield %weight : {self.element}"
        self.generic(
            "whole" if collapse else "w",
            loops,
            "",
            inputs,
            ("blank", type, self.element, loops),
            body,
        )
        if collapse:
            flat = tensor((N, K), self.element)
            self.lines.append(f"%w = tensor.collapse_shape %whole {collapse} : {type} into {flat}")
            type = flat
        return [("w", type, self.element, "n, k" if collapse else loops)]

    def multiply(self, inputs, body="", weight="%w_", loops="m, n, k", x="m, k", transposed=False):
        out = tensor((N, "?") if transposed else ("?", N), self.sum)
        kind = "f" if "f" in self.sum else "i"
        self.lines += [
            "%c0 = arith.constant 0 : index",
            f"%m = tensor.dim %x, %c0 : {self.x}",
            f"%zero = arith.constant {'0.0' if kind == 'f' else 0} : {self.sum}",
            f"%empty = tensor.empty(%m) : {out}",
            f"%zeros = linalg.fill ins(%zero : {self.sum}) outs(%empty : {out}) -> {out}",
        ]
        left = "%x_"
        if self.sum != self.left:
            cast = "extsi" if kind == "i" else "sitofp" if self.left == "i8" else "extf"
            body += f"\n%left = arith.{cast} %x_ : {self.left} to {self.sum}"
            left = "%left"
        body += (
            f"\n%product = arith.mul{kind} {left}, {weight} : {self.sum}"
            f"\n%sum = arith.add{kind} %zeros_, %product : {self.sum}\nlinalg.yield %sum : {self.sum}"
        )
        output = ("zeros", out, self.sum, "n, m" if transposed else "m, n")
        self.generic("y", loops, "kgj", [("x", self.x, self.left, x), *inputs], output, body)
        print(f"func.func @{self.name}({', '.join(self.arguments)}) -> {out} {{")
        print("\n".join(self.lines) + f"\nreturn %y : {out}\n}}\n")


def scaled(code, type, element="f32", cast="sitofp"):
    return f"\n%real = arith.{cast} {code} : {type} to {element}\n%weight = arith.mulf %real, %s_ : {element}"


def nibble(loop):
    """The half of %q_ that the parity of `loop` picks, less 8."""
    return f"""%i = linalg.index {loop} : index
%two = arith.constant 2 : index
%parity = arith.remui %i, %two : index
%odd = arith.index_cast %parity : index to i8
%four = arith.constant 4 : i8
%shift = arith.muli %odd, %four : i8
%moved = arith.shrui %q_, %shift : i8
%mask = arith.constant 15 : i8
%half = arith.andi %moved, %mask : i8
%eight = arith.constant 8 : i8
%code = arith.subi %half, %eight : i8"""


HIGH_FIRST = """%i = linalg.index 1 : index
%shift = affine.apply affine_map<(i) -> (4 - (i mod 2) * 4)>(%i)
%amount = arith.index_cast %shift : index to i8
%moved = arith.shrsi %q_, %amount : i8
%code = arith.trunci %moved : i8 to i4"""
SHIFTED = "%moved = arith.shrui %q_, %shifts_ : i8\n%code = arith.trunci %moved : i8 to i4"


def scales(f, element="f32"):
    return f.array("s", (GROUPS, N), element, f"k floordiv {G}, n")


for constant, suffix in ((True, ""), (False, "_arguments")):
    f = Function("i4" + suffix, constant)
    inputs = [f.array("q", (K, N), "i4", "k, n"), scales(f)]
    f.multiply(f.dequantize("k, n", (K, N), inputs, scaled("%q_", "i4")))

    f = Function("pairs_in_depth" + suffix, constant)
    inputs = [
        f.array("q", (N, -(-K // 2)), "i8", "n, k floordiv 2"),
        f.array("s", (N, GROUPS), "f32", f"n, k floordiv {G}"),
    ]
    f.multiply(f.dequantize("n, k", (N, K), inputs, nibble(1) + scaled("%code", "i8")))

# These decode in the product's own body.
f = Function("pairs_of_rows", constant=False)
inputs = [f.array("q", (-(-K // 2), N), "i8", "k floordiv 2, n"), scales(f)]
f.multiply(inputs, nibble(2) + scaled("%code", "i8"), "%weight")

f = Function("pairs_of_columns", constant=False)
inputs = [f.array("q", (K, -(-N // 2)), "i8", "k, n floordiv 2"), scales(f)]
f.multiply(inputs, HIGH_FIRST + scaled("%code", "i4"), "%weight")

f = Function("integers", element="i8", accumulator="i32")
f.multiply([f.array("q", (N, K), "i4", "n, k")], "%weight = arith.extsi %q_ : i4 to i32", "%weight")

f = Function("halves", element="f16", accumulator="f32")
inputs = [f.array("q", (K, N), "i8", "k, n", range(-8, 8)), scales(f, "f16")]
weights = f.dequantize("k, n", (K, N), inputs, scaled("%q_", "i8", "f16"))
f.multiply(weights, "%wide = arith.extf %w_ : f16 to f32", "%wide")

f = Function("half_scales")
inputs = [f.array("q", (K, N), "i4", "k, n"), scales(f, "f16")]
body = scaled("%q_", "i4").replace("%s_", "%scale")
f.multiply(f.dequantize("k, n", (K, N), inputs, "%scale = arith.extf %s_ : f16 to f32" + body))

f = Function("bytes_in_depth", constant=False)
inputs = [f.array("q", (N, K), "i8", "n, k"), f.array("s", (N,), "f32", "n")]
f.multiply(f.dequantize("n, k", (N, K), inputs, scaled("%q_", "i8")))

f = Function("bytes_on_the_left")
inputs = [f.array("q", (N, K), "i8", "n, k"), f.array("s", (N,), "f32", "n")]
f.multiply(f.dequantize("n, k", (N, K), inputs, scaled("%q_", "i8")), transposed=True)

if K % G == 0:
    f = Function("zero_points")
    f.lines.append(f"%c = arith.constant 0 : index\n%rows = tensor.dim %flat, %c : {f.x}")
    f.arguments, flat, f.x = [f"%flat: {f.x}"], f.x, tensor(("?", GROUPS, G), f.left)
    f.lines.append(
        f"%x = tensor.expand_shape %flat [[0], [1, 2]] output_shape [%rows, {GROUPS}, {G}] : {flat} into {f.x}"
    )
    inputs = [
        f.array("q", (N, GROUPS, G), "i4", "n, g, j"),
        f.array("s", (N, GROUPS), "f32", "n, g"),
        f.array("z", (N, GROUPS), "f32", "n, g", (7.0, 8.0, 9.0)),
    ]
    body = """%wide = arith.extui %q_ : i4 to i32
%real = arith.uitofp %wide : i32 to f32
%centred = arith.subf %real, %z_ : f32
%weight = arith.mulf %centred, %s_ : f32"""
    f.multiply(
        f.dequantize("n, g, j", (N, GROUPS, G), inputs, body), loops="m, n, g, j", x="m, g, j"
    )

    # The rows have a scale for each group too.
    for constant, suffix in ((True, ""), (False, "_arguments")) * ("bytes" in sys.argv):
        f = Function("row_scales" + suffix, constant)
        inputs = [
            f.array("q", (N, K), "i8", "n, k", range(-8, 8) if constant else None),
            f.array("s", (N, GROUPS), "f32", f"n, k floordiv {G}"),
        ]
        weights = f.dequantize("n, k", (N, K), inputs, scaled("%q_", "i8"))
        codes, steps, f.left = f.x, tensor(("?", GROUPS), "f32"), "f32"
        f.arguments[0], f.x = f"%codes: {codes}, %steps: {steps}", tensor(("?", K), "f32")
        f.lines.append(f"%c = arith.constant 0 : index\n%rows = tensor.dim %codes, %c : {codes}")
        f.lines.append(f"%room = tensor.empty(%rows) : {f.x}")
        inputs = [("codes", codes, "i8", "m, k"), ("steps", steps, "f32", f"m, k floordiv {G}")]
        body = scaled("%codes_", "i8").replace("%s_", "%steps_") + "\nlinalg.yield %weight : f32"
        f.generic("x", "m, k", "", inputs, ("room", f.x, "f32", "m, k"), body)
        f.multiply(weights)

    # A pair has a loop of its own: the innermost, or one that parts a group's halves.
    for name, constant, loops, shape in (
        ("stacked", False, "n, g, j, h", (G // 2, 2)),
        ("split_groups", True, "n, g, h, j", (2, G // 2)),
    ):
        f = Function(name, constant)
        inputs = [
            f.array("q", (N, GROUPS, G // 2), "i8", "n, g, j"),
            f.array("s", (N, GROUPS), "f32", "n, g"),
            f.array("shifts", (2,), "i8", "h"),
        ]
        body = SHIFTED + scaled("%code", "i4", cast="uitofp")
        f.multiply(f.dequantize(loops, (N, GROUPS, *shape), inputs, body, "[[0], [1, 2, 3]]"))
