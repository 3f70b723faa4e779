// Takes the arithmetic on each operand out of a product's body. It then runs
// once for each element of the operand, and not once for each multiply-add.
//
//     before:  y[m, n] += abs(a[m, k]) * b[k, n]
//     after:   t[m, k] = abs(a[m, k]);  y[m, n] += t[m, k] * b[k, n]
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "../Generics.h"
#include "Normalize.h"

#include "armature/Dialect/Accuracy.h"
#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Constants.h"
#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Kernels/MicroKernel.h"
#include "armature/Target/CostModel.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

namespace {
/// Values of the body whose product is one operand.
struct SideTerms {
  Values terms;
  /// The input whose shape and map the operand has.
  OpOperand *main = nullptr;
};
} // namespace

/// Collects the inputs from which `value` is computed. Fails if it reads
/// anything else that changes from one trip to the next.
static LogicalResult findInputs(linalg::LinalgOp op, Value value,
                                SetVector<OpOperand *> &inputs,
                                DenseSet<Value> &seen) {
  if (value.getParentBlock() != op.getBlock() || !seen.insert(value).second)
    return success();
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    OpOperand *input = op.getMatchingOpOperand(argument);
    inputs.insert(input);
    return success(op.isDpsInput(input) &&
                   getLinearIndices(op.getMatchingIndexingMap(input)));
  }
  Operation *inner = value.getDefiningOp();
  // A window may skip elements on which a division would trap.
  return success(!isa<linalg::IndexOp>(inner) && inner->getNumRegions() == 0 &&
                 isPure(inner) &&
                 llvm::all_of(inner->getOperands(), [&](Value operand) {
                   return succeeded(findInputs(op, operand, inputs, seen));
                 }));
}

static std::optional<SetVector<OpOperand *>> findInputs(linalg::LinalgOp op,
                                                        ValueRange values) {
  SetVector<OpOperand *> inputs;
  DenseSet<Value> seen;
  for (Value value : values)
    if (failed(findInputs(op, value, inputs, seen)))
      return std::nullopt;
  return inputs;
}

/// The map from the elements of `main` to those of `input`, or null.
static AffineMap mapFrom(linalg::LinalgOp op, OpOperand *main,
                         OpOperand *input) {
  AffineMap from = op.getMatchingIndexingMap(main);
  if (input == main)
    return AffineMap::getMultiDimIdentityMap(from.getNumResults(),
                                             op.getContext());
  SmallVector<AffineExpr> indices;
  for (AffineExpr index : op.getMatchingIndexingMap(input).getResults()) {
    if (isa<AffineConstantExpr>(index)) {
      indices.push_back(index);
      continue;
    }
    // Only a loop that indexes both directly gives them the same extent.
    std::optional<unsigned> position = from.getResultPosition(index);
    if (!position)
      return {};
    indices.push_back(getAffineDimExpr(*position, op.getContext()));
  }
  return AffineMap::get(from.getNumResults(), 0, indices, op.getContext());
}

/// Adds `term` to `side`, if one input still gives the operand its shape.
static bool tryAdding(linalg::LinalgOp op, SideTerms &side, Value term) {
  Values terms = side.terms;
  terms.push_back(term);
  std::optional<SetVector<OpOperand *>> inputs = findInputs(op, terms);
  if (!inputs)
    return false;
  auto main = llvm::find_if(*inputs, [&](OpOperand *candidate) {
    return op.getRank(candidate) > 0 &&
           llvm::all_of(*inputs, [&](OpOperand *input) {
             return static_cast<bool>(mapFrom(op, candidate, input));
           });
  });
  if (main == inputs->end())
    return false;
  side = {terms, *main};
  return true;
}

