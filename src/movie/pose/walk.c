/* The walk from a pose to its shapes, masks and groups in drawing order. It paints them, or reads them as entries. */
#include "movie/pose/walk.h"

#include "movie/pose/nine_slice.h"
#include "movie/pose/tape.h"

/* Pixels that a filter's rounding can add to its margin. */
enum { WALK_FILTER_SLACK = 16 };

/* What an instance passes down to those inside it. */
typedef struct walk_place {
    reel_affine matrix;
    reel_tint tint;
} walk_place;

typedef struct walk_state {
    reel_moment moment;
    reel_painter painter;
    reel_entry_reader *read;  /* If not NULL, the painter is not used. */
    reel_key_chooser *choose; /* If not NULL, it picks among the keys of `chosen_from`. */
    const struct walk_level *chosen_from;
    void *user;
    uint64_t keys_read;
    uint32_t long_way; /* The traits of the keys that need an instance of their own. */
    uint32_t masks, layers;
    bool trusts_index, in_mask_shape;
} walk_state;

/* A clip that is being walked. */
typedef struct walk_level {
    reel_clip clip;
    const walk_place *place;
    const reel_grid *grid; /* If its shapes are sliced. */
    const uint32_t *at;    /* The next of its keys. */
} walk_level;

static void walk_keys(walk_state *walk, walk_level *level, uint32_t last_depth);

static REEL_POSE_APART void walk_read(const walk_state *walk, reel_entry_type type, const reel_instance *instance,
                                      const walk_place *place, const reel_rect *crop) {
    reel_entry entry = {.matrix = reel_affine_matrix(&place->matrix),
                        .type = (uint8_t)type,
                        .blend = instance->style->blend,
                        .ratio = instance->style->ratio,
                        .symbol = instance->symbol};
    reel_tint_store(&entry.color, &place->tint);
    if (crop) entry.crop = *crop;
    if (type == REEL_ENTRY_GROUP) entry.filters = instance->filters;
    walk->read(walk->user, &walk->moment, &entry, instance);
}

/* Any type but a shape or a group. */
static inline void walk_mark(const walk_state *walk, reel_entry_type type, const reel_instance *instance,
                             const walk_place *place) {
    if (walk->read) {
        walk_read(walk, type, instance, place, NULL);
    } else if (type == REEL_ENTRY_MASK) {
        reel_draw_begin_mask_shape(walk->painter.list);
    } else if (type == REEL_ENTRY_MASKED) {
        reel_draw_begin_masked(walk->painter.list);
    } else {
        reel_draw_end_or_undo(walk->painter.list);
    }
}

static void walk_shape(const walk_state *walk, const reel_instance *instance, const walk_place *place,
                       const reel_rect *crop) {
    if (walk->read) {
        walk_read(walk, REEL_ENTRY_SHAPE, instance, place, crop);
    } else {
        reel_paint_shape(&walk->painter, instance->symbol, instance->style->ratio, &place->matrix, &place->tint, crop);
    }
}

static REEL_POSE_APART void walk_sliced_shape(const walk_state *walk, const walk_level *parent,
                                              const reel_instance *instance, const reel_tint *tint) {
    reel_grid_piece pieces[9];
    const reel_symbol_index *shape = &walk->moment.index->symbols[instance->symbol];
    uint32_t count = reel_grid_cut(parent->grid, shape, instance->matrix, pieces);
    for (uint32_t i = 0; i < count; i++) {
        walk_place place = {reel_affine_multiply(&parent->place->matrix, &pieces[i].matrix), *tint};
        walk_shape(walk, instance, &place, &pieces[i].crop);
    }
}

/* Tells whether any of a symbol can be in view, and turns culling off if all of it is. */
static inline bool walk_can_be_seen(walk_state *walk, const reel_symbol_index *symbol, const reel_affine *matrix) {
    reel_painter *painter = &walk->painter;
    reel_wide box = reel_affine_box(matrix, reel_wide_load(symbol->rect));
    reel_wide view = reel_wide_load(painter->list->scope.view);
    painter->culls = reel_wide_any_less(box, view);
    if (walk->moment.fraction > 0) box = reel_affine_box(matrix, REEL_WIDE(0, 0, symbol->radius, symbol->radius));
    if (symbol->margin > 0) {
        float across = symbol->margin * painter->filter_scale.x + WALK_FILTER_SLACK;
        float down = symbol->margin * painter->filter_scale.y + WALK_FILTER_SLACK;
        box = reel_wide_sub(box, REEL_WIDE(across, down, across, down));
    }
    return !walk->trusts_index || !reel_wide_boxes_apart(box, view);
}

