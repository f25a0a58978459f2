/* Godot's values in C, and calls to its methods by name. */
#include "binding/variant.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { STR_TO_VAR_HASH = 1891498491 };

struct gd_temporary {
    gd_temporary *previous;
    gd_type type; /* Of `value` in its own form; NIL if that is a Variant. */
    gd_var value;
    char text[];
};

gd_interface gd;
static gd_converter wrappers[GD_TYPE_COUNT], unwrappers[GD_TYPE_COUNT];
static gd_destructor destructors[GD_TYPE_COUNT];
static _Thread_local gd_temporary *temporaries; /* Resources load on threads. */

bool gd_load_interface(gd_get_function get_function, void *library) {
#define X(result, name, parameters) \
    gd.name = (result(*) parameters)get_function(#name); \
    if (!gd.name) return false;
    GD_INTERFACE(X)
#undef X
    gd.library = library;
    for (gd_type type = GD_BOOL; type < GD_TYPE_COUNT; type++) {
        wrappers[type] = gd.get_variant_from_type_constructor(type);
        unwrappers[type] = gd.get_variant_to_type_constructor(type);
        destructors[type] = gd.variant_get_ptr_destructor(type);
    }
    return true;
}

static void *resize(void *user, void *block, size_t size) {
    (void)user;
    if (size > 0) return gd.mem_realloc(block, size);
    gd_free(block);
    return NULL;
}

const reel_allocator gd_allocator = {.resize = resize};

void *gd_allocate(size_t size) {
    uint32_t capacity = 0;
    return gd_reserve(NULL, &capacity, 1, size);
}

void gd_free(void *block) {
    if (block) gd.mem_free(block);
}

void *gd_reserve(void *items, uint32_t *capacity, uint32_t count, size_t item_size) {
    if (count <= *capacity) return items;
    uint32_t grown = count > 2 * *capacity ? count : 2 * *capacity;
    char *block = gd.mem_realloc(items, grown * item_size);
    if (!block) abort();
    memset(block + *capacity * item_size, 0, (grown - *capacity) * item_size);
    *capacity = grown;
    return block;
}

gd_temporary *gd_begin_scope(void) {
    return temporaries;
}

void gd_end_scope(gd_temporary *scope) {
    while (temporaries != scope) {
        gd_temporary *last = temporaries;
        temporaries = last->previous;
        if (last->type == GD_NIL) gd.variant_destroy(&last->value);
        gd_destroy(last->type, &last->value);
        gd_free(last);
    }
}

static gd_temporary *add_temporary(gd_type type, size_t text_size) {
    gd_temporary *added = gd_allocate(sizeof *added + text_size);
    added->previous = temporaries;
    added->type = type;
    temporaries = added;
    return added;
}

/* Hands a new value to the scope. */
static gd_var temporary(gd_var value) {
    gd_type type = gd_type_of(value);
    bool owns_memory = type > GD_FLOAT && type != GD_RID;
    if (owns_memory) add_temporary(GD_NIL, 0)->value = value;
    return value;
}

void gd_keep(gd_var *kept, gd_var value) {
    gd_var old = *kept;
    gd.variant_new_copy(kept, &value);
    gd.variant_destroy(&old);
}

gd_var gd_wrap(gd_type type, const void *value) {
    gd_var wrapped;
    if (type == GD_NIL) {
        gd.variant_new_copy(&wrapped, value);
    } else {
        wrappers[type](&wrapped, value);
    }
    return temporary(wrapped);
}

void gd_unwrap(gd_var value, gd_type type, void *out) {
    value = gd_convert(value, type);
    unwrappers[type](out, &value);
}

void gd_destroy(gd_type type, void *value) {
    if (destructors[type]) destructors[type](value);
}

gd_type gd_type_of(gd_var value) {
    return gd.variant_get_type(&value);
}

gd_var gd_empty(gd_type type) {
    gd_var made = GD_NULL;
    gd.variant_construct(type, &made, NULL, 0, &(gd_call_error){0});
    return temporary(made);
}

gd_var gd_convert(gd_var value, gd_type type) {
    if (type == GD_NIL || gd_type_of(value) == type) return value;
    gd_var made = GD_NULL;
    gd_call_error error = {0};
    gd.variant_construct(type, &made, (const gd_var *[]){&value}, 1, &error);
    return error.error == GD_CALL_OK ? temporary(made) : gd_empty(type);
}

gd_var gd_parse(const char *literal) {
    gd_var parsed = GD_NULL;
    gd_utility str_to_var = gd.variant_get_ptr_utility_function(gd_raw_name("str_to_var"), STR_TO_VAR_HASH);
    str_to_var(&parsed, (const void *[]){gd_raw_string(literal)}, 1);
    return temporary(parsed);
}

gd_text *gd_raw_name(const char *text) {
    gd_text *name = (gd_text *)&add_temporary(GD_STRING_NAME, 0)->value;
    gd.string_name_new_with_utf8_chars(name, text ? text : "");
    return name;
}

gd_text *gd_raw_string(const char *text) {
    gd_text *string = (gd_text *)&add_temporary(GD_STRING, 0)->value;
    gd.string_new_with_utf8_chars(string, text ? text : "");
    return string;
}

gd_var gd_bool(bool value) {
    return gd_wrap(GD_BOOL, &(uint8_t){value});
}

gd_var gd_int(int64_t value) {
    return gd_wrap(GD_INT, &value);
}

gd_var gd_float(double value) {
    return gd_wrap(GD_FLOAT, &value);
}

gd_var gd_string(const char *text) {
    return gd_wrap(GD_STRING, gd_raw_string(text));
}

gd_var gd_name(const char *text) {
    return gd_wrap(GD_STRING_NAME, gd_raw_name(text));
}

gd_var gd_from_rid(gd_rid rid) {
    return gd_wrap(GD_RID, &rid);
}

gd_var gd_from_object(gd_object *object) {
    return object ? gd_wrap(GD_OBJECT, &object) : GD_NULL;
}

gd_var gd_bytes(const void *data, size_t size) {
    gd_var sized = gd_empty(GD_BYTE_ARRAY);
    if (size == 0) return sized;
    GD_CALL(sized, "resize", gd_int((int64_t)size));
    if (gd_size(sized) != (int64_t)size) abort();
    /* Nothing shares the new array yet, so it can be filled in place. */
    if (data) memcpy((void *)gd_to_bytes(sized).data, data, size);
    return sized;
}

static void call_function(void *user, const gd_var *const *args, int64_t count, gd_var *result, gd_call_error *error) {
    (void)args, (void)count, (void)result;
    gd_temporary *scope = gd_begin_scope();
    ((void (*)(void))user)();
    gd_end_scope(scope);
    error->error = GD_CALL_OK;
}

gd_var gd_callable(void (*function)(void)) {
    gd_pair *callable = (gd_pair *)&add_temporary(GD_CALLABLE, 0)->value;
    gd_callable_info info = {.user = (void *)function, .token = gd.library, .call = call_function};
    gd.callable_custom_create2(callable, &info);
    return gd_wrap(GD_CALLABLE, callable);
}

bool gd_to_bool(gd_var value) {
    uint8_t plain;
    gd_unwrap(value, GD_BOOL, &plain);
    return plain;
}

int64_t gd_to_int(gd_var value) {
    int64_t plain;
    gd_unwrap(value, GD_INT, &plain);
    return plain;
}

double gd_to_float(gd_var value) {
    double plain;
    gd_unwrap(value, GD_FLOAT, &plain);
    return plain;
}

gd_rid gd_to_rid(gd_var value) {
    gd_rid plain;
    gd_unwrap(value, GD_RID, &plain);
    return plain;
}

gd_object *gd_to_object(gd_var value) {
    return gd.object_get_instance_from_id(gd.variant_get_object_instance_id(&value));
}

const char *gd_to_text(gd_var value) {
    gd_text *string = gd_raw_string("");
    gd_destroy(GD_STRING, string);
    gd.variant_stringify(&value, string);
    int64_t length = gd.string_to_utf8_chars(string, NULL, 0);
    char *text = add_temporary(GD_NIL, (size_t)length + 1)->text;
    gd.string_to_utf8_chars(string, text, length);
    return text;
}

reel_bytes gd_to_bytes(gd_var value) {
    if (gd_type_of(value) != GD_BYTE_ARRAY || gd_size(value) == 0) return (reel_bytes){"", 0};
    gd_pair array;
    gd_unwrap(value, GD_BYTE_ARRAY, &array);
    reel_bytes bytes = {gd.packed_byte_array_operator_index_const(&array, 0), (size_t)gd_size(value)};
    gd_destroy(GD_BYTE_ARRAY, &array);
    return bytes;
}

const char *gd_format(const char *format, ...) {
    va_list args;
    va_start(args, format);
    size_t size = (size_t)vsnprintf(NULL, 0, format, args) + 1;
    va_end(args);
    char *text = add_temporary(GD_NIL, size)->text;
    va_start(args, format);
    vsnprintf(text, size, format, args);
    va_end(args);
    return text;
}

gd_var gd_singleton(const char *name) {
    return gd_from_object(gd.global_get_singleton(gd_raw_name(name)));
}

gd_var gd_new(const char *class_name) {
    return GD_CALL(gd_singleton("ClassDB"), "instantiate", gd_name(class_name));
}

bool gd_is_class(gd_var object, const char *class_name) {
    return gd_to_bool(GD_CALL(object, "is_class", gd_string(class_name)));
}

bool gd_in_editor(void) {
    return gd_to_bool(gd_call(gd_singleton("Engine"), "is_editor_hint"));
}

gd_var gd_call_with(gd_var target, const gd_text *method, const gd_var *args, size_t count) {
    const gd_var *pointers[10];
    if (count > GD_COUNT(pointers)) abort();
    for (size_t i = 0; i < count; i++) pointers[i] = &args[i];
    gd_var result = GD_NULL;
    gd_call_error error = {0};
    gd.variant_call(&target, method, pointers, (int64_t)count, &result, &error);
    if (error.error != GD_CALL_OK) {
        gd_error(gd_format("reel: Godot refused a call to %s()", gd_to_text(gd_wrap(GD_STRING_NAME, method))));
    }
    return temporary(result);
}

gd_var gd_call(gd_var target, const char *method) {
    return gd_call_with(target, gd_raw_name(method), NULL, 0);
}

int64_t gd_size(gd_var collection) {
    return gd_to_int(gd_call(collection, "size"));
}

gd_var gd_at(gd_var array, int64_t index) {
    gd_var item = GD_NULL;
    gd.variant_get_indexed(&array, index, &item, &(uint8_t){0}, &(uint8_t){0});
    return temporary(item);
}

void gd_append(gd_var array, gd_var item) {
    GD_CALL(array, "append", item);
}

void gd_set(gd_var dictionary, const char *key, gd_var value) {
    gd_var name = gd_string(key);
    gd.variant_set_keyed(&dictionary, &name, &value, &(uint8_t){0});
}

gd_var gd_get(gd_var dictionary, const char *key) {
    return GD_CALL(dictionary, "get", gd_string(key));
}

void gd_error(const char *message) {
    gd.print_error(message, "reel", "addons/reel", 0, true);
}

void gd_warning(const char *message) {
    gd.print_warning(message, "reel", "addons/reel", 0, true);
}

static void report_warning(void *user, const reel_error *warning) {
    (void)user;
    gd_warning(warning->message);
}

const reel_warnings gd_warnings = {.report = report_warning};
