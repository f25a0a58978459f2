/* Converts the SWFs that the benchmarks play. */
#include "movies.h"

#include <stdio.h>
#include <stdlib.h>

#include "base/memory.h"
#include "bench.h"
#include "support/support.h"

reel_movie *bench_convert_movie(const char *path, const reel_convert_desc *desc) {
    size_t size = 0;
    char *swf = test_read_file(path, &size);
    reel_error err;
    reel_conversion *conversion = reel_convert((reel_bytes){swf, size}, desc, &err);
    reel_movie *movie = conversion ? reel_conversion_movie(conversion, &err) : NULL;
    bench_require(movie != NULL, &err);
    reel_conversion_destroy(conversion);
    free(swf);
    return movie;
}

void bench_each_character(void (*measure)(const char *path, const char *name)) {
    static const char *const names[] = {"spirit2159src", "wu_kong", "123620-idle"};
    measure(test_source_path("samples/hero.swf").text, "hero");
    for (size_t i = 0; i < REEL_COUNT(names); i++) {
        char relative[64];
        snprintf(relative, sizeof relative, "corpus/swf/%s.swf", names[i]);
        test_path path;
        if (test_shared_path(relative, &path)) measure(path.text, names[i]);
    }
}
