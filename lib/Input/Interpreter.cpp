// Runs linalg ops on constant tensors at compile time.
//
// MLIR's folders make an attribute of every value, which is too slow for
// weights. So the usual ops run on plain numbers here, and only small tensors
// may use the others.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/Interpreter.h"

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
    uint64_t word = uint8_t(*from);
    if (bytes == 4)
      std::memcpy(&word, from, 4);
    else if (bytes > 1)
      std::memcpy(&word, from, bytes);
    Number x = wrap(word);
    if (semantics)
      x.real = isSingle
                   ? llvm::bit_cast<float>(uint32_t(word))
                   : APFloat(*semantics, APInt(bits, word)).convertToDouble();
    return x;
  }
  void store(Number x, char *to) const {
    uint64_t word = !semantics ? getUnsigned(x)
                    : isSingle
                        ? llvm::bit_cast<uint32_t>(float(x.real))
                        : toFloat(x.real).bitcastToAPInt().getZExtValue();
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
  bool isSingle;
  const llvm::fltSemantics *semantics = nullptr;
};

/// Computes one op of a body. It fails where the result would be undefined.
using Step = std::function<bool()>;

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
    return places[scalar] = &numbers.emplace_back();
  }
  Step compile(Operation *op, ArrayRef<int64_t> point, bool mayFold);
  Step compileExtract(tensor::ExtractOp op);

  DenseMap<Value, ArrayRef<char>> tensors;
  DenseMap<Value, Number *> places;
  // These keep their addresses as they grow.
  std::deque<std::vector<char>> buffers;
  std::deque<Number> numbers;
};
} // namespace

