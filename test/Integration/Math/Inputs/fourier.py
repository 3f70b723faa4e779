"""Checks TOSA's Fourier transforms against NumPy's in f64, and prints their errors.

Its arguments are a folder for scratch files, and flags for `armature run`.
"""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
import re
import subprocess
import sys
from pathlib import Path

import numpy as np

folder, flags = Path(sys.argv[1]), sys.argv[2:]
folder.mkdir(exist_ok=True)
random = np.random.default_rng(0)


def check(kind, shape):
    x, y = (random.uniform(-1, 1, shape).astype(np.float32) for _ in range(2))
    z = x.astype(np.float64) + 1j * y.astype(np.float64)
    expected = {
        "real": np.fft.rfft2(z.real),
        "forward": np.fft.fft2(z),
        "inverse": np.fft.ifft2(z, norm="forward"),
    }[kind]
    given, result = (f"tensor<{'x'.join(map(str, a.shape))}xf32>" for a in (x, expected))
    op = f"tosa.fft2d %x, %y {{inverse = {str(kind == 'inverse').lower()}}} : ({given}, {given})"
    if kind == "real":
        op = f"tosa.rfft2d %x : ({given})"
    (folder / "fft.mlir").write_text(
        f"func.func @main(%x: {given}, %y: {given}) -> ({result}, {result}) {{\n"
        f"  %re, %im = {op} -> ({result}, {result})\n"
        f"  return %re, %im : {result}, {result}\n}}\n"
    )
    np.save(folder / "x.npy", x)
    np.save(folder / "y.npy", y)
    command = ["armature", "run", "fft.mlir", "--input=x.npy", "--input=y.npy", "--output=out"]
    text = subprocess.check_output([*command, "--profile", *flags], cwd=folder, text=True)
    real, imaginary = (np.load(file) for file in sorted(folder.glob("out/*result*.npy")))
    error = np.linalg.norm(real + 1j * imaginary - expected) / np.linalg.norm(expected)
    cycles = re.search(r"(?m)^ +total .* (\S+)$", text)[1]
    print(f"{kind} {'x'.join(map(str, shape))}: {cycles} cycles, error {error:.1e}")
    assert error < 2e-7
    return int(cycles.replace(",", ""))


for points in (64, 128, 256, 512, 1024, 2048, 4096):
    cycles = check("real", (1, 1, points))
    assert points != 512 or cycles < 8000
    check("forward", (1, 1, points))
check("real", (2, 32, 4))
check("inverse", (3, 8, 32))
