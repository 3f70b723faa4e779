"""Builds a kernel with stock MLIR or with Clang, and measures it as Armature's is measured."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Callable
from pathlib import Path

from .kernels import Kernel, memref
from .measure import MVE, SME, SVE, call, profile

# Stock MLIR's SME code needs SVE outside streaming mode, which this core has as well.
SME_WITH_SVE = "c1-ultra"

# Rows and columns of accumulators that fit in registers.
_BLOCKS = {SME: "[8], [8]", SVE: "4, 16", MVE: "2, 8"}

_SCHEDULE = """
!op = !transform.any_op
!loop = !transform.op<"scf.for">
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %whole = transform.structured.match ops{["linalg.matmul"]} in %function : (!op) -> !op
    PREPARE
    %step, %rows, %columns, %depth = transform.structured.tile_using_for %ready tile_sizes [BLOCK, 1]
        : (!op) -> (!op, !loop, !loop, !loop)
    PEEL
    transform.apply_patterns to %function { transform.apply_patterns.canonicalization } : !op
    %steps = transform.structured.match ops{["linalg.matmul"]} in %function : (!op) -> !op
    transform.structured.vectorize %steps VECTORS {create_named_contraction} : !op
    transform.apply_patterns to %function {
      transform.apply_patterns.vector.lower_masked_transfers
      transform.apply_patterns.canonicalization
    } {apply_cse} : !op
    %loops = transform.structured.match interface{LoopLikeInterface} in %function : (!op) -> !op
    transform.apply_licm to %loops : !op
    transform.foreach %loops : !op {
    ^bb0(%each: !op):
      transform.loop.hoist_loop_invariant_subsets %each : !op
    }
    transform.apply_patterns to %function {
      transform.apply_patterns.vector.lower_contraction lowering_strategy = "outerproduct"
      UNROLL
    } : !op
    transform.yield
  }
  transform.named_sequence @load_rows(%root: !op {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    transform.apply_patterns to %function {
      transform.apply_patterns.vector.lower_transfer max_transfer_rank = 1
      transform.apply_patterns.canonicalization
    } : !op
    transform.apply_patterns to %function {
      transform.apply_patterns.vector.lower_broadcast
      transform.apply_patterns.vector.lower_shape_cast
      transform.apply_patterns.vector.unroll_from_elements
      transform.apply_patterns.vector.unroll_to_elements
    } : !op
    transform.yield
  }
}
"""

# SME wants columns of the left operand, so it is transposed first, a tile at a time.
_TRANSPOSE_FIRST = """%ready = transform.structured.transpose_matmul %whole : (!op) -> !op
    %turn = transform.structured.match ops{["linalg.transpose"]} in %function : (!op) -> !op
    %tile, %outer, %inner = transform.structured.tile_using_for %turn tile_sizes [[4], [4]]
        : (!op) -> (!op, !op, !op)
    transform.structured.vectorize %tile vector_sizes [[4], [4]] : !op"""


_TO_ROWS = """transform.apply_patterns.vector.lower_outerproduct
      transform.apply_patterns.vector.lower_broadcast
      transform.apply_patterns.vector.lower_transpose
      transform.apply_patterns.vector.lower_shape_cast"""


def _clang(cpu: str, language: str, text: str, output: Path, *flags: str) -> None:
    triple = "thumbv8.1m.main-none-eabihf" if cpu == MVE else "aarch64-linux-gnu"
    target = [f"--target={triple}", f"-mcpu={cpu}", "-Wno-override-module"]
    call("clang", *target, "-O3", *flags, "-c", "-x", language, "-", "-o", output, text=text)


def _with_pointers(mlir: str) -> str:
    """Gives the kernel C's signature, with `restrict` pointers."""
    head, _, body = mlir.partition(") {")
    return head.replace(">", "> {llvm.noalias}") + ") attributes {llvm.bareptr} {" + body


def _stock(cpu: str, mlir: str, output: Path, *passes: str) -> None:
    layout = "attributes {dlti.dl_spec = #dlti.dl_spec<index = 32 : i32>}" * (cpu == MVE)
    lowered = call("mlir-opt", *passes, text=f"module {layout} {{\n{mlir}\n}}")
    _clang(cpu, "ir", call("mlir-translate", "--mlir-to-llvmir", text=lowered), output)


