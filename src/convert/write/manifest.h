/* A bundle's manifest says which files reel wrote, so that it never touches the others, and what it made them from. */
#ifndef REEL_CONVERT_WRITE_MANIFEST_H
#define REEL_CONVERT_WRITE_MANIFEST_H

#include "base/buffer.h"
#include "base/hash.h"
#include "base/json.h"
#include "platform/folder.h"

/* A file to be written. Its name has at most one folder in it. */
typedef struct reel_bundle_file {
    char *name;
    reel_buffer contents;
} reel_bundle_file;

typedef struct reel_manifest {
    reel_json_document document;
    const reel_json *files; /* Each one's `key` is its name. */
    uint32_t count;
    reel_hash_index index;
    bool found;
} reel_manifest;

/* The first of `files` is the animation file. `stamp` may be NULL. The neighbours in `earlier` stay listed. */
void reel_manifest_write(reel_buffer *out, const reel_bundle_file *files, uint32_t count, const char *stamp,
                         const reel_manifest *earlier);
/* Characters in the Godot form share a project's folder. This says whether an entry is a file of another of them than
 * the one whose animation file is `animation`. */
bool reel_manifest_is_neighbour(const reel_manifest *manifest, const reel_json *entry, const char *animation);

/* Reads the manifest of the open `folder`. One that is missing or damaged lists nothing, and so does one with a name
 * that reel would not write. Returns false if memory ran out. */
bool reel_manifest_read(reel_manifest *manifest, reel_folder *folder);
void reel_manifest_free(reel_manifest *manifest);
/* The entry for a file, or NULL. */
const reel_json *reel_manifest_find(const reel_manifest *manifest, const char *name);
/* Whether the entry's file in `folder` still holds what was written. */
bool reel_manifest_matches(const reel_json *entry, reel_folder *folder);

#endif
