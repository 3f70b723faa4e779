// Stands in for the generated header while the firmware example is linted.
#include <stdint.h>

#define VOTES_MAIN_WORKSPACE_BYTES 16
#define VOTES_MAIN_STATE_BYTES 16
#define VOTES_MAIN_STATE_ALIGNMENT 16
void votes_main_reset_state(void *);
int32_t votes_main_with_state(const int8_t *, int32_t *, void *, void *);
