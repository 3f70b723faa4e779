# RUN: %{pytest} %s
"""Long sums and rescaled products against NumPy in f64. The data is positive, so that no
error cancels another."""

import armature
import ml_dtypes
import numpy as np
import pytest

TYPES = {"f16": np.float16, "bf16": ml_dtypes.bfloat16, "f32": np.float32}
ROUNDING = {"f16": 2.0**-11, "bf16": 2.0**-8}
CPUS = {
    "sme": {"cpu": "apple-m4"},
    "sve": {"cpu": "neoverse-v2"},
    "neon": {"cpu": "neoverse-n1"},
    "neon-without-f16": {"cpu": "cortex-a53"},
    "mve": {"cpu": "cortex-m55"},
    "scalar": {"cpu": "cortex-m55", "features": "-mve"},
}


def generic(maps, body):
    """The op for maps in the style of einsum, such as `mk,kn->mn`."""
    *inputs, output = maps.replace("->", ",").split(",")
    loops = list(dict.fromkeys(output + "".join(inputs)))
    spelled = ", ".join(
        f"affine_map<({', '.join(loops)}) -> ({', '.join(each)})>" for each in [*inputs, output]
    )
    kinds = ", ".join('"parallel"' if loop in output else '"reduction"' for loop in loops)
    arguments = "".join(f"%x{i}: E, " for i in range(len(inputs)))
    return (
        f"linalg.generic {{indexing_maps = [{spelled}], iterator_types = [{kinds}]}} OPERANDS "
        f"{{\n^bb0({arguments}%old: E):\n{body}\nlinalg.yield %s : E\n}}"
    )


def windows(image, taps):
    return np.lib.stride_tricks.sliding_window_view(image, taps, axis=(1, 2))


# Each has its op, the shapes of its inputs and its output, and what it adds to the output.
SUMS = {
    "matmul": ("linalg.matmul OPERANDS", [(5, 4096), (4096, 19), (5, 19)], np.matmul),
    "matvec": ("linalg.matvec OPERANDS", [(9, 9001), (9001,), (9,)], np.matmul),
    "dot": ("linalg.dot OPERANDS", [(40001,), (40001,), ()], np.matmul),
    "convolution": (
        "linalg.conv_2d_nhwc_hwcf OPERANDS",
        [(1, 4, 5, 400), (3, 3, 400, 9), (1, 2, 3, 9)],
        lambda x, w: np.einsum("nhwcij,ijcf->nhwf", windows(x, (3, 3)), w),
    ),
    "depthwise": (
        "linalg.depthwise_conv_2d_nhwc_hwc OPERANDS",
        [(1, 61, 62, 5), (60, 60, 5), (1, 2, 3, 5)],
        lambda x, w: np.einsum("nhwcij,ijc->nhwc", windows(x, (60, 60)), w),
    ),
    "pooling": (
        "linalg.pooling_nhwc_sum OPERANDS",
        [(1, 61, 62, 5), (60, 60), (1, 2, 3, 5)],
        lambda x, _: windows(x, (60, 60)).sum((4, 5)),
    ),
    "columns": (
        generic("kn->n", "%s = arith.addf %x0, %old : E"),
        [(5000, 11), (11,)],
        lambda x: x.sum(0),
    ),
    "rounded_at_each_step": (
        generic(
            "mk->m",
            "%a = arith.extf %old : E to f32\n%b = arith.extf %x0 : E to f32\n"
            "%c = arith.addf %a, %b : f32\n%s = arith.truncf %c : f32 to E",
        ),
        [(3, 5000), (3,)],
        lambda x: x.sum(1),
    ),
    "conditional": (
        generic(
            "mk,mk->m",
            "%c = arith.cmpf ogt, %x0, %x1 : E\n%t = math.fma %x0, %x1, %old : E\n"
            "%s = arith.select %c, %t, %old : E",
        ),
        [(2, 30000), (2, 30000), (2,)],
        lambda x, y: (x * y * (x > y)).sum(1),
    ),
    "with_a_call": (
        generic("km->m", "%t = func.call @same(%x0) : (E) -> E\n%s = arith.addf %old, %t : E"),
        [(5000, 3), (3,)],
        lambda x: x.sum(0),
    ),
}
SAME = "func.func private @same(%x: E) -> E attributes {no_inline} {\nreturn %x : E\n}\n"


def shaped(kind, shape, dynamic=False):
    return f"{kind}<{''.join('?x' if dynamic else f'{size}x' for size in shape)}E>"


