// Runs linalg ops on constant tensors at compile time.
//
// MLIR's folders make an attribute of every value, which is too slow for
// weights. So the usual ops run on plain numbers here, for many trips of a loop
// at once, and only small tensors may use the others.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Interpreter.h"
#include "armature/Dialect/LinalgUtils.h"

#include "TabulateIndexWork.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Dialect/Evaluator.h"
#include "armature/Input/Constants.h"
#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/ControlFlow/IR/ControlFlowOps.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Utils/IndexingUtils.h"
#include "mlir/IR/Matchers.h"
#include "llvm/ADT/TypeSwitch.h"
#include "llvm/Support/Endian.h"

#include <cmath>
#include <deque>

using namespace armature;

namespace {
/// An integer with its sign extended, or a float of any width.
union Number {
  int64_t integer;
  double real;
};

/// How the numbers of a type are rounded and stored.
class Format {
public:
  explicit Format(Type type)
      : type(type), bits(type.isIndex() ? 64 : type.getIntOrFloatBitWidth()),
        bytes(llvm::divideCeil(bits, 8)), isSingle(type.isF32()) {
    if (auto real = dyn_cast<FloatType>(type))
      semantics = &real.getFloatSemantics();
  }
  static bool exists(Type type) {
    return isa<IndexType, Float16Type, BFloat16Type, Float32Type, Float64Type>(
               type) ||
           (type.isSignlessInteger() && type.getIntOrFloatBitWidth() > 0 &&
            type.getIntOrFloatBitWidth() <= 64);
  }

  Number wrap(uint64_t value) const {
    return {llvm::SignExtend64(value, bits)};
  }
  uint64_t getUnsigned(Number x) const {
    return x.integer & llvm::maxUIntN(bits);
  }
  /// A double has bits enough that rounding twice changes no sum, product,
  /// quotient or root.
  Number round(double value) const {
    Number x;
    x.real = bits == 64 ? value
             : isSingle ? float(value)
                        : toFloat(value).convertToDouble();
    return x;
  }
  APFloat toFloat(double value) const {
    APFloat number(value);
    bool inexact;
    number.convert(*semantics, APFloat::rmNearestTiesToEven, &inexact);
    return number;
  }

  Number load(const char *from) const {
    // A copy of a known size needs no call.
    uint64_t word = bytes == 1   ? uint8_t(*from)
                    : bytes == 4 ? llvm::support::endian::read32le(from)
                    : bytes == 8 ? llvm::support::endian::read64le(from)
                                 : loadOtherWord(from);
    Number x = wrap(word);
    if (semantics)
      x.real = isSingle ? llvm::bit_cast<float>(uint32_t(word))
               : bits == 64
                   ? llvm::bit_cast<double>(word)
                   : APFloat(*semantics, APInt(bits, word)).convertToDouble();
    return x;
  }
  void store(Number x, char *to) const {
    if (isSingle)
      return llvm::support::endian::write32le(
          to, llvm::bit_cast<uint32_t>(float(x.real)));
    if (bits == 64)
      return llvm::support::endian::write64le(to, llvm::bit_cast<uint64_t>(x));
    uint64_t word = semantics ? toFloat(x.real).bitcastToAPInt().getZExtValue()
                              : getUnsigned(x);
    std::memcpy(to, &word, bytes);
  }

  /// A double does not keep a NaN's bits, so none may leave the interpreter.
  bool isNaN(Number x) const { return semantics && std::isnan(x.real); }

  Number read(Attribute attr) const {
    return semantics ? round(cast<FloatAttr>(attr).getValue().convertToDouble())
                     : wrap(cast<IntegerAttr>(attr).getValue().getSExtValue());
  }
  Attribute write(Number x) const {
    if (semantics)
      return FloatAttr::get(type, toFloat(x.real));
    return IntegerAttr::get(type, APInt(bits, getUnsigned(x)));
  }

  Type type;
  unsigned bits, bytes;

private:
  uint64_t loadOtherWord(const char *from) const {
    uint64_t word = 0;
    std::memcpy(&word, from, bytes);
    return word;
  }

