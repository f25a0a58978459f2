/* Reads and writes .reel-bundle, and compares a folder with it. */
#include "convert/write/manifest.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/json_write.h"
#include "image/codec.h"
#include "movie/format.h"
#include "reel/convert.h"

enum { DIGEST_SIZE = 40 };

static void digest(const reel_buffer *contents, char out[DIGEST_SIZE]) {
    snprintf(out, DIGEST_SIZE, "%zu-%016" PRIx64, contents->size, reel_hash(contents->data, contents->size, 0));
}

/* The name of the Godot-form character that a file of this name would belong to, or NULL. The caller frees it. */
static char *character_of(const char *file) {
    const char *slash = strchr(file, '/'), *suffix = slash ? REEL_GODOT_SUFFIX : ".json";
    g_autofree char *first = slash ? g_strndup(file, (size_t)(slash - file)) : g_strdup(file);
    return g_str_has_suffix(first, suffix) ? g_strndup(first, strlen(first) - strlen(suffix)) : NULL;
}

const char *reel_manifest_owner(const reel_manifest *manifest, const reel_json *entry) {
    g_autofree char *name = character_of(entry->key);
    const char *owner = name ? g_hash_table_lookup(manifest->characters, name) : NULL;
    return owner ? owner : "";
}

void reel_manifest_write(reel_buffer *out, const reel_bundle_file *files, uint32_t count,
                         const reel_bundle_origin *origin, const reel_manifest *earlier, const char *replaced) {
    reel_json_writer *json = &(reel_json_writer){.out = out, .indent = 1};
    reel_json_begin_object(json, NULL);
    reel_json_break_lines(json);
    reel_json_put_string(json, "animation", files[0].name);
    if (origin->stamp) reel_json_put_string(json, "stamp", origin->stamp);
    reel_json_begin_array(json, "characters");
    if (origin->godot) reel_json_put_string(json, NULL, origin->name);
    for (uint32_t i = 0; i < earlier->count; i++) {
        const char *owner = reel_manifest_owner(earlier, &earlier->files[i]);
        if (*owner && strcmp(owner, replaced) != 0 && !strchr(earlier->files[i].key, '/')) {
            reel_json_put_string(json, NULL, owner);
        }
    }
    reel_json_end(json);
    reel_json_begin_object(json, "files");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < count; i++) {
        char text[DIGEST_SIZE];
        digest(&files[i].contents, text);
        reel_json_put_string(json, files[i].name, text);
    }
    for (uint32_t i = 0; i < earlier->count; i++) {
        const reel_json *entry = &earlier->files[i];
        if (strcmp(reel_manifest_owner(earlier, entry), replaced) != 0) {
            reel_json_put_string(json, entry->key, entry->string);
        }
    }
    reel_json_end(json);
    reel_json_end(json);
    reel_buffer_text(out, "\n");
}

static bool is_plain_name(const char *name, size_t length) {
    return length > 2 || (length > 0 && strspn(name, ".") < length);
}

/* A manifest can arrive with a downloaded bundle, and its entries may be removed. So a name that could lead out of the
 * folder is refused. */
static bool is_safe_entry(const reel_json *entry) {
    const char *slash = strchr(entry->key, '/');
    const char *name = slash ? slash + 1 : entry->key;
    return entry->type == REEL_JSON_STRING && !strchr(name, '/') && is_plain_name(name, strlen(name)) &&
           (!slash || is_plain_name(entry->key, (size_t)(slash - entry->key)));
}

static uint64_t name_hash(const char *name) {
    return reel_hash(name, strlen(name), 0);
}

/* Version 0.1 did not list the Godot-form characters, so for its manifests they are inferred from the file names. */
static void read_characters(reel_manifest *manifest) {
    manifest->characters = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const reel_json *listed = reel_json_get(&manifest->document.root, "characters");
    for (uint32_t i = 0; reel_json_is(listed, REEL_JSON_ARRAY) && i < listed->count; i++) {
        const reel_json *name = &listed->items[i];
        if (name->type == REEL_JSON_STRING) g_hash_table_add(manifest->characters, g_strdup(name->string));
    }
    if (listed || manifest->count == 0) return;
    const char *first = manifest->files[0].key;
    bool all_godot = strcmp(first, REEL_JSON_FILE) != 0 && strcmp(first, REEL_BINARY_FILE) != 0;
    for (uint32_t i = 0; i < manifest->count; i++) {
        const char *file = manifest->files[i].key;
        char *name = all_godot || strchr(file, '/') ? character_of(file) : NULL;
        if (name) g_hash_table_add(manifest->characters, name);
    }
}

