/* Converts a test's SWF, draws it as a game would, and checks the picture. Colours are straight 0xRRGGBBAA. */
#ifndef REEL_TEST_SHOT_H
#define REEL_TEST_SHOT_H

#include "convert/conversion.h"
#include "reel/cpu.h"
#include "reel/pose.h"
#include "support/check.h"
#include "support/swf_writer.h"

#define RED 0xff0000ffu
#define GREEN 0x00ff00ffu
#define BLUE 0x0000ffffu
#define BLACK 0x000000ffu
#define WHITE 0xffffffffu
#define CLEAR 0u

typedef struct converted {
    reel_conversion *conversion;
    reel_movie *movie;
    reel_conversion_summary summary;
    test_warnings warnings;
} converted;

/* Destroys the writer. */
static inline converted convert(test_swf *swf, reel_convert_desc desc) {
    converted c = {0};
    reel_error err;
    desc.warnings = test_warnings_sink(&c.warnings);
    CHECK_OK(c.conversion = reel_convert(test_swf_finish(swf), &desc, &err), err);
    CHECK_OK(c.movie = reel_conversion_movie(c.conversion, &err), err);
    c.summary = reel_conversion_summarize(c.conversion);
    test_swf_destroy(swf);
    return c;
}

static inline void converted_free(converted *c) {
    reel_movie_destroy(c->movie);
    reel_conversion_destroy(c->conversion);
}

/* Ends the root with a frame that shows one more object. */
static inline test_swf *showing(test_swf *swf, test_place place) {
    if (place.depth == 0) place.depth = 1;
    test_swf_place(swf, place);
    test_swf_show(swf, 1);
    return swf;
}

static inline reel_color_transform faded_to(float opacity) {
    return (reel_color_transform){.multiply = {1, 1, 1, opacity}};
}

static inline reel_pose pose_at(const reel_movie *movie, uint32_t frame) {
    return (reel_pose){movie, .root = REEL_ROOT_KEEP, .time = (frame + 0.5) * 1000 / reel_movie_frame_rate(movie)};
}

/* The caller destroys the list. */
static inline reel_draw_list *list_of(reel_pose pose, reel_matrix camera) {
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    CHECK("list", list);
    reel_draw_list_begin(list, &(reel_view){.camera = &camera});
    CHECK("pose", reel_pose_draw(&pose, 1, list));
    return list;
}

enum { SHOT_SIDE = 100 };

typedef struct shot {
    uint8_t pixels[SHOT_SIDE][SHOT_SIDE][4]; /* Premultiplied. */
} shot;

static inline shot shoot_pose(reel_pose pose, reel_matrix camera) {
    shot s = {0};
    reel_error err;
    reel_draw_list *list = list_of(pose, camera);
    reel_cpu_renderer *renderer = reel_cpu_create(&(reel_cpu_desc){.no_cache = true}, &err);
    reel_pixels target = {(uint8_t *)s.pixels, SHOT_SIDE, SHOT_SIDE, .premultiplied = true};
    CHECK_OK(renderer && reel_cpu_draw(renderer, list, &target, &err), err);
    reel_cpu_destroy(renderer);
    reel_draw_list_destroy(list);
    return s;
}

static inline shot shoot_frame(const converted *c, uint32_t frame) {
    return shoot_pose(pose_at(c->movie, frame), reel_matrix_identity());
}

/* The first frame of a file that must convert with no warning. Destroys the writer. */
static inline shot shoot(const char *row, test_swf *swf) {
    converted c = convert(swf, (reel_convert_desc){0});
    CHECK_STR(row, c.warnings.text, "");
    shot s = shoot_frame(&c, 0);
    converted_free(&c);
    return s;
}

/* A list of these ends at one that is all 0. */
typedef struct spot {
    int x, y;
    uint32_t color;
} spot;

#define SPOTS(...) ((const spot[]){__VA_ARGS__, {0}})

static inline void check_spots(const char *row, const shot *s, const spot *spots, int tolerance) {
    for (; spots->x || spots->y || spots->color; spots++) {
        const uint8_t *got = s->pixels[spots->y][spots->x];
        for (int i = 0; i < 4; i++) {
            double want = (spots->color >> (24 - 8 * i) & 255) * (i < 3 ? (spots->color & 255) / 255.0 : 1);
            if (fabs(got[i] - want) <= tolerance + 0.5) continue;
            FAIL("%s: (%d, %d) is %02x%02x%02x%02x premultiplied, which is not %08x", row, spots->x, spots->y, got[0],
                 got[1], got[2], got[3], spots->color);
        }
    }
}

/* The area that is covered, in pixels. */
static inline double ink_of(const shot *s) {
    double sum = 0;
    for (int y = 0; y < SHOT_SIDE; y++) {
        for (int x = 0; x < SHOT_SIDE; x++) sum += s->pixels[y][x][3];
    }
    return sum / 255;
}

/* The most by which a channel differs. */
static inline int shot_distance(const shot *a, const shot *b) {
    const uint8_t *left = (const uint8_t *)a->pixels, *right = (const uint8_t *)b->pixels;
    int most = 0;
    for (size_t i = 0; i < sizeof a->pixels; i++)
        most = abs(left[i] - right[i]) > most ? abs(left[i] - right[i]) : most;
    return most;
}

#endif
