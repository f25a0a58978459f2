/* Skins and overrides. Each change is recorded, so that it outlasts a new skin, a new part node or a reimport. */
#include <string.h>

#include "sprite/sprite.h"

typedef enum change { CHANGE_VISIBLE, CHANGE_TINT, CHANGE_MATRIX, CHANGE_TRANSFORM, CHANGE_HOLD, CHANGE_SWAP } change;

static bool tint_part(reel_overrides *overrides, reel_part part, const gd_var *args, reel_error *err) {
    reel_color_transform tint;
    gd_unwrap(args[0], GD_COLOR, tint.multiply);
    gd_unwrap(args[1], GD_COLOR, tint.add);
    tint.add[3] = 0;
    return reel_overrides_tint(overrides, part, tint, err);
}

static bool recolor_part(reel_overrides *overrides, reel_part part, gd_var numbers, reel_error *err) {
    reel_bytes bytes = gd_to_bytes(gd_call(numbers, "to_byte_array"));
    return reel_overrides_color_matrix(overrides, part, bytes.size ? bytes.data : NULL, err);
}

static bool hold_part(reel_overrides *overrides, reel_part part, gd_var at, reel_error *err) {
    if (gd_type_of(at) == GD_STRING || gd_type_of(at) == GD_STRING_NAME) {
        return reel_overrides_hold_label(overrides, part, gd_to_text(at), err);
    }
    int64_t frame = gd_type_of(at) == GD_NIL ? -1 : gd_to_int(at);
    return reel_overrides_hold_frame(overrides, part,
                                     frame < 0           ? REEL_NONE
                                     : frame < INT32_MAX ? frame
                                                         : INT32_MAX,
                                     err);
}

/* `args` are the part's path and two values. */
static bool make_change(sprite *self, change kind, const gd_var *args, reel_error *err) {
    reel_overrides *overrides = self->overrides;
    reel_part part = reel_movie_find_part(self->loaded->movie, gd_to_text(args[0]), err);
    if (part.length == 0) return false;
    reel_matrix matrix;
    const char *symbol;
    switch (kind) {
    case CHANGE_VISIBLE: return reel_overrides_hide(overrides, part, !gd_to_bool(args[1]), err);
    case CHANGE_TINT: return tint_part(overrides, part, args + 1, err);
    case CHANGE_MATRIX: return recolor_part(overrides, part, args[1], err);
    case CHANGE_TRANSFORM:
        gd_unwrap(args[1], GD_TRANSFORM2D, &matrix);
        return reel_overrides_transform(overrides, part, matrix, err);
    case CHANGE_HOLD: return hold_part(overrides, part, args[1], err);
    default: symbol = gd_to_text(args[1]); return reel_overrides_swap(overrides, part, *symbol ? symbol : NULL, err);
    }
}

static void show_changes(sprite *self) {
    reel_animator_set_overrides(self->animator, self->overrides, NULL);
    sprite_invalidate(self);
    parts_follow(self);
}

/* `skin` is a list of SKIN or SLOT=SKIN, with commas between. */
bool overrides_choose_skin(const sprite *self, gd_var skin, reel_error *err) {
    gd_var choices = GD_CALL(skin, "split", gd_string(","), gd_bool(false));
    for (int64_t i = 0; i < gd_size(choices); i++) {
        gd_var words = GD_CALL(gd_at(choices, i), "rsplit", gd_string("="), gd_bool(true), gd_int(1));
        const char *slot = gd_size(words) > 1 ? gd_to_text(gd_call(gd_at(words, 0), "strip_edges")) : NULL;
        const char *name = gd_to_text(gd_call(gd_at(words, gd_size(words) - 1), "strip_edges"));
        if (!reel_overrides_skin(self->overrides, slot, name, err)) return false;
    }
    return true;
}

void overrides_apply(sprite *self) {
    if (self->animator) {
        reel_overrides_reset(self->overrides);
        overrides_choose_skin(self, self->skin, NULL);
        gd_var changes = gd_call(self->changes, "values");
        for (int64_t i = 0, count = gd_size(changes); i < count; i++) {
            gd_var row = gd_at(changes, i), args[] = {gd_at(row, 1), gd_at(row, 2), gd_at(row, 3)};
            make_change(self, (change)gd_to_int(gd_at(row, 0)), args, NULL);
        }
    }
    parts_resolve(self);
    if (!self->animator) {
        parts_follow(self);
        return;
    }
    /* Sprites with no overrides at all can use the frames that the movie has recorded. */
    bool is_plain = self->parts.count == 0 && gd_size(self->changes) == 0 && !*gd_to_text(self->skin);
    show_changes(self);
    if (is_plain) reel_animator_set_overrides(self->animator, NULL, NULL);
}

