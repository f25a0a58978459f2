/* Reads a row of an alpha plane at an offset that need not be whole pixels. */
#include "render/cpu/plane.h"

static const uint8_t *plane_at(const reel_plane *plane, int32_t x, int32_t y) {
    return plane->bytes + (size_t)(y - plane->box.y0) * plane->stride + (x - plane->box.x0);
}

static void plane_copy_row(uint8_t *out, const reel_plane *plane, int32_t x, int32_t y, int32_t count) {
    reel_box part = reel_box_intersect((reel_box){x, y, x + count, y + 1}, plane->box);
    if (reel_box_width(part) < count) memset(out, 0, (size_t)count);
    if (!reel_box_is_empty(part))
        memcpy(out + (part.x0 - x), plane_at(plane, part.x0, y), (size_t)reel_box_width(part));
}

const uint8_t *reel_plane_read(const reel_plane *plane, const reel_kernels *kernels, reel_box row, reel_point offset,
                               uint8_t *scratch) {
    /* The bias keeps the offset positive, so that dividing it rounds down. */
    const int32_t bias = 2 * REEL_MAX_FILTER_REACH, count = (int32_t)reel_plane_stride(row);
    int32_t across = (int32_t)((double)offset.x * 256 + bias * 256 + 0.5),
            down = (int32_t)((double)offset.y * 256 + bias * 256 + 0.5);
    int32_t x = row.x0 + across / 256 - bias, y = row.y0 + down / 256 - bias;
    uint32_t right = (uint32_t)across % 256, below = (uint32_t)down % 256;
    bool is_inside =
        y >= plane->box.y0 && y < plane->box.y1 && x >= plane->box.x0 && x + reel_box_width(row) <= plane->box.x1;
    if (is_inside && right == 0 && below == 0) return plane_at(plane, x, y);
    plane_copy_row(scratch, plane, x, y, count);
    if (below > 0) {
        plane_copy_row(scratch + count, plane, x, y + 1, count);
        kernels->mix(scratch, scratch, scratch + count, count / 4, below);
    }
    if (right == 0) return scratch;
    kernels->mix(scratch + count, scratch, scratch + 1, count / 4 - 1, right);
    return scratch + count;
}