/* Whether the leaves of an instance's symbol may stand in for what is inside it. */
static inline bool walk_is_still(const walk_state *walk, const reel_instance *instance) {
    if (walk->long_way & REEL_TRAIT_ANY || instance->frame != REEL_NONE) return false;
    return !(walk->moment.index->symbols[instance->symbol].still_traits & walk->long_way);
}

static inline bool walk_tape_holds(const walk_state *walk, const reel_tape *tape, const walk_place *place) {
    return tape->period > 0 && !(tape->traits & walk->long_way) && walk->moment.fraction == 0 && !walk->painter.culls &&
           walk->layers == 0 && !walk->in_mask_shape && reel_tint_is_identity(&place->tint);
}

static void walk_tape(walk_state *walk, walk_level *level, const reel_tape *tape) {
    const reel_tape_step *step, *end;
    reel_tape_steps(walk->moment.index->tapes, tape, level->clip.position.age, &step, &end);
    for (; (step = reel_tape_play(&walk->painter, step, end, &level->place->matrix)) < end; step++) {
        level->at = &step->first;
        level->clip.keys_end = level->at + 1;
        walk_keys(walk, level, UINT32_MAX);
    }
}

static void walk_content(walk_state *walk, const walk_level *parent, reel_instance *instance, const walk_place *place) {
    const reel_symbol_index *symbol = &walk->moment.index->symbols[instance->symbol];
    if (symbol->timeline == REEL_NONE && parent->grid) {
        walk_sliced_shape(walk, parent, instance, &place->tint);
    } else if (walk_is_still(walk, instance) && !walk->in_mask_shape) {
        reel_paint_leaves(&walk->painter, symbol, &place->matrix, &place->tint, REEL_BLEND_NORMAL);
    } else if (symbol->timeline == REEL_NONE) {
        walk_shape(walk, instance, place, NULL);
    } else {
        bool culled = walk->painter.culls;
        if (!culled || walk_can_be_seen(walk, symbol, &place->matrix)) {
            walk_level level;
            reel_grid grid;
            bool held = instance->frame != REEL_NONE;
            reel_clip_open(&walk->moment, &parent->clip, instance, &level.clip);
            const reel_timeline_index *timeline = &walk->moment.index->timelines[symbol->timeline];
            level.grid = timeline->has_grid && reel_grid_make(&walk->moment, &level.clip, &grid) ? &grid : NULL;
            level.place = place;
            level.at = level.clip.keys;
            if (!held && walk_tape_holds(walk, &timeline->tape, place)) {
                walk_tape(walk, &level, &timeline->tape);
            } else {
                walk_keys(walk, &level, UINT32_MAX);
            }
        }
        walk->painter.culls = culled;
    }
}

/* Tiles count as one, since they do not overlap. */
static bool walk_is_one_quad(const walk_state *walk, const reel_instance *instance, const reel_tint *tint) {
    const reel_symbol_index *symbol = &walk->moment.index->symbols[instance->symbol];
    if (symbol->still_count != 1 || !walk_is_still(walk, instance)) return false;
    const reel_leaf *leaf = &walk->moment.index->leaves.items[symbol->first_leaf];
    reel_tint own = reel_tint_multiply(tint, &leaf->color);
    return !leaf->has_underlay || !reel_tint_is_faded(&own);
}

/* Colour passes down to the shapes, unless there are filters, which it must come after. */
static REEL_POSE_APART void walk_group(walk_state *walk, const walk_level *parent, reel_instance *instance,
                                       walk_place *place) {
    const reel_symbol_index *symbol = &walk->moment.index->symbols[instance->symbol];
    reel_blend blend = (reel_blend)instance->style->blend;
    bool filtered = instance->style->filters.count > 0, cuts = blend == REEL_BLEND_ALPHA || blend == REEL_BLEND_ERASE;
    if (cuts && walk->layers == 0) return;
    if (!filtered && blend == REEL_BLEND_LAYER) {
        bool swaps = walk->moment.overrides && walk->moment.overrides->swaps;
        if (!(symbol->inner_traits & REEL_TRAIT_BLEND) && !swaps) {
            walk_content(walk, parent, instance, place);
            return;
        }
    } else if (!filtered && !cuts && !parent->grid && walk_is_one_quad(walk, instance, &place->tint)) {
        reel_paint_leaves(&walk->painter, symbol, &place->matrix, &place->tint, blend);
        return;
    }

    walk_place outside = *place;
    *(filtered ? &place->tint : &outside.tint) = reel_tint_identity();
    if (walk->read) {
        walk_read(walk, REEL_ENTRY_GROUP, instance, &outside, NULL);
    } else {
        reel_color_transform color;
        reel_tint_store(&color, &outside.tint);
        reel_paint_group(&walk->painter, blend, &color, instance->filters);
    }
    walk->layers += blend == REEL_BLEND_LAYER;
    walk_content(walk, parent, instance, place);
    walk->layers -= blend == REEL_BLEND_LAYER;
    walk_mark(walk, REEL_ENTRY_END, instance, place);
}

