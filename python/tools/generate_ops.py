"""Writes a dialect's Python op classes from its ODS, as `llvm-tblgen --dump-json` gives it."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import ast
import json
import keyword
import re
import subprocess
import textwrap
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from armature import ir

Record = dict[str, Any]

PLACE = ["loc: _ir.Location | None = None", "ip: _ir.InsertionPoint | None = None"]
PREAMBLE = '''"""Generated from ODS by generate_ops.py."""

from collections.abc import Sequence as _Sequence
from typing import Any as _Any
from typing import Literal as _Literal

from .. import ir as _ir
from . import _ods, _structured
'''

# What _ods.to_attribute should make of a Python value, and that value's type.
ATTRIBUTE_KINDS = {
    "UnitAttr": ("unit", "bool"),
    "BoolAttr": ("", "bool"),
    "StringAttr": ("", "str"),
    "FlatSymbolRefAttr": ("symbol", "str"),
    "TypeAttr": ("", "_ir.Type"),
    "AffineMapAttr": ("map", "str"),
    "DenseBoolArrayAttr": ("array<i1", "_Sequence[bool]"),
    "DenseI32ArrayAttr": ("array<i32", "_Sequence[int]"),
    "DenseI64ArrayAttr": ("array<i64", "_Sequence[int]"),
    "DenseIntElementsAttr": ("dense", "_Sequence[int]"),
}


def identifier(name: str) -> str:
    name = name.replace(".", "_")
    return f"{name}_" if keyword.iskeyword(name) or name in ("loc", "ip", "self") else name


@dataclass
class Field:
    """An operand, an attribute or a result."""

    name: str
    annotation: str
    arity: str = "one"
    kind: str | dict[str, str] | None = None  # None for all but attributes

    @property
    def parameter(self) -> str:
        default = " | None = None" if self.arity == "optional" else ""
        return f"{identifier(self.name)}: {self.annotation}{default}"


class Definitions:
    def __init__(self, records: Record) -> None:
        self.records = records

    def get(self, reference: Record) -> Record:
        record: Record = self.records[reference["def"]]
        return self.get(record["constraint"]) if is_a(record, "OpVariable") else record

    def dag(self, op: Record, key: str) -> list[tuple[Record, str]]:
        return [
            (self.get(item), name or f"{key}{i}") for i, (item, name) in enumerate(op[key]["args"])
        ]

    def has_trait(self, op: Record, name: str) -> bool:
        traits = [self.get(trait) for trait in op["traits"]]
        return any(
            trait.get("trait") == name or ("traits" in trait and self.has_trait(trait, name))
            for trait in traits
        )

    def chain(self, attribute: Record) -> list[Record]:
        base = attribute.get("baseAttr")
        return [attribute, *self.chain(self.get(base))] if base else [attribute]

    def enum_spellings(self, attribute: Record) -> dict[str, str] | None:
        for link in self.chain(attribute):
            if is_a(link, "EnumAttr"):
                prefix = f"#{self.get(link['dialect'])['name']}<{link['mnemonic']}"
                pattern = "<{}>>" if "`<`" in link["assemblyFormat"] else " {}>"
                cases = map(self.get, self.get(link["enum"])["enumerants"])
                return {case["str"]: prefix + pattern.format(case["str"]) for case in cases}
            if "enumerants" in link:
                cases = map(self.get, link["enumerants"])
                return {case["str"]: f"{case['value']} : i{link['bitwidth']}" for case in cases}
        return None

    def attribute(self, record: Record, name: str) -> Field:
        storage = (record["storageType"] or "").strip().rpartition("::")[2]
        kind: str | dict[str, str]
        if spellings := self.enum_spellings(record):
            kind, annotation = spellings, f"_Literal{list(spellings)}"
        elif storage in ("IntegerAttr", "FloatAttr"):
            typed = [link for link in self.chain(record) if link.get("valueType")]
            call = self.get(typed[0]["valueType"])["builderCall"] if typed else "64"
            width = "".join(re.findall(r"\d+", call)[:1])
            if storage == "FloatAttr":
                kind, annotation = f"f{width}", "float"
            else:
                sign = "u" if "false" in call else "s" if "true" in call else ""
                kind, annotation = f"{sign}i{width}" if width else "index", "int"
        elif storage == "ArrayAttr":
            element = next(
                (each["elementAttr"] for each in self.chain(record) if "elementAttr" in each), None
            )
            kind = (self.attribute(self.get(element), name).kind or "") if element else ""
            annotation = "_Sequence[_Any]"
        else:
            kind, annotation = ATTRIBUTE_KINDS.get(storage, ("", "_Any"))
        optional = record["isOptional"] or record["defaultValue"]
        return Field(name, f"{annotation} | _ir.Attribute", "optional" if optional else "one", kind)


def is_a(record: Record, base: str) -> bool:
    return base in record["!superclasses"]


def typed_field(record: Record, name: str, annotation: str) -> Field:
    if is_a(record, "Variadic"):
        return Field(name, f"_Sequence[{annotation}]", "many")
    return Field(name, annotation, "optional" if is_a(record, "Optional") else "one")


class Op:
    def __init__(self, definitions: Definitions, record: Record, dialect: str) -> None:
        self.record = record
        self.name = f"{dialect}.{record['opName']}"
        self.class_name = record["!name"].partition("_")[2] or record["!name"]
        self.function_name = identifier(record["opName"])
        self.arguments = [
            definitions.attribute(each, name)
            if is_a(each, "Attr")
            else typed_field(each, name, "_ods.ValueLike")
            for each, name in definitions.dag(record, "arguments")
            if not is_a(each, "Property")
        ]
        self.operands = [each for each in self.arguments if each.kind is None]
        self.attributes = [each for each in self.arguments if each.kind is not None]
        self.results = [
            typed_field(each, name, "_ir.Type") for each, name in definitions.dag(record, "results")
        ]
        self.regions = definitions.dag(record, "regions")
        self.successors = [
            Field(name, "_Sequence[_ir.Block]" if is_a(each, "VariadicSuccessor") else "_ir.Block")
            for each, name in definitions.dag(record, "successors")
        ]
        self.has_segments = definitions.has_trait(record, "AttrSizedOperandSegments")
        self.infers = not self.regions and ir.Operation.infers_results(self.name)
        # Named linalg ops, whose bodies follow from their types.
        self.is_structured = is_a(record, "LinalgStructuredBase_Op") and record["opName"] not in (
            "generic",
            "map",
            "reduce",
        )

    def signature(self) -> tuple[str, str]:
        """Returns the parameters, and the arguments that forward them."""
        if self.is_structured:
            positional, forwarded = (
                ["*ins: _ods.ValueLike", "outs: _Sequence[_ods.ValueLike]"],
                ["*ins", "outs=outs"],
            )
            named = self.attributes
        else:
            fields = [*([] if self.infers else self.results), *self.arguments, *self.successors]
            required = [each for each in fields if each.arity != "optional"]
            named = [each for each in fields if each.arity == "optional"]
            positional = [each.parameter for each in required]
            # Trailing lists, such as a terminator's, may be left out.
            for i in reversed(range(len(required))):
                if required[i].arity != "many":
                    break
                positional[i] += " = ()"
            positional.append("*")
            forwarded = [identifier(each.name) for each in required]
        keywords = [*(identifier(each.name) for each in named), "loc", "ip"]
        return (
            ", ".join([*positional, *(each.parameter for each in named), *PLACE]),
            ", ".join([*forwarded, *(f"{name}={name}" for name in keywords)]),
        )

    def construction(self) -> str:
        attributes = ", ".join(
            f"{each.name!r}: ({identifier(each.name)}, {each.kind!r})" for each in self.attributes
        )
        if self.is_structured:
            built = f"_structured.build({self.name!r}, ins, outs, {{{attributes}}}, loc, ip)"
            return f"_ir.Operation.__init__(self, {built})"

        def flatten(fields: list[Field]) -> str:
            return "[" + ", ".join(f"*_ods.to_list({identifier(f.name)})" for f in fields) + "]"

        results = len(self.results) if self.infers else flatten(self.results)
        operands = ", ".join(identifier(each.name) for each in self.operands)
        return (
            f"self._build({results}, [{operands}], {{{attributes}}}, "
            f"{flatten(self.successors)}, {len(self.regions)}, loc, ip)"
        )

    def accessors(self) -> list[tuple[str, str, str]]:
        """Returns each property's name, type and value."""
        found = []
        for i, operand in enumerate(self.operands):
            annotation, value = {
                "one": ("_ir.Value", "{}[0]"),
                "optional": ("_ir.Value | None", "next(iter({}), None)"),
                "many": ("_Sequence[_ir.Value]", "{}"),
            }[operand.arity]
            found.append((operand.name, annotation, value.format(f"self._group({i})")))
        for each in self.attributes:
            found.append((each.name, "_ir.Attribute | None", f"self._attribute({each.name!r})"))
        if all(result.arity == "one" for result in self.results):
            found += [
                (r.name, "_ir.Value", f"self.results[{i}]") for i, r in enumerate(self.results)
            ]
        found += [
            (name, "_ir.Region", f"self.regions[{i}]") for i, (_, name) in enumerate(self.regions)
        ]
        return [each for each in found if not hasattr(ir.Operation, each[0])]

    def returned(self) -> tuple[str, str]:
        """What the function gives: the results, unless there is a body to fill."""
        if self.is_structured:
            return "_Any", "op.result if op.results else op"
        if self.regions or not self.results:
            return self.class_name, "op"
        if [result.arity for result in self.results] == ["one"]:
            return "_ir.Value", "op.result"
        return "_Sequence[_ir.Value]", "op.results"

    def source(self) -> str:
        description = textwrap.dedent(self.record["description"]).strip()
        docs = f"{self.record['summary'].strip()}\n\n{description}".strip()
        parameters, arguments = self.signature()
        annotation, returned = self.returned()
        properties = "".join(
            f"\n    @property\n    def {identifier(name)}(self) -> {kind}:\n"
            f"        return {value}\n"
            for name, kind, value in self.accessors()
        )
        return f"""

class {self.class_name}(_ods.OpView):
    {docs!r}

    OPERATION_NAME = {self.name!r}
    _OPERANDS = {tuple(each.arity for each in self.operands)}
    _HAS_SEGMENTS = {self.has_segments}

    def __init__(self, {parameters}) -> None:
        {self.construction()}
{properties}

def {self.function_name}({parameters}) -> {annotation}:
    {docs!r}
    op = {self.class_name}({arguments})
    return {returned}
"""


