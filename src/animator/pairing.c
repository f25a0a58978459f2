/* Records, at each switch, the poses from which a track's parts are paired and its `auto` mode is decided. Drawing uses
 * only these records, so a picture does not depend on which frames were drawn before it. A record is replaced only at
 * a cut, or while its layer hides those below, because new pairs would otherwise make the picture jump. */
#include "animator/machine.h"

#define PAIRING_NEGLIGIBLE_WEIGHT 1e-6
/* `auto` looks at the poses halfway through a fade, but no more than this many milliseconds ahead. */
#define PAIRING_MAX_LOOKAHEAD 1000.0

static bool pairing_is_blended(const reel_track *track) {
    return track->role != REEL_TRACK_SPAWNED && !track->handle->state->clip->keyframes;
}

/* `fading` is the layer whose fade begins. */
static reel_start_pose pairing_track_pose(const reel_animator *animator, const reel_layer_run *fading,
                                          const reel_track *track) {
    reel_pose pose = reel_track_pose(animator, track);
    double ahead = fading->fade.duration / 2 * track->handle->speed * track->speed;
    if (track->finished || !(fabs(ahead) > 0)) ahead = 0;
    ahead = fmin(fmax(animator->speed < 0 ? -ahead : ahead, -PAIRING_MAX_LOOKAHEAD), PAIRING_MAX_LOOKAHEAD);
    return (reel_start_pose){pose.time, (float)ahead, (float)track->share, pose.animation, pose.once};
}

static reel_start_pose pairing_held_pose(const reel_held_track *frozen) {
    return (reel_start_pose){frozen->time, 0, (float)frozen->share, frozen->animation, frozen->once};
}

/* Adds the pose of an outgoing track. The lightest is dropped if that would leave no room for the incoming one. */
static void pairing_add_older(reel_fade_start *start, reel_start_pose pose) {
    if (pose.weight < PAIRING_NEGLIGIBLE_WEIGHT) return;
    start->poses[start->count++] = pose;
    if (start->count < REEL_MAX_START_POSES) return;
    uint32_t lightest = 0;
    for (uint32_t i = 1; i < start->count; i++) {
        if (start->poses[i].weight < start->poses[lightest].weight) lightest = i;
    }
    for (start->count--; lightest < start->count; lightest++) start->poses[lightest] = start->poses[lightest + 1];
}

static void pairing_record_start(const reel_animator *animator, const reel_layer_run *layer, reel_track *newest,
                                 reel_fade_mode mode) {
    reel_pairing *pairing = &newest->pairing;
    pairing->mode = pairing->below_mode = (uint8_t)mode;
    for (uint32_t i = 0; i < layer->held.tracks.count; i++) {
        pairing_add_older(&pairing->start, pairing_held_pose(&layer->held.tracks.items[i]));
        pairing->below_mode = layer->held.tracks.items[i].pairing.below_mode;
    }
    for (const reel_track *track = layer->tracks.items; track < newest; track++) {
        if (!pairing_is_blended(track)) continue;
        pairing_add_older(&pairing->start, pairing_track_pose(animator, layer, track));
        /* The switch's mode applies within the layer. Towards the layers below, the older track's mode carries on. */
        pairing->below_mode = track->pairing.below_mode;
    }
    if (pairing->start.count == 0) return;
    pairing->start.poses[pairing->start.count++] = pairing_track_pose(animator, layer, newest);
    pairing->start.parts = layer->def->part_bits;
    reel_fade_start_set_key(&pairing->start);
}

static bool pairing_hides_layers_below(const reel_layer_run *layer) {
    double weight = 0;
    for (uint32_t i = 0; i < layer->held.tracks.count; i++)
        weight += layer->held.tracks.items[i].share * (1 - reel_fade_progress(layer->fade));
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        if (pairing_is_blended(&layer->tracks.items[i])) weight += reel_track_weight(layer, &layer->tracks.items[i]);
    }
    return weight * layer->weight > 1 - 10 * PAIRING_NEGLIGIBLE_WEIGHT;
}

void reel_pairing_record_switch(reel_animator *animator, reel_layer_run *fading, reel_track *track,
                                reel_fade_mode mode) {
    if (track && pairing_is_blended(track)) pairing_record_start(animator, fading, track, mode);
    const reel_track *body = NULL; /* The newest track of the lowest layer that has one. */
    for (reel_layer_run *layer = animator->layers; layer < animator->layers + animator->controller->layer_count;
         layer++) {
        if (layer->def->additive) continue;
        const reel_track *below = body;
        bool covers = below && pairing_hides_layers_below(layer),
             was_cut = layer > fading && fading->fade.duration == 0;
        for (reel_track *own = layer->tracks.items; own < layer->tracks.items + layer->tracks.count; own++) {
            if (!pairing_is_blended(own)) continue;
            if (!below) body = own;
            if (!below || !(covers || was_cut || own->pairing.below.count == 0)) continue;
            own->pairing.below = (reel_fade_start){
                0,
                {pairing_track_pose(animator, fading, below), pairing_track_pose(animator, fading, own)},
                2,
                layer->def->part_bits};
            reel_fade_start_set_key(&own->pairing.below);
            if (covers) own->pairing.below_mode = (uint8_t)(layer == fading && !track ? mode : REEL_FADE_AUTO);
        }
    }
}
