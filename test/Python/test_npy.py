# RUN: %{pytest} %s
"""`armature run` reads and writes what NumPy does, and refuses broken files."""

import io
import subprocess

import ml_dtypes
import numpy as np
import pytest

TYPES = {
    "i1": np.bool_,
    "i8": np.int8,
    "ui16": ">u2",
    "i64": np.int64,
    "f16": np.float16,
    "bf16": ml_dtypes.bfloat16,
    "f32": ">f4",
    "f64": np.float64,
    "complex<f32>": ">c8",
}


def run(folder, types, files):
    signature = ", ".join(f"%a{i}: memref<?x?x?x{name}>" for i, name in enumerate(types))
    for i, contents in enumerate(files):
        (folder / f"-ä {i}.npy").write_bytes(contents)
    inputs = [f"--input=-ä {i}.npy" for i in range(len(files))]
    return subprocess.run(
        ["armature", "run", "-", "--mcpu=neoverse-v2", "--output=new/out", *inputs],
        input=f"func.func @f({signature}) {{ return }}",
        cwd=folder,
        capture_output=True,
        text=True,
    )


def encode(array, version=None):
    file = io.BytesIO()
    np.lib.format.write_array(file, array, version)
    return file.getvalue()


def test_every_type_order_and_version_comes_back(tmp_path):
    values = np.arange(24).reshape(2, 3, 4) % 7
    arrays = [values.astype(dtype, order="CF"[i % 2]) for i, dtype in enumerate(TYPES.values())]
    arrays[-1] = np.asfortranarray(arrays[-1] * (1 + 2j)).astype(">c8")
    arrays[3] = arrays[3][:, :0]
    done = run(tmp_path, TYPES, [encode(a, (i % 3 + 1, 0)) for i, a in enumerate(arrays)])
    assert done.returncode == 0, done.stderr
    for i, array in enumerate(arrays):
        written = np.load(tmp_path / "new" / "out" / f"argument{i}.npy")
        np.testing.assert_array_equal(written.view(array.dtype.newbyteorder("<")), array)


GOOD = encode(np.zeros((2, 3, 4), np.float32))


@pytest.mark.parametrize(
    ("contents", "message"),
    [
        (b"1, 2, 3\n", "not an .npy file"),
        (b"PK\x03\x04", "such as an .npz file"),
        (GOOD[:40], "ends inside its header"),
        (GOOD[:-1], "describes 96 bytes of data, but 95 follow"),
        (GOOD.replace(b"(2, 3, 4), }" + b" " * 15, b"(4294967296, 4294967296, 1)"), "malformed"),
        (GOOD.replace(b"(2, 3, 4), }" + b" " * 16, b"(4294967296, 4294967296, 1)}"), "96 follow"),
        (encode(np.zeros((1, 1, 1), object)), "'|O' is not supported"),
        (encode(np.zeros((1, 1, 1), "f4,i4")), "structured arrays"),
        (encode(np.zeros((2, 3, 4))), "has type 2x3x4xf64, but memref<?x?x?xf32> is needed"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_by_name(tmp_path, contents, message):
    done = run(tmp_path, ["f32"], [contents])
    assert done.returncode == 1
    assert "error: argument 0, '-ä 0.npy': " in done.stderr
    assert message in done.stderr
    assert not (tmp_path / "new").exists()
