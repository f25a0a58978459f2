/* The walk from a pose to its shapes, masks and groups in drawing order. It paints them, or hands them on as entries.
 */
#include "movie/pose/walk.h"

#include "movie/pose/nine_slice.h"
#include "movie/pose/painter.h"

/* What an instance passes down to those inside it. */
typedef struct walk_place {
    reel_affine matrix;
    reel_tint tint;
    uint32_t name, instance, watched; /* As in an entry. */
} walk_place;

typedef struct walk_state {
    reel_moment moment;
    reel_painter painter; /* With no list, the walk makes entries. */
    reel_entries *entries;
    const reel_allocator *allocator;
    const reel_entry_reader *reader;
    reel_watch *watch;
    uint32_t long_way; /* The traits of the keys that need an instance of their own. */
    uint32_t masks, layers;
    bool flattens; /* Whether a symbol's leaves may stand in for what is inside it. */
    bool trusts_index, in_mask_shape, failed;
    uint64_t work; /* Not counted while painting. */
    reel_entry spare;
} walk_state;

static inline uint32_t walk_hash(uint32_t hash, uint32_t value) {
    hash = (hash ^ value) * 0x9e3779b1u;
    return hash ^ hash >> 15;
}

REEL_POSE_INLINE void walk_identify(const walk_state *walk, const walk_place *parent, uint32_t key_index,
                                    walk_place *place) {
    const reel_key *key = &walk->moment.data->keys.items[key_index];
    reel_string name = walk->moment.data->styles.items[key->style].name;
    place->name = name ? walk_hash(parent->name, name) | 1 : parent->name;
    place->instance = walk_hash(walk_hash(parent->instance, walk->moment.index->keys[key_index].lane + 1), key->placed);
    place->watched = parent->watched;
}

/* Room for the next entry, with what it takes from its place filled in. walk_send() completes it. */
REEL_POSE_INLINE reel_entry *walk_entry(walk_state *walk, reel_entry_type type, const walk_place *place,
                                        uint32_t symbol) {
    reel_entry *entry = &walk->spare;
    if (walk->entries && REEL_RESERVE(walk->allocator, walk->entries, 1)) {
        entry = &walk->entries->items[walk->entries->count++];
    } else if (walk->entries) {
        walk->failed = true;
    }
    reel_tint_store(&entry->color, &place->tint);
    entry->matrix = reel_affine_matrix(&place->matrix);
    entry->type = (uint8_t)type;
    entry->blend = REEL_BLEND_NORMAL;
    entry->ratio = 0;
    entry->symbol = symbol;
    entry->name = place->name;
    entry->instance = place->instance;
    entry->watched = place->watched;
    entry->crop = (reel_rect){0};
    return entry;
}

static inline void walk_send(const walk_state *walk, const reel_entry *entry, const reel_instance *instance) {
    if (walk->reader) walk->reader->read(walk->reader->user, &walk->moment, entry, instance);
}

/* Any type but a shape or a group. */
static void walk_mark(walk_state *walk, reel_entry_type type, const walk_place *place, uint32_t symbol) {
    reel_draw_list *list = walk->painter.list;
    if (!list) {
        walk_send(walk, walk_entry(walk, type, place, symbol), NULL);
    } else if (type == REEL_ENTRY_MASK) {
        reel_draw_begin_mask_shape(list);
    } else if (type == REEL_ENTRY_MASKED) {
        reel_draw_begin_masked(list);
    } else {
        reel_draw_end_or_undo(list);
    }
}

static void walk_shape(walk_state *walk, const reel_instance *instance, const walk_place *place, reel_rect crop) {
    if (walk->painter.list) {
        reel_paint_shape(&walk->painter, instance->symbol, instance->style->ratio, &place->matrix, &place->tint, &crop);
        return;
    }
    reel_entry *entry = walk_entry(walk, REEL_ENTRY_SHAPE, place, instance->symbol);
    entry->ratio = instance->style->ratio;
    entry->crop = crop;
    walk_send(walk, entry, instance);
}

/* For entries and for the shapes of masks; reel_paint_leaves() does the rest. */
REEL_POSE_INLINE void walk_leaves(walk_state *walk, const reel_symbol_index *symbol, const walk_place *place) {
    const reel_leaf *leaves = walk->moment.index->leaves.items + symbol->first_leaf;
    for (uint32_t i = 0; i < symbol->leaf_count; i++) {
        walk_place own = {reel_affine_multiply(&place->matrix, &leaves[i].matrix),
                          reel_tint_multiply(&place->tint, &leaves[i].color), place->name, place->instance + i,
                          place->watched};
        if (walk->painter.list) {
            walk_place copy = own;
            reel_paint_shape(&walk->painter, leaves[i].symbol, 0, &copy.matrix, &copy.tint, NULL);
        } else {
            walk_send(walk, walk_entry(walk, REEL_ENTRY_SHAPE, &own, leaves[i].symbol), NULL);
        }
    }
}

