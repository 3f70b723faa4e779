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
  IntegerAttr index =
      lane ? b.getI32IntegerAttr(static_cast<int32_t>(*lane)) : nullptr;
  if (unit.kGroup == 1)
    return unit.addToGroup(b, slice, rhs, lhs, index);
  DotOp::create(b, unit.array, b.get(slice), rhs, lhs, block.accumulator, index,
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

SmallVector<Values, groupSize> sme::regroup(KernelBuilder &b,
                                            ArrayRef<Values> loads,
                                            unsigned used, bool pins) {
  constexpr unsigned first = 16, stride = 4;
  pins &= used > 1;
  SmallVector<Values, groupSize> result(used);
  for (auto [i, loaded] : llvm::enumerate(loads))
    for (auto [group, vector] :
         llvm::zip(result, pins ? pin(b, loaded, first + i, stride) : loaded))
      group.push_back(vector);
  if (pins)
    for (auto [i, group] : llvm::enumerate(result))
      group = pin(b, group, first + i * stride, 1);
  return result;
}
