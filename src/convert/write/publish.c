/* A bundle is first written to a staging folder, and then appears through one rename. There are three ways:
 * - There is no folder yet: the staging folder, beside it, takes its name.
 * - The folder holds a bundle and perhaps some other files: those are hard-linked into the staging folder, beside it,
 *   and the two are exchanged.
 * - The folder must stay (it is the working directory or a mount point, or has subfolders of the user's), or the system
 *   cannot exchange: the staging folder, inside it, becomes REEL_PENDING_FOLDER and its files are moved up one by one.
 *   The loader looks there first, and the next writer finishes the job. */
#include "convert/write/publish.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "convert/write/folder.h"
#include "movie/format.h"

#define INNER_STAGING ".reel-staging"

typedef struct publisher {
    const char *path;
    const reel_bundle_file *files;
    uint32_t count;
    const char *stamp;
    reel_error *err;

    char *resolved;        /* Holds `name`. */
    const char *name;      /* Of the folder, in `parent`. */
    char sibling[32];      /* Of the staging folder, in `parent`. */
    int parent, folder;    /* `folder` is locked, or -1 if there is none yet. */
    int staging;           /* Locked, or -1. */
    reel_manifest earlier; /* What `folder` holds. */
} publisher;

typedef enum outcome { FAILED, DONE, TRY_ANOTHER_WAY } outcome;

static bool fail_system(const publisher *job, const char *action, const char *name) {
    if (errno == ENOMEM) return reel_fail_memory(job->err, job->path);
    return reel_fail(job->err, REEL_UNWRITABLE, "%s%s%s: cannot %s: %s", job->path, name ? "/" : "", name ? name : "",
                     action, strerror(errno));
}

static bool make_folders(char *path) {
    for (char *end = path; (end = strchr(end + 1, '/'));) {
        struct stat status;
        *end = '\0';
        bool ok = stat(path, &status) == 0 || mkdir(path, 0777) == 0 || errno == EEXIST;
        *end = '/';
        if (!ok) return false;
    }
    return true;
}

/* Opens the folder above. A symbolic link to a folder is followed, so that it stays a link. */
static bool open_parent(publisher *job) {
    if (!job->path[0]) return reel_fail(job->err, REEL_UNWRITABLE, "the output folder has an empty name");
    char *given = strdup(job->path);
    if (!given) return reel_fail_memory(job->err, job->path);
    for (size_t end = strlen(given); end > 1 && given[end - 1] == '/'; end--) given[end - 1] = '\0';
    if (!make_folders(given)) {
        fail_system(job, "make the folder", NULL);
        free(given);
        return false;
    }
    job->resolved = realpath(given, NULL);
    if (job->resolved) {
        free(given);
    } else {
        job->resolved = given;
    }
    char *slash = strrchr(job->resolved, '/');
    job->name = !slash ? job->resolved : slash[1] ? slash + 1 : ".";
    if (slash) *slash = '\0';
#ifdef O_PATH
    const int access = O_PATH; /* Needs no permission to list it. */
#else
    const int access = O_RDONLY;
#endif
    job->parent = open(!slash ? "." : slash == job->resolved ? "/" : job->resolved, access | O_DIRECTORY | O_CLOEXEC);
    snprintf(job->sibling, sizeof job->sibling, ".reel-%016" PRIx64, reel_hash(job->name, strlen(job->name), 0));
    return job->parent >= 0 || fail_system(job, "make the folder", NULL);
}

typedef struct sweep {
    int staging, folder;
    reel_manifest written;
} sweep;

static bool sweep_entry(void *context, const char *name, const struct stat *status) {
    const sweep *state = context;
    struct stat twin;
    /* A link to a file that the folder still has, or has a later version of. */
    bool is_spare = state->folder >= 0 && reel_folder_stat(state->folder, name, &twin) &&
                    (twin.st_ino == status->st_ino || twin.st_mtime > status->st_mtime);
    if (strcmp(name, REEL_MANIFEST_FILE) == 0) return true;
    if (S_ISDIR(status->st_mode) && unlinkat(state->staging, name, AT_REMOVEDIR) == 0) return true;
    if (reel_manifest_find(&state->written, name) || is_spare) {
        reel_folder_remove(state->staging, name);
    } else if (state->folder >= 0) {
        reel_folder_move(state->staging, state->folder, name); /* Someone saved it just before the exchange. */
    }
    return true;
}

