// How the window kernels of SME2 load and store their groups of vectors.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "GroupKernel.h"

#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Target/Requirement.h"

using namespace armature;
using namespace armature::sme;

GroupKernel::GroupKernel(const KernelQuery &query, const Product &computed,
                         unsigned mostVectors)
    : WindowKernel(query), unit(KernelQuery{query.target, query.strictFp,
                                            computed, query.mayBeStreaming}),
      vectors(tile.n ? tile.n : mostVectors) {
  if (tile.n == 0)
    tile = {1, vectors};
}

SmallVector<Tile> GroupKernel::getOtherTiles() const {
  SmallVector<Tile> tiles = WindowKernel::getOtherTiles();
  if (vectors == 4 && !tiles.empty())
    tiles.push_back({tiles.front().m, 2});
  if (vectors == 4)
    tiles.push_back({1, 2});
  return tiles;
}

/// Drops an epilogue that only rounds f32 sums to the operands' type: FCVTN
/// does that while it interleaves them. ZA must still sum in f32.
static Product dropRounding(Product product) {
  Epilogue &epilogue = product.acc.epilogue;
  const Init &init = product.acc.init;
  Type operand = product.lhs.getElementType();
  if (!epilogue.body || !product.accumulator.isF32() ||
      product.kind != vector::CombiningKind::ADD ||
      epilogue.output.base.element != operand ||
      (!init.scalar && init.matrix.base.element != operand))
    return product;
  auto rounding = epilogue.body->getTerminator()
                      ->getOperand(0)
                      .getDefiningOp<arith::TruncFOp>();
  if (!rounding || rounding.getRoundingmode() ||
      rounding.getIn() != epilogue.body->getArgument(0))
    return product;
  epilogue.body = nullptr;
  product.accumulator = operand;
  return product;
}

/// This limit and that of `forEachRun` bound the size of a block's code.
constexpr int64_t mostUnrolledK = 15;

/// If K is too long to unroll, it is folded into the outer K and becomes 1.
Product GroupKernel::adapt(KernelBuilder &b, Product product) const {
  product = dropRounding(product);
  if (!product.k.is(0) && estimate(product.k) <= mostUnrolledK)
    return product;
  auto join = [&](Operand &operand) {
    SmallVector<Axes::Axis> axes;
    if (!product.outerK.is(1))
      llvm::append_range(axes, operand.outerKAxes.getAxes());
    axes.push_back({b.max(product.k, 1), operand.kStride});
    operand.outerKAxes = Axes(axes);
  };
  join(product.lhs);
  if (product.rhs)
    join(*product.rhs);
  product.outerK = b.mul(product.outerK, product.k);
  product.k = 1;
  return product;
}

SmallVector<GroupKernel::Input> GroupKernel::listInputs(KernelBuilder &b,
                                                        const Product &block) {
  SmallVector<TapGroup> taps;
  for (int64_t k : llvm::seq(block.k.getConstant()))
    taps.push_back({0, k, 1});
  SmallVector<Input> inputs;
  for (const TapUse &use :
       listTapUses(block.lhs, taps, block.m.getConstant())) {
    if (!use.sharesInputs) {
      Index row = b.mul(block.lhs.mAxes.getStride(), use.output);
      inputs.push_back({b.add(row, b.mul(block.lhs.kStride, use.group)), {}});
    }
    inputs.back().uses.push_back(use);
  }
  return inputs;
}

void GroupKernel::emitBlock(KernelBuilder &b, const Product &strip,
                            Pointer inputs, Index row, int64_t outputs) {
  // LLVM would otherwise keep a register for each vector's address.
  Product block = strip;
  block.m = outputs;
  block.lhs.base = b.opaque(inputs);
  for (Matrix *matrix : block.acc.listMatrices())
    matrix->base = b.opaque(matrix->getAddress(b, row, 0));
  emit(b, block);
}

Values GroupKernel::forEachRun(KernelBuilder &b, const Product &block,
                               int64_t first, ValueRange carried,
                               RunBody body) const {
  constexpr int64_t mostUnrolled = 7;
  auto visit = [&](Index run, ValueRange values) {
    Pointer input = b.opaque(getRun(b, block, block.lhs.base, run)), weight;
    if (block.rhs)
      weight = b.opaque(
          b.advance(block.rhs->base, block.rhs->outerKAxes.getOffset(b, run)));
    return body(input, weight, values);
  };
  if (estimate(block.outerK) > mostUnrolled)
    return b.loop(first, block.outerK, 1, carried, visit);
  Values values(carried);
  for (int64_t run = first; run < block.outerK.getConstant(); ++run)
    values = visit(run, values);
  return values;
}

