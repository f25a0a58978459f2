/* Drawing a stage into a draw list. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "keyframes/effects.h"
#include "render/draw_list.h"
#include "stage/stage.h"

static const reel_rect stage_rect = {0, 0, REEL_STAGE_WIDTH, REEL_STAGE_HEIGHT};

static int stage_compare_depth(const void *left, const void *right) {
    const reel_stage_item *a = *(reel_stage_item *const *)left, *b = *(reel_stage_item *const *)right;
    bool a_behind = a->figure.place == REEL_PLACE_BACKGROUND, b_behind = b->figure.place == REEL_PLACE_BACKGROUND;
    if (a_behind != b_behind) return a_behind ? -1 : 1;
    if (a->z_index != b->z_index) return a->z_index < b->z_index ? -1 : 1;
    return a->object < b->object ? -1 : a->object > b->object;
}

static void stage_sort(reel_stage *stage) {
    if (stage->draw_order.count) return;
    stage->draw_order.count = stage->items.count;
    memcpy(stage->draw_order.items, stage->items.items, stage->items.count * sizeof(reel_stage_item *));
    qsort(stage->draw_order.items, stage->draw_order.count, sizeof(reel_stage_item *), stage_compare_depth);
}

/* WebGAL's effects see only what is on the screen. */
static reel_rect stage_on_screen(reel_rect box) {
    float left = fmaxf(box.x, 0), top = fmaxf(box.y, 0);
    float right = fminf(box.x + box.width, stage_rect.width), bottom = fminf(box.y + box.height, stage_rect.height);
    return (reel_rect){left, top, right - left, bottom - top};
}

static reel_color_transform stage_fade(float alpha) {
    reel_color_transform color = reel_color_identity();
    color.multiply[3] = alpha;
    return color;
}

/* Begins a group that gives what follows the transform's effects and alpha. `box` is on the stage. */
static void stage_begin_group(reel_draw_list *list, const reel_transform *transform, reel_rect box, reel_blend blend) {
    reel_color_transform color = stage_fade(reel_transform_alpha(transform));
    reel_draw_begin_group(list, blend, &color);
    if (!reel_transform_has_effects(transform)) return;
    reel_matrix camera = list->camera;
    float pixel_scale = sqrtf(fabsf(camera.a * camera.d - camera.b * camera.c));
    reel_effects effects = reel_transform_effects(transform, reel_rect_transform(box, camera), pixel_scale);
    reel_draw_effects(list, &effects);
}

static reel_matrix stage_item_matrix(const reel_stage_item *item, reel_matrix parent) {
    return reel_matrix_multiply(parent, reel_figure_matrix(&item->figure, &item->tween.state));
}

static bool stage_item_shows(const reel_stage_item *item) {
    return (item->figure.picture.texture || item->figure.animator) &&
           !reel_rect_is_empty(item->figure.picture.bounds) && reel_transform_alpha(&item->tween.state) > 0;
}

static bool stage_draw_item(const reel_stage_item *item, reel_matrix parent, reel_draw_list *list) {
    const reel_figure *figure = &item->figure;
    const reel_transform *transform = &item->tween.state;
    reel_matrix matrix = stage_item_matrix(item, parent);
    bool has_effects = reel_transform_has_effects(transform);
    reel_rect box = stage_on_screen(reel_rect_transform(figure->picture.bounds, matrix));
    if (has_effects && reel_rect_is_empty(box)) return true;

    bool grouped = has_effects || item->blend != REEL_BLEND_NORMAL, drawn;
    if (grouped) stage_begin_group(list, transform, box, item->blend);
    float alpha = grouped ? 1 : reel_transform_alpha(transform);
    if (figure->animator) {
        reel_animator_set_transform(figure->animator, matrix);
        reel_animator_set_alpha(figure->animator, alpha);
        drawn = reel_animator_draw(figure->animator, list);
    } else {
        reel_color_transform color = stage_fade(alpha);
        drawn = reel_draw_list_add_texture(list, figure->picture.texture, matrix, &color);
    }
    if (grouped) reel_draw_end(list);
    return drawn;
}

static reel_rect stage_shown_bounds(const reel_stage *stage, reel_matrix parent) {
    reel_rect bounds = {0};
    for (uint32_t i = 0; i < stage->items.count; i++) {
        const reel_stage_item *item = stage->items.items[i];
        bounds =
            reel_rect_union(bounds, reel_rect_transform(item->figure.picture.bounds, stage_item_matrix(item, parent)));
    }
    return stage_on_screen(bounds);
}

bool reel_stage_draw(reel_stage *stage, reel_draw_list *list) {
    const reel_transform *whole = &stage->items.items[0]->tween.state;
    if (reel_transform_alpha(whole) == 0) return !list->failed;
    reel_matrix parent =
        reel_figure_matrix(&(reel_figure){.picture.bounds = stage_rect, .place = REEL_PLACE_BACKGROUND}, whole);
    bool grouped = reel_transform_has_effects(whole) || reel_transform_alpha(whole) < 1, drawn = true;
    if (grouped) stage_begin_group(list, whole, stage_shown_bounds(stage, parent), REEL_BLEND_NORMAL);
    stage_sort(stage);
    for (uint32_t i = 0; i < stage->draw_order.count && drawn; i++) {
        const reel_stage_item *item = stage->draw_order.items[i];
        if (stage_item_shows(item)) drawn = stage_draw_item(item, parent, list);
    }
    if (grouped) reel_draw_end(list);
    return drawn && !list->failed;
}
