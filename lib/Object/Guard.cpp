// Keeps LLVM's fatal errors from ending the process.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Guard.h"

#include "armature/Object/Compile.h"
#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/raw_ostream.h"

#include <csetjmp>
#include <mutex>

namespace {
struct Guard {
  std::jmp_buf resume;
  std::string reason;
};
} // namespace

static thread_local Guard *innermost = nullptr;

void armature::abandonCompilation(const char *reason) {
  if (!innermost)
    return;
  // LLVM is built without exceptions, so there is no other way out.
  innermost->reason = reason;
  std::longjmp(innermost->resume, 1);
}

void armature::recoverFromFatalErrors() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    llvm::install_fatal_error_handler([](void *, const char *reason, bool) {
      abandonCompilation(reason);
      llvm::errs() << "LLVM ERROR: " << reason << "\n";
    });
  });
}

llvm::Error armature::catchFatalErrors(function_ref<void()> work) {
  const auto guard = std::make_unique<Guard>();
  Guard *const outer = std::exchange(innermost, guard.get());
  // LLVM's notes for a crash report lie in the frames that a jump would leave.
  const void *const notes = llvm::SavePrettyStackState();
  if (setjmp(guard->resume)) {
    llvm::RestorePrettyStackState(notes);
    innermost = outer;
    return llvm::createStringError(guard->reason);
  }
  work();
  innermost = outer;
  return llvm::Error::success();
}
