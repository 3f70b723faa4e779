// Passes that turn what front ends emit into linalg.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_PASSES_TD
#define ARMATURE_INPUT_PASSES_TD

include "mlir/Pass/PassBase.td"

def SetTargetPass : Pass<"armature-set-target", "::mlir::ModuleOp"> {
  let summary = "Store the target and the options on the module";
  let description = [{
    Every later pass reads them from the `armature.target` and
    `armature.options` attributes that this one writes.
  }];
  let options = [
    Option<"cpu", "cpu", "std::string", "", "LLVM's name of the CPU">,
    Option<"features", "features", "std::string", "",
           "Changes to its features, such as +sme,-sme2">,
    Option<"triple", "triple", "std::string", "", "The target triple">,
    Option<"sveVectorBits", "sve-vector-bits", "unsigned", "0",
           "The SVE vector length to assume">,
    Option<"streamingVectorBits", "streaming-vector-bits", "unsigned", "0",
           "The streaming vector length to assume">,
    Option<"strictFp", "strict-fp", "bool", "false",
           "Keep the order and each rounding of floating-point operations">,
    Option<"fastFp", "fast-fp", "bool", "false",
           "Allow algorithms that assume finite values and round differently">,
    Option<"remarks", "remarks", "bool", "false",
           "Say how each structured op and loop was compiled">,
    Option<"stackLimit", "stack-limit", "uint64_t", "0",
           "The most bytes of stack for temporaries">,
    Option<"state", "state", "std::string", "",
           "Results that are written over arguments">,
    Option<"sizes", "sizes", "std::string", "",
           "Values for the dynamic dimensions of arguments">,
    Option<"optimizeMemory", "optimize-memory", "bool", "false",
           "Plan for the least RAM">,
  ];
  let dependentDialects = ["::armature::ArmatureDialect", "::mlir::DLTIDialect"];
}

def RecordSignaturesPass : Pass<"armature-record-signatures", "::mlir::ModuleOp"> {
  let summary = "Record each public function's name and types";
  let description = [{
    The header and the callers of an object need them as the source gave them,
    with quantisation and signedness. A function whose results C cannot receive
    in registers gets `llvm.emit_c_interface`.
  }];
}

