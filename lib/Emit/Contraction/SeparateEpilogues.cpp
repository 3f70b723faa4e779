// Moves an epilogue out of its contraction, where the plan says so. A float op
// on the SME unit takes many times as long as on the core, so
//
//     out = contraction(a, b) { gelu(sum) }
//
// is faster as
//
//     out = contraction(a, b) { sum }
//     linalg.generic { out = gelu(out) }
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "PlannedPass.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"

namespace armature {
#define GEN_PASS_DEF_SEPARATEEPILOGUESPASS
#include "armature/Emit/Passes.h.inc"
} // namespace armature

using namespace armature;

static LogicalResult separateEpilogue(ContractionOp op, Plan &plan,
                                      ConstantPacker &constants) {
  if (!plan.separatesEpilogue)
    return success();
  KernelBuilder b(op);
  Value output = op.getOutput(), sums = output;
  MemRefType::Builder type(cast<MemRefType>(output.getType()));
  if (!outputHoldsPartialSums(plan.arrangement.batches.product))
    sums = memref::AllocOp::create(
        b, MemRefType(type.setElementType(op.getAccumulatorType())));

  // The generic has the maps of the extras and the output, without K.
  auto maps =
      llvm::to_vector(op.getIndexingMaps().getAsValueRange<AffineMapAttr>());
  AffineMap outputMap = maps.back();
  size_t count = op.getExtras().size() + 1;
  SmallVector<AffineMap> ownMaps = {outputMap};
  llvm::append_range(ownMaps, ArrayRef(maps).take_back(count));
  ownMaps = compressUnusedDims(ownMaps);
  Values inputs = {sums};
  llvm::append_range(inputs, op.getExtras());
  Block *body = op.getBody();
  b.setInsertionPointAfter(op);
  linalg::GenericOp::create(
      b, inputs, output, ownMaps,
      SmallVector<utils::IteratorType>(ownMaps[0].getNumDims(),
                                       utils::IteratorType::parallel),
      [&](OpBuilder &inside, Location location, ValueRange elements) {
        IRMapping mapping;
        mapping.map(body->getArguments(), elements.drop_back());
        for (Operation &step : body->without_terminator())
          inside.clone(step, mapping);
        linalg::YieldOp::create(
            inside, location,
            mapping.lookupOrDefault(body->back().getOperand(0)));
      });
  if (sums != output)
    memref::DeallocOp::create(b, sums);

  maps.truncate(maps.size() - count);
  if (sums != output && !op.getStart()) {
    op.getStartMutable().assign(output);
    maps.push_back(outputMap);
  }
  maps.push_back(outputMap);
  op.setIndexingMapsAttr(b.getAffineMapArrayAttr(maps));
  op.getExtrasMutable().clear();
  op.getOutputMutable().assign(sums);
  body->clear();
  body->eraseArguments(1, count - 1);
  b.setInsertionPointToEnd(body);
  YieldOp::create(b, body->getArgument(0));
  plan.separatesEpilogue = false;
  op->setAttr(planAttrName, plan.getAttr());
  // Dimensions that only the epilogue's operands kept apart have now merged,
  // which can swap M and N.
  op->setAttr(planAttrName, Planner(op, constants).refitPlan());
  return success();
}

namespace {
struct SeparateEpilogues
    : PlannedPass<armature::impl::SeparateEpiloguesPassBase<SeparateEpilogues>,
                  ContractionOp, separateEpilogue> {};
} // namespace
