// Anonymous files, through Linux's memfd_create.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "MemoryFile.h"

#include "armature/Errors.h"
#include "llvm/Support/Errno.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Program.h"

#include <sys/mman.h>
#include <unistd.h>

using namespace armature;
using namespace armature::run;

Descriptor::~Descriptor() {
  if (number >= 0)
    close(number);
}

llvm::Expected<MemoryFile> MemoryFile::create(StringRef contents) {
  Descriptor descriptor(memfd_create("armature", MFD_CLOEXEC));
  if (descriptor.get() < 0)
    return makeError("cannot create a file in memory: {0}",
                     llvm::sys::StrError());
  llvm::raw_fd_ostream stream(descriptor.get(), /*shouldClose=*/false,
                              /*unbuffered=*/true);
  stream << contents;
  if (std::error_code error = stream.error()) {
    stream.clear_error();
    return makeError("cannot write a file in memory: {0}", error.message());
  }
  return MemoryFile(std::move(descriptor));
}

std::string MemoryFile::getPath() const {
  return llvm::formatv("/proc/{0}/fd/{1}", getpid(), descriptor.get());
}

std::string MemoryFile::read() const {
  auto buffer = llvm::MemoryBuffer::getFile(getPath());
  return buffer ? (*buffer)->getBuffer().str() : "";
}

std::string MemoryFile::take() {
  std::string contents = read();
  std::ignore = ftruncate(descriptor.get(), 0);
  return contents;
}

llvm::Expected<std::string> run::runTool(ArrayRef<std::string> command) {
  llvm::ErrorOr<std::string> program = llvm::sys::findProgramByName(command[0]);
  if (!program)
    return makeError("{0} is not on PATH", command[0]);
  llvm::Expected<MemoryFile> output = MemoryFile::create();
  if (!output)
    return output.takeError();
  std::string path = output->getPath(), failure;
  SmallVector<StringRef> arguments(command.begin(), command.end());
  if (llvm::sys::ExecuteAndWait(*program, arguments, std::nullopt,
                                {StringRef(), path, path}, 0, 0, &failure))
    return llvm::createStringError(StringRef(output->read() + failure).trim());
  return output->read();
}