bool reel_manifest_read(reel_manifest *manifest, reel_folder *folder) {
    *manifest = (reel_manifest){0};
    reel_buffer text = {0};
    reel_error err = {0};
    manifest->found = reel_folder_read(folder, REEL_MANIFEST_FILE, &text) &&
                      reel_json_parse(&manifest->document, (reel_bytes){text.data, text.size},
                                      &(reel_json_desc){.file = REEL_MANIFEST_FILE}, &err);
    bool out_of_memory = text.failed || err.status == REEL_NO_MEMORY;
    reel_buffer_free(&text);
    if (!manifest->found) return !out_of_memory;

    const reel_json *files = reel_json_get(&manifest->document.root, "files");
    if (!reel_json_is(files, REEL_JSON_OBJECT)) return true;
    for (uint32_t i = 0; i < files->count; i++) {
        if (!is_safe_entry(&files->items[i])) return true;
    }
    for (uint32_t i = 0; i < files->count; i++) {
        if (reel_hash_index_add(&manifest->index, NULL, name_hash(files->items[i].key), i)) continue;
        reel_manifest_free(manifest);
        return false;
    }
    manifest->files = files->items;
    manifest->count = files->count;
    read_characters(manifest);
    return true;
}

void reel_manifest_free(reel_manifest *manifest) {
    if (manifest->found) reel_json_free(&manifest->document);
    reel_hash_index_free(&manifest->index, NULL);
    if (manifest->characters) g_hash_table_unref(manifest->characters);
    *manifest = (reel_manifest){0};
}

const reel_json *reel_manifest_find(const reel_manifest *manifest, const char *name) {
    if (manifest->count == 0) return NULL;
    uint64_t hash = name_hash(name);
    for (uint32_t cursor = 0, row; (row = reel_hash_index_next(&manifest->index, hash, &cursor)) != REEL_NONE;) {
        if (strcmp(manifest->files[row].key, name) == 0) return &manifest->files[row];
    }
    return NULL;
}

bool reel_read_as_written(reel_folder *folder, const char *name, reel_buffer *contents) {
    if (!reel_folder_read(folder, name, contents)) return false;
    if (!reel_path_has_extension(name, ".json") && !reel_path_has_extension(name, ".tres")) return true;
    size_t kept = 0;
    for (size_t i = 0; i < contents->size; i++) {
        bool is_added = contents->data[i] == '\r' && i + 1 < contents->size && contents->data[i + 1] == '\n';
        if (!is_added) contents->data[kept++] = contents->data[i];
    }
    contents->size = kept;
    return true;
}

typedef enum file_state { AS_WRITTEN, BROKEN_BY_CHECKOUT, CHANGED } file_state;

static file_state compare(const reel_json *entry, reel_folder *folder) {
    reel_buffer contents = {0};
    file_state state = CHANGED;
    if (reel_read_as_written(folder, entry->key, &contents)) {
        char text[DIGEST_SIZE];
        digest(&contents, text);
        if (strcmp(text, entry->string) == 0) {
            state = AS_WRITTEN;
        } else if (!reel_file_check_checkout(entry->key, (reel_bytes){contents.data, contents.size}, NULL)) {
            state = BROKEN_BY_CHECKOUT;
        }
    }
    reel_buffer_free(&contents);
    return state;
}

bool reel_manifest_matches(const reel_json *entry, reel_folder *folder) {
    return compare(entry, folder) != CHANGED;
}

static bool still_loads(const char *folder) {
    reel_movie *movie = reel_movie_load(folder, &(reel_movie_desc){.decoder = reel_image_any_decoder()}, NULL);
    bool loads = movie != NULL;
    reel_movie_destroy(movie);
    return loads;
}

bool reel_bundle_is_current(const char *folder, const char *stamp) {
    reel_folder *bundle = reel_folder_open_path(folder);
    if (!bundle) return false;
    reel_manifest manifest;
    bool current = reel_manifest_read(&manifest, bundle) && manifest.count > 0;
    const reel_json *written = current ? reel_json_get(&manifest.document.root, "stamp") : NULL;
    current = reel_json_is(written, REEL_JSON_STRING) && strcmp(written->string, stamp) == 0 &&
              !reel_folder_has(bundle, REEL_PENDING_FOLDER);
    bool edited = false;
    for (uint32_t i = 0; current && i < manifest.count; i++) {
        const reel_json *entry = &manifest.files[i];
        if (strcmp(reel_manifest_owner(&manifest, entry), reel_manifest_owner(&manifest, manifest.files)) != 0)
            continue;
        current = reel_folder_has(bundle, entry->key);
        edited = edited || compare(entry, bundle) != AS_WRITTEN;
    }
    reel_manifest_free(&manifest);
    reel_folder_close(bundle);
    return current && (!edited || still_loads(folder));
}
