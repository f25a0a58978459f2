/* What a batch tells its user: a progress bar on a terminal or a line for each file elsewhere, and then the totals and
 * the failures, as text or as JSON. */
#ifndef REEL_CLI_CONVERT_BATCH_REPORT_H
#define REEL_CLI_CONVERT_BATCH_REPORT_H

#include "cli/convert/batch_plan.h"
#include "cli/convert/file.h"

/* What became of one file. It holds no pointers, since a worker process sends it. */
typedef struct cli_outcome {
    bool ok;
    bool is_partial; /* The SWF was cut short, and what there is of it was converted. */
    bool lacked_memory, warnings_are_cut;
    cli_converted converted;
    reel_error error;
    uint32_t warning_count;
    char warnings[16384]; /* As many as fit, each a line: the message, a tab and the code. */
} cli_outcome;

typedef struct cli_batch_report {
    const cli_plan *plan;
    struct cli_reported *files;
    uint32_t converted, skipped, failed;
    uint64_t bytes;
    double start, bar_time;
    bool json, has_bar, bar_is_shown;
} cli_batch_report;

void cli_report_begin(cli_batch_report *report, const cli_plan *plan, bool json);
void cli_report_file(cli_batch_report *report, uint32_t index, const cli_outcome *outcome);
/* Frees the report, and returns the exit status. */
int cli_report_end(cli_batch_report *report);

#endif
