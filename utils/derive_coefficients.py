#!/usr/bin/env python3
# Derives the constants of the vector math functions and prints lib/Math/Coefficients.h.
# SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
"""Usage: utils/derive_coefficients.py > lib/Math/Coefficients.h"""

import math
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

GRID_POINTS = 4000
LN2 = Fraction(Decimal(2).ln())
ERF_LIMIT = 4.0  # erf rounds to 1 from 3.92
TANH_FIT_LIMIT = 9.02  # tanh rounds to 1 from here


def arctan_of_inverse(n: int) -> Fraction:
    return sum((Fraction((-1) ** k, (2 * k + 1) * n ** (2 * k + 1)) for k in range(64)), Fraction())


PI = 16 * arctan_of_inverse(5) - 4 * arctan_of_inverse(239)  # Machin's formula, to 300 bits


def to_f32(value: float | Fraction) -> float:
    return float(np.float32(float(value)))


def split(value: Fraction, parts: int) -> list[float]:
    """Floats of falling size whose sum approaches `value`."""
    head = to_f32(value)
    return [head] if parts == 1 else [head, *split(value - Fraction(head), parts - 1)]


def grid(low: float, high: float) -> Array:
    """Chebyshev nodes, which leave out the ends and the centre, where quotients are 0/0."""
    angles = (np.arange(GRID_POINTS) + 0.5) * np.pi / GRID_POINTS
    return (low + high) / 2 - (high - low) / 2 * np.cos(angles)


def powers(x: Array, count: int) -> Array:
    return np.vander(x, count, increasing=True).astype(np.float64)


def remez(basis: Array, target: Array, weight: Array) -> Array:
    """The combination of the columns of `basis` with the least largest weighted error."""
    count = basis.shape[1] + 1
    rows, goal = basis * weight[:, None], target * weight
    solution = np.linalg.lstsq(rows, goal, rcond=None)[0]
    for _ in range(30):
        error = rows @ solution - goal
        runs = np.split(np.arange(len(error)), np.flatnonzero(np.diff(error > 0)) + 1)
        peaks = [run[np.argmax(np.abs(error[run]))] for run in runs]
        if len(peaks) < count:
            break
        while len(peaks) > count:
            peaks.pop(0 if abs(error[peaks[0]]) < abs(error[peaks[-1]]) else -1)
        system = np.column_stack([rows[peaks], (-1.0) ** np.arange(count)])
        solution = np.linalg.solve(system, goal[peaks])[:-1]
    return solution.astype(np.float64)


def fit(basis: Array, target: Array, weight: Array) -> list[float]:
    """Rounds one coefficient at a time, so that the later ones make up for the rounding."""
    rounded: list[float] = []
    for column in range(basis.shape[1]):
        rounded.append(to_f32(remez(basis[:, column:], target, weight)[0]))
        target = target - rounded[-1] * basis[:, column]
    return rounded


def exponential(limit: float, terms: int, log_of_base: float = 1) -> list[float]:
    r = grid(-limit, limit)
    return [
        1,
        *fit(
            powers(r, terms - 1), np.expm1(r * log_of_base) / r, np.abs(r) / np.exp(r * log_of_base)
        ),
    ]


def expm1_tail() -> list[float]:
    r = grid(-0.35, 0.35)
    return fit(powers(r, 5), (np.expm1(r) - r) / r**2, r**2 / np.abs(np.expm1(r)))


def log_tail() -> list[float]:
    r = grid(math.sqrt(0.5) - 1, math.sqrt(2) - 1)
    return fit(powers(r, 8), (np.log1p(r) - r) / r**2, r**2 / np.abs(np.log1p(r)))


def atanh_tail() -> list[float]:
    square = grid(0, (3 - 2 * math.sqrt(2)) ** 2)
    series = powers(square, 12) @ (2 / (2 * np.arange(12.0) + 5))
    return fit(powers(square, 3), series, square**2)


def trigonometric_tail(
    function: Callable[[Array], Array], first_power: int, terms: int
) -> list[float]:
    r = grid(0.01, 0.8)
    tail = (function(r) - r ** (first_power - 2)) / r**first_power
    return fit(powers(r * r, terms), tail, r**first_power / function(r))


def erf_root() -> list[float]:
    a = grid(0, ERF_LIMIT)
    erf, erfc = np.vectorize(math.erf)(a), np.vectorize(math.erfc)(a)
    return fit(powers(a, 8), -8 * np.expm1(np.log(erfc) / 8) / a, erfc ** (7 / 8) * a / erf)