_LOOPS = ["--convert-linalg-to-loops", "--expand-strided-metadata", "--lower-affine"]
_FINISH = ["--convert-scf-to-cf", "--convert-to-llvm=dynamic=true", "--reconcile-unrealized-casts"]


def build_unscheduled(kernel: Kernel, cpu: str, output: Path) -> str | None:
    _stock(cpu, _with_pointers(kernel.mlir), output, *_LOOPS, *_FINISH)
    return cpu


def build_scheduled(kernel: Kernel, cpu: str, output: Path) -> str | None:
    """Tiles, peels, vectorises and hoists. There is a schedule for f32 matmuls only."""
    nest = kernel.nest
    if not nest or nest.op != "matmul" or nest.factor != "f32":
        return None
    a, b, c = map(memref, kernel.operands)
    ta, tb, tc = (each.replace("memref", "tensor") for each in (a, b, c))
    on_tensors = f"""func.func @kernel(%a: {a}, %b: {b}, %c: {c}) {{
      %x = bufferization.to_tensor %a restrict : {a} to {ta}
      %y = bufferization.to_tensor %b restrict : {b} to {tb}
      %z = bufferization.to_tensor %c restrict writable : {c} to {tc}
      %r = linalg.matmul ins(%x, %y : {ta}, {tb}) outs(%z : {tc}) -> {tc}
      bufferization.materialize_in_destination %r in writable %c : ({tc}, {c}) -> ()
      return
    }}"""
    block = _BLOCKS[cpu]
    if nest.sizes["m"] == 1:
        block = {SME: "[4], [16]", SVE: "1, 64", MVE: "1, 16"}[cpu]
    height, width = block.split(", ")
    peel = "\n".join(
        f"%full_{loop}:2 = transform.loop.peel %{loop} : (!loop) -> (!op, !op)"
        for loop, size, step in (
            ("columns", nest.sizes["n"], width),
            ("rows", nest.sizes["m"], height),
        )
        if cpu == SME or size % int(step)
    )
    schedule = (
        _SCHEDULE.replace("BLOCK", block)
        .replace("PEEL", peel)
        .replace(
            "PREPARE",
            _TRANSPOSE_FIRST if cpu == SME else "%ready = transform.cast %whole : !op to !op",
        )
        .replace("UNROLL", _TO_ROWS * (cpu != SME))
        .replace("VECTORS", f"vector_sizes [{block}, 1]" * (cpu == SME))
    )
    script = output.with_suffix(".schedule.mlir")
    script.write_text(schedule)
    passes = [f"--transform-preload-library=transform-library-paths={script}"]
    passes += ["--transform-interpreter", "--canonicalize", "--one-shot-bufferize"]
    passes += ["--canonicalize", "--cse", "--canonicalize"]
    if cpu == SME:
        passes += [
            "--test-lower-to-arm-sme",
            "--convert-vector-to-llvm=enable-arm-sve",
            *_LOOPS,
            *_FINISH,
        ]
        cpu = SME_WITH_SVE
    else:
        passes += [
            "--convert-vector-to-scf=full-unroll",
            "--transform-interpreter=entry-point=load_rows",
            *_LOOPS,
            *_FINISH,
        ]
    _stock(cpu, _with_pointers(on_tensors), output, *passes)
    return cpu


def build_c(kernel: Kernel, cpu: str, output: Path) -> str | None:
    _clang(cpu, "c", kernel.c, output, "-ffast-math")
    return cpu


Builder = Callable[[Kernel, str, Path], str | None]
"""Writes an object, and returns the CPU that runs it; or None if it has no such kernel."""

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


def measure_rival(rival: str, kernel: Kernel, cpu: str, stem: Path, *flags: str) -> int | None:
    output, caller = stem.with_suffix(f".{rival}.o"), stem.with_suffix(f".{rival}.mlir")
    core = RIVALS[rival](kernel, cpu, output)
    if core is None:
        return None
    caller.write_text(_caller(kernel))
    lengths = ["--vector-bits=512"] * (core == SME_WITH_SVE)
    costs = profile(caller, cpu, f"--mcpu={core}", f"--link={output}", *lengths, *flags)
    return costs["total"] - costs["caller"]
