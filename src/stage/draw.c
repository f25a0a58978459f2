/* Drawing a stage into a draw list. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "draw/draw_list.h"
#include "keyframes/effects.h"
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

/* The part of a box that is on the screen, which is all that WebGAL's effects see. */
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

static bool stage_is_off_screen(reel_rect part, reel_matrix matrix) {
    reel_rect shown = stage_on_screen(reel_rect_transform(part, matrix));
    return shown.width < 0.5f || shown.height < 0.5f;
}

/* WebGAL's blur repeats the edge of the screen, so a blurred background stays opaque. To match it, this draws the
 * picture with its outermost texels stretched out by `reach`, on each side where they are off the screen. */
static bool stage_draw_stretched(const reel_texture *texture, reel_matrix matrix, float reach, float alpha,
                                 reel_draw_list *list) {
    reel_pixels pixels = reel_texture_pixels(texture);
    float width = (float)pixels.width, height = (float)pixels.height;
    float across = reach / fmaxf(sqrtf(matrix.a * matrix.a + matrix.b * matrix.b), 1e-3f);
    float down = reach / fmaxf(sqrtf(matrix.c * matrix.c + matrix.d * matrix.d), 1e-3f);
    const float xs[] = {-across, 0, width, width + across}, ys[] = {-down, 0, height, height + down};
    const float us[][2] = {{0, 1 / width}, {0, 1}, {1 - 1 / width, 1}};
    const float vs[][2] = {{0, 1 / height}, {0, 1}, {1 - 1 / height, 1}};
    reel_matrix to_target = reel_matrix_multiply(list->camera, matrix);
    for (int piece = 0; piece < 9; piece++) {
        int i = piece % 3, j = piece / 3;
        reel_rect part = {xs[i], ys[j], xs[i + 1] - xs[i], ys[j + 1] - ys[j]};
        if ((i != 1 || j != 1) && !stage_is_off_screen(part, matrix)) continue;
        reel_quad *quad = reel_draw_quads(list, texture, REEL_BLEND_NORMAL, REEL_BATCH_TILED, 1);
        if (!quad) return false;
        *quad = (reel_quad){{{xs[i], ys[j]}, {xs[i + 1], ys[j]}, {xs[i + 1], ys[j + 1]}, {xs[i], ys[j + 1]}},
                            us[i][0],
                            vs[j][0],
                            us[i][1],
                            vs[j][1],
                            stage_fade(alpha)};
        for (int k = 0; k < 4; k++) quad->corners[k] = reel_matrix_apply(to_target, quad->corners[k]);
    }
    return true;
}

/* How far the blur spreads, in pixels of the stage: a little over three standard deviations. */
static float stage_blur_reach(const reel_transform *transform) {
    double blur = fabs(transform->values[REEL_CHANNEL_BLUR]);
    return blur > 0 ? (float)fmin(2 * blur + 8, REEL_STAGE_WIDTH) : 0;
}

static bool stage_draw_texture(const reel_texture *texture, reel_matrix matrix, float reach, float alpha,
                               reel_draw_list *list) {
    if (reach > 0) return stage_draw_stretched(texture, matrix, reach, alpha, list);
    reel_color_transform color = stage_fade(alpha);
    return reel_draw_list_add_texture(list, texture, matrix, &color);
}

static bool stage_draw_item(const reel_stage_item *item, double now, const reel_transform *whole, reel_matrix parent,
                            reel_draw_list *list) {
    const reel_figure *figure = &item->figure;
    const reel_transform *transform = &item->tween.state;
    reel_matrix matrix = stage_item_matrix(item, parent);
    bool has_effects = reel_transform_has_effects(transform);
    reel_rect box = stage_on_screen(reel_rect_transform(figure->picture.bounds, matrix));
    if (has_effects && reel_rect_is_empty(box)) return true;

    bool grouped = has_effects || item->blend != REEL_BLEND_NORMAL, drawn;
    if (grouped) stage_begin_group(list, transform, box, item->blend);
    float alpha = grouped ? 1 : reel_transform_alpha(transform);
    float reach = stage_blur_reach(transform) + stage_blur_reach(whole);
    if (figure->animator) {
        reel_animator_set_transform(figure->animator, matrix);
        reel_animator_set_alpha(figure->animator, alpha);
        drawn = reel_animator_draw(figure->animator, list);
    } else if (figure->fading.texture) {
        /* A weighted sum, since fading one picture in over another would let the backdrop show through. */
        float left = (float)((figure->fading_until - now) / REEL_SWAP_MS);
        reel_figure old = {.picture = figure->fading, .place = figure->place};
        reel_draw_begin_mix(list);
        reel_draw_branch(list, left);
        drawn = stage_draw_texture(
            old.picture.texture, reel_matrix_multiply(parent, reel_figure_matrix(&old, transform)), reach, alpha, list);
        reel_draw_branch(list, 1 - left);
        drawn &= stage_draw_texture(figure->picture.texture, matrix, reach, alpha, list);
        reel_draw_end(list);
    } else {
        drawn = stage_draw_texture(figure->picture.texture, matrix, reach, alpha, list);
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
        if (stage_item_shows(item)) drawn = stage_draw_item(item, stage->now, whole, parent, list);
    }
    if (grouped) reel_draw_end(list);
    return drawn && !list->failed;
}
