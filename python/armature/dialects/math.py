"""Builders for the math dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from ._math_ops import *
