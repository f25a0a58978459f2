/* Turns a step into the corners and numbers that shaders.c expects, now that each picture has its place. */
#include <string.h>

#include "draw/texture.h"
#include "render/plan/planner.h"

enum { ITEMS_PICTURE_SLOT = REEL_PLAN_PAGES }; /* A draw's surfaces are numbered after its pages. */

static void items_set_box(reel_render_item *item, reel_box box) {
    float x0 = (float)box.x0, y0 = (float)box.y0, x1 = (float)box.x1, y1 = (float)box.y1;
    item->corners[0] = (reel_point){x0, y0};
    item->corners[1] = (reel_point){x1, y0};
    item->corners[2] = (reel_point){x1, y1};
    item->corners[3] = (reel_point){x0, y1};
}

static void items_set(float vector[4], float x, float y, float z, float w) {
    vector[0] = x;
    vector[1] = y;
    vector[2] = z;
    vector[3] = w;
}

/* A coordinate that misses a texel's edge only by rounding is put on it. */
static float items_texel(float share, uint32_t size) {
    float texel = reel_clamp(share, 0, 1) * (float)size, edge = (float)(int32_t)(texel + 0.5f);
    return fabsf(texel - edge) < 1.0f / 128 ? edge : texel;
}

/* The smallest copy of the texture that still has one and a half texels to a pixel along both axes. */
static uint32_t items_mip_level(const reel_texture *texture, const float gradient[4]) {
    float across = gradient[0] * gradient[0] + gradient[1] * gradient[1];
    float down = gradient[2] * gradient[2] + gradient[3] * gradient[3], squared = across < down ? across : down;
    uint32_t level = 0;
    for (; level < texture->mip_levels && squared >= 9; level++) squared /= 4;
    return level;
}

/* A quad's shape, from its first corner. */
typedef struct items_edges {
    reel_point corner, across, down;
    float per_area;
} items_edges;

/* Fills the first three values and the size of a texel. False if the quad has no texels. */
static inline bool items_map_texture(reel_render_item *item, items_edges edges, const reel_quad *quad,
                                     const reel_texture *texture, uint32_t level) {
    uint32_t width = texture->pixels.width >> level, height = texture->pixels.height >> level;
    float u0 = items_texel(quad->u0, width), u1 = items_texel(quad->u1, width);
    float v0 = items_texel(quad->v0, height), v1 = items_texel(quad->v1, height);
    float u = (u1 - u0) * edges.per_area, v = (v1 - v0) * edges.per_area;
    items_set(item->values[0], edges.corner.x, edges.corner.y, u0, v0);
    items_set(item->values[1], edges.down.y * u, -edges.down.x * u, -edges.across.y * v, edges.across.x * v);
    items_set(item->values[2], u0 < u1 ? u0 : u1, v0 < v1 ? v0 : v1, u0 < u1 ? u1 : u0, v0 < v1 ? v1 : v0);
    item->values[4][0] = 1 / (float)width;
    item->values[4][1] = 1 / (float)height;
    return u0 != u1 && v0 != v1;
}

/* Moves each edge out by a pixel, to make room for its antialiasing. False for a sliver, which would grow long spikes.
 */
static bool items_add_fringe(reel_point corners[4], items_edges edges) {
    reel_point across = edges.across, down = edges.down;
    float width = sqrtf(across.x * across.x + across.y * across.y), height = sqrtf(down.x * down.x + down.y * down.y);
    float sideways = height * fabsf(edges.per_area), downward = width * fabsf(edges.per_area);
    if (width * sideways > 16) return false;
    reel_point right = {across.x * sideways, across.y * sideways}, below = {down.x * downward, down.y * downward};
    corners[0] = (reel_point){corners[0].x - right.x - below.x, corners[0].y - right.y - below.y};
    corners[1] = (reel_point){corners[1].x + right.x - below.x, corners[1].y + right.y - below.y};
    corners[2] = (reel_point){corners[2].x + right.x + below.x, corners[2].y + right.y + below.y};
    corners[3] = (reel_point){corners[3].x - right.x + below.x, corners[3].y - right.y + below.y};
    return true;
}

