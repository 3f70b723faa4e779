"""Builders for the tensor dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from ._tensor_ops import *
