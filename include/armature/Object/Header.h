// Writes the C header of an object.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_OBJECT_HEADER_H
#define ARMATURE_OBJECT_HEADER_H

#include "armature/Namespace.h"
#include "armature/Object/Entry.h"

namespace armature {

/// Sets what the symbols of the functions on tensors in `module` begin with.
/// Call it before the stages run. Fails unless `prefix` is a C identifier.
LogicalResult setEntryPrefix(ModuleOp module, StringRef prefix);

/// A header, valid as C99 and as C++, that declares `entries`.
std::string writeHeader(ArrayRef<Entry> entries);

} // namespace armature

#endif // ARMATURE_OBJECT_HEADER_H
