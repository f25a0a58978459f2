#include "cli/preview/gallery.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "cli/preview/page.h"
#include "cli/preview/project.h"
#include "cli/report.h"
#include "cli/search.h"
#include "image/codec.h"

/* Says that the folder is a gallery's, and so that the entries in it are reel's to replace. */
#define GALLERY_MARK ".reel-gallery"

typedef struct gallery {
    const cli_gallery_desc *desc;
    char *store; /* The folder of the entries. */
    DIR *locked_store;
    cli_found_list found;
    cli_plan plan;         /* A row for each that was found. */
    reel_error **failures; /* Likewise; NULL for those that went well. */
    bool lacked_memory;
} gallery;

static uint64_t id_of(const cli_found *file) {
    return reel_hash(file->relative, strlen(file->relative), 0);
}

static bool plan_entries(gallery *g) {
    const char *page = g->desc->page;
    int stem = (int)(strlen(page) - (reel_path_has_extension(page, ".html") ? strlen(".html") : 0));
    if (asprintf(&g->store, "%.*s.files", stem, page) < 0) g->store = NULL;
    if (!g->store || !cli_find_movies(g->desc->folder, &g->found)) return false;
    for (uint32_t i = 0; i < g->found.count; i++) {
        const cli_found *file = &g->found.items[i];
        if (!REEL_PUSH(NULL, &g->plan, (cli_planned){.input = strdup(file->path), .error = file->error})) return false;
        cli_planned *item = &g->plan.items[i];
        if (asprintf(&item->output, "%s/%016" PRIx64, g->store, id_of(file)) < 0) item->output = NULL;
        if (!item->input || !item->output) return false;
    }
    g->failures = calloc(g->found.count + 1, sizeof(reel_error *));
    return g->failures != NULL;
}

static bool has_files(const char *folder) {
    DIR *listing = opendir(folder);
    bool found = false;
    for (const struct dirent *file; listing && !found && (file = readdir(listing)) != NULL;) {
        found = strcmp(file->d_name, ".") != 0 && strcmp(file->d_name, "..") != 0 &&
                strncmp(file->d_name, ".reel-", 6) != 0;
    }
    if (listing) closedir(listing);
    return found;
}

/* Makes the folder of the entries if need be, and waits for any other run that is writing to it. */
static bool claim_store(gallery *g, reel_error *err) {
    char *mark = reel_path_join(NULL, g->store, GALLERY_MARK);
    if (!mark) return reel_fail_memory(err, g->store);
    bool is_foreign = has_files(g->store) && access(mark, F_OK) != 0;
    bool ok = is_foreign ? reel_fail(err, REEL_UNWRITABLE,
                                     "%s: the gallery needs this folder, but reel did not make it; choose another -o",
                                     g->store)
                         : reel_write_file(mark, (reel_bytes){"", 0}, err);
    free(mark);
    if (!ok) return false;
    g->locked_store = opendir(g->store);
    if (!g->locked_store) return reel_fail(err, REEL_UNWRITABLE, "%s: cannot write: %s", g->store, strerror(errno));
    flock(dirfd(g->locked_store), LOCK_EX); /* Where there are no locks, each file still appears whole. */
    return true;
}

static bool write_entry(void *user, const cli_conversion *task, cli_converted *result, reel_error *err) {
    const gallery *g = user;
    cli_entry_desc desc = g->desc->entry;
    const char *relative = task->input + strlen(g->desc->folder);
    desc.title = relative + strspn(relative, "/");
    return cli_write_entry(task, &desc, result, err);
}

static void note_outcome(void *user, uint32_t item, const cli_outcome *outcome) {
    gallery *g = user;
    if (outcome->ok) return;
    g->failures[item] = malloc(sizeof(reel_error));
    if (g->failures[item]) *g->failures[item] = outcome->error;
    g->lacked_memory |= !g->failures[item];
}

