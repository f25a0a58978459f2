/* How soon a clip, with all that is inside it, repeats itself.
 *
 * Instances that are placed anew on each lap follow their parent's rhythm. Those that outlive the lap add their own,
 * and a few of those make it very long: clips of 8, 9 and 25 frames meet every 1,800. Such instances are left live. */
#ifndef REEL_MOVIE_POSE_RHYTHM_H
#define REEL_MOVIE_POSE_RHYTHM_H

#include "movie/pose/index.h"

/* But for its live lanes, the clip looks the same at the ages `prefix + n` and `prefix + n + period`. */
typedef struct reel_rhythm {
    uint32_t prefix, period; /* The period is 0 if it does not repeat soon enough even so. */
    bool known, has_live_lanes;
    bool stops; /* It, or a clip that it only wraps, stops after playing; then the animation's loops can restart it. */
} reel_rhythm;

/* Both arrays start out zeroed. */
typedef struct reel_rhythms {
    const reel_movie *movie;
    reel_rhythm *timelines;
    bool *lane_is_live;
} reel_rhythms;

/* Each marks the timeline's live lanes. */
reel_rhythm reel_sprite_rhythm(const reel_rhythms *rhythms, uint32_t timeline);
reel_rhythm reel_animation_rhythm(const reel_rhythms *rhythms, uint32_t animation);

#endif
