"""Prints a module with a product for each argument: LHS:RHS:SUM:LAYOUT[:MxNxK].

A `u` in place of an integer's `i` extends it with zeros. The right factor's layout is `kn`, `nk`,
`strided`, or `constant`, which needs the sizes. `km` transposes the left factor instead.
`conv` is a 3x3 convolution of an MxM image, and `planes` one with its channels first.
An argument with no colon is the name of the kernel that the products after it must use.
"""

import sys

import numpy as np

rng = np.random.default_rng(0)


def stored(element):
    return element.replace("u", "i")


def widen(name, element, sum_type):
    if stored(element) == sum_type:
        return "", f"%{name}"
    op = {"u": "extui", "i": "extsi"}.get(element[0], "extf")
    return f"%{name}_wide = arith.{op} %{name} : {stored(element)} to {sum_type}\n", f"%{name}_wide"


def function(spec, kernel):
    lhs, rhs, sum_type, layout, *sizes = spec.split(":")
    m, n, k = sizes[0].split("x") if sizes else "???"
    loops, maps = "m, n, k", ["m, k", "n, k" if layout in ("nk", "constant") else "k, n", "m, n"]
    if layout == "km":
        maps[0] = "k, m"
    extents = {"m": m, "n": n, "k": k, "3": "3"}
    shapes = [[extents[d] for d in indices.split(", ")] for indices in maps]
    kinds = ["parallel", "parallel", "reduction"]
    if layout == "conv":
        loops, maps = "y, x, n, i, j, k", ["y + i, x + j, k", "i, j, k, n", "y, x, n"]
        shapes = [[str(int(m) + 2)] * 2 + [k], ["3", "3", k, n], [m, m, n]]
        kinds = ["parallel"] * 3 + ["reduction"] * 3
    if layout == "planes":
        loops, maps = "n, y, x, k, i, j", ["k, y + i, x + j", "n, k, i, j", "n, y, x"]
        shapes = [[k] + [str(int(m) + 2)] * 2, [n, k, "3", "3"], [n, m, m]]
        kinds = ["parallel"] * 3 + ["reduction"] * 3
    a, b, c = (
        "x".join([*shape, stored(t)]) for shape, t in zip(shapes, (lhs, rhs, sum_type), strict=True)
    )
    b += ", strided<[?, ?], offset: ?>" * (layout == "strided")

    kind, argument, weights = "memref", f"%b: memref<{b}>, ", ""
    if layout == "constant":
        values = rng.integers(-128, 128, (int(n), int(k)))
        kind, argument = "tensor", ""
        weights = f"%b = arith.constant dense<{(values / 16 if 'f' in rhs else values).tolist()}> : tensor<{b}>"
    result = f"-> tensor<{c}>" * (kind == "tensor")
    named = ",".join(indices.upper().replace(", ", "x") for indices in maps)
    (widen_x, x), (widen_y, y) = widen("x", lhs, sum_type), widen("y", rhs, sum_type)
    suffix = "f" if "f" in sum_type else "i"
    name = f"{kernel}:{spec}".lstrip(":").replace(":", "_").replace("-", "_")
    request = f'armature.kernel = "{kernel}",' * bool(kernel)
    return f"""func.func @{name}(%a: {kind}<{a}>, {argument}%c: {kind}<{c}>) {result}
    attributes {{{"" if sizes else f'armature.shapes = "{named}"'}}} {{
  {weights}
  {"%r = " * bool(result)}linalg.generic {{{request}
      indexing_maps = [{", ".join(f"affine_map<({loops}) -> ({indices})>" for indices in maps)}],
      iterator_types = {str(kinds).replace("'", '"')}}}
      ins(%a, %b : {kind}<{a}>, {kind}<{b}>) outs(%c : {kind}<{c}>) {{
  ^bb0(%x: {stored(lhs)}, %y: {stored(rhs)}, %old: {sum_type}):
    {widen_x}{widen_y}%product = arith.mul{suffix} {x}, {y} : {sum_type}
    %sum = arith.add{suffix} %old, %product : {sum_type}
    linalg.yield %sum : {sum_type}
  }} {result}
  return {f"%r : tensor<{c}>" * bool(result)}
}}
"""


kernel = ""
for argument in sys.argv[1:]:
    if ":" in argument:
        print(function(argument, kernel))
    else:
        kernel = argument
