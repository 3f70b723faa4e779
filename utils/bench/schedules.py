"""Transform scripts for upstream MLIR: how someone who knows it would schedule each kernel."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from dataclasses import dataclass

from .kernels import Kernel
from .measure import MVE, SME
from .nests import BYTES, Nest

_SCRIPT = """
!op = !transform.any_op
!loop = !transform.op<"scf.for">
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !op {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    %whole = transform.structured.match interface{LinalgOp} in %function : (!op) -> !op
    STEPS
    %loops = transform.structured.match interface{LoopLikeInterface} in %function : (!op) -> !op
    transform.apply_licm to %loops : !op
    transform.foreach %loops : !op {
    ^bb0(%each: !op):
      transform.loop.hoist_loop_invariant_subsets %each : !op
    }
    LOWER
    transform.yield
  }
  transform.named_sequence @load_rows(%root: !op {transform.readonly}) {
    %function = transform.structured.match ops{["func.func"]} in %root : (!op) -> !op
    ROWS
    transform.yield
  }
}
"""


@dataclass(frozen=True)
class Schedule:
    steps: list[str]
    """Tile and vectorise `%whole`."""
    lowering: list[str]
    """Lower the vector ops, once their accumulators are hoisted."""
    uses_sme: bool = False

    def script(self) -> str:
        rows = _apply("vector.lower_transfer max_transfer_rank = 1", "canonicalization") + _apply(
            *(f"vector.{each}" for each in ("lower_broadcast", "lower_shape_cast")),
            *(f"vector.unroll_{each}_elements" for each in ("from", "to")),
        )
        return (
            _SCRIPT.replace("STEPS", "\n".join(self.steps))
            .replace("LOWER", "\n".join(self.lowering))
            .replace("ROWS", rows)
        )


def _apply(*patterns: str) -> str:
    listed = "\n".join(f"transform.apply_patterns.{pattern}" for pattern in patterns)
    return f"transform.apply_patterns to %function {{\n{listed}\n}} {{apply_cse}} : !op\n"


Tile = int | list[int]
"""A tile's size, which is scalable if it is in a list. 0 leaves a loop whole."""


def _tile(op: str, tiles: list[Tile], sizes: list[int], peels: bool = True) -> str:
    """Tiles `%op` as `%op_tile`, and peels the loops that leave a remainder."""
    tiled = [(tile, size) for tile, size in zip(tiles, sizes, strict=True) if tile]
    loops = [f"%{op}_loop{i}" for i in range(len(tiled))]
    text = (
        f"%{op}_tile, {', '.join(loops)} = transform.structured.tile_using_for %{op} "
        f"tile_sizes {tiles} : (!op) -> (!op{', !loop' * len(loops)})\n"
    )
    for loop, (tile, size) in reversed(list(zip(loops, tiled, strict=True))):
        if peels and (isinstance(tile, list) or size % tile):
            text += f"{loop}_parts:2 = transform.loop.peel {loop} : (!loop) -> (!op, !op)\n"
    return text


def _vectorize(which: str = "interface{LinalgOp}", options: str = "") -> str:
    return (
        _apply("canonicalization")
        + f"%tiles = transform.structured.match {which} in %function : (!op) -> !op\n"
        + f"transform.structured.vectorize %tiles {options} : !op\n"
        + _apply("vector.lower_masked_transfers", "canonicalization")
    )


