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
};

/// Whether the object exports `function` for its users to call.
bool isEntry(FunctionOpInterface function);

/// The signature that is recorded on `function`, or else its present one.
Signature getSignature(FunctionOpInterface function);
void recordSignature(FunctionOpInterface function);

bool hasTensors(FunctionType type);

/// The symbol that the plain C entry of a function on tensors asks for.
std::string getEntrySymbol(FunctionOpInterface function);

/// `name` with each character that C does not allow replaced by an underscore.
std::string toIdentifier(StringRef name);

} // namespace armature

#endif // ARMATURE_INPUT_SIGNATURE_H
