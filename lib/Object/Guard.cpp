// Keeps LLVM's fatal errors from ending the process.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Guard.h"

#include "llvm/Support/ErrorHandling.h"
#include "llvm/Support/raw_ostream.h"

#include <csetjmp>
#include <mutex>

namespace {
struct Guard {
  std::jmp_buf resume;
  std::string reason;
};
} // namespace

// LLVM has one handler for the process, which must not return.
static thread_local Guard *innermost = nullptr;

static void handleFatalError(void *, const char *reason, bool) {
  if (!innermost) {
    llvm::errs() << "LLVM ERROR: " << reason << "\n";
    return;
  }
  innermost->reason = reason;
  std::longjmp(innermost->resume, 1);
}

llvm::Error armature::catchFatalErrors(function_ref<void()> work) {
  static std::once_flag installed;
  std::call_once(installed,
                 [] { llvm::install_fatal_error_handler(handleFatalError); });
  const auto guard = std::make_unique<Guard>();
  Guard *const outer = std::exchange(innermost, guard.get());
  if (setjmp(guard->resume)) {
    innermost = outer;
    return llvm::createStringError(guard->reason);
  }
  work();
  innermost = outer;
  return llvm::Error::success();
}
