/* A bundle's files in memory, and the hook through which the loader reads them. */
#ifndef REEL_TEST_BUNDLES_H
#define REEL_TEST_BUNDLES_H

#include "base/array.h"
#include "support/support.h"

typedef struct test_bundle_file {
    char *name;
    reel_bytes contents;
} test_bundle_file;

/* Starts zeroed. The first file is the animation file. */
typedef struct test_bundle {
    REEL_ARRAY(test_bundle_file) files;
    int open_files; /* Read through the hook and not yet released. */
} test_bundle;

/* Reads what the folder's manifest lists. Like all of these, it ends the program on failure. */
test_bundle test_bundle_read(const char *folder);
/* Copies a file in, over any of that name. The copy has no spare byte after it, for the sanitizer's sake. */
void test_bundle_put(test_bundle *bundle, const char *name, reel_bytes contents);
void test_bundle_free(test_bundle *bundle);

reel_bytes test_bundle_animation(const test_bundle *bundle);
reel_files test_bundle_files(test_bundle *bundle);

#endif
