/* What is in a movie: its labels, events, skins, instance names, symbols and images, for tools and for setting up.
 * Strings belong to the movie, and an index out of range gives zeros. Any thread may ask. */
#ifndef REEL_CATALOG_H
#define REEL_CATALOG_H

#include "reel/movie.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The animations that the artist most likely meant to be played, best first, for a list to choose from. They are the
 * root's, exported symbols and the labels of characters, but not helper clips or language switches. The second function
 * turns a position in that list into an animation's index, or REEL_NONE. */
REEL_API uint32_t reel_movie_suggested_count(const reel_movie *movie);
REEL_API uint32_t reel_movie_suggested_animation(const reel_movie *movie, uint32_t index);
/* One more than the highest animation index. The root's animations come first, then one unused index with no name, and
 * then each exported or labelled symbol followed by its labels. */
REEL_API uint32_t reel_movie_playable_count(const reel_movie *movie);
/* The index of the symbol that an animation plays, whole or from a label. REEL_NONE for an animation of the root. */
REEL_API uint32_t reel_movie_animation_symbol(const reel_movie *movie, uint32_t animation);
/* The frame on which a `stop()` freezes an animation whose later frames would have shown more, or REEL_NONE. */
REEL_API uint32_t reel_movie_early_stop(const reel_movie *movie, uint32_t animation);

typedef struct reel_label_info {
    const char *name; /* An event's name is given without its `event_`. */
    uint32_t frame;
    bool is_event;
} reel_label_info;

/* The labels and events on an animation's own timeline, in order of time. `animation` is an index. */
REEL_API uint32_t reel_movie_label_count(const reel_movie *movie, uint32_t animation);
REEL_API reel_label_info reel_movie_label(const reel_movie *movie, uint32_t animation, uint32_t index);

/* A sprite, or a graphic such as a shape. */
typedef struct reel_symbol_info {
    const char *name; /* The exported name, or "". */
    uint32_t id;      /* Its character id in the SWF. */
    uint32_t frame_count, label_count;
    bool is_sprite, is_skin_slot;
} reel_symbol_info;

/* Symbols are in order of id. `symbol` is an index, not an id. */
REEL_API uint32_t reel_movie_symbol_count(const reel_movie *movie);
REEL_API reel_symbol_info reel_movie_symbol(const reel_movie *movie, uint32_t symbol);
REEL_API reel_label_info reel_movie_symbol_label(const reel_movie *movie, uint32_t symbol, uint32_t index);

/* A piece of an atlas page. */
typedef struct reel_image_info {
    const char *name; /* Such as "12.png". */
    uint32_t page;
    uint32_t x, y, width, height; /* The texels that it takes up on the page. */
    bool rotated;                 /* A packer turned it a quarter clockwise. */
} reel_image_info;

/* Identical images have the same place on a page. */
REEL_API uint32_t reel_movie_image_count(const reel_movie *movie);
REEL_API reel_image_info reel_movie_image(const reel_movie *movie, uint32_t index);

typedef enum reel_name_kind {
    REEL_NAMES_INSTANCES, /* What the artist called the placed parts. */
    REEL_NAMES_EVENTS,    /* Without `event_`. */
    REEL_NAMES_SKINS,     /* The labels of the skin slots, without `skin_`. */
} reel_name_kind;

typedef struct reel_names {
    const char *const *items; /* Sorted by their bytes, without repeats. */
    uint32_t count;
} reel_names;

/* Collects the names of one kind in the whole movie. If `symbol` is not REEL_NONE, it collects only the names of that
 * symbol's instances, or the events or skins on its timeline. The result uses the movie's allocator, so destroy it
 * before the movie. */
REEL_API reel_names *reel_movie_names(const reel_movie *movie, reel_name_kind kind, uint32_t symbol, reel_error *err);
REEL_API void reel_names_destroy(reel_names *names);

#ifdef __cplusplus
}
#endif
#endif
