/* ReelSprite2D's properties. They may be set in any order, before the movie too. */
#include <math.h>
#include <string.h>

#include "sprite/sprite.h"

static gd_var show(sprite *self) {
    setup_properties(self);
    if (self->animator) clock_show(self);
    return GD_NULL;
}

static gd_var set_movie(void *instance, const gd_var *args) {
    sprite *self = instance;
    movie_resource *resource = gd_instance_of(args[0], &movie_class);
    if (!resource && gd_to_object(args[0])) return sprite_error(self, "its movie has to be a ReelMovie");
    if (resource == self->resource) return GD_NULL;
    self->resource = resource;
    gd_keep(&self->movie, resource ? args[0] : GD_NULL);
    if (self->has_played) self->frame_is_pinned = false;
    setup_rebuild(self, false);
    return GD_NULL;
}

static gd_var set_controller(void *instance, const gd_var *args) {
    sprite *self = instance;
    gd_var source = gd_type_of(args[0]) == GD_NIL ? gd_string("") : args[0];
    const char *path;
    gd_var json = read_json(source, &path);
    if (!path && gd_type_of(json) == GD_NIL) return sprite_error(self, "a controller is a JSON file's path, or JSON");
    gd_keep(&self->controller_path, path ? gd_string(path) : gd_call(json, "get_string_from_utf8"));
    setup_rebuild(self, false);
    return GD_NULL;
}

static gd_var set_root_mode(void *instance, const gd_var *args) {
    sprite *self = instance;
    int64_t mode = gd_to_int(args[0]);
    if (mode < REEL_ROOT_AUTO || mode > REEL_ROOT_KEEP) return sprite_error(self, "root_mode is 0, 1 or 2");
    if (mode == self->root) return GD_NULL;
    self->root = (reel_root)mode;
    setup_rebuild(self, true);
    return GD_NULL;
}

static gd_var set_animation(void *instance, const gd_var *args) {
    sprite *self = instance;
    const char *name = gd_to_text(args[0]);
    if (!self->animator) {
        gd_keep(&self->animation, args[0]);
        self->has_played = false;
        return GD_NULL;
    }
    if (!*name || strcmp(name, gd_to_text(self->animation)) == 0) return GD_NULL;
    reel_error err;
    reel_handle *handle = setup_state(self, name, &err);
    sprite_set_problem(self, handle ? NULL : err.message);
    if (!handle) return GD_NULL;
    reel_animator_switch(self->animator, &(reel_switch_desc){.handle = handle}, NULL);
    self->paused |= self->finished;
    self->frame_is_pinned = false;
    return show(self);
}

static gd_var set_frame(void *instance, const gd_var *args) {
    sprite *self = instance;
    int64_t frame = gd_to_int(args[0]);
    self->frame = frame < 0 ? 0 : frame < INT32_MAX ? frame : INT32_MAX;
    self->frame_is_pinned = true;
    self->paused |= self->finished;
    if (self->animator) setup_seek_frame(self);
    return show(self);
}

static gd_var set_playing(void *instance, const gd_var *args) {
    sprite *self = instance;
    self->paused = !gd_to_bool(args[0]);
    if (!self->paused && self->finished) playback_play(self, "", self->custom_speed, false);
    return GD_NULL;
}

static gd_var is_playing(void *instance, const gd_var *args) {
    (void)args;
    const sprite *self = instance;
    return gd_bool(!self->paused && !self->finished);
}

static gd_var set_loop(void *instance, const gd_var *args) {
    sprite *self = instance;
    self->loop = gd_to_bool(args[0]);
    self->paused |= self->finished;
    if (self->state) setup_state(self, self->state, NULL);
    if (self->state && self->frame_is_pinned) setup_seek_frame(self);
    return show(self);
}

static gd_var set_speed_scale(void *instance, const gd_var *args) {
    sprite *self = instance;
    if (!(fabs(gd_to_float(args[0])) <= 1e6)) return sprite_error(self, "speed_scale has to be from -1e6 to 1e6");
    self->speed_scale = gd_to_float(args[0]);
    return show(self);
}

static gd_var set_skin(void *instance, const gd_var *args) {
    sprite *self = instance;
    reel_error err;
    bool ok = !self->animator || overrides_choose_skin(self, args[0], &err);
    if (ok) gd_keep(&self->skin, args[0]);
    if (self->animator) sprite_set_problem(self, ok ? NULL : err.message);
    overrides_apply(self);
    return GD_NULL;
}

static gd_var set_color_offset(void *instance, const gd_var *args) {
    sprite *self = instance;
    gd_unwrap(args[0], GD_COLOR, &self->color_offset);
    return show(self);
}

static gd_var set_sound_bus(void *instance, const gd_var *args) {
    gd_keep(&((sprite *)instance)->sound_bus, args[0]);
    return GD_NULL;
}

static gd_var set_play_sounds(void *instance, const gd_var *args) {
    sprite *self = instance;
    self->play_sounds = gd_to_bool(args[0]);
    if (!self->play_sounds) sounds_stop(self);
    return GD_NULL;
}

#define GETTER(name, value) \
    static gd_var get_##name(void *instance, const gd_var *args) { \
        (void)args; \
        const sprite *self = instance; \
        return value; \
    }
#define FLAG(name) \
    GETTER(name, gd_bool(self->name)) \
    static gd_var set_##name(void *instance, const gd_var *args) { \
        ((sprite *)instance)->name = gd_to_bool(args[0]); \
        return show(instance); \
    }

