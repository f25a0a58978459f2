#include "support/bundles.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "movie/format.h"

static void require(bool ok, const char *what) {
    if (ok) return;
    fprintf(stderr, "%s\n", what);
    abort();
}

static test_bundle_file *find(const test_bundle *bundle, const char *name) {
    for (uint32_t i = 0; i < bundle->files.count; i++) {
        if (strcmp(bundle->files.items[i].name, name) == 0) return &bundle->files.items[i];
    }
    return NULL;
}

void test_bundle_put(test_bundle *bundle, const char *name, reel_bytes contents) {
    void *copy = malloc(contents.size ? contents.size : 1);
    require(copy != NULL, "out of memory");
    if (contents.size > 0) memcpy(copy, contents.data, contents.size);
    test_bundle_file *file = find(bundle, name);
    if (!file) {
        require(REEL_RESERVE(NULL, &bundle->files, 1), "out of memory");
        file = &bundle->files.items[bundle->files.count++];
        *file = (test_bundle_file){.name = strdup(name)};
    }
    free((void *)file->contents.data);
    file->contents = (reel_bytes){copy, contents.size};
}

static char *read_in(const char *folder, const char *name, size_t *size) {
    char path[2048];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return test_read_file(path, size);
}

test_bundle test_bundle_read(const char *folder) {
    size_t size;
    char *text = read_in(folder, REEL_MANIFEST_FILE, &size);
    reel_json_document manifest;
    reel_error err;
    require(reel_json_parse(&manifest, (reel_bytes){text, size}, &(reel_json_desc){.file = folder}, &err), err.message);
    const reel_json *files = reel_json_get(&manifest.root, "files");
    require(files != NULL, "the manifest lists no files");
    test_bundle bundle = {0};
    for (uint32_t i = 0; i < files->count; i++) {
        char *contents = read_in(folder, files->items[i].key, &size);
        test_bundle_put(&bundle, files->items[i].key, (reel_bytes){contents, size});
        free(contents);
    }
    reel_json_free(&manifest);
    free(text);
    return bundle;
}

void test_bundle_free(test_bundle *bundle) {
    for (uint32_t i = 0; i < bundle->files.count; i++) {
        free(bundle->files.items[i].name);
        free((void *)bundle->files.items[i].contents.data);
    }
    REEL_ARRAY_FREE(NULL, &bundle->files);
}

reel_bytes test_bundle_animation(const test_bundle *bundle) {
    return bundle->files.items[0].contents;
}

static bool read_file(void *user, const char *path, reel_bytes *contents) {
    test_bundle *bundle = user;
    const test_bundle_file *file = find(bundle, path);
    if (file) *contents = file->contents;
    bundle->open_files += file != NULL;
    return file != NULL;
}

static void release_file(void *user, reel_bytes contents) {
    (void)contents;
    ((test_bundle *)user)->open_files--;
}

reel_files test_bundle_files(test_bundle *bundle) {
    return (reel_files){read_file, release_file, bundle};
}
