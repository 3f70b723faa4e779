// The attributes that carry an entry's workspace from its plan to the header.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_BUFFERIZE_WORKSPACE_H
#define ARMATURE_BUFFERIZE_WORKSPACE_H

#include "armature/Namespace.h"
#include "mlir/IR/BuiltinTypes.h"

namespace armature {

/// On an entry whose workspace grows with its arguments' sizes. Its
/// `armature.workspace_bytes` is then only the part of fixed size.
constexpr StringLiteral dynamicWorkspaceAttrName = "armature.dynamic_workspace";
/// On an entry: the function that gives the size of its workspace.
constexpr StringLiteral sizeFunctionAttrName = "armature.size_function";
/// On an entry: the variant of it that is also passed that size.
constexpr StringLiteral sizedEntryAttrName = "armature.sized_entry";
/// On those two functions, which are exported but are not entries themselves.
constexpr StringLiteral companionAttrName = "armature.companion";
/// On an entry that takes a workspace from the heap if the caller's will not
/// do.
constexpr StringLiteral mallocsWorkspaceAttrName = "armature.mallocs_workspace";
/// On an entry that was planned for the least memory: the offset from the
/// workspace pointer of each argument and then each result of its recorded
/// signature, or -1 for one that lies elsewhere. A DenseI64ArrayAttr.
constexpr StringLiteral workspaceOffsetsAttrName = "armature.workspace_offsets";
/// An LLVM attribute, on the function that runs only for a null workspace.
constexpr StringLiteral nullWorkspaceAttrName = "armature-null-workspace";

/// On a `cf.assert`: it checks that the workspace is large enough.
constexpr StringLiteral workspaceCheckAttrName = "armature.workspace_check";
/// On a `cf.assert`: it checks that an allocation's size does not overflow.
constexpr StringLiteral sizeCheckAttrName = "armature.size_check";

/// Whether an entry's argument of this type is passed to its size function. Of
/// a ranked tensor only the dynamic sizes are.
inline bool isSizeArgument(Type type) {
  return isa<TensorType, BaseMemRefType>(type)
             ? !cast<ShapedType>(type).hasStaticShape()
             : type.isIntOrIndexOrFloat();
}

} // namespace armature

#endif // ARMATURE_BUFFERIZE_WORKSPACE_H