def tanh_quotient() -> tuple[list[float], list[float]]:
    """P - f Q is linear in the coefficients; each round weighs it by the last round's Q."""
    a = grid(0, TANH_FIT_LIMIT)
    f, terms = np.tanh(a) / a, powers(a * a, 5)[:, 1:]
    basis = np.column_stack([terms, -f[:, None] * terms])
    weight = 1 / f
    for _ in range(8):
        weight = 1 / (f * (1 + terms @ remez(basis, f - 1, weight)[4:]))
    order = [0, 4, 1, 5, 2, 6, 3, 7]
    both = fit(basis[:, order], f - 1, weight)
    return [1, *both[::2]], [1, *both[1::2]]


def ln2_in_steps() -> list[float]:
    """The count k, of at most 11 bits, for which ln 2 / k lies nearest to a float."""
    count = min(range(1, 2048, 2), key=lambda k: abs(Fraction(to_f32(LN2 / k)) * k - LN2))
    return [count, to_f32(LN2 / count)]


def short_ln2() -> list[float]:
    head = Fraction(round(LN2 * 2**15), 2**15)
    return [float(head), to_f32(LN2 - head)]


def declare(comment: str, element: str, name: str, items: Iterable[str]) -> None:
    print(f"/// {comment}\ninline constexpr {element} {name}[] = {{")
    print("".join(f"    {item},\n" for item in items) + "};\n")


def declare_floats(comment: str, name: str, values: Iterable[float]) -> None:
    parts = (float(value).hex().partition("p") for value in values)
    declare(comment, "float", name, (f"{digits[:-7]}p{exponent}F" for digits, _, exponent in parts))


def main() -> None:
    print("// Constants of the math functions; polynomials start at the constant term.")
    print("// Written by utils/derive_coefficients.py: do not edit.")
    print("// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception\n")
    print("#ifndef ARMATURE_LIB_MATH_COEFFICIENTS_H\n#define ARMATURE_LIB_MATH_COEFFICIENTS_H\n")
    print("#include <cstdint>\n\n// clang-format off")
    print("namespace armature::coefficients {\n")
    declare_floats("ln 2 as a sum. The head times any exponent is exact.", "ln2", short_ln2())
    declare_floats("ln 2 as a product, to 33 bits.", "ln2Steps", ln2_in_steps())
    declare_floats("e^r for |r| <= ln 2 / 2.", "exp", exponential(0.35, 6))
    declare_floats("e^r for |r| <= ln 2 / 64.", "expNearZero", exponential(0.01084, 3))
    declare_floats("2^r for |r| <= 1/2.", "exp2", exponential(0.5, 6, math.log(2)))
    declare_floats("(e^r - 1 - r) / r^2 for |r| <= ln 2 / 2.", "expm1Tail", expm1_tail())
    declare_floats(
        "(ln(1 + r) - r) / r^2 for 1 + r within a factor of sqrt 2 of 1.", "logTail", log_tail()
    )
    declare_floats("2/3 as a sum.", "twoThirds", split(Fraction(2, 3), 2))
    declare_floats(
        "(2 atanh s - 2s - 2s^3/3) / s^5 in s^2, for |s| <= 0.172.", "atanhTail", atanh_tail()
    )
    declare_floats("pi/2 as a sum.", "halfPi", split(PI / 2, 3))
    declare_floats(
        "(sin r - r) / r^3 in r^2, for |r| <= pi/4.", "sinTail", trigonometric_tail(np.sin, 3, 3)
    )
    declare_floats(
        "(cos r - 1) / r^2 in r^2, for |r| <= pi/4.", "cosTail", trigonometric_tail(np.cos, 2, 4)
    )
    declare_floats("8 (1 - erfc(a)^(1/8)) / a for 0 <= a <= 4.", "erfRoot", erf_root())
    numerator, denominator = tanh_quotient()
    declare_floats("The numerator of tanh(a) / a in a^2, for a <= 9.", "tanhNumerator", numerator)
    declare_floats("Its denominator.", "tanhDenominator", denominator)
    bits = math.floor(2 / PI * 2 ** (7 * 32 - 9))
    words = (f"0x{(bits >> 32 * word) & 0xFFFFFFFF:08x}" for word in reversed(range(7)))
    declare("Nine zero bits, then the binary fraction of 2/pi.", "uint32_t", "twoOverPiBits", words)
    print("} // namespace armature::coefficients\n// clang-format on\n")
    print("#endif // ARMATURE_LIB_MATH_COEFFICIENTS_H")


if __name__ == "__main__":
    main()
