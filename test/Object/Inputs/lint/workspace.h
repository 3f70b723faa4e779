// Stands in for the generated header while workspace.c is linted.
#include <stddef.h>
#include <stdint.h>

#define ARMATURE_OUTPUT_TOO_SMALL 1
#define ARMATURE_WORKSPACE_TOO_SMALL 4
#define ARMATURE_WORKSPACE_ALIGNMENT 16
#define ARMATURE_PRODUCT_WORKSPACE_BYTES 16
#define ARMATURE_ROWS_WORKSPACE_BYTES 16
int32_t armature_product(const int8_t *, const int8_t *, int32_t *, void *);
size_t armature_rows_workspace_bytes(size_t, size_t);
int32_t armature_rows_sized(const int8_t *, size_t, const int8_t *,
                            const int32_t *, size_t, int32_t *, size_t,
                            size_t *, void *, size_t);
int32_t armature_columns(const int32_t *, size_t, ptrdiff_t, int32_t *, size_t,
                         size_t *, void *);
size_t armature_columns_workspace_bytes(size_t, ptrdiff_t);
int32_t armature_columns_sized(const int32_t *, size_t, ptrdiff_t, int32_t *,
                               size_t, size_t *, void *, size_t);
