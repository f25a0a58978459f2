/* Opens a bundle's files, from a folder or through the host, and declares the loader of each form. */
#ifndef REEL_MOVIE_LOAD_SOURCE_H
#define REEL_MOVIE_LOAD_SOURCE_H

#include "base/error.h"
#include "base/file.h"
#include "reel/movie.h"

typedef struct reel_bundle_source {
    const reel_movie_desc *desc; /* Never NULL. */
    reel_limits limits;          /* With the defaults filled in. */
    const char *file;            /* The animation file, for messages. */
    const char *folder;          /* NULL if there are no other files. */
    const char *pending;         /* A folder to look in first, or NULL. */
    reel_error *err;             /* Never NULL. */
} reel_bundle_source;

typedef struct reel_bundle_entry {
    reel_file file;
    char *path;
} reel_bundle_entry;

/* Reads a file of the bundle, and refuses a name that leads out of it. After a failure `file.missing` says whether
 * there is no such file, and there is nothing to close. */
bool reel_source_open(const reel_bundle_source *source, const char *name, reel_bundle_entry *entry);
void reel_source_close(const reel_bundle_source *source, reel_bundle_entry *entry);

/* Reads the size from the header of a PNG or a lossless WebP. */
bool reel_source_image_size(const reel_bundle_entry *entry, uint32_t *width, uint32_t *height);
/* Opens a file of the bundle and reads its size in the same way. If the header gives none, a size that is already set
 * is kept. If `missing` is not NULL, a missing file sets it instead of failing. */
bool reel_source_measure(const reel_bundle_source *source, const char *name, uint32_t *width, uint32_t *height,
                         bool *missing);

/* Each loads the tables of one form. The pages have no pixels yet. */
reel_movie *reel_load_json(const reel_bundle_source *source, reel_bytes text);
/* With `borrow`, the movie points into `bytes` where it can. */
reel_movie *reel_load_binary(const reel_bundle_source *source, reel_bytes bytes, bool borrow);
/* Whether the bytes start with the binary signature, or are cut short inside it. */
bool reel_is_binary_bundle(reel_bytes bytes);

#endif
