"""Builders for ops: one module per dialect."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
