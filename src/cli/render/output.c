/* Encodes and writes the pictures of `reel render`. */
#include "cli/render/output.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "cli/output_file.h"
#include "cli/report.h"
#include "image/codec.h"
#include "platform/files.h"

/* The `%d` or `%04d` in a path. The rest of the path is text, never a format. */
typedef struct number_slot {
    size_t start, length;
    int digits;
} number_slot;

/* A plain `%d` is text in the name of a folder or at the start of a word, as in "100%done". */
static bool is_number_slot(const char *path, const char *percent, size_t width_length) {
    const char *letter = percent + 1 + width_length;
    if (width_length > 2 || *letter != 'd') return false;
    return width_length > 0 ? percent[1] == '0' : percent >= reel_path_name(path) && !g_ascii_isalpha(letter[1]);
}

static number_slot find_number_slot(const char *path) {
    for (const char *percent = strrchr(path, '%'); percent; percent = g_strrstr_len(path, percent - path, "%")) {
        size_t width_length = strspn(percent + 1, "0123456789");
        if (!is_number_slot(path, percent, width_length)) continue;
        return (number_slot){(size_t)(percent - path), width_length + 2, (int)strtol(percent + 1, NULL, 10)};
    }
    return (number_slot){0};
}

static char *numbered_path(const cli_output *output, uint32_t number) {
    number_slot slot = find_number_slot(output->path);
    return g_strdup_printf("%.*s%0*u%s", (int)slot.start, output->path, slot.digits, number,
                           output->path + slot.start + slot.length);
}

static bool is_picture(const char *path) {
    char start[16];
    return reel_image_sniff((reel_bytes){start, reel_read_part(path, 0, start, sizeof start)}) ==
           (reel_path_has_extension(path, ".gif")    ? REEL_IMAGE_GIF
            : reel_path_has_extension(path, ".webp") ? REEL_IMAGE_WEBP
                                                     : REEL_IMAGE_PNG);
}

static const cli_file_kind picture_kind = {"a picture of that format", is_picture};

/* Checks every path before the first is written, so that a refusal leaves no partial set. */
static bool check_paths(const cli_output *output, uint32_t count, reel_error *err) {
    if (output->kind != CLI_NUMBERED) return cli_check_output(output->path, &picture_kind, err);
    bool ok = true;
    for (uint32_t i = 0; ok && i < count; i++) {
        g_autofree char *path = numbered_path(output, i);
        ok = cli_check_output(path, &picture_kind, err);
    }
    return ok;
}

/* Files numbered past the last frame may be the user's, so they stay. A video encoder would take them for frames. */
static void warn_of_stale_frames(const cli_output *output) {
    uint32_t end = output->added;
    for (; end < UINT32_MAX; end++) {
        g_autofree char *path = numbered_path(output, end);
        if (reel_path_lstat(path).kind == REEL_PATH_MISSING) break;
    }
    if (end == output->added) return;
    g_autofree char *first = numbered_path(output, output->added), *last = numbered_path(output, end - 1);
    reel_warnings warnings = cli_warnings();
    reel_warn(&warnings, REEL_DUPLICATE_NAME, "%u stale frame%s left from an earlier render: %s to %s",
              end - output->added, end - output->added == 1 ? " is" : "s are", first, last);
}

static void read_background(cli_args *args, uint8_t color[4]) {
    const char *text = cli_text(args, "background");
    if (!text || strcmp(text, "transparent") == 0) return;
    const char *digits = text + (text[0] == '#');
    size_t count = strspn(digits, "0123456789abcdefABCDEF");
    if (digits[count] || (count != 3 && count != 6)) {
        cli_misuse(args, "--background takes a colour such as '#66707a', not \"%s\"", text);
        return;
    }
    unsigned long value = strtoul(digits, NULL, 16);
    for (int i = 0; i < 3; i++) {
        color[2 - i] = (uint8_t)(count == 6 ? value >> 8 * i : (value >> 4 * i & 15) * 17);
    }
    color[3] = 255;
}

static const reel_sequence_format *format_of(const char *path) {
    if (reel_path_has_extension(path, ".png") || reel_path_has_extension(path, ".apng")) return &reel_apng_format;
    if (reel_path_has_extension(path, ".webp")) return &reel_webp_format;
    return reel_path_has_extension(path, ".gif") ? &reel_gif_format : NULL;
}

