// Draws the status line.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Progress.h"

#include "mlir/Pass/Pass.h"
#include "llvm/Support/Process.h"

using namespace armature;
using namespace armature::tool;

Progress::Progress(MLIRContext *context, const Twine &step)
    : context(context), step(step.str()) {
  if (!llvm::sys::Process::StandardErrIsDisplayed())
    return;
  beforeDiagnostics.emplace(context, [this](Diagnostic &) {
    std::lock_guard lock(mutex);
    clearLine();
    return failure();
  });
  context->registerActionHandler(
      [this](function_ref<void()> perform, const tracing::Action &action) {
        const auto *running = dyn_cast<PassExecutionAction>(&action);
        if (!running)
          return perform();
        auto exchange = [&](StringRef name) {
          std::lock_guard lock(mutex);
          return std::exchange(pass, name);
        };
        StringRef outer = exchange(running->getPass().getArgument());
        perform();
        exchange(outer);
      });
  ticker = std::thread([this] { tick(); });
}

Progress::~Progress() {
  if (!ticker.joinable())
    return;
  context->registerActionHandler(nullptr);
  {
    std::lock_guard lock(mutex);
    isDone = true;
    clearLine();
  }
  stopping.notify_one();
  ticker.join();
}

void Progress::clearLine() {
  if (std::exchange(isShown, false))
    llvm::errs() << "\r\x1b[K";
}

void Progress::tick() {
  std::unique_lock lock(mutex);
  for (int seconds = 1; !stopping.wait_for(lock, std::chrono::seconds(1),
                                           [&] { return isDone; });
       ++seconds) {
    std::string line = std::to_string(seconds) + " s: " + step +
                       (pass.empty() ? "" : " (" + pass.str() + ")");
    clearLine();
    // A line that wraps could not be cleared.
    unsigned columns = llvm::sys::Process::StandardErrColumns();
    llvm::errs() << StringRef(line).take_front((columns ? columns : 80) - 1);
    isShown = true;
  }
}