/// Sorts the terms of `product` into two operands.
static std::optional<std::array<SideTerms, 2>>
findSides(linalg::LinalgOp op, Operation *product, bool reassociates) {
  Values terms(product->getOperands());
  for (size_t i = 0; reassociates && i < terms.size();) {
    Operation *inner = terms[i].getDefiningOp();
    if (!inner || inner->getName() != product->getName() ||
        inner->getBlock() != op.getBlock() || !inner->hasOneUse()) {
      ++i;
      continue;
    }
    terms[i] = inner->getOperand(0);
    terms.push_back(inner->getOperand(1));
  }

  // The two largest terms each start a side.
  auto getRank = [&](Value term) {
    SideTerms alone;
    return tryAdding(op, alone, term) ? op.getRank(alone.main) : 0;
  };
  for (Value *largest : {&terms[0], &terms[1]})
    std::iter_swap(
        largest, std::max_element(largest, terms.end(), [&](Value x, Value y) {
          return getRank(x) < getRank(y);
        }));
  std::array<SideTerms, 2> sides;
  if (!tryAdding(op, sides[0], terms[0]) || !tryAdding(op, sides[1], terms[1]))
    return std::nullopt;
  // Constant weights stay as they are, to be packed.
  if (matchPattern(sides[0].main->get(), m_Constant()))
    std::swap(sides[0], sides[1]);
  for (Value term : ArrayRef(terms).drop_front(2))
    if (!tryAdding(op, sides[0], term) && !tryAdding(op, sides[1], term))
      return std::nullopt;
  return sides;
}

/// What a kernel must load to compute the side's only term, which it converts
/// itself; or null if there are several terms.
static Value getStored(linalg::LinalgOp op, const SideTerms &side) {
  if (side.terms.size() > 1)
    return {};
  Value term = side.terms.front();
  Operation *cast = term.getDefiningOp();
  bool converts = isa_and_present<arith::ExtSIOp, arith::ExtUIOp, arith::ExtFOp,
                                  arith::SIToFPOp, arith::UIToFPOp>(cast) &&
                  cast->getBlock() == op.getBlock();
  return converts && cast->getOperand(0).getType().isIntOrFloat() &&
                 cast->getOperand(0).getType().getIntOrFloatBitWidth() >= 8
             ? cast->getOperand(0)
             : term;
}

/// Whether there is surely room for a temporary like `main`.
static bool hasRoom(linalg::LinalgOp op, OpOperand *main, Type element,
                    const VectorUnit &unit) {
  auto type = cast<ShapedType>(main->get().getType());
  constexpr int64_t shareOfStack = 32;
  return !needsStaticTemporaries(unit.getTarget()) ||
         (type.hasStaticShape() &&
          (isa<TensorType>(type) ||
           type.getNumElements() * getByteSize(element) * shareOfStack <=
               static_cast<int64_t>(getOptions(op).stackLimit)));
}

/// Whether writing the side's operand to a temporary, and reading it back,
/// costs less than the loop driver's computing it again for its other uses.
static bool repaysTemporary(linalg::LinalgOp op, const SideTerms &side,
                            const VectorUnit &unit) {
  Block arithmetic;
  IRMapping mapping;
  for (BlockArgument element : op.getBlock()->getArguments())
    mapping.map(element,
                arithmetic.addArgument(element.getType(), element.getLoc()));
  OpBuilder builder(op.getContext());
  builder.setInsertionPointToEnd(&arithmetic);
  linalg::YieldOp::create(builder, op.getLoc(),
                          llvm::map_to_vector(side.terms, [&](Value term) {
                            return cloneExpression(builder, op, term, mapping);
                          }));
  Work work =
      summarizeBody(unit, arithmetic,
                    llvm::SmallBitVector(arithmetic.getNumArguments(), true))
          .work;
  work[Task::VectorMultiply] += double(side.terms.size() - 1);

  double uses = 1;
  for (auto [d, size] : llvm::enumerate(op.getStaticLoopRanges()))
    if (!op.getMatchingIndexingMap(side.main).isFunctionOfDim(d))
      uses *= estimateSize(size);
  // That driver shares a value between up to four rows, if registers allow.
  double sharers =
      llvm::any_of(llvm::make_pointer_range(arithmetic), isExpensive) ? 1 : 4;
  CostModel cost(unit.getTarget());
  double once = cost.getCycles(work) + cost.getCycles({{Task::VectorLoad, 1}});
  return once * (uses / sharers - 1) >=
         cost.getCycles({{Task::VectorLoad, 1}, {Task::VectorStore, 1}});
}