static void items_make_quad(const reel_planner *planner, const reel_draw_entry *entry, reel_box box, int32_t x,
                            int32_t y, reel_render_item *item) {
    const reel_step *step = &planner->steps.items[entry->step];
    const reel_quad *quad = &planner->data.quads[entry->quad];
    /* Near this number floats are 1/256 apart, so adding it does what reel_quad_snap() does, in fewer steps. */
    const float coarse = 49152;
    reel_point corners[4];
    for (int i = 0; i < 4; i++) {
        float snapped_x = quad->corners[i].x + coarse, snapped_y = quad->corners[i].y + coarse;
        corners[i] = (reel_point){snapped_x - coarse + (float)x, snapped_y - coarse + (float)y};
    }
    items_edges edges = {.corner = corners[0],
                         .across = {corners[1].x - corners[0].x, corners[1].y - corners[0].y},
                         .down = {corners[3].x - corners[0].x, corners[3].y - corners[0].y}};
    float area = edges.across.x * edges.down.y - edges.across.y * edges.down.x;
    edges.per_area = 1 / area;
    bool shows = fabsf(area) > 0 && fabsf(area) < 1e30f && items_map_texture(item, edges, quad, step->texture, 0);
    bool has_levels =
        shows && planner->desc.mipmaps && step->texture->mip_levels > 0 && !(step->flags & REEL_STEP_HARD_EDGES);
    uint32_t level = has_levels ? items_mip_level(step->texture, item->values[1]) : 0;
    if (!shows || (level > 0 && !items_map_texture(item, edges, quad, step->texture, level))) {
        *item = (reel_render_item){0};
        return;
    }
    /* A smaller level has spread the image's edge over whole texels of its own. */
    for (int i = 0; level > 0 && i < 4; i++) item->values[2][i] = (i < 2 ? floorf : ceilf)(item->values[2][i]);
    /* A quad that reaches out of its picture would cost the pixels of all its neighbours on the surface. */
    bool is_cut = reel_box_area(box) < reel_box_area(planner->scopes.quad_boxes.items[entry->quad]);
    reel_box moved = reel_box_move(box, x, y);
    if (step->flags & REEL_STEP_HARD_EDGES || (!is_cut && items_add_fringe(corners, edges))) {
        memcpy(item->corners, corners, sizeof corners);
    } else {
        items_set_box(item, moved);
    }
    uint32_t slot = 0, color = step->flags & REEL_STEP_MASK ? 0 : reel_step_color_flag(&quad->color);
    while (planner->draws.items[entry->draw].pages[slot] != step->texture) slot++;
    reel_box_store(item->values[3], moved);
    item->values[4][2] = (float)slot;
    item->values[4][3] = (float)(step->flags | color | level << REEL_STEP_LEVEL_SHIFT);
    memcpy(item->values[5], quad->color.multiply, sizeof item->values[5]);
    memcpy(item->values[6], quad->color.add, sizeof item->values[6]);
}

/* A finished picture is drawn as a quad whose texels are the pixels. */
static void items_make_picture(const reel_planner *planner, const reel_draw_entry *entry, reel_box box, int32_t x,
                               int32_t y, reel_render_item *item) {
    const reel_step *step = &planner->steps.items[entry->step];
    reel_box from = step->sources[0].box;
    const reel_render_picture *place = &planner->nodes.items[step->sources[0].picture].place;
    reel_render_surface size = planner->surfaces.items[place->surface];
    uint32_t slot = ITEMS_PICTURE_SLOT + (planner->draws.items[entry->draw].surfaces[0] != place->surface);
    items_set(item->values[0], (float)(from.x0 + x), (float)(from.y0 + y), (float)place->x, (float)place->y);
    items_set(item->values[1], 1, 0, 0, 1);
    reel_box_store(item->values[2], reel_box_move(from, place->x - from.x0, place->y - from.y0));
    reel_box_store(item->values[3], reel_box_move(box, x, y));
    items_set(item->values[4], 1 / (float)size.width, 1 / (float)size.height, (float)slot, (float)step->flags);
}

static void items_make_filter(const reel_planner *planner, const reel_step *step, int32_t x, int32_t y,
                              reel_render_item *item) {
    for (size_t i = 0; i < REEL_PLAN_SOURCES; i++) {
        reel_source source = step->sources[i];
        if (i > 0 && reel_box_is_empty(source.box)) continue;
        const reel_render_picture *place = &planner->nodes.items[source.picture].place;
        float *origin = &item->values[2 + i / 2][i % 2 * 2];
        origin[0] = (float)place->x;
        origin[1] = (float)place->y;
        reel_box_store(item->values[i < 2 ? i : 4], reel_box_move(source.box, x, y));
    }
}

void reel_planner_make_item(const reel_planner *planner, const reel_draw_entry *entry, reel_box box,
                            reel_render_item *item) {
    const reel_step *step = &planner->steps.items[entry->step];
    const reel_render_picture *place = &planner->nodes.items[entry->node].place;
    int32_t x = place->x - place->box.x0, y = place->y - place->box.y0;
    if (step->texture) {
        items_make_quad(planner, entry, box, x, y, item);
        return;
    }
    items_set_box(item, reel_box_move(box, x, y));
    memcpy(item->values, step->values, sizeof item->values);
    if (step->shader <= REEL_SHADER_BLEND) {
        items_make_picture(planner, entry, box, x, y, item);
    } else {
        items_make_filter(planner, step, x, y, item);
    }
}
