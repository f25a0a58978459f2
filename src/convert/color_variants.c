/* Where tinting an image at run time would look unlike Flash (see raster/recolor.h), moves the colour transform from
 * the key into a copy of its symbol. A copy of a graphic is drawn in that colour, and a copy of a sprite passes the
 * colour down to its own keys. */
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "convert/converter.h"
#include "convert/raster/graphic.h"
#include "convert/raster/recolor.h"
#include "movie/format.h"

/* An instance with more than MAX_INSTANCE_COLORS colours is a tween, which would need an image for each frame. The
 * other two limits bound the work for a whole file; past them, colours stay on their keys. */
enum { MAX_INSTANCE_COLORS = 3, MAX_COPIES = 1024, MAX_STEPS = 1 << 20 };

/* Caches whether one symbol needs a copy for one colour transform. */
typedef struct tinted {
    reel_color_transform color;
    uint32_t symbol;
    uint32_t copy; /* REEL_NONE until the copy is made. */
    bool differs;
} tinted;

typedef struct copier {
    reel_converter *converter;
    reel_movie_data *data;
    reel_key *authored; /* The keys before any was given a copy. */
    REEL_ARRAY(tinted) known;
    reel_hash_index index;
    uint64_t steps;
    bool failed;
} copier;

static bool check(copier *c, bool allocated) {
    c->failed |= !allocated;
    return allocated;
}

/* Returns `color` without its plain fade, which goes to `fade`. The runtime applies a fade correctly, and the fade
 * often changes while the rest of the colour does not. */
static reel_color_transform to_draw_in(reel_color_transform color, float *fade) {
    bool is_plain_fade = color.add[3] == 0 && color.multiply[3] >= 0 && color.multiply[3] <= 1;
    *fade = is_plain_fade ? color.multiply[3] : 1;
    if (is_plain_fade) color.multiply[3] = 1;
    return color;
}

static bool same_color(const reel_color_transform *a, const reel_color_transform *b) {
    for (int i = 0; i < 4; i++) {
        if (a->multiply[i] != b->multiply[i] || a->add[i] != b->add[i]) return false;
    }
    return true;
}

/* Whether the transform can push a channel out of range, or offsets alpha. Only then can tinting differ from Flash. */
static bool can_clamp(const reel_color_transform *color) {
    for (int i = 0; i < 4; i++) {
        float low = color->add[i], high = color->multiply[i] + color->add[i];
        if (fminf(low, high) < -0.05f || fmaxf(low, high) > 1.05f) return true;
    }
    return color->add[3] != 0;
}

/* Whether a key's colour reaches the fills beneath it. A mask has no colour, and Flash tints a filtered object only
 * after drawing it. */
static bool passes_color_on(const reel_style *style) {
    return !style->clip_depth && style->filters.count == 0;
}

static reel_range keys_of(const reel_movie_data *data, const reel_timeline *timeline, uint32_t lane) {
    return data->lanes.items[timeline->lanes.first + lane].keys;
}

static bool graphic_differs(copier *c, const swf_character *character, const reel_color_transform *color) {
    bool differs = false;
    for (int end = 0; end < (character->kind == SWF_MORPH ? 2 : 1) && !differs; end++) {
        reel_drawing drawing = {.fonts = c->converter->fonts};
        differs = check(c, reel_drawing_make(&drawing, c->converter->swf, character, end ? UINT16_MAX : 0)) &&
                  reel_drawing_needs_recolor(&drawing, color);
        c->steps += reel_drawing_size(&drawing, MAX_STEPS) / 16;
        reel_drawing_free(&drawing);
    }
    return differs;
}

static uint32_t find_tinted(copier *c, uint32_t symbol, reel_color_transform color);

