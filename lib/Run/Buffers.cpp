// Places arrays in the guest's memory, and reads them back.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Buffers.h"

#include "armature/Errors.h"

#include <cstring>

using namespace armature;
using namespace armature::run;

static constexpr uint64_t canaryBytes = 256;
/// The least distance between two buffers, on any platform.
static constexpr uint64_t guardBytes = uint64_t(128) << 10;
static constexpr char poison = static_cast<char>(PoisonByte);

View View::getDense(ArrayRef<int64_t> shape) {
  Parameter unconstrained;
  unconstrained.strides.assign(shape.size(), Parameter::dynamic);
  return get(unconstrained, shape, /*spread=*/false);
}

View View::get(const Parameter &parameter, ArrayRef<int64_t> shape,
               bool spread) {
  View view{0, parameter.offset, SmallVector<int64_t>(shape),
            SmallVector<int64_t>(ArrayRef(parameter.strides))};
  if (view.offset == Parameter::dynamic)
    view.offset = spread ? 3 : 0;
  // The identity layout has dynamic strides too, but no freedom in them.
  spread &= StringRef(parameter.type).contains("strided<");

  // A dynamic stride steps over the static ones, and those to its right.
  int64_t extent = 1;
  bool identity = !StringRef(parameter.type).contains("strided<");
  for (auto [size, stride] : llvm::zip_equal(shape, view.strides))
    if (stride != Parameter::dynamic && size > 0)
      extent += (size - 1) * std::abs(stride);
  for (size_t dim = shape.size(); dim--;) {
    if (view.strides[dim] != Parameter::dynamic)
      continue;
    if (identity && dim + 1 < shape.size())
      extent = view.strides[dim + 1] * shape[dim + 1];
    view.strides[dim] = extent + spread;
    extent = view.strides[dim] * std::max<int64_t>(shape[dim], 1);
  }
  return view;
}

View View::fromDescriptor(ArrayRef<int64_t> fields) {
  size_t rank = (fields.size() - 3) / 2;
  return {static_cast<uint64_t>(fields[1]), fields[2],
          SmallVector<int64_t>(fields.slice(3, rank)),
          SmallVector<int64_t>(fields.take_back(rank))};
}

SmallVector<int64_t> View::getDescriptor() const {
  SmallVector<int64_t> fields(2, static_cast<int64_t>(base));
  fields.push_back(offset);
  fields.append(shape);
  fields.append(strides);
  return fields;
}

/// The half-open range of elements that a view reaches, from its base.
static std::pair<int64_t, int64_t> getReach(const View &view) {
  if (llvm::is_contained(view.shape, 0))
    return {view.offset, view.offset};
  int64_t low = view.offset, high = view.offset + 1;
  for (auto [size, stride] : llvm::zip_equal(view.shape, view.strides))
    (stride < 0 ? low : high) += (size - 1) * stride;
  return {low, high};
}

/// Like forEachRun, but in bytes, and from the first byte that the view
/// reaches.
static void
forEachByteRun(const View &view, int64_t width,
               function_ref<void(int64_t, int64_t, int64_t)> callback) {
  int64_t origin = view.offset - getReach(view).first;
  forEachRun(view.shape, view.strides,
             [&](int64_t dense, int64_t strided, int64_t length) {
               callback(dense * width, (origin + strided) * width,
                        length * width);
             });
}

llvm::Expected<View> Buffers::add(const Twine &name, const ElementType &element,
                                  View view, uint64_t alignment,
                                  const Array *contents) {
  int64_t width = element.bytes;
  auto [low, high] = getReach(view);
  uint64_t beforeBase = canaryBytes + std::max<int64_t>(-low, 0) * width;
  uint64_t afterBase =
      llvm::alignTo(std::max<int64_t>(high, 0) * width, alignment);
  llvm::Expected<uint64_t> begin = guest.allocate(beforeBase + afterBase);
  if (!begin)
    return begin.takeError();
  view.base = *begin + beforeBase;
  const Buffer &buffer = buffers.emplace_back(
      Buffer{name.str(), view, element.bytes, *begin, view.base + afterBase,
             view.base + low * width, view.base + high * width});

  if (contents) {
    std::string bytes(buffer.endByte - buffer.firstByte, poison);
    forEachByteRun(view, width, [&](int64_t from, int64_t to, int64_t count) {
      std::memcpy(&bytes[to], &contents->data[from], count);
    });
    guest.write(buffer.firstByte, bytes);
  }
  return view;
}

llvm::Expected<Array> Buffers::read(const View &view,
                                    const ElementType &element) {
  llvm::Expected<Array> array = Array::create(element, view.shape);
  if (!array || array->data.empty())
    return array;
  int64_t width = element.bytes;
  auto [low, high] = getReach(view);
  if (static_cast<uint64_t>(high - low) >> 36)
    return makeError("returned a memref whose strides are garbage");
  llvm::Expected<std::string> bytes =
      guest.read(view.base + low * width, (high - low) * width);
  if (!bytes)
    return bytes.takeError();
  forEachByteRun(view, width, [&](int64_t to, int64_t from, int64_t count) {
    std::memcpy(&array->data[to], &(*bytes)[from], count);
  });
  if (array->holdsIntegers() && element.bits != 8 * element.bytes)
    for (int64_t i = 0; i < array->size(); ++i)
      array->setInteger(i, array->getInteger(i));
  return array;
}

llvm::Error Buffers::checkPoison() {
  for (const Buffer &buffer : buffers) {
    uint64_t filled = buffer.elementBytes;
    for (int64_t size : buffer.view.shape)
      filled *= size;
    bool dense = filled == buffer.end - buffer.firstByte;
    llvm::Expected<std::string> bytes = guest.read(
        buffer.begin, (dense ? buffer.firstByte : buffer.end) - buffer.begin);
    if (!bytes)
      return bytes.takeError();
    if (!dense)
      forEachByteRun(buffer.view, buffer.elementBytes,
                     [&](int64_t, int64_t at, int64_t count) {
                       std::memset(
                           &(*bytes)[buffer.firstByte - buffer.begin + at],
                           poison, count);
                     });
    if (size_t at = bytes->find_first_not_of(poison); at != std::string::npos)
      return makeError("wrote to memory {0}", describe(buffer.begin + at));
  }
  return llvm::Error::success();
}

std::string Buffers::describe(uint64_t address) const {
  for (const Buffer &buffer : buffers) {
    if (address + guardBytes < buffer.begin ||
        address >= buffer.end + guardBytes)
      continue;
    if (address < buffer.firstByte)
      return llvm::formatv("{0} bytes before the start of {1}",
                           buffer.firstByte - address, buffer.name);
    if (address == buffer.endByte)
      return "just past the end of " + buffer.name;
    if (address > buffer.endByte)
      return llvm::formatv("{0} bytes past the end of {1}",
                           address - buffer.endByte, buffer.name);
    return llvm::formatv("between the elements of {0}, at byte {1}",
                         buffer.name, address - buffer.firstByte);
  }
  return llvm::formatv("at address {0:x}, which is in no buffer", address);
}
