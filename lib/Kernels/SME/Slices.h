// Loops over the slices of tiles, and the addresses that go with them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SME_SLICES_H
#define ARMATURE_LIB_KERNELS_SME_SLICES_H

#include "MatrixUnit.h"

namespace armature::sme {

/// `index`, such that LLVM cannot compute with it any earlier. It would hoist
/// the set-up of every variant of a kernel, and then spill it.
inline Index pin(KernelBuilder &b, Index index) {
  return index.isConstant() ? index : b.opaque(index);
}

/// The distance between accesses, and its first multiples.
///
/// LLVM rewrites related offsets as a chain of additions, one for each access,
/// so these are opaque. LLVM does not hoist them either: construction belongs
/// outside the loops that use them.
class Stride {
public:
  /// The accesses that one pointer reaches.
  static constexpr unsigned usualReach = 8;

  Stride() = default;
  Stride(KernelBuilder &b, Index elements, unsigned reach = usualReach);
  /// A stride whose multiples an instruction holds itself, in no register.
  static Stride getImmediate(KernelBuilder &b, Index elements);
  /// The same, for `count` vectors of `type`.
  static Stride getVectors(KernelBuilder &b, const MatrixUnit &unit,
                           VectorType type, unsigned count);

  Index get() const { return elements; }

private:
  friend class Cursor;
  Index elements;
  SmallVector<Index, usualReach> offsets = {0};
};

/// The addresses of consecutive accesses in straight-line code. The pointer
/// moves only when the stride's offsets run out.
class Cursor {
public:
  Cursor(KernelBuilder &b, Pointer first, const Stride &stride)
      : b(b), pointer(b.opaque(first)), stride(stride) {}

  /// The address of access `number`, which is no earlier than the last.
  Pointer get(unsigned number);
  /// The same in a register of its own, for what follows the straight line.
  Pointer leave(unsigned number) const;

private:
  KernelBuilder &b;
  Pointer pointer;
  const Stride &stride;
  unsigned passed = 0;
};

/// A loop whose index selects slices of ZA. The index is opaque, as a slice's
/// must be, so that it can stay in the register that selects them.
Values forEachSlice(KernelBuilder &b, Index begin, Index end, int64_t step,
                    ValueRange carried, KernelBuilder::LoopBody body);

/// The first rows of some neighbouring tiles.
struct TileRows {
  /// From 1 to the rows of a tile.
  Index count;
  Index firstTile = 0;
  /// Null if the rows have no address.
  Pointer memory = {};
  const Stride *stride = nullptr;
};

/// Takes a row's number, its first vector of ZA, and its address.
using RowBody = function_ref<void(Index, Index, Pointer)>;

/// Visits `rows`. A trip takes at most `unroll`, which is a power of two.
/// A count that is not constant must be less than a tile's, unless `unroll` is.
void forEachRow(KernelBuilder &b, const MatrixUnit &unit, const TileRows &rows,
                unsigned unroll, RowBody body);

/// A length that is cut into pieces.
struct Pieces {
  Index total, size;
  /// `total % size`, if that is known although `total` is not.
  std::optional<int64_t> rest = std::nullopt;

  /// Calls `body` with the size of the piece at `first`, a multiple of `size`.
  /// If `size` is constant, whole pieces get a copy of their own, so `body`
  /// sees a constant, or else a value that is less than `size`.
  void withSize(KernelBuilder &b, Index first,
                function_ref<void(Index)> body) const;
  /// Calls `body` with each piece's start and size, which is as in `withSize`.
  void forEach(KernelBuilder &b, function_ref<void(Index, Index)> body) const;
};

} // namespace armature::sme

#endif // ARMATURE_LIB_KERNELS_SME_SLICES_H
