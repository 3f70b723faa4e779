// Recognises masks whose active elements form a box, as SME's predicates do.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Boxes.h"

#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"

namespace armature::tiles {

static bool isUnitDim(VectorType type, int dim) {
  return type.getDimSize(dim) == 1 && !type.getScalableDims()[dim];
}

static std::optional<View> getUnitCastView(vector::ShapeCastOp op) {
  VectorType from = op.getSourceVectorType(), to = op.getResultVectorType();
  View view{op.getSource(), {}};
  int next = 0;
  for (int dim : llvm::seq<int>(from.getRank())) {
    if (isUnitDim(from, dim)) {
      view.dims.push_back(-1);
      continue;
    }
    while (next < to.getRank() && isUnitDim(to, next))
      ++next;
    if (next == to.getRank() || to.getDimSize(next) != from.getDimSize(dim) ||
        to.getScalableDims()[next] != from.getScalableDims()[dim])
      return std::nullopt;
    view.dims.push_back(next++);
  }
  return view;
}

std::optional<View> getView(Value value) {
  if (auto op = value.getDefiningOp<vector::ShapeCastOp>())
    return getUnitCastView(op);
  if (auto op = value.getDefiningOp<vector::TransposeOp>()) {
    View view{op.getVector(), SmallVector<int>(op.getPermutation().size())};
    for (auto [dim, from] : llvm::enumerate(op.getPermutation()))
      view.dims[from] = dim;
    return view;
  }
  auto op = value.getDefiningOp<vector::BroadcastOp>();
  if (!op)
    return std::nullopt;
  View view{op.getSource(), {}};
  if (auto from = dyn_cast<VectorType>(op.getSourceType())) {
    int added = op.getResultVectorType().getRank() - from.getRank();
    for (int dim : llvm::seq<int>(from.getRank()))
      view.dims.push_back(isUnitDim(from, dim) ? -1 : added + dim);
  }
  return view;
}

void Box::limit(KernelBuilder &b, int dim, Index bound) {
  bounds[dim] = bounds[dim] ? b.min(*bounds[dim], bound) : bound;
}

void Box::intersect(KernelBuilder &b, const Box &other, ArrayRef<int> dims) {
  condition = conjoin(b, condition, other.condition);
  for (auto [bound, dim] : llvm::zip_equal(other.bounds, dims))
    if (bound && dim >= 0)
      limit(b, dim, *bound);
    else if (bound)
      condition = conjoin(b, condition, b.less(0, *bound));
}

Value Box::getCondition(KernelBuilder &b, const Line &line,
                        ArrayRef<int> ignored) const {
  Value inside = condition;
  for (auto [dim, bound] : llvm::enumerate(bounds))
    if (bound && !llvm::is_contained(ignored, int(dim)))
      inside = conjoin(b, inside, b.less(line.at[dim].getIndex(b), *bound));
  return inside && matchPattern(inside, m_One()) ? Value() : inside;
}

/// `bound - base * vscale`, which cannot overflow for a very negative bound.
static Index getRemaining(KernelBuilder &b, Index bound, int64_t base) {
  return base ? b.sub(b.max(bound, 0), scaled(b, base)) : bound;
}

Value Box::getLaneMask(KernelBuilder &b, const Line &line) const {
  if (!bounds[line.lane])
    return {};
  Index count = getRemaining(b, *bounds[line.lane], line.at[line.lane].base);
  return vector::CreateMaskOp::create(
      b, cast<VectorType>(line.getType(b.getI1Type())),
      ValueRange(b.get(count)));
}

Value Box::read(KernelBuilder &b, const Line &line) const {
  Value inside = getCondition(b, line, line.lane);
  Value lanes = line.hasLanes() ? getLaneMask(b, line) : Value();
  if (inside && lanes)
    return arith::SelectOp::create(b, inside, lanes, b.zero(lanes.getType()));
  if (lanes)
    return lanes;
  return spread(b, inside ? inside : arith::ConstantIntOp::create(b, 1, 1),
                line);
}

Index Box::countLines(KernelBuilder &b, const Line &block, int dim) const {
  Index count = scaled(b, block.at[dim].span);
  if (bounds[dim])
    count = b.min(count, getRemaining(b, *bounds[dim], block.at[dim].base));
  Value inside = getCondition(b, block, {dim, block.lane});
  return inside ? b.select(inside, count, 0) : count;
}

/// Masks of more ops than this are read like any other vector.
constexpr int maxBoxOps = 32;

static bool isBox(Value mask, int &budget) {
  if (--budget < 0)
    return false;
  if (!isa<VectorType>(mask.getType()))
    return true;
  if (std::optional<View> view = getView(mask))
    return isBox(view->source, budget);
  Operation *op = mask.getDefiningOp();
  if (auto extract = dyn_cast_or_null<vector::ExtractOp>(op))
    return isBox(extract.getSource(), budget);
  if (isa_and_nonnull<arith::AndIOp>(op))
    return isBox(op->getOperand(0), budget) && isBox(op->getOperand(1), budget);
  return isa_and_nonnull<vector::CreateMaskOp, vector::ConstantMaskOp>(op) ||
         matchPattern(mask, m_One()) || matchPattern(mask, m_Zero());
}

bool isBox(Value mask) {
  int budget = maxBoxOps;
  return getElementTypeOrSelf(mask).isInteger(1) && isBox(mask, budget);
}

Box getBox(KernelBuilder &b, Value mask) {
  auto type = dyn_cast<VectorType>(mask.getType());
  Box box(type ? type.getRank() : 0);
  SmallVector<int> sameDims =
      llvm::to_vector(llvm::seq<int>(box.bounds.size()));
  auto limitAll = [&](auto sizes) {
    // A mask without dimensions still has one size.
    Box sized(sizes.size());
    llvm::copy(sizes, sized.bounds.begin());
    box.intersect(b, sized, sameDims.empty() ? SmallVector<int>{-1} : sameDims);
  };

  if (!type) {
    box.condition = mask;
  } else if (std::optional<View> view = getView(mask)) {
    box.intersect(b, getBox(b, view->source), view->dims);
  } else if (auto op = mask.getDefiningOp<vector::ExtractOp>()) {
    Box whole = getBox(b, op.getSource());
    box.condition = whole.condition;
    for (auto [index, bound] : llvm::zip(op.getMixedPosition(), whole.bounds))
      if (bound)
        box.condition = conjoin(b, box.condition, b.less(index, *bound));
    llvm::copy(ArrayRef(whole.bounds).take_back(type.getRank()),
               box.bounds.begin());
  } else if (auto op = mask.getDefiningOp<arith::AndIOp>()) {
    box = getBox(b, op.getLhs());
    box.intersect(b, getBox(b, op.getRhs()), sameDims);
  } else if (auto op = mask.getDefiningOp<vector::CreateMaskOp>()) {
    limitAll(op.getOperands());
  } else if (auto op = mask.getDefiningOp<vector::ConstantMaskOp>()) {
    limitAll(op.getMaskDimSizes());
    // The size of a scalable dimension means none of it or all of it.
    for (int dim : getScalableDims(type))
      if (!box.bounds[dim]->is(0))
        box.bounds[dim].reset();
  } else if (matchPattern(mask, m_Zero())) {
    box.condition = b.zero(b.getI1Type());
  }
  return box;
}

} // namespace armature::tiles
