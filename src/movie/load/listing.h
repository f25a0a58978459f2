/* Lists the files in a bundle's folder, so that the loader can find a packer's sheets. */
#ifndef REEL_MOVIE_LOAD_LISTING_H
#define REEL_MOVIE_LOAD_LISTING_H

#include "base/array.h"

typedef REEL_ARRAY(const char *) reel_file_names;

/* Fills `names` with the folder's entries that end in `extension`, in order. They belong to `arena`, and the array uses
 * its allocator. Returns false if memory ran out. */
bool reel_list_files(const char *folder, const char *extension, reel_arena *arena, reel_file_names *names);

#endif