/// Fills a temporary with the product of `terms`.
static Mapped materialize(ContractionBuilder &scratch, OpOperand *main,
                          ValueRange terms, Operation *product) {
  linalg::LinalgOp op = scratch.source;
  SetVector<OpOperand *> inputs = *findInputs(op, terms);
  SmallVector<Mapped> operands;
  for (OpOperand *input : inputs)
    operands.push_back({input->get(), mapFrom(op, main, input)});
  Value filled = scratch.computeElementwise(
      main->get(), operands, terms.front().getType(),
      [&](ImplicitLocOpBuilder &b, ValueRange elements) {
        IRMapping mapping;
        for (auto [input, element] : llvm::zip(inputs, elements))
          mapping.map(op.getMatchingBlockArgument(input), element);
        Value result;
        for (Value term : terms) {
          Value copy = cloneExpression(b, op, term, mapping);
          result =
              result ? b.create(b.getLoc(), product->getName().getIdentifier(),
                                {result, copy}, copy.getType())
                           ->getResult(0)
                     : copy;
        }
        return result;
      });
  return {filled, op.getMatchingIndexingMap(main)};
}

/// An `i1` that says whether a float, or each one in an array, is moderate.
/// Masks hold zeros, which are harmless in an operand.
static Value testModerate(KernelBuilder &b, Value scales, Values indices = {}) {
  auto type = dyn_cast<ShapedType>(scales.getType());
  if (DenseElementsAttr constant = getDenseConstant(scales))
    return b.equal(1, llvm::all_of(constant.getValues<APFloat>(),
                                   [](const APFloat &scale) {
                                     return scale.isZero() ||
                                            isModerate(scale.convertToDouble());
                                   }));
  if (FloatAttr constant; matchPattern(scales, m_Constant(&constant)))
    return b.equal(1, isModerate(constant.getValueAsDouble()));
  if (type && indices.size() < static_cast<size_t>(type.getRank())) {
    Index size =
        linalg::createFoldedDimOp(b, b.getLoc(), scales, indices.size());
    return b
        .loop(0, size, 1, b.equal(0, 0),
              [&](Index index, ValueRange soFar) -> Values {
                indices.push_back(b.get(index));
                return {b.both(soFar[0], testModerate(b, scales, indices))};
              })
        .front();
  }

  Value scale = scales;
  if (isa_and_present<TensorType>(type))
    scale = tensor::ExtractOp::create(b, scales, indices);
  else if (type)
    scale = memref::LoadOp::create(b, scales, indices);
  Value size = math::AbsFOp::create(b, scale);
  if (size.getType().getIntOrFloatBitWidth() < 32)
    size = resizeFloat(b, size, b.getF32Type());
  auto compare = [&](arith::CmpFPredicate predicate, double bound) -> Value {
    return arith::CmpFOp::create(
        b, predicate, size,
        arith::ConstantOp::create(b, b.getFloatAttr(size.getType(), bound)));
  };
  Value notTiny = compare(arith::CmpFPredicate::OGE, leastModerateScale);
  if (type)
    notTiny =
        arith::OrIOp::create(b, notTiny, compare(arith::CmpFPredicate::OEQ, 0));
  return b.both(notTiny,
                compare(arith::CmpFPredicate::OLE, greatestModerateScale));
}

LogicalResult armature::guardScales(linalg::LinalgOp op, ValueRange scales) {
  KernelBuilder b(op);
  b.setInsertionPointAfter(op);
  Value areModerate = b.equal(0, 0);
  for (Value scale : scales)
    areModerate = b.both(areModerate, testModerate(b, getOutside(op, scale)));
  if (matchPattern(areModerate, m_Constant()))
    return success(matchPattern(areModerate, m_One()));
  Values results = b.ifElse(
      areModerate,
      [&]() -> Values {
        op->moveBefore(b.getBlock(), b.getInsertionPoint());
        return op->getResults();
      },
      [&]() -> Values { return b.clone(*op)->getResults(); });
  for (auto [old, result] : llvm::zip_equal(op->getResults(), results))
    old.replaceAllUsesExcept(result, op->getBlock()->getTerminator());
  return success();
}

