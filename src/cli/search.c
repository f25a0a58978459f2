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
#include "movie/format.h"

typedef struct search {
    cli_found_list *list;
    size_t prefix; /* The length of the folder that is searched, with its slash. */
    bool bundles_too;
} search;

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

static bool add_found(const search *s, const char *path, int error) {
    char *copy = strdup(path);
    size_t length = strlen(path);
    if (copy && REEL_PUSH(NULL, s->list, (cli_found){copy, copy + (s->prefix < length ? s->prefix : length), error}))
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

static bool search_folder(const search *s, const char *folder);

static bool search_entry(const search *s, const char *path, const char *name) {
    struct stat status;
    if (lstat(path, &status) != 0) return errno == ENOENT || add_found(s, path, errno);
    if (S_ISDIR(status.st_mode)) {
        bool is_wanted = s->bundles_too && cli_holds_bundle(path);
        return (!is_wanted || add_found(s, path, 0)) && search_folder(s, path);
    }
    if (S_ISLNK(status.st_mode) && stat(path, &status) != 0) {
        return !reel_path_has_extension(name, ".swf") || add_found(s, path, errno);
    }
    return !S_ISREG(status.st_mode) || !is_swf(path, name, status.st_size) || add_found(s, path, 0);
}

static bool search_folder(const search *s, const char *folder) {
    struct dirent **entries;
    int count = scandir(folder, &entries, is_worth_a_look, compare_entries);
    if (count < 0) return errno != ENOMEM && add_found(s, folder, errno);
    const char *separator = folder[strlen(folder) - 1] == '/' ? "" : "/";
    bool ok = true;
    for (int i = 0; i < count; i++) {
        char *path;
        ok = ok && asprintf(&path, "%s%s%s", folder, separator, entries[i]->d_name) >= 0;
        if (ok) {
            ok = search_entry(s, path, entries[i]->d_name);
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
    return ok;
}

static bool find(const char *folder, bool bundles_too, cli_found_list *list) {
    size_t length = strlen(folder);
    return search_folder(&(search){list, length + (length > 0 && folder[length - 1] != '/'), bundles_too}, folder);
}

bool cli_find_swfs(const char *folder, cli_found_list *list) {
    return find(folder, false, list);
}

bool cli_find_movies(const char *folder, cli_found_list *list) {
    return find(folder, true, list);
}

bool cli_holds_bundle(const char *folder) {
    static const char *const names[] = {REEL_JSON_FILE, REEL_BINARY_FILE, REEL_MANIFEST_FILE};
    int descriptor = open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (descriptor < 0) return false;
    bool found = false;
    for (size_t i = 0; !found && i < REEL_COUNT(names); i++) found = faccessat(descriptor, names[i], F_OK, 0) == 0;
    close(descriptor);
    return found;
}

void cli_found_free(cli_found_list *list) {
    for (uint32_t i = 0; i < list->count; i++) free(list->items[i].path);
    REEL_ARRAY_FREE(NULL, list);
}
