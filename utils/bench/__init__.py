"""Measures the generated code. Run it as ./dev bench."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
