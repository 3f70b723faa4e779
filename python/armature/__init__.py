"""Armature: an MLIR back end for Arm's SME, SVE and MVE."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

try:
    from ._native import Cost, Entry, Layer, Mismatch, Parameter, Profile, list_cpus
except ImportError as error:
    if "libMLIR" not in str(error) and "libLLVM" not in str(error):
        raise
    raise ImportError(
        f"{error}\nArmature needs MLIR 22; install it with: sudo apt-get install libmlir-22"
    ) from None

from . import ir, passmanager
from .errors import Diagnostic, MLIRError, RunError
from .program import CheckReport, Program, compile

__all__ = [
    "CheckReport",
    "Cost",
    "Diagnostic",
    "Entry",
    "Layer",
    "MLIRError",
    "Mismatch",
    "Parameter",
    "Profile",
    "Program",
    "RunError",
    "compile",
    "ir",
    "list_cpus",
    "passmanager",
]
