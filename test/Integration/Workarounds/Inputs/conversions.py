"""Prints a program that converts between every pair of types, and says whether a result differs
from that of exact arithmetic. With `scalable`, it has scalable vectors, and must run at 128 bits.
With `streaming`, its functions run in streaming mode."""

import sys
from fractions import Fraction

INTEGERS = [1, 8, 16, 32, 64, 128]
# The bits of each exponent and fraction.
FLOATS = {"f16": (5, 10), "bf16": (8, 7), "f32": (8, 23), "f64": (11, 52)}
COUNT = 64
TWO = Fraction(2)


def encode(number, name):
    """The bits of the nearest float, with ties to even."""
    exponent_bits, fraction_bits = FLOATS[name]
    least = 2 - 2 ** (exponent_bits - 1)
    size = abs(Fraction(number))
    exponent = size.numerator.bit_length() - size.denominator.bit_length()
    exponent = max(exponent - (TWO**exponent > size), least) if size else least
    bits = ((exponent - least) << fraction_bits) + round(size / TWO ** (exponent - fraction_bits))
    infinity = (2**exponent_bits - 1) << fraction_bits
    return min(bits, infinity) | (number < 0) << (exponent_bits + fraction_bits)


def decode(bits, name):
    """None stands for infinity."""
    exponent_bits, fraction_bits = FLOATS[name]
    rest, fraction = divmod(bits, 2**fraction_bits)
    sign, exponent = divmod(rest, 2**exponent_bits)
    if exponent == 2**exponent_bits - 1:
        return None
    scale = TWO ** (max(exponent, 1) + 1 - 2 ** (exponent_bits - 1) - fraction_bits)
    return (-1) ** sign * (fraction + (2**fraction_bits if exponent else 0)) * scale


def near_ties(name, exponents, nudge):
    """Ties of the type and their neighbours, which two roundings in a row get wrong."""
    for exponent in exponents:
        for odd in (1, 3):
            tie = TWO**exponent * (1 + odd / TWO ** (FLOATS[name][1] + 1))
            for number in (tie, tie + nudge(exponent), tie - nudge(exponent)):
                yield from (number, -number)


def width(name):
    return int(name.lstrip("bfi"))


def list_cases():
    """Each op, with its types and the bits of some operands and their results."""
    for name in FLOATS:
        for bits in INTEGERS:
            for sign, low in (("s", -(2 ** (bits - 1))), ("u", 0)):
                valid = range(low, low + 2**bits)
                exponents = [bits - 2, bits - 1, bits // 2 + 1, 13]
                numbers = [*near_ties(name, exponents, lambda _: 1), Fraction(3, 4), Fraction(7, 2)]
                numbers += [0, 1, -1, valid[0], valid[-1], 65519, 65520]
                pairs = [
                    (int(n) % 2**bits, encode(int(n), name)) for n in numbers if int(n) in valid
                ]
                yield f"{sign}itofp", f"i{bits}", name, pairs
                floats = [(x, decode(x, name)) for x in (encode(n, name) for n in numbers)]
                pairs = [
                    (x, int(n) % 2**bits) for x, n in floats if n is not None and int(n) in valid
                ]
                yield f"fpto{sign}i", name, f"i{bits}", pairs
        for source in FLOATS:
            if width(source) == width(name):
                continue
            last = FLOATS[source][1]
            numbers = near_ties(
                name, [0, 15, -14, -20, 100], lambda e, last=last: TWO ** (e - last)
            )
            floats = [(x, decode(x, source)) for x in (encode(n, source) for n in numbers)]
            pairs = [(x, encode(n, name)) for x, n in floats if n]
            yield "extf" if width(source) < width(name) else "truncf", source, name, pairs


def print_case(op, source, result, pairs, shape):
    name = f"{op}_{source}_{result}_{'vector' if shape else 'scalar'}"
    pairs = (pairs * COUNT)[:COUNT]

    def of(element):
        return f"vector<{shape}x{element}>" if shape else element

    def load(variable, element, column):
        stored = f"i{max(width(element), 8)}"
        table = f"memref<{COUNT}x{stored}>"
        numbers = [pair[column] for pair in pairs]
        print(f'memref.global "private" constant @{name}_{variable} : {table} = dense<{numbers}>')
        access = f"%{variable}_table[%i] : {table}"
        cast = "arith.trunci" if element == "i1" else "arith.bitcast"
        return f"""%{variable}_table = memref.get_global @{name}_{variable} : {table}
    %{variable}_bits = {f"vector.load {access}, {of(stored)}" if shape else f"memref.load {access}"}
    %{variable} = {cast} %{variable}_bits : {of(stored)} to {of(element)}"""

    bits = f"i{width(result)}"
    loads = load("x", source, 0), load("expected", bits, 1)
    mode = "attributes {arm_locally_streaming} " * ("streaming" in sys.argv)
    print(f"""func.func @{name}() -> i1 {mode}{{
  %none = arith.constant false
  %wrong = affine.for %step = 0 to {COUNT} step {4 if shape else 1} iter_args(%old = %none) -> i1 {{
    %i = armature.opaque %step : index
    {loads[0]}
    {loads[1]}
    %y = arith.{op} %x : {of(source)} to {of(result)}
    %bits = arith.bitcast %y : {of(result)} to {of(bits)}
    %differs = arith.cmpi ne, %bits, %expected : {of(bits)}
    %new = {f"vector.reduction <or>, %differs, %old : {of('i1')} into" if shape else "arith.ori %differs, %old :"} i1
    affine.yield %new : i1
  }}
  return %wrong : i1
}}""")


for op, source, result, pairs in list_cases():
    print_case(op, source, result, pairs, "")
    if "i128" not in (source, result):
        print_case(op, source, result, pairs, "[4]" if "scalable" in sys.argv else "4")
