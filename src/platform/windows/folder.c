/* platform/folder.h on Windows. A folder is only a path here, since an open handle would hinder renaming it. */
#include "platform/folder.h"

#include <inttypes.h>
#include <limits.h>
#include <string.h>

#include "base/hash.h"
#include "base/wide_path.h"
#include "platform/windows/system.h"

struct reel_folder {
    char *path;  /* A real path. */
    HANDLE lock; /* A mutex that this thread owns, or NULL. */
};

static bool fail_with(int cause) {
    errno = cause;
    return false;
}

static char *join(const reel_folder *folder, const char *name) {
    return strcmp(name, ".") == 0 ? g_strdup(folder->path) : g_build_path("/", folder->path, name, NULL);
}

/* Takes over `path`, which may be NULL. */
static reel_folder *folder_at(char *path) {
    reel_path_info info = path ? reel_path_lstat(path) : (reel_path_info){.error = errno};
    if (info.kind == REEL_PATH_FOLDER) return g_memdup2(&(reel_folder){path, NULL}, sizeof(reel_folder));
    g_free(path);
    errno = info.error ? info.error : info.kind == REEL_PATH_LINK ? ELOOP : ENOTDIR;
    return NULL;
}

reel_folder *reel_folder_open_path(const char *path) {
    return folder_at(reel_real_path(path));
}

reel_folder *reel_folder_open(reel_folder *folder, const char *name) {
    return folder_at(join(folder, name));
}

static void unlock(HANDLE lock) {
    if (lock) ReleaseMutex(lock);
    if (lock) CloseHandle(lock);
}

void reel_folder_close(reel_folder *folder) {
    if (!folder) return;
    int cause = errno;
    unlock(folder->lock);
    g_free(folder->path);
    g_free(folder);
    errno = cause;
}

/* Windows cannot lock a folder, so writers share a mutex that is named after it. Windows releases it if its owner
 * is killed. */
reel_folder *reel_folder_lock(reel_folder *folder, const char *name) {
    g_autofree char *path = join(folder, name), *lower = g_utf8_strdown(path, -1);
    g_autofree char *mutex = g_strdup_printf("Global\\reel-folder-%016" PRIx64, reel_hash(lower, strlen(lower), 0));
    HANDLE lock = CreateMutexA(NULL, false, mutex); /* If another user made it, this fails and there is no lock. */
    if (lock) WaitForSingleObject(lock, INFINITE);
    reel_folder *locked = reel_folder_open(folder, name);
    if (locked) locked->lock = lock;
    if (!locked) unlock(lock);
    return locked;
}

/* The path of a file, or NULL if its subfolder is missing or is a link. */
static char *locate(reel_folder *folder, const char *name, bool create) {
    const char *slash = strchr(name, '/');
    if (!slash) return join(folder, name);
    g_autofree char *subfolder = g_strndup(name, (size_t)(slash - name));
    reel_folder *inner = reel_folder_open(folder, subfolder);
    bool found = inner || (errno == ENOENT && create && reel_folder_make(folder, subfolder));
    reel_folder_close(inner);
    return found ? join(folder, name) : NULL;
}

/* A manifest that came with a download might name "..\x" or "x:stream", which only Windows reads as more than a name.
 */
static char *locate_inside(reel_folder *folder, const char *name, bool create) {
    errno = ENOENT;
    return strpbrk(name, "\\:") ? NULL : locate(folder, name, create);
}

reel_path_info reel_folder_stat(reel_folder *folder, const char *name) {
    g_autofree char *path = locate_inside(folder, name, false);
    return path ? reel_path_lstat(path) : (reel_path_info){.error = errno};
}

bool reel_folder_read(reel_folder *folder, const char *name, reel_buffer *contents) {
    reel_path_info info = reel_folder_stat(folder, name);
    if (info.kind != REEL_PATH_FILE || info.size > INT_MAX) return fail_with(info.error ? info.error : EINVAL);
    g_autofree char *path = join(folder, name);
    HANDLE file = reel_open_handle(path, GENERIC_READ, REEL_SHARE_ALL, OPEN_EXISTING, 0);
    bool ok = file != INVALID_HANDLE_VALUE;
    for (DWORD count = 1; ok && count > 0;) {
        char piece[32768];
        ok = reel_check_windows(ReadFile(file, piece, sizeof piece, &count, NULL));
        if (ok && count > 0) reel_buffer_append(contents, piece, count);
    }
    reel_close_handle(file);
    return ok && !contents->failed;
}

bool reel_folder_write(reel_folder *folder, const char *name, const reel_buffer *contents) {
    g_autofree char *path = reel_check_new_name(name) ? locate_inside(folder, name, true) : NULL;
    HANDLE file = path ? reel_open_handle(path, GENERIC_WRITE, 0, CREATE_NEW, 0) : INVALID_HANDLE_VALUE;
    bool ok = file != INVALID_HANDLE_VALUE;
    for (size_t done = 0; ok && done < contents->size;) {
        DWORD count = 0;
        ok = reel_check_windows(
            WriteFile(file, contents->data + done, MIN(contents->size - done, 1 << 24), &count, NULL));
        done += count;
    }
    reel_close_handle(file);
    return ok;
}

