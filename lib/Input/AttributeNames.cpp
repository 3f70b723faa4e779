// Warns of `armature.*` attributes that are misspelt or misplaced.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/AttributeNames.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "armature/Dialect/Armature/IR/ContractionOps.h"
#include "armature/Dialect/Armature/IR/ScheduleAttr.h"
#include "armature/Input/Signature.h"
#include "armature/Walk.h"
#include "mlir/Interfaces/FunctionInterfaces.h"

using namespace armature;

static constexpr std::array inputNames = {
    kernelAttrName,  shapesAttrName,      targetAttrName,
    optionsAttrName, entryPrefixAttrName, skippedWorkaroundsAttrName,
    scheduleAttrName};
static constexpr unsigned mostTypos = 2;

/// Why `attr` has no effect on `op`, or nothing.
static std::string explainIgnored(Operation *op, NamedAttribute attr,
                                  bool isStaged) {
  StringRef name = attr.getName();
  if (name == shapesAttrName && !isa<FunctionOpInterface>(op))
    return "it belongs on a function";
  if (name == shapesAttrName && !isa<StringAttr>(attr.getValue()))
    return "it must be a string, such as \"MxK,KxN\"";
  if (llvm::is_contained(inputNames, name))
    return "";
  for (StringRef known : inputNames)
    if (name.edit_distance_insensitive(known, true, mostTypos) <= mostTypos)
      return ("did you mean '" + known + "'?").str();
  if (name.starts_with("armature.") && !isStaged)
    return ("a program may set '" + kernelAttrName + "', '" + scheduleAttrName +
            "' and '" + shapesAttrName + "'")
        .str();
  return "";
}

void armature::warnOfIgnoredAttributes(Operation *root) {
  // The stages leave notes of their own, and their output may come back in.
  bool isStaged = containsOp(
      root, [](Operation *op) { return op->hasAttr(signatureAttrName); });
  root->walk([&](Operation *op) {
    for (NamedAttribute attr : op->getDiscardableAttrs())
      if (std::string why = explainIgnored(op, attr, isStaged); !why.empty())
        emitWarning(op->getLoc())
            << "the attribute '" << attr.getName().strref() << "' is ignored; "
            << why;
  });
}
