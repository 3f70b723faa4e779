// Describes a module's public functions.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Object/Entry.h"

#include "armature/Dialect/Armature/IR/ArmatureAttrs.h"
#include "mlir/Dialect/Func/IR/FuncOps.h"
#include "llvm/Support/FormatVariadic.h"

using namespace armature;

bool Parameter::hasDynamicShape() const {
  return llvm::is_contained(shape, dynamic);
}

static ElementType describeElement(Type type, unsigned indexBits) {
  ElementType element;
  element.name = llvm::formatv("{0}", type);
  if (!type.isIntOrIndexOrFloat())
    return element;
  element.bits = type.isIndex() ? indexBits : type.getIntOrFloatBitWidth();
  element.bytes = llvm::PowerOf2Ceil(llvm::divideCeil(element.bits, 8));
  element.kind = isa<FloatType>(type) ? ElementType::Kind::Float
                 : type.isUnsignedInteger() || element.bits == 1
                     ? ElementType::Kind::Unsigned
                     : ElementType::Kind::Signed;
  return element;
}

static Parameter describe(Type type, unsigned indexBits) {
  Parameter parameter;
  parameter.type = llvm::formatv("{0}", type);
  if (auto memref = dyn_cast<MemRefType>(type); memref && memref.isStrided()) {
    auto [strides, offset] = memref.getStridesAndOffset();
    parameter.kind = Parameter::Kind::MemRef;
    parameter.shape = memref.getShape();
    parameter.strides = ArrayRef(strides);
    parameter.offset = offset;
    type = memref.getElementType();
  } else if (type.isIntOrIndexOrFloat()) {
    parameter.kind = Parameter::Kind::Scalar;
  }
  parameter.element = describeElement(type, indexBits);
  return parameter;
}

std::vector<Entry> armature::describeEntries(ModuleOp module) {
  unsigned indexBits = getTarget(module)->getIndexBitwidth();
  std::vector<Entry> entries;
  for (auto function : module.getOps<func::FuncOp>()) {
    if (!function.isPublic() || function.isExternal())
      continue;
    Entry &entry = entries.emplace_back();
    entry.name = entry.symbol = function.getName();
    if (function->hasAttr("arm_streaming"))
      entry.smeKeywords.emplace_back("__arm_streaming");
    for (Type type : function.getArgumentTypes())
      entry.arguments.push_back(describe(type, indexBits));
    for (Type type : function.getResultTypes())
      entry.results.push_back(describe(type, indexBits));
  }
  return entries;
}
