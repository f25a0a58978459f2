/* Chooses a moment of a movie that shows much of it, and draws that as a gallery's thumbnail. */
#include "cli/preview/thumbnail.h"

#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "image/codec.h"
#include "image/pixels.h"
#include "reel/catalog.h"
#include "reel/cpu.h"
#include "reel/pose.h"

/* It is drawn larger and then reduced, since sampling alone would leave big art jagged. */
enum { SIDE = 256, OVERSAMPLING = 3, DRAWN_SIDE = SIDE * OVERSAMPLING, MOST_ANIMATIONS = 4 };
static const double moments[] = {0, 0.5, 0.25, 0.75, 0.99}; /* Fractions of an animation. */
static const double enough_coverage = 0.15;
static const float most_magnification = 2;

typedef struct thumbnailer {
    reel_cpu_renderer *renderer;
    reel_draw_list *list;
    reel_pixels drawn, reduced, best;
    double best_coverage;
} thumbnailer;

static reel_pixels square(uint32_t side) {
    return (reel_pixels){malloc((size_t)side * side * 4), side, side, (size_t)side * 4, true};
}

/* Returns the mean alpha. */
static double reduce(const reel_pixels *from, const reel_pixels *to) {
    enum { AREA = OVERSAMPLING * OVERSAMPLING };
    uint64_t alpha = 0;
    for (size_t y = 0; y < SIDE; y++) {
        for (size_t byte = 0; byte < to->stride; byte++) {
            const uint8_t *block = from->data + (y * from->stride + byte / 4 * 4) * OVERSAMPLING + byte % 4;
            uint32_t sum = AREA / 2;
            for (size_t i = 0; i < AREA; i++) sum += block[i / OVERSAMPLING * from->stride + i % OVERSAMPLING * 4];
            to->data[y * to->stride + byte] = (uint8_t)(sum / AREA);
            if (byte % 4 == 3) alpha += sum / AREA;
        }
    }
    return (double)alpha / (255.0 * SIDE * SIDE);
}

static bool try_pose(thumbnailer *e, const reel_pose *pose, reel_error *err) {
    reel_rect bounds = reel_pose_bounds(pose);
    if (reel_rect_is_empty(bounds)) return true;
    float scale = fminf(SIDE / fmaxf(bounds.width, bounds.height), most_magnification) * OVERSAMPLING;
    reel_matrix camera = reel_matrix_at(DRAWN_SIDE / 2.0f - (bounds.x + bounds.width / 2) * scale,
                                        DRAWN_SIDE / 2.0f - (bounds.y + bounds.height / 2) * scale, scale);
    reel_draw_list_begin(e->list, &(reel_view){.camera = &camera, .visible = {0, 0, DRAWN_SIDE, DRAWN_SIDE}});
    reel_pixels_fill(&e->drawn, (const uint8_t[4]){0});
    if (!reel_pose_draw(pose, 1, e->list)) return reel_fail_memory(err, NULL);
    if (!reel_cpu_draw(e->renderer, e->list, &e->drawn, err)) return false;
    double cover = reduce(&e->drawn, &e->reduced);
    if (cover > e->best_coverage) {
        e->best_coverage = cover;
        reel_pixels_copy(&e->best, &e->reduced);
    }
    return true;
}

/* Effects and loaders often open on nothing, so later moments are tried until one fills enough of the picture. */
static bool find_picture(thumbnailer *e, const reel_movie *movie, reel_error *err) {
    for (uint32_t i = 0; i < reel_movie_suggested_count(movie) && i < MOST_ANIMATIONS; i++) {
        uint32_t animation = reel_movie_suggested_animation(movie, i);
        /* The clips inside a one-frame animation still play. */
        double length = fmax(reel_movie_animation(movie, animation).length, 1000);
        for (size_t m = 0; m < REEL_COUNT(moments) && e->best_coverage < enough_coverage; m++) {
            reel_pose pose = {.movie = movie, .animation = animation, .time = moments[m] * length};
            if (!try_pose(e, &pose, err)) return false;
        }
    }
    return true;
}

bool cli_draw_thumbnail(const reel_movie *movie, reel_buffer *webp, reel_error *err) {
    thumbnailer e = {.renderer = reel_cpu_create(&(reel_cpu_desc){.no_cache = true}, NULL),
                     .list = reel_draw_list_create(NULL, NULL),
                     .drawn = square(DRAWN_SIDE),
                     .reduced = square(SIDE),
                     .best = square(SIDE)};
    bool has_memory = e.renderer && e.list && e.drawn.data && e.reduced.data && e.best.data;
    bool ok = has_memory ? find_picture(&e, movie, err) : reel_fail_memory(err, NULL);
    if (ok && e.best_coverage > 0) ok = reel_webp_encode(&e.best, webp) || reel_fail_memory(err, NULL);
    reel_cpu_destroy(e.renderer);
    reel_draw_list_destroy(e.list);
    free(e.drawn.data);
    free(e.reduced.data);
    free(e.best.data);
    return ok;
}
