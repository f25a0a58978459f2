/* platform/folder.h, and reel_path_stat(), on Linux and macOS. */
#include "platform/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef __APPLE__
#define st_mtim st_mtimespec
#define st_ctim st_ctimespec
#endif
#ifndef O_PATH /* It opens a folder without the permission to list it. */
#define O_PATH O_RDONLY
#endif

struct reel_folder {
    int descriptor;
};

static int64_t nanoseconds(struct timespec time) {
    return (int64_t)((uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec);
}

static reel_path_info stat_at(int folder, const char *name, int flags) {
    struct stat s;
    if (fstatat(folder, name, &s, flags) != 0) return (reel_path_info){.error = errno};
    reel_path_kind kind = S_ISREG(s.st_mode)   ? REEL_PATH_FILE
                          : S_ISDIR(s.st_mode) ? REEL_PATH_FOLDER
                          : S_ISLNK(s.st_mode) ? REEL_PATH_LINK
                                               : REEL_PATH_DEVICE;
    return (reel_path_info){kind,
                            0,
                            (uint32_t)s.st_nlink,
                            (uint64_t)s.st_dev,
                            s.st_ino,
                            (uint64_t)s.st_size,
                            nanoseconds(s.st_mtim),
                            nanoseconds(s.st_ctim)};
}

reel_path_info reel_path_stat(const char *path) {
    return stat_at(AT_FDCWD, path, 0);
}

reel_path_info reel_path_lstat(const char *path) {
    return stat_at(AT_FDCWD, path, AT_SYMLINK_NOFOLLOW);
}

static int open_subfolder(int folder, const char *name) {
    return openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

static void close_keeping_errno(int descriptor) {
    int cause = errno;
    if (descriptor >= 0) close(descriptor);
    errno = cause;
}

static reel_folder *folder_of(int descriptor) {
    return descriptor < 0 ? NULL : g_memdup2(&(reel_folder){descriptor}, sizeof(reel_folder));
}

reel_folder *reel_folder_open_path(const char *path) {
    return folder_of(open(path, O_PATH | O_DIRECTORY | O_CLOEXEC));
}

reel_folder *reel_folder_open(reel_folder *folder, const char *name) {
    return folder_of(open_subfolder(folder->descriptor, name));
}

void reel_folder_close(reel_folder *folder) {
    int cause = errno;
    if (folder) close(folder->descriptor);
    g_free(folder);
    errno = cause;
}

reel_folder *reel_folder_lock(reel_folder *folder, const char *name) {
    reel_folder *locked = reel_folder_open(folder, name);
    if (!locked) return NULL;
    /* If the file system has no locks, this fails and the writer goes on without one. */
    while (flock(locked->descriptor, LOCK_EX) != 0 && errno == EINTR) continue;
    reel_path_info held = reel_folder_stat(locked, "."), named = reel_folder_stat(folder, name);
    if (reel_is_same_file(held, named)) return locked;
    reel_folder_close(locked);
    errno = held.error == EACCES ? EACCES : ENOENT;
    return NULL;
}

/* A name such as "sounds/a.mp3" taken apart: `folder` is the open subfolder, or else `top`, and `name` is the rest. */
typedef struct place {
    int top, folder;
    const char *name;
    char subfolder[NAME_MAX + 1]; /* Empty if the file is in `top`. */
} place;

static bool place_open(place *at, const reel_folder *top, const char *name, bool create) {
    int folder = top->descriptor;
    const char *slash = strchr(name, '/');
    *at = (place){.top = folder, .folder = slash ? -1 : folder, .name = slash ? slash + 1 : name};
    if (!slash) return true;
    if (slash - name > NAME_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(at->subfolder, name, (size_t)(slash - name));
    at->folder = open_subfolder(folder, at->subfolder);
    if (at->folder < 0 && errno == ENOENT && create && mkdirat(folder, at->subfolder, 0777) == 0) {
        at->folder = open_subfolder(folder, at->subfolder);
    }
    return at->folder >= 0;
}

static void place_close(const place *at, bool remove_if_empty) {
    if (at->folder == at->top || at->folder < 0) return;
    int cause = errno;
    close(at->folder);
    if (remove_if_empty) unlinkat(at->top, at->subfolder, AT_REMOVEDIR);
    errno = cause;
}

reel_path_info reel_folder_stat(reel_folder *folder, const char *name) {
    place at;
    reel_path_info info = place_open(&at, folder, name, false) ? stat_at(at.folder, at.name, AT_SYMLINK_NOFOLLOW)
                                                               : (reel_path_info){.error = errno};
    place_close(&at, false);
    return info;
}

static int open_file(reel_folder *folder, const char *name, int flags) {
    place at;
    if (!place_open(&at, folder, name, flags & O_CREAT)) return -1;
    int file = openat(at.folder, at.name, flags | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK, 0666);
    place_close(&at, false);
    return file;
}

bool reel_folder_read(reel_folder *folder, const char *name, reel_buffer *contents) {
    int file = open_file(folder, name, O_RDONLY);
    struct stat status;
    bool ok = file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INT_MAX;
    for (ssize_t count = 1; ok && count != 0;) {
        char piece[32768];
        count = read(file, piece, sizeof piece);
        if (count > 0) reel_buffer_append(contents, piece, (size_t)count);
        ok = (count >= 0 || errno == EINTR) && !contents->failed;
    }
    close_keeping_errno(file);
    return ok;
}

bool reel_folder_write(reel_folder *folder, const char *name, const reel_buffer *contents) {
    int file = open_file(folder, name, O_WRONLY | O_CREAT | O_EXCL);
    if (file < 0) return false;
    for (size_t done = 0; done < contents->size;) {
        ssize_t count = write(file, contents->data + done, contents->size - done);
        if (count < 0 && errno != EINTR) {
            close_keeping_errno(file);
            return false;
        }
        if (count > 0) done += (size_t)count;
    }
    return close(file) == 0; /* A network file system may report a full disk only on closing. */
}

static bool transfer(reel_folder *from, reel_folder *to, const char *name, bool move) {
    place source, target = {.folder = -1};
    bool ok = place_open(&source, from, name, false) && place_open(&target, to, name, true) &&
              (move ? renameat(source.folder, source.name, target.folder, target.name)
                    : linkat(source.folder, source.name, target.folder, target.name, 0)) == 0;
    place_close(&source, ok && move);
    place_close(&target, false);
    return ok;
}

bool reel_folder_link(reel_folder *from, reel_folder *to, const char *name) {
    return transfer(from, to, name, false);
}

bool reel_folder_move(reel_folder *from, reel_folder *to, const char *name) {
    return transfer(from, to, name, true);
}

bool reel_folder_remove(reel_folder *folder, const char *name) {
    place at;
    bool ok = place_open(&at, folder, name, false) && unlinkat(at.folder, at.name, 0) == 0;
    place_close(&at, ok);
    return ok;
}

/* `subfolder` is NULL for `top` itself. */
static bool walk(int top, const char *subfolder, reel_folder_visit *visit, void *context, bool *empty) {
    int descriptor = open_subfolder(top, subfolder ? subfolder : ".");
    DIR *listing = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    if (!listing) {
        close_keeping_errno(descriptor);
        return false;
    }
    bool ok = true;
    for (struct dirent *entry; ok && (entry = readdir(listing));) {
        reel_path_info info = stat_at(descriptor, entry->d_name, AT_SYMLINK_NOFOLLOW);
        if (info.error || strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0) continue;
        *empty = false;
        bool is_entry = true;
        if (!subfolder && info.kind == REEL_PATH_FOLDER) ok = walk(top, entry->d_name, visit, context, &is_entry);
        if (!ok || !is_entry) continue;
        char name[2 * NAME_MAX + 2];
        snprintf(name, sizeof name, "%s%s%s", subfolder ? subfolder : "", subfolder ? "/" : "", entry->d_name);
        ok = visit(context, name, info);
    }
    int cause = errno;
    closedir(listing);
    errno = cause;
    return ok;
}

bool reel_folder_walk(reel_folder *folder, reel_folder_visit *visit, void *context) {
    bool empty = true;
    return walk(folder->descriptor, NULL, visit, context, &empty);
}

bool reel_folder_make(reel_folder *parent, const char *name) {
    return mkdirat(parent->descriptor, name, 0777) == 0;
}

bool reel_folder_remove_empty(reel_folder *parent, const char *name) {
    return unlinkat(parent->descriptor, name, AT_REMOVEDIR) == 0;
}

bool reel_folder_rename(reel_folder *parent, const char *from, const char *to) {
    return renameat(parent->descriptor, from, parent->descriptor, to) == 0;
}

bool reel_folder_is_replaceable(reel_folder *parent, reel_folder *folder) {
    struct stat own, above;
    return fstat(folder->descriptor, &own) == 0 && fstat(parent->descriptor, &above) == 0 &&
           own.st_dev == above.st_dev && own.st_uid == geteuid() &&
           faccessat(folder->descriptor, ".", W_OK, AT_EACCESS) == 0 &&
           !reel_is_same_file(reel_path_stat("."), reel_folder_stat(folder, "."));
}

bool reel_folder_copy_permissions(reel_folder *from, reel_folder *to) {
    struct stat model;
    return fstat(from->descriptor, &model) == 0 && fchown(to->descriptor, (uid_t)-1, model.st_gid) == 0 &&
           fchmod(to->descriptor, model.st_mode & 07777) == 0;
}

bool reel_folder_exchange(reel_folder *parent, const char *a, const char *b) {
#if defined(RENAME_EXCHANGE)
    return renameat2(parent->descriptor, a, parent->descriptor, b, RENAME_EXCHANGE) == 0;
#elif defined(RENAME_SWAP)
    return renameatx_np(parent->descriptor, a, parent->descriptor, b, RENAME_SWAP) == 0;
#else
    (void)parent, (void)a, (void)b;
    errno = ENOSYS;
    return false;
#endif
}
