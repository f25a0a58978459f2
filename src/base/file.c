/* Reading a whole file, through stdio or the host, and taking paths apart. */
#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"
#include "base/wide_path.h"

static bool file_too_large(const char *path, size_t max_bytes, reel_error *err) {
    return reel_fail(err, REEL_OVER_LIMIT, "%s: larger than %llu bytes, the limit max_bytes", path,
                     (unsigned long long)max_bytes);
}

static bool file_starts_with(reel_bytes contents, const char *text) {
    return contents.size >= strlen(text) && memcmp(contents.data, text, strlen(text)) == 0;
}

/* Whether git turned the LFs of a binary file into CRLFs: no bare LF is left, and the file is longer than the 32-bit
 * size at `size_offset` says. That size leaves out `size_excludes` bytes. */
static bool file_gained_crs(reel_bytes contents, size_t size_offset, size_t size_excludes) {
    const uint8_t *bytes = contents.data, *field = bytes + size_offset;
    if (contents.size < size_offset + 4) return false;
    uint32_t stated = field[0] | (uint32_t)field[1] << 8 | (uint32_t)field[2] << 16 | (uint32_t)field[3] << 24;
    if (stated == contents.size - size_excludes) return false;
    size_t line_ends = 0;
    for (size_t i = 8; i < contents.size; i++) {
        if (bytes[i] == '\n' && bytes[i - 1] != '\r') return false;
        line_ends += bytes[i] == '\n';
    }
    /* The added CRs account for the excess length, or one of them landed inside the size field itself. */
    return (stated < contents.size && contents.size - size_excludes - stated <= line_ends) ||
           (line_ends > 0 && memchr(field, '\r', 4));
}

bool reel_file_check_checkout(const char *path, reel_bytes contents, reel_error *err) {
    if (file_starts_with(contents, "version https://git-lfs.github.com/spec/")) {
        return reel_fail(err, REEL_BAD_FORMAT, "%s: this is a Git LFS pointer, not the file itself; run `git lfs pull`",
                         path);
    }
    /* The signatures of a PNG and of a binary bundle hold line ends for this very purpose. */
    static const char *const converted[] = {"\x89PNG\n\x1a", "\x89PNG\r\n\x1a\r\n", "\x89PNG\r\r\n", "\x89REEL\n\x1a",
                                            "\x89REEL\r\r\n"};
    bool changed = (file_starts_with(contents, "\x89REEL\r\n") && file_gained_crs(contents, 12, 0)) ||
                   (file_starts_with(contents, "RIFF") && file_gained_crs(contents, 4, 8));
    for (size_t i = 0; i < REEL_COUNT(converted); i++) changed |= file_starts_with(contents, converted[i]);
    return !changed || reel_fail(err, REEL_BAD_FORMAT,
                                 "%s: its line ends were converted, as if it were text, which breaks a binary file; "
                                 "mark it `binary` in .gitattributes, and restore or make it again",
                                 path);
}

#ifndef REEL_NO_STDIO

static FILE *file_open(const char *path) {
#ifdef _WIN32
    wchar_t *utf16 = reel_wide_path(path);
    _doserrno = 0;
    FILE *stream = utf16 ? _wfopen(utf16, L"rb") : NULL;
    free(utf16);
    return stream;
#else
    return fopen(path, "rb");
#endif
}

static bool file_unreadable(reel_file *file, const char *path, int cause, reel_error *err) {
    file->missing = cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == ENAMETOOLONG;
#ifdef _WIN32
    enum { SHARING_VIOLATION = 32 };
    if (cause == EACCES && _doserrno == SHARING_VIOLATION) {
        return reel_fail(err, REEL_UNREADABLE, "%s: cannot read: another program has it open", path);
    }
    file->missing |=
        cause == EACCES || cause == EINVAL; /* Windows gives these for a folder, and for a name with a wildcard. */
#endif
    return reel_fail(err, REEL_UNREADABLE, "%s: cannot read: %s", path, strerror(cause));
}

