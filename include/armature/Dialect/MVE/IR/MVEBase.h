// The type rules, traits and interfaces that the `mve` ops share.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_IR_MVEBASE_H
#define ARMATURE_DIALECT_MVE_IR_MVEBASE_H

#include "armature/Dialect/MVE/IR/MVEDialect.h"
#include "armature/Target/Interfaces.h"
#include "mlir/Bytecode/BytecodeOpInterface.h"
#include "mlir/IR/Builders.h"
#include "mlir/IR/OpImplementation.h"
#include "mlir/IR/TypeUtilities.h"
#include "mlir/Interfaces/InferTypeOpInterface.h"
#include "mlir/Interfaces/SideEffectInterfaces.h"

namespace armature::mve {

constexpr unsigned registerBits = 128;

/// The width of a number, or of a vector's elements. `index` has 32 bits.
unsigned getElementBits(Type type);

/// Whether `type` is a 1-D vector as large as a Q register.
bool fillsRegister(Type type);

/// These three return a type that is no vector unchanged, for the verifier to
/// refuse.
Type getPredicateType(Type vector);
/// Integers with the count and width of `vector`'s lanes.
Type getOffsetsType(Type vector);
/// Half as many lanes, each twice as wide.
Type getWidenedType(Type vector);

/// Predicated intrinsics take their mask last.
void addOptionalMask(IntrinsicCall &call, Value mask);

template <typename ConcreteType>
struct LaneWise : OpTrait::TraitBase<ConcreteType, LaneWise> {};

struct ScheduleResource : SideEffects::Resource::Base<ScheduleResource> {
  StringRef getName() final { return "Schedule"; }
};

} // namespace armature::mve

#include "armature/Dialect/MVE/IR/MVEBase.h.inc"

#endif // ARMATURE_DIALECT_MVE_IR_MVEBASE_H
