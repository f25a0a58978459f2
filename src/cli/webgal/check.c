/* `reel webgal check`: reads a game's animations, table and scenes, and finds the mistakes that span several files. */
#include "cli/webgal/check.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/json.h"
#include "cli/convert/file.h"
#include "cli/report.h"
#include "cli/webgal/game.h"
#include "cli/webgal/webgal.h"
#include "platform/files.h"
#include "reel/keyframes.h"

static void begin_file(cli_check *check, const char *path) {
    check->file = g_string_chunk_insert_const(check->strings, path);
    check->line = 1;
}

/* Release `file` whatever the result. */
static bool read_file(cli_check *check, const char *path, reel_file *file) {
    begin_file(check, path);
    reel_error fault;
    if (reel_file_read(file, path, NULL, NULL, 0, &fault)) return true;
    const char *cause = g_str_has_prefix(fault.message, path) ? fault.message + strlen(path) : fault.message;
    cli_check_report(check, fault.status, "%s", cause + strspn(cause, ": "));
    return false;
}

static void relay_animation_warning(void *check, const reel_error *warning) {
    /* Older versions of WebGAL put animations with a "pivot" in every new game, so that is not the author's mistake. */
    if (!strstr(warning->message, ".pivot: unknown property")) cli_check_relay(check, warning);
}

static bool check_animation(void *user, const char *path, const char *name, reel_error *err) {
    cli_check *check = user;
    cli_check_add_name(check, check->animations, name);
    reel_file file;
    if (read_file(check, path, &file)) {
        reel_keyframes_desc desc = {.file = "", .warnings = {relay_animation_warning, check}};
        reel_keyframes *keyframes = reel_keyframes_parse(file.contents, &desc, err);
        if (!keyframes) cli_check_relay(check, err);
        reel_keyframes_destroy(keyframes);
    }
    reel_file_release(&file);
    return true;
}

static void check_table_entries(cli_check *check, const reel_json_document *table) {
    /* Each report searches the file for its line, so their number is limited. */
    enum { MAX_REPORTS = 200 };
    check->listed = g_hash_table_new(g_str_hash, g_str_equal);
    for (uint32_t i = 0, reports = 0; i < table->root.count; i++) {
        const reel_json *entry = &table->root.items[i];
        bool is_name = entry->type == REEL_JSON_STRING;
        if (is_name) cli_check_add_name(check, check->listed, entry->string);
        if ((is_name && g_hash_table_contains(check->animations, entry->string)) || ++reports > MAX_REPORTS) continue;
        reel_error fault;
        if (is_name) {
            reel_json_set_error(table, entry, &fault, REEL_UNKNOWN_ANIMATION, "there is no file %.200s.json",
                                entry->string);
        } else {
            reel_json_set_error(table, entry, &fault, REEL_BAD_VALUE, "not a name in quotes");
        }
        cli_check_relay(check, &fault);
    }
}

static void check_table(cli_check *check) {
    g_autofree char *path = g_build_path("/", check->game, "animation/animationTable.json", NULL);
    if (reel_path_stat(path).kind == REEL_PATH_MISSING) {
        if (g_hash_table_size(check->animations) == 0) return;
        begin_file(check, path);
        cli_check_report(check, REEL_UNREADABLE,
                         "there is no such file, and WebGAL plays only the files that it lists");
        return;
    }
    reel_file file;
    reel_json_document table;
    reel_error fault;
    bool is_read = read_file(check, path, &file);
    bool parsed = is_read && reel_json_parse(&table, file.contents, &(reel_json_desc){.file = ""}, &fault);
    reel_file_release(&file);
    if (is_read && !parsed) cli_check_relay(check, &fault);
    if (!parsed) return;
    if (table.root.type == REEL_JSON_ARRAY) {
        check_table_entries(check, &table);
    } else {
        cli_check_report(check, REEL_BAD_FORMAT, "the table is an array of names, not %s",
                         reel_json_type_name(table.root.type));
    }
    reel_json_free(&table);
}

typedef struct scene_walk {
    cli_check *check;
    uint32_t count;
} scene_walk;

