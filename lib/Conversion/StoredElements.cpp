// Mends how upstream's conversion reads some elements from memory.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Conversion/StoredElements.h"

#include "mlir/Dialect/Arith/IR/Arith.h"
#include "mlir/Dialect/LLVMIR/LLVMDialect.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"

using namespace armature;

static bool isUnusual(ShapedType type) {
  auto integer = dyn_cast<IntegerType>(type.getElementType());
  return type.getRank() == 0 || (integer && integer.getWidth() > 8 &&
                                 !llvm::isPowerOf2_32(integer.getWidth()));
}

void armature::inlineUnusualResources(ModuleOp module) {
  module.walk([](Operation *op) {
    if (!isa<arith::ConstantOp, memref::GlobalOp>(op))
      return;
    for (NamedAttribute named : op->getAttrDictionary())
      if (auto resource = dyn_cast<DenseResourceElementsAttr>(named.getValue());
          resource && isUnusual(resource.getType()) &&
          !resource.getData().empty())
        op->setAttr(named.getName(),
                    DenseElementsAttr::getFromRawBuffer(resource.getType(),
                                                        resource.getData()));
  });
}

void armature::ignoreSpareBits(ModuleOp module) {
  module.walk([](LLVM::LoadOp load) {
    auto type = dyn_cast<IntegerType>(load.getType());
    // C's `bool` has no other values than 0 and 1.
    if (!type || type.getWidth() % 8 == 0 || type.getWidth() == 1)
      return;
    OpBuilder builder(load.getContext());
    builder.setInsertionPointAfter(load);
    load.getRes().setType(
        builder.getIntegerType(llvm::alignTo(type.getWidth(), 8)));
    auto narrow = LLVM::TruncOp::create(builder, load.getLoc(), type, load);
    load.getRes().replaceAllUsesExcept(narrow, narrow);
  });
}
