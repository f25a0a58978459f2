/* `reel webgal upgrade`: rewrites a game's version 1 animations as version 2. */
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "cli/convert/file.h"
#include "cli/output_file.h"
#include "cli/report.h"
#include "cli/webgal/game.h"
#include "cli/webgal/webgal.h"
#include "keyframes/keyframes.h"
#include "platform/files.h"

/* Deeper JSON is refused, since the writer could not copy it. An animation needs only 4 levels. */
enum { MAX_DEPTH = 30 };

typedef struct upgrade {
    bool dry_run, relative;
    uint32_t count, failures;
} upgrade;

static bool file_equals(const char *path, reel_bytes contents) {
    reel_file file;
    if (reel_path_stat(path).kind != REEL_PATH_FILE || !reel_file_read(&file, path, NULL, NULL, 0, NULL)) return false;
    bool same = file.contents.size == contents.size && memcmp(file.contents.data, contents.data, contents.size) == 0;
    reel_file_release(&file);
    return same;
}

/* Where the original is kept: NAME.json.v1, with a number after it if a different file has that name. Since it does not
 * end in .json, nothing plays it. */
static char *name_original(const char *path, reel_bytes contents) {
    char *name = g_strconcat(path, ".v1", NULL);
    for (unsigned n = 2; reel_path_lstat(name).kind != REEL_PATH_MISSING && !file_equals(name, contents); n++) {
        g_free(name);
        name = g_strdup_printf("%s.v1.%u", path, n);
    }
    return name;
}

static void copy_value(reel_json_writer *json, const reel_json *value) {
    switch (value->type) {
    case REEL_JSON_NULL: reel_json_put_string(json, value->key, NULL); return;
    case REEL_JSON_BOOL: reel_json_put_bool(json, value->key, value->boolean); return;
    case REEL_JSON_NUMBER: reel_json_put_double(json, value->key, value->number); return;
    case REEL_JSON_STRING: reel_json_put_string(json, value->key, value->string); return;
    default: (value->type == REEL_JSON_ARRAY ? reel_json_begin_array : reel_json_begin_object)(json, value->key);
    }
    for (uint32_t i = 0; i < value->count; i++) copy_value(json, &value->items[i]);
    reel_json_end(json);
}

/* Copies all but the members named in `replaced`, which ends with NULL. */
static void copy_members(reel_json_writer *json, const reel_json *object, const char *const *replaced) {
    for (uint32_t i = 0; i < object->count; i++) {
        if (!g_strv_contains(replaced, object->items[i].key)) copy_value(json, &object->items[i]);
    }
}

static void write_keyframe(reel_json_writer *json, const reel_json *keyframe, double time) {
    reel_json_begin_object(json, NULL);
    reel_json_put_double(json, "time", time);
    copy_members(json, keyframe, (const char *const[]){"time", "duration", NULL});
    reel_json_end(json);
}

/* It works on the JSON, and not on the animation that reel makes of it, so that what reel does not know is kept. */
static void write_version_2(reel_json_writer *json, const reel_json *root, bool relative) {
    reel_json_begin_object(json, NULL);
    reel_json_put_integer(json, "version", 2);
    reel_json_put_bool(json, "relative", relative);
    reel_json_put_bool(json, "inherit", false);
    const reel_json *list = root;
    if (root->type == REEL_JSON_OBJECT) {
        copy_members(json, root,
                     (const char *const[]){"version", "relative", "inherit", "relativeCalc", "keyframes", NULL});
        list = reel_json_get(root, "keyframes");
    }
    reel_json_begin_array(json, "keyframes");
    reel_json_break_lines(json);
    double time = 0;
    for (uint32_t i = 0, written = 0; reel_json_is(list, REEL_JSON_ARRAY) && i < list->count; i++) {
        const reel_json *keyframe = &list->items[i], *duration = reel_json_get(keyframe, "duration");
        if (keyframe->type != REEL_JSON_OBJECT) continue;
        if (reel_json_is(duration, REEL_JSON_NUMBER) && isfinite(duration->number)) time += fmax(duration->number, 0);
        /* Version 1 holds its first keyframe from the start, where version 2 would ease to it. */
        if (written++ == 0 && time > 0) write_keyframe(json, keyframe, 0);
        write_keyframe(json, keyframe, time);
    }
    reel_json_end(json);
    reel_json_end(json);
}

