# Prints random functions in which tensors share, outlive and overwrite each other.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: aliasing.py SIZE FIRST_SEED COUNT, where SIZE is 6 or ?."""

import itertools
import random
import sys

T = f"tensor<{sys.argv[1]}xi32>"
MAP = "affine_map<(i) -> (i)>"
NUMBERS = itertools.count()


def emit(text, results=1):
    name = f"%v{next(NUMBERS)}"
    print(f"{name}:{results} = {text}")
    return [f"{name}#{i}" for i in range(results)]


def finish(op, values, count):
    print(f"{op} {', '.join(random.choices(values[-5:], k=count))} : {', '.join([T] * count)}")


def block(values, depth):
    values = list(values)
    for _ in range(random.randint(1, 3 if depth else 6)):
        values += step(values, depth)
    return values


def step(values, depth):
    a, b, c = random.choices(values[-6:], k=3)
    kind = random.choice(
        ["map", "update", "slice", "call"] * 2 + ["for", "if", "while"] * (depth < 2)
    )
    if kind in ("map", "update"):
        init = random.choice([c, "%empty"]) if kind == "map" else c
        last = "%x" if kind == "map" else "%z"
        return emit(f"""linalg.generic {{indexing_maps = [{MAP}, {MAP}, {MAP}], iterator_types = ["parallel"]}}
            ins({a}, {b} : {T}, {T}) outs({init} : {T}) {{ ^bb0(%x: i32, %y: i32, %z: i32):
            %p = arith.muli %x, %three : i32
            %q = arith.xori %p, %y : i32
            %r = arith.addi %q, {last} : i32
            linalg.yield %r : i32 }} -> {T}""")
    if kind == "slice":
        (part,) = emit(
            f"tensor.extract_slice {a}[{random.randint(0, 3)}] [3] [1] : {T} to tensor<3xi32>"
        )
        if random.random() < 0.5:
            (part,) = emit(f"arith.muli {part}, {part} : tensor<3xi32>")
        return emit(
            f"tensor.insert_slice {part} into {b}[{random.randint(0, 3)}] [3] [1] : tensor<3xi32> into {T}"
        )
    if kind == "call":
        return emit(f"func.call @helper({a}, {b}) : ({T}, {T}) -> ({T}, {T})", 2)
    x, y, i = (f"%v{next(NUMBERS)}" for _ in range(3))
    if kind == "if":
        results = emit(f"scf.if %{random.choice(['yes', 'no'])} -> ({T}, {T}) {{", 2)
        finish("scf.yield", block(values, depth + 1), 2)
        print("} else {")
        finish("scf.yield", values, 2)
    elif kind == "for":
        results = emit(
            f"scf.for {i} = %c0 to %n step %c1 iter_args({x} = {a}, {y} = {b}) -> ({T}, {T}) {{", 2
        )
        finish("scf.yield", block([*values, x, y], depth + 1), 2)
    else:
        results = emit(f"scf.while ({x} = {a}, {i} = %c0) : ({T}, index) -> ({T}, index) {{", 2)[:1]
        passed = random.choice(block([*values, x], depth + 1)[-3:])
        (more,) = emit(f"arith.cmpi ult, {i}, %n : index")
        print(
            f"scf.condition({more}) {passed}, {i} : {T}, index\n}} do {{ ^bb0({y}: {T}, {i}: index):"
        )
        kept = random.choice(block([*values, y], depth + 1)[-3:])
        print(f"scf.yield {kept}, {emit(f'arith.addi {i}, %c1 : index')[0]} : {T}, index")
    print("}")
    return results


print(f"""func.func private @helper(%a: {T}, %b: {T}) -> ({T}, {T}) attributes {{no_inline}} {{
  %c = arith.subi %a, %b : {T}
  return %c, %a : {T}, {T}
}}""")
for seed in range(int(sys.argv[2]), int(sys.argv[2]) + int(sys.argv[3])):
    random.seed(seed)
    print(f"""func.func @seed{seed}(%a: {T}, %b: {T}, %n: index) -> ({T}, {T}, {T})
      attributes {{armature.shapes = "6,6,N"}} {{
      %c0 = arith.constant 0 : index
      %c1 = arith.constant 1 : index
      %three = arith.constant 3 : i32
      %yes = arith.cmpi ugt, %n, %c1 : index
      %no = arith.cmpi ule, %n, %c1 : index
      %size = tensor.dim %a, %c0 : {T}
      %empty = tensor.empty({"%size" if "?" in T else ""}) : {T}""")
    finish("return", block(["%a", "%b"], 0), 3)
    print("}")
