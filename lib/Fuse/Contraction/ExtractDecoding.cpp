// Finds how a linalg body computes a weight from a code. Which half of a byte
// it takes is found by running the body, so any spelling of that will do.
//
//     weight = sitofp((byte >> 4 * (k mod 2)) & 15) * scale
//
// is tabulated for an even and for an odd `k`. The two tables show that each
// byte holds a pair along K, and the decoding is the body for the low half.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Encoding.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Input/Constants.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/IR/IRMapping.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"

using namespace armature;

static bool isSubByte(Type type) {
  return type.isInteger() && type.getIntOrFloatBitWidth() > 1 &&
         type.getIntOrFloatBitWidth() < 8;
}

/// The value of `apply` at an index of the given parity, if that decides it.
static std::optional<int64_t> evaluateAtParity(affine::AffineApplyOp apply,
                                               int64_t parity) {
  if (apply->getNumOperands() != 1)
    return std::nullopt;
  AffineExpr index = getAffineDimExpr(0, apply.getContext()) * 2 + parity;
  auto constant = dyn_cast<AffineConstantExpr>(simplifyAffineExpr(
      apply.getMap().getResult(0).replaceDimsAndSymbols(index, index), 1, 0));
  return constant ? std::optional(constant.getValue()) : std::nullopt;
}

namespace {
/// The ops and inputs of a linalg body that one value needs.
class Slice {
public:
  explicit Slice(linalg::LinalgOp op)
      : op(op), sizes(op.getStaticLoopRanges()) {}

  LogicalResult collect(Value root);
  LogicalResult sortInputs(Decoding &decoding);
  /// The body for a loop index of the given parity, or null.
  std::unique_ptr<Block> build(Value root, int64_t parity) const;

private:
  LogicalResult usesParityAlone(Value index, bool mayBeNegative = false) const;
  LogicalResult keepsParityFromParameters() const;
  /// The loop that indexes `input`, if that is a constant pair, as of shifts.
  std::optional<unsigned> getPairLoop(OpOperand *input) const;
  Value clone(ImplicitLocOpBuilder &b, Operation *inner, IRMapping &mapping,
              int64_t parity) const;

  mutable linalg::LinalgOp op;
  SmallVector<int64_t> sizes;
  llvm::SetVector<Operation *> ops;
  llvm::SetVector<OpOperand *> inputs;
  OpOperand *codes = nullptr;
  SmallVector<OpOperand *> parameters, pairs;
};
} // namespace

LogicalResult Slice::collect(Value root) {
  if (root.getParentBlock() != op.getBlock())
    return success();
  if (auto argument = dyn_cast<BlockArgument>(root)) {
    OpOperand *input = op.getMatchingOpOperand(argument);
    inputs.insert(input);
    return success(op.isDpsInput(input) && !op.isScalar(input));
  }
  Operation *inner = root.getDefiningOp();
  if (ops.contains(inner))
    return success();
  if (inner->getNumResults() != 1 ||
      !(isa<linalg::IndexOp, affine::AffineApplyOp>(inner) ||
        isa<arith::ArithDialect>(inner->getDialect())))
    return failure();
  for (Value operand : inner->getOperands())
    if (failed(collect(operand)))
      return failure();
  ops.insert(inner);
  return success();
}

LogicalResult Slice::usesParityAlone(Value index, bool mayBeNegative) const {
  mayBeNegative |= index.getType().isInteger() &&
                   index.getType().getIntOrFloatBitWidth() < 32;
  return success(llvm::all_of(index.getUsers(), [&](Operation *user) {
    if (!ops.contains(user))
      return true;
    if (auto apply = dyn_cast<affine::AffineApplyOp>(user))
      return evaluateAtParity(apply, 0) && evaluateAtParity(apply, 1);
    // Only a remainder minds the sign that a narrow integer may take on.
    if (isa<arith::IndexCastOp, arith::IndexCastUIOp, arith::TruncIOp>(user))
      return user->getResult(0).getType().isInteger(1) ||
             succeeded(usesParityAlone(user->getResult(0), mayBeNegative));
    APInt operand;
    if (user->getNumOperands() != 2 ||
        !matchPattern(user->getOperand(1), m_ConstantInt(&operand)))
      return false;
    if (isa<arith::RemSIOp>(user))
      return operand == 2 && !mayBeNegative;
    return isa<arith::RemUIOp>(user) ? operand == 2
                                     : isa<arith::AndIOp>(user) && operand == 1;
  }));
}

