"""Armature's exceptions, and the diagnostics that they carry."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from __future__ import annotations

from dataclasses import dataclass


@dataclass(frozen=True)
class Diagnostic:
    """An error, warning, remark or note. Its place is None if it has none."""

    severity: str
    message: str
    notes: tuple[Diagnostic, ...] = ()
    file: str | None = None
    line: int | None = None
    column: int | None = None

    @property
    def location(self) -> str | None:
        return None if self.file is None else f"{self.file}:{self.line}:{self.column}"

    def __str__(self) -> str:
        text = ": ".join(filter(None, (self.location, self.severity, self.message)))
        return "\n".join([text, *map(str, self.notes)])


class MLIRError(Exception):
    """IR failed to parse, to verify or to compile."""

    def __init__(self, message: str, diagnostics: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(message, diagnostics)
        self.message = message
        self.error_diagnostics = [each for each in diagnostics if each.severity == "error"]

    def __str__(self) -> str:
        return "\n".join([self.message, *map(str, self.error_diagnostics)])


class RunError(RuntimeError):
    """Compiled code crashed or hung, or a tool that runs it is missing."""
