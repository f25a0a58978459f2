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

static bool is_godot_form(const char *animation) {
    return reel_path_has_extension(animation, ".json") && strcmp(animation, REEL_JSON_FILE) != 0;
}

bool reel_manifest_is_neighbour(const reel_manifest *manifest, const reel_json *entry, const char *animation) {
    if (!is_godot_form(animation) || !is_godot_form(manifest->files[0].key)) return false;
    size_t stem = strlen(animation) - strlen(".json");
    if (strncmp(entry->key, animation, stem) != 0) return true;
    const char *rest = entry->key + stem;
    return strcmp(rest, ".json") != 0 && strncmp(rest, REEL_GODOT_SUFFIX "/", sizeof REEL_GODOT_SUFFIX) != 0;
}

void reel_manifest_write(reel_buffer *out, const reel_bundle_file *files, uint32_t count, const char *stamp,
                         const reel_manifest *earlier) {
    reel_json_writer *json = &(reel_json_writer){.out = out, .indent = 1};
    reel_json_begin_object(json, NULL);
    reel_json_break_lines(json);
    reel_json_put_string(json, "animation", files[0].name);
    if (stamp) reel_json_put_string(json, "stamp", stamp);
    reel_json_begin_object(json, "files");
    reel_json_break_lines(json);
    for (uint32_t i = 0; i < count; i++) {
        char text[DIGEST_SIZE];
        digest(&files[i].contents, text);
        reel_json_put_string(json, files[i].name, text);
    }
    for (uint32_t i = 0; i < earlier->count; i++) {
        const reel_json *entry = &earlier->files[i];
        if (reel_manifest_is_neighbour(earlier, entry, files[0].name))
            reel_json_put_string(json, entry->key, entry->string);
    }
    reel_json_end(json);
    reel_json_end(json);
    reel_buffer_text(out, "\n");
}

static bool is_plain_name(const char *name, size_t length) {
    return length > 2 || (length > 0 && strspn(name, ".") < length);
}

/* A manifest can come with a downloaded bundle, so it is not trusted to name what may be removed. */
static bool is_sound_entry(const reel_json *entry) {
    const char *slash = strchr(entry->key, '/');
    const char *name = slash ? slash + 1 : entry->key;
    return entry->type == REEL_JSON_STRING && !strchr(name, '/') && is_plain_name(name, strlen(name)) &&
           (!slash || is_plain_name(entry->key, (size_t)(slash - entry->key)));
}

static uint64_t name_hash(const char *name) {
    return reel_hash(name, strlen(name), 0);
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
        if (!is_sound_entry(&files->items[i])) return true;
    }
    for (uint32_t i = 0; i < files->count; i++) {
        if (reel_hash_index_add(&manifest->index, NULL, name_hash(files->items[i].key), i)) continue;
        reel_manifest_free(manifest);
        return false;
    }
    manifest->files = files->items;
    manifest->count = files->count;
    return true;
}

void reel_manifest_free(reel_manifest *manifest) {
    if (manifest->found) reel_json_free(&manifest->document);
    reel_hash_index_free(&manifest->index, NULL);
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

bool reel_manifest_matches(const reel_json *entry, reel_folder *folder) {
    reel_buffer contents = {0};
    char text[DIGEST_SIZE] = "";
    bool readable = reel_folder_read(folder, entry->key, &contents);
    if (readable) digest(&contents, text);
    reel_buffer_free(&contents);
    return readable && strcmp(text, entry->string) == 0;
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
        if (reel_manifest_is_neighbour(&manifest, entry, manifest.files[0].key)) continue;
        current = reel_folder_has(bundle, entry->key);
        edited = edited || !reel_manifest_matches(entry, bundle);
    }
    reel_manifest_free(&manifest);
    reel_folder_close(bundle);
    return current && (!edited || still_loads(folder));
}
