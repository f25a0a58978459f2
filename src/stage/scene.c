/* Loading a scene, and what can be asked of it. */
#include "stage/scene.h"

#include <math.h>
#include <string.h>

#include "base/file.h"
#include "stage/director.h"

static const reel_scene_desc scene_default_desc = {0};

static reel_scene *scene_parse(const char *file, reel_bytes script, const reel_scene_desc *desc, reel_error *err) {
    if (!isfinite(desc->line_ms) || desc->line_ms < 0) {
        reel_set_error(err, REEL_BAD_VALUE, "%s: line_ms is negative or not finite", file);
        return NULL;
    }
    size_t max_bytes = reel_limits_resolve(&desc->limits).max_bytes;
    if (script.size > max_bytes) {
        reel_set_error(err, REEL_OVER_LIMIT, "%s: larger than %llu bytes, the limit max_bytes", file,
                       (unsigned long long)max_bytes);
        return NULL;
    }
    reel_scene *scene = reel_allocate(&desc->allocator, 1, sizeof *scene);
    if (scene) {
        scene->allocator = scene->strings.allocator = desc->allocator;
        scene->file = reel_arena_string(&scene->strings, file, strlen(file));
    }
    if (scene && scene->file ? reel_director_write(scene, script, desc, err) : reel_fail_memory(err, file))
        return scene;
    reel_scene_destroy(scene);
    return NULL;
}

reel_scene *reel_scene_parse(reel_bytes script, const reel_scene_desc *desc, reel_error *err) {
    if (!desc) desc = &scene_default_desc;
    return scene_parse(desc->file ? desc->file : "scene", script, desc, err);
}

reel_scene *reel_scene_load(const char *path, const reel_scene_desc *desc, reel_error *err) {
    if (!desc) desc = &scene_default_desc;
    reel_file file;
    if (!reel_file_read(&file, path, &desc->files, &desc->allocator, desc->limits.max_bytes, err)) return NULL;
    reel_scene *scene = scene_parse(path, file.contents, desc, err);
    reel_file_release(&file);
    return scene;
}

void reel_scene_destroy(reel_scene *scene) {
    if (!scene) return;
    reel_allocator allocator = scene->allocator;
    for (uint32_t i = 0; i < scene->animations.count; i++) reel_keyframes_destroy(scene->animations.items[i]);
    REEL_ARRAY_FREE(&allocator, &scene->animations);
    REEL_ARRAY_FREE(&allocator, &scene->cues);
    REEL_ARRAY_FREE(&allocator, &scene->group_starts);
    REEL_ARRAY_FREE(&allocator, &scene->actors);
    REEL_ARRAY_FREE(&allocator, &scene->pictures);
    REEL_ARRAY_FREE(&allocator, &scene->skipped);
    reel_arena_free(&scene->strings);
    reel_free(&allocator, scene);
}

double reel_scene_length(const reel_scene *scene) {
    return scene->length;
}

uint32_t reel_scene_groups_started(const reel_scene *scene, double ms) {
    uint32_t low = 0, high = scene->group_starts.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (scene->group_starts.items[middle].time <= ms) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

uint32_t reel_scene_line_at(const reel_scene *scene, double ms) {
    uint32_t passed = reel_scene_groups_started(scene, ms);
    return passed ? scene->group_starts.items[passed - 1].last_line : 0;
}

double reel_scene_line_time(const reel_scene *scene, uint32_t line) {
    /* There is always a start, for the end of the scene. */
    uint32_t low = 0, high = scene->group_starts.count - 1;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (scene->group_starts.items[middle].end_line < line) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return scene->group_starts.items[low].time;
}

uint32_t reel_scene_picture_count(const reel_scene *scene) {
    return scene->pictures.count;
}

reel_scene_picture reel_scene_picture_at(const reel_scene *scene, uint32_t index) {
    return index < scene->pictures.count ? scene->pictures.items[index] : (reel_scene_picture){0};
}

const reel_skipped_command *reel_scene_skipped(const reel_scene *scene, uint32_t *count) {
    *count = scene->skipped.count;
    return scene->skipped.items;
}