def function(name, op, types):
    names = [f"%a{i}" for i in range(len(types))]
    operands = f"ins({', '.join(names[:-1])} : {', '.join(types[:-1])}) "
    op = op.replace("OPERANDS", f"{operands}outs({names[-1]} : {types[-1]})")
    head = f"func.func @{name}({', '.join(map(': '.join, zip(names, types, strict=True)))})"
    if types[-1].startswith("memref"):
        return f"{head} {{\n{op}\nreturn\n}}\n"
    return f"{head} -> {types[-1]} {{\n%r = {op} -> {types[-1]}\nreturn %r : {types[-1]}\n}}\n"


def build(text, element, **options):
    typed = text.replace("xE>", f"x{element}>").replace("<E>", f"<{element}>")
    for context in (" E", "(E"):
        typed = typed.replace(context, context[0] + element)
    return armature.compile(typed, **options)


def draw(shapes, element):
    random = np.random.default_rng(1)
    return [np.array(random.uniform(0.25, 1, shape)).astype(TYPES[element]) for shape in shapes]


def assert_close(got, want, element, name):
    tiny = float(ml_dtypes.finfo(TYPES[element]).smallest_subnormal)
    np.testing.assert_allclose(
        np.asarray(got, float), want, rtol=0.01 + ROUNDING[element], atol=tiny, err_msg=name
    )


@pytest.mark.parametrize(
    ("cpu", "element", "on_tensors"),
    [(cpu, element, True) for cpu in CPUS for element in ROUNDING]
    + [("sve", "f16", False), ("mve", "f16", False), ("scalar", "bf16", False)],
)
def test_long_sums(cpu, element, on_tensors):
    """On static tensors, or on memrefs whose sizes are known only at run time."""
    kind = "tensor" if on_tensors else "memref"
    text = SAME + "".join(
        function(name, op, [shaped(kind, shape, not on_tensors) for shape in shapes])
        for name, (op, shapes, _) in SUMS.items()
    )
    program = build(text, element, **CPUS[cpu])
    for name, (_, shapes, reference) in SUMS.items():
        arguments = draw(shapes, element)
        *inputs, start = (argument.astype(float) for argument in arguments)
        result = program.run(name, *arguments)
        got = result if on_tensors else arguments[-1]
        assert_close(got, start + reference(*inputs), element, name)


@pytest.mark.parametrize("cpu", CPUS)
@pytest.mark.parametrize("element", ROUNDING)
def test_softmax(cpu, element):
    """The last one's sum is more than f16 holds."""
    cases = {"rows": ((2, 8192), 1, 12), "columns": ((3000, 3), 0, 2), "flat": ((70000,), 0, 0.1)}
    text = "".join(
        function(name, f"linalg.softmax dimension({axis}) OPERANDS", [shaped("tensor", shape)] * 2)
        for name, (shape, axis, _) in cases.items()
    )
    program = build(text, element, **CPUS[cpu])
    for name, (shape, axis, spread) in cases.items():
        x = (draw([shape], "f32")[0] * spread).astype(TYPES[element])
        exponentials = np.exp(x.astype(float))
        want = exponentials / exponentials.sum(axis, keepdims=True)
        assert_close(program.run(name, x, x), want, element, name)


@pytest.mark.parametrize("cpu", [*CPUS, "sve-without-bf16"])
@pytest.mark.parametrize("element", ROUNDING)
def test_strict_sums_round_at_each_step(cpu, element):
    """A sum of ones stops where its last place reaches 2."""
    text = "".join(
        function(name, op, [shaped("tensor", shape) for shape in shapes])
        for name, op, shapes in [
            ("product", "linalg.matmul OPERANDS", [(2, 3000), (3000, 9), (2, 9)]),
            ("dot", "linalg.dot OPERANDS", [(3000,), (3000,), ()]),
        ]
    )
    program = build(text, element, strict_fp=True, **CPUS.get(cpu, {"cpu": "a64fx"}))
    a, b, c, d = (np.ones(shape, TYPES[element]) for shape in [(2, 3000), (3000, 9), (2, 9), ()])
    assert (program.run("product", a, b, c) == 1 / ROUNDING[element]).all()
    assert program.run("dot", a[0], a[0], d) == 1 / ROUNDING[element]


