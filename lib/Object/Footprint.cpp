// Adds up the code generator's frame sizes along the call graph.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "Footprint.h"

#include "armature/Bufferize/Workspace.h"
#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/ConstantRange.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/IR/Instructions.h"

using namespace armature;

static uint64_t getMaxVScale(const llvm::Function &function) {
  // A function's frame may hold vectors of both modes.
  constexpr uint64_t architectural = 16;
  return function.hasFnAttribute("aarch64_pstate_sm_body")
             ? architectural
             : llvm::getVScaleRange(&function, 64)
                   .getUnsignedMax()
                   .getLimitedValue(architectural);
}

bool Footprint::wantsRemarksOf(StringRef pass) {
  return pass == "prologepilog" || pass == "stack-frame-layout";
}

void Footprint::record(const llvm::DiagnosticInfoOptimizationBase &remark) {
  uint64_t &frame = frames[remark.getFunction().getName()];
  for (const auto &argument : remark.getArgs()) {
    StringRef text = argument.Val;
    uint64_t bytes;
    if (argument.Key == "NumStackBytes" && !text.getAsInteger(10, bytes))
      frame += bytes;
    // That total leaves out scalable slots, which are padded to whole vectors.
    else if (argument.Key == "Size" && text.consume_front("vscale x ") &&
             !text.getAsInteger(10, bytes))
      frame += llvm::alignTo(bytes, 16) * getMaxVScale(remark.getFunction());
  }
}

static std::optional<uint64_t> getDynamicBytes(const llvm::AllocaInst &alloca) {
  if (alloca.isStaticAlloca())
    return 0;
  llvm::APInt count =
      llvm::computeConstantRange(alloca.getArraySize(), /*ForSigned=*/false)
          .getUnsignedMax();
  count = llvm::APIntOps::umin(
      count, llvm::computeKnownBits(alloca.getArraySize(),
                                    alloca.getDataLayout(), nullptr, &alloca)
                 .getMaxValue());
  if (count.getActiveBits() > 24)
    return std::nullopt;
  llvm::TypeSize element =
      alloca.getDataLayout().getTypeAllocSize(alloca.getAllocatedType());
  return count.getZExtValue() * element.getKnownMinValue() *
             (element.isScalable() ? getMaxVScale(*alloca.getFunction()) : 1) +
         alloca.getAlign().value();
}

Footprint::Usage Footprint::measure(const llvm::Function &function) {
  if (function.isDeclaration())
    return {0, llvm::is_contained<StringRef>(
                   {"malloc", "calloc", "aligned_alloc"}, function.getName())};
  if (function.hasFnAttribute(nullWorkspaceAttrName))
    return {0, false};
  // A function that is met again while it is being measured is recursive.
  if (auto [found, isNew] = measured.try_emplace(&function); !isNew)
    return found->second;
  auto frame = frames.find(function.getName());
  bool bounded = frame != frames.end(), heap = false;
  uint64_t own = bounded ? frame->second : 0, deepest = 0;
  const llvm::Align onEntry =
      function.getDataLayout().getStackAlignment().valueOrOne();
  llvm::Align alignment = onEntry;
  for (const llvm::Instruction &instruction : llvm::instructions(function)) {
    if (const auto *alloca = dyn_cast<llvm::AllocaInst>(&instruction)) {
      std::optional<uint64_t> bytes = getDynamicBytes(*alloca);
      bounded &= bytes.has_value();
      own += bytes.value_or(0);
      alignment = std::max(alignment, alloca->getAlign());
    } else if (const auto *call = dyn_cast<llvm::CallBase>(&instruction);
               call && !call->isInlineAsm()) {
      const auto *callee = dyn_cast<llvm::Function>(call->getCalledOperand());
      Usage usage = callee ? measure(*callee) : Usage();
      bounded &= usage.stack.has_value();
      deepest = std::max(deepest, usage.stack.value_or(0));
      heap |= usage.heap;
    }
  }
  // The frame's size leaves out the step by which the prologue aligns it.
  own += alignment.value() - onEntry.value();
  return measured[&function] = {
             bounded ? std::optional(own + deepest) : std::nullopt, heap};
}

void Footprint::describe(Entry &entry, const llvm::Module &module) {
  const llvm::Function *function = module.getFunction(
      entry.cInterfaceSymbol.empty() ? entry.symbol : entry.cInterfaceSymbol);
  if (!function)
    return;
  Usage usage = measure(*function);
  entry.stackBytes = usage.stack;
  entry.usesHeap = usage.heap;
  if (const llvm::Function *sized = module.getFunction(entry.sizedSymbol)) {
    Usage other = measure(*sized);
    if (usage.stack)
      entry.stackBytes = std::max(usage.stack, other.stack);
    entry.usesHeap = other.heap;
  }
  if (entry.instances && entry.stackBytes)
    for (StringRef symbol :
         {entry.instances->symbol, entry.instances->sizedSymbol})
      if (const llvm::Function *variant = module.getFunction(symbol))
        entry.stackBytes = std::max(entry.stackBytes, measure(*variant).stack);
}
