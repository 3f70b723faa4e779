// The attributes that carry a public function's interface through the stages.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_INPUT_SIGNATURE_H
#define ARMATURE_INPUT_SIGNATURE_H

#include "armature/Namespace.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

namespace armature {

/// On a public function: its name, type and parameter names in the source.
constexpr StringLiteral signatureAttrName = "armature.signature";
/// On a function that gets a plain C entry: the bytes of its workspace, which
/// is its last argument.
constexpr StringLiteral workspaceAttrName = "armature.workspace_bytes";
/// On such a function's memref argument: it is passed as a pointer followed by
/// its dynamic sizes.
constexpr StringLiteral bareAttrName = "armature.bare";
/// On the `memref.store` of an unranked result: its ranked descriptor, which is
/// on the stack, must outlive the call.
constexpr StringLiteral outlivesAttrName = "armature.outlives_call";
/// On a `cf.assert`: it checks the capacity of an output.
constexpr StringLiteral capacityAttrName = "armature.capacity_check";

/// On such a check: it had to wait for some of the work.
constexpr StringLiteral lateCheckAttrName = "armature.late_check";
/// On a result, until the signature is recorded: the position of the argument
/// that it is written over. During bufferization it marks the writes of state.
constexpr StringLiteral stateAttrName = "armature.state";
/// On a `memref.global`: the program writes it, so each instance of the model
/// has one of its own.
constexpr StringLiteral variableAttrName = "armature.variable";
/// On an entry that reaches such globals: the size of an instance, and the
/// functions that take one.
constexpr StringLiteral instancesAttrName = "armature.instances";
/// On what stands for a `tosa.custom`: its function, the calls of that, and the
/// check of its status.
constexpr StringLiteral customOpAttrName = "armature.custom_op";
/// On a constant `memref.global`: the layer whose weights it holds.
constexpr StringLiteral ownerAttrName = "armature.owner";

/// On a module: what the symbols of its plain C entries begin with.
constexpr StringLiteral entryPrefixAttrName = "armature.entry_prefix";
constexpr StringLiteral defaultEntryPrefix = "armature_";
/// What MLIR puts before the name of a function's C interface.
constexpr StringLiteral cInterfacePrefix = "_mlir_ciface_";

struct Signature {
  StringAttr name;
  FunctionType type;
  /// A string for each argument and then each result.
  ArrayAttr parameterNames;
  /// For each result, the argument that it is written over, or -1.
  SmallVector<int64_t> overwritten;
};

/// Whether the object exports `function` for its users to call.
bool isEntry(FunctionOpInterface function);

/// The signature that is recorded on `function`, or else its present one.
Signature getSignature(FunctionOpInterface function);
void recordSignature(FunctionOpInterface function);
/// Gives the recorded argument or result that `number` counts to, among all of
/// them, a shape with fewer dynamic sizes.
void refineSignature(FunctionOpInterface function, unsigned number,
                     ArrayRef<int64_t> shape);

bool hasTensors(FunctionType type);

StringRef getEntryPrefix(Operation *module);

/// The symbol that the plain C entry of a function on tensors asks for.
std::string getEntrySymbol(FunctionOpInterface function);

/// `name` with each character that C does not allow replaced by an underscore.
std::string toIdentifier(StringRef name);

} // namespace armature

#endif // ARMATURE_INPUT_SIGNATURE_H
