# The other families' contractions, cut into tiles, with their neighbours fused into the loops.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from dataclasses import replace

import graph_programs
import kernel_programs
import layer_programs
import tosa_programs
from program import Choices, Program
from stock import get_target_options

SOURCES = [
    *[kernel_programs.generate_large, layer_programs.generate] * 2,
    *[graph_programs.generate_on_tensors, tosa_programs.generate],
]


def generate(choose: Choices) -> Program:
    program = choose.pick(SOURCES)(choose)
    # The first two dimensions of most ops are not reduced, and so can always be cut.
    sizes = [choose.pick([0, 1, 2, 3, 4, 6, 8, 16]) for _ in range(choose.pick([2, 2, 2, 3, 4, 7]))]
    fusion = choose.pick(["", "producers", "producers", "consumers", "producers consumers"])
    passes = [
        f"--armature-set-target={get_target_options(program)}",
        "--armature-input",
        "--armature-plan",
        f"--armature-tile-contractions=sizes={','.join(map(str, sizes))} {fusion}",
    ]
    return replace(program, passes=passes, force=None)
