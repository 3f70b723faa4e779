// How the values of a scalar block change from one lane to the next.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_KERNELS_SUPPORT_LANESTEPS_H
#define ARMATURE_LIB_KERNELS_SUPPORT_LANESTEPS_H

#include "armature/Kernels/VectorUnit.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "llvm/ADT/SmallBitVector.h"

namespace armature {

class LaneSteps {
public:
  LaneSteps(Block &body, const llvm::SmallBitVector &varying,
            std::optional<unsigned> vectorLoop);

  /// The constant by which `value` grows from lane to lane, if there is one.
  /// Such a value is computed for the first lane alone.
  std::optional<int64_t> get(Value value) const {
    return steps.lookup_or(value, 0);
  }
  bool isUniform(Value value) const { return get(value) == 0; }
  /// Whether `op` runs as it is, for the first lane.
  bool staysScalar(Operation *op) const { return !vectorOps.contains(op); }

private:
  std::optional<int64_t> deriveStep(Operation *op) const;

  DenseMap<Value, std::optional<int64_t>> steps;
  DenseSet<Operation *> vectorOps;
};

/// An index of a load that has no constant step, without its cast to `index`.
struct GatherIndex {
  explicit GatherIndex(Value index);
  Value value;
  bool isUnsigned = false;
};

/// Whether `op` is a cast that every user looks through with GatherIndex.
bool onlyIndexesLoads(Operation *op);

/// The width of the offsets with which `load` gathers, or 0 if its addresses
/// are evenly spaced.
unsigned getGatherOffsetBits(memref::LoadOp load, const LaneSteps &steps,
                             unsigned indexBits);

/// The type of the lanes that hold a scalar of `type`.
Type getLaneType(const VectorUnit &unit, Type type);

/// The type of the lanes that hold such scalars as memory does.
Type getStorageType(const VectorUnit &unit, Type type);

} // namespace armature

#endif // ARMATURE_LIB_KERNELS_SUPPORT_LANESTEPS_H
