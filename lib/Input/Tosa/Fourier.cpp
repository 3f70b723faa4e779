// Turns TOSA's Fourier transforms of a power of two into FFTs.
//
// They are Stockham's, of radix 4: each pass reads one buffer and writes
// another, so nothing is bit-reversed. Real and imaginary parts lie apart.
// Between passes, a signal of n points is `done` x `n / done`: column j is the
// transform of the points j, j + n / done and so on. Vectors run along the
// columns, and in the last pass, which has only four, along the rows.
//
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Lowering.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Input/Passes.h"
#include "armature/Kernels/VectorUnit.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/Math/IR/Math.h"
#include "mlir/Dialect/SCF/IR/SCF.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"
#include "mlir/Dialect/Vector/IR/VectorOps.h"

#include <complex>

namespace armature {
#define GEN_PASS_DEF_EXPANDFOURIERPASS
#include "armature/Input/Passes.h.inc"
} // namespace armature

using namespace armature;

/// The points of a butterfly, and the lanes of a vector.
constexpr int64_t radix = 4;

namespace {

/// Two vectors, or two tensors.
struct Complex {
  Value re, im;
};

/// A line of complex numbers in two tensors of any rank.
struct Signal {
  Complex parts;
  /// The indices before the last.
  Values line = {};

  Values getParts() const { return {parts.re, parts.im}; }
  Signal with(ValueRange others) const {
    return {{others[0], others[1]}, line};
  }
};

/// A root of unity. With `minusIm` at hand, no product needs a negation.
struct Twiddle {
  Value re, im, minusIm;
};

/// Emits forward transforms of lines of one length.
class Transform {
public:
  Transform(TosaBuilder &b, int64_t points, bool hasVectors)
      : b(b), points(points),
        lanes(hasVectors && points >= radix * radix ? radix : 1),
        type(VectorType::get(lanes, b.getF32Type())) {}

  /// Each returns `to` with the result. The second takes twice as many real
  /// numbers, and gives one point more.
  Signal ofComplex(const Signal &from, const Signal &to) {
    return run([&](Index at) { return read(from, at); }, to);
  }
  Signal ofReal(Value from, const Signal &to);

private:
  using Reader = function_ref<Complex(Index)>;

  Signal createTemporary(Index length) {
    return {{b.empty(length, b.getF32Type()), b.empty(length, b.getF32Type())}};
  }
  Value read(Value tensor, Values indices, Index at, int64_t count) {
    indices.push_back(b.get(at));
    return vector::TransferReadOp::create(
        b, VectorType::get(count, b.getF32Type()), tensor, indices,
        std::nullopt, ArrayRef(true));
  }
  Complex read(const Signal &from, Index at) {
    return {read(from.parts.re, from.line, at, lanes),
            read(from.parts.im, from.line, at, lanes)};
  }
  void write(Complex vectors, Signal &to, Index at) {
    Values indices = to.line;
    indices.push_back(b.get(at));
    for (Value Complex::*part : {&Complex::re, &Complex::im})
      to.parts.*part =
          vector::TransferWriteOp::create(b, vectors.*part, to.parts.*part,
                                          indices, ArrayRef(true))
              .getResult();
  }
  /// Calls `body` with each `step`th index below `end`, and lets it write `to`.
  void loop(int64_t end, int64_t step, Signal &to,
            function_ref<void(Index)> body) {
    to = to.with(
        b.loop(0, end, step, to.getParts(), [&](Index index, ValueRange parts) {
          to = to.with(parts);
          body(index);
          return to.getParts();
        }));
  }
  Value createTable(ArrayRef<float> numbers) {
    auto table = RankedTensorType::get(numbers.size(), b.getF32Type());
    return arith::ConstantOp::create(b, DenseElementsAttr::get(table, numbers));
  }

