/* Converts a folder's movies as a batch, and writes the page that lists them. */
#include "cli/preview/gallery.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "cli/output_file.h"
#include "cli/preview/names.h"
#include "cli/preview/page.h"
#include "cli/report.h"
#include "cli/search.h"
#include "platform/folder.h"

/* Says that the folder is a gallery's, and so that the entries in it are reel's to replace. */
#define GALLERY_MARK ".reel-gallery"

typedef struct gallery {
    const cli_gallery_desc *desc;
    char *store; /* The folder of the entries. */
    reel_folder *locked_store;
    cli_found_list found;
    cli_plan plan;        /* A row for each that was found. */
    reel_error *failures; /* Likewise. */
} gallery;

static uint64_t id_of(const cli_found *file) {
    return reel_hash(file->relative, strlen(file->relative), 0);
}

static void plan_entries(gallery *g) {
    const char *page = g->desc->page;
    int stem = (int)(strlen(page) - (reel_path_has_extension(page, ".html") ? strlen(".html") : 0));
    g->store = g_strdup_printf("%.*s.files", stem, page);
    g->found = cli_find_movies(g->desc->folder);
    g->plan = (cli_plan){g_new(cli_planned, g->found.count), g->found.count};
    g->failures = g_new0(reel_error, g->found.count);
    for (uint32_t i = 0; i < g->found.count; i++) {
        const cli_found *file = &g->found.items[i];
        char *output = g_strdup_printf("%s/%016" PRIx64, g->store, id_of(file));
        g->plan.items[i] = (cli_planned){g_strdup(file->path), output, file->error, false};
    }
}

static bool is_foreign(const char *folder) {
    g_auto(GStrv) names = reel_list_folder(folder);
    bool has_files = false;
    for (char **name = names; name && *name; name++) has_files |= !g_str_has_prefix(*name, ".reel-");
    return has_files && !g_strv_contains((const char **)names, GALLERY_MARK);
}

/* Makes the folder of the entries if need be, and waits for any other run that is writing to it. */
static bool claim_store(gallery *g, reel_error *err) {
    if (is_foreign(g->store)) {
        return reel_fail(err, REEL_UNWRITABLE,
                         "%s: the gallery needs this folder, but reel did not make it; choose another -o", g->store);
    }
    g_autofree char *mark = g_build_path("/", g->store, GALLERY_MARK, NULL);
    if (!cli_write_output(mark, &cli_own_file, (reel_bytes){"", 0}, err)) return false;
    reel_folder *store = reel_folder_open_path(g->store);
    g->locked_store = store ? reel_folder_lock(store, ".") : NULL;
    reel_folder_close(store);
    return g->locked_store || reel_fail(err, REEL_UNWRITABLE, "%s: cannot write: %s", g->store, strerror(errno));
}

static bool write_entry(const void *user, const cli_conversion *task, cli_converted *result, reel_error *err) {
    const cli_gallery_desc *whole = user;
    cli_entry_desc desc = whole->entry;
    const char *relative = task->input + strlen(whole->folder);
    desc.title = relative + strspn(relative, "/");
    return cli_write_entry(task, &desc, result, err);
}

static void write_item(const gallery *g, uint32_t index, reel_json_writer *json) {
    const cli_found *file = &g->found.items[index];
    const reel_error *failure = &g->failures[index];
    char id[CLI_ENTRY_ID_DIGITS + 1];
    snprintf(id, sizeof id, "%016" PRIx64, id_of(file));
    reel_json_begin_object(json, NULL);
    reel_json_put_string(json, "id", id);
    cli_write_readable_path(json, "path", file->relative, g->desc->convert.encoding);
    if (failure->status != REEL_OK) {
        g_autofree char *path = g_build_path("/", g->desc->entry.title, file->relative, NULL);
        g_autofree char *shown = cli_readable_path(path, g->desc->convert.encoding);
        g_autoptr(GString) message = g_string_new(failure->message);
        cli_rename_in_message(message, file->path, shown);
        cli_rename_in_message(message, g->store, reel_path_name(g->store));
        cli_write_fault(json, "failure", failure->status, message->str);
    } else {
        cli_write_card(json, g->plan.items[index].output);
    }
    reel_json_end(json);
}

static bool write_index(const gallery *g, reel_error *err) {
    reel_json_writer *json = &(reel_json_writer){.out = &(reel_buffer){0}};
    reel_json_begin_object(json, NULL);
    cli_write_readable_path(json, "title", g->desc->entry.title, g->desc->convert.encoding);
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

static bool is_entry_name(const char *name) {
    if (strspn(name, "0123456789abcdef") != CLI_ENTRY_ID_DIGITS) return false;
    return strcmp(name + CLI_ENTRY_ID_DIGITS, ".js") == 0 || strcmp(name + CLI_ENTRY_ID_DIGITS, ".webp") == 0;
}

/* Removes the entries of movies that are gone. */
static void sweep_store(const gallery *g) {
    g_autoptr(GHashTable) ids = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    for (uint32_t i = 0; i < g->plan.count; i++) g_hash_table_add(ids, g_path_get_basename(g->plan.items[i].output));
    g_auto(GStrv) names = reel_list_folder(g->store);
    for (char **name = names; name && *name; name++) {
        g_autofree char *id = g_strndup(*name, CLI_ENTRY_ID_DIGITS);
        if (is_entry_name(*name) && !g_hash_table_contains(ids, id)) reel_folder_remove(g->locked_store, *name);
    }
}

static int fill_gallery(gallery *g) {
    reel_error err;
    plan_entries(g);
    if (g->found.count == 0) {
        reel_set_error(&err, REEL_UNREADABLE, "%s: there is no SWF or bundle in this folder, or below it",
                       g->desc->folder);
        return cli_error(&err);
    }
    if (!claim_store(g, &err)) return cli_error(&err);
    cli_batch_desc batch = g->desc->batch;
    batch.failures = g->failures;
    int status = cli_run_batch(&g->plan, &batch);
    if (!write_index(g, &err)) return cli_error(&err);
    sweep_store(g);
    cli_print("wrote %s: a gallery of %u file%s; open it in a browser, and keep %s beside it", g->desc->page,
              g->found.count, cli_plural(g->found.count), g->store);
    return status;
}

int cli_write_gallery(const cli_gallery_desc *desc) {
    if (desc->batch.args->worker) return cli_work_for_batch(desc->batch.args, desc->convert, write_entry, desc);
    gallery g = {.desc = desc};
    int status = fill_gallery(&g);
    g_free(g.failures);
    reel_folder_close(g.locked_store);
    cli_plan_free(&g.plan);
    cli_found_free(&g.found);
    g_free(g.store);
    return status;
}
