/* Which files `reel convert` was asked for, and the folder that each one's bundle gets. */
#ifndef REEL_CLI_CONVERT_BATCH_PLAN_H
#define REEL_CLI_CONVERT_BATCH_PLAN_H

#include "reel/base.h"

typedef struct cli_planned {
    char *input, *output;
    int error;    /* If not 0, `input` could not be looked at, and this errno says why. */
    bool renamed; /* Its stem was taken, so `output` has a number. */
} cli_planned;

typedef struct cli_plan {
    cli_planned *items;
    uint32_t count;
} cli_plan;

typedef struct cli_plan_desc {
    const char *const *inputs;
    uint32_t input_count;
    const char *output;          /* As given, or NULL. */
    uint32_t shard, shard_count; /* Keep only this shard of the files, counted from 0. */
    bool beside;                 /* Each bundle goes beside its SWF, and there is no `output`. */
} cli_plan_desc;

/* Whether the inputs are just one file, whose bundle is the output folder itself. */
bool cli_is_single_file(const cli_plan_desc *desc);
/* No two outputs are the same, in any letter case, and none lies inside another. */
cli_plan cli_plan_batch(const cli_plan_desc *desc);
void cli_plan_free(cli_plan *plan);

#endif
