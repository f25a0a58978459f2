/* Walks a folder, and recognises SWFs by name or by contents, and bundles by their animation file. */
#include "cli/search.h"

#include <string.h>

#include "movie/format.h"
#include "platform/files.h"
#include "swf/stream.h"
#include "swf/swf.h"

/* A mirror of a site keeps the query of each address, as in "hero.swf?v=2". */
static bool has_swf_name(const char *name) {
    g_autofree char *lower = g_ascii_strdown(name, -1);
    return g_str_has_suffix(lower, ".swf") || strstr(lower, ".swf?");
}

static bool read_exactly(const char *path, uint64_t offset, uint8_t *bytes, size_t count) {
    return reel_read_part(path, offset, bytes, count) == count;
}

/* A projector is a player, the movie, a mark and the movie's length. A signed one has its certificate after those. */
static bool is_projector(const char *path, uint64_t size) {
    enum { FOOTER_SIZE = 8 };
    uint8_t tail[32768], start[3];
    size_t count = MIN(size, sizeof tail);
    if (!read_exactly(path, size - count, tail, count)) return false;
    for (size_t left = FOOTER_SIZE; left <= count; left++) {
        swf_stream footer = swf_stream_over(tail + count - left, FOOTER_SIZE);
        if (swf_u32(&footer) == SWF_PROJECTOR_MARK &&
            read_exactly(path, size - left - swf_u32(&footer), start, sizeof start) &&
            swf_has_signature((reel_bytes){start, sizeof start})) {
            return true;
        }
    }
    return false;
}

static bool is_swf(const char *path, const char *name, uint64_t size) {
    uint8_t bytes[16];
    bool is_named = has_swf_name(name), may_be_side_file = strncmp(name, "._", 2) == 0;
    if ((is_named && !may_be_side_file) || !read_exactly(path, 0, bytes, sizeof bytes)) return is_named;
    /* macOS leaves a "._NAME" of metadata beside each file that it copies to another system. */
    if (is_named) return memcmp(bytes, "\0\5\26\7", 4) != 0;
    if (swf_has_signature((reel_bytes){bytes, sizeof bytes})) {
        return bytes[3] < 64 && bytes[7] < 9; /* A plausible version and length rule out text such as "FWS...". */
    }
    return (memcmp(bytes, "MZ", 2) == 0 || memcmp(bytes, "\177ELF", 4) == 0) && is_projector(path, size);
}

typedef struct search {
    GArray *found;
    bool bundles_too;
} search;

static bool add_if_wanted(void *user, const char *path, const char *relative, reel_path_info info) {
    const search *s = user;
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path;
    bool is_wanted = info.kind == REEL_PATH_LINK ? has_swf_name(name) : info.error != 0;
    if (info.kind == REEL_PATH_FILE) is_wanted = is_swf(path, name, info.size);
    if (info.kind == REEL_PATH_FOLDER && !info.error) is_wanted = s->bundles_too && cli_holds_bundle(path);
    char *copy = is_wanted ? g_strdup(path) : NULL;
    if (copy) g_array_append_vals(s->found, &(cli_found){copy, copy + (relative - path), info.error}, 1);
    return true;
}

static cli_found_list find(const char *folder, bool bundles_too) {
    search s = {g_array_new(false, false, sizeof(cli_found)), bundles_too};
    reel_walk_folder(folder, add_if_wanted, &s);
    uint32_t count = s.found->len;
    return (cli_found_list){(void *)g_array_free(s.found, false), count};
}

cli_found_list cli_find_swfs(const char *folder) {
    return find(folder, false);
}

cli_found_list cli_find_movies(const char *folder) {
    return find(folder, true);
}

bool cli_holds_bundle(const char *folder) {
    static const char *const names[] = {REEL_JSON_FILE, REEL_BINARY_FILE, REEL_MANIFEST_FILE};
    for (size_t i = 0; i < REEL_COUNT(names); i++) {
        g_autofree char *path = g_build_path("/", folder, names[i], NULL);
        if (reel_path_stat(path).kind != REEL_PATH_MISSING) return true;
    }
    return false;
}

void cli_found_free(cli_found_list *list) {
    for (uint32_t i = 0; i < list->count; i++) g_free(list->items[i].path);
    g_free(list->items);
}
