// Stands in for the generated header while the firmware example is linted.
#include "network.h"

#define STRIPES_MAIN_WORKSPACE_BYTES 16
int32_t stripes_main(const int8_t *, int8_t *, void *);
