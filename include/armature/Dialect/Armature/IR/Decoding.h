// Takes apart the region with which a contraction decodes its weights.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ARMATURE_IR_DECODING_H
#define ARMATURE_DIALECT_ARMATURE_IR_DECODING_H

#include "armature/Namespace.h"
#include "mlir/IR/AffineMap.h"
#include "mlir/IR/Block.h"
#include "llvm/ADT/SetVector.h"

namespace armature {

/// The codes that four bits can hold.
constexpr unsigned nibbleCodes = 16;

/// The kernels for scaled groups take a multiple of so many codes.
constexpr int64_t groupUnit = 32;

/// The one `d floordiv c` among a map's results.
struct Division {
  unsigned dimension;
  int64_t divisor;

  bool operator==(const Division &other) const {
    return dimension == other.dimension && divisor == other.divisor;
  }
};

std::optional<Division> findDivision(AffineMap map);

/// `map`, with the division that findDivision gives replaced by its dimension.
AffineMap dropDivision(AffineMap map);

/// A decoding block in two steps. The first depends on the code alone, and so
/// can be a table; the second applies the parameters to the table's entry.
class DecodingSteps {
public:
  explicit DecodingSteps(Block &body);

  Type getEntryType() const { return entry.getType(); }

  /// The bits of the entries for the codes below `count`, if they fold.
  std::optional<SmallVector<APInt>> tabulate(unsigned count) const;

  /// A block like the whole, that takes the entry in place of the code.
  std::unique_ptr<Block> cloneSecondStep() const;

  /// Whether the second step only multiplies the entry by each parameter, in
  /// f32, and may do so in any order.
  bool scalesEntries() const;

  /// If so, and the entries of `count` codes are the signed integers of as many
  /// bits: what turns a code into two's complement, by an exclusive or.
  std::optional<unsigned> findFlip(unsigned count) const;

private:
  Block &body;
  llvm::SetVector<Operation *> firstStep;
  Value entry;
};

} // namespace armature

#endif // ARMATURE_DIALECT_ARMATURE_IR_DECODING_H
