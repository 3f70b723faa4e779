// Where the contents of tiles are live, and which tiles can be one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_TRANSFORMS_TILES_TILELIVENESS_H
#define ARMATURE_DIALECT_SME_TRANSFORMS_TILES_TILELIVENESS_H

#include "FlowGraph.h"

#include "mlir/Interfaces/FunctionInterfaces.h"

namespace armature::sme {

/// A set of the sixteen 128-bit tiles, of which every larger tile is a union.
using ZAMask = uint16_t;

/// Tile `number` of those whose elements have `bytes` bytes.
ZAMask getZAMask(unsigned bytes, unsigned number);

/// The `alloc_array` or unnumbered `alloc_tile` that `handle` names a part of,
/// or null if the program itself fixes where in ZA that is.
Operation *getPrivateStorage(Value handle);

/// An op's read or write of private storage.
struct TileAccess {
  unsigned node;
  OpOperand *operand;
  bool writes;
};

/// Private tiles that copies connect and that can share their storage.
struct Web {
  /// An array counts as a tile of bytes.
  unsigned elementBytes = 0;
  bool isArray = false;
  /// In node order, without the copies within the web.
  SmallVector<TileAccess> accesses;
  /// The nodes before and after which the contents may still be read.
  NodeSet liveIn, liveOut;
  /// The nodes at which the web needs storage.
  NodeSet occupied;
};

struct TileLiveness {
  FlowGraph graph;
  SmallVector<Web, 0> webs;
  /// By node, the parts of ZA that the program names itself or shares with
  /// other functions: those that the node's op touches, and all that are in
  /// use.
  SmallVector<ZAMask> touched, reserved;
  /// By node, the parts that may hold something other than a new ZA's zeros.
  SmallVector<ZAMask> dirty;
};

/// No handle of `function` may pass through control flow.
TileLiveness analyzeTiles(FunctionOpInterface function);

/// Joins the webs at the two ends of each copy, unless they interfere.
void coalesceWebs(TileLiveness &liveness);

} // namespace armature::sme

#endif // ARMATURE_DIALECT_SME_TRANSFORMS_TILES_TILELIVENESS_H
