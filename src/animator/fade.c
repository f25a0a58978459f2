/* Switches: how a layer's tracks begin, fade, fold into the held pose and end. */
#include "animator/machine.h"
#include "keyframes/clip.h"

/* A track that weighs less than this at a switch is folded. */
#define FADE_NEGLIGIBLE_WEIGHT 1e-6
/* Weights this close are equal, and the oldest of them is folded. */
#define FADE_WEIGHT_TIE 1e-9

reel_track *reel_layer_add_track(reel_animator *animator, reel_layer_run *layer, const reel_state *state, double offset,
                                 reel_track_role role, double share) {
    reel_track *track = &layer->tracks.items[layer->tracks.count++];
    *track = (reel_track){
        .id = ++animator->last_id,
        .handle = reel_handle_at(animator, state->number),
        .playhead = offset * state->length,
        .speed = 1,
        .share = share,
        .role = (uint8_t)role,
    };
    layer->spawn_count += role == REEL_TRACK_SPAWNED;
    reel_animator_emit(animator, REEL_ANIMATOR_ENTER, layer, track);
    if (!state->animate) return track;
    if (reel_animations_reserve(animator)) {
        reel_animations_start(animator, state->animate, false, &state->animate_start);
    } else {
        animator->out_of_memory = true;
    }
    return track;
}

void reel_layer_remove_ended(reel_animator *animator, reel_layer_run *layer) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        const reel_track *track = &layer->tracks.items[i];
        if (track->ending) {
            reel_animator_emit(animator, REEL_ANIMATOR_EXIT, layer, track);
            layer->spawn_count -= track->role == REEL_TRACK_SPAWNED;
        } else if (kept++ != i) {
            layer->tracks.items[kept - 1] = *track;
        }
    }
    layer->tracks.count = kept;
}

static void fade_hold_values(reel_layer_run *layer, const reel_track *track) {
    const reel_state_clip *clip = track->handle->state->clip;
    reel_held_pose *held = &layer->held;
    double values[REEL_CHANNEL_COUNT];
    reel_keyframes_sample_clip(clip->keyframes, reel_track_clip_time(track), values);
    for (reel_channels set = clip->channels; set; set &= set - 1) {
        reel_channel channel = reel_channels_first(set);
        if (!(held->channels & REEL_CHANNEL_BIT(channel))) held->sums[channel] = held->shares[channel] = 0;
        double value = layer->def->additive ? values[channel] - clip->start_values[channel] : values[channel];
        held->sums[channel] += track->share * value;
        held->shares[channel] += track->share;
    }
    held->channels |= clip->channels;
}

/* Drops the lightest held track. Its weight goes to the one of the same animation that is nearest in time, or else to a
 * neighbour. */
static void fade_merge_lightest_held(reel_held_pose *held) {
    reel_held_track *tracks = held->tracks.items;
    uint32_t count = held->tracks.count, lightest = 0;
    for (uint32_t i = 1; i < count; i++) {
        if (tracks[i].share < tracks[lightest].share) lightest = i;
    }
    uint32_t receiver = lightest ? lightest - 1 : 1;
    double nearest = INFINITY;
    for (uint32_t i = 0; i < count; i++) {
        double apart = fabs(tracks[i].time - tracks[lightest].time);
        if (i == lightest || tracks[i].animation != tracks[lightest].animation || apart >= nearest) continue;
        receiver = i;
        nearest = apart;
    }
    tracks[receiver].share += tracks[lightest].share;
    for (uint32_t i = lightest + 1; i < count; i++) tracks[i - 1] = tracks[i];
    held->tracks.count--;
}

/* A pose is a function of time, so holding one takes only the time at which it was folded. */
static void fade_hold_movie_track(reel_animator *animator, reel_held_pose *held, const reel_track *track) {
    if (track->share < FADE_NEGLIGIBLE_WEIGHT) return;
    if (!REEL_RESERVE(&animator->allocator, &held->tracks, REEL_MAX_HELD_TRACKS + 1 - held->tracks.count)) {
        animator->out_of_memory = true;
        return;
    }
    reel_pose pose = reel_track_pose(animator, track);
    held->tracks.items[held->tracks.count++] =
        (reel_held_track){track->id, pose.time, track->share, track->pairing, pose.animation, pose.once};
    if (held->tracks.count > REEL_MAX_HELD_TRACKS) fade_merge_lightest_held(held);
}

