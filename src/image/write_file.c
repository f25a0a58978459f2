#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "image/codec.h"

static void make_parents(char *path) {
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = 0;
        mkdir(path, 0777); /* Opening the file reports what went wrong. */
        *slash = '/';
    }
}

static bool write_all(int file, reel_bytes contents) {
    for (size_t done = 0; done < contents.size;) {
        ssize_t count = write(file, (const char *)contents.data + done, contents.size - done);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

/* Writes and closes. Returns 0 or the errno. */
static int finish(int file, reel_bytes contents) {
    int cause = write_all(file, contents) ? 0 : errno;
    return close(file) != 0 && !cause ? errno : cause;
}

static int replace(const char *path, reel_bytes contents) {
    const char *slash = strrchr(path, '/');
    reel_buffer draft = {0};
    int file = -1, cause = EEXIST;
    for (unsigned attempt = 0; cause == EEXIST && attempt < 1000; attempt++) {
        draft.size = 0;
        reel_buffer_printf(&draft, "%.*s.reel-%ld-%u.tmp", slash ? (int)(slash + 1 - path) : 0, path, (long)getpid(),
                           attempt);
        if (!draft.failed) make_parents(draft.data);
        file = draft.failed ? -1 : open(draft.data, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
        cause = file >= 0 ? 0 : draft.failed ? ENOMEM : errno;
    }
    if (file >= 0) {
        cause = finish(file, contents);
        if (!cause && rename(draft.data, path) != 0) cause = errno;
        if (cause) unlink(draft.data);
    }
    reel_buffer_free(&draft);
    return cause;
}

bool reel_write_file(const char *path, reel_bytes contents, reel_error *err) {
    struct stat status;
    int cause;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
        /* A pipe or a device is written to, never replaced. */
        int file = open(path, O_WRONLY | O_CLOEXEC);
        cause = file < 0 ? errno : finish(file, contents);
    } else {
        cause = replace(path, contents);
    }
    return !cause || reel_fail(err, REEL_UNWRITABLE, "%s: cannot write: %s", path, strerror(cause));
}
