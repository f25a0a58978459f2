/* Where the pictures of `reel render` go: a still, numbered files, a contact sheet or an animated file. */
#ifndef REEL_CLI_RENDER_OUTPUT_H
#define REEL_CLI_RENDER_OUTPUT_H

#include "cli/options.h"
#include "image/sequence.h"
#include "image/sheet.h"

typedef enum cli_output_kind { CLI_STILL, CLI_NUMBERED, CLI_SHEET, CLI_ANIMATED } cli_output_kind;

typedef struct cli_output {
    const char *path;
    cli_output_kind kind;
    const reel_sequence_format *format; /* By the extension; APNG's for any PNG. */
    uint8_t background[4];
    reel_jobs jobs;
    uint32_t added;
    reel_sequence *sequence;
    reel_sheet sheet;
} cli_output;

/* Reads --output, --sheet and --background. `single` is whether one moment was asked for. */
cli_output cli_output_choose(cli_args *args, bool single);
bool cli_output_begin(cli_output *output, uint32_t count, uint32_t width, uint32_t height, reel_error *err);
/* `frame` is premultiplied, and lasts `ms`. */
bool cli_output_add(cli_output *output, const reel_pixels *frame, double ms, reel_error *err);
/* The same, for a frame that is known to equal the last. */
bool cli_output_repeat(cli_output *output, const reel_pixels *frame, double ms, reel_error *err);
bool cli_output_finish(cli_output *output, reel_error *err);
void cli_output_free(cli_output *output);

#endif
