/* What must hold for a fade between any two animations of any movie. */
#ifndef REEL_TEST_ANIMATOR_FADES_H
#define REEL_TEST_ANIMATOR_FADES_H

#include "rig.h"

typedef struct fade_case {
    const char *from, *to;
    double offset; /* Into `from`, at the switch. */
    reel_fade_mode mode;
} fade_case;

static inline double fade_start(const rig *r, const fade_case *fade, double ms) {
    rig_switch(r, (reel_switch_desc){.state = fade->from, .offset = fade->offset});
    double time = reel_animator_layer(r->animator, 0).current.clip_time;
    rig_switch(r, (reel_switch_desc){.state = fade->to, .duration = ms, .mode = fade->mode});
    return time;
}

/* A track that has all but all the weight shows as it would alone, on each of `frames` while both play on. The other is
 * still there, so this is the blend's own work. `tolerance` is for the mean difference. */
static inline void check_fade_ends(const char *row, const rig *r, const fade_case *fade, int frames, double tolerance) {
    const double frame_ms = 1000 / reel_movie_frame_rate(r->movie), played = (frames + 1) * frame_ms,
                 length = 3e4 * played;
    for (int end = 0; end < 2; end++) {
        double time = fade_start(r, fade, length);
        if (end) {
            rig_freeze(r, fade->from);
            rig_freeze(r, fade->to);
            rig_update(r, length - 2 * played);
            reel_handle_clear_speed(reel_animator_handle(r->animator, NULL, fade->from, NULL));
            reel_handle_clear_speed(reel_animator_handle(r->animator, NULL, fade->to, NULL));
            time = 0;
        }
        for (int frame = 0; frame < frames; frame++) {
            picture got = rig_picture(r),
                    want = rig_plain_picture(r, end ? fade->to : fade->from, time + frame * frame_ms);
            double apart = picture_compare(&got, &want).mean;
            if (apart > tolerance)
                FAIL("%s: frame %d is %g from the %s picture", row, frame, apart, end ? "new" : "old");
            rig_update(r, frame_ms);
        }
    }
}

/* With both tracks held still, no step of a fade changes the picture much more than the others do. */
static inline void check_fade_is_even(const char *row, const rig *r, const fade_case *fade) {
    enum { STEPS = 32 };
    rig_freeze(r, fade->from);
    rig_freeze(r, fade->to);
    double time = fade_start(r, fade, STEPS), path = 0, longest = 0;
    picture before = rig_plain_picture(r, fade->from, time);
    check_picture(row, r, before, 0);
    for (int step = 0; step < STEPS; step++) {
        rig_update(r, 1);
        picture after = rig_picture(r);
        double apart = picture_compare(&before, &after).mean;
        path += apart;
        longest = fmax(longest, apart);
        before = after;
    }
    check_picture(row, r, rig_plain_picture(r, fade->to, 0), 0);
    if (!(path > 0 && longest < 2.5 * path / STEPS)) FAIL("%s: one step is %g of a path of %g", row, longest, path);
}

static inline void check_three_loops(const rig *r, const char *animation, uint32_t stride) {
    uint32_t frames = reel_movie_animation(r->movie, reel_movie_find_animation(r->movie, animation, NULL)).frame_count;
    double frame_ms = 1000 / reel_movie_frame_rate(r->movie);
    rig_switch(r, (reel_switch_desc){.state = animation});
    for (uint32_t frame = 0; frame <= 3 * frames; frame++) {
        if (frame % stride == 0) check_picture(animation, r, rig_plain_picture(r, animation, frame * frame_ms), 0);
        rig_update(r, frame_ms);
    }
}

#endif
