// Stands in for the generated header while placed-tensors.c is linted.
#include <stddef.h>
#include <stdint.h>

#define ARMATURE_WORKSPACE_ALIGNMENT 16
#define ARMATURE_WORKSPACE_TOO_SMALL 4
#define ARMATURE_SQUARE_INPUT0_OFFSET 0
#define ARMATURE_SQUARE_OUTPUT0_OFFSET 0
#define ARMATURE_SCALE_INPUT0_OFFSET 0
#define ARMATURE_SCALE_OUTPUT0_OFFSET 0
int32_t armature_square(const int32_t *, int32_t *, void *);
int32_t armature_scale(const int32_t *, const int32_t *, size_t, int32_t *,
                       void *);
