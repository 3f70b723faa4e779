# One 3x3 convolution under --fast-fp, forced through Winograd's algorithm.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import nests
from epilogues import add_epilogue
from kernel_programs import MARK, mark
from nests import Nest
from products import Operand, add_generic, add_named, get_dims, get_image, get_start
from program import (
    MVE_CPUS,
    NEON_CPUS,
    SME_CPUS,
    SVE_CPUS,
    Choices,
    Program,
    is_m_profile,
    pick_target,
)
from swept import SweptBuffers, SweptTensors

NAMES = ("conv_2d_nhwc_hwcf", "conv_2d_nhwc_fhwc", "conv_2d_nchw_fchw")


def draw_nest(choose: Choices, name: str) -> Nest:
    bounds = {"h": 26, "w": 26, "c": 40, "f": 70}
    sizes = {loop: max(nests.size(choose, most, 2), 2) for loop, most in bounds.items()}
    sizes |= {"b": nests.sometimes(choose, 0.4, 5), "r": 3, "s": 3}
    image, weights, output = nests.CONVOLUTIONS[name].split()
    indices = [{"y": "1*h+1*r", "x": "1*w+1*s"}.get(loop, loop) for loop in image]
    nest = Nest(
        sizes, [indices, list(weights), list(output)], name, " {strides = dense<1> : tensor<2xi64>}"
    )
    if choose.chance(0.15):
        nest.sweeps["b"] = [1, nest.sizes["b"]]
    return nest


def generate(choose: Choices) -> Program:
    family = choose.shared("family").pick([SME_CPUS, SVE_CPUS, NEON_CPUS, MVE_CPUS])
    cpu, flags = pick_target(choose, family=family)
    nest = draw_nest(choose, choose.pick(NAMES))
    # On M-profile only an entry has room for the temporaries.
    on_memrefs = choose.chance(0.3) and not is_m_profile(cpu)
    g = (SweptBuffers if on_memrefs else SweptTensors)(choose, "f32", False, list(nest.sweeps))
    choose.wishes["body"] = choose.pick(["add", "add", "sub", "fma"])

    inputs = [get_image(g, nest, "f32"), g.constant(nest.shape(nest.operands[1]), "f32")]
    start = get_start(g, nest.shape(nest.operands[-1]), "f32")
    if choose.chance(0.7):
        result = add_named(g, nest, inputs, start)
    else:
        sides = [Operand([each], "f32") for each in zip(inputs, get_dims(nest), strict=False)]
        result = add_generic(g, nest, choose.shuffled(sides), start)
    g.text.lines[-1] = mark(g.text.lines[-1])
    for _ in choose.steps(0, 2):
        result = add_epilogue(g, result)
    g.values.append(result)

    request = f'armature.kernel = "{choose.pick(["winograd-2x2", "winograd-4x4"])}"'
    flags += ["--fast-fp", f"--data={choose.shared('data').pick(['fine', 'extreme'])}"]
    flags += ["--stack-limit=2097152"] * is_m_profile(cpu) + nest.get_size_flags()
    return Program(g.module(g.function("main")).replace(MARK, request), flags)
