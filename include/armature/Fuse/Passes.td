// Passes that classify, fuse and lay out ops on tensors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_FUSE_PASSES_TD
#define ARMATURE_FUSE_PASSES_TD

include "mlir/Pass/PassBase.td"

def NarrowSumsPass : Pass<"armature-narrow-sums"> {
  let summary = "Take sums that no lane holds in `i32`, where they fit";
  let description = [{
    MVE has no lanes for TOSA's `i48`. The types of a product's operands, and
    the values of constant ones, bound its sums. If they fit in an `i32` they are
    taken in that, and otherwise in up to 16 parts that each do.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::tensor::TensorDialect"];
}

def FuseElementwisePass : Pass<"armature-fuse-elementwise"> {
  let summary = "Merge elementwise ops on tensors into their consumers";
  let description = [{
    Chains of elementwise ops and broadcasts become one `linalg.generic`. Costly
    work that is the same for a whole row or channel moves to a smaller generic
    of its own. Ops that reduce are left alone, so that contractions can still be
    recognised, unless `reductions` is set.
  }];
  let options = [
    Option<"reductions", "reductions", "bool", "false",
           "Also fuse into reductions, and fuse results that are used twice">,
  ];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::tensor::TensorDialect"];
}

def RecognizeQuantizationPass : Pass<"armature-recognize-quantization", "::mlir::ModuleOp"> {
  let summary = "Compute products of dequantised operands on their integers";
  let description = [{
    Where both operands of a product or convolution are bytes with a scale and a
    zero point, it sums in i32 and scales afterwards. If the result is quantised
    with constant scales, a `tosa.apply_scale` does that. Weights with a scale for
    each group are brought to the form that a contraction decodes: without stacks,
    sums of blocks or zero points. A gather from them decodes only what it reads.
    Under `--strict-fp` no product of floats is rewritten. Run it after
    `--armature-fuse-elementwise`.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::math::MathDialect", "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect", "::mlir::tosa::TosaDialect"];
}

def FuseAttentionPass : Pass<"armature-fuse-attention"> {
  let summary = "Run attention a block of queries at a time";
  let description = [{
    Two products of activations, and the softmax and other row-wise ops between
    them, move into loops over heads and blocks of rows. Where a mask hides the
    last keys from a whole block, that block skips them.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect"];
}

def SplitPadsPass : Pass<"armature-split-pads"> {
  let summary = "Fill only the borders of a padded tensor";
  let description = [{
    A large `tensor.pad` of a constant becomes a `linalg.fill` for each border,
    and a `tensor.insert_slice` of the source.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::linalg::LinalgDialect"];
}

def UseFloatRangesPass : Pass<"armature-use-float-ranges"> {
  let summary = "Make the rewrites that need f32 values to be bounded";
  let description = [{
    Bounds follow from constants, clamps and sigmoids. With SME, an epilogue
    clamps a sum that cannot be NaN by comparing integers. On AArch64, a factor
    of at most 1 for each channel of an image, as in squeeze-and-excite, moves to
    the weights that follow if they are smaller; `--strict-fp` turns that off.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::tensor::TensorDialect"];
}

def FuseRowsPass : Pass<"armature-fuse-rows"> {
  let summary = "Run softmax and normalisation chains a few rows at a time";
  let description = [{
    Generics that reduce rows and then revisit them move into one loop over
    blocks of rows. Their temporaries shrink to a block, and the last full-size
    one lives in the result.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect"];
}

def PlanContractionsPass : Pass<"armature-plan-contractions"> {
  let summary = "Turn products and windows into armature.contraction";
  let description = [{
    A linalg op is taken if its body sums products, or reduces a window, and its
    indexing maps use elements more than once. The fill or broadcast before it
    becomes the init, the elementwise ops after it the epilogue, and a
    `tensor.pad` of its input the padding. Zero points become corrections of
    the sum, which are constants where the other operand is.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::mlir::memref::MemRefDialect",
    "::mlir::tensor::TensorDialect",
  ];
}

def TileContractionsPass : Pass<"armature-tile-contractions"> {
  let summary = "Cut contractions into tiles, and fuse their neighbours";
  let description = [{
    Each `armature.contraction` becomes `scf.for` loops over tiles of the given
    `sizes`, one for each of its dimensions, where 0 leaves a dimension whole. One
    that cannot be cut so stays as it is, with a remark. No stage runs this pass.
  }];
  let options = [
    ListOption<"sizes", "sizes", "int64_t", "The size of a tile">,
    Option<"producers", "producers", "bool", "false",
           "Compute the operands in the loops too, a slice at a time">,
    Option<"consumers", "consumers", "bool", "false",
           "Move the ops that take the result into the loops">,
  ];
  let dependentDialects = ["::mlir::scf::SCFDialect"];
}

def ApplyWinogradPass : Pass<"armature-apply-winograd", "::mlir::ModuleOp"> {
  let summary = "Compute 3x3 convolutions by Winograd's algorithm";
  let description = [{
    Under `--fast-fp`, an `armature.contraction` on memrefs that is an f32
    convolution of stride 1 with constant 3x3 filters becomes a loop over bands
    of tiles: generics that transform the input, a batch of products with
    transformed weights, and generics that transform the sums and finish them.
    That happens where it saves a third of the modelled cycles, or where the op's
    `kernel` is `winograd-2x2` or `winograd-4x4`.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::math::MathDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect"];
}

#endif // ARMATURE_FUSE_PASSES_TD
