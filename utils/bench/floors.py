"""The least that a kernel could cost: its multiplies, with the lanes that its shape leaves empty,
and its unavoidable loads and stores."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from itertools import takewhile
from math import ceil

from .measure import MVE, SME
from .nests import BYTES, Nest

STREAMING_BYTES = 64
VECTOR_BYTES = 16


def memory_floor(cpu: str, loaded: float, stored: float) -> float:
    if cpu == SME:  # Four vectors an instruction.
        return (loaded + stored) / (4 * STREAMING_BYTES)
    if cpu == MVE:  # One unit, which takes two cycles for a vector.
        return 2 * (loaded + stored) / VECTOR_BYTES
    return max((loaded + stored) / 3, stored / 2) / VECTOR_BYTES  # Three pipes; two can store.


def combine(cpu: str, arithmetic: float, memory: float) -> float:
    """Instructions add up, where the cycles of two units overlap."""
    return arithmetic + memory if cpu == SME else max(arithmetic, memory)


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


def _arithmetic_floor(nest: Nest, cpu: str) -> float:
    narrow, wide = BYTES[nest.factor], BYTES[nest.accumulator]
    per_channel = _is_per_channel(nest)
    if cpu == SME:
        if per_channel:  # Four vectors an instruction.
            return _lanewise_steps(nest, STREAMING_BYTES // wide) / 4
        wide = max(wide, 4)
        lanes, depth = STREAMING_BYTES // wide, wide // narrow
        # Four outer products need at least one load. Array ops take four vectors.
        return min(1.25 * _tile_steps(nest, lanes, depth), _lanewise_steps(nest, lanes, depth) / 4)
    if cpu == MVE:
        steps = _lanewise_steps(nest, VECTOR_BYTES // wide)
        if nest.factor.startswith("i") and not per_channel:
            steps = min(steps, _lanewise_steps(nest, 1, VECTOR_BYTES // narrow))
        return 2 * steps
    has_dot = nest.factor in ("i8", "bf16") and not per_channel
    steps = _lanewise_steps(nest, VECTOR_BYTES // wide, wide // narrow if has_dot else 1)
    if has_dot:
        steps = min(steps, _tile_steps(nest, 2, 8 // narrow))
    # Two of the four pipes multiply integers outside a dot product.
    halved = nest.factor.startswith("i") and not has_dot and not nest.is_pooling
    return steps / (2 if halved else 4)


def za_row_floor(size: int) -> int:
    """Counts instructions that take `size` contiguous bytes from rows of tiles to memory, or back.

    One row is one instruction, and up to four neighbouring rows are a move and an access.
    """
    fours, rest = divmod(ceil(size / STREAMING_BYTES), 4)
    return 2 * fours + min(rest, 2)


def _output_floor(nest: Nest) -> float:
    """Counts instructions that take the output from ZA to memory, or back."""
    owner = nest.rhs if nest.out[-1] in nest.loops(nest.rhs) else nest.lhs
    other = nest.loops(nest.lhs if owner is nest.rhs else nest.rhs)
    row = nest.count(set(takewhile(lambda loop: loop not in other, reversed(nest.out))))
    rows = nest.count(nest.loops(nest.out)) / row
    return rows * za_row_floor(row * max(BYTES[nest.accumulator], 4))


def floor(nest: Nest, cpu: str) -> float:
    lhs, rhs, out = (nest.touched(indices) * BYTES[element] for indices, element in nest.operands)
    if cpu == SME and not _is_per_channel(nest):
        ends = _output_floor(nest) * (1 + (nest.form != "constant"))
        return _arithmetic_floor(nest, cpu) + memory_floor(cpu, lhs + rhs, 0) + ends
    loaded = lhs + rhs * (not nest.is_pooling) + out * (nest.form != "constant")
    return combine(cpu, _arithmetic_floor(nest, cpu), memory_floor(cpu, loaded, out))