def UseStorageTypesPass : Pass<"armature-use-storage-types", "::mlir::ModuleOp"> {
  let summary = "Replace quantised types with the integers that store them";
  let description = [{
    Conversions to and from floats become arithmetic. With `drop-signs`, which
    follows TOSA's lowering, signed and unsigned integers also become signless.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::shape::ShapeDialect", "::mlir::tensor::TensorDialect",
    "::mlir::tosa::TosaDialect"];
  let options = [
    Option<"dropSigns", "drop-signs", "bool", "false",
           "Make signed and unsigned integers signless">,
  ];
}

def InlineTensorFunctionsPass : Pass<"armature-inline-tensor-functions", "::mlir::ModuleOp"> {
  let summary = "Inline the functions that take or return tensors";
  let description = [{
    Fusion and memory planning then see a whole model. Recursive functions, and
    those with `no_inline` or an SME interface, stay calls.
  }];
}

def StructureControlFlowPass : Pass<"armature-structure-control-flow", "::mlir::ModuleOp"> {
  let summary = "Turn affine loops, and branches around tensors, into scf";
  let description = [{
    Branches in a function without tensors are left as they are.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::cf::ControlFlowDialect",
    "::mlir::memref::MemRefDialect", "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect", "::mlir::ub::UBDialect",
    "::mlir::vector::VectorDialect"];
}

def DecomposeOpsPass : Pass<"armature-decompose-ops", "::mlir::ModuleOp"> {
  let summary = "Rewrite compound tensor ops as structured ops";
  let description = [{
    These are softmax, pack, unpack, gather, scatter, bitcast, and `arith` and
    `math` ops on tensors. A gather's indices that only count become
    `linalg.index`.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect"];
}

def WidenVectorSumsPass : Pass<"armature-widen-vector-sums"> {
  let summary = "Total long reductions of f16 and bf16 vectors in f32";
  let description = [{
    A `vector.reduction`, `vector.multi_reduction` or `vector.contract` that
    adds more than 64 terms of f16, or at least 8 of bf16, rounds only its
    result. Under `--strict-fp` nothing changes.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def FixSizesPass : Pass<"armature-fix-sizes", "::mlir::ModuleOp"> {
  let summary = "Give the dynamic dimensions of entries the values of `--sizes`";
  let description = [{
    This changes the tensor arguments. A result becomes static later, if its
    shape follows from theirs.
  }];
  let dependentDialects = ["::mlir::tensor::TensorDialect"];
}

def InsertSelectedSlicesPass : Pass<"armature-insert-selected-slices"> {
  let summary = "Turn a choice of one constant position into an insertion";
  let description = [{
    PyTorch spells `cache[layer] = x` as a choice over the whole tensor. An
    insertion can update it in place. So it can a state that is a stack of its
    own updated layers. A slice of a slice becomes one slice, in a read and in
    an update.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::tensor::TensorDialect"];
}

def CallCustomOpsPass : Pass<"armature-call-custom-ops", "::mlir::ModuleOp"> {
  let summary = "Turn each `tosa.custom` into a call of a C function";
  let description = [{
    Ops with the same name, domain, element types and ranks share a function.
  }];
  let dependentDialects = [
    "::mlir::func::FuncDialect", "::mlir::LLVM::LLVMDialect"];
}

def SplitBatchPass : Pass<"armature-split-batch", "::mlir::ModuleOp"> {
  let summary = "Run a TOSA model with a dynamic batch one sample at a time";
  let description = [{
    This applies if no op mixes samples, and the model has a convolution or
    pooling or the target is M-profile. Every temporary then has a static size.
    A chain of elementwise ops on samples of under 16 elements stays one loop.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect"];
}

def SimplifySizesPass : Pass<"armature-simplify-sizes", "::mlir::ModuleOp"> {
  let summary = "Remove run-time logic around sizes that are known to agree";
  let description = [{
    Dynamic broadcasts become indexing maps, `tensor.reshape` becomes a collapse
    and an expansion, and asserted equalities are used.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::tensor::TensorDialect"];
}

def GuardAccessesPass : Pass<"armature-guard-accesses", "::mlir::ModuleOp"> {
  let summary = "Respell the transfers and slices that upstream would misread";
  let description = [{
    Upstream's folds and bufferization can overlook the mask or the permutation
    of a transfer on a tensor, so its indices are hidden until bufferization is
    done. A slice that keeps one unit dimension and drops a later one becomes a
    slice and a reshape. It must come before any pass that folds.
  }];
  let dependentDialects = [
    "::armature::ArmatureDialect", "::armature::sve::SVEDialect",
    "::mlir::arith::ArithDialect", "::mlir::memref::MemRefDialect",
    "::mlir::tensor::TensorDialect"];
}

def AssertSizesPass : Pass<"armature-assert-sizes"> {
  let summary = "Check at run time that the dynamic sizes of each op agree";
  let description = [{
    It applies to functions that take or return tensors. Each check runs as soon
    as its sizes are known, and before a loop if it is linear in the loop's
    index. It must come before the canonicalizer, which assumes what it checks.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::cf::ControlFlowDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect"];
}

def NarrowIndexConstantsPass : Pass<"armature-narrow-index-constants", "::mlir::ModuleOp"> {
  let summary = "Fit index constants to a 32-bit target, or refuse them";
  let description = [{
    A comparison is made in 64 bits, and a limit becomes the nearest 32-bit
    number. Any other constant is an error, unless only its low bits matter.
  }];
  let dependentDialects = ["::mlir::arith::ArithDialect"];
}

def FoldConstantsPass : Pass<"armature-fold-constants", "::mlir::ModuleOp"> {
  let summary = "Compute the linalg ops whose operands are all constant";
  let description = [{
    Resources count as constants. A large result is folded only if it replaces
    constants of floats that are as large, or is a 16th of what it is made from.
    So large quantised weights stay codes.
  }];
  let options = [
    Option<"keepCodes", "keep-codes", "bool", "false",
           "Leave small quantised weights as codes too">,
  ];
  let dependentDialects = [
    "::mlir::arith::ArithDialect"];
}

def FoldBatchNormPass : Pass<"armature-fold-batch-norm", "::mlir::ModuleOp"> {
  let summary = "Fold a scale and shift for each channel into f32 weights";
  let description = [{
    The shift becomes the initial value of the convolution or product.
    `--strict-fp` turns this off.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::tensor::TensorDialect"];
}

def MoveChannelsLastPass : Pass<"armature-move-channels-last", "::mlir::ModuleOp"> {
  let summary = "Give convolutions and poolings their channels last";
  let description = [{
    Pads, slices, concatenations, reshapes, resampling and elementwise ops
    between them move too, so that transposes are left only at the ends of a
    model.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::tensor::TensorDialect"];
}

def SplitPhasesPass : Pass<"armature-split-phases", "::mlir::ModuleOp"> {
  let summary = "Skip the zeros that a transposed convolution puts between pixels";
  let description = [{
    The outputs that meet the same pixels become more filters of a smaller
    convolution. Sizes must be static, and the weights finite constants.
    `--strict-fp` turns this off.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::tensor::TensorDialect"];
}

def ExpandBatchesPass : Pass<"armature-expand-batches"> {
  let summary = "Give a batched product the dimensions that were merged for it";
  let description = [{
    Reshapes of batches and heads move through the ops around the product, until
    they cancel.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::tensor::TensorDialect"];
}

def FoldViewsPass : Pass<"armature-fold-views", "::mlir::ModuleOp"> {
  let summary = "Fold transposes and broadcasts into their users' indexing maps";
  let description = [{
    Results that nothing uses, such as the argmax beside a softmax's maximum,
    are dropped. A constant scale of a product's operand first moves ahead of
    such views, to where it can fold into another op.
  }];
  let dependentDialects = [
    "::mlir::linalg::LinalgDialect", "::mlir::tensor::TensorDialect"];
}

def NormalizeLayoutsPass : Pass<"armature-normalize-layouts", "::mlir::ModuleOp"> {
  let summary = "Move memref layouts without strides into the accesses";
  let description = [{
    A tiled memref becomes a row-major one with the same bytes.
  }];
  let dependentDialects = [
    "::mlir::affine::AffineDialect", "::mlir::arith::ArithDialect",
    "::mlir::linalg::LinalgDialect", "::mlir::scf::SCFDialect"];
}

def CheckInputPass : Pass<"armature-check-input", "::mlir::ModuleOp"> {
  let summary = "Refuse a program that is past a limit";
  let description = [{
    It also refuses weights that were left out of their file, and types that no
    Arm CPU has.
  }];
}

def FlattenModulesPass : Pass<"armature-flatten-modules", "::mlir::ModuleOp"> {
  let summary = "Move the contents of nested modules into the outermost one";
  let description = [{
    Names are resolved as a linker would: a declaration finds a public function
    of another module, and private symbols stay apart. Transform scripts are
    dropped.
  }];
}

def FlattenUnrankedPass : Pass<"armature-flatten-unranked"> {
  let summary = "Run elementwise ops on unranked tensors in one dimension";
  let description = [{
    The result is reshaped like the operand. A TOSA op must not have to
    broadcast one unranked tensor against another.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::scf::SCFDialect",
    "::mlir::tensor::TensorDialect"];
}

def PrepareTosaPass : Pass<"armature-prepare-tosa", "::mlir::ModuleOp"> {
  let summary = "Respell the TOSA that upstream would refuse or fold wrongly";
  let description = [{
    Shapes are computed, at compile time where they are constant. Zero points
    that are not constant are subtracted from their factors. It must come before
    any pass that folds.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::math::MathDialect", "::mlir::tensor::TensorDialect",
    "::mlir::tosa::TosaDialect"];
}

def LowerTosaPass : Pass<"armature-lower-tosa"> {
  let summary = "Lower the TOSA ops that upstream lowers wrongly or not at all";
  let description = [{
    These are maxima and minima of floats, bilinear resizing of integers, and
    some rescales and average poolings with dynamic sizes or zero points.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::math::MathDialect", "::mlir::tensor::TensorDialect"];
}

def ExpandFourierPass : Pass<"armature-expand-fourier"> {
  let summary = "Turn TOSA's Fourier transforms into FFTs";
  let description = [{
    `tosa.fft2d` and `tosa.rfft2d` of f32 become loops of butterflies, if their
    height and width are static powers of two. Any other, and all under
    `strict_fp`, are left for upstream to sum term by term.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect", "::mlir::linalg::LinalgDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::math::MathDialect",
    "::mlir::scf::SCFDialect", "::mlir::tensor::TensorDialect",
    "::mlir::ub::UBDialect", "::mlir::vector::VectorDialect"];
}

def LowerVariablesPass : Pass<"armature-lower-variables", "::mlir::ModuleOp"> {
  let summary = "Turn `ml_program` globals into memref globals";
  let description = [{
    A load is a snapshot, which later stores leave alone. An immutable global
    becomes a constant. Each global that the program writes is marked, so that a
    caller can have instances of it.
  }];
  let dependentDialects = [
    "::mlir::arith::ArithDialect",
    "::mlir::bufferization::BufferizationDialect",
    "::mlir::memref::MemRefDialect"];
}

#endif // ARMATURE_INPUT_PASSES_TD
