/* The part of Godot's GDExtension interface that reel uses, as of Godot 4.4. Godot keeps it binary compatible, so
 * declaring it here lets the extension build with a C compiler alone. `godot --dump-gdextension-interface` writes the
 * whole, and tests/godot/run.py checks the sizes and hashes here against it. */
#ifndef REEL_GODOT_ABI_H
#define REEL_GODOT_ABI_H

#include <stddef.h>
#include <stdint.h>

/* Variant.Type. In a signature, NIL stands for no result, or for an argument of any type. */
typedef enum gd_type {
    GD_NIL = 0,
    GD_BOOL = 1,
    GD_INT = 2,
    GD_FLOAT = 3,
    GD_STRING = 4,
    GD_VECTOR2 = 5,
    GD_RECT2 = 7,
    GD_TRANSFORM2D = 11,
    GD_VECTOR4 = 12,
    GD_AABB = 16,
    GD_COLOR = 20,
    GD_STRING_NAME = 21,
    GD_RID = 23,
    GD_OBJECT = 24,
    GD_CALLABLE = 25,
    GD_DICTIONARY = 27,
    GD_ARRAY = 28,
    GD_BYTE_ARRAY = 29,
    GD_FLOAT32_ARRAY = 32,
    GD_STRING_ARRAY = 34,
    GD_TYPE_COUNT = 39,
} gd_type;

/* A Variant of a single-precision build. Zero bytes are null, and it may be moved with memcpy. */
typedef struct gd_var {
    uint64_t opaque[3];
} gd_var;

/* A String or a StringName. */
typedef struct gd_text {
    void *opaque;
} gd_text;

/* A packed array or a Callable. */
typedef struct gd_pair {
    uint64_t opaque[2];
} gd_pair;

typedef uint64_t gd_rid; /* 0 is none. */
typedef struct gd_object gd_object;

enum { GD_CALL_OK, GD_CALL_BAD_ARGUMENT = 2, GD_CALL_TOO_MANY, GD_CALL_TOO_FEW };
enum { GD_LEVEL_SCENE = 2, GD_LEVEL_EDITOR };

typedef struct gd_call_error {
    int32_t error, argument, expected;
} gd_call_error;

typedef struct gd_property_info { /* NOLINT(clang-analyzer-optin.performance.Padding): Godot's layout. */
    gd_type type;
    gd_text *name, *class_name;
    uint32_t hint;
    gd_text *hint_string;
    uint32_t usage;
} gd_property_info;

typedef struct gd_class_info {
    uint8_t is_virtual, is_abstract, is_exposed, is_runtime;
    const gd_text *icon_path;
    void *set, *get, *get_property_list, *free_property_list, *property_can_revert, *property_get_revert;
    uint8_t (*validate_property)(void *instance, gd_property_info *property);
    void (*notification)(void *instance, int32_t what, uint8_t reversed);
    void *to_string, *reference, *unreference;
    gd_object *(*create_instance)(void *user, uint8_t notify_postinitialize);
    void (*free_instance)(void *user, void *instance);
    void *recreate_instance, *get_virtual;
    void *(*get_virtual_data)(void *user, const gd_text *name, uint32_t hash);
    void (*call_virtual)(void *instance, const gd_text *name, void *data, const void *const *args, void *result);
    void *user;
} gd_class_info;

typedef struct gd_method_info {
    gd_text *name;
    void *user;
    void (*call)(void *user, void *instance, const gd_var *const *args, int64_t count, gd_var *result,
                 gd_call_error *error);
    void (*ptrcall)(void *user, void *instance, const void *const *args, void *result);
    uint32_t flags;
    uint8_t has_result;
    gd_property_info *result;
    uint32_t result_metadata, argument_count;
    gd_property_info *arguments;
    uint32_t *argument_metadata;
    uint32_t default_count;
    gd_var **defaults;
} gd_method_info;

typedef struct gd_callable_info {
    void *user, *token;
    uint64_t object_id;
    void (*call)(void *user, const gd_var *const *args, int64_t count, gd_var *result, gd_call_error *error);
    void *is_valid, *free, *hash, *equal, *less_than, *to_string, *get_argument_count;
} gd_callable_info;

typedef struct gd_binding_callbacks {
    void *create, *free, *reference;
} gd_binding_callbacks;

typedef struct gd_initialization {
    int32_t minimum_level;
    void *user;
    void (*initialize)(void *user, int32_t level);
    void (*deinitialize)(void *user, int32_t level);
} gd_initialization;

