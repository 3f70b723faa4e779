"""What the generated op classes share."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import importlib
import importlib.util
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Literal, TypeAlias

from .. import ir

ValueLike: TypeAlias = ir.Value | ir.Operation
"""A value, or an op with one result."""

Arity: TypeAlias = Literal["one", "optional", "many"]

_SEGMENTS = "operandSegmentSizes"
_classes: dict[str, type["OpView"]] = {}


def to_value(operand: ValueLike) -> ir.Value:
    if isinstance(operand, ir.Operation):
        return operand.result
    if not isinstance(operand, ir.Value):
        raise TypeError(f"expected a Value, not {type(operand).__name__}")
    return operand


def to_values(operands: ValueLike | Sequence[ValueLike] | None) -> list[ir.Value]:
    if isinstance(operands, ir.Operation):
        return operands.results
    if isinstance(operands, Sequence):
        return [to_value(operand) for operand in operands]
    return [] if operands is None else [to_value(operands)]


def to_list(items: Any) -> list[Any]:
    return [] if items is None else list(items) if isinstance(items, Sequence) else [items]


def to_attribute(value: Any, kind: str | Mapping[str, str] = "") -> ir.Attribute | None:
    """Converts a Python value. `kind` is an enum's spellings, or says what ODS wants."""
    if value is None or isinstance(value, ir.Attribute):
        return value
    if isinstance(kind, Mapping):
        if isinstance(value, list | tuple):
            return ir.Attribute.parse(f"[{', '.join(str(to_attribute(v, kind)) for v in value)}]")
        if value not in kind:
            raise ValueError(f"{value!r} is not one of {list(kind)}")
        return ir.Attribute.parse(kind[value])
    if kind == "unit":
        return ir.UnitAttr.get() if value else None
    if kind == "symbol":
        return ir.FlatSymbolRefAttr.get(value)
    if kind.startswith("array<"):
        items = ", ".join(str(item).lower() for item in value)
        return ir.Attribute.parse(f"{kind}: {items}>" if items else f"{kind}>")
    if kind == "dense":
        return ir.Attribute.parse(f"dense<{list(value)}> : tensor<{len(value)}xi64>")
    if isinstance(value, str):
        return (
            ir.Attribute.parse(f"affine_map<{value}>")
            if kind == "map"
            else ir.StringAttr.get(value)
        )
    if isinstance(value, ir.Type):
        return ir.TypeAttr.get(value)
    if isinstance(value, Sequence):
        items = ", ".join(str(to_attribute(item, kind)) for item in value)
        return ir.Attribute.parse(f"[{items}]")
    if isinstance(value, bool):
        return ir.BoolAttr.get(value)
    if isinstance(value, float) or kind.startswith("f"):
        return ir.FloatAttr.get(ir.Type.parse(kind or "f64"), value)
    return ir.IntegerAttr.get(ir.Type.parse(kind or "i64"), value)


class OpView(ir.Operation):
    """An op, with a constructor and accessors that follow its definition."""

    OPERATION_NAME: ClassVar[str]
    _OPERANDS: ClassVar[tuple[Arity, ...]] = ()
    _HAS_SEGMENTS: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if cls.__module__.startswith(f"{__package__}."):
            _classes[cls.OPERATION_NAME] = cls

    def _build(
        self,
        results: Sequence[ir.Type] | int,
        operands: Sequence[ValueLike | Sequence[ValueLike] | None],
        attributes: Mapping[str, tuple[Any, str | Mapping[str, str]]],
        successors: Sequence[ir.Block],
        regions: int,
        loc: ir.Location | None,
        ip: ir.InsertionPoint | None,
    ) -> None:
        groups = [to_values(operand) for operand in operands]
        for group, arity in zip(groups, self._OPERANDS, strict=True):
            if arity != "many" and len(group) not in (1, arity == "one"):
                raise TypeError(f"{self.OPERATION_NAME} needs one value here, not {len(group)}")
        if self._HAS_SEGMENTS:
            attributes = {**attributes, _SEGMENTS: (list(map(len, groups)), "array<i32")}
        with find_context(loc, ip):
            converted = {name: to_attribute(*given) for name, given in attributes.items()}
        present = {name: value for name, value in converted.items() if value is not None}
        flat = [value for group in groups for value in group]
        op = ir.Operation.create(
            self.OPERATION_NAME, results, flat, present, successors, regions, loc, ip
        )
        ir.Operation.__init__(self, op)

    def _group(self, number: int) -> list[ir.Value]:
        """Returns the values of one of the operands that ODS declares."""
        operands = self.operands
        if self._HAS_SEGMENTS:
            text = str(self.attributes[_SEGMENTS]).partition(":")[2]
            sizes = [int(size) for size in text.rstrip(">").split(",")]
        else:
            fixed = self._OPERANDS.count("one")
            each = (len(operands) - fixed) // max(len(self._OPERANDS) - fixed, 1)
            sizes = [1 if arity == "one" else each for arity in self._OPERANDS]
        start = sum(sizes[:number])
        return operands[start : start + sizes[number]]

    def _attribute(self, name: str) -> ir.Attribute | None:
        if name not in self.attributes:
            return None
        return self.attributes[name]


def find_context(loc: ir.Location | None, ip: ir.InsertionPoint | None) -> ir.Context:
    return loc.context if loc else ip.block.owner.context if ip else ir.Context.get_current()


def view(op: ir.Operation) -> ir.Operation:
    """Returns `op` as an instance of its class, if it has one."""
    module = f"{__package__}.{op.name.partition('.')[0]}"
    if importlib.util.find_spec(module):
        importlib.import_module(module)
    if op.name not in _classes:
        return op
    viewed = _classes[op.name].__new__(_classes[op.name])
    ir.Operation.__init__(viewed, op)
    return viewed
