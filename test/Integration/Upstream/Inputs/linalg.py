# Prints a function for each named linalg op.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Each case is the ops, and then the shapes of their operands. An op that ends in _q has zero points."""

CASES = """
abs ceil copy erf exp floor log negf reciprocal round rsqrt sqrt square tanh: 3x5 3x5
add div max min mul powf sub: 3x5 3x5 3x5
dot: 7 7 -
matvec: 3x7 7 3
vecmat: 7 7x3 3
matmul quantized_matmul: 3x7 7x5 3x5
batch_matvec: 2x3x7 2x7 2x3
batch_vecmat: 2x7 2x7x3 2x3
batch_matmul quantized_batch_matmul: 2x3x7 2x7x5 2x3x5
batch_reduce_matmul: 2x3x7 2x7x5 3x5
mmt4d: 2x3x4x2 2x3x5x2 2x2x4x5
batch_mmt4d: 2x2x3x4x2 2x2x3x5x2 2x2x2x4x5
conv_1d: 6 2 5
conv_2d: 4x6 2x2 3x5
conv_3d: 3x4x6 2x2x2 2x3x5
conv_1d_ncw_fcw: 2x3x6 4x3x2 2x4x5
conv_1d_nwc_wcf: 2x6x3 2x3x4 2x5x4
conv_2d_nchw_fchw conv_2d_nchw_fchw_q: 2x3x4x6 4x3x2x2 2x4x3x5
conv_2d_nhwc_fhwc conv_2d_nhwc_fhwc_q: 2x4x6x3 4x2x2x3 2x3x5x4
conv_2d_nhwc_hwcf conv_2d_nhwc_hwcf_q: 2x4x6x3 2x2x3x4 2x3x5x4
conv_2d_ngchw_fgchw: 1x2x3x4x6 4x2x3x2x2 1x2x4x3x5
conv_2d_ngchw_gfchw conv_2d_ngchw_gfchw_q: 1x2x3x4x6 2x4x3x2x2 1x2x4x3x5
conv_2d_nhwgc_gfhwc conv_2d_nhwgc_gfhwc_q: 1x4x6x2x3 2x4x2x2x3 1x3x5x2x4
conv_3d_ncdhw_fcdhw: 1x3x3x4x6 4x3x2x2x2 1x4x2x3x5
conv_3d_ndhwc_dhwcf conv_3d_ndhwc_dhwcf_q: 1x3x4x6x3 2x2x2x3x4 1x2x3x5x4
depthwise_conv_1d_ncw_cw: 2x3x6 3x2 2x3x5
depthwise_conv_1d_nwc_wc: 2x6x3 2x3 2x5x3
depthwise_conv_1d_nwc_wcm: 2x6x3 2x3x2 2x5x3x2
depthwise_conv_2d_nchw_chw: 2x3x4x6 3x2x2 2x3x3x5
depthwise_conv_2d_nhwc_hwc depthwise_conv_2d_nhwc_hwc_q: 2x4x6x3 2x2x3 2x3x5x3
depthwise_conv_2d_nhwc_hwcm depthwise_conv_2d_nhwc_hwcm_q: 2x4x6x3 2x2x3x2 2x3x5x3x2
depthwise_conv_3d_ncdhw_cdhw: 1x3x3x4x6 3x2x2x2 1x3x2x3x5
depthwise_conv_3d_ndhwc_dhwc: 1x3x4x6x3 2x2x2x3 1x2x3x5x3
depthwise_conv_3d_ndhwc_dhwcm: 1x3x4x6x3 2x2x2x3x2 1x2x3x5x3x2
pooling_ncw_max pooling_ncw_sum: 2x3x6 2 2x3x5
pooling_nwc_max pooling_nwc_min pooling_nwc_sum pooling_nwc_max_unsigned pooling_nwc_min_unsigned: 2x6x3 2 2x5x3
pooling_nchw_max pooling_nchw_sum: 2x3x4x6 2x2 2x3x3x5
pooling_nhwc_max pooling_nhwc_min pooling_nhwc_sum pooling_nhwc_max_unsigned pooling_nhwc_min_unsigned: 2x4x6x3 2x2 2x3x5x3
pooling_ndhwc_max pooling_ndhwc_min pooling_ndhwc_sum: 1x3x4x6x3 2x2x2 1x2x3x5x3
"""

for line in CASES.strip().splitlines():
    ops, shapes = (part.split() for part in line.split(":"))
    for op in ops:
        quantized = op.endswith("_q") or op.startswith("quantized")
        narrow, wide = (
            ("i8", "i32") if quantized else ("i16", "i16") if "unsigned" in op else ("f32", "f32")
        )
        *inputs, output = (f"tensor<{shape}x".replace("-x", "") for shape in shapes)
        types = [f"{shape}{narrow}>" for shape in inputs] + ["i32", "i32"] * quantized
        output += f"{wide}>"
        names = [f"%a{i}" for i in range(len(types))]
        arguments = ", ".join(f"{name}: {type}" for name, type in zip(names, types, strict=True))
        print(f"func.func @{op}({arguments}, %out: {output}) -> {output} {{")
        print(
            f"%r = linalg.{op} ins({', '.join(names)} : {', '.join(types)}) outs(%out : {output}) -> {output}"
        )
        print(f"return %r : {output}\n}}")
