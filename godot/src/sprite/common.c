/* Error reports and redraw requests, which all of ReelSprite2D's files use. */
#include "sprite/sprite.h"

atomic_bool redraw_requested;

gd_var sprite_error(const sprite *self, const char *message) {
    const char *name = gd_to_text(gd_call(gd_self(self), "get_name"));
    gd_error(gd_format("%s: %s", *name ? name : "ReelSprite2D", message));
    return GD_NULL;
}

void sprite_set_problem(sprite *self, const char *message) {
    if (!message && gd_type_of(self->problem) == GD_NIL) return;
    if (message) sprite_error(self, message);
    gd_keep(&self->problem, message ? gd_string(message) : GD_NULL);
    gd_call(gd_self(self), "update_configuration_warnings");
}

bool sprite_can_play(const sprite *self) {
    if (self->animator) return true;
    sprite_error(self, gd_type_of(self->problem) == GD_NIL ? "it has no movie" : gd_to_text(self->problem));
    return false;
}

void sprite_invalidate(sprite *self) {
    /* In low-processor mode, as in the editor, Godot renders only after a call to the server. One a frame will do. */
    if (self->view.number && !redraw_requested) {
        redraw_requested = true;
        GD_SERVER("canvas_item_set_visibility_layer", gd_from_rid(self->view.item),
                  gd_call(gd_self(self), "get_visibility_layer"));
    }
    self->view.stale = true;
}

reel_matrix sprite_flip(const sprite *self) {
    return (reel_matrix){self->flip_h ? -1 : 1, 0, 0, self->flip_v ? -1 : 1, 0, 0};
}