/* Empties a staging folder: of a bundle that was replaced or never finished, and of links to the user's files. Its
 * manifest is written first and removed last, so that this can be resumed. */
static void sweep_staging(int staging, int folder) {
    sweep state = {.staging = staging, .folder = folder};
    if (reel_manifest_read(&state.written, staging) && reel_folder_walk(staging, sweep_entry, &state)) {
        unlinkat(staging, REEL_MANIFEST_FILE, 0);
    }
    reel_manifest_free(&state.written);
}

/* Locks an empty staging folder, which a killed writer may have left full. */
static bool open_staging(publisher *job, int home, const char *name) {
    do {
        if (mkdirat(home, name, 0777) != 0 && errno != EEXIST) return false;
        job->staging = reel_folder_lock(home, name);
    } while (job->staging < 0 && errno == ENOENT);
    if (job->staging >= 0) sweep_staging(job->staging, job->folder);
    return job->staging >= 0;
}

static void discard_staging(publisher *job, int home, const char *name) {
    sweep_staging(job->staging, job->folder);
    unlinkat(home, name, AT_REMOVEDIR);
    close(job->staging);
    job->staging = -1;
}

static bool write_manifest(const publisher *job) {
    reel_buffer text = {0};
    reel_manifest_write(&text, job->files, job->count, job->stamp, &job->earlier);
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
    outcome result = TRY_ANOTHER_WAY; /* If another writer made the folder meanwhile. */
    if (!reel_folder_has(job->parent, job->name)) {
        if (!fill_staging(job)) {
            result = FAILED;
        } else if (renameat(job->parent, job->sibling, job->parent, job->name) == 0) {
            return DONE;
        } else if (errno != ENOTEMPTY && errno != EEXIST) {
            fail_system(job, "make the folder", NULL);
            result = FAILED;
        }
    }
    discard_staging(job, job->parent, job->sibling);
    return result;
}

/* Whether a file of the earlier bundle that the new one lacks may go: one that was changed since is the user's. */
static bool is_stale(const publisher *job, const char *name) {
    const reel_json *entry = reel_manifest_find(&job->earlier, name);
    return entry && !reel_manifest_is_neighbour(&job->earlier, entry, job->files[0].name) &&
           reel_manifest_matches(entry, job->folder);
}

static bool is_in_own_subfolder(const publisher *job, const char *name) {
    const char *slash = strchr(name, '/');
    if (!slash) return true;
    for (uint32_t i = 0; i < job->earlier.count; i++) {
        if (strncmp(job->earlier.files[i].key, name, (size_t)(slash + 1 - name)) == 0) return true;
    }
    return false;
}

static bool can_be_linked(void *context, const char *name, const struct stat *status) {
    return !S_ISDIR(status->st_mode) && is_in_own_subfolder(context, name);
}

static bool link_if_foreign(void *context, const char *name, const struct stat *status) {
    const publisher *job = context;
    return can_be_linked(context, name, status) && (reel_folder_has(job->staging, name) || is_stale(job, name) ||
                                                    reel_folder_link(job->folder, job->staging, name));
}

static bool can_exchange(publisher *job, struct stat *folder) {
    struct stat parent, working;
    return job->earlier.count > 0 && fstat(job->folder, folder) == 0 && fstat(job->parent, &parent) == 0 &&
           folder->st_dev == parent.st_dev && folder->st_uid == geteuid() &&
           faccessat(job->folder, ".", W_OK, AT_EACCESS) == 0 && stat(".", &working) == 0 &&
           !(working.st_dev == folder->st_dev && working.st_ino == folder->st_ino) &&
           reel_folder_walk(job->folder, can_be_linked, job);
}

static outcome publish_by_exchange(publisher *job) {
    struct stat folder;
    if (!can_exchange(job, &folder) || !open_staging(job, job->parent, job->sibling)) return TRY_ANOTHER_WAY;
    outcome result = TRY_ANOTHER_WAY;
    if (fchown(job->staging, (uid_t)-1, folder.st_gid) == 0 && fchmod(job->staging, folder.st_mode & 07777) == 0) {
        if (!fill_staging(job)) {
            result = FAILED;
        } else if (reel_folder_walk(job->folder, link_if_foreign, job) &&
                   reel_folder_exchange(job->parent, job->sibling, job->name)) {
            int replaced = job->folder;
            job->folder = job->staging;
            job->staging = replaced;
            result = DONE;
        }
    }
    discard_staging(job, job->parent, job->sibling);
    return result;
}

