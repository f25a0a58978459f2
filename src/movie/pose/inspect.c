/* The instances of a pose, and which of them is under a point. */
#include "draw/texture.h"
#include "movie/pose/build.h"
#include "movie/pose/variants.h"

static reel_matrix inspect_base(const reel_pose *pose, const reel_moment *moment) {
    reel_matrix shift = reel_matrix_at(-moment->origin.x, -moment->origin.y, 1);
    return pose->transform ? reel_matrix_multiply(*pose->transform, shift) : shift;
}

/* From the inside out, since recursing from the deepest level would take as much stack again. */
static reel_matrix inspect_world_matrix(reel_matrix base, const reel_instance *instance) {
    reel_matrix matrix = *instance->matrix;
    while ((instance = instance->parent) != NULL) matrix = reel_matrix_multiply(*instance->matrix, matrix);
    return reel_matrix_multiply(base, matrix);
}

reel_part_info reel_instance_describe(const reel_moment *moment, const reel_instance *instance) {
    const reel_movie_data *data = moment->data;
    const reel_symbol *symbol = &data->symbols.items[instance->symbol];
    reel_part_info info = {.part = reel_instance_part(moment, instance),
                           .name = reel_movie_string(data, instance->style->name),
                           .symbol_name = reel_movie_string(data, symbol->name),
                           .symbol_id = symbol->id,
                           .depth = reel_key_depth(moment, instance->key),
                           .level = instance->level,
                           .blend = (reel_blend)instance->style->blend,
                           .filter_count = instance->style->filters.count,
                           .is_mask = instance->style->clip_depth != 0,
                           .hidden = instance->hidden};
    for (const reel_instance *above = instance->parent; above; above = above->parent) info.hidden |= above->hidden;
    if (symbol->timeline != REEL_NONE) {
        info.frame = instance->frame;
        info.frame_count = data->timelines.items[symbol->timeline].frame_count;
    }
    return info;
}

static reel_part_info inspect_describe(const reel_moment *moment, reel_matrix base, const reel_instance *instance) {
    reel_part_info info = reel_instance_describe(moment, instance);
    info.matrix = inspect_world_matrix(base, instance);
    return info;
}

typedef struct inspect_walk {
    reel_moment moment;
    reel_matrix base;
    const reel_part *wanted; /* NULL for every instance. */
    uint32_t traits;         /* A key that is or holds a wanted instance has one of these. */
    int64_t parts_left;
    bool (*visit)(void *user, const reel_part_info *info);
    void *user;
} inspect_walk;

static REEL_NOINLINE bool inspect_report(const inspect_walk *walk, const reel_instance *instance) {
    reel_part_info info = inspect_describe(&walk->moment, walk->base, instance);
    return walk->visit(walk->user, &info);
}

static bool inspect_clip(inspect_walk *walk, const reel_clip *clip) {
    const reel_moment *moment = &walk->moment;
    for (const uint32_t *at = clip->keys; at < clip->keys_end; at++) {
        const reel_key *key = &moment->data->keys.items[*at];
        uint32_t traits = moment->index->keys[*at].traits | moment->index->symbols[key->symbol].inner_traits;
        if (!reel_clip_shows(clip, key) || !(traits & walk->traits) || walk->parts_left-- <= 0) continue;
        reel_instance instance;
        reel_clip inner;
        reel_instance_read(moment, clip, *at, &instance);
        bool is_clip = moment->index->symbols[instance.symbol].timeline != REEL_NONE;
        if (is_clip) reel_clip_open(moment, clip, &instance, &inner);
        bool wanted = !walk->wanted || reel_part_means(moment, walk->wanted, &instance);
        if ((wanted && !inspect_report(walk, &instance)) || (is_clip && !inspect_clip(walk, &inner))) return false;
    }
    return true;
}

