/* Reads the options that apply to a SWF, and opens a command's SWF or bundle as a movie. */
#include "cli/input.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "cli/output_file.h"
#include "cli/report.h"
#include "image/codec.h"
#include "platform/files.h"
#include "swf/swf.h"

bool cli_is_bundle(const char *path) {
    return reel_path_has_extension(path, ".json") || reel_path_has_extension(path, ".reel") ||
           reel_path_is_folder(path);
}

reel_convert_desc cli_read_swf_options(cli_args *args) {
    const char *encoding = cli_text(args, "encoding");
    if (encoding && !swf_knows_encoding(encoding)) {
        cli_misuse(args, "--encoding takes a name from iconv -l, such as GBK, SHIFT_JIS, BIG5 or CP1252, not \"%s\"",
                   encoding);
    }
    return (reel_convert_desc){.symbol = cli_text(args, "symbol"),
                               .encoding = encoding,
                               .font = cli_text(args, "font"),
                               .label_lengths = cli_choice(args, "length", 0) == 1,
                               .whole_movie = cli_has(args, "whole-movie"),
                               .no_scripts = cli_has(args, "no-scripts"),
                               .fixed_strokes = cli_has(args, "fixed-strokes"),
                               .strict = cli_has(args, "strict"),
                               .warnings = cli_warnings()};
}

static reel_anchor anchor_named(const char *text) {
    if (strcmp(text, "center") == 0) return REEL_ANCHOR_CENTER;
    return strcmp(text, "bottom-center") == 0 ? REEL_ANCHOR_BOTTOM_CENTER : REEL_ANCHOR_NONE;
}

void cli_read_anchor(cli_args *args, reel_convert_desc *desc) {
    const char *text = cli_text(args, "anchor");
    double point[2];
    if (!text || (desc->anchor = anchor_named(text)) != REEL_ANCHOR_NONE) return;
    if (cli_parse_numbers(text, point, 2) && fabs(point[0]) <= 1e9 && fabs(point[1]) <= 1e9) {
        desc->anchor = REEL_ANCHOR_POINT;
        desc->anchor_point = (reel_point){(float)point[0], (float)point[1]};
    } else if (!text[0] || strchr(text, ',') || text[strspn(text, "0123456789+-.")] == '\0') {
        cli_misuse(args, "--anchor must be X,Y, center, bottom-center or a part, not \"%s\"", text);
    } else {
        /* The point comes first, as in center:PART, so that the part is the rest of the argument. */
        const char *colon = strchr(text, ':');
        g_autofree char *point_name = g_strndup(text, colon ? (size_t)(colon - text) : 0);
        desc->anchor = anchor_named(point_name);
        desc->anchor_part = desc->anchor != REEL_ANCHOR_NONE ? colon + 1 : text;
    }
}

static reel_movie *convert_in_memory(const char *path, reel_convert_desc desc, reel_error *err) {
    reel_file swf;
    if (!reel_file_read(&swf, path, NULL, NULL, desc.limits.max_bytes, err)) return NULL;
    desc.file = path;
    reel_conversion *conversion = reel_convert(swf.contents, &desc, err);
    reel_file_release(&swf);
    reel_movie *movie = conversion ? reel_conversion_movie(conversion, err) : NULL;
    reel_conversion_destroy(conversion);
    return movie;
}

void cli_warn_of_swf_option(const char *path, const char *name, const reel_warnings *warnings) {
    reel_warn(warnings, REEL_UNSUPPORTED, "%s: --%s applies when a SWF is converted, not to a bundle", path, name);
}

void cli_warn_of_swf_options(const char *path, const reel_convert_desc *desc) {
    const struct {
        const char *name;
        bool given;
    } options[] = {{"symbol", desc->symbol != NULL},
                   {"encoding", desc->encoding != NULL},
                   {"font", desc->font != NULL},
                   {"length", desc->label_lengths},
                   {"anchor", desc->anchor || desc->anchor_part},
                   {"fixed-strokes", desc->fixed_strokes}};
    for (size_t i = 0; i < G_N_ELEMENTS(options); i++) {
        if (options[i].given) cli_warn_of_swf_option(path, options[i].name, &desc->warnings);
    }
}

reel_movie *cli_open_movie(const char *path, const reel_convert_desc *desc, reel_error *err) {
    if (!cli_is_bundle(path)) return convert_in_memory(path, *desc, err);
    cli_warn_of_swf_options(path, desc);
    reel_movie_desc load = {.decoder = reel_image_any_decoder(), .warnings = desc->warnings, .limits = desc->limits};
    reel_movie *movie = reel_movie_load(path, &load, err);
    if (movie) cli_note_bundle(path, movie);
    return movie;
}

/* `choice` is SLOT=NAME, or NAME for every slot that has it. */
static bool choose_skin(reel_overrides *overrides, const char *choice, reel_error *err) {
    const char *equals = strchr(choice, '=');
    if (!equals) return reel_overrides_skin(overrides, NULL, choice, err);
    g_autofree char *slot = g_strndup(choice, (size_t)(equals - choice));
    return reel_overrides_skin(overrides, slot, equals + 1, err);
}

reel_overrides *cli_read_overrides(const cli_args *args, const reel_movie *movie, reel_error *err) {
    reel_overrides *overrides = reel_overrides_create(movie, NULL, err);
    bool ok = overrides != NULL;
    const char *value;
    for (uint32_t use = 0; ok && (value = cli_text_at(args, "skin", use)); use++) {
        ok = choose_skin(overrides, value, err);
    }
    for (uint32_t use = 0; ok && (value = cli_text_at(args, "hide", use)); use++) {
        reel_part part = reel_movie_find_part(movie, value, err);
        ok = part.length > 0 && reel_overrides_hide(overrides, part, true, err);
    }
    if (ok) return overrides;
    reel_overrides_destroy(overrides);
    return NULL;
}