/* Draws the mask's shape, then the keys that it clips. As in Flash, a mask inside another's shape does nothing. */
static REEL_POSE_APART void walk_mask(walk_state *walk, walk_level *level, reel_instance *instance,
                                      const walk_place *place) {
    if (walk->in_mask_shape || walk->masks == REEL_MAX_MASK_NESTING) return;
    if (reel_instance_is_vacant(&walk->moment, &level->clip, instance)) return;
    walk_mark(walk, REEL_ENTRY_MASK, instance, place);
    walk->in_mask_shape = true;
    walk_content(walk, level, instance, place);
    walk->in_mask_shape = false;
    walk_mark(walk, REEL_ENTRY_MASKED, instance, place);
    walk->masks++;
    walk_keys(walk, level, instance->style->clip_depth);
    walk->masks--;
    walk_mark(walk, REEL_ENTRY_END, instance, place);
}

/* The long way, for any key. */
static REEL_POSE_APART void walk_instance(walk_state *walk, walk_level *level, uint32_t key_index) {
    if (level == walk->chosen_from && !walk->choose(walk->user, key_index)) return;
    reel_instance instance;
    reel_instance_read(&walk->moment, &level->clip, key_index, &instance);
    if (instance.hidden_by_rule) return;
    walk_place place = {reel_affine_multiply(&level->place->matrix, instance.matrix),
                        reel_tint_multiply(&level->place->tint, instance.color)};
    /* A mask works by its area, which the artist's `visible` and colours do not change. */
    const reel_style *style = instance.style;
    if (style->clip_depth) {
        walk_mask(walk, level, &instance, &place);
    } else if (!walk->in_mask_shape && (instance.hidden || (reel_tint_is_clear(&place.tint) && !walk->read))) {
        return;
    } else if (!walk->in_mask_shape && (style->blend != REEL_BLEND_NORMAL || style->filters.count > 0)) {
        walk_group(walk, level, &instance, &place);
    } else {
        walk_content(walk, level, &instance, &place);
    }
}

static void walk_plain_clip(walk_state *walk, const walk_level *parent, uint32_t key_index, const walk_place *place);

/* Most keys have no more than a matrix and a colour. Those take the short way, without being read as instances. */
REEL_POSE_INLINE void walk_keys_until(walk_state *walk, walk_level *level, uint32_t last_depth, uint32_t long_way) {
    const reel_pose_index *index = walk->moment.index;
    const reel_movie_data *data = walk->moment.data;
    const uint32_t *at = level->at;
    while (at < level->clip.keys_end &&
           (last_depth == UINT32_MAX || reel_key_depth(&walk->moment, *at) <= last_depth)) {
        uint32_t key_index = *at++;
        const reel_key *key = &data->keys.items[key_index];
        if (REEL_POSE_RARELY(!reel_clip_shows(&level->clip, key))) continue;
        const reel_symbol_index *symbol = &index->symbols[key->symbol];
        uint32_t reasons = (index->style_traits[key->style] & long_way) | (symbol->traits & REEL_TRAIT_ODD);
        if (REEL_POSE_RARELY(long_way & REEL_TRAIT_ANY || reasons)) {
            level->at = at;
            walk_instance(walk, level, key_index);
            at = level->at;
            continue;
        }
        const reel_matrix *own_matrix = &key->matrix;
        const reel_color_transform *own_color = &data->styles.items[key->style].color;
        reel_instance moving;
        if (REEL_POSE_RARELY(level->clip.next_frame - key->start >= key->duration)) {
            moving.key = key_index;
            moving.matrix = own_matrix;
            moving.color = own_color;
            reel_instance_smooth(&walk->moment, &level->clip, &moving);
            own_matrix = moving.matrix;
            own_color = moving.color;
        }
        reel_affine matrix = reel_affine_multiply(&level->place->matrix, own_matrix);
        reel_tint tint = reel_tint_multiply(&level->place->tint, own_color);
        if (reel_tint_is_clear(&tint)) continue;
        if (symbol->still_traits & long_way) {
            walk_plain_clip(walk, level, key_index, &(walk_place){matrix, tint});
        } else {
            reel_paint_leaves(&walk->painter, symbol, &matrix, &tint, REEL_BLEND_NORMAL);
        }
    }
    level->at = at;
}

static void walk_keys(walk_state *walk, walk_level *level, uint32_t last_depth) {
    bool special = level->grid || walk->in_mask_shape || (walk->moment.drops_root && !level->clip.owner);
    if (last_depth == UINT32_MAX) walk->keys_read += (uint64_t)(level->clip.keys_end - level->at);
    walk_keys_until(walk, level, last_depth, special ? REEL_TRAIT_ANY : walk->long_way);
}

