/* From bonds and strokes to the compact plan that is kept. */
#include "movie/blend/plan.h"

/* Two trees that are each nested as deep as allowed, and no deeper than a stack can bear. */
enum { JOINTS_MOST_DEPTH = 1024 };
/* A bond's `joint` while its parents are being numbered. */
#define JOINTS_VISITING (REEL_NONE - 1)

/* Lists the bond in `waiting` after all that it hangs from. Returns false if that includes itself. */
static bool joints_visit(reel_blend_work *work, uint32_t index, uint32_t depth) {
    reel_plan_bond *bond = &work->bonds.items[index];
    const reel_plan_item *items = work->items.items;
    if (bond->joint == JOINTS_VISITING || depth == JOINTS_MOST_DEPTH) return false;
    bond->joint = JOINTS_VISITING;
    for (uint32_t i = bond->first_item; i != REEL_NONE; i = items[i].next_side) {
        if (items[i].parent == REEL_NONE) continue;
        uint32_t parent = items[items[i].parent].joint;
        if (work->bonds.items[parent].joint >= JOINTS_VISITING && !joints_visit(work, parent, depth + 1)) return false;
    }
    work->waiting.items[work->waiting.count++] = index;
    bond->joint = work->waiting.count;
    return true;
}

bool reel_plan_number_joints(const reel_blend_desc *blend) {
    reel_blend_work *work = blend->work;
    work->waiting.count = 0;
    for (uint32_t i = 0; i < work->bonds.count; i++) {
        if (work->bonds.items[i].joint == REEL_NONE && !joints_visit(work, i, 0)) return false;
    }
    return true;
}

/* An added side and its subtracted one are next to each other, or neither counts. */
static bool joints_side_counts(const reel_blend_desc *blend, const reel_plan_item *before, const reel_plan_item *item) {
    reel_blend_role role = blend->inputs[item->input].role;
    if (role == REEL_INPUT_SHOWN) return true;
    if (role == REEL_INPUT_SUBTRACTED) return before && before->input + 1 == item->input;
    return item->next_side != REEL_NONE && blend->work->items.items[item->next_side].input == item->input + 1;
}

static void joints_write_joint(const reel_blend_desc *blend, const reel_plan_bond *bond, reel_blend_plan *plan) {
    const reel_blend_work *work = blend->work;
    const reel_plan_item *items = work->items.items, *before = NULL;
    reel_plan_joint *joint = &plan->joints[plan->joint_count++];
    *joint = (reel_plan_joint){plan->side_count, work->nodes.items[items[bond->first_item].node].parts, 0, true, false};
    for (uint32_t i = bond->first_item; i != REEL_NONE; i = items[i].next_side) {
        const reel_plan_item *item = &items[i];
        reel_plan_side *side = &plan->sides[plan->side_count++];
        side->node = item->node;
        side->parent = item->parent == REEL_NONE ? 0 : work->bonds.items[items[item->parent].joint].joint;
        side->identity = work->nodes.items[item->node].identity;
        side->turn = item->turn;
        side->input = item->input;
        side->in_order = item->in_order;
        side->is_art = item->type == REEL_NODE_ART;
        side->counts = joints_side_counts(blend, before, item);
        joint->one_parent &= side->parent == plan->sides[joint->first_side].parent;
        joint->side_count++;
        before = item;
    }
    joint->is_pair = joint->side_count == 2 && blend->inputs[items[bond->last_item].input].role == REEL_INPUT_SHOWN;
}

