// Reads and writes .npy files, as numpy.lib.format describes them.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Run/Npy.h"

#include "armature/Errors.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/EndianStream.h"

#include <algorithm>
#include <cstring>

using namespace armature;
using namespace armature::run;
using Kind = ElementType::Kind;

static constexpr StringLiteral magic = "\x93NUMPY";
/// NumPy's own limit.
static constexpr size_t maxRank = 64;

std::string run::getNumPyType(const ElementType &element) {
  char code = element.kind == Kind::Signed    ? 'i'
              : element.kind == Kind::Complex ? 'c'
              : element.name == "bf16"        ? 'V'
              : element.kind == Kind::Float   ? 'f'
              : element.bits == 1             ? 'b'
                                              : 'u';
  return llvm::formatv("{0}{1}{2}", element.bytes == 1 ? '|' : '<', code,
                       element.bytes);
}

llvm::Expected<ElementType> run::parseNumPyType(StringRef type) {
  SmallVector<ElementType> known = {getIntegerElement(1), getBFloatElement(),
                                    getComplexElement(64),
                                    getComplexElement(128)};
  for (unsigned bits : {8, 16, 32, 64})
    known.append({getIntegerElement(bits), getIntegerElement(bits, false)});
  for (unsigned bits : {16, 32, 64})
    known.push_back(getFloatElement(bits));
  for (const ElementType &element : known)
    if (type.ltrim("<>|=") == getNumPyType(element).substr(1))
      return element;
  return makeError("NumPy type '{0}' is not supported; use bool, an integer, a "
                   "float of 16 to 64 bits, or a complex type",
                   type);
}

namespace {
/// The header is a Python dictionary with these three keys.
struct Header {
  StringRef type;
  std::optional<bool> fortranOrder;
  std::optional<SmallVector<int64_t>> shape;
};

class HeaderParser {
public:
  explicit HeaderParser(StringRef text) : rest(text) {}

  llvm::Expected<Header> parse() {
    Header header;
    bool valid = consume("{");
    while (valid && !consume("}")) {
      StringRef key = parseString();
      valid = consume(":");
      if (key == "descr" && consume("["))
        return makeError("structured arrays are not supported");
      if (key == "descr")
        header.type = parseString();
      else if (key == "fortran_order")
        header.fortranOrder = parseBool();
      else if (key == "shape")
        header.shape = parseShape();
      else
        valid = false;
      consume(",");
    }
    if (!valid || header.type.empty() || !header.fortranOrder || !header.shape)
      return makeError("the .npy header is malformed");
    return header;
  }

private:
  bool consume(StringRef token) {
    rest = rest.ltrim();
    return rest.consume_front(token);
  }

  StringRef parseString() {
    StringRef text;
    if (consume("'"))
      std::tie(text, rest) = rest.split('\'');
    else if (consume("\""))
      std::tie(text, rest) = rest.split('"');
    return text;
  }

  std::optional<bool> parseBool() {
    if (consume("True"))
      return true;
    return consume("False") ? std::optional(false) : std::nullopt;
  }

  std::optional<SmallVector<int64_t>> parseShape() {
    if (!consume("("))
      return std::nullopt;
    SmallVector<int64_t> shape;
    while (!consume(")")) {
      int64_t size = 0;
      if (rest.consumeInteger(10, size) || size < 0 || shape.size() == maxRank)
        return std::nullopt;
      shape.push_back(size);
      consume("L"); // As Python 2 wrote long integers.
      consume(",");
    }
    return shape;
  }

  StringRef rest;
};
} // namespace

static llvm::Expected<StringRef> takeHeader(StringRef &bytes) {
  if (bytes.starts_with("PK"))
    return makeError("this is a zip archive, such as an .npz file; save the "
                     "array with numpy.save");
  if (!bytes.consume_front(magic))
    return makeError(
        "this is not an .npy file; save the array with numpy.save");
  constexpr size_t longestPrefix = 6;
  if (bytes.size() < longestPrefix)
    return makeError("the file ends inside its header");
  unsigned version = bytes.bytes_begin()[0];
  if (version < 1 || version > 3)
    return makeError("version {0} of the .npy format is not supported",
                     version);
  size_t length = version == 1
                      ? llvm::support::endian::read16le(bytes.data() + 2)
                      : llvm::support::endian::read32le(bytes.data() + 2);
  bytes = bytes.drop_front(version == 1 ? 4 : longestPrefix);
  if (bytes.size() < length)
    return makeError("the file ends inside its header");
  StringRef header = bytes.take_front(length);
  bytes = bytes.drop_front(length);
  return header;
}

llvm::Expected<Array> run::parseNpy(StringRef bytes) {
  llvm::Expected<StringRef> text = takeHeader(bytes);
  if (!text)
    return text.takeError();
  llvm::Expected<Header> header = HeaderParser(*text).parse();
  if (!header)
    return header.takeError();
  llvm::Expected<ElementType> element = parseNumPyType(header->type);
  if (!element)
    return element.takeError();

  SmallVector<int64_t> shape = header->shape.value_or(SmallVector<int64_t>());
  SmallVector<int64_t> strides(shape.size());
  uint64_t count = 1;
  for (size_t i = 0; i < shape.size(); ++i) {
    size_t dim = header->fortranOrder == true ? i : shape.size() - 1 - i;
    strides[dim] = count;
    count = llvm::SaturatingMultiply<uint64_t>(count, shape[dim]);
  }
  size_t width = element->bytes;
  uint64_t needed = llvm::SaturatingMultiply<uint64_t>(count, width);
  if (bytes.size() != needed)
    return makeError(
        "the header describes {0} bytes of data, but {1} follow it", needed,
        bytes.size());

  llvm::Expected<Array> array = Array::create(*element, shape);
  if (!array)
    return array;
  char *data = array->data.data();
  forEachRun(shape, strides, [&](int64_t to, int64_t from, int64_t length) {
    std::memcpy(data + to * width, bytes.data() + from * width, length * width);
  });
  if (header->type.starts_with(">")) {
    size_t valueBytes = element->kind == Kind::Complex ? width / 2 : width;
    for (size_t at = 0; at < needed; at += valueBytes)
      std::reverse(data + at, data + at + valueBytes);
  }
  return array;
}

void run::printNpy(raw_ostream &stream, const Array &array) {
  std::string header = "{'descr': '" + getNumPyType(array.element) +
                       "', 'fortran_order': False, 'shape': (";
  for (int64_t size : array.shape)
    header += std::to_string(size) + ",";
  header += ")}";
  // The data starts at a multiple of 64, after a newline.
  size_t prefix = magic.size() + 4;
  header.resize(llvm::alignTo(prefix + header.size() + 1, 64) - prefix, ' ');
  header.back() = '\n';

  stream << magic << '\1' << '\0';
  llvm::support::endian::write<uint16_t>(stream, header.size(),
                                         llvm::endianness::little);
  stream << header << array.data;
}