typedef void (*gd_function)(void);
typedef gd_function (*gd_get_function)(const char *name);
typedef void (*gd_converter)(void *uninitialized, const void *from);
typedef void (*gd_destructor)(void *value);
typedef void (*gd_utility)(void *result, const void *const *args, int count);

/* Calls X(result, name, parameters) for each function. Results by pointer go to uninitialized memory. */
#define GD_INTERFACE(X) \
    X(void *, mem_realloc, (void *, size_t)) \
    X(void, mem_free, (void *)) \
    X(void, print_error, (const char *, const char *, const char *, int32_t, uint8_t)) \
    X(void, print_warning, (const char *, const char *, const char *, int32_t, uint8_t)) \
    X(void, variant_new_copy, (gd_var *, const gd_var *)) \
    X(void, variant_destroy, (gd_var *)) \
    X(void, variant_call, (gd_var *, const gd_text *, const gd_var *const *, int64_t, gd_var *, gd_call_error *)) \
    X(void, variant_construct, (gd_type, gd_var *, const gd_var *const *, int32_t, gd_call_error *)) \
    X(void, variant_set_keyed, (gd_var *, const gd_var *, const gd_var *, uint8_t *)) \
    X(void, variant_get_indexed, (const gd_var *, int64_t, gd_var *, uint8_t *, uint8_t *)) \
    X(void, variant_stringify, (const gd_var *, gd_text *)) \
    X(gd_type, variant_get_type, (const gd_var *)) \
    X(uint64_t, variant_get_object_instance_id, (const gd_var *)) \
    X(uint8_t, variant_can_convert_strict, (gd_type, gd_type)) \
    X(void, variant_get_type_name, (gd_type, gd_text *)) \
    X(gd_converter, get_variant_from_type_constructor, (gd_type)) \
    X(gd_converter, get_variant_to_type_constructor, (gd_type)) \
    X(gd_destructor, variant_get_ptr_destructor, (gd_type)) \
    X(gd_utility, variant_get_ptr_utility_function, (const gd_text *, int64_t)) \
    X(void, string_new_with_utf8_chars, (gd_text *, const char *)) \
    X(int64_t, string_to_utf8_chars, (const gd_text *, char *, int64_t)) \
    X(void, string_name_new_with_utf8_chars, (gd_text *, const char *)) \
    X(const uint8_t *, packed_byte_array_operator_index_const, (const gd_pair *, int64_t)) \
    X(uint8_t *, image_ptrw, (gd_object *)) \
    X(void, object_method_bind_ptrcall, (const void *, gd_object *, const void *const *, void *)) \
    X(gd_object *, global_get_singleton, (const gd_text *)) \
    X(gd_object *, object_get_instance_from_id, (uint64_t)) \
    X(uint64_t, object_get_instance_id, (const gd_object *)) \
    X(void *, object_get_instance_binding, (gd_object *, void *, const gd_binding_callbacks *)) \
    X(void, object_set_instance_binding, (gd_object *, void *, void *, const gd_binding_callbacks *)) \
    X(void, object_set_instance, (gd_object *, const gd_text *, void *)) \
    X(void, ref_set_object, (void *, gd_object *)) \
    X(void, callable_custom_create2, (gd_pair *, gd_callable_info *)) \
    X(gd_object *, classdb_construct_object2, (const gd_text *)) \
    X(const void *, classdb_get_method_bind, (const gd_text *, const gd_text *, int64_t)) \
    X(void, classdb_register_extension_class4, (void *, const gd_text *, const gd_text *, const gd_class_info *)) \
    X(void, classdb_register_extension_class_method, (void *, const gd_text *, const gd_method_info *)) \
    X(void, classdb_register_extension_class_property, \
      (void *, const gd_text *, const gd_property_info *, const gd_text *, const gd_text *)) \
    X(void, classdb_register_extension_class_signal, \
      (void *, const gd_text *, const gd_text *, const gd_property_info *, int64_t)) \
    X(void, classdb_register_extension_class_integer_constant, \
      (void *, const gd_text *, const gd_text *, const gd_text *, int64_t, uint8_t)) \
    X(void, classdb_unregister_extension_class, (void *, const gd_text *)) \
    X(void, editor_add_plugin, (const gd_text *)) \
    X(void, editor_remove_plugin, (const gd_text *))

#endif