def layer(depth, weights, finish):
    """A product with constant weights, and then `finish`, which takes %x0 to %s."""
    x, w, y = (shaped("tensor", shape) for shape in [(9, depth), (depth, 8), (9, 8)])
    after = generic("mn,n->mn", finish).replace(
        "OPERANDS", f"ins(%p, %v : {y}, tensor<8xE>) outs(%zero : {y})"
    )
    return f"""func.func @layer(%x: {x}) -> {y} {{
      %w = arith.constant dense<{np.broadcast_to(weights, (depth, 8)).tolist()}> : {w}
      %v = arith.constant dense<[VALUES]> : tensor<8xE>
      %zero = arith.constant dense<0.0> : {y}
      %p = linalg.matmul ins(%x, %w : {x}, {w}) outs(%zero : {y}) -> {y}
      %r = {after} -> {y}
      return %r : {y}
    }}"""


ADD, MULTIPLY = (f"%s = arith.{op} %x0, %x1 : E" for op in ("addf", "mulf"))
DIVIDE_AND_ADD = "%t = arith.divf %x0, %x1 : E\n%s = arith.addf %t, %x1 : E"


@pytest.mark.parametrize("cpu", ["sme", "neon", "mve"])
@pytest.mark.parametrize(
    ("element", "depth", "x", "weight", "value", "finish", "reference", "tolerance"),
    [
        # Each term is less than half of the bias's last place.
        ("f16", 60, 0.125, 0.125, 64.0, ADD, np.add, 2.0**-10),
        ("f32", 4096, 0.125, 0.125, 2.0**20, ADD, np.add, 1e-6),
        ("f32", 4096, 64.0, 8.0, 2.0**17, DIVIDE_AND_ADD, lambda p, v: p / v + v, 1e-6),
        # A scaled weight would overflow, or underflow.
        ("f32", 4, 2.0**-40, 2.0**120, 2.0**12, MULTIPLY, np.multiply, 1e-6),
        ("f32", 4, 2.0**90, 2.0**-100, 2.0**-60, MULTIPLY, np.multiply, 1e-6),
    ],
)
def test_what_follows_a_product(
    cpu, element, depth, x, weight, value, finish, reference, tolerance
):
    weights = weight * (1 - np.arange(8) / 16)
    values = value * (1 + np.arange(8) / 8)
    text = layer(depth, weights, finish).replace("VALUES", ", ".join(f"{v:.17e}" for v in values))
    program = build(text, element, **CPUS[cpu])
    got = program.run("layer", np.full((9, depth), x, TYPES[element]))
    want = reference(depth * x * weights, values)
    np.testing.assert_allclose(got.astype(float), np.tile(want, (9, 1)), rtol=tolerance)


FIRST = "%u = arith.mulf %x0, %x2 : E\n%t = arith.mulf %u, %x1 : E\n%s = arith.addf %old, %t : E"
LAST = "%u = arith.mulf %x0, %x1 : E\n%t = arith.mulf %u, %x2 : E\n%s = arith.addf %old, %t : E"


@pytest.mark.parametrize("cpu", ["sme", "mve"])
@pytest.mark.parametrize("scale", ["constant", "scalar", "n", "k"])
@pytest.mark.parametrize(
    ("element", "body", "a", "b", "c"),
    [
        ("f32", FIRST, 2.0**70, 2.0**70, 2.0**-60),
        ("f32", LAST, 2.0**70, 2.0**-70, 2.0**70),
        ("f32", LAST, 2.0**-90, 2.0**90, 2.0**-70),
        ("f32", LAST, 3.0, 5.0, 0.25),
        ("f16", LAST, 512.0, 2.0**-9, 512.0),
        ("f16", LAST, 128.0, 128.0, 2.0**-10),
    ],
)
def test_scales_inside_a_product(cpu, scale, element, body, a, b, c):
    """Each term is finite as it is written, but may not be in another order."""
    shapes = [(9, 17), (17, 17), (17,), (9, 17)]
    arguments = [np.full(s, v, TYPES[element]) for s, v in zip(shapes, [a, b, c, 0], strict=True)]
    types = [shaped("tensor", shape) for shape in shapes]
    if scale == "scalar":
        types[2], arguments[2] = "E", c
    if scale == "constant":
        body = f"%c = arith.constant {c:.17e} : E\n" + body.replace("%x2", "%c")
    op = generic(f"mk,kn,{dict(scalar='', k='k').get(scale, 'n')}->mn", body)
    got = build(function("f", op, types), element, **CPUS[cpu]).run("f", *arguments)
    assert (got == 17 * a * b * c).all()