LogicalResult Slice::keepsParityFromParameters() const {
  enum : unsigned { OnCode = 1, OnParity = 2, OnParameter = 4 };
  DenseMap<Value, unsigned> depends;
  for (OpOperand *input : inputs)
    depends[op.getMatchingBlockArgument(input)] =
        input == codes                     ? OnCode
        : llvm::is_contained(pairs, input) ? OnParity
                                           : OnParameter;
  for (Operation *inner : ops) {
    unsigned all = isa<linalg::IndexOp>(inner) ? OnParity : 0U;
    bool takesParity = false;
    for (Value operand : inner->getOperands()) {
      bool isOutside = operand.getParentBlock() != op.getBlock() &&
                       !matchPattern(operand, m_Constant());
      all |= isOutside ? OnParameter : depends.lookup(operand);
      takesParity |= depends.lookup(operand) == OnParity;
    }
    if (takesParity && (all & OnParameter))
      return failure();
    depends[inner->getResult(0)] = all;
  }
  return success();
}

std::optional<unsigned> Slice::getPairLoop(OpOperand *input) const {
  DenseElementsAttr values;
  if (!matchPattern(input->get(), m_Constant(&values)) ||
      values.getNumElements() != 2 || !values.getElementType().isInteger())
    return std::nullopt;
  for (auto [index, size] : llvm::zip_equal(
           op.getMatchingIndexingMap(input).getResults(), op.getShape(input)))
    if (auto loop = dyn_cast<AffineDimExpr>(index); loop && size == 2)
      return loop.getPosition();
  return std::nullopt;
}

LogicalResult Slice::sortInputs(Decoding &decoding) {
  // The codes are the narrow integers of which there are most.
  auto rank = [&](OpOperand *input) {
    AffineMap map = op.getMatchingIndexingMap(input);
    std::optional<Division> division = findDivision(map);
    return std::pair(
        llvm::count_if(llvm::seq(map.getNumDims()),
                       [&](unsigned d) { return map.isFunctionOfDim(d); }),
        division ? -division->divisor : -1);
  };
  for (OpOperand *input : inputs)
    if (!codes || rank(input) > rank(codes))
      codes = input;
  Type code = codes ? getElementTypeOrSelf(codes->get()) : nullptr;
  if (!code || !(code.isInteger(8) || isSubByte(code)))
    return failure();
  decoding.codes = {codes->get(), op.getMatchingIndexingMap(codes)};

  llvm::SmallSetVector<unsigned, 1> parityLoops;
  for (OpOperand *input : inputs) {
    std::optional<unsigned> loop = getPairLoop(input);
    if (input == codes)
      continue;
    if (loop && !decoding.codes.map.isFunctionOfDim(*loop)) {
      pairs.push_back(input);
      parityLoops.insert(*loop);
    } else {
      parameters.push_back(input);
      decoding.parameters.push_back(
          {input->get(), op.getMatchingIndexingMap(input)});
    }
  }
  for (Operation *inner : ops) {
    auto index = dyn_cast<linalg::IndexOp>(inner);
    if (!index)
      continue;
    if (sizes[index.getDim()] != 2 && failed(usesParityAlone(index)))
      return failure();
    parityLoops.insert(index.getDim());
  }

  if (parityLoops.size() > 1 || (!parityLoops.empty() && !code.isInteger(8)))
    return failure();
  if (!parityLoops.empty())
    decoding.parityLoop = parityLoops.front();
  decoding.hasNibbles =
      decoding.parityLoop || code.getIntOrFloatBitWidth() <= 4;
  return keepsParityFromParameters();
}

/// Gives the low bits of `byte`, as many as `type` has, as a whole i8.
static Value extendInByte(ImplicitLocOpBuilder &b, Value byte, Type type,
                          bool isUnsigned) {
  unsigned bits = type.getIntOrFloatBitWidth();
  if (isUnsigned)
    return b.createOrFold<arith::AndIOp>(
        byte, arith::ConstantIntOp::create(b, (1 << bits) - 1, 8));
  Value spare = arith::ConstantIntOp::create(b, 8 - bits, 8);
  return b.createOrFold<arith::ShRSIOp>(
      b.createOrFold<arith::ShLIOp>(byte, spare), spare);
}

/// No vector has integers narrower than a byte, so they live in an i8.
Value Slice::clone(ImplicitLocOpBuilder &b, Operation *inner,
                   IRMapping &mapping, int64_t parity) const {
  if (isa<linalg::IndexOp>(inner))
    return arith::ConstantIndexOp::create(b, parity);
  SmallVector<Value> operands =
      llvm::map_to_vector(inner->getOperands(), [&](Value value) {
        return mapping.lookupOrDefault(value);
      });
  Type type = inner->getResult(0).getType();
  if (auto apply = dyn_cast<affine::AffineApplyOp>(inner)) {
    auto indices = getConstantIntValues(getAsOpFoldResult(operands));
    if (!indices ||
        apply.getMap().getNumSymbols() + apply.getMap().getNumDims() != 1)
      return nullptr;
    AffineExpr index = b.getAffineConstantExpr(indices->front());
    auto result = dyn_cast<AffineConstantExpr>(
        apply.getMap().getResult(0).replaceDimsAndSymbols(index, index));
    return result ? arith::ConstantIndexOp::create(b, result.getValue())
                  : Value();
  }

  if (isa<arith::TruncIOp>(inner) && isSubByte(type)) {
    type = b.getI8Type();
  } else if (isSubByte(type) ||
             llvm::any_of(inner->getOperandTypes(), isSubByte)) {
    bool isUnsigned = isa<arith::ExtUIOp, arith::UIToFPOp>(inner);
    if (isSubByte(type) || !operands[0].getType().isInteger(8) ||
        !(isUnsigned || isa<arith::ExtSIOp, arith::SIToFPOp>(inner)))
      return nullptr;
    operands[0] = extendInByte(b, operands[0], inner->getOperand(0).getType(),
                               isUnsigned);
  }
  if (isa<CastOpInterface>(inner) && operands[0].getType() == type)
    return operands[0];

  Operation *copy = b.clone(*inner);
  copy->setOperands(operands);
  copy->getResult(0).setType(type);
  SmallVector<Value> folded;
  if (operands.empty() || failed(b.tryFold(copy, folded)) || folded.empty())
    return copy->getResult(0);
  copy->erase();
  return folded.front();
}

