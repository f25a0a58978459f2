/* Reading the members of JSON objects strictly. */
#include "animator/controller/members.h"

#include <stdio.h>
#include <string.h>

#include "animator/tables.h"
#include "base/file.h"
#include "keyframes/clip.h"

void reel_members_fail(reel_members *members, const reel_json *value, reel_status status, const char *format, ...) {
    if (members->failed) return;
    members->failed = true;
    char cause[768];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    reel_json_set_error(members->document, value, members->err, status, "%s", cause);
}

/* Copies the first of `words`, which are ours and short, and returns the rest. */
static const char *members_take_word(const char *words, char word[32]) {
    size_t length = strcspn(words, ",");
    memcpy(word, words, length);
    word[length] = '\0';
    return words + length + strspn(words + length, ", ");
}

uint32_t reel_word_number(const char *words, const char *word) {
    for (uint32_t place = 1; *words; place++) {
        char known[32];
        words = members_take_word(words, known);
        if (strcmp(known, word) == 0) return place;
    }
    return 0;
}

bool reel_members_expect(reel_members *members, const reel_json *value, reel_json_type type) {
    if (!value || members->failed) return false;
    if (value->type == type) return true;
    reel_members_fail(members, value, REEL_BAD_VALUE, "must be %s, not %s", reel_json_type_name(type),
                      reel_json_type_name(value->type));
    return false;
}

bool reel_members_object(reel_members *members, const reel_json *value, const char *what, const char *required,
                         const char *optional) {
    if (!reel_members_expect(members, value, REEL_JSON_OBJECT)) return false;
    for (uint32_t i = 0; i < value->count; i++) {
        const reel_json *member = &value->items[i];
        if (reel_word_number(required, member->key) || reel_word_number(optional, member->key)) continue;
        reel_members_fail(members, member, REEL_BAD_FORMAT, "%s has no such key; it takes %s%s%s", what, required,
                          *optional ? ", " : "", optional);
        return false;
    }
    while (*required) {
        char key[32];
        required = members_take_word(required, key);
        if (!reel_json_get(value, key))
            reel_members_fail(members, value, REEL_BAD_FORMAT, "%s needs \"%s\"", what, key);
    }
    return !members->failed;
}

const char *reel_members_text(reel_members *members, const reel_json *object, const char *key) {
    const reel_json *value = reel_json_get(object, key);
    return reel_members_expect(members, value, REEL_JSON_STRING) ? value->string : NULL;
}

double reel_members_number(reel_members *members, const reel_json *object, const char *key) {
    const reel_json *value = reel_json_get(object, key);
    return reel_members_expect(members, value, REEL_JSON_NUMBER) ? value->number : 0;
}

double reel_members_field(reel_members *members, const reel_json *object, const char *key) {
    return reel_json_get(object, key) ? reel_field_for(reel_members_number(members, object, key)) : 0;
}

bool reel_members_flag(reel_members *members, const reel_json *object, const char *key) {
    const reel_json *value = reel_json_get(object, key);
    return reel_members_expect(members, value, REEL_JSON_BOOL) && value->boolean;
}

uint32_t reel_members_choice(reel_members *members, const reel_json *object, const char *key, const char *choices) {
    const char *text = reel_members_text(members, object, key);
    uint32_t place = text ? reel_word_number(choices, text) : 0;
    if (text && !place) {
        reel_members_fail(members, reel_json_get(object, key), REEL_BAD_VALUE, "must be one of %s; not \"%s\"", choices,
                          text);
    }
    return place;
}

static reel_keyframes *members_load_keyframes(const char *file, const char *name, const reel_keyframes_desc *desc,
                                              reel_error *err) {
    bool is_path = reel_path_has_extension(name, ".json");
    bool is_absolute = is_path && (name[0] == '/' || name[0] == '\\' || name[1] == ':');
    char *folder = reel_copy_string(&desc->allocator, file), *path = NULL;
    if (folder) {
        folder[is_absolute ? 0 : reel_path_name(file) - file] = 0;
        path = reel_path_join(&desc->allocator, folder, name);
    }
    reel_keyframes *keyframes = NULL;
    if (!path) {
        reel_fail_memory(err, NULL);
    } else {
        keyframes = is_path ? reel_keyframes_load(path, desc, err) : reel_keyframes_find(folder, name, desc, err);
    }
    reel_free(&desc->allocator, path);
    reel_free(&desc->allocator, folder);
    return keyframes;
}

reel_keyframes *reel_members_keyframes(reel_members *members, const reel_json *value, const reel_keyframes_desc *desc) {
    if (members->failed) return NULL;
    reel_error fault;
    reel_keyframes *keyframes = NULL;
    if (value->type == REEL_JSON_STRING) {
        keyframes = members_load_keyframes(members->document->file, value->string, desc, &fault);
    } else if (value->type == REEL_JSON_ARRAY || reel_json_get(value, "keyframes") || reel_json_get(value, "version")) {
        keyframes = reel_keyframes_from_json(members->document, value, desc, &fault);
    } else {
        /* Any value would pass for an empty animation, and a misspelt key would then show nothing. */
        reel_set_error(&fault, REEL_BAD_VALUE,
                       "must be an object with \"keyframes\", or the name of a built-in or a file");
    }
    if (!keyframes) reel_members_fail(members, value, fault.status, "%s", fault.message);
    return keyframes;
}

reel_start_desc reel_members_start(reel_members *members, const reel_json *object) {
    reel_start_desc desc = {0};
    desc.parallel = reel_members_flag(members, object, "parallel");
    desc.keep = reel_members_flag(members, object, "keep");
    desc.from_default = reel_members_flag(members, object, "from_default");
    return desc;
}
