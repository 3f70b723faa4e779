// Element access, conversion and formatting of arrays.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Array.h"

#include "armature/Errors.h"
#include "llvm/ADT/APFloat.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/MathExtras.h"

#include <array>
#include <charconv>
#include <cstring>
#include <unistd.h>

using namespace armature;
using namespace armature::run;
using Kind = ElementType::Kind;

ElementType run::getIntegerElement(unsigned bits, bool isSigned) {
  return {isSigned && bits > 1 ? Kind::Signed : Kind::Unsigned, bits,
          (bits + 7) / 8,
          (isSigned || bits == 1 ? "i" : "ui") + std::to_string(bits)};
}

ElementType run::getFloatElement(unsigned bits) {
  return {Kind::Float, bits, bits / 8, "f" + std::to_string(bits)};
}

ElementType run::getBFloatElement() { return {Kind::Float, 16, 2, "bf16"}; }

ElementType run::getComplexElement(unsigned bits) {
  return {Kind::Complex, bits, bits / 8,
          "complex<f" + std::to_string(bits / 2) + ">"};
}

static std::string formatShaped(ArrayRef<int64_t> shape, StringRef element) {
  std::string text;
  for (int64_t size : shape)
    text += std::to_string(size) + "x";
  return text + element.str();
}

llvm::Expected<Array> Array::create(const ElementType &element,
                                    ArrayRef<int64_t> shape) {
  uint64_t bytes = element.bytes;
  for (int64_t size : shape)
    bytes = llvm::SaturatingMultiply<uint64_t>(bytes, size);
  // A run holds the array as it was, as it became, and in the guest.
  uint64_t limit = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) / 4;
  if (bytes > limit)
    return makeError("an array of {0} is larger than the limit of {1} MiB, a "
                     "quarter of this machine's memory",
                     formatShaped(shape, element.name), limit >> 20);
  return Array{element, SmallVector<int64_t>(shape), std::string(bytes, '\0')};
}

bool Array::holdsIntegers() const {
  return element.kind == Kind::Signed || element.kind == Kind::Unsigned;
}

static unsigned getValueBytes(const ElementType &element) {
  return element.kind == Kind::Complex ? element.bytes / 2 : element.bytes;
}

int64_t Array::countValues() const {
  return data.size() / getValueBytes(element);
}

template <typename T>
static T load(const Array &array, int64_t index) {
  T value;
  std::memcpy(&value, array.data.data() + index * sizeof value, sizeof value);
  return value;
}

template <typename T>
static void store(Array &array, int64_t index, T value) {
  std::memcpy(array.data.data() + index * sizeof value, &value, sizeof value);
}

/// Memory does not define the bits above a narrow integer's width.
static int64_t extend(uint64_t bits, const ElementType &element) {
  return element.kind == Kind::Signed
             ? llvm::SignExtend64(bits, element.bits)
             : bits & llvm::maskTrailingOnes<uint64_t>(element.bits);
}

int64_t Array::getInteger(int64_t index) const {
  uint64_t bits = 0;
  std::memcpy(&bits, data.data() + index * element.bytes, element.bytes);
  return extend(bits, element);
}

void Array::setInteger(int64_t index, int64_t value) {
  value = extend(value, element);
  std::memcpy(data.data() + index * element.bytes, &value, element.bytes);
}

static const llvm::fltSemantics &getHalfSemantics(const ElementType &element) {
  return element.name == "bf16" ? APFloat::BFloat() : APFloat::IEEEhalf();
}

double Array::getFloat(int64_t index) const {
  switch (getValueBytes(element)) {
  case 8:
    return load<double>(*this, index);
  case 4:
    return load<float>(*this, index);
  default:
    return APFloat(getHalfSemantics(element),
                   APInt(16, load<uint16_t>(*this, index)))
        .convertToDouble();
  }
}

void Array::setFloat(int64_t index, double value) {
  switch (getValueBytes(element)) {
  case 8:
    return store(*this, index, value);
  case 4:
    return store(*this, index, static_cast<float>(value));
  default:
    APFloat half(value);
    bool rounded = false;
    half.convert(getHalfSemantics(element), APFloat::rmNearestTiesToEven,
                 &rounded);
    store<uint16_t>(*this, index, half.bitcastToAPInt().getZExtValue());
  }
}

