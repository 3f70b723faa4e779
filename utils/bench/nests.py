"""Contractions and windowed ops as loop nests, from which their MLIR and C follow."""

# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

import math
import random
import re
import struct
from dataclasses import dataclass
from typing import Literal

BYTES = {"i8": 1, "i16": 2, "i32": 4, "f16": 2, "bf16": 2, "f32": 4, "f64": 8}
C_TYPES = {
    "i8": "signed char",
    "i16": "short",
    "i32": "int",
    "f16": "_Float16",
    "bf16": "__bf16",
    "f32": "float",
    "f64": "double",
}

Form = Literal["memref", "dynamic", "constant"]
"""Accumulates into a memref of static or dynamic shape, or returns a tensor from fixed weights."""


@dataclass(frozen=True)
class Nest:
    """`out[..] += lhs[..] * rhs[..]`. Indices are text over one-letter loops, such as "2*h+r"."""

    sizes: dict[str, int]
    lhs: tuple[str, ...]
    rhs: tuple[str, ...]
    out: tuple[str, ...]
    factor: str
    accumulator: str
    op: str = "generic"
    """The linalg op that spells it, with any attributes."""
    form: Form = "memref"

    @property
    def is_pooling(self) -> bool:
        return self.op.startswith("pooling")

    @property
    def multiplies(self) -> int:
        return math.prod(self.sizes.values())

    def loops(self, indices: tuple[str, ...]) -> set[str]:
        return set(re.findall("[a-z]", "".join(indices)))

    def count(self, loops: set[str]) -> int:
        return math.prod(self.sizes[loop] for loop in loops)

    def shape(self, indices: tuple[str, ...]) -> list[int]:
        return [
            1 + sum(int(step or 1) * (self.sizes[loop] - 1) for step, loop in _terms(index))
            for index in indices
        ]

    def touched(self, indices: tuple[str, ...]) -> int:
        """Counts the elements that are accessed, which a stride can make fewer than all."""
        sizes = zip(self.shape(indices), indices, strict=True)
        return math.prod(min(size, self.count(self.loops((index,)))) for size, index in sizes)

    @property
    def operands(self) -> list[tuple[tuple[str, ...], str]]:
        return [(self.lhs, self.factor), (self.rhs, self.factor), (self.out, self.accumulator)]

    @property
    def shapes_flag(self) -> str:
        return ",".join("x".join(map(str, self.shape(each))) for each, _ in self.operands)

    def __str__(self) -> str:
        lhs, rhs, out = (" ".join(each) for each, _ in self.operands)
        sizes = " ".join(f"{loop}={size}" for loop, size in self.sizes.items())
        op = self.op.split()[0]
        return f"{op} {self.factor}->{self.accumulator} {self.form} [{lhs}][{rhs}]->[{out}] {sizes}"

    def mlir(self) -> str:
        container = "tensor" if self.form == "constant" else "memref"
        a, b, c = (
            f"{container}<"
            + "".join("?x" if self.form == "dynamic" else f"{n}x" for n in self.shape(indices))
            + f"{element}>"
            for indices, element in self.operands
        )
        op = self._op(f"ins(%a, %b : {a}, {b}) outs(%c : {c})")
        if self.form != "constant":
            shapes = f' attributes {{armature.shapes = "{self.shapes_flag}"}}' * (
                self.form == "dynamic"
            )
            return (
                f"func.func @kernel(%a: {a}, %b: {b}, %c: {c}){shapes} {{\n  {op}\n  return\n}}\n"
            )
        zero = "0" if self.accumulator.startswith("i") else "0.0"
        return f"""func.func @kernel(%a: {a}) -> {c} {{
  %b = arith.constant dense<"0x{self._weights().hex()}"> : {b}
  %zero = arith.constant {zero} : {self.accumulator}
  %empty = tensor.empty() : {c}
  %c = linalg.fill ins(%zero : {self.accumulator}) outs(%empty : {c}) -> {c}
  %result = {op} -> {c}
  return %result : {c}
}}
"""

    def _op(self, operands: str) -> str:
        loops = ", ".join(self.sizes)
        maps = ", ".join(
            f"affine_map<({loops}) -> ({', '.join(each)})>" for each, _ in self.operands
        )
        if self.op == "contract":
            return f"linalg.contract indexing_maps = [{maps}] {operands}"
        if self.op != "generic":
            return f"linalg.{self.op} {operands}"

        kinds = ", ".join(f'"{"parallel" if n in self.out else "reduction"}"' for n in self.sizes)
        narrow, wide = self.factor, self.accumulator
        suffix, extend = ("i", "extsi") if wide.startswith("i") else ("f", "extf")
        widened = narrow != wide
        widen = "".join(f"%{v}w = arith.{extend} %{v} : {narrow} to {wide}\n    " for v in "xy")
        return f"""linalg.generic {{indexing_maps = [{maps}], iterator_types = [{kinds}]}}
      {operands} {{
  ^bb0(%x: {narrow}, %y: {narrow}, %old: {wide}):
    {widen * widened}%product = arith.mul{suffix} %x{"w" * widened}, %y{"w" * widened} : {wide}
    %sum = arith.add{suffix} %old, %product : {wide}
    linalg.yield %sum : {wide}
  }}"""

    def _weights(self) -> bytes:
        """Random integers, or eighths, whose sums are exact in any order."""
        draw, count = random.Random(0), math.prod(self.shape(self.rhs))
        if self.factor.startswith("i"):
            return draw.randbytes(count * BYTES[self.factor])
        code = {"f16": "<e", "f64": "<d"}.get(self.factor, "<f")
        eighths = [struct.pack(code, n / 8)[-BYTES[self.factor] :] for n in range(-8, 9)]
        return b"".join(draw.choices(eighths, k=count))

    def c(self) -> str:
        """The nest in C, with the output's last loop innermost, as a vectoriser likes it."""
        parameters = ", ".join(
            f"{C_TYPES[element]} {name}[restrict {']['.join(map(str, self.shape(indices)))}]"
            for name, (indices, element) in zip("ABC", self.operands, strict=True)
        )
        contiguous = self.out[-1] if self.out[-1] in self.lhs[-1:] + self.rhs[-1:] else ""
        order = sorted(self.sizes, key=lambda loop: loop == contiguous)
        loops = "".join(f"for (int {n} = 0; {n} < {self.sizes[n]}; ++{n})\n" for n in order)
        a, b, c = (f"[{']['.join(indices)}]" for indices, _ in self.operands)
        wide = C_TYPES[self.accumulator]
        return f"void kernel({parameters}) {{\n{loops}C{c} += ({wide})A{a} * ({wide})B{b};\n}}\n"


