#ifndef REEL_CONVERT_CORES_H
#define REEL_CONVERT_CORES_H

#include <stdint.h>

/* Those that this process may run on: at least 1. */
uint32_t reel_count_cores(void);

#endif
