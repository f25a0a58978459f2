/* Packs pictures onto a surface as they come, in rows of similar height. */
#include "render/plan/planner.h"

enum { SHELVES_HEIGHT_STEP = 8 };

void reel_shelves_reset(reel_shelves *shelves, int32_t width, int32_t height) {
    shelves->rows.count = 0;
    shelves->width = width;
    shelves->height = height;
    shelves->used = (reel_box){0};
}

bool reel_shelves_place(reel_planner *planner, reel_shelves *shelves, reel_render_picture *picture) {
    int32_t width = reel_box_width(picture->box), height = reel_box_height(picture->box), top = 0;
    int32_t tallest = height + height / 2 + SHELVES_HEIGHT_STEP; /* A taller row would waste too much. */
    reel_shelf *row = NULL;
    for (uint32_t i = 0; i < shelves->rows.count && !row; i++) {
        reel_shelf *other = &shelves->rows.items[i];
        if (other->height >= height && other->height <= tallest && other->used + width <= shelves->width) row = other;
        top = other->y + other->height;
    }
    if (!row) {
        if (width > shelves->width || top + height > shelves->height) return false;
        if (!reel_planner_check(planner, REEL_RESERVE(&planner->desc.allocator, &shelves->rows, 1))) return false;
        int32_t rounded = (height + SHELVES_HEIGHT_STEP - 1) / SHELVES_HEIGHT_STEP * SHELVES_HEIGHT_STEP;
        row = &shelves->rows.items[shelves->rows.count++];
        *row = (reel_shelf){top, reel_min(rounded, shelves->height - top), 0};
    }
    picture->x = row->used;
    picture->y = row->y;
    row->used += width;
    shelves->used = reel_box_union(shelves->used, (reel_box){0, 0, row->used, row->y + height});
    return true;
}
