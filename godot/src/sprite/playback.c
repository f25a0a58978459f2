/* ReelSprite2D's methods for playing. Where AnimatedSprite2D or AnimationPlayer has one of the same name, it behaves as
 * that does. */
#include <math.h>
#include <string.h>

#include "sprite/sprite.h"

static gd_var checked(sprite *self, bool ok, const reel_error *err) {
    if (!ok) return sprite_error(self, err->message);
    clock_show(self);
    return GD_NULL;
}

static reel_track_info current_track(const sprite *self) {
    return reel_animator_layer(self->animator, 0).current;
}

static void resume(sprite *self, double custom_speed) {
    self->paused = false;
    self->custom_speed = isfinite(custom_speed) ? custom_speed : 1;
    setup_properties(self);
}

void playback_play(sprite *self, const char *name, double custom_speed, bool from_end) {
    if (!sprite_can_play(self)) return;
    reel_track_info track = current_track(self);
    if (!*name) name = track.state ? track.state : gd_to_text(self->animation);
    reel_error err;
    reel_handle *handle = setup_state(self, name, &err);
    if (!handle) {
        sprite_error(self, err.message);
        return;
    }
    resume(self, custom_speed);
    bool is_backward = self->speed_scale * self->custom_speed < 0;
    bool is_at_end = is_backward ? track.progress <= 0 && !self->loop : track.finished;
    if (!track.state || handle != reel_animator_handle(self->animator, NULL, track.state, NULL) || is_at_end) {
        reel_track_id started = reel_animator_switch(self->animator, &(reel_switch_desc){.handle = handle}, NULL);
        double last_frame = reel_animator_find_track(self->animator, started).length -
                            1000 / reel_movie_frame_rate(self->loaded->movie);
        if (from_end && !is_backward) reel_animator_seek(self->animator, started, fmax(last_frame, 0), NULL);
        self->frame_is_pinned = false;
    }
    clock_show(self);
}

static gd_var play(void *self, const gd_var *args) {
    playback_play(self, gd_to_text(args[0]), gd_to_float(args[1]), gd_to_bool(args[2]));
    return GD_NULL;
}

static gd_var play_backwards(void *self, const gd_var *args) {
    playback_play(self, gd_to_text(args[0]), -1, true);
    return GD_NULL;
}

static gd_var pause_playing(void *instance, const gd_var *args) {
    (void)args;
    ((sprite *)instance)->paused = true;
    return GD_NULL;
}

static gd_var stop(void *instance, const gd_var *args) {
    (void)args;
    sprite *self = instance;
    resume(self, 1);
    self->paused = true;
    self->frame_is_pinned = false;
    sounds_stop(self);
    if (!self->animator || !current_track(self).state) return GD_NULL;
    reel_error err;
    reel_track_id track = reel_animator_play(self->animator, current_track(self).state, &err);
    return checked(self, track && reel_animator_seek(self->animator, track, 0, &err), &err);
}

static gd_var switch_to(sprite *self, const gd_var *args, bool queued) {
    if (!sprite_can_play(self)) return GD_NULL;
    reel_error err;
    reel_switch_desc desc = {.handle = setup_state(self, gd_to_text(args[0]), &err),
                             .duration = gd_to_float(args[1]) * 1000,
                             .mode = (reel_fade_mode)gd_to_int(args[2])};
    queued = queued && !self->finished && !self->paused;
    bool ok = desc.handle && (queued ? reel_animator_queue(self->animator, &desc, &err)
                                     : reel_animator_switch(self->animator, &desc, &err) != 0);
    if (ok && !queued) {
        resume(self, 1);
        self->frame_is_pinned = false;
    }
    return checked(self, ok, &err);
}

static gd_var cross_fade(void *self, const gd_var *args) {
    return switch_to(self, args, false);
}

static gd_var queue(void *self, const gd_var *args) {
    return switch_to(self, args, true);
}

static gd_var spawn(void *instance, const gd_var *args) {
    sprite *self = instance;
    if (!sprite_can_play(self)) return GD_NULL;
    if (!self->controller) return sprite_error(self, "spawn() needs a controller, with a state that plays once");
    reel_error err;
    reel_matrix transform;
    gd_unwrap(args[1], GD_TRANSFORM2D, &transform);
    reel_track_id track = reel_animator_spawn(self->animator, &(reel_spawn_desc){.state = gd_to_text(args[0])}, &err);
    return checked(self, track && reel_animator_set_track_transform(self->animator, track, transform, &err), &err);
}

static gd_var seek(void *instance, const gd_var *args) {
    sprite *self = instance;
    if (!sprite_can_play(self)) return GD_NULL;
    reel_error err;
    bool ok = reel_animator_seek(self->animator, current_track(self).id, gd_to_float(args[0]) * 1000, &err);
    if (ok) {
        self->paused |= self->finished;
        self->frame_is_pinned = false;
        sounds_stop_streamed(self);
    }
    return checked(self, ok, &err);
}

