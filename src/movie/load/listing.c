/* Lists a folder on POSIX and Windows. Standard C has no way to, so on other systems every folder seems empty. */
#include "movie/load/listing.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "base/text.h"
#include "base/wide_path.h"

#if !defined(REEL_NO_STDIO) && (defined(__unix__) || defined(__APPLE__) || defined(_WIN32))

static bool listing_add(const char *entry, const char *extension, reel_arena *arena, reel_file_names *names) {
    if (entry[0] == '.' || !reel_path_has_extension(entry, extension)) return true;
    const char *name = reel_arena_string(arena, entry, strlen(entry));
    return name && REEL_PUSH(&arena->allocator, names, name);
}

#ifdef _WIN32
#include <io.h>

static bool listing_read(const char *folder, const char *extension, reel_arena *arena, reel_file_names *names) {
    char *pattern = reel_path_join(&arena->allocator, folder, "*");
    wchar_t *wide = pattern ? reel_wide_path(pattern) : NULL;
    struct _wfinddata64_t entry;
    intptr_t search = wide ? _wfindfirst64(wide, &entry) : -1;
    bool ok = pattern != NULL;
    for (bool found = search != -1; ok && found; found = _wfindnext64(search, &entry) == 0) {
        char name[3 * REEL_COUNT(entry.name)], *end = name;
        for (const wchar_t *at = entry.name; *at; at++) {
            uint32_t character = *at;
            if (at[0] >> 10 == 0x36 && at[1] >> 10 == 0x37) character = (character - 0xd7c0) << 10 | (*++at & 0x3ff);
            end += reel_utf8_encode(character, end);
        }
        *end = '\0';
        ok = listing_add(name, extension, arena, names);
    }
    if (search != -1) _findclose(search);
    free(wide);
    reel_free(&arena->allocator, pattern);
    return ok;
}
#else
#include <dirent.h>

static bool listing_read(const char *folder, const char *extension, reel_arena *arena, reel_file_names *names) {
    DIR *listing = opendir(folder[0] ? folder : ".");
    if (!listing) return true;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        ok = listing_add(entry->d_name, extension, arena, names);
    }
    closedir(listing);
    return ok;
}
#endif

static int listing_compare(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool reel_list_files(const char *folder, const char *extension, reel_arena *arena, reel_file_names *names) {
    bool ok = listing_read(folder, extension, arena, names);
    if (names->count > 1) qsort(names->items, names->count, sizeof *names->items, listing_compare);
    return ok;
}

#else

bool reel_list_files(const char *folder, const char *extension, reel_arena *arena, reel_file_names *names) {
    (void)folder, (void)extension, (void)arena, (void)names;
    return true;
}

#endif
