#include "cli/search.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"

static bool has_bytes(const char *path, off_t offset, uint8_t bytes[8]) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = file >= 0 && pread(file, bytes, 8, offset) == 8;
    if (file >= 0) close(file);
    return ok;
}

static bool is_swf(const char *path, const char *name, off_t size) {
    uint8_t bytes[8];
    /* macOS leaves a "._NAME" of metadata beside each file that it copies to another system. */
    if (strncmp(name, "._", 2) == 0 && has_bytes(path, 0, bytes) && memcmp(bytes, "\0\5\26\7", 4) == 0) return false;
    if (reel_path_has_extension(name, ".swf")) return true;
    if (size < 16 || !has_bytes(path, 0, bytes)) return false;
    bool is_signature = (bytes[0] == 'F' || bytes[0] == 'C' || bytes[0] == 'Z') && memcmp(bytes + 1, "WS", 2) == 0;
    if (is_signature) return bytes[3] < 64 && bytes[7] < 9; /* A version, and the top of a length, as no text has. */
    /* A projector is a player with the movie, this mark and the movie's length at its end. */
    bool is_program = memcmp(bytes, "MZ", 2) == 0 || memcmp(bytes, "\177ELF", 4) == 0;
    return is_program && has_bytes(path, size - 8, bytes) && memcmp(bytes, "\x56\x34\x12\xfa", 4) == 0;
}

static bool add_found(cli_found_list *list, const char *path, size_t prefix, int error) {
    char *copy = strdup(path);
    size_t length = strlen(path);
    if (copy && REEL_PUSH(NULL, list, (cli_found){copy, copy + (prefix < length ? prefix : length), error}))
        return true;
    free(copy);
    return false;
}

/* By bytes, so that every machine gives equal stems the same folders. */
static int compare_entries(const struct dirent **a, const struct dirent **b) {
    return strcmp((*a)->d_name, (*b)->d_name);
}

static int is_worth_a_look(const struct dirent *entry) {
    const char *name = entry->d_name;
    return strcmp(name, ".") != 0 && strcmp(name, "..") != 0 && strncmp(name, ".reel-", 6) != 0;
}

static bool search_folder(const char *folder, size_t prefix, cli_found_list *list);

static bool search_entry(const char *path, const char *name, size_t prefix, cli_found_list *list) {
    struct stat status;
    if (lstat(path, &status) != 0) return errno == ENOENT || add_found(list, path, prefix, errno);
    if (S_ISDIR(status.st_mode)) return search_folder(path, prefix, list);
    if (S_ISLNK(status.st_mode) && stat(path, &status) != 0) {
        return !reel_path_has_extension(name, ".swf") || add_found(list, path, prefix, errno);
    }
    return !S_ISREG(status.st_mode) || !is_swf(path, name, status.st_size) || add_found(list, path, prefix, 0);
}

static bool search_folder(const char *folder, size_t prefix, cli_found_list *list) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_worth_a_look, compare_entries);
    if (count < 0) return errno != ENOMEM && add_found(list, folder, prefix, errno);
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char *path;
        ok = ok && asprintf(&path, "%s%s%s", folder, separator, entries[i]->d_name) >= 0;
        if (ok) {
            ok = search_entry(path, entries[i]->d_name, prefix, list);
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
    return ok;
}

bool cli_find_swfs(const char *folder, cli_found_list *list) {
    size_t length = strlen(folder);
    return search_folder(folder, length + (length > 0 && folder[length - 1] != '/'), list);
}

void cli_found_free(cli_found_list *list) {
    for (uint32_t i = 0; i < list->count; i++) free(list->items[i].path);
    REEL_ARRAY_FREE(NULL, list);
}
