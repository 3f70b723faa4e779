"""Builds a kernel with stock MLIR or with Clang, and measures it as Armature's is measured."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
from collections.abc import Callable
from pathlib import Path

from . import schedules
from .kernels import Kernel, memref
from .measure import MVE, call, profile

# Stock MLIR's SME code needs SVE outside streaming mode, which this core has as well.
# It is timed on the same model as the rest: an M4 that is given SVE.
SME_WITH_SVE = "c1-ultra"


def _clang(cpu: str, language: str, text: str, output: Path, *flags: str) -> None:
    triple = "thumbv8.1m.main-none-eabihf" if cpu == MVE else "aarch64-linux-gnu"
    target = [f"--target={triple}", f"-mcpu={cpu}", "-Wno-override-module"]
    call("clang", *target, "-O3", *flags, "-c", "-x", language, "-", "-o", output, text=text)


def _with_pointers(mlir: str) -> str:
    """Gives the kernel C's signature, with `restrict` pointers."""
    head, _, body = mlir.partition(") {")
    return head.replace(">", "> {llvm.noalias}") + ") attributes {llvm.bareptr} {" + body


def _stock(cpu: str, mlir: str, output: Path, *passes: str, is_loose: bool = False) -> None:
    """With `is_loose`, floats get the freedom that Armature takes by default."""
    layout = "attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>}" * (cpu == MVE)
    lowered = call("mlir-opt", *passes, text=f"module {layout} {{\n{mlir}\n}}")
    llvm = call("mlir-translate", "--mlir-to-llvmir", text=lowered)
    if is_loose:
        llvm = re.sub(r"= (fmul|fadd) ", r"= \1 contract ", llvm)
        llvm = re.sub(r"call (\w+ @llvm.vector.reduce.fadd)", r"call reassoc \1", llvm)
    _clang(cpu, "ir", llvm, output)


_LOOPS = ["--convert-linalg-to-loops", "--expand-strided-metadata", "--lower-affine"]
_FINISH = ["--convert-scf-to-cf", "--convert-to-llvm=dynamic=true", "--reconcile-unrealized-casts"]


def build_unscheduled(kernel: Kernel, cpu: str, output: Path) -> str:
    _stock(cpu, _with_pointers(kernel.mlir), output, *_LOOPS, *_FINISH)
    return cpu


def _on_tensors(kernel: Kernel) -> str:
    """Upstream hoists accumulators out of loops on tensors. The last operand is the result."""
    head, _, body = kernel.mlir.partition(" {\n")
    op = re.sub(r"%([abc])\b", r"%\1_tensor", body.rpartition("return")[0].rstrip())
    buffers = dict(zip("abc", map(memref, kernel.operands), strict=False))
    name, buffer = list(buffers.items())[-1]
    result = buffer.replace("memref", "tensor")
    views = "".join(
        f"%{each}_tensor = bufferization.to_tensor %{each} restrict {'writable' * (each == name)}"
        f" : {spelled} to {spelled.replace('memref', 'tensor')}\n"
        for each, spelled in buffers.items()
    )
    return f"""{head} {{
      {views}%result = {op.replace("memref", "tensor")}{f" -> {result}" * bool(kernel.nest)}
      bufferization.materialize_in_destination %result in writable %{name}
          : ({result}, {buffer}) -> ()
      return
    }}"""


def build_scheduled(kernel: Kernel, cpu: str, output: Path) -> str:
    """Tiles, peels, vectorises and hoists."""
    schedule = schedules.choose(kernel, cpu)
    script = output.with_suffix(".schedule.mlir")
    script.write_text(schedule.script())
    passes = [f"--transform-preload-library=transform-library-paths={script}"]
    passes += ["--transform-interpreter", "--canonicalize", "--one-shot-bufferize"]
    passes += ["--canonicalize", "--cse", "--canonicalize"]
    if schedule.uses_sme:
        passes += ["--test-lower-to-arm-sme", "--convert-vector-to-llvm=enable-arm-sve"]
        cpu = SME_WITH_SVE
    else:
        passes += [
            "--promote-buffers-to-stack=max-alloc-size-in-bytes=32768",
            "--test-math-polynomial-approximation",
            "--convert-vector-to-scf=full-unroll",
            "--transform-interpreter=entry-point=load_rows",
        ]
        passes += ["--convert-vector-to-llvm=enable-arm-neon"] * (cpu != MVE)
    mlir = _with_pointers(_on_tensors(kernel))
    _stock(cpu, mlir, output, *passes, *_LOOPS, *_FINISH, is_loose=True)
    return cpu


def build_c(kernel: Kernel, cpu: str, output: Path) -> str:
    _clang(cpu, "c", kernel.c, output, "-ffast-math")
    return cpu


Builder = Callable[[Kernel, str, Path], str]
"""Writes an object, and returns the CPU that it is built for."""

RIVALS: dict[str, Builder] = {
    "stock": build_unscheduled,
    "scheduled": build_scheduled,
    "clang": build_c,
}


def _caller(kernel: Kernel) -> str:
    """Calls the object's `kernel` with pointers. The suite's own MLIR is its reference."""
    types = list(map(memref, kernel.operands))
    pointers = ", ".join("!llvm.ptr" for _ in types)
    body = "".join(
        f"""  %i{n} = memref.extract_aligned_pointer_as_index %m{n} : {spelled} -> index
  %a{n} = arith.index_cast %i{n} : index to i64
  %p{n} = llvm.inttoptr %a{n} : i64 to !llvm.ptr\n"""
        for n, spelled in enumerate(types)
    )
    return f"""llvm.func @kernel({pointers})
func.func @caller({", ".join(f"%m{n}: {spelled}" for n, spelled in enumerate(types))}) {{
{body}  llvm.call @kernel({", ".join(f"%p{n}" for n in range(len(types)))}) : ({pointers}) -> ()
  return
}}
{kernel.mlir.replace("@kernel", "@caller_reference")}"""


def measure_rival(rival: str, kernel: Kernel, cpu: str, stem: Path, *flags: str) -> int:
    output, caller = stem.with_suffix(f".{rival}.o"), stem.with_suffix(f".{rival}.mlir")
    core = RIVALS[rival](kernel, cpu, output)
    caller.write_text(_caller(kernel))
    with_sve = ["--mattr=+sve2", "--vector-bits=512"] * (core == SME_WITH_SVE)
    costs = profile(caller, f"--mcpu={cpu}", f"--link={output}", *with_sve, *flags)
    return costs["total"] - costs["caller"]
