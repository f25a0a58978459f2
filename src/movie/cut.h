/* Makes animations of a timeline: cuts it at its labels, and stretches each piece to the clip that it shows. The
 * converter does this to a SWF's root, and the loader to each sprite that has labels. */
#ifndef REEL_MOVIE_CUT_H
#define REEL_MOVIE_CUT_H

#include "movie/builder.h"

/* One timeline, held outside the movie's tables so that those can grow while it is read. Its lanes index its own
 * keys. */
typedef struct reel_draft {
    uint32_t frame_count;
    uint32_t first_shown; /* The first frame with anything placed, drawable or not; or REEL_NONE. */
    REEL_ARRAY(reel_lane) lanes;
    REEL_ARRAY(reel_key) keys;
    REEL_ARRAY(reel_label) labels;
    REEL_ARRAY(reel_action) actions;
} reel_draft;

void reel_draft_free(reel_draft *draft, const reel_allocator *allocator);

/* Stores drafts in a movie. Its calls fill `err` and return false if memory runs out or a limit is passed. */
typedef struct reel_cutter {
    reel_movie_builder *builder;
    const reel_draft *draft;
    const reel_limits *limits; /* With the defaults filled in. */
    const char *file;
    reel_error *err;
    uint64_t work; /* The work done on all its drafts. It is limited, since it grows with labels times depths. */
} reel_cutter;

/* Stores the draft's lanes and keys from frame `start` up to `end`, counting frames from `start`. */
bool reel_cut_keys(reel_cutter *cutter, uint32_t start, uint32_t end, reel_timeline *timeline);
/* Adds an animation for each label, named `prefix` followed by the label. With `whole` it adds just one. A draft that
 * shows nothing gives none. */
bool reel_cut_animations(reel_cutter *cutter, const char *prefix, bool whole);

typedef struct reel_clip_length {
    uint32_t frames;
    uint32_t played; /* The frames until a stop() ends it, or all of them. */
} reel_clip_length;

/* Finds the lengths of animations by the rule of `--length auto`. No sprite may contain itself. */
typedef struct reel_stretcher {
    reel_movie_data *data;
    const reel_allocator *allocator;
    reel_clip_length *clips; /* A cache, with a row for each timeline. A row is zero until it is known. */
} reel_stretcher;

/* These return false if memory ran out. Free the stretcher either way. */
bool reel_stretcher_init(reel_stretcher *stretcher, reel_movie_data *data, const reel_allocator *allocator);
void reel_stretcher_free(reel_stretcher *stretcher);
/* The length that the timeline should have as an animation, which is often its own. */
bool reel_stretched_length(const reel_stretcher *stretcher, uint32_t timeline, uint32_t *frames);
/* Stretches the animations from `first` on to that length. Their timelines must not also be a sprite's. */
bool reel_stretch_animations(const reel_stretcher *stretcher, uint32_t first);

#endif
