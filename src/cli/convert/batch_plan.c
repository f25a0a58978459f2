/* Lists a batch's inputs, and gives each an output folder that no other has. */
#include "cli/convert/batch_plan.h"

#include <string.h>

#include "base/hash.h"
#include "cli/search.h"
#include "platform/files.h"

#define DEFAULT_OUTPUT "output"

static const char *last_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* `relative` without its extension, below `folder` if that is not empty, in names that the system allows. */
static char *bundle_name(const char *folder, const char *relative) {
    const char *name = last_name(relative), *dot = strrchr(name, '.');
    if (!dot || dot < name + strspn(name, ".")) dot = name + strlen(name); /* "...swf" must not become "..". */
    g_autofree char *path = g_strdup_printf("%s%s%.*s", folder, folder[0] ? "/" : "", (int)(dot - relative), relative);
    g_auto(GStrv) names = g_strsplit(path, "/", -1);
    for (char **each = names; *each; each++) {
        g_autofree char *given = *each;
        *each = reel_legal_name(given);
    }
    return g_strjoinv("/", names);
}

typedef struct batch_planner {
    const cli_plan_desc *desc;
    GArray *items; /* Until make_names_unique() has run, each `output` is relative to the output folder. */
    GHashTable *seen;
} batch_planner;

/* A file that was named before is left out. */
static void add_input(batch_planner *p, const char *path, const char *top, const char *relative, int error) {
    const char *file = last_name(path);
    g_autofree char *folder = g_path_get_dirname(path), *real = reel_real_path(folder);
    if (!g_hash_table_add(p->seen, g_strconcat(real ? real : folder, "/", file, NULL))) return;
    g_autofree char *name = p->desc->beside ? bundle_name("", file) : bundle_name(top, relative);
    char *output = g_strdup_printf("%.*s%s", p->desc->beside ? (int)(file - path) : 0, path, name);
    g_array_append_vals(p->items, &(cli_planned){g_strdup(path), output, error, false}, 1);
}

static void add_folder(batch_planner *p, const char *folder) {
    g_autofree char *real = p->desc->input_count > 1 ? reel_real_path(folder) : NULL;
    cli_found_list found = cli_find_swfs(folder);
    for (uint32_t i = 0; i < found.count; i++) {
        const cli_found *file = &found.items[i];
        add_input(p, file->path, real ? last_name(real) : "", file->relative, file->error);
    }
    cli_found_free(&found);
}

/* Returns false if the name was taken already, in any letter case. */
static bool take_name(GHashTable *taken, const char *name, gssize length) {
    bool is_text = g_utf8_validate(name, length, NULL);
    return g_hash_table_add(taken, is_text ? g_utf8_strdown(name, length) : g_ascii_strdown(name, length));
}

/* Where names clash, a folder of the inputs keeps its name; failing that the first file does. The rest are numbered. */
static void make_names_unique(cli_planned *items, uint32_t count) {
    g_autoptr(GHashTable) taken = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < count; i++) {
        const char *name = items[i].output;
        for (const char *slash = strchr(name, '/'); slash; slash = strchr(slash + 1, '/')) {
            take_name(taken, name, slash - name);
        }
    }
    for (uint32_t i = 0; i < count; i++) items[i].renamed = !take_name(taken, items[i].output, -1);
    for (uint32_t i = 0; i < count; i++) {
        if (!items[i].renamed) continue;
        g_autofree char *stem = g_steal_pointer(&items[i].output);
        for (unsigned number = 2; !items[i].output || !take_name(taken, items[i].output, -1); number++) {
            g_free(items[i].output);
            items[i].output = g_strdup_printf("%s-%u", stem, number);
        }
    }
}

bool cli_is_single_file(const cli_plan_desc *desc) {
    return desc->input_count == 1 && !reel_path_is_folder(desc->inputs[0]);
}

cli_plan cli_plan_batch(const cli_plan_desc *desc) {
    GArray *items = g_array_new(false, false, sizeof(cli_planned));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    batch_planner p = {desc, items, seen};
    for (uint32_t i = 0; i < desc->input_count; i++) {
        const char *input = desc->inputs[i];
        if (reel_path_is_folder(input)) {
            add_folder(&p, input);
        } else {
            add_input(&p, input, "", last_name(input), 0);
        }
    }
    uint32_t count = items->len;
    cli_plan plan = {(void *)g_array_free(items, false), 0};
    make_names_unique(plan.items, count);
    const char *folder = desc->output ? desc->output : desc->beside ? "" : DEFAULT_OUTPUT;
    bool is_bundle = desc->output && cli_is_single_file(desc);
    for (uint32_t i = 0; i < count; i++) {
        cli_planned item = plan.items[i];
        g_autofree char *name = item.output;
        /* Shards go by the bundle's name, so adding a file moves no other to another machine. */
        if (reel_hash(name, strlen(name), 0) % desc->shard_count == desc->shard) {
            item.output = is_bundle ? g_strdup(folder) : g_build_path("/", folder, name, NULL);
            plan.items[plan.count++] = item;
        } else {
            g_free(item.input);
        }
    }
    return plan;
}

void cli_plan_free(cli_plan *plan) {
    for (uint32_t i = 0; i < plan->count; i++) {
        g_free(plan->items[i].input);
        g_free(plan->items[i].output);
    }
    g_free(plan->items);
}
