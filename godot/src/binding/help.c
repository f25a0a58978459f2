/* Writes a class's tables in the XML of Godot's class reference. */
#include "binding/help.h"

static const char *escaped(const char *text) {
    return gd_to_text(GD_CALL(gd_string(text), "xml_escape", gd_bool(true)));
}

static const char *type_name(gd_type type, const char *class_name) {
    if (type == GD_NIL) return "Variant";
    if (type == GD_OBJECT) return class_name;
    gd_text *name = gd_raw_string("");
    gd_destroy(GD_STRING, name);
    gd.variant_get_type_name(type, name);
    return gd_to_text(gd_wrap(GD_STRING, name));
}

static void put(gd_var page, const char *text) {
    gd_append(page, gd_string(text));
}

static const char *default_attribute(const char *literal) {
    return literal ? gd_format(" default=\"%s\"", escaped(literal)) : "";
}

/* `tag` is "method" or "signal". */
static void put_methods(gd_var page, const char *tag, const gd_method *methods) {
    for (const gd_method *method = methods; method && method->name; method++) {
        if (!method->help) continue;
        put(page,
            gd_format("<%s name=\"%s\"%s>", tag, method->name, method->is_static ? " qualifiers=\"static\"" : ""));
        bool has_result = method->result != GD_NIL || method->returns_any;
        const char *result = has_result ? type_name(method->result, method->class_name) : "void";
        if (method->function) put(page, gd_format("<return type=\"%s\" />", result));
        for (uint32_t i = 0; i < gd_argument_count(method); i++) {
            const gd_argument *argument = &method->args[i];
            put(page, gd_format("<param index=\"%u\" name=\"%s\" type=\"%s\"%s />", (unsigned)i, argument->name,
                                type_name(argument->type, method->class_name), default_attribute(argument->fallback)));
        }
        put(page, gd_format("<description>%s</description></%s>", escaped(method->help), tag));
    }
}

static void put_properties(gd_var page, const gd_property *properties) {
    for (const gd_property *row = properties; row && row->name; row++) {
        if (!row->help) continue;
        put(page, gd_format("<member name=\"%s\" type=\"%s\" setter=\"set_%s\" getter=\"%s\"%s>%s</member>", row->name,
                            type_name(row->type, row->hint_text), row->name, gd_getter_name(row),
                            default_attribute(row->fallback), escaped(row->help)));
    }
}

void gd_add_help(const gd_class *class) {
    if (!class->summary || !gd.editor_help_load_xml_from_utf8_chars) return;
    gd_var page = gd_empty(GD_STRING_ARRAY);
    put(page, gd_format("<class name=\"%s\" inherits=\"%s\"><brief_description>%s</brief_description>"
                        "<description>%s</description><methods>",
                        class->name, class->parent, escaped(class->summary), escaped(class->help)));
    for (size_t i = 0; i < GD_COUNT(class->methods); i++) put_methods(page, "method", class->methods[i]);
    put(page, "</methods><members>");
    put_properties(page, class->properties);
    put(page, "</members><signals>");
    put_methods(page, "signal", class->signals);
    put(page, "</signals><constants>");
    for (const gd_constant *row = class->constants; row && row->name; row++) {
        put(page, gd_format("<constant name=\"%s\" value=\"%d\" enum=\"%s\">%s</constant>", row->name, row->value,
                            row->enumeration, escaped(row->help)));
    }
    put(page, "</constants></class>");
    gd.editor_help_load_xml_from_utf8_chars(gd_to_text(GD_CALL(gd_string(""), "join", page)));
}
