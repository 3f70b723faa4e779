// Counts the work that a layer cannot avoid, and prices it by the CPU's table.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
//
// The count is of the source's ops and not of the code that they become: every
// lane is full, each array is read or written once, and nothing is packed.

#include "Floor.h"

#include "armature/Bufferize/SelectedRows.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Target/CostModel.h"
#include "mlir/Dialect/Affine/IR/AffineOps.h"
#include "mlir/Dialect/Bufferization/IR/Bufferization.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Tosa/IR/TosaOps.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"
#include "mlir/IR/Matchers.h"
#include "mlir/IR/TypeUtilities.h"
#include "llvm/ADT/TypeSwitch.h"

using namespace armature;
using namespace armature::run;

/// The fewest instructions that give a function such as `exp` to a few ULP.
constexpr double functionSteps = 6;

/// A bit for each loop of an op.
using LoopSet = uint64_t;

static LoopSet getLoops(ArrayRef<AffineExpr> indices) {
  LoopSet loops = 0;
  for (AffineExpr index : indices)
    index.walk([&](AffineExpr term) {
      if (auto dim = dyn_cast<AffineDimExpr>(term))
        loops |= LoopSet(1) << dim.getPosition() % 64;
    });
  return loops;
}

static double countPoints(ArrayRef<double> sizes, LoopSet loops) {
  double points = 1;
  for (auto [i, size] : llvm::enumerate(sizes))
    if (loops >> i % 64 & 1)
      points *= size;
  return points;
}

static double getElementBytes(Type type) {
  type = getElementTypeOrSelf(type);
  return type.isIntOrFloat() ? type.getIntOrFloatBitWidth() / 8.0 : 0;
}

static double getSize(Value array, unsigned dimension);

/// The mean height of the blocks of a tiled loop, whose last may be short.
static double getBlockSize(affine::AffineMinOp min) {
  auto loop = min->getParentOfType<scf::ForOp>();
  std::optional<APInt> trips = loop ? loop.getStaticTripCount() : std::nullopt;
  if (!trips || min.getNumOperands() != 1 ||
      min.getOperand(0) != loop.getInductionVar() || trips->isZero())
    return 0;
  std::optional<int64_t> first = getConstantIntValue(loop.getLowerBound());
  std::optional<int64_t> step = getConstantIntValue(loop.getStep());
  if (!first || !step)
    return 0;
  auto getAt = [&](int64_t trip) {
    SmallVector<int64_t> results;
    min.getMap().partialConstantFold(
        Builder(min).getIndexAttr(*first + trip * *step), &results);
    return results.empty() ? 0
                           : static_cast<double>(*llvm::min_element(results));
  };
  double count = trips->roundToDouble();
  return (getAt(0) * (count - 1) + getAt(trips->getSExtValue() - 1)) / count;
}

/// A size, or its mean over a loop's trips; 0 if it is not known.
static double getSize(OpFoldResult size) {
  if (std::optional<int64_t> constant = getConstantIntValue(size))
    return static_cast<double>(*constant);
  Operation *maker = cast<Value>(size).getDefiningOp();
  if (auto min = dyn_cast_if_present<affine::AffineMinOp>(maker))
    return getBlockSize(min);
  auto dim = dyn_cast_if_present<ShapedDimOpInterface>(maker);
  std::optional<int64_t> which =
      dim ? getConstantIntValue(dim.getDimension()) : std::nullopt;
  return which ? getSize(dim.getShapedValue(), *which) : 0;
}

static double getSize(Value array, unsigned dimension) {
  auto type = cast<ShapedType>(array.getType());
  if (!type.hasRank() || dimension >= type.getRank())
    return 0;
  if (!type.isDynamicDim(dimension))
    return static_cast<double>(type.getDimSize(dimension));
  if (auto argument = dyn_cast<BlockArgument>(array)) {
    auto loop = dyn_cast<scf::ForOp>(argument.getOwner()->getParentOp());
    return loop ? getSize(loop.getTiedLoopInit(argument)->get(), dimension) : 0;
  }
  auto result = cast<OpResult>(array);
  unsigned dynamic = type.getDynamicDimIndex(dimension);
  return llvm::TypeSwitch<Operation *, double>(result.getOwner())
      .Case([&](tensor::EmptyOp op) {
        return getSize(op.getDynamicSizes()[dynamic]);
      })
      .Case<tensor::ExtractSliceOp, memref::SubViewOp>([&](auto op) {
        return dynamic < op.getSizes().size() ? getSize(op.getSizes()[dynamic])
                                              : 0;
      })
      .Case(
          [&](tensor::CastOp op) { return getSize(op.getSource(), dimension); })
      .Case([&](scf::ForOp op) {
        return getSize(op.getTiedLoopInit(result)->get(), dimension);
      })
      .Case([&](DestinationStyleOpInterface op) {
        return getSize(op.getTiedOpOperand(result)->get(), dimension);
      })
      .Default(0.0);
}

