# Prints self-checking functions that convert narrow floats, with results from ml_dtypes and NumPy.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import ml_dtypes
import numpy as np

FORMATS = {
    "f8E4M3FN": ml_dtypes.float8_e4m3fn,
    "f8E5M2": ml_dtypes.float8_e5m2,
    "f8E4M3FNUZ": ml_dtypes.float8_e4m3fnuz,
    "f4E2M1FN": ml_dtypes.float4_e2m1fn,
    "bf16": ml_dtypes.bfloat16,
}


def check(name, op, source, inputs, result, expected):
    """The function counts the elements whose bits differ from those expected, NaNs aside."""
    count = len(inputs)
    print(f"func.func @{name}() -> i32 {{\n%zero = arith.constant 0 : i32")
    bits = {}
    for label, element, values in [("in", source, inputs), ("out", result, expected)]:
        bits[label] = "i4" if element.startswith("f4") else f"i{8 * values.itemsize}"
        words = values.view(f"u{values.itemsize}").tolist()
        print(f"%{label} = arith.constant dense<{words}> : tensor<{count}x{bits[label]}>")
    print(f"""%wrong = affine.for %i = 0 to {count} iter_args(%sum = %zero) -> i32 {{
      %a = tensor.extract %in[%i] : tensor<{count}x{bits["in"]}>
      %b = tensor.extract %out[%i] : tensor<{count}x{bits["out"]}>
      %x = arith.bitcast %a : {bits["in"]} to {source}
      %y = {op} : {source} to {result}
      %z = arith.bitcast %b : {bits["out"]} to {result}
      %c = arith.bitcast %y : {result} to {bits["out"]}
      %differs = arith.cmpi ne, %b, %c : {bits["out"]}
      %got = arith.cmpf ord, %y, %y : {result}
      %wanted = arith.cmpf ord, %z, %z : {result}
      %number = arith.ori %got, %wanted : i1
      %bad = arith.andi %differs, %number : i1
      %one = arith.extui %bad : i1 to i32
      %next = arith.addi %sum, %one : i32
      affine.yield %next : i32
    }}\nreturn %wrong : i32\n}}""")


np.seterr(all="ignore")
for name, dtype in FORMATS.items():
    codes = (
        np.arange(0, 65536, 127, np.uint16)
        if name == "bf16"
        else np.arange(16 if "f4" in name else 256, dtype=np.uint8)
    )
    narrow = codes.view(dtype)
    wide = narrow.astype(np.float32)
    check(f"widen_{name}", "arith.extf %x", name, narrow, "f32", wide)
    # The ties between neighbours, and the numbers next to them.
    ties = (
        (wide.view(np.uint32) + 0x8000).view(np.float32)
        if name == "bf16"
        else (wide[:-1] + wide[1:]) / 2
    )
    probes = np.concatenate(
        [
            wide,
            ties,
            np.nextafter(ties, 0),
            np.nextafter(ties, 2 * ties),
            np.float32([1e9, -np.inf]),
        ]
    )
    check(f"round_{name}", "arith.truncf %x", "f32", probes, name, probes.astype(dtype))

values = np.float32([1 + 2**-11, -1 - 2**-11, 1 + 2**-12, 1e9, -1e-30, 3])
up, top, tiny = 1 + 2**-10, 65504, 2**-24
for mode, rounded in {
    "toward_zero": [1, -1, 1, top, -0.0, 3],
    "upward": [up, -1, up, np.inf, -0.0, 3],
    "downward": [1, -up, 1, top, -tiny, 3],
    "to_nearest_away": [up, -up, 1, np.inf, -0.0, 3],
}.items():
    check(mode, f"arith.truncf %x {mode}", "f32", values, "f16", np.float16(rounded))
