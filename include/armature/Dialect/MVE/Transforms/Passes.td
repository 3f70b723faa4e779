// Passes on the `mve` dialect.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_MVE_TRANSFORMS_PASSES_TD
#define ARMATURE_DIALECT_MVE_TRANSFORMS_PASSES_TD

include "mlir/Pass/PassBase.td"

class MVE_Pass<string name> : Pass<name, "::mlir::ModuleOp"> {
  let dependentDialects = [
    "::armature::mve::MVEDialect", "::mlir::arith::ArithDialect",
    "::mlir::LLVM::LLVMDialect", "::mlir::memref::MemRefDialect",
    "::mlir::scf::SCFDialect", "::mlir::vector::VectorDialect",
  ];
}

def OpenLoopsPass : MVE_Pass<"mve-open-loops"> {
  let summary = "Turn `mve.loop` into `scf.for` where its body will be expanded";
  let description = [{
    A math function or a rescale may expand to code that a hardware loop cannot
    run. `mve-tail-predication` closes the loop again if it still can.
  }];
}

def ExpandExtremaPass : MVE_Pass<"mve-expand-extrema"> {
  let summary = "Expand the float reductions that propagate NaN";
  let description = [{
    A `maximumf` or `minimumf` reduction becomes `vmaxnmv` or `vminnmv` and a
    test for NaN.
  }];
}

def TailPredicationPass : MVE_Pass<"mve-tail-predication"> {
  let summary = "Turn vectorised loops with tail masks into `mve.loop`";
  let description = [{
    Finds the masks of an `scf` or `cf` loop that provably switch off just the
    lanes past its end, and replaces them with `mve.vctp` of the elements that
    remain. The loop then becomes an `mve.loop`, unless its inactive lanes
    matter or the hardware loop cannot run its body; a remark says which. Where
    the proof needs a fact about run-time values, such as a range that does not
    wrap, the fact is tested and the original loop kept for when it fails.

    The pass does nothing on a target without MVE.
  }];
}

def GuardPredicatesPass : MVE_Pass<"mve-guard-predicates"> {
  let summary = "Keep LLVM from forming `letp` out of unverified loops";
  let description = [{
    LLVM turns a loop that holds a `vctp` or an active-lane mask into a
    tail-predicated one without checking that its inactive lanes are unused.
    This pass respells each such mask that may end up in a loop, so that only
    `mve.loop` becomes `letp`. It runs before `mve-lower-loops`.
  }];
}

def LowerLoopsPass : MVE_Pass<"mve-lower-loops"> {
  let summary = "Turn `mve.loop` into the form from which LLVM makes `letp`";
  let description = [{
    The form is a guarded, bottom-tested `scf.while` with `mve.vctp` on a count
    of the elements that remain.
  }];
}

def WidenPredicateArgumentsPass : MVE_Pass<"mve-widen-predicate-arguments"> {
  let summary = "Pass vectors of `i1` between functions as vectors of `i8`";
  let description = [{
    The procedure call standard has no place for a predicate. A lane is 1 if it
    is active, and 0 if not.
  }];
}

#endif // ARMATURE_DIALECT_MVE_TRANSFORMS_PASSES_TD
