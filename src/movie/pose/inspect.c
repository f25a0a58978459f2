/* The instances of a pose, and which of them is under a point. */
#include "draw/texture.h"
#include "movie/pose/variants.h"
#include "movie/pose/walk.h"

static reel_matrix inspect_base(const reel_pose *pose, const reel_moment *moment) {
    reel_matrix shift = reel_matrix_at(-moment->origin.x, -moment->origin.y, 1);
    return pose->transform ? reel_matrix_multiply(*pose->transform, shift) : shift;
}

static reel_matrix inspect_world_matrix(reel_matrix base, const reel_instance *instance) {
    return reel_matrix_multiply(instance->parent ? inspect_world_matrix(base, instance->parent) : base,
                                *instance->matrix);
}

static reel_part_info inspect_describe(const reel_moment *moment, reel_matrix base, const reel_instance *instance) {
    const reel_movie_data *data = moment->data;
    const reel_symbol *symbol = &data->symbols.items[instance->symbol];
    reel_part_info info = {.part = reel_instance_part(moment, instance),
                           .name = reel_movie_string(data, instance->style->name),
                           .symbol_name = reel_movie_string(data, symbol->name),
                           .symbol_id = symbol->id,
                           .depth = reel_key_depth(moment, instance->key),
                           .matrix = inspect_world_matrix(base, instance),
                           .blend = (reel_blend)instance->style->blend,
                           .filter_count = instance->style->filters.count,
                           .is_mask = instance->style->clip_depth != 0,
                           .hidden = instance->hidden};
    for (const reel_instance *above = instance->parent; above; above = above->parent) {
        info.level++;
        info.hidden |= above->hidden;
    }
    if (symbol->timeline != REEL_NONE) {
        info.frame = instance->frame;
        info.frame_count = data->timelines.items[symbol->timeline].frame_count;
    }
    return info;
}

typedef struct inspect_tour {
    reel_moment moment;
    reel_matrix base;
    const reel_part *wanted; /* NULL for every instance. */
    bool (*visit)(void *user, const reel_part_info *info);
    void *user;
} inspect_tour;

static REEL_POSE_APART bool inspect_report(const inspect_tour *tour, const reel_instance *instance) {
    reel_part_info info = inspect_describe(&tour->moment, tour->base, instance);
    return tour->visit(tour->user, &info);
}

static bool inspect_clip(const inspect_tour *tour, const reel_clip *clip) {
    const reel_moment *moment = &tour->moment;
    bool by_name =
        tour->wanted && !reel_part_ends_in_depth(tour->wanted) && !(moment->overrides && moment->overrides->swaps);
    uint32_t needed = by_name ? reel_name_trait(tour->wanted->steps[tour->wanted->length - 1]) : REEL_TRAIT_ANY;
    for (const uint32_t *at = clip->keys; at < clip->keys_end; at++) {
        const reel_key *key = &moment->data->keys.items[*at];
        uint32_t traits = moment->index->style_traits[key->style] | moment->index->symbols[key->symbol].inner_traits;
        if (!reel_clip_shows(clip, key) || !(traits & needed)) continue;
        reel_instance instance;
        reel_clip inner;
        reel_instance_read(moment, clip, *at, &instance);
        bool is_clip = moment->index->symbols[instance.symbol].timeline != REEL_NONE;
        if (is_clip) reel_clip_open(moment, clip, &instance, &inner);
        bool wanted = !tour->wanted || reel_part_means(moment, tour->wanted, &instance);
        if ((wanted && !inspect_report(tour, &instance)) || (is_clip && !inspect_clip(tour, &inner))) return false;
    }
    return true;
}

/* Returns false if `visit` did. */
static bool inspect_pose(const reel_pose *pose, const reel_part *wanted,
                         bool (*visit)(void *user, const reel_part_info *info), void *user) {
    inspect_tour tour = {.wanted = wanted, .visit = visit, .user = user};
    reel_clip root;
    if (!reel_moment_begin(&tour.moment, pose, &root)) return true;
    tour.base = inspect_base(pose, &tour.moment);
    return inspect_clip(&tour, &root);
}

void reel_pose_visit(const reel_pose *pose, bool (*visit)(void *user, const reel_part_info *info), void *user) {
    inspect_pose(pose, NULL, visit, user);
}

static bool inspect_keep_first(void *user, const reel_part_info *info) {
    if (user) *(reel_part_info *)user = *info;
    return false;
}

bool reel_pose_find(const reel_pose *pose, reel_part part, reel_part_info *info) {
    return part.length - 1 < REEL_MAX_PART_STEPS && !inspect_pose(pose, &part, inspect_keep_first, info);
}

