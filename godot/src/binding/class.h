/* Classes that Godot can use, described by tables. The same tables give the editor its class help. */
#ifndef REEL_GODOT_CLASS_H
#define REEL_GODOT_CLASS_H

#include "binding/variant.h"

enum { GD_MAX_ARGUMENTS = 5 };

/* PropertyHint and PropertyUsageFlags. */
enum {
    GD_HINT_RANGE = 1,
    GD_HINT_ENUM = 2,
    GD_HINT_SUGGESTION = 3,
    GD_HINT_FILE = 13,
    GD_HINT_RESOURCE = 17,
    GD_HINT_NO_ALPHA = 21,
};
enum {
    GD_USAGE_STORAGE = 2,
    GD_USAGE_EDITOR = 4,
    GD_USAGE_INTERNAL = 8,
    GD_USAGE_ANY_TYPE = 1 << 17,
    GD_USAGE_KEYING_INCREMENTS = 1 << 25,
    GD_USAGE_READ_ONLY = 1 << 28,
    GD_USAGE_DEFAULT = GD_USAGE_STORAGE | GD_USAGE_EDITOR,
};

/* Notifications of a Node and a CanvasItem. */
enum {
    GD_ENTER_TREE = 10,
    GD_INTERNAL_PROCESS = 25,
    GD_DRAW = 30,
    GD_VISIBILITY_CHANGED,
    GD_ENTER_CANVAS,
    GD_EXIT_CANVAS
};

/* Arguments have their declared types, with defaults filled in. `self` is NULL for a static method. */
typedef gd_var gd_method_function(void *self, const gd_var *args);

typedef struct gd_argument {
    const char *name;
    gd_type type;
    const char *fallback; /* Its default, as a literal. */
} gd_argument;

/* A name that starts with an underscore overrides one of Godot's virtual methods. A signal has no function. */
typedef struct gd_method { /* NOLINT(clang-analyzer-optin.performance.Padding): in the order that tables give them. */
    const char *name;
    gd_method_function *function;
    gd_argument args[GD_MAX_ARGUMENTS];
    const char *help; /* In Godot's BBCode. */
    gd_type result;
    const char *class_name; /* Of the result, or of the argument, that is an object. */
    bool is_static, returns_any;
} gd_method;

/* It gets the methods set_NAME, and get_NAME or the one that `getter` names. */
typedef struct gd_property { /* NOLINT(clang-analyzer-optin.performance.Padding): likewise. */
    const char *name;
    gd_type type;
    gd_method_function *set, *get;
    const char *fallback; /* Its first value, for the help. */
    const char *help;
    uint32_t hint;
    const char *hint_text; /* For an object, its class. */
    uint32_t usage;        /* Default: GD_USAGE_DEFAULT. */
    const char *getter;
    bool takes_any; /* The setter checks the type itself. */
} gd_property;

typedef struct gd_constant {
    const char *enumeration, *name;
    int value;
    const char *help;
} gd_constant;

/* Every table ends with a row of zeros. */
typedef struct gd_class {
    const char *name, *parent;
    const char *summary, *help; /* For the help; NULL if users have no need of the class. */
    size_t size;                /* Of an instance, which starts with a gd_instance and is zeroed. */
    void (*create)(void *self);
    void (*destroy)(void *self); /* The object can no longer be called. */
    void (*notify)(void *self, int what);
    void (*before_call)(void *self); /* Of any method or accessor. */
    /* May change how the inspector shows a property: returns its hint's new text, or NULL. */
    const char *(*describe)(void *self, const char *property, uint32_t *usage);
    const gd_method *methods[4];
    const gd_property *properties;
    const gd_method *signals;
    const gd_constant *constants;
} gd_class;

typedef struct gd_instance {
    const gd_class *class;
    gd_object *object;
} gd_instance;

void gd_register(const gd_class *class);
void gd_unregister(const gd_class *class);

/* The instance behind a value, or NULL if it is not a living object of that class. */
void *gd_instance_of(gd_var value, const gd_class *class);
gd_var gd_self(const void *instance);
/* The text of a drop-down's hint. Names with a comma, which Godot would split, are left out. */
const char *gd_hint_list(gd_var names);

static inline uint32_t gd_argument_count(const gd_method *method) {
    uint32_t count = 0;
    while (count < GD_MAX_ARGUMENTS && method->args[count].name) count++;
    return count;
}

static inline const char *gd_getter_name(const gd_property *property) {
    return property->getter ? property->getter : gd_format("get_%s", property->name);
}

#endif
