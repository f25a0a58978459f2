/* What the program tells its user. */
#ifndef REEL_CLI_REPORT_H
#define REEL_CLI_REPORT_H

#include "base/json_write.h"

/* Prints "reel: error: MESSAGE [code]" to stderr, and returns CLI_BAD_INPUT. */
int cli_error(const reel_error *err);
/* Prints each as "reel: warning: MESSAGE [code]" to stderr. */
reel_warnings cli_warnings(void);
/* Prints one line and its newline to stdout, with control characters escaped. */
void cli_print(const char *format, ...) REEL_PRINTF(1);
/* Writes the buffer to stdout as it is, and frees it. Returns the exit status. */
int cli_print_buffer(reel_buffer *buffer);
/* The same for JSON, once it has closed the outermost value and ended the line. */
int cli_print_json(reel_json_writer *json);

#endif
