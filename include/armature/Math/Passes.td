// Passes that inline math functions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_MATH_PASSES_TD
#define ARMATURE_MATH_PASSES_TD

include "mlir/Pass/PassBase.td"

defvar Math_ExpansionDialects = [
  "::armature::mve::MVEDialect", "::armature::sve::SVEDialect",
  "::mlir::LLVM::LLVMDialect", "::mlir::arith::ArithDialect",
  "::mlir::math::MathDialect", "::mlir::scf::SCFDialect",
  "::mlir::tosa::TosaDialect", "::mlir::ub::UBDialect",
  "::mlir::vector::VectorDialect"
];

def PlanRescalePass : Pass<"armature-plan-rescale"> {
  let summary = "Record what constant tensors tell of fixed-point rescales";
  let description = [{
    Each `tosa.apply_scale` in a `linalg.generic` gets attributes that give the
    range of its shifts, and say whether a ReLU follows. A constant table of
    shifts becomes a table of the amounts that a rounding shift takes. The same
    rescale spelled in `i64` arithmetic first becomes `tosa.apply_scale`.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect", "::mlir::tosa::TosaDialect"];
}

def SimplifyActivationsPass : Pass<"armature-simplify-activations"> {
  let summary = "Turn comparisons and selects into maxima and minima";
  let description = [{
    A select between a float and a constant becomes the `arith` op that treats
    NaN and zeros alike, if the CPU has an instruction for it. Except under
    `--strict-fp`, `erf` and `tanh` of a quotient multiply by the reciprocal of
    a constant divisor, and so do a hard sigmoid and a hard swish.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def ExpandRescalePass : Pass<"armature-expand-rescale"> {
  let summary = "Expand fixed-point rescales";
  let description = [{
    Expands `tosa.apply_scale`, and the same rescale spelled in `i64`
    arithmetic, bit for bit. Vectors stay in 32-bit lanes, and use the doubling
    multiply and the rounding shift where the CPU has them.
  }];
  let dependentDialects = Math_ExpansionDialects;
}

def ExpandMathPass : Pass<"armature-expand-math"> {
  let summary = "Inline math functions";
  let description = [{
    Expands exponentials, logarithms, powers, `tanh`, `erf`, `sin`, `cos`,
    `rsqrt`, sigmoids and swishes on scalars and vectors of f32, f16 and bf16,
    with the instructions that the enclosing function's mode allows. On MVE it
    also expands the division of a vector by a scalar.
  }];
  let dependentDialects = Math_ExpansionDialects;
}

#endif // ARMATURE_MATH_PASSES_TD
