/* What compiling a controller's root and its layers both use: messages that say where a fault is, and checks of
 * numbers and names. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "animator/controller/compile.h"
#include "base/text.h"

/* Finding a warning's line and column takes a pass over the file, so their number is limited. */
enum { COMPILE_MOST_WARNINGS = 100 };

const reel_json *reel_compile_json_at(const reel_compiler *compiler, const reel_def_path *path) {
    if (!compiler->document) return NULL;
    if (!path) return &compiler->document->root;
    const reel_json *parent = reel_compile_json_at(compiler, path->parent);
    if (!path->key) return path->index < parent->count ? &parent->items[path->index] : parent;
    const reel_json *member = reel_json_get(parent, path->key);
    return member ? member : parent;
}

static void compile_write_path(const reel_def_path *path, char *out, size_t capacity) {
    if (!path) {
        snprintf(out, capacity, "$");
        return;
    }
    compile_write_path(path->parent, out, capacity);
    size_t used = strlen(out);
    if (path->key) snprintf(out + used, capacity - used, ".%s", path->key);
    if (!path->key) snprintf(out + used, capacity - used, "[%lu]", (unsigned long)path->index);
}

static void compile_describe(const reel_compiler *compiler, const reel_def_path *path, reel_error *err,
                             reel_status status, const char *format, va_list arguments) {
    char cause[768];
    vsnprintf(cause, sizeof cause, format, arguments);
    const reel_json_document *document = compiler->document;
    if (document) {
        reel_json_set_error(document, reel_compile_json_at(compiler, path), err, status, "%s", cause);
        return;
    }
    char place[160];
    compile_write_path(path, place, sizeof place);
    reel_set_error(err, status, "%s: %s: %s", compiler->desc.file, place, cause);
}

void reel_compile_set_error(const reel_compiler *compiler, const reel_def_path *path, reel_status status,
                            const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    compile_describe(compiler, path, compiler->err, status, format, arguments);
    va_end(arguments);
}

void reel_compile_warn(reel_compiler *compiler, const reel_def_path *path, const char *format, ...) {
    const reel_warnings *warnings = &compiler->desc.warnings;
    if (!warnings->report || compiler->warning_count > COMPILE_MOST_WARNINGS) return;
    if (compiler->warning_count++ == COMPILE_MOST_WARNINGS) {
        reel_warn(warnings, REEL_BAD_VALUE, "%s: further warnings are not shown", compiler->desc.file);
        return;
    }
    reel_error warning;
    va_list arguments;
    va_start(arguments, format);
    compile_describe(compiler, path, &warning, REEL_BAD_VALUE, format, arguments);
    va_end(arguments);
    warnings->report(warnings->user, &warning);
}

void *reel_compile_allocate(reel_compiler *compiler, size_t count, size_t size) {
    void *block = reel_arena_allocate(&compiler->controller->arena, count, size);
    if (!block) reel_fail_memory(compiler->err, compiler->desc.file);
    return block;
}

const char *reel_compile_string(reel_compiler *compiler, const char *text) {
    const char *copy = reel_arena_string(&compiler->controller->arena, text, strlen(text));
    if (!copy) reel_fail_memory(compiler->err, compiler->desc.file);
    return copy;
}

bool reel_compile_list(const reel_compiler *compiler, const reel_def_path *path, const void *items, uint32_t count) {
    if (items || !count) return true;
    return reel_compile_fail(compiler, path, REEL_BAD_VALUE, "is NULL, but its count is %lu", (unsigned long)count);
}

bool reel_compile_range(const reel_compiler *compiler, const reel_def_path *path, double value, double least,
                        double most) {
    if (value >= least && value <= most) return true;
    if (!isfinite(value)) return reel_compile_fail(compiler, path, REEL_BAD_VALUE, "must be a finite number");
    char got[REEL_NUMBER_SIZE], low[REEL_NUMBER_SIZE], high[REEL_NUMBER_SIZE];
    reel_format_double(value, got);
    reel_format_double(least, low);
    reel_format_double(most, high);
    if (most == DBL_MAX)
        return reel_compile_fail(compiler, path, REEL_BAD_VALUE, "must be %s or more, not %s", low, got);
    return reel_compile_fail(compiler, path, REEL_BAD_VALUE, "must be from %s to %s, not %s", low, high, got);
}

const char *reel_compile_name(reel_compiler *compiler, const reel_def_path *path, uint32_t scope, const char *name,
                              uint32_t index) {
    if (!name) {
        reel_compile_set_error(compiler, path, REEL_BAD_FORMAT, "has no name");
        return NULL;
    }
    if (reel_controller_lookup(compiler->controller, scope, name) != REEL_NONE) {
        reel_compile_set_error(compiler, REEL_PATH_KEY(path, "name"), REEL_DUPLICATE_NAME,
                               "the name \"%s\" is used twice", name);
        return NULL;
    }
    const char *copy = reel_compile_string(compiler, name);
    if (!copy || reel_controller_define(compiler->controller, scope, copy, index)) return copy;
    reel_fail_memory(compiler->err, compiler->desc.file);
    return NULL;
}

uint32_t reel_compile_reference(const reel_compiler *compiler, const reel_def_path *path, uint32_t scope,
                                const char *kind, const char *name) {
    uint32_t index = reel_controller_lookup(compiler->controller, scope, name);
    if (index != REEL_NONE) return index;
    char names[REEL_NAME_LIST_SIZE];
    reel_compile_set_error(compiler, path, REEL_BAD_REFERENCE, "no %s is named \"%s\"; %s", kind, name ? name : "",
                           reel_controller_list_names(compiler->controller, scope, scope, names));
    return REEL_NONE;
}

bool reel_compile_movie_clip(reel_compiler *compiler, const reel_def_path *path, const char *animation,
                             reel_state_clip *clip) {
    const reel_movie *movie = compiler->desc.movie;
    if (!movie) {
        return reel_compile_fail(compiler, path, REEL_BAD_REFERENCE,
                                 "\"%s\" would be an animation of a movie, but no movie was given", animation);
    }
    reel_error missing;
    uint32_t index = reel_movie_find_animation(movie, animation, &missing);
    if (index == REEL_NONE) return reel_compile_fail(compiler, path, REEL_BAD_REFERENCE, "%s", missing.message);
    *clip = reel_movie_clip(movie, index);
    return true;
}