/* Moves a pending bundle into place, this writer's or a killed one's. Each step can be repeated. */
static bool finish_pending(const publisher *job) {
    int pending = reel_folder_open(job->folder, REEL_PENDING_FOLDER);
    if (pending < 0) return errno == ENOENT || fail_system(job, "open", REEL_PENDING_FOLDER);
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
    if (ok) sweep_staging(pending, -1);
    ok = ok && (unlinkat(job->folder, REEL_PENDING_FOLDER, AT_REMOVEDIR) == 0 ||
                fail_system(job, "remove", REEL_PENDING_FOLDER));
    reel_manifest_free(&earlier);
    reel_manifest_free(&next);
    close(pending);
    return ok;
}

static bool publish_in_place(publisher *job) {
    if (!open_staging(job, job->folder, INNER_STAGING)) return fail_system(job, "write", NULL);
    if (fill_staging(job) && (renameat(job->folder, INNER_STAGING, job->folder, REEL_PENDING_FOLDER) == 0 ||
                              fail_system(job, "write", NULL))) {
        return finish_pending(job);
    }
    discard_staging(job, job->folder, INNER_STAGING);
    return false;
}

static bool holds_same_bytes(int folder, const reel_bundle_file *file) {
    reel_buffer there = {0};
    bool same = reel_folder_read(folder, file->name, &there) && there.size == file->contents.size &&
                (there.size == 0 || memcmp(there.data, file->contents.data, there.size) == 0);
    reel_buffer_free(&there);
    return same;
}

static bool check_nothing_in_the_way(const publisher *job) {
    for (uint32_t i = 0; i < job->count; i++) {
        const reel_bundle_file *file = &job->files[i];
        struct stat status;
        bool is_free = reel_folder_stat(job->folder, file->name, &status)
                           ? S_ISREG(status.st_mode) &&
                                 (reel_manifest_find(&job->earlier, file->name) || holds_same_bytes(job->folder, file))
                           : errno != ENOTDIR && errno != ELOOP;
        if (!is_free) {
            return reel_fail(job->err, REEL_UNWRITABLE,
                             "%s/%s: a file that reel did not write is in the way; move it, or choose another folder",
                             job->path, file->name);
        }
    }
    return true;
}

static void clear_leftovers(publisher *job, int home, const char *name) {
    if (reel_folder_has(home, name) && open_staging(job, home, name)) discard_staging(job, home, name);
}

static bool publish_over(publisher *job) {
    clear_leftovers(job, job->parent, job->sibling);
    clear_leftovers(job, job->folder, INNER_STAGING);
    if (!finish_pending(job)) return false;
    if (!reel_manifest_read(&job->earlier, job->folder)) return reel_fail_memory(job->err, job->path);
    if (!check_nothing_in_the_way(job)) return false;
    outcome result = publish_by_exchange(job);
    return result == TRY_ANOTHER_WAY ? publish_in_place(job) : result == DONE;
}

static bool publish(publisher *job) {
    if (!open_parent(job)) return false;
    for (;;) {
        job->folder = reel_folder_lock(job->parent, job->name);
        if (job->folder >= 0) return publish_over(job);
        if (errno != ENOENT) return fail_system(job, "open the folder", NULL);
        outcome result = publish_new(job);
        if (result != TRY_ANOTHER_WAY) return result == DONE;
    }
}

bool reel_publish(const char *path, const reel_bundle_file *files, uint32_t count, const char *stamp, reel_error *err) {
    publisher job = {.path = path,
                     .files = files,
                     .count = count,
                     .stamp = stamp,
                     .err = err,
                     .parent = -1,
                     .folder = -1,
                     .staging = -1};
    bool ok = publish(&job);
    reel_folder_close(job.staging);
    reel_folder_close(job.folder);
    reel_folder_close(job.parent);
    reel_manifest_free(&job.earlier);
    free(job.resolved);
    return ok;
}
