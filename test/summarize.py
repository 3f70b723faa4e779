"""Prints one line that counts the results in lit's JSON report."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import json
import sys
from collections import Counter
from pathlib import Path

codes = Counter(test["code"] for test in json.loads(Path(sys.argv[1]).read_text())["tests"])
passed = sum(codes.pop(code, 0) for code in ("PASS", "FLAKYPASS", "XFAIL"))
skipped = sum(codes.pop(code, 0) for code in ("UNSUPPORTED", "SKIPPED"))
codes.pop("EXCLUDED", 0)
print(f"{passed} passed, {codes.total()} failed" + (f", {skipped} skipped" if skipped else ""))