static void write_item(const gallery *g, uint32_t index, reel_json_writer *json) {
    const cli_found *file = &g->found.items[index];
    const reel_error *failure = g->failures[index];
    char id[CLI_ENTRY_ID_DIGITS + 1];
    snprintf(id, sizeof id, "%016" PRIx64, id_of(file));
    reel_json_begin_object(json, NULL);
    reel_json_put_string(json, "id", id);
    cli_write_readable_path(json, "path", file->relative, g->desc->batch.convert.encoding);
    if (failure) {
        reel_json_begin_object(json, "failure");
        reel_json_put_string(json, "code", reel_status_name(failure->status));
        reel_json_put_string(json, "message", failure->message);
        reel_json_end(json);
    } else {
        cli_write_card(json, g->plan.items[index].output);
    }
    reel_json_end(json);
}

static bool write_index(const gallery *g, reel_error *err) {
    reel_json_writer *json = &(reel_json_writer){.out = &(reel_buffer){.failed = g->lacked_memory}};
    reel_json_begin_object(json, NULL);
    cli_write_readable_path(json, "title", g->desc->entry.title, g->desc->batch.convert.encoding);
    const char *slash = strrchr(g->store, '/');
    reel_json_put_string(json, "folder", slash ? slash + 1 : g->store);
    reel_json_begin_array(json, "entries");
    for (uint32_t i = 0; i < g->found.count; i++) write_item(g, i, json);
    reel_json_end(json);
    reel_json_end(json);
    uint64_t size;
    bool ok = cli_write_page(g->desc->page, json->out, &size, err);
    reel_buffer_free(json->out);
    return ok;
}

static int compare_ids(const void *left, const void *right) {
    uint64_t a = *(const uint64_t *)left, b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static bool is_entry_name(const char *name) {
    if (strspn(name, "0123456789abcdef") != CLI_ENTRY_ID_DIGITS) return false;
    return strcmp(name + CLI_ENTRY_ID_DIGITS, ".js") == 0 || strcmp(name + CLI_ENTRY_ID_DIGITS, ".webp") == 0;
}

/* Removes the entries of movies that are gone. */
static void sweep_store(const gallery *g) {
    uint64_t *ids = malloc(g->found.count * sizeof *ids);
    if (!ids) return;
    for (uint32_t i = 0; i < g->found.count; i++) ids[i] = id_of(&g->found.items[i]);
    qsort(ids, g->found.count, sizeof *ids, compare_ids);
    rewinddir(g->locked_store);
    for (const struct dirent *file; (file = readdir(g->locked_store)) != NULL;) {
        uint64_t id = strtoull(file->d_name, NULL, 16);
        if (is_entry_name(file->d_name) && !bsearch(&id, ids, g->found.count, sizeof *ids, compare_ids)) {
            unlinkat(dirfd(g->locked_store), file->d_name, 0);
        }
    }
    free(ids);
}

static int fill_gallery(gallery *g) {
    reel_error err;
    if (!plan_entries(g)) {
        reel_fail_memory(&err, g->desc->folder);
        return cli_error(&err);
    }
    if (g->found.count == 0) {
        reel_set_error(&err, REEL_UNREADABLE, "%s: there is no SWF or bundle in this folder, or below it",
                       g->desc->folder);
        return cli_error(&err);
    }
    if (!claim_store(g, &err)) return cli_error(&err);
    cli_batch_desc batch = g->desc->batch;
    batch.task = (cli_batch_task){write_entry, note_outcome, g};
    int status = cli_run_batch(&g->plan, &batch);
    if (!write_index(g, &err)) return cli_error(&err);
    sweep_store(g);
    cli_print("wrote %s: a gallery of %u file%s; open it in a browser, and keep %s beside it", g->desc->page,
              g->found.count, cli_plural(g->found.count), g->store);
    return status;
}

int cli_write_gallery(const cli_gallery_desc *desc) {
    gallery g = {.desc = desc};
    int status = fill_gallery(&g);
    for (uint32_t i = 0; g.failures && i < g.found.count; i++) free(g.failures[i]);
    free(g.failures);
    if (g.locked_store) closedir(g.locked_store);
    cli_plan_free(&g.plan);
    cli_found_free(&g.found);
    free(g.store);
    return status;
}
