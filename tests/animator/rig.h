/* An animator for a test, with short ways to call it and to look at what it draws. */
#ifndef REEL_TEST_ANIMATOR_RIG_H
#define REEL_TEST_ANIMATOR_RIG_H

#include <stdio.h>

#include "reel/animator.h"
#include "reel/cpu.h"
#include "support/check.h"

enum { PICTURE_SIDE = 96 };

/* Drawn over opaque blue, with the world's origin in its middle. */
typedef struct picture {
    uint8_t pixels[PICTURE_SIDE][PICTURE_SIDE][4];
} picture;

typedef struct rig {
    const reel_movie *movie;
    reel_controller *controller;
    reel_animator *animator;
    reel_draw_list *list;
    reel_cpu_renderer *renderer;
    reel_matrix camera;
    bool smooth; /* For plain pictures. */
} rig;

/* JSON with ' for ". It lasts until the next call. */
static inline reel_bytes rig_json(const char *text) {
    static char json[4096];
    CHECK(text, strlen(text) < sizeof json);
    for (size_t i = 0; i == 0 || text[i - 1]; i++) json[i] = (char)(text[i] == '\'' ? '"' : text[i]);
    return test_text(json);
}

static inline void rig_update(const rig *r, double ms) {
    reel_error err;
    CHECK_OK(reel_animator_update(r->animator, ms, &err), err);
}

/* Either may be NULL. */
static inline rig rig_open(const reel_movie *movie, const char *controller) {
    reel_error err;
    rig r = {.movie = movie, .camera = reel_matrix_at(PICTURE_SIDE / 2.0f, PICTURE_SIDE / 2.0f, 1)};
    reel_controller_desc desc = {.movie = movie};
    r.controller = controller ? reel_controller_load_memory(rig_json(controller), &desc, &err)
                              : reel_controller_create(NULL, &desc, &err);
    CHECK_OK(r.controller, err);
    CHECK_OK(r.animator = reel_animator_create(&(reel_animator_desc){.controller = r.controller}, &err), err);
    CHECK_OK(r.list = reel_draw_list_create(NULL, &err), err);
    CHECK_OK(r.renderer = reel_cpu_create(&(reel_cpu_desc){.no_cache = true}, &err), err);
    return r;
}

static inline void rig_close(rig *r) {
    reel_cpu_destroy(r->renderer);
    reel_draw_list_destroy(r->list);
    reel_animator_destroy(r->animator);
    reel_controller_destroy(r->controller);
}

static inline reel_track_id rig_switch(const rig *r, reel_switch_desc desc) {
    reel_error err;
    reel_track_id id = reel_animator_switch(r->animator, &desc, &err);
    CHECK_OK(id, err);
    return id;
}

/* Stops a state's playheads, so that only fades move. */
static inline void rig_freeze(const rig *r, const char *state) {
    reel_error err;
    CHECK_OK(reel_handle_set_speed(reel_animator_handle(r->animator, NULL, state, &err), 0, &err), err);
}

static inline void rig_begin(const rig *r) {
    reel_draw_list_begin(r->list, &(reel_view){.camera = &r->camera});
}

static inline reel_draw_data rig_draw(const rig *r) {
    rig_begin(r);
    CHECK("draw", reel_animator_draw(r->animator, r->list));
    return reel_draw_list_data(r->list);
}

static inline picture rig_render_list(const rig *r) {
    picture out;
    for (int x = 0; x < PICTURE_SIDE; x++) memcpy(out.pixels[0][x], (uint8_t[]){0, 0, 255, 255}, 4);
    for (int y = 1; y < PICTURE_SIDE; y++) memcpy(out.pixels[y], out.pixels[0], sizeof out.pixels[0]);
    reel_error err;
    reel_pixels target = {&out.pixels[0][0][0], PICTURE_SIDE, PICTURE_SIDE, sizeof out.pixels[0], true};
    CHECK_OK(reel_cpu_draw(r->renderer, r->list, &target, &err), err);
    return out;
}

static inline picture rig_picture(const rig *r) {
    rig_draw(r);
    return rig_render_list(r);
}

/* An animation as the plain player shows it. */
static inline picture rig_plain_picture(const rig *r, const char *animation, double ms) {
    reel_error err;
    reel_pose pose = {.movie = r->movie,
                      .animation = reel_movie_find_animation(r->movie, animation, &err),
                      .time = ms,
                      .smooth = r->smooth};
    CHECK_OK(pose.animation != REEL_NONE, err);
    rig_begin(r);
    CHECK(animation, reel_pose_draw(&pose, 1, r->list));
    return rig_render_list(r);
}

/* At a point of the world. */
static inline const uint8_t *picture_at(const picture *p, int x, int y) {
    return p->pixels[PICTURE_SIDE / 2 + y][PICTURE_SIDE / 2 + x];
}

/* Over every channel of every pixel, from 0 to 255. */
typedef struct picture_difference {
    double mean;
    int most;
} picture_difference;

static inline picture_difference picture_compare(const picture *a, const picture *b) {
    const uint8_t *left = (const uint8_t *)a, *right = (const uint8_t *)b;
    int sum = 0, most = 0;
    for (size_t i = 0; i < sizeof *a; i++) {
        int apart = abs(left[i] - right[i]);
        sum += apart;
        most = apart > most ? apart : most;
    }
    return (picture_difference){(double)sum / sizeof *a, most};
}

static inline void check_picture(const char *row, const rig *r, picture want, int tolerance) {
    picture got = rig_picture(r);
    CHECK_NEAR(row, picture_compare(&got, &want).most, 0, tolerance);
}

#endif