  bool isSingle;
  const llvm::fltSemantics *semantics = nullptr;
};

/// Each scalar is kept for this many trips of one parallel loop.
constexpr int64_t maxLanes = 64;

/// Computes one op of a body in that many lanes. It fails where a result would
/// be undefined.
using Step = std::function<bool(int64_t lanes)>;

/// The indices of the loops in the first lane, and the loop along the lanes.
struct Point {
  SmallVector<int64_t> indices;
  std::optional<unsigned> along;
};

class Interpreter {
public:
  /// The row-major bytes of `tensor`, or none.
  ArrayRef<char> getBytes(Value tensor);

private:
  ArrayRef<char> readConstant(Value tensor);
  LogicalResult run(linalg::LinalgOp op);
  /// Where `scalar` is kept, or null if it is unknown.
  Number *find(Value scalar);
  Number *define(Value scalar) {
    return places[scalar] = numbers.emplace_back().data();
  }
  Step compile(Operation *op, const Point &point, bool mayFold);
  Step compileExtract(tensor::ExtractOp op);

  DenseMap<Value, ArrayRef<char>> tensors;
  DenseMap<Value, Number *> places;
  // These keep their addresses as they grow.
  std::deque<std::vector<char>> buffers;
  std::deque<std::array<Number, maxLanes>> numbers;
};
} // namespace

template <typename Function>
static Step inEachLane(Function compute) {
  return [=](int64_t lanes) { return llvm::all_of(llvm::seq(lanes), compute); };
}

/// Null unless `op` is one of the usual ops on numbers.
static Step compileArithmetic(Operation *op, ArrayRef<Number *> operands,
                              Number *result) {
  Format from(op->getOperand(0).getType()), to(op->getResult(0).getType());
  const Number *x = operands.front(), *y = operands.back();
  auto step = [&](auto compute) {
    return inEachLane([=](int64_t i) {
      result[i] = compute(i);
      return true;
    });
  };
  auto onIntegers = [&](auto f) {
    return step([=](int64_t i) {
      return to.wrap(f(uint64_t(x[i].integer), uint64_t(y[i].integer)));
    });
  };
  auto onFloats = [&](auto f) {
    return step([=](int64_t i) { return to.round(f(x[i].real, y[i].real)); });
  };
  auto shift = [&](auto f) {
    return inEachLane([=](int64_t i) {
      result[i] = to.wrap(f(x[i], y[i].integer & 63));
      return to.getUnsigned(y[i]) < to.bits;
    });
  };
  return TypeSwitch<Operation *, Step>(op)
      .Case([&](arith::AddIOp) { return onIntegers(std::plus()); })
      .Case([&](arith::SubIOp) { return onIntegers(std::minus()); })
      .Case([&](arith::MulIOp) { return onIntegers(std::multiplies()); })
      .Case([&](arith::AndIOp) { return onIntegers(std::bit_and()); })
      .Case([&](arith::OrIOp) { return onIntegers(std::bit_or()); })
      .Case([&](arith::XOrIOp) { return onIntegers(std::bit_xor()); })
      .Case([&](arith::ShLIOp) {
        return shift([](Number a, int n) { return uint64_t(a.integer) << n; });
      })
      .Case([&](arith::ShRSIOp) {
        return shift([](Number a, int n) { return a.integer >> n; });
      })
      .Case([&](arith::ShRUIOp) {
        return shift([=](Number a, int n) { return to.getUnsigned(a) >> n; });
      })
      .Case<arith::ExtSIOp, arith::TruncIOp, arith::IndexCastOp>([&](auto) {
        return step([=](int64_t i) { return to.wrap(x[i].integer); });
      })
      .Case([&](arith::ExtUIOp) {
        return step([=](int64_t i) { return to.wrap(from.getUnsigned(x[i])); });
      })
      .Case([&](arith::CmpIOp compare) {
        return onIntegers(
            [test = compare.getPredicate()](uint64_t a, uint64_t b) {
              return arith::applyCmpPredicate(test, APInt(64, a), APInt(64, b));
            });
      })
      .Case([&](arith::SelectOp) {
        return step([=, taken = operands[1]](int64_t i) {
          return x[i].integer ? taken[i] : y[i];
        });
      })
      .Case([&](arith::AddFOp) { return onFloats(std::plus()); })
      .Case([&](arith::SubFOp) { return onFloats(std::minus()); })
      .Case([&](arith::MulFOp) { return onFloats(std::multiplies()); })
      .Case([&](arith::DivFOp) { return onFloats(std::divides()); })
      .Case([&](arith::MaximumFOp) {
        return onFloats([](double a, double b) {
          return llvm::maximum(APFloat(a), APFloat(b)).convertToDouble();
        });
      })
      .Case([&](arith::MinimumFOp) {
        return onFloats([](double a, double b) {
          return llvm::minimum(APFloat(a), APFloat(b)).convertToDouble();
        });
      })
      .Case([&](arith::NegFOp) {
        return onFloats([](double a, double) { return -a; });
      })
      .Case([&](math::AbsFOp) {
        return onFloats([](double a, double) { return std::abs(a); });
      })
      .Case([&](math::SqrtOp) {
        return onFloats([](double a, double) { return std::sqrt(a); });
      })
      .Case([&](math::PowFOp) {
        return onFloats([](double a, double b) { return std::pow(a, b); });
      })
      .Case([&](math::RoundEvenOp) {
        return onFloats([](double a, double) { return std::nearbyint(a); });
      })
      .Case<arith::ExtFOp, arith::TruncFOp>([&](auto) {
        return op->hasAttr("roundingmode")
                   ? Step()
                   : step([=](int64_t i) { return to.round(x[i].real); });
      })
      .Case([&](arith::CmpFOp compare) {
        return step([=, test = compare.getPredicate()](int64_t i) {
          return to.wrap(arith::applyCmpPredicate(test, APFloat(x[i].real),
                                                  APFloat(y[i].real)));
        });
      })
      .Case([&](arith::SIToFPOp) {
        return inEachLane([=](int64_t i) {
          result[i] = to.round(double(x[i].integer));
          // Beyond this, the conversion to a double would round too.
          return llvm::isInt<54>(x[i].integer);
        });
      })
      .Case([&](arith::UIToFPOp) {
        return inEachLane([=](int64_t i) {
          result[i] = to.round(double(from.getUnsigned(x[i])));
          return llvm::isUInt<53>(from.getUnsigned(x[i]));
        });
      })
      .Case([&](arith::FPToSIOp) {
        return inEachLane([=](int64_t i) {
          bool fits = std::abs(x[i].real) < 0x1p63 &&
                      llvm::isIntN(to.bits, int64_t(x[i].real));
          result[i] = to.wrap(fits ? int64_t(x[i].real) : 0);
          return fits;
        });
      })
      .Default(nullptr);
}

