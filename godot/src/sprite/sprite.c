/* The class ReelSprite2D: its life as a node, its signals and its help. */
#include "sprite/sprite.h"

static void create(void *instance) {
    sprite *self = instance;
    self->speed_scale = self->custom_speed = 1;
    self->loop = self->play_sounds = true;
    self->color_offset.a = 1;
    gd_keep(&self->animation, gd_name(""));
    gd_keep(&self->controller_path, gd_string(""));
    gd_keep(&self->skin, gd_string(""));
    gd_keep(&self->sound_bus, gd_name("Master"));
    gd_keep(&self->changes, gd_empty(GD_DICTIONARY));
}

static void destroy(void *instance) {
    sprite *self = instance;
    picture_exit(self);
    setup_release(self);
    sounds_release(self);
    gd_var *kept[] = {&self->movie,     &self->animation, &self->controller_path, &self->skin,
                      &self->sound_bus, &self->problem,   &self->changes};
    for (size_t i = 0; i < GD_COUNT(kept); i++) gd_keep(kept[i], GD_NULL);
    gd_free(self->parts.items);
}

static void process(sprite *self) {
    /* The movie was reimported. A listener may free the sprite, so this ends the frame's work. */
    if (self->resource && self->resource->loaded != self->loaded) {
        setup_rebuild(self, true);
        return;
    }
    double seconds = 0;
    GD_ASK(self->instance.object, get_process_delta_time, &seconds);
    if (self->voices.count > 0) sounds_update(self, seconds);
    if (self->animator) clock_process(self, seconds);
}

static void notify(void *instance, int what) {
    sprite *self = instance;
    switch (what) {
    case GD_INTERNAL_PROCESS: process(self); break;
    /* Internal, so that a script's own _process() and set_process() leave it alone. */
    case GD_ENTER_TREE: GD_CALL(gd_self(self), "set_process_internal", gd_bool(true)); break;
    case GD_ENTER_CANVAS: picture_enter(self); break;
    case GD_EXIT_CANVAS:
        sounds_stop(self);
        picture_exit(self);
        break;
    case GD_VISIBILITY_CHANGED: self->view.visible = gd_to_bool(gd_call(gd_self(self), "is_visible_in_tree")); break;
    case GD_DRAW:
        if (self->view.canvas) canvas_draw_flat(self->view.canvas);
        break;
    default: break;
    }
}

static gd_var get_warnings(void *instance, const gd_var *args) {
    (void)args;
    const sprite *self = instance;
    gd_var warnings = gd_empty(GD_STRING_ARRAY);
    if (gd_type_of(self->problem) != GD_NIL) {
        gd_append(warnings, self->problem);
    } else if (!self->resource) {
        gd_append(warnings, gd_string("It has no movie to show. Drag a .swf or an animation.reel file to Movie."));
    } else if (!self->animator) {
        gd_append(warnings, gd_string("Its movie is empty. Drag a .swf or an animation.reel file to Movie."));
    } else if (!self->controller) {
        reel_pose pose = reel_animator_pose(self->animator);
        if (reel_rect_is_empty(reel_pose_animation_bounds(&pose))) {
            gd_append(warnings, gd_string("This animation shows nothing. Choose another under Animation."));
        }
    }
    return warnings;
}

/* clang-format off */
static const gd_method node_methods[] = {
    {"_get_configuration_warnings", get_warnings, .result = GD_STRING_ARRAY},
    {"get_warnings", get_warnings, .result = GD_STRING_ARRAY,
     .help = "Why it shows nothing, or not what was asked for: the editor's configuration warnings."},
    {0},
};

#define DETAILS {{"name", GD_STRING_NAME, NULL}, {"details", GD_DICTIONARY, NULL}}
#define STATE {{"state", GD_STRING_NAME, NULL}, {"layer", GD_STRING_NAME, NULL}}

static const gd_method signals[] = {
    {"animation_changed", .help = "[member animation] has changed."},
    {"animation_finished", .help = "The current animation, which does not loop, has reached its end. One that is fading out "
                                   "does not count."},
    {"animation_looped", .help = "The current animation has started again."},
    {"frame_changed", .help = "[member frame] has changed."},
    {"animation_event", .args = DETAILS,
     .help = "A playhead has crossed the label [code]event_NAME[/code], or an event of the controller. [param details] has "
             "[code]animation[/code], [code]layer[/code], [code]part[/code], [code]data[/code], [code]weight[/code] and "
             "[code]role[/code]. That is [code]\"current\"[/code], [code]\"spawned\"[/code], or [code]\"fading\"[/code] for an "
             "animation that has been left."},
    {"sound_started", .args = DETAILS,
     .help = "A timeline starts a sound. [param details] has what [signal animation_event] has, with [code]stream[/code], "
             "[code]plays[/code], [code]volume[/code], and the [code]start[/code] and [code]end[/code] in seconds."},
    {"sound_stopped", .args = DETAILS, .help = "A timeline stops a sound."},
    {"state_entered", .args = STATE, .help = "An animation or state has started, on any layer."},
    {"state_exited", .args = STATE, .help = "An animation or state has ended, after any fade."},
    {"keyframes_finished", .help = "All that [method animate] started has finished."},
    {0},
};

static const gd_constant constants[] = {
    {"RootMode", "ROOT_AUTO", REEL_ROOT_AUTO, "If every animation opens on one object, that object is at the origin."},
    {"RootMode", "ROOT_DROP", REEL_ROOT_DROP, "The positions of the objects on the root timeline are ignored."},
    {"RootMode", "ROOT_KEEP", REEL_ROOT_KEEP, "The origin is the top left of the SWF's stage, or the anchor."},
    {"FadeMode", "FADE_AUTO", REEL_FADE_AUTO, "By pose if most parts have a partner, and otherwise a dissolve."},
    {"FadeMode", "FADE_POSE", REEL_FADE_POSE, "Each part moves from one pose to the other."},
    {"FadeMode", "FADE_DISSOLVE", REEL_FADE_DISSOLVE, "The two pictures are mixed."},
    {0},
};
/* clang-format on */

const gd_class sprite_class = {
    .name = "ReelSprite2D",
    .parent = "Node2D",
    .summary = "Plays a Flash movie, with its masks, blend modes and filters.",
    .help = "Give it a [ReelMovie], then use it as an [AnimatedSprite2D] that can also cross-fade, run a state machine "
            "and be dressed. Times are seconds.\n"
            "A part is named by a path: [code]hand[/code] is every instance of that name, [code]arm/hand[/code] those "
            "inside [code]arm[/code], and [code]@sword[/code] the instances of a symbol. To attach a node to one, use "
            "[ReelPart2D].\n"
            "With a [member CanvasItem.material] or [member CanvasItem.clip_children], the character is first drawn as "
            "one picture, which the shader gets as its [code]TEXTURE[/code].",
    .size = sizeof(sprite),
    .create = create,
    .destroy = destroy,
    .notify = notify,
    .before_call = clock_catch_up,
    .describe = sprite_describe,
    .methods = {node_methods, playback_methods, overrides_methods, query_methods},
    .properties = sprite_properties,
    .signals = signals,
    .constants = constants,
};
