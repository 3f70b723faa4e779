"""Builds linalg's named ops, whose bodies only their parsers can write."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Mapping, Sequence
from typing import Any

from .. import ir
from . import _ods


def build(
    name: str,
    inputs: Sequence[_ods.ValueLike],
    outputs: Sequence[_ods.ValueLike],
    attributes: Mapping[str, tuple[Any, str | Mapping[str, str]]],
    loc: ir.Location | None,
    ip: ir.InsertionPoint | None,
) -> ir.Operation:
    read, written = _ods.to_values(inputs), _ods.to_values(outputs)
    with _ods.find_context(loc, ip):
        given = {key: _ods.to_attribute(*each) for key, each in attributes.items()}
    given = {key: value for key, value in given.items() if value is not None}

    def spell(keyword: str, values: list[ir.Value], first: int) -> str:
        names = ", ".join(f"%{first + i}" for i in range(len(values)))
        types = ", ".join(str(value.type) for value in values)
        return f"{keyword}({names} : {types})" if values else ""

    operands = spell("ins", read, 0) + " " + spell("outs", written, len(read))
    if name in ("linalg.transpose", "linalg.broadcast"):
        ((key, dimensions),) = given.items()
        listed = str(dimensions).partition(":")[2].rstrip(">")
        text = f"{name} {operands} {key} = [{listed}]"
    else:
        leading = [f"{key} = {given.pop(key)}" for key in ("kind", "indexing_maps") if key in given]
        dictionary = ", ".join(f"{key} = {value}" for key, value in given.items())
        tensors = [str(v.type) for v in written if isinstance(v.type, ir.RankedTensorType)]
        results = f"-> {', '.join(tensors)}" if tensors else ""
        text = f"{name} {' '.join(leading)} {{{dictionary}}} {operands} {results}"
    return ir.Operation.create_from_assembly(text, read + written, loc, ip)
