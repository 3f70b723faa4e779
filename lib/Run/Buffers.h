// The guarded memory of one call, and arrays laid out in it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_BUFFERS_H
#define ARMATURE_RUN_BUFFERS_H

#include "Guest.h"
#include "armature/Run/Array.h"

namespace armature::run {

/// Where an array's elements lie in the guest, as in a memref's descriptor.
struct View {
  uint64_t base = 0;
  int64_t offset = 0;
  SmallVector<int64_t> shape;
  SmallVector<int64_t> strides;

  static View getDense(ArrayRef<int64_t> shape);
  /// A view of `parameter`'s layout. `spread` leaves gaps where that is
  /// dynamic.
  static View get(const Parameter &parameter, ArrayRef<int64_t> shape,
                  bool spread);
  static View fromDescriptor(ArrayRef<int64_t> fields);
  SmallVector<int64_t> getDescriptor() const;
};

/// Each buffer ends at a guard page, and has poison in front and in its gaps.
class Buffers {
public:
  explicit Buffers(Guest &guest) : guest(guest) {}
  Buffers(const Buffers &) = delete;
  ~Buffers() { guest.release(); }

  /// Allocates a buffer, sets the view's base, and copies `contents` to it, if
  /// there are any. `name` is for messages.
  llvm::Expected<View> add(const Twine &name, const ElementType &element,
                           View view, uint64_t alignment,
                           const Array *contents = nullptr);

  /// Copies `contents` to a place in a buffer.
  void write(uint64_t address, const Array &contents) {
    guest.write(address, contents.data);
  }

  /// Reads any memory of the guest.
  llvm::Expected<Array> read(const View &view, const ElementType &element);

  /// Reports a write to the poison in or around a buffer.
  llvm::Error checkPoison();

  /// Such as "4 bytes past the end of argument 1".
  std::string describe(uint64_t address) const;

private:
  struct Buffer {
    std::string name;
    View view;
    unsigned elementBytes;
    /// The allocation, and within it the elements.
    uint64_t begin, end, firstByte, endByte;
  };

  Guest &guest;
  std::vector<Buffer> buffers;
};

} // namespace armature::run

#endif // ARMATURE_RUN_BUFFERS_H
