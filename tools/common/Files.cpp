// Writes the tools' outputs.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Files.h"

#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/raw_ostream.h"

#include <csignal>
#include <filesystem>
#include <unistd.h>

using namespace armature;
namespace fs = llvm::sys::fs;
using Path = std::filesystem::path;

namespace {
/// Where a file's contents go: to a descriptor, in place, or by way of a draft.
struct Destination {
  std::optional<int> descriptor;
  bool isReplaced = false;
  std::string path, draft;
};
} // namespace

/// Follows links, even one whose target is yet to be made. A link to an open
/// descriptor, as `/dev/stdout` is, leads no further: the file behind it may be
/// a log that is being appended to.
static Destination findDestination(StringRef name) {
  if (name == "-")
    return {STDOUT_FILENO, false, "", ""};
  constexpr int mostLinks = 40;
  Path path = name.str();
  std::error_code error;
  for (int links = 0; links < mostLinks; ++links) {
    Path folder = std::filesystem::canonical(
        std::filesystem::absolute(path, error).parent_path(), error);
    if (int number; folder.filename() == "fd" &&
                    llvm::to_integer(path.filename().string(), number, 10)) {
      if (fs::equivalent(folder.string(), "/dev/fd"))
        return {number, false, "", ""};
      if (StringRef(folder.string()).starts_with("/proc/"))
        break;
    }
    Path target = std::filesystem::read_symlink(path, error);
    if (error) {
      bool isReplaced =
          !fs::exists(path.string()) || fs::is_regular_file(path.string());
      return {std::nullopt, isReplaced,
              folder.empty() ? path : folder / path.filename(), ""};
    }
    path = folder / target;
  }
  return {std::nullopt, false, path, ""};
}

static std::error_code writeAll(int descriptor, StringRef contents,
                                bool shouldClose) {
  llvm::raw_fd_ostream stream(descriptor, shouldClose, /*unbuffered=*/true);
  stream << contents;
  if (shouldClose && descriptor > STDERR_FILENO)
    stream.close();
  std::error_code error = stream.error();
  stream.clear_error();
  return error;
}

static std::error_code writeInPlace(const Destination &to, StringRef contents) {
  int descriptor = to.descriptor.value_or(-1);
  if (!to.descriptor)
    if (std::error_code error = fs::openFileForWrite(
            to.path, descriptor, fs::CD_OpenExisting, fs::OF_Append))
      return error;
  return writeAll(descriptor, contents, /*shouldClose=*/!to.descriptor);
}

/// LLVM's temporary files would not do: it replaces each '%' of their folder.
static std::error_code writeDraft(Destination &to, StringRef contents) {
  std::string draft = Path(to.path).replace_filename(
      ".armature-" + llvm::utohexstr(llvm::sys::Process::GetRandomNumber()));
  int descriptor = -1;
  if (std::error_code error =
          fs::openFileForWrite(draft, descriptor, fs::CD_CreateNew))
    return error;
  to.draft = draft;
  llvm::sys::RemoveFileOnSignal(draft);
  if (llvm::ErrorOr<fs::perms> old = fs::getPermissions(to.path))
    std::ignore = fs::setPermissions(descriptor, *old & fs::all_all);
  return writeAll(descriptor, contents, /*shouldClose=*/true);
}

/// Runs `work`, which must be quick, to its end.
static llvm::Error ignoringInterrupts(function_ref<llvm::Error()> work) {
  std::pair<int, struct sigaction> handlers[] = {
      {SIGHUP, {}}, {SIGINT, {}}, {SIGQUIT, {}}, {SIGTERM, {}}};
  struct sigaction ignore = {};
  ignore.sa_handler = SIG_IGN;
  for (auto &[number, handler] : handlers)
    sigaction(number, &ignore, &handler);
  llvm::Error error = work();
  for (auto &[number, handler] : handlers)
    sigaction(number, &handler, nullptr);
  return error;
}

llvm::Error tool::writeTogether(ArrayRef<File> files) {
  SmallVector<Destination> destinations;
  for (auto [name, contents] : files) {
    Destination to = findDestination(name);
    if (to.isReplaced && llvm::any_of(destinations, [&](const auto &other) {
          return other.path == to.path;
        }))
      return llvm::createStringError("two outputs to '" + name + "'");
    destinations.push_back(to);
  }
  llvm::scope_exit removeDrafts([&] {
    for (const Destination &to : destinations)
      if (!to.draft.empty()) {
        std::ignore = fs::remove(to.draft);
        llvm::sys::DontRemoveFileOnSignal(to.draft);
      }
  });

  auto forEach = [&](bool isReplaced, auto step) -> llvm::Error {
    for (auto [to, file] : llvm::zip_equal(destinations, files))
      if (to.isReplaced == isReplaced)
        if (std::error_code error = step(to, file.second))
          return llvm::createFileError(file.first, error);
    return llvm::Error::success();
  };
  if (llvm::Error error = forEach(/*isReplaced=*/true, writeDraft))
    return error;
  llvm::outs().flush();
  if (llvm::Error error = forEach(/*isReplaced=*/false, writeInPlace))
    return error;
  // Stopping between two renames would mix old and new.
  return ignoringInterrupts([&] {
    return forEach(/*isReplaced=*/true, [](const Destination &to, StringRef) {
      return fs::rename(to.draft, to.path);
    });
  });
}