def type_source(record: Record, dialect: str) -> str:
    """A dialect's type, whose parameters, if any, are types in angle brackets."""
    names = [name for _, name in record["parameters"]["args"]]
    parameters = [f"{name}: _ir.Type" for name in names]
    spelled = f"<{', '.join(f'{{{name}}}' for name in names)}>" if names else ""
    return f"""

class {record["cppClassName"]}:
    {record["summary"]!r}

    @staticmethod
    def get({", ".join([*parameters, "context: _ir.Context | None = None"])}) -> _ir.Type:
        return _ir.Type.parse(f"!{dialect}.{record["mnemonic"]}{spelled}", context)
"""


def defined_names(module: Path) -> set[str]:
    names = set()
    for node in ast.parse(module.read_text(encoding="utf-8")).body:
        if isinstance(node, ast.ClassDef | ast.FunctionDef):
            names.add(node.name)
        elif isinstance(node, ast.Assign):
            names.update(target.id for target in node.targets if isinstance(target, ast.Name))
    return names


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("module", type=Path, help="the dialect's own module, whose names win")
    parser.add_argument("output", type=Path)
    parser.add_argument("tblgen", nargs=argparse.REMAINDER, help="the command that prints the JSON")
    options = parser.parse_args()
    dialect = options.module.stem

    records = json.loads(subprocess.check_output(options.tblgen))
    definitions = Definitions(records)
    with ir.Context():
        ops = [
            Op(definitions, records[name], dialect)
            for name in records["!instanceof"].get("Op", [])
            if definitions.get(records[name]["opDialect"])["name"] == dialect
        ]
    names = {name for op in ops for name in (op.class_name, op.function_name)}
    types = [
        record
        for record in map(records.get, records["!instanceof"].get("TypeDef", []))
        if definitions.get(record["dialect"])["name"] == dialect
    ]
    names.update(record["cppClassName"] for record in types)
    exported = sorted(names - defined_names(options.module))
    text = f"{PREAMBLE}\n__all__ = {exported}\n" + "".join(op.source() for op in ops)
    text += "".join(type_source(record, dialect) for record in types)
    options.output.write_text(text, encoding="utf-8")


if __name__ == "__main__":
    main()
