/* A bundle is first written to a staging folder, and then appears through one rename. There are three ways:
 * - There is no folder yet: the staging folder, beside it, takes its name.
 * - The folder holds a bundle and perhaps some other files: those are hard-linked into the staging folder, beside it,
 *   and the two are exchanged.
 * - The folder must stay (it is the working directory or a mount point, or has subfolders of the user's), or the system
 *   cannot exchange: the staging folder, inside it, becomes REEL_PENDING_FOLDER and its files are moved up one by one.
 *   The loader looks there first, and the next writer finishes the job. */
#include "convert/write/publish.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "movie/format.h"
#include "reel/movie.h"

#define INNER_STAGING ".reel-staging"

typedef struct publisher {
    const char *path;
    const reel_bundle_file *files;
    uint32_t count;
    const reel_bundle_origin *origin;
    reel_error *err;

    char *name;       /* The folder's name in `parent`. */
    char sibling[32]; /* The staging folder's name in `parent`. */
    reel_folder *parent;
    reel_folder *folder;   /* Locked, or NULL if there is none yet. */
    reel_folder *staging;  /* Locked, or NULL. */
    reel_manifest earlier; /* The manifest of what `folder` holds now. */
    const char *replaced;  /* The owner, in `earlier`, of the files that this bundle replaces. */
} publisher;

typedef enum outcome { FAILED, DONE, TRY_ANOTHER_WAY } outcome;

static bool fail_system(const publisher *job, const char *action, const char *name) {
    if (errno == ENOMEM) return reel_fail_memory(job->err, job->path);
    return reel_fail(job->err, REEL_UNWRITABLE, "%s%s%s: cannot %s: %s", job->path, name ? "/" : "", name ? name : "",
                     action, reel_error_text(errno));
}

/* Opens the parent of the output folder. If the output is a symbolic link, it is followed, so that the link
 * survives. */
static bool open_parent(publisher *job) {
    if (!job->path[0]) return reel_fail(job->err, REEL_UNWRITABLE, "the output folder has an empty name");
    g_autofree char *path = reel_real_path(job->path);
    if (!path) {
        path = g_strdup(job->path);
        for (size_t end = strlen(path); end > 1 && path[end - 1] == '/'; end--) path[end - 1] = '\0';
        if (!reel_make_parents(path)) return fail_system(job, "make the folder", NULL);
    }
    g_autofree char *parent = g_path_get_dirname(path);
    job->name = g_str_has_suffix(path, "/") ? g_strdup(".") : g_path_get_basename(path);
    snprintf(job->sibling, sizeof job->sibling, ".reel-%016" PRIx64, reel_hash(job->name, strlen(job->name), 0));
    job->parent = reel_folder_open_path(parent);
    return job->parent || fail_system(job, "make the folder", NULL);
}

typedef struct sweep {
    reel_folder *staging, *folder;
    reel_manifest written;
} sweep;

static bool sweep_entry(void *context, const char *name, reel_path_info info) {
    const sweep *state = context;
    reel_path_info twin = state->folder ? reel_folder_stat(state->folder, name) : (reel_path_info){0};
    /* It can go if it is a hard link to a file that the folder still has, or if the folder has a newer file of that
     * name. */
    bool is_spare = reel_is_same_file(twin, info) || (twin.kind != REEL_PATH_MISSING && twin.modified > info.modified);
    if (strcmp(name, REEL_MANIFEST_FILE) == 0) return true;
    if (info.kind == REEL_PATH_FOLDER && reel_folder_remove_empty(state->staging, name)) return true;
    if (reel_manifest_find(&state->written, name) || is_spare) {
        reel_folder_remove(state->staging, name);
    } else if (state->folder) {
        /* The user saved it just before the exchange, so it moves back. */
        reel_folder_move(state->staging, state->folder, name);
    }
    return true;
}

/* Empties a staging folder, which may hold a replaced or unfinished bundle and links to the user's files. Its manifest
 * is written first and removed last, so that an interrupted sweep can be resumed. */
static void sweep_staging(reel_folder *staging, reel_folder *folder) {
    sweep state = {.staging = staging, .folder = folder};
    if (reel_manifest_read(&state.written, staging) && reel_folder_walk(staging, sweep_entry, &state)) {
        reel_folder_remove(staging, REEL_MANIFEST_FILE);
    }
    reel_manifest_free(&state.written);
}

