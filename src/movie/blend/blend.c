/* Finding, mending and running the plan for a blend. */
#include "draw/draw_list.h"
#include "movie/blend/plan.h"

reel_blend_work *reel_blend_work_create(const reel_allocator *allocator) {
    reel_blend_work *work = reel_allocate(allocator, 1, sizeof *work);
    if (work) work->allocator = *allocator;
    return work;
}

void reel_blend_work_destroy(reel_blend_work *work) {
    if (!work) return;
    reel_allocator allocator = work->allocator;
    void *blocks[] = {
        work->nodes.items,         work->trees.items,        work->places.items,         work->weights.items,
        work->entries.items,       work->leaves.items,       work->items.items,          work->bonds.items,
        work->strokes.items,       work->merged.items,       work->runs.items,           work->item_of.items,
        work->bond_of_old.items,   work->joint_of_old.items, work->waiting.items,        work->round.items,
        work->by_name.heads.items, work->by_name.next.items, work->by_image.heads.items, work->by_image.next.items};
    for (size_t i = 0; i < REEL_COUNT(blocks); i++) reel_free(&allocator, blocks[i]);
    reel_free(&allocator, work);
}

void reel_blend_memory_prefetch(reel_blend_memory *memory) {
    if (memory->last_run.size == 0) return;
    reel_prefetch(memory->plans.items, sizeof *memory->plans.items);
    reel_prefetch(memory->last_run.data, memory->last_run.size);
    memory->last_run = (reel_bytes){0};
}

void reel_blend_memory_free(reel_blend_memory *memory, const reel_allocator *allocator) {
    for (uint32_t i = 0; i < memory->plans.count; i++) reel_free(allocator, memory->plans.items[i].inputs);
    REEL_ARRAY_FREE(allocator, &memory->plans);
}

static reel_pose blend_pose(const reel_blend_desc *blend, uint32_t index, bool at_first_time) {
    const reel_blend_input *input = &blend->inputs[index];
    reel_pose pose = blend->pose;
    pose.animation = input->animation;
    pose.time = at_first_time ? input->first_time : input->time;
    pose.once = input->once;
    return pose;
}

static bool blend_sample(const reel_blend_desc *blend, bool at_first_times, const reel_part *sought) {
    reel_blend_work *work = blend->work;
    reel_tree_desc desc = {blend->parts, blend->part_count, sought, reel_blend_has_added(blend)};
    work->nodes.count = 0;
    if (!REEL_PLAN_RESIZE(&work->allocator, &work->trees, blend->input_count)) return false;
    for (uint32_t i = 0; i < blend->input_count; i++) {
        reel_pose pose = blend_pose(blend, i, at_first_times);
        if (!reel_shelf_sample(blend->shelf, &pose, &desc, &work->nodes, &work->allocator, &work->trees.items[i]))
            return false;
    }
    return true;
}

/* How many of the blend's inputs the plan has. Both list them in the same order. */
static uint32_t blend_shared_inputs(const reel_blend_desc *blend, const reel_blend_plan *plan) {
    uint32_t shared = 0, next = 0;
    for (uint32_t i = 0; i < blend->input_count; i++) {
        for (uint32_t known = next; known < plan->input_count; known++) {
            const reel_plan_input *input = &plan->inputs[known];
            if (input->id != blend->inputs[i].id || input->role != blend->inputs[i].role) continue;
            shared++;
            next = known + 1;
            break;
        }
    }
    return shared;
}

/* The plan for these inputs, and the one that knows most of their pairs; either may be missing. */
typedef struct blend_plans {
    reel_blend_plan *own;
    const reel_blend_plan *old;
    bool knows_all;
} blend_plans;

