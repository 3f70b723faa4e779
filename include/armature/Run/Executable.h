// A compiled object, linked and ready to be called natively or under QEMU.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_EXECUTABLE_H
#define ARMATURE_RUN_EXECUTABLE_H

#include "armature/Run/Array.h"
#include "armature/Run/Profile.h"
#include "armature/Run/VectorLengths.h"

#include <memory>

namespace armature::run {

/// An argument that shares its memory with the others of the same group.
struct Overlap {
  size_t argument;
  unsigned group;
  /// From the start of the group's memory.
  int64_t byteOffset;
};

struct CallOptions {
  /// One of parseVectorLengths' results.
  VectorLengths lengths;
  bool profile = false;
  /// Call with the caller's data in ZA, and check that it survives.
  bool dormantZA = false;
  /// Leave gaps wherever a memref's layout is dynamic, in place of dense rows.
  bool spreadStrides = false;
  /// The least alignment of each buffer, in bytes: a power of two.
  uint64_t alignment = 1;
  /// These arguments must be dense, and hold equal bytes where they overlap.
  std::vector<Overlap> overlaps;
  /// CPU seconds, or 0 for a limit that grows with the size of code and data.
  unsigned timeoutSeconds = 0;
  /// Only find `Outcome::workspaceBytes`, and do not call the entry.
  bool onlySizesWorkspace = false;
};

struct Outcome {
  /// The arguments as the call left them.
  std::vector<Array> arguments;
  std::vector<Array> results;
  /// What the code wrote to standard output and standard error.
  std::string printed;
  std::optional<Profile> profile;
  /// What the entry needs for these arguments.
  uint64_t workspaceBytes = 0;
};

/// Says why an entry cannot be called from outside, if it cannot.
llvm::Error checkCallable(const Entry &entry);

/// The largest alignment that `module` assumes of a buffer.
uint64_t findAssumedAlignment(ModuleOp module);

/// The code runs in a process of its own, which serves one call after another.
/// Every call sees the object's globals in their initial state. One thread at a
/// time may use an executable.
class Executable {
public:
  /// Links `object` and the files in `extraInputs` with the C library.
  static llvm::Expected<std::unique_ptr<Executable>>
  create(const Target &target, StringRef object, ArrayRef<Entry> entries,
         ArrayRef<std::string> extraInputs = {});

  /// The same for an object that was compiled for this machine.
  static llvm::Expected<std::unique_ptr<Executable>>
  createForHost(StringRef object, ArrayRef<Entry> entries);

  ~Executable();

  /// A crash, a hang or a stray write comes back as an error that describes it.
  llvm::Expected<Outcome> call(StringRef name, ArrayRef<Array> arguments,
                               const CallOptions &options);

private:
  struct Impl;
  explicit Executable(std::unique_ptr<Impl> impl);
  std::unique_ptr<Impl> impl;
};

} // namespace armature::run

#endif // ARMATURE_RUN_EXECUTABLE_H