/* A texel this opaque, of 255, is hit: soft glows and the outer half of an edge are not. */
enum { INSPECT_SOLID_ALPHA = 32 };

typedef struct inspect_probe {
    const reel_pose *pose;
    reel_point point;
    reel_hit *hit;
    uint32_t depth;      /* Of open masks and groups. */
    uint32_t blocked_at; /* The depth from which on the point is hidden, or 0. */
    bool in_mask_shape, mask_covers, found;
} inspect_probe;

static bool inspect_image_covers(const reel_movie *movie, const reel_image *image, reel_point point) {
    float across = (point.x - image->rect.x) / image->rect.width, down = (point.y - image->rect.y) / image->rect.height;
    if (!(across >= 0 && across < 1 && down >= 0 && down < 1)) return false;
    const reel_pixels *pixels = &movie->pages[image->page]->pixels;
    if (!pixels->data) return true;
    uint32_t x = (uint32_t)((double)across * image->width), y = (uint32_t)((double)down * image->height);
    size_t column = image->x + (image->rotated ? image->height - 1u - y : x), row = image->y + (image->rotated ? x : y);
    return pixels->data[row * pixels->stride + column * 4 + 3] >= INSPECT_SOLID_ALPHA;
}

static bool inspect_shape_covers(const inspect_probe *probe, const reel_entry *shape) {
    const reel_movie *movie = probe->pose->movie;
    const reel_matrix *transform = probe->pose->transform;
    reel_matrix world = transform ? reel_matrix_multiply(*transform, shape->matrix) : shape->matrix, inverse;
    if (!reel_matrix_invert(world, &inverse)) return false;
    reel_point point = reel_matrix_apply(inverse, probe->point);
    reel_rect crop = shape->crop;
    if (!reel_rect_is_empty(crop) && !(point.x >= crop.x && point.y >= crop.y && point.x <= crop.x + crop.width &&
                                       point.y <= crop.y + crop.height)) {
        return false;
    }
    reel_affine matrix = reel_affine_from(&world);
    reel_range fitting = reel_variants_that_fit(&movie->data, shape->symbol, shape->ratio, probe->in_mask_shape);
    reel_range images = reel_variants_images(&movie->data, fitting, &matrix);
    for (uint32_t i = images.first; i < images.first + images.count; i++) {
        if (inspect_image_covers(movie, &movie->data.images.items[i], point)) return true;
    }
    return false;
}

static void inspect_probe_shape(inspect_probe *probe, const reel_moment *moment, const reel_entry *shape,
                                const reel_instance *instance) {
    if (probe->blocked_at || (!probe->in_mask_shape && !reel_entry_shows(shape))) return;
    if (!inspect_shape_covers(probe, shape)) return;
    if (probe->in_mask_shape) {
        probe->mask_covers = true;
        return;
    }
    probe->found = true;
    if (!probe->hit) return;
    const reel_instance *named = instance;
    while (named->parent && !named->style->name) named = named->parent;
    reel_matrix base = inspect_base(probe->pose, moment);
    probe->hit->shape = inspect_describe(moment, base, instance);
    probe->hit->named = named->style->name ? inspect_describe(moment, base, named) : probe->hit->shape;
}

static void inspect_probe_entry(void *user, const reel_moment *moment, const reel_entry *entry,
                                const reel_instance *instance) {
    inspect_probe *probe = user;
    bool blocks = false;
    switch ((reel_entry_type)entry->type) {
    case REEL_ENTRY_SHAPE: inspect_probe_shape(probe, moment, entry, instance); break;
    case REEL_ENTRY_GROUP:
        probe->depth++;
        blocks = !reel_entry_shows(entry);
        break;
    case REEL_ENTRY_MASK:
        probe->depth++;
        probe->in_mask_shape = true;
        probe->mask_covers = false;
        break;
    case REEL_ENTRY_MASKED:
        probe->in_mask_shape = false;
        blocks = !probe->mask_covers;
        break;
    case REEL_ENTRY_END:
        if (probe->blocked_at == probe->depth--) probe->blocked_at = 0;
        break;
    }
    if (blocks && !probe->blocked_at) probe->blocked_at = probe->depth;
}

bool reel_pose_hit(const reel_pose *pose, reel_point point, reel_hit *hit) {
    inspect_probe probe = {.pose = pose, .point = point, .hit = hit};
    reel_pose_read(pose, inspect_probe_entry, &probe);
    return probe.found;
}