def _turn_in_za(op: str, element: str) -> str:
    tiles: list[Tile] = [[16 // BYTES[element]]] * 2
    vectorize = f"transform.structured.vectorize %{op}_tile vector_sizes {tiles} : !op\n"
    return _tile(op, tiles, [0, 0], peels=False) + vectorize


_MATMULS = 'ops{["linalg.matmul"]}'
_TO_CONTRACTIONS = _apply(
    "vector.transfer_permutation_patterns", "vector.reduction_to_contract", "vector.sink_ops"
)
_TO_OUTER_PRODUCTS = _apply('vector.lower_contraction lowering_strategy = "outerproduct"')
_SUM_LANES = _apply('vector.lower_multi_reduction lowering_strategy = "innerreduction"')
_TO_ROWS = _apply(
    'vector.lower_multi_reduction lowering_strategy = "innerparallel"',
    *(f"vector.lower_{op}" for op in ("outerproduct", "broadcast", "transpose", "shape_cast")),
)
# A window of one tap is a product of plain matrices, or an elementwise one.
_DROP_UNIT_LOOPS = _apply("linalg.fold_unit_extent_dims_via_slices", "canonicalization")
_FOLD_SLICES = _apply("tensor.fold_tensor_subset_ops_into_vector_transfers", "canonicalization")


def _matmul_on_sme(nest: Nest) -> Schedule:
    """Outer products take columns of the left operand, so it is transposed first."""
    tiles: list[Tile] = [[4], [16]] if nest.sizes["m"] == 1 else [[8], [8]]
    tiles.append(BYTES[nest.accumulator] // BYTES[nest.factor])
    named = "{create_named_contraction}" * (nest.factor == nest.accumulator)
    steps = [
        "%ready = transform.structured.transpose_matmul %whole : (!op) -> !op",
        '%turn = transform.structured.match ops{["linalg.transpose"]} in %function : (!op) -> !op',
        _turn_in_za("turn", nest.factor),
        _tile("ready", tiles, list(nest.sizes.values())),
        _vectorize(_MATMULS, f"vector_sizes {tiles} {named}"),
    ]
    if not named:
        steps += [
            '%sums = transform.structured.match ops{["vector.multi_reduction"]} in %function'
            " : (!op) -> !op",
            '%depth = transform.get_parent_op %sums {op_name = "scf.for"} : (!op) -> !op',
            _TO_CONTRACTIONS.replace("%function", "%depth"),
            _apply("canonicalization"),
        ]
    return Schedule(steps, [_TO_OUTER_PRODUCTS], uses_sme=True)


def _contraction(nest: Nest, cpu: str) -> Schedule:
    """Keeps a block of accumulators in registers while the reduction loops run."""
    lanes = 16 // BYTES[nest.accumulator]
    rows, columns = (2, 2 * lanes) if cpu == MVE else (4, 4 * lanes)
    depth, lowering = 1, [_TO_OUTER_PRODUCTS]
    if cpu != MVE and (matrices := {"i8": "i8mm", "bf16": "bfmmla"}.get(nest.factor)):
        rows, columns, depth = 8, 8, 8 // BYTES[nest.factor]
        lowering = [
            _apply("vector.fold_arith_extension"),
            _apply(f"arm_neon.vector_contract_to_{matrices}"),
        ]
    elif nest.factor == "i8":
        # LLVM selects `vmlava` for the sum of a vector of products.
        rows, columns, depth = 1, 1, 16
        lowering = [_apply('vector.lower_contraction lowering_strategy = "dot"'), _SUM_LANES]
    if nest.sizes.get("m") == 1:
        rows, columns = 1, 16 if cpu == MVE else 64
    sizes = list(nest.sizes.values())

    if nest.op == "matmul" and nest.factor == nest.accumulator:
        steps = [
            _tile("whole", [rows, columns, 1], sizes),
            _vectorize(_MATMULS, "{create_named_contraction}"),
        ]
        return Schedule(steps, [*lowering, _TO_ROWS])

    steps = ["%ready = transform.structured.generalize %whole : (!op) -> !op"]
    if nest.op == "matmul" and depth > 1:
        # Matrix and dot instructions want both factors contiguous in depth.
        steps = [
            "%ready = transform.structured.transpose_matmul %whole <rhs> : (!op) -> !op",
            '%turn = transform.structured.match ops{["linalg.transpose"]} in %function'
            " : (!op) -> !op",
            _tile("turn", [8, 8], sizes[1:]),
        ]
    # A depthwise op has its channels before its taps, and other windows have them last.
    order = "bhwcrs" if nest.op.startswith("depthwise") else "".join(nest.sizes)
    block = {nest.out[-2]: rows, nest.out[-1]: columns}
    tiles: list[Tile] = [block.get(loop, depth if loop == order[-1] else 1) for loop in order]
    steps += [
        _tile("ready", tiles, [nest.sizes[loop] for loop in order]),
        _apply("canonicalization"),
        _DROP_UNIT_LOOPS * (nest.op != "matmul"),
        _vectorize(),
        _TO_CONTRACTIONS * (order != "bhwcrs"),
        _FOLD_SLICES,
    ]
    return Schedule(steps, [*lowering, _TO_ROWS])


def _row_sums(sizes: list[int], lanes: int) -> Schedule:
    """Sums whole vectors of a row lane by lane, and combines the lanes once."""
    whole = sizes[1] - sizes[1] % lanes
    steps = [
        "%rows = transform.structured.generalize %whole : (!op) -> !op",
        _tile("rows", [1, 0], sizes),
        f"%both = transform.structured.split %rows_tile after {whole} {{dimension = 1}} : !op",
        "%most, %rest = transform.split_handle %both : (!op) -> (!op, !op)",
        "%start, %step, %combine, %loop = transform.structured.tile_reduction_using_for %most"
        f" by tile_sizes = [0, {lanes}] : (!op) -> (!op, !op, !op, !op)",
        _vectorize(),
    ]
    return Schedule(steps, [_SUM_LANES, _TO_ROWS])


def choose(kernel: Kernel, cpu: str) -> Schedule:
    """Uses SME where upstream has a lowering to ZA, and otherwise vectors of 128 bits."""
    if nest := kernel.nest:
        is_on_sme = cpu == SME and nest.op == "matmul"
        return _matmul_on_sme(nest) if is_on_sme else _contraction(nest, cpu)
    (sizes, element), (result, _) = kernel.operands[0], kernel.operands[-1]
    lanes = 16 // BYTES[element] * (2 if cpu == MVE else 8)
    if len(result) < len(sizes):
        return _row_sums(sizes, lanes)
    if len(sizes) == 1:
        return Schedule([_tile("whole", [lanes], sizes), _vectorize()], [])
    if cpu == SME:
        tiles: list[Tile] = [[16 // BYTES[element]]] * 2
        steps = [_tile("whole", tiles, result), _vectorize(options=f"vector_sizes {tiles}")]
        return Schedule(steps, [], uses_sme=True)
    shuffles = _apply('vector.lower_transpose lowering_strategy = "shuffle_1d"')
    return Schedule([_tile("whole", [4, 4], result), _vectorize()], [shuffles, _TO_ROWS])
