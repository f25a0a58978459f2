/* How much of two poses pairs up, which decides between blending them by parts and dissolving them. */
#include "movie/blend/plan.h"

static bool share_is_paired(const reel_blend_work *work, const reel_plan_item *item) {
    return work->bonds.items[item->joint].first_item != work->bonds.items[item->joint].last_item;
}

static bool share_sides_look_alike(const reel_blend_work *work, const reel_plan_item *item) {
    const reel_plan_bond *bond = &work->bonds.items[item->joint];
    const reel_node *first = &work->nodes.items[work->items.items[bond->first_item].node];
    const reel_node *last = &work->nodes.items[work->items.items[bond->last_item].node];
    return first->art == last->art && (first->art != REEL_NONE || first->symbol == last->symbol);
}

static float share_visible_area(const reel_blend_desc *blend, const reel_plan_item *item) {
    const reel_node *node = &blend->work->nodes.items[item->node];
    const reel_blend_input *newest = &blend->inputs[blend->input_count - 1];
    if (item->type != REEL_NODE_ART || node->in_mask_shape || (newest->masked && !(node->parts & newest->parts)))
        return 0;
    return reel_plan_item_area(blend, item) * reel_node_alpha(node);
}

float reel_plan_paired_share(const reel_blend_desc *blend) {
    const reel_blend_work *work = blend->work;
    reel_plan_item *items = work->items.items, *end = items + work->items.count;
    float areas[2] = {0}, paired = 0;
    for (reel_plan_item *item = items; item != end; item++) {
        item->area = share_visible_area(blend, item);
        if (item->area > 0) items[item->parent].area += item->area;
        areas[item->input > 0] += item->area;
    }
    /* Different art that moves as one counts too, like a face or a flame, unless it is most of its pose: that is a
     * character drawn frame by frame. The parts of a masked layer are never all of one. */
    bool masked = blend->inputs[blend->input_count - 1].masked;
    for (const reel_plan_item *item = items; item != end; item++) {
        if (item->type != REEL_NODE_ART || item->area == 0) continue;
        bool by_itself = share_is_paired(work, item);
        const reel_plan_item *holder = by_itself ? item : &items[item->parent];
        if (!by_itself && !(holder->name && share_is_paired(work, holder))) continue;
        if ((by_itself && share_sides_look_alike(work, item)) || masked || holder->area <= areas[item->input > 0] / 2)
            paired += item->area;
    }
    return paired > 0 ? paired / (areas[0] + areas[1]) : 0;
}
