/* Registers classes with Godot, and adapts its two calling conventions to functions that take and return Variants. */
#include "binding/class.h"

#include <stdlib.h>
#include <string.h>

#include "binding/engine.h"

enum { METHOD_NORMAL = 1, METHOD_STATIC = 32, NOTIFICATION_POSTINITIALIZE = 0, MAX_ACCESSORS = 64 };

/* The setters and getters of all properties. Godot holds pointers to them. */
static gd_method accessors[MAX_ACCESSORS];
static uint32_t accessor_count;

static gd_var call_function(const gd_method *method, gd_instance *instance, const gd_var *args) {
    if (instance && !method->is_static && instance->class->before_call) instance->class->before_call(instance);
    return method->function(instance, args);
}

static void call_with_variants(void *user, void *instance, const gd_var *const *given, int64_t count, gd_var *result,
                               gd_call_error *error) {
    const gd_method *method = user;
    int32_t wanted = (int32_t)gd_argument_count(method);
    *error = (gd_call_error){count > wanted ? GD_CALL_TOO_MANY : GD_CALL_OK, 0, wanted};
    gd_temporary *scope = gd_begin_scope();
    gd_var args[GD_MAX_ARGUMENTS];
    for (int32_t i = 0; i < wanted && error->error == GD_CALL_OK; i++) {
        const gd_argument *argument = &method->args[i];
        if (i >= count && !argument->fallback) {
            error->error = GD_CALL_TOO_FEW;
        } else if (i >= count) {
            args[i] = gd_convert(gd_parse(argument->fallback), argument->type);
        } else if (argument->type == GD_NIL || gd.variant_can_convert_strict(gd_type_of(*given[i]), argument->type)) {
            args[i] = gd_convert(*given[i], argument->type);
        } else {
            *error = (gd_call_error){GD_CALL_BAD_ARGUMENT, i, (int32_t)argument->type};
        }
    }
    if (error->error == GD_CALL_OK) gd_keep(result, call_function(method, instance, args));
    gd_end_scope(scope);
}

/* Arguments and the result are in their types' own forms, and `result` already holds a value. */
static void call_with_pointers(void *user, void *instance, const void *const *given, void *result) {
    const gd_method *method = user;
    gd_temporary *scope = gd_begin_scope();
    gd_var args[GD_MAX_ARGUMENTS];
    for (uint32_t i = 0; i < gd_argument_count(method); i++) {
        args[i] = given[i] ? gd_wrap(method->args[i].type, given[i]) : GD_NULL;
    }
    gd_var value = call_function(method, instance, args);
    if (result && method->returns_any) {
        gd_keep(result, value);
    } else if (result && method->result == GD_OBJECT) {
        gd.ref_set_object(result, gd_to_object(value));
    } else if (result && method->result != GD_NIL) {
        gd_destroy(method->result, result);
        gd_unwrap(value, method->result, result);
    }
    gd_end_scope(scope);
}

static void *find_virtual(void *user, const gd_text *name, uint32_t hash) {
    (void)hash;
    const gd_class *class = user;
    gd_temporary *scope = gd_begin_scope();
    const char *wanted = gd_to_text(gd_wrap(GD_STRING_NAME, name));
    const gd_method *found = NULL;
    for (size_t table = 0; table < GD_COUNT(class->methods); table++) {
        for (const gd_method *method = class->methods[table]; method && method->name; method++) {
            if (strcmp(method->name, wanted) == 0) found = method;
        }
    }
    gd_end_scope(scope);
    return (void *)found;
}

static void call_virtual(void *instance, const gd_text *name, void *method, const void *const *args, void *result) {
    (void)name;
    call_with_pointers(method, instance, args, result);
}

static gd_object *create_instance(void *user, uint8_t notify) {
    const gd_class *class = user;
    gd_temporary *scope = gd_begin_scope();
    gd_instance *instance = gd_allocate(class->size);
    gd_object *object = gd.classdb_construct_object2(gd_raw_name(class->parent));
    *instance = (gd_instance){class, object};
    gd.object_set_instance(object, gd_raw_name(class->name), instance);
    gd.object_set_instance_binding(object, gd.library, instance, &(gd_binding_callbacks){0});
    if (class->create) class->create(instance);
    /* Not through a Variant, whose release would free a RefCounted that nothing holds yet. */
    if (notify) GD_DO(object, notification, &(int64_t){NOTIFICATION_POSTINITIALIZE}, &(uint8_t){false});
    gd_end_scope(scope);
    return object;
}

static void free_instance(void *user, void *instance) {
    const gd_class *class = user;
    gd_temporary *scope = gd_begin_scope();
    if (class->destroy) class->destroy(instance);
    gd_end_scope(scope);
    gd_free(instance);
}

static void notify_instance(void *instance, int32_t what, uint8_t reversed) {
    (void)reversed;
    gd_temporary *scope = gd_begin_scope();
    ((gd_instance *)instance)->class->notify(instance, what);
    gd_end_scope(scope);
}

static uint8_t validate_property(void *instance, gd_property_info *property) {
    gd_temporary *scope = gd_begin_scope();
    const char *name = gd_to_text(gd_wrap(GD_STRING_NAME, property->name));
    const char *hint = ((gd_instance *)instance)->class->describe(instance, name, &property->usage);
    if (hint) {
        gd_destroy(GD_STRING, property->hint_string);
        gd.string_new_with_utf8_chars(property->hint_string, hint);
    }
    gd_end_scope(scope);
    return true;
}

