// The multiply-adds of SVE and NEON, and the rows of a register block.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_AARCH64_MULTIPLIER_H
#define ARMATURE_LIB_KERNELS_AARCH64_MULTIPLIER_H

#include "../Support/Shuffles.h"

#include "armature/Kernels/Cursor.h"
#include "armature/Kernels/MicroKernel.h"

namespace armature::aarch64 {

/// A *quad* is the 128 bits within which an indexed or matrix instruction
/// works.
constexpr int64_t quadBytes = 16;

struct MultiplyAddOperands {
  Value sum, lhs, rhs;
  /// The lane of each quad of `lhs` that all lanes use; or none, if each uses
  /// its own.
  std::optional<unsigned> lane;
  bool lhsUnsigned, rhsUnsigned;
};

/// A row of an instruction set's table. A *step* is the `kGroup` neighbours
/// along K that one instruction adds to a sum.
struct MultiplyAdd {
  enum Form {
    /// Each lane of sums takes a step of one column.
    Lanes,
    /// SMMLA, BFMMLA and their kin multiply two rows by two columns in each
    /// quad. A quad of an operand is a step of both its rows or columns. The
    /// four sums are column-major, unless only the left operand is unsigned.
    MMLA,
  };
  StringLiteral operand, sum;
  Form form;
  int64_t kGroup;
  /// What it needs, and what else if just one operand is unsigned.
  StringLiteral feature, mixedSignFeature;
  Value (*emit)(KernelBuilder &, const MultiplyAddOperands &);
  /// What that emits, and how many times.
  Task task = Task::VectorMultiply;
  int instructions = 1;
};

/// The best come first.
ArrayRef<MultiplyAdd> getSVEMultiplyAdds();
ArrayRef<MultiplyAdd> getNeonMultiplyAdds();

/// A row of a table, applied to one product.
class Multiplier {
public:
  /// The best instruction of `form` for the query's types, of SVE or of NEON.
  static std::optional<Multiplier> find(const KernelQuery &query,
                                        MultiplyAdd::Form form, bool isSVE);

  const VectorUnit &getUnit() const { return *unit; }
  bool isMMLA() const { return row->form == MultiplyAdd::MMLA; }
  int64_t getKGroup() const { return row->kGroup; }
  Work getWork(double multiplyAdds) const {
    return {{row->task, multiplyAdds * row->instructions}};
  }
  /// The cycles from one multiply-add to the next on the same sum.
  double getLatency() const;
  /// What a mask adds to an access of `count` of a vector's `lanes`, where
  /// `size` is the length that they end.
  Work getMaskWork(int64_t count, int64_t lanes, Index size) const;
  Type getElementType() const { return operand; }
  int64_t getElementBytes() const { return getByteSize(operand); }
  int64_t getQuadElements() const { return quadBytes / getElementBytes(); }
  int64_t getQuadSteps() const { return getQuadElements() / getKGroup(); }
  VectorType getSumType() const { return sums; }
  /// The lanes of a vector of sums: at the shortest vector length, and at the
  /// CPU's own.
  int64_t getLeastLanes() const { return sums.getNumElements(); }
  int64_t getExpectedLanes() const { return unit->getExpectedLanes(sums); }
  /// The operands that one instruction takes from one side.
  VectorType getOperandType() const;
  /// With MMLA, the bits for which a quad of sums stays in one row: one sum if
  /// it is column-major, or else two.
  unsigned getSumRunBits() const;

  Value multiplyAdd(KernelBuilder &b, Value sum, Value lhs, Value rhs,
                    std::optional<unsigned> lane = std::nullopt) const {
    return row->emit(b, {sum, lhs, rhs, lane, lhsUnsigned, rhsUnsigned});
  }

  /// A register with the quad at `from` in each of its quads. Only `count`
  /// elements are read, which is no more than `most`; the others up to `most`
  /// are zero.
  Value loadQuad(KernelBuilder &b, Pointer from, Index count,
                 int64_t most) const;
  /// Stores the first quad of a register.
  void storeQuad(KernelBuilder &b, Value quads, Pointer to) const;

private:
  Multiplier() = default;

  std::shared_ptr<VectorUnit> unit;
  const MultiplyAdd *row = nullptr;
  Type operand;
  VectorType sums;
  bool lhsUnsigned = false, rhsUnsigned = false;
};

/// `value` rounded down to a multiple of `unit`, a power of two.
Index alignDown(KernelBuilder &b, Index value, Index unit);

/// Calls `body` with each block of `rows`. If `rows` is known, the last block
/// has what is left. Otherwise that is cut into powers of two.
void forEachRowBlock(KernelBuilder &b, const Multiplier &multiplier, Index rows,
                     int64_t tallest,
                     function_ref<void(const RowBlock &)> body);
/// Adds up the `price` of the height of each of those blocks.
double sumOverRowBlocks(const Multiplier &multiplier, const Workload &block,
                        int64_t tallest, function_ref<double(int64_t)> price);

} // namespace armature::aarch64

#endif // ARMATURE_LIB_KERNELS_AARCH64_MULTIPLIER_H
