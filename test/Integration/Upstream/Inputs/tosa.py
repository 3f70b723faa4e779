# Prints a function for each TOSA op.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Each case is an op, its operands, its attributes and its results. An operand is the type of an argument, a constant
written TYPE=VALUES, or a list that stands for a shape."""

F, N, B = "2x5xf32", "2x5xi32", "2x5xi1"
ZERO, ZERO_I8 = "1xf32=0.0", "1xi8=0"
WINDOW = "pad = array<i64: 1, 0, 1, 1>, stride = array<i64: 2, 1>"
CONV = f"{WINDOW}, dilation = array<i64: 1, 2>"
POOL = f"{WINDOW}, kernel = array<i64: 2, 3>"
RESCALE = (
    "rounding_mode = {}, scale32 = {}, per_channel = {}, input_unsigned = {}, output_unsigned = {}"
)
SHIFTS = "1x5xi32=[[0, 1, 7, 16, 31]]"
CASES = [
    *((op, [F], "", F) for op in ["abs", "ceil", "cos", "erf", "exp", "floor", "identity", "reciprocal", "sigmoid", "sin", "tanh", "log"]),
    *((op, [F, "1x5xf32"], "", F) for op in ["add", "sub", "maximum", "minimum", "pow"]),
    *((op, [N], "", N) for op in ["abs", "bitwise_not", "clz"]),
    *((op, [N, "2x1xi32"], "", N) for op in ["add", "bitwise_and", "bitwise_or", "bitwise_xor"]),
    *((op, [N, SHIFTS], "", N) for op in ["logical_left_shift", "logical_right_shift"]),
    *((op, [F, F], "", B) for op in ["equal", "greater", "greater_equal"]),
    *((op, [B, B], "", B) for op in ["logical_and", "logical_or", "logical_xor"]),
    *((f"reduce_{op}", [F], "axis = 1 : i32", "2x1xf32") for op in ["max", "min", "product", "sum"]),
    *((f"reduce_{op}", [B], "axis = 0 : i32", "1x5xi1") for op in ["all", "any"]),
    *(("cast", [a], "", b) for a, b in [(F, "2x5xi8"), (N, "2x5xf16"), (B, F), (N, B), (F, "2x5xbf16"), (N, "2x5xi8")]),
    ("logical_not", [B], "", B),
    ("arithmetic_right_shift", [N, SHIFTS], "round = true", N),
    ("intdiv", [N, "1x5xi32=[[3, -7, 1, 100, 2]]"], "", N),
    ("mul", [N, N, "1xi8=31"], "", N),
    ("mul", ["2x5xi8", "2x5xi8", ZERO_I8], "", N),
    ("negate", ["2x5xi8", "1xi8=3", "1xi8=-9"], "", "2x5xi8"),
    ("select", [B, F, "1x1xf32"], "", F),
    ("clamp", [F], "min_val = -0.5 : f32, max_val = 1.0 : f32, nan_mode = IGNORE", F),
    ("clamp", ["2x5xui8"], "min_val = 20 : ui8, max_val = 200 : ui8", "2x5xui8"),
    ("argmax", [F], "axis = 1 : i32", "2xi32"),
    ("table", ["2x5xi8", "256xi8"], "", "2x5xi8"),
    ("table", ["2x5xi16", "513xi16=" + str([i * 61 - 9000 for i in range(513)])], "", N),
    ("rescale", ["2x5xi8", "1xi32=1234567890", "1xi8=32", "1xi8=-128", "1xi8=5"],
     RESCALE.format("SINGLE_ROUND", "true", "false", "true", "false"), "2x5xi8"),
    ("rescale", ["2x2xi48", "2xi16=[20000, 12345]", "2xi8=[40, 50]", "1xi48=0", "1xi16=0"],
     RESCALE.format("SINGLE_ROUND", "false", "true", "false", "false"), "2x2xi16"),
    ("concat", [F, "2x3xf32"], "axis = 1 : i32", "2x8xf32"),
    ("pad", [F, [1, 0, 2, 3], "1xf32=4.0"], "", "3x10xf32"),
    ("reshape", [F, [5, -1]], "", "5x2xf32"),
    ("reverse", [F], "axis = 1 : i32", F),
    ("slice", [F, [1, 2], [1, 3]], "", "1x3xf32"),
    ("tile", [F, [3, 2]], "", "6x10xf32"),
    ("transpose", ["2x3x4xi8"], "perms = array<i32: 2, 0, 1>", "4x2x3xi8"),
    ("gather", ["1x4x3xf32", "1x2xi32=[[3, 1]]"], "", "1x2x3xf32"),
    ("scatter", ["1x4x3xf32", "1x2xi32=[[3, 1]]", "1x2x3xf32"], "", "1x4x3xf32"),
    ("resize", ["1x3x3x2xi8", [4, 2, 4, 2], [-1, -1], [1, 1]], "mode = BILINEAR", "1x6x6x2xi32"),
    ("resize", ["1x3x3x2xf32", [2, 1, 2, 1], [0, 0], [1, 1]], "mode = NEAREST_NEIGHBOR", "1x6x6x2xf32"),
    ("matmul", ["2x3x4xi8", "2x4x5xi8", "1xi8=3", "1xi8=-2"], "", "2x3x5xi32"),
    ("avg_pool2d", ["1x5x4x3xi8", "1xi8=3", "1xi8=-2"], f"{POOL}, acc_type = i32", "1x3x4x3xi8"),
    ("avg_pool2d", ["1x5x4x3xf32", ZERO, ZERO], f"{POOL}, acc_type = f32", "1x3x4x3xf32"),
    ("max_pool2d", ["1x5x4x3xf32"], POOL, "1x3x4x3xf32"),
    ("conv2d", ["1x5x4x3xi8", "2x2x2x3xi8", "2xi32", "1xi8=3", "1xi8=1"], f"{CONV}, acc_type = i32", "1x3x4x2xi32"),
    ("depthwise_conv2d", ["1x5x4x3xf32", "2x2x3x2xf32", "6xf32", ZERO, ZERO], f"{CONV}, acc_type = f32", "1x3x4x6xf32"),
    ("conv3d", ["1x3x3x3x2xf32", "2x2x2x2x2xf32", "1xf32", ZERO, ZERO],
     "pad = array<i64: 0, 0, 0, 0, 0, 1>, stride = array<i64: 1, 1, 1>, dilation = array<i64: 1, 1, 1>, acc_type = f32",
     "1x2x2x3x2xf32"),
    ("transpose_conv2d", ["1x3x3x2xf32", "4x3x3x2xf32", "4xf32", ZERO, ZERO],
     "out_pad = array<i64: 0, 1, -1, 0>, stride = array<i64: 2, 2>, acc_type = f32", "1x8x6x4xf32"),
    ("transpose_conv2d", ["1x3x3x2xi8", "4x2x2x2xi8", "4xi32", "1xi8=3", ZERO_I8],
     "out_pad = array<i64: 0, 0, 0, 0>, stride = array<i64: 1, 1>, acc_type = i32", "1x4x4x4xi32"),
    ("fft2d", ["1x2x4xf32", "1x2x4xf32"], "inverse = false", "1x2x4xf32,1x2x4xf32"),
    ("rfft2d", ["1x2x4xf32"], "", "1x2x3xf32,1x2x3xf32"),
    ("add", ["?x5xf32", "1x5xf32"], "", "?x5xf32"),
]  # fmt: skip

for number, (op, operands, attributes, results) in enumerate(CASES):
    arguments, constants, types = [], [], []
    for i, operand in enumerate(operands):
        if isinstance(operand, list):
            types.append(f"!tosa.shape<{len(operand)}>")
            values = f"dense<{operand}> : tensor<{len(operand)}xindex>"
            constants.append(f"%v{i} = tosa.const_shape {{values = {values}}} : () -> {types[-1]}")
            continue
        shape, _, values = operand.partition("=")
        types.append(f"tensor<{shape}>")
        if values:
            constants.append(
                f'%v{i} = "tosa.const"() {{values = dense<{values}> : {types[-1]}}} : () -> {types[-1]}'
            )
        else:
            arguments.append(f"%v{i}: {types[-1]}")
    outputs = ", ".join(f"tensor<{shape}>" for shape in results.split(","))
    names = ", ".join(f"%r{i}" for i in range(results.count(",") + 1))
    inputs = ", ".join(f"%v{i}" for i in range(len(operands)))
    print(
        f"func.func @{op}_{number}({', '.join(arguments)}) -> ({outputs}) {{", *constants, sep="\n"
    )
    print(f"{names} = tosa.{op} {inputs} {{{attributes}}} : ({', '.join(types)}) -> ({outputs})")
    print(f"return {names} : {outputs}\n}}")