/* Returns false if `visit` did. */
static bool inspect_pose(const reel_pose *pose, const reel_part *wanted,
                         bool (*visit)(void *user, const reel_part_info *info), void *user) {
    inspect_walk walk = {.wanted = wanted, .visit = visit, .user = user};
    reel_clip root;
    if (!reel_moment_begin(&walk.moment, pose, &root)) return true;
    reel_path_filter filter = {0};
    bool swaps = walk.moment.overrides && walk.moment.overrides->swaps;
    if (wanted) reel_path_filter_add(&filter, wanted);
    walk.traits = wanted && !swaps ? filter.traits : UINT32_MAX;
    walk.parts_left = pose->movie->index->max_parts;
    walk.base = inspect_base(pose, &walk.moment);
    return inspect_clip(&walk, &root);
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
    const reel_movie *movie;
    const reel_matrix *transform;
    reel_point point;
    const reel_pose *pose; /* With `hit`, only for a pose. */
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

static bool inspect_shape_covers(const inspect_probe *probe, const reel_node *shape) {
    const reel_movie *movie = probe->movie;
    reel_matrix world = probe->transform ? reel_matrix_multiply(*probe->transform, shape->world) : shape->world,
                inverse;
    if (!reel_matrix_invert(world, &inverse)) return false;
    reel_point point = reel_matrix_apply(inverse, probe->point);
    reel_rect crop = shape->piece ? shape->crop : (reel_rect){0};
    if (!reel_rect_is_empty(crop) && !(point.x >= crop.x && point.y >= crop.y && point.x <= crop.x + crop.width &&
                                       point.y <= crop.y + crop.height)) {
        return false;
    }
    reel_range fitting =
        reel_variants_that_fit(&movie->data, shape->shape, reel_node_ratio(movie, shape), probe->in_mask_shape);
    reel_range images = reel_variants_images(&movie->data, fitting, reel_affine_from(&world));
    for (uint32_t i = images.first; i < images.first + images.count; i++) {
        if (inspect_image_covers(movie, &movie->data.images.items[i], point)) return true;
    }
    return false;
}

/* Returns whether the node is a shape that shows at the point. */
static bool inspect_probe_node(inspect_probe *probe, const reel_node *node) {
    bool blocks = false;
    switch (node->type) {
    case REEL_NODE_SHAPE:
        if (probe->blocked_at || (!probe->in_mask_shape && !reel_node_shows(node))) return false;
        if (!inspect_shape_covers(probe, node)) return false;
        probe->mask_covers = true;
        return !probe->in_mask_shape;
    case REEL_NODE_GROUP:
        probe->depth++;
        blocks = !reel_node_shows(node);
        break;
    case REEL_NODE_MASK:
        probe->depth++;
        probe->in_mask_shape = true;
        probe->mask_covers = false;
        break;
    case REEL_NODE_MASKED:
        probe->in_mask_shape = false;
        blocks = !probe->mask_covers;
        break;
    case REEL_NODE_END:
        if (probe->blocked_at == probe->depth--) probe->blocked_at = 0;
        break;
    default: break;
    }
    if (blocks && !probe->blocked_at) probe->blocked_at = probe->depth;
    return false;
}

uint32_t reel_row_hit(const reel_movie *movie, const reel_row *row, const reel_matrix *transform, reel_point point) {
    inspect_probe probe = {.movie = movie, .transform = transform, .point = point};
    uint32_t topmost = REEL_NONE;
    for (uint32_t i = 0; i < row->count; i++) {
        if (inspect_probe_node(&probe, &row->items[i])) topmost = i;
    }
    return topmost;
}

static void inspect_probe_visit(void *user, reel_node *node, const reel_moment *moment, const reel_instance *instance) {
    inspect_probe *probe = user;
    if (!inspect_probe_node(probe, node)) return;
    probe->found = true;
    if (!probe->hit) return;
    const reel_instance *named = instance;
    while (named->parent && !named->style->name) named = named->parent;
    reel_matrix base = inspect_base(probe->pose, moment);
    probe->hit->shape = inspect_describe(moment, base, instance);
    probe->hit->named = named->style->name ? inspect_describe(moment, base, named) : probe->hit->shape;
}

bool reel_pose_hit(const reel_pose *pose, reel_point point, reel_hit *hit) {
    inspect_probe probe = {pose->movie, pose->transform, point, pose, .hit = hit};
    reel_build_pose(pose, &(reel_build_desc){.visit = inspect_probe_visit, .user = &probe});
    return probe.found;
}