static bool file_read_stream(reel_file *file, FILE *stream, const char *path, size_t max_bytes, reel_error *err) {
    /* The length is only a hint: a pipe has none, and a folder claims a huge one until it is read. */
    long length = fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : 0;
    rewind(stream);
    for (size_t capacity = 4096;;) {
        char *data = reel_resize(&file->allocator, (void *)file->contents.data, capacity, 1);
        if (!data) return reel_fail_memory(err, path);
        file->contents.data = data;
        file->contents.size += fread(data + file->contents.size, 1, capacity - file->contents.size, stream);
        if (ferror(stream)) return file_unreadable(file, path, errno, err);
        if (file->contents.size > max_bytes) return file_too_large(path, max_bytes, err);
        if (file->contents.size < capacity) return true;
        if (length > 0 && (unsigned long)length > max_bytes) return file_too_large(path, max_bytes, err);
        capacity = length > 0 && (size_t)length >= capacity ? (size_t)length + 1 : capacity * 2;
        if (capacity - 1 > max_bytes) capacity = max_bytes + 1;
    }
}

static bool file_read_stdio(reel_file *file, const char *path, size_t max_bytes, reel_error *err) {
    FILE *stream = file_open(path);
    if (!stream) return file_unreadable(file, path, errno, err);
    bool ok = file_read_stream(file, stream, path, max_bytes, err);
    fclose(stream);
    return ok;
}

#endif

bool reel_file_read(reel_file *file, const char *path, const reel_files *files, const reel_allocator *allocator,
                    size_t max_bytes, reel_error *err) {
    *file = (reel_file){.allocator = allocator ? *allocator : (reel_allocator){0}};
    max_bytes = reel_limits_resolve(&(reel_limits){.max_bytes = max_bytes}).max_bytes;
    bool hosted = files && files->read;
#ifndef REEL_NO_STDIO
    if (!hosted) {
        if (file_read_stdio(file, path, max_bytes, err)) return true;
        reel_file_release(file);
        return false;
    }
#endif
    reel_bytes contents = {0};
    if (!hosted || !files->read(files->user, path, &contents)) {
        file->missing = true;
        return reel_fail(err, REEL_UNREADABLE, "%s: cannot read: there is no such file", path);
    }
    file->contents = contents;
    file->files = *files;
    if (contents.size <= max_bytes) return true;
    reel_file_release(file);
    return file_too_large(path, max_bytes, err);
}

void reel_file_release(reel_file *file) {
    if (!file->files.read) {
        reel_free(&file->allocator, (void *)file->contents.data);
    } else if (file->files.release) {
        file->files.release(file->files.user, file->contents);
    }
    *file = (reel_file){.missing = file->missing};
}

bool reel_path_is_inside(const char *path) {
    if (!path[0] || path[0] == '/' || path[0] == '\\' || path[1] == ':') return false;
    while (*path) {
        size_t length = strcspn(path, "/\\");
        /* Windows drops the dots and spaces that end a name, so ".. " also means the parent folder. */
        if (strncmp(path, "..", 2) == 0 && strspn(path, ". ") >= length) return false;
        path += length + (path[length] != 0);
    }
    return true;
}

char *reel_path_join(const reel_allocator *allocator, const char *folder, const char *name) {
    size_t used = folder ? strlen(folder) : 0;
    char *path = reel_allocate(allocator, used + strlen(name) + 2, 1);
    if (!path) return NULL;
    if (used > 0) memcpy(path, folder, used + 1);
    if (used > 0 && path[used - 1] != '/') path[used++] = '/';
    for (; *name; name++) path[used++] = *name == '\\' ? '/' : *name;
    return path;
}

const char *reel_path_name(const char *path) {
    const char *name = path;
    for (; *path; path++) {
        if (*path == '/' || *path == '\\') name = path + 1;
    }
    return name;
}

size_t reel_path_stem_length(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? (size_t)(dot - name) : strlen(name);
}

bool reel_path_has_extension(const char *path, const char *extension) {
    size_t path_length = strlen(path), length = strlen(extension);
    if (length > path_length) return false;
    for (size_t i = 0; i < length; i++) {
        if (reel_lower_case(path[path_length - length + i]) != reel_lower_case(extension[i])) return false;
    }
    return true;
}
