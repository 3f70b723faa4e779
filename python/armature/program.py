"""Compiles a program, and runs, checks and profiles its entries."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, Protocol

from . import _native
from .errors import Diagnostic

if TYPE_CHECKING:
    from numpy.typing import NDArray

_DISTRIBUTIONS = ("coarse", "fine", "extreme")

VectorBits = int | str | None
"""A length in bits, "SVE:STREAMING", "all", or None for the CPU's own."""


class HasOperation(Protocol):
    """A module of any package that uses MLIR's Python bindings."""

    @property
    def operation(self) -> Any: ...


@dataclass(frozen=True)
class CheckReport:
    """The mismatches at each vector length. It is true if there are none."""

    mismatches: dict[str, list[_native.Mismatch]]

    @property
    def passed(self) -> bool:
        return not any(self.mismatches.values())

    def __bool__(self) -> bool:
        return self.passed


def _read(source: str | bytes | os.PathLike[str] | HasOperation) -> tuple[bytes, str]:
    """Returns a source's contents and its name."""
    if isinstance(source, bytes | bytearray | memoryview):
        return bytes(source), "-"
    if isinstance(source, os.PathLike) or (
        isinstance(source, str)
        and "\n" not in source
        and (source.endswith((".mlir", ".mlirbc")) or os.path.isfile(source))
    ):
        return Path(source).read_bytes(), os.fspath(source)
    if isinstance(source, str):
        return source.encode(), "-"
    operation = getattr(source, "operation", None)
    if operation is None:
        raise TypeError(f"expected text, bytecode, a path or a module, not {type(source).__name__}")
    if isinstance(operation, _native.Operation) and operation.parent is None:
        return operation.get_bytecode(), "-"
    # Text is more alike between versions of MLIR than bytecode is.
    return operation.get_asm(enable_debug_info=True).encode(), "-"


def _spell(option: str | int | Mapping[Any, int], separator: str) -> str:
    """Returns an option as the command line has it."""
    if isinstance(option, Mapping):
        return ",".join(f"{key}{separator}{value}" for key, value in option.items())
    return str(option)


def compile(
    source: str | bytes | os.PathLike[str] | HasOperation,
    cpu: str,
    *,
    features: str = "",
    triple: str = "",
    sve_vector_bits: int = 0,
    streaming_vector_bits: int = 0,
    strict_fp: bool = False,
    fast_fp: bool = False,
    remarks: bool = False,
    stack_limit: int = 0,
    prefix: str | None = None,
    state: str | Mapping[int, int] = "",
    sizes: str | int | Mapping[str, int] = "",
    optimize: Literal["speed", "memory"] = "speed",
) -> Program:
    """Compiles text, bytecode, a file or a module, which stays as it is.

    The options are those of `armature compile`. `state` may also map arguments to results, and
    `sizes` names to values. Raises MLIRError.
    """
    if optimize not in ("speed", "memory"):
        raise ValueError(f"optimize must be 'speed' or 'memory', not {optimize!r}")
    contents, name = _read(source)
    target = (cpu, features, triple, sve_vector_bits, streaming_vector_bits)
    options = (strict_fp, fast_fp, remarks, stack_limit, prefix)
    interface = (_spell(state, ":"), _spell(sizes, "="), optimize == "memory")
    return Program(_native.Compiled(contents, name, *target, *options, *interface))


