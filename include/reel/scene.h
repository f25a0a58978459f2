/* A scene: a WebGAL script, read once into a timetable that any number of stages (reel/stage.h) can play. */
#ifndef REEL_SCENE_H
#define REEL_SCENE_H

#include "reel/base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Immutable once loaded: any thread may read it. */
typedef struct reel_scene reel_scene;

typedef struct reel_scene_desc {
    const char *file;       /* For messages about text in memory. Default: "scene". */
    const char *animations; /* The folder of the game's own NAME.json files; "" is no prefix. Default: none. */
    double line_ms;         /* How long a line of dialogue holds the picture. Default: 0. */
    reel_warnings warnings; /* Each has the line of its statement; the scene goes on after it. */
    reel_files files;
    reel_allocator allocator;
    reel_limits limits;
} reel_scene_desc;

/* Read a script and the animations that it names. They fail only if a file cannot be read or memory runs out. The
 * caller releases the result with reel_scene_destroy(). */
REEL_API reel_scene *reel_scene_load(const char *path, const reel_scene_desc *desc, reel_error *err);
REEL_API reel_scene *reel_scene_parse(reel_bytes script, const reel_scene_desc *desc, reel_error *err);
REEL_API void reel_scene_destroy(reel_scene *scene);

/* The time from which nothing but a looping movie moves: after the last statement, kept animation and exit. */
REEL_API double reel_scene_length(const reel_scene *scene);
/* The line of the last statement that has run by `ms`, from 1; 0 if there is none. */
REEL_API uint32_t reel_scene_line_at(const reel_scene *scene, double ms);

/* A file that the script shows. Strings belong to the scene. */
typedef struct reel_scene_picture {
    const char *file; /* As the script has it, so not to be trusted. */
    bool background;  /* A game keeps it in background/, otherwise in figure/. */
    uint32_t index;   /* In the scene's list. */
    uint32_t line;    /* Where it is first used. */
} reel_scene_picture;

/* Each picture once, for a host that fetches them ahead. An index out of range gives zeros. */
REEL_API uint32_t reel_scene_picture_count(const reel_scene *scene);
REEL_API reel_scene_picture reel_scene_picture_at(const reel_scene *scene, uint32_t index);

/* A command that reel steps over, such as "bgm", or the condition "-when". */
typedef struct reel_skipped_command {
    const char *name;
    uint32_t count;
} reel_skipped_command;

/* Each such command once. The array belongs to the scene. */
REEL_API const reel_skipped_command *reel_scene_skipped(const reel_scene *scene, uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif
