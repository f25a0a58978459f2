/* Advances a sprite's animator, and turns what happened into signals. */
#include <math.h>
#include <string.h>

#include "reel/sound.h"
#include "sprite/sprite.h"

static const double FRAME_TOLERANCE = 1e-4; /* Of a frame: sums of time steps fall a little short of a boundary. */

static gd_text frame_changed_name;

void clocks_release(void) {
    gd_destroy(GD_STRING_NAME, &frame_changed_name);
    frame_changed_name = (gd_text){0};
}

static void add_signal(gd_var *signals, const char *name, gd_var first, gd_var second) {
    if (gd_type_of(*signals) == GD_NIL) *signals = gd_empty(GD_ARRAY);
    gd_var signal = gd_empty(GD_ARRAY);
    gd_append(signal, gd_name(name));
    if (gd_type_of(first) != GD_NIL) gd_append(signal, first);
    if (gd_type_of(second) != GD_NIL) gd_append(signal, second);
    gd_append(*signals, signal);
}

/* Most signals of a crowd have no listener, and asking costs far less than sending. */
static bool has_listener(const sprite *self, const gd_text *signal) {
    uint8_t heard = false;
    gd.object_method_bind_ptrcall(engine.has_connections, self->instance.object, (const void *[]){signal}, &heard);
    return heard;
}

static void add_plain_signal(const sprite *self, gd_var *signals, const char *name) {
    if (has_listener(self, gd_raw_name(name))) add_signal(signals, name, GD_NULL, GD_NULL);
}

/* A listener may do anything, even free the sprite, so signals are gathered first and sent last. */
static void send_signals(const sprite *self, gd_var signals) {
    if (gd_type_of(signals) == GD_NIL) return;
    gd_var node = gd_self(self);
    for (int64_t i = 0, count = gd_size(signals); i < count && gd_to_object(node); i++) {
        GD_CALL(node, "callv", gd_name("emit_signal"), gd_at(signals, i));
    }
}

static void collect_event(sprite *self, const reel_animator_event *event, gd_var *signals) {
    static const char *const roles[] = {"current", "fading", "spawned"};
    bool may_be_sound = reel_movie_sound_count(self->loaded->movie) > 0;
    if (!may_be_sound && !has_listener(self, gd_raw_name("animation_event"))) return;
    gd_var details = gd_empty(GD_DICTIONARY);
    gd_set(details, "animation", gd_name(event->state));
    gd_set(details, "layer", gd_name(event->layer));
    gd_set(details, "part", gd_string(event->part));
    gd_set(details, "data", gd_string(event->data));
    gd_set(details, "role", gd_string(roles[event->role]));
    gd_set(details, "weight", gd_float(event->weight));
    const char *sound_signal = sounds_handle(self, event, details);
    add_signal(signals, sound_signal ? sound_signal : "animation_event",
               sound_signal ? gd_get(details, "sound") : gd_name(event->name), details);
}

static void collect_events(sprite *self, gd_var *signals) {
    reel_animator_event_list events = reel_animator_events(self->animator);
    if (events.count == 0) return;
    const char *base = reel_animator_layer(self->animator, 0).name;
    self->key.track = 0;
    /* A controller's state may have started keyframes. */
    self->animating |= !reel_tween_is_idle(reel_animator_tween(self->animator));
    for (const reel_animator_event *event = events.items; event < events.items + events.count; event++) {
        bool is_current = event->layer && event->role == REEL_TRACK_CURRENT && strcmp(event->layer, base) == 0;
        if (event->type == REEL_ANIMATOR_EVENT) collect_event(self, event, signals);
        if (event->type == REEL_ANIMATOR_LOOP && is_current) add_plain_signal(self, signals, "animation_looped");
        if (event->type == REEL_ANIMATOR_FINISH && is_current) add_plain_signal(self, signals, "animation_finished");
        if (event->type != REEL_ANIMATOR_ENTER && event->type != REEL_ANIMATOR_EXIT) continue;
        const char *name = event->type == REEL_ANIMATOR_ENTER ? "state_entered" : "state_exited";
        if (has_listener(self, gd_raw_name(name)))
            add_signal(signals, name, gd_name(event->state), gd_name(event->layer));
    }
}

/* Whether the picture depends on nothing but which frame one track is on. */
static bool steps_by_frames(const sprite *self, const reel_layer_info *layer) {
    if (self->smooth || self->animating || layer->fading || layer->track_count != 1) return false;
    return !self->controller ||
           (reel_controller_layer_count(self->controller) == 1 && reel_controller_channels(self->controller) == 0);
}

