"""Builders for the arith dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import operator
from typing import Any

from .. import ir
from . import _arith_ops
from ._arith_ops import *


class ConstantOp(_arith_ops.ConstantOp):
    """A constant from a number, which fills a vector or tensor; an array; or an attribute."""

    def __init__(
        self,
        result: ir.Type,
        value: Any,
        *,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        super().__init__(_to_attribute(result, value), loc=loc, ip=ip)


def _to_attribute(wanted: ir.Type, value: Any) -> ir.Attribute:
    if isinstance(value, ir.Attribute):
        return value
    if isinstance(wanted, ir.ShapedType):
        if getattr(value, "ndim", 0):
            return ir.DenseElementsAttr.get(value, wanted)
        return ir.DenseElementsAttr.get_splat(wanted, _to_attribute(wanted.element_type, value))
    if isinstance(wanted, ir.FloatType):
        return ir.FloatAttr.get(wanted, float(value))
    return ir.IntegerAttr.get(wanted, operator.index(value))


def constant(
    result: ir.Type,
    value: Any,
    *,
    loc: ir.Location | None = None,
    ip: ir.InsertionPoint | None = None,
) -> ir.Value:
    """A constant from a number, which fills a vector or tensor; an array; or an attribute."""
    return ConstantOp(result, value, loc=loc, ip=ip).result
