// Redirects the gathers from constant tables.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Input/TableReads.h"

#include "armature/Dialect/Armature/IR/ScheduleAttr.h"
#include "armature/Input/Constants.h"
#include "mlir/Dialect/Linalg/IR/Linalg.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/Dialect/Tensor/IR/Tensor.h"

using namespace mlir;
using namespace armature;

static bool isRead(Operation *op) {
  return isa<tensor::ExtractOp, memref::LoadOp>(op);
}

TableReads::TableReads(Operation *root, SymbolTable *symbols) {
  root->walk([&](Operation *op) {
    if (op->getNumResults() != 1 || llvm::none_of(op->getUsers(), isRead))
      return;
    Value value = op->getResult(0);
    if (std::optional<ArrayRef<char>> data = getConstantData(value))
      tables.push_back({value, *data});
    else if (symbols && isa<memref::GetGlobalOp>(op))
      tables.push_back(
          {value, getStoredBytes(findViewedConstant(value, *symbols))});
  });
}

Index armature::linearize(KernelBuilder &b, ArrayRef<Index> indices,
                          ArrayRef<int64_t> shape) {
  Index position = 0;
  for (auto [index, size] : llvm::zip_equal(indices, shape))
    position = b.add(b.mul(position, size), index);
  return position;
}

SmallVector<Index> armature::delinearize(KernelBuilder &b, Index position,
                                         ArrayRef<int64_t> shape) {
  SmallVector<Index> indices(shape.size(), position);
  for (size_t d = shape.size(); d-- > 1;) {
    indices[d - 1] = b.div(indices[d], shape[d]);
    indices[d] = b.rem(indices[d], shape[d]);
  }
  return indices;
}

Value armature::extractNibble(KernelBuilder &b, Value byte, Index half,
                              bool isSigned) {
  Value four = b.integer(byte.getType(), 4);
  Value raised = arith::ShLIOp::create(b, byte, four);
  raised = arith::SelectOp::create(b, b.equal(half, 0), raised, byte);
  if (isSigned)
    return arith::ShRSIOp::create(b, raised, four);
  return arith::ShRUIOp::create(b, raised, four);
}

static void redirectReads(Value table, TableReads::Reader read) {
  for (Operation *user : llvm::filter_to_vector(table.getUsers(), isRead)) {
    KernelBuilder b(user);
    auto indices = llvm::to_vector_of<Index>(user->getOperands().drop_front());
    Value element = read(
        b, linearize(b, indices, cast<ShapedType>(table.getType()).getShape()));
    // A schedule that was chosen for the old body may not suit the new one.
    if (auto gather = user->getParentOfType<linalg::LinalgOp>();
        gather && isa<memref::LoadOp>(user))
      gather->removeAttr(scheduleAttrName);
    IRRewriter(user).replaceOp(user, element);
  }
}

void TableReads::redirect(ArrayRef<char> bytes, Type element,
                          Reader read) const {
  for (const Table &table : tables) {
    auto type = cast<ShapedType>(table.value.getType());
    // A splat stores one element, whatever its size.
    if (type.getElementType() == element && table.bytes == bytes &&
        int64_t(bytes.size()) == type.getNumElements() * getByteSize(element))
      redirectReads(table.value, read);
  }
}

void TableReads::pairSmallCodes() const {
  constexpr size_t fewestCodes = 4096;
  for (const Table &table : tables) {
    Type byte = getElementTypeOrSelf(table.value);
    if (!byte.isInteger(8) || table.bytes.size() < fewestCodes ||
        table.value.use_empty() ||
        !llvm::all_of(table.value.getUsers(), llvm::IsaPred<tensor::ExtractOp>))
      continue;
    std::optional<bool> isSigned = findNibbleSign(table.bytes);
    if (!isSigned)
      continue;
    DenseElementsAttr pairs = pairNibbles(
        DenseElementsAttr::getFromRawBuffer(
            RankedTensorType::get(int64_t(table.bytes.size()), byte),
            table.bytes),
        /*dimension=*/0);
    KernelBuilder outside(table.value.getDefiningOp());
    Value stored = arith::ConstantOp::create(outside, pairs);
    redirectReads(table.value, [&](KernelBuilder &b, Index position) {
      Value both =
          tensor::ExtractOp::create(b, stored, b.get(b.div(position, 2)));
      return extractNibble(b, both, b.rem(position, 2), *isSigned);
    });
  }
}
