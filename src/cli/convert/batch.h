/* Converting many files. Each gets a process of its own, so that its memory is bounded and all given back, and so that
 * nothing it does can stop the rest. */
#ifndef REEL_CLI_CONVERT_BATCH_H
#define REEL_CLI_CONVERT_BATCH_H

#include "cli/convert/batch_report.h"

/* What a batch does with each file, if that is not to write its bundle. */
typedef struct cli_batch_task {
    /* Runs in the file's process. */
    bool (*run)(void *user, const cli_conversion *task, cli_converted *result, reel_error *err);
    /* Runs in the caller's, once for each row of the plan, unless the batch is interrupted. */
    void (*done)(void *user, uint32_t item, const cli_outcome *outcome);
    void *user;
} cli_batch_task;

typedef struct cli_batch_desc {
    reel_convert_desc convert;
    uint32_t jobs;   /* Default: one for each core. */
    uint64_t memory; /* Bytes, for all workers together. Default: half of the machine's. */
    bool force;      /* Convert what is up to date too. */
    bool json;
    cli_batch_task task;
} cli_batch_desc;

/* Both print their own progress and errors, and return the exit status. The calling process must have one thread. */
int cli_run_batch(const cli_plan *plan, const cli_batch_desc *desc);
/* Converts everything, and then whatever changes or appears, until it is interrupted. */
int cli_watch(const cli_plan_desc *inputs, const cli_batch_desc *desc);

#endif
