// Writes the tools' outputs.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Files.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>

using namespace armature;

static std::error_code writeAll(llvm::raw_fd_ostream &stream,
                                StringRef contents) {
  stream << contents;
  stream.flush();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

llvm::Error tool::writeTogether(ArrayRef<File> files) {
  namespace fs = llvm::sys::fs;
  if (files.empty()) {
    // Only renames are left, and stopping between two would mix old and new.
    for (int interrupt : {SIGHUP, SIGINT, SIGQUIT, SIGTERM})
      std::signal(interrupt, SIG_IGN);
    return llvm::Error::success();
  }
  auto [path, contents] = files.front();
  if (path == "-" || (fs::exists(path) && !fs::is_regular_file(path))) {
    std::error_code error;
    llvm::raw_fd_ostream device(path, error);
    if (error || (error = writeAll(device, contents)))
      return llvm::createFileError(path, error);
    return writeTogether(files.drop_front());
  }

  SmallString<128> destination;
  if (fs::real_path(path, destination))
    destination = path;
  llvm::Expected<fs::TempFile> draft = fs::TempFile::create(
      llvm::sys::path::parent_path(destination) +
      (llvm::sys::path::has_parent_path(destination) ? "/" : "") +
      ".armature-%%%%%%");
  if (!draft)
    return llvm::createFileError(path, draft.takeError());
  llvm::raw_fd_ostream stream(draft->FD, /*shouldClose=*/false);
  std::error_code failed = writeAll(stream, contents);
  if (llvm::Error error = failed ? llvm::createFileError(path, failed)
                                 : writeTogether(files.drop_front()))
    return llvm::joinErrors(std::move(error), draft->discard());
  return draft->keep(destination);
}
