// Constants of the math functions; polynomials start at the constant term.
// Written by utils/derive_coefficients.py: do not edit.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_MATH_COEFFICIENTS_H
#define ARMATURE_LIB_MATH_COEFFICIENTS_H

#include <cstdint>

// clang-format off
namespace armature::coefficients {

/// ln 2 as a sum. The head times any exponent is exact.
inline constexpr float ln2[] = {
    0x1.62e400p-1F,
    0x1.7f7d1cp-20F,
};

/// ln 2 as a product, to 33 bits.
inline constexpr float ln2Steps[] = {
    0x1.a5c000p+10F,
    0x1.aed596p-12F,
};

/// e^r for |r| <= ln 2 / 2.
inline constexpr float exp[] = {
    0x1.000000p+0F,
    0x1.fffff6p-1F,
    0x1.fffda6p-2F,
    0x1.555a30p-3F,
    0x1.5746f0p-5F,
    0x1.0fdcecp-7F,
};

/// e^r for |r| <= ln 2 / 64.
inline constexpr float expNearZero[] = {
    0x1.000000p+0F,
    0x1.0000f6p+0F,
    0x1.000020p-1F,
};

/// 2^r for |r| <= 1/2.
inline constexpr float exp2[] = {
    0x1.000000p+0F,
    0x1.62e42ap-1F,
    0x1.ebf9a4p-3F,
    0x1.c6b596p-5F,
    0x1.3cf3b2p-7F,
    0x1.5cb8b8p-10F,
};

/// (e^r - 1 - r) / r^2 for |r| <= ln 2 / 2.
inline constexpr float expm1Tail[] = {
    0x1.fffffep-2F,
    0x1.5554a4p-3F,
    0x1.555788p-5F,
    0x1.123156p-7F,
    0x1.6ad3ecp-10F,
};

/// (ln(1 + r) - r) / r^2 for 1 + r within a factor of sqrt 2 of 1.
inline constexpr float logTail[] = {
    -0x1.fffffap-2F,
    0x1.5556f6p-2F,
    -0x1.0004cap-2F,
    0x1.98d230p-3F,
    -0x1.535258p-3F,
    0x1.3178d6p-3F,
    -0x1.255e14p-3F,
    0x1.6732cep-4F,
};

/// 2/3 as a sum.
inline constexpr float twoThirds[] = {
    0x1.555556p-1F,
    -0x1.555556p-26F,
};

/// (2 atanh s - 2s - 2s^3/3) / s^5 in s^2, for |s| <= 0.172.
inline constexpr float atanhTail[] = {
    0x1.999a00p-2F,
    0x1.24527cp-2F,
    0x1.dfa254p-3F,
};

/// pi/2 as a sum.
inline constexpr float halfPi[] = {
    0x1.921fb6p+0F,
    -0x1.777a5cp-25F,
    -0x1.ee59dap-50F,
};

/// (sin r - r) / r^3 in r^2, for |r| <= pi/4.
inline constexpr float sinTail[] = {
    -0x1.555544p-3F,
    0x1.1106aep-7F,
    -0x1.990f92p-13F,
};

/// (cos r - 1) / r^2 in r^2, for |r| <= pi/4.
inline constexpr float cosTail[] = {
    -0x1.000000p-1F,
    0x1.555548p-5F,
    -0x1.6c0af4p-10F,
    0x1.99911cp-16F,
};

/// 8 (1 - erfc(a)^(1/8)) / a for 0 <= a <= 4.
inline constexpr float erfRoot[] = {
    0x1.20dd74p+0F,
    0x1.1d3528p-1F,
    0x1.1150e4p-6F,
    -0x1.af000ep-5F,
    -0x1.af98b0p-10F,
    0x1.146cb2p-8F,
    -0x1.8a3a78p-11F,
    0x1.705db8p-15F,
};

/// The numerator of tanh(a) / a in a^2, for a <= 9.
inline constexpr float tanhNumerator[] = {
    0x1.000000p+0F,
    0x1.1213d2p-3F,
    0x1.ca6b6cp-9F,
    0x1.5a3454p-16F,
    0x1.cbb17ep-27F,
};

/// Its denominator.
inline constexpr float tanhDenominator[] = {
    0x1.000000p+0F,
    0x1.de5f36p-2F,
    0x1.a816eap-6F,
    0x1.58d39cp-12F,
    0x1.a22f32p-21F,
};

/// Nine zero bits, then the binary fraction of 2/pi.
inline constexpr uint32_t twoOverPiBits[] = {
    0x00517cc1,
    0xb727220a,
    0x94fe13ab,
    0xe8fa9a6e,
    0xe06db14a,
    0xcc9e21c8,
    0x20ff28b1,
};

} // namespace armature::coefficients
// clang-format on

#endif // ARMATURE_LIB_MATH_COEFFICIENTS_H
