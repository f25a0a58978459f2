/* Scales and interpolates a group's filters, measures how far they spread, and adds them to a draw list. */
#include "movie/pose/filters.h"

#include <math.h>

#include "draw/draw_list.h"
#include "draw/filter_math.h"
#include "movie/pose/affine.h"

static float filters_lerp(float from, float to, float fraction) {
    return from + (to - from) * fraction;
}

/* The filter that the i-th moves towards, or NULL if it stays as it is. */
static inline const reel_filter *filters_goal(const reel_movie_data *data, reel_group_filters filters, uint32_t i) {
    if (!(filters.fraction > 0)) return NULL;
    reel_range own = data->styles.items[filters.style].filters, other = data->styles.items[filters.toward].filters;
    if (own.count != other.count || own.first == other.first) return NULL;
    const reel_filter *from = &data->filters.items[own.first + i].filter;
    const reel_filter *to = &data->filters.items[other.first + i].filter;
    bool alike = from->type == to->type && from->flags == to->flags && from->value_count == to->value_count;
    return alike && from->type != REEL_FILTER_CONVOLUTION ? to : NULL;
}

static void filters_move(reel_filter *filter, const reel_filter *goal, float fraction) {
    if (fraction > 1) fraction = 1;
    filter->blur_x = filters_lerp(filter->blur_x, goal->blur_x, fraction);
    filter->blur_y = filters_lerp(filter->blur_y, goal->blur_y, fraction);
    filter->offset_x = filters_lerp(filter->offset_x, goal->offset_x, fraction);
    filter->offset_y = filters_lerp(filter->offset_y, goal->offset_y, fraction);
    filter->strength = filters_lerp(filter->strength, goal->strength, fraction);
    for (int i = 0; i < 4; i++) {
        filter->color[i] = (uint8_t)(filters_lerp(filter->color[i], goal->color[i], fraction) + 0.5f);
        filter->highlight[i] = (uint8_t)(filters_lerp(filter->highlight[i], goal->highlight[i], fraction) + 0.5f);
    }
}

static void filters_add_spread(reel_spread *spread, const reel_filter *filter, const float *values) {
    if (filter->type == REEL_FILTER_COLOR_MATRIX) return;
    if (filter->type == REEL_FILTER_CONVOLUTION) {
        reel_margins growth = reel_filter_growth(filter, values);
        *spread = (reel_spread){spread->left + (float)growth.left, spread->top + (float)growth.top,
                                spread->right + (float)growth.right, spread->bottom + (float)growth.bottom};
        return;
    }
    bool blurs = filter->type == REEL_FILTER_BLUR, shifts = !blurs && filter->type != REEL_FILTER_GLOW;
    if (!blurs && (filter->flags & (REEL_FILTER_INNER | REEL_FILTER_ON_TOP)) == REEL_FILTER_INNER) return;
    float across = reel_clamp(filter->blur_x * (float)filter->passes / 2, 0, REEL_MAX_FILTER_REACH);
    float down = reel_clamp(filter->blur_y * (float)filter->passes / 2, 0, REEL_MAX_FILTER_REACH);
    float x = shifts ? reel_clamp(fabsf(filter->offset_x), 0, REEL_MAX_FILTER_REACH) : 0;
    float y = shifts ? reel_clamp(fabsf(filter->offset_y), 0, REEL_MAX_FILTER_REACH) : 0;
    bool both_ways = filter->type == REEL_FILTER_BEVEL || filter->type == REEL_FILTER_GRADIENT_BEVEL;
    spread->left += across + (both_ways || filter->offset_x < 0 ? x : 0);
    spread->right += across + (both_ways || filter->offset_x > 0 ? x : 0);
    spread->top += down + (both_ways || filter->offset_y < 0 ? y : 0);
    spread->bottom += down + (both_ways || filter->offset_y > 0 ? y : 0);
}