GETTER(movie, self->movie)
GETTER(controller, self->controller_path)
GETTER(root_mode, gd_int(self->root))
GETTER(animation, self->animation)
GETTER(frame, gd_int(self->frame))
GETTER(loop, gd_bool(self->loop))
GETTER(speed_scale, gd_float(self->speed_scale))
GETTER(skin, self->skin)
GETTER(color_offset, gd_wrap(GD_COLOR, &self->color_offset))
GETTER(play_sounds, gd_bool(self->play_sounds))
GETTER(sound_bus, self->sound_bus)
FLAG(smooth)
FLAG(flip_h)
FLAG(flip_v)

/* clang-format off */
const gd_property sprite_properties[] = {
    {"movie", GD_OBJECT, set_movie, get_movie, NULL, "What it plays.", GD_HINT_RESOURCE, .hint_text = "ReelMovie"},
    {"controller", GD_STRING, set_controller, get_controller, "\"\"",
     "The path of a state machine's JSON file. It may also be set to JSON text, a [JSON] or a [Dictionary]. With one, names "
     "are those of its states, and they say whether they loop.", GD_HINT_FILE, "*.json", .takes_any = true},
    {"animation", GD_STRING_NAME, set_animation, get_animation, "&\"\"",
     "The current animation. Setting another shows its first frame, and leaves [member playing] as it is.",
     .hint = GD_HINT_ENUM},
    {"playing", GD_BOOL, set_playing, is_playing, "true",
     "Whether time passes, in the editor too. It turns off when an animation that does not loop finishes.",
     .getter = "is_playing"},
    {"loop", GD_BOOL, set_loop, get_loop, "true",
     .help = "Whether the current animation, and those that are started or queued from now on, repeat."},
    {"speed_scale", GD_FLOAT, set_speed_scale, get_speed_scale, "1.0",
     "Multiplies the speed of animations and fades. Below 0 it plays backwards.", GD_HINT_RANGE,
     .hint_text = "-4,4,0.01,or_less,or_greater"},
    {"smooth", GD_BOOL, set_smooth, get_smooth, "false", .help = "Moves parts between frames, instead of stepping as Flash does."},
    {"frame", GD_INT, set_frame, get_frame, "0",
     "The frame of the current animation, from 0. Set past the last, it shows what that many steps would, as the clips "
     "inside keep their own time. To key it in an [AnimationPlayer], turn [member playing] off.", GD_HINT_RANGE,
     "0,0,1,or_greater", .usage = GD_USAGE_DEFAULT | GD_USAGE_KEYING_INCREMENTS},
    {"flip_h", GD_BOOL, set_flip_h, get_flip_h, "false", "Mirrors it about its origin, with its [ReelPart2D] children.",
     .getter = "is_flipped_h"},
    {"flip_v", GD_BOOL, set_flip_v, get_flip_v, "false", "Turns it upside down.", .getter = "is_flipped_v"},
    {"skin", GD_STRING, set_skin, get_skin, "\"\"",
     "A skin for every slot that has it, such as [code]crown[/code], or a list such as [code]hat=crown,body=red[/code].",
     .hint = GD_HINT_SUGGESTION},
    {"color_offset", GD_COLOR, set_color_offset, get_color_offset, "Color(0, 0, 0, 1)",
     "Is added to the character's colours. White is a hit flash.", .hint = GD_HINT_NO_ALPHA},
    {"root_mode", GD_INT, set_root_mode, get_root_mode, "0",
     "Where the movie's origin is: a [enum RootMode].", GD_HINT_ENUM, .hint_text = "Auto,Drop,Keep"},
    {"play_sounds", GD_BOOL, set_play_sounds, get_play_sounds, "true",
     .help = "Plays the movie's sounds from the node's position, except in the editor. The signals come either way."},
    {"sound_bus", GD_STRING_NAME, set_sound_bus, get_sound_bus, "&\"Master\"", .help = "The audio bus for those sounds."},
    {0},
};
/* clang-format on */

static gd_var state_names(const sprite *self) {
    if (!self->controller) return movie_animation_names(self->loaded ? self->loaded->movie : NULL);
    gd_var names = gd_empty(GD_STRING_ARRAY);
    for (uint32_t i = 0; i < reel_controller_state_count(self->controller, 0); i++) {
        gd_append(names, gd_string(reel_controller_state(self->controller, 0, i).name));
    }
    return names;
}

const char *sprite_describe(void *instance, const char *property, uint32_t *usage) {
    const sprite *self = instance;
    bool is_animation = strcmp(property, "animation") == 0, is_frame = strcmp(property, "frame") == 0;
    /* What the preview changes by itself must not change the saved scene. */
    if ((is_animation && self->controller) || (is_frame && !self->paused)) *usage &= ~(uint32_t)GD_USAGE_STORAGE;
    if (!self->animator) return NULL;
    if (is_animation) {
        gd_var names = state_names(self), current = gd_string(gd_to_text(self->animation));
        if (!gd_to_bool(GD_CALL(names, "has", current))) gd_append(names, current);
        return gd_hint_list(names);
    }
    if (is_frame) {
        double frames =
            reel_animator_layer(self->animator, 0).current.length * reel_movie_frame_rate(self->loaded->movie);
        return gd_format("0,%.0f,1,or_greater", fmax(frames / 1000 - 1, 0));
    }
    return strcmp(property, "skin") == 0 ? gd_hint_list(movie_names(self->loaded->movie, REEL_NAMES_SKINS)) : NULL;
}
