# The layers of real networks that have kernels of their own. Each needs several things at once,
# such as one row and 4-bit weights in whole groups, which independent draws seldom give.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import epilogues
import nests
from kernel_programs import TYPES, Types, write_program
from nests import CONVOLUTIONS, LANEWISE_WINDOWS, Nest
from program import MVE_CPUS, NEON_CPUS, SME_CPUS, SVE_CPUS, Choices, Program, pick_target

F32, F16_IN_F32, I8 = ("f32", "f32", "f32"), ("f16", "f16", "f32"), ("i8", "i8", "i32")
HALVES = [("f16", "f16", "f16"), ("bf16", "bf16", "bf16")]


@dataclass
class Layer:
    nest: Nest
    types: Sequence[Types] = tuple(TYPES)
    weights: Sequence[str] = ("argument", "constant")
    cpus: Sequence[str] = ()
    wishes: dict[str, object] = field(default_factory=dict)


def draw(choose: Choices, **bounds: tuple[int, int]) -> dict[str, int]:
    """A size for every loop of a window: 1, unless it has bounds."""
    drawn = {loop: nests.size(choose, most, least) for loop, (least, most) in bounds.items()}
    return {loop: drawn.get(loop, 1) for loop in "bdhwgftrsc"}


def matmul(choose: Choices, m: int, n: int, k: int) -> Nest:
    weights = choose.pick(["kn", "nk"])
    operands: list[Sequence[str]] = [["m", "k"], list(weights), ["m", "n"]]
    return Nest({"m": m, "n": n, "k": k}, operands, "matmul" if weights == "kn" else "")


def decode_token(choose: Choices) -> Layer:
    depth = choose.pick([2, 8, 16, 32, 32, 64]) * choose.between(1, 9)
    nest = matmul(choose, choose.pick([1, 1, 1, 1, 2, 17]), nests.size(choose, 400, 8), depth)
    if choose.chance(0.3):
        nest.sweeps["m"] = [1, nest.sizes["m"]]
    cpus = SME_CPUS if choose.chance(0.6) else ()
    wishes = {"body": "add", "pairs": choose.chance(0.6), "on memrefs": False}
    return Layer(nest, [F32] * 4 + [F16_IN_F32, I8], ["quantised"], cpus, dict(wishes))


def scaled_groups(choose: Choices) -> Layer:
    """Bytes by weights whose scales are floats."""
    rows, depth = nests.size(choose, 20), 64 * choose.between(1, 3)
    nest = matmul(choose, rows, nests.size(choose, 70), depth)
    if choose.chance(0.3):
        nest.sweeps["m"] = list(range(1, rows + 1))
    wishes = {"body": "add", "on memrefs": False}
    cpus = ("apple-m4", "neoverse-v2", "neoverse-v1", "cortex-a76")
    return Layer(nest, [("i8", "f32", "f32")], ["quantised"], cpus, dict(wishes))


def first_layer(choose: Choices) -> Layer:
    """Few channels or filters, which become a depthwise convolution over whole lines."""
    name = choose.pick(
        [*list(CONVOLUTIONS)[:2] * 2, *(name for name in CONVOLUTIONS if "nhw" in name)]
    )
    sizes = draw(choose, h=(8, 24), w=(12, 36), g=(2, 9), f=(1, 3), r=(1, 4), s=(1, 4), c=(1, 4))
    sizes |= {loop: max(sizes[loop], choose.between(1, 2)) for loop in "frsc"}
    choose.wishes["stride"] = choose.pick([1, 1, 1, 2])
    weights = ("argument", "constant", "quantised")
    return Layer(nests.windowed(choose, name, sizes), weights=weights, wishes={"body": "add"})


def thin_window(choose: Choices) -> Layer:
    """Depthwise or pooling, with too few channels for a vector and many pixels."""
    sizes = draw(choose, h=(4, 30), w=(8, 160), g=(1, 6), r=(1, 4), s=(1, 5), c=(1, 7))
    nest = nests.windowed(choose, choose.pick(list(LANEWISE_WINDOWS)), sizes)
    cpus = SME_CPUS if choose.chance(0.4) else ()
    return Layer(nest, [*TYPES, *[F16_IN_F32, *HALVES] * 5], cpus=cpus, wishes={"body": "add"})