Values GroupKernel::loadInput(KernelBuilder &b, const Product &block,
                              Pointer run, const Input &input) const {
  const TapUse &use = input.uses.front();
  if (Value padding = getPadding(b, unit.operandType, use.output, use.group))
    return Values(vectors, padding);
  return loadGroup(b, unit.operandType, vectors, b.advance(run, input.offset),
                   block.lhs.nStride, block.n);
}

Values GroupKernel::loadInitGroup(KernelBuilder &b, const Product &block,
                                  int64_t row, Index column,
                                  unsigned size) const {
  const Init &init = block.acc.init;
  if (init.scalar || !init.matrix.variesByColumn())
    return {init.load(b, getUnit(), row, {unit.sumType, 0, {}})};
  return loadInit(b, unit, init, row, column, b.sub(block.n, column), size);
}

double GroupKernel::estimateInitStall(const Product &block) const {
  bool sharesLine = block.acc.initIsOutput && !joinsPixels() &&
                    block.n.is(estimate(whole.n)) &&
                    estimate(whole.n) % (2 * unit.getExpectedWords()) != 0;
  return sharesLine ? getCostModel().getCpu().unitDistance : 0;
}

Values GroupKernel::loadGroup(KernelBuilder &b, VectorType type, unsigned size,
                              Pointer from, Index stride, Index count) const {
  const VectorUnit &streaming = getUnit();
  VectorType stored = type.clone(from.element);
  if (stride.is(1) && stored == streaming.getVectorType(from.element))
    return unit.load(b, from, unit.getMask(b, stored, size, count));
  Values group;
  for (const Columns &part : streaming.split(b, type, 0, size, count))
    group.push_back(streaming.loadStrided(
        b, stored, b.advance(from, b.mul(part.first, stride)), stride,
        part.active));
  return group;
}

void GroupKernel::storeGroup(KernelBuilder &b, const Product &block,
                             int64_t row, Index column,
                             const Values &sums) const {
  const Epilogue &epilogue = block.acc.epilogue;
  GroupEpilogue(b, unit, epilogue, column, b.sub(block.n, column), sums.size(),
                hasDefaultNaNs())
      .store(b, row, epilogue.output.getAddress(b, row, column), sums);
}

/// The unit loads whole cache lines, of two vectors each, and an unaligned
/// group touches one more.
Work GroupKernel::getGroupLoadWork(const Operand &operand,
                                   int64_t columns) const {
  if (!operand.nStride.is(1))
    return getLoadWork(getUnit(), operand, columns, columns);
  int64_t line = 2 * getUnit().getExpectedLanes(operand.getElementType());
  double lines = operand.kStride.getConstantOr(1) % line == 0
                     ? countSteps(columns, line)
                     : 1 + double(columns - 1) / double(line);
  return {{Task::VectorLoad, 2 * lines}};
}

std::unique_ptr<WindowKernel>
armature::createGroupKernel(const KernelQuery &query) {
  const Target &target = query.target;
  Product computed = dropRounding(query.product);
  auto isContiguous = [](const Matrix *matrix) {
    return matrix->nStride.is(0) || matrix->nStride.is(1);
  };
  if (!target.has("sme2") || !target.has(pstateSm1) || !target.has(pstateZa1) ||
      computed.lhs.nStride.is(0) ||
      (computed.border && estimate(computed.k) > mostUnrolledK) ||
      !computed.acc.epilogue.output.nStride.is(1) ||
      !llvm::all_of(computed.acc.listMatrices(), isContiguous))
    return nullptr;
  // Bytes are widened as they are loaded, to match weights of 16 bits.
  if (computed.rhs && computed.rhs->getElementType().isInteger(16) &&
      computed.lhs.getElementType().isInteger(8)) {
    computed.lhs.base.element = computed.rhs->getElementType();
    computed.lhs.isUnsigned = false;
  }
  std::unique_ptr<GroupKernel> kernel = createGroupArithmetic(query, computed);
  Block *epilogue = query.product.acc.epilogue.body;
  if (!kernel || (epilogue && !canVectorizeBody(kernel->getUnit(), *epilogue)))
    return nullptr;
  return kernel;
}
