/* Builds a draw list: opens and joins batches, nests marks, and takes back the marks that change nothing. */
#include "draw/draw_list.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "draw/blend.h"
#include "draw/filter_math.h"
#include "draw/texture.h"

reel_draw_list *reel_draw_list_create(const reel_draw_list_desc *desc, reel_error *err) {
    reel_allocator allocator = desc ? desc->allocator : (reel_allocator){0};
    reel_draw_list *list = reel_allocate(&allocator, 1, sizeof *list);
    if (!list) {
        reel_fail_memory(err, NULL);
        return NULL;
    }
    list->allocator = list->scratch.allocator = allocator;
    reel_draw_list_begin(list, NULL);
    return list;
}

void reel_draw_list_destroy(reel_draw_list *list) {
    if (!list) return;
    reel_allocator allocator = list->allocator;
    for (uint32_t i = 0; i < list->worker_lists.count; i++) reel_draw_list_destroy(list->worker_lists.items[i].list);
    reel_scratch_free(&list->scratch);
    void *blocks[] = {list->quads.items,
                      list->batches.items,
                      list->mask_batches.items,
                      list->marks.items,
                      list->filters.items,
                      list->values.items,
                      list->scopes.items,
                      list->worker_lists.items,
                      list->slots.items,
                      list->slot_places.items,
                      list};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(&allocator, blocks[i]);
}

void reel_draw_list_begin(reel_draw_list *list, const reel_view *view) {
    list->quads.count = list->batches.count = list->mask_batches.count = list->marks.count = 0;
    list->filters.count = list->values.count = list->scopes.count = list->slots.count = list->slot_places.count = 0;
    list->camera = view && view->camera ? *view->camera : reel_matrix_identity();
    reel_rect visible = list->visible = view ? view->visible : (reel_rect){0};
    list->scope = (reel_draw_scope){.view = {floorf(visible.x), floorf(visible.y), -ceilf(visible.x + visible.width),
                                             -ceilf(visible.y + visible.height)},
                                    .flat_alpha = 1};
    list->open_texture = NULL;
    list->in_mask_shape = list->failed = false;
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
    if (!grew) reel_draw_fail(list);
    return !list->failed;
}

static void draw_open_batch(reel_draw_list *list, reel_batch *batch) {
    list->open_batch = batch;
    list->open_texture = batch->texture;
    list->open_kind = reel_draw_kind(batch->blend, batch->flags);
}

static inline void draw_add_batch(reel_draw_list *list, reel_batches *batches, const reel_texture *texture,
                                  reel_blend blend, uint32_t flags) {
    reel_blend flat_blend = blend != REEL_BLEND_NORMAL ? blend : list->scope.flat_blend;
    reel_batch *batch = &batches->items[batches->count++];
    *batch = (reel_batch){texture, list->quads.count, 0, blend, flags, flat_blend, list->scope.flat_alpha};
    draw_open_batch(list, batch);
}

static REEL_NOINLINE bool draw_grow_for_quads(reel_draw_list *list, reel_batches *batches, const reel_texture *texture,
                                              reel_blend blend, uint32_t flags, uint32_t count) {
    if (!draw_check(list, REEL_RESERVE(&list->allocator, &list->quads, count + REEL_QUADS_AHEAD))) return false;
    if (texture == list->open_texture && reel_draw_kind(blend, flags) == list->open_kind) return true;
    if (!draw_check(list, REEL_RESERVE(&list->allocator, batches, 1))) return false;
    draw_add_batch(list, batches, texture, blend, flags);
    return true;
}

