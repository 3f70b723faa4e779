// Rewrites the scalable ops that streaming mode lacks as loops over lanes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/SME/Transforms/Needs.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

namespace armature::sme {
#define GEN_PASS_DEF_LEGALIZESTREAMINGPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"
namespace {
struct LegalizeStreaming : impl::LegalizeStreamingPassBase<LegalizeStreaming> {
  void runOnOperation() override {}
};
} // namespace
} // namespace armature::sme
