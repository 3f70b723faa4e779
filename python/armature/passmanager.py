"""Runs passes and pipelines by name."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from ._native import PassManager

__all__ = ["PassManager"]
