/* Converting many files. Workers do it, each a process of its own, so that their memory is bounded and nothing that a
 * file does can stop the rest. A worker is the same command, started again with the same options. */
#ifndef REEL_CLI_CONVERT_BATCH_H
#define REEL_CLI_CONVERT_BATCH_H

#include "cli/convert/batch_report.h"
#include "cli/options.h"

typedef struct cli_batch_desc {
    const cli_args *args; /* The command line. Workers get its options and its first input. */
    uint32_t jobs;        /* Default: one for each core. */
    uint64_t memory;      /* Bytes, for all workers together. Default: half of the machine's. */
    bool json;
    reel_error *failures; /* Optional result: a row for each of the plan's, filled in for those that failed. */
} cli_batch_desc;

/* Both print their own progress and errors, and return the exit status. The calling process must have one thread. */
int cli_run_batch(const cli_plan *plan, const cli_batch_desc *desc);
/* Converts everything, and then whatever changes or appears, until it is interrupted. */
int cli_watch(const cli_plan_desc *inputs, const cli_batch_desc *desc);

/* What a command does instead of starting a batch if `args->worker` is set: it calls `convert` for each file that the
 * batch sends, until there are no more. */
typedef bool cli_file_converter(const void *user, const cli_conversion *task, cli_converted *result, reel_error *err);
int cli_work_for_batch(const cli_args *args, reel_convert_desc desc, cli_file_converter *convert, const void *user);

#endif
