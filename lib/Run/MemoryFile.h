// A file that lives in memory, so that no run leaves anything on disk.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_MEMORYFILE_H
#define ARMATURE_RUN_MEMORYFILE_H

#include "armature/Namespace.h"
#include "llvm/Support/Error.h"

#include <string>
#include <utility>

namespace armature::run {

/// Owns a file descriptor.
class Descriptor {
public:
  explicit Descriptor(int number = -1) : number(number) {}
  Descriptor(Descriptor &&other) noexcept
      : number(std::exchange(other.number, -1)) {}
  Descriptor &operator=(Descriptor &&other) noexcept {
    std::swap(number, other.number);
    return *this;
  }
  ~Descriptor();

  int get() const { return number; }

private:
  int number;
};

class MemoryFile {
public:
  static llvm::Expected<MemoryFile> create(StringRef contents = "");

  /// A path by which child processes can open it.
  std::string getPath() const;
  std::string read() const;
  /// Reads the contents and empties the file.
  std::string take();

private:
  explicit MemoryFile(Descriptor descriptor)
      : descriptor(std::move(descriptor)) {}

  Descriptor descriptor;
};

/// Runs a program, found on PATH, and returns all that it printed. If it fails,
/// that is the error.
llvm::Expected<std::string> runTool(ArrayRef<std::string> command);

} // namespace armature::run

#endif // ARMATURE_RUN_MEMORYFILE_H