linalg::LinalgOp armature::hoistOperands(linalg::LinalgOp op,
                                         const VectorUnit &unit,
                                         bool movesScales) {
  auto generic = dyn_cast<linalg::GenericOp>(op.getOperation());
  Operation *update = generic ? findUpdate(op) : nullptr;
  if (!isa_and_present<arith::AddFOp, arith::AddIOp, arith::SubFOp,
                       arith::SubIOp>(update))
    return op;
  Value sum = op.getRegionOutputArgs().front();
  Operation *product =
      update->getOperand(update->getOperand(0) == sum).getDefiningOp();
  if (!isa_and_present<arith::MulFOp, arith::MulIOp>(product) ||
      product->getBlock() != op.getBlock())
    return op;
  // The range of a 16-bit temporary has no room for any scale.
  movesScales &=
      !unit.isStrictFp() && (sum.getType().isF32() || sum.getType().isF64());
  auto sides =
      findSides(op, product, isa<arith::MulIOp>(product) || movesScales);
  if (!sides)
    return op;

  SmallVector<SideTerms *> hoisted;
  for (SideTerms &side : *sides) {
    Value stored = getStored(op, side);
    Type element = stored ? stored.getType() : sum.getType();
    if (!canContract(unit, element, sum.getType()))
      return op;
    if (isa_and_present<BlockArgument>(stored))
      continue;
    if (!repaysTemporary(op, side, unit) ||
        !hasRoom(op, side.main, element, unit))
      return op;
    hoisted.push_back(&side);
  }
  if (hoisted.empty())
    return op;
  if (movesScales) {
    Values scales;
    for (const SideTerms &side : *sides)
      llvm::append_range(scales, ArrayRef(side.terms).drop_front());
    // What the body computes cannot be tested beforehand.
    if (llvm::any_of(scales, [&](Value scale) {
          return getOutside(op, scale).getParentBlock() == op.getBlock() &&
                 !matchPattern(scale, m_Constant());
        }))
      return op;
    if (failed(guardScales(op, scales)))
      return op;
  }

  ContractionBuilder scratch;
  scratch.source = op;
  scratch.output.value = op.getDpsInits()[0];
  SmallVector<Mapped> operands;
  Values stored;
  for (SideTerms &side : *sides) {
    Value only = stored.emplace_back(getStored(op, side));
    operands.push_back(
        llvm::is_contained(hoisted, &side)
            ? materialize(scratch, side.main, only ? Values{only} : side.terms,
                          product)
            : Mapped{side.main->get(), op.getMatchingIndexingMap(side.main)});
  }

  // The old inputs stay, since they may give loops their bounds.
  Values inputs(generic.getInputs());
  SmallVector<AffineMap> maps = op.getIndexingMapsArray();
  for (const Mapped &operand : operands) {
    inputs.push_back(operand.value);
    maps.insert(std::prev(maps.end()), operand.map);
  }
  IRRewriter rewriter(op);
  auto plain = linalg::GenericOp::create(
      rewriter, op.getLoc(), op->getResultTypes(), inputs, op.getDpsInits(),
      maps, op.getIteratorTypesArray(),
      [&](OpBuilder &b, Location loc, ValueRange elements) {
        IRMapping mapping;
        mapping.map(sum, elements.back());
        Values both;
        for (auto [side, only, element] : llvm::zip_equal(
                 *sides, stored, elements.drop_back().take_back(2))) {
          if (only)
            mapping.map(only, element);
          both.push_back(only ? cloneExpression(b, op, side.terms[0], mapping)
                              : element);
        }
        Operation *multiply = b.create(loc, product->getName().getIdentifier(),
                                       both, sum.getType());
        mapping.map(product->getResult(0), multiply->getResult(0));
        linalg::YieldOp::create(b, loc,
                                b.clone(*update, mapping)->getResults());
      });
  plain->setDiscardableAttrs(op->getDiscardableAttrDictionary());
  plain->removeAttr(linalg::LinalgDialect::kMemoizedIndexingMapsAttrName);
  scratch.freeTemporaries(rewriter);
  rewriter.replaceOp(op, plain);
  return plain;
}
