#include "cli/convert/batch_plan.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/hash.h"
#include "cli/search.h"

#define DEFAULT_OUTPUT "output"

typedef struct name_set {
    REEL_ARRAY(const char *) names;
    reel_hash_index index;
    reel_arena arena;
    bool ignores_case;
} name_set;

/* Sets `added` unless the name was there. Returns false if memory ran out. */
static bool name_set_add(name_set *set, const char *name, size_t length, bool *added) {
    char *key = reel_arena_string(&set->arena, name, length);
    if (!key) return false;
    for (size_t i = 0; set->ignores_case && i < length; i++) key[i] = (char)tolower((unsigned char)key[i]);
    uint64_t hash = reel_hash(key, length, 0);
    *added = false;
    for (uint32_t cursor = 0, row;
         set->names.count && (row = reel_hash_index_next(&set->index, hash, &cursor)) != REEL_NONE;) {
        if (strcmp(set->names.items[row], key) == 0) return true;
    }
    *added = true;
    return REEL_PUSH(NULL, &set->names, key) && reel_hash_index_add(&set->index, NULL, hash, set->names.count - 1);
}

static void name_set_free(name_set *set) {
    REEL_ARRAY_FREE(NULL, &set->names);
    reel_hash_index_free(&set->index, NULL);
    reel_arena_free(&set->arena);
}

static REEL_PRINTF(1) char *format_text(const char *format, ...) {
    char *text;
    va_list arguments;
    va_start(arguments, format);
    int length = vasprintf(&text, format, arguments);
    va_end(arguments);
    return length < 0 ? NULL : text;
}

static bool is_folder(const char *path) {
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

static const char *last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* `relative` without its extension, below `folder` if that is not empty. */
static char *bundle_name(const char *folder, const char *relative) {
    const char *name = last_name(relative), *dot = strrchr(name, '.');
    if (!dot || dot < name + strspn(name, ".")) dot = name + strlen(name); /* "...swf" must not become "..". */
    return format_text("%s%s%.*s", folder, folder[0] ? "/" : "", (int)(dot - relative), relative);
}

/* Until the names are settled, `output` is relative to the output folder. A file that was named before is left out. */
static bool add_input(cli_plan *plan, name_set *seen, const char *path, char *name, int error) {
    const char *file = last_name(path);
    char *folder = format_text("%.*s.", (int)(file - path), path);
    char *real = folder ? realpath(folder, NULL) : NULL;
    char *identity = folder ? format_text("%s/%s", real ? real : folder, file) : NULL;
    cli_planned item = {.input = strdup(path), .output = name, .error = error};
    bool is_new = false;
    bool ok = item.input && name && identity && name_set_add(seen, identity, strlen(identity), &is_new) &&
              (!is_new || REEL_PUSH(NULL, plan, item));
    if (!ok || !is_new) {
        free(item.input);
        free(name);
    }
    free(identity);
    free(real);
    free(folder);
    return ok;
}

static bool add_folder(cli_plan *plan, name_set *seen, const char *folder, bool keep_its_name) {
    char *real = keep_its_name ? realpath(folder, NULL) : NULL;
    cli_found_list found = {0};
    bool ok = cli_find_swfs(folder, &found);
    for (uint32_t i = 0; ok && i < found.count; i++) {
        const cli_found *file = &found.items[i];
        ok = add_input(plan, seen, file->path, bundle_name(real ? last_name(real) : "", file->relative), file->error);
    }
    cli_found_free(&found);
    free(real);
    return ok;
}

/* The folders of the structure keep their names, then the first file of each stem, and the rest are numbered. */
static bool settle_names(cli_plan *plan) {
    name_set taken = {.ignores_case = true};
    bool ok = true, added = false;
    for (uint32_t i = 0; ok && i < plan->count; i++) {
        const char *name = plan->items[i].output;
        for (const char *slash = strchr(name, '/'); ok && slash; slash = strchr(slash + 1, '/')) {
            ok = name_set_add(&taken, name, (size_t)(slash - name), &added);
        }
    }
    for (uint32_t i = 0; ok && i < plan->count; i++) {
        ok = name_set_add(&taken, plan->items[i].output, strlen(plan->items[i].output), &added);
        plan->items[i].renamed = !added;
    }
    for (uint32_t i = 0; ok && i < plan->count; i++) {
        cli_planned *item = &plan->items[i];
        added = !item->renamed;
        for (unsigned number = 2; ok && !added; number++) {
            char *name = format_text("%s-%u", item->output, number);
            ok = name && name_set_add(&taken, name, strlen(name), &added);
            free(added ? item->output : name);
            if (added) item->output = name;
        }
    }
    name_set_free(&taken);
    return ok;
}

/* Shares go by the bundle's name, so adding a file moves no other to another machine. */
static void keep_shard(cli_plan *plan, const cli_plan_desc *desc) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < plan->count; i++) {
        cli_planned item = plan->items[i];
        if (reel_hash(item.output, strlen(item.output), 0) % desc->shard_count == desc->shard) {
            plan->items[kept++] = item;
        } else {
            free(item.input);
            free(item.output);
        }
    }
    plan->count = kept;
}

static bool place_outputs(cli_plan *plan, const cli_plan_desc *desc) {
    const char *folder = desc->output ? desc->output : DEFAULT_OUTPUT;
    bool is_bundle = desc->output && cli_is_single_file(desc);
    for (uint32_t i = 0; i < plan->count; i++) {
        char *name = plan->items[i].output;
        const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
        plan->items[i].output = is_bundle ? strdup(folder) : format_text("%s%s%s", folder, separator, name);
        free(name);
        if (!plan->items[i].output) return false;
    }
    return true;
}

bool cli_is_single_file(const cli_plan_desc *desc) {
    return desc->input_count == 1 && !is_folder(desc->inputs[0]);
}

bool cli_plan_batch(const cli_plan_desc *desc, cli_plan *plan) {
    *plan = (cli_plan){0};
    name_set seen = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < desc->input_count; i++) {
        const char *input = desc->inputs[i];
        ok = is_folder(input) ? add_folder(plan, &seen, input, desc->input_count > 1)
                              : add_input(plan, &seen, input, bundle_name("", last_name(input)), 0);
    }
    name_set_free(&seen);
    ok = ok && settle_names(plan);
    if (ok) keep_shard(plan, desc);
    if (ok && place_outputs(plan, desc)) return true;
    cli_plan_free(plan);
    return false;
}

void cli_plan_free(cli_plan *plan) {
    for (uint32_t i = 0; i < plan->count; i++) {
        free(plan->items[i].input);
        free(plan->items[i].output);
    }
    REEL_ARRAY_FREE(NULL, plan);
}
