/* The result of converting a SWF, which the files in write/ turn into a bundle. */
#ifndef REEL_CONVERT_CONVERSION_H
#define REEL_CONVERT_CONVERSION_H

#include "convert/audio.h"
#include "movie/data.h"
#include "reel/convert.h"

/* Everything comes from libc's allocator, and `data` has passed reel_movie_from_data().
 *
 * Pages are named "atlas-N.png", or ".webp". Every image has a name of its own: "ID.png" for a symbol's first, which
 * is its largest ordinary one, and "ID_N.png" for the rest. Identical images have the same place on a page. With
 * `loose_images`, image N fills page N, which is named "images/" and the image's name.
 *
 * In the Godot form a graphic has at most one variant, of one image: each morph ratio is a symbol of its own. */
struct reel_conversion {
    reel_movie_data data;
    reel_pixels *pages; /* One for each row of `data.pages`: straight alpha, tightly packed rows. */
    reel_sound_files sounds;
    char *fonts; /* What reel_conversion_fonts() returns. */
    char *file;  /* For messages. */
    reel_bundle_form form;
    bool loose_images, webp;
    reel_limits limits; /* With the defaults filled in. */
    reel_conversion_summary summary;
};

#endif
