/* The keyframe properties that the layers, and the tween over them, add up to. */
#include "animator/machine.h"
#include "keyframes/clip.h"

static void values_add_track(const reel_layer_run *layer, const reel_track *track, const double *below,
                             double *change) {
    const reel_state_clip *clip = track->handle->state->clip;
    reel_channels channels = clip->channels & layer->def->mask;
    if (!channels) return;
    double sampled[REEL_CHANNEL_COUNT];
    reel_keyframes_sample_clip(clip->keyframes, reel_track_clip_time(track), sampled);
    const double *origin = layer->def->additive || track->role == REEL_TRACK_SPAWNED ? clip->start_values : below;
    double weight = reel_track_weight(layer, track);
    for (; channels; channels &= channels - 1) {
        reel_channel channel = reel_channels_first(channels);
        change[channel] += weight * (sampled[channel] - origin[channel]);
    }
}

static void values_apply_layer(const reel_layer_run *layer, reel_channels channels, double *values) {
    double change[REEL_CHANNEL_COUNT];
    const reel_held_pose *held = &layer->held;
    for (reel_channels set = channels; set; set &= set - 1) {
        reel_channel channel = reel_channels_first(set);
        change[channel] = 0;
        if (!(held->channels & REEL_CHANNEL_BIT(channel))) continue;
        double replaced = layer->def->additive ? 0 : held->shares[channel] * values[channel];
        change[channel] = (held->sums[channel] - replaced) * (1 - reel_fade_progress(layer->fade));
    }
    for (uint32_t i = 0; i < layer->tracks.count; i++) values_add_track(layer, &layer->tracks.items[i], values, change);
    for (reel_channels set = channels; set; set &= set - 1) {
        reel_channel channel = reel_channels_first(set);
        values[channel] += layer->weight * change[channel];
    }
}

void reel_layer_values(const reel_animator *animator, reel_transform *values) {
    const reel_controller *controller = animator->controller;
    *values = *reel_transform_default();
    for (uint32_t i = 0; i < controller->layer_count; i++) {
        const reel_layer_run *layer = &animator->layers[i];
        values_apply_layer(layer, controller->channels & layer->def->mask, values->values);
    }
}

void reel_animator_values(const reel_animator *animator, reel_transform *values) {
    reel_layer_values(animator, values);
    if (animator->has_animated) reel_tween_apply_over(&animator->animations->tween, animator->tween_time, values);
}

reel_channels reel_animator_channels(const reel_animator *animator) {
    return animator->channels;
}
