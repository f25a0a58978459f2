/* Prints errors, warnings and lines of output, escaped for a terminal. */
#include "cli/report.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "cli/options.h"
#include "platform/process.h"

int cli_error(const reel_error *err) {
    fflush(stdout);
    fprintf(stderr, "reel: error: %s [%s]\n", err->message, reel_status_name(err->status));
    return CLI_BAD_INPUT;
}

static int report_no_memory(void) {
    reel_error err;
    reel_fail_memory(&err, NULL);
    return cli_error(&err);
}

static void print_warning(void *user, const reel_error *warning) {
    (void)user;
    fprintf(stderr, "reel: warning: %s [%s]\n", warning->message, reel_status_name(warning->status));
}

reel_warnings cli_warnings(void) {
    return (reel_warnings){print_warning, NULL};
}

void cli_print(const char *format, ...) {
    reel_buffer line = {0};
    va_list arguments;
    va_start(arguments, format);
    reel_buffer_vprintf(&line, format, arguments);
    va_end(arguments);
    size_t capacity = line.size * 4 + 4; /* An escape is at most four times what it stands for. */
    char *printable = line.failed ? NULL : malloc(capacity);
    if (printable) {
        puts(reel_text_printable(line.data, printable, capacity));
        reel_flush_terminal();
    } else {
        report_no_memory();
    }
    free(printable);
    reel_buffer_free(&line);
}

int cli_print_buffer(reel_buffer *buffer) {
    int status = buffer->failed ? report_no_memory() : CLI_OK;
    if (status == CLI_OK && buffer->size > 0) fwrite(buffer->data, 1, buffer->size, stdout);
    reel_buffer_free(buffer);
    return status;
}

int cli_print_json(reel_json_writer *json) {
    reel_json_end(json);
    reel_buffer_text(json->out, "\n");
    return cli_print_buffer(json->out);
}
