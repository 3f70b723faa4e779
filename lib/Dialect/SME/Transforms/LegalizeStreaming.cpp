// Rewrites the scalable ops that streaming mode lacks as loops over lanes.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/PointerOps.h"
#include "armature/Dialect/SME/Transforms/Needs.h"
#include "armature/Dialect/SME/Transforms/Passes.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

namespace armature::sme {
#define GEN_PASS_DEF_LEGALIZESTREAMINGPASS
#include "armature/Dialect/SME/Transforms/Passes.h.inc"

namespace {
using Values = SmallVector<Value, 2>;

/// Builds the replacement of one op. Each `rewrite` gives its results.
class LaneRewriter {
public:
  explicit LaneRewriter(Operation *op) : b(op->getLoc(), op) {}

  Values rewrite(vector::GatherOp op) {
    return load(op.getMask(), op.getPassThru(), indexed(op));
  }
  Values rewrite(vector::ScatterOp op) {
    return store(op.getMask(), op.getValueToStore(), indexed(op));
  }
  Values rewrite(vector::ReductionOp op) {
    Value start = op.getAcc() ? op.getAcc() : getZero(op.getType());
    return sum(/*mask=*/nullptr, start, op.getVector());
  }

  Values rewrite(LLVM::masked_gather op) {
    Value rest = op.getPassThru().empty() ? getZero(op.getType())
                                          : op.getPassThru().front();
    return load(op.getMask(), rest, pointers(op.getPtrs()));
  }
  Values rewrite(LLVM::masked_scatter op) {
    return store(op.getMask(), op.getValue(), pointers(op.getPtrs()));
  }
  Values rewrite(LLVM::masked_expandload op) {
    return load(op.getMask(), op.getPassthru(),
                packed(op.getPtr(), op.getType()));
  }
  Values rewrite(LLVM::masked_compressstore op) {
    return store(op.getMask(), op.getValue(),
                 packed(op.getPtr(), op.getValue().getType()));
  }
  Values rewrite(LLVM::vector_reduce_fadd op) {
    return sum(/*mask=*/nullptr, op.getStartValue(), op.getInput());
  }

  Values sum(Value mask, Value start, Value vector) {
    return forActiveLanes(
        vector, mask, {start}, [&](Value lane, Value, Value total) -> Value {
          return arith::AddFOp::create(b, total, extract(vector, lane));
        });
  }

  /// Moves the active lanes to the front of `rest`.
  Values compact(Value mask, Value vector, Value rest) {
    return forActiveLanes(vector, mask,
                          {rest ? rest : getZero(vector.getType())},
                          [&](Value lane, Value rank, Value result) {
                            return insert(extract(vector, lane), result, rank);
                          });
  }

private:
  /// Gives the address for a lane, which has `rank` active lanes before it.
  using Addresser = std::function<Value(Value lane, Value rank)>;

  template <typename Op>
  Addresser indexed(Op op) {
    return [this, op](Value lane, Value) mutable -> Value {
      Value offset = convert(extract(op.getIndices(), lane), b.getIndexType());
      SmallVector<Value> indices(op.getOffsets());
      indices.back() = arith::AddIOp::create(b, indices.back(), offset);
      return AddressOp::create(b, getPointerType(), op.getBase(), indices);
    };
  }

  Addresser packed(Value first, Type vector) {
    return [this, first, vector](Value, Value rank) -> Value {
      return LLVM::GEPOp::create(b, first.getType(), getStoredType(vector),
                                 first,
                                 ValueRange(convert(rank, b.getI64Type())));
    };
  }

  Addresser pointers(Value addresses) {
    return [this, addresses](Value lane, Value) {
      return extract(addresses, lane);
    };
  }

  Values load(Value mask, Value rest, const Addresser &address) {
    return forActiveLanes(
        rest, mask, {rest}, [&](Value lane, Value rank, Value result) {
          Value element = LLVM::LoadOp::create(b, getStoredType(rest.getType()),
                                               address(lane, rank));
          return insert(convert(element, getElementTypeOrSelf(rest)), result,
                        lane);
        });
  }

  Values store(Value mask, Value vector, const Addresser &address) {
    return forActiveLanes(vector, mask, {}, [&](Value lane, Value rank, Value) {
      Value element =
          convert(extract(vector, lane), getStoredType(vector.getType()));
      LLVM::StoreOp::create(b, element, address(lane, rank));
      return Value();
    });
  }

