// What follows from a schedule, and how attributes and remarks spell it.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Schedule.h"

#include "llvm/Support/FormatVariadic.h"

using namespace armature;

Route Schedule::getRoute(const Access &access) const {
  Index stride = access.strides[vectorLoop];
  if (stride.is(0))
    return Route::Uniform;
  if (stride.is(1))
    return Route::Contiguous;
  if (!blockLoop || !unit->getTraits().fastShuffles ||
      !access.strides[*blockLoop].is(1) || access.isAccumulator)
    return Route::Strided;
  // LD2 to LD4, and ST2 to ST4.
  if (stride.is(blockSize) && blockSize <= 4)
    return Route::Interleaved;
  return blockSize == shape.getNumElements() ? Route::Transposed
                                             : Route::Strided;
}

bool Schedule::takes(Route route) const {
  return llvm::any_of(nest->operands, [&](const Access &access) {
    return getRoute(access) == route;
  });
}

bool Schedule::overlapsLastStep(unsigned loop, int64_t step) const {
  int64_t size = nest->loops[loop].size.getConstantOr(0);
  if (size < step || size % step == 0 || !takes(Route::Transposed) ||
      nest->getOutputs().size() != 1)
    return false;
  // An input that is walked as the output is may be the output.
  const Access &output = nest->operands.back();
  return !output.isAccumulator &&
         llvm::none_of(nest->operands, [&](const Access &access) {
           return access.isRead && getRoute(access) == getRoute(output);
         });
}

bool Schedule::zipsRows() const {
  if (kernel != LoopKernel::MatrixTranspose)
    return false;
  const Access &target = nest->operands.back();
  Index rows = nest->loops[*blockLoop].size;
  // A zip of four needs as many elements in the shortest vector.
  return (rows.is(2) || (rows.is(4) && target.getBytes() <= 4)) &&
         target.strides[vectorLoop] == rows;
}

unsigned Schedule::countPointers(const Access &access, unsigned rows) const {
  // The reach of a load pair's immediate offset.
  constexpr int64_t nearBytes = 512;
  if (!access.base.address)
    return 0;
  if (rows == 1 || !stepsPointers() || !access.movesAlong(*blockLoop) ||
      getRoute(access) > Route::Strided)
    return 1;
  int64_t apart = access.strides[*blockLoop].getConstantOr(nearBytes);
  bool near = std::abs(apart) <= nearBytes / access.getBytes() / rows;
  return near && !shape.isScalable() ? 1 : rows;
}

unsigned Schedule::countLiveVectors() const {
  // Inputs count only where all of a trip's loads come before its first store.
  bool blocksParallel = blockLoop && !nest->loops[*blockLoop].isReduction;
  bool loadsWait =
      !blockLoop && !llvm::all_of(nest->getOutputs(), [](const Access &output) {
        return output.isAccumulator;
      });
  unsigned live = 0;
  for (const Access &access : nest->operands)
    if (access.movesAlong(vectorLoop) &&
        (access.isAccumulator || (access.isRead && loadsWait)))
      live += countRegisters(8 * access.getBytes()) *
              (blocksParallel ? blockSize : 1);
  // A quarter of the registers are left to the body.
  return llvm::bit_floor(
      std::max(3 * unit->getRegisterCount() / 4 / std::max(live, 1U), 1U));
}

ScheduleAttr Schedule::getAttr(std::optional<uint64_t> cycles) const {
  constexpr StringLiteral matrixKernels[] = {"", "sme-transpose", "sme-copy",
                                             "sme-sum"};
  auto name = StringAttr::get(shape.getContext(),
                              usesZA() ? matrixKernels[unsigned(kernel)].str()
                                       : unit->getTraits().name.lower());
  auto getDimension = [&](unsigned loop) {
    return nest->loops[loop].dimensions.front();
  };
  return ScheduleAttr::get(
      name.getContext(), name, getDimension(vectorLoop), shape.getNumElements(),
      strip.unroll, llvm::transformOptional(blockLoop, getDimension), blockSize,
      nest->joinedElements, nest->joinedRows, cycles);
}

bool Schedule::meets(ScheduleAttr request) const {
  auto agree = [](auto wanted, auto own) { return !wanted || wanted == own; };
  ScheduleAttr own = getAttr();
  return agree(request.getKernel(), own.getKernel()) &&
         agree(request.getAlong(), own.getAlong()) &&
         agree(request.getLanes(), own.getLanes()) &&
         agree(request.getUnroll(), own.getUnroll()) &&
         agree(request.getAcross(), own.getAcross()) &&
         agree(request.getRows(), own.getRows()) &&
         agree(request.getRun(), own.getRun()) &&
         agree(request.getJoin(), own.getJoin());
}

std::string Schedule::describe() const {
  if (kernel == LoopKernel::MatrixSum)
    return llvm::formatv("SME: sums of {0} in ZA, {1} x {2} groups a trip",
                         isAlongReduction() ? "rows" : "columns", blockSize,
                         strip.unroll);
  if (usesZA())
    return llvm::formatv("SME: {0}-byte elements, {1}",
                         nest->operands.back().getBytes(),
                         kernel == LoopKernel::MatrixCopy ? "whole rows"
                         : zipsRows() ? "zipped"
                                      : "transposed through ZA");
  std::string text = llvm::formatv(
      "{0}: {1}{2} lanes along a {3} loop, {4} x {5} vectors a trip",
      unit->getTraits().name, shape.isScalable() ? "vscale x " : "",
      shape.getNumElements(), isAlongReduction() ? "reduction" : "parallel",
      blockSize, strip.unroll);
  bool usesDots = llvm::any_of(reductions, [](auto &each) { return each.dot; });
  for (auto [holds, detail] :
       {std::pair(usesDots, ", with dot products"),
        {searchBody != nullptr, ", as a search in two passes"},
        {takes(Route::Strided), ", with strided accesses"},
        {takes(Route::Transposed), ", with transposed accesses"},
        {takes(Route::Interleaved), ", with interleaved accesses"},
        {nest->joinedElements > 1, ", with short runs as single elements"},
        {nest->joinedRows > 1, ", with short rows joined"}})
    if (holds)
      text += detail;
  return text;
}