static REEL_POSE_APART void walk_sliced_shape(walk_state *walk, const reel_instance *instance, const reel_grid *grid,
                                              const walk_place *parent, walk_place place) {
    reel_grid_piece pieces[9];
    uint32_t count = reel_grid_cut(grid, &walk->moment.index->symbols[instance->symbol], instance->matrix, pieces);
    for (uint32_t i = 0; i < count; i++, place.instance++) {
        place.matrix = reel_affine_multiply(&parent->matrix, &pieces[i].matrix);
        walk_shape(walk, instance, &place, pieces[i].crop);
    }
}

/* A clip that is being walked. */
typedef struct walk_level {
    reel_clip clip;
    const walk_place *place;
    const reel_grid *grid; /* If its shapes are sliced. */
    const uint32_t *at;    /* The next of its keys. */
} walk_level;

static void walk_keys(walk_state *walk, walk_level *level, uint32_t last_depth);

/* Tells whether any of a symbol can be in view, and turns culling off if all of it is. */
static bool walk_can_be_seen(walk_state *walk, const reel_symbol_index *symbol, const reel_affine *matrix) {
    reel_painter *painter = &walk->painter;
    reel_wide margin =
        REEL_WIDE(painter->filter_scale.x, painter->filter_scale.y, painter->filter_scale.x, painter->filter_scale.y);
    reel_wide box = reel_affine_box(matrix, reel_wide_load(symbol->rect));
    reel_wide view = reel_wide_load(painter->list->scope.view);
    painter->culls = reel_wide_any_less(box, view);
    return !walk->trusts_index ||
           !reel_wide_boxes_apart(reel_wide_sub(box, reel_wide_mul(margin, reel_wide_all(symbol->margin))), view);
}

static void walk_content(walk_state *walk, const walk_level *parent, reel_instance *instance, const walk_place *place) {
    const reel_symbol_index *symbol = &walk->moment.index->symbols[instance->symbol];
    if (symbol->timeline == REEL_NONE && parent->grid) {
        walk_sliced_shape(walk, instance, parent->grid, parent->place, *place);
    } else if (!(symbol->traits & REEL_TRAIT_LIVE) && walk->flattens) {
        if (walk->painter.list && !walk->in_mask_shape) {
            reel_paint_leaves(&walk->painter, symbol, &place->matrix, &place->tint, REEL_BLEND_NORMAL);
        } else {
            walk_leaves(walk, symbol, place);
        }
    } else if (symbol->timeline == REEL_NONE) {
        walk_shape(walk, instance, place, (reel_rect){0});
    } else {
        bool culled = walk->painter.culls;
        if (!culled || walk_can_be_seen(walk, symbol, &place->matrix)) {
            walk_level level;
            reel_grid grid;
            reel_clip_open(&walk->moment, &parent->clip, instance, &level.clip);
            bool has_grid = walk->moment.index->timelines[symbol->timeline].has_grid;
            level.grid = has_grid && reel_grid_make(&walk->moment, &level.clip, &grid) ? &grid : NULL;
            level.place = place;
            level.at = level.clip.keys;
            walk_keys(walk, &level, UINT32_MAX);
        }
        walk->painter.culls = culled;
    }
}

/* Colour passes down to the shapes, unless there are filters, which it must come after. */
static REEL_POSE_APART void walk_group(walk_state *walk, const walk_level *parent, reel_instance *instance,
                                       walk_place *place) {
    const reel_symbol_index *symbol = &walk->moment.index->symbols[instance->symbol];
    reel_blend blend = (reel_blend)instance->style->blend;
    bool filtered = instance->style->filters.count > 0, cuts = blend == REEL_BLEND_ALPHA || blend == REEL_BLEND_ERASE;
    if (cuts && walk->layers == 0) return;
    if (!filtered && blend == REEL_BLEND_LAYER) {
        bool reshaped = walk->moment.overrides && walk->moment.overrides->swaps;
        if (!(symbol->inner_traits & REEL_TRAIT_BLEND) && !reshaped) {
            walk_content(walk, parent, instance, place);
            return;
        }
    } else if (!filtered && !cuts && symbol->leaf_count == 1 && walk->painter.list && walk->flattens && !parent->grid) {
        reel_paint_leaves(&walk->painter, symbol, &place->matrix, &place->tint, blend);
        return;
    }

    walk_place outside = *place;
    *(filtered ? &place->tint : &outside.tint) = reel_tint_identity();
    if (walk->painter.list) {
        reel_color_transform color;
        reel_tint_store(&color, &outside.tint);
        reel_paint_group(&walk->painter, blend, &color, instance->filters);
    } else {
        reel_entry *entry = walk_entry(walk, REEL_ENTRY_GROUP, &outside, instance->symbol);
        entry->blend = (uint8_t)blend;
        entry->filters = instance->filters;
        walk_send(walk, entry, instance);
    }
    walk->layers += blend == REEL_BLEND_LAYER;
    walk_content(walk, parent, instance, place);
    walk->layers -= blend == REEL_BLEND_LAYER;
    walk_mark(walk, REEL_ENTRY_END, place, instance->symbol);
}

