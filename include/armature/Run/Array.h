// The data that goes into a run and comes out of it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_ARRAY_H
#define ARMATURE_RUN_ARRAY_H

#include "armature/Namespace.h"
#include "armature/Object/Entry.h"
#include "llvm/Support/Error.h"

#include <string>

namespace armature::run {

ElementType getIntegerElement(unsigned bits, bool isSigned = true);
ElementType getFloatElement(unsigned bits);
ElementType getBFloatElement();
/// `bits` counts both parts.
ElementType getComplexElement(unsigned bits);

/// A dense, row-major, little-endian array. A scalar has an empty shape.
struct Array {
  ElementType element;
  SmallVector<int64_t> shape;
  std::string data;

  /// Returns zeros, or an error if they would not fit in memory.
  static llvm::Expected<Array> create(const ElementType &element,
                                      ArrayRef<int64_t> shape);

  bool holdsIntegers() const;
  /// The number of elements.
  int64_t size() const { return data.size() / element.bytes; }
  /// The number of values that the accessors reach: two per complex element.
  int64_t countValues() const;

  int64_t getInteger(int64_t index) const;
  void setInteger(int64_t index, int64_t value);
  double getFloat(int64_t index) const;
  void setFloat(int64_t index, double value);

  /// Such as "3x4xf32".
  std::string formatType() const;
  /// The shortest text that reads back as the element.
  std::string formatElement(int64_t index) const;
};

/// Parses a number as a scalar of the given type.
llvm::Expected<Array> parseScalar(StringRef text, const ElementType &element);

/// Checks that an array can be passed as `parameter`, and gives it the
/// parameter's element type. Only `index` values change their width.
llvm::Expected<Array> conform(Array array, const Parameter &parameter);

/// Visits a strided layout in row-major order, one run of adjacent elements at
/// a time. The callback gets the run's place in the dense array, its place in
/// the layout, and its length, all in elements.
void forEachRun(ArrayRef<int64_t> shape, ArrayRef<int64_t> strides,
                function_ref<void(int64_t, int64_t, int64_t)> callback);

} // namespace armature::run

#endif // ARMATURE_RUN_ARRAY_H
