# One op, with what its kernel takes in: padding, weights, zero points and an epilogue. It is
# either large, or small and forced through every kernel that claims it.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import itertools
import math
import re
from collections.abc import Mapping

import nests
from epilogues import add_epilogue, merge_channels, transpose
from graph import Array
from nests import Nest
from products import add_product, get_dims
from program import (
    BATCH,
    FAMILIES_OF_CPUS,
    Choices,
    Program,
    has_scalable_vectors,
    has_sme,
    locate,
    pick_mode,
    pick_target,
)
from swept import SweptBuffers, SweptTensors

# The types of the operands and of their sum.
Types = tuple[str, str, str]
COMMON_TYPES = [("f32", "f32", "f32"), ("i8", "i8", "i32")]
OTHER_TYPES = [
    *[(x, x, "f32") for x in ("f16", "bf16")],
    *[(x, x, x) for x in ("f16", "bf16", "f64", "i32")],
    *[("i16", "i16", "i32"), ("i16", "i16", "i64"), ("i8", "i8", "i16")],
]
RARE_TYPES = [
    *[(x, x, x) for x in ("i8", "i16", "i64")],
    *[("i8", "i16", "i32"), ("i16", "i8", "i32"), ("i16", "i8", "i48"), ("i32", "i32", "i64")],
    *[("f32", "i8", "f32"), ("i8", "i8", "f32"), ("f32", "f16", "f32"), ("bf16", "f32", "f32")],
]
TYPES = COMMON_TYPES * 14 + OTHER_TYPES * 3 + RARE_TYPES
WEIGHTS = ("argument", "constant", "quantised")
# Longer sums of extreme data are nearly all NaN.
SHORT_SUM = 32
# An attribute without meaning, in whose place a kernel is named.
MARK = "unforced"


def mark(op: str) -> str:
    head = op[: op.index(" ins(")]
    return (
        op.replace("{", f"{{{MARK}, ", 1) if "{" in head else op.replace(head, f"{head} {{{MARK}}}")
    )


def pick_options(choose: Choices, cpu: str, target: list[str]) -> list[str]:
    """Flags that lead to other kernels and other blocks."""
    wished, choose = choose.wish("stack", 0), choose.shared("options")
    stack = wished or (choose.pick([16, 32, 64, 128]) << 10) * choose.chance(0.1)
    options = []
    if has_scalable_vectors(cpu):
        sve, streaming = re.findall(r"\d+", target[-1])
        options += [f"--sve-vector-bits={sve}"] * (not cpu.startswith("apple"))
        options += ["--dormant-za", f"--streaming-vector-bits={streaming}"] * has_sme(target)
    return [f"--stack-limit={stack}"] * bool(stack) + [x for x in options if choose.chance(0.1)]


def get_tolerance(choose: Choices, text: str, result: Array, depth: int) -> list[str]:
    if result.exact:
        return ["--data=extreme", "--tolerance=0"]
    scale = 256 if "itofp" in text else 1
    # A narrow product may fuse with the addition after it, which skips a rounding.
    if result.element in ("f16", "bf16") or re.search(r"mulf .*f16\n.*(add|sub)f", text):
        return []
    if depth <= SHORT_SUM and scale == 1 and "arith.mulf" not in text and choose.chance(0.5):
        # A kernel that multiplies padding by zero makes NaN of a neighbour's infinity.
        return ["--data=extreme", "--tolerance=1e-4,0.02"]
    # A clamp or a cancellation can leave only results far smaller than their terms.
    bound = 2e-6 * scale * depth**0.75
    return [f"--tolerance=1e-4,1e{math.ceil(math.log10(bound))}"]


def write_program(
    choose: Choices,
    target: tuple[str, list[str]],
    nest: Nest,
    types: Types,
    weights: str,
    forces: bool,
) -> Program:
    cpu, flags = target
    strict, on_memrefs = choose.chance(0.07), choose.wish("on memrefs", choose.chance(0.3))
    g = (SweptBuffers if on_memrefs else SweptTensors)(choose, types[-1], strict, list(nest.sweeps))
    g.attributes = pick_mode(choose, flags) * on_memrefs

    if len(nest.operands) == 2 and len(nest.operands[0]) == len(nest.operands[1]):
        order = [d for d in get_dims(nest)[1] if isinstance(d, int)]
        result = transpose(g, g.argument(nest.shape(nest.operands[0]), types[0]), order)
    else:
        result = add_product(g, nest, types, weights)
        g.text.lines[-1] = mark(g.text.lines[-1])
    has_groups = len(result.shape) == 5 and nests.is_static(result.shape)
    if isinstance(g, SweptTensors) and has_groups and choose.chance(0.5):
        result = merge_channels(g, result)
    for _ in choose.steps(0, 2):
        result = add_epilogue(g, result)
    g.values.append(result)

    def force(plans: Mapping[str, str]) -> str:
        functions = (
            g.function(f'"{kernel}"').replace(MARK, f"armature.kernel = {plan}")
            for kernel, plan in plans.items()
        )
        return g.module(g.function("main") + "".join(functions))

    text = force({})
    flags = [*flags, *pick_options(choose, cpu, flags), *["--strict-fp"] * strict]
    flags += get_tolerance(choose, text, result, nest.depth()) + nest.get_size_flags()
    return Program(text, flags, force=force if forces else None)


def generate_large(choose: Choices) -> Program:
    target, nest = pick_target(choose, favours_sme=True), choose.pick(nests.NESTS)(choose)
    if choose.chance(0.3):
        share = choose.pick([0.3, 1])
        nest.sweeps = {loop: [n] for loop, n in nest.sizes.items() if choose.chance(share)}
    weights = choose.pick(["argument", "constant", *WEIGHTS])
    return write_program(choose, target, nest, choose.pick(TYPES), weights, forces=False)


SMALL_CASES = Choices("small cases").shuffled(
    itertools.product(nests.SMALL_OPS, COMMON_TYPES * 3 + OTHER_TYPES, WEIGHTS)
)


def generate_small(choose: Choices) -> Program:
    """The seeds count through every op, type, kind of weights and family of CPU."""
    batch, place = locate(choose.number)
    turn, family = divmod(batch, len(FAMILIES_OF_CPUS))
    op, types, weights = SMALL_CASES[(turn * BATCH + place) % len(SMALL_CASES)]
    types = choose.pick(RARE_TYPES) if choose.chance(0.08) else types
    nest = nests.make_small(choose, op, sweeps_weights=weights == "argument")
    return write_program(
        choose,
        pick_target(choose, family=FAMILIES_OF_CPUS[family]),
        nest,
        types,
        weights,
        forces=True,
    )