def wide_window(choose: Choices) -> Layer:
    """The same with channels enough for SME2's groups of vectors."""
    sizes = draw(choose, h=(2, 9), w=(3, 12), r=(1, 5), s=(1, 18), c=(24, 150))
    nest = nests.windowed(choose, choose.pick(list(LANEWISE_WINDOWS)), sizes)
    return Layer(nest, [*TYPES, *[F16_IN_F32, *HALVES] * 5], cpus=SME_CPUS)


def channels_first(choose: Choices) -> Layer:
    sizes = draw(choose, h=(2, 14), w=(2, 20), f=(4, 70), r=(1, 3), s=(1, 3), c=(2, 200))
    name = choose.pick(["conv_2d_nchw_fchw", "conv_2d_nchw_fchw", "conv_2d_nhwc_hwcf"])
    wishes = {
        "on memrefs": choose.chance(0.2),
        "epilogue": choose.pick([epilogues.add, epilogues.transpose]),
    }
    return Layer(
        nests.windowed(choose, name, sizes), [*TYPES, *HALVES * 3], cpus=SME_CPUS, wishes=wishes
    )


def global_pooling(choose: Choices) -> Layer:
    sizes = draw(choose, b=(1, 2), r=(4, 14), s=(4, 14), c=(1, 70))
    name = choose.pick([name for name in LANEWISE_WINDOWS if name.startswith("pooling")])
    return Layer(nests.windowed(choose, name, sizes))


def wide_integers(choose: Choices) -> Layer:
    nest = matmul(choose, *(nests.size(choose, 110, 56) for _ in "mnk"))
    types = [("i32", "i32", "i32"), ("i16", "i16", "i32"), ("i16", "i16", "i64")]
    return Layer(nest, types, cpus=(*SME_CPUS, "apple-m4 -sme2"), wishes={"body": "add"})


def scaled_product(choose: Choices) -> Layer:
    """The `alpha` of BLAS."""
    nest = matmul(choose, *(nests.size(choose, 40, 2) for _ in "mnk"))
    wishes = {"named": False, "body": choose.pick(["scale sum", "scale operand", "abs"])}
    return Layer(nest, [F32, F32, I8], wishes=wishes | {"invariant": "scalar"})


def deep_product(choose: Choices) -> Layer:
    """Its depth is cut into blocks, between which the partial sums must wait."""
    sizes = draw(choose, h=(2, 4), w=(2, 9), f=(2, 24), r=(2, 3), s=(2, 3), c=(100, 400))
    nest = choose.pick(
        [
            matmul(
                choose, nests.size(choose, 20), nests.size(choose, 40), choose.between(600, 3000)
            ),
            nests.windowed(choose, choose.pick(list(CONVOLUTIONS)[:3]), sizes),
        ]
    )
    cpus = choose.pick([SME_CPUS, SVE_CPUS + NEON_CPUS, MVE_CPUS])
    return Layer(nest, cpus=cpus, wishes={"stack": 16 << 10})


def half_product(choose: Choices) -> Layer:
    """A long sum of f16 is taken in stretches, whose totals need a buffer that a short one skips."""
    nest = matmul(choose, nests.size(choose, 90, 20), nests.size(choose, 130, 30), 200)
    nest.sweeps["k"] = [choose.between(1, 63), 64, 65, nest.sizes["k"]]
    return Layer(nest, HALVES[:1], wishes={"stack": choose.pick([0, 16 << 10]), "body": "add"})


LAYERS: list[Callable[[Choices], Layer]] = [
    *[decode_token, first_layer, thin_window] * 3,
    *[wide_window, channels_first, deep_product, scaled_groups] * 2,
    *[global_pooling, wide_integers, scaled_product, half_product],
]


def generate(choose: Choices) -> Program:
    layer = choose.pick(LAYERS)(choose)
    choose.wishes |= layer.wishes
    target = pick_target(choose, family=layer.cpus)
    types, weights = choose.pick(layer.types), choose.pick(layer.weights)
    return write_program(choose, target, layer.nest, types, weights, forces=choose.chance(0.3))
