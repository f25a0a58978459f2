/* --watch looks at the inputs again and again, which works on every file system, shared ones included. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/convert/batch.h"
#include "platform/files.h"

/* Stands for a file's paths, size and time. */
static char *state_of(const cli_planned *item) {
    reel_path_info info = reel_path_stat(item->input);
    return g_strdup_printf("%" PRIu64 " %" PRIu64 " %" PRId64 " %s\n%s", info.id, info.size, info.changed, item->input,
                           item->output);
}

/* Looks once, and returns the states that it saw, each with whether it was handled. A file is due when it looks the
 * same twice, so not while it is written. At first, with no `earlier` look, all are. `due` borrows rows of `plan`. */
static GHashTable *find_due(GHashTable *earlier, const cli_plan *plan, cli_plan *due) {
    GHashTable *states = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    *due = (cli_plan){.items = g_new(cli_planned, plan->count)};
    for (uint32_t i = 0; i < plan->count; i++) {
        char *state = state_of(&plan->items[i]);
        void *was_handled = NULL;
        bool is_steady = !earlier || g_hash_table_lookup_extended(earlier, state, NULL, &was_handled);
        if (is_steady && !was_handled) due->items[due->count++] = plan->items[i];
        g_hash_table_replace(states, state, is_steady ? state : NULL);
    }
    return states;
}

int cli_watch(const cli_plan_desc *inputs, const cli_batch_desc *desc) {
    for (GHashTable *earlier = NULL;;) {
        double start = cli_now();
        cli_plan plan = cli_plan_batch(inputs), due;
        GHashTable *states = find_due(earlier, &plan, &due);
        double seconds = cli_now() - start;
        if (due.count > 0) cli_run_batch(&due, desc);
        if (due.count > 0 || !earlier) fputs("Watching for changes; Ctrl-C stops\n", stderr);
        if (earlier) g_hash_table_unref(earlier);
        earlier = states;
        g_free(due.items);
        cli_plan_free(&plan);
        /* A large archive is looked at less often, so that watching takes a tenth of a core at most. */
        g_usleep((gulong)(MAX(seconds * 10, 0.2) * G_USEC_PER_SEC));
    }
}
