# Chains of contractions, and those of other families, cut into tiles and fused.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from dataclasses import replace

import graph_programs
import kernel_programs
import layer_programs
import tosa_programs
from graph import TensorGraph
from graph_programs import contract, elementwise, matmul, reduce, window
from program import Choices, Program, is_m_profile, pick_target
from stock import get_target_options


def generate_chain(choose: Choices) -> Program:
    """Windows or products, each of which takes the result of the one before."""
    cpu, flags = pick_target(choose)
    has_windows = choose.chance(0.5)
    dynamic = not is_m_profile(cpu) and not has_windows and choose.chance(0.4)
    g = TensorGraph(choose, [choose.pick(["i32", "i32", "f32"])], False, dynamic)
    ops = [window] * 5 if has_windows else [matmul, matmul, matmul, contract, reduce]
    for _ in choose.steps(2, 4):
        g.values = [choose.pick([*ops, elementwise])(g)]
    return graph_programs.finish(g, flags)


SOURCES = [
    *[generate_chain] * 6,
    *[kernel_programs.generate_large, layer_programs.generate] * 2,
    *[graph_programs.generate_on_tensors, tosa_programs.generate],
]


def generate(choose: Choices) -> Program:
    program = choose.pick(SOURCES)(choose)
    # The first two dimensions of most ops are not reduced, and so can always be cut.
    sizes = [choose.pick([0, 1, 2, 3, 4, 8, 16]) for _ in range(choose.pick([1, 1, 2, 2, 3, 7]))]
    fusion = choose.pick(["", *["producers", "consumers"] * 2, "producers consumers"])
    passes = [
        f"--armature-set-target={get_target_options(program)}",
        "--armature-input",
        "--armature-plan",
        f"--armature-tile-contractions=sizes={','.join(map(str, sizes))} {fusion}",
    ]
    return replace(program, passes=passes, force=None)
