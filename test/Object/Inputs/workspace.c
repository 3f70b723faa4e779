// Calls the entries of workspace.mlir with each kind of workspace.
// SPDX-License-Identifier: Apache-2.0 WITH LLVM-exception
// Lint with: -std=c11 -include test/Object/Inputs/lint/workspace.h

#define EXPECT(condition)                                                      \
  if (!(condition))                                                            \
  return __LINE__

enum { Side = 48, Columns = 37, Rows = 50, Canary = 0x5a };

static _Alignas(128) unsigned char memory[1 << 22];
static int8_t ones[Side * Side];
static int32_t zeros[Side * Side], out[Side * Side], x[Columns];
static size_t shape[2];
int allocations, live, mallocFails;

/// Surrounds `bytes` at `offset` with canaries, and clears the output.
static void *prepare(size_t offset, size_t bytes) {
  for (size_t i = 0; i < offset + bytes + 256; ++i)
    memory[i] = Canary;
  for (int i = 0; i < Side * Side; ++i)
    out[i] = -1;
  return memory + offset;
}

static int stayedWithin(size_t offset, size_t bytes) {
  for (size_t i = 0; i < offset + bytes + 256; ++i)
    if ((i < offset || i >= offset + bytes) && memory[i] != Canary)
      return 0;
  return 1;
}

static int holdsProduct(int rows) {
  for (int i = 0; i < rows * Side; ++i)
    if (out[i] != Side)
      return 0;
  return 1;
}

static int holdsSums(void) {
  for (int i = 0; i < Columns; ++i)
    if (out[i] != 2 * x[i] + Rows - 1)
      return 0;
  return shape[0] == Columns;
}

static int sumColumns(ptrdiff_t rows, void *workspace, size_t bytes) {
  return armature_columns_sized(x, Columns, rows, out, Columns, shape,
                                workspace, bytes);
}

/// A workspace of the size that the header gives, at each alignment that it
/// allows, is enough, and nothing is allocated.
static int checkExactSizes(void) {
  for (size_t at = 128; at < 256; at += ARMATURE_WORKSPACE_ALIGNMENT) {
    size_t bytes = ARMATURE_PRODUCT_WORKSPACE_BYTES;
    EXPECT(!armature_product(ones, ones, out, prepare(at, bytes)));
    EXPECT(holdsProduct(Side) && stayedWithin(at, bytes));

    bytes = armature_rows_workspace_bytes(40, 40);
    EXPECT(bytes == ARMATURE_ROWS_WORKSPACE_BYTES);
    EXPECT(!armature_rows_sized(ones, 40, ones, zeros, 40, out, 40 * Side,
                                shape, prepare(at, bytes), bytes));
    EXPECT(holdsProduct(40) && stayedWithin(at, bytes));

    bytes = armature_columns_workspace_bytes(Columns, Rows);
    EXPECT(bytes >= sizeof x * Rows && bytes < sizeof x * Rows + 1024);
    EXPECT(!sumColumns(Rows, prepare(at, bytes), bytes));
    EXPECT(holdsSums() && stayedWithin(at, bytes));
  }
  EXPECT(!allocations);
  return 0;
}

static int checkFailures(void) {
  size_t bytes = armature_columns_workspace_bytes(Columns, Rows);
  EXPECT(sumColumns(Rows, prepare(0, 0), bytes - 1) ==
         ARMATURE_WORKSPACE_TOO_SMALL);
  EXPECT(out[0] == -1 && stayedWithin(0, 0));
  EXPECT(armature_rows_sized(ones, 40, ones, zeros, 40, out, 40 * Side, shape,
                             memory, 0) == ARMATURE_WORKSPACE_TOO_SMALL);
  // These counts of bytes would wrap, or exceed any object.
  const ptrdiff_t huge[] = {PTRDIFF_MAX / 2 + 2, PTRDIFF_MAX / sizeof x + 1};
  for (int i = 0; i < 2; ++i) {
    EXPECT(armature_columns_workspace_bytes(Columns, huge[i]) == SIZE_MAX);
    EXPECT(sumColumns(huge[i], memory, SIZE_MAX) ==
           ARMATURE_WORKSPACE_TOO_SMALL);
  }
  return 0;
}

/// What a program does that knows only the constant, or passes null.
static int checkPlainCalls(void) {
  prepare(0, 0);
  EXPECT(!armature_product(ones, ones, out, NULL) && holdsProduct(Side));
  EXPECT(armature_columns(x, Columns, Rows, NULL, 0, shape, NULL) ==
         ARMATURE_OUTPUT_TOO_SMALL);
#ifdef ARMATURE_COLUMNS_WORKSPACE_BYTES
  size_t bytes = ARMATURE_COLUMNS_WORKSPACE_BYTES;
  EXPECT(!armature_columns(x, Columns, Rows, out, Columns, shape,
                           prepare(128, bytes)));
  EXPECT(holdsSums() && stayedWithin(128, bytes));
  prepare(0, 0);
  EXPECT(!armature_columns(x, Columns, Rows, out, Columns, shape, NULL));
  EXPECT(holdsSums() && allocations >= 2);
  EXPECT(armature_columns(x, Columns, PTRDIFF_MAX, out, Columns, shape, NULL) ==
         ARMATURE_OUT_OF_MEMORY);
  mallocFails = 1;
  EXPECT(armature_columns(x, Columns, Rows, out, Columns, shape, NULL) ==
         ARMATURE_OUT_OF_MEMORY);
#else
  size_t bytes = armature_columns_workspace_bytes(Columns, Rows);
  EXPECT(!armature_columns(x, Columns, Rows, out, Columns, shape,
                           prepare(128, bytes)));
  EXPECT(holdsSums() && stayedWithin(128, bytes));
  EXPECT(armature_columns(x, Columns, Rows, out, Columns, shape, NULL) ==
         ARMATURE_WORKSPACE_TOO_SMALL);
#endif
  EXPECT(!live);
  return 0;
}

/// Returns the line of the first expectation that fails, or 0.
int find_fault(void) {
  for (int i = 0; i < Side * Side; ++i)
    ones[i] = 1;
  for (int i = 0; i < Columns; ++i)
    x[i] = i;
  int line = checkExactSizes();
  line = line ? line : checkFailures();
  return line ? line : checkPlainCalls();
}

#if __STDC_HOSTED__
void *__real_malloc(size_t);
void __real_free(void *);

void *__wrap_malloc(size_t bytes) {
  void *block = mallocFails ? NULL : __real_malloc(bytes);
  ++allocations;
  live += block != NULL;
  return block;
}

void __wrap_free(void *block) {
  live -= block != NULL;
  __real_free(block);
}

int main(void) {
  allocations = live = 0;
  return find_fault();
}
#endif
