// Addresses within a contraction's factors.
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

/// The offset of a row or column of a packed factor.
static Index getPackedOffset(KernelBuilder &b, const Factor &factor,
                             const Position &position) {
  Index lane = factor.columnStride.is(0) ? position.row : position.column;
  Index width = factor.packed->panelWidth;
  Index group = factor.packed->depthGroup;
  if (factor.panelStride.is(0))
    return b.mul(lane, group);
  return b.add(b.mul(b.div(lane, width), factor.panelStride),
               b.mul(b.rem(lane, width), group));
}

Pointer Factor::getAddress(KernelBuilder &b, const Position &position) const {
  Index offset = packed ? getPackedOffset(b, *this, position)
                        : b.add(rows.getOffset(b, position.row),
                                b.mul(position.column, columnStride));
  offset = b.add(offset, runs.getOffset(b, position.run));
  return b.advance(base, b.add(offset, b.mul(position.depth, depthStride)));
}

Factor Factor::slice(KernelBuilder &b, const Position &origin) const {
  Factor part = *this;
  Index offset = packed ? getPackedOffset(b, *this, origin)
                        : b.add(part.rows.skip(b, origin.row),
                                b.mul(origin.column, columnStride));
  offset = b.add(offset, part.runs.skip(b, origin.run));
  part.base = b.advance(base, b.add(offset, b.mul(origin.depth, depthStride)));
  return part;
}

Pointer Encoding::getCodes(KernelBuilder &b, const Factor &codes,
                           Position position) const {
  if (pairs != None) {
    Index &paired = pairs == Depth ? position.depth : position.column;
    paired = b.div(paired, 2);
  }
  return codes.getAddress(b, position);
}

Product Product::slice(KernelBuilder &b, const Position &origin,
                       const Position &sizes) const {
  Product part = *this;
  part.rows = sizes.row;
  part.columns = sizes.column;
  part.runs = sizes.run;
  part.depth = sizes.depth;
  part.lhs = lhs.slice(b, origin);
  if (encoding) {
    part.rhs->base =
        encoding->getCodes(b, *rhs, {0, origin.column, 0, origin.depth});
    part.rhs = part.rhs->slice(b, {0, 0, origin.run});
    for (Factor &parameter : part.encoding->parameters)
      parameter = parameter.slice(b, {0, origin.column, origin.run});
    part.encoding->firstDepth = b.add(encoding->firstDepth, origin.depth);
  } else if (rhs) {
    part.rhs = rhs->slice(b, origin);
  }
  part.ends = ends.slice(b, origin.row, origin.column);
  return part;
}