std::string Array::formatType() const {
  return formatShaped(shape, element.name);
}

static std::string formatFloat(const Array &array, int64_t index) {
  double value = array.getFloat(index);
  if (std::isnan(value))
    return "nan";
  std::array<char, 32> text{};
  if (getValueBytes(array.element) == 8)
    std::to_chars(text.begin(), text.end(), value);
  else
    std::to_chars(text.begin(), text.end(), static_cast<float>(value));
  return text.data();
}

std::string Array::formatElement(int64_t index) const {
  switch (element.kind) {
  case Kind::Signed:
    return std::to_string(getInteger(index));
  case Kind::Unsigned:
    return std::to_string(static_cast<uint64_t>(getInteger(index)));
  case Kind::Complex:
    return "(" + formatFloat(*this, 2 * index) + ", " +
           formatFloat(*this, 2 * index + 1) + ")";
  default:
    return formatFloat(*this, index);
  }
}

llvm::Expected<Array> run::parseScalar(StringRef text,
                                       const ElementType &element) {
  Array scalar{element, {}, std::string(element.bytes, '\0')};
  int64_t integer = 0;
  uint64_t natural = 0;
  double real = 0;
  if (element.kind == Kind::Float && llvm::to_float(text, real))
    scalar.setFloat(0, real);
  else if (scalar.holdsIntegers() && llvm::to_integer(text, natural, 10) &&
           llvm::isUIntN(element.bits, natural))
    scalar.setInteger(0, natural);
  else if (element.kind == Kind::Signed &&
           llvm::to_integer(text, integer, 10) &&
           llvm::isIntN(element.bits, integer))
    scalar.setInteger(0, integer);
  else
    return makeError("'{0}' is not a value of type {1}", text, element.name);
  return scalar;
}

llvm::Expected<Array> run::conform(Array array, const Parameter &parameter) {
  const ElementType &wanted = parameter.element;
  bool isIndex = wanted.name == "index" && array.holdsIntegers();
  bool sameElements =
      array.element.kind == wanted.kind &&
      array.element.bytes == wanted.bytes &&
      (array.holdsIntegers() ? (array.element.bits == 1) == (wanted.bits == 1)
                             : array.element.name == wanted.name);
  bool sameShape =
      llvm::equal(array.shape, parameter.shape, [](int64_t size, int64_t want) {
        return size == want || want == Parameter::dynamic;
      });
  if (!sameShape || !(sameElements || isIndex))
    return makeError("has type {0}, but {1} is needed", array.formatType(),
                     parameter.type);

  if (array.element.bits == wanted.bits) {
    array.element = wanted;
    return array;
  }
  llvm::Expected<Array> resized = Array::create(wanted, array.shape);
  for (int64_t i = 0; resized && i < array.size(); ++i) {
    resized->setInteger(i, array.getInteger(i));
    if (resized->getInteger(i) != array.getInteger(i))
      return makeError("holds {0}, which does not fit in {1} bits",
                       array.formatElement(i), wanted.bits);
  }
  return resized;
}

void run::forEachRun(ArrayRef<int64_t> shape, ArrayRef<int64_t> strides,
                     function_ref<void(int64_t, int64_t, int64_t)> callback) {
  if (llvm::is_contained(shape, 0))
    return;
  int64_t length = 1;
  size_t rank = shape.size();
  while (rank && (shape[rank - 1] == 1 || strides[rank - 1] == length))
    length *= shape[--rank];

  SmallVector<int64_t> position(rank, 0);
  for (int64_t dense = 0, strided = 0;; dense += length) {
    callback(dense, strided, length);
    size_t dim = rank;
    for (; dim && ++position[dim - 1] == shape[dim - 1]; --dim) {
      strided -= (shape[dim - 1] - 1) * strides[dim - 1];
      position[dim - 1] = 0;
    }
    if (!dim)
      return;
    strided += strides[dim - 1];
  }
}
