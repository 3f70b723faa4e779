// Loads a contraction's first accumulators, and finishes its last.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception

#include "armature/Kernels/Accumulation.h"

#include "armature/Kernels/BodyVectorizer.h"
#include "armature/Kernels/MicroKernel.h"
#include "mlir/IR/Matchers.h"

using namespace armature;

Pointer Matrix::getAddress(KernelBuilder &b, Index row, Index column) const {
  // Two steps, so that a loop over either index leaves the other outside.
  return b.advance(b.advance(base, b.mul(row, mStride)),
                   b.mul(column, nStride));
}

Matrix Matrix::slice(KernelBuilder &b, Index row, Index column) const {
  return {getAddress(b, row, column), mStride, nStride};
}

/// A vector, or a scalar if all columns share the element.
static Value loadColumns(KernelBuilder &b, const VectorUnit &unit,
                         const Matrix &matrix, Index row,
                         const Columns &columns) {
  if (!matrix.variesByColumn())
    return b.load(matrix.getAddress(b, row, 0));
  return unit.loadStrided(b, columns.type.cloneWith({}, matrix.base.element),
                          matrix.getAddress(b, row, columns.first),
                          matrix.nStride, columns.active);
}

Index RowBlock::getNumber(KernelBuilder &b, int64_t row) const {
  Index last = b.sub(count.value_or(height), 1);
  return b.add(first, row < height - 1 ? row : last);
}

void RowBlock::forEachRow(KernelBuilder &b,
                          function_ref<void(int64_t, Index)> body) const {
  for (int64_t row = 0; row < height; ++row)
    b.ifThen(b.less(row, row < height - 1 ? height : count.value_or(height)),
             [&] { body(row, getNumber(b, row)); });
}

bool Init::isZero() const {
  return scalar && (matchPattern(scalar, m_Zero()) ||
                    matchPattern(scalar, m_PosZeroFloat()));
}

bool Init::mayBeNegativeZero() const {
  if (!scalar)
    return isa<FloatType>(matrix.base.element);
  return isa<FloatType>(scalar.getType()) &&
         (!matchPattern(scalar, m_Constant()) ||
          matchPattern(scalar, m_NegZeroFloat()));
}

Value Init::load(KernelBuilder &b, const VectorUnit &unit, Index row,
                 const Columns &columns) const {
  if (scalar)
    return splat(b, columns.type, scalar);
  Value stored = splat(b, columns.type.cloneWith({}, matrix.base.element),
                       loadColumns(b, unit, matrix, row, columns));
  return convertElements(b, stored, columns.type.getElementType(),
                         /*isUnsigned=*/false);
}

unsigned Epilogue::getCost(const VectorUnit &unit) const {
  return body ? summarizeBody(unit, *body).work.countInstructions() : 0;
}

static Work getAccessWork(const Matrix &matrix, Task access, int64_t lanes) {
  if (matrix.nStride.is(0) || matrix.nStride.is(1))
    return {{access, 1}};
  return {{Task::GatherLane, lanes}};
}

Work Init::getWork(int64_t lanes) const {
  if (!variesByRow())
    return {{Task::VectorInteger, 1}};
  return getAccessWork(matrix, Task::VectorLoad, lanes);
}

Work Epilogue::getWork(const VectorUnit &unit, int64_t lanes) const {
  Work work = getAccessWork(output, Task::VectorStore, lanes);
  for (const Matrix &extra : extras)
    if (extra.variesByRow())
      work += getAccessWork(extra, Task::VectorLoad, lanes);
  return body ? work + summarizeBody(unit, *body).work : work;
}

ColumnEpilogue::ColumnEpilogue(KernelBuilder &b, const VectorUnit &unit,
                               const Epilogue &epilogue, const Columns &columns)
    : unit(unit), epilogue(epilogue), columns(columns) {
  for (const Matrix &extra : epilogue.extras)
    shared.push_back(extra.variesByRow()
                         ? Value()
                         : loadColumns(b, unit, extra, 0, columns));
}

Value ColumnEpilogue::apply(KernelBuilder &b, Index row,
                            Value accumulators) const {
  if (!epilogue.body)
    return accumulators;
  Values arguments = {accumulators};
  for (auto [extra, loaded] : llvm::zip_equal(epilogue.extras, shared))
    arguments.push_back(loaded ? loaded
                               : loadColumns(b, unit, extra, row, columns));
  return vectorizeBody(b, unit, *epilogue.body, columns.type, arguments,
                       columns.active)
      .front();
}

void ColumnEpilogue::store(KernelBuilder &b, Index row,
                           Value accumulators) const {
  Value elements = apply(b, row, accumulators);
  unit.storeStrided(b, elements,
                    epilogue.output.getAddress(b, row, columns.first),
                    epilogue.output.nStride, columns.active);
}

Values Accumulation::withInit(KernelBuilder &b,
                              function_ref<Values(const Init &)> body) const {
  if (!isFirst)
    return body(init);
  return b.ifElse(
      isFirst, [&] { return body(init); },
      [&] { return body(Init{Value(), partial}); });
}

void Accumulation::withEpilogue(
    KernelBuilder &b, function_ref<void(const Epilogue &)> body) const {
  if (!isLast)
    return body(epilogue);
  b.ifThen(
      isLast, [&] { body(epilogue); },
      [&] { body(Epilogue{nullptr, {}, partial}); });
}

Values Accumulation::loadSums(KernelBuilder &b, const VectorUnit &unit,
                              const RowBlock &rows,
                              ArrayRef<Columns> vectors) const {
  return withInit(b, [&](const Init &from) {
    Values sums;
    for (int64_t row : llvm::seq(rows.height))
      for (const Columns &columns : vectors)
        sums.push_back(from.load(b, unit, rows.getNumber(b, row), columns));
    return sums;
  });
}

void Accumulation::storeSums(KernelBuilder &b, const VectorUnit &unit,
                             const RowBlock &rows, ArrayRef<Columns> vectors,
                             ValueRange sums) const {
  withEpilogue(b, [&](const Epilogue &to) {
    for (size_t i = 0; i < vectors.size(); ++i) {
      ColumnEpilogue own(b, unit, to, vectors[i]);
      rows.forEachRow(b, [&](int64_t row, Index number) {
        own.store(b, number, sums[row * vectors.size() + i]);
      });
    }
  });
}

void Accumulation::finish(KernelBuilder &b, const VectorUnit &unit,
                          const RowBlock &rows, const Columns &columns,
                          ValueRange totals) const {
  Values sums = loadSums(b, unit, rows, columns);
  for (auto [sum, total] : llvm::zip_equal(sums, totals))
    sum = addSums(b, sum, total);
  storeSums(b, unit, rows, columns, sums);
}

SmallVector<Matrix *> Accumulation::listMatrices() {
  SmallVector<Matrix *> all = {&init.matrix};
  llvm::append_range(all, llvm::make_pointer_range(epilogue.extras));
  all.append({&epilogue.output, &partial});
  llvm::erase_if(all, [](Matrix *matrix) { return !matrix->base.address; });
  return all;
}

Accumulation Accumulation::slice(KernelBuilder &b, Index row,
                                 Index column) const {
  Accumulation part = *this;
  for (Matrix *matrix : part.listMatrices())
    *matrix = matrix->slice(b, row, column);
  return part;
}