static blend_plans blend_find_plans(const reel_blend_desc *blend) {
    blend_plans found = {0};
    uint32_t most = 1;
    for (uint32_t i = 0; i < blend->memory->plans.count; i++) {
        reel_blend_plan *plan = &blend->memory->plans.items[i];
        uint32_t shared = blend_shared_inputs(blend, plan);
        if (shared == blend->input_count && shared == plan->input_count) return (blend_plans){plan, plan, true};
        if (!plan->drawn || shared < most || (shared == most && (!found.old || plan->frame < found.old->frame)))
            continue;
        found = (blend_plans){NULL, plan, shared == blend->input_count};
        most = shared;
    }
    return found;
}

/* Gives `plans` an own one, which no blend of this picture or the last has needed. */
static bool blend_take_spare_plan(const reel_blend_desc *blend, blend_plans *plans) {
    reel_blend_memory *memory = blend->memory;
    for (uint32_t i = 0; i < memory->plans.count && !plans->own; i++) {
        if (memory->plans.items[i].frame + 1 < memory->frame) plans->own = &memory->plans.items[i];
    }
    if (!plans->own) {
        size_t old = plans->old ? (size_t)(plans->old - memory->plans.items) : 0;
        if (!REEL_PUSH(blend->allocator, &memory->plans, (reel_blend_plan){0})) return false;
        plans->own = &memory->plans.items[memory->plans.count - 1];
        if (plans->old) plans->old = &memory->plans.items[old];
    }
    plans->own->drawn = false;
    return true;
}

/* Makes `plan` from the trees that were sampled last. `old` may be NULL, or `plan` itself. */
static bool blend_make_plan(const reel_blend_desc *blend, const reel_blend_plan *old, reel_blend_plan *plan) {
    bool ok = reel_plan_list_items(blend, old) && reel_plan_pair(blend, old, true);
    if (ok && !reel_plan_number_joints(blend)) {
        /* Clips that hold each other in turn cannot carry each other. Their art still pairs. */
        ok = reel_plan_pair(blend, old, false) && reel_plan_number_joints(blend);
    }
    plan->input_count = 0;
    plan->frame = blend->memory->frame;
    return ok && reel_plan_merge(blend) && reel_plan_write(blend, plan);
}

/* Filters and morphs that were drawn as one may have been tweened apart. */
static bool blend_uses_look_alike(const reel_blend_desc *blend, const reel_blend_plan *plan) {
    const reel_node *nodes = blend->work->nodes.items;
    for (const reel_plan_step *step = plan->steps; step != plan->steps + plan->step_count; step++) {
        if (step->type != REEL_NODE_GROUP && step->art != REEL_PLAN_SHAPE) continue;
        const reel_plan_use *uses = &plan->uses[step->first_use];
        for (uint32_t i = 1; i < step->use_count; i++) {
            if (reel_node_look(blend->pose.movie, &nodes[uses[i].node]) !=
                reel_node_look(blend->pose.movie, &nodes[uses[0].node]))
                return false;
        }
    }
    return true;
}

static bool blend_plan_fits(const reel_blend_desc *blend, const reel_blend_plan *plan) {
    for (uint32_t i = 0; i < blend->input_count; i++) {
        const reel_tree *tree = &blend->work->trees.items[i];
        if (plan->inputs[i].shape != tree->shape || plan->inputs[i].end != tree->end) return false;
    }
    /* A page that was taken out of its clip may have been turned. */
    const reel_symbol_index *symbols = blend->pose.movie->index->symbols;
    for (const reel_plan_leaf *row = plan->leaves; row != plan->leaves + plan->leaf_count; row++) {
        uint32_t art = blend->work->nodes.items[row->node].art;
        if (art == REEL_NONE || row->leaf - symbols[art].first_leaf >= symbols[art].still_count) return false;
    }
    return blend_uses_look_alike(blend, plan);
}