  /// Visits the active lanes of `like` in order, carrying at most one value.
  Values forActiveLanes(
      Value like, Value mask, Values carried,
      function_ref<Value(Value lane, Value rank, Value carried)> body) {
    Value zero = getZero(b.getIndexType());
    Value one = arith::ConstantIndexOp::create(b, 1);
    Value lanes = arith::MulIOp::create(
        b, vector::VectorScaleOp::create(b),
        arith::ConstantIndexOp::create(
            b, cast<VectorType>(like.getType()).getDimSize(0)));
    carried.push_back(zero);
    auto loop = scf::ForOp::create(b, zero, lanes, one, carried);

    OpBuilder::InsertionGuard guard(b);
    b.setInsertionPointToStart(loop.getBody());
    Value lane = loop.getInductionVar();
    ValueRange previous = loop.getRegionIterArgs();
    if (mask) {
      auto branch =
          scf::IfOp::create(b, previous.getTypes(), extract(mask, lane),
                            /*withElseRegion=*/true);
      scf::YieldOp::create(b, branch.getResults());
      b.setInsertionPointToStart(branch.elseBlock());
      scf::YieldOp::create(b, previous);
      b.setInsertionPointToStart(branch.thenBlock());
    }
    Values next;
    if (Value result = body(lane, previous.back(), previous.front()))
      next.push_back(result);
    next.push_back(arith::AddIOp::create(b, previous.back(), one));
    scf::YieldOp::create(b, next);
    return Values(loop.getResults().drop_back());
  }

  Value extract(Value vector, Value lane) {
    return vector::ExtractOp::create(b, vector, OpFoldResult(lane));
  }
  Value insert(Value element, Value vector, Value lane) {
    return vector::InsertOp::create(b, element, vector, OpFoldResult(lane));
  }
  Value convert(Value value, Type type) {
    return value.getType() == type ? value
                                   : arith::IndexCastOp::create(b, type, value);
  }
  Value getZero(Type type) {
    if (TypedAttr zero = b.getZeroAttr(type))
      return arith::ConstantOp::create(b, zero);
    return LLVM::ZeroOp::create(b, type);
  }
  Type getStoredType(Type vector) {
    Type element = getElementTypeOrSelf(vector);
    return element.isIndex() ? b.getI64Type() : element;
  }
  Type getPointerType() { return LLVM::LLVMPointerType::get(b.getContext()); }

  ImplicitLocOpBuilder b;
};
} // namespace

static std::optional<Values> rewriteIntrinsic(Operation *op) {
  std::string name = getIntrinsicName(op);
  auto is = [&](StringRef stem, unsigned operands) {
    return StringRef(name).starts_with(stem) && op->getNumResults() == 1 &&
           op->getNumOperands() == operands;
  };
  OperandRange in = op->getOperands();
  if (is("llvm.aarch64.sve.fadda", 3))
    return LaneRewriter(op).sum(in[0], in[1], in[2]);
  if (is("llvm.aarch64.sve.compact", 2))
    return LaneRewriter(op).compact(in[0], in[1], /*rest=*/nullptr);
  if (is("llvm.experimental.vector.compress", 3))
    return LaneRewriter(op).compact(in[1], in[0], in[2]);
  return std::nullopt;
}

/// Whether `op` works on one-dimensional vectors in memory that a plain pointer
/// reaches. Other forms are for earlier passes to take apart.
static bool hasSimpleForm(Operation *op) {
  return !isa<vector::MaskOp>(op->getParentOp()) &&
         llvm::all_of(op->getOperandTypes(), [](Type type) {
           auto vector = dyn_cast<VectorType>(type);
           return vector ? vector.getRank() == 1 : !isa<TensorType>(type);
         });
}

static std::optional<Values> rewrite(Operation *op, const Target &target) {
  // LLVM has no lowering of it in either mode; `arith.remf` gets a lane loop.
  if (auto remainder = dyn_cast<LLVM::FRemOp>(op)) {
    OpBuilder builder(op);
    return Values{arith::RemFOp::create(
        builder, op->getLoc(), remainder.getLhs(), remainder.getRhs())};
  }
  Mode mode = getMode(op);
  if (isLegalIn(op, target, mode) || !isMet(getScalableNeed(), target, mode) ||
      !hasSimpleForm(op))
    return std::nullopt;
  return TypeSwitch<Operation *, std::optional<Values>>(op)
      .Case<vector::GatherOp, vector::ScatterOp, vector::ReductionOp,
            LLVM::masked_gather, LLVM::masked_scatter, LLVM::masked_expandload,
            LLVM::masked_compressstore, LLVM::vector_reduce_fadd>(
          [](auto op) { return LaneRewriter(op).rewrite(op); })
      .Default(rewriteIntrinsic);
}

namespace {
struct LegalizeStreaming : impl::LegalizeStreamingPassBase<LegalizeStreaming> {
  void runOnOperation() override {
    FailureOr<Target> target = getTarget(getOperation());
    if (failed(target))
      return signalPassFailure();
    getOperation()->walk([&](Operation *op) {
      if (!hasScalableValues(op))
        return;
      if (std::optional<Values> results = rewrite(op, *target)) {
        op->replaceAllUsesWith(*results);
        op->erase();
      }
    });
  }
};
} // namespace
} // namespace armature::sme
