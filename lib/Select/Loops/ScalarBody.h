// A private copy of a linalg op's body, in the form that the driver wants.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_LIB_SELECT_LOOPS_SCALARBODY_H
#define ARMATURE_LIB_SELECT_LOOPS_SCALARBODY_H

#include "../../Kernels/Support/Reduction.h"
#include "LoopNest.h"

#include "armature/Kernels/BodyVectorizer.h"

namespace armature {

/// The copy takes and yields elements as memory holds them: `i1` as a byte and
/// `index` as an integer. Only a long sum of 16-bit floats runs in f32 instead.
/// The copy may be rewritten at will.
class ScalarBody {
public:
  ScalarBody(linalg::LinalgOp op, const VectorUnit &unit);
  /// For scalar loops, which take `i1` and `index` as they are.
  ScalarBody(linalg::LinalgOp op, bool strictFp);
  ScalarBody clone() const { return ScalarBody(copy.get()->clone()); }

  linalg::LinalgOp getOp() const { return cast<linalg::LinalgOp>(copy.get()); }
  Block &getBlock() const { return *getOp().getBlock(); }
  Operation *getYield() const { return getBlock().getTerminator(); }
  /// The argument that holds the old value of an output.
  BlockArgument getOldValue(unsigned output) const {
    return getBlock().getArgument(getOp().getNumDpsInputs() + output);
  }
  /// The values of the body that are computed from `value`, itself included.
  DenseSet<Value> getDependents(Value value) const;

  void eraseDeadOps();
  /// Computes in narrower integers, if that fits more lanes in a register.
  void narrow(const VectorUnit &unit);

private:
  explicit ScalarBody(Operation *copy) : copy(copy) {}
  void loadIrregularInputs();
  void flatten();
  void widenSums();
  void useStorageTypes(const VectorUnit &unit);
  void simplifySelects();

  OwningOpRef<Operation *> copy;
};

/// A body that yields each accumulator's term in place of its new value: `x *
/// y` for `old + x * y`.
struct ReducedBody {
  ScalarBody body;
  SmallVector<Reduction> reductions;
};

/// Splits `body` into terms and reductions, if all its accumulators allow that.
std::optional<ReducedBody> findReductions(const ScalarBody &body,
                                          const LoopNest &nest,
                                          const VectorUnit &unit);

/// If `body` is a search such as argmax, a body that yields its key alone, with
/// the reduction that finds the best. Its output is the one that holds the key.
std::optional<ReducedBody> findSearchKey(const ScalarBody &body,
                                         const LoopNest &nest,
                                         const VectorUnit &unit);

} // namespace armature

#endif // ARMATURE_LIB_SELECT_LOOPS_SCALARBODY_H
