// Handles to ZA, and the resources that ops on them touch.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_SMETYPES_H
#define ARMATURE_DIALECT_SME_IR_SMETYPES_H

#include "armature/Dialect/SME/IR/SMEDialect.h"
#include "mlir/IR/BuiltinTypes.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

#define GET_TYPEDEF_CLASSES
#include "armature/Dialect/SME/IR/SMETypes.h.inc"

namespace armature::sme {

struct ZAResource : SideEffects::Resource::Base<ZAResource> {
  StringRef getName() final { return "ZA"; }
};

struct ZT0Resource : SideEffects::Resource::Base<ZT0Resource> {
  StringRef getName() final { return "ZT0"; }
};

/// Marks the ops that manage ZA for the ABI, which need no state of their own.
template <typename Op>
struct AbiStep : OpTrait::TraitBase<Op, AbiStep> {};

inline bool isHandle(Type type) { return isa<TileType, ArrayType>(type); }

/// Whether `type` is a 1-D scalable vector that fills one register.
bool isFullRegister(Type type);

/// The mask with a lane for each element of `vector`.
VectorType getMaskType(Type vector);

/// Whether the size of `type`, or of a type in it, depends on the vector
/// length.
bool dependsOnVectorLength(Type type);

/// The architectural tile that `tile` names, once that is known.
std::optional<unsigned> getTileNumber(Value tile);

/// The parts of ZA that `handle` covers, once that is known: bit `i` stands for
/// tile `i` of 128-bit elements.
std::optional<uint16_t> getFootprint(Value handle);
constexpr uint16_t wholeArray = 0xffff;

} // namespace armature::sme

MLIR_DECLARE_EXPLICIT_TYPE_ID(armature::sme::ZAResource)
MLIR_DECLARE_EXPLICIT_TYPE_ID(armature::sme::ZT0Resource)

#endif // ARMATURE_DIALECT_SME_IR_SMETYPES_H
