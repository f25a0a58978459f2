/* The converter and the writer take no allocator, so the linker stands this test between them and the C library. */
#include <errno.h>
#include <stdlib.h>

#include "base/memory.h"
#include "reel/convert.h"
#include "support/check.h"

static size_t calls, fail_at;

static bool is_refused(void) {
    if (fail_at == 0 || ++calls != fail_at) return false;
    errno = ENOMEM;
    return true;
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
#define WRAP(type, name, failure, parameters, arguments) \
    type __real_##name parameters; \
    type __wrap_##name parameters; \
    type __wrap_##name parameters { \
        return is_refused() ? (failure) : __real_##name arguments; \
    }
WRAP(void *, malloc, NULL, (size_t size), (size))
WRAP(void *, calloc, NULL, (size_t count, size_t size), (count, size))
WRAP(void *, realloc, NULL, (void *block, size_t size), (block, size))
/* NOLINTEND(bugprone-reserved-identifier) */

static bool convert_to(const char *folder, reel_bytes swf, const reel_convert_desc *desc, reel_error *err) {
    reel_conversion *conversion = reel_convert(swf, desc, err);
    bool ok = conversion && reel_conversion_write(conversion, folder, &(reel_write_desc){.stamp = "stamp"}, err);
    reel_conversion_destroy(conversion);
    return ok;
}

/* The manifest has a digest of each file. */
static char *read_manifest(void) {
    size_t size;
    return test_read_file(test_scratch_path("bundle/.reel-bundle").text, &size);
}

static void test_every_allocation_of_a_conversion_may_fail(void **state) {
    (void)state;
    static const reel_convert_desc descs[] = {
        {.file = "plain.swf", .scale = 0.25, .anchor = REEL_ANCHOR_CENTER, .bake = true},
        {.file = "\xb4\xfd\xbb\xfa.swf", .scale = 0.25, .form = REEL_BUNDLE_GODOT, .prune = true},
    };
    reel_bytes swf;
    swf.data = test_read_file(test_source_path("tests/fixtures/sampler.swf").text, &swf.size);
    test_path folder = test_scratch_path("bundle");
    for (const reel_convert_desc *desc = descs; desc < descs + REEL_COUNT(descs); desc++) {
        reel_error err;
        CHECK_OK(convert_to(folder.text, swf, desc, &err), err);
        char *wanted = read_manifest();
        size_t step = 0;
        do {
            calls = 0, fail_at = ++step;
            bool ok = convert_to(folder.text, swf, desc, &err);
            fail_at = 0;
            if (!ok && err.status != REEL_NO_MEMORY) FAIL("allocation %zu: %s", step, err.message);
            char *manifest = read_manifest();
            if (strcmp(manifest, wanted) != 0) FAIL("allocation %zu of %s changed the bundle", step, desc->file);
            CHECK(desc->file, reel_bundle_is_current(folder.text, "stamp"));
            free(manifest);
        } while (calls >= step);
        CHECK("the wrappers are in force", step > 100);
        free(wanted);
    }
    free((void *)swf.data);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(test_every_allocation_of_a_conversion_may_fail)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
