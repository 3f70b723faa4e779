"""Starts the programs that the package carries."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import sys
from pathlib import Path
from typing import NoReturn


def _start(name: str) -> NoReturn:
    os.execv(Path(__file__).parent / "bin" / name, [name, *sys.argv[1:]])


def armature() -> NoReturn:
    _start("armature")


def opt() -> NoReturn:
    _start("armature-opt")


def lsp_server() -> NoReturn:
    _start("armature-lsp-server")