static bool visit_scene(void *user, const char *path, const char *relative, reel_path_info info) {
    (void)relative;
    scene_walk *walk = user;
    if (g_str_has_prefix(reel_path_name(path), "._")) return true;
    if (info.error) {
        begin_file(walk->check, path);
        cli_check_report(walk->check, REEL_UNREADABLE, "cannot read: %s", strerror(info.error));
    } else if (info.kind == REEL_PATH_FILE && reel_path_has_extension(path, ".txt")) {
        reel_file file;
        if (read_file(walk->check, path, &file)) cli_check_scene(walk->check, file.contents);
        reel_file_release(&file);
        walk->count++;
    }
    return true;
}

static void check_targets(cli_check *check) {
    for (guint i = 0; i < check->targets->len && !check->has_variable_id; i++) {
        const cli_mistake *target = &g_array_index(check->targets, cli_mistake, i);
        if (g_hash_table_contains(check->ids, target->message)) continue;
        check->file = target->file;
        check->line = target->line;
        cli_check_report(check, REEL_UNKNOWN_TARGET, "no scene puts \"%.200s\" on the stage", target->message);
    }
}

/* An unlisted file that a scene uses has already been reported, at that scene's line. */
static void check_unused_files_are_listed(cli_check *check) {
    GHashTableIter names;
    g_hash_table_iter_init(&names, check->animations);
    for (gpointer name; check->listed && g_hash_table_iter_next(&names, &name, NULL);) {
        if (g_hash_table_contains(check->listed, name) || g_hash_table_contains(check->used_animations, name)) continue;
        g_autofree char *file = g_strconcat(name, ".json", NULL);
        g_autofree char *path = g_build_path("/", check->game, "animation", file, NULL);
        begin_file(check, path);
        cli_check_report(check, REEL_UNKNOWN_ANIMATION,
                         "animationTable.json does not list \"%.200s\", so WebGAL will not play it", (char *)name);
    }
}

static void print_summary(const cli_check *check, uint32_t scenes) {
    guint mistakes = check->mistakes->len, animations = g_hash_table_size(check->animations);
    cli_print("%u mistake%s in %u scene%s and %u animation%s", mistakes, cli_plural(mistakes), scenes,
              cli_plural(scenes), animations, cli_plural(animations));
    fflush(stdout);
    guint built_ins = g_hash_table_size(check->built_ins);
    if (built_ins == 0) return;
    fprintf(stderr, "reel: note: the scenes use %u of reel's built-in animations; WebGAL needs a file for each\n",
            built_ins);
}

static int check_game(cli_check *check, bool as_json) {
    reel_error err;
    if (cli_has_folder(check->game, "animation") && !cli_visit_animations(check->game, check_animation, check, &err)) {
        return cli_error(&err);
    }
    check_table(check);
    cli_check_add_name(check, check->ids, "stage-main");
    g_autofree char *scenes = g_build_path("/", check->game, "scene", NULL);
    scene_walk walk = {check, 0};
    if (reel_path_is_folder(scenes)) reel_walk_folder(scenes, visit_scene, &walk);
    check_targets(check);
    check_unused_files_are_listed(check);
    int status = cli_check_print(check, as_json);
    if (!as_json) print_summary(check, walk.count);
    return status;
}

int cli_webgal_check(cli_args *args, const char *given) {
    reel_error err;
    g_autofree char *game = cli_open_game(given, &err);
    if (!game) return cli_error(&err);
    g_autofree char *page = g_build_path("/", game, "../index.html", NULL);
    cli_check check = {
        .game = game,
        .in_site = reel_path_stat(page).kind == REEL_PATH_FILE,
        .strings = g_string_chunk_new(4096),
        .mistakes = g_array_new(false, false, sizeof(cli_mistake)),
        .targets = g_array_new(false, false, sizeof(cli_mistake)),
        .figures = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, cli_check_free_figure),
    };
    GHashTable **sets[] = {&check.animations, &check.used_animations, &check.built_ins, &check.ids};
    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) *sets[i] = g_hash_table_new(g_str_hash, g_str_equal);

    int status = check_game(&check, cli_has(args, "json"));

    for (size_t i = 0; i < G_N_ELEMENTS(sets); i++) g_hash_table_unref(*sets[i]);
    if (check.listed) g_hash_table_unref(check.listed);
    g_hash_table_unref(check.figures);
    g_array_unref(check.targets);
    g_array_unref(check.mistakes);
    g_string_chunk_free(check.strings);
    return status;
}
