/* Seeded randomness, a watchful allocator, collected warnings and paths, for tests, benchmarks and fuzzers. */
#ifndef REEL_TEST_SUPPORT_H
#define REEL_TEST_SUPPORT_H

#include "reel/base.h"

typedef struct test_random {
    uint64_t state; /* Any seed. */
} test_random;

uint64_t test_random_next(test_random *random);
uint32_t test_random_below(test_random *random, uint32_t bound);
double test_random_between(test_random *random, double least, double most);

/* Counts, and can fail. One thread at a time. */
typedef struct test_heap {
    size_t calls;   /* Requests for memory so far. */
    size_t fail_at; /* The request to refuse, from 1; 0 for none. */
    size_t blocks, bytes, peak_bytes;
} test_heap;

reel_allocator test_heap_allocator(test_heap *heap);

typedef struct test_warnings {
    uint32_t count;
    char text[8192]; /* "code: message", a line each. */
} test_warnings;

reel_warnings test_warnings_sink(test_warnings *warnings);

typedef struct test_path {
    char text[1024];
} test_path;

/* A file of the repository. */
test_path test_source_path(const char *relative);
/* A file in the shared folder of third-party data. Without it, says that it is skipped and returns false. */
bool test_shared_path(const char *relative, test_path *path);
/* A path in a folder of this process's own, which is removed at exit. */
test_path test_scratch_path(const char *relative);

/* Sets LC_NUMERIC to German. Where that locale cannot be made, says that it is skipped and returns false. */
bool test_use_decimal_comma(void);

reel_bytes test_text(const char *text);
/* Both end the program on failure. The caller frees what was read, which has a NUL after it. */
char *test_read_file(const char *path, size_t *size);
void test_write_file(const char *path, reel_bytes contents);

#endif
