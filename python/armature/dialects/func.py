"""Builders for the func dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Callable, Sequence
from typing import Any

from .. import ir
from . import _func_ops, _ods
from ._func_ops import *


class FuncOp(_func_ops.FuncOp):
    """A function. It is a declaration until `add_entry_block` gives it a body."""

    def __init__(
        self,
        name: str,
        type: ir.FunctionType | tuple[Sequence[ir.Type], Sequence[ir.Type]],
        *,
        visibility: str | None = None,
        loc: ir.Location | None = None,
        ip: ir.InsertionPoint | None = None,
    ) -> None:
        if isinstance(type, tuple):
            type = ir.FunctionType.get(*type, context=_ods.find_context(loc, ip))
        super().__init__(name, type, sym_visibility=visibility, loc=loc, ip=ip)

    @property
    def type(self) -> ir.FunctionType:
        return ir.FunctionType(ir.TypeAttr(self.attributes["function_type"]).value)

    @property
    def entry_block(self) -> ir.Block:
        return self.body.blocks[0]

    @property
    def arguments(self) -> list[ir.Value]:
        return self.entry_block.arguments

    def add_entry_block(self) -> ir.Block:
        if self.body.blocks:
            raise ValueError("the function has a body already")
        return ir.Block.create_at_start(self.body, self.type.inputs)

    @classmethod
    def from_py_func(
        cls, *inputs: ir.Type, name: str | None = None
    ) -> Callable[[Callable[..., Any]], "FuncOp"]:
        """A decorator: the Python function builds the body, and returns the results."""

        def build(body: Callable[..., Any]) -> FuncOp:
            function = cls(name or body.__name__, (inputs, []))
            with ir.InsertionPoint(function.add_entry_block()):
                results = _ods.to_values(body(*function.arguments))
                _func_ops.ReturnOp(results)
            signature = ir.FunctionType.get(inputs, [result.type for result in results])
            function.attributes["function_type"] = ir.TypeAttr.get(signature)
            return function

        return build


func = FuncOp