  Value add(Value x, Value y) { return arith::AddFOp::create(b, x, y); }
  Value sub(Value x, Value y) { return arith::SubFOp::create(b, x, y); }
  Value mul(Value x, Value y) { return arith::MulFOp::create(b, x, y); }
  Value fma(Value x, Value y, Value z) {
    return math::FmaOp::create(b, x, y, z);
  }
  Complex add(Complex x, Complex y) {
    return {add(x.re, y.re), add(x.im, y.im)};
  }
  Complex sub(Complex x, Complex y) {
    return {sub(x.re, y.re), sub(x.im, y.im)};
  }
  Complex rotate(Complex x, const Twiddle &by) {
    return {fma(x.im, by.minusIm, mul(x.re, by.re)),
            fma(x.re, by.im, mul(x.im, by.re))};
  }
  Twiddle readTwiddles(Value table, Index at) {
    Value re = read(table, {}, at, lanes),
          im = read(table, {}, b.add(at, lanes), lanes);
    return {re, im, arith::NegFOp::create(b, im)};
  }
  Complex reverse(Complex x) {
    auto order = llvm::to_vector(llvm::reverse(llvm::seq(lanes)));
    return {vector::ShuffleOp::create(b, x.re, x.re, order),
            vector::ShuffleOp::create(b, x.im, x.im, order)};
  }

  void butterfly(Reader input, Signal &to, Index first);
  void passOfTwo(Reader from, Signal &to);
  void passAlongColumns(Reader from, Signal &to, int64_t done);
  void passAlongRows(const Signal &from, Signal &to);
  Signal run(Reader from, Signal to);

  TosaBuilder &b;
  int64_t points, lanes;
  VectorType type;
};

} // namespace

/// exp(-2 pi i * numerator / denominator), exact on the axes.
static std::complex<float> getRoot(int64_t numerator, int64_t denominator) {
  int64_t quarters = 4 * numerator / denominator;
  std::complex<double> root = std::polar(
      1.0, -llvm::numbers::pi / 2 * double(4 * numerator % denominator) /
               double(denominator));
  while (quarters--)
    root = {root.imag(), -root.real()};
  return std::complex<float>(root);
}

/// Appends the real parts of `lanes` numbers, and then their imaginary parts.
static void appendVectors(SmallVectorImpl<float> &table, int64_t lanes,
                          function_ref<std::complex<float>(int64_t)> ofLane) {
  for (int64_t lane : llvm::seq(lanes))
    table.push_back(ofLane(lane).real());
  for (int64_t lane : llvm::seq(lanes))
    table.push_back(ofLane(lane).imag());
}

/// Transforms four inputs into points that are a quarter of the signal apart.
/// Opposite inputs are taken together, so that few vectors are live at once.
void Transform::butterfly(Reader input, Signal &to, Index first) {
  Complex x0 = input(0), x2 = input(2);
  Complex evenSum = add(x0, x2), even = sub(x0, x2);
  Complex x1 = input(1), x3 = input(3);
  Complex oddSum = add(x1, x3), odd = sub(x1, x3);
  auto put = [&](int64_t quarter, Complex y) {
    write(y, to, b.add(first, quarter * points / radix));
  };
  put(0, add(evenSum, oddSum));
  put(2, sub(evenSum, oddSum));
  put(1, {add(even.re, odd.im), sub(even.im, odd.re)});
  put(3, {sub(even.re, odd.im), add(even.im, odd.re)});
}

void Transform::passOfTwo(Reader from, Signal &to) {
  loop(points / 2, lanes, to, [&](Index first) {
    Index second = b.add(first, points / 2);
    Complex x = from(first), y = from(second);
    write(add(x, y), to, first);
    write(sub(x, y), to, second);
  });
}

