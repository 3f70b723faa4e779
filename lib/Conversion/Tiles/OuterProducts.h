// The outer products that SME has, and their names in the `arm_sme` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_CONVERSION_TILES_OUTERPRODUCTS_H
#define ARMATURE_CONVERSION_TILES_OUTERPRODUCTS_H

#include "armature/Namespace.h"
#include "mlir/IR/Builders.h"

namespace armature::tiles {

struct ProductKind {
  Type accumulator, input;
  bool lhsUnsigned = false, rhsUnsigned = false;
  bool subtracts = false;

  /// The kind of any of the outer-product ops of `arm_sme`.
  static std::optional<ProductKind> of(Operation *op);

  /// The signs and the direction that a name such as "usmops" gives.
  static ProductKind named(StringRef name);

  /// How many products each element of the tile sums.
  unsigned getWays() const {
    return accumulator.getIntOrFloatBitWidth() / input.getIntOrFloatBitWidth();
  }
  /// The widening `arm_sme` op of this kind.
  std::string getOpName() const;
  /// Whether the target of `context` has the instruction.
  bool isAvailable(Operation *context) const;

  /// Builds the `sme` op of this kind. The masks may be null.
  void create(ImplicitLocOpBuilder &b, Value tile, Value lhs, Value rhs,
              Value rows, Value columns) const;

  bool operator==(const ProductKind &other) const {
    return std::tie(accumulator, input, lhsUnsigned, rhsUnsigned, subtracts) ==
           std::tie(other.accumulator, other.input, other.lhsUnsigned,
                    other.rhsUnsigned, other.subtracts);
  }
};

} // namespace armature::tiles

#endif // ARMATURE_CONVERSION_TILES_OUTERPRODUCTS_H