static gd_var advance(void *instance, const gd_var *args) {
    sprite *self = instance;
    double seconds = gd_to_float(args[0]);
    if (!(seconds >= 0 && seconds < 1e9)) return sprite_error(self, "advance() needs a time of 0 or more");
    if (sprite_can_play(self)) clock_advance(self, seconds);
    return GD_NULL;
}

static gd_var get_time(void *instance, const gd_var *args) {
    (void)args;
    sprite *self = instance;
    return gd_float(self->animator ? reel_animator_track_time(self->animator, current_track(self).id) / 1000 : 0);
}

static gd_var get_length(void *instance, const gd_var *args) {
    (void)args;
    sprite *self = instance;
    return gd_float(self->animator ? current_track(self).length / 1000 : 0);
}

static gd_var animate(void *instance, const gd_var *args) {
    sprite *self = instance;
    if (!sprite_can_play(self)) return GD_NULL;
    reel_error err;
    reel_keyframes_desc desc = {.warnings = gd_warnings, .allocator = gd_allocator};
    gd_var json = read_json(args[0], &desc.file);
    reel_keyframes *keyframes;
    if (gd_type_of(json) != GD_NIL) {
        keyframes = reel_keyframes_parse(gd_to_bytes(json), &desc, &err);
    } else if (desc.file && strchr(desc.file, '/')) {
        return sprite_error(self, gd_format("%s: there is no such file", desc.file));
    } else {
        keyframes = reel_keyframes_find(NULL, desc.file ? desc.file : gd_to_text(args[0]), &desc, &err);
    }
    reel_start_desc start = {.parallel = gd_to_bool(args[1])};
    bool ok = keyframes && reel_animator_animate(self->animator, keyframes, &start, &err);
    reel_keyframes_destroy(keyframes);
    self->animating |= ok;
    return checked(self, ok, &err);
}

static gd_var clear_keyframes(void *instance, const gd_var *args) {
    (void)args;
    sprite *self = instance;
    if (!self->animator) return GD_NULL;
    reel_animator_clear_animations(self->animator);
    return checked(self, true, NULL);
}

static gd_var save_state(void *self, const gd_var *args) {
    (void)args;
    return sprite_can_play(self) ? setup_save(self) : gd_empty(GD_BYTE_ARRAY);
}

static gd_var restore_state(void *instance, const gd_var *args) {
    sprite *self = instance;
    if (!sprite_can_play(self)) return gd_bool(false);
    reel_error err;
    bool ok = setup_restore(self, args[0], &err);
    if (ok) {
        /* The bytes hold the speed as one number, and looping as the wrap of each state. */
        double speed = reel_animator_speed(self->animator);
        self->custom_speed = self->speed_scale != 0 ? speed / self->speed_scale : 1;
        const char *state = self->controller ? NULL : current_track(self).state;
        if (state)
            self->loop = reel_handle_wrap(reel_animator_handle(self->animator, NULL, state, NULL)) != REEL_WRAP_ONCE;
        self->frame_is_pinned = false;
        setup_properties(self);
    }
    checked(self, ok, &err);
    return gd_bool(ok);
}

/* Logs an error if it gives REEL_NONE. */
static uint32_t find_parameter(const sprite *self, gd_var name) {
    if (!sprite_can_play(self)) return REEL_NONE;
    reel_error err;
    uint32_t index = reel_controller_find_parameter(reel_animator_controller(self->animator), gd_to_text(name), &err);
    if (index == REEL_NONE) sprite_error(self, err.message);
    return index;
}

static gd_var set_parameter(void *instance, const gd_var *args) {
    sprite *self = instance;
    uint32_t index = find_parameter(self, args[0]);
    if (index == REEL_NONE) return GD_NULL;
    gd_type type = gd_type_of(args[1]);
    if (type != GD_BOOL && type != GD_INT && type != GD_FLOAT)
        return sprite_error(self, "a parameter is a number or a bool");
    reel_error err;
    return reel_animator_set_parameter(self->animator, index, gd_to_float(args[1]), &err)
               ? GD_NULL
               : sprite_error(self, err.message);
}

static gd_var get_parameter(void *instance, const gd_var *args) {
    sprite *self = instance;
    uint32_t index = find_parameter(self, args[0]);
    if (index == REEL_NONE) return GD_NULL;
    double value = reel_animator_parameter(self->animator, index);
    bool is_number = reel_controller_parameter(self->controller, index).type == REEL_PARAMETER_NUMBER;
    return is_number ? gd_float(value) : gd_bool(value != 0);
}

static gd_var trigger(void *instance, const gd_var *args) {
    sprite *self = instance;
    reel_error err;
    if (!sprite_can_play(self) || reel_animator_trigger(self->animator, gd_to_text(args[0]), &err)) return GD_NULL;
    return sprite_error(self, err.message);
}

