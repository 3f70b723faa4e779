"""Compiles a sample of each row of the table in docs/ops.md, and checks which unit runs it."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
import re
import subprocess
import sys
from pathlib import Path


def function(op, *shapes):
    """A function on memrefs. In `op`, $0 is the type of %0, and so on."""
    types = [f"memref<{shape}>" for shape in shapes]
    ins = ", ".join(f"%{i}" for i in range(len(types) - 1)) + " : " + ", ".join(types[:-1])
    op = op.replace("OPERANDS", f"ins({ins}) outs(%{len(types) - 1} : {types[-1]})")
    arguments = ", ".join(f"%{i}: {type}" for i, type in enumerate(types))
    return f"func.func @f({arguments}) {{\n{op}\nreturn\n}}"


def matmul(factor, total, m=96, n=96, k=96):
    shapes = f"{m}x{k}x{factor}", f"{k}x{n}x{factor}", f"{m}x{n}x{total}"
    return function("linalg.matmul OPERANDS", *shapes)


def window(name, image, taps, result):
    return function(f"linalg.{name} OPERANDS", f"1x34x34x{image}", taps, f"1x32x32x{result}")


def elementwise(op, type, operands=2):
    return function(f"linalg.map {{{op}}} OPERANDS", *[f"4096x{type}"] * (operands + 1))


def reduction(op, type):
    return function(
        f"linalg.reduce {{{op}}} OPERANDS dimensions = [1]", f"64x512x{type}", f"64x{type}"
    )


SAMPLES = {
    "Matmul: f32": matmul("f32", "f32"),
    "Matmul: f64": matmul("f64", "f64"),
    "Matmul: f16, or f16 into f32": matmul("f16", "f32"),
    "Matmul: bf16 into f32": matmul("bf16", "f32"),
    "Matmul: i8 into i32": matmul("i8", "i32"),
    "Matmul: i16 into i32": matmul("i16", "i32"),
    "Matmul: i32": matmul("i32", "i32"),
    "Matmul: one row": matmul("f32", "f32", 1, 256, 256),
    "Matmul: tiny": matmul("f32", "f32", 4, 8, 8),
    "Convolution: f32": window("conv_2d_nhwc_hwcf", "16xf32", "3x3x16x32xf32", "32xf32"),
    "Convolution: i8 into i32": window("conv_2d_nhwc_hwcf", "16xi8", "3x3x16x32xi8", "32xi32"),
    "Depthwise convolution: f32": window("depthwise_conv_2d_nhwc_hwc", "64xf32", "3x3x64xf32", "64xf32"),
    "Depthwise convolution: i8 into i32": window("depthwise_conv_2d_nhwc_hwc", "64xi8", "3x3x64xi8", "64xi32"),
    "Max pooling: f32": window("pooling_nhwc_max", "64xf32", "3x3xf32", "64xf32"),
    "Max pooling: i8": window("pooling_nhwc_max", "64xi8", "3x3xi8", "64xi8"),
    "Elementwise: f32, f16, integers up to i32": elementwise("arith.addf", "f32"),
    "Elementwise: f64, i64": elementwise("arith.addf", "f64"),
    "Elementwise: complex": elementwise("complex.mul", "complex<f32>"),
    "[Inlined math functions](numerics.md#math-functions)": elementwise("math.tanh", "f32", 1),
    "Long sums and dot products": reduction("arith.addf", "f32"),
    "Other reductions": reduction("arith.maxsi", "i32"),
    "Softmax": function("linalg.softmax dimension(1) OPERANDS", "64x512xf32", "64x512xf32"),
    "Transpose": function("linalg.transpose OPERANDS permutation = [1, 0]", "160x128xf32", "128x160xf32"),
}  # fmt: skip


def find_units(cpu):
    stages = [f"--armature-{stage}" for stage in ("input", "plan", "bufferize", "emit")]
    command = ["armature-opt", "--split-input-file", f"--armature-set-target=cpu={cpu}", *stages]
    source = "\n// -----\n".join(SAMPLES.values())
    output = subprocess.run(command, input=source, stdout=subprocess.PIPE, text=True, check=True)
    fixed = "MVE" if cpu.startswith("cortex-m") else "NEON"
    signs = {"SME": r"sme\.streaming", "SVE": r"vector<\[", fixed: r"vector<\d\d*x", "Scalar": ""}
    return [
        next(unit for unit, sign in signs.items() if re.search(sign, module))
        for module in output.stdout.split("// -----")
    ]


table = re.search(r"^\| Op \|.*?\n\n", Path(sys.argv[1]).read_text(), re.DOTALL | re.MULTILINE)[0]
heading, _, *rows = table.strip().splitlines()
columns = [find_units(cpu) for cpu in re.findall(r"`(.*?)`", heading)]
found = [f"| {' | '.join(cells)} |" for cells in zip(SAMPLES, *columns, strict=True)]
if found != rows:
    sys.exit("The table should be:\n" + "\n".join(found))