std::unique_ptr<Block> Slice::build(Value root, int64_t parity) const {
  auto body = std::make_unique<Block>();
  auto b = ImplicitLocOpBuilder(op.getLoc(), op.getContext());
  b.setInsertionPointToStart(body.get());
  IRMapping mapping;
  SmallVector<OpOperand *> arguments = {codes};
  llvm::append_range(arguments, parameters);
  for (OpOperand *input : arguments) {
    Type type = getElementTypeOrSelf(input->get());
    mapping.map(
        op.getMatchingBlockArgument(input),
        body->addArgument(isSubByte(type) ? b.getI8Type() : type, b.getLoc()));
  }
  for (OpOperand *input : pairs)
    mapping.map(
        op.getMatchingBlockArgument(input),
        arith::ConstantOp::create(
            b, getDenseConstant(input->get()).getValues<IntegerAttr>()[parity])
            .getResult());

  for (Operation *inner : ops) {
    Value copy = clone(b, inner, mapping, parity);
    if (!copy)
      return nullptr;
    mapping.map(inner->getResult(0), copy);
  }
  YieldOp::create(b, mapping.lookupOrDefault(root));
  for (Operation &inner : llvm::make_early_inc_range(llvm::reverse(*body)))
    if (inner.use_empty() && !isa<YieldOp>(inner))
      inner.erase();
  return body;
}

/// Whether `low` decodes the low half of a byte as `high` does the high half,
/// and each ignores the other.
static bool takeHalves(Block &low, Block &high) {
  constexpr unsigned bytes = 256;
  DecodingSteps lowSteps(low), highSteps(high);
  auto lows = lowSteps.tabulate(bytes), highs = highSteps.tabulate(bytes);
  return lows && highs && lowSteps.getEntryType() == highSteps.getEntryType() &&
         llvm::all_of(llvm::seq(bytes), [&](unsigned byte) {
           return (*lows)[byte] == (*lows)[byte % nibbleCodes] &&
                  (*highs)[byte] == (*lows)[byte / nibbleCodes];
         });
}

std::optional<Decoding> armature::extractDecoding(linalg::LinalgOp op,
                                                  Value element) {
  Slice slice(op);
  Decoding decoding;
  if (failed(slice.collect(element)) || failed(slice.sortInputs(decoding)) ||
      isSubByte(element.getType()))
    return std::nullopt;
  decoding.body = slice.build(element, 0);
  if (!decoding.body)
    return std::nullopt;
  if (!decoding.parityLoop)
    return decoding;

  std::unique_ptr<Block> odd = slice.build(element, 1);
  if (odd && takeHalves(*decoding.body, *odd))
    return decoding;
  if (!odd || !takeHalves(*odd, *decoding.body))
    return std::nullopt;
  decoding.body = std::move(odd);
  decoding.highFirst = true;
  return decoding;
}

void armature::narrowDecoding(Decoding &decoding, Type narrow) {
  Operation &yield = decoding.body->back();
  Value element = yield.getOperand(0);
  if (auto widening = element.getDefiningOp<arith::ExtFOp>();
      widening && widening.getIn().getType() == narrow) {
    yield.setOperand(0, widening.getIn());
    return widening.erase();
  }

  DecodingSteps steps(*decoding.body);
  if (!narrow.isInteger() || !element.getType().isInteger() ||
      narrow.getIntOrFloatBitWidth() >=
          element.getType().getIntOrFloatBitWidth() ||
      !isa<BlockArgument>(steps.cloneSecondStep()->back().getOperand(0)))
    return;
  auto values = steps.tabulate(decoding.hasNibbles ? nibbleCodes : 256);
  if (!values || !llvm::all_of(*values, [&](const APInt &value) {
        return value.isSignedIntN(narrow.getIntOrFloatBitWidth());
      }))
    return;
  OpBuilder builder(&yield);
  yield.setOperand(
      0, arith::TruncIOp::create(builder, yield.getLoc(), narrow, element));
}
