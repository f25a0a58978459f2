/* Naming the parts of a movie, and changing how they look: hiding, tinting, moving, holding, swapping and skins. */
#ifndef REEL_OVERRIDES_H
#define REEL_OVERRIDES_H

#include "reel/movie.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { REEL_MAX_PART_STEPS = 30 };

/* A path to instances of one movie, with its names already looked up, so that using it compares no strings. Copy it
 * freely; its fields are the library's. A `length` of 0 is no part. */
typedef struct reel_part {
    uint32_t length, kinds;
    uint32_t steps[REEL_MAX_PART_STEPS];
} reel_part;

/* Looks up a path. `hat` is every instance of that name, and `head/hat` those whose nearest named ancestor is `head`.
 * `@staff` is every instance of the symbol with that exported name or id, named or not, and `@arm/hand` any `hand`
 * inside an `arm`. A leading `/` starts at the root, `#3` is whatever is on depth 3, and a backslash makes the next
 * character plain.
 * On failure it gives no part, which every other call refuses, and `err` lists the movie's names. */
REEL_API reel_part reel_movie_find_part(const reel_movie *movie, const char *path, reel_error *err);
/* The part `@SYMBOL` for a symbol's id, or no part. Unlike a path by depths, it holds in every animation. */
REEL_API reel_part reel_movie_symbol_part(const reel_movie *movie, uint32_t symbol_id);
/* Writes the path that finds `part` as snprintf would, and returns its whole length. */
REEL_API size_t reel_movie_part_path(const reel_movie *movie, reel_part part, char *text, size_t capacity);

/* A set of changes to one movie. Any number of players, animators and threads may show it while it is not being
 * changed, so that a whole army can share one uniform. */
typedef struct reel_overrides reel_overrides;

typedef struct reel_overrides_desc {
    reel_allocator allocator;
} reel_overrides_desc;

/* Borrows `movie`, which must outlive the result. */
REEL_API reel_overrides *reel_overrides_create(const reel_movie *movie, const reel_overrides_desc *desc,
                                               reel_error *err);
REEL_API void reel_overrides_destroy(reel_overrides *overrides);

/* Each replaces the same kind of change to the same path and keeps the others. Only a path's first change allocates.
 * Where two paths mean one instance, tints and transforms add up; otherwise the path that was added last wins.
 * `hidden` false also shows what the artist hid, and a hidden mask clips nothing. The tint and the transform apply
 * before the instance's own, so a rotation turns it about its registration point. */
REEL_API bool reel_overrides_hide(reel_overrides *overrides, reel_part part, bool hidden, reel_error *err);
REEL_API bool reel_overrides_tint(reel_overrides *overrides, reel_part part, reel_color_transform tint,
                                  reel_error *err);
REEL_API bool reel_overrides_transform(reel_overrides *overrides, reel_part part, reel_matrix transform,
                                       reel_error *err);
/* Draws the instance as one picture through a colour matrix, after its own filters: for a palette swap. `matrix` is
 * four rows of five, whose fifth is an offset in 0..255, as in Flash. NULL undoes it. */
REEL_API bool reel_overrides_color_matrix(reel_overrides *overrides, reel_part part, const float *matrix,
                                          reel_error *err);

typedef enum reel_slot_side {
    REEL_SLOT_BEHIND,   /* Just before the part is drawn, as a sword's grip is behind the hand. */
    REEL_SLOT_IN_FRONT, /* Just after. */
} reel_slot_side;

/* Makes each draw list note where the instance was drawn, under `id`: see reel_draw_list_slots(). It does so even for
 * an instance that reel_overrides_hide() hides, so that your own art can take its place. REEL_NONE undoes it. */
REEL_API bool reel_overrides_slot(reel_overrides *overrides, reel_part part, uint32_t id, reel_slot_side side,
                                  reel_error *err);

/* Stops a clip on a frame, or on a label, while the clips inside it play on. A frame past its end is its last, and a
 * clip without the label is left alone. REEL_NONE or NULL lets it play again. */
REEL_API bool reel_overrides_hold_frame(reel_overrides *overrides, reel_part part, uint32_t frame, reel_error *err);
REEL_API bool reel_overrides_hold_label(reel_overrides *overrides, reel_part part, const char *label, reel_error *err);
/* Shows another symbol of the movie in the instance's place and on its clock. `symbol` is its exported name or its id
 * in decimal, and NULL undoes it. */
REEL_API bool reel_overrides_swap(reel_overrides *overrides, reel_part part, const char *symbol, reel_error *err);

/* Chooses a skin, `red` or `skin_red`. `slot` is a path, or a slot's exported name or id, or NULL for every slot that
 * has the skin. A choice by path wins over the others; among those the latest wins. */
REEL_API bool reel_overrides_skin(reel_overrides *overrides, const char *slot, const char *skin, reel_error *err);
/* Undoes a choice that was made with the same arguments, in the slots where no later one has replaced it. */
REEL_API bool reel_overrides_remove_skin(reel_overrides *overrides, const char *slot, const char *skin,
                                         reel_error *err);

/* Undo every change to one path, and every change and skin. */
REEL_API void reel_overrides_clear(reel_overrides *overrides, reel_part part);
REEL_API void reel_overrides_reset(reel_overrides *overrides);

#ifdef __cplusplus
}
#endif
#endif
