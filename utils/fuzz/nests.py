# The loops of single linalg ops: large enough for the matrix kernels, thin enough for their
# special cases, or as small as can be.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import itertools
import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from program import Choices, commas

MOST_MULTIPLIES = 1_500_000
MOST_ELEMENTS = 150_000
# The loops that index the input, the weights and the output of each named op. The input's `y`
# and `x` stand for the places that the window reaches.
PRODUCTS = {
    "matmul": "mk kn mn",
    "batch_matmul": "bmk bkn bmn",
    "batch_reduce_matmul": "bmk bkn mn",
    "quantized_matmul": "mk kn mn",
    "matvec": "mk k m",
    "vecmat": "k kn n",
    "batch_matvec": "bmk bk bm",
    "batch_vecmat": "bk bkn bn",
}
TILED_PRODUCTS = {"mmt4d": "mkpr nkqr mnpq", "batch_mmt4d": "bmkpr bnkqr bmnpq"}
CONVOLUTIONS = {
    "conv_2d_nhwc_hwcf": "byxc rscf bhwf",
    "conv_2d_nhwc_fhwc": "byxc frsc bhwf",
    "conv_2d_nchw_fchw": "bcyx fcrs bfhw",
    "conv_2d_nhwc_hwcf_q": "byxc rscf bhwf",
    "conv_2d_nhwc_fhwc_q": "byxc frsc bhwf",
    "conv_2d_nhwgc_gfhwc": "byxgc gfrsc bhwgf",
    "conv_2d_ngchw_gfchw": "bgcyx gfcrs bgfhw",
    "conv_1d_nwc_wcf": "bxc scf bwf",
    "conv_1d_ncw_fcw": "bcx fcs bfw",
    "conv_2d_nhwgc_gfhwc_q": "byxgc gfrsc bhwgf",
    "conv_2d_nchw_fchw_q": "bcyx fcrs bfhw",
    "conv_3d_ndhwc_dhwcf": "bzyxc trscf bdhwf",
}
LANEWISE_WINDOWS = {
    "depthwise_conv_2d_nhwc_hwc": "byxc rsc bhwc",
    "depthwise_conv_2d_nhwc_hwc_q": "byxc rsc bhwc",
    "depthwise_conv_2d_nchw_chw": "bcyx crs bchw",
    "depthwise_conv_2d_nhwc_hwcm": "byxc rscg bhwcg",
    "depthwise_conv_1d_nwc_wc": "bxc sc bwc",
    "pooling_nhwc_sum": "byxc rs bhwc",
    "pooling_nhwc_max": "byxc rs bhwc",
    "pooling_nhwc_min": "byxc rs bhwc",
    "pooling_nchw_sum": "bcyx rs bchw",
    "pooling_nchw_max": "bcyx rs bchw",
    "pooling_nhwc_max_unsigned": "byxc rs bhwc",
    "pooling_nwc_min_unsigned": "bxc s bwc",
    "depthwise_conv_2d_nhwc_hwcm_q": "byxc rscg bhwcg",
    "depthwise_conv_3d_ndhwc_dhwc": "bzyxc trsc bdhwc",
}
# The loops of the output and of the window that make up each place of the input.
REACHES = {"z": "dt", "y": "hr", "x": "ws"}
TRANSPOSED_PRODUCTS = list(
    map(" ".join, itertools.product(("mk", "km"), ("kn", "nk"), ("mn", "nm")))
)
SMALL_OPS = [*TRANSPOSED_PRODUCTS * 2, *PRODUCTS, *TILED_PRODUCTS, *CONVOLUTIONS, *LANEWISE_WINDOWS]
# Vector lengths, register blocks and the sizes at which kernels take over from one another.
BLOCKS = (8, 8, 12, 16, 16, 24, 32, 32, 48, 64, 128, 256)
MOST_SMALL_MULTIPLIES = 60_000


class Size(int):
    """The least value of a dynamic size. It prints as `armature.shapes` spells it."""

    terms: str
    offset: int

    def __new__(cls, least: int, terms: str, offset: int) -> "Size":
        size = super().__new__(cls, least)
        size.terms, size.offset = terms, offset
        return size

    def __add__(self, more: int) -> "Size":
        return Size(int(self) + more, self.terms, self.offset + more)

    __radd__ = __add__

    def __str__(self) -> str:
        return f"{self.terms}{self.offset:+}" if self.offset else self.terms


def is_static(shape: Sequence[int]) -> bool:
    return not any(isinstance(size, Size) for size in shape)