/* Makes and locks the staging folder, and empties it, since a killed writer may have left files there. */
static bool open_staging(publisher *job, reel_folder *home, const char *name) {
    do {
        if (!reel_folder_make(home, name) && errno != EEXIST) return false;
        job->staging = reel_folder_lock(home, name);
    } while (!job->staging && errno == ENOENT);
    if (job->staging) sweep_staging(job->staging, job->folder);
    return job->staging != NULL;
}

static void discard_staging(publisher *job, reel_folder *home, const char *name) {
    sweep_staging(job->staging, job->folder);
    reel_folder_remove_empty(home, name);
    g_clear_pointer(&job->staging, reel_folder_close);
}

static bool write_manifest(const publisher *job) {
    reel_buffer text = {0};
    reel_manifest_write(&text, job->files, job->count, job->origin, &job->earlier, job->replaced);
    bool ok = text.failed
                  ? reel_fail_memory(job->err, job->path)
                  : reel_folder_write(job->staging, REEL_MANIFEST_FILE, &text) || fail_system(job, "write", NULL);
    reel_buffer_free(&text);
    return ok;
}

static bool fill_staging(const publisher *job) {
    if (!write_manifest(job)) return false;
    for (uint32_t i = 0; i < job->count; i++) {
        const reel_bundle_file *file = &job->files[i];
        if (!reel_folder_write(job->staging, file->name, &file->contents)) return fail_system(job, "write", file->name);
    }
    return true;
}

static outcome publish_new(publisher *job) {
    if (!open_staging(job, job->parent, job->sibling)) {
        fail_system(job, "make the folder", NULL);
        return FAILED;
    }
    outcome result = TRY_ANOTHER_WAY; /* The result if another writer has made the folder meanwhile. */
    if (!reel_folder_has(job->parent, job->name)) {
        if (!fill_staging(job)) {
            result = FAILED;
        } else if (reel_folder_rename(job->parent, job->sibling, job->name)) {
            return DONE;
        } else if (errno != ENOTEMPTY && errno != EEXIST) {
            fail_system(job, "make the folder", NULL);
            result = FAILED;
        }
    }
    discard_staging(job, job->parent, job->sibling);
    return result;
}

static bool is_replaced(const publisher *job, const reel_json *entry) {
    return entry && strcmp(reel_manifest_owner(&job->earlier, entry), job->replaced) == 0;
}

/* Whether a file belongs to the bundle being replaced, and so may be removed. One that was edited since is the
 * user's. */
static bool is_stale(const publisher *job, const char *name) {
    const reel_json *entry = reel_manifest_find(&job->earlier, name);
    return is_replaced(job, entry) && reel_manifest_matches(entry, job->folder);
}

static bool is_in_own_subfolder(const publisher *job, const char *name) {
    const char *slash = strchr(name, '/');
    if (!slash) return true;
    for (uint32_t i = 0; i < job->earlier.count; i++) {
        if (strncmp(job->earlier.files[i].key, name, (size_t)(slash + 1 - name)) == 0) return true;
    }
    return false;
}

static bool can_be_linked(void *context, const char *name, reel_path_info info) {
    return info.kind != REEL_PATH_FOLDER && is_in_own_subfolder(context, name);
}

static bool link_if_foreign(void *context, const char *name, reel_path_info info) {
    const publisher *job = context;
    return can_be_linked(context, name, info) && (reel_folder_has(job->staging, name) || is_stale(job, name) ||
                                                  reel_folder_link(job->folder, job->staging, name));
}

static outcome publish_by_exchange(publisher *job) {
    bool can_exchange = job->earlier.count > 0 && reel_folder_is_replaceable(job->parent, job->folder) &&
                        reel_folder_walk(job->folder, can_be_linked, job);
    if (!can_exchange || !open_staging(job, job->parent, job->sibling)) return TRY_ANOTHER_WAY;
    outcome result = TRY_ANOTHER_WAY;
    if (reel_folder_copy_permissions(job->folder, job->staging)) {
        if (!fill_staging(job)) {
            result = FAILED;
        } else if (reel_folder_walk(job->folder, link_if_foreign, job) &&
                   reel_folder_exchange(job->parent, job->sibling, job->name)) {
            reel_folder *replaced = job->folder;
            job->folder = job->staging;
            job->staging = replaced;
            result = DONE;
        }
    }
    discard_staging(job, job->parent, job->sibling);
    return result;
}

