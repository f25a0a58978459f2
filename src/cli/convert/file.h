/* Converting one file, which is all of `reel convert` for one input and a worker's task for many. */
#ifndef REEL_CLI_CONVERT_FILE_H
#define REEL_CLI_CONVERT_FILE_H

#include "reel/convert.h"

typedef struct cli_conversion {
    const char *input, *output;
    reel_convert_desc desc; /* `file` and `jobs` are ignored. */
    uint32_t threads;       /* 0 is one for each core. */
    bool skip_if_current;
} cli_conversion;

typedef struct cli_converted {
    bool skipped; /* The bundle was up to date, and the rest is zero. */
    reel_conversion_summary summary;
    uint64_t bytes;
    double seconds;
} cli_converted;

/* If `conversion` is not NULL it receives what was written, which the caller destroys. */
bool cli_convert_file(const cli_conversion *task, cli_converted *result, reel_conversion **conversion, reel_error *err);

/* Seconds on a clock that never goes back. */
double cli_now(void);

typedef struct cli_size {
    char text[16];
} cli_size;

/* Such as "1.4 MiB". */
cli_size cli_format_size(uint64_t bytes);

static inline const char *cli_plural(uint64_t count) {
    return count == 1 ? "" : "s";
}

#endif