def _terms(index: str) -> list[tuple[str, str]]:
    return re.findall(r"(?:(\d+)\*)?([a-z])", index)


def matmul(m: int, n: int, k: int, factor: str, accumulator: str) -> Nest:
    sizes = {"m": m, "n": n, "k": k}
    return Nest(sizes, ("m", "k"), ("k", "n"), ("m", "n"), factor, accumulator, "matmul")


def window(op: str, sizes: dict[str, int], stride: int, factor: str, accumulator: str) -> Nest:
    """A named 2-D op. Its loops are b, h, w, f, c, r and s, where it has them."""
    y, x = (f"{stride}*h+r", f"{stride}*w+s") if stride > 1 else ("h+r", "w+s")
    lhs, rhs, out = {
        "conv_2d_nhwc_hwcf": (("b", y, x, "c"), "rscf", "bhwf"),
        "conv_2d_nhwc_fhwc": (("b", y, x, "c"), "frsc", "bhwf"),
        "conv_2d_nchw_fchw": (("b", "c", y, x), "fcrs", "bfhw"),
        "depthwise_conv_2d_nhwc_hwc": (("b", y, x, "c"), "rsc", "bhwc"),
        "pooling_nhwc_max": (("b", y, x, "c"), "rs", "bhwc"),
        "pooling_nhwc_sum": (("b", y, x, "c"), "rs", "bhwc"),
    }[op]
    used = {loop: size for loop, size in sizes.items() if loop in rhs + out}
    spelled = f"{op} {{strides = dense<{stride}> : tensor<2xi64>}}"
    return Nest(used, lhs, tuple(rhs), tuple(out), factor, accumulator, spelled)
