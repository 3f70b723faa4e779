# Compiles a program with the plugin and LLVM's own tools, as docs/embedding.md describes.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import shutil
import zlib
from pathlib import Path

from program import Program

# What follows `mlir-translate`.
ROUTES = ["llc -O0", "llc -O1", "llc -O2", "llc -O3", "opt -O2 | llc -O2", "opt -O3 | llc -O3"]
# The options of `armature-set-target`, by the flags of `armature` that mean the same.
OPTIONS = {
    "--mcpu": "cpu",
    "--mattr": "features",
    "--mtriple": "triple",
    "--sve-vector-bits": "sve-vector-bits",
    "--streaming-vector-bits": "streaming-vector-bits",
    "--strict-fp": "strict-fp",
    "--fast-fp": "fast-fp",
    "--stack-limit": "stack-limit",
    "--state": "state",
    "--optimize=memory": "optimize-memory",
}


def get_target_options(program: Program) -> str:
    flags = ((flag, "") if flag in OPTIONS else flag.partition("=")[::2] for flag in program.flags)
    return " ".join(f"{OPTIONS[name]}={v or 'true'}" for name, v in flags if name in OPTIONS)


def get_commands(program: Program, file: str) -> list[list[str]]:
    """A pipeline that fails unless the program is right, on a route that its flags pick."""
    options = get_target_options(program)
    plugin = Path(shutil.which("armature") or "").parent.parent / "lib/libArmaturePlugin.so"
    route = ROUTES[zlib.crc32(" ".join(program.flags).encode()) % len(ROUTES)]
    tools = [tool.split() for tool in route.split("|")]
    tools[-1] += ["-filetype=obj"]
    return [
        [
            "mlir-opt",
            file,
            f"--load-dialect-plugin={plugin}",
            "--pass-pipeline=builtin.module("
            f"armature-set-target{{{options} remarks=true}},armature-pipeline,armature-detach)",
        ],
        ["mlir-translate", "--mlir-to-llvmir"],
        *tools,
        ["armature", "run", "--check", *program.flags, "--object=-", file],
    ]