/* Unlike POSIX, Windows refuses to replace or remove a read-only file. */
static void make_writable(const wchar_t *path) {
    DWORD attributes = GetFileAttributesW(path);
    if (attributes == INVALID_FILE_ATTRIBUTES || !(attributes & FILE_ATTRIBUTE_READONLY)) return;
    SetFileAttributesW(path, attributes & ~(DWORD)FILE_ATTRIBUTE_READONLY);
}

static bool move(const char *from, const char *to, bool replaces) {
    g_autofree wchar_t *source = reel_wide_path(from), *target = reel_wide_path(to);
    if (!source || !target) return false;
    if (replaces) make_writable(target);
    for (int tries = 0; !reel_check_windows(MoveFileExW(source, target, replaces ? MOVEFILE_REPLACE_EXISTING : 0));) {
        if (!reel_should_retry(&tries)) return false;
    }
    return true;
}

static void remove_subfolder_if_empty(reel_folder *folder, const char *name) {
    g_autofree char *subfolder = g_strndup(name, strcspn(name, "/"));
    if (strchr(name, '/')) reel_folder_remove_empty(folder, subfolder);
}

bool reel_folder_move(reel_folder *from, reel_folder *to, const char *name) {
    if (!reel_folder_has(from, name)) return fail_with(ENOENT);
    g_autofree char *source = join(from, name), *target = locate_inside(to, name, true);
    if (!target || !move(source, target, true)) return false;
    remove_subfolder_if_empty(from, name);
    return true;
}

bool reel_folder_remove(reel_folder *folder, const char *name) {
    g_autofree char *path = locate_inside(folder, name, false);
    g_autofree wchar_t *wide = path ? reel_wide_path(path) : NULL;
    if (!wide) return false;
    make_writable(wide);
    for (int tries = 0; !reel_check_windows(DeleteFileW(wide));) {
        if (!reel_should_retry(&tries)) return false;
    }
    remove_subfolder_if_empty(folder, name);
    return true;
}

/* `subfolder` is NULL for `top` itself. */
static bool walk(reel_folder *top, const char *subfolder, reel_folder_visit *visit, void *context, bool *empty) {
    g_autofree char *path = join(top, subfolder ? subfolder : ".");
    g_auto(GStrv) entries = reel_list_folder(path);
    bool ok = entries != NULL;
    for (char **entry = entries; ok && *entry; entry++) {
        g_autofree char *name = g_build_path("/", subfolder ? subfolder : "", *entry, NULL);
        reel_path_info info = reel_folder_stat(top, name);
        if (info.error) continue;
        *empty = false;
        bool is_entry = true;
        if (!subfolder && info.kind == REEL_PATH_FOLDER) ok = walk(top, name, visit, context, &is_entry);
        if (ok && is_entry) ok = visit(context, name, info);
    }
    return ok;
}

bool reel_folder_walk(reel_folder *folder, reel_folder_visit *visit, void *context) {
    bool empty = true;
    return walk(folder, NULL, visit, context, &empty);
}

bool reel_folder_make(reel_folder *parent, const char *name) {
    g_autofree char *path = join(parent, name);
    g_autofree wchar_t *wide = reel_check_new_name(name) ? reel_wide_path(path) : NULL;
    return wide && reel_check_windows(CreateDirectoryW(wide, NULL));
}

bool reel_folder_remove_empty(reel_folder *parent, const char *name) {
    g_autofree char *path = join(parent, name);
    g_autofree wchar_t *wide = reel_wide_path(path);
    for (int tries = 0; wide && !reel_check_windows(RemoveDirectoryW(wide));) {
        if (!reel_should_retry(&tries)) return false;
    }
    return wide != NULL;
}

bool reel_folder_rename(reel_folder *parent, const char *from, const char *to) {
    g_autofree char *source = join(parent, from), *target = join(parent, to);
    return move(source, target, false);
}

/* Windows cannot exchange two folders, so none is ever replaced, and the calls that lead up to that are not reached. */
bool reel_folder_is_replaceable(reel_folder *parent, reel_folder *folder) {
    (void)parent, (void)folder;
    return false;
}

bool reel_folder_copy_permissions(reel_folder *from, reel_folder *to) {
    (void)from, (void)to;
    return fail_with(ENOSYS);
}

bool reel_folder_link(reel_folder *from, reel_folder *to, const char *name) {
    (void)from, (void)to, (void)name;
    return fail_with(ENOSYS);
}

bool reel_folder_exchange(reel_folder *parent, const char *a, const char *b) {
    (void)parent, (void)a, (void)b;
    return fail_with(ENOSYS);
}