void reel_layer_fold(reel_animator *animator, reel_layer_run *layer, reel_track *track) {
    track->ending = true;
    if (track->handle->state->clip->keyframes) {
        fade_hold_values(layer, track);
    } else {
        fade_hold_movie_track(animator, &layer->held, track);
    }
}

void reel_layer_end_fade(reel_layer_run *layer) {
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        reel_track *track = &layer->tracks.items[i];
        if (track->role == REEL_TRACK_FADING) track->ending = true;
    }
    layer->fade = (reel_fade){0};
    layer->held.channels = 0;
    layer->held.tracks.count = 0;
}

/* Stores each present weight as a `share`, from which the next fade lowers it to 0. */
static void fade_record_shares(reel_layer_run *layer) {
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        reel_track *track = &layer->tracks.items[i];
        if (track->role == REEL_TRACK_SPAWNED) continue;
        track->share = reel_track_weight(layer, track);
        track->role = REEL_TRACK_FADING;
        track->mark_direction = 0; /* Exit times no longer matter to it. */
    }
    reel_held_pose *held = &layer->held;
    double left = 1 - reel_fade_progress(layer->fade);
    for (reel_channels set = held->channels; set; set &= set - 1) {
        held->sums[reel_channels_first(set)] *= left;
        held->shares[reel_channels_first(set)] *= left;
    }
    for (uint32_t i = 0; i < held->tracks.count; i++) held->tracks.items[i].share *= left;
}

/* Folds the tracks that no longer show, and one more if those left would not leave room for `newcomers`. */
static void fade_apply_cap(reel_animator *animator, reel_layer_run *layer, uint32_t newcomers) {
    uint32_t remaining = 0;
    double lightest = INFINITY;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        reel_track *track = &layer->tracks.items[i];
        if (track->role != REEL_TRACK_FADING) continue;
        if (track->share < FADE_NEGLIGIBLE_WEIGHT) {
            reel_layer_fold(animator, layer, track);
            continue;
        }
        remaining++;
        if (track->share < lightest) lightest = track->share;
    }
    if (remaining + newcomers <= layer->def->max_tracks) return;
    for (uint32_t i = 0; i < layer->tracks.count; i++) {
        reel_track *track = &layer->tracks.items[i];
        if (track->role != REEL_TRACK_FADING || track->ending || track->share > lightest + FADE_WEIGHT_TIE) continue;
        reel_layer_fold(animator, layer, track);
        return;
    }
}

static double fade_duration(const reel_animator *animator, const reel_layer_run *layer, const reel_state *state,
                            reel_fade_spec fade) {
    if (!fade.normalized) return fade.duration;
    const reel_track *source = reel_layer_current(layer);
    if (!state && !source) return 0;
    const reel_handle *handle = state ? reel_handle_at(animator, state->number) : source->handle;
    return fade.duration * handle->state->length / (handle->speed == 0 ? 1 : fabs(handle->speed));
}

reel_track *reel_layer_switch(reel_animator *animator, reel_layer_run *layer, const reel_state *state, double offset,
                              reel_fade_spec fade) {
    double duration = fade_duration(animator, layer, state, fade);
    fade_record_shares(layer);
    if (duration < REEL_SHORTEST_SPAN) {
        reel_layer_end_fade(layer);
    } else {
        fade_apply_cap(animator, layer, state != NULL);
        layer->fade = (reel_fade){0, duration};
    }
    reel_layer_remove_ended(animator, layer);

    reel_track *track = state ? reel_layer_add_track(animator, layer, state, offset, REEL_TRACK_CURRENT, 0) : NULL;
    if (animator->pose.movie) reel_pairing_record_switch(animator, layer, track, fade.mode);
    return track;
}