cli_output cli_output_choose(cli_args *args, bool single) {
    cli_output output = {.path = cli_text(args, "output"), .kind = CLI_ANIMATED};
    read_background(args, output.background);
    if (!output.path) {
        cli_misuse(args, "say where the picture goes, with -o OUT");
        return output;
    }
    output.format = format_of(output.path);
    if (!output.format) cli_misuse(args, "-o must end in .png, .gif, .webp or .apng, not \"%s\"", output.path);
    if (single && cli_has(args, "sheet")) cli_misuse(args, "--sheet shows every frame: leave out --frame and --at");
    if (single) {
        output.kind = CLI_STILL;
    } else if (find_number_slot(output.path).length > 0 && !cli_has(args, "sheet")) {
        output.kind = CLI_NUMBERED;
    } else if (cli_has(args, "sheet") || reel_path_has_extension(output.path, ".png")) {
        output.kind = CLI_SHEET;
    }
    return output;
}

static bool check_size(const cli_output *output, uint32_t width, uint32_t height, reel_error *err) {
    uint32_t most = reel_limits_resolve(NULL).max_image_side;
    if (output->format->max_side < most) most = output->format->max_side;
    if (width <= most && height <= most) return true;
    return reel_fail(err, REEL_OVER_LIMIT, "%s: the %s would be %ux%u, over the limit of %u a side; use %s",
                     output->path, output->sheet.columns ? "sheet" : "picture", width, height, most,
                     output->sheet.columns ? "a smaller --scale, --fps or --view" : "a smaller --scale or --view");
}

bool cli_output_begin(cli_output *output, uint32_t count, uint32_t width, uint32_t height, reel_error *err) {
    if (!check_size(output, width, height, err) || !check_paths(output, count, err)) return false;
    if (output->kind == CLI_SHEET && count == 1) output->kind = CLI_STILL;
    if (output->kind == CLI_SHEET) {
        output->sheet = reel_sheet_layout(count, width, height);
        return check_size(output, output->sheet.pixels.width, output->sheet.pixels.height, err) &&
               (reel_sheet_begin(&output->sheet, output->background) || reel_fail_memory(err, output->path));
    }
    if (output->kind != CLI_ANIMATED) return true;
    output->sequence = reel_sequence_create(output->format, &output->jobs);
    return output->sequence || reel_fail_memory(err, output->path);
}

static bool write_buffer(const char *path, bool encoded, reel_buffer *file, reel_error *err) {
    bool ok = encoded ? cli_write_output(path, &picture_kind, (reel_bytes){file->data, file->size}, err)
                      : reel_fail_memory(err, path);
    reel_buffer_free(file);
    return ok;
}

static bool write_still(const cli_output *output, const char *path, const reel_pixels *pixels, reel_error *err) {
    reel_buffer file = {0};
    if (output->format == &reel_apng_format) {
        return write_buffer(path, reel_png_encode(pixels, &output->jobs, &file), &file, err);
    }
    reel_sequence *one = reel_sequence_create(output->format, NULL);
    bool encoded = one && reel_sequence_add(one, pixels, 100) && reel_sequence_finish(one, &file);
    reel_sequence_destroy(one);
    return write_buffer(path, encoded, &file, err);
}

static bool write_numbered(const cli_output *output, const reel_pixels *frame, uint32_t number, reel_error *err) {
    g_autofree char *path = numbered_path(output, number);
    return write_still(output, path, frame, err);
}

bool cli_output_add(cli_output *output, const reel_pixels *frame, double ms, reel_error *err) {
    uint32_t number = output->added++;
    switch (output->kind) {
    case CLI_STILL: return write_still(output, output->path, frame, err);
    case CLI_NUMBERED: return write_numbered(output, frame, number, err);
    case CLI_SHEET: reel_sheet_add(&output->sheet, number, frame, number); return true;
    default: return reel_sequence_add(output->sequence, frame, ms) || reel_fail_memory(err, output->path);
    }
}

bool cli_output_repeat(cli_output *output, const reel_pixels *frame, double ms, reel_error *err) {
    return (output->kind == CLI_ANIMATED && reel_sequence_prolong(output->sequence, ms)) ||
           cli_output_add(output, frame, ms, err);
}

bool cli_output_finish(cli_output *output, reel_error *err) {
    if (output->kind == CLI_SHEET) return write_still(output, output->path, &output->sheet.pixels, err);
    if (output->kind == CLI_NUMBERED) warn_of_stale_frames(output);
    if (output->kind != CLI_ANIMATED) return true;
    reel_buffer file = {0};
    return write_buffer(output->path, reel_sequence_finish(output->sequence, &file), &file, err);
}

void cli_output_free(cli_output *output) {
    reel_sequence_destroy(output->sequence);
    free(output->sheet.pixels.data);
}
