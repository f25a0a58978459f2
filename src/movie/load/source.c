/* Opens the files of a bundle, and reads the size of an image from its header. */
#include "movie/load/source.h"

#include <string.h>

#include "base/memory.h"

static bool source_open_in(const reel_bundle_source *source, const char *folder, const char *name,
                           reel_bundle_entry *entry) {
    const reel_movie_desc *desc = source->desc;
    *entry = (reel_bundle_entry){.path = reel_path_join(&desc->allocator, folder, name)};
    if (!entry->path) return reel_fail_memory(source->err, source->file);
    if (reel_file_read(&entry->file, entry->path, &desc->files, &desc->allocator, source->limits.max_bytes,
                       source->err)) {
        if (reel_file_check_checkout(entry->path, entry->file.contents, source->err)) return true;
        reel_file_release(&entry->file);
    }
    reel_free(&desc->allocator, entry->path);
    entry->path = NULL;
    return false;
}

bool reel_source_open(const reel_bundle_source *source, const char *name, reel_bundle_entry *entry) {
    *entry = (reel_bundle_entry){0};
    if (!reel_path_is_inside(name)) {
        return reel_fail(source->err, REEL_BAD_REFERENCE, "%s: \"%s\" is not a path inside the bundle's folder",
                         source->file, name);
    }
    if (!source->folder) {
        entry->file.missing = true;
        return reel_fail(source->err, REEL_UNREADABLE, "%s: it needs \"%s\", which reel_movie_desc.files must supply",
                         source->file, name);
    }
    if (source->pending) {
        if (source_open_in(source, source->pending, name, entry)) return true;
        if (!entry->file.missing) return false;
    }
    return source_open_in(source, source->folder, name, entry);
}

void reel_source_close(const reel_bundle_source *source, reel_bundle_entry *entry) {
    reel_file_release(&entry->file);
    reel_free(&source->desc->allocator, entry->path);
    entry->path = NULL;
}

static uint32_t source_big_endian(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

bool reel_source_image_size(const reel_bundle_entry *entry, uint32_t *width, uint32_t *height) {
    const uint8_t *bytes = entry->file.contents.data;
    if (entry->file.contents.size < 25) return false;
    if (memcmp(bytes, "\x89PNG", 4) == 0 && memcmp(bytes + 12, "IHDR", 4) == 0) {
        *width = source_big_endian(bytes + 16);
        *height = source_big_endian(bytes + 20);
        return true;
    }
    if (memcmp(bytes, "RIFF", 4) != 0 || memcmp(bytes + 8, "WEBPVP8L", 8) != 0) return false;
    uint32_t bits = bytes[21] | (uint32_t)bytes[22] << 8 | (uint32_t)bytes[23] << 16 | (uint32_t)bytes[24] << 24;
    *width = (bits & 0x3fff) + 1;
    *height = (bits >> 14 & 0x3fff) + 1;
    return true;
}

bool reel_source_measure(const reel_bundle_source *source, const char *name, uint32_t *width, uint32_t *height,
                         bool *missing) {
    reel_bundle_entry entry;
    if (!reel_source_open(source, name, &entry)) {
        if (missing) *missing = entry.file.missing;
        return missing && *missing;
    }
    bool ok = reel_source_image_size(&entry, width, height) || *width > 0 ||
              reel_fail(source->err, REEL_BAD_FORMAT, "%s: it is neither a PNG nor a lossless WebP", entry.path);
    reel_source_close(source, &entry);
    return ok;
}
