"""Writes the figures of docs/performance.md and of the README, and the chart."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
import platform
import re
from collections.abc import Mapping, Sequence
from pathlib import Path

from .measure import CPUS, MVE, SME, SVE
from .suite import Result
from .sweep import Row, median_ratio, share_within

PAGE = Path(__file__).parents[2] / "docs" / "performance.md"
CHART = PAGE.with_suffix(".svg")
README = Path(__file__).parents[2] / "README.md"

Comparison = tuple[str, int, int, int]
"""A kernel's name, Armature's cycles, the floor, and a library's cycles."""

# What the README shows: of the comparisons with KleidiAI, and of the suite.
_HEADLINE_PRODUCTS = ["matmul f32 256x256x256", "matmul i8 256x256x256"]
_HEADLINE_KERNELS = [
    (SME, "matmul f32 192x192x192"),
    (SVE, "matmul f32 72x72x72"),
    (MVE, "conv 3x3 i8 8x8x32 to 16"),
]

# Name, colour and marker: told apart by shape as well, for the colour-blind.
_SERIES = {
    "armature": ("Armature", "#0072b2", "M-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0"),
    "scheduled": ("scheduled MLIR", "#009e73", "M0-4.5l4.5 4.5l-4.5 4.5l-4.5-4.5z"),
    "clang": ("clang -O3", "#e69f00", "M0-4l4 7h-8z"),
    "stock": ("stock MLIR", "#888888", "M-3-3h6v6h-6z"),
}
_LEFT, _RIGHT, _WIDTH, _ROW = 250, 800, 830, 26
# Each series has its own height within a row, so that equal costs do not hide each other.
_STAGGER = 5


def _table(results: Sequence[Result], cpu: str) -> str:
    lines = [
        f"### `{cpu}`\n",
        "| Kernel | Armature | Floor | Over floor | Stock | Scheduled | Clang | Best rival / Armature | Code bytes | Compile s |",
        "|---|" + "--:|" * 9,
    ]
    for row in results:
        rivals = [row.rivals[name] for name in ("stock", "scheduled", "clang")]
        cells = [row.kernel, f"{row.cost:,}", f"{row.floor:,}", f"{row.cost / row.floor:.2f}"]
        cells += [f"{cost:,}" for cost in rivals]
        cells += [f"{min(rivals) / row.cost:.2f}", f"{row.code_bytes:,}"]
        lines.append(f"| {' | '.join(cells)} | {row.compile_seconds:.2f} |")
    return "\n".join(lines)


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y}" {style}>{words}</text>'


def _marker(series: str, x: float, y: float) -> str:
    _, colour, outline = _SERIES[series]
    return f'<path transform="translate({x:.1f} {y})" d="{outline}" fill="{colour}"/>'


def _panel(rows: Sequence[Result], top: int) -> list[str]:
    """One CPU's kernels, on an axis that just holds their costs."""
    ratios = [
        {name: cost / row.floor for name, cost in {**row.rivals, "armature": row.cost}.items()}
        for row in rows
    ]
    values = [value for each in ratios for value in each.values()]
    low, high = min(1, *values) / 1.1, max(values) * 1.1

    def place(ratio: float) -> float:
        return _LEFT + (_RIGHT - _LEFT) * math.log(ratio / low) / math.log(high / low)

    cpu = rows[0].cpu
    parts = [_text(10, top - 6, cpu, 'font-weight="bold"')]
    parts += [
        f'<rect x="6" y="{top + _ROW * i}" width="{_WIDTH - 12}" height="{_ROW}" fill="#f3f3f3"/>'
        for i in range(0, len(rows), 2)
    ]
    for tick in (step * 10**power for power in range(6) for step in (1, 2, 5)):
        if tick < high:
            colour = "#333" if tick == 1 else "#ccc"
            parts.append(
                f'<path d="M{place(tick):.1f} {top}v{_ROW * len(rows)}" stroke="{colour}"/>'
            )
            parts.append(_text(place(tick), top - 6, f"{tick:,}", 'text-anchor="middle"'))
    for i, (row, ratio) in enumerate(zip(rows, ratios, strict=True)):
        middle = top + _ROW * i + _ROW // 2
        ours = f'text-anchor="end" fill="{_SERIES["armature"][1]}" font-weight="bold"'
        parts.append(_text(10, middle + 4, row.kernel))
        parts.append(_text(_LEFT - 12, middle + 4, f"{ratio['armature']:.2f}", ours))
        for level, series in enumerate(_SERIES):
            parts.append(_marker(series, place(ratio[series]), middle + _STAGGER * (level - 1.5)))
    return parts


