// The inliner interface of a dialect whose ops mean the same in any function.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#ifndef ARMATURE_DIALECT_ALWAYSINLINE_H
#define ARMATURE_DIALECT_ALWAYSINLINE_H

#include "armature/Namespace.h"
#include "mlir/Transforms/InliningUtils.h"

namespace armature {

struct AlwaysInline : DialectInlinerInterface {
  using DialectInlinerInterface::DialectInlinerInterface;

  bool isLegalToInline(Operation *, Region *, bool, IRMapping &) const final {
    return true;
  }
};

} // namespace armature

#endif // ARMATURE_DIALECT_ALWAYSINLINE_H
