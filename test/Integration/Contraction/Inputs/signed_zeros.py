"""Prints a product for each argument, whose start and terms are all -0.0: TYPE:FORM:MxNxK.

The right factor must be positive. FORM is its layout, `kn` or `nk`; or `constant`; or `km`, which
transposes the left factor; or `bytes_kn` or `nibbles_nk` and the like, for quantised weights; or
`twice`, `alpha` or `minus`, for a body that scales or subtracts.
An argument with no colon is the name of the kernel that the products after it must use.
"""

import sys

SCALES = {"twice": "%two", "alpha": "%alpha"}


def function(spec, kernel):
    element, form, sizes = spec.split(":")
    size = dict(zip("mnk", sizes.split("x"), strict=True))
    total = "f64" if element == "f64" else "f32"
    code = {"bytes": "i8", "nibbles": "i4"}.get(form.split("_")[0])
    left, right = "km" if form == "km" else "mk", "nk" if form.endswith("nk") else "kn"
    operands = [(left, element), (right, code or element)] + [("n", total)] * bool(code)
    operands.append(("mn", total))
    types = [f"memref<{'x'.join(size[d] for d in axes)}x{t}>" for axes, t in operands]
    a, b, *_, c = types
    name = f"{kernel}_{spec}".replace(":", "_").replace("-", "_").replace("?", "d")
    request = f'armature.kernel = "{kernel}", ' * bool(kernel)

    before, arguments, setup, inputs = "", f"%b: {b}, ", "", "%a, %b"
    if form == "constant" or code:
        rows, columns = (int(size[d]) for d in right)
        values = [[(i + j) % 7 + (1 if code else 1.0) for j in range(columns)] for i in range(rows)]
        before = f'memref.global "private" constant @{name}_b : {b} = dense<{values}>\n'
        arguments, setup = "", f"%b = memref.get_global @{name}_b : {b}\n"
    body, x, y = "", "%x", "%y"
    if element != total:
        body += f"%wx = arith.extf %x : {element} to {total}\n"
        body += f"%wy = arith.extf %y : {element} to {total}\n"
        x, y = "%wx", "%wy"
    if code:
        scales = [1.0 + i % 2 for i in range(int(size["n"]))]
        before += f'memref.global "private" constant @{name}_s : {types[2]} = dense<{scales}>\n'
        setup += f"%s = memref.get_global @{name}_s : {types[2]}\n"
        body += f"%real = arith.sitofp %y : {code} to f32\n%wy = arith.mulf %real, %scale : f32\n"
        inputs, y = "%a, %b, %s", "%wy"
    body += f"%product = arith.mulf {x}, {y} : {total}\n"
    term = "%product"
    if form in SCALES:
        body += f"%term = arith.mulf %product, {SCALES[form]} : {total}\n"
        term = "%term"
    maps = ", ".join(f"affine_map<(m, n, k) -> ({', '.join(axes)})>" for axes, _ in operands)
    return f"""{before}func.func @{name}(%a: {a}, {arguments}%c: {c}{f", %alpha: {total}" * (form == "alpha")}) {{
  {setup}%two = arith.constant 2.0 : {total}
  %start = arith.constant -0.0 : {total}
  %zero = arith.constant {"0.0" if form == "minus" else "-0.0"} : {element}
  linalg.fill ins(%start : {total}) outs(%c : {c})
  linalg.fill ins(%zero : {element}) outs(%a : {a})
  linalg.generic {{{request}indexing_maps = [{maps}], iterator_types = ["parallel", "parallel", "reduction"]}}
      ins({inputs} : {", ".join(types[:-1])}) outs(%c : {c}) {{
  ^bb0(%x: {element}, %y: {code or element}, {"%scale: f32, " * bool(code)}%old: {total}):
    {body}%sum = arith.{"subf" if form == "minus" else "addf"} %old, {term} : {total}
    linalg.yield %sum : {total}
  }}
  return
}}
"""


kernel = ""
for argument in sys.argv[1:]:
    if ":" in argument:
        print(function(argument, kernel))
    else:
        kernel = argument
