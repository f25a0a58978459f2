/* `reel normalize`: prints an animation in the one form that reel plays. */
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

/* An object with keyframes, or an array of objects of which one has a time. */
static bool is_animation(const char *path) {
    reel_file file;
    reel_json_document document;
    bool parsed =
        reel_file_read(&file, path, NULL, NULL, 0, NULL) && reel_json_parse(&document, file.contents, NULL, NULL);
    reel_file_release(&file);
    if (!parsed) return false;
    const reel_json *root = &document.root;
    bool matches = root->type == REEL_JSON_ARRAY ? root->count == 0 : reel_json_get(root, "keyframes") != NULL;
    for (uint32_t i = 0; root->type == REEL_JSON_ARRAY && i < root->count; i++) {
        matches |= reel_json_get(&root->items[i], "duration") || reel_json_get(&root->items[i], "time");
    }
    reel_json_free(&document);
    return matches;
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
    if (warning_count == 0) return cli_rewrite_input(path, json, err);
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
     "Write a file instead, with a line for each keyframe. It may be FILE.json itself, if that gives no warning.", 'o'},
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