Number *Interpreter::find(Value scalar) {
  Attribute constant;
  if (!places.contains(scalar) && Format::exists(scalar.getType()) &&
      matchPattern(scalar, m_Constant(&constant)) &&
      isa<IntegerAttr, FloatAttr>(constant))
    std::fill_n(define(scalar), maxLanes,
                Format(scalar.getType()).read(constant));
  return places.lookup(scalar);
}

Step Interpreter::compileExtract(tensor::ExtractOp op) {
  ArrayRef<char> bytes = getBytes(op.getTensor());
  auto indices = llvm::map_to_vector(op.getIndices(),
                                     [&](Value index) { return find(index); });
  if (bytes.empty() || llvm::is_contained(indices, nullptr))
    return nullptr;
  return inEachLane([=, result = define(op), format = Format(op.getType()),
                     shape = op.getTensor().getType().getShape()](int64_t i) {
    int64_t position = 0;
    for (auto [index, size] : llvm::zip_equal(indices, shape)) {
      if (index[i].integer < 0 || index[i].integer >= size)
        return false;
      position = position * size + index[i].integer;
    }
    result[i] = format.load(&bytes[position * format.bytes]);
    return true;
  });
}

/// The step reads `point` when it runs.
Step Interpreter::compile(Operation *op, const Point &point, bool mayFold) {
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return compileExtract(extract);
  auto operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return find(operand); });
  if (llvm::is_contained(operands, nullptr))
    return nullptr;
  if (isa<cf::AssertOp>(op))
    return inEachLane(
        [holds = operands[0]](int64_t i) { return holds[i].integer != 0; });
  if (op->getNumResults() != 1 || !Format::exists(op->getResult(0).getType()))
    return nullptr;
  if (find(op->getResult(0)))
    return [](int64_t) { return true; };
  Number *result = define(op->getResult(0));
  if (auto index = dyn_cast<linalg::IndexOp>(op))
    return inEachLane([result, &point, loop = index.getDim()](int64_t i) {
      result[i].integer = point.indices[loop] + (loop == point.along ? i : 0);
      return true;
    });
  Step usual =
      operands.empty() ? nullptr : compileArithmetic(op, operands, result);
  if (usual || !mayFold)
    return usual;
  return inEachLane([=](int64_t i) {
    // A folder may change its op, so it gets a copy.
    OwningOpRef<Operation *> copy = op->clone();
    Evaluator evaluator;
    for (auto [operand, place] : llvm::zip_equal(op->getOperands(), operands)) {
      Format format(operand.getType());
      if (format.isNaN(place[i]))
        return false;
      evaluator.set(operand, format.write(place[i]));
    }
    if (failed(evaluator.run(**copy)))
      return false;
    Value folded = (*copy)->getResult(0);
    result[i] = Format(folded.getType()).read(evaluator.get(folded));
    return true;
  });
}