static reel_blend_plan *blend_put_first(reel_blend_memory *memory, reel_blend_plan *plan) {
    reel_blend_plan *first = memory->plans.items;
    if (plan != first) {
        reel_blend_plan displaced = *first;
        *first = *plan;
        *plan = displaced;
    }
    const char *start = (const char *)first->inputs, *end = (const char *)(first->uses + first->use_count);
    memory->last_run = (reel_bytes){start, (size_t)(end - start)};
    return first;
}

/* Samples the inputs and places every joint. */
static reel_blend_plan *blend_prepare(const reel_blend_desc *blend, const reel_part *sought) {
    blend_plans plans = blend_find_plans(blend);
    if (!plans.own) {
        if (!blend_take_spare_plan(blend, &plans) || !blend_sample(blend, !plans.knows_all, NULL) ||
            !blend_make_plan(blend, plans.old, plans.own)) {
            return NULL;
        }
    }
    reel_blend_plan *plan = plans.own;
    plan->frame = blend->memory->frame;
    plan->drawn = true;
    if (!blend_sample(blend, false, sought)) return NULL;
    bool ready = blend_plan_fits(blend, plan) ? reel_plan_add_leaves(blend, plan->leaves, plan->leaf_count)
                                              : blend_make_plan(blend, plan, plan);
    return ready && reel_plan_place(blend, plan) ? blend_put_first(blend->memory, plan) : NULL;
}

/* One whole pose needs no plan. */
static bool blend_is_one_pose(const reel_blend_desc *blend) {
    return blend->input_count == 1 && !blend->inputs->masked;
}

bool reel_blend_draw(const reel_blend_desc *blend, reel_draw_list *list) {
    if (blend_is_one_pose(blend)) {
        reel_pose pose = blend_pose(blend, 0, false);
        return reel_pose_draw(&pose, 1, list);
    }
    const reel_blend_plan *plan = blend_prepare(blend, NULL);
    if (plan) reel_plan_paint(blend, plan, list);
    return plan && !list->failed;
}

bool reel_blend_bounds(const reel_blend_desc *blend, reel_rect *bounds) {
    if (blend_is_one_pose(blend)) {
        reel_pose pose = blend_pose(blend, 0, false);
        *bounds = reel_pose_bounds(&pose);
        return true;
    }
    const reel_blend_plan *plan = blend_prepare(blend, NULL);
    return plan && reel_plan_bounds(blend, plan, bounds);
}

bool reel_blend_find(const reel_blend_desc *blend, const reel_part *part, reel_matrix *matrix, bool *found) {
    if (blend_is_one_pose(blend)) {
        reel_pose pose = blend_pose(blend, 0, false);
        reel_part_info info;
        *found = reel_pose_find(&pose, *part, &info);
        if (*found) *matrix = info.matrix;
        return true;
    }
    const reel_blend_plan *plan = blend_prepare(blend, part);
    if (!plan) return false;
    float heaviest = 0;
    for (uint32_t i = 1; i < plan->joint_count; i++) {
        const reel_plan_joint *joint = &plan->joints[i];
        for (uint32_t at = joint->first_side; at < joint->first_side + joint->side_count; at++) {
            const reel_plan_side *side = &plan->sides[at];
            if (side->node != blend->work->trees.items[side->input].found) continue;
            float weight = reel_plan_weights(blend, joint->parts)[side->input];
            if (blend->inputs[side->input].role != REEL_INPUT_SHOWN || weight <= heaviest) continue;
            heaviest = weight;
            *matrix = blend->work->places.items[i];
            if (blend->pose.transform) *matrix = reel_matrix_multiply(*blend->pose.transform, *matrix);
            *found = true;
        }
    }
    return true;
}

bool reel_blend_paired_share(const reel_blend_desc *blend, float *share) {
    blend_plans plans = blend_find_plans(blend);
    if (!plans.own && !blend_take_spare_plan(blend, &plans)) return false;
    if (!blend_sample(blend, true, NULL) || !blend_make_plan(blend, plans.old, plans.own)) return false;
    *share = reel_plan_paired_share(blend);
    return true;
}
