/* Whether a fade by pose would keep the character whole. */
#include "movie/blend/pairs.h"

reel_fade_advice reel_advise_pairs(const reel_pairs *pairs, const reel_row *merged) {
    (void)merged;
    const reel_side *sides[] = {&pairs->older, &pairs->newer};
    float total = 0, paired = 0;
    for (size_t s = 0; s < 2; s++) {
        for (uint32_t i = 0; i < sides[s]->count; i++) {
            const reel_node *node = &sides[s]->nodes[i];
            if (node->type != REEL_NODE_SHAPE || node->flags & REEL_NODE_IN_MASK ||
                (pairs->parts && !(node->parts & pairs->parts)))
                continue;
            float area = reel_node_area(pairs->movie, node) * reel_node_alpha(node);
            total += area;
            if (sides[s]->links[i].partner != REEL_NONE) paired += area;
        }
    }
    return (reel_fade_advice){.by_pose = paired > total / 2};
}