bool reel_draw_prepare_quads(reel_draw_list *list, const reel_texture *texture, reel_blend blend, uint32_t flags,
                             uint32_t count) {
    reel_batches *batches = list->in_mask_shape ? &list->mask_batches : &list->batches;
    if (list->failed || count + REEL_QUADS_AHEAD > list->quads.capacity - list->quads.count ||
        batches->count == batches->capacity)
        return draw_grow_for_quads(list, batches, texture, blend, flags, count);
    draw_add_batch(list, batches, texture, blend, flags);
    return true;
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

/* Appends a mark for the caller to complete, or returns NULL. */
static inline reel_mark *draw_mark(reel_draw_list *list, reel_mark_type type) {
    list->open_texture = NULL;
    if (!draw_check(list, REEL_RESERVE(&list->allocator, &list->marks, 1))) return NULL;
    reel_mark *mark = &list->marks.items[list->marks.count++];
    *mark = (reel_mark){.type = type, .batch = list->batches.count};
    return mark;
}

static inline reel_mark *draw_open(reel_draw_list *list, reel_mark_type type) {
    if (!draw_check(list, REEL_PUSH(&list->allocator, &list->scopes, list->scope))) return NULL;
    list->scope.mark = list->marks.count;
    list->scope.first_quad = list->quads.count;
    list->scope.first_mask_batch = list->mask_batches.count;
    list->scope.first_filter = list->filters.count;
    list->scope.first_value = list->values.count;
    list->scope.first_slot = list->slots.count;
    return draw_mark(list, type);
}

void reel_draw_begin_mask_shape(reel_draw_list *list) {
    reel_mark *mask = draw_open(list, REEL_MARK_MASK);
    list->in_mask_shape = true;
    if (mask) mask->first = list->mask_batches.count;
}

void reel_draw_begin_masked(reel_draw_list *list) {
    list->in_mask_shape = false;
    list->open_texture = NULL;
    if (list->failed) return;
    reel_mark *mask = &list->marks.items[list->marks.count - 1];
    mask->count = list->mask_batches.count - mask->first;
}

static bool draw_blend_is_plain(reel_blend blend) {
    return blend == REEL_BLEND_NORMAL || blend == REEL_BLEND_LAYER;
}

void reel_draw_begin_group(reel_draw_list *list, reel_blend blend, const reel_color_transform *color) {
    reel_mark *group = draw_open(list, REEL_MARK_GROUP);
    if (!group) return;
    group->first = list->filters.count;
    group->blend = blend;
    group->color = color ? *color : reel_color_identity();
    if (color) list->scope.flat_alpha *= color->multiply[3];
    if (reel_blend_cuts(blend)) {
        list->scope.flat_alpha = 0;
    } else if (!draw_blend_is_plain(blend)) {
        list->scope.flat_blend = blend;
    }
}

/* Copies the last filter's values, and widens the view by its reach. */
static void draw_complete_filter(reel_draw_list *list, const float *values, uint32_t first_value) {
    const reel_filter *filter = &list->filters.items[list->filters.count - 1];
    if (!draw_check(list, REEL_RESERVE(&list->allocator, &list->values, filter->value_count))) return;
    if (filter->value_count > 0) {
        memcpy(list->values.items + list->values.count, values + first_value, filter->value_count * sizeof *values);
        list->values.count += filter->value_count;
    }
    if (reel_rect_is_empty(list->visible)) return;
    reel_margins reach = reel_filter_reach(filter, list->values.items);
    list->scope.view[0] -= (float)reach.left;
    list->scope.view[1] -= (float)reach.top;
    list->scope.view[2] -= (float)reach.right;
    list->scope.view[3] -= (float)reach.bottom;
}

bool reel_draw_reserve_filters(reel_draw_list *list, uint32_t count) {
    return draw_check(list, REEL_RESERVE(&list->allocator, &list->filters, count));
}

void reel_draw_filter(reel_draw_list *list, const reel_filter *filter, const float *values) {
    if (!reel_draw_reserve_filters(list, 1)) return;
    reel_filter *copy = &list->filters.items[list->filters.count++];
    *copy = *filter;
    copy->first_value = list->values.count;
    list->marks.items[list->marks.count - 1].count++;
    draw_complete_filter(list, values, filter->first_value);
}

void reel_draw_effects(reel_draw_list *list, const reel_effects *effects) {
    float values[sizeof *effects / sizeof(float)];
    memcpy(values, effects, sizeof values);
    reel_draw_filter(list, &(reel_filter){.type = REEL_FILTER_EFFECTS, .value_count = REEL_COUNT(values)}, values);
}

void reel_draw_slot(reel_draw_list *list, uint32_t id, reel_matrix matrix, const reel_color_transform *color) {
    const reel_allocator *allocator = &list->allocator;
    if (list->in_mask_shape ||
        !draw_check(list, REEL_RESERVE(allocator, &list->slots, 1) && REEL_RESERVE(allocator, &list->slot_places, 1))) {
        return;
    }
    list->open_texture = NULL;
    list->slots.items[list->slots.count++] = (reel_slot){.id = id,
                                                         .matrix = matrix,
                                                         .color = color ? *color : reel_color_identity(),
                                                         .batch = list->batches.count,
                                                         .mark = list->marks.count,
                                                         .flat_blend = list->scope.flat_blend,
                                                         .flat_alpha = list->scope.flat_alpha};
    list->slot_places.items[list->slot_places.count++] =
        (reel_slot_place){list->quads.count, list->mask_batches.count, list->filters.count, list->values.count};
}

void reel_draw_begin_mix(reel_draw_list *list) {
    draw_open(list, REEL_MARK_MIX);
}

void reel_draw_branch(reel_draw_list *list, float weight) {
    reel_mark *branch = draw_mark(list, REEL_MARK_BRANCH);
    if (!branch) return;
    branch->weight = weight;
    list->scope.flat_alpha = list->scopes.items[list->scopes.count - 1].flat_alpha * weight;
}

void reel_draw_end(reel_draw_list *list) {
    if (draw_mark(list, REEL_MARK_END)) list->scope = list->scopes.items[--list->scopes.count];
}

static bool draw_batches_join(const reel_batch *before, const reel_batch *after) {
    return before->texture == after->texture && before->blend == after->blend && before->flags == after->flags &&
           before->flat_blend == after->flat_blend && before->flat_alpha == after->flat_alpha &&
           before->first_quad + before->quad_count == after->first_quad;
}

/* Whether batch `index` may be joined to the one before it, because every mark and slot so far comes before both. */
static bool draw_may_join(const reel_draw_list *list, uint32_t index) {
    return index > 0 && (list->marks.count == 0 || list->marks.items[list->marks.count - 1].batch < index) &&
           (list->slots.count == 0 || list->slots.items[list->slots.count - 1].batch < index);
}

/* Forgets the innermost scope, whose batches begin at `first`, and rejoins the batch that its mark had split. */
static void draw_undo(reel_draw_list *list, uint32_t first) {
    list->marks.count = list->scope.mark;
    list->mask_batches.count = list->scope.first_mask_batch;
    list->filters.count = list->scope.first_filter;
    list->values.count = list->scope.first_value;
    list->slots.count = list->slot_places.count = list->scope.first_slot;
    list->scope = list->scopes.items[--list->scopes.count];
    reel_batch *batches = list->batches.items;
    if (first + 1 == list->batches.count && draw_may_join(list, first) &&
        draw_batches_join(&batches[first - 1], &batches[first])) {
        batches[first - 1].quad_count += batches[first].quad_count;
        list->batches.count--;
    }
    list->open_texture = NULL;
    if (draw_may_join(list, list->batches.count)) draw_open_batch(list, &batches[list->batches.count - 1]);
}

static bool draw_color_only_fades(const reel_color_transform *color) {
    return color->multiply[0] == 1 && color->multiply[1] == 1 && color->multiply[2] == 1 && color->add[0] == 0 &&
           color->add[1] == 0 && color->add[2] == 0 && color->add[3] == 0;
}

/* Tries to do without a group that has batches but no filters or marks inside, by giving its fade and blend mode to its
 * quads. Returns false, changing nothing, if the picture would differ. */
static bool draw_merge_group_into_quads(reel_draw_list *list, const reel_mark *group) {
    if (reel_blend_cuts(group->blend) || !draw_color_only_fades(&group->color)) return false;
    reel_blend blend = draw_blend_is_plain(group->blend) ? REEL_BLEND_NORMAL : group->blend;
    reel_batch *batch = &list->batches.items[group->batch];
    reel_color_transform *color = &list->quads.items[batch->first_quad].color;
    float fade = group->color.multiply[3];
    bool one_quad = list->quads.count - list->scope.first_quad == 1;
    /* A fade can move into the quad unless one of the two alphas is clamped. */
    if (one_quad && batch->blend == REEL_BLEND_NORMAL &&
        (fade == 1 || (fade < 1 && color->multiply[3] <= 1 && color->add[3] == 0))) {
        color->multiply[3] *= fade;
        batch->blend = blend;
        batch->flat_alpha = list->scopes.items[list->scopes.count - 1].flat_alpha;
        return true;
    }
    /* These three modes are associative: blending each quad onto the backdrop equals blending their group onto it. */
    if (fade != 1 || (blend != REEL_BLEND_NORMAL && blend != REEL_BLEND_ADD && blend != REEL_BLEND_SCREEN)) {
        return false;
    }
    for (; batch < list->batches.items + list->batches.count; batch++) {
        if (batch->blend != blend) return false;
    }
    return true;
}

void reel_draw_end_or_undo(reel_draw_list *list) {
    if (list->failed) return;
    const reel_mark *mark = &list->marks.items[list->scope.mark];
    bool is_bare_group = mark->type == REEL_MARK_GROUP && mark->count == 0 && list->scope.mark + 1 == list->marks.count;
    /* What a host puts in a slot needs the marks, whatever else is inside them. */
    bool has_slots = list->slots.count > list->scope.first_slot;
    if ((mark->batch == list->batches.count && !has_slots) || (mark->type == REEL_MARK_MASK && mark->count == 0)) {
        list->quads.count = list->scope.first_quad;
        list->batches.count = mark->batch;
        draw_undo(list, mark->batch);
    } else if (is_bare_group && !has_slots && draw_merge_group_into_quads(list, mark)) {
        draw_undo(list, mark->batch);
    } else {
        reel_draw_end(list);
    }
}

bool reel_draw_begin_worker_lists(reel_draw_list *list, uint32_t count) {
    while (list->worker_lists.count < count) {
        if (!draw_check(list, REEL_RESERVE(&list->allocator, &list->worker_lists, 1))) return false;
        reel_draw_list *worker_list = reel_draw_list_create(&(reel_draw_list_desc){.allocator = list->allocator}, NULL);
        if (!worker_list) return draw_check(list, false);
        list->worker_lists.items[list->worker_lists.count++].list = worker_list;
    }
    for (uint32_t i = 0; i < count; i++) {
        reel_draw_list *worker_list = list->worker_lists.items[i].list;
        reel_draw_list_begin(worker_list, &(reel_view){.camera = &list->camera, .visible = list->visible});
        worker_list->scope = list->scope;
    }
    return !list->failed;
}

bool reel_draw_reserve_for(reel_draw_list *list, const reel_draw_list *other) {
    const reel_allocator *allocator = &list->allocator;
    return draw_check(list, !other->failed && REEL_RESERVE(allocator, &list->quads, other->quads.count) &&
                                REEL_RESERVE(allocator, &list->batches, other->batches.count) &&
                                REEL_RESERVE(allocator, &list->mask_batches, other->mask_batches.count) &&
                                REEL_RESERVE(allocator, &list->marks, other->marks.count) &&
                                REEL_RESERVE(allocator, &list->filters, other->filters.count) &&
                                REEL_RESERVE(allocator, &list->values, other->values.count) &&
                                REEL_RESERVE(allocator, &list->slots, other->slots.count) &&
                                REEL_RESERVE(allocator, &list->slot_places, other->slots.count));
}

uint32_t reel_draw_append_but_quads(reel_draw_list *list, const reel_draw_list *other) {
    uint32_t first_quad = list->quads.count, first_batch = list->batches.count;
    if (!reel_draw_reserve_for(list, other)) return first_quad;
    bool can_join = draw_may_join(list, first_batch) && (other->marks.count == 0 || other->marks.items[0].batch > 0) &&
                    (other->slots.count == 0 || other->slots.items[0].batch > 0);
    for (uint32_t i = 0; i < other->batches.count; i++) {
        reel_batch batch = other->batches.items[i];
        batch.first_quad += first_quad;
        if (i == 0 && can_join && draw_batches_join(&list->batches.items[first_batch - 1], &batch)) {
            list->batches.items[--first_batch].quad_count += batch.quad_count;
        } else {
            list->batches.items[list->batches.count++] = batch;
        }
    }
    for (uint32_t i = 0; i < other->slots.count; i++) {
        reel_slot *slot = &list->slots.items[list->slots.count++];
        *slot = other->slots.items[i];
        slot->batch += first_batch;
        slot->mark += list->marks.count;
        reel_slot_place place = other->slot_places.items[i];
        list->slot_places.items[list->slot_places.count++] =
            (reel_slot_place){place.quad + first_quad, place.mask_batch + list->mask_batches.count,
                              place.filter + list->filters.count, place.value + list->values.count};
    }
    for (uint32_t i = 0; i < other->marks.count; i++) {
        reel_mark *mark = &list->marks.items[list->marks.count++];
        *mark = other->marks.items[i];
        mark->batch += first_batch;
        if (mark->type == REEL_MARK_MASK) mark->first += list->mask_batches.count;
        if (mark->type == REEL_MARK_GROUP) mark->first += list->filters.count;
    }
    for (uint32_t i = 0; i < other->mask_batches.count; i++) {
        list->mask_batches.items[list->mask_batches.count] = other->mask_batches.items[i];
        list->mask_batches.items[list->mask_batches.count++].first_quad += first_quad;
    }
    for (uint32_t i = 0; i < other->filters.count; i++) {
        list->filters.items[list->filters.count] = other->filters.items[i];
        list->filters.items[list->filters.count++].first_value += list->values.count;
    }
    for (uint32_t i = 0; i < other->values.count; i++)
        list->values.items[list->values.count++] = other->values.items[i];
    list->quads.count += other->quads.count;
    list->open_texture = NULL;
    if (draw_may_join(list, list->batches.count)) {
        draw_open_batch(list, &list->batches.items[list->batches.count - 1]);
    }
    return first_quad;
}

bool reel_draw_list_append(reel_draw_list *list, const reel_draw_list *other) {
    if (list == other) return false;
    uint32_t count = other->quads.count, first = reel_draw_append_but_quads(list, other);
    if (list->failed) return false;
    if (count > 0) memcpy(list->quads.items + first, other->quads.items, count * sizeof(reel_quad));
    return true;
}
