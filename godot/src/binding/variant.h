/* Godot's values in C, and calls to its methods by name.
 *
 * Every value and string that a function here returns is a temporary: it is released at the end of the enclosing
 * scope. Each call from Godot into the extension is a scope. Use gd_keep() to hold a value for longer. */
#ifndef REEL_GODOT_VARIANT_H
#define REEL_GODOT_VARIANT_H

#include "binding/abi.h"
#include "reel/geometry.h"

#define GD_COUNT(array) (sizeof(array) / sizeof *(array)) /* NOLINT(bugprone-sizeof-expression) */
#define GD_NULL ((gd_var){{0}})
#ifdef __GNUC__
#define GD_PRINTF(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define GD_PRINTF(index)
#endif

typedef struct gd_interface {
#define X(result, name, parameters) result(*name) parameters;
    GD_INTERFACE(X)
#undef X
    void (*editor_help_load_xml_from_utf8_chars)(const char *); /* NULL outside the editor. */
    void *library;
} gd_interface;

extern gd_interface gd;

/* Fills `gd`. Returns false if this Godot is too old. */
bool gd_load_interface(gd_get_function get_function, void *library);

/* Godot's allocator, so that its monitors count reel's memory. Like Godot, gd_allocate() and gd_reserve() stop the
 * program when memory runs out. New bytes are zero. */
extern const reel_allocator gd_allocator;
void *gd_allocate(size_t size);
void gd_free(void *block);
void *gd_reserve(void *items, uint32_t *capacity, uint32_t count, size_t item_size);

#define GD_LIST(type) \
    struct { \
        type *items; \
        uint32_t count, capacity; \
    }
#define GD_ITEM_SIZE(list) sizeof((list)->items[0]) /* NOLINT(bugprone-sizeof-expression) */
#define GD_RESERVE(list, wanted) \
    ((list)->items = gd_reserve((list)->items, &(list)->capacity, wanted, GD_ITEM_SIZE(list)))
#define GD_PUSH(list, item) (GD_RESERVE(list, (list)->count + 1), (list)->items[(list)->count++] = (item))

/* Scopes nest, and belong to one thread. */
typedef struct gd_temporary gd_temporary;
gd_temporary *gd_begin_scope(void);
void gd_end_scope(gd_temporary *scope);
/* Replaces `*kept` with a reference of its own to `value`. Keep GD_NULL to let go. */
void gd_keep(gd_var *kept, gd_var value);

typedef struct gd_color {
    float r, g, b, a;
} gd_color;

/* `value` points at the type's own form. Vector2, Rect2 and Transform2D are laid out as reel's point, rectangle and
 * matrix. */
gd_var gd_wrap(gd_type type, const void *value);
/* Converts if need be. A string, array or dictionary written to `out` is the caller's, for gd_destroy(). */
void gd_unwrap(gd_var value, gd_type type, void *out);
void gd_destroy(gd_type type, void *value);
gd_type gd_type_of(gd_var value);
gd_var gd_convert(gd_var value, gd_type type);
/* An empty array or dictionary. */
gd_var gd_empty(gd_type type);
/* Reads a literal as str_to_var() does. */
gd_var gd_parse(const char *literal);

gd_var gd_bool(bool value);
gd_var gd_int(int64_t value);
gd_var gd_float(double value);
gd_var gd_string(const char *text); /* NULL is "". */
gd_var gd_name(const char *text);
gd_var gd_from_rid(gd_rid rid);
gd_var gd_from_object(gd_object *object);
gd_var gd_bytes(const void *data, size_t size);
gd_var gd_callable(void (*function)(void));

bool gd_to_bool(gd_var value);
int64_t gd_to_int(gd_var value);
double gd_to_float(gd_var value);
gd_rid gd_to_rid(gd_var value);
gd_object *gd_to_object(gd_var value); /* NULL if it is none, or was freed. */
const char *gd_to_text(gd_var value);  /* As str() gives it, in UTF-8. */
reel_bytes gd_to_bytes(gd_var value);  /* Valid while the PackedByteArray is unchanged. */
const char *gd_format(const char *format, ...) GD_PRINTF(1);

/* For the interface's own functions. */
gd_text *gd_raw_name(const char *text);
gd_text *gd_raw_string(const char *text);

gd_var gd_singleton(const char *name);
gd_var gd_new(const char *class_name);
bool gd_is_class(gd_var object, const char *class_name);
bool gd_in_editor(void);

/* Calls a method of an object, array, dictionary or string. */
gd_var gd_call_with(gd_var target, const gd_text *method, const gd_var *args, size_t count);
gd_var gd_call(gd_var target, const char *method);
#define GD_CALL(target, method, ...) \
    gd_call_with(target, gd_raw_name(method), (gd_var[]){__VA_ARGS__}, sizeof((gd_var[]){__VA_ARGS__}) / sizeof(gd_var))
#define GD_CALL_STATIC(class_name, method, ...) \
    GD_CALL(gd_singleton("ClassDB"), "class_call_static", gd_name(class_name), gd_name(method), __VA_ARGS__)

int64_t gd_size(gd_var collection);
gd_var gd_at(gd_var array, int64_t index);
void gd_append(gd_var array, gd_var item);
void gd_set(gd_var dictionary, const char *key, gd_var value);
gd_var gd_get(gd_var dictionary, const char *key); /* Null if it is not there. */

/* Write one line to Godot's log. */
void gd_error(const char *message);
void gd_warning(const char *message);
extern const reel_warnings gd_warnings;

#endif