@dataclass
class Nest:
    """The last operand is the output. An index is text over one-letter loops, as in "2*h+1*r"."""

    sizes: dict[str, int]
    operands: list[Sequence[str]]
    # The named op that spells it, if there is one, and its attributes.
    name: str = ""
    attributes: str = ""
    # The values of each loop whose size is dynamic. `sizes` has the greatest.
    sweeps: dict[str, list[int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        used = {loop for indices in self.operands for loop in "".join(indices)}
        self.sizes = {loop: size for loop, size in self.sizes.items() if loop in used}
        self.limit(MOST_MULTIPLIES)

    def limit(self, multiplies: int) -> None:
        while (
            math.prod(self.sizes.values()) > multiplies
            or max(math.prod(self.shape(indices)) for indices in self.operands) > MOST_ELEMENTS
        ):
            longest = max(self.sizes, key=self.sizes.__getitem__)
            self.sizes[longest] = self.sizes[longest] * 2 // 3

    def extent(self, index: str) -> int:
        terms = [(int(step or 1), loop) for step, loop in re.findall(r"(?:(\d+)\*)?([a-z])", index)]
        least = self.sizes | {loop: min(values) for loop, values in self.sweeps.items()}
        size = 1 + sum(step * (least[loop] - 1) for step, loop in terms)
        swept = [(step, loop) for step, loop in terms if loop in self.sweeps]
        text = "+".join(f"{step}*" * (step > 1) + loop.upper() for step, loop in swept)
        return Size(size, text, size - sum(step * least[d] for step, d in swept)) if swept else size

    def shape(self, indices: Sequence[str]) -> tuple[int, ...]:
        return tuple(map(self.extent, indices))

    def get_size_flags(self) -> list[str]:
        sizes = (f"{d.upper()}={'/'.join(map(str, values))}" for d, values in self.sweeps.items())
        return [f"--sizes={','.join(sizes)}"] * bool(self.sweeps)

    def is_pooling(self) -> bool:
        return self.name.startswith("pooling")

    def selects(self) -> bool:
        return self.is_pooling() and not self.name.endswith("_sum")

    def has_zero_points(self) -> bool:
        return self.name.endswith("_q") or self.name.startswith("quantized")

    def depth(self) -> int:
        """The number of terms in each sum."""
        return math.prod(n for loop, n in self.sizes.items() if loop not in self.operands[-1])


def size(choose: Choices, most: int, least: int = 1) -> int:
    """Log-uniform, and often at or beside a multiple of the lanes. It shrinks in two steps."""
    drawn = round(least * (most / least) ** (choose.between(0, 999) / 999))
    if drawn > 12 and choose.chance(0.5):
        lanes = choose.pick([n for n in (4, 8, 16, 32, 64) if n <= drawn])
        drawn = drawn // lanes * lanes + choose.pick([0, 0, 0, 1, -1])
    kept = sum(1 for _ in choose.steps(2, 2))
    return [1, max(drawn // 4, min(drawn, 2)), drawn][kept]


def sometimes(choose: Choices, probability: float, most: int) -> int:
    return size(choose, most, 2) if choose.chance(probability) else 1


def product(choose: Choices) -> Nest:
    sizes = {loop: size(choose, 300, 8) for loop in "mnk"} | {"b": size(choose, 12)}
    for loop in choose.shuffled("mnk")[: choose.pick([0, 0, 1, 1, 1, 2])]:
        sizes[loop] = size(choose, 9)
    if choose.chance(0.2):
        sizes[choose.pick("mnkk")] = size(choose, 6000, 300)
    if choose.chance(0.5):
        name = choose.pick(["matmul", "batch_matmul", *PRODUCTS])
        return Nest(sizes, list(PRODUCTS[name].split()), name)
    batched = choose.pick(["", "", "", "lro", "lo", "ro"])
    operands: list[Sequence[str]] = []
    for side, loops, flips in (("l", "mk", 0.3), ("r", "kn", 0.5), ("o", "mn", 0.15)):
        order = list(loops[::-1] if choose.chance(flips) else loops)
        if side in batched:
            order.insert(choose.pick([0, 0, 0, 1, 2]), "b")
        operands.append(order)
    return Nest(sizes, operands)


def tiled_product(choose: Choices) -> Nest:
    sizes = {loop: size(choose, 24) for loop in "mnk"} | {"b": size(choose, 3)}
    sizes |= {loop: choose.pick([1, 4, 8, 8, 8, 16, 16, 32, 5]) for loop in "pq"}
    sizes["r"] = choose.pick([1, 1, 2, 4, 4, 8, 3])
    name = choose.pick(["mmt4d", "mmt4d", *TILED_PRODUCTS])
    return Nest(sizes, list(TILED_PRODUCTS[name].split()), name)


def windowed(choose: Choices, name: str, sizes: dict[str, int]) -> Nest:
    image, weights, output = (CONVOLUTIONS | LANEWISE_WINDOWS)[name].split()
    stride = choose.wish("stride", choose.pick([1, 1, 1, 1, 2, 2, 3]))
    dilation = choose.pick([1, 1, 1, 1, 2])
    places = [place for place in REACHES if place in image]
    strides = [stride if choose.chance(0.8) else 1 for _ in places]
    dilations = [dilation if choose.chance(0.8) else 1 for _ in places]
    reach = {
        place: f"{s}*{REACHES[place][0]}+{d}*{REACHES[place][1]}"
        for place, s, d in zip(places, strides, dilations, strict=True)
    }
    attributes = commas(
        f"{key} = dense<{steps}> : tensor<{len(places)}xi64>"
        for key, steps in (("strides", strides), ("dilations", dilations))
    )
    indices = [reach.get(loop, loop) for loop in image]
    return Nest(sizes, [indices, list(weights), list(output)], name, f" {{{attributes}}}")


def large_window(choose: Choices, ops: dict[str, str], channels: int, filters: int) -> Nest:
    name = choose.pick([*list(ops)[:3], *ops])
    taps = choose.pick([1, 2, 3, 3, 3, 3, 5, 7])
    sizes = {"b": sometimes(choose, 0.2, 3), "d": size(choose, 5), "h": size(choose, 40, 2)}
    sizes |= {"w": size(choose, 70 if "h" in ops[name] else 400, 3), "g": size(choose, 6)}
    sizes |= {"f": filters, "t": size(choose, 3)}
    sizes |= {loop: taps if choose.chance(0.8) else size(choose, 9) for loop in "rs"}
    return windowed(choose, name, sizes | {"c": channels})


def convolution(choose: Choices) -> Nest:
    most = choose.pick([4, 8, 20, 140])
    filters = size(choose, 4) if choose.chance(1.5 / most) else size(choose, 140, 3)
    return large_window(choose, CONVOLUTIONS, size(choose, most), filters)


def lanewise_window(choose: Choices) -> Nest:
    return large_window(choose, LANEWISE_WINDOWS, size(choose, 200, choose.pick([1, 8])), 1)


def beside_block(choose: Choices, most: int) -> int:
    return choose.pick([n for n in BLOCKS if n <= most]) + choose.between(-1, 1)


def make_small(choose: Choices, op: str, sweeps_weights: bool) -> Nest:
    """Each size is from 1 to 5, or at the edge of a block. A swept loop takes all of those."""
    sizes = {}
    for loop in "bdhwgfmnpqtrsck":
        most = 256 if loop in "mnk" else 32 if loop in "hwfcpq" else 8
        is_long = choose.chance(0.5 if loop in "mnkhw" else 0.3 if most > 8 else 0.05)
        drawn = beside_block(choose, most) if is_long else choose.between(1, 5)
        if loop == "b" and choose.chance(0.6):
            drawn = 1
        sizes[loop] = drawn if sum(1 for _ in choose.steps(1, 1)) else 1
    products = PRODUCTS | TILED_PRODUCTS
    if op in products or op in TRANSPOSED_PRODUCTS:
        operands = products.get(op, op).split()
        nest = Nest(sizes, [list(each) for each in operands], op if op in products else "")
    else:
        nest = windowed(choose, op, sizes)
    nest.limit(MOST_SMALL_MULTIPLIES)

    loops = [d for d in nest.sizes if sweeps_weights or d not in nest.operands[1]]
    for loop in choose.shuffled(loops)[: choose.pick([0, 0, 0, 1, 2, 3])]:
        edge = nest.sizes[loop]
        nest.sweeps[loop] = sorted({*range(1, 6), *(range(edge - 1, edge + 2) if edge > 5 else ())})
    nest.sizes |= {loop: max(values) for loop, values in nest.sweeps.items()}
    return nest


def long_shape(choose: Choices) -> dict[str, int]:
    loops = "ijkl"[: choose.pick([2, 2, 2, 3, 3, 4])]
    sizes = {loop: size(choose, 1200 // len(loops) ** 2, 2) for loop in loops}
    if choose.chance(0.3):
        sizes[choose.pick(loops)] = size(choose, 8000, 300)
    return sizes


def transposition(choose: Choices) -> Nest:
    sizes = long_shape(choose)
    loops, order = list(sizes), choose.shuffled(sizes)
    return Nest(sizes, [loops, loops[::-1] if order == loops else order])


def reduction(choose: Choices) -> Nest:
    """Of one operand, or of the products of two."""
    sizes = long_shape(choose) if choose.chance(0.7) else {"i": size(choose, 50_000, 100)}
    loops, gone = list(sizes), choose.pick([*sizes, list(sizes)[-1]])
    kept = [loop for loop in loops if loop != gone and choose.chance(0.85)]
    return Nest(sizes, [*[loops] * choose.pick([1, 1, 2]), kept])


NESTS: list[Callable[[Choices], Nest]] = [
    *[product, convolution] * 4,
    *[lanewise_window] * 3,
    *[transposition, reduction] * 2,
    tiled_product,
]