static gd_var set_layer_number(sprite *self, const gd_var *args,
                               bool (*set)(reel_animator *, const char *, double, reel_error *)) {
    if (!sprite_can_play(self)) return GD_NULL;
    reel_error err;
    const char *layer = gd_to_text(args[0]);
    return checked(self, set(self->animator, *layer ? layer : NULL, gd_to_float(args[1]), &err), &err);
}

static gd_var set_layer_weight(void *self, const gd_var *args) {
    return set_layer_number(self, args, reel_animator_set_layer_weight);
}

static gd_var set_layer_speed(void *self, const gd_var *args) {
    return set_layer_number(self, args, reel_animator_set_layer_speed);
}

/* clang-format off */
#define NAME {"name", GD_STRING_NAME, NULL}
#define OPTIONAL_NAME {"name", GD_STRING_NAME, "&\"\""}
#define MODE {"mode", GD_INT, "0"}

const gd_method playback_methods[] = {
    {"play", play, {OPTIONAL_NAME, {"custom_speed", GD_FLOAT, "1.0"}, {"from_end", GD_BOOL, "false"}},
     .help = "Plays an animation, or a state of the [member controller]. With no name, or that of the current animation, it "
             "goes on from where that is, or starts again if that has finished."},
    {"play_backwards", play_backwards, {OPTIONAL_NAME}, .help = "The same as [code]play(name, -1.0, true)[/code]."},
    {"pause", pause_playing, .help = "Stops time, and keeps the place."},
    {"stop", stop, .help = "Pauses on the first frame, and stops the sounds and any fade."},
    {"cross_fade", cross_fade, {NAME, {"duration", GD_FLOAT, "0.2"}, MODE},
     .help = "Starts an animation, and fades to it over [param duration] seconds. To the one that is playing, it is a smooth "
             "restart. [param mode] is a [enum FadeMode]."},
    {"queue", queue, {NAME, {"duration", GD_FLOAT, "0.0"}, MODE},
     .help = "Fades to an animation when the current one finishes or loops, or now if nothing is playing. [method play] and "
             "[method cross_fade] empty the queue when they start another animation."},
    {"spawn", spawn, {NAME, {"transform", GD_TRANSFORM2D, "Transform2D(1, 0, 0, 1, 0, 0)"}},
     .help = "Plays a state of the [member controller] once more, over the rest and at a place of its own: a spell or a "
             "projectile."},
    {"seek", seek, {{"seconds", GD_FLOAT, NULL}, {"update", GD_BOOL, "true"}},
     .help = "Shows what playing the current animation for this long would, however many loops that is. The events on the "
             "way are skipped. [param update] is there to match [method AnimationPlayer.seek]: the pose always updates."},
    {"advance", advance, {{"delta", GD_FLOAT, NULL}},
     .help = "Plays on by [param delta] seconds now, even while paused. For rollback, turn [member playing] off and call "
             "this from your own step."},
    {"get_time", get_time, .result = GD_FLOAT, .help = "Seconds since the current animation began, over all its loops."},
    {"get_length", get_length, .result = GD_FLOAT, .help = "Seconds in one pass through the current animation."},
    {"animate", animate, {{"keyframes", GD_NIL, NULL}, {"parallel", GD_BOOL, "false"}},
     .help = "Moves, fades or filters the whole character by Animation v2 keyframes, inside the node's transform. Give a "
             "built-in's name such as [code]\"shake\"[/code], a file's path, JSON text, a [JSON] or a [Dictionary]. Their "
             "own times are milliseconds. Unless [param parallel], those that are running jump to their ends first. They "
             "run on while the sprite is paused."},
    {"clear_keyframes", clear_keyframes, .help = "Undoes all that [method animate] has done."},
    {"save_state", save_state, .result = GD_BYTE_ARRAY,
     .help = "The animations, fades, queue, parameters and keyframes as they are now, for a save game or a rollback."},
    {"restore_state", restore_state, {{"state", GD_BYTE_ARRAY, NULL}}, .result = GD_BOOL,
     .help = "Goes back to what [method save_state] gave, on this sprite or another. If it cannot, it logs why, changes "
             "nothing and returns [code]false[/code]."},
    {"set_parameter", set_parameter, {NAME, {"value", GD_NIL, NULL}},
     .help = "Sets a number, bool or trigger of the [member controller]."},
    {"get_parameter", get_parameter, {NAME}, "A parameter of the [member controller].", .returns_any = true},
    {"trigger", trigger, {NAME}, .help = "Sets a trigger. It stays set until a transition uses it."},
    {"set_layer_weight", set_layer_weight, {{"layer", GD_STRING_NAME, NULL}, {"weight", GD_FLOAT, NULL}},
     .help = "How strongly a layer of the [member controller] acts, from 0 to 1."},
    {"set_layer_speed", set_layer_speed, {{"layer", GD_STRING_NAME, NULL}, {"speed", GD_FLOAT, NULL}},
     .help = "Multiplies the speed of one layer, or of the first if the name is empty. 0 is a hit-stop."},
    {0},
};
/* clang-format on */
