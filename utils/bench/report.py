"""Writes docs/performance.md and its chart."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
import platform
import re
from collections.abc import Sequence
from pathlib import Path

from .measure import CPUS, UNITS
from .suite import Result

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
CHART = PAGE.with_suffix(".svg")

# Name, colour and marker: told apart by shape as well, for the colour-blind.
_SERIES = {
    "stock": ("stock MLIR", "#999999", "M-4-4h8v8h-8z"),
    "clang": ("clang -O3", "#e69f00", "M0-5l5 9h-10z"),
    "scheduled": ("scheduled MLIR", "#009e73", "M0-6l6 6l-6 6l-6-6z"),
    "armature": ("Armature", "#0072b2", "M-5 0a5 5 0 1 0 10 0a5 5 0 1 0-10 0"),
}
_LEFT, _DECADE, _DECADES, _ROW = 220, 150, 4, 18


def _table(results: Sequence[Result], cpu: str) -> str:
    lines = [
        f"### `{cpu}`, in {UNITS[cpu]}\n",
        "| Kernel | Armature | Floor | Over floor | Stock | Scheduled | Clang | Best rival / Armature | Code bytes | Compile s |",
        "|---|" + "--:|" * 9,
    ]
    for row in results:
        rivals = [row.rivals[name] for name in ("stock", "scheduled", "clang")]
        cells = [row.kernel, f"{row.cost:,}", f"{row.floor:,}", f"{row.cost / row.floor:.2f}"]
        cells += ["-" if cost is None else f"{cost:,}" for cost in rivals]
        cells += [f"{min(filter(None, rivals)) / row.cost:.2f}", f"{row.code_bytes:,}"]
        lines.append(f"| {' | '.join(cells)} | {row.compile_seconds:.2f} |")
    return "\n".join(lines)


def _chart(results: Sequence[Result]) -> str:
    def text(x: float, y: float, words: str, style: str = "") -> str:
        return f'<text x="{x}" y="{y}" {style}>{words}</text>'

    def marker(series: str, x: float, y: float) -> str:
        _, colour, outline = _SERIES[series]
        return f'<path transform="translate({x:.1f} {y})" d="{outline}" fill="{colour}"/>'

    right = _LEFT + _DECADE * _DECADES
    parts = [text(10, 20, "Cost as a multiple of the floor; left is better", 'font-size="15"')]
    for i, (series, (name, _, _)) in enumerate(reversed(_SERIES.items())):
        parts += [marker(series, _LEFT + 140 * i, 42), text(_LEFT + 140 * i + 10, 46, name)]
    y = 56
    for cpu in CPUS:
        rows = [row for row in results if row.cpu == cpu]
        y += _ROW + 6
        parts.append(text(10, y, f"{cpu}, {UNITS[cpu]}", 'font-weight="bold"'))
        for decade in range(_DECADES + 1):
            x = _LEFT + _DECADE * decade
            parts.append(f'<path d="M{x} {y + 5}v{_ROW * len(rows)}" stroke="#bbb"/>')
            parts.append(text(x, y, f"{10**decade:,}", 'text-anchor="middle"'))
        for row in rows:
            y += _ROW
            parts.append(text(_LEFT - 14, y, row.kernel, 'text-anchor="end"'))
            parts.append(f'<path d="M{_LEFT} {y - 4}H{right}" stroke="#eee"/>')
            for series in _SERIES:
                if cost := (row.rivals | {"armature": row.cost})[series]:
                    parts.append(
                        marker(series, _LEFT + _DECADE * math.log10(cost / row.floor), y - 4)
                    )
    size = f'width="{right + 30}" height="{y + 16}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def write(results: Sequence[Result]) -> str:
    """Replaces the page's figures, and returns them."""
    tables = "\n\n".join(_table([row for row in results if row.cpu == cpu], cpu) for cpu in CPUS)
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    host = f"Compile times are CPU seconds on {model[1] if model else platform.machine()}."
    start, end = "<!-- written by ./dev bench -->", "<!-- end -->"
    before, _, rest = PAGE.read_text().partition(start)
    PAGE.write_text(f"{before}{start}\n{tables}\n\n{host}\n{end}{rest.partition(end)[2]}")
    CHART.write_text(_chart(results))
    return tables