namespace {
/// An operand of a linalg op, as the loops walk over it.
struct Walk {
  Format format;
  const char *start;
  Number *elements;
  /// The bytes that it moves in a trip of each loop.
  SmallVector<int64_t> steps;

  /// The address of the first lane's element, and the bytes to the next.
  std::pair<const char *, int64_t> locate(const Point &point) const {
    return {start + linearize(point.indices, steps),
            point.along ? steps[*point.along] : 0};
  }
};
} // namespace

/// The innermost long loop, or else the longest, whose trips write apart.
static std::optional<unsigned> chooseLaneLoop(linalg::LinalgOp op,
                                              ArrayRef<int64_t> ranges) {
  constexpr int64_t enoughLanes = 16;
  std::optional<unsigned> best;
  for (unsigned loop : llvm::seq<unsigned>(ranges.size())) {
    auto isApart = [&](OpOperand &init) {
      return llvm::is_contained(op.getMatchingIndexingMap(&init).getResults(),
                                getAffineDimExpr(loop, op.getContext()));
    };
    if (llvm::all_of(op.getDpsInitsMutable(), isApart) &&
        (!best || ranges[loop] >= std::min(ranges[*best], enoughLanes)))
      best = loop;
  }
  return best;
}

static std::optional<Walk> startWalk(OpOperand &operand, ArrayRef<char> bytes,
                                     Number *elements) {
  auto op = cast<linalg::LinalgOp>(operand.getOwner());
  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  auto indices = getLinearIndices(op.getMatchingIndexingMap(&operand));
  if (!indices || bytes.empty())
    return std::nullopt;
  Walk walk{Format(getElementTypeOrSelf(operand.get())), bytes.data(), elements,
            SmallVector<int64_t>(ranges.size())};
  ArrayRef<int64_t> shape = op.getShape(&operand);
  for (auto [index, size, stride] :
       llvm::zip_equal(*indices, shape, computeSuffixProduct(shape))) {
    int64_t least = index.constant, most = least;
    walk.start += index.constant * stride * walk.format.bytes;
    for (size_t loop : llvm::seq(ranges.size())) {
      int64_t step = index.coefficients[loop], span = step * (ranges[loop] - 1);
      walk.steps[loop] += step * stride * walk.format.bytes;
      (span < 0 ? least : most) += span;
    }
    if (least < 0 || most >= size)
      return std::nullopt;
  }
  return walk;
}

