/* `reel list`: the animations that a scene can name. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/array.h"
#include "base/text.h"
#include "cli/options.h"
#include "cli/report.h"
#include "cli/webgal/game.h"
#include "reel/keyframes.h"

typedef struct list_entry {
    char *name;
    int version; /* 0 if the file cannot be used; even then it hides the built-in of its name. */
    double length;
    bool builtin;
} list_entry;

typedef REEL_ARRAY(list_entry) entry_list;

/* Takes over `name` and `keyframes`, either of which may be NULL. */
static bool add_entry(entry_list *entries, char *name, reel_keyframes *keyframes, bool builtin, reel_error *err) {
    list_entry added = {.name = name, .builtin = builtin};
    if (keyframes) {
        added.version = reel_keyframes_version(keyframes);
        added.length = reel_keyframes_length(keyframes);
    }
    reel_keyframes_destroy(keyframes);
    if (name && REEL_PUSH(NULL, entries, added)) return true;
    free(name);
    return reel_fail_memory(err, NULL);
}

static bool add_file(void *entries, const char *path, const char *name, reel_error *err) {
    reel_keyframes *keyframes = reel_keyframes_load(path, NULL, err);
    reel_warnings warnings = cli_warnings();
    if (!keyframes) warnings.report(warnings.user, err);
    return add_entry(entries, strdup(name), keyframes, false, err);
}

static bool is_listed(const entry_list *entries, const char *name) {
    for (uint32_t i = 0; i < entries->count; i++) {
        if (strcmp(entries->items[i].name, name) == 0) return true;
    }
    return false;
}

/* A file hides the built-in of its name, which a script then reaches as NAME-v2. */
static bool add_builtins(entry_list *entries, reel_error *err) {
    for (uint32_t i = 0; i < reel_builtin_count(); i++) {
        const char *own = reel_builtin_name(i);
        char name[64];
        snprintf(name, sizeof name, "%s%s", own, is_listed(entries, own) ? "-v2" : "");
        if (is_listed(entries, name)) continue;
        reel_keyframes *keyframes = reel_keyframes_find(NULL, own, NULL, err);
        if (!keyframes || !add_entry(entries, strdup(name), keyframes, true, err)) return false;
    }
    return true;
}

static int print_json(const entry_list *entries, int least_version) {
    reel_json_writer *json = &(reel_json_writer){.out = &(reel_buffer){0}};
    reel_json_begin_array(json, NULL);
    for (uint32_t i = 0; i < entries->count; i++) {
        const list_entry *e = &entries->items[i];
        if (e->version < least_version) continue;
        reel_json_begin_object(json, NULL);
        reel_json_put_string(json, "name", e->name);
        reel_json_put_integer(json, "version", (uint64_t)e->version);
        reel_json_put_bool(json, "builtin", e->builtin);
        reel_json_put_double(json, "length", e->length);
        reel_json_end(json);
    }
    return cli_print_json(json);
}

static int print_table(const entry_list *entries, int least_version) {
    unsigned hidden = 0;
    for (uint32_t i = 0; i < entries->count; i++) {
        const list_entry *e = &entries->items[i];
        hidden += e->version == 1 && least_version > 1;
        if (e->version < least_version) continue;
        char length[REEL_NUMBER_SIZE];
        reel_format_double(e->length, length);
        cli_print("%-28s v%d %7s ms  %s", e->name, e->version, length, e->builtin ? "built in" : "file");
    }
    fflush(stdout);
    if (hidden) {
        fprintf(stderr, "reel: note: %u version 1 animation%s hidden; --all lists them too\n", hidden,
                hidden == 1 ? " is" : "s are");
    }
    return CLI_OK;
}

static int run(cli_args *args) {
    if (args->input_count > 1) return cli_misuse(args, "give at most one folder");
    reel_error err;
    entry_list entries = {0};
    int least_version = cli_has(args, "all") ? 1 : 2, status;
    if ((args->input_count && !cli_visit_animations(args->inputs[0], add_file, &entries, &err)) ||
        !add_builtins(&entries, &err)) {
        status = cli_error(&err);
    } else {
        status = (cli_has(args, "json") ? print_json : print_table)(&entries, least_version);
    }
    for (uint32_t i = 0; i < entries.count; i++) free(entries.items[i].name);
    REEL_ARRAY_FREE(NULL, &entries);
    return status;
}

static const cli_option options[] = {
    {"all", NULL, "Also list version 1 animations, which are only there for old scripts.", 0},
    {"json", NULL, "Print a JSON array.", 0},
    {0},
};

const cli_command cli_list_command = {
    .name = "list",
    .summary = "List the keyframe animations that a scene can name",
    .usage = "[DIR] [--all] [--json]",
    .description = "Lists the animations in DIR, which is a WebGAL game or its animation folder,\n"
                   "and then the built-in ones. A built-in whose name a file has taken is listed\n"
                   "as NAME-v2, by which a script can still reach it.",
    .options = options,
    .run = run,
};
