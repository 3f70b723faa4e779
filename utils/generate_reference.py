#!/usr/bin/env python3
# Generates the manual's reference pages.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Writes docs/reference/ from the ODS files: a page for each dialect, and one for the passes."""

import argparse
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
INCLUDE = ROOT / "include"
NOTICE = "<!-- Generated from the ODS files by utils/generate_reference.py. -->\n"


def run_tablegen(prefix: Path, sources: list[Path], *flags: str) -> str:
    text = subprocess.run(
        [prefix / "bin/mlir-tblgen", "-I", INCLUDE, "-I", prefix / "include", *flags],
        input="".join(f'include "{path.relative_to(INCLUDE)}"\n' for path in sources),
        stdout=subprocess.PIPE,
        encoding="utf-8",
        check=True,
    ).stdout
    # Comments and the table of contents are markup for MLIR's own website.
    text = re.sub(r"<!--.*?-->|^\[TOC\]$|[ \t]+$", "", text, flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", text).strip() + "\n"


def generate_pages(prefix: Path) -> Iterator[tuple[str, str]]:
    for folder in sorted(INCLUDE.glob("armature/Dialect/*/")):
        name = folder.name.lower()
        sources = sorted(folder.glob("IR/*.td"))
        yield name, run_tablegen(prefix, sources, "-gen-dialect-doc", f"-dialect={name}")

    page = "# Passes\n"
    for source in sorted(INCLUDE.rglob("Passes.td")):
        group = source.parent.parent if source.parent.name == "Transforms" else source.parent
        page += f"\n## {group.name}\n\n{run_tablegen(prefix, [source], '-gen-pass-doc')}"
    yield "passes", page


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--check", action="store_true", help="only say which pages are stale")
    parser.add_argument("--llvm-config", default="llvm-config-22", help="finds mlir-tblgen")
    arguments = parser.parse_args()
    prefix = subprocess.check_output([arguments.llvm_config, "--prefix"], text=True).strip()

    status = 0
    for name, text in generate_pages(Path(prefix)):
        path = ROOT / "docs/reference" / f"{name}.md"
        if path.exists() and path.read_text(encoding="utf-8") == NOTICE + text:
            continue
        if arguments.check:
            print(f"{path.relative_to(ROOT)} is stale; run ./dev docs", file=sys.stderr)
            status = 1
        else:
            path.parent.mkdir(exist_ok=True)
            path.write_text(NOTICE + text, encoding="utf-8")
    return status


if __name__ == "__main__":
    sys.exit(main())
