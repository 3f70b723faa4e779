// What the kernels do fastest.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/Preferences.h"

#include "armature/Kernels/MicroKernel.h"

using namespace armature;

static bool multiplies(const VectorUnit &unit, Type operand, Type sum,
                       bool mixesSigns = false) {
  return hasOuterProduct(unit.getTarget(), unit.isStrictFp(), operand, sum,
                         mixesSigns);
}

bool armature::canUseMatrixUnit(const VectorUnit &unit, Type operand,
                                Type sum) {
  Builder types(sum.getContext());
  if (isa<FloatType>(sum)) {
    Type wide = sum.isF64() ? sum : types.getF32Type();
    return multiplies(unit, wide, wide);
  }
  return multiplies(unit, operand, types.getI32Type()) ||
         multiplies(unit, operand, types.getI64Type());
}

bool armature::canAccumulate(const VectorUnit &unit, Type sum) {
  // MVE only moves bf16.
  return !sum.isBF16() || unit.getTarget().getVectorISA() != VectorISA::MVE;
}

static bool hasByteDotProduct(const Target &target, Type sum, bool mixesSigns) {
  // MVE's gives a single sum, and so is no faster than multiplying 16 lanes of
  // bytes into bytes.
  if (target.getVectorISA() == VectorISA::MVE)
    return !sum.isInteger(8) && !mixesSigns;
  return target.has("dotprod") || target.has("sve");
}

Type armature::findFasterIntegerSum(const VectorUnit &unit, Type operand,
                                    Type sum, bool mixesSigns) {
  for (unsigned bits : {32, 64}) {
    Type wide = IntegerType::get(sum.getContext(), bits);
    if (multiplies(unit, operand, wide, mixesSigns) ||
        (operand.isInteger(8) &&
         hasByteDotProduct(unit.getTarget(), sum, mixesSigns)))
      return bits > sum.getIntOrFloatBitWidth() ? wide : nullptr;
  }
  return {};
}

bool armature::prefersF16Sums(const VectorUnit &unit) {
  const Target &target = unit.getTarget();
  // A vector holds twice as many sums, but SME multiplies only into f32.
  return !target.has("sme") && (target.has("fullfp16") || target.has("mve"));
}

bool armature::prefersPairsAlongN(const Target &target) {
  // SME2 looks up both codes in one instruction, and leaves them side by side.
  // Other units get a vector from each half, and would have to interleave them.
  return target.has("sme2");
}
