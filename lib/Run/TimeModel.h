// The two models that turn an executed trace into cycles.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_RUN_TIMEMODEL_H
#define ARMATURE_RUN_TIMEMODEL_H

#include "Image.h"

namespace armature::run {

/// What the QEMU plugin recorded of a call.
struct Trace {
  VectorLengths lengths;
  std::vector<ProfileBlock> blocks;
  /// Each block's instructions; none for the code that makes the call.
  std::vector<std::vector<Instruction>> code;
  std::vector<ProfileSample> samples;
  /// How many executions of its block each sample stands for.
  std::vector<float> weights;
  std::vector<ProfileAccess> accesses;
  uint64_t linesTouched = 0;
};

/// The cycles of all executions of a block, and how long they held each pipe.
struct BlockTime {
  double cycles = 0;
  std::vector<double> busy;
};

struct TraceTime {
  std::vector<std::string> pipeNames;
  std::vector<BlockTime> blocks;
};

/// Whether LLVM has a model that is fit to time the platform's code.
bool hasLLVMTimeModel(const Platform &platform);

/// Runs the trace through LLVM's machine code analyser.
TraceTime timeWithLLVM(const Platform &platform, const Trace &trace);

/// Runs an AArch64 trace, which must have its accesses, through a model of a
/// core, its caches and its SME unit that has the rates of the CPU's table.
TraceTime timeWithTable(const Platform &platform, const Trace &trace);

} // namespace armature::run

#endif // ARMATURE_RUN_TIMEMODEL_H
