/* Loading a bundle from memory, images aside: the binary form beside our own JSON, which is animation.json and the
 * atlas files. Both times include the check of the tables, all that the pose precomputes, and destroying the movie. */
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "bench.h"
#include "reel/convert.h"
#include "support/bundles.h"

typedef struct load_work {
    test_bundle *bundle;
    bool in_place;
} load_work;

static void load(void *context) {
    const load_work *work = context;
    reel_movie_desc desc = {.files = test_bundle_files(work->bundle), .in_place = work->in_place};
    reel_error err;
    reel_movie *movie = reel_movie_load_memory(test_bundle_animation(work->bundle), &desc, &err);
    bench_require(movie != NULL, &err);
    reel_movie_destroy(movie);
}

static test_bundle convert(const char *path, reel_bundle_form form) {
    size_t size;
    char *swf = test_read_file(path, &size);
    reel_error err;
    reel_conversion *conversion =
        reel_convert((reel_bytes){swf, size}, &(reel_convert_desc){.file = path, .form = form}, &err);
    test_path folder = test_scratch_path("bundle");
    bench_require(conversion && reel_conversion_write(conversion, folder.text, NULL, &err), &err);
    reel_conversion_destroy(conversion);
    free(swf);
    return test_bundle_read(folder.text);
}

static double size_without_images(const test_bundle *bundle) {
    size_t size = 0;
    for (uint32_t i = 0; i < bundle->files.count; i++) {
        const test_bundle_file *file = &bundle->files.items[i];
        if (!reel_path_has_extension(file->name, ".png")) size += file->contents.size;
    }
    return (double)size;
}

static void measure(const char *path) {
    test_bundle json = convert(path, REEL_BUNDLE_JSON), binary = convert(path, REEL_BUNDLE_BINARY);
    load_work loads[] = {{&json, false}, {&binary, false}, {&binary, true}};
    bench_work work[] = {{load, &loads[0], 0}, {load, &loads[1], 0}, {load, &loads[2], 0}};
    bench_compare(work, 3, 0.6);
    double json_size = size_without_images(&json), size = size_without_images(&binary);
    const char *name = reel_path_name(path);
    bench_row("Load a binary bundle", name, "%.1f us, %.0fx faster than JSON (%.0f us); %.0f kB, %.0f%% of its size",
              work[1].seconds * 1e6, work[0].seconds / work[1].seconds, work[0].seconds * 1e6, size / 1000,
              size / json_size * 100);
    bench_row("Load a binary bundle in place", name, "%.1f us, %.0fx faster than JSON; %.1f us for each 20 kB",
              work[2].seconds * 1e6, work[0].seconds / work[2].seconds, work[2].seconds * 1e6 / size * 20000);
    test_bundle_free(&json);
    test_bundle_free(&binary);
}

int main(void) {
    static const char *const corpus[] = {"corpus/swf/spirit2159src.swf", "corpus/swf/wu_kong.swf",
                                         "corpus/swf/123620-idle.swf"};
    test_path path;
    for (size_t i = 0; i < REEL_COUNT(corpus); i++) {
        if (test_shared_path(corpus[i], &path)) measure(path.text);
    }
    measure(test_source_path("samples/hero.swf").text);
    return 0;
}
