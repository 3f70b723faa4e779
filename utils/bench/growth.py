"""Programs that grow along one axis each. They come in pieces, as some are large."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from .measure import CPUS, SME, SVE

SAME = "affine_map<(b, h, w, c) -> (b, h, w, c)>"
CHANNEL = "affine_map<(b, h, w, c) -> (c)>"
PARALLEL = 'iterator_types = ["parallel", "parallel", "parallel", "parallel"]'


def _floats(count: int, seed: int) -> Iterator[str]:
    """The digits of f32 values near 1."""
    draw = random.Random(seed)
    for start in range(0, count, 1 << 16):
        data = bytearray(draw.randbytes(4 * min(count - start, 1 << 16)))
        data[3::4] = b"\x3f" * (len(data) // 4)
        yield data.hex()


def layers(count: int) -> Iterator[str]:
    """Padded convolutions with a bias and a ReLU, each of its own widths, and residual connections."""
    widths = [16 + n // 2 * 37 % 101 for n in range(count + 1)]

    def image(n: int, side: int = 14) -> str:
        return f"tensor<1x{side}x{side}x{widths[n]}xf32>"

    yield f"func.func @net(%x0: {image(0)}) -> {image(count)} {{\n%zero = arith.constant 0.0 : f32\n"
    for n in range(count):
        out, filters = image(n + 1), widths[n + 1]
        weights, bias = f"tensor<3x3x{widths[n]}x{filters}xf32>", f"tensor<{filters}xf32>"
        skip = f"%x{n}" if widths[n] == filters else f"%c{n}"
        yield f"""\
%w{n} = arith.constant dense<"0x{"".join(_floats(9 * widths[n] * filters, n))}"> : {weights}
%b{n} = arith.constant dense<"0x{"".join(_floats(filters, n))}"> : {bias}
%p{n} = tensor.pad %x{n} low[0, 1, 1, 0] high[0, 1, 1, 0] {{
^bb0(%i: index, %j: index, %k: index, %l: index):
  tensor.yield %zero : f32
}} : {image(n)} to {image(n, 16)}
%e{n} = tensor.empty() : {out}
%z{n} = linalg.fill ins(%zero : f32) outs(%e{n} : {out}) -> {out}
%c{n} = linalg.conv_2d_nhwc_hwcf ins(%p{n}, %w{n} : {image(n, 16)}, {weights})
    outs(%z{n} : {out}) -> {out}
%x{n + 1} = linalg.generic {{indexing_maps = [{SAME}, {CHANNEL}, {SAME}, {SAME}], {PARALLEL}}}
    ins(%c{n}, %b{n}, {skip} : {out}, {bias}, {out}) outs(%e{n} : {out}) {{
^bb0(%sum: f32, %bias: f32, %skip: f32, %old: f32):
  %biased = arith.addf %sum, %bias : f32
  %total = arith.addf %biased, %skip : f32
  %relu = arith.maximumf %total, %zero : f32
  linalg.yield %relu : f32
}} -> {out}
"""
    yield f"return %x{count} : {image(count)}\n}}\n"


def attention(count: int) -> Iterator[str]:
    """Products and softmaxes of dynamic size, whose workspace is dynamic too."""
    type = "tensor<?x?xf32>"
    yield f"func.func @net(%x0: {type}, %w: {type}) -> {type} {{\n%zero = arith.constant 0.0 : f32\n"
    for n in range(count):
        yield f"""\