/* Moves a pending bundle into place, whether this writer left it or a killed one. Every step is safe to repeat. */
static bool finish_pending(const publisher *job) {
    reel_folder *pending = reel_folder_open(job->folder, REEL_PENDING_FOLDER);
    if (!pending) return errno == ENOENT || fail_system(job, "open", REEL_PENDING_FOLDER);
    reel_manifest earlier = {0}, next = {0};
    bool ok = (reel_manifest_read(&earlier, job->folder) && reel_manifest_read(&next, pending)) ||
              reel_fail_memory(job->err, job->path);
    for (uint32_t i = next.count; ok && i-- > 0;) { /* The animation file goes last. */
        const char *name = next.files[i].key;
        ok = reel_folder_move(pending, job->folder, name) || errno == ENOENT || fail_system(job, "replace", name);
    }
    for (uint32_t i = 0; ok && next.count > 0 && i < earlier.count; i++) {
        const char *name = earlier.files[i].key;
        if (!reel_manifest_find(&next, name) && reel_manifest_matches(&earlier.files[i], job->folder)) {
            reel_folder_remove(job->folder, name);
        }
    }
    if (ok && next.count > 0 && !reel_folder_move(pending, job->folder, REEL_MANIFEST_FILE)) {
        ok = fail_system(job, "replace", REEL_MANIFEST_FILE);
    }
    if (ok) sweep_staging(pending, NULL);
    ok = ok && (reel_folder_remove_empty(job->folder, REEL_PENDING_FOLDER) ||
                fail_system(job, "remove", REEL_PENDING_FOLDER));
    reel_manifest_free(&earlier);
    reel_manifest_free(&next);
    reel_folder_close(pending);
    return ok;
}

static bool publish_in_place(publisher *job) {
    if (!open_staging(job, job->folder, INNER_STAGING)) return fail_system(job, "write", NULL);
    if (fill_staging(job) &&
        (reel_folder_rename(job->folder, INNER_STAGING, REEL_PENDING_FOLDER) || fail_system(job, "write", NULL))) {
        return finish_pending(job);
    }
    discard_staging(job, job->folder, INNER_STAGING);
    return false;
}

static bool holds_same_bytes(reel_folder *folder, const reel_bundle_file *file) {
    reel_buffer there = {0};
    bool same = reel_read_as_written(folder, file->name, &there) && there.size == file->contents.size &&
                (there.size == 0 || memcmp(there.data, file->contents.data, there.size) == 0);
    reel_buffer_free(&there);
    return same;
}

static bool fail_in_the_way(const publisher *job, const char *name) {
    if (job->earlier.count == 0 && reel_folder_has(job->folder, REEL_MANIFEST_FILE)) {
        return reel_fail(job->err, REEL_UNWRITABLE,
                         "%s/" REEL_MANIFEST_FILE ": it is damaged, as by a merge conflict, so reel cannot tell "
                         "whether it wrote %s; restore it, or remove the old bundle",
                         job->path, name);
    }
    return reel_fail(job->err, REEL_UNWRITABLE,
                     "%s/%s: a file that reel did not write is in the way; move it, or choose another folder",
                     job->path, name);
}

static bool check_nothing_in_the_way(const publisher *job) {
    for (uint32_t i = 0; i < job->count; i++) {
        const reel_bundle_file *file = &job->files[i];
        reel_path_info info = reel_folder_stat(job->folder, file->name);
        const reel_json *entry = reel_manifest_find(&job->earlier, file->name);
        if (entry && !is_replaced(job, entry)) {
            return reel_fail(
                job->err, REEL_UNWRITABLE,
                "%s/%s: another character's bundle has this file; rename the SWF, or choose another folder", job->path,
                file->name);
        }
        bool is_free = info.kind != REEL_PATH_MISSING
                           ? info.kind == REEL_PATH_FILE && (entry || holds_same_bytes(job->folder, file))
                           : info.error != ENOTDIR && info.error != ELOOP;
        if (!is_free) return fail_in_the_way(job, file->name);
    }
    return true;
}

static bool is_written(const publisher *job, const char *name) {
    for (uint32_t i = 0; i < job->count; i++) {
        if (strcmp(job->files[i].name, name) == 0) return true;
    }
    return false;
}

/* Whether a file left in the folder would be loaded in place of the new bundle's. The loader prefers a binary bundle to
 * JSON, and an atlas to loose images. */
static bool would_mislead(const publisher *job, const char *name) {
    if (job->origin->godot || is_written(job, REEL_BINARY_FILE)) return false;
    if (strcmp(name, REEL_BINARY_FILE) == 0) return true;
    if (!g_pattern_match_simple("atlas-*.json", name) || is_written(job, "atlas-0.json")) return false;
    /* It misleads only if its page is about to be removed. With a page of the user's own, it is a packer's sheet. */
    for (const char *const *extension = (const char *const[]){"png", "webp", NULL}; *extension; extension++) {
        g_autofree char *page = g_strdup_printf("%.*s%s", (int)(strlen(name) - strlen("json")), name, *extension);
        if (is_stale(job, page)) return true;
    }
    return false;
}

