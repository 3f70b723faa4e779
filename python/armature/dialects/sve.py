"""Builders for the sve dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from ._sve_ops import *