/* Draws the mask's shape, then the keys that it clips. As in Flash, a mask inside another's shape does nothing. */
static REEL_POSE_APART void walk_mask(walk_state *walk, walk_level *level, reel_instance *instance,
                                      const walk_place *place) {
    if (walk->in_mask_shape || walk->masks == REEL_MAX_MASK_NESTING) return;
    walk_place outside = *place;
    outside.watched = level->place->watched;
    walk_mark(walk, REEL_ENTRY_MASK, &outside, instance->symbol);
    walk->in_mask_shape = true;
    walk_content(walk, level, instance, place);
    walk->in_mask_shape = false;
    walk_mark(walk, REEL_ENTRY_MASKED, &outside, instance->symbol);
    walk->masks++;
    walk_keys(walk, level, instance->style->clip_depth);
    walk->masks--;
    walk_mark(walk, REEL_ENTRY_END, &outside, instance->symbol);
}

static REEL_POSE_APART void walk_watch(walk_state *walk, const reel_instance *instance, walk_place *place) {
    reel_watch *watch = walk->watch;
    for (uint32_t i = 0; i < watch->count && i < REEL_MAX_WATCHED; i++) {
        if (!reel_part_means(&walk->moment, &watch->parts[i], instance)) continue;
        if (!(watch->found & 1u << i)) watch->matrices[i] = reel_affine_matrix(&place->matrix);
        watch->found |= 1u << i;
        place->watched |= 1u << i;
    }
}

/* The long way, for any key. */
static REEL_POSE_APART void walk_instance(walk_state *walk, walk_level *level, uint32_t key_index) {
    reel_instance instance;
    reel_instance_read(&walk->moment, &level->clip, key_index, &instance);
    walk_place place;
    place.matrix = reel_affine_multiply(&level->place->matrix, instance.matrix);
    place.tint = reel_tint_multiply(&level->place->tint, instance.color);
    if (walk->painter.list) {
        place.name = place.instance = place.watched = 0;
    } else {
        walk_identify(walk, level->place, key_index, &place);
        if (walk->watch) walk_watch(walk, &instance, &place);
    }
    /* A mask works by its area, which the artist's `visible` and colours do not change. */
    const reel_style *style = instance.style;
    if (instance.hidden_by_rule) return;
    if (style->clip_depth) {
        walk_mask(walk, level, &instance, &place);
    } else if (walk->in_mask_shape) {
        walk_content(walk, level, &instance, &place);
    } else if (instance.hidden || (walk->painter.list && reel_tint_is_clear(&place.tint))) {
        return;
    } else if (style->blend != REEL_BLEND_NORMAL || style->filters.count > 0) {
        walk_group(walk, level, &instance, &place);
    } else {
        walk_content(walk, level, &instance, &place);
    }
}

/* Most keys show a symbol that never changes, with no more than a matrix and a colour; those take the short way. */
REEL_POSE_INLINE void walk_keys_as(walk_state *walk, walk_level *level, uint32_t last_depth, bool paints) {
    const reel_pose_index *index = walk->moment.index;
    const reel_key *keys = walk->moment.data->keys.items;
    const reel_style *styles = walk->moment.data->styles.items;
    const walk_place *parent = level->place;
    bool special = level->grid || walk->in_mask_shape || (walk->moment.drops_root && !level->clip.owner);
    uint32_t long_way = special ? REEL_TRAIT_ANY : walk->long_way;
    uint32_t frame = level->clip.position.frame, next_frame = level->clip.next_frame;
    const uint32_t *at = level->at, *end = level->clip.keys_end;
    while (at < end && (last_depth == UINT32_MAX || reel_key_depth(&walk->moment, *at) <= last_depth)) {
        uint32_t key_index = *at++;
        const reel_key *key = &keys[key_index];
        const reel_symbol_index *symbol = &index->symbols[key->symbol];
        if (!paints) walk->work += 1 + symbol->leaf_count;
        if (frame - key->start >= key->duration) continue;
        if ((index->style_traits[key->style] | symbol->traits) & long_way || next_frame - key->start >= key->duration) {
            level->at = at;
            walk_instance(walk, level, key_index);
            at = level->at;
            continue;
        }
        walk_place place;
        place.matrix = reel_affine_multiply(&parent->matrix, &key->matrix);
        place.tint = reel_tint_multiply(&parent->tint, &styles[key->style].color);
        if (!paints) {
            walk_identify(walk, parent, key_index, &place);
            walk_leaves(walk, symbol, &place);
        } else if (!reel_tint_is_clear(&place.tint)) {
            reel_paint_leaves(&walk->painter, symbol, &place.matrix, &place.tint, REEL_BLEND_NORMAL);
        }
    }
    level->at = at;
}

