// Two variants of the reference, which show how far a right result may lie
// from the plain one.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_VARIANTS_H
#define ARMATURE_RUN_VARIANTS_H

#include "armature/Run/Array.h"
#include "mlir/IR/BuiltinOps.h"

namespace llvm {
class Module;
} // namespace llvm

namespace armature::run {

enum class Variant : uint8_t { Plain, Wide, Noisy };

/// Computes and stores f16 and bf16 values in f32. Conversions to those types
/// still round. Fails if the program depends on the size of such a value.
LogicalResult widenFloats(ModuleOp module);

/// The element type that `element` has after widenFloats.
ElementType getWideElement(const ElementType &element);

/// Disturbs each floating-point operation at random, by its type's noise.
/// Each of `entries` gains a last argument, the i64 seed. With
/// `flipsRoundings`, a rounding to an integer may also go the other way.
void addNoise(llvm::Module &module, ArrayRef<Entry> entries,
              bool flipsRoundings);

/// Winograd's algorithm errs in proportion to an output's neighbours, even
/// where its own terms are zero. So this adds the largest output of each 3 x 3
/// convolution on memrefs to all of them and takes it away again, which
/// `addNoise` then disturbs.
void blurConvolutions(ModuleOp module);

/// Has `widenFloats` drop the conversion by which a linalg reduction returns to
/// its accumulator's type, as the kernels do. Comes before the ops are loops.
void markAccumulatorRoundings(ModuleOp module);

} // namespace armature::run

#endif // ARMATURE_RUN_VARIANTS_H
