// Writes the C header of an object.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_OBJECT_HEADER_H
#define ARMATURE_OBJECT_HEADER_H

#include "armature/Namespace.h"
#include "armature/Object/Entry.h"

namespace armature {

/// A header, valid as C99 and as C++, that declares `entries`.
std::string writeHeader(ArrayRef<Entry> entries);

} // namespace armature

#endif // ARMATURE_OBJECT_HEADER_H
