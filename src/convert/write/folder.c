#include "convert/write/folder.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

int reel_folder_open(int folder, const char *name) {
    return openat(folder, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
}

void reel_folder_close(int folder) {
    int cause = errno;
    if (folder >= 0) close(folder);
    errno = cause;
}

int reel_folder_lock(int folder, const char *name) {
    int locked = reel_folder_open(folder, name);
    if (locked < 0) return -1;
    /* A file system without locks is written to all the same. */
    while (flock(locked, LOCK_EX) != 0 && errno == EINTR) continue;
    struct stat held, named;
    if (fstat(locked, &held) == 0 && fstatat(folder, name, &named, AT_SYMLINK_NOFOLLOW) == 0 &&
        held.st_ino == named.st_ino && held.st_dev == named.st_dev) {
        return locked;
    }
    close(locked);
    errno = ENOENT;
    return -1;
}

/* The folder that directly holds a file. */
typedef struct place {
    int top, folder;
    const char *name;
    char subfolder[NAME_MAX + 1]; /* Empty if the file is in `top`. */
} place;

static bool place_open(place *at, int folder, const char *name, bool create) {
    const char *slash = strchr(name, '/');
    *at = (place){.top = folder, .folder = slash ? -1 : folder, .name = slash ? slash + 1 : name};
    if (!slash) return true;
    if (slash - name > NAME_MAX) {
        errno = ENAMETOOLONG;
        return false;
    }
    memcpy(at->subfolder, name, (size_t)(slash - name));
    at->folder = reel_folder_open(folder, at->subfolder);
    if (at->folder < 0 && errno == ENOENT && create && mkdirat(folder, at->subfolder, 0777) == 0) {
        at->folder = reel_folder_open(folder, at->subfolder);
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

bool reel_folder_stat(int folder, const char *name, struct stat *status) {
    place at;
    bool found = place_open(&at, folder, name, false) && fstatat(at.folder, at.name, status, AT_SYMLINK_NOFOLLOW) == 0;
    place_close(&at, false);
    return found;
}

bool reel_folder_has(int folder, const char *name) {
    struct stat status;
    return reel_folder_stat(folder, name, &status);
}

static int open_file(int folder, const char *name, int flags) {
    place at;
    if (!place_open(&at, folder, name, flags & O_CREAT)) return -1;
    int file = openat(at.folder, at.name, flags | O_NOFOLLOW | O_CLOEXEC | O_NONBLOCK, 0666);
    place_close(&at, false);
    return file;
}

bool reel_folder_read(int folder, const char *name, reel_buffer *contents) {
    int file = open_file(folder, name, O_RDONLY);
    struct stat status;
    bool ok = file >= 0 && fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= INT_MAX;
    for (ssize_t count = 1; ok && count != 0;) {
        char piece[32768];
        count = read(file, piece, sizeof piece);
        if (count > 0) reel_buffer_append(contents, piece, (size_t)count);
        ok = (count >= 0 || errno == EINTR) && !contents->failed;
    }
    reel_folder_close(file);
    return ok;
}

bool reel_folder_write(int folder, const char *name, const reel_buffer *contents) {
    int file = open_file(folder, name, O_WRONLY | O_CREAT | O_EXCL);
    if (file < 0) return false;
    for (size_t done = 0; done < contents->size;) {
        ssize_t count = write(file, contents->data + done, contents->size - done);
        if (count < 0 && errno != EINTR) {
            reel_folder_close(file);
            return false;
        }
        if (count > 0) done += (size_t)count;
    }
    return close(file) == 0; /* A network file system reports a full disk only now. */
}

static bool transfer(int from, int to, const char *name, bool move) {
    place source, target = {.folder = -1};
    bool ok = place_open(&source, from, name, false) && place_open(&target, to, name, true) &&
              (move ? renameat(source.folder, source.name, target.folder, target.name)
                    : linkat(source.folder, source.name, target.folder, target.name, 0)) == 0;
    place_close(&source, ok && move);
    place_close(&target, false);
    return ok;
}

bool reel_folder_link(int from, int to, const char *name) {
    return transfer(from, to, name, false);
}

bool reel_folder_move(int from, int to, const char *name) {
    return transfer(from, to, name, true);
}

bool reel_folder_remove(int folder, const char *name) {
    place at;
    bool ok = place_open(&at, folder, name, false) && unlinkat(at.folder, at.name, 0) == 0;
    place_close(&at, ok);
    return ok;
}

/* `subfolder` is NULL for `top` itself. */
static bool walk(int top, const char *subfolder, reel_folder_visit *visit, void *context, bool *empty) {
    int descriptor = reel_folder_open(top, subfolder ? subfolder : ".");
    DIR *listing = descriptor >= 0 ? fdopendir(descriptor) : NULL;
    if (!listing) {
        reel_folder_close(descriptor);
        return false;
    }
    bool ok = true;
    for (struct dirent *entry; ok && (entry = readdir(listing));) {
        struct stat status;
        if (strcmp(entry->d_name, ".") == 0 || strcmp(entry->d_name, "..") == 0 ||
            fstatat(descriptor, entry->d_name, &status, AT_SYMLINK_NOFOLLOW) != 0) {
            continue;
        }
        *empty = false;
        bool is_entry = true;
        if (!subfolder && S_ISDIR(status.st_mode)) ok = walk(top, entry->d_name, visit, context, &is_entry);
        if (!ok || !is_entry) continue;
        char name[2 * NAME_MAX + 2];
        snprintf(name, sizeof name, "%s%s%s", subfolder ? subfolder : "", subfolder ? "/" : "", entry->d_name);
        ok = visit(context, name, &status);
    }
    int cause = errno;
    closedir(listing);
    errno = cause;
    return ok;
}

bool reel_folder_walk(int folder, reel_folder_visit *visit, void *context) {
    bool empty = true;
    return walk(folder, NULL, visit, context, &empty);
}

bool reel_folder_exchange(int folder, const char *a, const char *b) {
#if defined(RENAME_EXCHANGE)
    return renameat2(folder, a, folder, b, RENAME_EXCHANGE) == 0;
#elif defined(RENAME_SWAP)
    return renameatx_np(folder, a, folder, b, RENAME_SWAP) == 0;
#else
    (void)folder, (void)a, (void)b;
    errno = ENOSYS;
    return false;
#endif
}
