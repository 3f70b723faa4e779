// Turns each copy that `memcpy` cannot do into a structured op.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Bufferize/Passes.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Linalg/Utils/Utils.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/MemRef/Utils/MemRefUtils.h"
#include "mlir/Dialect/SCF/IR/SCF.h"

namespace armature {
#define GEN_PASS_DEF_EXPOSECOPIESPASS
#include "armature/Bufferize/Passes.h.inc"
} // namespace armature

using namespace armature;

static bool isContiguous(MemRefType type) {
  return type.getLayout().isIdentity() ||
         (type.hasStaticShape() && type.getNumElements() > 0 &&
          memref::isStaticShapeAndContiguousRowMajor(type));
}

/// Copies through views of `rank` dimensions, of any layout where the rank was
/// not known.
static void copyWithRank(OpBuilder &builder, memref::CopyOp copy,
                         int64_t rank) {
  auto withRank = [&](Value buffer) -> Value {
    auto type = cast<BaseMemRefType>(buffer.getType());
    if (type.hasRank())
      return buffer;
    SmallVector<int64_t> unknown(rank, ShapedType::kDynamic);
    auto layout = StridedLayoutAttr::get(copy.getContext(),
                                         ShapedType::kDynamic, unknown);
    return memref::CastOp::create(builder, copy.getLoc(),
                                  MemRefType::get(unknown,
                                                  type.getElementType(), layout,
                                                  type.getMemorySpace()),
                                  buffer);
  };
  Value source = withRank(copy.getSource());
  linalg::makeMemRefCopyOp(builder, copy.getLoc(), source,
                           withRank(copy.getTarget()));
}

static void copyWithAnyRank(memref::CopyOp copy) {
  constexpr int64_t maxRank = 8;
  ImplicitLocOpBuilder b(copy.getLoc(), copy);
  Value rank = memref::RankOp::create(b, copy.getSource());
  auto hasRank = [&](arith::CmpIPredicate predicate, int64_t bound) {
    return arith::CmpIOp::create(b, predicate, rank,
                                 arith::ConstantIndexOp::create(b, bound));
  };
  cf::AssertOp::create(b, hasRank(arith::CmpIPredicate::ule, maxRank),
                       "an unranked copy has more than 8 dimensions");
  for (int64_t candidate = 0; candidate <= maxRank; ++candidate) {
    OpBuilder body =
        scf::IfOp::create(b, hasRank(arith::CmpIPredicate::eq, candidate))
            .getThenBodyBuilder();
    copyWithRank(body, copy, candidate);
  }
}

namespace {
struct ExposeCopies : armature::impl::ExposeCopiesPassBase<ExposeCopies> {
  void runOnOperation() override {
    getOperation().walk([](memref::CopyOp copy) {
      // Casts through an unknown rank fold, even in a branch for another rank.
      for (OpOperand &buffer : copy->getOpOperands())
        if (auto cast = buffer.get().getDefiningOp<memref::CastOp>();
            cast && !cast.getType().hasRank())
          buffer.set(cast.getSource());
      auto source = dyn_cast<MemRefType>(copy.getSource().getType());
      auto target = dyn_cast<MemRefType>(copy.getTarget().getType());
      if (source && target && isContiguous(source) && isContiguous(target))
        return;
      OpBuilder builder(copy);
      if (source || target)
        copyWithRank(builder, copy, (source ? source : target).getRank());
      else
        copyWithAnyRank(copy);
      copy.erase();
    });
  }
};
} // namespace
