# RUN: %{pytest} %s
"""Compiling, running, checking and profiling from Python."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import armature
import ml_dtypes
import numpy as np
import pytest
from armature import ir

SOURCE = """
func.func @add(%a: memref<?xf32>, %b: memref<?xf32>, %c: memref<?xf32>) {
  linalg.add ins(%a, %b : memref<?xf32>, memref<?xf32>) outs(%c : memref<?xf32>)
  return
}
func.func @shift(%from: memref<4xi32>, %to: memref<4xi32>) {
  affine.for %i = 0 to 4 {
    %x = affine.load %from[%i] : memref<4xi32>
    affine.store %x, %to[%i] : memref<4xi32>
  }
  return
}
func.func @negate(%a: tensor<2x3xbf16>) -> tensor<2x3xbf16> {
  %b = arith.negf %a : tensor<2x3xbf16>
  return %b : tensor<2x3xbf16>
}
func.func @load(%a: memref<3xi8>, %i: index) -> (i8, index) {
  %x = memref.load %a[%i] : memref<3xi8>
  return %x, %i : i8, index
}
func.func @wrong(%a: memref<3xi8>, %i: index) -> (i8, index) {
  %x = arith.constant 9 : i8
  return %x, %i : i8, index
}
"""


@pytest.fixture(scope="module", params=["apple-m4", "cortex-m55"])
def program(request):
    return armature.compile(SOURCE, cpu=request.param)


class Tensor:
    """Speaks DLPack and nothing else."""

    def __init__(self, array):
        self.__dlpack__ = array.__dlpack__
        self.__dlpack_device__ = array.__dlpack_device__


def test_memrefs_are_updated_in_place(program):
    a = np.arange(20, dtype=">f4")[::2]
    b = np.arange(10, dtype=np.float32)[::-1]
    c = np.zeros((10, 2), np.float32)
    assert program.run("add", a, Tensor(b), Tensor(c[:, 1])) is None
    np.testing.assert_array_equal(c, np.stack([np.zeros(10), a + b], axis=1))


def test_overlapping_arguments_overlap_in_the_guest(program):
    x = np.arange(5, dtype=np.int32) + 1
    program.run("shift", x[:4], x[1:])
    assert x.tolist() == [1] * 5
    y = np.arange(8, dtype=np.float32)
    program.run("add", y[::2], y[1::2], y[::2])
    assert y.tolist() == [1, 1, 5, 3, 9, 5, 13, 7]
    z = np.arange(10, dtype=np.int32)
    with pytest.raises(ValueError, match="overlaps argument 0"):
        program.run("shift", z[:8:2], z[2::2])


def test_results(program):
    a = np.asfortranarray(np.arange(6).reshape(2, 3).astype(ml_dtypes.bfloat16))
    b = program.run("negate", a)
    assert b.dtype == a.dtype
    np.testing.assert_array_equal(b, -a)
    assert program.run("load", np.array([1, -2, 3], np.int8), 1) == (-2, 1)


def test_arguments_are_checked(program):
    x = np.ones(3, np.float32)
    with pytest.raises(TypeError, match=r"argument 1 has type 3xf64, but memref<\?xf32> is needed"):
        program.run("add", x, x.astype(float), x)
    with pytest.raises(TypeError, match="4xi8, but memref<3xi8>"):
        program.run("load", np.zeros(4, np.int8), 0)
    with pytest.raises(TypeError, match="takes 3 arguments, not 1"):
        program.run("add", x)
    with pytest.raises(TypeError, match="not list"):
        program.run("add", x, x, [1.0])
    with pytest.raises(ValueError, match=r"'0\.5' is not a value of type index"):
        program.run("load", np.zeros(3, np.int8), 0.5)
    with pytest.raises(ValueError, match="there is no entry 'sub'"):
        program.run("sub")
    with pytest.raises(ValueError, match="argument 2, which is read-only"):
        program.run("add", x, x, np.broadcast_to(np.float32(0), 3))


def test_an_immutable_tensor_is_not_written(program):
    x = np.ones(3, np.float32)

    class Immutable(Tensor):
        def __array__(self, dtype=None, copy=None):
            return np.broadcast_to(x, 3)

    with pytest.raises(ValueError, match="read-only"):
        program.run("add", x.copy(), x.copy(), Immutable(x))
    assert x.tolist() == [1, 1, 1]


def test_a_crash_is_an_exception_and_the_program_lives_on(program):
    a = np.array([1, 2, 3], np.int8)
    with pytest.raises(armature.RunError, match="just past the end of argument 0"):
        program.run("load", a, 3)
    assert program.run("load", a, 2) == (3, 2)


def test_check_and_profile_return_data(program):
    assert program.check("add").passed
    report = program.check("load", np.array([1, 2, 3], np.int8), 1, reference="wrong")
    assert not report
    (mismatch,) = next(iter(report.mismatches.values()))
    assert (mismatch.what, mismatch.first_differences) == ("result 0", [([], "2", "9")])

    small, large = (program.profile("add", *program.make_arguments("add", n)) for n in (64, 640))
    assert 0 < small.total.memory < large.total.memory
    assert large.total.instructions == sum(f.instructions for f in large.functions.values())
    assert large.layers[-1].name.startswith("-:3 ")
    assert 0 < large.layers[-1].floor <= large.total.modelled_cycles
    assert large.total.milliseconds == pytest.approx(
        large.total.modelled_cycles / large.gigahertz / 1e6
    )
    pipes = large.total.pipe_cycles
    assert 0 < pipes[large.total.busiest_pipe] == max(pipes.values()) <= large.total.modelled_cycles


def test_repeated_runs_are_quick(program):
    x = np.ones(8, np.float32)
    times = []
    for _ in range(10):
        start = time.perf_counter()
        program.run("add", x, x, x)
        times.append(time.perf_counter() - start)
    assert x[0] == 1024
    assert min(times) < 0.1


def test_every_form_of_source_and_every_thread_gives_the_tools_bytes(tmp_path):
    path = tmp_path / "a b.mlir"
    path.write_text(SOURCE, encoding="utf-8-sig", newline="\r\n")
    module = ir.Module.parse(SOURCE, ir.Context())

    class Foreign:
        class operation:
            get_asm = staticmethod(module.operation.get_asm)

    sources = [SOURCE, SOURCE.encode(), path, str(path), module, Foreign]
    with ThreadPoolExecutor(4) as pool:
        programs = list(pool.map(lambda s: armature.compile(s, "neoverse-v2"), sources))
    command = ["armature", "compile", "-", "--mcpu=neoverse-v2", "-o", "-"]
    assert {p.object for p in programs} == {subprocess.check_output(command, input=SOURCE.encode())}
    assert "fadd" in programs[0].assembly
    assert "armature_negate" in programs[0].header
    assert programs[0].entries["add"].arguments[0].shape == [None]


def test_diagnostics_have_locations():
    with pytest.raises(armature.MLIRError) as raised:
        armature.compile("\n  func.func @f() { return %x : f32 }", "apple-m4")
    (error,) = raised.value.error_diagnostics
    assert (error.line, error.column) == (2, 27)
    assert "-:2:27: error: use of undeclared SSA value" in str(raised.value)
    with pytest.raises(armature.MLIRError, match="apple-m4"):
        armature.compile(SOURCE, "aple-m4")
    with pytest.raises(FileNotFoundError):
        armature.compile("missing.mlir", "apple-m4")
    with pytest.raises(armature.MLIRError, match="the program is empty"):
        armature.compile("module {}", "apple-m4")


def test_only_strict_code_must_round_as_the_reference_does():
    source = """
    func.func @accurate(%x: bf16, %y: bf16) -> bf16 { return %y : bf16 }
    func.func @accurate_reference(%x: bf16, %y: bf16) -> bf16 {
      %sum = arith.addf %x, %y : bf16
      %rest = arith.subf %sum, %x : bf16
      return %rest : bf16
    }"""
    for strict in (False, True):
        program = armature.compile(source, "cortex-m55", strict_fp=strict)
        assert program.check("accurate", 1024.0, 1.0, tolerance=(0, 0)).passed != strict


def test_fast_fp_assumes_finite_values():
    source = (
        "func.func @same(%x: tensor<999xf32>) -> tensor<999xf32> { return %x : tensor<999xf32> }"
    )
    for fast in (False, True):
        program = armature.compile(source, "cortex-a76", fast_fp=fast)
        assert np.isfinite(program.make_arguments("same", data="extreme")[0]).all() == fast
    with pytest.raises(armature.MLIRError, match="exclude each other"):
        armature.compile(source, "cortex-a76", fast_fp=True, strict_fp=True)


def test_missing_tools_name_their_install_command(monkeypatch, tmp_path):
    program = armature.compile(SOURCE, "apple-m4")
    arguments = program.make_arguments("add")
    with monkeypatch.context() as patch:
        patch.setenv("PATH", str(tmp_path))
        with pytest.raises(armature.RunError, match="apt-get install gcc"):
            program.run("add", *arguments)
    monkeypatch.setenv("ARMATURE_QEMU_AARCH64", "true")
    with pytest.raises(armature.RunError, match=r"'true', which is not QEMU 10\.1 or later"):
        program.run("add", *arguments)


def test_import_is_quick():
    before = os.times()
    subprocess.run([sys.executable, "-c", "import armature"], check=True)
    after = os.times()
    assert sum(after[2:4]) - sum(before[2:4]) < 0.3


def test_prefix_names_the_entries():
    source = "func.func @f(%a: tensor<2xi32>) -> tensor<2xi32> { return %a : tensor<2xi32> }"
    program = armature.compile(source, "cortex-m55", prefix="kws_")
    assert program.entries["f"].symbol == "kws_f"
    assert "int32_t kws_f(" in program.header
    assert program.run("f", np.array([3, 4], np.int32)).tolist() == [3, 4]
    assert program.check("f")
    with pytest.raises(armature.MLIRError, match="'a-b' must be a C identifier"):
        armature.compile(source, "cortex-m55", prefix="a-b")


def test_the_workspace_follows_the_sizes_until_they_overflow():
    program = armature.compile(
        """
        func.func @f(%m: index, %n: index) -> tensor<f32> {
          %empty = tensor.empty(%m, %n) : tensor<?x?xf32>
          %one = arith.constant 1.0 : f32
          %ones = linalg.fill ins(%one : f32) outs(%empty : tensor<?x?xf32>) -> tensor<?x?xf32>
          %zero = arith.constant dense<0.0> : tensor<f32>
          %c0 = arith.constant 0 : index
          %b = tensor.insert %one into %ones[%c0, %c0] : tensor<?x?xf32>
          %sum = linalg.reduce { arith.addf }
              ins(%b : tensor<?x?xf32>) outs(%zero : tensor<f32>) dimensions = [0, 1]
          return %sum : tensor<f32>
        }
        """,
        "neoverse-v2",
    )
    assert program.run("f", 3, 5) == 15
    entry = program.entries["f"]
    assert entry.has_dynamic_workspace and entry.size_symbol == "armature_f_workspace_bytes"
    assert program.workspace_bytes("f", 1024, 8) == entry.workspace_bytes + 4 * 1024 * 8
    with pytest.raises(armature.RunError, match="no room for a buffer"):
        program.run("f", 2**50, 1)
    for sizes in [(2**62 + 1, 1), (2**32, 2**32), (2**62 - 1, 1)]:
        with pytest.raises(armature.RunError, match="workspace whose size overflows"):
            program.run("f", *sizes)


STEP = """
func.func @step(%x: tensor<?x4xi32>, %sums: tensor<?x4xi32>) -> (tensor<?x4xi32>, tensor<?x4xi32>)
    attributes {armature.shapes = "Nx4,Nx4"} {
  %next = arith.addi %x, %sums : tensor<?x4xi32>
  return %sums, %next : tensor<?x4xi32>, tensor<?x4xi32>
}
"""


@pytest.mark.parametrize(
    "options",
    [{"state": "1:1"}, {"state": {1: 1}, "sizes": {"N": 3}, "optimize": "memory"}],
)
def test_state_is_updated_in_place(options):
    program = armature.compile(STEP, "cortex-m55", **options)
    x, sums = np.arange(12, dtype=np.int32).reshape(3, 4), np.zeros((4, 3), np.int32).T
    for count in range(3):
        assert (program.run("step", x, sums) == count * x).all()
        assert (sums == (count + 1) * x).all()
    assert program.check("step")
    assert program.entries["step"].arguments[1].state_partner == 1
    sums.flags.writeable = False
    with pytest.raises(ValueError, match="argument 1, which is read-only"):
        program.run("step", x, sums)


def test_sizes_and_memory():
    program = armature.compile(STEP, "apple-m4", sizes=5, optimize="memory")
    entry = program.entries["step"]
    assert entry.results[1].shape == [5, 4] and not entry.size_symbol
    assert f"OUTPUT1_OFFSET {entry.results[1].workspace_offset}\n" in program.header
    assert program.check("step", vector_bits=None)
    with pytest.raises(ValueError, match="optimize must be"):
        armature.compile(STEP, "apple-m4", optimize="size")
    with pytest.raises(armature.MLIRError, match="2 arguments and 2 results"):
        armature.compile(STEP, "apple-m4", state={2: 0})
