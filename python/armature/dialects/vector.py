"""Builders for the vector dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from ._vector_ops import *
