# Compiles files as people really save them, and others that cannot be compiled.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import subprocess
from pathlib import Path

TEXT = """// Größe (
func.func @"größe"(%a: tensor<40xf32>) -> tensor<40xf32> {
  %b = math.exp %a : tensor<40xf32>
  return %b : tensor<40xf32>
}
"""


def compile(data, name="in.mlir", flags=(), **options):
    if name != "-":
        Path(name).write_bytes(data)
    command = ["armature", "compile", "--mcpu=cortex-m55", "-o", "out put.o", *flags, "--", name]
    return subprocess.run(command, input=data, capture_output=True, timeout=60, **options)


def refused(data, message, **options):
    result = compile(data, **options)
    assert result.returncode == 1 and message in result.stderr.decode(errors="replace"), result
    assert Path("out put.o").read_bytes() == clean
    assert not list(Path().glob(".armature-*"))


assert compile(TEXT.encode()).returncode == 0
clean = Path("out put.o").read_bytes()
bytecode = subprocess.check_output(["armature-opt", "--emit-bytecode"], input=TEXT.encode())
printed = subprocess.check_output(["armature-opt"], input=TEXT.encode())
for data, name in [
    (TEXT.replace("\n", "\r\n").encode(), "crlf.mlir"),
    (TEXT.encode("utf-8-sig"), "-dash and space.mlir"),
    (TEXT.encode("utf-16"), "größe.mlir"),
    (TEXT.encode(), "-"),
    (bytecode, "in.mlirbc"),
    (bytecode, "-"),
]:
    os.remove("out put.o")
    assert compile(data, name).returncode == 0 and Path("out put.o").read_bytes() == clean, name
    assert subprocess.check_output(["armature-opt", "--", name], input=data) == printed, name

for empty in (b"", b" \n", b"// nothing\n", b"module {}", b"module { module {} }", b"\xef\xbb\xbf"):
    refused(empty, "in.mlir:1:1: error: the program is empty")
refused(b"", "error: the program is empty", flags=["--emit=mlir"])

refused(bytecode[:-9], "is damaged or from another version")
refused(bytecode[:4] + b"\x7f" + bytecode[5:], "is damaged or from another version")
refused(TEXT.replace("math.exp", "tensor.pack").encode(), "IR from another version")
refused(TEXT.replace("math.exp", "stablehlo.exponential").encode(), "may be another dialect")
refused(b"\x1c\0\0\0TFL3\0\0", "tosa-converter-for-tflite")
refused(b"module {" * 100000, "in.mlir:1:1608: error: brackets nest more than 200 deep")
refused(TEXT.replace("exp", "sin").encode(), "missing/x.h", flags=["--header=missing/x.h"])
