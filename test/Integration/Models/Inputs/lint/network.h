// Stands in for the generated header while the PyTorch example is linted.
#include <stddef.h>
#include <stdint.h>

#define ARMATURE_SUCCESS 0
#define ARMATURE_WORKSPACE_ALIGNMENT 16
#define ARMATURE_MAIN_INPUT0_ELEMENTS 192
#define ARMATURE_MAIN_OUTPUT0_ELEMENTS 3
#define ARMATURE_MAIN_WORKSPACE_BYTES 16
int32_t armature_main(const float *, float *, void *);
