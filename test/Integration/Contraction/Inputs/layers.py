"""Prints layers with seeded constant weights, as front ends emit them."""

import math
import random
import sys

rng = random.Random(1)


def tensor(shape, element):
    return f"tensor<{''.join(f'{size}x' for size in shape)}{element}>"


def literal(shape, draw):
    if not shape:
        return str(draw())
    return f"[{', '.join(literal(shape[1:], draw) for _ in range(shape[0]))}]"


def constant(name, shape, element, draw):
    kind = tensor(shape, element)
    return f'  %{name} = "tosa.const"() {{values = dense<{literal(shape, draw)}> : {kind}}} : () -> {kind}\n'


def convolution(
    name,
    element,
    image,
    filters,
    kernel,
    stride=1,
    dilation=1,
    pad=(0, 0, 0, 0),
    weight_zero=0,
    op="conv2d",
):
    """A convolution and its bias; then a rescale, or a residual and a clamp."""
    batch, height, width, channels = image
    sizes = [
        (size + before + after - dilation * (taps - 1) - 1) // stride + 1
        for size, taps, before, after in zip(
            (height, width), kernel, pad[::2], pad[1::2], strict=True
        )
    ]
    weights, output = [filters, *kernel, channels], [batch, *sizes, filters]
    if op == "depthwise_conv2d":
        weights = [*kernel, channels, filters // channels]
    quantised = element == "i8"
    wide = "i32" if quantised else element
    draw = (lambda: rng.randint(-128, 127)) if quantised else (lambda: rng.randint(-8, 8) / 4)
    result, sums, zero = tensor(output, element), tensor(output, wide), tensor([1], element)

    text = f"func.func @{name}(%x: {tensor(image, element)}, %residual: {result}) -> {result} {{\n"
    text += constant("w", weights, element, draw) + constant("bias", [filters], wide, draw)
    text += constant("x_zero", [1], element, lambda: -7 if quantised else 0.0)
    text += constant("w_zero", [1], element, lambda: weight_zero if quantised else 0.0)
    text += (
        f"  %sums = tosa.{op} %x, %w, %bias, %x_zero, %w_zero {{acc_type = {wide}, "
        f"dilation = array<i64: {dilation}, {dilation}>, pad = array<i64: {', '.join(map(str, pad))}>, "
        f"stride = array<i64: {stride}, {stride}>}} : ({tensor(image, element)}, {tensor(weights, element)}, "
        f"{tensor([filters], wide)}, {zero}, {zero}) -> {sums}\n"
    )
    if quantised:
        shift = 38 + round(math.log2(math.prod(weights) / filters) / 2)
        text += constant("scale", [filters], "i32", lambda: rng.randint(2**30, 2**31 - 1))
        text += constant("shift", [filters], "i8", lambda: shift + rng.randint(0, 1))
        text += constant("sum_zero", [1], "i32", lambda: 0)
        text += (
            "  %y = tosa.rescale %sums, %scale, %shift, %sum_zero, %x_zero {scale32 = true, per_channel = true, "
            "rounding_mode = DOUBLE_ROUND, input_unsigned = false, output_unsigned = false} : "
            f"({sums}, {tensor([filters], 'i32')}, {tensor([filters], 'i8')}, tensor<1xi32>, {zero}) -> {result}\n"
        )
    else:
        text += f"  %joined = tosa.add %sums, %residual : ({result}, {result}) -> {result}\n"
        text += f"  %y = tosa.clamp %joined {{min_val = 0.0 : {element}, max_val = 20.0 : {element}}} : ({result}) -> {result}\n"
    return text + f"  return %y : {result}\n}}\n"


LAYERS = {
    "floats": [
        ("padded", "f32", (2, 9, 7, 5), 19, (3, 3), {"pad": (1, 1, 1, 1)}),
        ("strided", "f32", (1, 13, 12, 3), 70, (5, 3), {"stride": 2, "pad": (2, 2, 0, 1)}),
        ("dilated", "f32", (1, 8, 9, 6), 8, (2, 3), {"dilation": 2, "pad": (0, 3, 2, 0)}),
        ("deep", "f32", (1, 4, 5, 330), 9, (3, 3), {"pad": (1, 1, 1, 1)}),
        ("one_pixel", "f32", (1, 1, 1, 45), 300, (1, 1), {}),
    ],
    "integers": [
        ("banded", "i8", (1, 30, 26, 17), 6, (3, 3), {"pad": (1, 1, 1, 1)}),
        ("first_layer", "i8", (1, 19, 10, 1), 33, (10, 4), {"stride": 2, "pad": (4, 5, 1, 1)}),
        ("pointwise", "i8", (1, 5, 7, 37), 66, (1, 1), {}),
        (
            "both_zero_points",
            "i8",
            (1, 6, 6, 9),
            17,
            (3, 3),
            {"weight_zero": 11, "pad": (1, 0, 0, 1)},
        ),
        ("deep", "i8", (1, 3, 3, 4099), 5, (1, 1), {}),
        ("one_pixel", "i8", (1, 1, 1, 77), 131, (1, 1), {}),
    ],
}

if __name__ == "__main__":
    for *arguments, options in LAYERS[sys.argv[1]]:
        print(convolution(*arguments, **options))