/// Of a scalar or a whole array; 0 if they are not known.
static double getBytes(Value value) {
  double bytes = getElementBytes(value.getType());
  if (auto type = dyn_cast<ShapedType>(value.getType()); type && type.hasRank())
    for (unsigned dimension : llvm::seq(type.getRank()))
      bytes *= getSize(value, dimension);
  return bytes;
}

/// The bytes of `array` that `map` reaches. A stride may skip some.
static double getBytes(Value array, AffineMap map, ArrayRef<double> sizes) {
  if (!isa<ShapedType>(array.getType()))
    return 0;
  double bytes = getElementBytes(array.getType());
  for (auto [dimension, index] : llvm::enumerate(map.getResults())) {
    double points = countPoints(sizes, getLoops(index));
    bytes *= isa<AffineDimExpr>(index)
                 ? points
                 : std::min(points, getSize(array, dimension));
  }
  return bytes;
}

namespace {
/// Adds up a layer's work in two ways: for the core, and for the SME unit.
class Demand {
public:
  Demand(Operation *layer, const Target &target, VectorLengths lengths)
      : layer(layer), target(target), core(target),
        vectorBytes(std::max(lengths.sve, 128U) / 8.0),
        streamingBytes(lengths.streaming / 8.0) {
    add(layer, 1);
  }

  double getFloor(bool weightsAreCold) const;

private:
  void add(Operation *op, double runs);
  void addContraction(ContractionOp op, double runs);
  void addStructured(linalg::LinalgOp op, double runs);
  void addProducts(double count, Type element, bool isMatrix);
  void addBody(Block &body, ArrayRef<LoopSet> argumentLoops,
               ArrayRef<double> sizes, double runs, bool reduces);
  void addAccess(Value array, double bytes, bool isStore);
  void addResult(Operation *op, Value destination, double bytes);

  Operation *layer;
  const Target &target;
  CostModel core;
  double vectorBytes, streamingBytes;

  /// Sums of products, as instructions of the core or else of the SME unit.
  Work sumsOnCore, sumsInZA;
  /// All other arithmetic, in bytes of vectors and not in instructions.
  Work laneBytes;
  /// By the whole array that they are part of.
  llvm::MapVector<Value, double> loaded, stored;
};
} // namespace

void Demand::addAccess(Value array, double bytes, bool isStore) {
  while (isa_and_present<ViewLikeOpInterface, tensor::ExtractSliceOp,
                         tensor::CastOp, tensor::CollapseShapeOp,
                         tensor::ExpandShapeOp>(array.getDefiningOp()))
    array = array.getDefiningOp()->getOperand(0);
  // What the layer makes for itself could stay in registers, as could a splat.
  Operation *maker = array.getDefiningOp();
  if (SplatElementsAttr splat;
      matchPattern(array, m_Constant(&splat)) ||
      (!isStore && maker && layer->isProperAncestor(maker)))
    return;
  if (double whole = getBytes(array))
    bytes = std::min(bytes, whole);
  double &most = (isStore ? stored : loaded)[array];
  most = std::max(most, bytes);
}

/// A tensor that stays inside the layer need not be stored.
void Demand::addResult(Operation *op, Value destination, double bytes) {
  if (op == layer || isa<MemRefType>(destination.getType()) ||
      llvm::any_of(op->getUsers(), llvm::IsaPred<func::ReturnOp>))
    addAccess(destination, bytes, /*isStore=*/true);
}

/// With `isMatrix` each operand is reused, as matrix instructions need.
void Demand::addProducts(double count, Type element, bool isMatrix) {
  double bytes = std::max(getElementBytes(element), 1.0);
  double registers = count * bytes / vectorBytes;
  // A matrix instruction does the work of two dot products.
  if (isMatrix && element.isInteger(8) && target.has("i8mm"))
    sumsOnCore[Task::MatrixMultiply] += registers / 2;
  else if (isMatrix && element.isBF16() && target.has("bf16"))
    sumsOnCore[Task::BFloatMultiply] += registers / 2;
  else
    sumsOnCore[element.isInteger() && bytes > 1 ? Task::IntegerMultiply
                                                : Task::VectorMultiply] +=
        registers;

  if (!streamingBytes)
    return;
  double vectors = count * bytes / streamingBytes;
  double tileRows = streamingBytes / std::max(bytes, 4.0);
  if (!isMatrix)
    sumsInZA[Task::GroupMultiply] += vectors;
  else
    sumsInZA[bytes < 4 ? Task::WideningOuterProduct : Task::OuterProduct] +=
        vectors / tileRows;
}

