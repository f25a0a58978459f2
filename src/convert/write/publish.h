/* Puts a bundle's files into a folder, all at once or not at all. */
#ifndef REEL_CONVERT_WRITE_PUBLISH_H
#define REEL_CONVERT_WRITE_PUBLISH_H

#include "convert/write/manifest.h"

/* Even if this is interrupted, `path` holds either the earlier bundle or the new one, and still has every file that
 * reel did not write. Writers of one folder take turns. The first of `files` is the animation file. */
bool reel_publish(const char *path, const reel_bundle_file *files, uint32_t count, const reel_bundle_origin *origin,
                  reel_error *err);

#endif
