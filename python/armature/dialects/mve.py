"""Builders for the mve dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Sequence

from .. import ir
from . import _mve_ops, _ods
from ._mve_ops import *


class LoopOp(_mve_ops.LoopOp):
    """A tail-predicated loop over `count` elements. Fill `body`, and end it with a yield."""

    def __init__(
        self,
        count: _ods.ValueLike,
        lanes: int,
        iter_args: Sequence[_ods.ValueLike] = (),
        *,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        carried = [value.type for value in _ods.to_values(iter_args)]
        context = _ods.find_context(loc, ip)
        mask = ir.VectorType.get([lanes], ir.IntegerType.get_signless(1, context))
        super().__init__(carried, count, iter_args, loc=loc, ip=ip)
        ir.Block.create_at_start(self.regions[0], [ir.IndexType.get(context), mask, *carried])

    @property
    def body(self) -> ir.Block:
        return self.regions[0].blocks[0]

    @property
    def offset(self) -> ir.Value:
        return self.body.arguments[0]

    @property
    def mask(self) -> ir.Value:
        return self.body.arguments[1]

    @property
    def inner_iter_args(self) -> list[ir.Value]:
        return self.body.arguments[2:]


loop = LoopOp