static gd_property_info describe_value(const char *name, gd_type type, const char *class_name) {
    return (gd_property_info){
        .type = type,
        .name = gd_raw_name(name),
        .class_name = gd_raw_name(type == GD_OBJECT ? class_name : ""),
        .hint_string = gd_raw_string(""),
        .usage = GD_USAGE_DEFAULT | (type == GD_NIL ? GD_USAGE_ANY_TYPE : 0),
    };
}

static uint32_t describe_arguments(const gd_method *method, gd_property_info infos[GD_MAX_ARGUMENTS]) {
    uint32_t count = gd_argument_count(method);
    for (uint32_t i = 0; i < count; i++) {
        infos[i] = describe_value(method->args[i].name, method->args[i].type, method->class_name);
    }
    return count;
}

static void register_method(const gd_text *class_name, const gd_method *method, const char *name) {
    gd_property_info arguments[GD_MAX_ARGUMENTS], result = describe_value("", method->result, method->class_name);
    gd_var values[GD_MAX_ARGUMENTS], *defaults[GD_MAX_ARGUMENTS];
    gd_method_info info = {
        .name = gd_raw_name(name),
        .user = (void *)method,
        .call = call_with_variants,
        .ptrcall = call_with_pointers,
        .flags = METHOD_NORMAL | (method->is_static ? METHOD_STATIC : 0),
        .has_result = method->result != GD_NIL || method->returns_any,
        .result = &result,
        .argument_count = describe_arguments(method, arguments),
        .arguments = arguments,
        .argument_metadata = (uint32_t[GD_MAX_ARGUMENTS]){0},
        .defaults = defaults,
    };
    for (uint32_t i = 0; i < info.argument_count; i++) {
        if (!method->args[i].fallback) continue;
        values[i] = gd_convert(gd_parse(method->args[i].fallback), method->args[i].type);
        defaults[info.default_count++] = &values[i];
    }
    gd.classdb_register_extension_class_method(gd.library, class_name, &info);
}

static void register_property(const gd_text *class_name, const gd_property *property) {
    if (accessor_count + 2 > MAX_ACCESSORS) abort();
    gd_method *set = &accessors[accessor_count++], *get = &accessors[accessor_count++];
    gd_type taken = property->takes_any ? GD_NIL : property->type;
    *set = (gd_method){.function = property->set, .args = {{"value", taken, NULL}}, .class_name = property->hint_text};
    *get = (gd_method){.function = property->get, .result = property->type, .class_name = property->hint_text};
    const char *setter = gd_format("set_%s", property->name), *getter = gd_getter_name(property);
    register_method(class_name, set, setter);
    register_method(class_name, get, getter);

    gd_property_info info = describe_value(property->name, property->type, property->hint_text);
    info.hint = property->hint;
    info.hint_string = gd_raw_string(property->hint_text);
    if (property->usage) info.usage = property->usage;
    gd.classdb_register_extension_class_property(gd.library, class_name, &info, gd_raw_name(setter),
                                                 gd_raw_name(getter));
}

void gd_register(const gd_class *class) {
    const gd_text *name = gd_raw_name(class->name);
    gd_class_info info = {
        .is_exposed = true,
        .validate_property = class->describe ? validate_property : NULL,
        .notification = class->notify ? notify_instance : NULL,
        .create_instance = create_instance,
        .free_instance = free_instance,
        .get_virtual_data = find_virtual,
        .call_virtual = call_virtual,
        .user = (void *)class,
    };
    gd.classdb_register_extension_class4(gd.library, name, gd_raw_name(class->parent), &info);
    for (size_t table = 0; table < GD_COUNT(class->methods); table++) {
        for (const gd_method *method = class->methods[table]; method && method->name; method++) {
            if (method->name[0] != '_') register_method(name, method, method->name);
        }
    }
    for (const gd_property *row = class->properties; row && row->name; row++) register_property(name, row);
    for (const gd_method *signal = class->signals; signal && signal->name; signal++) {
        gd_property_info arguments[GD_MAX_ARGUMENTS];
        uint32_t count = describe_arguments(signal, arguments);
        gd.classdb_register_extension_class_signal(gd.library, name, gd_raw_name(signal->name), arguments, count);
    }
    for (const gd_constant *constant = class->constants; constant && constant->name; constant++) {
        gd.classdb_register_extension_class_integer_constant(gd.library, name, gd_raw_name(constant->enumeration),
                                                             gd_raw_name(constant->name), constant->value, false);
    }
}

void gd_unregister(const gd_class *class) {
    gd.classdb_unregister_extension_class(gd.library, gd_raw_name(class->name));
    for (const gd_property *row = class->properties; row && row->name; row++) accessor_count -= 2;
}

void *gd_instance_of(gd_var value, const gd_class *class) {
    gd_object *object = gd_to_object(value);
    gd_instance *instance = object ? gd.object_get_instance_binding(object, gd.library, NULL) : NULL;
    return instance && instance->class == class ? instance : NULL;
}

gd_var gd_self(const void *instance) {
    return gd_from_object(((const gd_instance *)instance)->object);
}

const char *gd_hint_list(gd_var names) {
    gd_var listed = gd_empty(GD_STRING_ARRAY);
    for (int64_t i = 0, count = gd_size(names); i < count; i++) {
        if (!strchr(gd_to_text(gd_at(names, i)), ',')) gd_append(listed, gd_at(names, i));
    }
    return gd_to_text(GD_CALL(gd_string(","), "join", listed));
}
