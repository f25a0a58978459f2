/* `reel normalize`: prints an animation in the one form that reel plays. */
#include <math.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "cli/options.h"
#include "cli/output_file.h"
#include "cli/report.h"
#include "keyframes/write.h"
#include "platform/files.h"

static bool read_override(const cli_args *args, const char *name, reel_override *override, reel_error *err) {
    const char *text = cli_text(args, name);
    if (!text) return true;
    *override = strcmp(text, "true") == 0 ? REEL_OVERRIDE_TRUE : REEL_OVERRIDE_FALSE;
    return *override == REEL_OVERRIDE_TRUE || strcmp(text, "false") == 0 ||
           reel_fail(err, REEL_BAD_VALUE, "--%s takes true or false, not \"%.200s\"", name, text);
}

static bool is_animation_table(const char *path) {
    g_autofree char *real = reel_real_path(path);
    return g_ascii_strcasecmp(reel_path_name(real ? real : path), "animationTable.json") == 0;
}

static bool parse_file(const char *path, reel_json_document *document, reel_error *err) {
    reel_file file;
    bool parsed = reel_file_read(&file, path, NULL, NULL, 0, err) &&
                  reel_json_parse(document, file.contents, &(reel_json_desc){.file = path}, err);
    reel_file_release(&file);
    return parsed;
}

/* An object with keyframes, or an array of objects of which one has a time. */
static bool is_animation(const char *path) {
    reel_json_document document;
    if (!parse_file(path, &document, NULL)) return false;
    const reel_json *root = &document.root;
    bool matches = root->type == REEL_JSON_ARRAY ? root->count == 0 : reel_json_get(root, "keyframes") != NULL;
    for (uint32_t i = 0; root->type == REEL_JSON_ARRAY && i < root->count; i++) {
        matches |= reel_json_get(&root->items[i], "duration") || reel_json_get(&root->items[i], "time");
    }
    reel_json_free(&document);
    return matches;
}

/* The first member, at any depth, that a later one of the same name hides. */
static const reel_json *find_hidden_member(const reel_json *value) {
    const reel_json *hidden = NULL;
    for (uint32_t i = 0; i < value->count && !hidden; i++) {
        const reel_json *item = &value->items[i];
        hidden = item->key && reel_json_get(value, item->key) != item ? item : find_hidden_member(item);
    }
    return hidden;
}

static bool is_number(const reel_json *value) {
    return reel_json_is(value, REEL_JSON_NUMBER);
}

/* An array or version 1 is timed by "duration", and version 2 by "time". Of the other member, the output keeps only a
 * "time" that is the sum of the durations. */
static const reel_json *find_ignored_timing(const reel_json *root) {
    const reel_json *version = reel_json_get(root, "version");
    const reel_json *list = root->type == REEL_JSON_ARRAY ? root : reel_json_get(root, "keyframes");
    bool by_duration = list == root || (is_number(version) && version->number == 1);
    double sum = 0;
    for (uint32_t i = 0; list && i < list->count; i++) {
        const reel_json *time = reel_json_get(&list->items[i], "time");
        const reel_json *duration = reel_json_get(&list->items[i], "duration");
        if (is_number(duration)) sum += duration->number;
        if (!by_duration && duration) return duration;
        if (by_duration && time && !(is_number(time) && fabs(time->number - sum) < 1e-6)) return time;
    }
    return NULL;
}

/* Fails on what playing ignores without a warning, as WebGAL does. */
static bool check_all_is_used(const char *path, reel_error *err) {
    reel_json_document document;
    if (!parse_file(path, &document, err)) return false;
    const reel_json *hidden = find_hidden_member(&document.root);
    const reel_json *lost = hidden ? hidden : find_ignored_timing(&document.root);
    if (lost) {
        reel_json_set_error(&document, lost, err, REEL_UNWRITABLE,
                            "%s, and rewriting the file would lose it; remove it first, or write another file",
                            hidden ? "a later member of this name hides it" : "this version ignores it");
    }
    reel_json_free(&document);
    return lost == NULL;
}

static void count_warning(void *user, const reel_error *warning) {
    ++*(uint32_t *)user;
    reel_warnings printed = cli_warnings();
    printed.report(printed.user, warning);
}

static bool write_animation(const char *path, reel_bytes json, uint32_t warning_count, reel_error *err) {
    static const cli_file_kind kind = {"a keyframe animation", is_animation};
    if (is_animation_table(path)) {
        return reel_fail(err, REEL_UNWRITABLE,
                         "%s: that is a game's list of animations, not an animation, so reel does not replace it",
                         path);
    }
    if (!cli_is_input(path)) return cli_write_output(path, &kind, json, err);
    if (warning_count == 0) return check_all_is_used(path, err) && cli_rewrite_input(path, json, err);
    return reel_fail(err, REEL_UNWRITABLE,
                     "%s: rewriting it would lose what the warnings name, so it is left as it is; mend those first, or "
                     "write another file",
                     path);
}

static int run(cli_args *args) {
    if (args->input_count != 1) return cli_misuse(args, "give one animation file");
    reel_error err;
    uint32_t warning_count = 0;
    reel_keyframes_desc desc = {.warnings = {count_warning, &warning_count}};
    if (!read_override(args, "relative", &desc.relative, &err) ||
        !read_override(args, "inherit", &desc.inherit, &err)) {
        return cli_error(&err);
    }
    reel_keyframes *keyframes = reel_keyframes_load(args->inputs[0], &desc, &err);
    if (!keyframes) return cli_error(&err);
    reel_buffer json = {0};
    const char *output = cli_text(args, "output");
    reel_keyframes_write(&(reel_json_writer){.out = &json, .indent = output ? 2 : 0, .closes_inline = true}, keyframes,
                         cli_has(args, "upgrade"));
    reel_buffer_text(&json, "\n");
    reel_keyframes_destroy(keyframes);
    if (!output || json.failed) return cli_print_buffer(&json);
    bool written = write_animation(output, (reel_bytes){json.data, json.size}, warning_count, &err);
    reel_buffer_free(&json);
    if (!written) return cli_error(&err);
    cli_print("wrote %s", output);
    return CLI_OK;
}

static const cli_option options[] = {
    {"relative", "true|false", "Override the field, as setTempAnimation's -relative does.", 0},
    {"inherit", "true|false", "Override the field, as setTempAnimation's -inherit does.", 0},
    {"upgrade", NULL, "Print a version 1 animation as the version 2 that plays the same.", 0},
    {"output", "OUT",
     "Write a file instead, with a line for each keyframe. It may be FILE.json itself, if nothing in it is ignored.",
     'o'},
    {0},
};

const cli_command cli_normalize_command = {
    .name = "normalize",
    .summary = "Check a keyframe animation, and print it with every default filled in",
    .usage = "FILE.json [--relative=true|false] [--inherit=true|false] [--upgrade] [-o OUT]",
    .description = "Prints the animation as one line of JSON, sorted by time, and warns about each\n"
                   "invalid value and unknown name. An upgraded animation no longer resets the\n"
                   "properties that it does not name under -writeDefault or -transformFrom=default:\n"
                   "only version 1 does that.",
    .options = options,
    .run = run,
};