static void walk_plain_clip(walk_state *walk, const walk_level *parent, uint32_t key_index, const walk_place *place) {
    const reel_key *key = &walk->moment.data->keys.items[key_index];
    bool culled = walk->painter.culls;
    if (!culled || walk_can_be_seen(walk, &walk->moment.index->symbols[key->symbol], &place->matrix)) {
        /* Just what its clip needs, and the paths of the instances inside it. */
        reel_instance instance;
        instance.parent = parent->clip.owner;
        instance.style = &walk->moment.data->styles.items[key->style];
        instance.key = key_index;
        instance.symbol = key->symbol;
        instance.frame = REEL_NONE;
        instance.swapped_by = NULL;
        walk_level level;
        reel_clip_open(&walk->moment, &parent->clip, &instance, &level.clip);
        level.grid = NULL;
        level.place = place;
        level.at = level.clip.keys;
        const reel_tape *tape = &walk->moment.index->timelines[level.clip.timeline].tape;
        if (walk_tape_holds(walk, tape, place)) {
            walk_tape(walk, &level, tape);
        } else {
            walk_keys_until(walk, &level, UINT32_MAX, walk->long_way);
        }
    }
    walk->painter.culls = culled;
}

/* `walk` has its painter or its reader. */
static void walk_pose(walk_state *walk, const reel_pose *pose, const reel_matrix *base) {
    walk_level root;
    walk->keys_read = 1;
    if (!reel_moment_begin(&walk->moment, pose, &root.clip)) return;
    const reel_moment *moment = &walk->moment;
    const reel_overrides *overrides = moment->overrides;
    walk->masks = walk->layers = 0;
    walk->in_mask_shape = false;
    walk->long_way = REEL_TRAIT_HIDDEN | REEL_TRAIT_MASK | REEL_TRAIT_BLEND | REEL_TRAIT_FILTERS | REEL_TRAIT_LIVE;
    if (walk->read) walk->long_way |= REEL_TRAIT_ANY;
    if (overrides) walk->long_way |= overrides->traits;
    if (!moment->scripts || (overrides && overrides->skin_frames)) walk->long_way |= REEL_TRAIT_DIRECTED;
    walk->trusts_index = !(overrides && (overrides->swaps || overrides->moves));

    reel_affine outer = reel_affine_from(base);
    reel_matrix shift = reel_matrix_at(-moment->origin.x, -moment->origin.y, 1);
    walk_place place = {reel_affine_multiply(&outer, &shift), reel_tint_identity()};
    root.place = &place;
    root.grid = NULL;
    root.at = root.clip.keys;
    const reel_symbol_index *content = &moment->index->timelines[root.clip.timeline].content;
    if (walk->painter.culls && !moment->drops_root && !walk_can_be_seen(walk, content, &place.matrix)) return;
    const reel_tape *tape = &moment->index->animations[pose->animation].tape;
    if (!moment->drops_root && walk_tape_holds(walk, tape, &place)) {
        walk_tape(walk, &root, tape);
    } else {
        walk_keys(walk, &root, UINT32_MAX);
    }
}

bool reel_pose_draw(const reel_pose *pose, float alpha, reel_draw_list *list) {
    if (!(alpha > 0)) return !list->failed;
    walk_state walk;
    walk.read = NULL;
    walk.chosen_from = NULL;
    reel_matrix to_target = reel_painter_begin(&walk.painter, pose->movie, pose->transform, list);
    if (alpha < 1) {
        reel_draw_begin_mix(list);
        reel_draw_branch(list, alpha);
    }
    walk_pose(&walk, pose, &to_target);
    if (alpha < 1) reel_draw_end_or_undo(list);
    return !list->failed;
}

uint64_t reel_pose_read(const reel_pose *pose, reel_entry_reader *read, void *user) {
    walk_state walk = {.read = read, .user = user};
    reel_matrix identity = reel_matrix_identity();
    walk_pose(&walk, pose, &identity);
    return walk.keys_read;
}

uint64_t reel_clip_read(const reel_moment *moment, const reel_clip *clip, reel_key_chooser *choose,
                        reel_entry_reader *read, void *user) {
    reel_matrix identity = reel_matrix_identity();
    walk_place place = {reel_affine_from(&identity), reel_tint_identity()};
    walk_level level = {.clip = *clip, .place = &place, .at = clip->keys};
    walk_state walk = {.moment = *moment, .read = read, .choose = choose, .chosen_from = &level, .user = user};
    walk.long_way = REEL_TRAIT_ANY;
    walk_keys(&walk, &level, UINT32_MAX);
    return walk.keys_read + 1;
}
