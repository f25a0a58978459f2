/* As much of cmocka as the runtime's tests use, for targets that have no build of it. */
#ifndef REEL_TEST_CROSS_CMOCKA_H
#define REEL_TEST_CROSS_CMOCKA_H

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct CMUnitTest {
    const char *name;
    void (*run)(void **state);
};

static jmp_buf cross_skipped;

#define cmocka_unit_test(function) \
    { #function, function }
#define print_message(...) ((void)printf(__VA_ARGS__))
#define print_error(...) ((void)fprintf(stderr, __VA_ARGS__))
#define fail() (print_error("%s:%d: failed\n", __FILE__, __LINE__), exit(1))
#define skip() longjmp(cross_skipped, 1)
#define assert_true(condition) ((condition) ? (void)0 : fail())
#define assert_memory_equal(a, b, size) assert_true(memcmp(a, b, size) == 0)
#define cmocka_run_group_tests(tests, setup, teardown) \
    cross_run(tests, sizeof(tests) / sizeof *(tests), setup, teardown)

static void cross_run_one(const struct CMUnitTest *test, void *state) {
    printf("%s\n", test->name);
    if (!setjmp(cross_skipped)) test->run(&state);
}

static int cross_run(const struct CMUnitTest *tests, size_t count, int (*setup)(void **), int (*teardown)(void **)) {
    void *state = NULL;
    if (setup && setup(&state) != 0) return 1;
    for (size_t i = 0; i < count; i++) cross_run_one(&tests[i], state);
    return teardown ? teardown(&state) : 0;
}

#endif
