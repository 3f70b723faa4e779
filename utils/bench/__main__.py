"""Measures Armature's generated code, with the tools that are on PATH."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import argparse
import os
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from . import libraries, report, suite
from .growth import AXES
from .loop_sweep import sweep_loops
from .measure import CPUS, ToolError
from .plans import PLAN_CPUS, Sweep, judge
from .scaling import scale
from .sweep import measure_large, sweep

MODES = """suite (the default): measure every kernel and its rivals, record the results, and rewrite the docs.
update: the same, but keep the rivals' recorded costs.
check: fail if a kernel costs 2%% more than its record.
sweep: measure seeded contractions against their floors.
plans: force the plans of seeded contractions, and judge the estimates and the choices.
loops: compare the loop driver's estimates and choices with every likely schedule.
scaling: measure compile time and memory at ten times the usual size."""

# The seeds of the published sweep. Kernels are tuned on those from 0.
HELD_OUT_SEEDS = range(2000, 2100)


def main() -> bool:
    parser = argparse.ArgumentParser("./dev bench", description=__doc__)
    modes = ["suite", "update", "check", "sweep", "plans", "loops", "scaling"]
    parser.add_argument("mode", nargs="?", choices=modes, default="suite", help=MODES)
    parser.add_argument("--folder", type=Path, default=Path("build/bench"), help="for programs")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--cpu", action="append", choices=PLAN_CPUS, help="to sweep or scale; all")
    parser.add_argument("--axis", action="append", choices=AXES, help="to scale; all")
    swept = parser.add_argument_group("sweep and plans")
    swept.add_argument("--first", type=int, default=0, help="the first seed")
    swept.add_argument("--count", type=int, default=200, help="programs for each CPU")
    swept.add_argument("--worst", type=int, default=20, help="how many of them to list")
    swept.add_argument("--only", default="", help="plans: a pattern for programs' descriptions")
    swept.add_argument(
        "--within",
        type=float,
        default=3,
        help="plans: trace estimates up to so many times the best",
    )
    swept.add_argument(
        "--reuse", action="store_true", help="plans: only estimates have changed since the last run"
    )
    options = parser.parse_args()
    folder = options.folder
    folder.mkdir(parents=True, exist_ok=True)
    if options.mode == "scaling":
        return scale(options.axis, options.cpu, folder)

    with ThreadPoolExecutor(options.jobs) as pool:
        seeds = range(options.first, options.first + options.count)
        if options.mode == "plans":
            runs = [
                Sweep(cpu, folder, options.within, options.reuse)
                for cpu in options.cpu or PLAN_CPUS
            ]
            verdicts = [judge(run, seeds, options.only, options.worst, pool) for run in runs]
            return all(verdicts)
        if options.mode == "loops":
            return sweep_loops(options.cpu or CPUS, folder, pool)
        if options.mode == "sweep":
            return sweep(options.cpu or CPUS, seeds, options.worst, folder, pool)
        results = suite.measure_costs(folder, pool, with_rivals=options.mode == "suite")
        if options.mode == "check":
            regressions = suite.find_regressions(results, suite.load())
            print(
                "\n".join(regressions) or f"{len(results)} kernels are within 2% of their records"
            )
            return not regressions
        if options.mode == "update":
            suite.recall_rivals(results)
        comparisons = libraries.compare(folder, pool)
        sweeps = {cpu: measure_large(cpu, HELD_OUT_SEEDS, folder, pool) for cpu in CPUS}

    for cpu, (worst, *_) in sweeps.items():
        if worst.failure:
            raise ToolError(f"seed {worst.seed} of the sweep on {cpu}: {worst.failure}")
    suite.measure_compiles(results, folder)
    suite.save(results)
    print(report.write(results, comparisons, sweeps))
    return True


try:
    sys.exit(not main())
except ToolError as error:
    sys.exit(f"error: {error}")