static bool rewrite(const upgrade *job, const char *path, reel_bytes original, const reel_json *root, reel_error *err) {
    if (!cli_check_rewrite(path, err)) return false;
    g_autofree char *kept = name_original(path, original);
    reel_buffer json = {0};
    write_version_2(&(reel_json_writer){.out = &json, .indent = 2, .spaced = true, .closes_inline = true}, root,
                    job->relative);
    reel_buffer_text(&json, "\n");
    bool ok = !json.failed || reel_fail_memory(err, path);
    if (ok && !job->dry_run) {
        ok = (file_equals(kept, original) || cli_write_output(kept, &cli_own_file, original, err)) &&
             cli_rewrite_input(path, (reel_bytes){json.data, json.size}, err);
    }
    reel_buffer_free(&json);
    if (ok) cli_print("%s %s, keeping %s", job->dry_run ? "would upgrade" : "upgraded", path, reel_path_name(kept));
    return ok;
}

/* reel also plays any other JSON as an empty version 1, but that is no animation to rewrite. */
static bool is_version_1(const reel_json *root) {
    const reel_json *version = reel_json_get(root, "version");
    if (root->type != REEL_JSON_ARRAY) return reel_json_is(version, REEL_JSON_NUMBER) && version->number == 1;
    bool has_keyframe = root->count == 0;
    for (uint32_t i = 0; i < root->count; i++) has_keyframe |= root->items[i].type == REEL_JSON_OBJECT;
    return has_keyframe;
}

static bool upgrade_file(upgrade *job, const char *path, reel_bytes original, reel_error *err) {
    reel_json_document document;
    if (!reel_json_parse(&document, original, &(reel_json_desc){.file = path, .max_depth = MAX_DEPTH}, err))
        return false;
    bool ok = true;
    if (is_version_1(&document.root)) {
        /* Reading it is only for the warnings. */
        reel_keyframes_desc desc = {.warnings = cli_warnings()};
        reel_keyframes_destroy(reel_keyframes_from_json(&document, &document.root, &desc, NULL));
        ok = rewrite(job, path, original, &document.root, err);
        job->count += ok;
    }
    reel_json_free(&document);
    return ok;
}

static bool visit_animation(void *user, const char *path, const char *name, reel_error *err) {
    (void)name;
    upgrade *job = user;
    reel_file file;
    if (!reel_file_read(&file, path, NULL, NULL, 0, err) || !upgrade_file(job, path, file.contents, err)) {
        cli_error(err);
        job->failures++;
    }
    reel_file_release(&file);
    return true;
}

int cli_webgal_upgrade(cli_args *args, const char *given) {
    upgrade job = {.dry_run = cli_has(args, "dry-run"), .relative = cli_has(args, "relative")};
    reel_error err;
    g_autofree char *game = cli_open_game(given, &err);
    if (!game) return cli_error(&err);
    if (cli_has_folder(game, "animation") && !cli_visit_animations(game, visit_animation, &job, &err)) {
        return cli_error(&err);
    }
    cli_print("%u animation%s %s", job.count, cli_plural(job.count), job.dry_run ? "to upgrade" : "upgraded");
    fflush(stdout);
    if (job.count > 0) {
        fputs("reel: note: version 2 needs WebGAL 4.6.6 or later. Under -writeDefault or -transformFrom=default it "
              "leaves alone the properties that it does not name, where version 1 resets them\n",
              stderr);
    }
    return job.failures ? CLI_BAD_INPUT : CLI_OK;
}
