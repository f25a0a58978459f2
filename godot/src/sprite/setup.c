/* Makes a sprite's animator from its movie and controller, and saves and restores it. */
#include "sprite/sprite.h"

static const double SEEK_MARGIN = 1e-3; /* Milliseconds past a frame's start, so that rounding stays inside it. */

void setup_release(sprite *self) {
    reel_animator_destroy(self->animator);
    reel_overrides_destroy(self->overrides);
    reel_controller_destroy(self->controller);
    loaded_movie_release(self->loaded);
    self->animator = NULL;
    self->overrides = NULL;
    self->controller = NULL;
    self->loaded = NULL;
    self->state = NULL;
    self->finished = self->animating = self->has_unsent_events = false;
}

gd_var read_json(gd_var source, const char **name) {
    *name = NULL;
    gd_object *object = gd_to_object(source);
    if (object && !gd_is_class(source, "JSON")) return GD_NULL;
    if (object) source = gd_call(source, "get_data");
    if (gd_type_of(source) == GD_DICTIONARY || gd_type_of(source) == GD_ARRAY) {
        source = GD_CALL_STATIC("JSON", "stringify", source, gd_string(""), gd_bool(false), gd_bool(true));
    }
    gd_var text = gd_call(gd_string(gd_to_text(source)), "strip_edges");
    const char *start = gd_to_text(text);
    if (*start == '{' || *start == '[') return gd_call(text, "to_utf8_buffer");
    *name = start;
    return *start ? read_file(start) : GD_NULL;
}

static bool load_controller(sprite *self) {
    if (!*gd_to_text(self->controller_path)) return true;
    reel_controller_desc desc = {.movie = self->loaded->movie, .allocator = gd_allocator, .warnings = gd_warnings};
    gd_var json = read_json(self->controller_path, &desc.file);
    if (gd_type_of(json) == GD_NIL) {
        sprite_set_problem(self, gd_format("%s: there is no such file", desc.file));
        return false;
    }
    reel_error err;
    self->controller = reel_controller_load_memory(gd_to_bytes(json), &desc, &err);
    if (!self->controller) sprite_set_problem(self, err.message);
    return self->controller != NULL;
}

reel_handle *setup_state(sprite *self, const char *name, reel_error *err) {
    reel_handle *handle = reel_animator_handle(self->animator, NULL, name, err);
    if (handle && !self->controller) reel_handle_set_wrap(handle, self->loop ? REEL_WRAP_LOOP : REEL_WRAP_ONCE);
    return handle;
}

void setup_seek_frame(sprite *self) {
    double ms = (double)self->frame * 1000 / reel_movie_frame_rate(self->loaded->movie);
    reel_track_id track = reel_animator_layer(self->animator, 0).current.id;
    sounds_stop_streamed(self);
    if (track) reel_animator_seek(self->animator, track, self->frame ? ms + SEEK_MARGIN : 0, NULL);
}

/* Starts `animation`, or else the movie's default. A name that is left over from an earlier movie is not required, so
 * that swapping movies logs no error. */
static void start_animation(sprite *self, bool name_is_required) {
    const reel_movie *movie = self->loaded->movie;
    const char *name = gd_to_text(self->animation);
    reel_error err;
    reel_handle *handle = *name && (name_is_required || !self->controller) ? setup_state(self, name, &err) : NULL;
    if (*name && name_is_required && !handle) sprite_set_problem(self, err.message);
    if (!handle && !self->controller) {
        name = reel_movie_animation(movie, reel_movie_default_animation(movie)).name;
        handle = name ? setup_state(self, name, NULL) : NULL;
    }
    if (handle) {
        reel_animator_switch(self->animator, &(reel_switch_desc){.handle = handle}, NULL);
    } else {
        /* A controller takes its first states in an update. Their events wait until there can be listeners. */
        reel_animator_update(self->animator, 0, NULL);
        self->has_unsent_events = true;
    }
    if (self->frame_is_pinned) setup_seek_frame(self);
}

gd_var setup_save(const sprite *self) {
    size_t size = reel_animator_save(self->animator, NULL, 0);
    gd_var bytes = gd_bytes(NULL, size);
    reel_animator_save(self->animator, (void *)gd_to_bytes(bytes).data, size);
    return bytes;
}

bool setup_restore(sprite *self, gd_var bytes, reel_error *err) {
    if (!reel_animator_restore(self->animator, gd_to_bytes(bytes), err)) return false;
    self->animating = !reel_tween_is_idle(reel_animator_tween(self->animator));
    self->has_unsent_events = false;
    return true;
}

void setup_properties(sprite *self) {
    if (!self->animator) return;
    gd_color add = self->color_offset;
    reel_animator_set_color(self->animator, (reel_color_transform){{1, 1, 1, 1}, {add.r, add.g, add.b, 0}});
    reel_animator_set_speed(self->animator, self->speed_scale * self->custom_speed, NULL);
    reel_animator_set_smooth(self->animator, self->smooth);
}

static void create_animator(sprite *self) {
    if (!load_controller(self)) return;
    const reel_movie *movie = self->loaded->movie;
    reel_animator_desc desc = {.controller = self->controller,
                               .movie = self->controller ? NULL : movie,
                               .root = self->root,
                               .allocator = gd_allocator};
    reel_error err;
    self->overrides = reel_overrides_create(movie, &(reel_overrides_desc){gd_allocator}, &err);
    if (self->overrides) self->animator = reel_animator_create(&desc, &err);
    if (!self->animator) sprite_set_problem(self, err.message);
}

void setup_rebuild(sprite *self, bool keep_playback) {
    bool is_first = !self->has_played;
    clock_catch_up(self);
    gd_var saved = keep_playback && self->animator ? setup_save(self) : GD_NULL;
    sounds_stop(self);
    picture_clear(self);
    setup_release(self);
    sprite_set_problem(self, NULL);
    self->loaded = loaded_movie_retain(self->resource ? self->resource->loaded : NULL);
    if (self->loaded) create_animator(self);
    if (self->loaded && self->animator) {
        reel_error err;
        self->has_played = true;
        setup_properties(self);
        if (gd_type_of(saved) == GD_NIL || !setup_restore(self, saved, NULL)) start_animation(self, is_first);
        if (!overrides_choose_skin(self, self->skin, &err) && is_first) sprite_set_problem(self, err.message);
    }
    overrides_apply(self);
    sprite_invalidate(self);
    if (gd_in_editor()) {
        gd_call(gd_self(self), "notify_property_list_changed");
        gd_call(gd_self(self), "update_configuration_warnings");
        for (uint32_t i = 0; i < self->parts.count; i++) {
            gd_call(gd_self(self->parts.items[i]), "update_configuration_warnings");
        }
    }
    if (self->animator) clock_show(self);
}