static bool sprite_differs(copier *c, const reel_timeline *timeline, reel_color_transform color) {
    const reel_movie_data *data = c->data;
    /* Skins and animations are looked up by their sprite, so a sprite with labels is never copied. */
    for (uint32_t i = 0; i < timeline->labels.count; i++) {
        const char *label = reel_movie_string(data, data->labels.items[timeline->labels.first + i].name);
        if (strncmp(label, REEL_EVENT_PREFIX, strlen(REEL_EVENT_PREFIX)) != 0) return false;
    }
    for (uint32_t lane = 0; lane < timeline->lanes.count; lane++) {
        reel_range keys = keys_of(data, timeline, lane);
        for (const reel_key *key = c->authored + keys.first; key < c->authored + keys.first + keys.count; key++) {
            const reel_style *style = &data->styles.items[key->style];
            float fade;
            c->steps++;
            if (passes_color_on(style) &&
                find_tinted(c, key->symbol, to_draw_in(reel_color_multiply(color, style->color), &fade)) != REEL_NONE)
                return true;
        }
    }
    return false;
}

/* Returns the row in `known` if the symbol needs a copy for this colour, and otherwise REEL_NONE. The limit on nesting
 * bounds the recursion. */
static uint32_t find_tinted(copier *c, uint32_t symbol, reel_color_transform color) {
    if (!can_clamp(&color) || c->failed) return REEL_NONE;
    uint64_t hash = reel_hash(&color, sizeof color, symbol);
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&c->index, hash, &cursor)) < c->known.count;) {
        const tinted *known = &c->known.items[row];
        if (known->symbol == symbol && same_color(&known->color, &color)) return known->differs ? row : REEL_NONE;
    }
    if (++c->steps > MAX_STEPS) return REEL_NONE;
    const reel_symbol *row = &c->data->symbols.items[symbol];
    bool differs = row->timeline == REEL_NONE ? graphic_differs(c, swf_find(c->converter->swf, row->id), &color)
                                              : sprite_differs(c, &c->data->timelines.items[row->timeline], color);
    check(c, REEL_PUSH(NULL, &c->known, (tinted){color, symbol, REEL_NONE, differs}) &&
                 reel_hash_index_add(&c->index, NULL, hash, c->known.count - 1));
    return differs && !c->failed ? c->known.count - 1 : REEL_NONE;
}

static void set_color(copier *c, reel_key *key, reel_color_transform color) {
    reel_style style = c->data->styles.items[key->style];
    style.color = color;
    check(c, reel_builder_style(&c->converter->builder, &style, &key->style));
}

/* Copies a timeline with `color` multiplied into its keys. Its lanes are appended, so the main loop reaches them later
 * and copies their symbols too. */
static uint32_t copy_timeline(copier *c, reel_timeline from, reel_color_transform color) {
    reel_movie_data *data = c->data;
    reel_timeline copy = from;
    copy.lanes.first = data->lanes.count;
    copy.labels.first = data->labels.count;
    copy.actions.first = data->actions.count;
    for (uint32_t i = 0; i < from.labels.count; i++) {
        reel_label label = data->labels.items[from.labels.first + i];
        check(c, REEL_PUSH(NULL, &data->labels, label));
    }
    for (uint32_t i = 0; i < from.actions.count; i++) {
        reel_action action = data->actions.items[from.actions.first + i];
        check(c, REEL_PUSH(NULL, &data->actions, action));
    }
    for (uint32_t i = 0; i < from.lanes.count; i++) {
        reel_lane lane = data->lanes.items[from.lanes.first + i];
        check(c, REEL_PUSH(NULL, &data->lanes, (reel_lane){lane.depth, {data->keys.count, lane.keys.count}}));
        for (uint32_t k = 0; k < lane.keys.count; k++) {
            reel_key key = c->authored[lane.keys.first + k];
            set_color(c, &key, reel_color_multiply(color, data->styles.items[key.style].color));
            check(c, REEL_PUSH(NULL, &data->keys, key));
        }
        c->steps += lane.keys.count;
    }
    c->steps += from.labels.count + from.actions.count;
    check(c, REEL_PUSH(NULL, &data->timelines, copy));
    return data->timelines.count - 1;
}