void Transform::passAlongColumns(Reader from, Signal &to, int64_t done) {
  constexpr int64_t perTwiddle = 3, perRow = (radix - 1) * perTwiddle;
  SmallVector<float> numbers;
  for (int64_t row : llvm::seq(done))
    for (int64_t input : llvm::seq<int64_t>(1, radix)) {
      std::complex<float> root = getRoot(row * input, radix * done);
      numbers.append({root.real(), root.imag(), -root.imag()});
    }
  Value table = done > 1 ? createTable(numbers) : Value();
  int64_t columns = points / (radix * done);
  loop(done, 1, to, [&](Index row) {
    auto getNumber = [&](int64_t input, int64_t part) {
      Index at = b.add(b.mul(row, perRow), (input - 1) * perTwiddle + part);
      return splat(b, type, tensor::ExtractOp::create(b, table, b.get(at)));
    };
    loop(columns, lanes, to, [&](Index column) {
      Index first = b.add(b.mul(row, radix * columns), column);
      auto getInput = [&](Index input) {
        int64_t i = input.getConstant();
        Complex x = from(b.add(first, i * columns));
        if (!table || i == 0)
          return x;
        return rotate(x, {getNumber(i, 0), getNumber(i, 1), getNumber(i, 2)});
      };
      butterfly(getInput, to, b.add(b.mul(row, columns), column));
    });
  });
}

void Transform::passAlongRows(const Signal &from, Signal &to) {
  SmallVector<float> numbers;
  for (int64_t row = 0; row < points / radix; row += lanes)
    for (int64_t input : llvm::seq<int64_t>(1, radix))
      appendVectors(numbers, lanes, [&](int64_t lane) {
        return getRoot((row + lane) * input, points);
      });
  Value table = createTable(numbers);
  loop(points / radix, lanes, to, [&](Index row) {
    auto getRows = [&](Value part) {
      return read(part, {}, b.mul(row, radix), radix * lanes);
    };
    Complex rows{getRows(from.parts.re), getRows(from.parts.im)};
    auto getInput = [&](Index input) {
      int64_t i = input.getConstant();
      SmallVector<int64_t> column = llvm::map_to_vector(
          llvm::seq(lanes), [&](int64_t lane) { return radix * lane + i; });
      Complex x{vector::ShuffleOp::create(b, rows.re, rows.re, column),
                vector::ShuffleOp::create(b, rows.im, rows.im, column)};
      if (i == 0)
        return x;
      Index at = b.add(b.mul(row, 2 * (radix - 1)), 2 * lanes * (i - 1));
      return rotate(x, readTwiddles(table, at));
    };
    butterfly(getInput, to, row);
  });
}

Signal Transform::run(Reader from, Signal to) {
  if (points == 1)
    write(from(0), to, 0);
  Signal last;
  auto readLast = [&](Index at) { return read(last, at); };
  for (int64_t done = 1; done < points; from = readLast) {
    int64_t factor = llvm::Log2_64(points / done) % 2 ? 2 : radix;
    bool isLast = done * factor == points;
    Signal next = isLast ? to : createTemporary(points);
    if (factor == 2)
      passOfTwo(from, next);
    else if (isLast && lanes > 1)
      passAlongRows(last, next);
    else
      passAlongColumns(from, next, done);
    last = next;
    to = isLast ? next : to;
    done *= factor;
  }
  return to;
}

/// Even and odd numbers are transformed together, as the parts of n complex
/// ones. With s = z[k] + conj(z[n - k]), and d their difference,
///
///     y[k] = s / 2 + t * d       y[n - k] = conj(s / 2 - t * d)
///
/// where t is -i / 2 times a root of order 2n.
Signal Transform::ofReal(Value from, const Signal &result) {
  auto readPairs = [&](Index at) {
    auto parts = vector::DeinterleaveOp::create(
        b, read(from, result.line, b.mul(at, 2), 2 * lanes));
    return Complex{parts.getRes1(), parts.getRes2()};
  };
  Signal z = run(readPairs, createTemporary(points)), to = result;

  Complex mean{read(z.parts.re, {}, 0, 1), read(z.parts.im, {}, 0, 1)};
  Value zero = b.zero(mean.re.getType());
  write({add(mean.re, mean.im), zero}, to, 0);
  write({sub(mean.re, mean.im), zero}, to, points);
  if (points == 1)
    return to;

  SmallVector<float> numbers;
  for (int64_t k = 1; k <= points / 2; k += lanes)
    appendVectors(numbers, lanes, [&](int64_t lane) {
      return getRoot(k + lane + points / 2, 2 * points) / 2.0F;
    });
  Value table = createTable(numbers);
  loop(points / 2, lanes, to, [&](Index before) {
    Index up = b.add(before, 1), down = b.sub(points - lanes, before);
    Complex x = read(z, up), y = reverse(read(z, down));
    Complex s{add(x.re, y.re), sub(x.im, y.im)};
    Complex d = rotate({sub(x.re, y.re), add(x.im, y.im)},
                       readTwiddles(table, b.mul(before, 2)));
    Value half =
        arith::ConstantOp::create(b, DenseElementsAttr::get(type, .5F));
    s = {mul(s.re, half), mul(s.im, half)};
    write(add(s, d), to, up);
    write(reverse({sub(s.re, d.re), sub(d.im, s.im)}), to, down);
  });
  return to;
}

