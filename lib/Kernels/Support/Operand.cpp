// Addresses within a contraction's operands.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/Product.h"

using namespace armature;

Index Axes::getOffset(KernelBuilder &b, Index position) const {
  if (isLinear())
    return b.mul(position, getStride());
  Index rest = b.add(first, position), offset = 0;
  for (const Axis &axis : llvm::reverse(ArrayRef(axes).drop_front())) {
    Index outer = b.div(rest, axis.size);
    Index inner = b.sub(rest, b.mul(outer, axis.size));
    offset = b.add(offset, b.mul(inner, axis.stride));
    rest = outer;
  }
  return b.add(offset, b.mul(rest, axes.front().stride));
}

Index Axes::skip(KernelBuilder &b, Index position) {
  if (isLinear())
    return getOffset(b, position);
  first = b.add(first, position);
  return 0;
}

/// The offset of a row or column of a packed operand.
static Index getPackedOffset(KernelBuilder &b, const Operand &operand,
                             const Position &position) {
  Index lane = operand.nStride.is(0) ? position.m : position.n;
  Index width = operand.packed->panelWidth;
  Index group = operand.packed->kGroup;
  if (operand.panelStride.is(0))
    return b.mul(lane, group);
  return b.add(b.mul(b.div(lane, width), operand.panelStride),
               b.mul(b.rem(lane, width), group));
}

Pointer Operand::getAddress(KernelBuilder &b, const Position &position) const {
  Index offset = packed ? getPackedOffset(b, *this, position)
                        : b.add(mAxes.getOffset(b, position.m),
                                b.mul(position.n, nStride));
  offset = b.add(offset, outerKAxes.getOffset(b, position.outerK));
  return b.advance(base, b.add(offset, b.mul(position.k, kStride)));
}

Operand Operand::slice(KernelBuilder &b, const Position &origin) const {
  Operand part = *this;
  Index offset =
      packed ? getPackedOffset(b, *this, origin)
             : b.add(part.mAxes.skip(b, origin.m), b.mul(origin.n, nStride));
  offset = b.add(offset, part.outerKAxes.skip(b, origin.outerK));
  part.base = b.advance(base, b.add(offset, b.mul(origin.k, kStride)));
  return part;
}

/// `position` in bytes of codes, of which two may share one.
static Position findByte(KernelBuilder &b, Encoding::Axis pairs,
                         Position position) {
  if (pairs != Encoding::None) {
    Index &paired = pairs == Encoding::K ? position.k : position.n;
    paired = b.div(paired, 2);
  }
  return position;
}

Pointer Encoding::getCodes(KernelBuilder &b, const Operand &codes,
                           Position position) const {
  return codes.getAddress(b, findByte(b, pairs, position));
}

Values Encoding::loadParameters(KernelBuilder &b,
                                const Position &position) const {
  return llvm::map_to_vector<6>(parameters, [&](const Operand &parameter) {
    return b.load(parameter.getAddress(b, position));
  });
}

Product Product::slice(KernelBuilder &b, const Position &origin,
                       const Position &sizes) const {
  Product part = *this;
  part.m = sizes.m;
  part.n = sizes.n;
  part.outerK = sizes.outerK;
  part.k = sizes.k;
  part.lhs = lhs.slice(b, origin);
  if (encoding) {
    part.rhs = rhs->slice(b, findByte(b, encoding->pairs, origin));
    for (Operand &parameter : part.encoding->parameters)
      parameter = parameter.slice(b, {origin.m, origin.n, origin.outerK});
    part.encoding->firstK = b.add(encoding->firstK, origin.k);
  } else if (rhs) {
    part.rhs = rhs->slice(b, origin);
  }
  part.acc = acc.slice(b, origin.m, origin.n);
  return part;
}
