/* What the tracks of a movie note at a switch. Their parts are paired, and `auto` is decided, from these notes alone,
 * so a picture does not depend on which frames were drawn before it. A note is only ever changed while that cannot
 * show. */
#include "animator/machine.h"

#define JOINING_NEGLIGIBLE_WEIGHT 1e-6
/* However long a fade is, it is judged by poses no more than this many milliseconds ahead. */
#define JOINING_MOST_AHEAD 1000.0

static bool joining_is_blended(const reel_track *track) {
    return track->role != REEL_TRACK_SPAWNED && !track->handle->state->clip->keyframes;
}

/* `fading` is the layer whose fade begins. */
static reel_start_pose joining_track_pose(const reel_animator *animator, const reel_layer_run *fading,
                                          const reel_track *track) {
    reel_pose pose = reel_track_pose(animator, track);
    double ahead = fading->fade.duration / 2 * track->handle->speed * track->speed;
    if (track->finished || !(fabs(ahead) > 0)) ahead = 0;
    ahead = fmin(fmax(animator->speed < 0 ? -ahead : ahead, -JOINING_MOST_AHEAD), JOINING_MOST_AHEAD);
    return (reel_start_pose){pose.time, (float)ahead, (float)track->share, pose.animation, pose.once};
}

static reel_start_pose joining_still_pose(const reel_still *still) {
    return (reel_start_pose){still->time, 0, (float)still->share, still->animation, still->once};
}

/* Keeps the heaviest poses, in the order in which they are added, and room for one more. */
static void joining_add_older(reel_fade_start *start, reel_start_pose pose) {
    if (pose.weight < JOINING_NEGLIGIBLE_WEIGHT) return;
    start->poses[start->count++] = pose;
    if (start->count < REEL_MAX_START_POSES) return;
    uint32_t lightest = 0;
    for (uint32_t i = 1; i < start->count; i++) {
        if (start->poses[i].weight < start->poses[lightest].weight) lightest = i;
    }
    for (start->count--; lightest < start->count; lightest++) start->poses[lightest] = start->poses[lightest + 1];
}

static void joining_note_start(const reel_animator *animator, const reel_layer_run *layer, reel_track *newest,
                               reel_fade_mode mode) {
    reel_joining *joining = &newest->joining;
    joining->mode = joining->below_mode = (uint8_t)mode;
    for (uint32_t i = 0; i < layer->held.stills.count; i++) {
        joining_add_older(&joining->start, joining_still_pose(&layer->held.stills.items[i]));
        joining->below_mode = layer->held.stills.items[i].joining.below_mode;
    }
    for (const reel_track *track = layer->tracks.items; track < newest; track++) {
        if (!joining_is_blended(track)) continue;
        joining_add_older(&joining->start, joining_track_pose(animator, layer, track));
        /* Its mode is for the tracks that it comes in over, and not for the layers below. */
        joining->below_mode = track->joining.below_mode;
    }
    if (joining->start.count == 0) return;
    joining->start.poses[joining->start.count++] = joining_track_pose(animator, layer, newest);
    joining->start.parts = layer->def->part_bits;
}

/* Whether nothing of the layers below shows through it. */
static bool joining_covers(const reel_layer_run *layer) {
    double weight = 0;
    for (uint32_t i = 0; i < layer->held.stills.count; i++)
        weight += layer->held.stills.items[i].share * (1 - reel_fade_progress(layer->fade));
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        if (joining_is_blended(&layer->tracks.items[i])) weight += reel_track_weight(layer, &layer->tracks.items[i]);
    }
    return weight * layer->weight > 1 - 10 * JOINING_NEGLIGIBLE_WEIGHT;
}

void reel_note_switch(reel_animator *animator, reel_layer_run *fading, reel_track *track, reel_fade_mode mode) {
    if (track && joining_is_blended(track)) joining_note_start(animator, fading, track, mode);
    const reel_track *body = NULL; /* The newest track of the lowest layer that has one. */
    for (reel_layer_run *layer = animator->layers; layer < animator->layers + animator->controller->layer_count;
         layer++) {
        if (layer->def->additive) continue;
        const reel_track *below = body;
        bool covers = below && joining_covers(layer), was_cut = layer > fading && fading->fade.duration == 0;
        for (reel_track *own = layer->tracks.items; own < layer->tracks.items + layer->tracks.count; own++) {
            if (!joining_is_blended(own)) continue;
            if (!below) body = own;
            if (!below || !(covers || was_cut || own->joining.below.count == 0)) continue;
            own->joining.below = (reel_fade_start){
                {joining_track_pose(animator, fading, below), joining_track_pose(animator, fading, own)},
                2,
                layer->def->part_bits};
            if (covers) own->joining.below_mode = (uint8_t)(layer == fading && !track ? mode : REEL_FADE_AUTO);
        }
    }
}
