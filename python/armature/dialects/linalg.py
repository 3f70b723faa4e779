"""Builders for the linalg dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Sequence

from .. import ir
from . import _linalg_ops, _ods
from ._linalg_ops import *


class GenericOp(_linalg_ops.GenericOp):
    """A loop nest. Maps are text, such as "(i, j) -> (j)". End `body` with a yield."""

    def __init__(
        self,
        inputs: Sequence[_ods.ValueLike],
        outputs: Sequence[_ods.ValueLike],
        indexing_maps: Sequence[str | ir.Attribute],
        iterator_types: Sequence[str],
        *,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        written = [value.type for value in _ods.to_values(outputs)]
        tensors = [each for each in written if isinstance(each, ir.RankedTensorType)]
        super().__init__(tensors, inputs, outputs, indexing_maps, iterator_types, loc=loc, ip=ip)
        elements = [
            each.element_type if isinstance(each, ir.ShapedType) else each
            for each in (operand.type for operand in self.operands)
        ]
        ir.Block.create_at_start(self.regions[0], elements)

    @property
    def body(self) -> ir.Block:
        return self.regions[0].blocks[0]


generic = GenericOp
