/* Reads typed values out of a JSON document, and words the error when one is missing, of the wrong kind or out of
 * range. */
#include "movie/load/fields.h"

#include <float.h>
#include <math.h>
#include <string.h>

void reel_fields_fail(reel_fields *fields, const reel_json *value, reel_status status, const char *format, ...) {
    if (fields->failed) return;
    fields->failed = true;
    reel_error cause;
    va_list arguments;
    va_start(arguments, format);
    reel_vfail(&cause, status, format, arguments);
    va_end(arguments);
    reel_json_set_error(fields->document, value, fields->err, status, "%s", cause.message);
}

bool reel_fields_allocated(reel_fields *fields, bool ok) {
    if (!ok && !fields->failed) reel_fail_memory(fields->err, fields->document->file);
    fields->failed |= !ok;
    return ok;
}

const reel_json *reel_fields_need(reel_fields *fields, const reel_json *object, const char *key) {
    const reel_json *member = reel_json_get(object, key);
    if (member && member->type != REEL_JSON_NULL) return member;
    if (object && object->type != REEL_JSON_OBJECT) {
        reel_fields_as(fields, object, REEL_JSON_OBJECT);
    }
    if (object) reel_fields_fail(fields, object, REEL_BAD_FORMAT, "it has no \"%s\"", key);
    return NULL;
}

const reel_json *reel_fields_as(reel_fields *fields, const reel_json *value, reel_json_type type) {
    if (!value || value->type == REEL_JSON_NULL) return NULL;
    if (value->type == type) return value;
    reel_fields_fail(fields, value, REEL_BAD_FORMAT, "expected %s, not %s", reel_json_type_name(type),
                     reel_json_type_name(value->type));
    return NULL;
}

const char *reel_fields_string(reel_fields *fields, const reel_json *value, const char *fallback) {
    return reel_fields_as(fields, value, REEL_JSON_STRING) ? value->string : fallback;
}

bool reel_fields_bool(reel_fields *fields, const reel_json *value, bool fallback) {
    return reel_fields_as(fields, value, REEL_JSON_BOOL) ? value->boolean : fallback;
}

float reel_fields_float(reel_fields *fields, const reel_json *value, float fallback) {
    if (!reel_fields_as(fields, value, REEL_JSON_NUMBER)) return fallback;
    if (fabs(value->number) <= FLT_MAX) return (float)value->number;
    reel_fields_fail(fields, value, REEL_BAD_VALUE, "the number is too large");
    return fallback;
}

uint32_t reel_fields_integer(reel_fields *fields, const reel_json *value, uint32_t most, uint32_t fallback) {
    if (!reel_fields_as(fields, value, REEL_JSON_NUMBER)) return fallback;
    double number = value->number;
    if (number >= 0 && number <= most && number == (uint32_t)number) return (uint32_t)number;
    reel_fields_fail(fields, value, REEL_BAD_VALUE, "expected a whole number from 0 to %u", (unsigned)most);
    return fallback;
}

bool reel_fields_floats(reel_fields *fields, const reel_json *value, float *out, uint32_t count) {
    if (!reel_fields_as(fields, value, REEL_JSON_ARRAY)) return false;
    if (value->count != count) {
        reel_fields_fail(fields, value, REEL_BAD_FORMAT, "expected %u numbers, not %u", (unsigned)count,
                         (unsigned)value->count);
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        const reel_json *item = &value->items[i];
        if (item->type == REEL_JSON_NULL)
            reel_fields_fail(fields, item, REEL_BAD_FORMAT, "expected a number, not null");
        out[i] = reel_fields_float(fields, item, 0);
    }
    return true;
}

uint32_t reel_fields_choice(reel_fields *fields, const reel_json *value, const char *const *names) {
    const char *text = reel_fields_string(fields, value, names[0]);
    for (uint32_t i = 0; names[i]; i++) {
        if (strcmp(text, names[i]) == 0) return i;
    }
    char list[256];
    size_t size = 0;
    for (; *names && size + strlen(*names) + 2 <= sizeof list; names++) {
        list[size++] = ' ';
        memcpy(list + size, *names, strlen(*names));
        size += strlen(*names);
    }
    list[size] = '\0';
    reel_fields_fail(fields, value, REEL_BAD_VALUE, "\"%.100s\" is none of:%s", text, list);
    return 0;
}

/* Parses a decimal number. Returns REEL_NONE unless `text` is all digits and its value is below REEL_NONE. */
static uint32_t fields_decimal(const char *text) {
    uint64_t number = 0;
    const char *digit = text;
    for (; *digit >= '0' && *digit <= '9' && number < UINT32_MAX; digit++)
        number = number * 10 + (uint64_t)(*digit - '0');
    return digit > text && !*digit && number < UINT32_MAX ? (uint32_t)number : REEL_NONE;
}

uint32_t reel_fields_id(reel_fields *fields, const reel_json *value) {
    uint32_t id = value && value->type == REEL_JSON_STRING ? fields_decimal(value->string) : REEL_NONE;
    return id != REEL_NONE ? id : reel_fields_integer(fields, value, UINT32_MAX - 1, 0);
}

uint32_t reel_fields_key_number(reel_fields *fields, const reel_json *member, const char *what) {
    uint32_t number = fields_decimal(member->key);
    if (number != REEL_NONE) return number;
    reel_fields_fail(fields, member, REEL_BAD_FORMAT, "expected %s, which is a whole number, as the member's name",
                     what);
    return 0;
}
