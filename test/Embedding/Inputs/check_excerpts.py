"""Checks that each C, C++ and CMake block of a page comes from a file that the tests build."""

import re
import sys
from pathlib import Path


def squeeze(text):
    return re.sub(r"\s", "", text)


page, *folders = map(Path, sys.argv[1:])
files = [
    path
    for folder in folders
    for path in folder.rglob("*")
    if path.suffix in (".c", ".cpp", ".txt")
]
sources = [squeeze(path.read_text()) for path in files]
blocks = re.findall(r"```(?:c|cpp|cmake)\n(.*?)```", page.read_text(), re.DOTALL)
assert blocks
for block in blocks:
    for excerpt in block.split("\n\n"):
        assert any(squeeze(excerpt) in source for source in sources), excerpt
