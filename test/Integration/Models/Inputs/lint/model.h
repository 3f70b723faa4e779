// Stands in for the generated header while the language model is linted.
#include "network.h"

#define ARMATURE_PREFILL_INPUT0_ELEMENTS 32
#define ARMATURE_PREFILL_WORKSPACE_BYTES 16
#define ARMATURE_DECODE_INPUT2_ELEMENTS 16
#define ARMATURE_DECODE_OUTPUT1_ELEMENTS 2
#define ARMATURE_DECODE_WORKSPACE_BYTES 16
int32_t armature_prefill(const int64_t *, const int64_t *, uint16_t *, void *);
int32_t armature_decode(const int64_t *, const int64_t *, uint16_t *, float *,
                        void *);
