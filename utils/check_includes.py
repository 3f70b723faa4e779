"""Checks that each folder of the library includes only itself and the folders before it."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# The files that lie in no folder come first.
ORDER = [
    *("", "Target", "Dialect", "Kernels", "Input", "Fuse", "Bufferize", "Select", "Emit"),
    *("Math", "Verify", "Conversion", "Object", "Pipeline", "Run", "CAPI"),
]
INCLUDE = re.compile(r'\s*#?\s*include\s*["<](.+?)[">]')


def get_folder(path: str) -> str | None:
    """The folder of a path from the repository's root, or None outside the library."""
    if path.startswith("include/armature-c/"):
        return "CAPI"
    match = re.match(r"(?:lib|include/armature)/(?:(\w+)/)?", path)
    return (match[1] or "") if match else None


def find_violations(root: Path) -> Iterator[str]:
    for file in sorted([*root.glob("lib/**/*"), *root.glob("include/**/*")]):
        path = file.relative_to(root).as_posix()
        own = get_folder(path)
        if own is None or file.suffix not in (".c", ".cpp", ".h", ".td"):
            continue
        if own not in ORDER:
            yield f"{path}:1: error: {own} has no place in the order of folders"
            continue
        for number, line in enumerate(file.read_text().splitlines(), 1):
            if not (match := INCLUDE.match(line)):
                continue
            base = "include" if match[1].startswith("armature") else os.path.dirname(path)
            other = get_folder(os.path.normpath(f"{base}/{match[1]}"))
            is_ours = base == "include" or (root / base / match[1]).exists()
            if is_ours and other in ORDER[ORDER.index(own) + 1 :]:
                yield f"{path}:{number}: error: {own or 'this file'} comes before {other}"


if __name__ == "__main__":
    repository = Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).resolve().parent.parent
    sys.exit("\n".join(find_violations(repository)) or None)