class Program:
    """What `compile` returns. Threads may share it; their runs take turns."""

    def __init__(self, compiled: _native.Compiled) -> None:
        self._compiled = compiled
        self.entries: dict[str, _native.Entry] = {each.name: each for each in compiled.entries}
        self.diagnostics: tuple[Diagnostic, ...] = compiled.diagnostics  # type: ignore[assignment]

    def _find(self, name: str) -> int:
        if name not in self.entries:
            raise ValueError(f"there is no entry {name!r}; the program has {list(self.entries)}")
        return list(self.entries).index(name)

    def _call(
        self, name: str, arguments: Sequence[Any], bits: VectorBits, timeout: int, **options: Any
    ) -> tuple[list[_native.Trial], dict[int, NDArray[Any]], set[int]]:
        """Returns the trials, the arguments that may change, and those whose overlap was kept."""
        # NumPy takes longer to load than all the rest, and compiling needs none of it.
        from . import _arrays

        number, parameters = self._find(name), self.entries[name].arguments
        if len(arguments) != len(parameters):
            raise TypeError(f"{name} takes {len(parameters)} arguments, not {len(arguments)}")
        passed, memrefs, states = [], {}, {}
        for i, (argument, parameter) in enumerate(zip(arguments, parameters, strict=True)):
            if parameter.kind == "scalar" and isinstance(argument, int | float):
                text = str(float(argument) if isinstance(argument, float) else int(argument))
                passed.append(self._compiled.make_scalar(number, i, text))
                continue
            array = _arrays.view(argument)
            passed.append(self._compiled.make_argument(number, i, *_arrays.encode(array)))
            if parameter.kind == "memref":
                memrefs[i] = array
            elif parameter.state_partner is not None:
                states[i] = array
        # An index may change its width on the way, and so its place.
        overlaps = _arrays.find_overlaps(
            {i: a for i, a in memrefs.items() if a.itemsize == int(passed[i].dtype[2:])}
        )
        lengths = "" if bits is None else str(bits)
        trials = self._compiled.call(number, passed, overlaps, lengths, timeout, **options)
        for trial in trials:
            sys.stdout.write(trial.printed)
        return trials, memrefs | states, {argument for argument, _, _ in overlaps}

    def run(
        self, name: str, *arguments: Any, vector_bits: VectorBits = None, timeout: int = 0
    ) -> Any:
        """Calls an entry, and updates its memref and state arguments in place.

        Like a Python function it returns None, its one result, or a tuple; a result that is
        written over an argument is left out. Raises RunError if the code crashes or uses more than
        `timeout` seconds of CPU time.
        """
        from . import _arrays

        _require_one_length(vector_bits)
        (trial,), mutable, shared = self._call(name, arguments, vector_bits, timeout)
        _arrays.update(mutable, trial.arguments, shared)
        results = tuple(
            _arrays.decode(result)[()] if parameter.kind == "scalar" else _arrays.decode(result)
            for result, parameter in zip(trial.results, self.entries[name].results, strict=True)
            if parameter.state_partner is None
        )
        return results[0] if len(results) == 1 else results or None

    def workspace_bytes(self, name: str, *arguments: Any) -> int:
        """Asks the compiled code how much workspace a call with these arguments needs."""
        (trial,), _, _ = self._call(name, arguments, None, 0, only_sizes_workspace=True)
        return trial.workspace_bytes

    def make_arguments(
        self,
        name: str,
        sizes: int | Mapping[str, int] | None = None,
        *,
        shapes: str = "",
        seed: int = 0,
        data: Literal["coarse", "fine", "extreme"] = "coarse",
        bounds: tuple[float, float] | None = None,
    ) -> list[NDArray[Any]]:
        """Makes the seeded arguments that `armature run` would."""
        from . import _arrays

        if data not in _DISTRIBUTIONS:
            raise ValueError(f"data must be one of {_DISTRIBUTIONS}")
        named = {"": sizes} if isinstance(sizes, int) else dict(sizes or {})
        kind = _DISTRIBUTIONS.index(data)
        arrays = self._compiled.seed(self._find(name), shapes, named, seed, kind, bounds)
        return [_arrays.decode(array) for array in arrays]

    def check(
        self,
        name: str,
        *arguments: Any,
        vector_bits: VectorBits = "all",
        reference: str = "",
        tolerance: tuple[float, float] | None = None,
        timeout: int = 0,
    ) -> CheckReport:
        """Compares an entry with the scalar reference, on seeded arguments unless given some.

        The arguments stay as they are. `tolerance` is relative, then absolute.
        """
        given = arguments or self.make_arguments(name)
        trials, _, _ = self._call(
            name, given, vector_bits, timeout, reference=reference, tolerance=tolerance
        )
        return CheckReport({trial.vector_bits: trial.mismatches for trial in trials})

    def profile(
        self, name: str, *arguments: Any, vector_bits: VectorBits = None, timeout: int = 0
    ) -> _native.Profile:
        """Models the time of one call, on seeded arguments unless given some."""
        _require_one_length(vector_bits)
        given = arguments or self.make_arguments(name)
        (trial,), _, _ = self._call(name, given, vector_bits, timeout, profile=True)
        assert trial.profile is not None
        return trial.profile

    @cached_property
    def assembly(self) -> str:
        return self._compiled.assembly()

    @cached_property
    def llvm_ir(self) -> str:
        return self._compiled.llvm_ir()

    @cached_property
    def header(self) -> str:
        return self._compiled.header()

    @cached_property
    def object(self) -> bytes:
        return self._compiled.object()


def _require_one_length(bits: VectorBits) -> None:
    if bits == "all" or "," in str(bits):
        raise ValueError("only check takes several vector lengths")
