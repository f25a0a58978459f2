#include "render/draw_list.h"

#include <string.h>

#include "base/error.h"
#include "render/texture.h"

reel_draw_list *reel_draw_list_create(const reel_draw_list_desc *desc, reel_error *err) {
    reel_allocator allocator = desc ? desc->allocator : (reel_allocator){0};
    reel_draw_list *list = reel_allocate(&allocator, 1, sizeof *list);
    if (!list) {
        reel_fail_memory(err, NULL);
        return NULL;
    }
    list->allocator = allocator;
    reel_draw_list_begin(list, NULL);
    return list;
}

void reel_draw_list_destroy(reel_draw_list *list) {
    if (!list) return;
    reel_allocator allocator = list->allocator;
    void *blocks[] = {list->quads.items,   list->batches.items, list->mask_batches.items, list->marks.items,
                      list->filters.items, list->values.items,  list->scopes.items,       list};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(&allocator, blocks[i]);
}

void reel_draw_list_begin(reel_draw_list *list, const reel_view *view) {
    list->quads.count = list->batches.count = list->mask_batches.count = list->marks.count = 0;
    list->filters.count = list->values.count = list->scopes.count = 0;
    list->scope = (reel_draw_scope){REEL_BLEND_NORMAL, 1};
    list->camera = view && view->camera ? *view->camera : reel_matrix_identity();
    list->visible = view ? view->visible : (reel_rect){0};
    list->in_mask_shape = list->batch_is_open = list->failed = false;
}

reel_draw_data reel_draw_list_data(const reel_draw_list *list) {
    if (list->failed) return (reel_draw_data){0};
    return (reel_draw_data){list->quads.items, list->batches.items, list->mask_batches.items,
                            list->marks.items, list->filters.items, list->values.items,
                            list->quads.count, list->batches.count, list->mask_batches.count,
                            list->marks.count, list->filters.count, list->values.count};
}

/* Notes a failure to grow, and tells whether the list can still be added to. */
static bool draw_check(reel_draw_list *list, bool grew) {
    list->failed |= !grew;
    return !list->failed;
}

static reel_batch *draw_last_batch(reel_draw_list *list) {
    return list->in_mask_shape ? &list->mask_batches.items[list->mask_batches.count - 1]
                               : &list->batches.items[list->batches.count - 1];
}

reel_quad *reel_draw_quads(reel_draw_list *list, const reel_texture *texture, reel_blend blend, uint32_t flags,
                           uint32_t count) {
    if (!draw_check(list, REEL_RESERVE(&list->allocator, &list->quads, count ? count : 1))) return NULL;
    const reel_batch *last = list->batch_is_open ? draw_last_batch(list) : NULL;
    if (!last || last->texture != texture || last->blend != blend || last->flags != flags) {
        reel_blend flat_blend = blend != REEL_BLEND_NORMAL ? blend : list->scope.flat_blend;
        reel_batch batch = {texture, list->quads.count, 0, blend, flags, flat_blend, list->scope.flat_alpha};
        bool grew = list->in_mask_shape ? REEL_PUSH(&list->allocator, &list->mask_batches, batch)
                                        : REEL_PUSH(&list->allocator, &list->batches, batch);
        if (!draw_check(list, grew)) return NULL;
        list->batch_is_open = true;
    }
    draw_last_batch(list)->quad_count += count;
    list->quads.count += count;
    return &list->quads.items[list->quads.count - count];
}

bool reel_draw_list_add_texture(reel_draw_list *list, const reel_texture *texture, reel_matrix transform,
                                const reel_color_transform *color) {
    reel_quad *quad = reel_draw_quads(list, texture, REEL_BLEND_NORMAL, 0, 1);
    if (!quad) return false;
    float width = (float)texture->pixels.width, height = (float)texture->pixels.height;
    *quad = (reel_quad){
        {{0, 0}, {width, 0}, {width, height}, {0, height}}, 0, 0, 1, 1, color ? *color : reel_color_identity()};
    reel_matrix to_target = reel_matrix_multiply(list->camera, transform);
    for (int i = 0; i < 4; i++) quad->corners[i] = reel_matrix_apply(to_target, quad->corners[i]);
    return true;
}

static bool draw_mark(reel_draw_list *list, reel_mark mark) {
    mark.batch = list->batches.count;
    list->batch_is_open = false;
    return draw_check(list, REEL_PUSH(&list->allocator, &list->marks, mark));
}

static bool draw_open(reel_draw_list *list, reel_mark mark) {
    return draw_mark(list, mark) && draw_check(list, REEL_PUSH(&list->allocator, &list->scopes, list->scope));
}

void reel_draw_begin_mask_shape(reel_draw_list *list) {
    list->in_mask_shape = draw_open(list, (reel_mark){.type = REEL_MARK_MASK, .first = list->mask_batches.count});
}

void reel_draw_begin_masked(reel_draw_list *list) {
    list->in_mask_shape = list->batch_is_open = false;
    if (list->failed) return;
    reel_mark *mask = &list->marks.items[list->marks.count - 1];
    mask->count = list->mask_batches.count - mask->first;
}

void reel_draw_begin_group(reel_draw_list *list, reel_blend blend, const reel_color_transform *color) {
    reel_mark mark = {.type = REEL_MARK_GROUP, .first = list->filters.count, .blend = blend};
    mark.color = color ? *color : reel_color_identity();
    if (!draw_open(list, mark)) return;
    list->scope.flat_alpha *= mark.color.multiply[3];
    if (blend == REEL_BLEND_ALPHA || blend == REEL_BLEND_ERASE) {
        list->scope.flat_alpha = 0;
    } else if (blend != REEL_BLEND_NORMAL && blend != REEL_BLEND_LAYER) {
        list->scope.flat_blend = blend;
    }
}

void reel_draw_filter(reel_draw_list *list, const reel_filter *filter, const float *values) {
    reel_filter copy = *filter;
    copy.first_value = list->values.count;
    if (!draw_check(list, REEL_RESERVE(&list->allocator, &list->values, filter->value_count) &&
                              REEL_PUSH(&list->allocator, &list->filters, copy))) {
        return;
    }
    for (uint32_t i = 0; i < filter->value_count; i++) {
        list->values.items[list->values.count++] = values[filter->first_value + i];
    }
    list->marks.items[list->marks.count - 1].count++;
}

void reel_draw_effects(reel_draw_list *list, const reel_effects *effects) {
    float values[sizeof *effects / sizeof(float)];
    memcpy(values, effects, sizeof values);
    reel_draw_filter(list, &(reel_filter){.type = REEL_FILTER_EFFECTS, .value_count = REEL_COUNT(values)}, values);
}

void reel_draw_begin_mix(reel_draw_list *list) {
    draw_open(list, (reel_mark){.type = REEL_MARK_MIX});
}

void reel_draw_branch(reel_draw_list *list, float weight) {
    if (!draw_mark(list, (reel_mark){.type = REEL_MARK_BRANCH, .weight = weight})) return;
    list->scope.flat_alpha = list->scopes.items[list->scopes.count - 1].flat_alpha * weight;
}

void reel_draw_end(reel_draw_list *list) {
    if (draw_mark(list, (reel_mark){.type = REEL_MARK_END})) list->scope = list->scopes.items[--list->scopes.count];
}
