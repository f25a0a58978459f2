#include "base/file.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"
#include "base/memory.h"
#include "base/text.h"

static bool file_too_large(const char *path, size_t max_bytes, reel_error *err) {
    return reel_fail(err, REEL_OVER_LIMIT, "%s: larger than %llu bytes, the limit max_bytes", path,
                     (unsigned long long)max_bytes);
}

#ifndef REEL_NO_STDIO

static FILE *file_open(const char *path) {
#ifdef _WIN32
    /* Windows reads narrow paths in the user's code page. */
    wchar_t wide[4096];
    size_t used = 0;
    for (size_t left = strlen(path); left > 0;) {
        uint32_t character;
        size_t length = reel_utf8_decode(path, left, &character);
        if (character == REEL_NONE || used + 3 > REEL_COUNT(wide)) {
            errno = EINVAL;
            return NULL;
        }
        if (character >= 0x10000) wide[used++] = (wchar_t)(0xd7c0 + (character >> 10));
        wide[used++] = (wchar_t)(character >= 0x10000 ? 0xdc00 + (character & 0x3ff) : character);
        path += length;
        left -= length;
    }
    wide[used] = 0;
    return _wfopen(wide, L"rb");
#else
    return fopen(path, "rb");
#endif
}

static bool file_unreadable(reel_file *file, const char *path, int cause, reel_error *err) {
    file->missing = cause == ENOENT || cause == ENOTDIR || cause == EISDIR || cause == ENAMETOOLONG;
#ifdef _WIN32
    file->missing |= cause == EACCES; /* What opening a folder gives there. */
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
        /* Windows drops the dots and spaces that end a name, so ".. " climbs too. */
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

static int file_lower_case(char c) {
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

bool reel_path_has_extension(const char *path, const char *extension) {
    size_t path_length = strlen(path), length = strlen(extension);
    if (length > path_length) return false;
    for (size_t i = 0; i < length; i++) {
        if (file_lower_case(path[path_length - length + i]) != file_lower_case(extension[i])) return false;
    }
    return true;
}
