/* From a reel_controller_def to a controller. Every rule about values and names is checked here, for C and JSON alike.
 */
#ifndef REEL_ANIMATOR_COMPILE_H
#define REEL_ANIMATOR_COMPILE_H

#include "animator/tables.h"
#include "base/json.h"

/* Where a value stands, as a chain of keys and indices that leads back to the root, which is NULL. */
typedef struct reel_def_path {
    const struct reel_def_path *parent;
    const char *key; /* NULL for an index. */
    uint32_t index;
} reel_def_path;

#define REEL_PATH_KEY(parent, key) (&(reel_def_path){parent, key, 0})
#define REEL_PATH_INDEX(parent, index) (&(reel_def_path){parent, NULL, index})

typedef struct reel_compiler {
    reel_controller *controller;
    reel_controller_desc desc;
    const reel_json_document *document; /* What the definition was read from, or NULL. */
    reel_error *err;
    uint32_t warning_count;
} reel_compiler;

/* With a `document`, faults are placed in it, and a clip without an animation is that member of its `clips`. */
reel_controller *reel_controller_compile(const reel_controller_def *def, const reel_controller_desc *desc,
                                         const reel_json_document *document, reel_error *err);
bool reel_compile_layer(reel_compiler *compiler, const reel_layer_def *def, uint32_t index, const reel_def_path *path);

/* compiler.c */

/* The file's value at `path`, or the nearest one above it. NULL if there is no file. */
const reel_json *reel_compile_json_at(const reel_compiler *compiler, const reel_def_path *path);

void reel_compile_warn(reel_compiler *compiler, const reel_def_path *path, const char *format, ...) REEL_PRINTF(3);

/* Each of these reports its own failure. */
#define reel_compile_fail(...) (reel_compile_set_error(__VA_ARGS__), reel_failed())
void reel_compile_set_error(const reel_compiler *compiler, const reel_def_path *path, reel_status status,
                            const char *format, ...) REEL_PRINTF(4);
void *reel_compile_allocate(reel_compiler *compiler, size_t count, size_t size);
const char *reel_compile_string(reel_compiler *compiler, const char *text);
/* Refuses a list that has a count and no items. */
bool reel_compile_list(const reel_compiler *compiler, const reel_def_path *path, const void *items, uint32_t count);
/* Refuses a number that is not finite, or not from `least` to `most`. */
bool reel_compile_range(const reel_compiler *compiler, const reel_def_path *path, double value, double least,
                        double most);
/* Copies a name into a scope that does not have it yet. */
const char *reel_compile_name(reel_compiler *compiler, const reel_def_path *path, uint32_t scope, const char *name,
                              uint32_t index);
/* The index of the `kind` that has this name, or REEL_NONE. */
uint32_t reel_compile_reference(const reel_compiler *compiler, const reel_def_path *path, uint32_t scope,
                                const char *kind, const char *name);
bool reel_compile_movie_clip(reel_compiler *compiler, const reel_def_path *path, const char *animation,
                             reel_state_clip *clip);

#endif
