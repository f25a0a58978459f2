/* `reel convert --watch`. It polls the inputs, which works on every file system, shared ones included. */
#include <inttypes.h>
#include <stdio.h>

#include "cli/convert/batch.h"
#include "platform/files.h"

/* A string that changes when the file, or its output path, does. */
static char *fingerprint(const cli_planned *item) {
    reel_path_info info = reel_path_stat(item->input);
    return g_strdup_printf("%" PRIu64 " %" PRIu64 " %" PRId64 " %s\n%s", info.id, info.size, info.changed, item->input,
                           item->output);
}

/* Polls once, and fills `due` with the rows of `plan` to convert. A changed file is due once two polls in a row give
 * the same fingerprint, so never while it is being written; on the first poll, all are. Returns the next poll's
 * `earlier`: a table from each fingerprint to non-NULL if that version has been converted. */
static GHashTable *find_due(GHashTable *earlier, const cli_plan *plan, cli_plan *due) {
    GHashTable *fingerprints = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    *due = (cli_plan){.items = g_new(cli_planned, plan->count)};
    for (uint32_t i = 0; i < plan->count; i++) {
        char *key = fingerprint(&plan->items[i]);
        void *was_handled = NULL;
        bool is_steady = !earlier || g_hash_table_lookup_extended(earlier, key, NULL, &was_handled);
        if (is_steady && !was_handled) due->items[due->count++] = plan->items[i];
        g_hash_table_replace(fingerprints, key, is_steady ? key : NULL);
    }
    return fingerprints;
}

int cli_watch(const cli_plan_desc *inputs, const cli_batch_desc *desc) {
    for (GHashTable *earlier = NULL;;) {
        double start = cli_now();
        cli_plan plan = cli_plan_batch(inputs), due;
        GHashTable *fingerprints = find_due(earlier, &plan, &due);
        double seconds = cli_now() - start;
        if (due.count > 0) cli_run_batch(&due, desc);
        if (due.count > 0 || !earlier) fputs("Watching for changes; Ctrl-C stops\n", stderr);
        if (earlier) g_hash_table_unref(earlier);
        earlier = fingerprints;
        g_free(due.items);
        cli_plan_free(&plan);
        /* A large archive is looked at less often, so that watching takes a tenth of a core at most. */
        g_usleep((gulong)(MAX(seconds * 10, 0.2) * G_USEC_PER_SEC));
    }
}