/// Transforms along the last dimension. Without `from.im` the input is real.
static Complex transformLines(TosaBuilder &b, Complex from, bool hasVectors) {
  SmallVector<Index> shape = b.getShape(from.re);
  int64_t length = shape.back().getConstant();
  if (length == 1)
    return {from.re, from.im ? from.im : b.fill(shape, b.zero(b.getF32Type()))};
  Transform transform(b, from.im ? length : length / 2, hasVectors);
  shape.back() = from.im ? length : length / 2 + 1;
  Values empty = {b.empty(shape, b.getF32Type()),
                  b.empty(shape, b.getF32Type())};
  Values parts = b.loop(0, shape[0], 1, empty, [&](Index i, ValueRange outer) {
    return b.loop(0, shape[1], 1, outer, [&](Index j, ValueRange inner) {
      Signal to{{inner[0], inner[1]}, {b.get(i), b.get(j)}};
      return (from.im ? transform.ofComplex({from, to.line}, to)
                      : transform.ofReal(from.re, to))
          .getParts();
    });
  });
  return {parts[0], parts[1]};
}

static Complex transposePlanes(TosaBuilder &b, Complex planes) {
  SmallVector<Index> shape = b.getShape(planes.re);
  std::swap(shape[1], shape[2]);
  for (Value *part : {&planes.re, &planes.im})
    *part =
        linalg::TransposeOp::create(b, *part, b.empty(shape, b.getF32Type()),
                                    ArrayRef<int64_t>{0, 2, 1})
            ->getResult(0);
  return planes;
}

static void expand(Operation *op) {
  auto isSupported = [](Type any) {
    auto type = dyn_cast<RankedTensorType>(any);
    return type && type.getElementType().isF32() &&
           llvm::all_of(type.getShape().drop_front(), [](int64_t size) {
             return size > 0 && llvm::isPowerOf2_64(size);
           });
  };
  if (!isa<tosa::FFT2dOp, tosa::RFFT2dOp>(op) || getOptions(op).strictFp ||
      !llvm::all_of(op->getOperandTypes(), isSupported))
    return;
  TosaBuilder b(op);
  std::optional<Target> target = findTarget(op);
  std::unique_ptr<VectorUnit> unit =
      target ? VectorUnit::createFixed(*target) : nullptr;
  bool hasVectors = unit && unit->supports(b.getF32Type());

  // The inverse is the forward transform with the two parts exchanged.
  auto complex = dyn_cast<tosa::FFT2dOp>(op);
  auto orient = [&](Complex x) {
    return complex && complex.getInverse() ? Complex{x.im, x.re} : x;
  };
  Complex x =
      orient({op->getOperand(0), complex ? complex.getInputImag() : Value()});
  x = transformLines(b, x, hasVectors);
  if (!b.getShape(x.re)[1].is(1))
    x = transposePlanes(b,
                        transformLines(b, transposePlanes(b, x), hasVectors));
  x = orient(x);
  for (auto [result, part] :
       llvm::zip_equal(op->getResults(), Values{x.re, x.im}))
    result.replaceAllUsesWith(
        b.createOrFold<tensor::CastOp>(result.getType(), part));
  op->erase();
}

namespace {

struct ExpandFourier : armature::impl::ExpandFourierPassBase<ExpandFourier> {
  void runOnOperation() override { getOperation()->walk(expand); }
};

} // namespace
