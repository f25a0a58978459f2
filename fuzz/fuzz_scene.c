/* Any text as a scene: it must load, play, draw, and give the same state by seeking as by playing. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "reel/cpu.h"
#include "reel/stage.h"

enum { WIDTH = 16, HEIGHT = 9, STEPS = 5 };

static void check_warning(void *user, const reel_error *warning) {
    (void)user;
    if (warning->line == 0) abort();
}

/* A game with one good animation file and one malformed. */
static bool read_file(void *user, const char *path, reel_bytes *contents) {
    (void)user;
    if (strstr(path, "/../")) abort();
    const char *text = NULL;
    if (strcmp(path, "animation/a.json") == 0) text = "[{\"duration\":0,\"alpha\":0},{\"duration\":200,\"blur\":2}]";
    if (strcmp(path, "animation/b.json") == 0) text = "[{";
    if (text) *contents = (reel_bytes){text, strlen(text)};
    return text != NULL;
}

static reel_picture get_picture(void *user, const reel_scene_picture *file) {
    return (reel_picture){.texture = file->index % 4 == 3 ? NULL : user};
}

static void draw(reel_stage *stage) {
    uint8_t pixels[WIDTH * HEIGHT * 4] = {0};
    reel_matrix camera = reel_matrix_at(0, 0, (float)WIDTH / REEL_STAGE_WIDTH);
    reel_draw_list *list = reel_draw_list_create(NULL, NULL);
    reel_cpu_renderer *renderer = reel_cpu_create(NULL, NULL);
    reel_draw_list_begin(list, &(reel_view){&camera, {0, 0, WIDTH, HEIGHT}});
    if (!reel_stage_draw(stage, list)) abort();
    reel_cpu_draw(renderer, list, &(reel_pixels){pixels, WIDTH, HEIGHT, 0, true}, NULL);
    reel_cpu_destroy(renderer);
    reel_draw_list_destroy(list);
}

static void check_same(const reel_stage *a, const reel_stage *b) {
    if (reel_stage_object_count(a) != reel_stage_object_count(b)) abort();
    for (uint32_t i = 0; i < reel_stage_object_count(a); i++) {
        const double *x = reel_stage_object_at(a, i).transform->values,
                     *y = reel_stage_object_at(b, i).transform->values;
        for (int channel = 0; channel < REEL_CHANNEL_COUNT; channel++) {
            if (x[channel] != y[channel] && !(isnan(x[channel]) && isnan(y[channel]))) abort();
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    reel_scene_desc desc = {.animations = "animation", .line_ms = 100, .warnings.report = check_warning};
    desc.files.read = read_file;
    reel_error err;
    reel_scene *scene = reel_scene_parse((reel_bytes){data, size}, &desc, &err);
    if (!scene) {
        /* Only a NUL is a reason to refuse a scene: it shows that the file is not text. */
        if (err.status != REEL_BAD_FORMAT || !memchr(data, 0, size)) abort();
        return 0;
    }
    uint8_t texels[] = {255, 0, 0, 255, 0, 255, 0, 128};
    reel_texture *texture = reel_texture_create(&(reel_texture_desc){.pixels = {texels, 1, 2, 0, false}}, NULL);
    reel_stage *played =
        reel_stage_create(&(reel_stage_desc){.scene = scene, .pictures = {get_picture, texture}}, NULL);
    reel_stage *sought = reel_stage_create(&(reel_stage_desc){.scene = scene}, NULL);

    double length = fmin(reel_scene_length(scene), 1e300);
    for (int i = 0; i <= STEPS; i++) {
        if (!reel_stage_seek(played, length / STEPS * i, NULL)) abort();
        reel_stage_seek(sought, length, NULL);
        reel_stage_seek(sought, length / STEPS * i, NULL);
        check_same(played, sought);
        if (i == STEPS / 2) draw(played);
    }
    reel_stage_skip(played, NULL);
    reel_stage_destroy(played);
    reel_stage_destroy(sought);
    reel_texture_destroy(texture);
    reel_scene_destroy(scene);
    return 0;
}
