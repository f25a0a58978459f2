/* The C functions that only the web player needs, and the callbacks that pass C's requests on to JavaScript. */
#include "glue.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "base/hash.h"
#include "base/memory.h"
#include "imports.h"
#include "render/gl/api.h"

/* On success `contents` is a block from malloc. */
IMPORT("host", "read") bool host_read(const char *path, reel_bytes *contents);
IMPORT("host", "warn") void host_warn(const reel_error *warning);
IMPORT("host", "picture") void host_picture(uint32_t index, reel_picture *picture);
IMPORT("host", "visit") void host_visit(const reel_part_info *part);

#define GL_IMPORT(result, name, parameters) IMPORT("gl", #name) result web_gl##name parameters;
REEL_GL_FUNCTIONS(GL_IMPORT)

static bool web_read(void *user, const char *path, reel_bytes *contents) {
    (void)user;
    return host_read(path, contents);
}

static void web_release(void *user, reel_bytes contents) {
    (void)user;
    free((void *)contents.data);
}

static void web_warn(void *user, const reel_error *warning) {
    (void)user;
    host_warn(warning);
}

static reel_picture web_picture(void *user, const reel_scene_picture *file) {
    (void)user;
    reel_picture picture = {0};
    host_picture(file->index, &picture);
    return picture;
}

static bool web_visit(void *user, const reel_part_info *part) {
    (void)user;
    host_visit(part);
    return true;
}

reel_web_hooks reel_web_get_hooks(void) {
    return (reel_web_hooks){{.read = web_read, .release = web_release}, {.report = web_warn}, {.get = web_picture}};
}

void reel_web_visit(const reel_pose *pose) {
    reel_pose_visit(pose, web_visit, NULL);
}

reel_actions *reel_web_actions_create(reel_bytes contents, const char *file, reel_error *err) {
    size_t size = strlen(file) + 1;
    reel_actions *actions = malloc(sizeof *actions + size);
    if (!actions) reel_fail_memory(err, file);
    if (actions && reel_actions_open(actions, contents, memcpy(actions + 1, file, size), NULL, err)) return actions;
    free(actions);
    return NULL;
}

void reel_web_actions_destroy(reel_actions *actions) {
    reel_actions_close(actions);
    free(actions);
}

bool reel_web_player_cue(const reel_movie *movie, const reel_player *player, uint32_t event, reel_sound_cue *cue) {
    return reel_movie_sound_cue(movie, reel_player_events(player).items[event].name, cue);
}

bool reel_web_animator_cue(const reel_movie *movie, const reel_animator *animator, uint32_t event,
                           reel_sound_cue *cue) {
    return reel_movie_sound_cue(movie, reel_animator_events(animator).items[event].name, cue);
}

void reel_web_place(reel_player *player, float a, float b, float c, float d, float tx, float ty) {
    reel_player_set_transform(player, (reel_matrix){a, b, c, d, tx, ty});
}

double reel_web_list_hash(const reel_draw_list *list) {
    reel_draw_data data = reel_draw_list_data(list);
    uint64_t hash = reel_hash(data.quads, data.quad_count * sizeof *data.quads, 0);
    hash = reel_hash(data.batches, data.batch_count * sizeof *data.batches, hash);
    hash = reel_hash(data.mask_batches, data.mask_batch_count * sizeof *data.mask_batches, hash);
    hash = reel_hash(data.marks, data.mark_count * sizeof *data.marks, hash);
    hash = reel_hash(data.filters, data.filter_count * sizeof *data.filters, hash);
    hash = reel_hash(data.values, data.value_count * sizeof *data.values, hash);
    return (double)(hash >> 11); /* A JavaScript number holds 53 bits. */
}

static void *web_load_gl(const char *name) {
#define GL_ENTRY(result, function, parameters) {"gl" #function, (void *)web_gl##function},
    static const struct {
        const char *name;
        void *function;
    } functions[] = {REEL_GL_FUNCTIONS(GL_ENTRY)};
    for (size_t i = 0; i < REEL_COUNT(functions); i++) {
        if (strcmp(functions[i].name, name) == 0) return functions[i].function;
    }
    return NULL;
}

reel_gl_renderer *reel_web_gl_create(bool skip_restore, size_t texture_budget, reel_error *err) {
    reel_gl_desc desc = {.load = web_load_gl, .skip_restore = skip_restore, .texture_budget = texture_budget};
    return reel_gl_create(&desc, err);
}