/* Brings the properties, the part nodes and the picture up to the animator. */
static void sync_to_animator(sprite *self, gd_var *signals) {
    reel_layer_info layer = reel_animator_layer(self->animator, 0);
    const reel_track_info *track = &layer.current;
    double per_ms = reel_movie_frame_rate(self->loaded->movie) / 1000, frames = track->clip_time * per_ms;
    self->finished = track->finished && !self->controller && reel_animator_queued_count(self->animator, 0) == 0;
    /* The key changes on both sides of a boundary, wherever exactly the runtime puts that. */
    picture_key key = {steps_by_frames(self, &layer) ? track->id : 0,
                       (int64_t)(frames + FRAME_TOLERANCE) + (int64_t)(frames + 1 - FRAME_TOLERANCE),
                       frames - floor(frames)};
    bool is_same = key.track && key.track == self->key.track && key.ticks == self->key.ticks;
    self->key = key;
    if (is_same) return;
    sprite_invalidate(self);
    parts_follow(self);

    if (track->state && track->state != self->state) {
        self->state = track->state;
        bool is_new = strcmp(track->state, gd_to_text(self->animation)) != 0;
        gd_keep(&self->animation, gd_name(track->state));
        if (is_new) add_plain_signal(self, signals, "animation_changed");
    }
    double last = fmax(ceil(track->length * per_ms - FRAME_TOLERANCE) - 1, 0);
    int64_t frame = (int64_t)fmin(track->progress * track->length * per_ms + FRAME_TOLERANCE, last);
    if (!self->frame_is_pinned) self->frame = frame;
    if (self->frame == self->signalled_frame) return;
    self->signalled_frame = self->frame;
    if (!frame_changed_name.opaque) gd.string_name_new_with_utf8_chars(&frame_changed_name, "frame_changed");
    if (has_listener(self, &frame_changed_name)) add_signal(signals, "frame_changed", GD_NULL, GD_NULL);
}

void clock_show(sprite *self) {
    gd_var signals = GD_NULL;
    self->key.track = 0;
    sync_to_animator(self, &signals);
    send_signals(self, signals);
}

static void update_keyframes_only(reel_animator *animator, double ms) {
    const reel_controller *controller = reel_animator_controller(animator);
    uint32_t count = reel_controller_layer_count(controller);
    double *speeds = gd_allocate((count + 1) * sizeof *speeds);
    for (uint32_t i = 0; i < count; i++) {
        speeds[i] = reel_animator_layer_speed(animator, i);
        reel_animator_set_layer_speed(animator, reel_controller_layer_name(controller, i), 0, NULL);
    }
    reel_animator_update(animator, ms, NULL);
    for (uint32_t i = 0; i < count; i++) {
        reel_animator_set_layer_speed(animator, reel_controller_layer_name(controller, i), speeds[i], NULL);
    }
    gd_free(speeds);
}

/* Returns the signals to send. Without `tracks_too`, only the keyframes of animate() move. */
static gd_var step(sprite *self, double seconds, bool tracks_too) {
    gd_var signals = GD_NULL;
    if (self->has_unsent_events) collect_events(self, &signals);
    self->has_unsent_events = false;
    if (tracks_too) {
        reel_animator_update(self->animator, seconds * 1000, NULL);
        if (seconds > 0 && self->speed_scale != 0) self->frame_is_pinned = false;
    } else {
        update_keyframes_only(self->animator, seconds * 1000);
    }
    collect_events(self, &signals);
    sync_to_animator(self, &signals);
    if (self->animating && reel_tween_is_idle(reel_animator_tween(self->animator))) {
        self->animating = false;
        add_plain_signal(self, &signals, "keyframes_finished");
    }
    return signals;
}

void clock_advance(sprite *self, double seconds) {
    send_signals(self, step(self, seconds, true));
}

/* Seconds until the next of the movie's frames, or 0 if something could happen before that. */
static double time_to_next_frame(const sprite *self) {
    if (!self->key.track || self->controller || self->frame_is_pinned) return 0;
    double speed = self->speed_scale * self->custom_speed * reel_animator_layer_speed(self->animator, 0);
    double left = (speed < 0 ? self->key.phase : 1 - self->key.phase) - 2 * FRAME_TOLERANCE;
    bool is_on_boundary = fabs(self->key.phase - 0.5) > 0.5 - 2 * FRAME_TOLERANCE;
    return is_on_boundary || speed == 0 ? 0 : left / fabs(speed) / reel_movie_frame_rate(self->loaded->movie);
}

void clock_process(sprite *self, double seconds) {
    if (self->paused && !self->animating) return;
    self->pending_time += seconds;
    if (self->pending_time < self->sleep_time) return;
    seconds = self->pending_time;
    self->pending_time = 0;
    gd_var signals = step(self, seconds, !self->paused);
    self->sleep_time = time_to_next_frame(self);
    send_signals(self, signals);
}

void clock_catch_up(void *instance) {
    sprite *self = instance;
    if (self->pending_time > 0 && self->animator) reel_animator_update(self->animator, self->pending_time * 1000, NULL);
    self->pending_time = self->sleep_time = 0;
}
