# A program past a limit is refused at its line, within a cap on memory and time.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import re
import resource
import subprocess


def cap():
    # ASan reserves terabytes of addresses.
    if "ASAN_OPTIONS" not in os.environ:
        resource.setrlimit(resource.RLIMIT_AS, (2 << 30, 2 << 30))
        resource.setrlimit(resource.RLIMIT_CPU, (20, 20))


def refused(body, message, cpu="apple-m4"):
    program = f"func.func @f(%c: i1) {{\n{body}\nreturn\n}}"
    command = ["armature", "compile", "-", f"--mcpu={cpu}", "-o", os.devnull]
    done = subprocess.run(command, input=program, capture_output=True, text=True, preexec_fn=cap)
    assert done.returncode == 1, (message, done.returncode)
    assert re.match(rf"<stdin>:\d+:\d+: error: .*{message}", done.stderr), done.stderr[:300]


refused("scf.if %c {\n" * 100_000 + "}" * 100_000, "nest more than 200 deep")
refused("gpu.barrier\n" * 1_000_000, "more than 1000000 ops")
refused(f"%t = tensor.empty() : tensor<{'1x' * 10_000}f32>", "dimensions; the limit is 32")
refused("%v = arith.constant dense<1.0> : vector<1000000000xf32>", "limit for a vector is 4096")
refused("%i = arith.constant 1 : i16000000", "an integer has from 1 to 4096 bits")
refused("%t = arith.constant dense<1.0> : tensor<1000000000xf32>", "a constant has 4000000000")
refused("%t = tensor.empty() : tensor<5x1073741824xi8>", "32-bit index", cpu="cortex-m55")
refused(f"%t = tensor.empty() : tensor<{'4294967296x' * 3}i8>", "64-bit index")