static gd_var record(sprite *self, change kind, gd_var path, gd_var first, gd_var second) {
    if (!sprite_can_play(self)) return GD_NULL;
    gd_var args[] = {path, first, second};
    reel_error err;
    if (!make_change(self, kind, args, &err)) return sprite_error(self, err.message);
    gd_var row = gd_empty(GD_ARRAY);
    gd_append(row, gd_int(kind));
    for (size_t i = 0; i < GD_COUNT(args); i++) gd_append(row, args[i]);
    gd_set(self->changes, gd_format("%d %s", kind, gd_to_text(path)), row);
    show_changes(self);
    return GD_NULL;
}

static gd_var set_part_visible(void *self, const gd_var *args) {
    return record(self, CHANGE_VISIBLE, args[0], args[1], GD_NULL);
}

static gd_var set_part_tint(void *self, const gd_var *args) {
    return record(self, CHANGE_TINT, args[0], args[1], args[2]);
}

static gd_var set_part_color_matrix(void *self, const gd_var *args) {
    if (gd_size(args[1]) != 0 && gd_size(args[1]) != 20) return sprite_error(self, "a colour matrix has 20 numbers");
    return record(self, CHANGE_MATRIX, args[0], gd_call(args[1], "duplicate"), GD_NULL);
}

static gd_var set_part_transform(void *self, const gd_var *args) {
    return record(self, CHANGE_TRANSFORM, args[0], args[1], GD_NULL);
}

static gd_var set_part_frame(void *self, const gd_var *args) {
    return record(self, CHANGE_HOLD, args[0], args[1], GD_NULL);
}

static gd_var set_part_symbol(void *self, const gd_var *args) {
    return record(self, CHANGE_SWAP, args[0], args[1], GD_NULL);
}

static gd_var clear_overrides(void *instance, const gd_var *args) {
    sprite *self = instance;
    const char *path = gd_to_text(args[0]);
    if (!*path) gd_call(self->changes, "clear");
    for (change kind = 0; kind <= CHANGE_SWAP; kind++) {
        GD_CALL(self->changes, "erase", gd_string(gd_format("%d %s", kind, path)));
    }
    overrides_apply(self);
    return GD_NULL;
}

/* clang-format off */
#define PART {"part", GD_STRING, NULL}

const gd_method overrides_methods[] = {
    {"set_part_visible", set_part_visible, {PART, {"visible", GD_BOOL, NULL}},
     .help = "Hides a part, or shows one that the artist hid."},
    {"set_part_tint", set_part_tint, {PART, {"multiply", GD_COLOR, NULL}, {"add", GD_COLOR, "Color(0, 0, 0, 1)"}},
     .help = "Multiplies a part's colour and alpha, then adds the red, green and blue of [param add]."},
    {"set_part_color_matrix", set_part_color_matrix, {PART, {"matrix", GD_FLOAT32_ARRAY, NULL}},
     .help = "Recolours a part as Flash's filter does: four rows of five numbers, the fifth from 0 to 255. An empty array "
             "undoes it."},
    {"set_part_transform", set_part_transform, {PART, {"transform", GD_TRANSFORM2D, NULL}},
     .help = "Moves a part on top of its animation, about its registration point: to aim an arm, for example."},
    {"set_part_frame", set_part_frame, {PART, {"frame", GD_NIL, NULL}},
     .help = "Stops a part's clip on a frame number or a label. [code]null[/code] lets it play again."},
    {"set_part_symbol", set_part_symbol, {PART, {"symbol", GD_STRING, NULL}},
     .help = "Shows another symbol in a part's place, by its exported name or id. An empty name undoes it."},
    {"clear_overrides", clear_overrides, {{"part", GD_STRING, "\"\""}},
     .help = "Undoes the [code]set_part_[/code] calls on one part, or on all."},
    {0},
};
/* clang-format on */
