// A contraction in the one form that micro-kernels see.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_KERNELS_PRODUCT_H
#define ARMATURE_KERNELS_PRODUCT_H

#include "armature/Kernels/Accumulation.h"
#include "armature/Kernels/Operand.h"

namespace armature {

/// How quantised weights are decoded. *Codes* are the stored integers, which
/// the right `Operand` locates. *Parameters* are scales and zero points.
struct Encoding {
  /// Takes a code and an element of each parameter.
  mlir::Block *body = nullptr;
  /// Their index along K counts groups, from the start of the whole run.
  SmallVector<Operand, 2> parameters;
  /// How many codes along K share parameters, or 0 for all of a run.
  int64_t group = 0;
  /// The axis along which neighbours share a byte. Strides count bytes.
  enum Axis { None, K, N };
  Axis pairs = None;
  bool highFirst = false;
  /// Whether no block ends inside a group, or inside a pair.
  bool hasWholeGroups = false, hasWholePairs = false;
  /// Whether the codes are known at compile time, so that they can be packed.
  bool hasConstantCodes = false;
  /// Where this part begins in its run.
  Index firstK = 0;

  Type getElementType() const { return body->back().getOperand(0).getType(); }
  /// Whether a parameter varies along M, as a scale of the left operand does.
  bool hasRowScales() const {
    return llvm::any_of(parameters, [](const Operand &parameter) {
      return !parameter.mAxes.getStride().is(0);
    });
  }
  /// What the K of every block but the last must be a multiple of.
  int64_t getKUnit() const {
    return hasWholeGroups ? group : pairs == K ? 2 : 1;
  }
  /// If a weight is a signed integer times scales, which may as well multiply a
  /// sum: what turns a byte of codes into such integers, by an exclusive or.
  std::optional<uint8_t> findFlips() const;
  /// The byte of the code at `position`, which is the first of a pair.
  Pointer getCodes(KernelBuilder &b, const Operand &codes,
                   Position position) const;
  /// The parameters at `position`, whose K counts groups.
  Values loadParameters(KernelBuilder &b, const Position &position) const;
};

/// The edges of a padded image that is read where it lies. M then counts its
/// lines and their pixels, the outer K a window's rows, and K the taps in one.
/// All sizes and strides are static.
struct Border {
  struct Axis {
    /// The image's size, and the index under the first output's first tap.
    int64_t size = 1, first = 0;
    int64_t outputStep = 0, tapStep = 0;

    int64_t getIndex(int64_t output, int64_t tap) const {
      return first + output * outputStep + tap * tapStep;
    }
    bool contains(int64_t output, int64_t tap) const {
      return getIndex(output, tap) >= 0 && getIndex(output, tap) < size;
    }
  };
  Axis lines, pixels;
  /// The value of all that lies beyond.
  Value padding;
};

enum class Side { Left, Right };

/// A whole contraction, its batch dimensions aside, or one block of it:
///
///     for each m and n:
///       sum = init
///       for each outerK and k:
///         sum += lhs[m, n, outerK, k] * rhs[n, outerK, k]
///       output = epilogue(sum)
///
/// M counts the output's rows, and N its columns, which are contiguous. K is
/// the longest stretch of the reduced dimensions whose elements are evenly
/// spaced. The outer K counts those stretches, which are also called *runs*:
/// one for a matmul, and one per row of a convolution's filter. M and N are at
/// least 1, but K and the outer K may be 0.
struct Product {
  Index m, n, outerK, k;
  Operand lhs;
  /// Absent in pooling, where `kind` combines the elements of `lhs` alone.
  std::optional<Operand> rhs;
  vector::CombiningKind kind;
  Type accumulator;
  Accumulation acc;
  /// Set while `rhs` holds codes.
  std::optional<Encoding> encoding = std::nullopt;
  /// Set if `lhs` reaches past its buffer.
  std::optional<Border> border = std::nullopt;

  /// Whether the left operand is the same for all columns, as in a matmul, a
  /// dense convolution or a FIR filter. In the others, which are depthwise
  /// convolutions and pooling, each lane has its own.
  bool isDense() const { return rhs && lhs.nStride.is(0); }

  const Operand &get(Side side) const {
    return side == Side::Left ? lhs : *rhs;
  }
  Operand &get(Side side) { return side == Side::Left ? lhs : *rhs; }
  /// The rows of the left operand or the columns of the right, and the distance
  /// between them.
  Index getLanes(Side side) const { return side == Side::Left ? m : n; }
  Index getLaneStride(Side side) const {
    return side == Side::Left ? lhs.mAxes.getStride() : rhs->nStride;
  }
  /// Whether each run of that operand begins where the one before ends.
  bool hasJoinedRuns(Side side) const {
    const Operand &operand = get(side);
    return operand.outerKAxes.isLinear() &&
           operand.outerKAxes.getStride().isProductOf(k, operand.kStride);
  }

  /// The part from `origin` on, with the given sizes.
  Product slice(KernelBuilder &b, const Position &origin,
                const Position &sizes) const;
};

/// What planning assumes of a size that is known only at run time.
constexpr int64_t assumedSize = 256;
inline int64_t estimate(Index size) { return size.getConstantOr(assumedSize); }

} // namespace armature

#endif // ARMATURE_KERNELS_PRODUCT_H
