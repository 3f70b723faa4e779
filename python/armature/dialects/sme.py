"""Builders for the sme dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from ._sme_ops import *
