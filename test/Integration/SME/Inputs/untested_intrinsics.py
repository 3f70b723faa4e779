# Fails if a lowered program, on standard input, lacks an intrinsic that a reference page names.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import re
import sys
from pathlib import Path

pattern = re.compile(r"llvm\.aarch64\.[\w.]+")
documented = set(pattern.findall(Path(sys.argv[1]).read_text()))
assert documented
sys.exit(" ".join(sorted(documented - set(pattern.findall(sys.stdin.read())))) or None)
