/* Converts one SWF and writes its bundle, unless that is up to date. */
#include "cli/convert/file.h"

#include <glib.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/file.h"
#include "base/hash.h"
#include "platform/files.h"
#include "platform/process.h"
#include "reel/threads.h"

enum { STAMP_SIZE = 64 };

double cli_now(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

cli_size cli_format_size(uint64_t bytes) {
    static const char *const units[] = {"KiB", "MiB", "GiB", "TiB"};
    double value = (double)bytes / 1024;
    int unit = 0;
    for (; value >= 1000 && unit < 3; unit++) value /= 1024;
    cli_size size;
    snprintf(size.text, sizeof size.text, "%.1f %s", value, units[unit]);
    return size;
}

static uint64_t hash_text(const char *text, uint64_t seed) {
    return text ? reel_hash(text, strlen(text) + 1, seed) : seed + 1;
}

/* A hash of all that a bundle depends on: reel's version, the input's bytes and name, and the options. */
static void make_stamp(reel_bytes swf, const reel_convert_desc *desc, char stamp[STAMP_SIZE]) {
    const double numbers[] = {desc->scale,          desc->fit,         desc->anchor,    desc->anchor_point.x,
                              desc->anchor_point.y, desc->form,        desc->page_size, (double)desc->max_texels,
                              desc->label_lengths,  desc->whole_movie, desc->prune,     desc->no_scripts,
                              desc->loose_images,   desc->webp,        desc->bake,      desc->strict,
                              desc->fixed_strokes,  desc->padding};
    uint64_t options = reel_hash(numbers, sizeof numbers, 0);
    options = hash_text(desc->anchor_part, hash_text(desc->font, options));
    options = hash_text(reel_path_name(desc->file), hash_text(desc->symbol, hash_text(desc->encoding, options)));
    snprintf(stamp, STAMP_SIZE, "%s-%016" PRIx64 "-%016" PRIx64, reel_version(), reel_hash(swf.data, swf.size, 0),
             options);
}

static reel_conversion *convert_and_write(const cli_conversion *task, reel_bytes swf, reel_convert_desc desc,
                                          const char *stamp, cli_converted *result, reel_error *err) {
    reel_threads *threads = reel_threads_create(task->threads, err);
    if (!threads) return NULL;
    desc.jobs = reel_threads_jobs(threads);
    reel_conversion *conversion = reel_convert(swf, &desc, err);
    if (conversion) {
        result->summary = reel_conversion_summarize(conversion);
        reel_write_desc write = {.jobs = desc.jobs, .stamp = stamp, .bytes_written = &result->bytes};
        /* Stopping would be safe, but would leave a staging folder for the next run to clear. */
        reel_hold_interrupts();
        bool written = reel_conversion_write(conversion, task->output, &write, err);
        reel_release_interrupts();
        if (!written) {
            reel_conversion_destroy(conversion);
            conversion = NULL;
        }
    }
    reel_threads_destroy(threads);
    return conversion;
}

/* The loader prefers a packer's sheet to the loose images, and notices an outdated one only if the sizes differ. */
static void warn_of_old_sheet(const cli_conversion *task) {
    reel_error err;
    reel_movie *movie = reel_movie_load(task->output, NULL, &err);
    if (!movie) reel_warn(&task->desc.warnings, err.status, "the bundle does not load: %s", err.message);
    const char *page = movie && reel_movie_page_count(movie) ? reel_texture_name(reel_movie_page(movie, 0)) : NULL;
    if (page && !g_str_has_prefix(page, "images/")) {
        reel_warn(&task->desc.warnings, REEL_BAD_REFERENCE,
                  "%s/%s was packed before this conversion, and is out of date; pack images/ again", task->output,
                  page);
    }
    reel_movie_destroy(movie);
}

bool cli_convert_file(const cli_conversion *task, cli_converted *result, reel_conversion **conversion,
                      reel_error *err) {
    double start = cli_now();
    *result = (cli_converted){0};
    reel_convert_desc desc = task->desc;
    desc.file = task->input;
    reel_file swf;
    if (!reel_file_read(&swf, task->input, NULL, NULL, desc.limits.max_bytes, err)) return false;
    char stamp[STAMP_SIZE];
    make_stamp(swf.contents, &desc, stamp);
    result->skipped = task->skip_if_current && reel_bundle_is_current(task->output, stamp);
    bool may_outdate_sheet = desc.loose_images && desc.form == REEL_BUNDLE_JSON && !result->skipped &&
                             reel_path_is_folder(task->output) && !reel_bundle_is_current(task->output, stamp);
    reel_conversion *made = result->skipped ? NULL : convert_and_write(task, swf.contents, desc, stamp, result, err);
    reel_file_release(&swf);
    bool ok = result->skipped || made;
    if (made && may_outdate_sheet) warn_of_old_sheet(task);
    if (made) result->seconds = cli_now() - start;
    if (conversion) {
        *conversion = made;
    } else {
        reel_conversion_destroy(made);
    }
    return ok;
}
