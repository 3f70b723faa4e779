// Stands in for the generated header while instances.c is linted.
#include <stddef.h>
#include <stdint.h>

#define ARMATURE_WORKSPACE_ALIGNMENT 16
#define ARMATURE_ADD_STATE_ALIGNMENT 16
#define ARMATURE_ADD_STATE_BYTES 48
int32_t count(void);
void armature_add_reset(void);
void armature_add_reset_state(void *);
void armature_total_reset_state(void *);
int32_t armature_add(const int32_t *, int32_t *, int32_t *, void *);
int32_t armature_add_with_state(const int32_t *, int32_t *, int32_t *, void *,
                                void *);
int32_t armature_total(const int32_t *, size_t, int32_t *, void *);
int32_t armature_total_with_state(const int32_t *, size_t, int32_t *, void *,
                                  void *);
int32_t armature_total_sized_with_state(const int32_t *, size_t, int32_t *,
                                        void *, size_t, void *);
