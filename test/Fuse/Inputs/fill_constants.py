# Prints a program in which each `dense<LOW..HIGH>` holds random numbers from that range.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import sys
from pathlib import Path

import numpy as np

random = np.random.default_rng(1)


def fill(match):
    low, high, type, sizes, element = match.groups()
    shape = list(map(int, sizes.split("x")))
    if element == "i8":
        numbers = random.integers(int(low), int(high) + 1, shape).astype("u1")
    else:
        numbers = random.uniform(float(low), float(high), shape).astype(f"f{int(element[1:]) // 8}")
    return f'dense<"0x{numbers.tobytes().hex()}"> : {type}'


PLACEHOLDER = r"dense<(-?\d+)\.\.(\d+)> : (tensor<([\dx]+)x(\w+)>)"
print(re.sub(PLACEHOLDER, fill, Path(sys.argv[1]).read_text()))
