"""The fewest cycles that a kernel could take: those of its multiplies, with the lanes that its
shape leaves empty, or those of its unavoidable loads and stores."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from math import ceil

from .measure import MVE, SME, SVE
from .nests import BYTES, Nest

STREAMING_BYTES = 64
VECTOR_BYTES = 16

SME_VISIT = 138
"""The cycles to enter streaming mode, for data to reach the SME unit, and for a result to return."""


def core_floor(cpu: str, instructions: float, loaded: float, stored: float) -> float:
    """Takes the instructions of arithmetic, and the bytes that move. The two overlap."""
    if cpu == MVE:  # One unit for each, which takes two cycles for a vector.
        return 2 * max(instructions, (loaded + stored) / VECTOR_BYTES)
    # Four pipes compute. Three reach memory, of which two can store; Apple's are separate.
    accessed = loaded + stored * (cpu == SVE)
    return max(instructions / 4, accessed / 3 / VECTOR_BYTES, stored / 2 / VECTOR_BYTES)


def sme_floor(arithmetic: float, loaded: float, stored: float) -> float:
    """Takes the cycles of arithmetic. In a cycle the unit loads four vectors, and stores one."""
    return SME_VISIT + max(arithmetic, loaded / 4 / STREAMING_BYTES, stored / STREAMING_BYTES)


def _lanewise_steps(nest: Nest, lanes: int, depth: int = 1) -> float:
    """Counts instructions that fill `lanes` accumulators, with `depth` products for each."""
    outputs, reduced = nest.loops(nest.out), set(nest.sizes) - nest.loops(nest.out)
    all_outputs, k = nest.count(outputs), nest.count(reduced)
    if nest.loops(nest.rhs) & outputs <= nest.loops(nest.lhs):
        along = [nest.count({nest.out[-1]})]
    else:
        along = [nest.count(outputs - nest.loops(other)) for other in (nest.lhs, nest.rhs)]
    across = min(all_outputs / n * ceil(n / lanes) for n in along) * ceil(k / depth)
    is_dot = bool(reduced & set(nest.lhs) & set(nest.rhs))
    return min(across, all_outputs * ceil(k / (lanes * depth))) if is_dot else across


def _tile_steps(nest: Nest, side: int, depth: int) -> float:
    """Counts instructions that update a square of accumulators."""
    outputs = nest.loops(nest.out)
    m, n = (nest.count(outputs - nest.loops(other)) for other in (nest.rhs, nest.lhs))
    k = nest.count(set(nest.sizes) - outputs)
    return nest.count(outputs) / (m * n) * ceil(m / side) * ceil(n / side) * ceil(k / depth)


def _is_per_channel(nest: Nest) -> bool:
    """Depthwise ops and pools have no run of products to sum within a lane."""
    return not set(nest.lhs) & set(nest.rhs) - set(nest.out)


def _core_instructions(nest: Nest, cpu: str) -> float:
    narrow, wide = BYTES[nest.factor], BYTES[nest.accumulator]
    per_channel = _is_per_channel(nest)
    if cpu == MVE:
        steps = _lanewise_steps(nest, VECTOR_BYTES // wide)
        if nest.factor.startswith("i") and not per_channel:
            steps = min(steps, _lanewise_steps(nest, 1, VECTOR_BYTES // narrow))
        return steps
    # Apple's matrix instructions are no faster than SDOT, and those for bf16 than f32's FMLA.
    has_dot = nest.factor in (("i8", "bf16") if cpu == SVE else ("i8",)) and not per_channel
    steps = _lanewise_steps(nest, VECTOR_BYTES // wide, wide // narrow if has_dot else 1)
    if cpu == SME:
        return steps
    if has_dot:
        steps = min(steps, _tile_steps(nest, 2, 8 // narrow))
    # Two of the V2's four pipes multiply integers outside a dot product.
    halved = nest.factor.startswith("i") and not has_dot and not nest.is_pooling
    return steps * (2 if halved else 1)


def _sme_cycles(nest: Nest) -> float:
    narrow = BYTES[nest.factor]
    if _is_per_channel(nest):
        # Half a cycle for a vector into ZA. A maximum takes one, or three for floats.
        is_maximum = "max" in nest.op
        cycles = 0.5 if not is_maximum else 1 if nest.factor.startswith("i") else 3
        return cycles * _lanewise_steps(nest, STREAMING_BYTES // narrow)
    wide = max(BYTES[nest.accumulator], 4)
    lanes, depth = STREAMING_BYTES // wide, wide // narrow
    # An outer product takes one cycle, or two if it widens.
    outer = _tile_steps(nest, lanes, depth) * (1 if depth == 1 else 2)
    return min(outer, 0.5 * _lanewise_steps(nest, lanes, depth))


def floor(nest: Nest, cpu: str) -> float:
    lhs, rhs, out = (nest.touched(indices) * BYTES[element] for indices, element in nest.operands)
    loaded = lhs + rhs * (not nest.is_pooling) + out * (nest.form != "constant")
    on_core = core_floor(cpu, _core_instructions(nest, cpu), loaded, out)
    return min(on_core, sme_floor(_sme_cycles(nest), loaded, out)) if cpu == SME else on_core
