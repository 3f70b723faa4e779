// Multiplying into ZA's vector groups, for the SME2 kernels of few rows.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "VectorGroups.h"

#include "armature/Dialect/SME/IR/SME.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "llvm/Support/FormatVariadic.h"

using namespace armature;
using namespace armature::sme;

void sme::multiplyIntoGroup(KernelBuilder &b, const MatrixUnit &unit,
                            const Product &block, Index slice, ValueRange rhs,
                            ValueRange lhs, std::optional<unsigned> lane) {
  Value number = b.get(slice);
  IntegerAttr index =
      lane ? b.getI32IntegerAttr(static_cast<int32_t>(*lane)) : nullptr;
  if (unit.group == 1)
    FmlaOp::create(b, unit.array, number, rhs, lhs, index);
  else
    DotOp::create(b, unit.array, number, rhs, lhs, block.accumulator, index,
                  block.rhs->isUnsigned, block.lhs.isUnsigned);
}

/// Passes `vectors` through empty assembly, in registers that are `stride`
/// apart. LLVM 22 does not track which parts of a tuple are live, so on its own
/// it copies nearly every vector from one tuple to the other.
static Values pin(KernelBuilder &b, ValueRange vectors, unsigned first,
                  unsigned stride) {
  SmallVector<std::string> constraints;
  for (unsigned i = 0; i < vectors.size(); ++i)
    constraints.push_back(llvm::formatv("={{z{0}}", first + i * stride));
  for (unsigned i = 0; i < vectors.size(); ++i)
    constraints.push_back(std::to_string(i));
  Type tuple = LLVM::LLVMStructType::getLiteral(
      b.getContext(), llvm::to_vector(vectors.getTypes()));
  Value pinned = LLVM::InlineAsmOp::create(
                     b, tuple, vectors, "", llvm::join(constraints, ","),
                     /*has_side_effects=*/true, /*is_align_stack=*/false,
                     LLVM::TailCallKind::None, nullptr, nullptr)
                     .getRes();
  Values parts;
  for (int64_t i : llvm::seq<int64_t>(vectors.size()))
    parts.push_back(LLVM::ExtractValueOp::create(b, pinned, i));
  return parts;
}

SmallVector<Values, groupSize> sme::loadAcross(KernelBuilder &b,
                                               const MatrixUnit &unit,
                                               ArrayRef<Pointer> lines,
                                               ArrayRef<GroupMask> masks,
                                               unsigned used, bool secondPair) {
  constexpr unsigned stride = 4;
  unsigned first = 16 + 2 * secondPair;
  SmallVector<Values, groupSize> across(used);
  for (auto [i, line, mask] : llvm::enumerate(lines, masks)) {
    Values loaded = unit.load(b, line, mask);
    if (used > 1)
      loaded = pin(b, loaded, first + i, stride);
    for (auto [group, vector] : llvm::zip(across, loaded))
      group.push_back(vector);
  }
  if (used > 1)
    for (auto [i, group] : llvm::enumerate(across))
      group = pin(b, group, first + i * stride, 1);
  return across;
}