reel_spread reel_filters_spread(const reel_movie_data *data, reel_group_filters filters) {
    reel_range range = data->styles.items[filters.style].filters;
    reel_spread spread = {0};
    for (uint32_t i = 0; i < range.count; i++) {
        reel_filter filter = data->filters.items[range.first + i].filter;
        const reel_filter *goal = filters_goal(data, filters, i);
        if (goal) filters_move(&filter, goal, filters.fraction);
        filters_add_spread(&spread, &filter, data->values.items);
    }
    return spread;
}

/* Multiplies the four lengths, which lie together. */
static inline void filters_scale(reel_filter *scaled, const reel_filter *filter, reel_point scale) {
    reel_float4 lengths = reel_float4_load((const char *)filter + offsetof(reel_filter, blur_x));
    lengths = reel_float4_mul(lengths, REEL_FLOAT4(scale.x, scale.y, scale.x, scale.y));
    reel_float4_store((char *)scaled + offsetof(reel_filter, blur_x), lengths);
}

/* Tweens often start or end on such a filter. */
static bool filters_does_nothing(const reel_filter *filter, const float *values, reel_point scale) {
    static const float identity[20] = {[0] = 1, [6] = 1, [12] = 1, [18] = 1};
    switch (filter->type) {
    case REEL_FILTER_BLUR:
        return filter->passes == 0 || (filter->blur_x * scale.x <= 1 && filter->blur_y * scale.y <= 1);
    case REEL_FILTER_GLOW:
    case REEL_FILTER_DROP_SHADOW:
        return (filter->strength == 0 || filter->color[3] == 0) &&
               !(filter->flags & (REEL_FILTER_KNOCKOUT | REEL_FILTER_HIDE_OBJECT));
    case REEL_FILTER_COLOR_MATRIX:
        return filter->value_count == REEL_COUNT(identity) && values[filter->first_value] == 1 &&
               memcmp((const void *)(values + filter->first_value), (const void *)identity, sizeof identity) == 0;
    default: return false;
    }
}

/* Adds a filter with its values, on its way to a goal, which may be NULL. */
static REEL_NOINLINE void filters_draw_any(const reel_movie_data *data, const reel_filter *own, const reel_filter *goal,
                                           float fraction, reel_point scale, reel_draw_list *list) {
    reel_filter filter = *own;
    if (goal) filters_move(&filter, goal, fraction);
    filters_scale(&filter, &filter, scale);
    reel_draw_filter(list, &filter, data->values.items);
    for (uint32_t i = 0; goal && !list->failed && i < filter.value_count; i++) {
        float *value = &list->values.items[list->values.count - filter.value_count + i];
        *value = filters_lerp(*value, data->values.items[goal->first_value + i], fraction);
    }
}

void reel_filters_draw(const reel_movie_data *data, const reel_group_filters *filters, reel_point scale,
                       reel_draw_list *list) {
    reel_range range = data->styles.items[filters->style].filters;
    if (list->failed ||
        (range.count > list->filters.capacity - list->filters.count && !reel_draw_reserve_filters(list, range.count)))
        return;
    const bool are_simple = !(filters->fraction > 0 || list->visible.width > 0);
    uint32_t *count = &list->marks.items[list->marks.count - 1].count;
    for (uint32_t i = 0; i < range.count; i++) {
        const reel_movie_filter *own = &data->filters.items[range.first + i];
        const reel_filter *goal = are_simple ? NULL : filters_goal(data, *filters, i);
        if (!goal && filters_does_nothing(&own->filter, data->values.items, scale)) continue;
        if (!are_simple || own->filter.value_count > 0) {
            filters_draw_any(data, &own->filter, goal, filters->fraction, scale, list);
            continue;
        }
        reel_filter *copy = &list->filters.items[list->filters.count++];
        *copy = own->filter;
        filters_scale(copy, &own->filter, scale);
        copy->first_value = list->values.count;
        ++*count;
    }
}
