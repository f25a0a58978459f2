/* Listing a folder, where the C library can. Standard C cannot, so elsewhere a folder seems empty. */
#include "movie/load/listing.h"

#include <stdlib.h>
#include <string.h>

#include "base/file.h"

#if !defined(REEL_NO_STDIO) && (defined(__unix__) || defined(__APPLE__) || defined(__MINGW32__))
#include <dirent.h>

static int listing_compare(const void *left, const void *right) {
    return strcmp(*(const char *const *)left, *(const char *const *)right);
}

bool reel_list_files(const char *folder, const char *extension, reel_arena *arena, reel_file_names *names) {
    DIR *listing = opendir(folder[0] ? folder : ".");
    if (!listing) return true;
    bool ok = true;
    for (const struct dirent *entry; ok && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.' || !reel_path_has_extension(entry->d_name, extension)) continue;
        const char *name = reel_arena_string(arena, entry->d_name, strlen(entry->d_name));
        ok = name && REEL_PUSH(&arena->allocator, names, name);
    }
    closedir(listing);
    if (names->count > 1) qsort(names->items, names->count, sizeof *names->items, listing_compare);
    return ok;
}

#else

bool reel_list_files(const char *folder, const char *extension, reel_arena *arena, reel_file_names *names) {
    (void)folder, (void)extension, (void)arena, (void)names;
    return true;
}

#endif