static bool check_what_stays(const publisher *job) {
    if (!reel_manifest_find(&job->earlier, REEL_BINARY_FILE) && would_mislead(job, REEL_BINARY_FILE) &&
        reel_folder_has(job->folder, REEL_BINARY_FILE)) {
        return fail_in_the_way(job, REEL_BINARY_FILE);
    }
    for (uint32_t i = 0; i < job->earlier.count; i++) {
        const char *name = job->earlier.files[i].key;
        if (!would_mislead(job, name) || !reel_folder_has(job->folder, name) || is_stale(job, name)) continue;
        return reel_fail(job->err, REEL_UNWRITABLE,
                         "%s/%s: it has been changed, so reel would keep it, and the new bundle would not load beside "
                         "it; move it, or choose another folder",
                         job->path, name);
    }
    return true;
}

/* Whether the folder holds only this same movie, in whichever form. */
static bool holds_only_this_movie(const publisher *job) {
    const reel_manifest *earlier = &job->earlier;
    const char *owner = reel_manifest_owner(earlier, earlier->files);
    for (uint32_t i = 1; i < earlier->count; i++) {
        if (strcmp(reel_manifest_owner(earlier, &earlier->files[i]), owner) != 0) return false;
    }
    if (*owner) return strcmp(owner, job->origin->name) == 0;
    reel_movie *movie = reel_movie_load(job->path, NULL, NULL);
    bool same = movie && strcmp(reel_movie_name(movie), job->origin->name) == 0;
    reel_movie_destroy(movie);
    return same;
}

/* A character in the Godot form replaces only itself, and a plain bundle only the plain one. The exception is a movie
 * that is alone in the folder, which may change from one form to the other. */
static void choose_replaced(publisher *job) {
    if (job->earlier.count == 0) return;
    const char *first = reel_manifest_owner(&job->earlier, job->earlier.files);
    if (job->origin->godot != (*first != '\0') && holds_only_this_movie(job)) job->replaced = first;
}

/* Refuses to start if a file is in use. The moves would stop halfway, and other programs would see a mixture of two
 * bundles. */
static bool check_nothing_in_use(const publisher *job) {
    for (uint32_t i = 0; i < job->count; i++) {
        g_autofree char *path = g_build_path("/", job->path, job->files[i].name, NULL);
        if (!reel_path_is_in_use(path)) continue;
        errno = EBUSY;
        return fail_system(job, "replace", job->files[i].name);
    }
    return true;
}

static void clear_leftovers(publisher *job, reel_folder *home, const char *name) {
    if (reel_folder_has(home, name) && open_staging(job, home, name)) discard_staging(job, home, name);
}

static bool publish_over(publisher *job) {
    clear_leftovers(job, job->parent, job->sibling);
    clear_leftovers(job, job->folder, INNER_STAGING);
    if (!finish_pending(job)) return false;
    if (!reel_manifest_read(&job->earlier, job->folder)) return reel_fail_memory(job->err, job->path);
    choose_replaced(job);
    if (!check_nothing_in_the_way(job) || !check_what_stays(job) || !check_nothing_in_use(job)) return false;
    outcome result = publish_by_exchange(job);
    return result == TRY_ANOTHER_WAY ? publish_in_place(job) : result == DONE;
}

static bool publish(publisher *job) {
    if (!open_parent(job)) return false;
    for (;;) {
        job->folder = reel_folder_lock(job->parent, job->name);
        if (job->folder) return publish_over(job);
        if (errno != ENOENT) return fail_system(job, "open the folder", NULL);
        outcome result = publish_new(job);
        if (result != TRY_ANOTHER_WAY) return result == DONE;
    }
}

bool reel_publish(const char *path, const reel_bundle_file *files, uint32_t count, const reel_bundle_origin *origin,
                  reel_error *err) {
    publisher job = {.path = path, .files = files, .count = count, .origin = origin, .err = err};
    job.replaced = origin->godot ? origin->name : "";
    bool ok = publish(&job);
    reel_folder_close(job.staging);
    reel_folder_close(job.folder);
    reel_folder_close(job.parent);
    reel_manifest_free(&job.earlier);
    g_free(job.name);
    return ok;
}
