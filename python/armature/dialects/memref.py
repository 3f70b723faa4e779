"""Builders for the memref dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from ._memref_ops import *