%z{n} = linalg.fill ins(%zero : f32) outs(%x{n} : {type}) -> {type}
%m{n} = linalg.matmul ins(%x{n}, %w : {type}, {type}) outs(%z{n} : {type}) -> {type}
%s{n} = linalg.softmax dimension(1) ins(%m{n} : {type}) outs(%m{n} : {type}) -> {type}
%x{n + 1} = arith.addf %s{n}, %x{n} : {type}
"""
    yield f"return %x{count} : {type}\n}}\n"


def chain(count: int) -> Iterator[str]:
    """Elementwise ops on tensors. Every fifth also takes an earlier result."""
    type = "tensor<64x100xf32>"
    yield f"func.func @chain(%x0: {type}, %y: {type}) -> {type} {{\n%e = tensor.empty() : {type}\n"
    for n in range(count):
        op, other = ["add", "mul", "sub", "max"][n % 4], f"%x{n - 3}" if n % 5 == 4 else "%y"
        yield (
            f"%x{n + 1} = linalg.{op} ins(%x{n}, {other} : {type}, {type}) "
            f"outs(%e : {type}) -> {type}\n"
        )
    yield f"return %x{count} : {type}\n}}\n"


def functions(count: int) -> Iterator[str]:
    """Each has a product of its own size, and a second op."""
    for n in range(count):
        rows, columns, depth = 16 + n % 5 * 7, 20 + n % 4 * 14, 64 + n
        a, b = f"memref<{rows}x{depth}xf32>", f"memref<{depth}x{columns}xf32>"
        c = f"memref<{rows}x{columns}xf32>"
        yield f"""func.func @f{n}(%a: {a}, %b: {b}, %c: {c}) {{
  linalg.matmul ins(%a, %b : {a}, {b}) outs(%c : {c})
  linalg.abs ins(%a : {a}) outs(%a : {a})
  return
}}
"""


def weights(mebibytes: int) -> Iterator[str]:
    """One product, whose constant factor is packed."""
    a, b = "tensor<8x1024xf32>", f"tensor<1024x{256 * mebibytes}xf32>"
    c = f"tensor<8x{256 * mebibytes}xf32>"
    yield f"""func.func @dense(%a: {a}, %c: {c}) -> {c} {{
  %b = arith.constant dense_resource<weights> : {b}
  %r = linalg.matmul ins(%a, %b : {a}, {b}) outs(%c : {c}) -> {c}
  return %r : {c}
}}
{{-# dialect_resources: {{builtin: {{weights: "0x04000000"""
    yield from _floats(mebibytes << 18, 0)
    yield '"}} #-}\n'


def nesting(depth: int) -> Iterator[str]:
    """Loops and conditions in turn, with an access at each level."""
    yield "func.func @nest(%m: memref<?xi32>, %i0: index) {\n"
    yield "%zero = arith.constant 0 : index\n%one = arith.constant 1 : index\n"
    for n in range(depth):
        yield f"%v{n} = memref.load %m[%i{n}] : memref<?xi32>\n"
        yield f"%n{n} = arith.index_cast %v{n} : i32 to index\n"
        if n % 2:
            yield f"%i{n + 1} = arith.addi %n{n}, %one : index\n"
            yield f"%c{n} = arith.cmpi ult, %n{n}, %i{n} : index\nscf.if %c{n} {{\n"
        else:
            yield f"scf.for %i{n + 1} = %zero to %n{n} step %one {{\n"
        yield f"memref.store %v{n}, %m[%i{n + 1}] : memref<?xi32>\n"
    yield "}\n" * depth + "return\n}\n"


def vectors(elements: int) -> Iterator[str]:
    """Arithmetic, a selection and a sum on one long vector."""
    type, memref = f"vector<{elements}xf32>", f"memref<{elements}xf32>"
    yield f"""func.func @vectors(%a: {memref}, %b: {memref}) -> f32 {{
  %zero = arith.constant 0 : index
  %x = vector.load %a[%zero] : {memref}, {type}
  %y = vector.load %b[%zero] : {memref}, {type}
  %product = arith.mulf %x, %y : {type}
  %less = arith.cmpf olt, %x, %y : {type}
  %chosen = arith.select %less, %product, %y : vector<{elements}xi1>, {type}
  vector.store %chosen, %a[%zero] : {memref}, {type}
  %sum = vector.reduction <add>, %chosen fastmath<reassoc> : {type} into f32
  return %sum : f32
}}
"""


def tiles(count: int) -> Iterator[str]:
    """Tile values, twelve of which are live at a time."""
    tile, line, memref = "vector<[4]x[4]xf32>", "vector<[4]xf32>", "memref<?x?x?xf32>"
    yield f"func.func @tiles(%m: {memref}) {{\n%zero = arith.constant 0 : index\n"
    for n in range(count + 12):
        yield f"%i{n} = arith.constant {n} : index\n"
        place = f"%m[%i{n}, %zero, %zero] : {memref}"
        if n < count:
            yield f"%l{n} = vector.load {place}, {line}\n%r{n} = vector.load {place}, {tile}\n"
            yield f"%t{n} = vector.outerproduct %l{n}, %l{n}, %r{n} : {line}, {line}\n"
        if n >= 12:
            yield f"vector.store %t{n - 12}, {place}, {tile}\n"
    yield "return\n}\n"


@dataclass(frozen=True)
class Axis:
    title: str
    write: Callable[[int], Iterator[str]]
    usual: int
    cpus: tuple[str, ...] = CPUS


AXES = {
    "layers": Axis("Convolution layers", layers, 20),
    "attention": Axis("Dynamic layers with a softmax", attention, 6, (SME, SVE)),
    "chain": Axis("Elementwise ops in a chain", chain, 200),
    "functions": Axis("Functions", functions, 20),
    "weights": Axis("MiB in a constant", weights, 16),
    "nesting": Axis("Nested regions", nesting, 18),
    "vectors": Axis("Elements in a vector", vectors, 256),
    "tiles": Axis("Tile values", tiles, 50, (SME,)),
}
