# Opens the three forms of each stored module, and requires the same IR of all.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import subprocess
import sys
from pathlib import Path

stored = sorted(Path(sys.argv[1]).glob("*/*.mlirbc"))
assert stored
for bytecode in stored:
    forms = [bytecode.with_suffix(suffix) for suffix in (".mlirbc", ".mlir", ".generic.mlir")]
    opened = {subprocess.check_output(["armature-opt", form]) for form in forms}
    assert len(opened) == 1, f"the forms of {bytecode} differ"