/// Each op runs once for each point of the loops that its operands vary with.
/// Casts, selections and integer clamps are free, as instructions absorb them.
void Demand::addBody(Block &body, ArrayRef<LoopSet> argumentLoops,
                     ArrayRef<double> sizes, double runs, bool reduces) {
  DenseMap<Value, LoopSet> loopsOf;
  // Integer work could be done in lanes as narrow as the narrowest input.
  double integerBytes = 8;
  for (auto [argument, loops] : llvm::zip(body.getArguments(), argumentLoops)) {
    loopsOf[argument] = loops;
    integerBytes = std::min(integerBytes, getElementBytes(argument.getType()));
  }

  double additions = 0, multiplies = 0;
  for (Operation &op : body.without_terminator()) {
    LoopSet loops = 0;
    for (Value operand : op.getOperands())
      loops |= loopsOf.lookup(operand);
    for (Value result : op.getResults())
      loopsOf[result] = loops;
    if (!loops || op.getNumResults() != 1)
      continue;
    Type type = op.getResult(0).getType();
    double count = runs * countPoints(sizes, loops);
    double bytes = count * getElementBytes(type);

    if (isa<arith::AddFOp, arith::SubFOp>(op))
      additions += bytes;
    else if (isa<arith::MulFOp, arith::DivFOp, math::FmaOp>(op))
      multiplies += bytes;
    else if (isa<arith::MaximumFOp, arith::MinimumFOp, arith::MaxNumFOp,
                 arith::MinNumFOp>(op))
      laneBytes[Task::VectorExtreme] += bytes;
    else if (isa<math::ExpOp, math::Exp2Op, math::ExpM1Op, math::LogOp,
                 math::Log2Op, math::Log1pOp, math::PowFOp, math::TanhOp,
                 math::ErfOp, math::SinOp, math::CosOp>(op))
      laneBytes[Task::VectorMultiply] += functionSteps * bytes;
    else if (isa<tosa::ApplyScaleOp>(op))
      laneBytes[Task::IntegerMultiply] += bytes;
    else if (isa<arith::AddIOp, arith::SubIOp, arith::MulIOp>(op))
      laneBytes[Task::VectorInteger] +=
          count * integerBytes / 2; // Two may fuse.
  }

  // A multiply and an addition fuse, and ZA can take a reduction's last one.
  double fused = std::max(additions, multiplies);
  OperandRange sums = body.getTerminator()->getOperands();
  if (reduces && additions && !sums.empty() && sums[0].getType().isFloat()) {
    Type sum = sums[0].getType();
    double bytes = std::min(fused, runs * countPoints(sizes, ~LoopSet(0)) *
                                       getElementBytes(sum));
    addProducts(bytes / getElementBytes(sum), sum, /*isMatrix=*/false);
    fused -= bytes;
  }
  laneBytes[Task::VectorMultiply] += fused;
}

void Demand::addContraction(ContractionOp op, double runs) {
  SmallVector<double> sizes = llvm::map_to_vector(
      op.getMixedSizes(), [](OpFoldResult size) { return getSize(size); });
  auto maps =
      llvm::to_vector(op.getIndexingMaps().getAsValueRange<AffineMapAttr>());
  for (auto [operand, map] :
       llvm::zip(op.getMappedOperands().drop_back(op.getStart() ? 1 : 0), maps))
    addAccess(operand, runs * getBytes(operand, map, sizes), false);
  addResult(op, op.getOutput(),
            runs * getBytes(op.getOutput(), maps.back(), sizes));

  LoopSet outputLoops = getLoops(maps.back().getResults());
  double points = runs * countPoints(sizes, ~LoopSet(0));
  Type element = getElementTypeOrSelf(op.getLhs());
  if (op.getRhs()) {
    LoopSet lhs = getLoops(maps[0].getResults());
    LoopSet rhs = getLoops(maps[1].getResults());
    addProducts(points, element,
                countPoints(sizes, outputLoops & ~lhs) > 1 &&
                    countPoints(sizes, outputLoops & ~rhs) > 1);
  } else {
    // A pool takes the first element of each window as it is.
    points -= std::min(points, runs * countPoints(sizes, outputLoops));
    if (element.isInteger())
      laneBytes[Task::VectorInteger] += points * getElementBytes(element);
    else if (op.getKind() == vector::CombiningKind::ADD)
      addProducts(points, element, /*isMatrix=*/false);
    else
      laneBytes[Task::VectorExtreme] += points * getElementBytes(element);
  }

  SmallVector<LoopSet> argumentLoops = {outputLoops};
  for (AffineMap map :
       ArrayRef(maps).drop_back().take_back(op.getExtras().size()))
    argumentLoops.push_back(getLoops(map.getResults()));
  addBody(*op.getBody(), argumentLoops, sizes, runs, /*reduces=*/false);
}

