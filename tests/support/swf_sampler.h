/* A small SWF with one of nearly everything, for sweeps and as a seed for fuzzing. */
#ifndef REEL_TEST_SWF_SAMPLER_H
#define REEL_TEST_SWF_SAMPLER_H

#include "support/swf_writer.h"

enum { TEST_SAMPLER_FRAMES = 4 };

/* Not yet finished. `desc` may be NULL. */
test_swf *test_swf_sampler(const test_swf_desc *desc);

#endif