LogicalResult Interpreter::run(linalg::LinalgOp op) {
  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  if (llvm::any_of(ranges, [](int64_t size) { return size <= 0; }))
    return failure();
  for (OpOperand &operand : op->getOpOperands()) {
    BlockArgument argument = op.getMatchingBlockArgument(&operand);
    Number *place =
        op.isScalar(&operand) ? find(operand.get()) : define(argument);
    if (!place || !Format::exists(argument.getType()))
      return failure();
    places[argument] = place;
  }

  // A body that cannot run is found before any time goes into its operands.
  bool mayFold = llvm::product_of(ranges) <= maxEvaluatedElements;
  Point point{SmallVector<int64_t>(ranges.size()), chooseLaneLoop(op, ranges)};
  SmallVector<Step> steps;
  for (Operation &inner : op.getBlock()->without_terminator())
    if (!steps.emplace_back(compile(&inner, point, mayFold)))
      return failure();
  auto yielded = llvm::map_to_vector(op.getBlock()->back().getOperands(),
                                     [&](Value value) { return find(value); });
  if (llvm::is_contained(yielded, nullptr))
    return failure();

  SmallVector<Walk> walks;
  for (OpOperand &operand : op->getOpOperands()) {
    if (op.isScalar(&operand))
      continue;
    ArrayRef<char> bytes = getBytes(operand.get());
    if (op.isDpsInit(&operand))
      bytes = tensors[op.getTiedOpResult(&operand)] =
          buffers.emplace_back(bytes.vec());
    std::optional<Walk> walk =
        startWalk(operand, bytes, find(op.getMatchingBlockArgument(&operand)));
    if (!walk)
      return failure();
    walks.push_back(*walk);
  }

  for (bool isDone = false; !isDone;) {
    int64_t lanes = 1;
    if (point.along)
      lanes = std::min(maxLanes,
                       ranges[*point.along] - point.indices[*point.along]);
    for (const Walk &walk : walks) {
      auto [at, apart] = walk.locate(point);
      for (int64_t i : llvm::seq(lanes))
        walk.elements[i] =
            i && !apart ? walk.elements[0] : walk.format.load(at + i * apart);
    }
    if (llvm::any_of(steps, [&](const Step &step) { return !step(lanes); }))
      return failure();
    for (auto [walk, elements] :
         llvm::zip_equal(ArrayRef(walks).take_back(yielded.size()), yielded)) {
      auto [at, apart] = walk.locate(point);
      for (int64_t i : llvm::seq(lanes)) {
        if (walk.format.isNaN(elements[i]))
          return failure();
        walk.format.store(elements[i], const_cast<char *>(at + i * apart));
      }
    }
    isDone = true;
    for (unsigned loop = ranges.size(); isDone && loop-- > 0;) {
      int64_t &index = point.indices[loop];
      index += loop == point.along ? lanes : 1;
      isDone = index == ranges[loop];
      if (isDone)
        index = 0;
    }
  }
  return success();
}

/// An empty tensor gives zeros.
ArrayRef<char> Interpreter::readConstant(Value tensor) {
  if (std::optional<ArrayRef<char>> data = getConstantData(tensor))
    return *data;
  DenseElementsAttr dense = getDenseConstant(tensor);
  if (!dense && !tensor.getDefiningOp<tensor::EmptyOp>())
    return {};
  auto type = cast<ShapedType>(tensor.getType());
  if (!type.hasStaticShape())
    return {};
  Format format(type.getElementType());
  std::vector<char> &bytes =
      buffers.emplace_back(type.getNumElements() * format.bytes);
  for (int64_t i = 0; dense && i < type.getNumElements(); ++i) {
    APInt bits = isa<FloatType>(format.type)
                     ? dense.getValues<APFloat>()[i].bitcastToAPInt()
                     : dense.getValues<APInt>()[i];
    std::memcpy(&bytes[i * format.bytes], bits.getRawData(), format.bytes);
  }
  return bytes;
}

ArrayRef<char> Interpreter::getBytes(Value tensor) {
  if (tensors.contains(tensor) || !Format::exists(getElementTypeOrSelf(tensor)))
    return tensors.lookup(tensor);
  Operation *op = tensor.getDefiningOp();
  if (!op)
    return {};
  if (auto structured = dyn_cast<linalg::LinalgOp>(op)) {
    if (failed(run(structured)))
      for (Value result : op->getResults())
        tensors[result] = {};
    return tensors.lookup(tensor);
  }
  ArrayRef<char> bytes =
      isReshape(op) ? getBytes(op->getOperand(0)) : readConstant(tensor);
  return tensors[tensor] = bytes;
}

DenseElementsAttr armature::interpret(Value tensor) {
  Interpreter interpreter;
  ArrayRef<char> bytes = interpreter.getBytes(tensor);
  auto type = cast<ShapedType>(tensor.getType());
  if (bytes.empty())
    return {};
  // An attribute packs its booleans.
  if (type.getElementType().isInteger(1))
    return DenseElementsAttr::get(
        type, ArrayRef(SmallVector<bool>(bytes.begin(), bytes.end())));
  return DenseElementsAttr::getFromRawBuffer(type, bytes);
}