static uint32_t copy_of(copier *c, uint32_t row) {
    reel_converter *converter = c->converter;
    tinted *wanted = &c->known.items[row];
    if (wanted->copy != REEL_NONE || converter->drawn_colors.count == MAX_COPIES || c->steps > MAX_STEPS)
        return wanted->copy;
    uint32_t timeline = c->data->symbols.items[wanted->symbol].timeline, copy;
    if (timeline != REEL_NONE) timeline = copy_timeline(c, c->data->timelines.items[timeline], wanted->color);
    if (!check(c, !c->failed && reel_add_symbol(converter, timeline, &copy) &&
                      REEL_PUSH(NULL, &converter->drawn_colors, wanted->color)))
        return REEL_NONE;
    c->data->symbols.items[copy].original = wanted->symbol + 1;
    return wanted->copy = copy;
}

/* Whether the symbol never changes, so that restarting it would not be noticed. */
static bool is_still(copier *c, uint32_t symbol) {
    uint32_t index = c->data->symbols.items[symbol].timeline;
    if (index == REEL_NONE) return true;
    const reel_timeline *timeline = &c->data->timelines.items[index];
    bool still = timeline->frame_count == 1 && timeline->labels.count == 0 && ++c->steps < MAX_STEPS;
    for (uint32_t lane = 0; still && lane < timeline->lanes.count; lane++) {
        still = is_still(c, c->authored[keys_of(c->data, timeline, lane).first].symbol);
    }
    return still;
}

static reel_color_transform color_at(const copier *c, uint32_t key, float *fade) {
    const reel_style *style = &c->data->styles.items[c->data->keys.items[key].style];
    return to_draw_in(passes_color_on(style) ? style->color : reel_color_identity(), fade);
}

/* Gives copies to the keys of one instance. Changing a key's symbol starts a new instance, which would restart a clip,
 * so a clip that plays is copied only if it keeps one colour throughout. */
static void copy_for_instance(copier *c, uint32_t first, uint32_t end) {
    uint32_t symbol = c->data->keys.items[first].symbol, colors = 0;
    bool clamps = false;
    float fade;
    reel_color_transform last = {0};
    for (uint32_t i = first; i < end; i++) {
        reel_color_transform color = color_at(c, i, &fade);
        colors += i == first || !same_color(&color, &last);
        clamps |= can_clamp(&color);
        last = color;
    }
    if (!clamps || colors > MAX_INSTANCE_COLORS || (colors > 1 && !is_still(c, symbol))) return;
    for (uint32_t i = first; i < end; i++) {
        uint32_t row = find_tinted(c, symbol, color_at(c, i, &fade)),
                 copy = row == REEL_NONE ? REEL_NONE : copy_of(c, row);
        reel_key *key = &c->data->keys.items[i];
        if (copy != REEL_NONE) {
            key->symbol = copy;
            set_color(c, key, (reel_color_transform){.multiply = {1, 1, 1, fade}});
        }
        if (i > first) key->placed = reel_default_placed(key, key - 1);
    }
}

bool reel_add_color_variants(reel_converter *converter) {
    reel_movie_data *data = &converter->builder.data;
    copier c = {converter, data, .authored = reel_allocate(NULL, data->keys.count, sizeof(reel_key))};
    if (check(&c, c.authored != NULL) && data->keys.count > 0)
        memcpy(c.authored, data->keys.items, data->keys.count * sizeof(reel_key));
    for (uint32_t lane = 0; lane < data->lanes.count && !c.failed; lane++) {
        reel_range keys = data->lanes.items[lane].keys;
        for (uint32_t first = keys.first, end = first; first < keys.first + keys.count && !c.failed; first = end) {
            while (end < keys.first + keys.count && data->keys.items[end].placed == data->keys.items[first].placed &&
                   data->keys.items[end].symbol == data->keys.items[first].symbol)
                end++;
            copy_for_instance(&c, first, end);
        }
    }
    free(c.authored);
    REEL_ARRAY_FREE(NULL, &c.known);
    reel_hash_index_free(&c.index, NULL);
    return !c.failed || reel_fail_memory(converter->err, converter->desc.file);
}

bool reel_picture_drawing(const reel_converter *converter, const reel_atlas_picture *picture, reel_drawing *drawing) {
    *drawing = (reel_drawing){.fonts = converter->fonts};
    return reel_drawing_make(drawing, converter->swf, picture->character, picture->ratio) &&
           (!picture->color || reel_drawing_recolor(drawing, picture->color));
}
