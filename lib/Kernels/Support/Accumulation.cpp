// Loads a contraction's first accumulators, and finishes its last.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/Accumulation.h"

#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Kernels/MicroKernel.h"
#include "mlir/Dialect/MemRef/IR/MemRef.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

Pointer Matrix::getAddress(KernelBuilder &b, Index row, Index column) const {
  // Two steps, so that a loop over either index leaves the other outside.
  return b.advance(b.advance(base, b.mul(row, rowStride)),
                   b.mul(column, columnStride));
}

Matrix Matrix::slice(KernelBuilder &b, Index row, Index column) const {
  return {getAddress(b, row, column), rowStride, columnStride};
}

static Value loadElement(KernelBuilder &b, const Matrix &matrix, Index row,
                         Index column) {
  Value elements = b.view(matrix.getAddress(b, row, column));
  return memref::LoadOp::create(b, elements, b.get(0));
}

/// A vector, or a scalar if all columns share the element.
static Value loadColumns(KernelBuilder &b, const VectorUnit &unit,
                         const Matrix &matrix, Index row,
                         const Columns &columns) {
  if (!matrix.variesByColumn())
    return loadElement(b, matrix, row, 0);
  return unit.loadStrided(b, columns.type.cloneWith({}, matrix.base.element),
                          matrix.getAddress(b, row, columns.first),
                          matrix.columnStride, columns.active);
}

bool Start::isZero() const {
  return scalar && (matchPattern(scalar, m_Zero()) ||
                    matchPattern(scalar, m_PosZeroFloat()));
}

bool Start::mayBeNegativeZero() const {
  if (!scalar)
    return isa<FloatType>(matrix.base.element);
  return isa<FloatType>(scalar.getType()) &&
         (!matchPattern(scalar, m_Constant()) ||
          matchPattern(scalar, m_NegZeroFloat()));
}

Value Start::load(KernelBuilder &b, const VectorUnit &unit, Index row,
                  const Columns &columns) const {
  if (scalar)
    return splat(b, columns.type, scalar);
  Value stored = splat(b, columns.type.cloneWith({}, matrix.base.element),
                       loadColumns(b, unit, matrix, row, columns));
  return convertElements(b, stored, columns.type.getElementType(),
                         /*isUnsigned=*/false);
}

unsigned Finish::getCost(const VectorUnit &unit) const {
  if (!body)
    return 0;
  llvm::SmallBitVector varying(body->getNumArguments(), true);
  return summarizeBody(unit, *body, varying).cost;
}

ColumnFinisher::ColumnFinisher(KernelBuilder &b, const VectorUnit &unit,
                               const Finish &finish, const Columns &columns)
    : unit(unit), finish(finish), columns(columns) {
  for (const Matrix &extra : finish.extras)
    shared.push_back(extra.variesByRow()
                         ? Value()
                         : loadColumns(b, unit, extra, 0, columns));
}

Value ColumnFinisher::apply(KernelBuilder &b, Index row,
                            Value accumulators) const {
  if (!finish.body)
    return accumulators;
  Values arguments = {accumulators};
  for (auto [extra, loaded] : llvm::zip_equal(finish.extras, shared))
    arguments.push_back(loaded ? loaded
                               : loadColumns(b, unit, extra, row, columns));
  return vectorizeBody(b, unit, *finish.body, columns.type, arguments,
                       columns.active)
      .front();
}

void ColumnFinisher::store(KernelBuilder &b, Index row,
                           Value accumulators) const {
  Value elements = apply(b, row, accumulators);
  unit.storeStrided(b, elements,
                    finish.output.getAddress(b, row, columns.first),
                    finish.output.columnStride, columns.active);
}

Values Ends::withStart(KernelBuilder &b,
                       function_ref<Values(const Start &)> body) const {
  if (!isFirst)
    return body(start);
  return b.ifElse(
      isFirst, [&] { return body(start); },
      [&] { return body(Start{Value(), partial}); });
}

void Ends::withFinish(KernelBuilder &b,
                      function_ref<void(const Finish &)> body) const {
  if (!isLast)
    return body(finish);
  b.ifThen(
      isLast, [&] { body(finish); },
      [&] { body(Finish{nullptr, {}, partial}); });
}

Ends Ends::slice(KernelBuilder &b, Index row, Index column) const {
  Ends part = *this;
  for (Matrix *matrix :
       {&part.start.matrix, &part.finish.output, &part.partial})
    if (matrix->base.address)
      *matrix = matrix->slice(b, row, column);
  for (Matrix &extra : part.finish.extras)
    extra = extra.slice(b, row, column);
  return part;
}
