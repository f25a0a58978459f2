/* Looking things up in a JSON tree, and saying where they stand. */
#include "base/json.h"

#include <stdio.h>
#include <string.h>

const reel_json *reel_json_get(const reel_json *object, const char *key) {
    if (!reel_json_is(object, REEL_JSON_OBJECT)) return NULL;
    for (uint32_t i = object->count; i-- > 0;) {
        const reel_json *member = &object->items[i];
        if (member->key[0] == key[0] && strcmp(member->key, key) == 0) return member;
    }
    return NULL;
}

const char *reel_json_type_name(reel_json_type type) {
    static const char *const names[] = {"null", "true or false", "a number", "a string", "an array", "an object"};
    return names[type];
}

bool reel_json_fail_at(const reel_json_document *document, size_t offset, reel_error *err, reel_status status,
                       const char *cause) {
    if (!err) return false;
    uint32_t line = document->first_line, column = 1;
    for (size_t i = 0; i < offset; i++) {
        if (document->text[i] == '\n') {
            line++;
            column = 1;
        } else {
            column += (document->text[i] & 0xc0) != 0x80;
        }
    }
    reel_set_error(err, status, "%s:%u:%u: %s", document->file, (unsigned)line, (unsigned)column, cause);
    err->line = line;
    err->column = column;
    err->offset = offset;
    return false;
}

/* Writes the path, such as $.a[2], of the value at `offset`. At each level it lies in the last item that starts at or
 * before that offset. */
static void json_write_path(const reel_json *from, size_t offset, char *path, size_t capacity) {
    size_t used = (size_t)snprintf(path, capacity, "$");
    while (from->offset != offset && from->count > 0 && used < capacity) {
        uint32_t index = from->count - 1;
        while (index > 0 && from->items[index].offset > offset) index--;
        from = &from->items[index];
        used += (size_t)(from->key ? snprintf(path + used, capacity - used, ".%.80s", from->key)
                                   : snprintf(path + used, capacity - used, "[%u]", (unsigned)index));
    }
}

void reel_json_set_error(const reel_json_document *document, const reel_json *value, reel_error *err,
                         reel_status status, const char *format, ...) {
    if (!err) return;
    if (!value) value = &document->root;
    char path[400];
    json_write_path(&document->root, value->offset, path, sizeof path);
    reel_error cause;
    va_list arguments;
    va_start(arguments, format);
    reel_vfail(&cause, status, format, arguments);
    va_end(arguments);
    reel_set_error(&cause, status, "%s: %s", path, cause.message);
    reel_json_fail_at(document, value->offset, err, status, cause.message);
}