static void walk_keys(walk_state *walk, walk_level *level, uint32_t last_depth) {
    if (walk->painter.list) {
        walk_keys_as(walk, level, last_depth, true);
    } else {
        walk_keys_as(walk, level, last_depth, false);
    }
}

/* `walk` has its painter, entries, reader and watch. */
static void walk_pose(walk_state *walk, const reel_pose *pose, const reel_matrix *base) {
    walk_level root;
    walk->masks = walk->layers = 0;
    walk->in_mask_shape = walk->failed = false;
    if (!reel_moment_begin(&walk->moment, pose, &root.clip)) return;

    const reel_moment *moment = &walk->moment;
    bool by_name = moment->rule_count > 0 || walk->watch;
    walk->flattens = !(moment->overrides && moment->overrides->by_depth);
    if (walk->reader && walk->reader->wants_instances) walk->flattens = false;
    for (uint32_t i = 0; walk->watch && i < walk->watch->count; i++) {
        if (reel_part_ends_in_depth(&walk->watch->parts[i])) walk->flattens = false;
    }
    walk->long_way = REEL_TRAIT_HIDDEN | REEL_TRAIT_MASK | REEL_TRAIT_BLEND | REEL_TRAIT_FILTERS | REEL_TRAIT_LIVE |
                     (by_name ? REEL_TRAIT_NAMED : 0) | (walk->flattens ? 0 : REEL_TRAIT_ANY);
    /* Between two keys a turning part can leave the box around both. */
    walk->trusts_index =
        moment->fraction == 0 && !(moment->overrides && (moment->overrides->swaps || moment->overrides->moves));

    reel_affine outer = reel_affine_from(base);
    reel_matrix shift = reel_matrix_at(-moment->origin.x, -moment->origin.y, 1);
    walk_place place = {.matrix = reel_affine_multiply(&outer, &shift), .tint = reel_tint_identity()};
    root.place = &place;
    root.grid = NULL;
    root.at = root.clip.keys;
    const reel_symbol_index *content = &moment->index->timelines[root.clip.timeline].content;
    if (walk->painter.culls && !moment->drops_root && !walk_can_be_seen(walk, content, &place.matrix)) return;
    walk_keys(walk, &root, UINT32_MAX);
}

bool reel_pose_draw(const reel_pose *pose, float alpha, reel_draw_list *list) {
    if (!(alpha > 0)) return !list->failed;
    walk_state walk;
    reel_matrix to_target = reel_painter_begin(&walk.painter, pose->movie, pose->transform, list);
    walk.entries = NULL;
    walk.reader = NULL;
    walk.watch = NULL;
    if (alpha < 1) {
        reel_draw_begin_mix(list);
        reel_draw_branch(list, alpha);
    }
    walk_pose(&walk, pose, &to_target);
    if (alpha < 1) reel_draw_end_or_undo(list);
    return !list->failed;
}

bool reel_pose_sample(const reel_pose *pose, reel_watch *watch, reel_entries *entries,
                      const reel_allocator *allocator) {
    walk_state walk = {.entries = entries, .allocator = allocator, .watch = watch && watch->count ? watch : NULL};
    reel_matrix identity = reel_matrix_identity();
    uint32_t count = entries->count;
    if (watch) watch->found = 0;
    walk_pose(&walk, pose, &identity);
    if (walk.failed) entries->count = count;
    return !walk.failed;
}

uint64_t reel_pose_read(const reel_pose *pose, reel_watch *watch, const reel_entry_reader *reader) {
    walk_state walk = {.reader = reader, .watch = watch};
    reel_matrix identity = reel_matrix_identity();
    if (watch) watch->found = 0;
    walk_pose(&walk, pose, &identity);
    return walk.work + 1;
}