def _chart(results: Sequence[Result]) -> str:
    title = "Modelled cycles as a multiple of the floor, on a logarithmic scale for each CPU; left is better"
    parts = [_text(10, 22, title, 'font-size="15"')]
    for i, (series, (name, _, _)) in enumerate(_SERIES.items()):
        parts += [_marker(series, _LEFT + 140 * i, 44), _text(_LEFT + 140 * i + 10, 48, name)]
    y = 52
    for cpu in CPUS:
        rows = [row for row in results if row.cpu == cpu]
        parts += _panel(rows, y + 36)
        y += 36 + _ROW * len(rows)
    size = f'width="{_WIDTH}" height="{y + 10}"'
    head = (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} font-family="sans-serif" font-size="12">'
    )
    return "\n".join([head, f'<rect {size} fill="white"/>', *parts, "</svg>\n"])


def describe_host() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return f"Compile times are CPU seconds on {model[1] if model else platform.machine()}."


def replace_figures(page: Path, figures: str) -> None:
    start, end = "<!-- written by ./dev bench -->", "<!-- end -->"
    before, _, rest = page.read_text().partition(start)
    page.write_text(f"{before}{start}\n{figures}\n{end}{rest.partition(end)[2]}")


def _library_table(comparisons: Sequence[Comparison]) -> str:
    lines = [
        "### Beside KleidiAI, on `apple-m4`\n",
        "| Kernel | Armature | Floor | Over floor | KleidiAI | KleidiAI / Armature |",
        "|---|" + "--:|" * 5,
    ]
    lines += [
        f"| {name} | {ours:,} | {floor:,} | {ours / floor:.2f} | {theirs:,} | {theirs / ours:.2f} |"
        for name, ours, floor, theirs in comparisons
    ]
    return "\n".join(lines)


def _sweep_table(sweeps: Mapping[str, Sequence[Row]]) -> str:
    lines = [
        "### Random shapes\n",
        "| CPU | Programs | Median over floor | Within 3 times the floor | Worst |",
        "|---|--:|--:|--:|---|",
    ]
    lines += [
        f"| `{cpu}` | {len(rows)} | {median_ratio(rows):.1f} | {share_within(rows, 3):.0%} "
        f"| {rows[0].ratio:.1f}, seed {rows[0].seed}: `{rows[0].nest}` |"
        for cpu, rows in sweeps.items()
    ]
    return "\n".join(lines)


def _headlines(results: Sequence[Result], comparisons: Sequence[Comparison]) -> str:
    rows = [
        (name, SME, ours, floor, "KleidiAI", theirs)
        for name, ours, floor, theirs in comparisons
        if name in _HEADLINE_PRODUCTS
    ]
    for row in results:
        if (row.cpu, row.kernel) in _HEADLINE_KERNELS:
            best, theirs = min(row.rivals.items(), key=lambda rival: rival[1])
            rows.append((row.kernel, row.cpu, row.cost, row.floor, _SERIES[best][0], theirs))
    lines = ["| Kernel | CPU | Modelled cycles | Over the floor | Rival's cycles over Armature's |"]
    lines.append("|---|---|--:|--:|---|")
    lines += [
        f"| {name} | `{cpu}` | {ours:,} | {ours / floor:.2f} | {theirs / ours:.2f} for {rival} |"
        for name, cpu, ours, floor, rival, theirs in rows
    ]
    return "\n".join(lines)


def write(
    results: Sequence[Result],
    comparisons: Sequence[Comparison],
    sweeps: Mapping[str, Sequence[Row]],
) -> str:
    """Replaces the pages' figures, and returns them."""
    tables = [_table([row for row in results if row.cpu == cpu], cpu) for cpu in CPUS]
    figures = "\n\n".join(
        [*tables, describe_host(), _library_table(comparisons), _sweep_table(sweeps)]
    )
    replace_figures(PAGE, figures)
    replace_figures(README, _headlines(results, comparisons))
    CHART.write_text(_chart(results))
    return figures