/// Null unless `op` is one of the usual ops on numbers.
static Step compileArithmetic(Operation *op, ArrayRef<Number *> operands,
                              Number *result) {
  Format from(op->getOperand(0).getType()), to(op->getResult(0).getType());
  const Number *x = operands.front(), *y = operands.back();
  auto step = [&](auto compute) -> Step {
    return [=] {
      *result = compute();
      return true;
    };
  };
  auto onIntegers = [&](auto f) {
    return step(
        [=] { return to.wrap(f(uint64_t(x->integer), uint64_t(y->integer))); });
  };
  auto onFloats = [&](auto f) {
    return step([=] { return to.round(f(x->real, y->real)); });
  };
  auto shift = [&](auto f) -> Step {
    return [=] {
      *result = to.wrap(f(*x, y->integer & 63));
      return to.getUnsigned(*y) < to.bits;
    };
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
      .Case<arith::ExtSIOp, arith::TruncIOp, arith::IndexCastOp>(
          [&](auto) { return step([=] { return to.wrap(x->integer); }); })
      .Case([&](arith::ExtUIOp) {
        return step([=] { return to.wrap(from.getUnsigned(*x)); });
      })
      .Case([&](arith::CmpIOp compare) {
        return onIntegers(
            [test = compare.getPredicate()](uint64_t a, uint64_t b) {
              return arith::applyCmpPredicate(test, APInt(64, a), APInt(64, b));
            });
      })
      .Case([&](arith::SelectOp) {
        return step(
            [=, taken = operands[1]] { return x->integer ? *taken : *y; });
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
                   : step([=] { return to.round(x->real); });
      })
      .Case([&](arith::CmpFOp compare) {
        return step([=, test = compare.getPredicate()] {
          return to.wrap(arith::applyCmpPredicate(test, APFloat(x->real),
                                                  APFloat(y->real)));
        });
      })
      .Case([&](arith::SIToFPOp) -> Step {
        return [=] {
          *result = to.round(double(x->integer));
          // Beyond this, the conversion to a double would round too.
          return llvm::isInt<54>(x->integer);
        };
      })
      .Case([&](arith::UIToFPOp) -> Step {
        return [=] {
          *result = to.round(double(from.getUnsigned(*x)));
          return llvm::isUInt<53>(from.getUnsigned(*x));
        };
      })
      .Case([&](arith::FPToSIOp) -> Step {
        return [=] {
          bool fits = std::abs(x->real) < 0x1p63 &&
                      llvm::isIntN(to.bits, int64_t(x->real));
          *result = to.wrap(fits ? int64_t(x->real) : 0);
          return fits;
        };
      })
      .Default(nullptr);
}

Number *Interpreter::find(Value scalar) {
  Attribute constant;
  if (!places.contains(scalar) && Format::exists(scalar.getType()) &&
      matchPattern(scalar, m_Constant(&constant)) &&
      isa<IntegerAttr, FloatAttr>(constant))
    *define(scalar) = Format(scalar.getType()).read(constant);
  return places.lookup(scalar);
}

Step Interpreter::compileExtract(tensor::ExtractOp op) {
  ArrayRef<char> bytes = getBytes(op.getTensor());
  auto indices = llvm::map_to_vector(op.getIndices(),
                                     [&](Value index) { return find(index); });
  if (bytes.empty() || llvm::is_contained(indices, nullptr))
    return nullptr;
  return [=, result = define(op), format = Format(op.getType()),
          shape = op.getTensor().getType().getShape()] {
    int64_t position = 0;
    for (auto [index, size] : llvm::zip_equal(indices, shape)) {
      if (index->integer < 0 || index->integer >= size)
        return false;
      position = position * size + index->integer;
    }
    *result = format.load(&bytes[position * format.bytes]);
    return true;
  };
}

/// `point` holds the indices of the loops while the step runs.
Step Interpreter::compile(Operation *op, ArrayRef<int64_t> point,
                          bool mayFold) {
  if (auto extract = dyn_cast<tensor::ExtractOp>(op))
    return compileExtract(extract);
  auto operands = llvm::map_to_vector(
      op->getOperands(), [&](Value operand) { return find(operand); });
  if (llvm::is_contained(operands, nullptr))
    return nullptr;
  if (isa<cf::AssertOp>(op))
    return [holds = operands[0]] { return holds->integer != 0; };
  if (op->getNumResults() != 1 || !Format::exists(op->getResult(0).getType()))
    return nullptr;
  if (find(op->getResult(0)))
    return [] { return true; };
  Number *result = define(op->getResult(0));
  if (auto index = dyn_cast<linalg::IndexOp>(op))
    return [=, loop = &point[index.getDim()]] {
      result->integer = *loop;
      return true;
    };
  Step usual =
      operands.empty() ? nullptr : compileArithmetic(op, operands, result);
  if (usual || !mayFold)
    return usual;
  return [=] {
    // A folder may change its op, so it gets a copy.
    OwningOpRef<Operation *> copy = op->clone();
    Evaluator evaluator;
    for (auto [operand, place] : llvm::zip_equal(op->getOperands(), operands)) {
      Format format(operand.getType());
      if (format.isNaN(*place))
        return false;
      evaluator.set(operand, format.write(*place));
    }
    if (failed(evaluator.run(**copy)))
      return false;
    Value folded = (*copy)->getResult(0);
    *result = Format(folded.getType()).read(evaluator.get(folded));
    return true;
  };
}

namespace {
/// An operand of a linalg op, as the loops walk over it.
struct Walk {
  Format format;
  const char *at;
  Number *element;
  /// The bytes that it moves when a loop goes on, and all inner ones restart.
  SmallVector<int64_t> steps;
};
} // namespace

static std::optional<Walk> startWalk(OpOperand &operand, ArrayRef<char> bytes,
                                     Number *element) {
  auto op = cast<linalg::LinalgOp>(operand.getOwner());
  SmallVector<int64_t> ranges = op.getStaticLoopRanges();
  auto indices = getLinearIndices(op.getMatchingIndexingMap(&operand));
  if (!indices || bytes.empty())
    return std::nullopt;
  Walk walk{Format(getElementTypeOrSelf(operand.get())), bytes.data(), element,
            SmallVector<int64_t>(ranges.size())};
  ArrayRef<int64_t> shape = op.getShape(&operand);
  for (auto [index, size, stride] :
       llvm::zip_equal(*indices, shape, computeSuffixProduct(shape))) {
    int64_t least = index.constant, most = least, inner = 0;
    walk.at += index.constant * stride * walk.format.bytes;
    for (size_t loop = ranges.size(); loop-- > 0;) {
      int64_t step = index.coefficients[loop], span = step * (ranges[loop] - 1);
      walk.steps[loop] += (step - inner) * stride * walk.format.bytes;
      inner += span;
      (span < 0 ? least : most) += span;
    }
    if (least < 0 || most >= size)
      return std::nullopt;
  }
  return walk;
}

LogicalResult Interpreter::run(linalg::LinalgOp op) {
  SmallVector<int64_t> ranges = op.getStaticLoopRanges(), point(ranges.size());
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
  int64_t count = llvm::product_of(ranges);
  SmallVector<Step> steps;
  for (Operation &inner : op.getBlock()->without_terminator())
    if (!steps.emplace_back(
            compile(&inner, point, count <= maxEvaluatedElements)))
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

  while (true) {
    for (Walk &walk : walks)
      *walk.element = walk.format.load(walk.at);
    for (const Step &step : steps)
      if (!step())
        return failure();
    for (auto [walk, element] :
         llvm::zip_equal(ArrayRef(walks).take_back(yielded.size()), yielded)) {
      if (walk.format.isNaN(*element))
        return failure();
      walk.format.store(*element, const_cast<char *>(walk.at));
    }
    if (--count == 0)
      return success();
    size_t loop = ranges.size() - 1;
    for (; ++point[loop] == ranges[loop]; --loop)
      point[loop] = 0;
    for (Walk &walk : walks)
      walk.at += walk.steps[loop];
  }
}

/// An empty tensor gives zeros.
ArrayRef<char> Interpreter::readConstant(Value tensor) {
  if (std::optional<ArrayRef<char>> data = getConstantData(tensor))
    return *data;
  DenseElementsAttr dense = getDenseConstant(tensor);
  if (!dense && !tensor.getDefiningOp<tensor::EmptyOp>())
    return {};
  auto type = cast<ShapedType>(tensor.getType());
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
  ArrayRef<char> bytes = isa<tensor::CollapseShapeOp, tensor::ExpandShapeOp>(op)
                             ? getBytes(op->getOperand(0))
                             : readConstant(tensor);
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
