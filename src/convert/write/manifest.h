/* A bundle's manifest lists the files that reel wrote, so that it never touches any others, and holds the stamp of what
 * they were made from. */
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

/* Which movie a bundle holds, and what it was made from. */
typedef struct reel_bundle_origin {
    const char *name;  /* The movie's name. */
    const char *stamp; /* May be NULL. */
    bool godot;        /* It is NAME.json and NAME.sprites/, and shares its folder with other characters. */
} reel_bundle_origin;

typedef struct reel_manifest {
    reel_json_document document;
    const reel_json *files; /* One entry for each file: its `key` is the name, and its `string` the digest. */
    uint32_t count;
    reel_hash_index index;
    GHashTable *characters; /* The names of the characters in the Godot form. */
    bool found;
} reel_manifest;

/* A folder holds at most one plain bundle, and any number of characters in the Godot form. Returns the name of the
 * character that an entry belongs to, or "" for the plain bundle. */
const char *reel_manifest_owner(const reel_manifest *manifest, const reel_json *entry);
/* Lists `files`, of which the first is the animation file. The entries of `earlier` are kept too, except those whose
 * owner is `replaced`. */
void reel_manifest_write(reel_buffer *out, const reel_bundle_file *files, uint32_t count,
                         const reel_bundle_origin *origin, const reel_manifest *earlier, const char *replaced);

/* Reads the manifest of the open `folder`. One that is missing or damaged lists nothing, and so does one with a name
 * that reel would not write. Returns false if memory ran out. */
bool reel_manifest_read(reel_manifest *manifest, reel_folder *folder);
void reel_manifest_free(reel_manifest *manifest);
/* The entry for a file, or NULL. */
const reel_json *reel_manifest_find(const reel_manifest *manifest, const char *name);
/* Whether the entry's file in `folder` is still reel's: it holds what was written, or what a git checkout made of it.
 */
bool reel_manifest_matches(const reel_json *entry, reel_folder *folder);
/* Reads a file of a bundle, and undoes the CRLF line ends that a git checkout may have given a text file. */
bool reel_read_as_written(reel_folder *folder, const char *name, reel_buffer *contents);

#endif
