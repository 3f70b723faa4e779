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


def refused(body, message, cpu="apple-m4", before=""):
    program = f"{before}func.func @f(%c: i1) {{\n{body}\nreturn\n}}"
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


def chain(sigil, first, link, length):
    links = (link.replace("LAST", f"{sigil}a{i}") for i in range(length))
    return "".join(f"{sigil}a{i} = {text}\n" for i, text in enumerate([first, *links]))


for length, uses in ((100_000, "LAST"), (60, "LAST, LAST")):
    types = chain("!", "i32", f"tuple<{uses}>", length)
    refused(f"%t = ub.poison : !a{length}", "a type nests more than 1000 deep", before=types)
    for first, link in (("1", f"[{uses}]"), ('loc("x")', f'loc(fused<"why">[{uses}])')):
        aliases = chain("#", first, link, length)
        refused("", "an attribute or location nests more than 1000 deep", before=aliases)

terms = " + ".join(f"d0 floordiv {n}" for n in range(2, 50_000))
dimensions = ", ".join(f"d{n}" for n in range(50_000))
for huge in (
    f"affine_map<(d0) -> ({terms})>",
    f"affine_map<({dimensions}) -> (d0)>",
    f"affine_set<(d0) : ({terms} >= 0)>",
):
    refused("", "more than 1000 terms", before=f"#huge = {huge}\n")

for subscript in (
    terms.replace("d0", "%i"),
    "%i" + "".join(f" * {n} mod {7 * n + 1}" for n in range(2, 40)),
):
    load = f"%m = memref.alloc() : memref<9xi8>\n%x = affine.load %m[{subscript}] : memref<9xi8>"
    refused(f"affine.for %i = 0 to 2 {{\n{load}\n}}", "more than 1000 terms")

chain = "".join(
    f"%i{n + 1} = affine.apply affine_map<(i) -> (i floordiv 3 + i mod {n + 5})>(%i{n})\n"
    for n in range(30)
)
refused(f"affine.for %i0 = 0 to 2 {{\n{chain}}}", "each affine.apply that it uses")

arenas = "".join(f"memref.global @g{n} : memref<1500000000xi8> = uninitialized\n" for n in range(3))
refused("", "4500000000 bytes of data", before=arenas)