void Demand::addStructured(linalg::LinalgOp op, double runs) {
  // In place, only the chosen rows are touched, and the data decides how many.
  if (op.getNumReductionLoops() == 0 &&
      llvm::any_of(op.getDpsInputOperands(),
                   [&](OpOperand *input) { return selectsRows(op, input); }))
    return;
  SmallVector<double> sizes(op.getNumLoops());
  for (auto [loop, size] : llvm::enumerate(sizes)) {
    SmallVector<std::pair<Value, unsigned>> places;
    op.mapIterationSpaceDimToAllOperandDims(loop, places);
    for (auto [array, dimension] : places)
      size = std::max(size, getSize(array, dimension));
  }
  SmallVector<LoopSet> argumentLoops;
  for (OpOperand *operand : op.getOpOperandsMatchingBBargs()) {
    AffineMap map = op.getMatchingIndexingMap(operand);
    argumentLoops.push_back(getLoops(map.getResults()));
    if (op.payloadUsesValueFromOperand(operand))
      addAccess(operand->get(), runs * getBytes(operand->get(), map, sizes),
                false);
  }
  for (OpOperand &init : op.getDpsInitsMutable())
    addResult(
        op, init.get(),
        runs * getBytes(init.get(), op.getMatchingIndexingMap(&init), sizes));
  addBody(*op.getBlock(), argumentLoops, sizes, runs,
          op.getNumReductionLoops());
}

void Demand::add(Operation *op, double runs) {
  auto addRegion = [&](Region &region, double times) {
    for (Operation &nested : region.getOps())
      add(&nested, times);
  };
  if (auto contraction = dyn_cast<ContractionOp>(op))
    return addContraction(contraction, runs);
  if (auto structured = dyn_cast<linalg::LinalgOp>(op))
    return addStructured(structured, runs);
  if (auto loop = dyn_cast<scf::ForOp>(op)) {
    if (std::optional<APInt> trips = loop.getStaticTripCount())
      addRegion(loop.getRegion(), runs * trips->roundToDouble());
    return;
  }
  if (auto call = dyn_cast<func::CallOp>(op); call && op == layer) {
    auto callee =
        cast<func::FuncOp>(cast<CallOpInterface>(op).resolveCallable());
    layer = callee;
    if (callee.getBody().hasOneBlock())
      addRegion(callee.getBody(), runs);
    return;
  }

  // The rest only move data: part of an array, or all of one.
  auto copy = [&](Value from, Value to) {
    addAccess(from, runs * getBytes(from), /*isStore=*/false);
    addAccess(to, runs * getBytes(from), /*isStore=*/true);
  };
  if (isa<memref::CopyOp, tensor::InsertSliceOp,
          bufferization::MaterializeInDestinationOp>(op))
    return copy(op->getOperand(0), op->getOperand(1));
  if (isa<tensor::ConcatOp, tensor::PadOp>(op))
    return copy(op->getResult(0), op->getResult(0));
  if (isa<memref::LoadOp, vector::LoadOp, vector::TransferReadOp,
          tensor::ExtractOp>(op))
    addAccess(op->getOperand(0), runs * getBytes(op->getResult(0)), false);
  if (isa<memref::StoreOp, vector::StoreOp, vector::TransferWriteOp,
          tensor::InsertOp>(op))
    addAccess(op->getOperand(1), runs * getBytes(op->getOperand(0)), true);
}

double Demand::getFloor(bool weightsAreCold) const {
  Work traffic, cold;
  for (auto [array, bytes] : loaded) {
    traffic[Task::VectorLoad] += bytes;
    if (weightsAreCold && matchPattern(array, m_Constant()))
      cold[Task::ByteFromMemory] += bytes;
  }
  traffic[Task::VectorStore] =
      llvm::sum_of(llvm::make_second_range(stored), 0.0);

  double onCore = core.getCycles((laneBytes + traffic) * (1 / vectorBytes) +
                                 sumsOnCore + cold);
  if (!streamingBytes)
    return onCore;
  // The core could do the lane-wise work while the SME unit does the sums.
  CostModel unit(target, /*isStreaming=*/true);
  double lanes = std::min(core.getCycles(laneBytes * (1 / vectorBytes)),
                          unit.getCycles(laneBytes * (1 / streamingBytes)));
  double rest =
      unit.getCycles(traffic * (1 / streamingBytes) + sumsInZA + cold);
  return std::min(onCore, std::max(lanes, rest));
}

double run::findFloor(Operation *layer, const Target &target,
                      VectorLengths lengths, bool weightsAreCold) {
  return Demand(layer, target, lengths).getFloor(weightsAreCold);
}
