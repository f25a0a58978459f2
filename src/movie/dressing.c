/* Draws the slots and colour matrices of a pose's overrides. Building the pose records the override's rule in a node's
 * `source`: a group's for a colour matrix, and an instance's for a slot. So both follow their part through a blend, and
 * the plain emitter never has to look for them. */
#include "movie/dressing.h"

/* A blend may put other parts between a clip's children. The search for more children stops after this many in a
 * row. */
enum { DRESSING_MOST_UNRELATED = 64 };

typedef struct dressing_state {
    const reel_pose *pose;
    const reel_node *nodes;
    reel_matrix to_target;
    reel_emitter emitter;
} dressing_state;

/* Where a blend pairs two different drawings, the part has two nodes in a row, but still only one slot. This tells
 * whether `index` is the second. */
static bool dressing_is_twin(const dressing_state *state, uint32_t index, uint32_t end) {
    const reel_node *node = &state->nodes[index];
    return index > 0 && index < end && node->flags & REEL_NODE_COPY && node->parent == index - 1 &&
           node->source == node[-1].source;
}

static void dressing_note_slot(const dressing_state *state, const reel_node *node, const reel_rule *rule) {
    if (state->emitter.skip_depth || !(node->weight > 0) || node->piece > 1) return;
    const reel_matrix *transform = state->pose->transform;
    reel_draw_slot(state->emitter.list, rule->slot,
                   transform ? reel_matrix_multiply(*transform, node->world) : node->world, &node->color);
}

/* The index just past a clip's last descendant, and past the ends of any groups and masks around that descendant. */
static uint32_t dressing_end_of(const reel_node *nodes, uint32_t clip, uint32_t end) {
    uint32_t last = clip + 1;
    bool holds_child = false;
    int open = 0;
    for (uint32_t i = last; i < end && (holds_child || i - last < DRESSING_MOST_UNRELATED); i++) {
        open += reel_node_opens(&nodes[i]);
        if (open < 0) break;
        uint32_t above = reel_node_is_instance(&nodes[i]) ? nodes[i].parent : REEL_NONE;
        while (above != REEL_NONE && above > clip) above = nodes[above].parent;
        holds_child |= above == clip;
        if (open > 0 || !holds_child) continue;
        last = i + 1;
        holds_child = false;
    }
    return last;
}

static void dressing_emit_node(dressing_state *state, uint32_t index) {
    reel_node node = state->nodes[index];
    node.world = reel_matrix_multiply(state->to_target, node.world);
    reel_emit_node(&state->emitter, &node);
    if (node.type == REEL_NODE_GROUP && node.source && !state->emitter.skip_depth)
        reel_draw_color_matrix(state->emitter.list, state->pose->overrides->rules.items[node.source - 1].color_matrix);
}

static void dressing_emit(dressing_state *state, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end;) {
        const reel_node *node = &state->nodes[i];
        if (!node->source || !reel_node_is_instance(node) || node->flags & REEL_NODE_IN_MASK) {
            dressing_emit_node(state, i++);
            continue;
        }
        const reel_rule *rule = &state->pose->overrides->rules.items[node->source - 1];
        uint32_t own = i, copies = 1 + dressing_is_twin(state, i + 1, end);
        if (copies == 2 && node[1].weight > node->weight) node++;
        if (!rule->slot_in_front) dressing_note_slot(state, node, rule);
        while (i < own + copies) dressing_emit_node(state, i++);
        if (!rule->slot_in_front) continue;
        uint32_t after = dressing_end_of(state->nodes, own, end);
        if (after > i) dressing_emit(state, i, after);
        if (after > i) i = after;
        dressing_note_slot(state, node, rule);
    }
}

void reel_emit_dressed_row(const reel_pose *pose, const reel_row *row, reel_draw_list *list) {
    dressing_state state = {.pose = pose, .nodes = row->items};
    state.to_target = reel_emit_begin(&state.emitter, pose->movie, pose->transform, list);
    dressing_emit(&state, 0, row->count);
}
