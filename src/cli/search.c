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
#include "swf/stream.h"
#include "swf/swf.h"

typedef struct search {
    cli_found_list *list;
    size_t prefix; /* The length of the folder that is searched, with its slash. */
    bool bundles_too;
    REEL_ARRAY(char *) trees; /* The real paths of the folder, and of those that links have led to. */
} search;

/* A mirror of a site keeps the query of each address, as in "hero.swf?v=2". */
static bool has_swf_name(const char *name) {
    return reel_path_has_extension(name, ".swf") || strcasestr(name, ".swf?");
}

static bool has_bytes(const char *path, off_t offset, uint8_t *bytes, size_t count) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    bool ok = file >= 0 && pread(file, bytes, count, offset) == (ssize_t)count;
    if (file >= 0) close(file);
    return ok;
}

/* A projector is a player, the movie, a mark and the movie's length. A signed one has its certificate after those. */
static bool is_projector(const char *path, off_t size) {
    enum { FOOTER_SIZE = 8 };
    uint8_t tail[32768], start[3];
    size_t count = size < (off_t)sizeof tail ? (size_t)size : sizeof tail;
    if (!has_bytes(path, size - (off_t)count, tail, count)) return false;
    for (size_t left = FOOTER_SIZE; left <= count; left++) {
        swf_stream footer = swf_stream_over(tail + count - left, FOOTER_SIZE);
        if (swf_u32(&footer) == SWF_PROJECTOR_MARK &&
            has_bytes(path, size - (off_t)left - swf_u32(&footer), start, sizeof start) &&
            swf_has_signature((reel_bytes){start, sizeof start})) {
            return true;
        }
    }
    return false;
}

static bool is_swf(const char *path, const char *name, off_t size) {
    uint8_t bytes[16];
    bool is_named = has_swf_name(name), may_be_side_file = strncmp(name, "._", 2) == 0;
    if ((is_named && !may_be_side_file) || !has_bytes(path, 0, bytes, sizeof bytes)) return is_named;
    /* macOS leaves a "._NAME" of metadata beside each file that it copies to another system. */
    if (is_named) return memcmp(bytes, "\0\5\26\7", 4) != 0;
    if (swf_has_signature((reel_bytes){bytes, sizeof bytes})) {
        return bytes[3] < 64 && bytes[7] < 9; /* A version, and the top of a length, as no text has. */
    }
    return (memcmp(bytes, "MZ", 2) == 0 || memcmp(bytes, "\177ELF", 4) == 0) && is_projector(path, size);
}

static bool add_found(search *s, const char *path, int error) {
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

static bool search_folder(search *s, const char *folder);

/* Both are real paths. */
static bool lies_in(const char *path, const char *folder) {
    size_t length = strlen(folder);
    return length == 1 || (strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == '\0'));
}

/* Searches a folder unless that would be a second time, or would lead back above the first one. */
static bool search_tree(search *s, const char *folder) {
    char *real = realpath(folder, NULL);
    if (!real) return errno != ENOMEM && add_found(s, folder, errno);
    bool is_new = s->trees.count == 0 || !lies_in(s->trees.items[0], real);
    for (uint32_t i = 0; is_new && i < s->trees.count; i++) is_new = !lies_in(real, s->trees.items[i]);
    if (is_new && REEL_PUSH(NULL, &s->trees, real)) return search_folder(s, folder);
    free(real);
    return !is_new;
}

static bool search_entry(search *s, const char *path, const char *name) {
    struct stat status;
    if (lstat(path, &status) != 0) return errno == ENOENT || add_found(s, path, errno);
    if (S_ISDIR(status.st_mode)) {
        bool is_wanted = s->bundles_too && cli_holds_bundle(path);
        return (!is_wanted || add_found(s, path, 0)) && search_folder(s, path);
    }
    if (S_ISLNK(status.st_mode) && stat(path, &status) != 0) return !has_swf_name(name) || add_found(s, path, errno);
    if (S_ISDIR(status.st_mode)) return search_tree(s, path);
    return !S_ISREG(status.st_mode) || !is_swf(path, name, status.st_size) || add_found(s, path, 0);
}

static bool search_folder(search *s, const char *folder) {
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
    search s = {.list = list, .prefix = length + (length > 0 && folder[length - 1] != '/'), .bundles_too = bundles_too};
    bool ok = search_tree(&s, folder);
    for (uint32_t i = 0; i < s.trees.count; i++) free(s.trees.items[i]);
    REEL_ARRAY_FREE(NULL, &s.trees);
    return ok;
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
