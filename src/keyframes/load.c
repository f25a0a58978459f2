/* Animations from text, from files, and by name. */
#include <string.h>

#include "base/buffer.h"
#include "base/file.h"
#include "keyframes/builtins.h"
#include "keyframes/keyframes.h"

static const reel_keyframes_desc keys_default_desc = {0};

static reel_keyframes *keys_parse(const char *file, reel_bytes json, const reel_keyframes_desc *desc, reel_error *err) {
    reel_limits limits = reel_limits_resolve(&desc->limits);
    if (json.size > limits.max_bytes) {
        reel_set_error(err, REEL_OVER_LIMIT, "%s: larger than %llu bytes, the limit max_bytes", file,
                       (unsigned long long)limits.max_bytes);
        return NULL;
    }
    reel_json_desc json_desc = {.file = file, .max_depth = limits.max_json_depth, .allocator = desc->allocator};
    reel_json_document document;
    if (!reel_json_parse(&document, json, &json_desc, err)) return NULL;
    reel_keyframes *keyframes = reel_keyframes_from_json(&document, &document.root, desc, NULL);
    reel_json_free(&document);
    if (!keyframes) reel_fail_memory(err, file);
    return keyframes;
}

reel_keyframes *reel_keyframes_parse(reel_bytes json, const reel_keyframes_desc *desc, reel_error *err) {
    if (!desc) desc = &keys_default_desc;
    return keys_parse(desc->file ? desc->file : "animation", json, desc, err);
}

static reel_keyframes *keys_load(const char *path, const reel_keyframes_desc *desc, bool *missing, reel_error *err) {
    reel_file file;
    if (!reel_file_read(&file, path, &desc->files, &desc->allocator, desc->limits.max_bytes, err)) {
        *missing = file.missing;
        return NULL;
    }
    reel_keyframes *keyframes = keys_parse(path, file.contents, desc, err);
    reel_file_release(&file);
    return keyframes;
}

reel_keyframes *reel_keyframes_load(const char *path, const reel_keyframes_desc *desc, reel_error *err) {
    bool missing = false;
    return keys_load(path, desc ? desc : &keys_default_desc, &missing, err);
}

static bool keys_may_be_file(const char *name) {
    if (!*name || *name == '/' || strchr(name, '\\')) return false;
    for (const char *part = name; *part; part += *part == '/') {
        size_t length = strcspn(part, "/");
        if (length == 2 && part[0] == '.' && part[1] == '.') return false;
        part += length;
    }
    return true;
}

/* Sets `missing` if there is no such file, as opposed to a faulty one. */
static reel_keyframes *keys_load_named(const char *folder, const char *name, const reel_keyframes_desc *desc,
                                       bool *missing, reel_error *err) {
    /* Without a folder before it, a name such as "C:/x" would be a path of its own. */
    *missing = !folder || !keys_may_be_file(name) || (!*folder && !reel_path_is_inside(name));
    if (*missing) return NULL;
    reel_buffer path = {.allocator = desc->allocator};
    size_t length = strlen(folder);
    reel_buffer_text(&path, folder);
    if (length && folder[length - 1] != '/') reel_buffer_text(&path, "/");
    reel_buffer_text(&path, name);
    reel_buffer_text(&path, ".json");
    reel_keyframes *keyframes = NULL;
    if (path.failed) {
        reel_fail_memory(err, name);
    } else {
        keyframes = keys_load(path.data, desc, missing, err);
    }
    reel_buffer_free(&path);
    return keyframes;
}

reel_keyframes *reel_keyframes_find(const char *folder, const char *name, const reel_keyframes_desc *desc,
                                    reel_error *err) {
    if (!desc) desc = &keys_default_desc;
    if (!name) name = "";
    bool missing = false;
    reel_error fault;
    reel_keyframes *keyframes = keys_load_named(folder, name, desc, &missing, &fault);
    if (!missing) {
        if (!keyframes && err) *err = fault;
        return keyframes;
    }
    const char *json = reel_builtin_json(name);
    if (json) {
        reel_keyframes_desc builtin = {.relative = desc->relative, .inherit = desc->inherit};
        builtin.allocator = desc->allocator;
        return keys_parse(name, (reel_bytes){json, strlen(json)}, &builtin, err);
    }
    if (folder && *folder) {
        reel_set_error(err, REEL_UNKNOWN_ANIMATION, "there is no animation \"%.200s\", in %s or built in", name,
                       folder);
    } else {
        reel_set_error(err, REEL_UNKNOWN_ANIMATION, "there is no animation \"%.200s\"", name);
    }
    return NULL;
}
