/* Moves a movie's origin to a point, or to a place on its picture or on one of its parts. */
#include <math.h>

#include "base/error.h"
#include "convert/converter.h"
#include "movie/pose/build.h"
#include "reel/catalog.h"
#include "reel/pose.h"

/* How many frames are searched for a part, over all animations. */
enum { MOST_FRAMES = 1 << 14 };

static reel_point point_of(reel_rect bounds, reel_anchor anchor) {
    return (reel_point){bounds.x + bounds.width / 2, bounds.y + bounds.height / (anchor == REEL_ANCHOR_CENTER ? 2 : 1)};
}

/* Gives the root's animations in order, then the suggested ones, and then REEL_NONE. */
static uint32_t animation_to_try(const reel_movie *movie, uint32_t attempt) {
    uint32_t roots = reel_movie_animation_count(movie);
    return attempt < roots ? attempt : reel_movie_suggested_animation(movie, attempt - roots);
}

/* Measures the first animation that shows anything, placed as a player places it by default. It uses the first frame,
 * or all frames if the first is empty. */
static reel_point find_on_picture(const reel_movie *movie, reel_anchor anchor) {
    reel_pose pose = {.movie = movie};
    uint64_t budget = reel_bounds_budget(movie);
    for (uint32_t attempt = 0; (pose.animation = animation_to_try(movie, attempt)) != REEL_NONE; attempt++) {
        reel_rect all = reel_pose_animation_bounds_within(&pose, &budget);
        if (reel_rect_is_empty(all)) continue;
        reel_rect first = reel_pose_bounds(&pose);
        return point_of(reel_rect_is_empty(first) ? all : first, anchor);
    }
    return (reel_point){0, 0};
}

static bool find_in_pose(const reel_pose *pose, reel_part part, reel_anchor anchor, reel_point *point) {
    if (anchor == REEL_ANCHOR_CENTER || anchor == REEL_ANCHOR_BOTTOM_CENTER) {
        reel_rect bounds = reel_pose_part_bounds(pose, part);
        *point = point_of(bounds, anchor);
        return !reel_rect_is_empty(bounds);
    }
    reel_part_info info;
    if (!reel_pose_find(pose, part, &info)) return false;
    *point = (reel_point){info.matrix.tx, info.matrix.ty};
    return true;
}

static bool find_on_part(const reel_converter *c, const reel_movie *movie, reel_point *point) {
    reel_error unknown;
    reel_part part = reel_movie_find_part(movie, c->desc.anchor_part, &unknown);
    if (part.length == 0) {
        return reel_fail(c->err, unknown.status, "%s; --anchor must be X,Y, center, bottom-center or a part",
                         unknown.message);
    }
    reel_pose pose = {.movie = movie};
    uint32_t searched = 0;
    for (uint32_t attempt = 0; (pose.animation = animation_to_try(movie, attempt)) != REEL_NONE; attempt++) {
        uint32_t frames = reel_movie_animation(movie, pose.animation).frame_count;
        for (uint32_t frame = 0; frame < frames && searched < MOST_FRAMES; frame++, searched++) {
            pose.time = frame * 1000.0 / reel_movie_frame_rate(movie);
            if (find_in_pose(&pose, part, c->desc.anchor, point)) return true;
        }
    }
    return reel_fail(c->err, REEL_UNKNOWN_PART, "%s: no animation shows \"%.200s\", so --anchor has no point to go by",
                     c->desc.file, c->desc.anchor_part);
}

bool reel_place_anchor(reel_converter *c) {
    reel_movie_data *data = &c->builder.data;
    if (!c->desc.anchor_part && c->desc.anchor != REEL_ANCHOR_CENTER && c->desc.anchor != REEL_ANCHOR_BOTTOM_CENTER) {
        if (c->desc.anchor == REEL_ANCHOR_POINT) data->anchor = c->desc.anchor_point;
        return true;
    }
    reel_movie *movie = reel_movie_of(data, NULL, c->desc.file, &c->desc.limits, c->err);
    if (!movie) return false;
    reel_point anchor = {0, 0};
    bool ok = !c->desc.anchor_part || find_on_part(c, movie, &anchor);
    if (!c->desc.anchor_part) anchor = find_on_picture(movie, c->desc.anchor);
    if (ok && isfinite(anchor.x) && isfinite(anchor.y)) data->anchor = anchor;
    reel_movie_destroy(movie);
    return ok;
}