static void joints_write_step(const reel_blend_desc *blend, const reel_plan_stroke *stroke, reel_blend_plan *plan) {
    const reel_blend_work *work = blend->work;
    const reel_plan_item *items = work->items.items, *item = &items[stroke->first_item];
    const reel_node *node = &work->nodes.items[item->node];
    reel_plan_step *step = &plan->steps[plan->step_count++];
    *step = (reel_plan_step){.symbol = node->symbol,
                             .parts = node->parts,
                             .first_use = plan->use_count,
                             .type = item->type,
                             .blend = node->blend};
    if (item->type == REEL_NODE_ART) {
        step->joint = work->bonds.items[item->joint].joint;
        step->art = node->art == REEL_NONE     ? REEL_PLAN_SHAPE
                    : reel_node_has_page(node) ? REEL_PLAN_PAGES
                                               : REEL_PLAN_LEAVES;
    }
    for (uint32_t i = stroke->first_item; i != REEL_NONE; i = items[i].next_use) {
        plan->uses[plan->use_count++] = (reel_plan_use){items[i].node, items[i].input};
        step->use_count++;
    }
}

static void joints_write_steps(const reel_blend_desc *blend, reel_blend_plan *plan) {
    const reel_blend_work *work = blend->work;
    /* Until its END, an open scope's `end` is the scope around it. */
    uint32_t open = REEL_NONE;
    for (uint32_t i = 0; i < work->strokes.count; i++) {
        reel_node_type type = (reel_node_type)work->items.items[work->strokes.items[i].first_item].type;
        if (type == REEL_NODE_CLIP) continue;
        joints_write_step(blend, &work->strokes.items[i], plan);
        if (type == REEL_NODE_GROUP || type == REEL_NODE_MASK) {
            plan->steps[plan->step_count - 1].end = open;
            open = plan->step_count - 1;
        } else if (type == REEL_NODE_END) {
            reel_plan_step *scope = &plan->steps[open];
            open = scope->end;
            scope->end = plan->step_count;
        }
    }
}

/* Empties the plan, and lays its arrays out for what the work holds. */
static bool joints_make_room(const reel_blend_desc *blend, reel_blend_plan *plan) {
    const reel_blend_work *work = blend->work;
    uint64_t size =
        (uint64_t)blend->input_count * sizeof *plan->inputs + (uint64_t)work->leaves.count * sizeof *plan->leaves +
        (work->bonds.count + 1ull) * sizeof *plan->joints + (uint64_t)work->strokes.count * sizeof *plan->steps +
        (uint64_t)work->items.count * (sizeof *plan->sides + sizeof *plan->uses);
    if (size > SIZE_MAX / 2) return false;
    reel_blend_memory *memory = blend->memory;
    if (size > memory->plan_size) memory->plan_size = (size_t)(size + size / 2);
    if (plan->capacity < memory->plan_size) {
        reel_free(blend->allocator, plan->inputs);
        plan->inputs = reel_allocate(blend->allocator, memory->plan_size, 1);
        plan->capacity = plan->inputs ? memory->plan_size : 0;
        if (!plan->inputs) return false;
    }
    plan->leaves = (void *)(plan->inputs + blend->input_count);
    plan->joints = (void *)(plan->leaves + work->leaves.count);
    plan->sides = (void *)(plan->joints + work->bonds.count + 1);
    plan->steps = (void *)(plan->sides + work->items.count);
    plan->uses = (void *)(plan->steps + work->strokes.count);
    plan->joint_count = plan->side_count = plan->step_count = plan->use_count = 0;
    return true;
}

bool reel_plan_write(const reel_blend_desc *blend, reel_blend_plan *plan) {
    const reel_blend_work *work = blend->work;
    if (!joints_make_room(blend, plan)) return false;
    plan->input_count = blend->input_count;
    for (uint32_t i = 0; i < blend->input_count; i++) {
        const reel_tree *tree = &work->trees.items[i];
        plan->inputs[i] = (reel_plan_input){blend->inputs[i].id, tree->shape, tree->end, blend->inputs[i].role};
    }
    plan->leaf_count = work->leaves.count;
    for (uint32_t i = 0; i < work->leaves.count; i++) plan->leaves[i] = work->leaves.items[i];
    plan->joints[plan->joint_count++] = (reel_plan_joint){0};
    for (uint32_t i = 0; i < work->bonds.count; i++) {
        joints_write_joint(blend, &work->bonds.items[work->waiting.items[i]], plan);
    }
    joints_write_steps(blend, plan);
    return true;
}
