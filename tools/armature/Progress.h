// A status line for steps that take long.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_TOOLS_ARMATURE_PROGRESS_H
#define ARMATURE_TOOLS_ARMATURE_PROGRESS_H

#include "armature/Namespace.h"
#include "mlir/IR/Diagnostics.h"

#include <condition_variable>
#include <mutex>
#include <thread>

namespace armature::tool {

/// While it lives, and after its first second, shows the step, the current pass
/// and the time on standard error. It does nothing unless that is a terminal.
class Progress {
public:
  Progress(MLIRContext *context, const Twine &step);
  ~Progress();

private:
  void tick();
  void clearLine();

  MLIRContext *context;
  std::string step;
  std::optional<ScopedDiagnosticHandler> beforeDiagnostics;
  std::thread ticker;

  std::mutex mutex;
  std::condition_variable stopping;
  StringRef pass;
  bool isShown = false;
  bool isDone = false;
};

} // namespace armature::tool

#endif // ARMATURE_TOOLS_ARMATURE_PROGRESS_H
