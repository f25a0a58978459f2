/* A movie: the images and timelines that a SWF was converted to. A bundle is a movie on disk. */
#ifndef REEL_MOVIE_H
#define REEL_MOVIE_H

#include "reel/geometry.h"
#include "reel/texture.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Immutable once loaded: any thread may read it. */
typedef struct reel_movie reel_movie;

typedef struct reel_movie_desc {
    reel_decoder decoder; /* Default: none, so pages have a name and a size but no pixels. */
    reel_files files;
    reel_allocator allocator;
    reel_warnings warnings;
    reel_limits limits;
    uint64_t max_texture_bytes; /* The limit on all pages together, decoded. Default: 2 GiB. */
    /* A NULL-terminated list of a packer's JSON files, by their names in the bundle. It is used if the animation file
     * lists none. Default: the sheets found in its folder, or with `files`, atlas.json or atlas-N.json. */
    const char *const *atlases;
    const char *name; /* When loading from memory: what messages call the animation file. Default: "animation". */
    /* When loading from memory: use a binary bundle without copying it, so its bytes must outlive the movie unchanged.
     * They may be read-only. They are still copied unless they are aligned to four bytes, and its keys are if playing
     * its symbols by name needs more of them. */
    bool in_place;
} reel_movie_desc;

/* Loads a bundle of any form. `path` is its folder, or its animation file. The bundle need not be trusted: it is
 * checked in full, and can name no file outside its folder. The caller releases the movie with reel_movie_destroy(). */
REEL_API reel_movie *reel_movie_load(const char *path, const reel_movie_desc *desc, reel_error *err);
/* Loads a movie from the contents of its animation file. Any other file that it needs is read through `desc->files`, by
 * its name in the bundle. A binary bundle needs none but its pages. */
REEL_API reel_movie *reel_movie_load_memory(reel_bytes animation, const reel_movie_desc *desc, reel_error *err);
/* Its players, animators and draw lists must no longer be used. */
REEL_API void reel_movie_destroy(reel_movie *movie);

/* Strings and textures belong to the movie. An index out of range gives NULL or zeros. */
REEL_API const char *reel_movie_name(const reel_movie *movie);
REEL_API double reel_movie_frame_rate(const reel_movie *movie);
/* The SWF's stage, and the point that `--anchor` made the origin. */
REEL_API reel_rect reel_movie_stage(const reel_movie *movie);
REEL_API reel_point reel_movie_anchor(const reel_movie *movie);
/* The atlas pages. A host that loaded without a decoder finds each one's file by reel_texture_name(). */
REEL_API uint32_t reel_movie_page_count(const reel_movie *movie);
REEL_API reel_texture *reel_movie_page(const reel_movie *movie, uint32_t index);

typedef struct reel_animation_info {
    const char *name;
    const char *next; /* The animation that a frame action leaves this one for, or NULL. */
    uint32_t frame_count;
    uint32_t label_frames; /* The length that its label had, if it was stretched to the clip it shows; otherwise 0. */
    double length;         /* Milliseconds. */
} reel_animation_info;

/* The root's animations have the indices below this count. A library of symbols has none. */
REEL_API uint32_t reel_movie_animation_count(const reel_movie *movie);
/* Describes an animation, by any index that reel_movie_find_animation() gives. Passing the result's `name` to that
 * function gives the same index. */
REEL_API reel_animation_info reel_movie_animation(const reel_movie *movie, uint32_t index);
/* Finds, in this order: an animation of the root; an exported symbol; `SYMBOL/LABEL`, where SYMBOL is a sprite's
 * exported name or id; a label that only one sprite has; the id of an exported or labelled symbol. All but the first
 * have indices past the count, which work wherever an index does. `anim_X` is also found as `X`.
 * Returns REEL_NONE if there is none, and `err` then lists the names. */
REEL_API uint32_t reel_movie_find_animation(const reel_movie *movie, const char *name, reel_error *err);
/* What plays when no animation is named: the root's first, or else a library's likeliest symbol, or REEL_NONE. */
REEL_API uint32_t reel_movie_default_animation(const reel_movie *movie);

#ifdef __cplusplus
}
#endif
#endif
