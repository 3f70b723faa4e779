// What a function's attributes say of streaming mode, ZA and ZT0.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_SME_IR_FUNCTIONSTATE_H
#define ARMATURE_DIALECT_SME_IR_FUNCTIONSTATE_H

#include "armature/Namespace.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace armature::sme {

enum class Mode { NonStreaming, Streaming, Compatible };

/// How a function comes by ZA or ZT0, in the ACLE's terms. `In` and `Preserves`
/// return with it unchanged; `Out` and `Preserves` ignore what it held.
enum class Sharing { None, New, In, Out, InOut, Preserves };

inline bool isShared(Sharing sharing) {
  return sharing != Sharing::None && sharing != Sharing::New;
}
inline bool readsIncoming(Sharing sharing) {
  return sharing == Sharing::In || sharing == Sharing::InOut;
}
inline bool returnsUnchanged(Sharing sharing) {
  return sharing == Sharing::In || sharing == Sharing::Preserves;
}

/// Replaces the attributes of new ZA and ZT0 once their ABI has been expanded.
constexpr StringLiteral expandedZAAttrName = "sme.expanded_za";
constexpr StringLiteral expandedZT0AttrName = "sme.expanded_zt0";

/// Marks a handle that tile allocation made in a function that returns ZA
/// unchanged. Allocation restores whatever is written through it.
constexpr StringLiteral borrowedAttrName = "sme.borrowed";

struct FunctionState {
  /// The mode in which the function is entered and left.
  Mode interface = Mode::NonStreaming;
  bool locallyStreaming = false;
  Sharing za = Sharing::None;
  Sharing zt0 = Sharing::None;
  /// The function works whatever the state of ZA, and leaves it as it was.
  bool agnostic = false;
  /// The body holds the ABI's steps for its new state.
  bool expanded = false;

  Mode getBodyMode() const {
    return locallyStreaming ? Mode::Streaming : interface;
  }
  bool statesMode() const { return getBodyMode() != Mode::NonStreaming; }
  bool hasStorage() const {
    return za != Sharing::None || zt0 != Sharing::None;
  }
  /// Whether ZA is on and active on entry.
  bool sharesStorage() const { return isShared(za) || isShared(zt0); }
  /// Whether ZA must be off or dormant on entry.
  bool hasPrivateZA() const { return !sharesStorage() && !agnostic; }
  /// The part of this that callers see.
  FunctionState getInterface() const;
};

/// Reads `arm_streaming`, `arm_new_za`, `arm_in_zt0`, `arm_agnostic_za` and
/// their kin, also with an `llvm.` prefix, and LLVM's names for them among the
/// `passthrough` strings.
FunctionState getFunctionState(Operation *function);

/// Fails, with an error, if the function's attributes contradict each other.
LogicalResult verifyFunctionState(Operation *function);

/// Replaces whatever `function` says with `state`, as `arm_*` attributes.
void setFunctionState(Operation *function, const FunctionState &state);

/// Replaces whatever `function` says with `state`, as `passthrough` strings,
/// which alone reach LLVM IR on declarations.
void exportFunctionState(Operation *function, const FunctionState &state);

/// Adds an LLVM function attribute, a string or a pair of them, unless
/// `function` has it.
void addPassthrough(Operation *function, Attribute attribute);

/// The mode in which `op` runs: that of the enclosing `sme.streaming` or
/// function.
Mode getMode(Operation *op);

} // namespace armature::sme

#endif // ARMATURE_DIALECT_SME_IR_FUNCTIONSTATE_H
