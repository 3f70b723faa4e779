"""Measures Armature's generated code, with the tools that are on PATH."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from .measure import CPUS
from .sweep import sweep


def main() -> bool:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__)
    parser.add_argument("mode", nargs="?", choices=["sweep"])
    parser.add_argument("--cpu", action="append", choices=CPUS, help="by default, all")
    parser.add_argument("--folder", type=Path, default=Path("build/bench"), help="for programs")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--first", type=int, default=0, help="the sweep's first seed")
    parser.add_argument("--count", type=int, default=200, help="the sweep's programs for each CPU")
    parser.add_argument("--worst", type=int, default=20, help="how many of them to list")
    options = parser.parse_args()
    options.folder.mkdir(parents=True, exist_ok=True)
    cpus = options.cpu or CPUS

    with ThreadPoolExecutor(options.jobs) as pool:
        seeds = range(options.first, options.first + options.count)
        return sweep(cpus, seeds, options.worst, options.folder, pool)


sys.exit(not main())
