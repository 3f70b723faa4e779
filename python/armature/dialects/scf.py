"""Builders for the scf dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Iterator, Sequence
from typing import Any

from .. import ir
from . import _ods, _scf_ops, arith
from ._scf_ops import *


class ForOp(_scf_ops.ForOp):
    """A counted loop. Fill `body`, and end it with a yield."""

    def __init__(
        self,
        lower_bound: _ods.ValueLike,
        upper_bound: _ods.ValueLike,
        step: _ods.ValueLike,
        iter_args: Sequence[_ods.ValueLike] = (),
        *,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        carried = [value.type for value in _ods.to_values(iter_args)]
        super().__init__(carried, lower_bound, upper_bound, step, iter_args, loc=loc, ip=ip)
        ir.Block.create_at_start(self.regions[0], [self.operands[0].type, *carried])

    @property
    def body(self) -> ir.Block:
        return self.regions[0].blocks[0]

    @property
    def induction_variable(self) -> ir.Value:
        return self.body.arguments[0]

    @property
    def inner_iter_args(self) -> list[ir.Value]:
        return self.body.arguments[1:]


def for_(
    start: int | _ods.ValueLike,
    stop: int | _ods.ValueLike | None = None,
    step: int | _ods.ValueLike = 1,
    iter_args: Sequence[_ods.ValueLike] = (),
) -> Iterator[Any]:
    """Builds a loop in `for i in scf.for_(n):`, whose body must end with `scf.yield_`.

    With `iter_args`, each step gives the index, the carried values and the loop's results.
    """
    bounds = (0, start, step) if stop is None else (start, stop, step)
    low, high, stride = (
        arith.constant(ir.IndexType.get(), bound) if isinstance(bound, int) else bound
        for bound in bounds
    )
    loop = ForOp(low, high, stride, iter_args)
    with ir.InsertionPoint(loop.body):
        if len(iter_args) == 1:
            yield loop.induction_variable, loop.inner_iter_args[0], loop.result
        elif iter_args:
            yield loop.induction_variable, loop.inner_iter_args, loop.results
        else:
            yield loop.induction_variable


class IfOp(_scf_ops.IfOp):
    """A conditional. Fill its blocks, and end each with a yield."""

    def __init__(
        self,
        condition: _ods.ValueLike,
        results: Sequence[ir.Type] = (),
        *,
        has_else: bool = False,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        super().__init__(results, condition, loc=loc, ip=ip)
        for region in self.regions[: 2 if has_else or results else 1]:
            ir.Block.create_at_start(region)

    @property
    def then_block(self) -> ir.Block:
        return self.regions[0].blocks[0]

    @property
    def else_block(self) -> ir.Block:
        return self.regions[1].blocks[0]


if_ = IfOp
